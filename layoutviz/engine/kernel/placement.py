"""Decides where objects lie, as a linker and an allocator would, and finds the object at an address."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from layoutviz.captured import CapturedState
from layoutviz.engine.kernel.kernel import PAGE_ALIGNMENT, Kernel
from layoutviz.engine.loops import compiled_loop
from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.errors import InputError
from layoutviz.ir.datalayout import align_up
from layoutviz.ir.module import GlobalVariable

MALLOC_ALIGNMENT = 16
PACKED_BELOW = 1024
MMAP_THRESHOLD = 128 * 1024
_DEVICE_ALIGNMENT = 256
_FIRST_BLOCK = 0x2C0  # allocators keep their own tables before it
FIRST_ADDRESS = 0x1000_0000
_MANY_ADDRESSES = 1024
# Where `place_otherwise` starts each area in its page. Nothing relates them in a real program, so they are far apart.
_ARGUMENTS_OFFSET = 0x400
_GLOBALS_OFFSET = 0xA40
_STACK_OFFSET = 0xD80
_LINE_BYTES = 64
_THREAD_STACK_BYTES = (8 << 20) + PAGE_ALIGNMENT  # with its guard page
_MOST_BYTES_BETWEEN = 17 * _LINE_BYTES
ObjectKind = Literal["global", "argument", "pointee", "heap", "stack", "absolute", "copies"]


@dataclass
class Heap:
    """Models where a common allocator puts blocks that are asked for in turn, as offsets from a page boundary.

    Blocks under 1 KiB are packed, as by allocators with size classes such as jemalloc. From there on it follows glibc:
    blocks lie side by side with a size field between them, and a large block has pages of its own and starts just after
    its header. A GPU's allocator keeps no headers, and starts each block at a multiple of 256.
    """

    header: int  # the bytes before a large block
    size_field: int  # before each other block that is not packed
    alignment: int
    packed_below: int = PACKED_BELOW
    end: int = _FIRST_BLOCK  # of the last small block

    @classmethod
    def of(cls, kernel: Kernel) -> Heap:
        if kernel.launch:
            return cls(0, 0, _DEVICE_ALIGNMENT, end=0)
        word = kernel.address_bits // 8
        return cls(2 * word, word, MALLOC_ALIGNMENT)

    def is_large(self, size: int) -> bool:
        return align_up(size + self.size_field, self.alignment) >= MMAP_THRESHOLD

    def offset_in_pages(self, align: int) -> int:
        """Returns how far into its own pages a large block starts."""
        return align_up(self.header, max(align, self.alignment))

    def take_small(self, size: int, align: int, below: int = 0) -> int:
        """Takes a small block, and returns the offset of its pointer, which has `below` of its bytes before it."""
        size_field = 0 if size < self.packed_below else self.size_field
        offset = align_up(self.end + size_field + below, max(align, self.alignment))
        self.end = offset - below + max(size, 3 * size_field, 1)
        return offset

    def page_offset_of_next(self, size: int, align: int) -> int:
        """Takes a block of either kind, and returns the low 12 bits of its address."""
        offset = self.offset_in_pages(align) if self.is_large(size) else self.take_small(size, align)
        return offset % PAGE_ALIGNMENT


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
    needed_align: int = 1  # what the code states or relies on; `align` may be only our convention
    like: str = ""  # the name, such as `rows[*]`, under which it is shown as one object with others of its sort
    blocks: int = 1  # the separate allocations that it stands for; more in a pool of small ones
    first_block: int = 0  # of a pool: its offset, which is above 0
    size_fields: int = 0  # of a pool: the bytes by which it grows if each block gets a size field, as in glibc
    is_spread: bool = False  # it has them
    thread: int = 0  # on whose stack, or in whose part of the heap, it lies

    def spread(self) -> Extent:
        """Returns a pool with its blocks as far apart as glibc puts them. Any other object stays as it is."""
        if self.is_spread or not self.size_fields:
            return self
        return replace(self, high=self.high + self.size_fields, is_spread=True)

    @property
    def is_spaced_alike(self) -> bool:
        """Whether it is heap memory that takes the same room whether or not the allocator packs small blocks."""
        size = self.high - self.low
        if self.blocks > 1 or self.size_fields:
            return not self.size_fields
        return self.kind == "heap" and (size >= PACKED_BELOW or not size_field_bytes(size))


def size_field_bytes(size: int) -> int:
    """Returns how much more room a small block takes in a 64-bit glibc than when it is packed."""
    return align_up(max(size + 8, 32), MALLOC_ALIGNMENT) - align_up(max(size, 1), MALLOC_ALIGNMENT)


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

    def __len__(self) -> int:
        """The number of ranges. An object that overlaps earlier ones may have several."""
        return len(self._starts)

    def ranges(self, first: int = 0) -> Iterator[tuple[int, int, int]]:
        """Yields the start, the end and the owner of each range, in order, from the one numbered `first`."""
        return ((self._starts[at], self._ends[at], self._owners[at]) for at in range(first, len(self._starts)))

    def range_at(self, address: int) -> int:
        """Returns the number of the last range that starts at or before an address."""
        return bisect_right(self._starts, address) - 1

    def owner(self, address: int) -> int:
        """Returns the number of the object at an address, or -1."""
        at = bisect_right(self._starts, address) - 1
        return self._owners[at] if at >= 0 and address < self._ends[at] else -1

    def end_of_overlap(self, start: int, end: int) -> int | None:
        """Returns the end of the last range that overlaps this one, or None if none does."""
        at = bisect_left(self._starts, end) - 1
        return self._ends[at] if at >= 0 and self._ends[at] > start else None

    def sole_owner(self, lowest: int, highest: int) -> int | None:
        """Returns the owner of both addresses and of all between them, if there is one."""
        at = bisect_right(self._starts, lowest) - 1
        return self._owners[at] if at >= 0 and highest < self._ends[at] else None

    def _as_arrays(self) -> tuple[Ints, Ints]:
        if self._arrays is None:
            edges, owners = np.empty(2 * len(self), np.int64), np.full(2 * len(self) + 1, -1)
            edges[::2], edges[1::2], owners[1::2] = self._starts, self._ends, self._owners
            self._arrays = edges, owners
        return self._arrays

    @property
    def edges(self) -> Ints:
        """The start and the end of each range, in order."""
        return self._as_arrays()[0]

    def owners(self, addresses: Array) -> Ints:
        """Returns the `owner` of each address."""
        edges, owner_between = self._as_arrays()
        if addresses.size < _MANY_ADDRESSES:  # they are not worth a compiled loop, which is several times quicker
            return owner_between.take(np.searchsorted(edges, addresses, side="right"))
        addresses, owners = np.ascontiguousarray(addresses, np.int64), np.empty(addresses.shape, np.int64)
        compiled_loop("find_owners")(addresses.size, addresses, len(edges), edges, owner_between, owners)
        return owners


def place(kernel: Kernel, extents: Sequence[Extent]) -> list[int]:
    """Returns each object's address. Objects that may not move keep theirs, and the others avoid them.

    From `FIRST_ADDRESS` come the globals and pointer arguments, then the heap's small blocks, then its large ones.
    Each further thread has a stack and a heap of its own, as with glibc. A capture has its own addresses.
    """
    placer = _Placer(kernel, extents)
    if kernel.captured:
        placer.as_captured(kernel.captured, kernel.module.globals, Heap.of(kernel))
        return placer.addresses
    placer.in_a_row(placer.movable("stack"), stack_base(kernel.address_bits))
    end = placer.in_a_row(placer.movable("global", "argument"), FIRST_ADDRESS)
    end = placer.on_heap(placer.movable("heap", "pointee"), end, Heap.of(kernel))
    placer.for_other_threads(end, Heap.of(kernel))
    bits = kernel.address_bits
    for extent, address in zip(extents, placer.addresses, strict=True):
        if address + extent.low < 0 or address + extent.high > 1 << min(bits, 62):
            raise InputError(f"{extent.name} does not fit the {bits}-bit address space at {address:#x}")
    return placer.addresses


def place_otherwise(kernel: Kernel, extents: Sequence[Extent]) -> list[int]:
    """Returns addresses that are as plausible as those of `place`, but share none of its accidents.

    Globals lie back to back, as a linker puts them, and pointer arguments as if allocated one after another. Other data
    lies between the targets of pointers, and even the smallest blocks have glibc's size fields. What follows from the
    code, or was stated, stays as it is.
    """
    heap = replace(Heap.of(kernel), packed_below=0)
    placer = _Placer(kernel, [_placed_otherwise(extent.spread(), heap) for extent in extents])
    placer.in_a_row(placer.movable("stack"), stack_base(kernel.address_bits) + _STACK_OFFSET)
    constants = {
        kernel.global_names.get(name, name) for name, variable in kernel.module.globals.items() if variable.constant
    }
    variables = [number for number in placer.movable("global") if extents[number].name not in constants]
    read_only = [number for number in placer.movable("global") if extents[number].name in constants]
    end = placer.in_a_row(variables, FIRST_ADDRESS + _GLOBALS_OFFSET)
    end = placer.in_a_row(read_only, end)
    end = placer.on_heap(placer.movable("argument"), end, replace(heap, end=heap.end + _ARGUMENTS_OFFSET))
    end = placer.on_heap(placer.movable("heap", "pointee"), end, heap)
    placer.for_other_threads(end, replace(Heap.of(kernel), packed_below=0))
    return placer.addresses


def _placed_otherwise(extent: Extent, heap: Heap) -> Extent:
    if extent.address is not None:
        return extent
    if extent.kind in ("global", "argument"):
        return replace(extent, align=extent.needed_align)
    size = extent.high - extent.low
    if extent.kind != "pointee" or heap.is_large(size):
        return extent
    # Blocks that are an odd number of lines apart spread over all sets.
    lines = align_up(size + heap.size_field + min(size // 8, _MOST_BYTES_BETWEEN), _LINE_BYTES) // _LINE_BYTES | 1
    high = extent.low + lines * _LINE_BYTES - heap.size_field
    return replace(extent, high=high, align=max(extent.align, _LINE_BYTES))


class _Placer:
    """Fills in `addresses`. Objects go by their numbers in `extents`, and each method returns where its last ends."""

    def __init__(self, kernel: Kernel, extents: Sequence[Extent]) -> None:
        self.extents, self._stack_base = extents, stack_base(kernel.address_bits)
        self.addresses = [extent.address or 0 for extent in extents]
        self._fixed = AddressMap()
        # How far the gaps before each object move it. That is added after rounding, which would swallow it.
        self._shifts = []
        totals = {"stack": 0, "elsewhere": 0}
        for extent in extents:
            area = "stack" if extent.kind == "stack" else "elsewhere"
            self._shifts.append(totals[area])
            if extent.address is not None:
                self._fixed.add(extent.address + extent.low, extent.address + extent.high, 0)
            elif extent.name in kernel.setups:
                totals[area] += kernel.setups[extent.name].shift

    def movable(self, *kinds: ObjectKind, thread: int = 0) -> list[int]:
        """Returns the numbers of a thread's objects of these kinds that have no fixed address."""
        return [
            number
            for number, extent in enumerate(self.extents)
            if extent.kind in kinds and extent.address is None and extent.thread == thread
        ]

    def for_other_threads(self, start: int, empty_heap: Heap) -> int:
        """Puts each further thread's stack below the one before, and its heap on pages of its own."""
        stack, end = self._stack_base, start
        for thread in sorted({extent.thread for extent in self.extents} - {0}):
            slots = self.movable("stack", thread=thread)
            stack -= max(_THREAD_STACK_BYTES, align_up(self.in_a_row(slots, 0), PAGE_ALIGNMENT))
            self.in_a_row(slots, stack)
            end = self.on_heap(self.movable("heap", thread=thread), end, replace(empty_heap))
        return end

    def in_a_row(self, numbers: Sequence[int], start: int) -> int:
        """Puts each object on the next multiple of its alignment."""
        cursor = end = start
        for number in numbers:
            extent = self.extents[number]
            address = self._put(number, align_up(cursor - extent.low, extent.align), extent.align)
            cursor = address + max(extent.high, 1)
            end = cursor + self._shifts[number]
        return end

    def on_heap(self, numbers: Sequence[int], start: int, heap: Heap) -> int:
        """Puts the objects where `malloc` would, from the next page."""
        end, large = start, []
        base = align_up(start, PAGE_ALIGNMENT)
        for number in numbers:
            extent = self.extents[number]
            size = extent.high - extent.low
            if heap.is_large(size) or extent.align > PAGE_ALIGNMENT:
                large.append(number)
                continue
            offset = heap.take_small(size, extent.align, -extent.low)
            base = self._put(number, base + offset, PAGE_ALIGNMENT) - offset
            end = self.addresses[number] + extent.high
        for number in large:
            extent = self.extents[number]
            page = max(extent.align, PAGE_ALIGNMENT)
            address = align_up(end, page) + align_up(heap.offset_in_pages(extent.align) - extent.low, extent.align)
            self._put(number, address, page)
            end = self.addresses[number] + extent.high
        return end

    def as_captured(self, captured: CapturedState, variables: Mapping[str, GlobalVariable], heap: Heap) -> None:
        """Puts each object at its true address, or as far on as the gaps and the growth of those before it require.

        The call's own stack slots lie below its caller's frame, and what a pass has added lies apart.
        """
        origins = {origin.name: origin for origin in captured.objects}
        true_end = end = 0
        added, slots = [], self.movable("stack")
        for number in self.movable("global", "argument", "pointee", "heap"):
            extent, origin = self.extents[number], origins.get(self.extents[number].name)
            if origin is None:
                added.append(number)
                continue
            address = origin.address + self._shifts[number]
            between = min(origin.address - true_end, MALLOC_ALIGNMENT)  # room for an allocator's header
            if (overlap := end + between - address) > 0:
                has_own_pages = origin.size >= MMAP_THRESHOLD and origin.kind != "global"
                alignment = min(origin.address & -origin.address, _LINE_BYTES)
                address += align_up(overlap, PAGE_ALIGNMENT if has_own_pages else alignment)
            if variable := variables.get(origin.symbol):  # a pass may have raised its alignment
                address = align_up(address, variable.alignment)
            self.addresses[number] = address
            true_end, end = origin.address + origin.size, address + extent.high
        self.for_other_threads(self.in_a_row(added, FIRST_ADDRESS), heap)
        room = self.in_a_row(slots, 0)
        self.in_a_row(slots, captured.frames_end - align_up(room, _LINE_BYTES) - _LINE_BYTES)

    def _put(self, number: int, address: int, step: int) -> int:
        """Puts an object at `address`, or as many steps on as avoid the fixed ones. Returns that, without its shift."""
        extent, shift = self.extents[number], self._shifts[number]
        while True:
            start = address + shift + extent.low
            blocked_until = self._fixed.end_of_overlap(start, address + shift + extent.high)
            if blocked_until is None:
                self.addresses[number] = address + shift
                return address
            address += align_up(blocked_until - start, step)
