"""Shows a run's modelled memory to compiled code. A window opens when Python has first dealt with its object."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from math import gcd

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, Words
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.state.memory import ModelledMemory
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.engine.trace.state.pools import BlockPools
from layoutviz.engine.trace.tiers.compiled.builder import SUPPORTED_SIZES
from layoutviz.engine.trace.tiers.compiled.layouts import RECENT_WINDOWS, Context, Place, Window
from layoutviz.engine.trace.tiers.compiled.support import address_of, ask_for_huge_pages
from layoutviz.ir.module import Function

_COVERED_AT_ONCE = 1 << 23  # bytes of an object of known size
_READS_BEFORE_A_TABLE = 4
_LEAST_TABLE, _LARGEST_TABLE = 1 << 10, 1 << 23  # made-up values


class Windows:
    """A `Window` for each range of the address map, and for reads of unknown data, tables of the made-up values."""

    def __init__(self, memory: ModelledMemory, pools: BlockPools, context: Words) -> None:
        self._pools = pools
        self._memory, self._objects, self._context = memory, memory.objects, context
        self._rows = np.zeros((0, len(Window)), np.uint64)
        self._starts = np.zeros(0, np.uint64)
        self._outgrown: list[Words] = []
        self._count = 0
        self._opened: dict[MemoryObject, set[int]] = {}  # the numbers of each object's open windows
        self._kept_alive: dict[int, tuple[bytearray | Ints, ...]] = {}  # by window: the bytes that it points to
        self._tables: dict[tuple[Op, MemoryObject], _InventedTable] = defaultdict(_InventedTable)
        self._recent = np.zeros(RECENT_WINDOWS, np.uint32)
        context[Context.RECENT] = address_of(self._recent)
        context[Context.FOLLOWS_COPIES] = memory.follows_copies
        self._shown_tables: dict[int, Words] = {}  # by the address of the place that points to each
        self._grow(1)
        self.follow_map()

    def _grow(self, count: int) -> None:
        """Makes room for so many windows. Places point to their last, so the old ones are closed but kept."""
        if count > len(self._rows):
            rows, starts = np.zeros((2 * count, len(Window)), np.uint64), np.zeros(2 * count, np.uint64)
            rows[: len(self._rows)], starts[: len(self._starts)] = self._rows, self._starts
            self._rows[:] = 0
            self._outgrown.append(self._rows)
            self._rows, self._starts = rows, starts
            self._context[Context.WINDOWS], self._context[Context.STARTS] = address_of(rows), address_of(starts)

    @property
    def first(self) -> int:
        """The address of a window that a new place can start with."""
        return address_of(self._rows)

    def follow_map(self) -> None:
        """Adds windows for the objects that are new. If they do not all lie after the old ones, it starts afresh."""
        address_map = self._objects.map
        if len(address_map) == self._count:
            return
        if self._count and next(address_map.ranges(self._count - 1))[0] != self._starts[self._count - 1]:
            self._count = 0
            self._opened.clear()
        self._grow(len(address_map))
        added = [
            (start, end, self._objects.all[owner].address) for start, end, owner in address_map.ranges(self._count)
        ]
        rows = self._rows[self._count : len(address_map)]
        rows[:] = 0
        rows[:, : Window.OBJECT_ADDRESS + 1] = added
        self._starts[self._count : len(address_map)] = rows[:, Window.START]
        self._context[Context.WINDOW_COUNT] = self._count = len(address_map)

    def open(self, address: int) -> None:
        """Shows the object at an address as it is now."""
        self.follow_map()
        number, target = self._objects.map.range_at(address), self._objects.at(address)
        if target is None:
            return
        row, contents = self._rows[number], target.contents
        if contents and target.size and target.size <= _COVERED_AT_ONCE:
            contents.cover(0, target.size)
        if target not in self._opened:
            target.listeners.append(partial(self._close, target))
        self._opened.setdefault(target, set()).add(number)
        if contents is None:
            row[Window.IGNORES_MARKS] = target.written_unwatched
            return
        contents.listeners = target.listeners
        first = target.address + contents.start
        low, high = max(first, int(row[Window.START])), min(first + len(contents.data), int(row[Window.END]))
        columns = contents.data, contents.state, contents.notes
        if number not in self._kept_alive:
            for column in columns:
                ask_for_huge_pages(column)
        self._kept_alive[number] = *columns, contents.origins
        pointers = [address_of(column) + low - first if column and high > low else 0 for column in columns]
        pointers.append(address_of(contents.origins[low - first :]) if high > low else 0)
        span = max(high - low, 0)
        fits = [max(span - size + 1, 0) for size in SUPPORTED_SIZES]
        zeros = self._memory.zeros_in(target), contents.zeroed
        row[Window.IS_OPEN : Window.POOL] = 1, 0, low, span, *pointers, *zeros, *fits
        if pool := self._pools.by_holder.get(target):
            row[Window.POOL] = address_of(pool.words)

    def release(self) -> None:
        """Frees the tables, once no compiled code will run any more."""
        self._tables.clear()
        self._shown_tables.clear()

    def show_pool(self, allocation: Op, place: Words) -> None:
        """Lets an allocating call take its next blocks by itself, if it has a pool."""
        if pool := self._pools.by_call.get(allocation.origin):
            place[Place.POOL] = address_of(pool.words)
            self.open(pool.holder.address)

    def _close(self, target: MemoryObject) -> None:
        """Closes an object's windows, since its bytes have moved or are forgotten."""
        for number in self._opened.pop(target, ()):
            self._rows[number, Window.IS_OPEN :] = 0
            self._kept_alive.pop(number, None)

    def show_invented(self, read: Op, function: Function, address: int, place: Words) -> None:
        """Gives a read that keeps finding unknown bytes the means to make values up: a draw, or a table."""
        original = self._memory.original_of(address)
        address = original or address
        source, size = self._objects.at(address), (read.bits + 7) // 8
        if source is None or self._memory.unknowns.is_remembered(read):
            return
        if not (original or self._memory.is_invented(read, source, address - source.address)):
            return
        offset, row = address - source.address, self._rows[self._objects.map.range_at(address)]
        draw = self._memory.unknowns.draw_for(read, function, source, offset)
        if draw and draw.limit < 1 << 64:
            start, end = int(row[Window.START]), int(row[Window.END])
            choices = 0 if draw.choices is None else address_of(draw.choices)  # which are kept for good
            place[Place.INVENTED_LOW : Place.POOL] = (
                start,
                end - start,
                1,
                choices,
                draw.limit,
                draw.seed,
                source.address,
            )
            return
        table = self._tables[read, source]
        table.note(offset)
        if table.slow_reads < _READS_BEFORE_A_TABLE:
            return
        if not table.has(offset):
            bounds = (int(row[edge]) - source.address for edge in (Window.START, Window.END))
            offsets = table.offsets_around(offset, size, *bounds)
            values = self._memory.unknowns.values_around(read, function, source, offset, offsets)
            table.fill(offsets if len(values) == len(offsets) else np.array([offset]), values)
        values = self._shown_tables[address_of(place)] = table.values
        shown = source.address + table.first, table.stride * len(values), table.stride, address_of(values)
        place[Place.INVENTED_LOW : Place.LIMIT + 1] = *shown, 0


