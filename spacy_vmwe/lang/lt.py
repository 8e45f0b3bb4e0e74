"""Lithuanian rules."""

from collections.abc import Iterable, Iterator, Sequence

from .inflection import InflectionRules
from .tables import make_set

# Negation ("not", "no longer") and aspect ("still") are prefixes of the verb.
_PREFIXES = ("nebe", "tebe", "ne")
# The ending of a singular accusative -> the endings of its possible genitives.
_GENITIVES = {"ą": ("o", "os"), "ę": ("ės",), "į": ("io", "ies")}


class LithuanianRules(InflectionRules):
    """The reflexive is an affix of the verb, so there are no IRVs."""

    placeholders = make_set("kas ką kam ko kažkas kažką kažkam")
    light_verbs = make_set("atlikti daryti duoti kelti padaryti priimti suteikti teikti turėti")
    noun_phrase_head = "last"

    def normalize_lemma(self, lemma: str) -> str:
        # Treebanks keep the prefix in the lemma: *neturėti*.
        word = super().normalize_lemma(lemma)
        is_infinitive = word.endswith(("ti", "tis")) and word not in self.form_table.forms
        return next(iter(self._find_unprefixed(word)), word) if is_infinitive else word

    def generate_forms(self, word: str) -> Iterable[str]:
        forms = super().generate_forms(word)
        return [prefix + form for form in forms for prefix in ("", "ne", "nebe")]

    def generate_spellings(self, words: Sequence[str]) -> Iterator[tuple[str, ...]]:
        # The object of a negated verb is in the genitive: *kišti nosį*, *nekišk nosies*.
        yield tuple(words)
        if len(words) > 1 and len(words[1]) > 1:
            for ending in _GENITIVES.get(words[1][-1], ()):
                yield (words[0], words[1][:-1] + ending, *words[2:])

    def find_infinitives(self, form: str) -> Sequence[str]:
        return super().find_infinitives(form) or self._find_unprefixed(form)

    def _find_unprefixed(self, form: str) -> Sequence[str]:
        """Return the infinitives of `form` without its prefix. *nesiima* is from *imtis*."""
        for prefix in _PREFIXES:
            if form.startswith(prefix):
                stem = form.removeprefix(prefix)
                reflexives = (stem[2:] + "si", stem[2:] + "s") if stem.startswith("si") else ()
                for candidate in (stem, *reflexives):
                    if infinitives := self.form_table.infinitives.get(candidate):
                        return infinitives
        return ()


RULES = LithuanianRules("lt")
