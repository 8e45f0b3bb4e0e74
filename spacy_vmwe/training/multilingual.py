"""Readers for a corpus with one subdirectory for each language."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..features.batch import LANGUAGE_KEY, Listed
from ..spans import DEFAULT_KEY
from .lexicon_reader import read_lexicon
from .readers import create_parsed_corpus_reader


@registry.readers("spacy_vmwe.MultilingualCorpus.v1")
def create_multilingual_reader(
    path: Path | None, max_sentences: int = 0, spans_key: str = DEFAULT_KEY
) -> Callable[[Language], Iterator[Example]]:
    """Create a reader like `ParsedCorpus` that also reads subdirectories named by language code.

    Each such language gets its own lexicon and threshold. If `max_sentences` is positive, an evenly
    spaced sample of that size is read from each directory.
    """

    def read_examples(nlp: Language) -> Iterator[Example]:
        directories: list[Path | None] = [*_list_language_directories(path)]
        for directory in directories or [path]:
            examples = list(create_parsed_corpus_reader(directory, spans_key)(nlp))
            for example in examples[:: -(-len(examples) // max_sentences) if max_sentences else 1]:
                if directory and directory != path:
                    for doc in (example.predicted, example.reference):
                        doc.user_data[LANGUAGE_KEY] = directory.name
                yield example

    return read_examples


@registry.readers("spacy_vmwe.MultilingualLexicons.v1")
def read_lexicons(path: Path | None) -> dict[str, list[Listed]]:
    """Read `LANG/lexicon.txt` in the corpus directory `path`, for each language that has one."""
    return {file.parent.name: read_lexicon(file) for file in _find_files(path, "lexicon.txt")}


@registry.readers("spacy_vmwe.MultilingualAliases.v1")
def read_aliases(path: Path | None) -> dict[str, dict[str, str]]:
    """Read `LANG/aliases.json` in the corpus directory `path`, for each language that has one."""
    return {f.parent.name: json.loads(f.read_bytes()) for f in _find_files(path, "aliases.json")}


def _list_language_directories(path: Path | None) -> list[Path]:
    return (
        sorted(x for x in Path(path).glob("*") if x.is_dir() and x.name.isalpha()) if path else []
    )


def _find_files(path: Path | None, name: str) -> list[Path]:
    return [x / name for x in _list_language_directories(path) if (x / name).is_file()]
