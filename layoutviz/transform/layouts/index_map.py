"""Checks that a mapping gives each element a place of its own, and finds the room that it needs."""

from __future__ import annotations

from functools import cached_property
from math import prod

import numpy as np

from layoutviz.engine.kernel.formula import evaluated
from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import Permutation
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.ir.types import Type
from layoutviz.transform.layouts.attempt import Declined
from layoutviz.transform.layouts.index import Index, formula_of, largest_in

MOST_ELEMENTS = 1 << 25
_MOST_GROWTH, _ALWAYS_ALLOWED = 4, 1 << 16  # in slots
_LONGEST_RUN = 64
_LETTERS = "ijklmn"


def _axes(layout: ArrayLayout) -> list[tuple[str, int]]:
    """In the source's order."""
    return [(_LETTERS[at : at + 1] or f"i{at}", extent) for at, extent in enumerate(layout.shape)]


def subscripts_of(layout: ArrayLayout) -> list[Index]:
    return [Index(name, 0, extent - 1) for name, extent in _axes(layout)]


class IndexMap:
    """`indices` are what the mapping returned for `subscripts_of(layout)`."""

    def __init__(self, layout: ArrayLayout, element: Type, indices: list[Index]) -> None:
        count, order = prod(layout.extents), -1 if layout.column_major else 1
        if not indices:
            raise TypeError("the mapping returned no subscripts")
        if not 0 < count <= MOST_ELEMENTS:
            raise Declined(f"it has {count:,} elements, and a mapping can be checked for at most {MOST_ELEMENTS:,}")
        if max(map(largest_in, indices)) >> 62:
            raise Declined("the mapping's arithmetic may overflow 64 bits")
        self.layout, self.indices = layout, indices[::order]  # in memory order, as are the axes and extents
        self.axes = tuple(_axes(layout)[::order])
        grids = dict(zip(dict(self.axes), np.indices(layout.extents, np.int64, sparse=True), strict=True))
        parts = [np.broadcast_to(evaluated(formula_of(own), grids), layout.extents) for own in self.indices]
        for part in parts:
            if part.min() < 0:
                raise Declined(f"the mapping gives {self._named(int(part.argmin()))} the index {part.min()}")
        self.extents = tuple(int(part.max()) + 1 for part in parts)
        if (slots := prod(self.extents)) > max(_MOST_GROWTH * count, _ALWAYS_ALLOWED):
            raise Declined(f"the mapping spreads its {count:,} elements over {slots:,} places")
        self.slot = self.indices[0]
        for index, extent in zip(self.indices[1:], self.extents[1:], strict=True):
            self.slot = self.slot * extent + index
        self.table: Ints = np.ravel_multi_index(tuple(parts), self.extents).reshape(-1)  # each element's slot
        self._check_one_to_one(slots)
        self.moves = Permutation(element, layout.element_bytes, self.axes, formula_of(self.slot), slots)

    def _named(self, element: int) -> str:
        found = np.unravel_index(element, self.layout.extents)[:: -1 if self.layout.column_major else 1]
        return "".join(f"[{index}]" for index in found)

    def _check_one_to_one(self, slots: int) -> None:
        is_taken = np.zeros(slots, bool)
        is_taken[self.table] = True
        if np.count_nonzero(is_taken) < len(self.table):
            first, second = np.flatnonzero(self.table == np.argmax(np.bincount(self.table) > 1))[:2].tolist()
            raise Declined(f"the mapping gives {self._named(first)} and {self._named(second)} the same place")

    @cached_property
    def run(self) -> int:
        """The largest power of two such that aligned runs of so many elements of a row stay whole and aligned."""
        run, starts = 1, self.table
        while run < _LONGEST_RUN and self.layout.extents[-1] % (2 * run) == 0:
            if (starts[::2] % (2 * run)).any() or (starts[1::2] - starts[::2] != run).any():
                break
            run, starts = 2 * run, starts[::2]
        return run
