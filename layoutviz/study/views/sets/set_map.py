"""One side of the sets picture. A short run is simulated whole, and a long one is drawn from samples.

Samples show where the misses fall. How many there are is known from the report's counts, for each access in the
code, so the samples are scaled to those. That also settles what a sample cannot tell by itself: whether a line that
is new to it had been fetched earlier in the run.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.estimate.sample import spread_over
from layoutviz.engine.machine.cache.classify import CAPACITY, COMPULSORY, CONFLICT, MISS_CLASSES
from layoutviz.engine.machine.observers.probe import ACCESSES, CONFLICTS, MISSES, REUSE, Probe
from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import between
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.selection import Selection, mark
from layoutviz.study.accesses.site_classes import HIDDEN
from layoutviz.study.views.sets.grid import Grid, Rows
from layoutviz.study.views.sets.tally import Colours, Events, Tally
from layoutviz.study.views.stretches import chain_to, simulated_pieces

LONGEST_WHOLE, _LONGEST_UNEVEN = 12_000_000, 100_000_000  # accesses
_WARMING = 2_000_000  # accesses before a stretch that lies deep in a long run
_ALL_SAMPLES, _SHORTEST_SAMPLE = 8_000_000, 1 << 17  # accesses
_FEWEST_SAMPLES, _SAMPLE_PER_LINE = 8, 32
_ZOOMED_ESTIMATE_SAMPLES = 2
_WORTH_PLACING = 0.001  # misses for each access
_CLASSES = {REUSE: [CAPACITY, CONFLICT], CONFLICTS: [CONFLICT], MISSES: [COMPULSORY, CAPACITY, CONFLICT]}


@dataclass(frozen=True)
class SetMap:
    """Its arrays are by row and column. Their counts are whole numbers, unless it is an estimate."""

    grid: Grid
    cells: Array  # the capacity and conflict misses, or whatever else the colouring counts
    ways: Array  # how many ways each cell's sets use
    words: Array  # a bit for each of `meanings` that is counted in the cell, or else that touches it
    meanings: tuple[Selection, ...]
    parts: dict[int, Array]  # if classes or objects are told apart: the touches of each
    objects: tuple[tuple[str, float], ...]  # of a level with one set: where each begins, as a share of the rows
    coverage: str = ""  # what an estimate was drawn from; empty if the map is exact
    unplaced: int = 0  # misses of accesses that no sample met, which the map therefore lacks
    is_partial: bool = False  # the run that it covers is only a part of the real one


@dataclass(frozen=True)
class _Sample:
    time: int
    warming: Runs
    measured: Runs
    weight: float = 1  # how much of the run it stands for, compared with the others


def _is_bursty(sampled: SetMap) -> bool:
    """Whether half of the misses lie in an eighth of the columns, or in none. Samples meet such bursts by chance."""
    by_column = np.sort(sampled.cells.sum(axis=0, dtype=np.float64))
    total, in_bursts = (part.sum() + sampled.unplaced for part in (by_column, by_column[-len(by_column) // 8 :]))
    return bool(total > _WORTH_PLACING * (sampled.grid.stop - sampled.grid.start) and 2 * in_bursts > total)


class Mapper:
    """Makes the map of one stage. `looks_for` is what its probe counts."""

    def __init__(self, stage: Stage, grid: Grid, looks_for: str, colours: Colours) -> None:
        self._stage, self._grid, self._looks_for, self._colours = stage, grid, looks_for, colours
        self._chain, self._rows = chain_to(stage.target, grid.level), Rows(grid, stage.accesses.objects)

    def make(self) -> SetMap:
        stage, grid = self._stage, self._grid
        if not (stage.is_estimated or stage.is_long):
            made = self._finished(self._simulated(stage.cache_traffic()))
            if stage.kernel and stage.kernel.launch and stage.kernel.launch.sampled:
                return replace(made, coverage="some of the work-groups", is_partial=True)
            return made
        start, stop = self._access_at(grid.start), self._access_at(grid.stop)
        if stage.is_estimated:
            made = self._estimated(start, stop)
            if stage.trace.is_cut_short:
                return replace(made, coverage="only the beginning of the run", is_partial=True)
            return made
        if stop <= LONGEST_WHOLE:
            return self._finished(self._simulated(self._between(0, stage.trace.length)))
        if stop - start <= LONGEST_WHOLE:
            first = max(start - _WARMING, 0)
            tally = self._simulated(self._between(first, stop), grid.start - (start - first))
            return self._finished(tally, f"a warm-up of {start - first:,} accesses", is_cold=True)
        length = min(max(_SAMPLE_PER_LINE * grid.level.lines, _SHORTEST_SAMPLE), _ALL_SAMPLES // _FEWEST_SAMPLES)
        made = self._sampled(self._samples(start, stop, min(_ALL_SAMPLES // length, grid.columns), length))
        if stop <= _LONGEST_UNEVEN and _is_bursty(made):
            return self._finished(self._simulated(self._between(0, stage.trace.length)))
        return made

    def _access_at(self, time: int) -> int:
        """The two differ where accesses touch several lines."""
        return time * self._stage.trace.length // max(self._grid.accesses, 1)

    def _time_at(self, access: int) -> int:
        return access * self._grid.accesses // max(self._stage.trace.length, 1)

    def _between(self, start: int, stop: int) -> Iterable[Runs]:
        return self._pieces(between(self._stage.trace.folded(), start, stop))

    def _pieces(self, stream: Iterable[Runs]) -> Iterable[Runs]:
        return simulated_pieces(self._stage, filter(len, stream), None)

    def _estimated(self, start: int, stop: int) -> SetMap:
        """The whole run is drawn from the windows that the estimate has already traced, so that it comes at once."""
        sample, grid = self._stage.sample, self._grid
        if grid.is_whole_run:
            windows = (window.shortened(sample.size // (2 * len(sample.windows))) for window in sample.windows)
            return self._sampled([_Sample(self._time_at(w.start), w.warming, w.measured, w.weight) for w in windows])
        if 2 * (stop - start) > sample.size:
            count = _ZOOMED_ESTIMATE_SAMPLES
            return self._sampled(self._samples(start, stop, count, sample.size // (2 * count)))
        first = max(start - sample.size // 2, 0)
        stream = self._pieces(self._stage.trace.windows([first], stop - first))
        tally = self._simulated(stream, grid.start - (start - first))
        return self._finished(tally, "about this place in the run", is_cold=True)

    def _samples(self, start: int, stop: int, count: int, length: int) -> list[_Sample]:
        """The first half of each only warms the caches."""
        starts = [start + offset for offset in spread_over(max(stop - start - length, 1), count)]
        found = zip(starts, self._stage.trace.windows(starts, length), strict=True)
        return [_Sample(self._time_at(at), runs[: len(runs) // 2], runs[len(runs) // 2 :]) for at, runs in found]

    def _simulated(self, stream: Iterable[Chunk | Runs], now: int = 0) -> Tally:
        """Follows a stream that begins at the time `now`, up to the map's end."""
        grid = self._grid
        tally = Tally(self._stage, self._rows, grid.columns, self._colours)
        for touches in Probe(self._chain, self._looks_for).touches(stream, now):
            self._stage.checkpoint()
            first, end = np.searchsorted(touches.times, [grid.start, grid.stop]).tolist()
            if first < end:
                tally.add(touches[first:end], (touches.times[first:end] - grid.start) // grid.window)
            if end < len(touches):
                break
        return tally

    def _sampled(self, samples: Sequence[_Sample]) -> SetMap:
        """Each column shows the sample that is nearest to it in time; one of a rare phase reaches less far."""
        grid = self._grid
        samples = [sample for sample in samples if len(sample.measured)] or samples[:1]
        columns = np.clip([(sample.time - grid.start) // grid.window for sample in samples], 0, grid.columns - 1)
        taken, slots = np.unique(columns, return_inverse=True)  # samples in one column share a slot
        reach = np.bincount(slots, [max(sample.weight, 1) for sample in samples])
        nearest = (np.abs(np.arange(grid.columns)[:, None] - taken) / reach).argmin(axis=1)
        stands_for = np.bincount(nearest, [len(grid.span(column)) for column in range(grid.columns)])
        seen = np.bincount(slots, [self._time_at(len(sample.measured)) for sample in samples])
        tally = Tally(self._stage, self._rows, len(taken), self._colours)
        for sample, slot in zip(samples, slots.tolist(), strict=True):
            probe = Probe(self._chain, self._looks_for)
            probe.warm(self._pieces([sample.warming]))
            for touches in probe.touches(self._pieces([sample.measured])):
                tally.add(touches, np.full(len(touches), slot), stands_for[slot] / max(seen[slot], 1))
        coverage = f"{len(samples)} samples" if len(samples) > 1 else "one sample"
        return self._finished(tally, coverage, is_cold=True, nearest=nearest)

    def _finished(
        self, tally: Tally, coverage: str = "", *, is_cold: bool = False, nearest: Ints | None = None
    ) -> SetMap:
        """`is_cold`: the caches missed the run's start. `nearest` has the tally's column for each of the map's."""
        events, unplaced = Events.join(tally.events), 0
        counts = np.where(events.is_first, 0, events.counts)
        if is_cold and self._looks_for != ACCESSES:
            counts, unplaced = self._fitted_to_report(events)
        cells = np.bincount(events.places, counts, tally.size)
        counting, is_counted = np.zeros_like(tally.touching), counts > 0
        mark(counting, events.places[is_counted], events.sites[is_counted], tally.site_words)
        words = np.where(cells > 0, counting, tally.touching) if self._looks_for == REUSE else counting

        def laid_out(values: Array) -> Array:
            table = values.reshape(self._rows.count, tally.columns)
            return table if nearest is None else table.take(nearest, axis=1)

        def shared_out(values: Array) -> Array:
            table = laid_out(values)
            return (table if nearest is None else table / np.bincount(nearest).take(nearest)).astype(np.float32)

        parts = {colour: shared_out(touches) for colour, touches in sorted(tally.parts.items())}
        ways = laid_out(tally.ways_in_use()).astype(np.float32)
        return SetMap(
            self._grid, shared_out(cells), ways, laid_out(words), tally.bits.meanings, parts, self._rows.objects,
            coverage, unplaced,
        )  # fmt: skip

    def _reported(self) -> Array:
        """The report's misses at this level, by site and class, of the sites that are shown."""
        stage, shown = self._stage, self._colours.of_sites
        counts = stage.counts(tlb=self._grid.level is stage.target.tlb)[len(self._chain) - 1]
        misses = np.zeros((len(stage.trace.sites), len(MISS_CLASSES)))
        for (site, _, class_), count in counts.by_cause.items():
            if shown is None or shown[site] != HIDDEN:
                misses[site, class_] += count
        return misses

    def _fitted_to_report(self, events: Events) -> tuple[Array, int]:
        """The events' counts, and how many of the report's misses belong to sites that have no event."""
        reported = self._reported()
        wanted = reported[:, _CLASSES[self._looks_for]].sum(axis=1)

        def by_site(counts: Array) -> Array:
            return np.bincount(events.sites, counts, len(reported))

        def ratio(part: Array, whole: Array) -> Array:
            return np.divide(part, whole, out=np.zeros(len(reported)), where=whole > 0)

        # Misses of lines that are new to the probe count as far as is needed to reach the report's proportion.
        certain, doubtful = by_site(events.counts * ~events.is_first), by_site(events.counts * events.is_first)
        expected = (certain + doubtful) * ratio(wanted, reported.sum(axis=1))
        credit = np.clip(ratio(expected - certain, doubtful), 0, 1)
        counts = events.counts * np.where(events.is_first, credit.take(events.sites), 1)
        if not self._grid.is_whole:
            return counts * (wanted > 0).take(events.sites), 0
        found = by_site(counts)
        return counts * ratio(wanted, found).take(events.sites), round(wanted[found == 0].sum())
