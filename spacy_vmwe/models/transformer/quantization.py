"""int8 linear layers for inference on a CPU.

A few input channels of a pretrained encoder are hundreds of times larger than the others, so one
scale for a whole tensor loses most of the signal. Each channel is therefore centred and scaled
first (Xiao et al. 2023, SmoothQuant), and each word piece then gets its own scale. That also makes
a result independent of the rest of its batch.
"""

import warnings
from collections.abc import Callable

import torch
from torch.ao.nn.quantized import dynamic
from torch.ao.quantization import per_channel_dynamic_qconfig

# The exponent of a channel's range that moves from the inputs into the weights.
_SMOOTHING = 0.5


class QuantizedLinear(torch.nn.Module):
    """`linear` in int8, calibrated on sample `inputs` of shape (pieces, features)."""

    def __init__(self, linear: torch.nn.Linear, inputs: torch.Tensor) -> None:
        super().__init__()
        mean = inputs.mean(dim=0)
        ranges = (inputs - mean).abs().amax(dim=0)
        scales = ranges.clamp(min=float(ranges.median())) ** _SMOOTHING
        self.inverse_scales, self.shift, self.bias = 1 / scales, -mean / scales, linear(mean)
        scaled = torch.nn.Linear(linear.in_features, linear.out_features, bias=False, device="meta")
        scaled.weight = torch.nn.Parameter(linear.weight * scales, requires_grad=False)
        scaled.qconfig = per_channel_dynamic_qconfig  # type: ignore[assignment]
        self.linear = dynamic.Linear.from_float(scaled)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        smoothed = torch.addcmul(self.shift, inputs, self.inverse_scales)
        ranges = smoothed.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-6)
        rows = smoothed.div_(ranges).flatten(end_dim=-2)
        # torch takes its scale from the extremes of the tensor, which this row fixes at -1 and 1.
        extremes = rows.new_ones(1, rows.shape[1])
        extremes[0, 0] = -1
        outputs = self.linear(torch.cat([rows, extremes]))[:-1].unflatten(0, inputs.shape[:-1])
        return torch.addcmul(self.bias, outputs, ranges, out=outputs)


@torch.no_grad()
def quantize_linear_layers(layers: torch.nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace the linear layers in `layers`, calibrated on their inputs during `run_sample`."""
    inputs: dict[torch.nn.Module, torch.Tensor] = {}

    def record_input(module: torch.nn.Module, arguments: tuple[torch.Tensor, ...]) -> None:
        inputs[module] = arguments[0].flatten(end_dim=-2)

    linears = {n: x for n, x in layers.named_modules() if isinstance(x, torch.nn.Linear)}
    hooks = [linear.register_forward_pre_hook(record_input) for linear in linears.values()]
    run_sample()
    for hook in hooks:
        hook.remove()
    with warnings.catch_warnings():
        # The successor, torchao, has no fast int8 product on processors without AVX-512 VNNI.
        warnings.filterwarnings("ignore", message=".*(quantiz|deprecated)")
        for name in list(linears):
            linear = linears.pop(name)
            layers.set_submodule(name, QuantizedLinear(linear, inputs[linear]))
            del inputs[linear]
