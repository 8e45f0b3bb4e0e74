"""Slovene rules."""

from collections.abc import Sequence

from .inflection import InflectionRules
from .member import KeyParts, Member
from .tables import make_set, map_forms


class SloveneRules(InflectionRules):
    """The reflexives are *se* and *si* in all persons, so there is no agreement to check."""

    standard_forms = map_forms("rada rado radi rade", "rad")
    lemma_aliases = {"si": "se"}  # Taggers take it for the auxiliary *si*.
    reflexive = "se"
    leading_words = ("ne",)
    placeholders = make_set("kdo koga komu kaj česa nekdo nekoga nekomu nekaj")
    light_verbs = make_set("dajati dati delati imeti narediti opraviti sprejeti")
    noun_phrase_head = "last"

    def find_main_verb(self, members: Sequence[Member]) -> Member:
        others = [member for member in members if member.form != "si"]
        return super().find_main_verb(others if any(map(self.is_verb_form, others)) else members)

    def order_words(self, parts: KeyParts) -> list[str]:
        # The dative reflexive moves like *se*: *vzeti si čas*.
        pairs = sorted(
            zip(parts.words, parts.others, strict=True), key=lambda pair: pair[0] != "si"
        )
        return super().order_words(
            parts._replace(
                words=[word for word, _ in pairs], others=[member for _, member in pairs]
            )
        )


RULES = SloveneRules("sl")
