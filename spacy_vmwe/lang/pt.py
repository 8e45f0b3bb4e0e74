"""Portuguese rules."""

import re
from collections.abc import Sequence

from .romance import RomanceRules
from .tables import make_set, map_forms

_CLITICS = {
    **map_forms("me te se nos vos", "se"),
    **map_forms("o lo no", "o"),
    **map_forms("a la na", "a"),
    **map_forms("os los", "os"),
    **map_forms("as las nas", "as"),
    **map_forms("lhe lhes", "lhe"),
}
# The future and the conditional follow the clitic: *queixar-se-á*.
_TENSE_ENDINGS = make_set("ei ás á emos eis ão ia ias íamos íeis iam")
_UNSTRESSED = str.maketrans("áêô", "aeo")
_PREPOSITION_STEMS = {"de": "d", "em": "n", "por": "pel"}


class PortugueseRules(RomanceRules):
    standard_forms = map_forms("me te nos vos", "se")
    contractions = {"ao": "a o", "aos": "a os", "à": "a a", "às": "a as"} | {
        stem + article: f"{preposition} {article}"
        for preposition, stem in _PREPOSITION_STEMS.items()
        for article in ("o", "a", "os", "as")
    }
    reflexive = "se"
    reflexive_persons = {"me": "1s", "te": "2s", "se": "3s 3p", "nos": "1p", "vos": "2p"}
    person_patterns = (
        (r" (sou|estou|vou|dou)$|^(\w+)[aei]r \2(o|ei)$", "1s"),
        (r"mos$", "1p"),
        (r"(am|rão)$", "3p"),
        (r"(ou|eu|iu| fez| foi)$", "3s"),
        # Brazilian imperatives have these forms too: *te cuida*.
        (r"^(\w+)ar \1a$|^(\w+)[ei]r \2e$", "2s 3s"),
    )
    leading_words = ("não",)
    enclitics = {f"-{suffix}": clitic for suffix, clitic in _CLITICS.items()}
    lemma_clitics = make_set("se eu tu ele ela nós vós eles elas").union(_CLITICS)
    indefinite_articles = {"Masc": "um", "Fem": "uma"}
    articles = make_set("o a os as um uma uns umas")
    placeholders = make_set("algo alguém")
    light_verbs = make_set("cometer dar fazer levar prestar realizar sofrer ter tirar tomar")

    def normalize_lemma(self, lemma: str) -> str:
        # Lemmatizers leave many clitics in place: *queixar-se*.
        return self.split_enclitics(super().normalize_lemma(lemma))[0]

    def split_enclitics(self, form: str) -> tuple[str, tuple[str, ...]]:
        stem, *suffixes = form.split("-")
        if len(suffixes) > 1 and suffixes[-1] in _TENSE_ENDINGS:
            suffixes.pop()
        if not stem or not suffixes or not all(suffix in _CLITICS for suffix in suffixes):
            return form, ()
        if suffixes[0] in ("lo", "la", "los", "las") and stem[-1] in "áêôi":  # fazê-lo
            stem = "pôr" if stem == "pô" else f"{stem[:-1]}{stem[-1].translate(_UNSTRESSED)}r"
        return re.sub(r"mo$", "mos", stem), tuple(_CLITICS[suffix] for suffix in suffixes)

    def attach_clitics(self, infinitive: str, clitics: Sequence[str]) -> str:
        return "-".join([infinitive, *clitics])


RULES = PortugueseRules("pt")
