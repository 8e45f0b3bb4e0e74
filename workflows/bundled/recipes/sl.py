"""The Slovene recipe."""

from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels


class SloveneRecipe(CorpusRecipe):
    language = "sl"
    corpus = "parseme-1.1/SL"
    epochs = 3
    host_treebank = "ud/Slovenian-SSJ"
    host_steps = 2000
    has_ud_trees = False
    dialogue_frames = ("– {}", "»{}«", '"{}", je rekla.')
    pronoun_labels = (PronounLabels("se si", "expl expl expl obj iobj", "se se ="),)


RECIPE = SloveneRecipe
