"""The Dutch recipe."""

from collections.abc import Iterator
from typing import ClassVar

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.corpus.docs import to_doc
from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.lang.categories import is_verbal_category
from spacy_vmwe.spans import read_expressions

from ...labels.docs import annotate_doc
from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels


class DutchRecipe(CorpusRecipe):
    language = "nl"
    corpus = "parseme-2.0/NL"
    trains_on_dev = True
    epochs = 3
    host_treebank: ClassVar[str] = "ud/Dutch-Alpino"
    # The host was trained on the labelled sentences, so its plain parses of them are too good.
    noisy_parse_fraction = 0.6
    wordlists = (
        "lexicons/wiktionary-2015/nl.tsv",
        "lexicons/omw/nl.tsv",
        "lexicons/omw-wiktionary/nl.tsv",
    )
    raw_sources = ("ud/Dutch-Alpino/train.conllu",)
    dialogue_frames = ("‘{}’", '"{}"', "‘{}’, zei ze.", '"{}", vroeg Jan.')
    pronoun_labels = (PronounLabels("zich me mij je ons", "expl:pv expl:pv obj iobj", "= = zich"),)

    def read_split(self, split: str) -> Iterator[Sentence]:
        """The only gold file is the test set, with its verbal expressions in 1.1's categories."""
        for sentence in (
            read_cupt(self.paths.data / self.corpus / "train.cupt") if split == "test" else ()
        ):
            yield sentence.with_expressions(
                expression._replace(category=expression.category.replace("IVPC", "VPC"))
                for expression in sentence.expressions
                if is_verbal_category(expression.category)
            )

    def read_train_sentences(self) -> Iterator[Sentence]:
        return (s for s in self._read_labelled_trees("train") if s not in self.excluded)

    def read_dev_sentences(self) -> Iterator[Sentence]:
        return self._read_labelled_trees("dev")

    def _read_labelled_trees(self, split: str) -> Iterator[Sentence]:
        """Yield the treebank's sentences that have labels in `split`, none of them debatable."""
        labels = {labelled.text: labelled.labels for labelled in self.read_labels(split)}
        for sentence in read_cupt(self.paths.data / self.host_treebank / "train.conllu"):
            if sentence.text not in labels or any(x.debatable for x in labels[sentence.text]):
                continue
            doc = to_doc(sentence, self.vocab)
            if doc.text.strip() == sentence.text:
                annotate_doc(doc, labels[sentence.text])
                yield sentence.with_expressions(read_expressions(doc))


RECIPE = DutchRecipe
