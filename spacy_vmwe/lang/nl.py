"""Dutch rules."""

from collections.abc import Iterable, Sequence

from .inflection import InflectionRules
from .member import KeyParts, Member
from .tables import make_set, map_forms

_POSSESSIVES = make_set("mijn m'n je jouw uw zijn z'n haar d'r ons onze jullie hun")


class DutchRules(InflectionRules):
    standard_forms = map_forms("me mij je u ons", "zich") | {"'t": "het"}
    reflexive = "zich"
    reflexive_position = "before"
    reflexive_persons = {
        **map_forms("me mij", "1s"),
        **map_forms("je u", "2s 2p"),
        "ons": "1p",
        "zich": "3s 3p",
    }
    subject_persons = {
        **map_forms("ik 'k", "1s"),
        **map_forms("je jij", "2s"),
        **map_forms("hij het men dat dit", "3s"),
        **map_forms("zij ze", "3s 3p"),
        **map_forms("we wij", "1p"),
        "jullie": "2p",
        "u": "2s 2p 3s",
    }
    verb_position = "last"
    particle_position = "prefix"
    infinitive_markers = make_set("te")
    particles = make_set(
        "aan achter achterna achteruit af beet bekend bij bijeen binnen bloot boven buiten deel "
        "dicht door dood gelijk goed hard heen in ineen kapot kennis klaar kwijt langs leeg los "
        "mee mis na neer om omhoog omlaag omver onder op open opzij over overeen plaats rond samen "
        "schoon stil tegemoet tegen tekort teleur terecht terug teweeg thuis toe uit uiteen vast "
        "vol voor voorbij voort vooruit vrij waar weer weg"
    )
    modal_verbs = make_set("hoeven kunnen moeten mogen willen zullen")
    articles = make_set("de het een 't")
    placeholders = make_set("iemand iemands iets iem. iem")
    light_verbs = make_set("brengen doen geven hebben houden krijgen maken nemen stellen voeren")
    noun_phrase_head = "last"
    # Without *je* and *ons*, which are also reflexives, and *zijn*, which is also a verb.
    possessives = map_forms("mijn m'n jouw uw z'n onze hun", "zijn")
    indefinite_articles = {"": "een"}

    def normalize_lemma(self, lemma: str) -> str:
        # The Alpino treebank, and so spaCy, marks the parts of a compound: *op_geven*.
        word = super().normalize_lemma(lemma)
        return word.replace("_", "") or word

    def generate_forms(self, word: str) -> Iterable[str]:
        verb = self.normalize_word(word)
        forms = dict.fromkeys(super().generate_forms(verb))
        for particle, base in self.split_particle(verb):
            forms |= dict.fromkeys(particle + form for form in super().generate_forms(base))
        return forms

    def find_infinitives(self, form: str) -> Sequence[str]:
        if infinitives := super().find_infinitives(form):
            return infinitives
        return [
            particle + infinitive
            for particle, base in self.split_particle(form)
            for infinitive in self.form_table.infinitives.get(base, ())
        ]

    def is_particle(self, member: Member, members: Sequence[Member], category: str) -> bool:
        if self.standard_forms.get(member.form, member.form) == self.reflexive:
            return False
        if "VPC" in category and len(members) == 2:
            return True
        # Parsers confuse particles with prepositions, but only a verb can follow a particle.
        verb = self.find_main_verb(members)
        is_last = all(other is verb or other.token.i <= member.token.i for other in members)
        return is_last and member.form in self.particles and "IAV" not in category

    def order_words(self, parts: KeyParts) -> list[str]:
        # A bare infinitive follows the verb that governs it: *laten zien*, but *te maken hebben*.
        words = super().order_words(parts)
        last = parts.others[-1] if parts.others else None
        is_infinitive = last and last.is_verb and last.form in self.find_infinitives(last.form)
        if is_infinitive and "te" not in words and not parts.particles:
            words[-2:] = words[:-3:-1]
        return words

    def get_cited_word(self, member: Member, category: str) -> str:
        if member.form in _POSSESSIVES and member.token.dep_ in ("nmod:poss", "det"):
            return "zijn"
        return super().get_cited_word(member, category)


RULES = DutchRules("nl")
