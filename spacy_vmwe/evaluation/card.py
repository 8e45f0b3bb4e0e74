"""The experiment card: the checklist of Ramisch et al. (2023), filled in from a run's files."""

import json
import platform
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from spacy.vocab import Vocab

from .. import __version__
from ..corpus.deduplication import SentenceSet
from ..corpus.docbin import read_docs
from ..corpus.formats import list_corpus_files
from ..corpus.sentence import Sentence
from ..corpus.statistics import coverage
from ..tree.encoding import ENCODINGS
from ..util.output_policy import hash_file
from ..util.textio import StrPath
from .diversity import measure_diversity
from .official import format_number
from .pairing import TrainingExpressions, sentences_of
from .run import COMPONENT, HEURISTIC_TREES, RunFiles
from .scores import CATEGORY, DIMSUM, MWE_BASED, TOKEN_BASED, Evaluation, Line
from .signature import build_signature
from .significance import ALPHA, DRAWS, compare_evaluations, format_comparisons
from .tables import escape_markdown, format_markdown_table

_OWN_FILES = ("train.cupt", "dev.cupt", "test.cupt", "test.blind.cupt")
_LIBRARIES = ("spacy", "thinc", "numpy", "numba")
_TRANSFORMER_LIBRARIES = ("spacy-transformers", "transformers", "torch")


def experiment_card(
    corpus: StrPath,
    model: StrPath,
    gold: StrPath,
    predicted: StrPath,
    baseline: StrPath,
    train: Sequence[StrPath] = (),
) -> str:
    """Return the card in Markdown for the prepared `corpus` directory and the trained `model`.

    `predicted` and `baseline` are scored against `gold`. `train` defines what is seen; the default
    is the corpus's `train.cupt`.
    """
    run = RunFiles(corpus, model)
    trained_on = list(sentences_of(run.corpus_directory / "train.cupt"))
    scored, training = list(sentences_of(gold)), TrainingExpressions(train or [trained_on])
    systems = {
        "model": Evaluation(scored, predicted, training),
        "baseline": Evaluation(scored, baseline, training),
    }
    signature = build_signature(
        gold, [predicted, baseline], train or [run.corpus_directory / "train.cupt"]
    )
    sections = {
        "Results": _format_results(systems, signature),
        "Significance": _format_significance(systems),
        "Data": _describe_data(run, gold, scored),
        "Outside resources": _describe_resources(run),
        "Processing and encoding": _describe_processing(run, trained_on, scored),
        "Training": _describe_training(run),
        "Versions": _describe_versions(run),
    }
    title = f"# Experiment card: {escape_markdown(run.corpus_directory.resolve().name)}\n"
    return title + "".join(f"\n## {name}\n\n{text}" for name, text in sections.items())


def _format_facts(facts: Mapping[str, object]) -> str:
    return "".join(
        f"- **{name}:** {escape_markdown(_format_value(x))}\n" for name, x in facts.items()
    )


def _format_value(value: object) -> str:
    if isinstance(value, dict):
        nested = (
            (k, f"({_format_value(v)})" if isinstance(v, dict) else _format_value(v))
            for k, v in value.items()
        )
        return "; ".join(f"{key} = {text}" for key, text in nested) or "none"
    if isinstance(value, list):
        return ", ".join(map(_format_value, value)) or "none"
    return "not set" if value is None else str(value)


def _format_results(systems: Mapping[str, Evaluation], signature: str) -> str:
    model, baseline = systems.values()

    def build_row(line: Line) -> list[object]:
        counts = model.get_total(line)
        scores = (counts.precision, counts.recall, counts.f, baseline.get_total(line).f)
        return [line.subset or line.measure, counts.gold, *(f"{score:.4f}" for score in scores)]

    lines = [
        x
        for x in model.list_lines()
        if x.block != DIMSUM and (not x.subset or x.measure == MWE_BASED)
    ]
    lines.sort(key=lambda line: line.block == CATEGORY)
    table = format_markdown_table(
        ["Measure", "Gold", "P", "R", "F", "Baseline F"], map(build_row, lines)
    )
    diversity = {name: format_number(x) for name, x in measure_diversity(model).items()}
    facts: dict[str, object] = {
        "Diversity of the true positives": diversity,
        "Signature": signature,
    }
    if warnings := model.list_warnings():
        facts["Warning"] = warnings
    return f"PARSEME's official measures; subsets are MWE-based.\n\n{table}\n{_format_facts(facts)}"


