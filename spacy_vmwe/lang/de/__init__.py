"""German rules."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..member import KeyParts, Member, get_token_text
from ..relations import SUBJECT_RELATIONS
from ..rules import LanguageRules
from ..tables import make_set, map_forms
from . import spelling, verbs

# Taggers take these for nouns.
_LOWER_CASE_WORDS = make_set("sich es infrage instand imstande zugrunde zunichte zustande zutage")


class GermanRules(LanguageRules):
    spelling_variants = {ord("ß"): "ss"}
    standard_forms = map_forms("mich dich uns euch mir dir", "sich") | {"'s": "es"}
    contractions = {
        **map_forms("am ans", "an der"),
        **map_forms("im ins", "in der"),
        **map_forms("zum zur", "zu der"),
        "aufs": "auf der",
        "vom": "von der",
    }
    reflexive = "sich"
    reflexive_position = "before"
    reflexive_persons = {
        **map_forms("mich mir", "1s"),
        **map_forms("dich dir", "2s"),
        "uns": "1p",
        "euch": "2p",
        "sich": "3s 3p",
    }
    subject_persons = {
        **map_forms("er es man das", "3s"),
        "ich": "1s",
        "du": "2s",
        "wir": "1p",
        "ihr": "2p",
        "sie": "3s 3p",
    }
    verb_position = "last"
    particle_position = "prefix"
    leading_words = ("es",)
    expletives = make_set("es")
    infinitive_markers = make_set("zu")
    particles = verbs.PARTICLES
    articles = make_set("ein eine einen einem einer der die das den dem")
    placeholders = make_set(
        "jemand jemanden jemandem jemandes etwas jd jd. jdn jdn. jdm jdm. jds jds. jmd jmd. jmdn "
        "jmdn. jmdm jmdm. jn. jm. etw etw."
    )
    light_verbs = make_set("führen geben haben halten leisten machen nehmen stellen treffen")
    noun_phrase_head = "last"
    # Bare *sein* is left out, since it is also the verb.
    possessives = {
        stem + ending: f"sein{ending}"
        for stem in ("mein", "dein", "sein", "ihr", "unser", "eur")
        for ending in ("", "e", "em", "en", "er", "es")
        if stem + ending != "sein"
    } | {"euer": "sein"}

    data_directory = Path(__file__).parent
    indefinite_articles = {"Masc": "einen", "Fem": "eine", "Neut": "ein"}
    has_case = True
    prepositions = (
        {
            f"{prefix}{'r' * (prefix in ('da', 'wo') and word[0] in 'aiuü')}{word}": word
            for word in make_set(
                "an auf aus bei durch für gegen in mit nach über um unter von vor zu"
            )
            for prefix in ("", "da", "wo", "hier")
        }
        | {form: words.split()[0] for form, words in contractions.items()}
        | {"beim": "bei", "fürs": "für", "ums": "um", "dran": "an", "drauf": "auf", "drum": "um"}
    )
    time_nouns = make_set(
        "montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz april mai "
        "juni juli august september oktober november dezember morgen mittag abend nacht tag tagen "
        "woche wochen monat monaten jahr jahren uhr stunden minuten anfang ende mal"
    )

    def restore_spelling(self, word: str) -> str:
        return spelling.restore_eszett(word)

    def generate_forms(self, word: str) -> Iterable[str]:
        return verbs.generate_forms(self.normalize_word(word))

    def find_infinitives(self, form: str) -> Sequence[str]:
        return verbs.find_infinitives(form)

    def get_infinitive(self, form: str, lemma: str) -> str:
        return verbs.get_infinitive(form, lemma)

    def find_entry_verb(self, words: Sequence[str]) -> int:
        # A governed preposition follows the verb: *sich freuen auf*.
        return len(words) - 1 - (len(words) > 1 and words[-1] in self.prepositions)

    def is_verb_form(self, member: Member) -> bool:
        token = member.token
        is_noun = get_token_text(token).istitle() and (
            not token.is_sent_start or member.form.endswith("en")
        )
        return not is_noun and bool(verbs.find_infinitives(member.form))

    def is_auxiliary(self, member: Member) -> bool:
        # Parsers get *Lass dich blicken* wrong.
        return member.form == "lass" or super().is_auxiliary(member)

    def get_cited_word(self, member: Member, category: str) -> str:
        word = super().get_cited_word(member, category)
        return word.capitalize() if member.is_noun and word not in _LOWER_CASE_WORDS else word

    def select_enclitics(self, verb: Member, category: str) -> Sequence[str]:
        return ["es"] if verb.form.endswith("'s") and category == "VID" else []

    def order_headword(self, parts: KeyParts) -> list[str]:
        first, *words = self.order_words(parts)
        subjects = [m.form for m in parts.others if m.token.dep_ in SUBJECT_RELATIONS]
        if first not in ("es", "das") or first not in subjects:
            return [first, *words]
        verb, *particles = verbs.conjugate_third_person(self.normalize_word(words.pop()))
        return [first, self.restore_spelling(verb), *words, *particles]

    def get_persons(self, verb: Member, pronoun: Member) -> set[str]:
        # Parsers take a fronted object for the subject (*Das merke ich mir*), but these pronouns
        # are always nominative.
        persons = super().get_persons(verb, pronoun)
        forms = {child.lower_ for head in (verb.token, verb.token.head) for child in head.children}
        nominatives = forms & {"ich", "du", "wir"} if persons else ()
        return persons | {self.subject_persons[form] for form in nominatives}


RULES = GermanRules()
