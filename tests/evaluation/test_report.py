import csv
import html
import json
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.evaluation.analysis import (
    CATEGORY,
    CORRECT,
    GAP,
    analyse,
    count_by_trait,
    count_confusions,
    get_tree_shape,
)
from spacy_vmwe.evaluation.scores import evaluate
from spacy_vmwe.expression import Expression

MARKUP = "</script><img/src≡x/onerror≡document.title≡1><!--"
GOLD = [
    "she^2 gave~give^0=1:VPC the^4 plan^2 up^2=1",
    "he took=1:LVC a walk=1",
    "it rained",
    "spill=1:VID the=1 beans=1",
    "let=1:VID go=1",
    f"{MARKUP}=1:{MARKUP.replace('≡', '')} here=1",
    "IBM לקחה=1:LVC אתמול החלטה=1 חשובה",
]
PREDICTED = [
    "she gave~give=1:VPC the plan up=1",
    "he took a walk",
    "it=1:VID rained=1",
    "spill=1:VID the beans=1",
    "let=1:MVC go=1",
    f"{MARKUP} here",
    "IBM לקחה אתמול החלטה חשובה",
]
# What a reader does with the page, and what they then see.
VISIT = """
const all = (query) => [...document.querySelectorAll(query)];
const shown = () => all("article > .note").map((note) => +note.textContent.split(" ")[1]);
const text = (query) => all(query).map((node) => node.textContent);
const follow = (link) => new Promise((done) => {
  addEventListener("hashchange", done, { once: true });
  link.click();
});
const choose = (name, value) => {
  const field = document.forms[0].elements[name];
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
};
(async () => {
  const seen = { atFirst: shown(), outcomes: {} };
  for (const outcome of ["correct", "missed", "spurious", "partial", "wrong category"]) {
    choose("outcome", outcome);
    seen.outcomes[outcome] = shown();
  }
  await follow(all(".plot a").find((link) => link.textContent === "VPC"));
  seen.members = text(".gold .word.member");
  seen.gap = text(".gold .word.gap");
  const line = (query) => getComputedStyle(all(query)[0]).borderBottomStyle;
  seen.lines = [line(".word.member"), line(".word.gap")];
  const [gold, predicted] = all(".side").map((side) => side.getBoundingClientRect());
  seen.beside = gold.top === predicted.top && gold.right <= predicted.left + 1;
  await follow(all(".error a").find((link) => link.textContent.includes("script")));
  seen.markup = text(".gold .word.member");
  seen.images = document.images.length;
  await follow(all(".status a")[0]);
  choose("text", "ibm");
  seen.hebrew = all(".gold .word").map((word) => word.getBoundingClientRect().left);
  document.body.dataset.seen = JSON.stringify(seen);
})();
"""


def visit(page, script):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        pytest.skip("no chromium on PATH, so the report is not tested in a browser")
    text = page.read_text(encoding="utf-8")
    page.write_text(text.replace("</body>", f"<script>{script}</script></body>"), encoding="utf-8")
    options = [
        *("--headless", "--no-sandbox", "--disable-gpu", "--no-first-run"),
        *("--disable-background-networking", "--disable-component-update"),
        *("--window-size=1200,900", "--virtual-time-budget=5000", "--dump-dom"),
        f"--user-data-dir={page.parent / 'profile'}",
    ]
    dom = subprocess.check_output([browser, *options, page.as_uri()], encoding="utf-8", timeout=120)
    return json.loads(html.unescape(re.search(r'<body data-seen="([^"]*)"', dom)[1]))


@pytest.fixture
def page(vmwe, cupt, tmp_path):
    def write(gold, predicted):
        files = ["--gold", cupt("gold", *gold), "--pred", cupt("pred", *predicted)]
        assert vmwe("report", *files, "--output", tmp_path / "report.html").exit_code == 0
        return tmp_path / "report.html"

    return write


def test_page_renders_in_browser(page):
    seen = visit(page(GOLD, PREDICTED), VISIT)
    hebrew = seen.pop("hebrew")
    assert len(hebrew) == 3 and hebrew == sorted(hebrew, reverse=True)
    assert seen == {
        "atFirst": [2, 3, 4, 5, 6, 7],
        "outcomes": {
            "correct": [1],
            "missed": [2, 6, 7],
            "spurious": [3],
            "partial": [4],
            "wrong category": [5],
        },
        "members": ["gave", "up"],
        "gap": ["the", "plan"],
        "lines": ["solid", "dotted"],
        "beside": True,
        "markup": [MARKUP.replace("≡", "="), "here"],
        "images": 0,
    }


