"""The extensions, their survival in serialization, and retokenizing."""

import gc
import pickle
import weakref

import pytest
import spacy
from helpers import get_member_texts
from hypothesis import given
from hypothesis import strategies as st
from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc, DocBin, Span

from spacy_vmwe.expression import CitedExpression, Expression
from spacy_vmwe.pipeline.merge import merge_vmwes
from spacy_vmwe.spans import read_expressions, repair_spans, write_spans

TEXT = "A quick decision was made, we came up with a plan and spun two servers up."
EXPRESSIONS = [
    Expression((2, 4), "LVC.full", 0.5),
    Expression((7, 8), "VPC.full", 0.75),
    CitedExpression.create(Expression((13, 16), "VPC.full"), "to spin sth up"),
]
EXPECTED = [
    ("make decision", "make a decision", "made", None, 0.5),
    ("come up", "come up with", "came", "with", 0.75),
    ("spin up", "to spin sth up", "spun", None, 1.0),
]


@pytest.fixture
def doc(english_host):
    doc = english_host(TEXT)
    write_spans(doc, EXPRESSIONS)
    return doc


def read_extensions(doc):
    names = ("lemma", "headword", "head", "preposition", "score")
    rows = [[span._.get(f"vmwe_{name}") for name in names] for span in doc.spans["vmwe"]]
    return [tuple(getattr(value, "text", value) for value in row) for row in rows]


@pytest.mark.parametrize(
    "round_trip",
    [
        lambda doc: doc,
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)),
        lambda doc: Doc(spacy.blank("en").vocab).from_json(doc.to_json()),
        lambda doc: Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
        lambda doc: Doc.from_docs([Doc(doc.vocab, ["Hello"]), doc], exclude=["tensor"]),
    ],
)
def test_extensions_survive_serialization(doc, round_trip):
    assert doc[7]._.vmwe_lemmas == ["come up"]
    copy = round_trip(doc)
    assert read_extensions(copy) == EXPECTED
    assert [token._.vmwe_lemmas for token in copy if token.text == "up"] == [
        ["come up"],
        ["spin up"],
    ]


def test_kb_id_has_the_released_format(doc):
    assert [span.kb_id_ for span in doc.spans["vmwe"]][:2] == ["0:8,13:17@0.5", "0:4,5:7@0.75"]


def test_given_headword_survives_remapping(doc):
    expression = pickle.loads(pickle.dumps(read_expressions(doc)[2]))._replace(score=0.25)
    assert (expression, expression.headword) == (((13, 16), "VPC.full", 0.25), "to spin sth up")


def test_span_that_is_no_expression_has_no_values(doc):
    for span in (doc[:], Span(doc, 0, 3, "PERSON", kb_id="Q1")):
        assert span._.vmwe_tokens == []
        for name in ("lemma", "score", "head", "headword", "preposition"):
            assert span._.get(f"vmwe_{name}") is None
    assert Span(doc, 7, 9, "VPC.full")._.vmwe_lemma == "come up"


