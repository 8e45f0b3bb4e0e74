"""Kinds of error that users report against other tools, through the bundled models."""

import pytest
import spacy
from helpers import build_parsed_doc, get_member_texts


def get_lemmas(doc):
    return [span._.vmwe_lemma for span in doc.spans["vmwe"]]


@pytest.mark.parametrize(
    ("text", "members", "keys"),
    [
        ("We booked a drive-in cinema and a built-in oven.", [], []),
        ("Nadia gave the whole plan up.", ["gave up"], ["give up"]),
        ("The old van broke down.", ["broke down"], ["break down"]),
        ("A hard decision was finally made.", ["decision made"], ["make decision"]),
        (
            "They took a walk and a shower.",
            ["took walk", "took shower"],
            ["take walk", "take shower"],
        ),
        ("Who spilled the beans?", ["spilled the beans"], ["spill the beans"]),
        ("She walked up the hill.", [], []),
        ("He took a pen.", [], []),
    ],
)
def test_english(english, text, members, keys):
    doc = english(text)
    assert (get_member_texts(doc), get_lemmas(doc)) == (members, keys)


def test_passive_light_verb_has_its_category(english):
    doc = english("A hard decision was finally made.")
    assert [span.label_ for span in doc.spans["vmwe"]] == ["LVC.full"]


@pytest.mark.parametrize("relation", ["prt", "advmod"])
def test_particle_under_either_relation(english, relation):
    doc = english("Nadia gave the whole plan up.", disable=["vmwe_tree"])
    doc[5].head, doc[5].dep_ = doc[1], relation
    assert get_member_texts(english.get_pipe("vmwe_tree")(doc)) == ["gave up"]


@pytest.mark.parametrize(
    ("text", "members", "keys"),
    [
        (
            "Ich stehe früh auf und rufe meine Tante an.",
            ["stehe auf", "rufe an"],
            ["aufstehen", "anrufen"],
        ),
        ("Er ist heute sehr spät aufgestanden.", ["aufgestanden"], ["aufstehen"]),
        ("Wir freuen uns sehr über den Brief.", ["freuen uns"], ["sich freuen"]),
        ("Sie stand vor dem Haus.", [], []),
    ],
)
def test_german(german, text, members, keys):
    doc = german(text)
    assert (get_member_texts(doc), get_lemmas(doc)) == (members, keys)


@pytest.mark.parametrize(
    ("language", "words", "key"),
    [
        (
            "fr",
            "Je/je/PRON/2/nsubj me/me/PRON/2/expl:comp souviens/souvenir/VERB/2/ROOT",
            "se souvenir",
        ),
        ("pl", "Boję/bać/VERB/0/ROOT się/się/PRON/0/expl:pv psów/pies/NOUN/0/obj", "bać się"),
    ],
)
def test_reflexives_on_input_trees(language, words, key):
    nlp = spacy.blank(language)
    nlp.add_pipe("vmwe_tree")
    doc = nlp(build_parsed_doc(nlp.vocab, words))
    assert [(span._.vmwe_lemma, span.label_) for span in doc.spans["vmwe"]] == [(key, "IRV")]
