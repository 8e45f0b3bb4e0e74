"""Forms of the lexicon's words that a host's lemmatizer gets wrong, or varies on."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from spacy.attrs import LEMMA, LOWER, POS
from spacy.tokens import Doc

from spacy_vmwe.lang import LanguageRules


class Usage:
    """How the training Docs tag and lemmatize each normalized form.

    `readings` maps a form to the counts of its (POS, lemma) pairs, and `lemmas` counts lemmas.
    """

    def __init__(self, rules: LanguageRules) -> None:
        self.rules = rules
        self.readings: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.lemmas: Counter[str] = Counter()

    def count_tokens(self, docs: Iterable[Doc]) -> None:
        """Add the tokens of `docs`, which share one Vocab."""
        rows: Counter[tuple[int, ...]] = Counter()
        for doc in docs:
            strings = doc.vocab.strings
            rows.update(map(tuple, doc.to_array([LOWER, POS, LEMMA]).tolist()))
        for (form, pos, lemma), count in rows.items():
            word = self.rules.normalize_lemma(strings[lemma])
            self.readings[self.rules.normalize_word(strings[form])][strings[pos], word] += count
            self.lemmas[word] += count

    def get_usual_reading(self, form: str) -> tuple[str, str]:
        """Return the most frequent (POS, lemma) of `form`, or empty strings for an unseen form."""
        return self.readings[form].most_common(1)[0][0] if form in self.readings else ("", "")

    def get_lexicon_word(self, word: str) -> str:
        """Return the lemma that a frozen form usually gets (*der* for *dem*), or else `word`."""
        word = self.rules.normalize_word(word)
        if word in self.readings and 2 * self.lemmas[word] < self.readings[word].total():
            return self.get_usual_reading(word)[1]
        return word
