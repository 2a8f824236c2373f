"""Makes pointers to allocated blocks comparable between two runs, whose allocators gave different addresses."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.llvm.watched_heap import HeapBlock

_WORD = 8
_TAG = 0xFE  # the top byte of a renumbered pointer, above 24 bits for the block's number and 32 for the offset


class NumberedHeap:
    """Numbers the blocks in the order in which pointers to them are met.

    Two runs then get the same numbers exactly if the same pointers are equal in both.
    """

    def __init__(self, blocks: list[HeapBlock], *, keeps_offsets: bool) -> None:
        """`blocks` are sorted by address. Offsets mean nothing where a pass has changed the layout of some block."""
        self._blocks, self._keeps_offsets = blocks, keeps_offsets
        self._starts = np.array([block.address for block in blocks], np.uint64)
        self._sizes = np.array([block.size for block in blocks], np.uint64)
        self._numbers = np.zeros(len(blocks), np.uint64)
        self.reached: list[HeapBlock] = []  # block number n is at n - 1

    def _find(self, addresses: Array) -> tuple[Array, Array]:
        """Which of the addresses point into a block or to its end, and the block of each of those."""
        blocks = np.searchsorted(self._starts, addresses, side="right") - 1
        found = np.flatnonzero((blocks >= 0) & (addresses - self._starts[blocks] <= self._sizes[blocks]))
        return found, blocks[found]

    def holds(self, address: int) -> bool:
        return bool(self._blocks) and len(self._find(np.array([address], np.uint64))[0]) > 0

    def renumbered(self, data: Array, low: int = 0) -> Array:
        """`data`, with a number and an offset for each aligned pointer to a block. `low` is the offset of its start."""
        if not self._blocks:
            return data
        data, first = data.copy(), -low % _WORD
        words = data[first : first + max(len(data) - first, 0) // _WORD * _WORD].view(np.uint64)
        pointers, blocks = self._find(words)
        for block in dict.fromkeys(blocks.tolist()):
            if not self._numbers[block]:
                self.reached.append(self._blocks[block])
                self._numbers[block] = len(self.reached)
        offsets = words[pointers] - self._starts[blocks] if self._keeps_offsets else np.uint64(0)
        words[pointers] = np.uint64(_TAG << 56) | self._numbers[blocks] << np.uint64(32) | offsets
        return data


def spelt_pointer(word: int) -> str | None:
    """For a word that `renumbered` wrote."""
    if word >> 56 != _TAG:
        return None
    number, offset = word >> 32 & 0xFFFFFF, word & 0xFFFFFFFF
    place = f"byte {offset:,} of " if offset else ""
    return f"a pointer to {place}allocated block {number:,}"
