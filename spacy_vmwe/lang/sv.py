"""Swedish rules."""

from collections.abc import Sequence

from .inflection import InflectionRules
from .member import KeyParts, Member
from .tables import make_set, map_forms


class SwedishRules(InflectionRules):
    standard_forms = map_forms("mig mej dig dej sej oss er", "sig")
    possessives = {
        **map_forms("min din sin vår", "sin"),
        **map_forms("mitt ditt sitt vårt ert", "sitt"),
        **map_forms("mina dina sina våra era", "sina"),
    }
    reflexive = "sig"
    reflexive_persons = {
        **map_forms("mig mej", "1s"),
        **map_forms("dig dej", "2s"),
        **map_forms("sig sej", "3s 3p"),
        "oss": "1p",
        "er": "2p",
    }
    subject_persons = {
        **map_forms("han hon hen den det man", "3s"),
        **map_forms("de dom", "3p"),
        "jag": "1s",
        "du": "2s",
        "vi": "1p",
        "ni": "2p",
    }
    infinitive_markers = make_set("att")
    citation_marker = "att"
    indefinite_articles = {"Com": "en", "Neut": "ett"}
    articles = make_set("en ett")
    placeholders = make_set("någon något någons ngn ngt ngns")
    light_verbs = make_set("fatta få föra ge göra ha hålla ställa ta")
    noun_phrase_head = "last"

    def is_particle(self, member: Member, members: Sequence[Member], category: str) -> bool:
        return False  # Particles keep their position: *ge sig av*, but *klä på sig*.

    def order_words(self, parts: KeyParts) -> list[str]:
        return [parts.verb, *parts.words]


RULES = SwedishRules("sv")
