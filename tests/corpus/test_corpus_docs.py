from collections import Counter

import pytest
import spacy
from corpus_samples import (
    HEADER,
    WALK,
    WIND,
    build_coded_sentence,
    format_rows,
    get_members,
    parse_text,
    save_text,
)
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_vmwe.corpus import docs, trees
from spacy_vmwe.corpus.cupt import format_cupt, read_cupt
from spacy_vmwe.corpus.docs import Alignment, from_doc, has_tree, host_docs, to_doc
from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.corpus.treebank import treebank_reader
from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans


def test_to_doc_has_tree_but_no_gold_labels(tmp_path):
    [sentence] = parse_text(tmp_path, WALK.replace("VERB\t_\t_", "VERB\tVBD\tTense=Past"))
    repairs = Counter()
    doc = to_doc(sentence, Vocab(), repairs)
    assert doc.text.strip() == sentence.text
    assert [token.head.i for token in doc] == [1, 1, 3, 1, 6, 6, 3, 1]
    assert (doc[1].lemma_, doc[1].pos_, doc[1].tag_, str(doc[1].morph)) == (
        ("take", "VERB", "VERB", "")
    )
    assert not (doc.spans or doc.user_data or repairs)


def test_invalid_tree_is_repaired_and_counted(tmp_path):
    table = """
        1 a _ Noun 0 root *
        2 b b X 0 root *
        3 c c X 13 obj *
        4 d d X - - *
        5 e e X 6 obj *
        6 f f X 5 obj *
    """
    repairs = Counter()
    doc = to_doc(parse_text(tmp_path, format_rows(table))[0], Vocab(), repairs)
    assert [token.head.i for token in doc] == [0, 0, 0, 0, 0, 4]
    assert (doc[0].lemma_, doc[0].pos_, doc[0].tag_, doc[3].dep_) == ("a", "", "Noun", "dep")
    once = (trees.EXTRA_ROOT, trees.CYCLE, trees.NO_RELATION, docs.NO_LEMMA, docs.UNKNOWN_TAG)
    assert repairs == {trees.BAD_HEAD: 2, **dict.fromkeys(once, 1)}
    assert docs.describe_repairs(repairs).startswith(f"{trees.BAD_HEAD}: 2; ")


def test_heads_resolve_within_restarted_id_run(tmp_path):
    table = "1 a a X 0 root *\n2 b b X 1 obj *\n1 c c X 2 obj *\n2 d d X 0 root *"
    [sentence] = parse_text(tmp_path, format_rows(table))
    assert [token.head.i for token in to_doc(sentence, Vocab())] == [0, 0, 3, 0]


def test_file_without_trees_is_read(tmp_path):
    bare, parsed = parse_text(tmp_path, format_rows("1 a a X _ _ *\n2 b b X _ _ *") + WALK)
    assert (has_tree(bare), has_tree(parsed)) == (False, True)
    assert len(list(to_doc(bare, Vocab()).sents)) == 1


@given(st.lists(st.sampled_from([*map(str, range(14)), "_"]), min_size=1, max_size=12))
def test_any_heads_give_one_tree(heads):
    doc = to_doc(Sentence.from_columns({"FORM": ["w"] * len(heads), "HEAD": heads}), Vocab())
    [root] = [token for token in doc if token.head == token]
    assert all(token == root or root.is_ancestor(token) for token in doc)
    assert len(list(doc.sents)) == 1


def test_official_irregular_files_give_one_tree_per_sentence(shared_data):
    vocab, repairs = Vocab(), Counter()
    for sentence in read_cupt(shared_data / "odd" / "TR" / "dev.cupt"):
        assert len(list(to_doc(sentence, vocab, repairs).sents)) == 1
    assert repairs[trees.BAD_HEAD] == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (WALK, [(1, 3), (1, 6)]),
        (build_coded_sentence("1:VID;2:VPC.full", "1", "1;2"), [(0, 1, 2), (0, 2)]),
    ],
    ids=["shared verb", "equal bounds"],
)
def test_overlapping_expressions_survive_doc_round_trip(tmp_path, text, expected):
    [sentence] = parse_text(tmp_path, text)
    doc = to_doc(sentence, Vocab())
    write_spans(doc, sentence.expressions)
    assert [tuple(t.i for t in span._.vmwe_tokens) for span in doc.spans["vmwe"]] == expected
    [back] = parse_text(tmp_path, "".join(format_cupt(from_doc(doc))))
    assert back.expressions == sentence.expressions


