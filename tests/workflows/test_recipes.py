"""The workflow of the bundled models, on the English sample corpus."""

import json
import shutil
import subprocess
import sys

import pytest
import spacy
from helpers import ROOT, SAMPLE, build_parsed_doc, get_member_texts
from hypothesis import given
from hypothesis import strategies as st

from spacy_vmwe.corpus.cupt import read_cupt, write_cupt
from spacy_vmwe.corpus.deduplication import SentenceSet
from spacy_vmwe.corpus.docbin import read_docs, write_docs
from spacy_vmwe.errors import InputError, VmweError
from spacy_vmwe.expression import Expression
from spacy_vmwe.lang import get_language_rules
from spacy_vmwe.pipeline.expression_list import list_expressions
from spacy_vmwe.pipeline.manifests import Manifest, Source, get_manifest, write_manifest
from spacy_vmwe.pipeline.serialization import BUNDLED
from spacy_vmwe.spans import read_expressions, write_spans
from spacy_vmwe.training.lexicon_reader import read_lexicon
from workflows.bundled.braces import parse_example
from workflows.bundled.cards import write_documents
from workflows.bundled.corpus_recipe import CorpusRecipe
from workflows.bundled.forms import filter_aliases
from workflows.bundled.inflection import Usage
from workflows.bundled.measure import measure_model
from workflows.bundled.paths import Paths
from workflows.bundled.prepare import prepare_data
from workflows.bundled.recipes import get_recipe_class, list_languages
from workflows.bundled.selection import EntryIndex, select_by_priority
from workflows.bundled.stand_in import train_host
from workflows.bundled.train import train_model
from workflows.bundled.variation import PronounLabels, vary_annotation, vary_typography
from workflows.bundled.wordlists import convert_headwords, read_headwords

EVERYDAY = "The pilot {took|1:LVC.full} a {nap|1}."
EXCLUDED = "The ferry set off at dawn."
RAW = "The baker took a long holiday."
LEXICON = """# A comment.
= chicken out | VPC.full
The diver {chickened} {out} again.
= take nap | LVC.full
THE PILOT {took} a {nap}!
"""


class SampleRecipe(CorpusRecipe):
    language = "en"
    corpus = "corpus"
    host_package = "en_core_web_sm"
    raw_sources = ("raw.txt",)
    epochs, min_steps = 4, 1
    config_overrides = {"training.batcher.size": 100}


