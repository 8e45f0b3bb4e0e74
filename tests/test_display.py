import html as html_module
import re
import sys
from types import SimpleNamespace

import pytest
import spacy

from spacy_vmwe.display import render
from spacy_vmwe.errors import VmweError
from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans


def build_tagged_doc(text, *expressions, lang="en"):
    doc = spacy.blank(lang)(text)
    write_spans(doc, [Expression(*expression) for expression in expressions])
    return doc


def get_marks(html):
    return re.findall(r"<mark[^>]*>([^<]*)</mark><sup[^>]*>([^<]*)", html)


def get_texts(html, css_class):
    elements = re.findall(rf'<div class="{css_class}"[^>]*>(.*?)</div>', html, re.DOTALL)
    return [html_module.unescape(re.sub(r"<sup.*?</sup>|<[^>]*>", "", e)) for e in elements]


def test_members_are_marked_and_gaps_are_not():
    html = render(build_tagged_doc("She gave the whole plan up.", ((1, 5), "VPC.full")))
    assert get_marks(html) == [("gave", "1"), ("up", "1")]


def test_text_keeps_its_spacing():
    text = "“Don't,” she said (twice),  and\ngave up!"
    assert get_texts(render(build_tagged_doc(text, ((14, 15), "VPC.full"))), "vmwe-text") == [text]


def test_legend_has_headword_and_category_name(english):
    [legend] = get_texts(render(english("We took a break.")), "vmwe-legend")
    assert legend == "1 take a break light-verb construction (LVC.full)"


def test_adjacent_members_share_a_mark_and_overlaps_have_both_numbers():
    doc = build_tagged_doc("It gave up the ghost", ((1, 2), "VPC.full"), ((1, 2, 3, 4), "VID"))
    assert get_marks(render(doc)) == [("gave up", "1,2"), ("the ghost", "2")]


def test_text_and_labels_are_escaped():
    doc = build_tagged_doc("x", ((0,), "<img src=x>"))
    doc[0].lemma_ = '"><script>'
    html = render([doc, build_tagged_doc("<b>bold</b> & {braces}")], page=True)
    assert not re.search("<(img|script|b>bold)", html) and "&lt;img src=x&gt;" in html
    assert html.startswith("<!DOCTYPE html>") and 'charset="utf-8"' in html


def test_expression_across_two_rows():
    html = render(build_tagged_doc("word " * 300, ((199, 200), "VID")))
    assert len(get_texts(html, "vmwe-text")) == 2 and get_marks(html) == [("word", "1")] * 2


def test_right_to_left_and_empty_docs():
    assert "direction: rtl" in render(build_tagged_doc("שלום", lang="he"))
    assert get_marks(render(build_tagged_doc(""))) == []


def test_untagged_doc_is_rejected():
    with pytest.raises(VmweError, match="run vmwe_tree"):
        render(spacy.blank("en")("She gave up."))


def test_render_displays_in_notebook(monkeypatch):
    shown = []
    monkeypatch.setitem(
        sys.modules, "IPython.display", SimpleNamespace(HTML=str, display=shown.append)
    )
    assert render(build_tagged_doc("gave up", ((0, 1), "VPC.full")), jupyter=True) is None
    assert get_marks(shown[0]) == [("gave up", "1")]
