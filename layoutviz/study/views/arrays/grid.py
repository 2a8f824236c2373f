"""Cuts a plane out of an array, and part of that plane into cells."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.numpy_helpers import Array, Bools, Ints
from layoutviz.study.views.places import in_other_order

PlaneRegion = tuple[int, int, int, int]  # first row, rows, first column, columns
MOST_CELLS = 288  # each way; a power of two and its padding fit
_SHORTEST_FOLD = 32


@dataclass(frozen=True)
class ArrayGrid:
    """The cells that show part of one plane of an array. A cell is one element, or a block of them.

    Rows and columns count as they lie in memory, pads included. A rearranged array keeps its old rows and
    columns, and each cell has its element's new address.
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
    def of(layout: ArrayLayout, address: int, held: tuple[int, ...]) -> ArrayGrid:
        """Returns the whole plane, element by element. If `held` is out of range, it is the first plane."""
        stored = layout.stored
        if len(stored) < 2:
            total = prod(stored)
            length = min(total, max(1 << total.bit_length() // 2, _SHORTEST_FOLD))
            size = used = -(-total // length), length
        else:
            size, used = (stored[-2], stored[-1]), (layout.extents[-2], layout.extents[-1])
            total = prod(size)
        held = held if fits(held, layout) else (0,) * len(stored[:-2])
        offset = sum(index * prod(stored[axis + 1 :]) for axis, index in enumerate(held)) * layout.element_bytes
        return ArrayGrid(layout, held, address, address + offset, size, used, total, range(size[0]), range(size[1]))

    def cut_to(self, region: PlaneRegion) -> ArrayGrid:
        return replace(self, rows=_cells(*region[:2], self.size[0]), columns=_cells(*region[2:], self.size[1]))

    @property
    def whole(self) -> ArrayGrid:
        return replace(self, rows=range(self.size[0]), columns=range(self.size[1]))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def block(self) -> tuple[int, int]:
        """Returns the rows and columns of elements that share a cell."""
        return self.rows.step, self.columns.step

    def _indices(self) -> tuple[Ints, Ints]:
        rows, columns = (np.arange(axis.start, axis.stop, axis.step) for axis in (self.rows, self.columns))
        return rows[:, None], columns[None]

    @property
    def address(self) -> Ints:
        """Returns the address of each cell's first element; in a regrouped array, of that element's first field."""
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
        """Returns the first address that the rows shown can have, and the one past their last."""
        return (self.base, self.base + self.layout.bytes) if self.layout.moves else self._plain_reach

    @property
    def _plain_reach(self) -> tuple[int, int]:
        ends = (min(row * self.size[1], self.elements) for row in (self.rows.start, self.rows.stop))
        low, high = (self.start + end * self.layout.element_bytes for end in ends)
        return low, high

    @property
    def scattered_unit(self) -> int | None:
        """Returns the bytes that stay together, if the elements do not lie in order."""
        return self.layout.moves.unit if self.layout.moves else None

    def elements_at(self, addresses: Ints) -> tuple[Ints, Ints]:
        """Returns which of some addresses within `reach` lie in the rows shown, and their elements from `start`."""
        if self.layout.moves:
            addresses = self.base + self.layout.unpadded_offset(addresses - self.base)
        low, high = self._plain_reach
        inside = np.flatnonzero((addresses >= low) & (addresses < high))
        return inside, (addresses.take(inside) - self.start) // self.layout.element_bytes

    def places(self, elements: Ints) -> tuple[Ints, Ints]:
        """Returns which results of `elements_at` lie in the columns shown, and their cells as flat indices."""
        if self == self.whole:
            return np.arange(len(elements)), elements
        rows = elements // self.size[1]
        columns = elements - rows * self.size[1] - self.columns.start
        shown = np.flatnonzero((columns >= 0) & (columns < len(self.columns) * self.columns.step))
        rows, columns = (rows.take(shown) - self.rows.start) // self.rows.step, columns.take(shown)
        return shown, rows * len(self.columns) + columns // self.columns.step

    def gathered(self, values: Array, join: np.ufunc) -> Array:
        """Reduces a value for each element of the plane to one for each cell."""
        part = values[self.rows.start : self.rows.stop, self.columns.start : self.columns.stop]
        if not part.size:
            return np.zeros(self.shape, values.dtype)
        rows = np.array([join.reduce(part[row : row + self.block[0]]) for row in range(0, len(part), self.block[0])])
        return join.reduceat(rows, np.arange(0, part.shape[1], self.block[1]), axis=1).astype(values.dtype)

    def subscripts(self, row: int, column: int) -> tuple[int, ...]:
        """Returns the subscripts of the element at this place in the plane, in the source's order."""
        indices = (*self.held, row, column) if len(self.layout.stored) > 1 else (row * self.size[1] + column,)
        return in_other_order(indices, self.layout)

    def element_name(self, array: str, row: int, column: int) -> str:
        return array + self.layout.written(self.subscripts(row, column))


def fits(held: tuple[int, ...], layout: ArrayLayout) -> bool:
    """Says whether these subscripts choose a plane of the array."""
    extents = layout.extents[:-2]
    return len(held) == len(extents) and all(0 <= index < extent for index, extent in zip(held, extents, strict=True))


def fitted(given: tuple[int, ...] | None, size: tuple[int, int]) -> PlaneRegion | None:
    """Moves and cuts a region so that it lies in a plane of this size. Returns None if it is no region."""
    if given is None or len(given) != 4 or min(given[1], given[3]) < 1:
        return None
    rows, columns = min(given[1], size[0]), min(given[3], size[1])
    return max(min(given[0], size[0] - rows), 0), rows, max(min(given[2], size[1] - columns), 0), columns


def _cells(first: int, count: int, most: int) -> range:
    """Returns each cell's first element along one axis; there is always one.

    Blocks are aligned powers of two, so that a pan does not change what they hold.
    """
    step = 1 << (-(-count // MOST_CELLS) - 1).bit_length()
    start, stop = first // step * step, -(-(first + count) // step) * step
    return range(start, max(min(stop, most), start + 1), step)
