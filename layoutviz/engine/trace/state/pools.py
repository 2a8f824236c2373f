"""Pools of small heap blocks, so that a hundred thousand nodes cost the tracer no more than one array.

The first blocks from each allocating call are objects of their own. All further small ones come from a pool, which is
one object. They are packed in it just as they would be outside. `pool.c` repeats `take` and `give_back` for compiled
code.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from layoutviz.engine.kernel.kernel import PAGE_ALIGNMENT
from layoutviz.engine.kernel.placement import MALLOC_ALIGNMENT, MMAP_THRESHOLD, PACKED_BELOW, Extent, size_field_bytes
from layoutviz.engine.trace.state.memory import ModelledMemory
from layoutviz.engine.trace.state.objects import KNOWN, UNTOUCHED, MemoryObject
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Instruction
from layoutviz.units import format_size

BLOCKS_BEFORE_A_POOL = 256
# The words of `struct pool` in `pool.c`. Sizes and offsets are in units of `MALLOC_ALIGNMENT` bytes.
_ADDRESS, _USED, _ROOM, _BLOCKS, _SIZE_FIELDS, _IS_SPREAD, _TAGS, _FIRST_FREED = range(8)
_IN_USE = 1 << 31
_LARGEST_POOL = 1 << 28  # bytes
_GROWTH = MMAP_THRESHOLD  # bytes
_ALIGNMENT = 2 * PAGE_ALIGNMENT  # which gives a pool pages of its own, however little of it is used


class BlockPool:
    """An object that is handed out in small blocks. A freed block is reused for the next request of its size.

    The tag at a block's first unit is its size and `_IN_USE`, or else the offset of the next freed one; 0 ends a list.
    """

    def __init__(self, holder: MemoryObject, memory: ModelledMemory, first_offset: int) -> None:
        self.holder, self._contents = holder, memory.contents(holder)
        self._first_offset = first_offset
        self.words = np.zeros(_FIRST_FREED + PACKED_BELOW // MALLOC_ALIGNMENT + 1, np.uint64)
        self.words[_ADDRESS], self.words[_USED] = holder.address, first_offset // MALLOC_ALIGNMENT
        self.words[_IS_SPREAD] = holder.name in memory.objects.spread_pools
        self._tags = np.zeros(0, np.uint32)
        self._resize(_GROWTH)

    @property
    def used_bytes(self) -> int:
        return int(self.words[_USED]) * MALLOC_ALIGNMENT

    def described(self, extent: Extent, reached: int) -> Extent:
        """Returns its object's extent with what it has handed out. Accesses have `reached` up to that offset."""
        size_fields = int(self.words[_SIZE_FIELDS]) * MALLOC_ALIGNMENT
        blocks, high = int(self.words[_BLOCKS]), max(self.used_bytes, reached)
        return replace(extent, high=high, blocks=blocks, first_block=self._first_offset, size_fields=size_fields)

    def _resize(self, size: int) -> None:
        if size > _LARGEST_POOL:
            raise InputError(f"the code keeps more than the limit of {format_size(_LARGEST_POOL)} in small blocks")
        self._contents.cover(0, size)
        self.holder.size, units = size, size // MALLOC_ALIGNMENT
        if units > len(self._tags):
            self._tags = np.concatenate([self._tags, np.zeros(units, np.uint32)])
        self.words[_ROOM], self.words[_TAGS] = units, self._tags.ctypes.data

    def take(self, size: int, *, is_zeroed: bool) -> int:
        """Returns the address of a block of fewer than `PACKED_BELOW` bytes."""
        words, units = self.words, max(-(-size // MALLOC_ALIGNMENT), 1)
        if first := int(words[_FIRST_FREED + units]):
            words[_FIRST_FREED + units] = self._tags[first]
        else:
            first = int(words[_USED])
            if first + units + 1 > words[_ROOM]:
                self._resize((self.holder.size or 0) + _GROWTH)
            size_field = size_field_bytes(size) // MALLOC_ALIGNMENT
            words[_USED] = first + units + size_field if words[_IS_SPREAD] else first + units
            words[_SIZE_FIELDS] += np.uint64(size_field)
            words[_BLOCKS] += np.uint64(1)
        self._tags[first] = _IN_USE | units
        state = bytes([KNOWN if is_zeroed else UNTOUCHED]) * size
        self._contents.set(first * MALLOC_ALIGNMENT, bytes(size), state)
        return self.holder.address + first * MALLOC_ALIGNMENT

    def give_back(self, address: int) -> None:
        """Frees a block. It ignores an address at which none is in use."""
        first, misfit = divmod(address - self.holder.address, MALLOC_ALIGNMENT)
        if not misfit and 0 <= first < self.words[_USED] and self._tags[first] & _IN_USE:
            head = _FIRST_FREED + int(self._tags[first]) - _IN_USE
            self._tags[first], self.words[head] = self.words[head], first


class BlockPools:
    """Decides which calls take their blocks from which pool. Calls whose blocks alternate share one."""

    def __init__(self, memory: ModelledMemory, by_holder: dict[MemoryObject, BlockPool]) -> None:
        """These are one thread's. `by_holder` has the pools of all, since any may free a block."""
        self._memory = memory
        kernel = memory.kernel
        self._is_allowed = kernel.address_bits == 64 and not (kernel.launch or kernel.captured)
        self.by_call: dict[Instruction, BlockPool] = {}
        self.by_holder = by_holder
        self._names: dict[Instruction, Counter[str]] = defaultdict(Counter)  # of each call's separate blocks
        self._shown_names: dict[BlockPool, dict[str, None]] = defaultdict(dict)
        self._newest: BlockPool | None = None
        self._use_at_last_block: dict[Instruction, tuple[BlockPool, int]] = {}

    def note_block(self, call: Instruction, name: str) -> None:
        """Counts a small block that became an object of its own, and gives the call a pool after enough of them."""
        names, newest = self._names[call], self._newest
        names[name] += 1
        is_alternating = newest and self._use_at_last_block.get(call) != (newest, newest.used_bytes)
        if newest:
            self._use_at_last_block[call] = newest, newest.used_bytes
        if names.total() == BLOCKS_BEFORE_A_POOL and self._is_allowed:
            pool = self.by_call[call] = newest if newest and is_alternating else self._new_pool(call, name)
            shown = self._shown_names[pool]
            shown |= dict.fromkeys(f"{name}[*]" for name, count in names.items() if count > 1)
            if len(shown) > 1:
                pool.holder.like = " or ".join(shown)

    def _new_pool(self, call: Instruction, name: str) -> BlockPool:
        objects = self._memory.objects
        holder = objects.create(name, "heap", _GROWTH, _ALIGNMENT, call)
        pool = self._newest = self.by_holder[holder] = BlockPool(holder, self._memory, objects.offset_to_next_block())
        return pool
