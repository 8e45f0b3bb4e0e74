"""Damaged files: each reader gives sentences that every writer can write, or our own error."""

import os
import random
import re

import pytest
import spacy
from corpus_samples import CONLLULEX, CORPUS, save_text

from spacy_vmwe.corpus import formats
from spacy_vmwe.corpus.convert import convert
from spacy_vmwe.corpus.formats import FORMATS, filter_representable, read_corpus, write_corpus
from spacy_vmwe.corpus.validate import validate
from spacy_vmwe.errors import InputError

ROUNDS = int(os.environ.get("VMWE_FUZZ_ROUNDS", 100))
WRITABLE = [name for name in FORMATS if name != "conllulex"]
PIECES = [
    *b'\t \n \r # _ * - . ; : | = 0 1 7 -1 1.5 1-2 2-1 1:A B I b i o G " [ ] {} null true'.split(
        b" "
    ),
    *[b"", b" ", b"\n\n", b"\\n", b"\\t", b"\0", b"\xff", b"9" * 5000, b"POS=x", b"NaN", b"1e999"],
    *map(str.encode, ["٣", "²", "\u2028", "\xa0", "ß", "\n# global.columns = FORM ID\n"]),
]


def damage(content, rng):
    parts = re.split(rb'([\t\n,:\[\]"]|\\[tn])', content)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts) + 1)
        span = rng.choice([0, 1, 1, 1, 1, 22, len(parts)])
        parts[at : at + span] = [rng.choice(PIECES if rng.random() < 0.8 else parts)]
    return b"".join(parts)


@pytest.mark.parametrize("format", FORMATS)
def test_corrupted_input_raises_only_input_errors(tmp_path, monkeypatch, format):
    nlp = spacy.blank("xx")
    monkeypatch.setattr(formats, "_load_blank", lambda lang: nlp)  # Only to save time.
    path, output = save_text(tmp_path, CONLLULEX, f"sample.{format}"), tmp_path / "output"
    if format in WRITABLE:
        convert(save_text(tmp_path, CORPUS), path)
    samples, rng, rejected = [path.read_bytes()], random.Random(format), 0
    if format == "jsonl":
        samples.append(samples[0].replace(b'"conllu"', b'"unread"'))
    for _ in range(ROUNDS):
        path.write_bytes(damage(rng.choice(samples), rng))
        [validation] = validate(path)
        try:
            sentences = list(read_corpus(path))
        except InputError as error:
            assert "\n" not in str(error)
            assert validation.errors
            rejected += 1
            continue
        target = rng.choice(WRITABLE)
        write_corpus(sentences, output, target)
        kept = [len(filter_representable(target, sentence.expressions)) for sentence in sentences]
        assert [len(sentence.expressions) for sentence in read_corpus(output, target)] == kept
    assert rejected
