"""The factories. Every pipeline imports this module, so it imports the component lazily."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..spans import DEFAULT_KEY
lazy from .component import VmweTree

# The architecture of configs/default.cfg, which the bundled weights fit.
DEFAULT_MODEL = {
    "@architectures": "spacy_vmwe.TreeScorer.v1",
    "tok2vec": {
        "@architectures": "spacy_vmwe.WordEncoder.v1",
        "width": 64,
        "rows": 16000,
        "least_count": 10,
        "drop": 0.25,
    },
    "syntax": {"@architectures": "spacy_vmwe.SyntaxFeatures.v1", "width": 64, "drop": 0.1},
    "lexicon": {"@architectures": "spacy_vmwe.LexiconFeatures.v1", "hide": 0.0},
    "context": {"@architectures": "spacy_vmwe.TreeContext.v1", "width": 96},
    "mlps": {
        "@architectures": "spacy_vmwe.MLPs.v1",
        "hidden_width": 64,
        "compound": "joint",
        "per_category": False,
        "slope": 0.0,
    },
}


# The architecture of configs/adapter.cfg. Loaded weights name their own encoder.
ADAPTER_MODEL = {
    "@architectures": "spacy_vmwe.TreeScorer.v1",
    "tok2vec": {
        "@architectures": "spacy_vmwe.AdapterEncoder.v1",
        "name": "FacebookAI/xlm-roberta-base",
        "layers": 9,
        "frozen_layers": 3,
        "rank": 16,
        "width": 256,
        "learn_rate_factor": 0.4,
    },
    "syntax": {"@architectures": "spacy_vmwe.SyntaxFeatures.v1", "width": 256, "drop": 0.1},
    "lexicon": {
        "@architectures": "spacy_vmwe.LexiconFeatures.v1",
        "hide": 0.3,
        "hide_language": 0.1,
    },
    "context": {"@architectures": "spacy_vmwe.TreeContext.v1", "width": 192},
    "mlps": {
        "@architectures": "spacy_vmwe.MLPs.v1",
        "hidden_width": 128,
        "compound": "joint",
        "per_category": False,
        "slope": 0.0,
    },
}
_DEFAULT_SETTINGS = {
    "spans_key": DEFAULT_KEY,
    "threshold": None,
    "encoding": None,
    "decoder": "probable",
    "objective": "likelihood",
    "constrain_training": True,
    "lexicon_only": False,
    "nested": True,
    "scorer": {"@scorers": "spacy_vmwe.scorer.v1"},
}
_METADATA: dict[str, Any] = {
    "requires": ["token.dep", "token.head", "token.pos", "token.lemma"],
    "assigns": ["doc.spans"],
    "default_score_weights": {
        f"spans_{DEFAULT_KEY}_f": 1.0,
        f"spans_{DEFAULT_KEY}_p": 0.0,
        f"spans_{DEFAULT_KEY}_r": 0.0,
        f"spans_{DEFAULT_KEY}_per_type": None,
    },
}


@Language.factory(
    "vmwe_tree", default_config={"model": DEFAULT_MODEL, **_DEFAULT_SETTINGS}, **_METADATA
)
def make_vmwe_tree(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    threshold: float | None,
    encoding: str | None,
    decoder: str,
    objective: str,
    constrain_training: bool,
    lexicon_only: bool,
    nested: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Any:
    """Create the component with the small model. docs/api.md describes the settings."""
    return VmweTree(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        threshold=threshold,
        encoding=encoding,
        decoder=decoder,
        objective=objective,
        constrain_training=constrain_training,
        lexicon_only=lexicon_only,
        nested=nested,
        scorer=scorer,
        has_default_model=model.attrs.get("architecture") == DEFAULT_MODEL,
    )


@Language.factory(
    "vmwe_tree_trf",
    default_config={"model": ADAPTER_MODEL, **_DEFAULT_SETTINGS, "encoder": None, "quantize": True},
    **_METADATA,
)
def make_vmwe_tree_trf(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    threshold: float | None,
    encoding: str | None,
    decoder: str,
    objective: str,
    constrain_training: bool,
    lexicon_only: bool,
    nested: bool,
    scorer: Callable[..., dict[str, Any]] | None,
    encoder: str | None,
    quantize: bool,
) -> Any:
    """Create the component with an adapter over a pretrained encoder.

    `encoder` is a directory to load that encoder from, and `quantize` selects int8 on a CPU.
    """
    component = make_vmwe_tree(
        nlp, name, model, spans_key, threshold, encoding, decoder, objective, constrain_training,
        lexicon_only, nested, scorer,
    )  # fmt: skip
    component.factory = "vmwe_tree_trf"
    for layer in model.walk():
        if handle := layer.attrs.get("handle"):
            handle.directory, handle.quantize = encoder, quantize
    return component
