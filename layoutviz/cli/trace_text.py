"""Writes accesses in Lackey's format, with no loop over them."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Words
from layoutviz.engine.streams.chunk import Chunk

_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)


def _digits(numbers: Words, base: int) -> Array:
    """One row of characters for each number, with zero bytes in place of leading zeros."""
    count = len(np.base_repr(int(numbers.max()), base))
    shifted = numbers[:, None] // np.array([base**power for power in reversed(range(count))], np.uint64)
    characters: Array = _DIGITS[shifted % np.uint64(base)]
    characters[:, :-1] *= shifted[:, :-1] > 0
    return characters


def lackey_text(chunk: Chunk) -> bytes:
    def column(character: str) -> Array:
        return np.full(len(chunk), ord(character), np.uint8)

    kind = np.where(chunk.is_store, column("S"), column("L"))
    address, size = _digits(chunk.address.view(np.uint64), 16), _digits(chunk.size.view(np.uint64), 10)
    characters = np.column_stack([column(" "), kind, column(" "), address, column(","), size, column("\n")])
    return characters[characters > 0].tobytes()
