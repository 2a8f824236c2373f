"""Interleaves the loops of several threads without unrolling them.

Time is cut wherever a run of any thread begins or ends. Between two cuts each thread stays in one loop, so the
interleaved accesses are one loop too. If two threads have 2 and 3 accesses in a trip, a trip of that takes 6 turns.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, distinct, ramps, starts_of
from layoutviz.engine.streams.runs import ADDRESS, STRIDE, TRIPS, WIDTH, Runs

LEAST_ACCESSES_IN_A_ROW = 8  # on average; with fewer, single accesses are quicker to handle
_MOST_ROWS = 1 << 16
_LONGEST_PERIOD = 1 << 20  # turns


class TimedRuns(NamedTuple):
    """Some runs of one thread, with the turn in which each begins."""

    runs: Runs
    starts: Ints


def merged_loops(threads: Sequence[TimedRuns], until: int) -> tuple[Runs, int] | None:
    """Returns the threads' accesses in the order of their turns, up to a turn that is at most `until`, and that turn.

    It returns None if that would leave few accesses in loops.
    """
    runs = Runs.join([thread.runs for thread in threads])
    starts = np.concatenate([thread.starts for thread in threads])
    ends = starts + np.diff(runs.edges)
    cuts = distinct(np.minimum(np.concatenate([starts, ends]), until))
    # Each thread's run between each two cuts, as `[interval, thread]`.
    firsts = starts_of(np.array([len(thread.starts) for thread in threads]))
    latest = np.column_stack([np.searchsorted(thread.starts, cuts[:-1], side="right") - 1 for thread in threads])
    run = np.maximum(latest, 0) + firsts
    is_running = (latest >= 0) & (cuts[:-1, None] < ends.take(run))
    widths = np.where(is_running, runs.table[WIDTH].take(runs.heads).take(run), 1)

    lengths, period = np.diff(cuts), np.ones(len(cuts) - 1, np.int64)
    for of_thread in widths.T:
        period = np.minimum(np.lcm(period, of_thread), _LONGEST_PERIOD)
    period = np.where(period < _LONGEST_PERIOD, np.minimum(period, lengths), lengths)
    trips, left_over = np.divmod(lengths, period)
    running = is_running.sum(axis=1)
    rows = np.cumsum((period + left_over) * running)
    kept = int(np.searchsorted(rows, _MOST_ROWS))
    if not kept or LEAST_ACCESSES_IN_A_ROW * rows[kept - 1] > lengths[:kept] @ running[:kept]:
        return None

    # An interval becomes two runs: its whole periods, and then the turns that are left over.
    first_turns, turns, trips = (
        np.column_stack(pair)[:kept].ravel()
        for pair in ((cuts[:-1], cuts[1:] - left_over), (period, left_over), (trips, np.ones_like(trips)))
    )
    turn = np.repeat(first_turns, turns) + ramps(turns)
    new_run = np.repeat(np.arange(len(turns)), turns)
    at, thread = np.nonzero(is_running[new_run // 2])
    turn, new_run = turn.take(at), new_run.take(at)
    source, width = run[new_run // 2, thread], widths[new_run // 2, thread]
    trip, column = np.divmod(turn - starts.take(source), width)
    table = runs.table.take(runs.heads.take(source) + column, axis=1)
    table[ADDRESS] += trip * table[STRIDE]
    table[TRIPS] = trips.take(new_run)
    table[STRIDE] *= turns.take(new_run) // width * (table[TRIPS] > 1)
    new_widths = np.bincount(new_run)
    new_widths = new_widths[new_widths > 0]
    table[WIDTH] = 0
    table[WIDTH, starts_of(new_widths)] = new_widths
    return Runs(table), int(cuts[kept])
