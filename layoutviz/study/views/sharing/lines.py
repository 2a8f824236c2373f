"""Describes one line for the sharing picture: the bytes that each thread uses, and a short part of its history."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views.sharing.names import ByteNames
from layoutviz.study.views.sharing.touches import FALSE_SHARING, TRUE_SHARING, LineTouches

MOST_THREADS_SHOWN = 16  # of one line
_TOUCHES_SHOWN, _MOST_TOUCHES_SHOWN = 32, 400  # of the line that sets the scale of time, and of any other
_TOUCHES_COUNTED = 4000  # of a spell, to find the bytes that are used
_RARE = 0.02  # of the touches of a line's busiest bytes; a use that is rarer, such as setting them to 0, is left out


@dataclass(frozen=True)
class ByteUse:
    """Some bytes of a line that one thread uses."""

    low: int
    high: int
    name: str
    is_written: bool
    sites: tuple[int, ...]
    selection: Selection


@dataclass(frozen=True)
class ThreadRow:
    """What one thread uses of a line, in the order of the bytes."""

    thread: int
    uses: tuple[ByteUse, ...]


class ShownTouch(NamedTuple):
    """One access to a line."""

    time: int  # in accesses of the run, from the start of the part that is shown
    thread: int
    is_store: bool
    outcome: int
    site: int


@dataclass(frozen=True)
class SharedLine:
    """One box of the picture."""

    address: int
    rows: tuple[ThreadRow, ...]
    hidden_threads: int
    common_bytes: tuple[tuple[int, int], ...]  # the ranges that one thread writes and another uses
    false_sharing: int  # its coherence misses of each kind, in the accesses that were followed
    true_sharing: int
    touches: tuple[ShownTouch, ...]

    @property
    def misses(self) -> int:
        return self.false_sharing + self.true_sharing


class Spell(NamedTuple):
    """A time in which a line is in use, as places in one stretch's `LineTouches`."""

    stretch: int
    line: int
    touches: Ints


def span_for(spell: Spell, touches: LineTouches) -> int:
    """Returns how many accesses of the run to show, to have a readable number of this spell's touches."""
    threads = min(len(np.unique(touches.thread.take(spell.touches))), MOST_THREADS_SHOWN)
    times = touches.time.take(_middle(spell.touches, max(_TOUCHES_SHOWN, 4 * threads)))
    return int(times[-1] - times[0]) + 1


def _middle(touches: Ints, count: int) -> Ints:
    start = max(len(touches) - count, 0) // 2
    return touches[start : start + count]


def described(
    spell: Spell,
    touches: LineTouches,
    span: int,
    names: ByteNames,
    selections: list[Selection],
    misses: Counter[tuple[int, int]],
    line_bytes: int,
) -> SharedLine:
    """Returns a line's box, with `span` accesses of its history. `misses` counts by line and outcome."""
    rows = _rows(spell, touches, names, selections)
    shown = rows[:MOST_THREADS_SHOWN]
    return SharedLine(
        spell.line * line_bytes,
        tuple(shown),
        len(rows) - len(shown),
        _common_bytes(rows, line_bytes),
        misses[spell.line, FALSE_SHARING],
        misses[spell.line, TRUE_SHARING],
        _history(spell, touches, span, [row.thread for row in shown]),
    )


def _rows(spell: Spell, touches: LineTouches, names: ByteNames, selections: list[Selection]) -> list[ThreadRow]:
    counted = _middle(spell.touches, _TOUCHES_COUNTED)
    columns = touches.thread[counted], *touches.bytes_of(counted), touches.is_store[counted], touches.site[counted]
    kinds, counts = np.unique(np.column_stack(columns), axis=0, return_counts=True)
    by_place = defaultdict[tuple[int, int, int], list[tuple[int, int]]](list)
    for thread, low, high, is_store, site in kinds[counts >= _RARE * counts.max()].tolist():
        by_place[thread, low, high].append((is_store, site))
    uses = defaultdict[int, list[ByteUse]](list)
    for (thread, low, high), accesses in by_place.items():
        sites, is_written = tuple(site for _, site in accesses), any(is_store for is_store, _ in accesses)
        selection = NOTHING.union(*(selections[site] for site in sites))
        uses[thread].append(ByteUse(low, high, names.of(spell.line, low, high), is_written, sites, selection))
    return [ThreadRow(thread, tuple(of_thread)) for thread, of_thread in uses.items()]


def _common_bytes(rows: list[ThreadRow], line_bytes: int) -> tuple[tuple[int, int], ...]:
    is_used, is_written = np.zeros((len(rows), line_bytes), bool), np.zeros(line_bytes, bool)
    for place, row in enumerate(rows):
        for use in row.uses:
            is_used[place, use.low : use.high] = True
            is_written[use.low : use.high] |= use.is_written
    is_common = is_written & (is_used.sum(axis=0) > 1)
    edges = np.flatnonzero(np.diff(is_common, prepend=False, append=False)).tolist()
    return tuple(zip(edges[::2], edges[1::2], strict=True))


def _history(spell: Spell, touches: LineTouches, span: int, threads: list[int]) -> tuple[ShownTouch, ...]:
    """Returns the touches of those threads round the spell's middle miss, or its middle if misses are rare."""
    times = touches.time.take(spell.touches)
    misses = times[touches.outcome.take(spell.touches) >= FALSE_SHARING]
    middle = int(_middle(misses if len(misses) > _RARE * len(times) else times, 1)[0])
    if times[-1] - times[0] < span:  # a short spell is shown whole
        middle = int(times[0] + times[-1] + 1) // 2
    start = middle - span // 2
    within = spell.touches[(start <= times) & (times < start + span)]
    within = _middle(within[np.isin(touches.thread.take(within), threads)], _MOST_TOUCHES_SHOWN)
    columns = touches.thread, touches.is_store, touches.outcome, touches.site
    values = (column.take(within).tolist() for column in columns)
    return tuple(map(ShownTouch, (touches.time.take(within) - start).tolist(), *values))
