"""Rearrangements of an array other than pads: of whole elements, or of their fields.

Both kinds take byte offsets inside the array, `forward` from where a byte lay and `backward` from where it lies.
`arranged` and `restored` move the whole array's bytes, and leave zeros where nothing arrives.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import gcd, prod

import numpy as np

from layoutviz.engine.kernel.formula import Formula, evaluated
from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.ir.records import Member, Record, struct_of
from layoutviz.ir.types import Type

NOWHERE = -1  # for a hole that was dropped, and for room that holds nothing
_BLOCK = 1 << 16


@dataclass(frozen=True)
class Permutation:
    element: Type
    element_bytes: int
    axes: tuple[tuple[str, int], ...]  # each subscript's name and extent, in memory order
    slot: Formula  # where the element with those subscripts lies, counted in elements
    slots: int

    @property
    def bytes(self) -> int:
        return self.slots * self.element_bytes

    @property
    def unit(self) -> int:
        """So many bytes always move together."""
        return self.element_bytes

    def slots_of(self, elements: Ints) -> Ints:
        subscripts, rest = {}, elements
        for name, extent in self.axes[:0:-1]:
            rest, subscripts[name] = np.divmod(rest, extent)
        return np.zeros_like(elements) + evaluated(self.slot, subscripts | {self.axes[0][0]: rest})  # type: ignore[no-any-return]

    def table(self) -> Ints:
        """Each element's slot."""
        count = prod(extent for _, extent in self.axes)
        found = np.empty(count, np.int64)
        for start in range(0, count, _BLOCK):
            found[start : start + _BLOCK] = self.slots_of(np.arange(start, min(start + _BLOCK, count)))
        return found

    def forward(self, offsets: Ints) -> Ints:
        elements, within = np.divmod(offsets, self.element_bytes)
        return self.slots_of(elements) * self.element_bytes + within

    def backward(self, offsets: Ints) -> Ints:
        slots, within = np.divmod(offsets, self.element_bytes)
        elements = _occupants(self).take(slots).astype(np.int64)
        return np.where(elements < 0, NOWHERE, elements * self.element_bytes + within)

    def arranged(self, plain: Array) -> Array:
        table, found = self.table(), np.zeros(self.slots, f"V{self.element_bytes}")
        found[table] = _filled_up(plain, len(table) * self.element_bytes).view(found.dtype)
        return found.view(np.uint8)

    def restored(self, arranged: Array) -> Array:
        return arranged.view(f"V{self.element_bytes}").take(self.table()).view(np.uint8)


def _filled_up(data: Array, size: int) -> Array:
    """A pointer's object ends with the last byte that is touched, which may be inside an element."""
    return data[:size] if len(data) >= size else np.pad(data, (0, size - len(data)))


@lru_cache(maxsize=4)
def _occupants(moves: Permutation) -> Array:
    found, table = np.full(moves.slots, NOWHERE, np.int32), moves.table()
    found[table] = np.arange(len(table), dtype=np.int32)
    return found


@dataclass(frozen=True)
class MovedField:
    name: str
    size: int
    old_offset: int
    offset: int  # in its part's element
    record: Record = field(compare=False)


@dataclass(frozen=True)
class FieldArray:
    """Some fields of every element, as an array of their own."""

    name: str
    start: int  # in the object
    stride: int
    fields: tuple[MovedField, ...]  # by rising offset

    @cached_property
    def record(self) -> Record:
        return struct_of(self.name, self.stride, (Member(own.name, own.offset, own.record) for own in self.fields))


@dataclass(frozen=True)
class Regrouping:
    element: Type
    element_bytes: int
    count: int
    parts: tuple[FieldArray, ...]  # by rising start

    @property
    def bytes(self) -> int:
        return self.end_of(self.parts[-1])

    def end_of(self, part: FieldArray) -> int:
        return part.start + self.count * part.stride

    @cached_property
    def unit(self) -> int:
        """So many bytes always move together."""
        fields = (number for part in self.parts for own in part.fields for number in (own.old_offset, own.offset))
        sizes = (own.size for part in self.parts for own in part.fields)
        return gcd(self.element_bytes, *fields, *sizes, *(n for part in self.parts for n in (part.start, part.stride)))

    @cached_property
    def _by_old_offset(self) -> Ints:
        rows = [
            (own.old_offset, own.size, part.start + own.offset, part.stride)
            for part in self.parts
            for own in part.fields
        ]
        return np.array(sorted(rows), np.int64).T

    def forward(self, offsets: Ints) -> Ints:
        elements, within = np.divmod(offsets, self.element_bytes)
        number = np.searchsorted(self._by_old_offset[0], within, side="right") - 1
        old, size, first, stride = self._by_old_offset.take(number, axis=1)
        return np.where((number >= 0) & (within < old + size), first + elements * stride + within - old, NOWHERE)

    def backward(self, offsets: Ints) -> Ints:
        found = np.full_like(offsets, NOWHERE)
        for part in self.parts:
            at = np.flatnonzero((offsets >= part.start) & (offsets < self.end_of(part)))
            elements, within = np.divmod(offsets.take(at) - part.start, part.stride)
            for own in part.fields if len(at) else ():
                inside = (within >= own.offset) & (within < own.offset + own.size)
                found[at[inside]] = (elements * self.element_bytes + within)[inside] + own.old_offset - own.offset
        return found

    def _columns(self, plain: Array, arranged: Array) -> Iterator[tuple[Array, Array]]:
        """Views of each field's bytes in both."""
        elements = plain.reshape(self.count, self.element_bytes)
        for part in self.parts:
            rows = arranged[part.start : self.end_of(part)].reshape(self.count, part.stride)
            for own in part.fields:
                yield elements[:, own.old_offset :][:, : own.size], rows[:, own.offset :][:, : own.size]

    def arranged(self, plain: Array) -> Array:
        found = np.zeros(self.bytes, np.uint8)
        for old, new in self._columns(_filled_up(plain, self.count * self.element_bytes), found):
            new[...] = old
        return found

    def restored(self, arranged: Array) -> Array:
        found = np.zeros(self.count * self.element_bytes, np.uint8)
        for old, new in self._columns(found, arranged):
            old[...] = new
        return found


Moves = Permutation | Regrouping