def test_matchers_refer_to_expressions(doc):
    pattern = {"_": {"vmwe_lemmas": {"INTERSECTS": ["spin up"]}}, "POS": "VERB"}
    matcher = Matcher(doc.vocab)
    matcher.add("spin", [[pattern]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["spun"]
    tree_matcher = DependencyMatcher(doc.vocab)
    child = {"LEFT_ID": "v", "REL_OP": ">", "RIGHT_ID": "o", "RIGHT_ATTRS": {"DEP": "dobj"}}
    tree_matcher.add("spin", [[{"RIGHT_ID": "v", "RIGHT_ATTRS": pattern}, child]])
    assert [doc[indices[1]].text for _, indices in tree_matcher(doc)] == ["servers"]


def test_token_lookup_follows_changes_to_the_groups(doc):
    assert len(doc[7]._.vmwes) == 1
    write_spans(doc, [Expression((7, 8, 9), "IAV")], "other")
    assert [span.label_ for span in doc[7]._.vmwes] == ["VPC.full", "IAV"]
    doc.spans["other"][0] = doc.spans["vmwe"][0]
    assert [span.label_ for span in doc[7]._.vmwes] == ["VPC.full"]
    del doc.spans["vmwe"]
    assert doc[7]._.vmwes == []


def test_token_lookup_does_not_keep_the_doc_alive(english_host):
    doc = english_host.make_doc("give up")
    write_spans(doc, [Expression((0, 1), "VPC.full")])
    assert doc[0]._.vmwe_lemmas == ["give up"]
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def test_merge_vmwes(english_host, doc):
    doc.spans["other"] = [Span(doc, 14, 18, "X", span_id="servers")]
    english_host.create_pipe("merge_vmwes")(doc)
    merged = doc[7]
    assert (merged.text, merged.lemma_, merged.pos_) == ("came up", "come up", "VERB")
    assert [span.text for span in doc.spans["vmwe"]] == [
        "decision was made",
        "came up",
        "spun two servers up",
    ]
    assert [(span.text, span.id_) for span in doc.spans["other"]] == [
        ("two servers up.", "servers")
    ]
    assert read_extensions(doc)[1] == ("come up", "come up with", "came up", "with", 0.75)
    assert doc.spans["vmwe"].attrs["scores"] == [0.5, 0.75, 1.0]


MEMBER_SETS = st.sets(st.integers(0, 16), min_size=1, max_size=3)
CONTINUOUS_SETS = st.integers(0, 14).map(lambda start: {start, start + 1, start + 2})


@given(st.lists(MEMBER_SETS | CONTINUOUS_SETS, max_size=5))
def test_merging_keeps_every_expression(parsed, member_sets):
    doc = parsed.copy()
    write_spans(doc, [Expression(tuple(sorted(members)), "VID") for members in member_sets])
    expected = [(span._.vmwe_lemma, span._.vmwe_headword) for span in doc.spans["vmwe"]]
    offsets = [[token.idx for token in span._.vmwe_tokens] for span in doc.spans["vmwe"]]
    doc = Doc(doc.vocab).from_bytes(merge_vmwes(merge_vmwes(doc)).to_bytes())
    assert doc.text == TEXT
    assert [(span._.vmwe_lemma, span._.vmwe_headword) for span in doc.spans["vmwe"]] == expected
    for span, starts in zip(doc.spans["vmwe"], offsets, strict=True):
        tokens = span._.vmwe_tokens
        assert (tokens[0].i, tokens[-1].i + 1) == (span.start, span.end)
        assert all(any(t.idx <= start < t.idx + len(t) for t in tokens) for start in starts)


@pytest.fixture(scope="module")
def parsed(english_host):
    return english_host(TEXT)


def test_repair_after_merging_noun_chunks(english_host):
    doc = english_host("The two old men spilled the beans and made a very quick decision")
    write_spans(doc, [Expression((4, 5, 6), "VID"), Expression((8, 12), "LVC.full")])
    repair_spans(english_host.create_pipe("merge_noun_chunks")(doc))
    assert get_member_texts(doc) == ["spilled the beans", "made a very quick decision"]
    assert [span._.vmwe_lemma for span in doc.spans["vmwe"]] == ["spill the beans", "make decision"]


def test_repair_after_splitting(english_host):
    doc = english_host("Theyall gave up")
    write_spans(doc, [Expression((1, 2), "VPC.full")])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["They", "all"], heads=[doc[1], (doc[0], 0)])
    assert [span.text for span in repair_spans(doc).spans["vmwe"]] == ["gave up"]


@pytest.mark.parametrize(
    ("label", "word"),
    [
        ("VID", "idiom"),
        ("IVPC.semi", "particle"),
        ("NV.LVC.full", "nominal"),
        ("AdpID", "adposition"),
    ],
)
def test_explain_knows_categories(label, word):
    assert word in spacy.explain(label)


def test_extensions_survive_multiprocessing():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("vmwe_tree").add_expressions(["to spin sth up"])
    nlp.add_pipe("merge_vmwes")
    expected = read_extensions(nlp(TEXT))
    assert [row[1] for row in expected][-2:] == ["come up with", "to spin sth up"]
    assert [read_extensions(doc) for doc in nlp.pipe([TEXT] * 2, n_process=2)] == [expected] * 2
