"""The options of `spacy vmwe tag` that determine the content of an output."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import VmweError


@dataclass(frozen=True)
class Settings:
    """`lines` is true for --lines and false for --paragraphs.

    A format of None is that of the file's extension. `threshold` and `nested` of None are the
    model's own.
    """

    model: str
    host: str | None = None
    reparse: bool = False
    prefer_parser: bool = False
    threshold: float | None = None
    add: tuple[Path, ...] = ()
    block: tuple[Path, ...] = ()
    source_format: str | None = None
    target_format: str | None = None
    text_field: str = "text"
    lines: bool | None = None
    gpu_id: int = -1
    transformer: bool = False
    lexicon_only: bool = False
    nested: bool | None = None
    skip_invalid: bool = False

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise VmweError(f"--threshold must be from 0 to 1, got {self.threshold}")
        if self.lexicon_only and self.transformer:
            raise VmweError("--lexicon-only uses no weights; omit --transformer")
        if self.text_field == "vmwes":
            raise VmweError('--text-field cannot be "vmwes", the field of the results')
