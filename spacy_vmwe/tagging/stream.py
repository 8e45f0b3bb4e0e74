"""Tagging of a stream of passages, in order and in constant memory."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import NamedTuple

from spacy.tokens import Doc

from ..corpus.docs import Alignment, has_tree, to_doc
from ..corpus.sentence import Sentence
from ..errors import VmweError
from ..expression import Expression
from ..spans import read_expressions, write_spans
from ..util.batching import batch_by_size
from .counts import RunCounts
from .passage import MAX_TEXT_LENGTH, Passage
from .pipeline import Pipeline, estimate_length

BATCH_LENGTH = 30_000  # Characters.
BATCHES_PER_ZONE = 100  # Each memory zone recomputes the lexical attributes of common words.

_MAX_MISSING_FRACTION = 0.1
_MISSING_VALUES = frozenset({"", "_", "-"})


class Tagged(NamedTuple):
    """A passage with the expressions in `doc.spans[key]`. `doc` is valid until the next item.

    `doc` has the host's tokens if `is_from_text` is true, and else the passage's own.
    """

    passage: Passage
    doc: Doc
    is_from_text: bool
    key: str

    def build_sentence(self) -> Sentence | None:
        """Return the passage with the expressions on its own words, if it is a `Sentence`."""
        sentence = self.passage.content
        if not isinstance(sentence, Sentence):
            return None
        expressions = read_expressions(self.doc, self.key)
        if expressions and self.is_from_text:
            alignment = Alignment(sentence, [token.text for token in self.doc])
            expressions = alignment.to_words(expressions)
        return sentence.with_expressions(expressions)


class Tagger:
    """Tags one input and updates `counts`. `progress` gets each finished batch's word count."""

    def __init__(
        self, pipeline: Pipeline, counts: RunCounts, progress: Callable[[int], object] | None = None
    ) -> None:
        self.pipeline, self.counts, self.progress = pipeline, counts, progress
        self._missing_word_counts: Counter[str] = Counter()
        self._tree_word_count = 0

    def tag_passages(self, passages: Iterable[Passage], *, one_zone: bool) -> Generator[Tagged]:
        """Yield each of `passages` with its Doc.

        `one_zone` keeps all strings to the end, which a DocBin needs as it adds them at its start.
        """
        batches = batch_by_size(passages, lambda item: estimate_length(item.content), BATCH_LENGTH)
        has_more = True
        while has_more:
            has_more = False
            with self.pipeline.memory_zone():
                for batch in islice(batches, None if one_zone else BATCHES_PER_ZONE):
                    has_more = True
                    yield from self._tag_batch(batch)

    def _tag_batch(self, batch: list[Passage]) -> list[Tagged]:
        pipeline, key = self.pipeline, self.pipeline.key
        docs = self._get_parsed_docs(batch)
        pipeline.run_on_trees(list(docs.values()))
        texts, tokenized = {}, {}
        for i, passage in enumerate(batch):
            if i in docs:
                continue
            content = passage.content
            text = content if isinstance(content, str) else content.text
            if len(text) > MAX_TEXT_LENGTH:
                message = f"a text of over {MAX_TEXT_LENGTH:,} characters; split it"
                raise VmweError(f"{passage.location}: {message}")
            if isinstance(content, Doc) and not pipeline.reparse:
                tokenized[i] = content
            else:
                texts[i] = text, passage.keep_breaks if content is text else pipeline.settings.lines
        docs |= zip(tokenized, pipeline.run_on_tokens(list(tokenized.values())), strict=True)
        word_count = sum(map(len, docs.values()))
        results = pipeline.run_on_texts(list(texts.values()), self.counts.joins)
        for i, (doc, parsed_count) in zip(list(texts), results, strict=True):
            docs[i] = doc
            word_count += parsed_count
            # A reparsed Doc keeps its own tokens and annotation.
            if isinstance(source_doc := batch[i].content, Doc):
                write_spans(source_doc, _project_to_tokens(source_doc, doc, key), key)
                docs[i] = source_doc
                del texts[i]
        self.counts.words += word_count
        self.counts.expressions += sum(len(doc.spans[key]) for doc in docs.values())
        if self.progress:
            self.progress(word_count)
        return [Tagged(passage, docs[i], i in texts, key) for i, passage in enumerate(batch)]

    def _get_parsed_docs(self, batch: list[Passage]) -> dict[int, Doc]:
        """Return the Doc of each passage that needs no parsing, by its index in `batch`."""
        pipeline, docs = self.pipeline, {}
        missing_locations: dict[str, str] = {}
        for i, passage in enumerate(batch):
            content = passage.content
            if isinstance(content, str) or pipeline.reparse:
                if not pipeline.has_parser and "trees" in pipeline.required_annotations:
                    raise self._build_missing_error(passage.location, "text")
                continue
            missing = _find_missing_annotations(content)
            if "trees" in missing and pipeline.has_parser:
                continue
            missing = [name for name in pipeline.required_annotations if name in missing]
            for name in missing:
                self._missing_word_counts[name] += len(content)
                missing_locations.setdefault(name, passage.location)
            self._tree_word_count += len(content)
            if isinstance(content, Sentence):
                content = to_doc(content, pipeline.front.vocab, self.counts.repairs)
            elif missing and missing[0] != "tags":
                raise self._build_missing_error(passage.location, missing[0])
            docs[i] = content
        # Real corpora have a few sentences without a tree or lemmas, which `to_doc` repairs.
        for name in pipeline.required_annotations:
            max_count = _MAX_MISSING_FRACTION * self._tree_word_count
            if name in missing_locations and self._missing_word_counts[name] > max_count:
                raise self._build_missing_error(missing_locations[name], name)
        return docs

    def _build_missing_error(self, location: str, missing_name: str) -> VmweError:
        settings = self.pipeline.settings
        no_parser = f"{settings.host or settings.model} has no parser"
        host = "--host with a pipeline that has one, such as en_core_web_sm"
        if missing_name in ("text", "trees"):
            cause = (
                "raw text needs parsing" if missing_name == "text" else "no dependency tree here"
            )
            return VmweError(f"{location}: {cause}, and {no_parser}; give {host}")
        remedy = "" if self.pipeline.has_parser else f" and, as {no_parser}, {host}"
        cause = f"the weights need {missing_name}, which this tree lacks"
        return VmweError(f"{location}: {cause}; give --reparse{remedy}")


