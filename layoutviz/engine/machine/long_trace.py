"""Simulates a long trace exactly, by every short cut that applies to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from layoutviz.engine.machine.cache.classify import COMPULSORY
from layoutviz.engine.machine.cache.footprint import lines_fit, lines_seen, spans_fit
from layoutviz.engine.machine.cache.halves import count_in_halves
from layoutviz.engine.machine.cache.hierarchy import feed, make_levels
from layoutviz.engine.machine.cache.level import LevelCounts, Owners
from layoutviz.engine.machine.cache.misses import MissCounter
from layoutviz.engine.machine.short_cuts.apply import ShortCuts
from layoutviz.engine.machine.short_cuts.repeats import opens_with_a_repeat
from layoutviz.engine.machine.short_cuts.skipping import Plan, Skipper
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.parallel import can_fork, in_fork
from layoutviz.engine.progress import Odometer
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import folded_between
from layoutviz.engine.trace.trace import Checkpoint, PlacedObject, Trace
from layoutviz.targets.model import CacheLevel

_WORTH_A_FORK = 8_000_000  # accesses
_CHEAP_ROWS, _FEW_ROWS = 2_000_000, 600_000


def simulate_long(
    trace: Trace, levels: Sequence[CacheLevel], owners: Owners | None, checkpoint: Checkpoint, *, as_loads: bool = False
) -> list[LevelCounts]:
    """The last levels are not simulated if all objects fit in them."""
    depth, spans = len(levels), _spans(trace.objects)
    while depth > 1 and levels[depth - 1].line == levels[depth - 2].line and spans_fit(spans, levels[depth - 1]):
        depth -= 1
    run, roomy = partial(_Run, trace, owners=owners, checkpoint=checkpoint, as_loads=as_loads), levels[depth:]
    if roomy:
        counts, lines = run(levels[:depth]).counts(with_footprint=True)
        # Code that reads its own addresses may reach further where it is placed than it did in the survey.
        if lines is not None and all(lines_fit(lines, level) for level in roomy):
            for level in roomy:
                counts.append(never_evicting(level.name, counts[-1], len(lines)))
            return counts
    return run(levels).counts(with_footprint=False)[0]


def never_evicting(name: str, above: LevelCounts, lines: int) -> LevelCounts:
    """The counts of a level that never evicts."""
    if above.compulsory is None:
        return LevelCounts(name, above.misses, lines)
    by_cause = Counter({cause: count for cause, count in above.by_cause.items() if cause[2] == COMPULSORY})
    return LevelCounts(name, above.misses, lines, lines, 0, 0, 0, None, by_cause)


class _Run:
    def __init__(
        self, trace: Trace, levels: Sequence[CacheLevel], owners: Owners | None, checkpoint: Checkpoint, as_loads: bool
    ) -> None:
        self.trace, self.levels, self.checkpoint, self.as_loads = trace, levels, checkpoint, as_loads
        self.owners = owners
        self.cuts = ShortCuts(
            levels,
            follows_stores=bool(owners),
            as_loads=as_loads,
            has_runs=2 * trace.rows < trace.length,
            by_line=not owners or _start_on_lines(trace.objects, levels[0].line),
            objects=trace.address_map if owners else None,
        )

    def counts(self, *, with_footprint: bool) -> tuple[list[LevelCounts], Ints | None]:
        """The footprint is every line that the last level saw."""
        if self.owners:
            levels = make_levels(self.levels, self.owners)
            self._in_order(levels, partial(feed, levels, threads=True, as_loads=self.as_loads))
            return [level.counts() for level in levels], lines_seen(levels[-1].table) if with_footprint else None
        counter = MissCounter(self.levels, with_footprint=with_footprint)
        if self.trace.length > _WORTH_A_FORK and can_fork() and self._gains_from_halves():
            count_in_halves(counter, self._stretch, self.trace.length, partial(in_fork, self.checkpoint))
        else:
            self._in_order([*counter.levels, *filter(None, [counter.footprint])], counter.count)
        lines = lines_seen(counter.footprint.table) if counter.footprint else None
        return [level.counts for level in counter.levels], lines

    def _stretch(self, start: int, stop: int) -> Iterator[Runs]:
        stream = self.cuts.without_time_steps(folded_between(self.trace.folded(), start, stop))
        return Odometer(self.checkpoint, stop - start).along(self.cuts.shortened(stream))

    def _in_order(self, levels: Sequence[Skipper], simulate: Callable[[Iterable[Runs]], object]) -> None:
        self.cuts.run(self.trace.folded(), levels, simulate, Odometer(self.checkpoint, self.trace.length))

    def _gains_from_halves(self) -> bool:
        """Not where most is skipped; nor where most is tracing, since whoever takes the second half traces both."""
        trace = self.trace
        if trace.folded_rows <= _FEW_ROWS:
            lengths = Counter[bool]()
            for piece in self.cuts.planned(trace.folded()):
                lengths[isinstance(piece, Plan)] += len(piece.series if isinstance(piece, Plan) else piece)
            return lengths[False] > max(lengths[True] // 2, _WORTH_A_FORK)
        return trace.folded_rows <= _CHEAP_ROWS or not (
            2 * trace.rows > trace.length or opens_with_a_repeat(trace.runs())
        )


def _spans(objects: Sequence[PlacedObject]) -> list[tuple[int, int]]:
    return sorted(
        (own.address + own.extent.low, own.address + own.extent.high) for own in objects if own.bytes and own.touched
    )


def _start_on_lines(objects: Sequence[PlacedObject], line: int) -> bool:
    """Then a line's first byte belongs to the same object as any other of its bytes that is used."""
    spans = sorted((own.address + own.extent.low, own.address + own.extent.high) for own in objects if own.bytes)
    return not any(start % line for start, _ in spans) and all(end <= start for (_, end), (start, _) in pairwise(spans))
