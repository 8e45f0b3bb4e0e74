"""The pipeline component behind the `vmwe_tree` and `vmwe_tree_trf` factories."""

import threading
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import VmweError
from ..expression import Expression
from ..features.batch import Batch, Listed, get_doc_language, make_batches
from ..features.training_data import TrainingData
from ..lexicon.user import Source, UserLexicon
from ..models.architecture import build_architecture, get_architecture
from ..models.lexicon import NOVELTY_COST
from ..spans import DEFAULT_KEY, write_spans
from ..tree import CELLS
from ..tree.crf import TreeCRF
from ..tree.decoding import DECODERS
from ..tree.encoding import ENCODINGS, encode, find_allowed_cells
from ..tree.objectives import OBJECTIVES
from ..util.files import atomic_path
from . import serialization
from .bundled import find_bundled_directory, read_bundled_labels
from .gold import collect_training_data, get_gold_expressions, get_unknown_mask, is_placeholder
from .input_check import InputCheck, describe_training_input
from .prediction import Predictor, remove_nested
from .shapes import SHAPES, collect_shapes

type Entries = Sequence[Listed] | Mapping[str, Sequence[Listed]]
type Aliases = Mapping[str, str] | Mapping[str, Mapping[str, str]]

_LOADING = threading.Lock()


