"""What a level remembers about each line that it has ever seen."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Ints, run_heads, stable_order

NEVER = -1
NOBODY = -2
_GROUP_BITS = 5  # lines get their slots a group at a time, which keeps the directory small
_FIRST_SHORTCUTS, _MOST_SHORTCUTS = 1 << 10, 1 << 19
_NO_GROUP = np.iinfo(np.int64).max


class LineTable:
    """Parallel arrays, indexed by slot. Asking for slots may replace them with longer ones."""

    def __init__(self) -> None:
        self._groups = np.array([_NO_GROUP])  # sorted, with a sentinel
        self._moves = np.zeros(1, np.int64)  # from a group's lines to their slots
        self._make_shortcuts(_FIRST_SHORTCUTS)
        self.last_touch = np.zeros(0, np.int64)
        self.owner = np.zeros(0, np.int32)  # the object whose access brought the line in
        self.resident = np.zeros(0, np.int8)
        self.dirty = np.zeros(0, bool)
        self.marked = np.zeros(0, bool)  # scratch, left all False

    def _make_shortcuts(self, count: int) -> None:
        """A direct-mapped cache of the directory, which spares nearly all searches."""
        self._cached_groups, self._cached_moves = np.full(count, _NO_GROUP), np.zeros(count, np.int64)

    def slots(self, lines: Array) -> Ints:
        lines = lines.astype(np.int64, copy=False)
        groups = lines >> _GROUP_BITS
        at = groups & len(self._cached_groups) - 1
        slots: Ints = self._cached_moves.take(at, mode="wrap")
        if len(absent := np.flatnonzero(self._cached_groups.take(at, mode="wrap") != groups)):
            groups = groups.take(absent)
            order = stable_order(groups - groups.min())
            heads = np.flatnonzero(run_heads(groups := groups.take(order)))
            slots[absent.take(order)] = np.repeat(self._look_up(groups.take(heads)), np.diff(heads, append=len(order)))
        slots += lines
        return slots

    @property
    def size(self) -> int:
        """The slots in use."""
        return len(self._groups) - 1 << _GROUP_BITS

    def lines_at(self, slots: Ints) -> Ints:
        moves = np.empty(len(self._groups) - 1, np.int64)
        moves[self._groups[:-1] + (self._moves[:-1] >> _GROUP_BITS)] = self._moves[:-1]
        return slots - moves.take(slots >> _GROUP_BITS)

    def _look_up(self, groups: Ints) -> Ints:
        """The moves for distinct groups, ascending."""
        at = np.searchsorted(self._groups, groups)
        moves, new = self._moves.take(at), np.flatnonzero(self._groups.take(at) != groups)
        if len(new):
            known = len(self._groups) - 1
            moves[new] = np.arange(known, known + len(new)) - groups[new] << _GROUP_BITS
            self._groups = np.insert(self._groups, at[new], groups[new])
            self._moves = np.insert(self._moves, at[new], moves[new])
            self._add_slots(known << _GROUP_BITS, known + len(new) << _GROUP_BITS)
        cached = groups, moves
        if len(new) < len(groups) and len(self._cached_groups) < _MOST_SHORTCUTS:  # some had been displaced
            self._make_shortcuts(2 * len(self._cached_groups))
            cached = self._groups[:-1], self._moves[:-1]
        at = cached[0] & len(self._cached_groups) - 1
        self._cached_groups[at], self._cached_moves[at] = cached
        return moves

    def _add_slots(self, start: int, end: int) -> None:
        """Spare room is left unwritten, so that it takes no memory."""

        def grown(array: Array, fill: int) -> Array:
            if end > len(array):
                array, old = np.empty(2 * end, array.dtype), array
                array[:start] = old[:start]
            array[start:end] = fill
            return array

        self.last_touch, self.owner = grown(self.last_touch, NEVER), grown(self.owner, NOBODY)
        self.resident, self.dirty, self.marked = (grown(own, 0) for own in (self.resident, self.dirty, self.marked))
