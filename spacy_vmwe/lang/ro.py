"""Romanian rules."""

from collections.abc import Iterator, Sequence

from .member import Member
from .romance import RomanceRules
from .tables import make_set


def _add_hyphens(forms: str, value: str) -> dict[str, str]:
    """Map the space-separated clitics `forms`, with a hyphen on either side or none, to `value`."""
    patterns = ("{}", "{}-", "-{}", "-{}-")
    return {pattern.format(form): value for form in forms.split() for pattern in patterns}


_DATIVES = _add_hyphens("îmi îți își mi ți", "își") | dict.fromkeys(("și-", "-și", "-și-"), "își")
_PERSONS = {
    **_add_hyphens("mă m îmi mi", "1s"),
    **_add_hyphens("te îți ți", "2s"),
    **_add_hyphens("se s își", "3s 3p"),
    **dict.fromkeys(("și-", "-și", "-și-"), "3s 3p"),
    **_add_hyphens("ne", "1p"),
    **_add_hyphens("vă v", "2p"),
}


class RomanianRules(RomanceRules):
    spelling_variants = str.maketrans("şţ", "șț")
    # The lexicon has one reflexive, since *ne* and *vă* are both accusative and dative.
    standard_forms = dict.fromkeys(_PERSONS, "se") | {"-o": "o", "n-": "nu"}
    reflexive = "se"
    reflexive_position = "before"
    reflexive_persons = _PERSONS
    person_patterns = (
        (r" am$", "1s 1p"),
        (r"^(avea|vrea) (a|ar|au|va|vor)$|(ează|ește|ăște)$", "3s 3p"),
        (r" ai$|(ezi|ești)$", "2s"),
    )
    leading_words = ("nu",)
    joined_clitics = ("își", "o")
    citation_marker = "a"
    indefinite_articles = {"Masc": "un", "Fem": "o"}
    articles = make_set("un o niște")
    placeholders = make_set("cineva cuiva ceva")
    light_verbs = make_set("aduce avea da face lua pune ține")

    def is_clitic(self, member: Member) -> bool:
        # Without a hyphen, *și* is usually the conjunction.
        return (member.form, member.pos) == ("și", "PRON") or super().is_clitic(member)

    def get_clitic(self, member: Member) -> str:
        is_dative = member.form in _DATIVES or member.form == "și"
        return "își" if is_dative else super().get_clitic(member)

    def get_clitic_readings(self, clitic: str) -> tuple[str, ...]:
        return ("se", "își") if clitic == "se" else (clitic,)

    def get_cited_word(self, member: Member, category: str) -> str:
        return "nu" if member.form == "n-" else super().get_cited_word(member, category)

    def split_words(self, text: str) -> list[str]:
        # Dictionaries join the dative to the infinitive marker: *a-și aminti*.
        return ["își" if word == "a-și" else word for word in super().split_words(text)]

    def generate_spellings(self, words: Sequence[str]) -> Iterator[tuple[str, ...]]:
        for spelling in super().generate_spellings(words):
            yield spelling
            if "își" in spelling:
                yield tuple("se" if word == "își" else word for word in spelling)

    def attach_clitics(self, infinitive: str, clitics: Sequence[str]) -> str:
        return " ".join([*clitics, infinitive])

    def get_persons(self, verb: Member, pronoun: Member) -> set[str]:
        # The imperative of *grăbește-te* is spelled like the third person.
        return set() if pronoun.token.i > verb.token.i else super().get_persons(verb, pronoun)


RULES = RomanianRules("ro")
