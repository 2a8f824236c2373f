"""Who reads and who writes each byte of an element or a line."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints, Words


@dataclass(frozen=True)
class Usage:
    """The words are those of `SiteBits`."""

    cell: int  # bytes for each word: 1, unless there are very many
    reads: Words
    writes: Words

    def between(self, low: int, high: int) -> tuple[int, int]:
        """The readers and the writers of these bytes."""
        cells = slice(max(low, 0) // self.cell, -(-max(high, 0) // self.cell))
        return int(np.bitwise_or.reduce(self.reads[cells])), int(np.bitwise_or.reduce(self.writes[cells]))


def usage_of(size: int, most_cells: int, lows: Ints, highs: Ints, words: Words, is_store: Bools) -> Usage:
    cell = -(-size // most_cells)
    count = -(-size // cell)
    lows, highs, found = lows // cell, -(-highs // cell), np.zeros((2, count), np.uint64)
    every = int(np.bitwise_or.reduce(words))
    for word in (np.uint64(1 << bit) for bit in range(every.bit_length()) if every >> bit & 1):
        at = np.flatnonzero(words == word)
        side = is_store[at] * (count + 1)
        begun, ended = (np.bincount(side + edge[at], minlength=2 * count + 2) for edge in (lows, highs))
        found[np.cumsum(begun - ended).reshape(2, -1)[:, :-1] > 0] |= word
    return Usage(cell, found[0], found[1])


def folded_usage(size: int, most_cells: int, offsets: Ints, lengths: Ints, words: Words, is_store: Bools) -> Usage:
    """Of all elements laid over each other. An access may run on into the next one."""
    lows = offsets % size
    highs = lows + lengths
    over = np.flatnonzero(highs > size)
    return usage_of(
        size,
        most_cells,
        np.concatenate([lows, np.zeros_like(over)]),
        np.minimum(np.concatenate([highs, highs[over] - size]), size),
        np.concatenate([words, words[over]]),
        np.concatenate([is_store, is_store[over]]),
    )
