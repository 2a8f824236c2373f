"""What a bounded part of the run does to each element of an array."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from layoutviz.engine.machine.events import Detail, LevelEvents, Listener
from layoutviz.engine.machine.indexing import split_into_lines
from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, run_heads
from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import Chunk, stretch
from layoutviz.engine.streams.runs import SIZE, THREAD, WIDTH, Runs, in_pieces
from layoutviz.engine.streams.series import between
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.selection import SiteBits, mark
from layoutviz.study.views.arrays.grid import ArrayGrid
from layoutviz.study.views.stretches import simulated_pieces
from layoutviz.targets.model import CacheLevel

MOST_ACCESSES = 36_000_000  # enough to copy an array of 4,096 by 4,096
_MOST_ROWS = 200_000  # of runs
_MOST_UNROLLED = 4_000_000  # accesses of a trace that has no runs
_PIECE = 1 << 18
_WORTH_KEEPING = 300_000  # accesses
_LARGEST_KEPT_PLANE = 18_000_000  # elements
_KEPT_BYTES = 256 << 20


@dataclass(frozen=True)
class ElementLog:
    """A value for each cell of an array's grid."""

    values: Array
    seen: int  # from so many of the run's first accesses


class NotLogged(Exception):
    """The answer would need a scan, and none was allowed."""


_logs: WeakKeyDictionary[Stage, dict[np.ufunc, tuple[Hashable, ElementLog]]] = WeakKeyDictionary()


def is_logged(stage: Stage) -> bool:
    return stage in _logs


