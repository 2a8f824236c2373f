"""Follows each line from fill to eviction: who brought it in, and whether it must be written back.

Only the lines for which the order of events matters are put in order: those that are written, or that change owner.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from layoutviz.engine.machine.cache.line_table import NOBODY, LineTable
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, run_heads, run_tails, stable_order


class Events(NamedTuple):
    times: Ints
    slots: Ints

    def only(self, which: Ints) -> Events:
        return self if len(which) == len(self.times) else Events(self.times.take(which), self.slots.take(which))


def _by_line(*kinds: Events) -> tuple[Ints, Ints, Bools]:
    """Orders all the events by line, then time, then kind. Also their slots, and which is the first of its line."""
    times, slots = map(np.concatenate, zip(*kinds, strict=True))
    order = np.argsort(times, kind="stable")  # which merges sorted stretches
    order = order.take(stable_order((slots - slots.min()).take(order)))
    slots = slots.take(order)
    return order, slots, run_heads(slots)


def _latest(is_source: Bools) -> Array:
    return np.maximum.accumulate(np.arange(len(is_source), dtype=np.int32) * is_source)


def _on_lines_of(slots: Ints, table: LineTable, *kinds: Events) -> list[Ints]:
    table.marked[slots] = True
    found = [np.flatnonzero(table.marked.take(kind.slots)) for kind in kinds]
    table.marked[slots] = False
    return found


def victims_owners(table: LineTable, fills: Events, owners: Array, evictions: Events) -> Array:
    differing = np.flatnonzero(table.owner.take(fills.slots) != owners)
    slots, owner = fills.slots.take(differing), owners.take(differing)
    before = table.owner.take(slots)
    table.owner[slots] = np.where(before == NOBODY, owner, before)
    found: Array = table.owner.take(evictions.slots)
    if len(shared := slots[table.owner.take(slots) != owner]):
        filling, evicting = _on_lines_of(shared, table, fills, evictions)
        order, slots, heads = _by_line(fills.only(filling), evictions.only(evicting))
        is_fill = order < len(filling)
        own = np.where(is_fill, owners.take(filling).take(order, mode="clip"), table.owner.take(slots))
        own = own.take(_latest(is_fill | heads))
        table.owner[slots] = own
        found[evicting.take(order[~is_fill] - len(filling))] = own[~is_fill]
    return found


def write_backs(table: LineTable, writes: Events, evictions: Events, fills: Events | None) -> tuple[Ints, Ints]:
    """The evictions of dirty lines, and the writes that find their line absent.

    The latter happens only to write-backs from above; a first level gives no `fills`. A write comes before the fill
    and the eviction that have its time.
    """
    table.marked[writes.slots] = True
    filling = np.flatnonzero(table.marked.take(fills.slots)) if fills else writes.times[:0]
    evicting = np.flatnonzero(table.marked.take(evictions.slots) | table.dirty.take(evictions.slots))
    table.marked[writes.slots] = False
    dirty = absent = evicting[:0]
    if len(evicting) or (fills and not table.resident.take(writes.slots).all()):
        count = len(writes.times)
        order, slots, heads = _by_line(writes, evictions.only(evicting), (fills or writes).only(filling))
        dirties, is_fill = order < count, order >= count + len(evicting)
        is_eviction = ~(dirties | is_fill)
        firsts = np.flatnonzero(heads)
        own = slots.take(firsts)
        if fills:
            is_here = is_fill.copy()
            is_here[firsts] |= dirties.take(firsts) & table.resident.take(own).view(bool)
            is_here = is_here.take(_latest(heads | ~dirties))
            absent = order[dirties & ~is_here]
            dirties &= is_here
        was_dirty = np.roll(dirties, 1)
        was_dirty[firsts] = table.dirty.take(own)
        table.dirty[own] = dirties[run_tails(heads)]
        is_dirty = np.zeros(len(order), bool)
        is_dirty[order] = was_dirty & is_eviction
        dirty = evicting.take(np.flatnonzero(is_dirty[count:]))
    else:
        table.dirty[writes.slots] = True
    if fills:
        np.add.at(table.resident, fills.slots, np.int8(1))
        np.subtract.at(table.resident, evictions.slots, np.int8(1))
    return dirty, absent
