"""The differences between languages that are data, with their neutral defaults."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from .relations import PREPOSITIONAL_ARGUMENT_RELATIONS


class LanguageData:
    """The attributes that a language module sets.

    Words in the tables are in lower case, in NFC and with the ASCII apostrophe.
    """

    # Spelling variants that lookups ignore, as a table for `str.translate`.
    spelling_variants: Mapping[int, str | int] = {}
    # Form -> the word that stands for it in keys and in the lexicon: mich -> sich.
    standard_forms: Mapping[str, str] = {}
    # Form -> its word in the lexicon, for a form that keys keep: sobie -> siebie.
    lemma_aliases: Mapping[str, str] = {}
    # Form -> the space-separated words that treebanks split it into: im -> "in der".
    contractions: Mapping[str, str] = {}
    # A file for `FormTable`.
    forms_path: Path | None = None

    # The cited reflexive pronoun. Without one, the keys of IRVs have "REFL" for any person.
    reflexive = ""
    # "before": *se souvenir*. "after": *bać się*. "joined": *quejarse*, see `attach_clitics`.
    reflexive_position: Literal["before", "after", "joined"] = "after"
    # Pronoun -> its space-separated persons, of 1s 2s 3s 1p 2p 3p. Others agree with anything.
    reflexive_persons: Mapping[str, str] = {}
    subject_persons: Mapping[str, str] = {}
    # Whether subjects may be omitted, so that agreement is read from the verb's morphology.
    is_pro_drop = False
    # Verbs whose subject is also that of their infinitive.
    modal_verbs: frozenset[str] = frozenset()

    # "first": *take place*. "last": *Entscheidung treffen*.
    verb_position: Literal["first", "last"] = "first"
    # "after": *give up*. "prefix": *aufgeben*, which the lexicon then has in both spellings.
    particle_position: Literal["after", "prefix"] = "after"
    # Cited words that start a key, in this order: negation, an expletive subject, proclitics.
    leading_words: Sequence[str] = ()
    # Dummy subjects, after which dictionaries cite the verb in its finite form: *es gibt*.
    expletives: frozenset[str] = frozenset()
    # Cited words that join the infinitive along with a "joined" reflexive, in this order.
    joined_clitics: Sequence[str] = ()
    # Suffix of a verb token -> its space-separated clitics in standard form: "sela" -> "se la".
    enclitics: Mapping[str, str] = {}
    # Words that hosts append to a verb's lemma for its clitics: *quejar él*.
    lemma_clitics: frozenset[str] = frozenset()
    infinitive_markers: frozenset[str] = frozenset()

    particles: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    # Words of dictionary notation that stand for any argument: *someone*, *etw.*
    placeholders: frozenset[str] = frozenset()
    light_verbs: frozenset[str] = frozenset()
    # Which content word of a merged noun phrase is its head.
    noun_phrase_head: Literal["first", "last"] = "first"
    # Possessive determiner -> its cited form. In a user's entry it stands for any possessor.
    possessives: Mapping[str, str] = {}
    # The word that dictionaries put before an infinitive: *to give up*.
    citation_marker = ""

    # The directory of headwords.txt and nouns.txt, which `headword_tables` describes.
    data_directory: Path | None = None
    # UD gender -> the indefinite article of a light verb's noun. "" stands for any other gender.
    indefinite_articles: Mapping[str, str] = {}
    # Whether the article after a preposition has a case, so that `indefinite_articles` do not fit.
    has_case = False
    # Form -> preposition, for contractions and for words that taggers miss: zum -> zu.
    prepositions: Mapping[str, str] = {}
    # Labels of the phrases whose preposition is governed, for an expression without a headword.
    argument_relations: frozenset[str] = PREPOSITIONAL_ARGUMENT_RELATIONS
    # Prepositions that are governed whenever they directly follow an idiom's noun.
    complement_prepositions: frozenset[str] = frozenset()
    # Whether a light verb's noun lacks a determiner only in fixed phrases: *faire carrière*.
    keeps_bare_nouns = False
    # Nouns that make a prepositional phrase temporal, and so not governed.
    time_nouns: frozenset[str] = frozenset()
    # The cited possessive of someone who is not the subject, and the persons that show this.
    other_possessive = ""
    possessive_persons: Mapping[str, str] = {}
