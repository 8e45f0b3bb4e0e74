"""Enclitics and reflexive agreement."""

import pytest
import spacy
from helpers import build_parsed_doc
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_vmwe.lang import get_language_rules


@pytest.mark.parametrize(
    ("language", "form", "clitics"),
    [
        ("es", "Siéntate", "se"),
        ("es", "sentaos", "se"),
        ("es", "reírnos", "se"),
        ("es", "dáselo", "se lo"),
        ("es", "tuitearse", "se"),
        ("it", "sbrigati", "si"),
        ("it", "fermatevi", "si"),
        ("it", "cavarsela", "si la"),
        ("it", "divertirci", "ci si"),
        ("pt", "Sente-se", "se"),
        ("pt", "fazê-lo", "o"),
    ],
)
def test_enclitics_are_found(language, form, clitics):
    assert get_language_rules(language).find_enclitics(form) == tuple(clitics.split())


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("es", "tomate parte suerte manos dios clase hablase teléfonos"),
        ("it", "animale tavola dalla portone parla corsi paesi"),
        ("pt", "guarda-chuva segunda-feira se -se"),
    ],
)
def test_other_words_have_no_enclitics(language, forms):
    assert list(filter(get_language_rules(language).find_enclitics, forms.split())) == []


@pytest.mark.parametrize("language", ["es", "it", "pt"])
@settings(max_examples=60, deadline=None, derandomize=True)
@given(data=st.data())
def test_cited_reflexive_splits_into_its_infinitive(language, data):
    rules = get_language_rules(language)
    infinitives = [verb for verb in rules.form_table.forms if verb.endswith(("r", "re"))]
    infinitive = infinitives[data.draw(st.integers(0, len(infinitives) - 1))]
    cited = rules.attach_clitics(infinitive, [rules.reflexive])
    assert rules.split_cited_verb(cited) == (infinitive, (rules.reflexive,))


@pytest.mark.parametrize(
    ("language", "words", "is_reflexive"),
    [
        ("es", "me/yo/PRON/1/obj llamo/llamar/VERB/1/ROOT", True),
        ("es", "me/yo/PRON/1/obj llama/llamar/VERB/1/ROOT", False),
        ("es", "me/yo/PRON/1/obj quejaba/quejar/VERB/1/ROOT", True),
        ("es", "me/yo/PRON/1/obj queje/quejar/VERB/1/ROOT", True),
        ("es", "te/tú/PRON/2/obj han/haber/AUX/2/aux encontrado/encontrar/VERB/2/ROOT", False),
        ("it", "ci/ci/PRON/2/expl siamo/essere/AUX/2/aux fermati/fermare/VERB/2/ROOT", True),
        ("it", "mi/mi/PRON/2/obj ha/avere/AUX/2/aux fermato/fermare/VERB/2/ROOT", False),
        ("it", "ci/ci/PRON/2/expl si/si/PRON/2/expl ferma/fermare/VERB/2/ROOT", True),
        ("pt", "me/eu/PRON/1/obj lembrei/lembrar/VERB/1/ROOT", True),
        ("pt", "me/eu/PRON/1/obj lembrou/lembrar/VERB/1/ROOT", False),
        ("ro", "m-/eu/PRON/2/obj am/avea/AUX/2/aux trezit/trezi/VERB/2/ROOT", True),
        ("ro", "m-/eu/PRON/2/obj a/avea/AUX/2/aux trezit/trezi/VERB/2/ROOT", False),
        ("ro", "Trezește/trezi/VERB/0/ROOT -te/tu/PRON/0/obj", True),
        ("nl", "u/u/PRON/1/nsubj vergist/vergissen/VERB/1/ROOT zich/zich/PRON/1/obj", True),
        ("nl", "hij/hij/PRON/1/nsubj herinnert/herinneren/VERB/1/ROOT me/me/PRON/1/obj", False),
        ("sv", "vi/vi/PRON/1/nsubj lär/lära/VERB/1/ROOT oss/vi/PRON/1/obj", True),
        ("sv", "hon/hon/PRON/1/nsubj lär/lära/VERB/1/ROOT oss/vi/PRON/1/obj", False),
    ],
)
def test_reflexive_agrees_with_verb(language, words, is_reflexive):
    doc = build_parsed_doc(spacy.vocab.Vocab(), words)
    pronoun = next(token for token in doc if token.pos_ == "PRON" and token.dep_ != "nsubj")
    members = sorted([pronoun, pronoun.head])
    assert get_language_rules(language).is_well_formed(members, "IRV") == is_reflexive
