"""Step functions that tag a gold file and score the result. The tagger never reads its labels."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..corpus.cupt import read_cupt, write_cupt
from ..corpus.sentence import Sentence
from ..evaluation.baseline import LexiconBaseline
from ..evaluation.official import format_report
from ..evaluation.run import HEURISTIC_TREES
from ..evaluation.scores import evaluate
from ..tagging.job import tag_file
from ..tagging.pipeline import Pipeline
from ..tagging.settings import Settings
from ..training.cross_validation import FOLD_FILE, apply_pooled_parameters
from ..training.heuristic_trees import add_heuristic_tree
from ..training.prepare import PreparedCorpus, split_fold
from ..training.steps import identify_resource
from ..training.train import BEST_MODEL
from ..util.files import write_text

PREDICTIONS_FILE, REPORT_FILE, COUNTS_FILE = "predictions.cupt", "report.txt", "counts.json"


class Tagger(NamedTuple):
    """How a model gets its trees. `host_identity` makes a step depend on the host's version."""

    host: str | None
    host_identity: object
    has_heuristic_trees: bool
    gpu_id: int

    @classmethod
    def from_corpus(cls, corpus: PreparedCorpus, gpu_id: int = -1) -> Tagger:
        is_heuristic = corpus.summary["trees"] == HEURISTIC_TREES
        return cls(corpus.host, identify_resource(corpus.host), is_heuristic, gpu_id)

    def tag(
        self, model: Path, sentences: Sequence[Sentence], fold_files: Sequence[Path] = ()
    ) -> list[Sentence]:
        """Return `sentences` as `spacy vmwe tag --prefer-parser` labels them with `model`.

        With `fold_files`, the model uses the threshold that is pooled over them.
        """
        settings = Settings(str(model), host=self.host, prefer_parser=True, gpu_id=self.gpu_id)
        pipeline = Pipeline(settings)
        if fold_files:
            apply_pooled_parameters(pipeline.model, fold_files)
        inputs = map(add_heuristic_tree, sentences) if self.has_heuristic_trees else sentences
        with TemporaryDirectory() as directory:
            source, target = Path(directory, "input.cupt"), Path(directory, "output.cupt")
            write_cupt(inputs, source)
            tag_file(pipeline, source, target)
            pairs = zip(sentences, read_cupt(target), strict=True)
            return [sentence.with_expressions(tagged.expressions) for sentence, tagged in pairs]


def write_predictions(output: Path, name: str, tagger: Tagger, model: Path, gold: Path) -> None:
    """Write the predictions of `model` for the file `gold` to `output / name`."""
    write_cupt(tagger.tag(model, list(read_cupt(gold))), output / name)


def write_baseline(output: Path, name: str, train: Sequence[Path], gold: Path) -> None:
    """Write the predictions of the lexicon of `train` for the file `gold` to `output / name`."""
    write_cupt(map(LexiconBaseline(train).tag, read_cupt(gold)), output / name)


def write_fold_predictions(
    output: Path,
    tagger: Tagger,
    folds: Sequence[tuple[Path, Path] | None],
    train: Sequence[Path],
) -> None:
    """Tag each fold of `train` with a system that was trained on the other folds.

    An item of `folds` is a model and its fold file, or None for the lexicon baseline.
    """
    sentences = [*read_cupt(path) for path in train]
    predicted, fold_files = list(sentences), [fold[1] for fold in folds if fold]
    for index, fold in enumerate(folds):
        others, held_out = split_fold(sentences, index, len(folds))
        predicted[index :: len(folds)] = (
            tagger.tag(fold[0], held_out, fold_files)
            if fold
            else list(map(LexiconBaseline([others]).tag, held_out))
        )
    write_cupt(predicted, output / PREDICTIONS_FILE)


def get_fold_paths(directory: Path) -> tuple[Path, Path]:
    """Return the model and the fold file in the `directory` of one fold."""
    return directory / BEST_MODEL, directory / FOLD_FILE


def write_scores(output: Path, gold: Sequence[Path], predicted: Path, seen: Sequence[Path]) -> None:
    """Write the official report and the counts of `predicted` against the joined `gold` files."""
    evaluation = evaluate([*read_cupt(path) for path in gold], predicted, seen)
    write_text(output / REPORT_FILE, format_report(evaluation))
    write_text(output / COUNTS_FILE, evaluation.to_json())
