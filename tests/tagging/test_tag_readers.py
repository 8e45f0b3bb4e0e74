"""JSON Lines, tables, documents and subtitles as inputs."""

import json

import pytest

from spacy_vmwe.tagging.readers import limits

SRT = """1
00:00:01,000 --> 00:00:02,500
<i>In the end she gave</i>

2
00:00:02,600 --> 00:00:04,000
the whole plan up.

3
00:00:05,000 --> 00:00:07,000
{\\an8}- Calm down
- They called the party...

4
00:00:07,100 --> 00:00:08,000
...off.
"""
VTT = """WEBVTT

NOTE we took a walk

intro
00:01.000 --> 00:02.500 align:start
<v Ann>In the end she gave

NOTE nobody showed up

00:02.600 --> 00:04.000
the whole plan up.

00:05.000 --> 00:07.000
- Calm down
- They called the party...

00:07.100 --> 00:08.000
...off.
"""


@pytest.fixture
def read(tag_bundled, records, tmp_path):
    """Tag `content` as the file `name`, and return the records with their member texts."""

    def run(name, content, *options):
        (tmp_path / name).write_bytes(content.encode())
        return records(tag_bundled(tmp_path / name, *options))

    return run


def test_json_fields_keep_their_source(tag_bundled):
    line = '{"n": 1.50, "big": 2e999, "k": 1, "k": 2, "vmwes": ["gold"], "text": "We gave up." }'
    output = tag_bundled("-", "--from", "jsonl", input=line).stdout
    assert output.startswith(line.replace('"vmwes"', '"input_vmwes"')[:-2] + ', "vmwes": [{')
    again = json.loads(tag_bundled("-", "--from", "jsonl", input=output).stdout)
    assert again["input_vmwes"] == ["gold"] and again["input_input_vmwes"] == again["vmwes"]


@pytest.mark.parametrize(
    ("format", "content", "line"),
    [
        ("jsonl", '{"text": null}\n{"text": "We gave up."}', 1),
        ("jsonl", '{"text": "We gave up."}\n{"text": "\\udc00"}', 2),
        ("jsonl", '{"text": "We gave up."}\n{"text": "cut', 2),
        ("csv", "id,text\n1,Well, no\n2,We gave up.", 2),
        ("csv", 'id,text\n1,We gave up.\n2,"cut\n3,off', 3),
        ("srt", "1\n00:00:01,000 --> 00:00:02,000\nWe gave up.\n\n2\n00:00:xx --> 1\nNo.", 5),
    ],
)
def test_invalid_record_stops_the_run_or_is_counted(tag_bundled, records, format, content, line):
    message = tag_bundled("-", "--from", format, input=content, status=1).stderr
    assert f"-:{line}: " in message and "--skip-invalid" in message
    result = tag_bundled("-", "--from", format, "--skip-invalid", input=content)
    assert [members for _, members in records(result)] == [[["gave", "up"]]]
    assert f"Skipped invalid records: 1.\n  -:{line}: " in result.stderr


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
@pytest.mark.parametrize("preamble", ["", "\ufeff", "Export of May\r\n\r\n"])
def test_table_keeps_other_columns(read, delimiter, preamble):
    rows = [
        ["id", " Text", "note"],
        ["007", '"Well, we ""gave"" up;\r\n\r\nsorry."', "1,5".replace(delimiter, ".")],
        ["", "", ""],
    ]
    [(record, members)] = read("a.csv", preamble + "\r\n".join(map(delimiter.join, rows)))
    assert (record["id"], record["note"], members) == ("007", rows[1][2], [["gave", "up"]])
    assert record["text"] == 'Well, we "gave" up;\n\nsorry.'


def test_unquoted_tsv_and_single_column(read):
    texts = ['"Stop," he said, and gave up.', "Well, no; never."]
    for name, content in (
        ("a.tsv", "text\tid\n" + "".join(f"{text}\t1\n" for text in texts)),
        ("a.csv", "text\n" + "\n".join(texts)),
    ):
        assert [record["text"] for record, _ in read(name, content)] == texts


