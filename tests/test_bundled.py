"""Every model in `weights/`, discovered by its manifest."""

import json

import pytest
import spacy
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_vmwe.corpus.docbin import read_docs
from spacy_vmwe.errors import VmweError
from spacy_vmwe.pipeline.expression_list import list_expressions
from spacy_vmwe.pipeline.manifests import get_manifest, list_manifests
from spacy_vmwe.pipeline.serialization import BUNDLED
from workflows.bundled.cards import generate_documents
from workflows.bundled.measure import compute_score

LANGUAGES = sorted(path.name for path in BUNDLED.glob("??"))
MIN_EVERYDAY_F = 0.8


@pytest.fixture(scope="module")
def pipes():
    return {lang: spacy.blank(lang).add_pipe("vmwe_tree") for lang in LANGUAGES}


def predict_member_texts(pipe, doc):
    (expressions,) = pipe.predict([doc])
    return [(" ".join(doc[i].text for i in e.members), e.category) for e in expressions]


def build_tree(pipe, rows):
    """A Doc from words written as form/lemma/tag/head/relation, with heads counted from 1."""
    forms, lemmas, tags, heads, deps = zip(*(row.split("/") for row in rows.split()), strict=True)
    heads = [int(head) - 1 if head != "0" else i for i, head in enumerate(heads)]
    return Doc(pipe.vocab, forms, lemmas=list(lemmas), pos=list(tags), heads=heads, deps=list(deps))


def test_each_model_has_a_manifest_with_sources_and_scores():
    manifests = list_manifests()
    assert {m.name for m in manifests} == {p.name for p in BUNDLED.iterdir() if p.is_dir()}
    for manifest in manifests:
        assert manifest.scores and all(s.credit and s.terms for s in manifest.sources)


def test_cards_and_readme_are_generated_from_the_manifests():
    for path, expected in generate_documents().items():
        assert path.read_text("utf-8") == expected, "run python -m workflows.bundled.cards"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_small_model_is_under_3_mb(lang):
    assert sum(path.stat().st_size for path in (BUNDLED / lang).iterdir()) < 3_000_000


@pytest.mark.parametrize("lang", LANGUAGES)
def test_f_on_the_everyday_sentences(pipes, lang):
    docs = list(read_docs(ROOT / f"tests/fixtures/everyday/{lang}.spacy", pipes[lang].vocab))
    actual = compute_score(pipes[lang], docs, "everyday", "")
    expected = get_manifest(lang).get_score(lang, "everyday")
    assert actual.expression_count > 50 and actual.f >= MIN_EVERYDAY_F
    assert expected is None or actual.f >= expected.f - 0.02


def test_models_command_lists_languages_and_terms(vmwe):
    rows = {line.split("|")[3].strip(): line for line in vmwe("models").output.splitlines()[::-1]}
    assert rows.keys() >= set(LANGUAGES)
    assert "Non-commercial" in rows["it"] and "Non-commercial" not in rows["sv"]
    assert vmwe("models", "sv").output == (BUNDLED / "sv/README.md").read_text("utf-8")
    assert json.loads(vmwe("models", "sv", "--json").output)["languages"] == ["sv"]


def test_models_command_searches_the_lexicon(vmwe):
    header, *rows = vmwe("models", "fr", "--search", "Décision prenez").output.splitlines()
    assert header == "lemma\tcategory\toccurrences"
    assert ["prendre décision", "LVC.full"] in [row.split("\t")[:2] for row in rows]
    records = json.loads(vmwe("models", "fr", "--category", "lvc", "--json").output)
    assert {record["category"] for record in records} == {"LVC.full", "LVC.cause"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["../en"], "choose from de, "),
        (["--lexicon"], "needs a model name"),
        (["fr", "--category", "VPC"], "choose from IRV, "),
    ],
)
def test_models_command_rejects_invalid_arguments(vmwe, arguments, message):
    result = vmwe("models", *arguments)
    assert result.exit_code == 1 and message in result.output


@pytest.mark.parametrize(
    ("lang", "search", "expected"),
    [
        ("es", "quejar", "quejarse"),
        ("nl", "geven op", "opgeven"),
        ("fr", "s’évanouir", "s'évanouir"),
    ],
)
def test_search_finds_the_parts_of_a_joined_word(lang, search, expected):
    assert expected in [expression.lemma for expression in list_expressions(lang, search)]


def test_unknown_model_name_raises():
    with pytest.raises(VmweError, match="no bundled model 'xx'"):
        list_expressions("xx")


@pytest.mark.parametrize(
    ("lang", "rows", "expected"),
    [
        (
            "en",
            "We/we/PRON/2/nsubj took/take/VERB/0/root costs/cost/NOUN/2/obj into/into/ADP/5/case "
            "account/account/NOUN/2/obl",
            ("took into account", "VID"),
        ),
        (
            "de",
            "Er/er/PRON/2/nsubj gibt/geben/VERB/0/root nie/nie/ADV/2/advmod "
            "auf/auf/ADP/2/compound:prt",
            ("gibt auf", "VPC.full"),
        ),
        (
            "fr",
            "Elle/elle/PRON/2/nsubj prend/prendre/VERB/0/ROOT une/un/DET/4/det "
            "décision/décision/NOUN/2/obj",
            ("prend décision", "LVC.full"),
        ),
        (
            "pl",
            "Podjąłem/podjąć/VERB/0/ROOT trudną/trudny/ADJ/3/amod decyzję/decyzja/NOUN/1/obj",
            ("Podjąłem decyzję", "LVC.full"),
        ),
    ],
)
def test_ud_trees(pipes, lang, rows, expected):
    assert predict_member_texts(pipes[lang], build_tree(pipes[lang], rows)) == [expected]


@pytest.mark.parametrize("lemma", ["podjąć być", "podjąć by być"])
def test_polish_lemmas_with_clitics(pipes, lemma):
    doc = build_tree(pipes["pl"], "Podjąłbym/_/VERB/0/ROOT decyzję/decyzja/NOUN/1/obj")
    doc[0].lemma_ = lemma
    assert [span._.vmwe_lemma for span in pipes["pl"](doc).spans["vmwe"]] == ["podjąć decyzja"]


@given(
    st.sampled_from(["expl:comp", "expl:pass", "expl:pv", "expl", "obj", "iobj"]),
    st.sampled_from(["se", "soi", "lui"]),
    st.sampled_from(["PRON", "PART"]),
)
def test_reflexives_are_detected_under_any_host_labels(pipes, relation, lemma, tag):
    french = f"Il/il/PRON/3/nsubj se/{lemma}/PRON/3/{relation} souvient/souvenir/VERB/0/ROOT"
    polish = f"Anna/Anna/PROPN/2/nsubj boi/bać/VERB/0/ROOT się/siebie/{tag}/2/{relation}"
    assert predict_member_texts(pipes["fr"], build_tree(pipes["fr"], french)) == [
        ("se souvient", "IRV")
    ]
    assert predict_member_texts(pipes["pl"], build_tree(pipes["pl"], polish)) == [
        ("boi się", "IRV")
    ]