def _format_significance(systems: Mapping[str, Evaluation]) -> str:
    results = compare_evaluations(systems, [MWE_BASED, TOKEN_BASED])
    main = results[0]
    relation = "better" if main.better == "model" else "worse"
    verdict = (
        f"is significantly {relation} than"
        if main.significant
        else "does not differ significantly from"
    )
    return (
        f"On MWE-based F, the model **{verdict}** the baseline, which only matches the training "
        f"lexicon.\n\n{format_comparisons(results)}\n"
        f"Paired bootstrap over sentences: {DRAWS:,} draws, seed 0, one-sided, α = {ALPHA}. "
        "It does not measure how much training varies with its seed.\n"
    )


def _describe_data(run: RunFiles, gold: StrPath, scored: list[Sentence]) -> str:
    files, digest = run.corpus["files"], hash_file(gold)
    keys = ("sentences", "words", "expressions", "sha256")
    rows = [
        [name, *(_format_value(facts.get(key)) for key in keys)] for name, facts in files.items()
    ]
    # The prepared copies may differ from their sources, in their trees or by a held-out part.
    known = {facts.get("sha256"): Path(name).stem for name, facts in files.items()}
    known |= {hash_file(path): path.stem for path in run.corpus_directory.glob("*.cupt")}
    caution = {
        "dev": ". This is the development data, on which the model was chosen: not a test result",
        "train": ". This is the training data: not a test result",
    }.get(known.get(digest, ""), "")
    trained_on = _read_training_texts(run)
    repeated = sum(sentence in trained_on for sentence in scored)
    development = run.corpus["dev"]
    if folds := run.record.get("folds"):
        held_out = "none" if run.record["trained_on_dev"] else development
        development = f"{held_out}; {folds}-fold cross-validation on the training data"
    facts = {
        "Corpus": run.corpus.get("source"),
        "Language": run.meta.get("lang"),
        "Development data": development,
        "Trained on the development data too": "yes" if run.corpus.get("train_on_dev") else "no",
        "Scored on": f"{Path(gold).name} (SHA-256 {digest}){caution}",
        "Scored sentences that also occur in training": f"{repeated:,} of {len(scored):,}",
    }
    header = ["File", "Sentences", "Words", "Expressions", "SHA-256"]
    return f"{_format_facts(facts)}\n{format_markdown_table(header, rows)}"


def _read_training_texts(run: RunFiles) -> SentenceSet:
    """Return the sentences of every training corpus, including files that the user added."""
    directory, texts = run.corpus_directory, SentenceSet()
    files = [directory / "train.cupt", *list_corpus_files(directory / "train")]
    if run.record.get("trained_on_dev"):
        files.append(directory / "dev.cupt")
    for file in filter(Path.is_file, files):
        if file.suffix != ".spacy":
            texts.update(sentences_of(file))
            continue
        for doc in read_docs(file, Vocab()):
            spans = doc.sents if doc.has_annotation("SENT_START") else ()
            texts.update([doc.text, *(span.text for span in spans)])
    return texts


