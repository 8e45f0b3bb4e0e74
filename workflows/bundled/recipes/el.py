"""The Greek recipe."""

from ..corpus_recipe import CorpusRecipe


class GreekRecipe(CorpusRecipe):
    language = "el"
    corpus = "parseme-1.1/EL"
    trains_on_dev = True
    dialogue_frames = ("— {}", "«{}»", "«{}», είπε η Μαρία.")


RECIPE = GreekRecipe
