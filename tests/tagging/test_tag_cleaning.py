"""The cleaned copy that the host parses, and offsets into the original text."""

import csv
import json
import unicodedata

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc, DocBin

from spacy_vmwe.errors import VmweError
from spacy_vmwe.tagging import tag_text, tag_texts
from spacy_vmwe.tagging.cleaning import clean_text, split_chunks

TYPOGRAPHY_KINDS = {
    *("NFD", "chevron quotes", "dash beside punctuation", "emoji", "ligature, hyphenation"),
    *("no space after punctuation", "soft hyphen, zero-width character", "subtitle markup"),
    *("title case", "upper case", "whitespace tokens"),
}
# The cleaned text is parsed correctly, but the English model scores this under its threshold.
KNOWN_MISSES = ["go out"]


def get_results(doc):
    return [(s._.vmwe_lemma, [t.text for t in s._.vmwe_tokens]) for s in doc.spans["vmwe"]]


def get_keys(records):
    return [entry["lemma"] for record, _ in records for entry in record["vmwes"]]


@pytest.mark.parametrize(
    ("text", "key", "members"),
    [
        ("Omar ﬁlled the gap in.", "fill in", ["ﬁlled", "in"]),
        ("Omar tur\u00adned the job \u200bdown\u200d.", "turn down", ["tur\u00adned", "down"]),
        ('<p class="a">Omar <b>turned</b> it <i>down</i>.</p>', "turn down", ["turned", "down"]),
        ("Omar t&#117;rned&nbsp;the job down.", "turn down", ["t&#117;rned", "down"]),
        ("Omar **turned** the job _down_.", "turn down", ["turned", "down"]),
        ("{\\an8}[i]Omar turned it down.[/i]", "turn down", ["turned", "down"]),
        ("omar turned the job down😤😤", "turn down", ["turned", "down"]),
        ("Omar turned it down²,--nobody cared.", "turn down", ["turned", "down"]),
        ("omar turned it down.he was tired", "turn down", ["turned", "down"]),
        ("-Calm down.\n-Why?", "calm down", ["Calm", "down"]),
        ("WHO SPILLED THE BEANS?", "spill the beans", ["SPILLED", "THE", "BEANS"]),
        ("Sadly, he TURNED IT DOWN again.", "turn down", ["TURNED", "DOWN"]),
        ("THE CLUB CALLED OFF THE RACE", "call off", ["CALLED", "OFF"]),
        ("Union Calls Off the Strike", "call off", ["Calls", "Off"]),
        ("They made an an-\r\nnouncement.", "make announcement", ["made", "an-\r\nnouncement"]),
    ],
)
def test_english_typography(english, text, key, members):
    doc = tag_text(english, text)
    assert doc.text == text and get_results(doc) == [(key, members)]


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", "Der Zug fährt um acht Uhr ab."),
        "Der Zug f&auml;hrt um acht Uhr ab.",
        "<li>Der Zug fährt um acht Uhr <em>ab</em>.</li>",
        "DER ZUG FÄHRT UM ACHT UHR AB.",
        "Der Zug Fährt Um Acht Uhr Ab.",
        "\ufeff„Der Zug fährt um acht Uhr ab“—endlich.",
    ],
)
def test_german_typography(tag_bundled, records, text):
    [(record, _)] = records(tag_bundled("-", input=f"\n{text}", lang="de"))
    assert record["text"] == text and [e["lemma"] for e in record["vmwes"]] == ["abfahren"]


def test_typography_cases(tag_bundled, records, shared_data):
    if not (path := shared_data.parent / "cases.tsv").exists():
        pytest.skip(f"no {path}")
    with path.open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    missed = []
    for lang in ("en", "de"):
        cases = [r for r in rows if r["language"] == lang and r["kind"] in TYPOGRAPHY_KINDS]
        text = "\n".join(json.dumps({"text": r["text"].replace("\\n", "\n")}) for r in cases)
        actual = records(tag_bundled("-", "--from", "jsonl", input=text, lang=lang))
        missed += [
            case["expected_lemmas"]
            for case, item in zip(cases, actual, strict=True)
            if "|".join(get_keys([item])) != case["expected_lemmas"]
        ]
    assert missed == KNOWN_MISSES


@pytest.mark.parametrize(
    "text",
    [
        "If a <b and c> d, mail <bob@example.com> or see https://example.com/a.b?x=1&copy=2.",
        "Open notes.txt, node.js or example.com, e.g. at 3:15 for $1,200.50 (1914–18).",
        "The US, UK and Italy joined NATO, said Dr. McCoy of the New York Times.",
        "Use snake_case_names, 2 * 3 * 4 and the file(s) of AT&T…",
    ],
)
def test_clean_text_is_unchanged(text):
    assert clean_text(text, STOP_WORDS).text == text


@pytest.mark.parametrize("text", ["Nehmen Sie Platz.", "Anna gibt Peter das Buch"])
def test_german_nouns_are_not_title_case(german, text):
    assert clean_text(text, german.Defaults.stop_words).text == text


