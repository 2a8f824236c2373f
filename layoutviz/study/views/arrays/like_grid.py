"""The grid for many like objects, such as the rows of a table, which lie anywhere in memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.placement import MALLOC_ALIGNMENT
from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.trace.trace import PlacedObject
from layoutviz.ir.datalayout import align_up
from layoutviz.study.views.arrays.grid import ArrayGrid


@dataclass(frozen=True)
class LikeObjects:
    """Objects that are shown as one array, with a row for each, or one element if that is all they hold."""

    names: tuple[str, ...]
    starts: tuple[int, ...]
    sizes: tuple[int, ...]
    element_bytes: int

    @staticmethod
    def of(objects: Sequence[PlacedObject], element_bytes: int) -> LikeObjects:
        names, starts, sizes = zip(*(row for placed in objects for row in _rows_of(placed)), strict=True)
        return LikeObjects(names, starts, sizes, element_bytes)

    @cached_property
    def layout(self) -> ArrayLayout:
        longest = -(-max(self.sizes) // self.element_bytes)
        return ArrayLayout(self.element_bytes, (len(self.names), longest) if longest > 1 else (len(self.names),))

    @property
    def pitch(self) -> int:
        """The bytes from one object to the next, if they lay in one array."""
        return self.layout.bytes // len(self.names)

    @cached_property
    def bounds(self) -> tuple[Ints, Ints]:
        """Each object's first address, and the one past its last."""
        starts = np.array(self.starts, np.int64)
        return starts, starts + np.array(self.sizes, np.int64)

    def offsets_of(self, addresses: Ints) -> tuple[Ints, Ints]:
        """Returns which addresses lie in the objects, and the offset that each would have in one array."""
        starts, ends = self.bounds
        by_address = np.argsort(starts, kind="stable")
        numbers = by_address[np.searchsorted(starts[by_address], addresses, side="right") - 1]
        inside = np.flatnonzero((addresses >= starts[numbers]) & (addresses < ends[numbers]))
        return inside, (numbers * self.pitch + addresses - starts[numbers]).take(inside)


def _rows_of(placed: PlacedObject) -> list[tuple[str, int, int]]:
    """Returns each row's name, address and bytes. A pool is cut into equal rows: its blocks, if those are equal."""
    extent = placed.extent
    if not extent.first_block:
        return [(placed.name, placed.address, extent.high)]
    pitch = align_up(max((extent.high - extent.first_block) // max(extent.blocks, 1), 1), MALLOC_ALIGNMENT)
    offsets = range(extent.first_block, extent.high, pitch)
    return [(placed.name, placed.address + offset, min(pitch, extent.high - offset)) for offset in offsets]


@dataclass(frozen=True)
class LikeGrid(ArrayGrid):
    """Shows like objects as if they were one array. Each cell has its element's real address."""

    objects: LikeObjects

    @staticmethod
    def of_objects(objects: LikeObjects) -> LikeGrid:
        return LikeGrid(**vars(ArrayGrid.of(objects.layout, min(objects.starts), ())), objects=objects)

    def _objects_and_offsets(self) -> tuple[Ints, Ints]:
        numbers, offsets = np.divmod(super().address - self.start, self.objects.pitch)
        return np.minimum(numbers, len(self.objects.names) - 1), offsets

    @property
    def address(self) -> Ints:
        numbers, offsets = self._objects_and_offsets()
        return self.objects.bounds[0][numbers] + offsets

    @property
    def exists(self) -> Bools:
        numbers, offsets = self._objects_and_offsets()
        starts, ends = self.objects.bounds
        return super().exists & (offsets < (ends - starts)[numbers])

    @property
    def reach(self) -> tuple[int, int]:
        starts, ends = self.objects.bounds
        return int(starts.min()), int(ends.max())

    @property
    def scattered_unit(self) -> int | None:
        return int(np.gcd.reduce(self.objects.bounds[0] - self.base, initial=self.layout.element_bytes))

    def elements_at(self, addresses: Ints) -> tuple[Ints, Ints]:
        inside, offsets = self.objects.offsets_of(addresses)
        shown, elements = super().elements_at(self.start + offsets)
        return inside.take(shown), elements

    def element_name(self, array: str, row: int, column: int) -> str:
        number, *within = self.subscripts(row, column)
        return self.objects.names[number] + self.layout.written(within)
