"""Decides where objects lie, and finds the object at an address."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from layoutviz.engine.arrays import Array, Ints
from layoutviz.engine.kernel import Kernel
from layoutviz.errors import InputError
from layoutviz.ir.datalayout import align_up

FIRST_ADDRESS = 0x1000_0000
_MANY_ADDRESSES, _FEW_EDGES = 4096, 24
ObjectKind = Literal["global", "argument", "pointee", "heap", "stack", "absolute", "copies"]


def stack_base(pointer_bits: int) -> int:
    return 0x7FFE_0000_0000 if pointer_bits > 32 else 0xF000_0000


@dataclass(frozen=True)
class Extent:
    """An object's bytes, as offsets from its address. Code may reach below a pointer, so `low` can be negative."""

    name: str
    kind: ObjectKind
    low: int
    high: int
    align: int
    address: int | None = None  # if it may not move


class AddressMap:
    """Disjoint ranges of addresses, each with an object's number. Where objects overlap, the first one added wins."""

    def __init__(self) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._owners: list[int] = []
        self._arrays: tuple[Ints, Ints] | None = None

    def add(self, start: int, end: int, owner: int) -> None:
        self._arrays = None
        while start < end:
            at = bisect_right(self._ends, start)
            free_until = min(self._starts[at], end) if at < len(self._starts) else end
            if free_until > start:
                self._starts.insert(at, start)
                self._ends.insert(at, free_until)
                self._owners.insert(at, owner)
            start = self._ends[at]

    def owner(self, address: int) -> int:
        """-1 for none."""
        at = bisect_right(self._starts, address) - 1
        return self._owners[at] if at >= 0 and address < self._ends[at] else -1

    def end_of_overlap(self, start: int, end: int) -> int | None:
        at = bisect_left(self._starts, end) - 1
        return self._ends[at] if at >= 0 and self._ends[at] > start else None

    def sole_owner(self, lowest: int, highest: int) -> int | None:
        """The owner of both addresses and of all between them, if there is one."""
        at = bisect_right(self._starts, lowest) - 1
        return self._owners[at] if at >= 0 and highest < self._ends[at] else None

    def owners(self, addresses: Array) -> Ints:
        if self._arrays is None:
            edges = [edge for span in zip(self._starts, self._ends, strict=True) for edge in span]
            owners = [-1, *(each for owner in self._owners for each in (owner, -1))]
            self._arrays = np.array(edges, np.int64), np.array(owners, np.int64)
        ends, found = self._arrays
        if addresses.size >= _MANY_ADDRESSES:
            low, high = np.searchsorted(ends, [addresses.min(), addresses.max()], side="right").tolist()
            if high - low <= _FEW_EDGES:  # comparing with each is then quicker than searching
                passed = np.zeros(addresses.shape, np.int8)
                for edge in ends[low:high].tolist():
                    passed += (addresses >= edge).view(np.int8)
                return found[low:].take(passed, mode="wrap")
        return found.take(np.searchsorted(ends, addresses, side="right"))


def place(kernel: Kernel, extents: Sequence[Extent]) -> list[int]:
    """Each object's address: in order from `FIRST_ADDRESS`, around those that may not move."""
    pointer_bits = kernel.address_bits
    fixed = AddressMap()
    for extent in extents:
        if extent.address is not None:
            fixed.add(extent.address + extent.low, extent.address + extent.high, 0)
    cursors = {False: FIRST_ADDRESS, True: stack_base(pointer_bits)}
    # Gaps are added after rounding, or the next object's alignment would swallow them.
    shifts = {False: 0, True: 0}
    addresses = []
    for extent in extents:
        on_stack, address = extent.kind == "stack", extent.address
        if address is None:
            shift, free_from = shifts[on_stack], cursors[on_stack] + shifts[on_stack]
            while True:
                address = align_up(free_from - shift - extent.low, extent.align) + shift
                if (blocked_until := fixed.end_of_overlap(address + extent.low, address + extent.high)) is None:
                    break
                free_from = blocked_until
            cursors[on_stack] = address - shift + max(extent.high, 1)
            shifts[on_stack] += kernel.setup(extent.name).shift
        if address + extent.low < 0 or address + extent.high > 1 << min(pointer_bits, 62):
            raise InputError(f"{extent.name} does not fit the {pointer_bits}-bit address space at {address:#x}")
        addresses.append(address)
    return addresses
