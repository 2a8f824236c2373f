"""The objects of one run, and their addresses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from layoutviz.engine.kernel.heap import Heap
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.placement import AddressMap, Extent, ObjectKind
from layoutviz.engine.trace.state.contents import Contents
from layoutviz.errors import InputError
from layoutviz.ir.module import GlobalVariable

MAX_OBJECTS = 1 << 18
_ABSOLUTE_REGION = 1 << 24
_NULL_PAGE = 4096
_FIRST_COPIES = 1 << 62


@dataclass(eq=False)
class MemoryObject:
    name: str
    kind: ObjectKind
    address: int
    size: int | None = None  # None: it is as large as its accesses show
    align: int = 1
    family: Hashable = None  # shared by the objects that one instruction makes
    debug_type: str = ""
    variable: GlobalVariable | None = None
    zeroed: bool = False
    contents: Contents | None = None
    written_unwatched: bool = False
    copied_from: dict[int, tuple[MemoryObject, int]] = field(default_factory=dict)  # for unknown bytes
    lineage: frozenset[Hashable] = frozenset()  # for a pointer's target: the loads that led to it
    is_node: bool = False  # of a list or tree that we invented
    list_head: int = 0  # the address of the first pointer among those
    slot: tuple[Hashable, int] | None = None  # for a pointer's target: what holds the pointer, and its place there


class Objects:
    """With no `placed` objects this is a survey, where each object gets a window of addresses far from all others."""

    newest: MemoryObject  # the one that was created or reused last

    def __init__(self, kernel: Kernel, placed: Sequence[tuple[Extent, int]] | None) -> None:
        self.kernel = kernel
        self.all: list[MemoryObject] = []
        self.map = AddressMap()
        self._narrow = kernel.address_bits <= 32
        self._first_window = self._next_window = 0x4000_0000 if self._narrow else 1 << 48
        self._unbounded = 0
        self._heap = Heap.of(kernel)
        self._names: Counter[str] = Counter()
        self._copies: dict[MemoryObject, MemoryObject] = {}
        self._placed: dict[str, MemoryObject] = {}
        for extent, address in placed or ():
            known = self._placed[extent.name] = MemoryObject(extent.name, extent.kind, address)
            self._register(known, address + extent.low, address + max(extent.high, extent.low + 1))

    def _register(self, new: MemoryObject, start: int, end: int) -> None:
        if len(self.all) >= MAX_OBJECTS:
            raise InputError(f"the code uses more than the limit of {MAX_OBJECTS:,} separate objects")
        self.map.add(start, end, len(self.all))
        self.all.append(new)

    def create(
        self, name: str, kind: ObjectKind, size: int | None, align: int, family: Hashable = None
    ) -> MemoryObject:
        """A name that is taken gets a number."""
        self._names[name] += 1
        if self._names[name] > 1:
            name += f"#{self._names[name]}"
        if size is not None:
            size -= self.kernel.setup(name).declared_gap
        if (new := self._placed.get(name)) is None:
            start, end = self._window(size)
            low_bits = self._low_bits(name, kind, size, align)
            new = MemoryObject(name, kind, (start + end - (size or 0)) // 2 // _NULL_PAGE * _NULL_PAGE + low_bits)
            self._register(new, start, end)
        new.size, new.align, new.family = size, align, family or name
        self.newest = new
        return new

    def _low_bits(self, name: str, kind: ObjectKind, size: int | None, align: int) -> int:
        """Code may test its pointers' alignment, so a survey gives it the low bits that it will really see."""
        given = self.kernel.setup(name).address
        if given is not None:
            return given % _NULL_PAGE
        return self._heap.page_offset_of_next(size or 0, align) if kind == "heap" else 0

    def _window(self, size: int | None) -> tuple[int, int]:
        if not self._narrow:
            length = (size or 0) + (1 << 42)
        elif size is None:
            self._unbounded += 1
            length = 1 << 27 if self._unbounded <= 12 else 1 << 18
        else:
            length = size + max(size, 4 * _NULL_PAGE)
        start, self._next_window = self._next_window, self._next_window + length
        if self._next_window > (0xE000_0000 if self._narrow else 1 << 62):
            raise InputError("the objects do not fit the address space")
        return start, self._next_window

    def copies(self, slot: MemoryObject, count: int) -> MemoryObject:
        """Room for each work-item's own contents of a stack slot. No access has its addresses."""
        if slot not in self._copies:
            address, size = _FIRST_COPIES + (len(self._copies) << 44), count * (slot.size or 0)
            self._copies[slot] = MemoryObject(slot.name, "copies", address, size, family=(slot.family, "copies"))
            self._register(self._copies[slot], address, address + size)
        return self._copies[slot]

    def at(self, address: int) -> MemoryObject | None:
        number = self.map.owner(address)
        return self.all[number] if number >= 0 else None

    def adopt(self, address: int) -> MemoryObject | None:
        """An object for an address that the code states outright, such as a device's buffer."""
        if not (_NULL_PAGE <= address < self._first_window // 2 or (self._narrow and address >= 0xE000_0000)):
            return None
        start = address // _ABSOLUTE_REGION * _ABSOLUTE_REGION
        new = MemoryObject(f"{start:#x}", "absolute", start, family=start)
        self._register(new, max(start, _NULL_PAGE), start + _ABSOLUTE_REGION)
        return new
