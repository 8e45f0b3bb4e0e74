"""`spacy vmwe tag` at scale: the speed of each input and output, and memory over a long input.

    OMP_NUM_THREADS=1 python benchmarks/scale.py speed CORPUS.cupt --model en_core_web_sm
    OMP_NUM_THREADS=1 python benchmarks/scale.py memory CORPUS.cupt --model blank:en

Times are CPU time, without loading the pipeline.
"""

import argparse
import csv
import html
import json
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from spacy_vmwe.corpus.cupt import read_cupt, write_cupt
from spacy_vmwe.corpus.formats import write_corpus
from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.tagging.job import tag_file
from spacy_vmwe.tagging.outputs import OUTPUTS
from spacy_vmwe.tagging.pipeline import Pipeline
from spacy_vmwe.tagging.settings import Settings
from spacy_vmwe.util.textio import write_chunks

RAW_INPUTS = (
    *("lines.txt", "one-line.txt", "marked-up.txt"),
    *("in.jsonl", "in.csv", "in.md", "in.html", "in.srt"),
)


def repeat_sentences(corpus: Path, words: int) -> Iterator[Sentence]:
    for sentence in cycle(read_cupt(corpus)):
        if words <= 0:
            return
        words -= len(sentence)
        yield sentence


def write_inputs(sentences: list[Sentence], directory: Path) -> None:
    for name in ("in.cupt", "in.cupt.gz", "in.spacy"):
        write_corpus(sentences, directory / name)
    write_chunks((s.text + "\n" for s in sentences), directory / "lines.txt")
    write_chunks((s.text + " " for s in sentences), directory / "one-line.txt")
    write_chunks((json.dumps({"text": s.text}) + "\n" for s in sentences), directory / "in.jsonl")
    write_chunks((f"{s.text}\n\n" for s in sentences), directory / "in.md")
    write_chunks((f"<p>{html.escape(s.text)}</p>\n" for s in sentences), directory / "in.html")
    write_chunks((f"<i>{s.text.upper()}</i>\n" for s in sentences), directory / "marked-up.txt")
    cues = (f"{i}\n00:00:01,000 --> 00:00:02,000\n{s.text}\n\n" for i, s in enumerate(sentences, 1))
    write_chunks(cues, directory / "in.srt")
    with open(directory / "in.csv", "w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("id", "text"), *enumerate(s.text for s in sentences)])


def measure_speed(pipeline: Pipeline, corpus: Path, words: int, directory: Path) -> None:
    routes = [("in.cupt", suffix) for suffix in OUTPUTS]
    routes += [("in.cupt.gz", ".cupt.gz"), ("in.spacy", ".spacy"), ("in.spacy", ".jsonl")]
    routes += [("in.spacy", ".cupt")]
    if pipeline.has_parser:
        routes += [(name, ".jsonl") for name in RAW_INPUTS]
    for size in (words, 10 * words):
        write_inputs(list(repeat_sentences(corpus, size)), directory / str(size))
    tag_file(pipeline, directory / str(words) / "in.cupt", None)  # Loads the compiled loops.
    print(f"{'words a second':24}{words:>10,}{10 * words:>10,}")
    for source, suffix in routes:
        rates = []
        for size in (words, 10 * words):
            start = time.process_time()
            counts = tag_file(pipeline, directory / str(size) / source, directory / f"out{suffix}")
            rates.append(counts.words / (time.process_time() - start))
        print(f"{source + ' > ' + suffix:24}{rates[0]:>10,.0f}{rates[1]:>10,.0f}", flush=True)


def append_new_words(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    """Replace the last word of each of `sentences` with a new one, as real vocabularies grow."""
    for number, sentence in enumerate(sentences):
        lines = list(sentence.lines)
        row = lines[sentence.word_lines[-1]].split("\t")
        row[1] = row[2] = f"word{number}"
        lines[sentence.word_lines[-1]] = "\t".join(row)
        yield Sentence(sentence.columns, lines)


def measure_memory(pipeline: Pipeline, corpus: Path, words: int, directory: Path) -> None:
    write_cupt(append_new_words(repeat_sentences(corpus, words)), directory / "in.cupt")
    done, step, start = 0, words // 10, time.process_time()

    def report_progress(word_count: int) -> None:
        nonlocal done
        done += word_count
        if done // step > (done - word_count) // step:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
            print(f"{done:>12,}{megabytes:>10.0f}{time.process_time() - start:>10.0f}", flush=True)

    print(f"{'words':>12}{'peak MB':>10}{'seconds':>10}")
    tag_file(pipeline, directory / "in.cupt", directory / "out.jsonl", report_progress)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["speed", "memory"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--host")
    parser.add_argument("--words", type=int, help="By default 10,000 and 10,000,000.")
    options = parser.parse_args()
    measure, words = (
        (measure_speed, 10_000) if options.measure == "speed" else (measure_memory, 10_000_000)
    )
    with tempfile.TemporaryDirectory() as temporary_root:
        pipeline = Pipeline(Settings(options.model, options.host))
        measure(pipeline, options.corpus, options.words or words, Path(temporary_root))
