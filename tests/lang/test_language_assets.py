"""The lexicons, the evaluation sentences and the generated tables agree with each other."""

import pytest
from helpers import ROOT

from spacy_vmwe.corpus.deduplication import SentenceSet
from spacy_vmwe.lang import get_language_rules
from spacy_vmwe.lang.headword_tables import load_headwords
from workflows.bundled.braces import read_examples
from workflows.form_tables import SOURCES, complete_paradigm, conjugate_verb, read_entries


@pytest.mark.parametrize("language", [*SOURCES, "fr", "pl"])
def test_everyday_sentences_are_not_training_examples(language):
    everyday = list(read_examples([ROOT / "assets" / "everyday" / f"{language}.txt"]))
    examples = read_examples((ROOT / "assets" / "lexicon" / language).glob("*.txt"))
    training_texts = SentenceSet(example.text for example in examples)
    assert len(everyday) == 100
    assert [example.text for example in everyday if example.text in training_texts] == []


@pytest.mark.parametrize("language", SOURCES)
def test_tables_cover_the_lexicon(language):
    """If this fails, rebuild the tables with `python -m workflows.form_tables`."""
    rules = get_language_rules(language)
    missing = [
        words
        for words, _ in read_entries(language, rules)
        if not any(
            spelling[rules.find_entry_verb(spelling)] in rules.form_table.forms
            for spelling in rules.generate_spellings(words)
        )
    ]
    assert missing == []
    assert load_headwords(rules)


def test_paradigm_is_completed_with_attested_homographs():
    forms = {"quejas", "quejan", "queje"}
    completed = complete_paradigm(forms, "o as a an e es en", {"queja": "queja", "casa": "casa"})
    assert completed - forms == {"queja"}


def test_regular_conjugation_skips_short_verbs():
    conjugations = [("ar", ["o", "e"]), ("er", ["es"])]
    assert list(conjugate_verb("tomar", conjugations)) == ["tomo", "tome"]
    assert list(conjugate_verb("dar", conjugations)) == []
