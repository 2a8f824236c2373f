"""What a bounded part of the run does to each element of an array."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from layoutviz.engine.machine.cache.touches import touches
from layoutviz.engine.machine.observers.probe import MISSES, Probe
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, run_heads
from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import Chunk, stretch
from layoutviz.engine.streams.runs import ADDRESS, SIZE, STRIDE, TRIPS, WIDTH, Runs, in_pieces
from layoutviz.engine.streams.series import between
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.selection import SiteBits, mark
from layoutviz.study.views.arrays.array_grid import Grid
from layoutviz.study.views.stretches import simulated_pieces
from layoutviz.targets.model import CacheLevel

MOST_ACCESSES = 36_000_000  # enough to copy an array of 4,096 by 4,096
_MOST_ROWS = 200_000  # of runs
_MOST_UNROLLED = 4_000_000  # accesses of a trace that has no runs
_PIECE = 1 << 18
_WORTH_KEEPING, _LARGEST_KEPT_PLANE, _KEPT_BYTES = 300_000, 18_000_000, 256 << 20  # accesses, elements


@dataclass(frozen=True)
class Log:
    values: Array
    seen: int  # from so many of the run's first accesses


class NotLogged(Exception):
    """The answer would need a scan, and none was allowed."""


_logs: WeakKeyDictionary[Stage, dict[np.ufunc, tuple[Hashable, Log]]] = WeakKeyDictionary()


def is_logged(stage: Stage) -> bool:
    return stage in _logs


class Scan:
    """The elements of a grid that the run touches: for each touch its cell, and its access. Not quite in order."""

    def __init__(self, stage: Stage, grid: Grid, most: int = MOST_ACCESSES // 2) -> None:
        self._stage, self._grid, self._most, self.seen = stage, grid, most, 0

    def __iter__(self) -> Iterator[tuple[Ints, Chunk]]:
        grid, (low, high) = self._grid, self._grid.reach
        for chunk in self._near(low, high):
            starts, ends = np.maximum(chunk.address, low), np.minimum(chunk.address + chunk.size, high)
            # An access may be split among elements. Its weight then tells each part where it came from.
            own = Chunk(starts - grid.start, ends - starts, chunk.is_store, chunk.site, np.arange(len(chunk)))
            is_inside = own.size > 0
            if grid.layout.moves:
                yield from self._rearranged(chunk, own[is_inside], grid.layout.moves.unit)
                continue
            for elements, parts in touches(own if is_inside.all() else own[is_inside], grid.layout.element_bytes):
                shown, places = grid.places(elements)
                is_whole = parts is own and len(shown) == len(own)
                yield places, chunk if is_whole else chunk[parts.weights.take(shown)]

    def _rearranged(self, chunk: Chunk, own: Chunk, unit: int) -> Iterator[tuple[Ints, Chunk]]:
        """An access counts once for an element, however many of its fields it covers."""
        grid = self._grid
        for units, parts in touches(replace(own, address=own.address + grid.start - grid.base), unit):
            held, elements = grid.elements_at(grid.base + units * unit)
            accesses = parts.weights.take(held)
            is_first = run_heads(elements) | run_heads(accesses)
            shown, places = grid.places(elements[is_first])
            yield places, chunk[accesses[is_first].take(shown)]

    def _near(self, low: int, high: int) -> Iterator[Chunk]:
        stage, rows, unrolled = self._stage, 0, 0
        if not stage.kernel or stage.kernel.launch:
            for chunk in stretch(stage.accesses.chunks(), 0, min(self._most, _MOST_UNROLLED)):
                self.seen += len(chunk)
                yield chunk
            return
        for runs in in_pieces(_beginning(stage, stage.trace.length), _PIECE):
            stage.checkpoint()
            first, size = runs.table[ADDRESS], runs.table[SIZE]
            last = first + (runs.table[TRIPS] - 1) * runs.table[STRIDE]
            near = Runs(runs.table[:, (np.maximum(first, last) + size > low) & (np.minimum(first, last) < high)])
            near.table[WIDTH] = 1
            self.seen, rows, unrolled = self.seen + len(runs), rows + runs.rows + _PIECE // 1024, unrolled + len(near)
            if near.rows:
                yield near.chunk()
            if unrolled >= self._most or (rows >= _MOST_ROWS and self.seen >= min(self._most, _MOST_UNROLLED)):
                return


def _beginning(stage: Stage, count: int) -> Iterator[Runs]:
    if stage.is_estimated:
        return stage.trace.windows([0], min(count, stage.sample.size))
    return between(stage.trace.folded(), 0, count)


def _logged(
    stage: Stage, grid: Grid, join: np.ufunc, key: Hashable, scan: Callable[[Grid], Log], may_scan: bool
) -> Log:
    """A long run is scanned once for the whole plane, so that a zoom only has to gather."""
    is_long = not stage.is_estimated and stage.accesses.length > _WORTH_KEEPING
    scanned = grid.whole if is_long and grid.elements <= _LARGEST_KEPT_PLANE else grid
    known = _logs.pop(stage, {})
    _logs[stage] = known  # now the latest
    if join not in known or known[join][0] != (scanned, key):
        if not may_scan:
            raise NotLogged
        begin(stage.checkpoint, "drawing the array")
        known[join] = (scanned, key), scan(scanned)
    while len(_logs) > 2 and sum(log.values.nbytes for own in _logs.values() for _, log in own.values()) > _KEPT_BYTES:
        del _logs[next(iter(_logs))]
    log = known[join][1]
    return log if scanned == grid else replace(log, values=grid.gathered(log.values, join))


def who_touches(stage: Stage, grid: Grid, shown_sites: Bools, *, may_scan: bool) -> tuple[SiteBits, Log]:
    """For each cell, a word of the sites that touch it."""
    bits, site_words = SiteBits.of(stage)
    site_words = (site_words * shown_sites).astype(np.min_scalar_type((1 << len(bits.meanings)) - 1))

    def scan(own: Grid) -> Log:
        words, found = np.zeros(own.shape, site_words.dtype), Scan(stage, own)
        for places, accesses in found:
            mark(words, places, accesses.site, site_words)
        return Log(words, found.seen)

    return bits, _logged(stage, grid, np.bitwise_or, shown_sites.tobytes(), scan, may_scan)


def misses_of(stage: Stage, grid: Grid, shown_sites: Bools, chain: Sequence[CacheLevel], *, may_scan: bool) -> Log:
    """At the chain's last level. A miss belongs to the element that was asked for."""

    def scan(own: Grid) -> Log:
        stream: Iterator[Chunk | Runs] = stage.cache_traffic()
        seen = stage.accesses.length
        if stage.kernel and not stage.target.gpu:
            seen = min(seen, stage.sample.size if stage.is_estimated else MOST_ACCESSES)
            stream = simulated_pieces(stage, _beginning(stage, seen), chain[0] if stage.is_long else None)
        misses, (low, high) = np.zeros(own.shape, np.int32), own.reach
        for asked in Probe(chain, MISSES).touches(stream):
            address = asked.address[asked.counted & shown_sites.take(asked.site)].astype(np.int64)
            elements = own.elements_at(address[(address >= low) & (address < high)])[1]
            np.add.at(misses.reshape(-1), own.places(elements)[1], np.int32(1))
        return Log(misses, seen)

    return _logged(stage, grid, np.add, (shown_sites.tobytes(), tuple(chain)), scan, may_scan)
