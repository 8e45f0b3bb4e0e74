import pytest
import spacy
from helpers import build_parsed_doc, get_member_texts
from hypothesis import given
from hypothesis import strategies as st

from spacy_vmwe.errors import VmweError
from spacy_vmwe.lang import get_language_rules
from spacy_vmwe.lexicon.notation import parse_entry


def build_lexicon_only(host, expressions):
    component = host.create_pipe("vmwe_tree", config={"threshold": 1.0})
    component.add_expressions(expressions)
    return component


@pytest.mark.parametrize(
    ("entry", "text", "members", "category"),
    [
        ("boil the ocean", "We are boiling the whole ocean.", ["boiling the ocean"], "VID"),
        ("boil the ocean", "The ocean was boiled by them.", ["The ocean boiled"], "VID"),
        ("boil the ocean", "We boil the eggs by the ocean.", [], None),
        ("spin up", "She spun three servers up.", ["spun up"], "VPC.full"),
        ("drive off", "They drove slowly off the ferry.", [], None),
        ("file a ticket | LVC.full", "Two tickets were filed.", ["tickets filed"], "LVC.full"),
        ("make a commit", "He made a branch and two commits.", ["made commits"], "LVC.full"),
        (("bank on", "IAV"), "We banked heavily on it.", ["banked on"], "IAV"),
        ("Pull Someone's Plug", "They pulled her plug.", ["pulled plug"], "VID"),
    ],
)
def test_added_english(english_host, entry, text, members, category):
    doc = build_lexicon_only(english_host, [entry])(english_host(text))
    assert get_member_texts(doc) == members
    assert all((s.label_, s._.vmwe_score) == (category, 1) for s in doc.spans["vmwe"])


@pytest.mark.parametrize(
    ("entry", "text", "members"),
    [
        ("hochladen", "Ich lade die Datei morgen hoch.", "lade hoch"),
        ("hochladen", "Die Datei wurde gestern hochgeladen.", "hochgeladen"),
        ("sich ärgern", "Wir ärgern uns oft.", "ärgern uns"),
        ("Antrag stellen", "Der Antrag wurde gestern gestellt.", "Antrag gestellt"),
    ],
)
def test_added_german(german_host, entry, text, members):
    doc = build_lexicon_only(german_host, [entry])(german_host(text))
    assert get_member_texts(doc) == [members]
    assert doc.spans["vmwe"][0]._.vmwe_lemma == entry


def test_blocklist_file_is_saved_with_pipeline(english_host, tmp_path):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("vmwe_tree")
    (tmp_path / "block.txt").write_bytes("\ufeffMake a decision \r\n\r\n# why\r\nspin up".encode())
    component.block_expressions(tmp_path / "block.txt")
    component.add_expressions(["boil the ocean", "spin up"])
    nlp.to_disk(tmp_path / "model")
    text = "We made decisions. We boiled the ocean. We spun it up. We gave up."
    for pipe in (component, spacy.load(tmp_path / "model").get_pipe("vmwe_tree")):
        assert get_member_texts(pipe(english_host(text))) == ["boiled the ocean", "gave up"]


def test_invalid_line_is_named_and_nothing_is_added(english_host, tmp_path):
    component = english_host.create_pipe("vmwe_tree")
    (tmp_path / "add.csv").write_text("spin up\nboil the ocean,VID\n")
    with pytest.raises(VmweError, match=r"add\.csv:2: .* is not like"):
        component.add_expressions(tmp_path / "add.csv")
    with pytest.raises(VmweError, match="pass a list"):
        component.add_expressions("spin up")
    assert not component.lexicon


@pytest.mark.parametrize(
    ("line", "headword"),
    [
        ("shard out  # databases", "shard out"),
        ("to shard out", "to shard out"),
        ("shard sb/sth out", "shard sb/sth out"),
        ("shard (something) out", "shard (something) out"),
        ("shard … out", "shard … out"),
        ("shard out VPC.full", "shard out"),
        ("shard off / out [with]", "shard off / out [with]"),
        ("Shard\u00a0ou\u00adt\tVPC.full", "Shard ou\u00adt"),
    ],
)
def test_dictionary_notation(english_host, line, headword):
    doc = build_lexicon_only(english_host, [line])(english_host("They sharded the tables out."))
    assert [(s._.vmwe_lemma, s._.vmwe_headword, s.label_) for s in doc.spans["vmwe"]] == [
        ("shard out", headword, "VPC.full")
    ]


@pytest.mark.parametrize(
    "line",
    ["something", "give (up", "give up | VID | IRV", "give up | to stop", "give up: stop",
     "give -", "give_up", "give xyz. up", "| VID", " ".join("abcdefghijklm"), "a/b/c " * 5],
)  # fmt: skip
def test_entry_that_cannot_match_is_rejected(english_host, line):
    with pytest.raises(VmweError, match="entry 2: "):
        english_host.create_pipe("vmwe_tree").add_expressions(["give up", line])


