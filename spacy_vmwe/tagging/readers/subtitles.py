"""SRT and WebVTT subtitles, through webvtt-py."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import webvtt

from ...corpus.sentence import Report
from ...errors import InputError
from ..passage import Cue, Passage
from ..settings import Settings
from ..wrapping import has_sentence_end
from .limits import read_all_lines

_MAX_PAUSE = 3_000  # Milliseconds between two cues of one sentence.
_MAX_PASSAGE_LENGTH = 2_000  # Characters, for captions without punctuation.
_ELLIPSES = ("...", "…")
# A dialogue dash, a speaker's name or a description of a sound.
_TURN_START = re.compile(r"[-–—\[(♪]|>>|[A-Z]{2,}: ")
_WORD_TIMESTAMP = re.compile(r"<[\d:.]+>")


class _Line(NamedTuple):
    text: str
    caption: webvtt.Caption


def read_subtitles(
    path: str, settings: Settings, report: Report, *, format: str
) -> Iterator[Passage]:
    """Yield a passage for each run of lines of `path` that ends a sentence.

    `format` is "srt" or "vtt". With `settings.lines`, no passage spans two cues.
    """
    source_lines = read_all_lines(path, "subtitle")
    if not any(line.strip() for line in source_lines):
        return
    try:
        captions = webvtt.from_buffer(source_lines, format=format)
    except webvtt.WebVTTError as error:
        raise InputError(path, None, f"not a valid {format.upper()} file ({error})") from None
    for issue in captions.parse_issues:
        report(InputError(path, issue.line, "expected a cue with valid start and end times"))
    run: list[_Line] = []
    run_length = 0
    for line in _iterate_lines(captions.captions):
        if run and (
            run_length > _MAX_PASSAGE_LENGTH
            or (settings.lines and line.caption is not run[-1].caption)
            or not _is_continuation(run[-1], line)
        ):
            yield _build_passage(run, path)
            run, run_length = [], 0
        run.append(line)
        run_length += len(line.text)
    if run:
        yield _build_passage(run, path)


def _iterate_lines(captions: Sequence[webvtt.Caption]) -> Iterator[_Line]:
    # Automatic captions with a timestamp for each word scroll: a cue repeats the previous line.
    is_scrolling = any(_WORD_TIMESTAMP.search(caption.raw_text) for caption in captions)
    previous = ""
    for caption in captions:
        lines = [text for line in caption.text.split("\n") if (text := line.strip())]
        for text in lines[1:] if is_scrolling and lines[:1] == [previous] else lines:
            yield _Line(previous := text, caption)


def _is_continuation(previous: _Line, line: _Line) -> bool:
    if _TURN_START.prefixmatch(line.text) or previous.text.endswith(("]", ")")):
        return False
    if line.caption is previous.caption:
        return True
    pause = line.caption.start_in_milliseconds - previous.caption.end_in_milliseconds
    if pause > _MAX_PAUSE or line.caption.voice not in (None, previous.caption.voice):
        return False
    if previous.text.endswith(_ELLIPSES):
        return line.text.startswith(_ELLIPSES) or line.text[0].islower()
    return not has_sentence_end(previous.text)


def _build_passage(run: list[_Line], path: str) -> Passage:
    cues, offset = [], 0
    for _, group in groupby(run, lambda line: id(line.caption)):
        lines = list(group)
        end = offset + sum(len(line.text) + 1 for line in lines) - 1
        cues.append(Cue(offset, end, lines[0].caption.start, lines[0].caption.end))
        offset = end + 1
    fields = {
        "start_time": cues[0].start_time,
        "end_time": cues[-1].end_time,
        "cues": [cue._asdict() for cue in cues],
    }
    text = "\n".join(line.text for line in run)
    return Passage(text, path, None, fields, keep_breaks=False, cues=cues)