def _describe_resources(run: RunFiles) -> str:
    initial_data = run.get_setting("initialize", "components", COMPONENT) or {}
    vectors = run.get_setting("initialize", "vectors") if run.uses_vectors else None
    files = list_corpus_files(run.corpus_directory / "train")
    added = [f"train/{file.name}" for file in files if file.is_file() and not file.stem.isdigit()]
    return _format_facts(
        {
            "Host pipeline": run.host or "none",
            "Word vectors": vectors or "none",
            "Pretrained transformer": run.list_transformers(),
            "Fine-tuned from": run.record.get("base", "none"),
            "Further training data": [x for x in run.corpus["files"] if x not in _OWN_FILES]
            + added,
            "Lexicons and other initial data": {
                k: v for k, v in initial_data.items() if v and k not in ("labels", "host")
            },
        }
    )


def _describe_processing(run: RunFiles, *splits: list[Sentence]) -> str:
    encoding, words, trees = run.component.get("encoding"), "the corpus's own", "the corpus's own"
    if parser := "the model's own parser" if run.has_parser else run.host:
        words, trees = "spaCy's tokens of each sentence's raw text", f"parsed by {parser}"
    elif run.corpus["trees"] == HEURISTIC_TREES:
        trees = "none in the corpus; built from word order and UPOS"
    facts = {
        "Words": words,
        "Trees": trees,
        "Repairs to the trees": run.corpus.get("repairs", {}),
        "Encoding": encoding,
        "Decoder": run.component.get("decoder"),
        "Threshold": _describe_threshold(run),
        "Novelty cost": run.cfg.get("novelty_cost", "not recorded"),
        "Categories": run.cfg.get("labels"),
    }
    covered = [coverage(sentences) for sentences in splits]
    rows = [
        [
            f"{name} (used)" if name == encoding else name,
            *(f"{x[name]:.1%}" if name in x else "n/a" for x in covered),
        ]
        for name in ENCODINGS
    ]
    table = format_markdown_table(["Encoding", "Training file", "Scored file"], rows)
    return (
        f"{_format_facts(facts)}\nCoverage is the fraction of gold expressions that survive "
        f"encoding and decoding, on each file's own trees.\n\n{table}"
    )


def _describe_threshold(run: RunFiles) -> str:
    if (fixed := run.component.get("threshold")) is not None:
        return f"{fixed}, set in the config"
    origin = "the default"
    if tuning := run.cfg.get("tuning"):
        data = f"{tuning['folds']} pooled folds" if tuning["folds"] else "dev"
        origin = f"chosen on {data} ({tuning['expressions']:,} expressions, F {tuning['f']:.4f})"
    elif run.cfg.get("format") == 1 and run.get_setting("training", "before_to_disk"):
        origin = "chosen on dev"
    return f"{run.cfg['threshold']:g}, {origin}"


def _describe_training(run: RunFiles) -> str:
    schedule = ("max_epochs", "max_steps", "patience", "eval_frequency", "dropout")
    seeds = run.record.get("seeds") or [run.get_setting("training", "seed")]
    facts = {
        "Seeds" if len(seeds) > 1 else "Seed": seeds,
        "Objective": run.component.get("objective"),
        "Pipeline": run.get_setting("nlp", "pipeline"),
        "Schedule": {key: run.get_setting("training", key) for key in schedule},
        "Weights' SHA-256": run.hash_weights(),
    }
    model = json.dumps(run.component.get("model"), indent=2, ensure_ascii=False)
    indented = "".join(f"    {line}\n" for line in model.splitlines())
    caption = "The model, whose config.cfg has every other setting:"
    return f"{_format_facts(facts)}\n{caption}\n\n{indented}"


def _describe_versions(run: RunFiles) -> str:
    libraries = _LIBRARIES + (_TRANSFORMER_LIBRARIES if run.list_transformers() else ())
    installed = {"Python": platform.python_version(), "spacy-vmwe": __version__}
    return _format_facts(
        {
            "Installed when this card was written": installed | dict(_list_installed(libraries)),
            "spaCy required by the model": run.meta.get("spacy_version"),
        }
    )


def _list_installed(libraries: Iterable[str]) -> Iterable[tuple[str, Any]]:
    for name in libraries:
        try:
            yield name, metadata.version(name)
        except metadata.PackageNotFoundError:
            yield name, "not installed"
