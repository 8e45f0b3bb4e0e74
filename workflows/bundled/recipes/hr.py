"""The Croatian recipe."""

from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels


class CroatianRecipe(CorpusRecipe):
    language = "hr"
    corpus = "parseme-1.1/HR"
    trains_on_dev = True
    epochs = 3
    lemma_table_code = "hbs"
    dialogue_frames = ("– {}", "„{}“", '"{}", rekla je.')
    pronoun_labels = (PronounLabels("se", "expl:pv expl expl obj compound", "sebe sebe se"),)


RECIPE = CroatianRecipe
