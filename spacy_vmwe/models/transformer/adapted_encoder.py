"""The torch side of the adapter layer: loading, merging, and the forward and backward passes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from thinc.api import get_torch_default_device
from transformers import AutoConfig, AutoModel
from transformers.utils import logging

from ...errors import VmweError
from ...features.batch import Batch
from .pieces import PieceTokenizer
from .quantization import quantize_linear_layers

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_LORA_SCALE = 2
# The encoder's large channels are the same for any text, so one short sample locates them.
_CALIBRATION_TEXT = (
    "On 3 May, Anna sent two letters to the city council, but nobody answered. Why not? "
    "Der Zug war spät, et nous avons attendu. Вчера шёл дождь (12 mm)."
)
# Word pieces, with padding, in one pass. A GPU needs more to be kept busy.
_CPU_PIECES, _GPU_PIECES = 384, 16384


def find_encoder_directory(name: str, revision: str | None) -> Path:
    """Return `name` if it is a directory, or else download that model to the hub's cache."""
    if Path(name).is_dir():
        if missing := [file for file in _FILES if not (Path(name) / file).is_file()]:
            raise VmweError(f"the encoder directory {name} has no {missing[0]}")
        return Path(name)
    try:
        paths = [hf_hub_download(name, file, revision=revision) for file in _FILES]
    except (OSError, ValueError) as error:
        raise VmweError(
            f"the encoder {name!r} is not a directory, is not in the Hugging Face cache and could "
            f"not be downloaded ({type(error).__name__}). Go online once, or set the component's "
            f"`encoder` to a directory with {', '.join(_FILES)}."
        ) from None
    return Path(paths[0]).parent


