"""Rules on strings: normalization, verb forms and the words of lexicon entries."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from .data import LanguageData
from .normalization import normalize_text
from .tables import FormTable

_MIN_STEM_LENGTH = 3
# An elided word of one or two letters, as in *s'agir* and *qu'il*, or any other word.
_WORD = re.compile(r"(?<!\S)(?:[cdjlmnst]|qu)'(?=\w)|\S+")


class WordRules(LanguageData):
    """The methods of `LanguageRules` that need no tokens."""

    # Normalization

    def normalize_word(self, text: str) -> str:
        """Return the lookup key of `text`: normalized, in lower case, without spelling variants."""
        word = normalize_text(text).lower()
        return word.translate(self.spelling_variants) if self.spelling_variants else word

    def normalize_lemma(self, lemma: str) -> str:
        """Return the lookup key of `lemma`, without the `lemma_clitics` that a host appended."""
        word = self.normalize_word(lemma)
        first, *rest = word.split(" ")
        return first if self.lemma_clitics.issuperset(rest) else word

    def restore_spelling(self, word: str) -> str:
        """Return the spelling that keys use for `word`, a result of `normalize_word`."""
        return word

    def find_head_word(self, words: Sequence[str]) -> int:
        """Return the index of the head among the normalized `words` of a merged token."""
        content = [
            index
            for index, word in enumerate(words)
            if word not in self.articles and word not in self.standard_forms and word[:1].isalpha()
        ]
        return (content or [0])[0 if self.noun_phrase_head == "first" else -1]

    def split_words(self, text: str) -> list[str]:
        """Return the normalized words of a key, headword or entry. An elision ends a word."""
        return _WORD.findall(self.normalize_word(text))

    def get_signature(self, text: str) -> tuple[str, ...]:
        """Return the words that a key and its headword share: sorted, and without determiners."""
        words = [
            self.standard_forms.get(word, word)
            for word in self.split_words(text)
            if word not in self.placeholders and not self.classify_determiner(word)
        ]
        return tuple(sorted(words))

    def classify_determiner(self, word: str) -> str:
        """Return "possessive", "indefinite" or "definite", or "" if `word` is no determiner."""
        if word in self.possessives:
            return "possessive"
        if word not in self.articles:
            return ""
        is_indefinite = any(word.startswith(a) for a in self.indefinite_articles.values())
        return "indefinite" if is_indefinite else "definite"

    # Verb forms

    @cached_property
    def form_table(self) -> FormTable:
        return FormTable(self.forms_path, self.normalize_word)

    def generate_forms(self, word: str) -> Iterable[str]:
        """Return the normalized inflections of the infinitive `word`. May overgenerate."""
        return self.form_table.forms.get(self.normalize_word(word), ())

    def guess_forms(self, word: str) -> Iterable[str]:
        """Like `generate_forms`, but inflect an unknown verb like the known one it rhymes with."""
        return list(self.generate_forms(word)) or self.form_table.inflect_by_analogy(word)

    def find_infinitives(self, form: str) -> Sequence[str]:
        """Return the known verbs that have the normalized `form`, the most likely first."""
        return self.form_table.infinitives.get(form, ())

    def get_infinitive(self, form: str, lemma: str) -> str:
        """Return the infinitive of `form`: the host's `lemma`, unless known forms contradict it.

        Both are normalized, and `lemma` may be empty.
        """
        stem, _ = self.split_enclitics(form)
        known = self.find_infinitives(form) or self.find_infinitives(stem)
        return lemma or stem if lemma in known or not known else known[0]

    def split_enclitics(self, form: str) -> tuple[str, tuple[str, ...]]:
        """Split the normalized `form` into a verb form and the standard forms of its enclitics."""
        if self.enclitics and not self.find_infinitives(form):
            for end in range(2, len(form)):
                if (clitics := self.enclitics.get(form[end:])) and self.is_clitic_host(form[:end]):
                    return form[:end], tuple(clitics.split())
        return form, ()

    @cached_property
    def clitic_words(self) -> frozenset[str]:
        """The lexicon words that a verb token may contain, so that they have no token."""
        words = {*clitics.split() for clitics in self.enclitics.values()}
        return frozenset({*words, *self.joined_clitics, self.reflexive} - {""})

    def is_clitic_host(self, stem: str) -> bool:
        """Return whether `stem`, a form without a suffix in `enclitics`, is a verb form."""
        return bool(self.find_infinitives(stem))

    def find_enclitics(self, form: str) -> tuple[str, ...]:
        """Return the standard forms of the clitics in the token `form`: *quejarse* has *se*."""
        return self.split_enclitics(self.normalize_word(form))[1]

    def split_particle(self, verb: str) -> list[tuple[str, str]]:
        """Return each reading of `verb` as (particle, verb), the longest particle first."""
        if self.particle_position != "prefix":
            return []
        ends = range(len(verb) - _MIN_STEM_LENGTH, 1, -1)
        return [(verb[:end], verb[end:]) for end in ends if verb[:end] in self.particles]

    # Lexicon entries, as sequences of normalized words

    def find_entry_verb(self, words: Sequence[str]) -> int:
        """Return the index of the verb in an entry that is written in the order of a key."""
        if self.verb_position == "last":
            return len(words) - 1
        skipped = {*self.leading_words, self.reflexive}
        return next((index for index, word in enumerate(words) if word not in skipped), 0)

    def generate_spellings(self, words: Sequence[str]) -> Iterator[tuple[str, ...]]:
        """Yield `words`, then its variants with a separated particle or split contractions."""
        index = self.find_entry_verb(words)
        variants = [tuple(words)] + [
            (*words[:index], particle, verb, *words[index + 1 :])
            for particle, verb in self.split_particle(self.normalize_word(words[index]))
            if verb in self.find_infinitives(verb)
        ]
        yield from variants
        for variant in variants:
            if not self.contractions.keys().isdisjoint(variant):
                yield tuple(" ".join(self.contractions.get(word, word) for word in variant).split())

    def generate_aliases(self, entries: Sequence[Sequence[str]]) -> dict[str, str]:
        """Map forms to lexicon words: the inflections of each entry's verb, pronouns and clitics.

        Of two verbs that share a form, the one in the earlier entry gets it.
        """
        verbs = dict.fromkeys(self.normalize_word(e[self.find_entry_verb(e)]) for e in entries if e)
        aliases = {form: verb for verb in reversed(verbs) for form in self.generate_forms(verb)}
        return {**aliases, **self.lemma_aliases, **self.standard_forms}

    def generate_clitic_forms(self, form: str) -> Iterable[str]:
        """Return the tokens that the attested verb `form` makes with clitics that are no member."""
        return ()
