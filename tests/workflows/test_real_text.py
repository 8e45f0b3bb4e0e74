"""The English and German recipes' conversions, on corpora that the tests write."""

import gzip
import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_vmwe.expression import Expression
from spacy_vmwe.features.batch import Listed
from spacy_vmwe.spans import read_expressions, write_spans
from workflows.bundled.braces import parse_example, read_examples
from workflows.bundled.host import Host
from workflows.bundled.paths import ROOT, Paths
from workflows.bundled.real_text.noise import restyle_docs
from workflows.bundled.real_text.partial import IDIOM_KEY, PartialAnnotation
from workflows.bundled.real_text.scoring import count_tagged_uses, find_errors
from workflows.bundled.recipes.de import GermanRecipe, konvens
from workflows.bundled.recipes.de import headwords as german_headwords
from workflows.bundled.recipes.en import EnglishRecipe, frames, headwords, magpie
from workflows.bundled.recipes.en.conventions import CATEGORIES, EntryIndex, complete_expressions
from workflows.bundled.recipes.en.corpora import Corpora
from workflows.bundled.recipes.en.particles import separate_particles
from workflows.bundled.recipes.en.records import join_words

VOCAB = spacy.blank("en").vocab
INDEX = EntryIndex(
    Listed(tuple(words.split()), category)
    for words, category in [
        ("give up", "VPC.full"),
        ("go out", "VPC.full"),
        ("look forward", "VPC.full"),
        ("look forward to", "IAV"),
        ("take bath", "LVC.full"),
    ]
)


@pytest.fixture
def host(english_host, tmp_path):
    host = Host("en_core_web_sm", VOCAB, tmp_path / "cache")
    host.nlp = english_host
    return host


def write_gzip(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("\n".join(lines).encode()))


def describe_expressions(doc, key="vmwe"):
    expressions = read_expressions(doc, key)
    return [(" ".join(doc[i].text for i in e.members), e.category) for e in expressions]


def get_known_indices(doc, category):
    spans = (span for span in doc.spans["vmwe_unknown"] if span.label_ in ("", category))
    return sorted(set(range(len(doc))) - {token.i for span in spans for token in span})


@given(st.dictionaries(st.integers(0, 7), st.sets(st.sampled_from(CATEGORIES))))
def test_unknown_spans_are_the_complement_of_the_known_words(known):
    annotation = PartialAnnotation(doc := Doc(VOCAB, list("abcdefgh")), CATEGORIES)
    for index, categories in known.items():
        annotation.add_known([doc[index]], categories)
    annotation.write()
    for category in CATEGORIES:
        assert get_known_indices(doc, category) == sorted(i for i in known if category in known[i])


@given(st.lists(st.sampled_from(["cat", "dogs", "n't", "'s", ",", ".", '"', "'", "(", ")", "-"])))
def test_joined_words_keep_their_ranges(words):
    text, ranges = join_words(words)
    assert [text[start:end] for start, end in ranges] == words


def test_joined_words_read_as_text():
    words = ["``", "Do", "n't", "wait", ",", "''", "said", "Ann", "(", "twice", ")", "."]
    assert join_words(words)[0] == '"Don\'t wait," said Ann (twice).'


