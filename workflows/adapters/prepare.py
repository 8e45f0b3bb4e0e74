"""Assembles the corpus of an adapter from the recipes' prepared data and the official files.

python -m workflows.adapters.prepare NAME DATA BUILD OUTPUT
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

import typer

from spacy_vmwe.corpus.cupt import read_cupt, write_cupt
from spacy_vmwe.corpus.deduplication import SentenceSet

# Languages whose recipe in workflows/bundled supplies the trees that users have.
_RECIPE_LANGUAGES = (
    "de",
    "el",
    "en",
    "es",
    "fr",
    "hr",
    "it",
    "lt",
    "nl",
    "pl",
    "pt",
    "ro",
    "sl",
    "sv",
)
# Languages that are trained on the official files. The German recipe may not use their trees.
_OFFICIAL_LANGUAGES = ("bg", "de", "eu", "fa", "ga", "he", "hi", "hu", "tr")
_ZERO_SHOT_LANGUAGES = ("hr", "sv")
# For each name: the languages from recipes, and those from official files.
ADAPTERS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "trf-xx": (_RECIPE_LANGUAGES, _OFFICIAL_LANGUAGES),
    "trf-en": (("en",), ()),
    "teacher-de": (("de",), ()),
    "zero-shot": (
        tuple(code for code in _RECIPE_LANGUAGES if code not in _ZERO_SHOT_LANGUAGES),
        _OFFICIAL_LANGUAGES,
    ),
}
# Batches are corrupted in training, so noisy parses are not needed. KONVENS has no gold spans.
_EXCLUDED_PATTERNS = (
    "*-noisy.spacy",
    "teacher-*",
    "konvens.spacy",
    "examples-ud.spacy",
    "idiom-frames.spacy",
)
# English has more sources than all other languages together, so a shared adapter takes only these.
_SHARED_ENGLISH_SETS = ("examples", "magpie", "parseme", "parseme-ud", "real", "streusle")
_HELD_OUT_STEP = 10
_DEV_SENTENCE_LIMIT = 2000


def get_official_directory(data: Path, language: str) -> Path:
    """Return the PARSEME corpus of `language` in `data`: edition 1.1 if it has the language."""
    editions = ("parseme-1.1", "parseme-1.2", "parseme-ud")
    candidates = (data / name / language.upper() for name in editions)
    return next(path for path in candidates if path.is_dir())


def _list_recipe_files(build: Path, split: str) -> Iterator[Path]:
    for path in sorted((build / split).glob("*.spacy")):
        if not any(map(path.match, _EXCLUDED_PATTERNS)):
            yield path
    if split == "train":
        yield from (build / name for name in ("lexicon.txt", "aliases.json"))


def _write_official_files(corpus: Path, language: str, output: Path) -> None:
    train = list(read_cupt(corpus / "train.cupt"))
    has_dev = (corpus / "dev.cupt").exists()
    dev = list(read_cupt(corpus / "dev.cupt")) if has_dev else train[::_HELD_OUT_STEP]
    held_out = SentenceSet([*dev, *read_cupt(corpus / "test.cupt")])
    write_cupt(
        (s for s in train if s not in held_out), output / "train" / language / "official.cupt"
    )
    write_cupt(dev[:_DEV_SENTENCE_LIMIT], output / "dev" / language / "official.cupt")


def prepare_adapter_corpus(name: str, data: Path, build: Path, output: Path) -> None:
    """Write `output/{train,dev}/LANG/` for the adapter `name`. `output` must not exist."""
    output.mkdir(parents=True)
    from_recipes, from_official_files = ADAPTERS[name]
    for language in from_recipes:
        for split in ("train", "dev"):
            (output / split / language).mkdir(parents=True)
            is_limited = (language, split) == ("en", "train") and len(from_recipes) > 1
            for path in _list_recipe_files(build / language, split):
                if not is_limited or path.suffix != ".spacy" or path.stem in _SHARED_ENGLISH_SETS:
                    shutil.copy(path, output / split / language)
    for language in from_official_files:
        _write_official_files(get_official_directory(data, language), language, output)


if __name__ == "__main__":
    typer.run(prepare_adapter_corpus)
