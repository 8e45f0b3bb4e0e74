"""Polish rules."""

from collections.abc import Iterable

from .rules import LanguageRules
from .tables import make_set

_PERSON_CLITICS = ("em", "eś", "m", "ś", "śmy", "ście", "by", "bym", "byś", "byśmy", "byście")


class PolishRules(LanguageRules):
    lemma_aliases = {"się": "się", "sobie": "siebie"}
    reflexive = "się"
    leading_words = ("nie",)
    lemma_clitics = make_set("by być")  # spaCy's lemma of *miałem* is *mieć być*.
    placeholders = make_set("ktoś kogoś komuś coś czegoś")
    light_verbs = make_set("dać dawać mieć podjąć podejmować prowadzić robić zrobić")

    def generate_clitic_forms(self, form: str) -> Iterable[str]:
        is_past = form.endswith(("ł", "ła", "li", "ły"))
        return [form + clitic for clitic in _PERSON_CLITICS] if is_past else ()


RULES = PolishRules()