def test_sentences_are_paginated(page):
    script = """
    const button = document.getElementById("more"), sizes = [];
    const note = () => sizes.push([document.querySelectorAll("article").length, button.hidden]);
    note(), button.click(), note();
    document.body.dataset.seen = JSON.stringify(sizes);
    """
    assert visit(page(["a=1:X b=1"] * 50, ["a b"] * 50), script) == [[40, False], [50, True]]


@pytest.mark.parametrize("sentences", [(GOLD, PREDICTED), (["no expression"],) * 2])
def test_page_is_self_contained(page, sentences):
    text = page(*sentences).read_text(encoding="utf-8")
    assert "Frequent errors" in text and not re.search(r'<img|<link|href="[^#]|url\(', text)


def test_word_orders_of_one_expression_are_counted_together(cupt):
    gold = cupt("gold", "walk=1:LVC take=1", *["take=1:LVC walk=1"] * 2)
    analysed = analyse(evaluate(gold, gold))
    assert {expression.lemma for _, findings in analysed for expression in findings} == {
        "take walk"
    }


@pytest.mark.parametrize(
    ("words", "shape"),
    [
        ([3], "single word"),
        ([0, 1], "one arc"),
        ([0, 1, 2], "star"),
        ([0, 2, 3], "chain"),
        ([0, 1, 2, 3], "branching"),
        ([1, 2], "siblings"),
        ([0, 3], "disconnected"),
        ([1, 3], "disconnected"),
    ],
)
def test_tree_shapes(words, shape):
    assert get_tree_shape(set(words), [0, 0, 0, 2]) == shape


members = st.sets(st.integers(0, 3), min_size=1).map(lambda words: tuple(sorted(words)))
annotations = st.lists(st.builds(Expression, members, st.sampled_from("XY")), max_size=5)


@given(annotations, annotations)
def test_plots_agree_with_official_counts(gold, predicted):
    sentence = Sentence.from_columns({"FORM": list("abcd")})
    evaluation = evaluate([sentence.with_expressions(gold)], [sentence.with_expressions(predicted)])
    outcome_counts = count_by_trait(
        expression for _, findings in analyse(evaluation) for expression in findings
    )
    assert outcome_counts[GAP]["no gap"].get_counts() == evaluation.counts("Continuous")
    for category in evaluation.categories:
        assert outcome_counts[CATEGORY][category].get_counts([CORRECT]) == evaluation.counts(
            category
        )


def test_confusion_matrix_counts_categories_on_equal_members(cupt):
    analysed = analyse(evaluate(cupt("gold", *GOLD[:5]), cupt("pred", *PREDICTED[:5])))
    assert count_confusions([*findings for _, findings in analysed]) == {
        ("VPC", "VPC"): 1,
        ("VID", "MVC"): 1,
        ("LVC", "no match"): 1,
        ("VID", "no match"): 1,
        ("no match", "VID"): 2,
    }


def test_errors_are_exported_as_tsv(vmwe, cupt):
    gold = cupt("gold.cupt", "≡sum=1:VID up=1", "give=1:VPC up=1")
    predicted = cupt("a.cupt", "≡sum up", "give=1:VPC up=1")
    result = vmwe("report", "--gold", gold, "--pred", predicted, "--errors", "-")
    [row] = csv.DictReader(result.stdout.splitlines(), delimiter="\t")
    assert (row["system"], row["outcome"], row["positions"]) == ("a", "missed", "1 2")
    assert (row["words"], row["category"]) == ("'=sum up", "VID")


def test_two_systems_are_shown_side_by_side(vmwe, cupt, tmp_path):
    gold, page = cupt("gold", *GOLD[:3]), tmp_path / "report.html"
    files = ["--gold", gold, "--pred", cupt("a", *PREDICTED[:3]), "--versus", gold]
    assert vmwe("report", *files, "-o", page).exit_code == 0
    for text in ("1</b> correct in both", "1</b> correct only in B", "1</b> wrong only in A"):
        assert text in page.read_text("utf-8")
    script = """
    const field = document.forms[0].elements.agreement;
    field.value = "correct only in B";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    const columns = [...document.querySelectorAll(".side")];
    document.body.dataset.seen = JSON.stringify(columns.map((side) => [
      side.querySelector("h4").textContent, side.querySelectorAll(".finding").length,
    ]));
    """
    assert visit(page, script) == [["gold", 1], ["A", 0], ["B", 1]]
