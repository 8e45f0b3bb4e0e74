"""English rules."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..member import KeyParts
from ..rules import LanguageRules
from ..tables import make_set, map_forms
from . import verbs

_VOWEL_SOUND = re.compile(r"(?!uni|us[aeu]|ut|eu|one\b)[aeiou]|hour|hono|hones|heir|x-")


class EnglishRules(LanguageRules):
    standard_forms = map_forms(
        "myself yourself himself herself itself ourselves yourselves themselves", "oneself"
    ) | map_forms("my your his her its our their", "one's")
    reflexive = "oneself"
    subject_persons = {
        **map_forms("he she it", "3s"),
        "i": "1s",
        "you": "2s",
        "we": "1p",
        "they": "3p",
    }
    infinitive_markers = make_set("to")
    citation_marker = "to"
    particles = make_set("apart aside away back down off out up")
    articles = make_set("a an the")
    placeholders = make_set(
        "someone somebody something somewhere sb sb. sth sth. s.o. s.th. smb smth"
    )
    possessives = map_forms("my your his her its our their one's", "one's") | map_forms(
        "someone's somebody's something's sb's sb.'s s.o.'s", "someone's"
    )
    light_verbs = make_set("do get give have make pay take")
    noun_phrase_head = "last"

    data_directory = Path(__file__).parent
    indefinite_articles = {"": "a"}
    prepositions = {
        word: word
        for word in make_set("about against at for from in into of on onto to towards upon with")
    }
    argument_relations = frozenset()
    complement_prepositions = make_set("of")
    time_nouns = make_set(
        "monday tuesday wednesday thursday friday saturday sunday january february march april may "
        "june july august september october november december morning afternoon evening night day "
        "days week weeks weekend month months year years hour hours minute minutes moment while"
    )
    other_possessive = "someone's"
    possessive_persons = {
        **map_forms("his her its", "3s"),
        "my": "1s",
        "your": "2s",
        "our": "1p",
        "their": "3s 3p",
    }

    def generate_forms(self, word: str) -> Iterable[str]:
        return verbs.generate_forms(self.normalize_word(word))

    def find_infinitives(self, form: str) -> Sequence[str]:
        return verbs.index_forms().get(form, ())

    def order_words(self, parts: KeyParts) -> list[str]:
        # A particle may stand before or after a noun, but only after these: *hit it off*.
        first = parts.others[0] if parts.others and parts.members[1:2] == parts.others[:1] else None
        count = int(first is not None and (first.form == "it" or first.pos == "VERB"))
        return [parts.verb, *parts.words[:count], *parts.particles, *parts.words[count:]]

    def order_headword(self, parts: KeyParts) -> list[str]:
        # Unlike a key, a headword keeps an idiom's particle in its position: *keep one's chin up*.
        if parts.particles and parts.members[1 : 1 + len(parts.others)] == parts.others:
            return [parts.verb, *parts.words, *parts.particles]
        return self.order_words(parts)

    def join_words(self, words: Sequence[str]) -> str:
        # The article agrees with the next cited word: *keep a close eye* gives *keep an eye*.
        return " ".join(
            ("an" if _VOWEL_SOUND.match(following) else "a") if word in ("a", "an") else word
            for word, following in zip(words, [*words[1:], ""], strict=True)
        )


RULES = EnglishRules()
