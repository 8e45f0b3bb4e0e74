"""Croatian rules."""

from .inflection import InflectionRules
from .tables import make_set


class CroatianRules(InflectionRules):
    """The reflexive is *se* in all persons, so there is no agreement to check."""

    lemma_aliases = {"se": "se"}  # Its lemma is *sebe*.
    reflexive = "se"
    leading_words = ("ne",)
    placeholders = make_set("netko nekoga nekog nekome nekomu nešto nečega nečemu")
    light_verbs = make_set("dati davati donijeti donositi imati napraviti pružiti pružati voditi")
    noun_phrase_head = "last"

    def normalize_lemma(self, lemma: str) -> str:
        word = super().normalize_lemma(lemma)
        return "imati" if word == "nemati" else word


RULES = CroatianRules("hr")