def _find_missing_annotations(content: Sentence | Doc) -> list[str]:
    """Return those of "trees", "lemmas" and "tags" that no word of `content` has."""
    if not len(content):
        return []
    if isinstance(content, Doc):
        # A placeholder tree has heads but no relations, except perhaps at its roots.
        has_relations = any(t.dep_ not in _MISSING_VALUES for t in content if t.head.i != t.i)
        is_flat = all(token.head.i == token.i and token.dep_ == "ROOT" for token in content[:2])
        present = {
            "trees": has_relations or (is_flat and len(content) <= 2),
            "lemmas": any(token.lemma_ not in _MISSING_VALUES for token in content),
            "tags": content.has_annotation("POS") or content.has_annotation("TAG"),
        }
    else:
        present = {
            "trees": has_tree(content),
            "lemmas": any(lemma not in ("_", "") for lemma in content.column("LEMMA")),
            "tags": any(tag not in ("_", "") for tag in content.column("UPOS")),
        }
    return [name for name in present if not present[name]]


def _project_to_tokens(source_doc: Doc, parsed: Doc, key: str) -> list[Expression]:
    """Return the expressions of `parsed` on the tokens of `source_doc`, which has the same text."""
    if not (expressions := read_expressions(parsed, key)):
        return []
    words = [token for token in source_doc if not token.text.isspace()]
    sentence = Sentence.from_columns(
        {"FORM": [token.text for token in words], "UPOS": [token.pos_ for token in words]}
    )
    alignment = Alignment(sentence, [token.text for token in parsed])
    return [
        expression._replace(members=tuple(words[word].i for word in expression.members))
        for expression in alignment.to_words(expressions)
    ]