def test_magpie_uses_follow_parseme(host, tmp_path):
    uses = [
        ("Ann finally buried the hatchet.", [2, 4], "bury the hatchet", "figurative", "train"),
        ("Ann buried the hatchet in the yard.", [1, 3], "bury the hatchet", "literal", "train"),
        ("Bob made short work of it.", [1, 2, 3, 4], "make short work of", "figurative", "train"),
        ("Bob held his tongue.", [1, 2, 3], "hold your tongue", "figurative", "train"),
        ("Bob took a bath.", [1, 3], "take a bath", "literal", "train"),
        ("Ann hit the roof.", [1, 3], "hit the roof", "figurative", "test"),
    ]
    records = [
        {
            "words": text.split(),
            "type_split": split,
            "expressions": [
                {"indices": indices, "lemma": lemma, "label": label, "variant": "", "verbal": True}
            ],
        }
        for text, indices, lemma, label, split in uses
    ]
    write_gzip(tmp_path / "english/magpie/magpie.jsonl.gz", map(json.dumps, records))
    docs = list(magpie.read_idiom_uses(tmp_path, "train", host, INDEX, ()))
    assert [describe_expressions(doc) for doc in docs] == [
        [("buried the hatchet", "VID")],
        [],
        [("made short work", "VID")],
        [("held tongue", "VID")],
        [],
    ]
    assert get_known_indices(docs[1], "VID") == [1, 2, 3]
    assert get_known_indices(docs[1], "VPC.full") == []
    assert get_known_indices(docs[4], "LVC.full") == []


def test_predicates_are_kept_only_if_parseme_has_them(host, tmp_path):
    rows = [
        ("Ann gave the plan up .", [1], "give up", "wordnet_multiword_verb_partial"),
        ("Ann went out .", [1, 2], "go out", "wordnet_multiword_verb"),
        ("Ann talked about it .", [1, 2], "talk about", "wordnet_multiword_verb"),
        ("Ann made a brief remark .", [1, 2, 3, 4], "make remark", "light_verb"),
        ("Ann began a career .", [1, 3], "begin career", "support_verb"),
    ]
    records = [
        {"words": text.split(), "expressions": [{"indices": i, "lemma": lemma, "label": label}]}
        for text, i, lemma, label in rows
    ]
    write_gzip(tmp_path / "english/sample.jsonl.gz", map(json.dumps, records))
    docs = Corpora(tmp_path, host, INDEX, INDEX).read_predicates("sample")
    assert [describe_expressions(doc) for doc in docs] == [
        [("gave up", "VPC.full")],
        [("made remark", "LVC.full")],
    ]


def test_nested_expressions_and_thanks_are_completed(host):
    (doc,) = host.parse_marked([parse_example("Thank you, I {look} {forward} to it.", "VPC.full")])
    assert describe_expressions(complete_expressions(doc, INDEX)) == [
        ("Thank you", "VID"),
        ("look forward", "VPC.full"),
        ("look forward to", "IAV"),
    ]


def test_restyled_and_ud_copies_keep_their_members(host):
    lines = [f'"Well," said Ann, "{n} of us {{gave}} the plan {{up}}."' for n in range(12)]
    docs = list(host.parse_marked(parse_example(line, "VPC.full") for line in lines))
    for doc in docs:
        doc.spans["vmwe_unknown"] = [doc[4:7]]
    restyled = list(restyle_docs(docs, host))
    assert {describe_expressions(doc)[0][0] for doc in restyled} == {
        "gave up",
        "GAVE UP",
        "Gave Up",
    }
    for doc in [*restyled, *map(EnglishRecipe.ud_converter.convert_doc, docs)]:
        assert describe_expressions(doc)[0][0].lower() == "gave up"
        assert doc.spans["vmwe_unknown"][0].text.lower().rstrip(",") == "said ann"


def test_ud_trees_have_content_heads(host):
    (doc,) = host.parse_texts(["The cat is in the garden."])
    converted = EnglishRecipe.ud_converter.convert_doc(doc)
    assert (converted[3].dep_, converted[3].head.text) == ("case", "garden")


def test_joined_clauses_keep_their_members():
    lines = ["They {gave} {up}.", "She {turned} it {down}."]
    examples = [parse_example(line, "VPC.full") for line in lines] * 4
    joined = list(EnglishRecipe.clause_joiner.join_examples(examples))
    assert len(joined) == 4
    for text, expressions in joined:
        members = {tuple(text[start:end] for start, end in ranges) for _, ranges in expressions}
        assert len(expressions) == 2 and members <= {("gave", "up"), ("turned", "down")}


