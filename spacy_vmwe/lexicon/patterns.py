"""The word sequences that the matcher looks for, for an entry of the user's lexicon."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class

from ..lang import LanguageRules
from .matcher import MAX_ENTRY_LENGTH
from .notation import LexiconEntry


class Pattern(NamedTuple):
    """One spelling of `entry`: its normalized `words`, of which `verb` inflects."""

    words: tuple[str, ...]
    verb: str
    entry: LexiconEntry


def generate_patterns(
    entry: LexiconEntry, rules: LanguageRules, language: str
) -> Iterator[Pattern]:
    """Yield a pattern for each way in which hosts and treebanks split `entry` into tokens."""
    for variant in entry.variants:
        for words in dict.fromkeys([variant, _tokenize_words(variant, rules, language)]):
            words, index = _lemmatize_verb(_drop_articles(words, entry.category, rules), rules)
            spellings = [(spelling, words[index]) for spelling in rules.generate_spellings(words)]
            for particle, verb in rules.split_particle(words[index]):
                spellings.append(((*words[:index], particle, verb, *words[index + 1 :]), verb))
            for spelling, verb in spellings:
                if verb in spelling and len(spelling) <= MAX_ENTRY_LENGTH:
                    yield Pattern(spelling, verb, entry)


def _tokenize_words(words: tuple[str, ...], rules: LanguageRules, language: str) -> tuple[str, ...]:
    """Split words such as *can't* and *double-check* as spaCy does. Hyphens are no members."""
    if all(word.isalpha() or word.endswith("'") for word in words):
        return words
    tokens = _load_tokenizer(language)(" ".join(words))
    return tuple(rules.normalize_word(token.text) for token in tokens if not token.is_punct)


@cache
def _load_tokenizer(language: str) -> Tokenizer:
    return get_lang_class(language or "xx")().tokenizer


def _drop_articles(words: tuple[str, ...], category: str, rules: LanguageRules) -> tuple[str, ...]:
    """The noun of a light verb takes any determiner. Without a category, *the* marks an idiom."""
    bare = tuple(word for word in words if word not in rules.articles)
    content = [word for word in bare if word not in rules.prepositions]
    is_definite = any(rules.classify_determiner(word) == "definite" for word in words)
    is_light = len(content) == 2 and not rules.light_verbs.isdisjoint(bare)
    is_guessed = is_light and not category and not (is_definite and rules.indefinite_articles)
    return bare if bare and ("LVC" in category or is_guessed) else words


def _lemmatize_verb(words: Sequence[str], rules: LanguageRules) -> tuple[tuple[str, ...], int]:
    """Return `words` with a bare infinitive for the verb, and its index.

    Dictionaries cite a finite verb after an expletive (*es gibt*), and attach clitics (*quejarse*).
    """
    index = rules.find_entry_verb(words)
    verb, clitics = rules.split_enclitics(words[index])
    if clitics or (index and words[0] in rules.expletives):
        verb = rules.get_infinitive(words[index], "")
    return (*words[:index], verb, *clitics, *words[index + 1 :]), index