def test_whitespace_tokens_are_not_written(tmp_path, english_host):
    doc = english_host("She gave\n\tup.\n")
    write_spans(doc, [Expression((1, 3), "VPC.full")])
    text = "".join(format_cupt(from_doc(doc)))
    assert text.startswith(HEADER + "# source_sent_id = . . 1\n# text = She gave up.\n")
    assert [line.count("\t") for line in text.splitlines()[3:]] == [10, 10, 10, 10, 0]
    [sentence] = parse_text(tmp_path, text)
    assert (sentence.forms, get_members(sentence)) == (["She", "gave", "up", "."], [(1, 2)])
    assert sentence.column("HEAD") == ["2", "0", "2", "2"]
    assert [token.space_after for token in sentence.surface] == [True, True, False, True]


def test_sentences_that_an_expression_spans_are_merged():
    doc = Doc(Vocab(), words=list("abcdef"), sent_starts=[True, False] * 3)
    write_spans(doc, [Expression((1, 2), "A"), Expression((4, 5), "B")], "mine")
    actual = [(s.forms, get_members(s)) for s in from_doc(doc, "mine")]
    assert actual == [(list("abcd"), [(1, 2)]), (list("ef"), [(0, 1)])]


@pytest.mark.parametrize("text", ["", " \n\t "])
def test_doc_without_words_has_no_sentence(text):
    assert list(from_doc(spacy.blank("xx")(text))) == []


CONTRACTED = """
    # text = Il  tient   du miracle
    1 Il il PRON 2 nsubj *
    2 tient tenir VERB 0 root 1:VID
    3-4 du _ _ _ _ *
    3 de de ADP 5 case 1
    4 le le DET 5 det 1
    5 miracle miracle NOUN 2 obl 1
"""
CLITIC = """
    # text = Wczoraj miałem rację
    1 Wczoraj wczoraj ADV 2 advmod *
    2-3 miałem _ _ _ _ *
    2 miał mieć VERB 0 root 1:LVC.full
    3 em być AUX 2 aux *
    4 rację racja NOUN 2 obj 1
"""
RESPELLED = """
    # text = "Stop", he said, co-operating with us
    1 ``~ `` PUNCT 2 punct *
    2 stop~ stop VERB 5 ccomp *
    3 '' '' PUNCT 2 punct *
    4 he he PRON 5 nsubj *
    5 said say VERB 0 root *
    6 co-operating co-operate VERB 5 advcl 1:IAV
    7 with with ADP 8 case 1
    8 us we PRON 6 obl *
"""


@pytest.mark.parametrize(
    ("lang", "table", "tokens"),
    [
        ("de", CONTRACTED, ["tient", "du", "miracle"]),
        ("pl", CLITIC, ["miałem", "rację"]),
        ("en", RESPELLED, ["co", "-", "operating", "with"]),
    ],
    ids=["contraction", "clitic", "text unlike the forms"],
)
def test_members_align_to_host_tokens_and_back(tmp_path, lang, table, tokens):
    [sentence] = parse_text(tmp_path, format_rows(table))
    [(doc, alignment)] = host_docs([sentence], spacy.blank(lang))
    [expression] = alignment.to_tokens(sentence.expressions)
    assert doc.text == sentence.text
    assert [doc[i].text for i in expression.members] == tokens
    assert alignment.to_words([expression]) == sentence.expressions


def test_host_reads_surface_forms_without_text_comment(tmp_path):
    [sentence] = parse_text(tmp_path, WIND.replace("# text =", "# note ="))
    assert sentence.text == "Il fait face au vent"


def test_long_text_with_many_differences_stays_aligned():
    words = [form for i in range(1000) for form in (f"word{i}", "de", "le")]
    tokens = [form for i in range(1000) for form in (f"word{i}", "du")]
    alignment = Alignment(Sentence.from_columns({"FORM": words}), tokens)
    [actual] = alignment.to_tokens([Expression(tuple(range(0, 3000, 3)), "A")])
    assert actual.members == tuple(range(0, 2000, 2))


def test_treebank_reader_caches_references_until_the_file_changes(tmp_path):
    nlp, path = spacy.blank("en"), save_text(tmp_path, HEADER + WALK)
    [first], [second] = treebank_reader(path)(nlp), treebank_reader(path)(nlp)
    assert first.reference is second.reference and first.predicted is not second.predicted
    save_text(tmp_path, HEADER + WIND)
    [third] = treebank_reader(path)(nlp)
    assert third.text.startswith("Il fait")
