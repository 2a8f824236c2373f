"""Follows each line from fill to eviction: who brought it in, and whether it must be written back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.arrays import Array, Bools, Ints, run_heads, run_tails, stable_order
from layoutviz.engine.cache.line_table import LineTable

_FILL, _EVICTION, _WRITE = range(3)


@dataclass(frozen=True)
class Evicted:
    owners: Ints  # of each victim
    dirty: Bools  # of each victim
    passed_on: Bools  # for each write: its line was not here, which only a write-back from above can find


def follow(
    table: LineTable, fills: tuple[Ints, Ints], owners: Ints, evictions: tuple[Ints, Ints], writes: tuple[Ints, Ints]
) -> Evicted:
    """Each kind of event is (times, lines). At equal times a fill comes first and a write last."""
    kinds = np.repeat(np.arange(3, dtype=np.int8), [len(times) for times, _ in (fills, evictions, writes)])
    times, lines = map(np.concatenate, zip(fills, evictions, writes, strict=True))
    in_time = stable_order(times)
    order = in_time[stable_order(lines[in_time] - lines.min(initial=1 << 62))]
    kinds, heads = kinds[order], run_heads(lines[order])
    slots = table.slots_of_sorted(lines[order])
    tails = run_tails(heads)

    def carried(state: Array, changes: Bools, values: Array) -> Array:
        """Each line's state after each event; updates `state` too."""
        latest = np.maximum.accumulate(np.arange(len(order)) * (changes | heads))
        after: Array = np.where(changes, values, state[slots])[latest]
        state[slots[tails]] = after[tails]
        return after

    is_fill, is_write = kinds == _FILL, kinds == _WRITE
    resident = carried(table.resident, ~is_write, is_fill)
    # A line stays dirty past its eviction, which is when it is asked; the next fill cleans it.
    dirty = carried(table.dirty, is_fill | (is_write & resident), is_write)
    owner = carried(table.owner, is_fill, owners.take(order, mode="clip") if len(owners) else order)
    unsorted = np.empty_like(order)
    unsorted[order] = np.arange(len(order))
    victims, written = np.split(unsorted[len(owners) :], [len(evictions[0])])
    return Evicted(owner[victims].astype(np.int64), dirty[victims], ~resident[written])
