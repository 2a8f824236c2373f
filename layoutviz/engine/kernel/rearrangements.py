"""Rearrangements of an array other than pads: of whole elements, or of their fields.

Both kinds take byte offsets inside the array, `forward` from where a byte lay and `backward` from where it lies.
`arranged` and `restored` move the whole array's bytes, and leave zeros where nothing arrives.

A permutation is stated as a `Formula`: nested tuples such as `("^", "i", 3)`, which can be hashed and pickled.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import gcd, prod
from typing import Any, TypeAlias, TypeVar

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.ir.records import Record, RecordMember, struct_of
from layoutviz.ir.types import Type

Formula: TypeAlias = "int | str | tuple[str, Formula, Formula]"  # a number, a variable, or an operation
Result = TypeVar("Result")

OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": operator.xor,
    "&": operator.and_,
    "|": operator.or_,
    "<<": operator.lshift,
    ">>": operator.rshift,
}
NOWHERE = -1  # for a hole that was dropped, and for room that holds nothing
_BLOCK = 1 << 16


def folded(
    formula: Formula, leaf: Callable[[int | str], Result], combine: Callable[[str, Result, Result], Result]
) -> Result:
    """Reduces a formula from its leaves up. A part that is used twice is worked out once."""
    results: dict[int, Result] = {}

    def result(part: Formula) -> Result:
        if not isinstance(part, tuple):
            return leaf(part)
        if id(part) not in results:
            results[id(part)] = combine(part[0], result(part[1]), result(part[2]))
        return results[id(part)]

    try:
        return result(formula)
    finally:
        results.clear()  # the closure is a cycle, and would keep large arrays until the next collection


def evaluated(formula: Formula, variables: Mapping[str, Any]) -> Any:
    """Returns the formula's value, for variables that are numbers or NumPy arrays."""
    return folded(
        formula,
        lambda leaf: variables[leaf] if isinstance(leaf, str) else leaf,
        lambda operation, left, right: OPERATIONS[operation](left, right),
    )


@dataclass(frozen=True)
class Permutation:
    """Moves whole elements, each to the slot that a formula of its subscripts gives."""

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
        """The number of bytes that always move together."""
        return self.element_bytes

    def slots_of(self, elements: Ints) -> Ints:
        subscripts, rest = {}, elements
        for name, extent in self.axes[:0:-1]:
            rest, subscripts[name] = np.divmod(rest, extent)
        return np.zeros_like(elements) + evaluated(self.slot, subscripts | {self.axes[0][0]: rest})  # type: ignore[no-any-return]

    def table(self) -> Ints:
        """Returns the slot of each element."""
        count = prod(extent for _, extent in self.axes)
        slots = np.empty(count, np.int64)
        for start in range(0, count, _BLOCK):
            slots[start : start + _BLOCK] = self.slots_of(np.arange(start, min(start + _BLOCK, count)))
        return slots

    def forward(self, offsets: Ints) -> Ints:
        elements, within = np.divmod(offsets, self.element_bytes)
        return self.slots_of(elements) * self.element_bytes + within

    def backward(self, offsets: Ints) -> Ints:
        slots, within = np.divmod(offsets, self.element_bytes)
        elements = _occupants(self).take(slots).astype(np.int64)
        return np.where(elements < 0, NOWHERE, elements * self.element_bytes + within)

    def arranged(self, plain: Array) -> Array:
        table, slots = self.table(), np.zeros(self.slots, f"V{self.element_bytes}")
        slots[table] = _filled_up(plain, len(table) * self.element_bytes).view(slots.dtype)
        return slots.view(np.uint8)

    def restored(self, arranged: Array) -> Array:
        return arranged.view(f"V{self.element_bytes}").take(self.table()).view(np.uint8)


def _filled_up(data: Array, size: int) -> Array:
    """Returns exactly `size` bytes. A pointer's object ends with its last touched byte, perhaps inside an element."""
    return data[:size] if len(data) >= size else np.pad(data, (0, size - len(data)))


@lru_cache(maxsize=4)
def _occupants(moves: Permutation) -> Array:
    """Returns the element in each slot, or `NOWHERE`."""
    elements, table = np.full(moves.slots, NOWHERE, np.int32), moves.table()
    elements[table] = np.arange(len(table), dtype=np.int32)
    return elements


@dataclass(frozen=True)
class MovedField:
    """One field of a struct, with its offset before a regrouping and after it."""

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
        return struct_of(
            self.name, self.stride, (RecordMember(moved.name, moved.offset, moved.record) for moved in self.fields)
        )


@dataclass(frozen=True)
class Regrouping:
    """Moves the fields of an array of structs: reorders them, or splits them among several arrays."""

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
        """The number of bytes that always move together."""
        fields = (number for part in self.parts for moved in part.fields for number in (moved.old_offset, moved.offset))
        sizes = (moved.size for part in self.parts for moved in part.fields)
        return gcd(self.element_bytes, *fields, *sizes, *(n for part in self.parts for n in (part.start, part.stride)))

    @cached_property
    def _by_old_offset(self) -> Ints:
        rows = [
            (moved.old_offset, moved.size, part.start + moved.offset, part.stride)
            for part in self.parts
            for moved in part.fields
        ]
        return np.array(sorted(rows), np.int64).T

    def forward(self, offsets: Ints) -> Ints:
        elements, within = np.divmod(offsets, self.element_bytes)
        number = np.searchsorted(self._by_old_offset[0], within, side="right") - 1
        old, size, first, stride = self._by_old_offset.take(number, axis=1)
        return np.where((number >= 0) & (within < old + size), first + elements * stride + within - old, NOWHERE)

    def backward(self, offsets: Ints) -> Ints:
        old_offsets = np.full_like(offsets, NOWHERE)
        for part in self.parts:
            at = np.flatnonzero((offsets >= part.start) & (offsets < self.end_of(part)))
            elements, within = np.divmod(offsets.take(at) - part.start, part.stride)
            for moved in part.fields:
                inside = (within >= moved.offset) & (within < moved.offset + moved.size)
                old_offsets[at[inside]] = (
                    (elements * self.element_bytes + within)[inside] + moved.old_offset - moved.offset
                )
        return old_offsets

    def _columns(self, plain: Array, arranged: Array) -> Iterator[tuple[Array, Array]]:
        """Yields views of each field's bytes, in the plain array and in the arranged one."""
        elements = plain.reshape(self.count, self.element_bytes)
        for part in self.parts:
            rows = arranged[part.start : self.end_of(part)].reshape(self.count, part.stride)
            for moved in part.fields:
                yield elements[:, moved.old_offset :][:, : moved.size], rows[:, moved.offset :][:, : moved.size]

    def arranged(self, plain: Array) -> Array:
        arranged = np.zeros(self.bytes, np.uint8)
        for old, new in self._columns(_filled_up(plain, self.count * self.element_bytes), arranged):
            new[...] = old
        return arranged

    def restored(self, arranged: Array) -> Array:
        plain = np.zeros(self.count * self.element_bytes, np.uint8)
        for old, new in self._columns(plain, arranged):
            old[...] = new
        return plain


Moves = Permutation | Regrouping
