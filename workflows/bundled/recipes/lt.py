"""The Lithuanian recipe."""

from collections.abc import Iterable, Iterator

from spacy_vmwe.corpus.sentence import Sentence

from ..corpus_recipe import CorpusRecipe
from ..deduplication import is_held_out
from ..selection import EntryIndex


class LithuanianRecipe(CorpusRecipe):
    language = "lt"
    corpus = "parseme-1.1/LT"
    trains_on_dev = True
    epochs = 3
    host_treebank = "ud/Lithuanian-ALKSNIS"
    has_ud_trees = False
    raw_sources = ("ud/Lithuanian-ALKSNIS/train.conllu",)
    dialogue_frames = ("– {}", "„{}“", "„{}“, – tarė ji.")

    def read_train_sentences(self) -> Iterable[Sentence]:
        return (s for s in self._read_consistent_sentences() if not is_held_out(s.text))

    def read_dev_sentences(self) -> Iterable[Sentence]:
        """The corpus has no dev file, so a fifth of the training file serves."""
        return (s for s in self._read_consistent_sentences() if is_held_out(s.text))

    def _read_consistent_sentences(self) -> Iterator[Sentence]:
        """Skip sentences in which a listed entry seems to occur unmarked.

        The corpus leaves most of these unmarked, so a model would learn to ignore the entries.
        """
        index = EntryIndex(entry.words for entry in self.entries)
        for sentence in self.read_split("train"):
            lemmas = self.get_lemmas(sentence)
            marked = {lemmas[i] for expression in sentence.expressions for i in expression.members}
            if all(entry <= marked for entry in index.find_entries(lemmas)):
                yield sentence


RECIPE = LithuanianRecipe
