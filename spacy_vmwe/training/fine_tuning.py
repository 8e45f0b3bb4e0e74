"""Continues the training of bundled or saved weights on another corpus."""

import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.util import fix_random_seed, load_model_from_config, resolve_dot_names

from ..errors import VmweError
from ..evaluation.run import COMPONENT, META_KEY
from ..pipeline.component import VmweTree
from .configs import find_config
from .lexicon_reader import read_lexicon
from .loading import load_pipeline
from .packaging import add_host, collect_terms
from .prepare import TERMS_FILE, PreparedCorpus, plan_preparation
from .steps import Step, identify_resource, run_steps
from .train import (
    BEST_MODEL,
    LAST_MODEL,
    Training,
    check_same_seed,
    define_training,
    run_training_loop,
    select_device,
)

# For each shipped config whose training settings are used, the changes for a short run.
_SCHEDULES: dict[str, dict[str, Any]] = {
    "default": {
        "training.optimizer.learn_rate": 0.001,
        "training.max_steps": 2000,
        "training.patience": 200,
        "training.eval_frequency": 25,
    },
    "transformer": {
        "training.optimizer.learn_rate.initial_rate": 0.001,
        "training.max_steps": 300,
        "training.eval_frequency": 100,
    },
}


class _Base(NamedTuple):
    """The pipeline `model` to start from. `identity` makes a step depend on its files."""

    model: str
    identity: object
    transformer: bool

    def load(self) -> tuple[Language, VmweTree, str]:
        """Return the pipeline, its last VMWE component or the bundled one, and their origin."""
        nlp, origin = load_pipeline(self.model), self.model
        if not any(isinstance(pipe, VmweTree) for _, pipe in nlp.pipeline):
            nlp.add_pipe(factory := f"{COMPONENT}_trf" if self.transformer else COMPONENT)
            origin = f"the bundled {factory} for {nlp.lang}"
        elif self.transformer:
            raise VmweError(f"--transformer adds bundled weights, but {self.model} has its own")
        component = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, VmweTree)][-1]
        component.predict([])  # Loads bundled weights, or raises an error if there are none.
        for name, pipe in nlp.pipeline:
            if component.name in getattr(pipe, "listening_components", ()):
                nlp.replace_listeners(name, component.name, ["model.tok2vec"])
        return nlp, component, origin


def fine_tune(
    corpus: Path,
    model: str,
    output: Path,
    report: Callable[[str], None],
    *,
    host: str | None = None,
    transformer: bool = False,
    lexicon: Path | None = None,
    overrides: Mapping[str, Any],
    gpu_id: int = -1,
    force: bool = False,
) -> Path:
    """Fine-tune the VMWE component of the pipeline `model` on `corpus`; return the new pipeline.

    If `model` has none, it gets the bundled one, or with `transformer` the bundled adapter. The
    corpus is parsed by `host`, or else by `model` or its recorded host, and the result includes
    that parser. `lexicon` is a file of further entries, and `overrides` change the training
    settings. `report` receives the lines that describe the corpus.
    """
    select_device(gpu_id)
    base = _Base(model, identify_resource(model), transformer)
    nlp, component, _ = base.load()
    has_parser = any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names)
    host = host or (model if has_parser else nlp.meta.get(META_KEY, {}).get("host"))
    if lexicon:
        read_lexicon(lexicon)  # An invalid line is reported before the corpus is parsed.
    if not force:
        check_same_seed(output, overrides.get("system.seed", 0))
    run_steps([plan_preparation([corpus], output / "corpus", split="dev", host=host)], force)
    prepared = PreparedCorpus(output / "corpus")
    for line in prepared.describe():
        report(line)
    config = "transformer" if any(layer.shims for layer in component.model.walk()) else "default"
    settings = {"nlp.lang": nlp.lang, **_SCHEDULES[config], **overrides}
    training = define_training(find_config(config), settings, prepared, gpu_id=gpu_id)
    step = Step(output, (BEST_MODEL,), _write_fine_tuned, (base, training, lexicon))
    run_steps([step], force)
    return step.path


def _write_fine_tuned(output: Path, base: _Base, training: Training, lexicon: Path | None) -> None:
    source, component, origin = base.load()
    config = training.build_config().interpolate()
    config["nlp"]["pipeline"], config["components"], config["initialize"]["components"] = [], {}, {}
    fix_random_seed(config["training"]["seed"])
    nlp = load_model_from_config(config, vocab=source.vocab, auto_fill=True)
    nlp.add_pipe(component.name, source=source)
    (read_examples,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
    component.extend(lambda: read_examples(nlp), listed=read_lexicon(lexicon) if lexicon else ())
    component.cfg.pop("tuning", None)
    nlp.meta[META_KEY] = {"base": origin}
    run_training_loop(nlp, output, training, sys.stdout)
    shutil.rmtree(output / LAST_MODEL)
    nlp = load_pipeline(str(output / BEST_MODEL))
    terms = collect_terms(output / BEST_MODEL, source.path)
    if training.host:
        nlp = add_host(nlp, training.host)
        nlp.to_disk(output / BEST_MODEL)
    note = f"Fine-tuned from {origin}, whose terms also apply.\n\n"
    (output / BEST_MODEL / TERMS_FILE).write_bytes(note.encode() + terms)
