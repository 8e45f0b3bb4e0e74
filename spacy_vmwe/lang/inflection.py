"""Rules for languages whose verb and noun forms are in the generated tables of `resources/`."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from .member import Member
from .rules import LanguageRules
from .tables import FormTable


class InflectionRules(LanguageRules):
    """Corrects the host's lemmas with the tables that `workflows.form_tables` builds."""

    data_directory: Path

    def __init__(self, code: str) -> None:
        self.data_directory = Path(__file__).parent / "resources" / code
        self.forms_path = self.data_directory / "verb_forms.txt.gz"

    @cached_property
    def noun_table(self) -> FormTable:
        """The forms of the nouns of light-verb constructions."""
        return FormTable(self.data_directory / "noun_forms.txt.gz", self.normalize_word)

    def normalize_word(self, text: str) -> str:
        # spaCy keeps a sentence's period on a word that is also an abbreviation: Dutch *hand.*
        word = super().normalize_word(text)
        return word[:-1] if word.endswith(".") and word[:-1].isalpha() else word

    def generate_aliases(self, entries: Sequence[Sequence[str]]) -> dict[str, str]:
        words = dict.fromkeys(self.normalize_word(word) for entry in entries for word in entry)
        nouns = {form: word for word in words for form in self.noun_table.forms.get(word, ())}
        return nouns | super().generate_aliases(entries)

    def get_infinitive(self, form: str, lemma: str) -> str:
        # Of two verbs that share a form, expressions mostly have the light one: *di* is *dar*.
        known = self.find_infinitives(self.split_enclitics(form)[0])
        light = [verb for verb in known if verb in self.light_verbs and lemma not in known]
        return light[0] if light else super().get_infinitive(form, lemma)

    def find_main_verb(self, members: Sequence[Member]) -> Member:
        # Taggers take a sentence-initial verb for a noun, and then its object for the verb.
        first = members[0]
        if first.token.is_sent_start and self.is_verb_form(first):
            is_light = not self.light_verbs.isdisjoint(self.find_infinitives(first.form))
            if is_light or not any(self.is_verb_form(member) for member in members[1:]):
                return first
        return super().find_main_verb(members)

    def get_cited_word(self, member: Member, category: str) -> str:
        lemmas = self.noun_table.infinitives.get(member.form, ())
        if "LVC" in category and lemmas and member.pos not in ("ADP", "DET", "PRON"):
            return member.lemma if member.lemma in lemmas else lemmas[0]
        return super().get_cited_word(member, category)
