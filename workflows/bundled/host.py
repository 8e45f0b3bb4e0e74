"""A host pipeline whose parses are cached on disk."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cached_property
from itertools import batched, tee
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_vmwe.corpus.alignment import Alignment
from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.spans import write_spans

from ..labels import docs as labelled_docs
from ..labels.standoff import LabelledSentence
from .braces import Marked, annotate_doc

_BATCH_SIZE = 256
# The standard deviation of the noise, relative to that of the host's token vectors.
_NOISE_SCALE = 0.7


class Host:
    """`name` is a pipeline's package name or directory. It is loaded at the first cache miss.

    Every method parses lazily and returns new Docs on `vocab`. A nonzero `noise_seed` adds noise to
    the host's token vectors, which gives more of the errors that the host is prone to.
    """

    def __init__(self, name: str, vocab: Vocab, cache_directory: Path) -> None:
        self.name, self.vocab, self.cache_directory = name, vocab, cache_directory

    @cached_property
    def nlp(self) -> Language:
        return spacy.load(self.name, exclude=["ner"])

    @cached_property
    def meta(self) -> dict[str, Any]:
        """The pipeline's meta.json, whose version and scores identify its weights."""
        is_package = spacy.util.is_package(self.name)
        directory = spacy.util.get_package_path(self.name) if is_package else Path(self.name)
        return json.loads((directory / "meta.json").read_bytes())

    def parse_texts(self, texts: Iterable[str], noise_seed: int = 0) -> Iterator[Doc]:
        """Yield a Doc without spans for each of `texts`."""
        identity = json.dumps([self.meta, noise_seed], sort_keys=True).encode()
        self.cache_directory.mkdir(parents=True, exist_ok=True)
        path = self.cache_directory / f"{hashlib.sha256(identity).hexdigest()[:16]}.sqlite"
        with closing(sqlite3.connect(path, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS parses (text TEXT PRIMARY KEY, parse TEXT)")
            for batch in batched(texts, _BATCH_SIZE, strict=False):
                query = f"SELECT * FROM parses WHERE text IN ({','.join('?' * len(batch))})"
                parses = dict(cache.execute(query, batch))
                if missing := sorted(set(batch) - parses.keys()):
                    docs = self._run_pipeline(missing, noise_seed)
                    rows = list(zip(missing, map(_serialize_parse, docs), strict=True))
                    with cache:
                        cache.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", rows)
                    parses.update(rows)
                yield from (Doc(self.vocab, **json.loads(parses[text])) for text in batch)

    def parse_sentences(self, sentences: Iterable[Sentence], noise_seed: int = 0) -> Iterator[Doc]:
        """Parse the raw text of corpus `sentences`, and align their expressions to the tokens."""
        sentences, copies = tee(sentences)
        docs = self.parse_texts((sentence.text for sentence in copies), noise_seed)
        for sentence, doc in zip(sentences, docs, strict=True):
            expressions = sentence.expressions
            if expressions:
                expressions = Alignment(sentence, [t.text for t in doc]).to_tokens(expressions)
            write_spans(doc, expressions)
            yield doc

    def parse_marked(self, examples: Iterable[Marked], noise_seed: int = 0) -> Iterator[Doc]:
        """Parse `examples`, and set their expressions as spans."""
        examples, copies = tee(examples)
        docs = self.parse_texts((example.text for example in copies), noise_seed)
        return map(annotate_doc, docs, examples, strict=True)

    def parse_labelled(
        self, sentences: Iterable[LabelledSentence], noise_seed: int = 0
    ) -> Iterator[Doc]:
        """Parse `sentences` of assets/labels, and set their span groups."""
        sentences, copies = tee(sentences)
        docs = self.parse_texts((sentence.text for sentence in copies), noise_seed)
        for sentence, doc in zip(sentences, docs, strict=True):
            yield labelled_docs.annotate_doc(doc, sentence.labels)

    def _run_pipeline(self, texts: list[str], noise_seed: int) -> Iterable[Doc]:
        if not noise_seed:
            return self.nlp.pipe(texts)
        with self.nlp.select_pipes(enable="tok2vec"):
            docs = list(self.nlp.pipe(texts))
        for doc in docs:
            random = np.random.default_rng([noise_seed, *doc.text.encode()])
            noise = random.normal(0, _NOISE_SCALE * doc.tensor.std(), doc.tensor.shape)
            doc.tensor = (doc.tensor + noise).astype("float32")
        return self.nlp.pipe(docs, disable=["tok2vec"])


def _serialize_parse(doc: Doc) -> str:
    """Return the keyword arguments of `Doc` as JSON."""
    arguments = {
        "words": [token.text for token in doc],
        "spaces": [bool(token.whitespace_) for token in doc],
        "lemmas": [token.lemma_ for token in doc],
        "pos": [token.pos_ for token in doc],
        "tags": [token.tag_ for token in doc],
        "morphs": [str(token.morph) for token in doc],
        "heads": [token.head.i for token in doc],
        "deps": [token.dep_ for token in doc],
    }
    return json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
