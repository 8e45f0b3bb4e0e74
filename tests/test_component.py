import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from helpers import ROOT, SAMPLE, build_parsed_doc, get_member_texts
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import load_config

from spacy_vmwe.errors import VmweError
from spacy_vmwe.pipeline.factory import DEFAULT_MODEL
from spacy_vmwe.spans import read_expressions
from spacy_vmwe.training.readers import create_parsed_corpus_reader, read_docs

TEXT = "The rain was heavy. She gave the plan up.  We made a quick decision. I took a nap."


def assert_same_expressions(docs, others):
    for doc, other in zip(docs, others, strict=True):
        actual, expected = read_expressions(doc), read_expressions(other)
        assert [e[:2] for e in actual] == [e[:2] for e in expected]
        assert [e.score for e in actual] == pytest.approx([e.score for e in expected], abs=0.0011)


def test_spans_and_extensions(english):
    doc = english(TEXT)
    assert get_member_texts(doc) == ["gave up", "made decision", "took nap"]
    span = doc.spans["vmwe"][0]
    assert (span.text, span.label_, span._.vmwe_lemma) == (
        "gave the plan up",
        "VPC.full",
        "give up",
    )
    assert 0.5 < span._.vmwe_score <= 1
    assert doc.spans["vmwe"].attrs["scores"] == [s._.vmwe_score for s in doc.spans["vmwe"]]
    assert [token._.vmwes for token in span] == [[span], [], [], [span]]


@pytest.mark.parametrize(
    "round_trip",
    [
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)),
        lambda doc: Doc(doc.vocab).from_json(doc.to_json()),
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: Doc.from_docs([doc, doc[:3].as_doc()]),
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ],
    ids=["DocBin", "JSON", "bytes", "from_docs", "pickle"],
)
def test_spans_survive_serialization(english, round_trip):
    doc = english(TEXT)
    assert read_expressions(round_trip(doc)) == read_expressions(doc) != []


def test_results_are_independent_of_batch_order_thread_and_process(english):
    texts = [doc.text for doc in read_docs(SAMPLE / "test.cupt", english)]
    docs = list(english.pipe(texts))
    assert sum(len(doc.spans["vmwe"]) for doc in docs) > 10
    component = english.get_pipe("vmwe_tree")

    def copy_docs():
        return [doc.copy() for doc in docs]

    assert_same_expressions(docs, map(component, copy_docs()))
    assert_same_expressions(docs[::-1], component.pipe(copy_docs()[::-1], batch_size=7))
    with ThreadPoolExecutor(4) as pool:
        assert_same_expressions(docs, pool.map(english.create_pipe("vmwe_tree"), copy_docs()))
    assert_same_expressions(docs, english.pipe(texts, n_process=2, batch_size=5))
    assert_same_expressions(docs, pickle.loads(pickle.dumps(component)).pipe(copy_docs()))


def test_first_use_inside_a_memory_zone():
    nlp = spacy.blank("en")
    nlp.add_pipe("vmwe_tree")
    for noun in ("zorbing", "zorbing", "quuxing"):
        with nlp.memory_zone():
            words = (
                f"I/I/PRON/1/nsubj gave/give/VERB/1/ROOT up/up/ADP/1/prt {noun}/{noun}/NOUN/1/dobj"
            )
            doc = nlp(build_parsed_doc(nlp.vocab, words))
            assert [span.label_ for span in doc.spans["vmwe"]] == ["VPC.full"]


def test_running_twice_and_two_span_keys(english):
    doc = english(TEXT)
    once = get_member_texts(doc)
    assert get_member_texts(english.get_pipe("vmwe_tree")(doc)) == once
    english.create_pipe("vmwe_tree", config={"spans_key": "strict", "threshold": 1.0})(doc)
    assert (get_member_texts(doc), get_member_texts(doc, "strict")) == (once, [])


def test_threshold_trades_precision_for_recall(english):
    docs = list(english.pipe(doc.text for doc in read_docs(SAMPLE / "train.cupt", english)))
    results = []
    for threshold in (0.05, 0.5, 0.95):
        component = english.create_pipe("vmwe_tree", config={"threshold": threshold})
        results.append({(i, e) for i, doc in enumerate(component.predict(docs)) for e in doc})
        assert all(expression.score >= threshold for _, expression in results[-1])
    assert results[0] > results[1] > results[2]


