"""Conversion between Sentences and Docs, with the corpus's trees or those of a host."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count

from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from ..expression import Expression
from ..spans import DEFAULT_KEY, read_expressions, write_spans
from .alignment import Alignment
from .sentence import NO_SPACE, Sentence, build_opening_comments
from .trees import has_tree, read_tree

__all__ = [
    "Alignment",
    "describe_repairs",
    "from_doc",
    "has_tree",
    "host_docs",
    "parse_with_host",
    "project_gold_spans",
    "to_doc",
]

NO_LEMMA = "missing lemmas set to the form"
UNKNOWN_TAG = "tags from outside Universal Dependencies"


def to_doc(sentence: Sentence, vocab: Vocab, repairs: Counter[str] | None = None) -> Doc:
    """Return a Doc with one tree and a token for each word of `sentence`, without gold spans.

    `tag` is the UPOS column as written; `pos` is set if spaCy defines that tag. Each repair is
    counted in `repairs`.
    """
    heads, relations = read_tree(sentence, repairs)
    forms, lemmas, tags = sentence.forms, sentence.column("LEMMA"), sentence.column("UPOS")
    if repairs is not None:
        count_word_repairs(sentence, repairs)
    return Doc(
        vocab,
        words=forms,
        spaces=get_word_spaces(sentence),
        lemmas=[form if x in ("_", "") else x for form, x in zip(forms, lemmas, strict=True)],
        tags=tags,
        pos=[tag if tag in IDS else "" for tag in tags],
        heads=heads,
        deps=relations,
    )


def count_word_repairs(sentence: Sentence, repairs: Counter[str]) -> None:
    """Add to `repairs` the missing lemmas and unknown tags that `to_doc` handles in `sentence`."""
    lemmas, tags = sentence.column("LEMMA"), sentence.column("UPOS")
    missing_count = lemmas.count("_") + lemmas.count("")
    repairs.update(
        +Counter({NO_LEMMA: missing_count, UNKNOWN_TAG: sum(map(is_unknown_upos, tags))})
    )


def is_unknown_upos(tag: str) -> bool:
    """Return whether spaCy rejects the UPOS value `tag`. A missing value is accepted."""
    return tag not in IDS and tag != "_"


def get_word_spaces(sentence: Sentence) -> list[bool]:
    """Return whether a space follows each word. One separates the words of a multiword token."""
    spaces = [True] * len(sentence)
    for token in sentence.surface:
        spaces[token.words[-1]] = token.space_after
    return spaces


def describe_repairs(repairs: Counter[str]) -> str:
    """Return the counts in `repairs` as one line."""
    return "; ".join(f"{name}: {n:,}" for name, n in repairs.most_common()) or "no repairs"


def host_docs(sentences: Iterable[Sentence], nlp: Language) -> Iterator[tuple[Doc, Alignment]]:
    """Yield the Doc that `nlp` makes of each sentence's text, and its alignment to the words."""
    for doc, sentence in nlp.pipe(((s.text, s) for s in sentences), as_tuples=True):
        yield doc, Alignment(sentence, [token.text for token in doc])


def parse_with_host(
    sentences: Iterable[Sentence], host: Language, key: str = DEFAULT_KEY
) -> Iterator[Doc]:
    """Yield the Doc that `host` makes of each sentence's text, with the gold spans in `key`."""
    for doc, sentence in host.pipe(((s.text, s) for s in sentences), as_tuples=True):
        project_gold_spans(sentence, doc, key)
        yield doc


def project_gold_spans(sentence: Sentence, doc: Doc, key: str = DEFAULT_KEY) -> None:
    """Set `doc.spans[key]` to the expressions of `sentence`. `doc` may have other tokens."""
    expressions = sentence.expressions
    if expressions:
        expressions = Alignment(sentence, [token.text for token in doc]).to_tokens(expressions)
    write_spans(doc, expressions, key)


def from_doc(
    doc: Doc, key: str = DEFAULT_KEY, names: Iterator[object] | None = None
) -> Iterator[Sentence]:
    """Yield the sentences of `doc` with the expressions of `doc.spans[key]`, less whitespace.

    Sentences that one expression spans are merged. `names` gives their ids, by default 1, 2, ...
    """
    names = count(1) if names is None else names
    expressions = sorted(read_expressions(doc, key))
    starts = _find_sentence_starts(doc, expressions)
    expressions_by_sentence: list[list[Expression]] = [[] for _ in starts]
    for expression in expressions:
        if expression.members:
            expressions_by_sentence[bisect_right(starts, expression.members[0]) - 1].append(
                expression
            )
    for start, end, in_sentence in zip(
        starts, [*starts[1:], len(doc)], expressions_by_sentence, strict=True
    ):
        if words := [token for token in doc[start:end] if not token.text.isspace()]:
            index = {token.i: word for word, token in enumerate(words)}
            comments = build_opening_comments(next(names), doc[start:end].text)
            yield Sentence.from_columns(_build_columns(words, index), comments).with_expressions(
                expression._replace(members=members)
                for expression in in_sentence
                if (members := tuple(index[i] for i in expression.members if i in index))
            )


def _find_sentence_starts(doc: Doc, expressions: list[Expression]) -> list[int]:
    starts, last_member = [0], 0
    pending = [e.members for e in reversed(expressions) if e.members]
    for token in doc[1:]:
        while pending and pending[-1][0] < token.i:
            last_member = max(last_member, pending.pop()[-1])
        if token.is_sent_start and token.i > last_member:
            starts.append(token.i)
    return starts


def _build_columns(words: list[Token], index: dict[int, int]) -> dict[str, list[str]]:
    return {
        "FORM": [token.text for token in words],
        "LEMMA": [token.lemma_ for token in words],
        "UPOS": [token.pos_ for token in words],
        "XPOS": [token.tag_ for token in words],
        "FEATS": [str(token.morph) for token in words],
        "HEAD": [_get_head_id(token, index) for token in words],
        "DEPREL": ["root" if token.dep_ == "ROOT" else token.dep_ for token in words],
        "MISC": ["" if _has_space_after(token) else NO_SPACE for token in words],
    }


def _get_head_id(token: Token, index: dict[int, int]) -> str:
    """Return the ID of the nearest ancestor of `token` that is in `index`."""
    if not token.has_dep():
        return ""
    return next(
        (str(index[ancestor.i] + 1) for ancestor in token.ancestors if ancestor.i in index), "0"
    )


def _has_space_after(token: Token) -> bool:
    last = token.i + 1 == len(token.doc)
    return last or bool(token.whitespace_) or token.nbor().text[0].isspace()
