"""What Spanish, Italian, Portuguese and Romanian share: clitics, agreement and contractions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from .categories import is_reflexive_category
from .inflection import InflectionRules
from .member import KeyParts, Member
from .relations import AUXILIARY_RELATIONS
from .tables import read_table


class CliticEntry(NamedTuple):
    """A known expression with clitics: *darse cuenta* has `clitics` (se,) and `words` {cuenta}."""

    clitics: tuple[str, ...]
    words: frozenset[str]


class RomanceRules(InflectionRules):
    """Rules for pro-drop languages whose clitics precede a finite verb and follow the others."""

    reflexive_position: Literal["before", "after", "joined"] = "joined"
    is_pro_drop = True
    # (Pattern, its space-separated persons), searched in "infinitive form". The first match
    # counts, and none means unknown. Hosts trained on news mistag the first and second person.
    person_patterns: Sequence[tuple[str, str]] = ()

    # Clitics

    @cached_property
    def clitic_entries(self) -> dict[str, list[CliticEntry]]:
        """The known expressions with clitics, by infinitive, those with the most words first."""
        entries = defaultdict(list)
        for line in read_table(self.data_directory / "clitics.txt"):
            verb, clitics, words = line.split("|")
            entries[verb].append(CliticEntry(tuple(clitics.split()), frozenset(words.split())))
        for verb_entries in entries.values():
            verb_entries.sort(key=lambda entry: (-len(entry.words), -len(entry.clitics)))
        return dict(entries)

    def get_clitic_readings(self, clitic: str) -> tuple[str, ...]:
        """Return what the cited `clitic` can stand for, if it is ambiguous."""
        return (clitic,)

    def find_listed_clitics(
        self, infinitive: str, clitics: Sequence[str], members: Sequence[Member]
    ) -> tuple[str, ...] | None:
        """Return the clitics of the known expression that these words fit, or None."""
        readings = {reading for clitic in clitics for reading in self.get_clitic_readings(clitic)}
        words = {word for member in members for word in (member.form, member.lemma)}
        for entry in self.clitic_entries.get(infinitive, ()):
            is_complete = bool(entry.words) == any(not self.is_clitic(m) for m in members)
            if is_complete and entry.words <= words and readings.issuperset(entry.clitics):
                return entry.clitics
        return None

    def is_clitic(self, member: Member) -> bool:
        """Return whether `member` is a clitic, and not a homograph such as the article *la*."""
        word = self.standard_forms.get(member.form, member.form)
        if word == self.reflexive:
            return not (member.form in self.contractions and member.pos in ("ADP", "DET"))
        return word in self.joined_clitics and member.token.dep_ != "det"

    def get_clitic(self, member: Member) -> str:
        """Return the cited form of the clitic `member`."""
        return self.standard_forms.get(member.form, member.form)

    # Lexicon entries

    def split_cited_verb(self, word: str) -> tuple[str, tuple[str, ...]]:
        """Split an infinitive such as *farcela* from its clitics, without the table of forms."""
        return self.split_enclitics(word)

    def find_entry_verb(self, words: Sequence[str]) -> int:
        skipped = {*self.leading_words, *self.joined_clitics, self.reflexive}
        return next((index for index, word in enumerate(words) if word not in skipped), 0)

    def split_entry(self, words: Sequence[str]) -> tuple[str, ...]:
        """Return the entry `words` with the verb's clitics, and elided words, as separate words."""
        index = self.find_entry_verb(words)
        verb, clitics = self.split_cited_verb(words[index])
        rest = [part for word in words[index + 1 :] for part in re.split(r"(?<=')(?=\w)", word)]
        return (*words[:index], *clitics, verb, *rest)

    def generate_spellings(self, words: Sequence[str]) -> Iterator[tuple[str, ...]]:
        yield from dict.fromkeys(
            [tuple(words), *super().generate_spellings(self.split_entry(words))]
        )

    def generate_aliases(self, entries: Sequence[Sequence[str]]) -> dict[str, str]:
        return super().generate_aliases([self.split_entry(entry) for entry in entries if entry])

    # Keys

    def find_main_verb(self, members: Sequence[Member]) -> Member:
        # The verb that inflects comes first: *querer decir*. Nouns such as *cuenta* get verb tags.
        for member in members:
            is_candidate = member.is_verb or member.token.is_sent_start
            if is_candidate and not self.is_clitic(member) and self.is_verb_form(member):
                is_noun = not member.is_verb and member.form in self.noun_table.infinitives
                if not is_noun:
                    return member
        return super().find_main_verb([m for m in members if not self.is_clitic(m)] or members)

    def get_cited_word(self, member: Member, category: str) -> str:
        if member.form in self.standard_forms:  # Not a clitic, see `get_key_parts`.
            return member.form
        return super().get_cited_word(member, category)

    def get_key_parts(self, members: Sequence[Member], category: str) -> KeyParts:
        verb = self.find_main_verb(members)
        infinitive = self.get_infinitive(verb.form, verb.lemma)
        rest = [member for member in members if member is not verb]
        others = [member for member in rest if not self.is_clitic(member)]
        if "LVC" in category:  # Without the determiner of a merged noun phrase.
            others = [m for m in others if m.pos != "DET" or m.token.pos_ == "DET"]
        separate = [self.get_clitic(member) for member in rest if self.is_clitic(member)]
        attached = self.split_enclitics(verb.form)[1] or self.find_enclitics(verb.form)
        clitics: Sequence[str] | None
        if is_reflexive_category(category) and self.reflexive_position == "joined":
            clitics = [self.reflexive]
        elif (
            clitics := self.find_listed_clitics(infinitive, [*separate, *attached], rest)
        ) is None:
            # An enclitic is usually an argument, as in *hazme caso*, unless it is all there is.
            clitics = separate if rest else attached
        words = [self.get_cited_word(member, category) for member in others]
        return KeyParts(
            infinitive, [], [*words, *clitics], [*others, *[verb] * len(clitics)], list(members)
        )

    def order_words(self, parts: KeyParts) -> list[str]:
        verb = self.find_main_verb(parts.members)
        pairs = list(zip(parts.words, parts.others, strict=True))
        words = [word for word, member in pairs if member is not verb]
        attached = {word for word, member in pairs if member is verb}
        clitics = [word for word in (self.reflexive, *self.joined_clitics) if word in attached]
        leading = [word for word in self.leading_words if word in words]
        cited_verb = self.attach_clitics(parts.verb, clitics) if clitics else parts.verb
        return [*leading, cited_verb, *(word for word in words if word not in leading)]

    @cached_property
    def _contracted_forms(self) -> dict[str, str]:
        return {words: form for form, words in self.contractions.items()}

    def join_words(self, words: Sequence[str]) -> str:
        # Treebanks split contractions and spaCy does not. Both give the contracted key.
        joined: list[str] = []
        for word in words:
            if joined and (contraction := self._contracted_forms.get(f"{joined[-1]} {word}")):
                joined[-1] = contraction
            else:
                joined.append(word)
        return " ".join(joined).replace("' ", "'")

    # Well-formedness

    def get_persons(self, verb: Member, pronoun: Member) -> set[str]:
        auxiliaries = [token for token in verb.token.lefts if token.dep_ in AUXILIARY_RELATIONS]
        finite = self.get_member(auxiliaries[0]) if auxiliaries else verb
        text = f"{self.get_infinitive(finite.form, finite.lemma)} {finite.form}"
        for pattern, persons in self.person_patterns:
            if re.search(pattern, text):
                return set(persons.split())
        return set()
