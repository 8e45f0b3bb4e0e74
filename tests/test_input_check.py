"""Warnings about input that the weights were not trained for."""

import warnings

import pytest
import spacy
from helpers import ROOT

from spacy_vmwe.pipeline.bundled import list_bundled_languages
from workflows.bundled.braces import read_examples


def read_everyday_texts(language):
    return [x.text for x in read_examples([ROOT / "assets" / "everyday" / f"{language}.txt"])]


@pytest.mark.parametrize("host", ["english_host", "german_host"])
def test_disabled_tok2vec_warns(request, host):
    nlp = request.getfixturevalue(host)
    docs = nlp.pipe(read_everyday_texts(nlp.lang)[:30], disable=["tok2vec"])
    with pytest.warns(UserWarning, match="not real parses.*tok2vec"):
        nlp.create_pipe("vmwe_tree").predict(docs)


def test_text_of_another_language_warns(english_host):
    docs = english_host.pipe(read_everyday_texts("de")[:30])
    with pytest.warns(UserWarning, match=r"does not look like the language.*\(en\)"):
        english_host.create_pipe("vmwe_tree").predict(docs)


def test_pipeline_of_another_language_warns(sample_model, german_host):
    component = german_host.create_pipe("vmwe_tree").from_disk(sample_model / "vmwe_tree")
    with pytest.warns(UserWarning, match="trained on en and not on the pipeline's language 'de'"):
        component(german_host("Er gab auf."))


@pytest.mark.parametrize("language", list_bundled_languages())
def test_ordinary_text_does_not_warn(language):
    nlp = spacy.blank(language)
    path = ROOT / "tests" / "fixtures" / "everyday" / f"{language}.spacy"
    docs = list(spacy.tokens.DocBin().from_disk(path).get_docs(nlp.vocab))
    with warnings.catch_warnings(action="error", category=UserWarning):
        for start in (0, 30, 60):
            assert any(nlp.create_pipe("vmwe_tree").predict(docs[start:]))
