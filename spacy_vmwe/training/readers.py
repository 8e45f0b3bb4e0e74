"""Reads training examples whose predicted side is already parsed."""

from collections.abc import Callable, Iterator
from pathlib import Path
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..corpus import docbin
from ..corpus.cupt import read_cupt
from ..corpus.docs import has_tree, to_doc
from ..corpus.formats import list_corpus_files
from ..corpus.sentence import Sentence
from ..errors import InputError
from ..spans import DEFAULT_KEY, write_spans

# The key of `example.reference.user_data` that holds the name of the example's file.
SOURCE_FILE_KEY = "vmwe_source_file"

# `spacy train` creates each reader twice and calls it in every epoch, so the examples are cached
# for the lifetime of their pipeline.
_CACHE: WeakKeyDictionary[Language, dict[tuple[Path, int, str], list[Example]]] = (
    WeakKeyDictionary()
)


@registry.readers("spacy_vmwe.ParsedCorpus.v1")
def create_parsed_corpus_reader(
    path: Path | None, spans_key: str = DEFAULT_KEY
) -> Callable[[Language], Iterator[Example]]:
    """Create a reader for `path`: a CUPT file, a DocBin of parsed Docs, or a directory of them.

    Unlike spaCy's reader, it keeps the parse on the predicted Doc. The gold expressions are in
    `reference.spans[spans_key]`.
    """

    def read_examples(nlp: Language) -> Iterator[Example]:
        cache = _CACHE.setdefault(nlp, {})
        for file in list_corpus_files(path):
            key = file, file.stat().st_mtime_ns, spans_key
            if key not in cache:
                cache[key] = [_make_example(doc, file) for doc in read_docs(file, nlp, spans_key)]
            yield from cache[key]

    return read_examples


def read_docs(path: Path, nlp: Language, spans_key: str = DEFAULT_KEY) -> Iterator[Doc]:
    """Yield the parsed Docs of the file or directory `path`, with their gold expressions."""
    for file in list_corpus_files(path):
        if file.suffix == ".spacy":
            yield from docbin.read_docs(file, nlp.vocab)
            continue
        has_trees = False
        for sentence in read_annotated_sentences(file):
            has_trees = has_trees or has_tree(sentence)
            doc = to_doc(sentence, nlp.vocab)
            write_spans(doc, sentence.expressions, spans_key)
            yield doc
        if not has_trees:
            raise InputError(file, None, "no sentence has a tree; run `spacy vmwe prepare` first")


def read_annotated_sentences(path: Path) -> Iterator[Sentence]:
    """Yield the sentences of the CUPT file `path`, and raise `InputError` at a blind one."""
    for sentence in read_cupt(path):
        if not sentence.annotated:
            raise sentence.make_error(0, "this sentence has no MWE annotation to train on")
        yield sentence


def _make_example(reference: Doc, file: Path) -> Example:
    predicted = reference.copy()
    predicted.spans.clear()
    reference.user_data[SOURCE_FILE_KEY] = file.name
    return Example(predicted, reference)