def test_merged_tokens(english):
    doc = english("She gave the old plan up in New York, and then we all went home.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:5])
    assert (
        get_member_texts(doc) == get_member_texts(english.get_pipe("vmwe_tree")(doc)) == ["gave up"]
    )


@pytest.mark.parametrize("text", ["", " ", "\n\t\n", "👩‍👩‍👧 é́ ‮שלום مرحبا", "\x00"])
def test_degenerate_text_has_no_expressions(english, text):
    docs = list(english.pipe([text, "They gave up.", text]))
    assert [get_member_texts(doc) for doc in docs] == [[], ["gave up"], []]
    assert get_member_texts(english(text)) == []


@pytest.mark.parametrize("shape", ["chain", "star"])
def test_long_sentence_of_lexicon_words_with_unknown_tags(english, shape):
    size = 10_000
    words = ["give", "up"] * (size // 2)
    heads = [0] * size if shape == "star" else [0, *range(size - 1)]
    pos, deps = ["VERB", ""] * (size // 2), ["no-such-relation", "prt"] * (size // 2)
    doc = Doc(
        english.vocab, words, lemmas=words, pos=pos, tags=["?"] * size, heads=heads, deps=deps
    )
    component = english.create_pipe("vmwe_tree", config={"threshold": 0})
    component.add_expressions(["give up"])
    with pytest.warns(UserWarning, match="another annotation scheme"):
        (expressions,) = component.predict([doc])
    assert expressions and all(0 < e.score <= 1 for e in expressions)


def test_mismatched_tree_scheme_warns(sample_model, english_host):
    component = spacy.load(sample_model).get_pipe("vmwe_tree")
    doc = english_host("In the morning he gave his coat to the man at the door of the inn. " * 20)
    with pytest.warns(UserWarning, match="another annotation scheme.*pobj"):
        component(doc)


def test_doc_of_a_million_characters(english):
    part = english(TEXT + " ")
    copies = 1_000_000 // len(part.text)
    array = part.to_array(names := ["LEMMA", "POS", "DEP", "HEAD"])
    doc = Doc(
        part.vocab, [t.text for t in part] * copies, [bool(t.whitespace_) for t in part] * copies
    )
    doc.from_array(names, array[list(range(len(part))) * copies])
    assert get_member_texts(english.get_pipe("vmwe_tree")(doc)) == get_member_texts(part) * copies


def test_errors_are_actionable(english):
    nlp = spacy.blank("en")
    nlp.add_pipe("vmwe_tree")
    with pytest.raises(VmweError, match="needs a dependency parse"):
        nlp("They gave up.")
    with pytest.raises(VmweError, match="lemmatizer"):
        english("They gave up.", disable=["lemmatizer"])
    with pytest.raises(VmweError, match="no training example has"):
        nlp.initialize(lambda: [Example(nlp.make_doc("Hi"), nlp.make_doc("Hi"))])
    finnish = spacy.blank("fi")
    finnish.add_pipe("vmwe_tree")
    with pytest.raises(
        VmweError, match="no weights for the language 'fi'.*vmwe_tree_trf.*lexicon_only"
    ):
        finnish("Hei")
    for setting in ({"threshold": 5.0}, {"decoder": "beam"}):
        with pytest.raises(VmweError, match=next(iter(setting))):
            nlp.create_pipe("vmwe_tree", config=setting)


def test_model_learns_sample(sample_model):
    nlp = spacy.load(sample_model)
    scores = nlp.evaluate(list(create_parsed_corpus_reader(SAMPLE / "test.cupt")(nlp)))
    assert scores["spans_vmwe_f"] > 0.7


def test_bundled_weights_resume_training():
    nlp = spacy.blank("en")
    nlp.add_pipe("vmwe_tree")
    examples = list(create_parsed_corpus_reader(SAMPLE / "train.cupt")(nlp))
    optimizer = nlp.resume_training()
    losses = [nlp.update(examples, sgd=optimizer)["vmwe_tree"] for _ in range(5)]
    assert losses[-1] < losses[0]


def test_example_without_span_group_has_zero_gradient(sample_model):
    nlp = spacy.load(sample_model)
    doc = next(create_parsed_corpus_reader(SAMPLE / "train.cupt")(nlp)).predicted
    component = nlp.get_pipe("vmwe_tree")
    component.update([Example(doc, doc)])
    layers = [layer for layer in component.model.walk() if layer.grad_names]
    assert layers and not any(x.get_grad(name).any() for x in layers for name in x.grad_names)


def test_default_config_equals_factory_default():
    config = load_config(ROOT / "configs" / "default.cfg", interpolate=True)
    assert config["components"]["vmwe_tree"]["model"] == DEFAULT_MODEL
