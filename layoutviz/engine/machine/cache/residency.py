"""Follows each line from fill to eviction: who brought it in, and whether it must be written back.

An EMPTY victim has a slot like any line. It is never filled, so it has no owner and is never dirty.
"""

from __future__ import annotations

import numpy as np

from layoutviz.engine.loops import compiled_loop
from layoutviz.engine.machine.cache.line_table import LineTable
from layoutviz.engine.machine.events import LevelEvents, Touches
from layoutviz.engine.numpy_helpers import Ints


def follow_owners(table: LineTable, events: LevelEvents, fills: Ints, victims: Ints) -> None:
    """Notes the `owners` of the events in the table, and fills in `victim_owners`. It takes each miss's two slots."""
    events.victim_owners = np.empty(len(fills), np.int32)
    owners = np.ascontiguousarray(events.owners, np.int64)
    compiled_loop("follow_owners")(len(fills), fills, victims, owners, table.owner, events.victim_owners)


def follow_writes(table: LineTable, events: LevelEvents, fills: Ints, victims: Ints) -> None:
    """Keeps the table's dirty bits, and fills in the write-backs. Only a write from above can find its line absent."""
    asked = events.asked
    in_order = np.argsort(asked.write_times, kind="stable")
    written, times = table.slots(asked.writes.lines.take(in_order)), asked.write_times.take(in_order)
    evicts_dirty, is_absent = np.empty(len(fills), bool), np.empty(len(written), bool)
    compiled_loop("follow_writes")(
        *(len(fills), fills, victims, events.missed),
        *(len(written), written, times),
        *(table.resident, table.dirty, evicts_dirty, is_absent),
    )
    dirty, absent = np.flatnonzero(evicts_dirty), in_order[is_absent]
    dirty_victims = events.misses.writes_by(dirty, events.victims.take(dirty))
    events.write_backs = Touches.join([dirty_victims, asked.writes.take(absent)])
    events.write_back_times = np.append(dirty + 1, np.searchsorted(events.missed, asked.write_times[absent]))
