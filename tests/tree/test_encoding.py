import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.corpus.docs import to_doc
from spacy_vmwe.expression import Expression
from spacy_vmwe.lang import relations as labels
from spacy_vmwe.tree.encoding import count_recoverable


def get_recovered(tree, expressions, encoding="coordinated"):
    """`tree` is `head/relation` for each word; an expression is members, perhaps with a label."""
    heads, relations = zip(*(word.split("/") for word in tree.split()), strict=True)
    labelled = [
        Expression(*e) if isinstance(e[-1], str) else Expression(e, "X") for e in expressions
    ]
    return count_recoverable(list(map(int, heads)), relations, labelled, encoding, labels)


@given(st.data(), st.integers(1, 12))
def test_single_expression_survives_extended_encoding(data, size):
    heads = [0] + [data.draw(st.integers(0, word - 1)) for word in range(1, size)]
    members = data.draw(st.sets(st.integers(0, size - 1), min_size=1))
    expression = Expression(tuple(sorted(members)), "X")
    assert count_recoverable(heads, ["dep"] * size, [expression], "extended", labels) == 1


@pytest.mark.parametrize(
    ("expressions", "basic", "extended"),
    [
        ([(1,)], 0, 1),
        ([(0, 2)], 0, 1),
        ([(0, 1), (2, 3)], 2, 2),
        ([((0, 1), "A"), ((1, 2), "B")], 2, 2),
        ([(0, 1), (1, 2)], 0, 0),
    ],
    ids=["single word", "disconnected", "neighbours", "across categories", "within a category"],
)
def test_paper_encodings_recover_expected_expressions(expressions, basic, extended):
    chain = "0/root 0/dep 1/dep 2/dep"
    assert get_recovered(chain, expressions, "basic") == basic
    assert get_recovered(chain, expressions, "extended") == extended


@pytest.mark.parametrize(
    ("tree", "expressions"),
    [
        ("0/root 0/obj 3/cc 1/conj", [(0, 1), (0, 3)]),
        ("0/root 0/dobj 1/conj 2/cc 2/conj", [(0, 1), (0, 2), (0, 4)]),
        ("0/ROOT 0/oa 1/cd 2/cj", [(0, 1), (0, 3)]),
        ("0/root 2/cc 0/conj 0/obj", [(0, 3), (2, 3)]),
        ("0/root 2/case 0/obl 4/case 2/conj", [(0, 1, 2), (0, 3, 4)]),
        ("0/root 0/conj 0/obj 2/conj", [(0, 2), (0, 3), (1, 2), (1, 3)]),
        ("0/root 0/obj 3/cc 1/conj", [(0, 1, 2, 3)]),
        ("1/expl 1/root 1/conj", [(0, 2)]),
        ("0/ROOT 0/svp 1/cd 0/svp", [(0, 1), (0, 3)]),
    ],
    ids=[
        "nouns",
        "chained",
        "TIGER",
        "verbs",
        "own-case",
        "both",
        "frozen",
        "second-only",
        "particles",
    ],
)
def test_coordination(tree, expressions):
    assert get_recovered(tree, expressions) == len(expressions)


@pytest.mark.parametrize("language", ["DE", "FR", "PL", "EN"])
def test_coverage_of_real_corpora(shared_data, language):
    recovered = total = 0
    vocab = Vocab()
    for sentence in read_cupt(shared_data / "parseme-1.1" / language / "test.cupt"):
        if sentence.expressions:
            doc = to_doc(sentence, vocab)
            heads, relations = [t.head.i for t in doc], [t.dep_ for t in doc]
            recovered += count_recoverable(
                heads, relations, sentence.expressions, "coordinated", labels
            )
            total += len(sentence.expressions)
    assert recovered / total >= 0.98
