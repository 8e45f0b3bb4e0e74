"""Runs and fine-tunes a Hugging Face encoder efficiently on a CPU."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any

import torch
from llvmlite.binding import get_host_cpu_features
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import ArgsKwargs, Optimizer
from transformers.modeling_outputs import BaseModelOutput

from .padding import SkipPadding

# Without these instructions torch emulates bfloat16, which is slower than float32.
CPU_HAS_BFLOAT16 = torch.backends.mkldnn.is_available() and get_host_cpu_features().get(
    "avx512bf16", False
)
# Word pieces, padding included, in one forward pass at inference.
_CPU_BATCH_PIECES, _GPU_BATCH_PIECES = 512, 8192


class EncoderShim(HFShim):
    """Saves and loads as spacy-transformers' shim does, so their weights are interchangeable."""

    _optimizer: Any

    def __init__(
        self,
        model: HFObjects,
        learn_rate_factor: float,
        most_layers: int,
        frozen_layers: int,
        bfloat16: bool,
    ) -> None:
        super().__init__(model, grad_scaler_config={})
        self.learn_rate_factor, self.frozen_layers = learn_rate_factor, frozen_layers
        self.most_layers, self.bfloat16 = most_layers, bfloat16

    def limit_sequence_length(self) -> int:
        """Limit the tokenizer's maximum length to the encoder's positions, and return it."""
        tokenizer, config = self._hfmodel.tokenizer, self._model.config
        if (position_count := getattr(config, "max_position_embeddings", -1)) > 0:
            # RoBERTa numbers the positions from its padding index.
            padding_index = getattr(getattr(self._model, "embeddings", None), "padding_idx", -1)
            limit = position_count - padding_index - 1
            tokenizer.model_max_length = min(tokenizer.model_max_length, limit)
        return tokenizer.model_max_length

    def count_pieces(self, text: str) -> int:
        """Return the number of word pieces in `text`, special tokens included."""
        return len(self._hfmodel.tokenizer(text, verbose=False)["input_ids"])

    def predict(self, inputs: ArgsKwargs) -> BaseModelOutput:
        """Encode `inputs` in batches of similar length, which bounds padding and memory."""
        self._model.eval()
        mask = inputs.kwargs["attention_mask"]
        states = torch.zeros(*mask.shape, self._model.config.hidden_size, device=mask.device)
        with torch.no_grad(), self._make_autocast():
            for rows in _batch_by_length(mask):
                used = mask[rows].any(dim=0).nonzero()[:, 0]
                part = {name: values[rows][:, used] for name, values in inputs.kwargs.items()}
                states[rows[:, None], used] = self._model(**part).last_hidden_state.float()
        return BaseModelOutput(last_hidden_state=states)

    def begin_update(self, inputs: ArgsKwargs) -> tuple[BaseModelOutput, Callable[..., Any]]:
        self._drop_top_layers()
        self._model.train()
        for module in self._get_frozen_modules():
            module.requires_grad_(False).eval()
        if self._optimizer is None:
            # An encoder may be saved in half precision, which rounds most updates to zero.
            self._model.float().config.dtype = torch.float32
            trainable = [weights for weights in self._model.parameters() if weights.requires_grad]
            self._optimizer = torch.optim.AdamW(trainable, fused=True)
        mask = inputs.kwargs["attention_mask"]
        with self._make_autocast(), SkipPadding(mask) if mask.is_cpu else nullcontext():
            states = self._model(**inputs.kwargs).last_hidden_state.float()

        def backward(gradients: ArgsKwargs) -> ArgsKwargs:
            torch.autograd.backward(*gradients.args, **gradients.kwargs)
            return inputs

        return BaseModelOutput(last_hidden_state=states), backward

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step torch's Adam, which is faster than thinc's, at the rate of `optimizer`."""
        if self._optimizer is not None:
            (group,) = self._optimizer.param_groups
            group["lr"] = optimizer.learn_rate * self.learn_rate_factor
            torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
            self._optimizer.step()
            self._optimizer.zero_grad()

    def from_bytes(self, data: bytes) -> EncoderShim:
        self._optimizer = None  # It refers to the parameters that are being replaced.
        return super().from_bytes(data)

    def _make_autocast(self) -> torch.autocast:
        device = self.device.type
        native = CPU_HAS_BFLOAT16
        if device != "cpu":
            native = device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        enabled = self.bfloat16 and native
        return torch.autocast(device if enabled else "cpu", torch.bfloat16, enabled=enabled)

    def _get_layers(self) -> torch.nn.ModuleList:
        """Return the encoder's layers; none if they share their weights, as in ALBERT."""
        depth = self._model.config.num_hidden_layers
        lists = (x for x in self._model.modules() if isinstance(x, torch.nn.ModuleList))
        return next((layers for layers in lists if len(layers) == depth), torch.nn.ModuleList())

    def _drop_top_layers(self) -> None:
        layers, config = self._get_layers(), self._model.config
        if len(layers) > self.most_layers:
            del layers[self.most_layers :]
            config.num_hidden_layers = self.most_layers
            if getattr(config, "layer_types", None):
                config.layer_types = config.layer_types[: self.most_layers]

    def _get_frozen_modules(self) -> Iterator[torch.nn.Module]:
        """Yield the word embeddings and the lowest `frozen_layers` layers."""
        yield self._model.get_input_embeddings()
        if self.frozen_layers:
            yield from (x for name, x in self._model.named_children() if name == "embeddings")
            yield from list(self._get_layers())[:-1][: self.frozen_layers]


def _batch_by_length(mask: torch.Tensor) -> Iterator[torch.Tensor]:
    lengths, rows = mask.sum(dim=1).sort(descending=True, stable=True)
    pieces = _CPU_BATCH_PIECES if mask.device.type == "cpu" else _GPU_BATCH_PIECES
    start = 0
    while start < len(rows):
        end = start + max(1, pieces // int(lengths[start]))
        yield rows[start:end]
        start = end
