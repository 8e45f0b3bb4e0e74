import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from spacy_vmwe.expression import Expression
from spacy_vmwe.tree.crf import TreeCRF
from spacy_vmwe.tree.decoding import (
    decode_best_components,
    decode_best_labelling,
    decode_probable_components,
)
from spacy_vmwe.tree.encoding import encode, find_allowed_cells
from spacy_vmwe.tree.forest import Forest
from spacy_vmwe.tree.objectives import OBJECTIVES


def make_random_case(size, seed):
    """Shuffled words in one or more trees, with scores for two categories."""
    rng = np.random.default_rng(seed)
    names = rng.permutation(size)
    heads = np.empty(size, dtype=int)
    for i, word in enumerate(names):
        heads[word] = word if i == 0 or rng.random() < 0.1 else names[rng.integers(i)]
    return Forest(heads), rng.normal(0, 1.5, (size, 2, 9))


cases = st.builds(make_random_case, st.integers(1, 5), st.integers(0, 10**6))


def enumerate_labellings(forest, scores, constrained):
    """Yield the score, cells and components of every labelling of one category."""
    parents, words = forest.parents.tolist(), range(len(forest))
    arc_values = [(0, 1) if parent >= 0 else (0,) for parent in parents]
    for bits, arcs in itertools.product(
        itertools.product((0, 1), repeat=len(forest)), itertools.product(*arc_values)
    ):
        degrees = [arcs[i] + sum(arcs[k] for k in words if parents[k] == i) for i in words]
        if constrained and any(not bits[i] and degrees[i] == 1 for i in words):
            continue
        cells = [4 * arcs[i] + 2 * (parents[i] >= 0 and bits[parents[i]]) + bits[i] for i in words]
        score = sum(bits[i] * scores[i, 8] + (parents[i] >= 0) * scores[i, cells[i]] for i in words)
        components = {}
        for word in filter(bits.__getitem__, words):
            top = word
            while arcs[top]:
                top = parents[top]
            components[top] = (*components.get(top, ()), word)
        yield score, cells, components


def enumerate_component_probabilities(forest, scores):
    labellings = list(enumerate_labellings(forest, scores, True))
    log_z = logsumexp([score for score, _, _ in labellings])
    probabilities = Counter()
    for score, _, components in labellings:
        for component in components.items():
            probabilities[component] += np.exp(score - log_z)
    return probabilities


@given(cases, st.booleans())
def test_inference_agrees_with_enumeration(case, constrained):
    forest, scores = case
    crf = TreeCRF(forest, scores, constrained=constrained)
    for category in range(2):
        labellings = list(enumerate_labellings(forest, scores[:, category], constrained))
        log_z = logsumexp([score for score, _, _ in labellings])
        marginals = np.zeros((len(forest), 8))
        for score, cells, _ in labellings:
            marginals[np.arange(len(forest)), cells] += np.exp(score - log_z)
        assert crf.log_partition[category] == pytest.approx(log_z)
        assert crf.marginals[:, category] == pytest.approx(marginals)
        assert crf.membership[:, category] == pytest.approx(marginals[:, 1::2].sum(axis=1))
        assert (
            decode_best_labelling(crf)[:, category].tolist()
            == max(labellings, key=lambda x: x[0])[1]
        )


@given(cases, st.sampled_from([0.05, 0.2, 0.5]))
def test_components_have_exact_probability(case, threshold):
    forest, scores = case
    crf = TreeCRF(forest, scores[:, :1])
    exact = enumerate_component_probabilities(forest, scores[:, 0])
    by_members = {members: p for (_, members), p in exact.items()}
    for members, _, probability in decode_best_components(crf, 0):
        assert probability == pytest.approx(by_members[members])

    expected, tops, used_cells = {}, set(), set()
    for (top, members), probability in exact.most_common():
        if probability >= threshold and top not in tops and used_cells.isdisjoint(members):
            expected[members] = probability
            used_cells.update(members)
        tops.add(top)
    actual = {members: p for members, _, p in decode_probable_components(crf, threshold)}
    assert actual == pytest.approx(expected)


@pytest.mark.parametrize("objective", OBJECTIVES.values())
@given(cases, st.booleans())
def test_gradient_agrees_with_finite_differences(objective, case, constrained):
    forest, scores = case
    gold = decode_best_labelling(TreeCRF(forest, -scores))
    direction = np.random.default_rng(0).normal(size=scores.shape)

    def compute_loss(step):
        return objective(TreeCRF(forest, scores + step * direction, constrained=constrained), gold)

    slope = (compute_loss(1e-6)[0] - compute_loss(-1e-6)[0]) / 2e-6
    assert (compute_loss(0)[1] * direction).sum() == pytest.approx(slope, abs=1e-5)


def draw_partial_annotation(data, forest, encoding):
    """Return the gold members, their cells, the unknown words and the allowed cells."""
    words = st.sets(st.integers(0, len(forest) - 1))
    members, unknown = sorted(data.draw(words)), data.draw(words)
    members = tuple(word for word in members if forest.roots[word] == forest.roots[members[0]])
    gold = encode(forest, [Expression(members, "X")] if members else [], ["X"], encoding)
    mask = np.isin(np.arange(len(forest)), list(unknown))[:, None]
    return members, gold, unknown, find_allowed_cells(forest, gold, mask, encoding)


