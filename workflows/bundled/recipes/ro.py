"""The Romanian recipe."""

from ..conjugation import Frame
from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels

_FIRST = "avea:am da:dau lua:iau a:ez i:esc a: e: i:"
_SECOND = "avea:ai da:dai lua:iei a:ezi i:ești a:i e:i"
_PLURAL = "a:ăm ea:em e:em i:im"
_SECOND_PLURAL = "a:ați ea:eți e:eți i:iți"


class RomanianRecipe(CorpusRecipe):
    language = "ro"
    corpus = "parseme-1.1/RO"
    dialogue_frames = ("— {}", "„{}”", "„{}”, spuse ea.")
    conjugation_frames = (
        Frame("[Mă] @ mereu seara.", _FIRST),
        Frame("[M-]am @ ieri.", "a:at i:it"),
        Frame("De ce [te] @ atât?", _SECOND),
        Frame("Nu [te] @ acum!", ":"),
        Frame("[Ne] @ în fiecare zi.", _PLURAL),
        Frame("@[-vă] puțin!", _SECOND_PLURAL),
        Frame("@$ în fiecare zi.", _FIRST),
        Frame("@$ și tu?", _SECOND),
        Frame("@$, vă rog!", _SECOND_PLURAL),
        Frame("Mâine @$.", _PLURAL),
    )
    pronoun_labels = (
        PronounLabels(
            "se s- -se își și- -și", "expl:pv expl:pv expl:pass expl:poss obj iobj", "sine sine ="
        ),
        PronounLabels(
            "mă m- -mă te te- -te ne ne- -ne vă v- -vă îmi îți",
            "expl:pv expl:pv obj iobj",
            "eu tu =",
        ),
    )


RECIPE = RomanianRecipe
