"""Cuts a plane out of an array, and part of that plane into cells."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.numpy_helpers import Array, Bools, Ints

Region = tuple[int, int, int, int]  # first row, rows, first column, columns
MOST_CELLS = 288  # each way; a power of two and its padding fit
_SHORTEST_FOLD = 32


@dataclass(frozen=True)
class Grid:
    """Rows and columns count as they lie in memory, pads included. A cell is one element, or a block of them.

    A rearranged array keeps its old rows and columns, and each cell has its element's new address.
    """

    layout: ArrayLayout
    held: tuple[int, ...]  # the subscripts that choose the plane, in memory order
    base: int  # the array's address
    start: int  # the plane's, or the one that it would have if it were not rearranged
    size: tuple[int, int]  # its rows, and the elements in each
    used: tuple[int, int]  # of those, the ones that are not padding
    elements: int  # an array with one axis is folded into rows, and may not fill the last
    rows: range  # of each cell's first element
    columns: range

    @staticmethod
    def of(layout: ArrayLayout, address: int, held: tuple[int, ...]) -> Grid:
        """The whole plane, element by element."""
        stored = layout.stored
        if len(stored) < 2:
            total = prod(stored)
            length = min(total, max(1 << total.bit_length() // 2, _SHORTEST_FOLD))
            size = used = -(-total // length), length
        else:
            size, used, total = (stored[-2], stored[-1]), (layout.extents[-2], layout.extents[-1]), prod(stored[-2:])
        held = held if fits(held, layout) else (0,) * len(stored[:-2])
        offset = sum(index * prod(stored[axis + 1 :]) for axis, index in enumerate(held)) * layout.element_bytes
        return Grid(layout, held, address, address + offset, size, used, total, range(size[0]), range(size[1]))

    def cut_to(self, region: Region) -> Grid:
        return replace(self, rows=_cells(*region[:2], self.size[0]), columns=_cells(*region[2:], self.size[1]))

    @property
    def whole(self) -> Grid:
        return replace(self, rows=range(self.size[0]), columns=range(self.size[1]))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def block(self) -> tuple[int, int]:
        return self.rows.step, self.columns.step

    def _indices(self) -> tuple[Ints, Ints]:
        rows, columns = (np.arange(own.start, own.stop, own.step) for own in (self.rows, self.columns))
        return rows[:, None], columns[None]

    @property
    def address(self) -> Ints:
        rows, columns = self._indices()
        plain: Ints = self.start + (rows * self.size[1] + columns) * self.layout.element_bytes
        if not (moves := self.layout.moves):
            return plain
        leading = moves.parts[0].fields[0].old_offset if isinstance(moves, Regrouping) else 0
        return self.base + self.layout.padded_offset(plain - self.base + leading)

    @property
    def is_padding(self) -> Bools:
        rows, columns = self._indices()
        return (rows >= self.used[0]) | (columns >= self.used[1])

    @property
    def exists(self) -> Bools:
        rows, columns = self._indices()
        return (columns < self.size[1]) & (rows * self.size[1] + columns < self.elements)

    @property
    def reach(self) -> tuple[int, int]:
        """The addresses of the rows shown: the first, and one past the last."""
        return (self.base, self.base + self.layout.bytes) if self.layout.moves else self._plain_reach

    @property
    def _plain_reach(self) -> tuple[int, int]:
        ends = (min(row * self.size[1], self.elements) for row in (self.rows.start, self.rows.stop))
        low, high = (self.start + end * self.layout.element_bytes for end in ends)
        return low, high

    def elements_at(self, addresses: Ints) -> tuple[Ints, Ints]:
        """For addresses within `reach`: which are those of the rows shown, and their elements, counted from `start`."""
        if self.layout.moves:
            addresses = self.base + self.layout.unpadded_offset(addresses - self.base)
        low, high = self._plain_reach
        held = np.flatnonzero((addresses >= low) & (addresses < high))
        return held, (addresses.take(held) - self.start) // self.layout.element_bytes

    def places(self, elements: Ints) -> tuple[Ints, Ints]:
        """For elements of those rows, from `start`: which are shown, and where in a flat array of `shape`."""
        if self == self.whole:
            return np.arange(len(elements)), elements
        rows = elements // self.size[1]
        columns = elements - rows * self.size[1] - self.columns.start
        shown = np.flatnonzero((columns >= 0) & (columns < len(self.columns) * self.columns.step))
        rows, columns = (rows.take(shown) - self.rows.start) // self.rows.step, columns.take(shown)
        return shown, rows * len(self.columns) + columns // self.columns.step

    def gathered(self, values: Array, join: np.ufunc) -> Array:
        """From a value for each element of the plane to one for each cell."""
        part = values[self.rows.start : self.rows.stop, self.columns.start : self.columns.stop]
        if not part.size:
            return np.zeros(self.shape, values.dtype)
        rows = np.array([join.reduce(part[at : at + self.block[0]]) for at in range(0, len(part), self.block[0])])
        return join.reduceat(rows, np.arange(0, part.shape[1], self.block[1]), axis=1).astype(values.dtype)

    def subscripts(self, row: int, column: int) -> tuple[int, ...]:
        """Of the element at this place in the plane, in the source's order."""
        found = (*self.held, row, column) if len(self.layout.stored) > 1 else (row * self.size[1] + column,)
        return in_other_order(found, self.layout)


def in_other_order(values: tuple[int, ...], layout: ArrayLayout) -> tuple[int, ...]:
    """From the source's order of axes to memory's, or back."""
    return values[::-1] if layout.column_major else values


def fits(held: tuple[int, ...], layout: ArrayLayout) -> bool:
    extents = layout.extents[:-2]
    return len(held) == len(extents) and all(0 <= own < extent for own, extent in zip(held, extents, strict=True))


def fitted(given: tuple[int, ...] | None, size: tuple[int, int]) -> Region | None:
    """Moved and cut so that it lies in a plane of this size."""
    if given is None or len(given) != 4 or min(given[1], given[3]) < 1:
        return None
    rows, columns = min(given[1], size[0]), min(given[3], size[1])
    return max(min(given[0], size[0] - rows), 0), rows, max(min(given[2], size[1] - columns), 0), columns


def _cells(first: int, count: int, most: int) -> range:
    """Blocks are powers of two and aligned, so that a pan does not change what they hold. Never empty."""
    step = 1 << (-(-count // MOST_CELLS) - 1).bit_length()
    start, stop = first // step * step, -(-(first + count) // step) * step
    return range(start, max(min(stop, most), start + 1), step)