@given(st.text("ab '()[]/|#+.\t\u00ad", max_size=12), st.sampled_from(["en", "fr", "xx"]))
def test_saved_entry_parses_to_itself(line, language):
    rules = get_language_rules(language)
    try:
        entry = parse_entry(line, rules)
    except VmweError:
        return
    assert entry is None or parse_entry(f"{entry.text}|{entry.category}", rules) == entry


@pytest.mark.parametrize(
    ("verb", "past"),
    [("shard", "sharded"), ("grep", "grepped"), ("dockerize", "dockerized"), ("proxy", "proxied"),
     ("rebuild", "rebuilt"), ("sync", "synced"), ("ssh", "sshed"), ("demo", "demoed")],
)  # fmt: skip
def test_added_verb_is_inflected(english_host, verb, past):
    doc = build_lexicon_only(english_host, [f"{verb} out"])(english_host(f"We {past} it out."))
    assert [span._.vmwe_lemma for span in doc.spans["vmwe"]] == [f"{verb} out"]


@pytest.mark.parametrize(
    ("entry", "text", "members"),
    [
        ("can't stand", "I can't stand it.", ["ca n't stand"]),
        ("double-check", "We double-checked it.", ["double checked"]),
        ("take one's place", "The duel took place at dawn.", []),
        ("take one's place", "She took her place.", ["took place"]),
    ],
)
def test_entry_is_matched_on_the_hosts_tokens(english_host, entry, text, members):
    assert (
        get_member_texts(build_lexicon_only(english_host, [entry])(english_host(text))) == members
    )


@pytest.mark.parametrize(
    ("entry", "text", "members"),
    [
        ("eine Entscheidung treffen", "Wir trafen zwei Entscheidungen.", ["trafen Entscheidungen"]),
        ("es gibt", "Gestern gab es Kuchen.", ["gab es"]),
        ("sich auf etw. (Akk.) freuen", "Ich freue mich auf dich.", ["freue mich auf"]),
        ("teilnehmen an + Dat.", "Sie nahm am Kurs teil.", ["nahm am teil"]),
        ("sich ärgern", "Er ärgert mich.", []),
        ("abschließen", "Er schloss die Tür ab.", ["schloss ab"]),
    ],
)
def test_german_dictionary_notation(german_host, entry, text, members):
    doc = build_lexicon_only(german_host, [entry])(german_host(text))
    assert get_member_texts(doc) == members
    assert all(span._.vmwe_headword == entry for span in doc.spans["vmwe"])


def test_added_french_verb_is_inflected():
    nlp = spacy.blank("fr")
    words = "Vous/vous/PRON/2/nsubj vous/vous/PRON/2/obj reloguez/reloguez/VERB/2/ROOT"
    doc = build_lexicon_only(nlp, ["se reloguer"])(build_parsed_doc(nlp.vocab, words))
    assert [(s._.vmwe_lemma, s.label_) for s in doc.spans["vmwe"]] == [("se reloguer", "IRV")]


@pytest.mark.parametrize(
    ("entry", "text", "is_blocked"),
    [
        ("take one's place", "The race took place.", False),
        ("take place", "The race took place.", True),
        ("give up | VID", "We gave up.", False),
        ("to give sth up | VPC", "We gave up.", True),
        ("come up with", "A problem came up.", False),
        ("come up with", "We came up with a plan.", True),
        ("make up one's mind", "She made up her mind.", True),
    ],
)
def test_blocked_entry(english_host, english, entry, text, is_blocked):
    component = english_host.create_pipe("vmwe_tree")
    component.block_expressions([entry])
    unblocked = get_member_texts(english(text))
    assert unblocked
    assert (get_member_texts(component(english_host(text))) != unblocked) == is_blocked


@pytest.mark.parametrize(
    ("language", "entry", "text", "members"),
    [
        ("it", "farcela", "Vuole farcela", ["farcela"]),
        ("es", "darse cuenta", "Debe darse cuenta", ["darse cuenta"]),
        ("nl", "opgeven", "Ik gaf het op", ["gaf op"]),
        ("fr", "prendre son temps", "Prends ton temps, prends le temps", ["Prends temps"]),
        ("en", "give up", "We give, up to a point", []),
    ],
)
def test_lexicon_only_without_a_parse(language, entry, text, members):
    nlp = spacy.blank(language)
    nlp.add_pipe("vmwe_tree", config={"lexicon_only": True}).add_expressions([entry])
    assert get_member_texts(nlp(text)) == members
