"""Headwords, on the parses of real hosts and on given trees. Braces mark the members."""

import re

import pytest
import spacy
from helpers import build_parsed_doc

from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans


def annotate_text(host, marked, category):
    doc = host(re.sub("[{}]", "", marked))
    starts = [m.start() - 2 * index for index, m in enumerate(re.finditer("{", marked))]
    write_spans(doc, [Expression(tuple(t.i for t in doc if t.idx in starts), category)])
    return doc


def read_headword(doc):
    (span,) = doc.spans["vmwe"]
    preposition = span._.vmwe_preposition
    return span._.vmwe_headword, None if preposition is None else preposition.text


@pytest.mark.parametrize(
    ("marked", "category", "headword", "preposition"),
    [
        ("We {came} {up} with a plan.", "VPC.full", "come up with", "with"),
        ("The problem {came} {up} in May.", "VPC.full", "come up", None),
        ("They {gave} {up} on him.", "VPC.full", "give up on", "on"),
        ("They {gave} {up} on Monday.", "VPC.full", "give up", None),
        ("I {put} {up} {with} it.", "IAV", "put up with", "with"),
        ("She {made} {up} her {mind}.", "VID", "make up one's mind", None),
        ("We {got} {rid} of the sofa.", "VID", "get rid of", "of"),
        ("Two short {breaks} were {taken}.", "LVC.full", "take a break", None),
        ("We {made} some {progress}.", "LVC.full", "make progress", None),
        ("The race {took} {place} in May.", "VID", "take place", None),
        ("Robots {took} the {place} of workers.", "VID", "take the place of", "of"),
        ("She {took} her {place}.", "VID", "take one's place", None),
        ("We {did} two {audits}.", "LVC.full", "do an audit", None),
        ("We {ran} two {rollbacks}.", "LVC.full", "run a rollback", None),
        ("I {kept} my {chin} {up}.", "VID", "keep one's chin up", None),
        ("I {stole} her {thunder}.", "VID", "steal someone's thunder", None),
        ("I {stole} the boss's {thunder}.", "VID", "steal someone's thunder", None),
    ],
)
def test_english(english_host, marked, category, headword, preposition):
    assert read_headword(annotate_text(english_host, marked, category)) == (headword, preposition)


@pytest.mark.parametrize(
    ("marked", "category", "headword", "preposition"),
    [
        ("Wir {trafen} zwei {Entscheidungen}.", "LVC.full", "eine Entscheidung treffen", None),
        ("Er {hielt} zwei {Vorträge}.", "LVC.full", "einen Vortrag halten", None),
        ("Gestern {gab} {es} Kuchen.", "VID", "es gibt", None),
        ("Sie hat am Kurs {teilgenommen}.", "VPC.full", "teilnehmen an", "am"),
        ("Sie hat am Montag {teilgenommen}.", "VPC.full", "teilnehmen", None),
        ("Ich {freue} {mich} darauf.", "IRV", "sich freuen auf", "darauf"),
        ("Wir {stellen} es {zur} {Verfügung}.", "LVC.full", "zur Verfügung stellen", None),
    ],
)
def test_german(german_host, marked, category, headword, preposition):
    assert read_headword(annotate_text(german_host, marked, category)) == (headword, preposition)


@pytest.mark.parametrize(
    ("language", "words", "members", "category", "expected"),
    [
        ("fr", "Il/il/PRON/2/expl y/y/PRON/2/expl avait/avoir/VERB/2/ROOT", (0, 1, 2), "VID",
         ("il y a", None)),
        ("fr", "pris/prendre/VERB/0/ROOT des/un/DET/2/det décisions/décision/NOUN/0/obj", (0, 2),
         "LVC.full", ("prendre une décision", None)),
        ("fr", "fait/faire/VERB/0/ROOT face/face/NOUN/0/obj au/au/ADP/3/case vent/vent/NOUN/0/obl",
         (0, 1), "VID", ("faire face à", "au")),
        ("de", "Es/es/PRON/1/ep regnete/regnen/VERB/1/ROOT Bindfäden/Bindfaden/NOUN/1/oa",
         (0, 1, 2), "VID", ("es regnet Bindfäden", None)),
        ("pl", "podjął/podjąć/VERB/0/ROOT decyzję/decyzja/NOUN/0/obj", (0, 1), "LVC.full",
         ("podjąć decyzję", None)),
        ("pl", "Cieszę/cieszyć/VERB/0/ROOT się/się/PRON/0/expl z/z/ADP/3/case "
         "tego/to/PRON/0/obl:arg", (0, 1), "IRV", ("cieszyć się z", "z")),
    ],
)  # fmt: skip
def test_given_trees(language, words, members, category, expected):
    doc = build_parsed_doc(spacy.blank(language).vocab, words)
    write_spans(doc, [Expression(members, category)])
    assert read_headword(doc) == expected


def test_head_is_the_verb_where_the_root_is_the_noun(english_host):
    doc = annotate_text(english_host, "I regret the {decision} we {made}.", "LVC.full")
    (span,) = doc.spans["vmwe"]
    assert (span.root.text, span._.vmwe_head.text) == ("decision", "made")
