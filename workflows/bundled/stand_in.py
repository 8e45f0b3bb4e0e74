"""Trains a stand-in for a language's spaCy pipeline: tags, lemmas and trees on spaCy's tokens."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from spacy.cli.train import train

from spacy_vmwe.corpus.cupt import read_cupt, write_cupt
from spacy_vmwe.corpus.deduplication import SentenceSet
from spacy_vmwe.corpus.sentence import Sentence

from .recipe import Recipe

_CONFIG = Path(__file__).with_name("host.cfg")
_MAX_TRAIN_WORDS = 300_000
_MAX_DEV_WORDS = 8_000


def train_host(recipe: Recipe) -> None:
    """Train `model-best` under `recipe.paths.hosts`, unless it exists or the host is a package.

    The dev and test sentences of the recipe's corpus are removed from the treebank.
    """
    directory = recipe.paths.hosts / recipe.language
    if recipe.host_package or (directory / "done").exists():
        return
    treebank = recipe.paths.data / (recipe.host_treebank or recipe.corpus)
    extension = "conllu" if recipe.host_treebank else "cupt"
    excluded = SentenceSet([*recipe.read_split("dev"), *recipe.read_split("test")])
    sentences = [s for s in read_cupt(treebank / f"train.{extension}") if s not in excluded]
    Random(0).shuffle(sentences)
    write_cupt(_limit_words(sentences, _MAX_TRAIN_WORDS), directory / "train.cupt")
    dev_sentences = read_cupt(treebank / f"dev.{extension}")
    write_cupt(_limit_words(dev_sentences, _MAX_DEV_WORDS), directory / "dev.cupt")
    overrides = {
        "nlp.lang": recipe.language,
        "training.max_steps": recipe.host_steps,
        **{f"paths.{split}": str(directory / f"{split}.cupt") for split in ("train", "dev")},
    }
    train(_CONFIG, directory, overrides=overrides)
    (directory / "done").touch()


def _limit_words(sentences: Iterable[Sentence], limit: int) -> Iterator[Sentence]:
    for sentence in sentences:
        limit -= len(sentence)
        if limit < 0:
            return
        yield sentence