def test_repeated_column_names_are_kept(read):
    [(record, _)] = read("a.csv", "x,text,x,vmwes,\n1,Hi,2,3,")
    assert record == {
        "line": 2,
        "x": "1",
        "x_3": "2",
        "input_vmwes": "3",
        "text": "Hi",
        "vmwes": [],
    }


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("csv", "id;body\n1;Hi", "no column 'text' in 'id;body'; --text-field"),
        ("csv", "type,body\ntext,Hi\ntext,We gave up.", "no column 'text' in 'type,body'"),
        ("csv", "text,text\na,b", "2 columns are named 'text'"),
        ("html", "<p>Hi</p>\n<script>\n<p>We gave up.", "-:2: <script> is never closed"),
        ("vtt", "We gave up.", "not a valid VTT file"),
        ("markdown", "word\n" * 100, "-:41: a Markdown file may have 200 characters"),
        ("text", "We gave up.".encode("utf-16-le"), "UTF-16"),
    ],
)
def test_unreadable_file_names_the_cause(tag_bundled, monkeypatch, format, content, message):
    monkeypatch.setattr(limits, "MAX_FILE_LENGTH", 200)
    assert message in tag_bundled("-", "--from", format, input=content, status=1).stderr


def test_html_yields_displayed_text(read):
    page = """<!DOCTYPE html><title>Plans</title><style>p { color: red }</style>
    <script>let s = "<p>they took a walk</p>"</script><!-- we took a break -->
    <ul><li>Tea<li>Caf&eacute;</ul><pre>give up</pre>
    <p>
      She <a href="x?a>b">gave</a> the
      plan <b>u</b>p.<br>Oh.</p>"""
    actual = read("a.html", page)
    assert [(record["line"], record["text"]) for record, _ in actual] == [
        *[(1, "Plans"), (3, "Tea"), (3, "Café")],
        (5, "She gave the plan up.\nOh."),
    ]
    assert actual[-1][1] == [["gave", "up"]]


def test_markdown_yields_displayed_text(read):
    source = (
        "---\ntitle: take a walk\n---\n# Plans\n\n> She [gave](http://a.b) the\n> plan **up**.\n\n"
        "```\ngive up\n```\n\n| A | B |\n|---|---|\n| `x<y` | <i>z</i> |\n\n<div>Tea</div>\n"
    )
    actual = read("a.md", source)
    assert [(record["line"], record["text"]) for record, _ in actual] == [
        *[(4, "Plans"), (6, "She gave the plan up.")],
        *[(13, "A"), (13, "B"), (15, "x<y"), (15, "z"), (17, "Tea")],
    ]
    assert actual[1][1] == [["gave", "up"]]


@pytest.mark.parametrize(("name", "content"), [("a.srt", SRT), ("a.vtt", VTT)])
def test_sentence_spans_cues(read, name, content):
    actual = read(name, "\ufeff" + content.replace("\n", "\r\n"))
    assert [(r["start_time"], r["end_time"], members) for r, members in actual] == [
        ("00:00:01.000", "00:00:04.000", [["gave", "up"]]),
        ("00:00:05.000", "00:00:07.000", [["Calm", "down"]]),
        ("00:00:05.000", "00:00:08.000", [["called", "off"]]),
    ]
    text, cues = actual[0][0]["text"], actual[0][0]["cues"]
    assert [(text[cue["start"] : cue["end"]], cue["start_time"]) for cue in cues] == [
        ("In the end she gave", "00:00:01.000"),
        ("the whole plan up.", "00:00:02.600"),
    ]


def test_scrolling_captions_count_each_line_once(read):
    cues = ["we<00:01.200><c> gave up</c>", "we gave up", "we gave up\nand<00:03.500><c> left</c>"]
    content = "".join(f"\n\n00:0{i}.000 --> 00:0{i + 1}.000\n{c}" for i, c in enumerate(cues, 1))
    [(record, _)] = read("a.vtt", "WEBVTT" + content)
    assert record["text"] == "we gave up\nand left"


@pytest.mark.parametrize("name", ["a.csv", "a.md", "a.html", "a.srt", "a.vtt"])
def test_empty_file(read, name):
    assert read(name, "\n") == []
