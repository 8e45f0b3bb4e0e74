"""The Swedish recipe."""

from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels


class SwedishRecipe(CorpusRecipe):
    language = "sv"
    corpus = "parseme-ud/SV"
    trains_on_dev = True
    epochs = 3
    wordlists = (
        "lexicons/wiktionary-2015/sv.tsv",
        "lexicons/omw/sv.tsv",
        "lexicons/omw-wiktionary/sv.tsv",
    )
    dialogue_frames = ("– {}", "”{}”", "– {}, sa hon.", '"{}", svarade Erik.')
    pronoun_labels = (PronounLabels("sig mig dig oss er", "obj obj iobj expl", "= sig"),)


RECIPE = SwedishRecipe