class _InventedTable:
    """The values that one read would make up in one object, at every `stride` bytes from the offset `first`."""

    def __init__(self) -> None:
        self.first, self.stride = 0, 1
        self.values: Words = np.zeros(0, np.uint64)
        self.slow_reads = 0
        self._last_read = 0
        self._common_step = 0  # of all the reads so far: a walk through an array of structs needs no other values

    def note(self, offset: int) -> None:
        if self.slow_reads:
            self._common_step = gcd(self._common_step, offset - self._last_read)
        self.slow_reads, self._last_read = self.slow_reads + 1, offset

    def has(self, offset: int) -> bool:
        index, misfit = divmod(offset - self.first, self.stride)
        return not misfit and 0 <= index < len(self.values)

    def offsets_around(self, offset: int, size: int, low: int, high: int) -> Ints:
        """Returns offsets from `low` to `high` for a new table. It takes in the old one, unless that is too far."""
        step = self._common_step or size
        first, end = (self.first, self.first + self.stride * len(self.values)) if len(self.values) else (offset, offset)
        before = max((offset - first) // step, 0)
        after = max((end - offset) // step, _LEAST_TABLE, before)
        if before + after > _LARGEST_TABLE:
            before, after = 0, _LEAST_TABLE
        if offset < first:  # the code goes downwards
            before = after
        before, after = min(before, (offset - low) // step), min(after, max((high - offset) // step, 1))
        return offset + step * np.arange(-before, after)

    def fill(self, offsets: Ints, values: Words) -> None:
        self.first, self.values = int(offsets[0]), np.ascontiguousarray(values)
        self.stride = int(offsets[1] - offsets[0]) if len(offsets) > 1 else 1
