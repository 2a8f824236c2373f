"""Pairs the bytes of an object before the passes with the same bytes after them.

This is all that `verify` and `measure` know of layout changes.
"""

from __future__ import annotations

from math import gcd, prod

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout, Offset
from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.numpy_helpers import Array, Ints


class Pairing:
    """For the bytes `low` to `high` of an object as it was before. A logical offset is one in the plain array."""

    def __init__(self, before: ArrayLayout | None, after: ArrayLayout | None, low: int, high: int) -> None:
        self.layouts = tuple(layout if layout and not layout.is_plain else None for layout in (before, after))
        self._moves = after.moves if after else None  # only a pass makes them
        self.low, self.high = self.logical(0, low), self.logical(0, high)
        # The bytes after a rearranged array keep their order. Only a trial that gives the array more room has any.
        self._end = after.element_bytes * prod(after.extents) if after and self._moves else self.high
        self._tail = max(self.high - self._end, 0)
        self._unit = gcd(8, self.low, self.high, *(layout.element_bytes for layout in self.layouts if layout))

    def logical(self, side: int, offset: int) -> int:
        return layout.unpadded_offset(offset) if (layout := self.layouts[side]) else offset

    def actual(self, side: int, logical: Offset) -> Offset:
        return layout.padded_offset(logical) if (layout := self.layouts[side]) else logical

    def span(self, side: int) -> tuple[int, int]:
        """With the pad of the last row, if that row is whole."""
        if side and self._moves:
            return 0, self._moves.bytes + self._tail
        return self.actual(side, self.low), self.actual(side, self.high)

    def _units(self, side: int, memory: Array, origin: int) -> tuple[Array, slice | Ints]:
        low, high = self.span(side)
        units = memory[origin + low : origin + high].view(f"u{self._unit}")
        if not self.layouts[side]:
            return units, slice(None)
        return units, (self.actual(side, np.arange(self.low, self.high, self._unit)) - low) // self._unit

    def gather(self, side: int, memory: Array, origin: int) -> Array:
        """The object's bytes in logical order. `origin` is the index of its address in `memory`.

        The holes that a struct has lost are zeros on both sides: no code reads them.
        """
        if side and self._moves:
            end = origin + self._moves.bytes
            return np.concatenate([self._moves.restored(memory[origin:end]), memory[end:][: self._tail]])[: self.high]
        units, chosen = self._units(side, memory, origin)
        found = np.ascontiguousarray(units[chosen]).view(np.uint8)
        if isinstance(self._moves, Regrouping):
            without_holes = self._moves.restored(self._moves.arranged(found[: self._end]))
            return np.concatenate([without_holes, found[self._end :]])[: self.high]
        return found

    def scatter(self, side: int, memory: Array, origin: int, logical: Array) -> None:
        if side and self._moves:
            memory[origin:][: self._moves.bytes] = self._moves.arranged(logical[: self._end])
            memory[origin + self._moves.bytes :][: self._tail] = logical[self._end :]
            return
        units, chosen = self._units(side, memory, origin)
        units[chosen] = logical.view(units.dtype)
