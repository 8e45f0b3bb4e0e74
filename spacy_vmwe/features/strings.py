"""Integers for each word, computed in Python once for each distinct string."""

import threading
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.strings import StringStore

_MAX_STRINGS = 100_000
_SLOT_COUNT = 2**15
# Below this many words, numpy's overhead exceeds that of a dictionary lookup for each.
_MIN_VECTORIZED_WORDS = 100
_TABLE_LOCK = threading.Lock()


class StringCache:
    """Caches the `width` integers that `compute` returns for the string of an ID.

    An ID is the same in every vocabulary and no string is kept, so memory zones are safe. The
    empty string, whose ID is 0, gives zeros. A dictionary has all entries, and is cleared when it
    is full. In front of it, a direct-mapped table answers most of a large batch without Python.
    """

    def __init__(self, width: int, compute: Callable[[str], Sequence[int]]) -> None:
        self.width, self.compute = width, compute
        self._entries: dict[int, bytes] = {}
        self._slot_ids = np.zeros(_SLOT_COUNT, np.uint64)
        self._slot_values = np.zeros((_SLOT_COUNT, width), np.int32)

    def __reduce__(self) -> tuple[Any, ...]:
        return StringCache, (self.width, None), {"compute": self.compute}

    def __call__(self, ids: np.ndarray, strings: StringStore) -> np.ndarray:
        """Return an int32 array of shape (words, width) for `ids`. It may be read-only."""
        if len(ids) < _MIN_VECTORIZED_WORDS:
            return self._look_up_entries(ids, strings)
        slots = ids.view(np.int64) & (_SLOT_COUNT - 1)
        with _TABLE_LOCK:
            values = self._slot_values.take(slots, axis=0)
            (missed,) = (self._slot_ids.take(slots) != ids).nonzero()
        if len(missed):
            ids, slots = ids.take(missed), slots.take(missed)
            values[missed] = computed = self._look_up_entries(ids, strings)
            with _TABLE_LOCK:  # Of IDs that share a slot, the last one gets both assignments.
                self._slot_ids[slots], self._slot_values[slots] = ids, computed
        return values

    def _look_up_entries(self, ids: np.ndarray, strings: StringStore) -> np.ndarray:
        if not 0 < len(self._entries) < _MAX_STRINGS:
            self._entries = {0: array("i", [0] * self.width).tobytes()}
        entries = self._entries

        def compute_entry(string_id: int) -> bytes:
            entries[string_id] = packed = array("i", self.compute(strings[string_id])).tobytes()
            return packed

        get_entry = entries.get
        packed = b"".join([get_entry(key) or compute_entry(key) for key in ids.tolist()])
        return np.ndarray((len(ids), self.width), np.int32, packed)
