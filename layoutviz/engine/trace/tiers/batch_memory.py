"""Memory for a batch: reads see the state before it, and stores wait until it is known that no read needed them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Ints, Words, distinct, positions_by_key, ramps
from layoutviz.engine.trace.plan.plan import BatchRefused, Op
from layoutviz.engine.trace.state.objects import (
    KNOWN,
    MAX_MODELLED_BYTES,
    UNTOUCHED,
    MemoryObject,
    ObjectBytes,
    stale_bytes,
)
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.events import Event, EventTree
from layoutviz.ir.module import Function

_MOST_BYTES_STORED = 1 << 22
_STORED_BYTE_EFFORT = 6
_ORDERED_READ_EFFORT = 6  # for a read that must be put in order with the stores to its object


@dataclass
class _ObjectLanes:
    """The lanes of one event that fall in one object."""

    event: Event
    chosen: slice | Ints
    offsets: Ints

    @property
    def sizes(self) -> Ints:
        return np.broadcast_to(self.event.size, len(self.event.address))[self.chosen]

    @property
    def positions(self) -> Ints:
        assert self.event.position is not None
        # A write follows its own access, which has been counted already.
        return self.event.position[self.chosen] - (self.event.op.kind == "write")

    def without_repeats(self) -> _ObjectLanes:
        """Returns only the earliest and the latest of stores that all go to one place, as those of a counter do."""
        if np.ndim(self.event.size) or len(self.offsets) <= 2 or (self.offsets != self.offsets[0]).any():
            return self
        ends = [int(self.positions.argmin()), int(self.positions.argmax())]
        return _ObjectLanes(self.event, np.arange(len(self.event.address))[self.chosen][ends], self.offsets[ends])


class BatchMemory:
    """Reads and writes modelled memory for many lanes at once. It refuses whatever is not simple."""

    def __init__(self, state: RunState) -> None:
        self.memory, self._planner = state.memory, state.planner
        self._marks = state.reads_memory
        self.effort = 0  # in the interpreter's unit
        # For each read of untouched bytes, what `commit` must note.
        self._untouched: dict[Event, list[tuple[Function, MemoryObject, int]]] = defaultdict(list)

    def _split(self, addresses: Ints) -> Iterator[tuple[MemoryObject | None, slice | Ints]]:
        """Yields each object that some of the addresses lie in, or None for no object, with their indices."""
        objects = self.memory.objects
        if (sole := objects.map.sole_owner(int(addresses.min()), int(addresses.max()))) is not None:
            yield objects.all[sole], slice(None)
            return
        owners = objects.map.owners(addresses)
        groups = positions_by_key(owners + 1)
        if len(groups) > 1 + len(addresses) // 8:  # so scattered that the interpreter is faster
            raise BatchRefused
        for group in groups:
            yield objects.all[owners[group[0]]] if owners[group[0]] >= 0 else None, group

    def peek(self, function: Function, op: Op, addresses: Words) -> Words:
        """Reads for a guess. The user is not told of what is invented for it."""
        return self.read(function, Event(op, None, addresses.view(np.int64), (op.bits + 7) // 8))

    def read(self, function: Function, event: Event) -> Words:
        """Returns the value that each lane of a `read` finds."""
        values = np.empty(len(event.address), np.uint64)
        self.effort += len(values) * ((event.op.bits + 7) // 8)
        for source, chosen in self._split(event.address):
            if source is None or source.contents is None or event.op.bits > 64:
                raise BatchRefused
            offsets = event.address[chosen] - source.address
            loaded, lowest, highest = self._gather(source.contents, offsets, (event.op.bits + 7) // 8)
            if self.memory.kernel.captured and (lowest != KNOWN).any():  # nothing may be invented
                raise BatchRefused
            untouched = lowest == UNTOUCHED
            if (highest > KNOWN).any() or (not source.contents.zeroed and (lowest != highest).any()):
                raise BatchRefused
            if untouched.any():
                self._untouched[event].append((function, source, int(offsets[untouched][0])))
                if not source.contents.zeroed:
                    loaded[untouched] = self.memory.unknowns.read_many(event.op, function, source, offsets[untouched])
            values[chosen] = loaded
        return values & np.uint64((1 << event.op.bits) - 1)

    def _shift(self, byte: int, size: int) -> np.uint64:
        return np.uint64(8 * (size - 1 - byte if self.memory.layout.big_endian else byte))

    def _gather(self, contents: ObjectBytes, offsets: Ints, size: int) -> tuple[Words, Array, Array]:
        """Returns the value at each offset, and the lowest and highest state among its bytes."""
        values, states = np.zeros(len(offsets), np.uint64), np.zeros((size, len(offsets)), np.uint8)
        contents.note_reads(offsets, size)
        data, state = contents.arrays()
        for byte in range(size if len(data) else 0):
            at = offsets + (byte - contents.start)
            inside = at.view(np.uint64) < len(data)
            states[byte] = state.take(at, mode="clip") * inside
            values |= (data.take(at, mode="clip") * inside).astype(np.uint64) << self._shift(byte, size)
        return values, states.min(axis=0), states.max(axis=0)

    def ignores(self, events: list[Event], *, but_for_counters: bool = False) -> bool:
        """Returns whether each run keeps to one object and, if it stores, to one whose contents nothing reads.

        With `but_for_counters`, a run may also store again and again to bytes that none of the events reads: marking
        those once is as good as marking them each time.
        """
        objects = self.memory.objects
        for event in events:
            if event.op.kind != "access":
                continue
            reached = objects.map.owners(event.address)
            if (reached < 0).any() or (reached != objects.map.owners(event.address + event.travel)).any():
                return False
            if self._marks and self._planner.sites[event.op.detail].is_store:
                targets = (objects.all[number] for number in distinct(reached).tolist())
                if any(map(self.memory.watched_contents, targets)) and not (
                    but_for_counters and _is_counter(event, events)
                ):
                    return False
        return True

    def commit(self, events: EventTree) -> None:
        """Applies the batch's stores, or refuses it, unchanged, if one of its reads should have seen one."""
        reads: dict[MemoryObject, list[_ObjectLanes]] = defaultdict(list)
        stores: dict[MemoryObject, list[_ObjectLanes]] = defaultdict(list)
        unwatched: set[MemoryObject] = set()
        for event in events.leaves():
            kind = event.op.kind
            if kind in ("read", "write") or (kind == "access" and self._planner.only_marks(event.op.detail)):
                for target, chosen in self._split(event.address):
                    if target is None or (kind == "write" and target.contents is None):
                        raise BatchRefused
                    if self.memory.watched_contents(target):
                        part = _ObjectLanes(event, chosen, event.address[chosen] - target.address)
                        (reads if kind == "read" else stores)[target].append(part)
                    else:
                        unwatched.add(target)
        if stores:
            events.lay_out()
        for target, parts in stores.items():
            parts[:] = [part.without_repeats() for part in parts]
            low, high = _hull(parts)
            stored_bytes = sum(int(part.sizes.sum(dtype=float)) for part in parts)
            too_much = stored_bytes > _MOST_BYTES_STORED
            if not too_much:
                self.effort += _STORED_BYTE_EFFORT * stored_bytes
                self.effort += _ORDERED_READ_EFFORT * sum(len(part.offsets) for part in reads[target])
            if too_much or max(high, -low) > MAX_MODELLED_BYTES // 2 or _reads_follow_stores(reads[target], parts):
                raise BatchRefused
        for target in unwatched:
            target.written_unwatched = True
        for target, parts in stores.items():
            assert target.contents
            self._store(target.contents, parts)
        for event in events.leaves():
            for function, source, offset in self._untouched.get(event, ()):
                if source.contents and source.contents.zeroed:
                    self.memory.note_zeros(source)
                else:
                    self.memory.unknowns.note(event.op, function, source, offset)

    def _store(self, contents: ObjectBytes, parts: list[_ObjectLanes]) -> None:
        """Writes the values, or the stale marks, of these stores. The last one in program order wins."""
        contents.cover(*_hull(parts))
        offsets, positions = _granules(parts, 1)
        values, codes = [], []
        for part in parts:
            event, count = part.event, int(part.sizes.sum())
            if event.value is None:
                code, data_byte = stale_bytes(event.op.detail)
                values.append(np.full(count, data_byte, np.uint8))
            else:
                code = KNOWN
                shifts = np.array([self._shift(byte, int(event.size)) for byte in range(int(event.size))])
                values.append((event.value[part.chosen][:, None] >> shifts).astype(np.uint8).ravel())
            codes.append(np.full(count, code, np.uint8))
        latest_first = np.argsort(positions, kind="stable")[::-1]
        last = latest_first[np.unique(offsets[latest_first], return_index=True)[1]]
        data, state = contents.arrays()
        data[offsets[last] - contents.start] = np.concatenate(values)[last]
        state[offsets[last] - contents.start] = np.concatenate(codes)[last]