@pytest.mark.parametrize(
    ("text", "expected_lines"),
    [
        # A chat, with and without capitals.
        ("bin gleich da\nhol mich ab\nwo bist du\nkomm schon", [1, 2, 3, 4]),
        ("Bin gleich da\nHol mich bitte am Bahnhof ab\nWo bist du\nKomm schon!", [1, 2, 3, 4]),
        # Headlines of equal length.
        ("Council puts off the vote on the new bridge\n" * 4, [1, 2, 3, 4]),
        # One sentence per line, under a heading.
        ("A report on the old harbour\n" + "The quay is in need of repair.\n" * 3, [1, 2, 3, 4]),
        ("On the way home we all went to see Tom.\nHe was out.", [1, 2]),
        ("We called\nthe party off.", [1]),
        # In a wrapped file, a short line and a date do not end the sentence.
        (
            "Das Konzert des städtischen Orchesters fällt leider am\n2. Juni aus.\n\n"
            "Das Konzert des städtischen Orchesters fällt wohl am 12.\nJuni aus.\n\n"
            "Er holt die\nKinder ab.\n- erstens\n- zweitens",
            [1, 4, 7, 9, 10],
        ),
        # A wrapped transcript without punctuation.
        ("so then we went on to the next room and there\n" * 5, [1]),
    ],
)  # fmt: skip
def test_wrapping_is_detected_once_for_a_file(tag_bundled, records, text, expected_lines):
    assert [record["line"] for record, _ in records(tag_bundled("-", input=text))] == expected_lines


def test_joins_are_counted(tag_bundled, records):
    text = "Die Firma hat den Vertrag am Montag ab-\ngelehnt und uns\nnichts gesagt.\n"
    result = tag_bundled("-", input=text, lang="de")
    assert records(result)[0][1] == [["ab-\ngelehnt"]]
    assert "Joined wrapped lines: 2; hyphenated words: 1." in result.stderr
    assert "Joined" not in tag_bundled("-", "--lines", input=text, lang="de").stderr


@pytest.mark.parametrize("unit", ["=", "=-(", "'s", "a$", "a,"])
def test_long_run_without_spaces_reaches_the_tokenizer_in_short_words(english, unit):
    text = unit * 1000 + " She gave up."
    assert max(map(len, clean_text(text, STOP_WORDS).text.split())) <= 100
    assert tag_text(english, text).text == text


def test_restored_doc_has_the_annotation_of_the_clean_text(english):
    clean = english("Ada Lovelace came up with a plan. Tom took a break.")
    doc = tag_text(english, "<p>Ada  Lovelace <i>came up with</i> a plan.</p> TOM TOOK A BREAK.")
    words = [token for token in doc if token.pos_ not in ("X", "SPACE")]
    assert [(t.lemma_, t.dep_, t.head.lemma_, t.morph) for t in words] == [
        (t.lemma_, t.dep_, t.head.lemma_, t.morph) for t in clean
    ]
    assert [entity.text for entity in doc.ents] == ["Ada  Lovelace", "TOM"]
    assert len(list(doc.sents)) == 2 and doc[-2]._.vmwe_form == "break"
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    for copy in (doc, stored, Doc(english.vocab).from_json(doc.to_json())):
        assert [(s._.vmwe_headword, s._.vmwe_score) for s in copy.spans["vmwe"]] == [
            (s._.vmwe_headword, s._.vmwe_score) for s in clean.spans["vmwe"]
        ]
    assert doc.spans["vmwe"][0]._.vmwe_preposition.text == "with"


def test_tag_texts_rejects_wrong_arguments(english):
    with pytest.raises(VmweError, match="call tag_text"):
        list(tag_texts(english, "She gave up."))
    with pytest.raises(VmweError, match="add_pipe"):
        tag_text(spacy.blank("en"), "She gave up.")


FRAGMENTS = [
    *("<p>", "</b>", "<br>", "<!--", "&amp;", "&#769;", "&#0;", "&#xD800;", "*", "_", "[a](b)"),
    *(" ", "  ", "\n", "\r\n", "\n\n", "-\n", "\t", "\u00a0", "\u2028", "\u200b", "\u00ad", "\0"),
    *(".", ",", "!", "—", "--", "-", "(", ")", "…", "’", "´", "¨", "😀", "½", "ﬁ", "ﷺ", "ŉ", "İ"),
    *("e\u0301", "=" * 12, "a", "OF THE", "We", "gave up", "took a walk"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=14).map("".join)


@settings(max_examples=300)
@given(TEXTS, st.sampled_from([None, True, False]))
def test_offsets_of_the_cleaned_copy_are_ordered_and_in_range(text, keep_breaks):
    edited = clean_text(text, STOP_WORDS, keep_breaks)
    ranges = [
        edited.get_original_range(offset + i, offset + i + 1)
        for offset, chunk in split_chunks(edited.text)
        for i, character in enumerate(chunk)
        if character != " "
    ]
    assert ranges == sorted(ranges) and all(0 <= a < b <= len(text) for a, b in ranges)
    assert len(ranges) == len("".join(edited.text.split()))


@given(
    st.tuples(TEXTS, TEXTS),
    st.sampled_from(["turned", "tur\u00adned", "tur-\nned", "tu<b>rn</b>ed", "&#116;urned"]),
    st.sampled_from([" ", "  ", "\u00a0", " \u200b", "</i> <i>", "&nbsp;"]),
)  # fmt: skip
def test_member_offsets_select_the_words_in_any_text(english, context, verb, space):
    before = context[0].replace("<!--", "") + "\n\n" + f"Omar{space}"
    middle = f"{space}the job{space}"
    text = f"{before}{verb}{middle}down.\n\n{context[1]}"
    doc = tag_text(english, text)
    offsets = [[(t.idx, t.idx + len(t)) for t in s._.vmwe_tokens] for s in doc.spans["vmwe"]]
    particle_start = len(before + verb + middle)
    expected = [(len(before), len(before + verb)), (particle_start, particle_start + 4)]
    assert doc.text == text and expected in offsets
    assert all(sum(1 for _ in token.ancestors) < len(doc) for token in doc)
