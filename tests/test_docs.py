"""The manual's examples run and print what their comments say, and its links resolve."""

import re
from importlib.metadata import distribution

import pytest
from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?<!<!-- not run -->\n)```python\n(.*?)```", re.DOTALL)
STATED_OUTPUT = re.compile(r"print\(.*\)  # (.*)")


def read_examples(page):
    return BLOCK.findall(page.read_text("utf-8"))


@pytest.mark.parametrize("page", [*filter(read_examples, PAGES)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    (tmp_path / "assets").symlink_to(ROOT / "assets")
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in read_examples(page):
        exec(code, names)
        printed = capsys.readouterr().out.splitlines()
        if stated := STATED_OUTPUT.findall(code):
            assert printed == stated


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if heading else [""]
        assert heading in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_every_registered_name_loads_and_is_in_the_api_page():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    for point in distribution("spacy-vmwe").entry_points:
        assert callable(point.load())
        if point.name.startswith("spacy_vmwe."):
            assert f"`{point.name.split('.')[1]}`" in page
