"""The pipeline that the options select, with entry points for trees, tokens and raw text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import cast

import numpy as np
import spacy
from spacy.pipeline import Lemmatizer
from spacy.tokens import Doc

from ..corpus.sentence import Sentence
from ..errors import VmweError
from ..pipeline.bundled import list_bundled_languages
from ..pipeline.component import VmweTree
from ..training.loading import load_pipeline
from ..util.batching import batch_by_size
from .settings import Settings
from .strings import PARSE_BATCH_LENGTH, parse_cleaned_texts

_CHARACTERS_PER_WORD = 6
_TRANSFORMER_OUTPUT = ("._.", "trf_data", None, None)


class Pipeline:
    """The loaded `model`, and `front`, which creates the Docs: the host if any, else `model`.

    `bundled` is true if the component was added here. `required_annotations` lists those of
    "trees", "lemmas" and "tags" that the component needs.
    """

    def __init__(self, settings: Settings) -> None:
        if settings.gpu_id >= 0:
            try:
                spacy.require_gpu(settings.gpu_id)
            except ValueError as error:
                raise VmweError(f"--gpu-id {settings.gpu_id}: {error}") from None
        self.settings = settings
        self.model = load_pipeline(settings.model)
        self.front = load_pipeline(settings.host) if settings.host else self.model
        if self.model.lang not in ("xx", self.front.lang):
            raise VmweError(
                f"--host is for the language {self.front.lang!r}, "
                f"but --model is for {self.model.lang!r}"
            )
        components = [pipe for _, pipe in self.model.pipeline if isinstance(pipe, VmweTree)]
        self.bundled = not components
        if components and settings.transformer:
            raise VmweError(
                f"--transformer adds bundled weights, but {settings.model} has its own component; "
                "give --model a host pipeline or blank:LANG"
            )
        needs_weights = self.bundled and not (settings.transformer or settings.lexicon_only)
        if needs_weights and self.model.lang not in (languages := list_bundled_languages()):
            raise VmweError(
                f"no weights for the language {self.model.lang!r}, only for "
                f"{', '.join(languages)}. Give --transformer, or --lexicon-only with --add, or a "
                "model that you trained."
            )
        factory = "vmwe_tree_trf" if settings.transformer else "vmwe_tree"
        self.component = (
            components[-1] if components else cast(VmweTree, self.model.add_pipe(factory))
        )
        if settings.lexicon_only:
            self.component.lexicon_only = True
        if settings.nested is not None:
            self.component.nested = settings.nested
        if settings.threshold is not None:
            self.component.threshold = settings.threshold
        for path in settings.add:
            self.component.add_expressions(path)
        for path in settings.block:
            self.component.block_expressions(path)
        if settings.lexicon_only and not self.component.lexicon.added:
            raise VmweError("--lexicon-only finds only the entries of --add, and there are none")
        self.component.predict([])  # Loads bundled weights, so that an error precedes any output.
        self.key = self.component.spans_key
        self.required_annotations = self._list_required_annotations()
        self.has_parser = any(
            "token.dep" in self.front.get_pipe_meta(name).assigns for name in self.front.pipe_names
        )
        self.reparse = settings.reparse or (settings.prefer_parser and self.has_parser)

    def _list_required_annotations(self) -> list[str]:
        if self.component.lexicon_only:
            return []
        required = {
            "trees": True,
            "lemmas": self.component.cfg["needs_lemmas"],
            "tags": self.bundled,
        }
        return [name for name in required if required[name]]

    def run_on_trees(self, docs: list[Doc]) -> None:
        """Annotate the parsed `docs` with only the component and the encoders it listens to."""
        inputs = docs
        if self.front is not self.model and len(self.model.vocab.vectors):
            # Layers read word vectors from the Doc's vocabulary, which is the host's.
            inputs = [Doc(self.model.vocab).from_bytes(doc.to_bytes()) for doc in docs]
        for _, pipe in self.model.pipeline:
            if self.component.name in getattr(pipe, "listening_components", ()):
                inputs = list(pipe.pipe(inputs))  # type: ignore[attr-defined]
        self.component.set_annotations(docs, self.component.predict(inputs))
        _drop_vectors(docs)

    def run_on_tokens(self, inputs: Sequence[Doc | str]) -> list[Doc]:
        """Return the Docs that the whole pipeline makes of `inputs`."""
        docs: list[Doc] = []
        for batch in batch_by_size(inputs, estimate_length, PARSE_BATCH_LENGTH):
            parsed = list(self.front.pipe(batch))
            if self.front is not self.model:
                self.run_on_trees(parsed)
            _drop_vectors(parsed)
            docs += parsed
        return docs

    def run_on_texts(
        self, texts: Sequence[tuple[str, bool | None]], join_counts: Counter[str]
    ) -> Iterator[tuple[Doc, int]]:
        """Run the whole pipeline on cleaned copies of `texts`; see `parse_cleaned_texts`."""
        keys = {pipe.spans_key for _, pipe in self.model.pipeline if isinstance(pipe, VmweTree)}
        return parse_cleaned_texts(texts, self.front, self.run_on_tokens, [*keys], join_counts)

    @contextmanager
    def memory_zone(self) -> Iterator[None]:
        """Free the strings that the block adds. Docs created in it are invalid afterwards."""
        with ExitStack() as zones:
            for nlp in {self.front, self.model}:
                zones.enter_context(nlp.memory_zone())
                for _, pipe in nlp.pipeline:
                    if isinstance(pipe, Lemmatizer):
                        pipe.cache.clear()  # spaCy's memory zones do not clear it.
            yield


def estimate_length(content: Doc | Sentence | str) -> int:
    """Return the approximate number of characters in `content`, at least 1."""
    return 1 + len(content) * (1 if isinstance(content, str) else _CHARACTERS_PER_WORD)


def _drop_vectors(docs: list[Doc]) -> None:
    """Delete the tensors of `docs`, which dominate their size and which no output contains."""
    for doc in docs:
        doc.tensor = np.zeros(0, dtype="float32")
        doc.user_data.pop(_TRANSFORMER_OUTPUT, None)  # type: ignore[call-overload]
