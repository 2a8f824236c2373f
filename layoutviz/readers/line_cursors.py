"""Scans all lines of a text at once, with one cursor in each."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]  # with one entry for each line

BLANKS = b" \t"
_LONG_RUN = 24  # bytes; a line that has more to skip is finished by itself, so that it does not hold up the others
_NO_DIGIT = 16
_DIGIT_VALUES = np.full(256, _NO_DIGIT, np.uint8)
_DIGIT_VALUES[list(b"0123456789abcdef")] = range(16)


@cache
def _is_among(characters: bytes) -> NDArray[np.bool_]:
    """Returns a table that tells, for each value of a byte, whether it is one of those characters."""
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table


@dataclass
class LineCursors:
    """A position in each of some lines. No cursor ever passes the newline that ends its line.

    Each method looks at the same part of every line, so a scanner reads as it would for one line.
    """

    text: NDArray[np.uint8]  # UTF-8, with ASCII letters in lower case
    positions: NDArray[np.int64]

    @staticmethod
    def at_line_starts(text: str) -> LineCursors:
        """Returns a cursor for each line, and one for what follows the last newline."""
        codes = np.frombuffer(f"\n{text}\n\n".encode().lower(), np.uint8)
        return LineCursors(codes, np.flatnonzero(codes[:-2] == ord("\n")) + 1)

    def of_lines(self, numbers: NDArray[np.int64]) -> LineCursors:
        """Returns new cursors for some of the lines, which move independently of these."""
        return LineCursors(self.text, self.positions.take(numbers))

    def peek(self, ahead: int = 0) -> NDArray[np.uint8]:
        """Returns the byte at each cursor, or the one after it."""
        return self.text[ahead:].take(self.positions, mode="clip")  # "clip" spares the check of the bounds

    def is_at(self, characters: bytes, ahead: int = 0) -> Mask:
        """Tells where the byte is one of those."""
        found = self.peek(ahead)
        if len(characters) > len(BLANKS):
            return _is_among(characters).take(found, mode="clip")
        return np.asarray((found == characters[0]) | (found == characters[-1]))  # which is quicker than the table

    def skip_one(self, characters: bytes) -> Mask:
        """Moves past one of those characters, and tells where there was one."""
        moved = self.is_at(characters)
        self.positions += moved
        return moved

    def skip_all(self, characters: bytes) -> Mask:
        """Moves past any number of those characters, and tells where there was at least one."""
        moved = moving = self.skip_one(characters)
        for _ in range(_LONG_RUN):
            if not moving.any():
                return moved
            moving = self.skip_one(characters)
        run = re.compile(b"[%s]*" % re.escape(characters))
        for line in np.flatnonzero(moving).tolist():
            match = run.match(self.text.data, self.positions[line])
            assert match
            self.positions[line] = match.end()
        return moved

    def skip_pair(self, pair: bytes) -> Mask:
        """Moves past those two characters, and tells where they both stood."""
        moved = self.is_at(pair[:1]) & self.is_at(pair[1:], ahead=1)
        self.positions[moved] += len(pair)
        return moved

    def read_number(self, base: int, most_digits: int) -> tuple[NDArray[np.uint64], Mask]:
        """Moves past a number in base 10 or 16. Returns its value, and where it has 1 to `most_digits` digits."""
        starts, values = self.positions.copy(), np.zeros(len(self.positions), np.uint64)
        for _ in range(most_digits + 1):
            digits = _DIGIT_VALUES.take(self.peek(), mode="clip")
            is_digit = digits < base
            if not is_digit.any():
                break
            values = np.where(is_digit, values * base + digits, values)
            self.positions += is_digit
        lengths = self.positions - starts
        return values, (lengths > 0) & (lengths <= most_digits)
