"""The French recipe."""

from ..conjugation import Frame
from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels

_SINGULAR = "enir:iens ttre:ts tir:s rmir:rs ir:is oir:ois re:s"
_FIRST = f"er:e avoir:ai {_SINGULAR}"
_SECOND = f"er:es avoir:as {_SINGULAR}"
_IMPERATIVE = f"er:e avoir:aie {_SINGULAR}"
_PLURAL = "er:ez faire:faites ir:issez ir:ez endre:enez oir:ez re:ez"
_FIRST_PLURAL = "er:ons ger:geons faire:faisons ir:issons ir:ons endre:enons oir:ons re:ons"


class FrenchRecipe(CorpusRecipe):
    language = "fr"
    corpus = "parseme-1.1/FR"
    trains_on_dev = True
    wordlists = (
        "lexicons/wiktionary-fr/fr.tsv",
        "lexicons/wiktionary-2015/fr.tsv",
        "lexicons/omw-wiktionary/fr.tsv",
    )
    raw_sources = ("raw/common-voice/fr.txt.gz", "raw/ntrex/fr.txt.gz")
    dialogue_frames = ("— {}", "« {} »", "« {} », dit-elle.", '"{}", répond Paul.')
    conjugation_frames = (
        Frame("Je [me] @ souvent.", _FIRST),
        Frame("Je ne [me] @ jamais le soir.", _FIRST),
        Frame("Tu [te] @ encore ?", _SECOND),
        Frame("Pourquoi [te] @-tu ainsi ?", _SECOND),
        Frame("@-[toi] un peu !", _IMPERATIVE),
        Frame("Ne [te] @ pas.", _IMPERATIVE),
        Frame("@-[vous], la nuit tombe.", _PLURAL),
        Frame("Vous [vous] @ trop vite.", _PLURAL),
        Frame("Nous [nous] @ chaque jour.", _FIRST_PLURAL),
        Frame("Je vais [me] @ demain.", ":"),
        Frame("Je @$ ce matin.", _FIRST),
        Frame("Tu @$ maintenant ?", _SECOND),
        Frame("@-tu$ ?", _SECOND),
        Frame("@$ avant ce soir.", _IMPERATIVE),
        Frame("@$, je t'en prie.", _IMPERATIVE),
        Frame("@$ sans attendre !", _PLURAL),
        Frame("@-vous$ parfois ?", _PLURAL),
        Frame("@$ ensemble.", _FIRST_PLURAL),
    )
    elided_words = "je me ne te"
    pronoun_labels = (
        PronounLabels(
            "se s'", "expl:comp expl:comp expl:pass expl:pv expl obj iobj", "se se soi lui"
        ),
        PronounLabels(
            "me m' te t' nous vous -toi -nous -vous",
            "expl:comp expl:comp expl:pv obj iobj iobj dep",
            "= = se le lui",
        ),
    )


RECIPE = FrenchRecipe
