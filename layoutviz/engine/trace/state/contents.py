"""What the tracer knows of the bytes in one object."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.errors import InputError
from layoutviz.units import format_size

# The state of a byte. Higher codes mean that a store which is not modelled wrote it last, and say which.
UNTOUCHED, KNOWN, COPIED_UNKNOWN, FIRST_STALE = range(4)
_LAST_CODE = 255
MAX_MODELLED_BYTES = 1 << 30


class Contents:
    """`data` and `state` cover the offsets from `start`; all other bytes are untouched."""

    def __init__(self, name: str, zeroed: bool = False) -> None:
        self.name, self.zeroed = name, zeroed
        self.start, self.data, self.state = 0, bytearray(), bytearray()
        self._writers: list[int] = []

    def cover(self, low: int, high: int) -> int:
        """Makes room for the offsets `low` to `high`, and returns the index of `low`."""
        end = self.start + len(self.data)
        if low < self.start or high > end:
            if max(high, end) - min(low, self.start) > MAX_MODELLED_BYTES:
                raise InputError(
                    f"addresses or branches depend on the contents of {self.name}, "
                    f"which spans more than the limit of {format_size(MAX_MODELLED_BYTES)}"
                )
            slack = len(self.data) // 2
            below, above = (bytearray(need + slack if need > 0 else 0) for need in (self.start - low, high - end))
            self.start -= len(below)
            self.data, self.state = below + self.data + above, below + self.state + above
        return low - self.start

    def get(self, offset: int, size: int) -> tuple[bytearray, bytearray]:
        """The bytes, and the state of each."""
        at = offset - self.start
        if at >= 0 and at + size <= len(self.data):
            return self.data[at : at + size], self.state[at : at + size]
        below = bytearray(min(max(-at, 0), size))
        inside = slice(max(at, 0), max(at + size, 0))
        return (below + self.data[inside]).ljust(size, b"\0"), (below + self.state[inside]).ljust(size, b"\0")

    def set(self, offset: int, data: bytes | bytearray, state: bytes | bytearray | None = None) -> None:
        at = self.cover(offset, offset + len(data))
        self.data[at : at + len(data)] = data
        self.state[at : at + len(data)] = bytes([KNOWN]) * len(data) if state is None else state

    def mark(self, offset: int, size: int, site: int) -> None:
        at = self.cover(offset, offset + size)
        self.state[at : at + size] = bytes([self.stale_code(site)]) * size

    def stale_code(self, site: int) -> int:
        if site not in self._writers:
            self._writers.append(site)
        return min(FIRST_STALE + self._writers.index(site), _LAST_CODE)

    def writers(self, code: int) -> list[int]:
        """The sites that a stale code stands for; the last code serves all that remain."""
        return self._writers[code - FIRST_STALE :][: None if code == _LAST_CODE else 1]

    def arrays(self) -> tuple[Array, Array]:
        return np.frombuffer(self.data, np.uint8), np.frombuffer(self.state, np.uint8)