class AdaptedEncoder:
    """The encoder of a `specification` from `build_adapter_encoder`, with float32 weights.

    Its parameters are two flat arrays: the adapter, divided by `learn_rate_factor` so that Adam's
    steps are scaled by that factor, and the projection.
    """

    def __init__(self, specification: Mapping[str, Any], directory: str | None) -> None:
        self.specification, self.device = specification, get_torch_default_device()
        source = (
            (directory, None) if directory else (specification["name"], specification["revision"])
        )
        path = find_encoder_directory(*source)
        self.network = _load_network(path, specification["layers"])
        config = self.network.config
        self.tokenizer = PieceTokenizer(
            path / "tokenizer.json", config.pad_token_id or 0, config.max_position_embeddings
        )
        self.network.requires_grad_(False)
        self.layers = _find_layers(self.network)
        frozen = self.layers[: min(specification["frozen_layers"], len(self.layers) - 1)]
        frozen_modules = set(frozen.modules())
        adapted = {
            x for x in self.layers.modules() if isinstance(x, torch.nn.Linear)
        } - frozen_modules
        targets = [name for name, module in self.network.named_modules() if module in adapted]
        rank = specification["rank"]
        lora = LoraConfig(r=rank, lora_alpha=_LORA_SCALE * rank, target_modules=targets)
        inject_adapter_in_model(lora, self.network)
        self.projection = torch.nn.Linear(config.hidden_size, specification["width"])
        self.network.to(self.device).eval()
        self.projection.to(self.device)
        self.trained_layers = self.layers[len(frozen) :]
        adapter = [x for _, x in sorted(self.network.named_parameters()) if x.requires_grad]
        factor = specification["learn_rate_factor"]
        self.groups = [(adapter, factor), (list(self.projection.parameters()), 1.0)]
        self.merged_parameters: Sequence[np.ndarray] = ()

    @property
    def is_merged(self) -> bool:
        return bool(self.merged_parameters)

    def accepts(
        self, specification: Mapping[str, Any], parameters: Sequence[np.ndarray], is_train: bool
    ) -> bool:
        """Return whether this encoder can run with these arguments without being loaded again."""
        if specification != self.specification or (is_train and self.is_merged):
            return False
        return all(a is b for a, b in zip(parameters, self.merged_parameters, strict=False))

    def get_parameters(self) -> list[np.ndarray]:
        return [_flatten(tensors, 1 / factor) for tensors, factor in self.groups]

    @torch.no_grad()
    def set_parameters(self, parameters: Sequence[np.ndarray]) -> None:
        for values, (tensors, factor) in zip(parameters, self.groups, strict=True):
            if len(values) != sum(tensor.numel() for tensor in tensors):
                name = self.specification["name"]
                raise VmweError(f"the adapter does not fit this encoder: it was trained on {name}")
            flat = torch.from_numpy(values).to(self.device) * factor
            torch.nn.utils.vector_to_parameters(flat, tensors)

    def merge_adapter(self, parameters: Sequence[np.ndarray], *, quantize: bool) -> None:
        """Add the adapter to the encoder's weights. On a CPU, `quantize` converts those to int8."""
        self.set_parameters(parameters)
        for name, module in list(self.network.named_modules()):
            if isinstance(module, LoraLayer):
                module.merge()
                self.network.set_submodule(name, module.get_base_layer())
        if quantize and self.device.type == "cpu":
            ids = torch.tensor([self.tokenizer.encode_text(_CALIBRATION_TEXT)])
            quantize_linear_layers(self.layers, lambda: self.network(input_ids=ids))
        self.merged_parameters = parameters

    def encode_words(self, batch: Batch, is_train: bool) -> torch.Tensor:
        """Return the projected mean of each word's pieces, with shape (words, width)."""
        on_gpu = self.device.type == "cuda"
        self.trained_layers.train(is_train)
        # The last row collects padding and special tokens.
        sums = torch.zeros(len(batch) + 1, self.projection.in_features, device=self.device)
        counts = np.zeros(len(batch) + 1, dtype=np.float32)
        with torch.set_grad_enabled(is_train):
            for windows in self.tokenizer.make_windows(
                batch, _GPU_PIECES if on_gpu else _CPU_PIECES
            ):
                rows = windows.words.ravel() % len(counts)
                np.add.at(counts, rows, 1)
                ids, mask, indices = (
                    torch.from_numpy(x).to(self.device) for x in (windows.ids, windows.mask, rows)
                )
                with torch.autocast("cuda", torch.bfloat16, enabled=on_gpu and is_train):
                    states = self.network(input_ids=ids, attention_mask=mask).last_hidden_state
                sums.index_add_(0, indices, states.flatten(end_dim=1).float())
            return self.projection(sums[:-1] / torch.from_numpy(counts[:-1, None]).to(self.device))

    def compute_gradients(self, vectors: torch.Tensor, d_vectors: np.ndarray) -> list[np.ndarray]:
        """Return the gradient of each parameter array, given that of a result of `encode_words`."""
        inputs = [tensor for tensors, _ in self.groups for tensor in tensors]
        d_output = torch.from_numpy(d_vectors).to(self.device)
        gradients = iter(torch.autograd.grad(vectors, inputs, d_output))
        return [_flatten([next(gradients) for _ in tensors], f) for tensors, f in self.groups]


def _flatten(tensors: Sequence[torch.Tensor], factor: float) -> np.ndarray:
    return (torch.nn.utils.parameters_to_vector(tensors).detach() * factor).cpu().numpy()


def _load_network(path: Path, layer_count: int) -> Any:
    config = AutoConfig.from_pretrained(path)
    config.num_hidden_layers = min(layer_count, config.num_hidden_layers)
    # The report would list the removed layers and the language-model head as unexpected.
    verbosity, shows_progress = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return AutoModel.from_pretrained(path, config=config, dtype=torch.float32)
    finally:
        logging.set_verbosity(verbosity)
        if shows_progress:
            logging.enable_progress_bar()


def _find_layers(network: Any) -> torch.nn.ModuleList:
    for module in network.modules():
        if (
            isinstance(module, torch.nn.ModuleList)
            and len(module) == network.config.num_hidden_layers
        ):
            return module
    raise VmweError(f"an adapter needs a stack of layers, which {network.config.model_type} lacks")
