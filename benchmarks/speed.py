"""Words a second of the component beside its peers, in one run on one thread.

    python benchmarks/speed.py TEXT_OR_CUPT [--host en_core_web_sm] [--transformer] [--brief]

Each system is warmed on the first half of the text and timed on the second, so no cache has seen
the timed text. Times are CPU times. `--transformer` adds `vmwe_tree_trf` and an mBERT tagger.
`--brief` omits the DependencyMatcher, single sentences and start-up.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.language import Language
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc

from spacy_vmwe.corpus.cupt import read_cupt

SENTENCES_PER_DOC, DOCS_PER_BATCH = 10, 16
ROUNDS = 5
type Run = Callable[[Sequence[Any]], Iterable[Any]]

START_UP = """
import time, spacy
nlp = spacy.load({host!r})
doc = nlp({text!r})
start = time.process_time()
nlp.add_pipe("vmwe_tree")(doc)
print(time.process_time() - start)
"""
IMPORT = """
import time, spacy
start = time.process_time()
import spacy_vmwe.pipeline.factory
print(time.process_time() - start)
"""


def measure_seconds(run: Run, inputs: Sequence[Any]) -> float:
    start = time.process_time()
    for _ in run(inputs):
        pass
    return time.process_time() - start


def create_component(host: Language) -> Any:
    return host.create_pipe("vmwe_tree")


def create_spancat(host: Language) -> Any:
    """Return an untrained spancat, with a threshold at which it writes almost no spans."""
    nlp = spacy.blank(host.lang, vocab=host.vocab)
    pipe: Any = nlp.add_pipe("spancat", config={"threshold": 0.9999})
    for label in "ABCDEF":
        pipe.add_label(label)
    nlp.initialize()
    return pipe


def make_batched_runner(pipe: Any) -> Run:
    return lambda docs: pipe.pipe(docs, batch_size=DOCS_PER_BATCH)


def build_dependency_matcher(host: Language) -> Run:
    """Build a pattern for each lexicon entry: one word with the others as its children."""
    component = create_component(host)
    component.predict([])
    lexicon = component.model.get_ref("lexicon").attrs["lexicon"].get_first().entries.matcher
    matcher = DependencyMatcher(host.vocab)
    for number, slots in enumerate(lexicon.slots):
        words = [lexicon.words[slot - 1] for slot in slots if slot]
        nodes = [{"RIGHT_ID": str(i), "RIGHT_ATTRS": {"LEMMA": w}} for i, w in enumerate(words)]
        below = [node | {"LEFT_ID": "0", "REL_OP": ">"} for node in nodes[1:]]
        matcher.add(str(number), [[nodes[0], *below]])
    return lambda docs: map(matcher, docs)


def build_mbert_tagger() -> Run:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    name = "google-bert/bert-base-multilingual-cased"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForTokenClassification.from_pretrained(name, num_labels=13).eval()

    @torch.inference_mode()
    def tag(doc: Doc) -> Any:
        return model(**tokenizer(doc.text, truncation=True, return_tensors="pt")).logits.argmax(-1)

    return lambda docs: map(tag, docs)


def run_in_new_process(code: str, **environment: str) -> float:
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment)
    return json.loads(output)


def report_short_sentences(nlp: Language, warm_docs: list[Doc], sentences: list[str]) -> None:
    component, host_seconds, component_seconds = create_component(nlp), 0.0, 0.0
    measure_seconds(make_batched_runner(component), warm_docs)
    for text in [text for text in sentences if len(text.split()) <= 12][:500]:
        start = time.process_time()
        doc = nlp(text)
        middle = time.process_time()
        component(doc)
        host_seconds += middle - start
        component_seconds += time.process_time() - middle
    print(f"added on single sentences of up to 12 words: {component_seconds / host_seconds:.1%}")


def report_start_up(host: str, text: str) -> None:
    code = START_UP.format(host=host, text=text)
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (run_in_new_process(code, NUMBA_CACHE_DIR=cache) for _ in range(4))
    print(f"add_pipe to the first result: {statistics.median(later):.2f} s")
    print(f"the same with an empty numba cache: {first:.2f} s")
    print(f"added to spacy.blank: {1000 * run_in_new_process(IMPORT):.0f} ms")


def main(
    source: Path,
    host: str = "en_core_web_sm",
    transformer: bool = False,
    brief: bool = False,
    max_sentences: int = 10_000,
) -> None:
    if source.suffix == ".cupt":
        sentences = [sentence.text for sentence in islice(read_cupt(source), max_sentences)]
    else:
        sentences = source.read_text(encoding="utf-8-sig").splitlines()[:max_sentences]
    starts = range(0, len(sentences), SENTENCES_PER_DOC)
    texts = [" ".join(sentences[i : i + SENTENCES_PER_DOC]) for i in starts]
    nlp, half = spacy.load(host), len(texts) // 2
    warm_docs, timed_docs = list(nlp.pipe(texts[:half], batch_size=DOCS_PER_BATCH)), []
    host_seconds = measure_seconds(
        lambda x: map(timed_docs.append, make_batched_runner(nlp)(x)), texts[half:]
    )

    def measure_rate(run: Run, warm_count: int | None = None, count: int | None = None) -> float:
        measure_seconds(run, warm_docs[:warm_count])
        return sum(map(len, timed_docs[:count])) / measure_seconds(run, timed_docs[:count])

    rates = {
        "vmwe_tree": statistics.median(
            measure_rate(make_batched_runner(create_component(nlp))) for _ in range(ROUNDS)
        ),
        "spancat": measure_rate(make_batched_runner(create_spancat(nlp)), DOCS_PER_BATCH),
        "host": sum(map(len, timed_docs)) / host_seconds,
    }
    if not brief:
        rates["DependencyMatcher"] = measure_rate(build_dependency_matcher(nlp), 1, 10)
    if transformer:
        adapter = make_batched_runner(nlp.create_pipe("vmwe_tree_trf"))
        rates["vmwe_tree_trf"] = measure_rate(adapter, 2, DOCS_PER_BATCH)
        rates["mBERT tagger"] = measure_rate(build_mbert_tagger(), 2, DOCS_PER_BATCH)
    print(f"timed on {sum(map(len, timed_docs)):,} words")
    for name, rate in rates.items():
        print(f"{name:20}{rate:10,.0f} words/s   vmwe_tree is {rates['vmwe_tree'] / rate:7.1f}x")
    print(f"added to the host in nlp.pipe: {rates['host'] / rates['vmwe_tree']:.1%}")
    if not brief:
        report_short_sentences(nlp, warm_docs, sentences[half * SENTENCES_PER_DOC :])
        report_start_up(host, max(warm_docs, key=lambda doc: len(doc.spans["vmwe"])).text)


if __name__ == "__main__":
    typer.run(main)
