"""What a batch did, as a tree that can be counted, searched, and laid out in program order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints, Words, starts_of
from layoutviz.engine.streams.runs import ADDRESS, IS_STORE, SITE, SIZE, STRIDE, TRIPS, WIDTH, Runs
from layoutviz.engine.trace.plan.plan import Op


@dataclass(eq=False)
class Event:
    """One operation, done by some of a region's lanes. A check's `address` is the index that it checks."""

    op: Op
    lanes: Ints | None  # None: all of them
    address: Ints
    size: int | Ints
    value: Words | None = None  # of a write
    position: Ints | None = None  # how many accesses of the batch come before it; set by `lay_out`
    # A row of a run, as in `Runs`. It counts as one access here.
    stride: int | Ints = 0
    trips: int | Ints = 1
    width: int = 0


@dataclass(eq=False)
class Nested:
    """Each of `lanes` ran `trips` consecutive lanes of `inner`."""

    lanes: Ints | None
    trips: Ints
    inner: Events


@dataclass(eq=False)
class Events:
    """The lanes of a region are in program order, and so are `items` within each lane."""

    width: int
    items: list[Event | Nested] = field(default_factory=list)
    counts: int | Ints = 0  # accesses per lane

    def add(self, item: Event | Nested) -> None:
        self.items.append(item)
        amount = _accesses_per_lane(item)
        if item.lanes is None:
            self.counts = self.counts + amount
        elif not (isinstance(amount, int) and amount == 0):
            self.counts = np.broadcast_to(self.counts, self.width).astype(np.int64)
            self.counts[item.lanes] += amount

    @property
    def total(self) -> int:
        return self.counts * self.width if isinstance(self.counts, int) else int(self.counts.sum())

    def leaves(self) -> Iterator[Event]:
        for item in self.items:
            yield from item.inner.leaves() if isinstance(item, Nested) else [item]

    def _lane_starts(self) -> Ints:
        return np.arange(self.width) * self.counts if isinstance(self.counts, int) else starts_of(self.counts)

    def lay_out(self, cursor: Ints | None = None) -> None:
        """Sets each event's position. `cursor` holds that of each lane's first access."""
        cursor = self._lane_starts() if cursor is None else cursor
        for item in self.items:
            here = cursor if item.lanes is None else cursor[item.lanes]
            if isinstance(item, Event):
                item.position = here
            else:
                starts = item.inner._lane_starts()
                item.inner.lay_out(starts + np.repeat(here - starts[starts_of(item.trips)], item.trips))
            if item.lanes is None:
                cursor = cursor + _accesses_per_lane(item)
            else:
                cursor = cursor.copy()
                cursor[item.lanes] += _accesses_per_lane(item)

    def runs(self, site_stores: Bools) -> Runs:
        self.lay_out()
        table = Runs.blank(self.total)
        for event in self.leaves():
            if event.op.kind == "access":
                at = event.position
                table[ADDRESS][at], table[SIZE][at], table[SITE][at] = event.address, event.size, event.op.detail
                if not isinstance(event.trips, int):
                    table[STRIDE][at], table[TRIPS][at], table[WIDTH][at] = event.stride, event.trips, event.width
        table[IS_STORE] = site_stores.take(table[SITE])
        return Runs(table)


def _accesses_per_lane(item: Event | Nested) -> int | Ints:
    if isinstance(item, Event):
        return int(item.op.kind == "access")
    if isinstance(item.inner.counts, int):
        regular = not item.inner.counts or (item.trips == item.trips[0]).all()
        return int(item.trips[0]) * item.inner.counts if regular else item.trips * item.inner.counts
    return np.add.reduceat(item.inner.counts, starts_of(item.trips))