def test_idiom_uses_and_error_classes(host):
    (doc,) = host.parse_texts(["Ann buried the hatchet and gave up."])
    write_spans(doc, [Expression((1, 2, 3), "VID"), Expression((5, 6), "VPC.full")])
    write_spans(doc, [Expression((1, 2, 3), "figurative")], IDIOM_KEY)
    partial, weak = Expression((1, 3), "VID", 0.9), Expression((5, 6), "VPC.full", 0.2)
    assert count_tagged_uses([doc], [[partial]]) == {"figurative": [1, 1]}
    assert count_tagged_uses([doc], [[weak]]) == {"figurative": [0, 1]}
    assert [error.cause for error in find_errors([doc], [[partial, weak]], 0.5)] == [
        "missed, other members",
        "missed, low score",
        "wrong, other members",
    ]


def test_konvens_uses_are_cut_to_their_sentence(host, tmp_path):
    context = "Es regnet . Sie <b>zog</b> , wie immer , die <b>Fäden</b> . Gut ."
    rows = [f"1\tFäden ziehen\tfiguratively\t{context}", f"2\tFäden ziehen\tboth\t{context}"]
    write_gzip(tmp_path / "german/konvens-2021/dev.tsv.gz", rows)
    (doc,) = konvens.read_idiom_uses(tmp_path, konvens.get_idiom_split("Fäden ziehen"), host)
    assert doc.text == "Sie zog, wie immer, die Fäden."
    assert describe_expressions(doc, IDIOM_KEY) == [("zog Fäden", "figurative")]


def test_open_english_entries_are_filtered_and_categorized(shared_data):
    own = [Listed(("take", "nap"), "LVC.full"), Listed(("bite", "the", "bullet"), "VID")]
    entries = headwords.read_open_entries(shared_data, ROOT / "assets", own)
    categories = {" ".join(words): category for words, category in entries}
    assert categories["bite one's tongue"] == "VID"
    assert categories["slip up"] == "VPC.full"
    assert categories["take tumble"] == "LVC.full"
    assert categories.keys().isdisjoint({"take nap", "bite the bullet", "talk about", "take home"})


def test_open_german_entries_are_filtered_and_categorized(shared_data, tmp_path):
    own = GermanRecipe(Paths(shared_data, tmp_path, tmp_path)).entries
    entries = german_headwords.read_open_entries(shared_data, ROOT / "assets", own)
    categories = {" ".join(words): category for words, category in entries}
    assert categories["Eulen nach Athen tragen"] == "VID"
    assert categories["sich reimen"] == "IRV"
    assert categories.keys().isdisjoint({"sich rasieren", "mit Sand bedecken", "sich freuen"})


def test_written_idiom_uses_have_both_readings():
    examples = list(read_examples([ROOT / "assets/lexicon/de/partial/idiom-uses.txt"]))
    assert 0.3 < sum(not example.expressions for example in examples) / len(examples) < 0.7
    assert all(len(ranges) > 1 for example in examples for _, ranges in example.expressions)


def test_generated_idiom_sentences_mark_only_members():
    entries = [
        Listed(tuple(words.split()), "VID")
        for words in ["keep one's eyes peeled", "make short work of", "lose ground"]
    ]
    sentences = list(frames.generate_idiom_sentences(entries))
    members = [[text[start:end] for start, end in ranges] for text, [(_, ranges)] in sentences]
    assert members == [["keep", "eyes", "peeled"], ["make", "short", "work"]]
    assert "their eyes" in sentences[0].text and "work of the plan" in sentences[1].text


def test_particles_move_behind_a_short_object(host):
    lines = ["They {turned} {down} the offer.", "They {gave} {up} today."]
    docs = host.parse_marked(parse_example(line, "VPC.full") for line in lines)
    expected = parse_example("They {turned} the offer {down}.", "VPC.full")
    assert list(separate_particles(docs)) == [expected]
