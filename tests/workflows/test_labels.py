import gzip
import lzma

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_vmwe.errors import VmweError
from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import read_expressions, write_spans
from workflows.labels.__main__ import app
from workflows.labels.answers import parse_answers, resolve_answer
from workflows.labels.docs import parse_sentences
from workflows.labels.sampling import sample_sentences, split_by_hash
from workflows.labels.selection import Candidate, compute_priority, select_sentences
from workflows.labels.sources import SOURCES, Sentence, iter_sentences, split_line
from workflows.labels.standoff import read_split, restore_sentences, write_standoff

SOURCE = "raw/tatoeba/en.txt.gz"
TEXTS = [
    "She gave the plan up and it took its toll.",
    "The kettle is in the kitchen.",
    "They called off the picnic.",
    "We painted the fence green.",
]


def write_source(data_directory, texts, source=SOURCE):
    path = data_directory / source
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("\n".join(texts).encode()))


@pytest.fixture
def data_directory(tmp_path):
    for source in SOURCES["en"]:
        write_source(tmp_path / "data", TEXTS if source == SOURCE else [], source)
    return tmp_path / "data"


@pytest.fixture
def labelled(data_directory):
    answers = ["1 VPC.full gave up; ?V took toll", "", "3 P called off"]
    return parse_answers(answers, list(iter_sentences(data_directory, SOURCE)))


@pytest.fixture
def run_command(tmp_path, data_directory):
    def run(*arguments, language="en"):
        options = ["--data", data_directory, "--build", tmp_path, "--labels", tmp_path / "labels"]
        arguments = map(str, [*options, language, *arguments])
        return CliRunner().invoke(app, list(arguments), catch_exceptions=False)

    return run


@pytest.mark.parametrize(
    ("source", "line", "expected"),
    [
        ("raw/masc/tokenized.txt.gz", '" I ca n\'t ( yet ) . "', ['"I can\'t (yet)."']),
        ("raw/onestop/advanced.txt.gz", "Mr. Lee left. Why?", ["Mr. Lee left.", "Why?"]),
        (SOURCE, " Go. Now. \r", ["Go. Now."]),
        (SOURCE, "", []),
        ("train.conllu", "# text = Ik kom.", ["Ik kom."]),
        ("train.conllu", "1\tIk", []),
    ],
)
def test_split_line(source, line, expected):
    assert split_line(source, line) == expected


def test_source_may_be_xz_compressed(tmp_path):
    (tmp_path / "a.conllu.xz").write_bytes(lzma.compress(b"# sent_id = 1\n# text = Ik kom.\n"))
    assert list(iter_sentences(tmp_path, "a.conllu")) == [Sentence("a.conllu", 2, 0, "Ik kom.")]


def test_standoff_round_trip_stores_no_text(tmp_path, data_directory, labelled):
    write_standoff(tmp_path / "dev.tsv", labelled)
    assert restore_sentences([tmp_path / "dev.tsv"], data_directory) == labelled
    assert "gave" not in (tmp_path / "dev.tsv").read_text()


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([*TEXTS[:2], "They called off a picnic."], "dev.tsv:4: line 3 .* has the hash"),
        (TEXTS[:1], "dev.tsv:3: cannot restore"),
    ],
)
def test_changed_source_is_rejected(tmp_path, data_directory, labelled, texts, message):
    write_standoff(tmp_path / "dev.tsv", labelled)
    write_source(data_directory, texts)
    with pytest.raises(VmweError, match=message):
        restore_sentences([tmp_path / "dev.tsv"], data_directory)


def test_only_members_of_debatable_expressions_are_unknown(labelled):
    doc, negative, *_ = parse_sentences(spacy.blank("en"), labelled)
    assert read_expressions(doc) == [Expression((1, 4), "VPC.full")]
    assert read_expressions(doc, "vmwe_debatable") == [Expression((7, 9), "VID")]
    unknown = [(span.text, span.label_) for span in doc.spans["vmwe_unknown"]]
    assert unknown == [("took", ""), ("toll", "")]
    assert len(negative.spans["vmwe"]) == 0


@pytest.mark.parametrize(
    ("answer", "text", "expected"),
    [
        ("P put up", "Up there, Put it up", ((10, 13), (17, 19))),
        ("P gave up", "gave up and went up", ((0, 4), (5, 7))),
        ("P kam an#2", "kam an Ostern an", ((0, 3), (14, 16))),
    ],
)
def test_repeated_word_is_resolved(answer, text, expected):
    assert resolve_answer(answer, text).offsets == expected


@given(st.lists(st.tuples(st.sampled_from(["up", "Up", "Maß"]), st.booleans()), min_size=1))
def test_numbered_members_select_their_words(words):
    words = [*words, ("up", True)]
    text, members, expected = "", [], []
    for word, is_member in words:
        if is_member:
            members.append(f"{word}#{text.lower().split().count(word.lower()) + 1}")
            expected.append((len(text), len(text) + len(word)))
        text += f"{word} "
    assert resolve_answer(f"V {' '.join(members)}", text).offsets == tuple(expected)


