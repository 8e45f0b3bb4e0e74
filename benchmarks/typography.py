"""The keys of assets/everyday that `spacy vmwe tag` still finds after a change of typography.

    OMP_NUM_THREADS=1 python benchmarks/typography.py en_core_web_sm

It also reports the fraction of CPU time that cleaning takes on the unchanged text.
"""

import argparse
import json
import re
import tempfile
import time
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from spacy_vmwe.tagging.job import tag_file
from spacy_vmwe.tagging.pipeline import Pipeline
from spacy_vmwe.tagging.settings import Settings
from spacy_vmwe.tagging.strings import parse_cleaned_texts

EVERYDAY = Path(__file__).parents[1] / "assets" / "everyday"
CHANGES: dict[str, Callable[[str], str]] = {
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "soft hyphens": lambda text: re.sub(r"(\w{3})(?=\w{2})", "\\1\u00ad", text),
    "ligatures": lambda text: text.replace("fi", "ﬁ").replace("fl", "ﬂ").replace("ff", "ﬀ"),
    "zero-width characters": lambda text: "\ufeff" + text.replace(" ", " \u200b") + "\u200d",
    "curly apostrophes": lambda text: text.replace("'", "’"),
    "tags": lambda text: "<p>" + re.sub(r"(\w{4,})", r"<b>\1</b>", text) + "</p>",
    "entities": lambda text: re.sub("[^\0-\x7f]|['\"e]", lambda c: f"&#{ord(c[0])};", text),
    "no-break and doubled spaces": lambda text: text.replace(" ", "\u00a0 "),
    "upper case": str.upper,
    "title case": lambda text: " ".join(word[:1].upper() + word[1:] for word in text.split(" ")),
}


def read_sentences(language: str) -> list[str]:
    lines = (EVERYDAY / f"{language}.txt").read_text("utf-8").splitlines()
    return [re.sub(r"\{|\|[^}]*\}", "", line) for line in lines if line and line[0] != "#"]


def find_keys(pipeline: Pipeline, sentences: list[str]) -> Counter[tuple[int, str]]:
    """Return the pairs of a line number and a key that `tag` finds in a file of `sentences`."""
    with tempfile.TemporaryDirectory() as directory:
        source, target = Path(directory, "in.txt"), Path(directory, "out.jsonl")
        source.write_text("\n".join(sentences), "utf-8")
        tag_file(pipeline, source, target)
        records = list(map(json.loads, target.read_bytes().splitlines()))
    return Counter((r["line"], entry["lemma"]) for r in records for entry in r["vmwes"])


def measure_cleaning_time(pipeline: Pipeline, sentences: list[str]) -> float:
    """Return the CPU time of cleaning and restoring `sentences`, relative to that of parsing."""
    parse_time = 0.0

    def parse_chunks(chunks: list[str]) -> list:
        nonlocal parse_time
        start = time.process_time()
        docs = pipeline.run_on_tokens(chunks)
        parse_time += time.process_time() - start
        return docs

    start, texts = time.process_time(), [(sentence, False) for sentence in sentences]
    list(parse_cleaned_texts(texts, pipeline.front, parse_chunks, [pipeline.key]))
    return (time.process_time() - start - parse_time) / parse_time


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("--show-lost", action="store_true", help="Print each key that is lost.")
    options = parser.parse_args()
    pipeline = Pipeline(Settings(options.model))
    sentences = read_sentences(pipeline.front.lang)
    expected = find_keys(pipeline, sentences)
    for name, change in CHANGES.items():
        changed = list(map(change, sentences))
        lost = expected - find_keys(pipeline, changed)
        print(f"{name:30}{expected.total() - lost.total():>5}/{expected.total()}", flush=True)
        for line, key in lost if options.show_lost else ():
            print(f"    {key}: {changed[line - 1]}")
    print(f"cleaning time: {measure_cleaning_time(pipeline, sentences):.1%} of parsing")
