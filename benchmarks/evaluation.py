"""Time scoring, the bootstrap, the HTML report and the baseline, in CPU seconds.

python benchmarks/evaluation.py GOLD PREDICTED TRAIN
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from spacy_vmwe.evaluation.baseline import LexiconBaseline
from spacy_vmwe.evaluation.official import format_report
from spacy_vmwe.evaluation.page import render_page
from spacy_vmwe.evaluation.pairing import sentences_of
from spacy_vmwe.evaluation.scores import evaluate
from spacy_vmwe.evaluation.significance import compare_evaluations
from spacy_vmwe.evaluation.tables import format_markdown_table


def get_cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure_best_of_three(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = get_cpu_seconds()
        job()
        times.append(get_cpu_seconds() - start)
    return min(times)


def measure(gold: Path, predicted: Path, train: Path) -> dict[str, float]:
    def baseline() -> list:
        return list(map(LexiconBaseline(train).tag, sentences_of(gold)))

    systems = {
        "system": evaluate(gold, predicted, train),
        "base": evaluate(gold, baseline(), train),
    }
    command = [sys.executable, "-m", "spacy", "vmwe", "evaluate"]
    command += [f"--gold={gold}", f"--pred={predicted}", f"--train={train}"]
    jobs = {
        "Read, score and print": lambda: format_report(evaluate(gold, predicted, train)),
        "The same as a command, with spaCy's start": lambda: subprocess.run(
            command, check=True, capture_output=True
        ),
        "10,000 draws, MWE-based F": lambda: compare_evaluations(systems),
        "10,000 draws, every line": lambda: compare_evaluations(systems, ["all"]),
        "HTML page, once scored": lambda: render_page(systems["system"]),
        "Baseline: learn and tag": baseline,
    }
    return {name: measure_best_of_three(job) for name, job in jobs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gold", "predicted", "train"):
        parser.add_argument(name, type=Path)
    files = vars(parser.parse_args())
    once = measure(**files)
    with tempfile.TemporaryDirectory() as directory:
        copies = {name: Path(directory, f"{name}.cupt") for name in files}
        for name, copy in copies.items():
            copy.write_bytes(files[name].read_bytes() * 10)
        tenfold = measure(**copies)
    rows = [[name, f"{once[name]:.2f}", f"{tenfold[name]:.2f}"] for name in once]
    print(format_markdown_table(["CPU seconds", "As given", "Ten times the input"], rows), end="")


if __name__ == "__main__":
    main()
