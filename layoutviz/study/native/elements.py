"""Pairs the bytes of an object before the passes with the same bytes after them.

This is all that `verify` and `measure` know of layout changes.
"""

from __future__ import annotations

from functools import cached_property
from math import gcd

import numpy as np

from layoutviz.engine.arrays import Array, Bools, Ints
from layoutviz.engine.kernel import ArrayLayout, Offset
from layoutviz.engine.moves import NOWHERE, Regrouping


class Pairing:
    """For the bytes `low` to `high` of an object as it was before. A logical offset is one in the plain array."""

    def __init__(self, before: ArrayLayout | None, after: ArrayLayout | None, low: int, high: int) -> None:
        self.layouts = tuple(layout if layout and not layout.is_plain else None for layout in (before, after))
        self.low, self.high = self.logical(0, low), self.logical(0, high)
        units = (own.moves.unit if own.moves else own.element_bytes for own in self.layouts if own)
        self._unit = gcd(8, self.low, self.high, *units)

    def logical(self, side: int, offset: int) -> int:
        return layout.unpadded_offset(offset) if (layout := self.layouts[side]) else offset

    def actual(self, side: int, logical: Offset) -> Offset:
        return layout.padded_offset(logical) if (layout := self.layouts[side]) else logical

    def span(self, side: int) -> tuple[int, int]:
        """With the pad of the last row, if that row is whole."""
        if (layout := self.layouts[side]) and layout.moves:
            return 0, layout.bytes
        return self.actual(side, self.low), self.actual(side, self.high)

    def _offsets(self, side: int) -> Ints:
        return self.actual(side, np.arange(self.low, self.high, self._unit))

    @cached_property
    def _holes(self) -> Bools | None:
        """The units that a struct has lost. No code reads them, and they are not compared."""
        after = self.layouts[1]
        return self._offsets(1) == NOWHERE if after and isinstance(after.moves, Regrouping) else None

    def _units(self, side: int, memory: Array, origin: int) -> tuple[Array, slice | Ints]:
        low, high = self.span(side)
        units = memory[origin + low : origin + high].view(f"u{self._unit}")
        return units, (self._offsets(side) - low) // self._unit if self.layouts[side] else slice(None)

    def gather(self, side: int, memory: Array, origin: int) -> Array:
        """The object's bytes in logical order. `origin` is the index of its address in `memory`."""
        units, chosen = self._units(side, memory, origin)
        found = np.array(units[chosen])
        if self._holes is not None:
            found[self._holes] = 0
        return found.view(np.uint8)

    def scatter(self, side: int, memory: Array, origin: int, logical: Array) -> None:
        units, chosen = self._units(side, memory, origin)
        given = logical.view(units.dtype)
        if self._holes is not None and not isinstance(chosen, slice):
            chosen, given = chosen[~self._holes], given[~self._holes]
        units[chosen] = given
