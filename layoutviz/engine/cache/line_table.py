"""What a level remembers about each line that it has ever seen."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.arrays import Array, Ints, run_heads, stable_order

NEVER = -1
_GROUP_BITS = 5  # lines get their slots a group at a time, which keeps the directory small


class LineTable:
    """Parallel arrays, indexed by slot."""

    def __init__(self) -> None:
        self._groups = np.array([np.iinfo(np.int64).max])  # sorted, with a sentinel
        self._first_slots = np.zeros(1, np.int64)
        self.last_touch = np.zeros(0, np.int64)
        self.owner = np.zeros(0, np.int32)  # the object whose access brought the line in
        self.resident = np.zeros(0, bool)
        self.dirty = np.zeros(0, bool)

    def slots(self, lines: Ints) -> Ints:
        order = stable_order(lines - lines.min(initial=1 << 62))
        slots = np.empty_like(lines)
        slots[order] = self.slots_of_sorted(lines[order])
        return slots

    def slots_of_sorted(self, lines: Ints) -> Ints:
        heads = np.flatnonzero(run_heads(lines >> _GROUP_BITS))
        groups = lines[heads] >> _GROUP_BITS
        at = np.searchsorted(self._groups, groups)
        if (new := self._groups[at] != groups).any():
            known = len(self._groups) - 1
            self._groups = np.insert(self._groups, at[new], groups[new])
            self._first_slots = np.insert(
                self._first_slots, at[new], np.arange(known, len(self._groups) - 1) << _GROUP_BITS
            )
            self._reserve(len(self._groups) << _GROUP_BITS)
            at = np.searchsorted(self._groups, groups)
        return np.repeat(self._first_slots[at], np.diff(heads, append=len(lines))) + (lines & (1 << _GROUP_BITS) - 1)

    def _reserve(self, count: int) -> None:
        def grown(array: Array, fill: int) -> Array:
            return np.pad(array, (0, count + count // 2 - len(array)), constant_values=fill)

        if count > len(self.owner):
            self.last_touch, self.owner = grown(self.last_touch, NEVER), grown(self.owner, 0)
            self.resident, self.dirty = grown(self.resident, 0), grown(self.dirty, 0)