def _is_counter(store: Event, events: list[Event]) -> bool:
    """Tells whether a run's store stays in one place, which none of the events reads."""
    if np.any(store.stride):
        return False
    low, high = store.address.min(), (store.address + store.size).max()
    reads = (event for event in events if event.op.kind == "read")
    return not any(((read.address < high) & (low < read.address + read.size)).any() for read in reads)


def _hull(parts: list[_ObjectLanes]) -> tuple[int, int]:
    """Returns the lowest offset that the parts touch, and the end of the highest access."""
    return min(int(part.offsets.min()) for part in parts), max(int((part.offsets + part.sizes).max()) for part in parts)


def _granules(parts: list[_ObjectLanes], unit: int) -> tuple[Ints, Ints]:
    """Returns each `unit`-byte piece that the parts touch, and the position of the access that does."""
    counts = np.concatenate([part.sizes for part in parts]) // unit
    first = np.concatenate([part.offsets for part in parts]) // unit
    positions = np.concatenate([part.positions for part in parts])
    return np.repeat(first, counts) + ramps(counts), np.repeat(positions, counts)


def _reads_follow_stores(reads: list[_ObjectLanes], stores: list[_ObjectLanes]) -> bool:
    """Returns whether some read comes after a store to one of its bytes, in program order."""
    if not reads:
        return False
    (read_low, read_high), (store_low, store_high) = _hull(reads), _hull(stores)
    if read_high <= store_low or store_high <= read_low:
        return False
    all_bits = int(np.bitwise_or.reduce([np.bitwise_or.reduce(part.offsets | part.sizes) for part in reads + stores]))
    unit = all_bits & -all_bits
    (read, read_at), (stored, stored_at) = _granules(reads, unit), _granules(stores, unit)
    order = np.lexsort((stored_at, stored))
    earliest = order[np.minimum(np.searchsorted(stored[order], read), len(order) - 1)]
    return bool(((stored[earliest] == read) & (stored_at[earliest] < read_at)).any())
