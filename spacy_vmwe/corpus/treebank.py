"""A corpus as training data for a pipeline that starts from raw text."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.util import minibatch, registry

from ..errors import InputError, VmweError
from ..expression import Expression
from ..spans import DEFAULT_KEY, write_spans
from ..util.output_policy import get_file_state
from .alignment import Alignment
from .cupt import read_cupt
from .docs import has_tree, to_doc
from .formats import list_corpus_files
from .sentence import Sentence

_PREDICTED = re.compile(r"#\s*syntax\s*=\s*predicted")

# `spacy train` creates each reader twice and calls it in every epoch, so the examples are cached
# for the lifetime of their pipeline.
_CACHE: WeakKeyDictionary[Language, dict[tuple[object, ...], list[Example]]] = WeakKeyDictionary()


class _Row(NamedTuple):
    """A token's annotation. An empty `relation` is missing, and gives no gradient."""

    lemma: str
    tag: str
    pos: str
    head: int
    relation: str


@registry.readers("spacy_vmwe.Treebank.v1")
def treebank_reader(
    path: Path | None,
    sentences_per_doc: int = 5,
    line_breaks: float = 0.0,
    original_syntax_only: bool = False,
    spans_key: str = DEFAULT_KEY,
) -> Callable[[Language], Iterator[Example]]:
    """Create a reader for `path`, a CUPT file or a directory of them, on the pipeline's own tokens.

    `line_breaks` is the fraction of spaces that become newlines, which spaCy keeps as tokens and no
    corpus has. `original_syntax_only` skips sentences marked `# syntax = predicted`.
    """
    if sentences_per_doc < 1:
        raise VmweError(f"sentences_per_doc must be at least 1, not {sentences_per_doc}")

    def read_examples(nlp: Language) -> Iterator[Example]:
        files = tuple((file, get_file_state(file)) for file in list_corpus_files(path))
        key = files, sentences_per_doc, line_breaks, original_syntax_only, spans_key
        cache = _CACHE.setdefault(nlp, {})
        if key not in cache:
            cache[key] = list(build_examples(nlp))
        for example in cache[key]:
            # Components annotate the predicted Doc, so each call returns new ones.
            yield Example(example.predicted.copy(), example.reference)

    def build_examples(nlp: Language) -> Iterator[Example]:
        sentences = [
            sentence
            for sentence in _read_treebanks(path)
            if not (original_syntax_only and any(map(_PREDICTED.match, sentence.lines)))
        ]
        # The Docs must be reproducible: the lexicon identifies a training text by its words.
        random = Random(0)

        def tokenize(sentence: Sentence) -> Doc:
            chunks = sentence.text.split()
            return nlp.make_doc(
                "".join(c + ("\n" if random.random() < line_breaks else " ") for c in chunks)
            )

        for group in minibatch(sentences, sentences_per_doc):
            yield _make_example(group, list(map(tokenize, group)), spans_key)

    return read_examples


def _read_treebanks(path: Path | None) -> Iterator[Sentence]:
    for file in list_corpus_files(path):
        if file.suffix == ".spacy":
            raise InputError(file, None, "a parser is trained from CUPT files; name no host")
        sentences = list(read_cupt(file))
        if not any(map(has_tree, sentences)):
            raise InputError(file, None, "no sentence has HEAD values, which a parser needs")
        yield from sentences


def _make_example(
    sentences: Sequence[Sentence], tokenized: Sequence[Doc], spans_key: str
) -> Example:
    rows: list[_Row] = []
    expressions: list[Expression] = []
    for sentence, tokens in zip(sentences, tokenized, strict=True):
        alignment, offset = Alignment(sentence, [token.text for token in tokens]), len(rows)
        for row in _project_annotation(sentence, tokens, alignment):
            rows.append(row._replace(head=row.head + offset))
        for expression in alignment.to_tokens(sentence.expressions):
            expressions.append(
                expression._replace(members=tuple(i + offset for i in expression.members))
            )
    vocab = tokenized[0].vocab
    words = [token.text for tokens in tokenized for token in tokens]
    spaces = [bool(token.whitespace_) for tokens in tokenized for token in tokens]
    reference = Doc(
        vocab,
        words=words,
        spaces=spaces,
        lemmas=[row.lemma for row in rows],
        tags=[row.tag for row in rows],
        pos=[row.pos for row in rows],
        # Without this, a morphologizer would guess a universal tag where the corpus has its own.
        morphs=["_"] * len(rows),
        heads=[row.head for row in rows],
        deps=[row.relation for row in rows],
    )
    if all(sentence.annotated for sentence in sentences):
        write_spans(reference, expressions, spans_key)
    return Example(Doc(vocab, words=words, spaces=spaces), reference)


def _project_annotation(sentence: Sentence, tokens: Doc, alignment: Alignment) -> Iterator[_Row]:
    """Yield the lemma, tags, head and relation of `sentence` for each of `tokens`.

    A token of several words (*du*, *miałem*) stands for the one nearest the root, so no cycle can
    arise. A word of several tokens (*50 000*) is the first of them, on which the others depend.
    """
    words, is_parsed = to_doc(sentence, tokens.vocab), has_tree(sentence)
    tokens_by_word: dict[int, tuple[int, ...]] = {}
    word_of: dict[int, Token] = {}
    for word in sorted(words, key=lambda word: sum(1 for _ in word.ancestors)):
        for image in alignment.to_tokens([Expression((word.i,), "")]):
            tokens_by_word[word.i] = image.members
            for i in image.members:
                word_of.setdefault(i, word)
    root = next(iter(word_of), 0)
    for token in tokens:
        if token.i in word_of:
            word = word_of[token.i]
            first, *others = tokens_by_word[word.i]
            if token.i == first:
                head = next(
                    (tokens_by_word[a.i][0] for a in word.ancestors if a.i in tokens_by_word), root
                )
                relation = "dep" if word.dep_.lower() == "root" else word.dep_
            else:
                head, relation = first, "punct" if token.is_punct else "flat"
            row = _Row(token.text if others else word.lemma_, word.tag_, word.pos_, head, relation)
        else:
            tag = "SPACE" if token.is_space else "X"
            row = _Row(token.text, tag, tag, token.i - 1 if token.i else root, "dep")
        if not is_parsed:
            yield row._replace(head=token.i, relation="")
        else:
            yield row._replace(relation="ROOT") if token.i == root else row