def test_every_unresolved_answer_is_reported():
    answers = ["1 P put up; X put", "1 P put down", "1 P it put", "2 P put", "1 P", "1 P put-up"]
    with pytest.raises(VmweError) as error:
        parse_answers(answers, [Sentence(SOURCE, 1, 0, "Put it up, high up.")])
    for expected in (
        "line 1: 1 P put up: ambiguous",
        "unknown category 'X'",
        "'down' is not in the sentence",
        "not in sentence order",
        "line 4: expected a sentence number from 1 to 1",
        "no members",
        "without punctuation",
    ):
        assert expected in str(error.value)


def test_sample_is_seeded_distinct_and_filtered(data_directory):
    texts = [f"This is sentence {number}." for number in range(30)]
    write_source(data_directory, [*texts, *map(str.upper, texts), "Too short."])
    sample = sample_sentences(data_directory, {SOURCE: 29}, 1, texts[:1])
    assert sorted(sentence.text.capitalize() for sentence in sample) == sorted(texts[1:])
    assert sample == sample_sentences(data_directory, {SOURCE: 29}, 1, texts[:1])
    assert sample != sample_sentences(data_directory, {SOURCE: 29}, 2, texts[:1])
    dev, rest = split_by_hash(sample, 0.1)
    assert len(dev) == 3 and sorted(dev + rest) == sorted(sample)
    assert split_by_hash(reversed(sample), 0.1) == (dev, rest)
    with pytest.raises(VmweError, match="fewer than count=31"):
        sample_sentences(data_directory, {SOURCE: 31}, 1)


def test_disagreement_outranks_uncertainty():
    score_pairs = [(0.0, 0.95), (0.6, 0.4), (0.5, None), (0.9, 0.6), (0.95, None), (1.0, 1.0)]
    priorities = [compute_priority(*pair) for pair in score_pairs]
    assert priorities == sorted(set(priorities), reverse=True)


def test_selection_penalizes_repeated_expressions():
    first, second, third = (Sentence(SOURCE, line, 0, "") for line in (1, 2, 3))
    candidates = [
        Candidate(third, 0.95, ("call", "off")),
        *[Candidate(first, 1.0, ("give", "up"))] * 2,
        Candidate(second, 0.99, ("give", "up")),
    ]
    assert select_sentences(candidates, 2) == [first, third]


def test_select_and_import_commands(tmp_path, data_directory, run_command, english_host):
    docs = list(english_host.pipe([TEXTS[1], TEXTS[3], "He gave up on a sentence of no source."]))
    for doc, expressions in zip(docs, [[], [Expression((1, 4), "VID", 0.9)], []], strict=True):
        write_spans(doc, expressions)
    DocBin(docs=docs).to_disk(tmp_path / "teacher.spacy")
    assert "Selected 1 of 1" in run_command("select", "first", tmp_path / "teacher.spacy").output
    assert (tmp_path / "en/batches/first-01.txt").read_text() == f"1 {TEXTS[3]}\n"
    assert "Selected 0 of 0" in run_command("select", "second", tmp_path / "teacher.spacy").output

    answers = tmp_path / "en/batches/first-01.answers"
    answers.write_text("1 V painted blue\n")
    with pytest.raises(VmweError, match="first-01.answers:\nline 1"):
        run_command("import", answers)
    assert not (tmp_path / "labels").exists()
    answers.write_text("1 ?V painted green\n")
    with pytest.raises(VmweError, match="not a source of 'de'"):
        run_command("import", answers, language="de")
    run_command("import", answers)
    [restored] = read_split("en", "train", data_directory, tmp_path / "labels")
    assert restored.labels == ((((3, 10), (21, 26)), "VID", True),)


def test_select_without_teacher_uses_the_small_model(tmp_path, run_command, english_host):
    DocBin(docs=english_host.pipe(TEXTS[1:3])).to_disk(tmp_path / "raw.spacy")
    run_command("select", "first", tmp_path / "raw.spacy")
    assert (tmp_path / "en/batches/first-01.txt").read_text() == f"1 {TEXTS[2]}\n"


def test_sample_command_keeps_existing_batches(tmp_path, run_command):
    zeros = [0] * (len(SOURCES["en"]) - 1)
    run_command("sample", "random", *zeros, 3, "--batch-size", 2)
    paths = sorted(tmp_path.glob("en/batches/*.txt"))
    assert [len(path.read_text().splitlines()) for path in paths] == [2, 1]
    with pytest.raises(VmweError, match="random-01.tsv exists"):
        run_command("sample", "random", *zeros, 1)


@pytest.mark.parametrize("language", SOURCES)
def test_stored_labels_match_the_corpora(shared_data, language):
    sentences = read_split(language, "", shared_data)
    assert len({labelled.text for labelled in sentences}) == len(sentences) >= 1000
    for (*_, text), labels in sentences:
        for start, end in (member for label in labels for member in label.offsets):
            assert end <= len(text) and text[start:end] == text[start:end].strip() != ""
