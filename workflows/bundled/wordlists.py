"""Lexicon entries from open dictionaries, whose headwords have no category and include free
phrases."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang import LanguageRules

from .inflection import Usage

_MAX_WORDS = 6
_CONTENT_TAGS = ("NOUN", "")  # The tag is empty for a word that the training data lacks.


def read_headwords(paths: Iterable[Path]) -> list[str]:
    """Return the multiword headwords of the TSV files `paths`.

    A translation of an English verb is often a free phrase, so it needs two files that list it.
    Reflexive senses are skipped: dictionaries list one for most transitive verbs.
    """
    support: defaultdict[str, set[Path | None]] = defaultdict(set)
    for path in paths:
        with path.open(encoding="utf-8", newline="") as stream:
            for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
                entry_type = row.get("entry_type", "translation" if "synset" in row else "headword")
                if entry_type != "reflexive":
                    support[row["expression"]] |= {
                        path,
                        None if entry_type != "translation" else path,
                    }
    return sorted(headword for headword, sources in support.items() if len(sources) > 1)


def convert_headwords(
    headwords: Iterable[str], rules: LanguageRules, usage: Usage
) -> Iterator[Listed]:
    """Yield an entry for each of `headwords` that has a known verb and the shape of a category."""
    verbs = {lemma for seen in usage.readings.values() for pos, lemma in seen if pos == "VERB"}
    for headword in headwords:
        words = rules.normalize_word(headword).replace("'", "' ").split()
        if not 1 < len(words) <= _MAX_WORDS or not all(w.rstrip("'").isalpha() for w in words):
            continue
        if not rules.placeholders.isdisjoint(words):
            continue
        words = [rules.standard_forms.get(word, word) for word in words]
        verb_index = rules.find_entry_verb(words)
        verb, clitics = rules.split_enclitics(words[verb_index])
        if verb in verbs:
            before, after = words[:verb_index], [*clitics, *words[verb_index + 1 :]]
            if entry := _categorize_entry(before, verb, after, rules, usage):
                yield entry


def _categorize_entry(
    before: Sequence[str], verb: str, after: Sequence[str], rules: LanguageRules, usage: Usage
) -> Listed | None:
    def get_tag(word: str) -> str:
        return usage.get_usual_reading(word)[0]

    def build_entry(kept: Sequence[str], category: str) -> Listed:
        words = [*(w for w in before if w in kept), verb, *(w for w in after if w in kept)]
        return Listed(tuple(words), category)

    others = [*before, *after]
    if len(others) == 1 and others[0] in rules.particles:
        return build_entry(others, "VPC.full")
    if len(after) > 1 and get_tag(after[-1]) == "ADP":
        after, others = after[:-1], others[:-1]  # A governed preposition is no member.
    content = [word for word in others if word not in rules.articles]
    if not any(get_tag(word) in _CONTENT_TAGS and word != rules.reflexive for word in content):
        return None
    if verb in rules.light_verbs and len(content) == 1 == len(others):
        return build_entry(content, "LVC.full")
    return build_entry(others, "VID")
