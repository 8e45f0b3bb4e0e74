"""The English and German bundled models, from raw text."""

import pytest

from spacy_vmwe.pipeline.manifests import get_manifest
from spacy_vmwe.spans import read_expressions
from workflows.bundled.measure import score_predictions
from workflows.labels.docs import annotate_doc
from workflows.labels.standoff import read_split


def find_expressions(nlp, text):
    doc = nlp(text)
    return [(" ".join(t.text for t in s._.vmwe_tokens), s.label_) for s in doc.spans["vmwe"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Why did the club call the race off?", [("call off", "VPC.full")]),
        ("Switch off the printer tonight.", [("Switch off", "VPC.full")]),
        ("An odd decision was made on Friday.", [("decision made", "LVC.full")]),
        ("Her cousin spilled the beans.", [("spilled the beans", "VID")]),
        ("The two mayors finally buried the hatchet.", [("buried the hatchet", "VID")]),
        ("The village relies on one well.", [("relies on", "IAV")]),
        (
            "The cook took a nap and made a suggestion.",
            [("took nap", "LVC.full"), ("made suggestion", "LVC.full")],
        ),
        ("ok so the club called the race off lol", [("called off", "VPC.full")]),
        ("The goats walked up the track.", []),
        ("The clerk took a stapler.", []),
        ("They rented a run-down cottage.", []),
    ],
)
def test_english_raw_text(english, text, expected):
    assert find_expressions(english, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ruf deinen Onkel morgen an!", [("Ruf an", "VPC.full")]),
        ("Der Bäcker ist früh aufgestanden.", [("aufgestanden", "VPC.full")]),
        ("Wir haben die Nachbarn eingeladen.", [("eingeladen", "VPC.full")]),
        ("Ich freue mich auf das Konzert.", [("freue mich", "IRV")]),
        ("Der Rat traf eine Entscheidung.", [("traf Entscheidung", "LVC.full")]),
        ("Der Postbote stand vor dem Tor.", []),
    ],
)
def test_german_raw_text(german, text, expected):
    assert find_expressions(german, text) == expected


@pytest.mark.parametrize(("language", "pipeline"), [("en", "english"), ("de", "german")])
def test_card_score_on_real_text_is_reproduced(request, shared_data, language, pipeline):
    nlp = request.getfixturevalue(pipeline)
    sentences = read_split(language, "test", shared_data)
    docs = list(nlp.pipe((sentence.text for sentence in sentences), disable=["ner"]))
    predicted = [read_expressions(doc) for doc in docs]
    gold = [annotate_doc(doc, s.labels) for doc, s in zip(docs, sentences, strict=True)]
    expected = get_manifest(language).get_score(language, "real")
    assert score_predictions(gold, predicted, "real", "").f == pytest.approx(expected.f, abs=0.015)


@pytest.mark.parametrize("language", ["en", "de"])
def test_no_source_is_non_commercial(language):
    assert not get_manifest(language).is_non_commercial
