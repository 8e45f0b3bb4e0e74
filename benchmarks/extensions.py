"""Time of reading every extension of every span and token, beside the time of predicting.

    python benchmarks/extensions.py TEXT_FILE [--host en_core_web_sm] [--words 10000]

The text is one Doc, at the given size and at ten times that. Times are CPU times on one thread,
the minimum of three runs, each on a fresh copy of the Doc.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import time
from collections.abc import Callable
from pathlib import Path

import spacy
import typer
from spacy.tokens import Doc, Token

SPAN_EXTENSIONS = ("tokens", "lemma", "score", "head", "headword", "preposition")


def read_span_extensions(doc: Doc) -> None:
    for span in doc.spans["vmwe"]:
        for name in SPAN_EXTENSIONS:
            getattr(span._, f"vmwe_{name}")


def read_token_extensions(doc: Doc) -> None:
    for token in doc:
        _ = token._.vmwes, token._.vmwe_lemmas


def read_empty_extensions(doc: Doc) -> None:
    """spaCy's own cost of two token extensions."""
    for token in doc:
        _ = token._.empty, token._.empty


def measure_seconds(function: Callable[[Doc], object], doc: Doc) -> float:
    times = []
    for copy in [doc.copy() for _ in range(3)]:
        start = time.process_time()
        function(copy)
        times.append(time.process_time() - start)
    return min(times)


def main(text_file: Path, host: str = "en_core_web_sm", words: int = 10_000) -> None:
    Token.set_extension("empty", getter=lambda token: None)
    nlp = spacy.load(host)
    text = " ".join(text_file.read_text("utf-8").split()[:words])
    start = time.process_time()
    small = nlp(text)
    print(f"host: {1000 * (time.process_time() - start):.0f} ms for {len(small):,} tokens")
    component = nlp.add_pipe("vmwe_tree")
    small = component(small)
    for doc in (small, Doc.from_docs([small] * 10, exclude=["tensor"])):
        print(f"{len(doc):,} tokens, {len(doc.spans['vmwe']):,} expressions")
        for name, function in {
            "predict": component,
            "span extensions": read_span_extensions,
            "token extensions": read_token_extensions,
            "empty token extensions": read_empty_extensions,
        }.items():
            print(f"  {name}: {1000 * measure_seconds(function, doc):.1f} ms")


if __name__ == "__main__":
    typer.run(main)
