"""Makes frozen static word vectors from the input embeddings of xlm-roberta-base."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.vectors import Vectors
lazy from huggingface_hub import hf_hub_download
lazy from safetensors import safe_open
lazy from tokenizers import Tokenizer

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.training.steps import Step

ENCODER = "FacebookAI/xlm-roberta-base"
WIDTH = 300  # As fastText's vectors in the paper.
# The root mean square of a vector's components.
_SCALE = 0.3
_EMBEDDINGS_KEY = "roberta.embeddings.word_embeddings.weight"


def plan_vectors(corpus: Path, directory: Path) -> Step:
    """Return the step that writes `directory/vectors`, a pipeline for the words of `corpus`."""
    files = [corpus / f"{split}.cupt" for split in ("train", "dev", "test")]
    arguments = (
        [path for path in files if path.is_file()],
        corpus.name.lower(),
        ENCODER,
        WIDTH,
        _SCALE,
    )
    return Step(directory, ("vectors",), write_vectors, arguments)


def write_vectors(
    output: Path, files: Sequence[Path], language: str, encoder: str, width: int, scale: float
) -> None:
    """Save a vector for each lower-cased form of `files`, of which the first is the training set.

    As in fastText, a vector depends only on the word's spelling. The projection to `width`
    dimensions is fitted on the training words, and no label is read.
    """
    vocabularies = [{*map(str.lower, s.forms) for s in read_cupt(path)} for path in files]
    words = sorted({*vocabulary for vocabulary in vocabularies})
    is_in_train = np.array([word in vocabularies[0] for word in words])
    table = project_vectors(_average_word_pieces(words, encoder), is_in_train, width) * scale
    nlp = spacy.blank(language)
    keys = [nlp.vocab.strings.add(word) for word in words]
    nlp.vocab.vectors = Vectors(data=table.astype(np.float32), keys=keys, name=encoder)
    nlp.to_disk(output / "vectors")


def project_vectors(vectors: np.ndarray, is_fitted: np.ndarray, width: int) -> np.ndarray:
    """Project `vectors`, (words, dimensions), on the principal components of the rows `is_fitted`.

    Each row of the result, (words, width), has a root mean square of 1.
    """
    centered = vectors - vectors[is_fitted].mean(axis=0)
    _, components = np.linalg.eigh(centered[is_fitted].T @ centered[is_fitted])
    projected = centered @ components[:, ::-1][:, :width]
    return projected / np.sqrt(np.mean(projected**2, axis=1, keepdims=True) + 1e-12)


def _average_word_pieces(words: Sequence[str], encoder: str) -> np.ndarray:
    """Return the mean piece embedding of each word, over its lower-case and capitalized forms."""
    tokenizer = Tokenizer.from_file(hf_hub_download(encoder, "tokenizer.json"))
    with safe_open(hf_hub_download(encoder, "model.safetensors"), "numpy") as weights:
        embeddings = weights.get_tensor(_EMBEDDINGS_KEY)
    vectors = np.zeros((len(words), embeddings.shape[1]), dtype=np.float32)
    for spellings in (list(words), [word.capitalize() for word in words]):
        for row, encoding in enumerate(tokenizer.encode_batch(spellings, add_special_tokens=False)):
            if encoding.ids:
                vectors[row] += embeddings[encoding.ids].mean(axis=0) / 2
    return vectors
