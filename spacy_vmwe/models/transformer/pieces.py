"""Words as word pieces, in windows that fit an encoder."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ...features.batch import Batch
from ...features.strings import StringCache
from ...lang.normalization import normalize_text

# A longer word, such as a URL, is represented by its first pieces.
_MAX_WORD_PIECES = 12
# Longer sentences are split into windows of equal length.
_MAX_WINDOW_PIECES = 200


class Windows(NamedTuple):
    """Padded encoder input with shape (windows, pieces).

    `words` has each piece's row in the batch, or -1 for padding and special tokens.
    """

    ids: np.ndarray
    words: np.ndarray
    mask: np.ndarray


class PieceTokenizer:
    """Tokenizes each distinct word once, as if it followed a space."""

    def __init__(self, path: Path, padding_id: int, max_positions: int) -> None:
        self.tokenizer = Tokenizer.from_file(str(path))
        self.tokenizer.no_padding()
        self.start_id, self.end_id = self.tokenizer.encode("").ids
        self.padding_id = padding_id
        # Two positions are for special tokens, and RoBERTa reserves another two.
        self.max_pieces = min(_MAX_WINDOW_PIECES, max_positions - 4 - _MAX_WORD_PIECES)
        self.cache = StringCache(_MAX_WORD_PIECES, self._tokenize_word)

    def encode_text(self, text: str) -> list[int]:
        """Return the IDs of the start of `text`, between the special tokens."""
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids[: self.max_pieces]
        return [self.start_id, *ids, self.end_id]

    def _tokenize_word(self, form: str) -> list[int]:
        ids = self.tokenizer.encode(f" {normalize_text(form)[:200]}", add_special_tokens=False).ids
        return [*(ids or [self.end_id]), *[-1] * _MAX_WORD_PIECES][:_MAX_WORD_PIECES]

    def make_windows(self, batch: Batch, max_pass_pieces: int) -> Iterator[Windows]:
        """Yield the sentences of `batch` by length, in groups of at most `max_pass_pieces`."""
        by_word = self.cache(batch.forms, batch.strings)
        words, _ = (by_word >= 0).nonzero()
        ids = by_word[by_word >= 0]
        word_starts = words.searchsorted(np.arange(len(batch) + 1))
        bounds = [0]
        for start, end in pairwise(word_starts[batch.find_sentence_starts()].tolist()):
            if (count := -((start - end) // self.max_pieces)) > 1:
                cuts = np.linspace(start, end, count + 1)[1:-1].astype(int)
                bounds += word_starts[words[cuts]].tolist()
            bounds.append(end)
        starts, lengths = np.array(bounds[:-1]), np.diff(bounds)
        order = np.argsort(-lengths, kind="stable")
        while len(order):
            width = lengths[order[0]] + 2
            rows, order = np.split(order, [max(1, max_pass_pieces // width)])
            columns, row_lengths = np.arange(width), lengths[rows, None]
            is_word = (columns > 0) & (columns <= row_lengths)
            indices = np.where(is_word, starts[rows, None] + columns - 1, 0)
            padded = np.where(is_word, ids[indices], self.padding_id).astype(np.int64)
            padded[:, 0], padded[columns == row_lengths + 1] = self.start_id, self.end_id
            yield Windows(padded, np.where(is_word, words[indices], -1), columns <= row_lengths + 1)
