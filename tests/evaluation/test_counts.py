from itertools import permutations

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

from spacy_vmwe.errors import VmweError
from spacy_vmwe.evaluation.counts import count_link_matches, count_token_matches, score_expressions
from spacy_vmwe.evaluation.scorer import score_examples
from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans

VOCAB = spacy.blank("en").vocab
word_sets = st.sets(st.integers(0, 7), min_size=1, max_size=5).map(lambda s: tuple(sorted(s)))
sentences = st.sets(word_sets, max_size=4)


def doc(words, *expressions):
    made = Doc(VOCAB, words=words.split("|"))
    write_spans(made, [Expression(*expression) for expression in expressions])
    return made


def test_matching_is_not_greedy():
    assert count_token_matches({(1, 2, 3, 4, 5), (6, 7)}, {(1, 2, 3, 6, 7), (4, 5)}) == (4, 7, 4, 7)


@settings(max_examples=300)
@given(sentences, sentences)
def test_matching_equals_brute_force(gold, predicted):
    best = max(
        sum(len(set(a) & set(b)) for a, b in zip(gold, order, strict=False))
        for order in permutations([*predicted, *[()] * (4 - len(predicted))])
    )
    assert count_token_matches(gold, predicted).correct == best


def test_link_numerators_differ():
    assert count_link_matches({(1, 2, 3)}, {(1, 3)}) == (1, 1, 0, 2)


def test_words_annotated_twice_count_once():
    gold = [[Expression((0, 1), "VID"), Expression((0, 1), "IRV")], [Expression((2,), "VID")]]
    counts = score_expressions(gold, [[Expression((0, 1), "MVC")], []])
    assert (counts.precision, counts.recall, counts.f) == (1, 0.5, pytest.approx(2 / 3))


def test_incorrect_members_within_correct_span_do_not_count():
    words = "took|a|long|walk|,|gave|up"
    gold = doc(words, ((0, 3), "LVC"), ((5, 6), "VPC"))
    predicted = doc(words, ((0, 1, 3), "LVC"), ((5, 6), "VPC"))
    scorer = spacy.registry.scorers.get("spacy_vmwe.scorer.v1")()
    assert scorer([Example(predicted, gold)]) == {
        "spans_vmwe_p": 0.5,
        "spans_vmwe_r": 0.5,
        "spans_vmwe_f": 0.5,
        "spans_vmwe_token_f": pytest.approx(8 / 9),
        "spans_vmwe_per_type": {"LVC": dict.fromkeys("prf", 0), "VPC": dict.fromkeys("prf", 1)},
    }


@pytest.mark.parametrize(("members", "f"), [((3, 4, 5, 7), 1), ((3, 7), 0)])
def test_different_tokenizations_are_compared_by_characters(members, f):
    gold = doc("50 000|cross-check|it|out", ((1, 3), "VPC"))
    predicted = doc("50|000|\n|cross|-|check|it|out", (members, "VPC"))
    assert score_examples([Example(predicted, gold)])["spans_vmwe_f"] == f


def test_different_text_is_rejected():
    with pytest.raises(VmweError, match="not that of its reference"):
        score_examples([Example(doc("gave|up"), doc("gives|up", ((0, 1), "VPC")))])


def test_unannotated_references_give_no_score():
    example = Example(doc("gave|up", ((0, 1), "VPC")), Doc(VOCAB, words=["gave", "up"]))
    assert set(score_examples([example]).values()) == {None}
