"""Cuts a line's number into fields as wide as a set's number, and takes the XOR of all the fields.

With 64 sets, line 0b000011_000101 goes to set 0b000011 ^ 0b000101, which is 6.
"""

import numpy as np
from numpy.typing import NDArray

from layoutviz.plugin import InputError, SetIndex

_LINE_BITS = 64


class XorIndex(SetIndex):
    """XORs the tag into the set's bits, so that a stride of a power of two spreads over all sets."""

    def __init__(self, sets: int) -> None:
        if sets.bit_count() != 1:
            raise InputError(f"it needs a number of sets that is a power of two, not {sets:,}")
        super().__init__(sets)

    def set_of(self, lines: NDArray[np.int64]) -> NDArray[np.int64]:
        # After each step, the lowest field holds the XOR of twice as many fields.
        folded_bits = max(self.sets.bit_length() - 1, 1)
        while folded_bits < _LINE_BITS:
            lines = lines ^ (lines >> folded_bits)
            folded_bits *= 2
        return lines & (self.sets - 1)
