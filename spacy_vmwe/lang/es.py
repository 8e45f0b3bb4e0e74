"""Spanish rules."""

import re
from collections.abc import Sequence

from .romance import RomanceRules
from .tables import make_set, map_forms

_OBJECTS = ("lo", "la", "los", "las", "le", "les")
_CLITIC_CLUSTER = re.compile(r"(?P<reflexive>(?:se|me|te|nos|os){0,2})(?P<object>l[aoe]s?)?")
_CITED_VERB = re.compile(rf"(?P<stem>\w*[aeiáéí]r){_CLITIC_CLUSTER.pattern}")
_STRESSED = str.maketrans("aei", "áéí")
_UNSTRESSED = str.maketrans("áéíóú", "aeiou")
# Any other imperative gets a written accent from its enclitic: *tómate*, unlike *tomate*.
_ACCENTED_IMPERATIVES = {"de": "dé", "esta": "está", "deten": "detén", "manten": "mantén"}
_SHORT_IMPERATIVES = make_set("da den di haz pon sal ten ve ven").union(_ACCENTED_IMPERATIVES)


class SpanishRules(RomanceRules):
    standard_forms = map_forms("me te nos os", "se")
    contractions = {"al": "a el", "del": "de el"}
    reflexive = "se"
    reflexive_persons = {"me": "1s", "te": "2s", "se": "3s 3p", "nos": "1p", "os": "2p"}
    person_patterns = (
        (r"mos$", "1p"),
        (r"is$", "2p"),
        (r"([aeá]|[rs]o)n$", "3p"),
        (r"([óá]| (ha|es|va|dio|vio|fue|hizo|puso|dijo|tuvo))$", "3s"),
        (r"^(\w+)ar \1a$|^(\w+)[ei]r \2e$|^\w+ar \w*(ie|ue)[^aeiouí]+a$", "3s"),
        (r"^(\w+)ar \1as$|^(\w+)[ei]r \2es$| has$", "2s"),
        (r"^(\w+)[aei]r \1[oé]$| (he|voy|doy|estoy|soy)$", "1s"),
    )
    leading_words = ("no",)
    enclitics = map_forms("me te se nos os", "se") | {clitic: clitic for clitic in _OBJECTS}
    joined_clitics = _OBJECTS
    lemma_clitics = make_set("él yo tú se nosotros vosotros") | frozenset(_OBJECTS)
    indefinite_articles = {"Masc": "un", "Fem": "una"}
    possessives = map_forms("mi tu su nuestro nuestra vuestro vuestra", "su") | map_forms(
        "mis tus sus nuestros nuestras vuestros vuestras", "sus"
    )
    articles = make_set("el la los las un una unos unas")
    placeholders = make_set("algo alguien algn algn.")
    light_verbs = make_set("cometer dar echar hacer llevar poner prestar realizar tener tomar")

    def split_enclitics(self, form: str) -> tuple[str, tuple[str, ...]]:
        if not form.endswith(("e", "a", "o", "s")) or self.find_infinitives(form):
            return form, ()
        for end in range(max(2, len(form) - 8), len(form) - 1):
            match = _CLITIC_CLUSTER.fullmatch(form, end)
            if match and (stem := self._restore_stem(form[:end], form[end:])):
                return stem, _get_clitics(match)
        return form, ()

    def split_cited_verb(self, word: str) -> tuple[str, tuple[str, ...]]:
        if not (match := _CITED_VERB.fullmatch(word)):
            return word, ()
        stem = match["stem"]
        is_hiatus = stem.endswith(("eír", "oír"))
        return stem if is_hiatus else stem.translate(_UNSTRESSED), _get_clitics(match)

    def _restore_stem(self, stem: str, suffix: str) -> str:
        """Return the verb form that is spelled `stem` before the clitics `suffix`, or ""."""
        if stem.endswith("ír") and self.find_infinitives(stem):  # reírse
            return stem
        plain = stem.translate(_UNSTRESSED)
        if suffix.startswith("se") and re.search(r"..[aei]r$|.ndo$", plain):
            return plain
        if suffix.startswith("os") and plain[-1] in "aei":  # sentaos
            plain += "d"
            return plain if len(stem) > 2 and self.find_infinitives(plain) else ""
        if suffix.startswith("nos") and plain.endswith("mo"):  # vámonos
            plain += "s"
        can_host = plain != stem or plain in _SHORT_IMPERATIVES or plain[-1] in "rd"
        restored = _ACCENTED_IMPERATIVES.get(plain, plain)
        return restored if can_host and self.find_infinitives(restored) else ""

    def get_infinitive(self, form: str, lemma: str) -> str:
        # *ve* is the imperative of both *ver* and *ir*, but *vete* is nearly always from *irse*.
        return "ir" if form == "vete" else super().get_infinitive(form, lemma)

    def attach_clitics(self, infinitive: str, clitics: Sequence[str]) -> str:
        if len(clitics) > 1:  # arreglárselas
            vowel = infinitive[-2:-1].translate(_STRESSED)
            infinitive = infinitive[:-2] + vowel + infinitive[-1:]
        return infinitive + "".join(clitics)


def _get_clitics(match: re.Match[str]) -> tuple[str, ...]:
    """Return the standard forms of the clitics in a `match` of `_CLITIC_CLUSTER`."""
    return tuple(filter(None, [match["reflexive"] and "se", match["object"]]))


RULES = SpanishRules("es")
