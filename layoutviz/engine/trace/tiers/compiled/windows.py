"""Shows a run's modelled memory to compiled code. A window opens when Python has first dealt with its object."""

from __future__ import annotations

from collections import Counter
from functools import partial

import numpy as np

from layoutviz.engine.numpy_helpers import Words
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.state.memory import ModelledMemory
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.engine.trace.tiers.compiled.layouts import Context, Place, Window
from layoutviz.engine.trace.tiers.compiled.support import address_of
from layoutviz.ir.module import Function

_COVERED_AT_ONCE = 1 << 20  # bytes of an object of known size
_READS_BEFORE_A_TABLE = 4
_LEAST_TABLE, _LARGEST_TABLE = 1 << 10, 1 << 24  # made-up values


class Windows:
    """A `Window` for each range of the address map, and for reads of unknown data, tables of the made-up values."""

    def __init__(self, memory: ModelledMemory, context: Words) -> None:
        self._memory, self._objects, self._context = memory, memory.objects, context
        self._rows = np.zeros((0, len(Window)), np.uint64)
        self._starts = np.zeros(0, np.uint64)
        self._count = 0
        self._opened: dict[MemoryObject, set[int]] = {}  # the numbers of each object's open windows
        self._kept_alive: dict[int, tuple[bytearray, ...]] = {}  # by window: the bytes that it points to
        self._tables: dict[tuple[Op, MemoryObject], tuple[int, Words]] = {}  # each with its first offset
        self._slow_reads: Counter[tuple[Op, MemoryObject]] = Counter()
        self._shown_tables: dict[int, Words] = {}  # by the address of the place that points to each
        self._grow(1)
        self.follow_map()

    def _grow(self, count: int) -> None:
        """Makes room for so many windows. There is never less room than before, since places remember their last."""
        if count > len(self._rows):
            rows, starts = np.zeros((2 * count, len(Window)), np.uint64), np.zeros(2 * count, np.uint64)
            rows[: len(self._rows)], starts[: len(self._starts)] = self._rows, self._starts
            self._rows, self._starts = rows, starts
            self._context[Context.WINDOWS], self._context[Context.STARTS] = address_of(rows), address_of(starts)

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
        self._opened.setdefault(target, set()).add(number)
        target.on_change = partial(self._close, target)
        if contents is None:
            row[Window.IGNORES_MARKS] = target.written_unwatched
            return
        contents.on_change = target.on_change
        first = target.address + contents.start
        low, high = max(first, int(row[Window.START])), min(first + len(contents.data), int(row[Window.END]))
        columns = contents.data, contents.state, contents.notes
        self._kept_alive[number] = columns
        pointers = [address_of(column) + low - first if column and high > low else 0 for column in columns]
        row[Window.IS_OPEN :] = 1, 0, low, max(high - low, 0), *pointers, self._memory.zeros_in(target)

    def _close(self, target: MemoryObject) -> None:
        """Closes an object's windows, since its bytes have moved or are forgotten."""
        for number in self._opened.pop(target, ()):
            self._rows[number, Window.IS_OPEN :] = 0

    def show_invented(self, read: Op, function: Function, address: int, place: Words) -> None:
        """Gives a read that keeps finding unknown bytes a table of the values that would be made up around there."""
        source, size = self._objects.at(address), (read.bits + 7) // 8
        if source is None or not self._memory.is_invented(read, source, address - source.address):
            return
        key, offset = (read, source), address - source.address
        self._slow_reads[key] += 1
        if self._slow_reads[key] < _READS_BEFORE_A_TABLE:
            return
        first, values = self._tables.get(key, (offset, np.zeros(0, np.uint64)))
        if not 0 <= offset - first < size * len(values) or (offset - first) % size:
            first, values = self._tables[key] = self._table(read, function, source, offset, first, len(values))
        self._shown_tables[address_of(place)] = values
        place[Place.INVENTED_LOW : len(Place)] = source.address + first, size * len(values), address_of(values)

    def _table(
        self, read: Op, function: Function, source: MemoryObject, offset: int, old_first: int, old_count: int
    ) -> tuple[int, Words]:
        """Returns a table around an offset. It takes in the old one too, unless that would make it too large."""
        size = (read.bits + 7) // 8
        before = max((offset - old_first) // size, 0)
        after = max((old_first - offset) // size + old_count, _LEAST_TABLE, before)
        if before + after > _LARGEST_TABLE:
            before, after = 0, _LEAST_TABLE
        if offset < old_first:  # the code goes downwards
            before = after
        row = self._rows[self._objects.map.range_at(source.address + offset)]
        before = min(before, (source.address + offset - int(row[Window.START])) // size)
        after = min(after, max((int(row[Window.END]) - source.address - offset) // size, 1))
        offsets = offset + size * np.arange(-before, after)
        values = self._memory.unknowns.values_around(read, function, source, offset, offsets)
        return int(offsets[0]) if len(values) == len(offsets) else offset, np.ascontiguousarray(values)
