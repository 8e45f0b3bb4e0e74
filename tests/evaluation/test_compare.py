import json

import numpy as np
import pytest

from spacy_vmwe.evaluation.significance import compare

RIGHT, NOTHING, WRONG = "a=1:X b=1 c", "a b c", "a=1:X b c=1"


def test_published_irish_p_values(vmwe, shared_data):
    names = ("Seen2Seen", "MTLB-STRUCT", "Seen2Unseen")
    systems = [shared_data / f"systems/GA.{name}.cupt" for name in names]
    result = vmwe("compare", "--gold", shared_data / "parseme-1.2/GA/test.cupt", *systems, "--json")
    rows = {(row["better"], row["worse"]): row for row in json.loads(result.stdout)["comparisons"]}
    assert rows["GA.MTLB-STRUCT", "GA.Seen2Seen"]["p_value"] == pytest.approx(0.13, abs=0.012)
    assert rows["GA.Seen2Unseen", "GA.Seen2Seen"]["p_value"] == pytest.approx(0.016, abs=0.004)
    assert [row["significant"] for row in rows.values()] == [False, True, False]


def test_bootstrap_agrees_with_per_sentence_sampling(cupt):
    random = np.random.default_rng(1)
    choices = random.choice(3, (2, 80), p=[0.5, 0.3, 0.2])
    systems = {
        name: cupt(name, *np.array([RIGHT, NOTHING, WRONG])[row])
        for name, row in zip("ab", choices, strict=True)
    }
    [result] = compare(cupt("gold", *[RIGHT] * 80), systems)
    drawn = choices[:, random.integers(80, size=(20_000, 80))]
    f = 2 * (drawn == 0).sum(2) / ((drawn != 1).sum(2) + 80)
    differences = f[0] - f[1] if result.better == "a" else f[1] - f[0]
    assert result.p_value == pytest.approx(np.mean(differences > 2 * result.difference), abs=0.02)
    interval = np.quantile(differences, [0.025, 0.975])
    assert [result.low, result.high] == pytest.approx(interval, abs=0.01)


def test_identical_systems_are_never_significant(vmwe, cupt):
    gold, pred = cupt("gold", *[RIGHT] * 9), cupt("pred", *[RIGHT, NOTHING, WRONG] * 3)
    result = vmwe("compare", "--gold", gold, pred, pred, "--train", gold, "--measure=all", "--json")
    rows = json.loads(result.stdout)["comparisons"]
    assert len(rows) == 12
    assert {(row["p_value"], row["significant"]) for row in rows} == {(1, False)}


@pytest.mark.parametrize(("size", "verdict"), [(4, "| no (too few cases) |"), (5, "| yes ")])
def test_small_sample_is_not_significant(vmwe, cupt, size, verdict):
    gold, empty = cupt("gold", *[RIGHT] * size), cupt("a|b", *[NOTHING] * size)
    table = vmwe("compare", "--gold", gold, empty, gold).stdout
    assert verdict in table and r"| gold | a\|b |" in table


def test_result_depends_on_seed_but_not_on_other_systems(cupt):
    gold = cupt("gold", *[RIGHT] * 30)
    a, b = cupt("a", *[RIGHT, RIGHT, WRONG] * 10), cupt("b", *[WRONG, RIGHT] * 15)
    [alone] = compare(gold, {"a": a, "b": b})
    assert alone in compare(gold, {"gold": gold, "b": b, "a": a}, measures=["all"])
    assert compare(gold, {"a": a, "b": b}, seed=1)[0].p_value != alone.p_value


@pytest.mark.parametrize(
    ("name", "measure", "score"),
    [
        ("tok-based", "Tok-based F", 0.6),
        ("X: Tok-based R", "X: Tok-based R", 0.5),
        ("continuous p", "Continuous: MWE-based P", 1),
    ],
)
def test_measures_are_selected_by_name(cupt, name, measure, score):
    gold, pred = cupt("gold", *[RIGHT] * 3), cupt("pred", RIGHT, WRONG, NOTHING)
    [result] = compare(gold, {"gold": gold, "pred": pred}, measures=[name])
    assert (result.measure, result.worse_score) == (measure, pytest.approx(score))


@pytest.mark.parametrize(
    ("systems", "option", "message"),
    [
        (1, "--seed=0", "two systems"),
        (2, "--draws=0", "draws must be"),
        (2, "--measure=Unseen-in-train", "need training files"),
    ],
)
def test_invalid_requests_are_rejected(vmwe, cupt, systems, option, message):
    gold = cupt("gold", RIGHT)
    result = vmwe("compare", "--gold", gold, *[gold] * systems, option)
    assert result.exit_code == 1 and message in result.stderr


def test_holm_multiplies_the_smallest_p_value(vmwe, cupt):
    gold = cupt("gold.cupt", *["a=1:X b=1"] * 20)
    systems = [cupt(f"{n}.cupt", *["a=1:X b=1"] * n, *["a b"] * (20 - n)) for n in (10, 11, 12)]

    def get_p_values(*options):
        result = json.loads(vmwe("compare", "--gold", gold, *systems, "--json", *options).stdout)
        return sorted(row["p_value"] for row in result["comparisons"])

    assert get_p_values("--holm")[0] == pytest.approx(3 * get_p_values()[0])
