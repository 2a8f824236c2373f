"""Skips the periods of a series, once one of them has left the caches as it found them but for its own move.

An LRU cache treats all lines alike, and all sets. So each later period then counts the same, and moves the state on
the same way. Morelli and Reineke call this warping (PLDI 2022).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import lcm
from typing import Any, Protocol

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.machine.short_cuts.periods import Move, Region, merged, period_of, regions_of
from layoutviz.engine.machine.short_cuts.refolding import refolded
from layoutviz.engine.machine.short_cuts.repeated_series import without_repeated_series
from layoutviz.engine.streams.series import Folded, Series
from layoutviz.targets.model import CacheLevel

SHORTEST_SERIES = 2_000_000  # accesses
_SHORTEST_PERIOD = 60_000
_FEWEST_PERIODS = 4


class Skipper(Protocol):
    """A level of a cache, as skipping sees it."""

    geometry: CacheLevel

    def mark(self) -> Any:
        """Its state and counts, as a period begins."""

    def repeats(self, mark: Any, move: Move, most: int) -> int:
        """For how many further periods it is sure to do as it has done since `mark`."""

    def skip(self, mark: Any, move: Move, periods: int) -> None: ...


@dataclass(frozen=True)
class Plan:
    series: Series
    regions: list[Region]
    period: int  # copies


def planned(
    stream: Iterable[Folded], levels: Sequence[CacheLevel], objects: AddressMap | None, copies: int
) -> Iterator[Folded | Plan]:
    """With a plan in place of each series that may be skipped. With `objects`, each access must keep to one.

    Of series that repeat, `copies` are kept.
    """
    if any(level.policy != "lru" for level in levels) or any(low.line % high.line for high, low in pairwise(levels)):
        yield from stream
        return
    found = (
        own for whole in stream for own in ([whole] if isinstance(whole, Series) else refolded(whole, SHORTEST_SERIES))
    )
    for piece in without_repeated_series(found, copies):
        plan = _plan(piece, levels, objects) if isinstance(piece, Series) else None
        yield piece if plan is None else plan


def _plan(series: Series, levels: Sequence[CacheLevel], objects: AddressMap | None) -> Plan | None:
    if len(series) < SHORTEST_SERIES or not series.shifts.any():
        return None
    reached = regions_of(series)
    if objects and any(objects.sole_owner(own.low, own.high) is None for own in reached):
        return None
    if not (regions := merged(reached, levels[-1].line)):
        return None
    period = period_of([own.shift for own in regions], levels[-1].line, lcm(*(own.sets * own.line for own in levels)))
    period *= -(-_SHORTEST_PERIOD // (period * len(series.body)))
    return Plan(series, regions, period) if _FEWEST_PERIODS * period <= series.copies else None


def run_plan(plan: Plan, levels: Sequence[Skipper], simulate: Callable[[list[Series]], None]) -> int:
    """Returns the accesses that it skipped, each by its weight."""
    series, period = plan.series, plan.period
    moves = [Move(plan.regions, period, level.geometry.line) for level in levels]
    done = skipped = 0

    def run(copies: int) -> None:
        nonlocal done
        if copies:
            simulate([series.part(done, copies)])
            done += copies

    warm_up = (series.copies - 2) % period + 2  # so that whole periods are left
    while series.copies - done - warm_up >= 2 * period:
        run(warm_up)
        marks = [level.mark() for level in levels]
        run(period)
        periods = (series.copies - done) // period
        for level, mark, move in zip(levels, marks, moves, strict=True):
            periods = periods and level.repeats(mark, move, periods)
        for level, mark, move in zip(levels, marks, moves, strict=True) if periods else ():
            level.skip(mark, move, periods)
        done, skipped = done + periods * period, skipped + periods * period
        warm_up = (done - skipped) // (2 * period) * period  # looking costs time too, so it grows rarer
    run(series.copies - done)
    return skipped * series.body.weighted_length