class Scan:
    """Iterates over the touches of a grid's elements, as their cells and their accesses, not quite in order.

    With a `thread`, it leaves out those of the others.
    """

    def __init__(self, stage: Stage, grid: ArrayGrid, thread: int | None, most: int = MOST_ACCESSES // 2) -> None:
        self._stage, self._grid = stage, grid
        self._thread = thread
        self._most = most  # accesses that it unrolls
        self.seen = 0  # accesses of the run that it has passed

    def __iter__(self) -> Iterator[tuple[Ints, Chunk]]:
        grid, (low, high) = self._grid, self._grid.reach
        for chunk in self._near(low, high):
            starts, ends = np.maximum(chunk.address, low), np.minimum(chunk.address + chunk.size, high)
            is_inside = starts < ends
            if not is_inside.all():
                chunk, starts, ends = chunk[is_inside], starts[is_inside], ends[is_inside]
            if unit := grid.scattered_unit:
                yield from self._rearranged(chunk, starts, ends, unit)
                continue
            # An access is split among elements as it would be among lines.
            for elements, accesses in split_into_lines(starts - grid.start, ends - starts, grid.layout.element_bytes):
                shown, places = grid.places(elements)
                yield places, chunk[accesses] if len(shown) == len(elements) else chunk[accesses][shown]

    def _rearranged(self, chunk: Chunk, starts: Ints, ends: Ints, unit: int) -> Iterator[tuple[Ints, Chunk]]:
        """Counts an access once for an element, however many of its fields it covers."""
        grid = self._grid
        for units, accesses in split_into_lines(starts - grid.base, ends - starts, unit):
            held, elements = grid.elements_at(grid.base + units * unit)
            numbers = np.arange(len(chunk))[accesses].take(held)
            is_first = run_heads(elements) | run_heads(numbers)
            shown, places = grid.places(elements[is_first])
            yield places, chunk[numbers[is_first].take(shown)]

    def _near(self, low: int, high: int) -> Iterator[Chunk]:
        """Yields the accesses that may fall between those addresses, until the scan has cost enough."""
        stage = self._stage
        if not stage.kernel or stage.kernel.launch:
            for chunk in stretch(stage.accesses.chunks(), 0, min(self._most, _MOST_UNROLLED)):
                self.seen += len(chunk)
                yield chunk
            return
        rows = unrolled = 0
        for runs in in_pieces(_beginning(stage, stage.trace.length), _PIECE):
            stage.checkpoint()
            lowest, highest = runs.extremes
            is_near = (highest + runs.table[SIZE] > low) & (lowest < high)
            if self._thread is not None:
                is_near &= runs.table[THREAD] == self._thread
            near = Runs(runs.table[:, is_near])
            near.table[WIDTH] = 1  # each row becomes a loop of its own
            self.seen += len(runs)
            rows += runs.rows + _PIECE // 1024  # a piece has a fixed cost too
            unrolled += len(near)
            if near.rows:
                yield near.chunk()
            if unrolled >= self._most or (rows >= _MOST_ROWS and self.seen >= min(self._most, _MOST_UNROLLED)):
                return


def _beginning(stage: Stage, count: int) -> Iterator[Runs]:
    if stage.is_estimated:
        return stage.trace.windows([0], min(count, stage.sample.size))
    return between(stage.trace.folded(), 0, count)


def _logged(
    stage: Stage,
    grid: ArrayGrid,
    join: np.ufunc,
    key: Hashable,
    scan: Callable[[ArrayGrid], ElementLog],
    may_scan: bool,
) -> ElementLog:
    """Returns a kept log, or scans for one. A long run is scanned for the whole plane, so that a zoom only gathers."""
    is_long = not stage.is_estimated and stage.accesses.length > _WORTH_KEEPING
    scanned = grid.whole if is_long and grid.elements <= _LARGEST_KEPT_PLANE else grid
    logs = _logs.pop(stage, {})
    _logs[stage] = logs  # now the latest
    if join not in logs or logs[join][0] != (scanned, key):
        if not may_scan:
            raise NotLogged
        begin(stage.checkpoint, "drawing the array")
        logs[join] = (scanned, key), scan(scanned)
    while (
        len(_logs) > 2 and sum(log.values.nbytes for kept in _logs.values() for _, log in kept.values()) > _KEPT_BYTES
    ):
        del _logs[next(iter(_logs))]
    log = logs[join][1]
    return log if scanned == grid else replace(log, values=grid.gathered(log.values, join))


def who_touches(
    stage: Stage, grid: ArrayGrid, shown_sites: Bools, thread: int | None, *, may_scan: bool
) -> tuple[SiteBits, ElementLog]:
    """Returns a word for each cell, with a bit for each site that touches it, and what the bits mean."""
    bits, site_words = SiteBits.of(stage)
    site_words = (site_words * shown_sites).astype(np.min_scalar_type((1 << len(bits.meanings)) - 1))

    def scan(scanned: ArrayGrid) -> ElementLog:
        words, touches = np.zeros(scanned.shape, site_words.dtype), Scan(stage, scanned, thread)
        for places, accesses in touches:
            mark(words, places, accesses.site, site_words)
        return ElementLog(words, touches.seen)

    return bits, _logged(stage, grid, np.bitwise_or, (shown_sites.tobytes(), thread), scan, may_scan)


def misses_of(
    stage: Stage,
    grid: ArrayGrid,
    shown_sites: Bools,
    thread: int | None,
    chain: Sequence[CacheLevel],
    *,
    may_scan: bool,
) -> ElementLog:
    """Returns each cell's misses at the chain's last level. A miss belongs to the element that was asked for."""

    def scan(scanned: ArrayGrid) -> ElementLog:
        stream: Iterator[Chunk | Runs] = stage.cache_traffic()
        seen = stage.accesses.length
        if stage.kernel and not stage.target.gpu:
            seen = min(seen, stage.sample.size if stage.is_estimated else MOST_ACCESSES)
            stream = simulated_pieces(stage, _beginning(stage, seen), chain[0] if stage.is_long else None)
        misses, (low, high) = np.zeros(scanned.shape, np.int32), scanned.reach

        def add(events: LevelEvents) -> None:
            is_shown = shown_sites.take(events.misses.site)
            if thread is not None:
                is_shown &= events.misses.thread == thread
            address = events.misses.address[is_shown].astype(np.int64)
            elements = scanned.elements_at(address[(address >= low) & (address < high)])[1]
            np.add.at(misses.reshape(-1), scanned.places(elements)[1], np.int32(1))

        needs = Detail.MISSES | Detail.SOURCES | (Detail.NONE if thread is None else Detail.IDENTITY)
        Machine(chain).run(stream, [Listener(needs, add)])
        return ElementLog(misses, seen)

    return _logged(stage, grid, np.add, (shown_sites.tobytes(), thread, tuple(chain)), scan, may_scan)