class VmweTree(TrainablePipe):
    """Finds verbal multiword expressions in parsed Docs and writes them to `doc.spans`.

    Unless it is initialized or loaded first, it loads the bundled weights of `factory` for the
    pipeline's language on first use. `cfg` contains what belongs to the weights. The user's
    settings are plain attributes, so loading does not overwrite them. With `has_default_model`,
    weights of another architecture replace `model`.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "vmwe_tree",
        *,
        spans_key: str = DEFAULT_KEY,
        threshold: float | None = None,
        encoding: str | None = None,
        decoder: str = "probable",
        objective: str = "likelihood",
        constrain_training: bool = True,
        lexicon_only: bool = False,
        nested: bool = True,
        scorer: Callable[..., dict[str, Any]] | None = None,
        has_default_model: bool = False,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise VmweError(f"threshold must be from 0 to 1, got {threshold}")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self.spans_key, self.lexicon_only, self.nested = spans_key, lexicon_only, nested
        self.threshold = self._configured_threshold = threshold
        self._encoding = encoding and _validate_choice("encoding", encoding, ENCODINGS)
        self.decoder = _validate_choice("decoder", decoder, DECODERS)
        self.objective = _validate_choice("objective", objective, OBJECTIVES)
        self.constrain_training = constrain_training
        self.factory, self.has_default_model = "vmwe_tree", has_default_model
        self.lexicon = UserLexicon(vocab.lang)
        self._configured_architecture = get_architecture(model)
        self._added_labels: list[str] = []
        self._input_check = InputCheck()

    @property
    def labels(self) -> tuple[str, ...]:
        # spaCy reads these before it initializes or loads a pipeline, so no weights are loaded.
        if self.cfg:
            return tuple(self.cfg["labels"])
        bundled = read_bundled_labels(self.factory, self.vocab.lang)
        return tuple(dict.fromkeys([*bundled, *self._added_labels]))

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def encoding(self) -> str:
        """The configured encoding, or else that of the weights."""
        return self._encoding or self.cfg.get("encoding", "coordinated")

    @property
    def novelty_cost(self) -> float:
        """What inference subtracts from the node score of each word without a lexicon match."""
        self._ensure_weights_loaded()
        return max(layer.attrs.get(NOVELTY_COST, 0.0) for layer in self.model.walk())

    @novelty_cost.setter
    def novelty_cost(self, cost: float) -> None:
        self._ensure_weights_loaded()
        for layer in self.model.walk():
            if NOVELTY_COST in layer.attrs:
                layer.attrs[NOVELTY_COST] = cost

    def add_expressions(self, source: Source) -> None:
        """Also find the expressions of `source`, a list or a file, in any inflection and order."""
        self.lexicon.add(source)

    def block_expressions(self, source: Source) -> None:
        """Never report the expressions of `source`, a list or a file."""
        self.lexicon.block(source)

    def add_label(self, label: str) -> int:
        """Add the category `label` to the weights. Return 1 if it is new, and 0 otherwise."""
        if not isinstance(label, str):
            raise VmweError(f"label must be a string, got {label!r}")
        is_new = label not in self.labels
        if label not in self._added_labels:
            self._added_labels.append(label)
        if is_new and self.cfg:
            self._extend_layers(self._make_empty_data([*self.labels, label]))
            for shapes in self.cfg.get("shapes", {}).values():
                shapes[label] = list(SHAPES)  # There are no examples to rule any shape out.
        return int(is_new)

    def predict(
        self, docs: Iterable[Doc], threshold: float | None = None
    ) -> list[list[Expression]]:
        """Return the expressions of each of `docs`, which are not modified."""
        if not self.lexicon_only:
            self._ensure_weights_loaded()
        predicted = []
        for batch in make_batches(docs):
            [expressions] = [[]] if self.lexicon_only else self._predict_batch(batch, threshold)
            by_doc = batch.split(expressions)
            predicted += self.lexicon.apply(batch, by_doc) if self.lexicon else by_doc
        return predicted if self.nested else list(map(remove_nested, predicted))

    def predict_at_costs(
        self, docs: Iterable[Doc], novelty_costs: Sequence[float], threshold: float
    ) -> list[list[list[Expression]]]:
        """Return each Doc's expressions for each of `novelty_costs`, from one forward pass.

        The user's lexicon is not applied.
        """
        predicted: list[list[list[Expression]]] = [[] for _ in novelty_costs]
        increases = [cost - self.novelty_cost for cost in novelty_costs]
        for batch in make_batches(docs):
            by_cost = self._predict_batch(batch, threshold, increases)
            for by_doc, expressions in zip(predicted, by_cost, strict=True):
                by_doc += batch.split(expressions)
        return predicted

    def _predict_batch(
        self, batch: Batch, threshold: float | None, cost_increases: Sequence[float] = (0.0,)
    ) -> list[list[Expression]]:
        if not len(batch):
            return [[] for _ in cost_increases]
        batch.require_parse(lemmas=self.cfg["needs_lemmas"])
        self._input_check(batch, self.cfg)
        language = get_doc_language(batch.docs[0])
        tuned = self.cfg.get("thresholds", {}).get(language, self.cfg["threshold"])
        threshold = next(value for value in (threshold, self.threshold, tuned) if value is not None)
        predictor = Predictor(
            self.model, self.cfg, self.encoding, self.decoder, language, threshold
        )
        return predictor.predict_rows(batch, cost_increases)

    def set_annotations(self, docs: Iterable[Doc], expressions: Iterable[list[Expression]]) -> None:
        """Write the `expressions` of each of `docs` to its span group."""
        for doc, in_doc in zip(docs, expressions, strict=True):
            write_spans(doc, in_doc, self.spans_key)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Return the scorer's metrics for the span group in `examples`."""
        return (
            self.scorer(examples, **kwargs | {"spans_key": self.spans_key}) if self.scorer else {}
        )

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Sequence[str] | None = None,
        listed: Any = (),
        aliases: Any = None,
        host: str | None = None,
    ) -> None:
        """Initialize new weights, and build the vocabulary and the lexicon from the examples.

        listed: further lexicon entries, as `Listed` items.
        aliases: the lexicon's word for each form. For a multilingual corpus, this and `listed`
            are mappings from language codes.
        host: the name of the pipeline that parsed the examples, which is recorded.
        """
        validate_get_examples(get_examples, "VmweTree.initialize")
        examples, labels = list(get_examples()), [*(labels or ()), *self._added_labels]
        if self.lexicon_only or (is_placeholder(examples) and self.labels):
            return  # `spacy assemble` has no data, so the bundled or loaded weights stay.
        data = collect_training_data(
            examples, self.spans_key, self.vocab.lang, labels, listed, aliases or {}
        )
        for layer in self.model.walk():
            if "fit" in layer.attrs:
                layer.attrs["fit"](layer, data)
        self.model.initialize(X=Batch([doc for doc in data.batch.docs[:1000] if len(doc)][:10]))
        reads_lemmas = any(layer.attrs.get("reads_lemmas") for layer in self.model.walk())
        languages = data.split_languages()
        cfg = {
            "labels": data.categories,
            "threshold": 0.5 if self.decoder == "probable" else 0.0,
            "encoding": self._encoding or "coordinated",
            "language": self.vocab.lang,
            "host": host or None,
            "needs_lemmas": reads_lemmas and bool(data.batch.lemmas.any()),
            "shapes": {
                code: collect_shapes(x.batch, x.expressions) for code, x in languages.items()
            },
            **describe_training_input(data.batch),
        }
        if data.is_multilingual:
            cfg["thresholds"] = dict.fromkeys(languages, cfg["threshold"])
            del cfg["frequent_words"], cfg["frequent_word_rate"]
        self._set_cfg(cfg)

    def extend(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        listed: Entries = (),
        aliases: Aliases | None = None,
    ) -> None:
        """Add the examples' categories and expressions, and `listed`, to the current weights.

        Call it before fine-tuning. The arguments are those of `initialize`.
        """
        cfg, language = self._ensure_weights_loaded(), self.vocab.lang
        data = collect_training_data(
            get_examples(), self.spans_key, language, cfg["labels"], listed, aliases or {},
            keep_label_order=True,
        )  # fmt: skip
        self._extend_layers(data)
        relations = describe_training_input(data.batch)["relations"]
        cfg["relations"] = sorted({*cfg.get("relations", ()), *relations})
        for code, part in data.split_languages().items():
            if "thresholds" in cfg:
                cfg["thresholds"].setdefault(code, cfg["threshold"])
            if shapes := Predictor.get_shapes(cfg, code):
                for category, new in collect_shapes(part.batch, part.expressions).items():
                    shapes[category] = sorted({*shapes.get(category, ()), *new})

    def _extend_layers(self, data: TrainingData) -> None:
        for layer in self.model.walk():
            if "extend" in layer.attrs:
                layer.attrs["extend"](layer, data)
        self._set_cfg(self.cfg | {"labels": data.categories})

    def _make_empty_data(self, categories: list[str]) -> TrainingData:
        batch, unknown = Batch([Doc(self.vocab)]), np.zeros((0, len(categories)), dtype=bool)
        return TrainingData(batch, [], categories, unknown, {}, {}, self.vocab.lang)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Backpropagate the loss of `examples`, add it to `losses`, and take a step of `sgd`."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if self.lexicon_only:
            return losses
        examples = list(examples)
        validate_examples(examples, "VmweTree.update")
        if "thresholds" in self.cfg:  # Each run of one language is matched against its lexicon.
            examples.sort(key=lambda example: get_doc_language(example.predicted))
        if not examples or not len(batch := Batch([example.predicted for example in examples])):
            return losses
        self._ensure_weights_loaded()
        batch.require_parse(lemmas=False)
        set_dropout_rate(self.model, drop)
        scores, backward = self.model.begin_update(batch)
        loss, d_scores = self.get_loss(examples, scores, batch)
        backward(d_scores)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(
        self, examples: Sequence[Example], scores: Any, batch: Batch | None = None
    ) -> tuple[float, np.ndarray]:
        """Return the loss and its gradient for `scores` of shape (words, categories, 9).

        If `scores` is the result of `predict`, the model's scores are computed again.
        """
        labels = self._ensure_weights_loaded()["labels"]
        if batch is None:
            batch = Batch([example.predicted for example in examples])
        if not len(batch):
            return 0.0, np.zeros((0, len(labels), CELLS + 1), dtype=np.float32)
        scores = scores if isinstance(scores, np.ndarray) else self.model.predict(batch)
        gold = batch.join([get_gold_expressions(example, self.spans_key) for example in examples])
        if missing := {expression.category for expression in gold}.difference(labels):
            raise VmweError(f"the weights have no category {min(missing)!r}: call add_label first")
        cells = encode(batch.forest, gold, labels, self.encoding)
        unknown = get_unknown_mask(batch, examples, self.spans_key, labels)
        allowed = None
        if unknown.any():
            allowed = find_allowed_cells(batch.forest, cells, unknown, self.encoding)
        crf = TreeCRF(batch.forest, scores, constrained=self.constrain_training)
        return OBJECTIVES[self.objective](crf, cells, allowed)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize the parts that `to_disk` saves."""
        return srsly.msgpack_dumps(self._serialize(exclude))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> VmweTree:
        """Load the result of `to_bytes`, except the parts in `exclude`."""
        try:
            parts = dict(srsly.msgpack_loads(data))
        except TypeError, ValueError:
            parts = {}
        self._deserialize(parts, "the bytes", set(exclude))
        return self

    def to_disk(
        self, path: str | Path, *, exclude: Iterable[str] = (), compact: bool = False
    ) -> None:
        """Save the parts `cfg`, `model` and `settings` in `path`, except those in `exclude`.

        With `compact`, the weights are quantized to about a quarter of their size.
        """
        for name, content in self._serialize(exclude, compact).items():
            with atomic_path(Path(path) / name) as temporary_path:
                temporary_path.write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> VmweTree:
        """Load the component in the directory `path`, except the parts in `exclude`."""
        excluded = set(exclude)
        self._deserialize(serialization.read_parts(Path(path), excluded), str(path), excluded)
        return self

    def _serialize(self, exclude: Iterable[str], compact: bool = False) -> dict[str, bytes]:
        excluded = set(exclude)
        settings: dict[str, Any] = {}
        if self.lexicon:
            settings |= {"added": self.lexicon.added, "blocked": self.lexicon.blocked}
        if self.threshold != self._configured_threshold:
            settings["threshold"] = {
                "configured": self._configured_threshold,
                "set": self.threshold,
            }
        parts = {} if compact else serialization.serialize_settings(settings)
        if self.cfg or not self.lexicon_only:
            cfg = self._ensure_weights_loaded() | {
                "encoding": self.cfg.get("encoding", self.encoding),
                "novelty_cost": self.novelty_cost,
                "architecture": get_architecture(self.model),
            }
            if cfg["architecture"] != self._configured_architecture and not compact:
                # The pipeline's config has today's default model, which a later release may change.
                cfg["replaced_architecture"] = self._configured_architecture
            parts |= serialization.serialize_weights(cfg, self.model, compact=compact)
        return {name: content for name, content in parts.items() if name not in excluded}

    def _deserialize(self, parts: dict[str, bytes], source: str, excluded: set[str]) -> None:
        if "cfg" in excluded and "model" not in excluded:
            raise VmweError("the part 'model' cannot be loaded without 'cfg': exclude both")
        parts = {name: content for name, content in parts.items() if name not in excluded}
        # A component with `lexicon_only` saves no weights.
        if "model" not in excluded and parts.keys() != {"settings"}:
            self._load_weights(parts, source)
        if "settings" not in excluded:
            self._load_settings(serialization.deserialize_settings(parts, source), source)

    def _load_settings(self, settings: dict[str, Any], source: str) -> None:
        self.lexicon = UserLexicon(self.vocab.lang)
        for name, restore in (("added", self.lexicon.add), ("blocked", self.lexicon.block)):
            for entry in settings.get(name, ()):
                try:
                    restore([tuple(entry)])
                except VmweError as error:  # Format 1 accepted entries that can never match.
                    warnings.warn(f"{source}: skipped a lexicon entry: {error}", stacklevel=2)
        # A threshold that the caller overrides while loading takes precedence over the saved one.
        if (threshold := settings.get("threshold")) and threshold["configured"] == self.threshold:
            self.threshold = threshold["set"]

    def _load_weights(self, parts: dict[str, bytes], source: str) -> None:
        cfg, state = serialization.deserialize_weights(parts, source, self.vocab.lang)
        architecture, saved_encoding = cfg.pop("architecture"), cfg.get("encoding")
        cfg.pop("novelty_cost", None)  # Informational: the lexicon layers have their own copy.
        if (
            self._encoding
            and saved_encoding
            and [self._encoding, saved_encoding].count("basic") == 1
        ):
            raise VmweError(
                f"{source}: the weights have the encoding {saved_encoding!r}, which "
                f"encoding={self._encoding!r} cannot decode; remove that setting"
            )
        model: Model | None = self.model
        was_default = cfg.pop("replaced_architecture", None) == self._configured_architecture
        if (self.has_default_model or was_default) and not serialization.is_compatible(
            self.model, state
        ):
            model = build_architecture(architecture)
        if model is None or not serialization.is_compatible(model, state):
            raise VmweError(
                f"{source}: the weights do not fit the component's `model` setting. Use the config "
                "that they were trained with, or train this architecture."
            )
        self.model = model.from_dict(state)
        self._set_cfg(cfg)

    def _ensure_weights_loaded(self) -> dict[str, Any]:
        """Return `cfg`, after loading the bundled weights if there are no others."""
        if not self.cfg:
            with _LOADING:
                if not self.cfg:
                    directory = find_bundled_directory(self.factory, self.vocab.lang)
                    self._load_weights(serialization.read_parts(directory), "the bundled model")
                    for label in self._added_labels:
                        self.add_label(label)
        return self.cfg

    def _set_cfg(self, cfg: dict[str, Any]) -> None:
        for label in cfg["labels"]:
            self.vocab.strings.add(label, allow_transient=False)  # type: ignore[call-arg]
        self.cfg, self._input_check = cfg, InputCheck()


def _validate_choice(setting: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise VmweError(f"{setting} must be one of {', '.join(choices)}, not {value!r}")
    return value