def read_texts(recipe, pattern):
    paths = recipe.directory.glob(f"{pattern}.spacy")
    return [doc.text.strip() for path in paths for doc in read_docs(path, recipe.vocab)]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory, english_host):
    """A prepared recipe, each of whose sources contains sentences that must not be trained on."""
    root = tmp_path_factory.mktemp("recipe")
    paths = Paths(*(root / n for n in ("data", "build", "hosts", "weights", "fixtures", "assets")))
    corpus = shutil.copytree(SAMPLE, paths.data / "corpus")
    leaked = [next(read_cupt(corpus / f"{split}.cupt")) for split in ("dev", "test")]
    write_cupt([*read_cupt(corpus / "train.cupt"), *leaked], corpus / "train.cupt")
    files = {
        paths.data / "raw.txt": "\n".join([RAW, EXCLUDED, leaked[1].text.upper()]),
        paths.build / "exclude.txt": EXCLUDED,
        paths.build / "en/train/stale.spacy": "",
        paths.assets / "everyday/en.txt": EVERYDAY,
        paths.assets / "lexicon/en/entries.txt": LEXICON,
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    taught = [english_host(text) for text in ("We gave in and had a chat.", EXCLUDED)]
    write_spans(taught[0], [Expression((1, 2), "VPC.full", 0.95), Expression((4, 6), "VID", 0.4)])
    write_docs(taught, paths.build / "en/teacher/text.spacy")
    recipe = SampleRecipe(paths)
    recipe.host.nlp = english_host
    prepare_data(recipe)
    return recipe


def test_dev_and_test_sentences_are_removed_from_training_and_raw_sets(recipe):
    held_out = SentenceSet([*read_texts(recipe, "dev/*"), *read_texts(recipe, "test/*"), EXCLUDED])
    texts = read_texts(recipe, "train/*")
    assert len(texts) > 100 and "The pilot took a nap." in held_out
    assert [text for text in texts if text in held_out] == []
    assert read_texts(recipe, "raw/*") == [RAW]


def test_uncertain_teacher_labels_become_unknown_words(recipe):
    (doc,) = read_docs(recipe.directory / "train/teacher-text.spacy", recipe.vocab)
    assert read_expressions(doc) == [Expression((1, 2), "VPC.full")]
    assert [span.text for span in doc.spans["vmwe_unknown"]] == ["had", "chat"]


def test_second_prepare_uses_the_cache_and_writes_the_same_files(recipe):
    def read_files():
        paths = [*recipe.directory.glob("train/*.spacy"), recipe.directory / "lexicon.txt"]
        return {path: path.read_bytes() for path in paths}

    expected, second = read_files(), SampleRecipe(recipe.paths)
    second.host.nlp = None
    prepare_data(second)
    assert read_files() == expected


def test_cached_parse_equals_the_hosts(recipe, english_host):
    text = "Don't  give up,\nthey said."
    attributes = ["ORTH", "SPACY", "LEMMA", "POS", "TAG", "HEAD", "DEP", "SENT_START"]
    for doc in recipe.host.parse_texts([text, text]):
        assert doc.to_array(attributes).tolist() == english_host(text).to_array(attributes).tolist()


def test_training_and_measuring_write_a_usable_model(recipe, english_host):
    weights = recipe.paths.weights
    sources = [Source("Sample", "This project", ["CC BY-NC 4.0"])]
    write_manifest(Manifest("en", "Sample", "vmwe_tree", ["en"], ["UD"], "host", sources), weights)
    train_model(recipe)
    measure_model(recipe)
    write_documents(weights)
    component = spacy.blank("en", vocab=english_host.vocab).add_pipe("vmwe_tree")
    doc = component.from_disk(weights / "en")(english_host("Her brother chickened out."))
    assert get_member_texts(doc) == ["chickened out"]
    tuned = json.loads((recipe.directory / "tuning/model-last/vmwe_tree/cfg").read_bytes())
    assert component.cfg["threshold"] == tuned["threshold"]
    score = get_manifest("en", weights).get_score("en", "ud")
    card = (weights / "en/README.md").read_text("utf-8")
    assert score.f > 0.5 and f"{100 * score.f:.1f}" in card and "non-commercial" in card
    assert [e.lemma for e in list_expressions("en", "chicken", directory=weights)] == [
        "chicken out"
    ]
    assert (recipe.paths.fixtures / "en.spacy").exists()


def test_stand_in_host_is_trained_without_dev_and_test_sentences(recipe):
    class StandInRecipe(SampleRecipe):
        host_package, host_steps = None, 1

    stand_in = StandInRecipe(recipe.paths)
    train_host(stand_in)
    held_out = SentenceSet([*recipe.read_split("dev"), *recipe.read_split("test")])
    assert not any(s in held_out for s in read_cupt(recipe.paths.hosts / "en/train.cupt"))
    assert next(stand_in.host.parse_texts([RAW])).has_annotation("DEP")


def test_project_file_runs_a_step(tmp_path):
    """The `host` step has nothing to do for a stand-in that exists."""
    (tmp_path / "sv").mkdir()
    (tmp_path / "sv/done").touch()
    command = [sys.executable, "-m", "spacy", "project", "run", "host", ROOT / "workflows/bundled"]
    result = subprocess.run([*command, "--vars.lang=sv", f"--vars.hosts={tmp_path}"])
    assert result.returncode == 0


def test_each_small_model_has_a_recipe():
    assert list_languages() == sorted(path.name for path in BUNDLED.glob("??"))
    assert all(get_recipe_class(code).language == code for code in list_languages())
    with pytest.raises(VmweError, match="choose from de, "):
        get_recipe_class("xx")


@pytest.mark.parametrize(
    ("language", "rows", "expected"),
    [
        ("es", "1:Voy 2-3:al 2:a 3:el 4:mar", "Voy al mar"),
        ("it", "1:Lava- 2:ti 3-4:all' 3:a 4:l' 5:alba 6:!", "Lavati all'alba!"),
    ],
)
def test_corrupt_corpus_text_is_rebuilt_from_the_tokens(language, rows, expected, tmp_path):
    recipe = get_recipe_class(language)(Paths(tmp_path, tmp_path, tmp_path))
    lines = ["# global.columns = ID FORM PARSEME:MWE", "# text = corrupt"]
    lines += [row.replace(":", "\t") + "\t*" for row in rows.split()]
    (tmp_path / recipe.corpus).mkdir(parents=True)
    (tmp_path / recipe.corpus / "test.cupt").write_text("\n".join(lines) + "\n\n")
    assert [sentence.text for sentence in recipe.read_split("test")] == [expected]


def test_lexicon_reader_reads_entries_and_locates_errors(tmp_path):
    (tmp_path / "a.txt").write_text(LEXICON.replace("\n", "\r\n"), "utf-8-sig")
    expected = [(("chicken", "out"), "VPC.full"), (("take", "nap"), "LVC.full")]
    assert read_lexicon(tmp_path) == expected
    for line in ("= give up", "give up | VID", "= give, up | VID", "="):
        (tmp_path / "b.txt").write_text(f"\n{line}\n")
        with pytest.raises(InputError, match="b.txt:2"):
            read_lexicon(tmp_path)


@given(st.text("abc' ", min_size=1).map(lambda text: f"X{text}"), st.sampled_from(["", ".", "?"]))
def test_typography_keeps_the_members(filler, ending):
    example = parse_example(f"{filler} {{s'en|1:VID}} {filler} {{va|1}}{ending}")
    varied = vary_typography(example, ["— {}", "« {} », dit-elle."])
    ((_, ranges),) = varied.expressions
    assert [varied.text[a:b].replace("’", "'") for a, b in ranges] == ["s'en", "va"]


def test_annotation_varies_for_object_pronouns_only():
    vocab = spacy.blank("fr").vocab
    words = "Nous/nous/PRON/2/nsubj nous/nous/PRON/2/obj taisons/taire/VERB/2/ROOT"
    docs = [build_parsed_doc(vocab, words) for _ in range(50)]
    docs = list(vary_annotation(docs, [PronounLabels("nous", "expl iobj", "se =")]))
    assert {doc[0].dep_ for doc in docs} == {"nsubj"}
    assert {doc[1].dep_ for doc in docs} == {"obj", "expl", "iobj"}
    assert {doc[1].lemma_ for doc in docs} == {"nous", "se"}


@given(st.lists(st.text("ab ", max_size=12), unique=True), st.integers(0, 20))
def test_selection_respects_the_limit_and_the_priority(texts, limit):
    selected = select_by_priority(texts, str, len, limit)
    assert sum(len(text.split()) for text in selected) <= limit
    dropped = set(texts) - set(selected)
    assert all(len(kept) >= len(other) for kept in selected for other in dropped)


def test_entry_index_needs_all_words_nearby():
    index = EntryIndex([("take", "nap"), ("take", "walk")])
    assert index.find_entries(["nap", "to", "take"]) == [{"take", "nap"}]
    assert index.find_entries(["take", *"x" * 9, "nap"]) == []


@pytest.fixture
def french_usage():
    usage = Usage(get_language_rules("fr"))
    words = "fait/faire/VERB/0/ROOT suis/être/AUX/0/aux de/de/ADP/0/case vite/vite/ADV/0/advmod"
    usage.count_tokens([build_parsed_doc(spacy.blank("fr").vocab, words)] * 10)
    return usage


def test_dictionary_headwords_are_filtered_and_categorized(tmp_path, french_usage):
    rows = [
        ("faire sieste", "headword"),
        ("faire le poireau", "headword"),
        ("faire vite", "headword"),
        ("faire la vaisselle", "translation"),
        ("chaise longue", "headword"),
    ]
    path = tmp_path / "fr.tsv"
    path.write_text("".join(f"{a}\t{b}\n" for a, b in [("expression", "entry_type"), *rows]))
    entries = convert_headwords(read_headwords([path]), get_language_rules("fr"), french_usage)
    assert list(entries) == [(("faire", "le", "poireau"), "VID"), (("faire", "sieste"), "LVC.full")]


def test_aliases_do_not_override_frequent_forms_or_other_words(french_usage):
    aliases = {"suis": "suivre", "suivez": "suivre", "suite": "suivre", "allons": "aller"}
    kept = filter_aliases(aliases, {"suivre", "suite"}, french_usage, get_language_rules("fr"))
    assert kept == {"suivez": "suivre"}
