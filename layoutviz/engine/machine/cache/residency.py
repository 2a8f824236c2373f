"""Follows each line from fill to eviction: who brought it in, and whether it must be written back.

Only the lines for which the order of events matters are put in order: those that are written, or that change owner.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from layoutviz.engine.machine.cache.line_table import LineTable
from layoutviz.engine.machine.events import NOBODY
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, no_ints, run_heads, stable_order


class LineEvents(NamedTuple):
    """Events of one kind, such as fills: when each happens, and the slot of its line."""

    times: Ints
    slots: Ints

    def only(self, which: Ints) -> LineEvents:
        """Returns the events at those distinct, ascending positions."""
        return self if len(which) == len(self.times) else LineEvents(self.times.take(which), self.slots.take(which))


def _by_line(*kinds: LineEvents) -> tuple[Ints, Ints, Bools]:
    """Sorts all the events by line, then time, then kind. Returns the order, their slots, and each line's first."""
    times, slots = map(np.concatenate, zip(*kinds, strict=True))
    order = np.argsort(times, kind="stable")  # which merges sorted stretches
    order = order.take(stable_order((slots - slots.min()).take(order)))
    slots = slots.take(order)
    return order, slots, run_heads(slots)


def _latest(mask: Bools) -> Array:
    """Returns, for each position, the nearest one up to it at which the mask is set."""
    return np.maximum.accumulate(np.arange(len(mask), dtype=np.int32) * mask)


def victim_owners(table: LineTable, fills: LineEvents, owners: Array, evictions: LineEvents) -> Array:
    """Notes the owner of each fill in the table, and returns the owner that each evicted line had."""
    differing = np.flatnonzero(table.owner.take(fills.slots) != owners)
    slots, new_owners = fills.slots.take(differing), owners.take(differing)
    old_owners = table.owner.take(slots)
    table.owner[slots] = np.where(old_owners == NOBODY, new_owners, old_owners)
    result: Array = table.owner.take(evictions.slots)
    shared = slots[table.owner.take(slots) != new_owners]  # lines that several objects fetch
    if len(shared):
        table.marked[shared] = True
        filling, evicting = (np.flatnonzero(table.marked.take(kind.slots)) for kind in (fills, evictions))
        table.marked[shared] = False
        order, slots, heads = _by_line(fills.only(filling), evictions.only(evicting))
        is_fill = order < len(filling)
        current = np.where(is_fill, owners.take(filling).take(order, mode="clip"), table.owner.take(slots))
        current = current.take(_latest(is_fill | heads))
        table.owner[slots] = current
        result[evicting.take(order[~is_fill] - len(filling))] = current[~is_fill]
    return result


def write_backs(
    table: LineTable, writes: LineEvents, evictions: LineEvents, fills: LineEvents | None
) -> tuple[Ints, Ints]:
    """Keeps the table's dirty bits, and returns the evictions of dirty lines and the writes to absent lines.

    Only a write-back from above can find its line absent, so a first level gives no `fills`. A write comes before the
    fill and the eviction that have its time.
    """
    table.marked[writes.slots] = True
    filling = np.flatnonzero(table.marked.take(fills.slots)) if fills else no_ints()
    evicting = np.flatnonzero(table.marked.take(evictions.slots) | table.dirty.take(evictions.slots))
    table.marked[writes.slots] = False
    dirty = absent = no_ints()
    if len(evicting) or (fills and not table.resident.take(writes.slots).all()):
        count = len(writes.times)
        order, slots, heads = _by_line(writes, evictions.only(evicting), (fills or writes).only(filling))
        dirties, is_fill = order < count, order >= count + len(evicting)
        is_eviction = ~(dirties | is_fill)
        firsts = np.flatnonzero(heads)
        distinct_slots = slots.take(firsts)
        if fills:
            is_here = is_fill.copy()
            is_here[firsts] |= dirties.take(firsts) & table.resident.take(distinct_slots).view(bool)
            is_here = is_here.take(_latest(heads | ~dirties))
            absent = order[dirties & ~is_here]
            dirties &= is_here
        was_dirty = np.roll(dirties, 1)
        was_dirty[firsts] = table.dirty.take(distinct_slots)
        table.dirty[distinct_slots] = dirties[np.roll(heads, -1)]  # each line's last event
        is_dirty = np.zeros(len(order), bool)
        is_dirty[order] = was_dirty & is_eviction
        dirty = evicting.take(np.flatnonzero(is_dirty[count:]))
    else:
        table.dirty[writes.slots] = True
    if fills:
        np.add.at(table.resident, fills.slots, np.int8(1))
        np.subtract.at(table.resident, evictions.slots, np.int8(1))
    return dirty, absent
