"""The Polish recipe."""

from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels


class PolishRecipe(CorpusRecipe):
    language = "pl"
    corpus = "parseme-1.1/PL"
    trains_on_dev = True
    host_treebank = "ud/Polish-PDB"
    wordlists = ("lexicons/wiktionary-2015/pl.tsv", "lexicons/omw-wiktionary/pl.tsv")
    raw_sources = ("tatoeba/pl.txt",)
    dialogue_frames = ("– {}", "„{}”", "– {} – powiedziała.")
    pronoun_labels = (
        PronounLabels(
            "się", "expl:pv expl:pv expl expl:impers advmod", "się się siebie", "PRON PART"
        ),
    )


RECIPE = PolishRecipe