@given(cases, st.data())
def test_partial_likelihood_sums_over_consistent_labellings(case, data):
    forest, scores = case[0], case[1][:, :1]
    members, gold, unknown, allowed = draw_partial_annotation(data, forest, "extended")
    labellings = list(enumerate_labellings(forest, scores[:, 0], True))
    consistent = [  # The gold expression is there, and any other has only unknown members.
        (score, cells, components)
        for score, cells, components in labellings
        if (not members or members in components.values())
        and all(other == members or unknown.issuperset(other) for other in components.values())
    ]
    expected_loss, expected_marginals = 0, np.zeros((len(forest), 1, 8))
    for sign, subset in ((1, labellings), (-1, consistent)):
        log_z = logsumexp([score for score, _, _ in subset])
        expected_loss += sign * log_z
        for score, cells, _ in subset:
            expected_marginals[np.arange(len(forest)), 0, cells] += sign * np.exp(score - log_z)
    crf = TreeCRF(forest, scores)
    loss, gradient = OBJECTIVES["likelihood"](crf, gold, allowed)
    assert loss == pytest.approx(expected_loss, abs=1e-9)
    assert gradient == pytest.approx(crf.compute_score_gradient(expected_marginals), abs=1e-9)


@pytest.mark.parametrize("objective", OBJECTIVES.values())
@given(cases, st.data(), st.sampled_from(["basic", "extended"]), st.booleans())
def test_partial_gradient_agrees_with_finite_differences(
    objective, case, data, encoding, constrained
):
    forest, scores = case[0], case[1][:, :1]
    _, gold, _, allowed = draw_partial_annotation(data, forest, encoding)
    direction = np.random.default_rng(0).normal(size=scores.shape)

    def compute_loss(step):
        crf = TreeCRF(forest, scores + step * direction, constrained=constrained)
        return objective(crf, gold, allowed)

    assert np.take_along_axis(allowed, gold[..., None], axis=-1).all()
    slope = (compute_loss(1e-6)[0] - compute_loss(-1e-6)[0]) / 2e-6
    assert (compute_loss(0)[1] * direction).sum() == pytest.approx(slope, abs=1e-5)


@pytest.mark.parametrize("objective", OBJECTIVES.values())
@given(st.integers(0, 10**6), st.sampled_from([7, 15, 70]), st.booleans())
def test_gradient_stays_bounded_for_extreme_scores(objective, seed, std, constrained):
    forest, scores = make_random_case(30, seed)
    gold = decode_best_labelling(TreeCRF(forest, -scores))
    crf = TreeCRF(forest, (std * scores).astype("float32"), constrained=constrained)
    assert np.abs(objective(crf, gold)[1]).max() <= len(forest)


def make_chain(*arcs, node=0.0):
    """Each word heads the next. An arc's scores are for (head, dependent) = 00, 01, 10, 11."""
    scores = np.zeros((len(arcs) + 1, 1, 9))
    scores[1:, 0, 4:8] = arcs
    scores[..., 8] = node
    return Forest([0, *range(len(arcs))]), scores


POLISH = make_chain([-1, -1, -1, 0], [-1, -1, -1, 1])
FRENCH = make_chain([0, -1, 1, -1], [0, 1, -1, -1])


@pytest.mark.parametrize(
    ("case", "free", "constrained", "best"),
    [
        (POLISH, 3.203314, 2.906364, [[(0, 1, 2)], [(1, 2)], [(0,), (1, 2)]]),
        (make_chain([-1, -1, -1, 0.5], [-1, -1, -1, 1]), 3.329109, 3.061100, [[(0, 1, 2)]]),
        (FRENCH, 3.693447, 2.832973, [[(0, 2)]]),
        (make_chain([0, -1, 1, -1], node=-0.25), 1.915564, 1.220022, [[]]),
    ],
)
def test_worked_examples_of_the_paper(case, free, constrained, best):
    assert TreeCRF(*case, constrained=False).log_partition[0] == pytest.approx(free, abs=1e-6)
    assert TreeCRF(*case).log_partition[0] == pytest.approx(constrained, abs=1e-6)
    assert [component.members for component in decode_best_components(TreeCRF(*case), 0)] in best


def test_worked_marginals_and_dangling_arc():
    polish, french = (TreeCRF(*case, constrained=False).marginals for case in (POLISH, FRENCH))
    assert polish[1:, 0, 7] == pytest.approx([0.206637, 0.371937], abs=1e-6)
    assert french[1, 0, 6] == pytest.approx(0.386827, abs=1e-6)
    dangling = TreeCRF(*make_chain([0, -1, 1, -1], node=-0.25), constrained=False)
    assert decode_best_labelling(dangling)[:, 0].tolist() == [1, 6]


@pytest.mark.parametrize("heads", [[0] * 10_000, [0, *range(9_999)]], ids=["star", "chain"])
@pytest.mark.parametrize("std", [3, 1000])
def test_large_trees_and_scores_stay_finite(heads, std):
    scores = np.random.default_rng(0).normal(0, std, (10_000, 2, 9)).astype("float32")
    crf = TreeCRF(Forest(heads), scores)
    assert np.isfinite(crf.marginals).all() and np.isfinite(crf.log_partition).all()
    actual = decode_probable_components(crf, 0.3)
    assert actual and all(0.3 <= component.probability <= 1 for component in actual)


def test_cycle_becomes_roots():
    assert Forest([1, 0, 0]).parents.tolist() == [-1, -1, 0]
