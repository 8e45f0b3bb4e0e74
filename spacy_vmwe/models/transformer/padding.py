"""Skips an encoder's matrix products on padding."""

from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


class SkipPadding(TorchFunctionMode):
    """Within this context, linear layers give zeros where the attention `mask` is 0.

    Even among sentences of similar length, a sixth of the word pieces are padding.
    """

    def __init__(self, mask: torch.Tensor) -> None:
        super().__init__()
        self.shape, self.unpadded_rows = mask.shape, mask.flatten().nonzero()[:, 0]
        # Some encoders swap the two axes, which is undetectable with a square mask.
        self.is_enabled = len(self.unpadded_rows) < mask.numel() and mask.shape[0] != mask.shape[1]

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        is_linear = self.is_enabled and func is torch.nn.functional.linear and args
        if not is_linear or args[0].shape[:-1] != self.shape:
            return func(*args, **kwargs or {})
        rows = args[0].flatten(end_dim=1)
        outputs = func(rows.index_select(0, self.unpadded_rows), *args[1:], **kwargs or {})
        padded = outputs.new_zeros(len(rows), outputs.shape[1]).index_add_(
            0, self.unpadded_rows, outputs
        )
        return padded.unflatten(0, self.shape)
