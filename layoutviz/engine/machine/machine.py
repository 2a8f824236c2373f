"""The model of the caches, with the one walk down their levels.

    machine = Machine(target.caches)
    counter = MissCounter(target.caches, level=1)
    machine.run(trace.chunks(), [counter])

Every count and every picture comes from an observer of `Machine.run`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import cast

import numpy as np

from layoutviz.engine.machine.cache.coherent_level import CoherentLevel
from layoutviz.engine.machine.cache.simulated_level import SimulatedLevel
from layoutviz.engine.machine.cache.traffic import StreamPiece as StreamPiece
from layoutviz.engine.machine.cache.traffic import first_traffic, joined, traffic_below
from layoutviz.engine.machine.events import Detail, LevelEvents, Observer, Owners, Traffic
from layoutviz.engine.machine.observers.counts import PeriodicObserver
from layoutviz.engine.machine.short_cuts.apply import Odometer, Shortener, allowed_short_cuts
from layoutviz.engine.machine.short_cuts.periods import Periodic
from layoutviz.engine.numpy_helpers import Array, Bools, Ints
from layoutviz.engine.parallel import made_ahead
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import Folded
from layoutviz.targets.model import CacheLevel

# A level can provide these only if the levels above it do.
_FROM_ABOVE = Detail.SOURCES | Detail.IDENTITY | Detail.TIMES | Detail.WRITE_BACKS | Detail.THREADS
_Level = SimulatedLevel | CoherentLevel


@dataclass(frozen=True)
class LevelContents:
    """What some sets of a level hold, by set and way. LRU keeps no ways, only an order, so its lines come in that."""

    sets: Ints  # ascending
    lines: Ints  # EMPTY for an empty way
    dirty: Bools
    newness: Ints  # greater is newer: by a line's fill if its policy `ages_from_fill`, and else by its last touch


class Machine:
    """A chain of cache levels, each filled by the misses of the one above. They start empty and keep their state.

    It has a core for each of the levels' `threads`; a stage's target knows how many those are. A level has as many
    `copies` as those cores need.
    """

    def __init__(self, levels: Sequence[CacheLevel], owners: Owners = np.zeros_like) -> None:
        """`owners` tells observers of `Detail.OWNERS` to which object an address belongs."""
        self.short_cuts = allowed_short_cuts(levels)
        self._levels = [
            CoherentLevel(level, levels[depth + 1 :], owners) if level.copies > 1 else SimulatedLevel(level, owners)
            for depth, level in enumerate(levels)
        ]

    def run(
        self,
        stream: Iterable[StreamPiece],
        observers: Sequence[Observer],
        *,
        uses_threads: bool = False,
        drops_repeats: bool = False,
    ) -> None:
        """Runs the accesses through the levels, and shows each observer what happens at its level.

        Only what observers need is worked out; the last level stays empty until one needs its misses. A detail that
        depends on a level's history, such as miss classes, must be needed from that level's first run on.

        With `uses_threads`, each level runs in a thread of the host, and so do its observers. With `drops_repeats`,
        loads of the line that was just loaded may be counted in `Traffic.dropped` and not shown.
        """
        observers_at: list[list[Observer]] = [[] for _ in self._levels]
        for observer in observers:
            observers_at[observer.level].append(observer)
        self._provide_for(observers_at)
        if any(level.geometry.has_plugins for level in self._levels):
            uses_threads = False  # only one call into a plugin can be guarded at a time

        def events_at(depth: int, traffic: Iterable[Traffic]) -> Iterator[LevelEvents]:
            looked_up: Iterator[LevelEvents] = map(self._levels[depth].look_up, traffic)
            if uses_threads:
                looked_up = made_ahead(looked_up, depth)
            for events in map(self._levels[depth].follow, looked_up):
                for observer in observers_at[depth]:
                    observer.see(events)
                yield events

        first = self._levels[0]
        traffic = first_traffic(stream, first.geometry, first.details, drops_repeats=drops_repeats)
        traffic = takewhile(lambda _: not any(observer.ends_the_run for observer in observers), traffic)
        if uses_threads and isinstance(first, CoherentLevel):  # merging the threads' accesses is a stage of its own
            traffic = made_ahead(traffic, stage=-1)
        for depth, (level, below) in enumerate(pairwise(self._levels)):
            traffic = _passed_down(events_at(depth, traffic), level, below)
        deque(events_at(len(self._levels) - 1, traffic), maxlen=0)

    def _provide_for(self, observers_at: list[list[Observer]]) -> None:
        """Tells each level what its own observers need, and what the levels below need of it."""
        needs = Detail.NONE
        for depth, level in reversed(list(enumerate(self._levels))):
            for observer in observers_at[depth]:
                needs |= observer.needs
            if Detail.OWNERS in needs:
                needs |= Detail.SOURCES
            level.provide(needs)
            needs = Detail.MISSES | (needs & _FROM_ABOVE)

    def run_shortened(
        self,
        stream: Iterable[Folded],
        observers: Sequence[PeriodicObserver],
        shortener: Shortener,
        odometer: Odometer,
        *,
        uses_threads: bool = False,
    ) -> None:
        """Runs a long stream with short cuts. The levels and the observers end as they would after `run`."""
        is_tlb = self._levels[0].geometry.is_tlb  # its lines are so long that many touches repeat the one before

        def run(pieces: Iterable[Runs]) -> None:
            self.run(pieces, observers, uses_threads=uses_threads, drops_repeats=is_tlb)

        # Periods are only skipped where each level has one copy.
        shortener.feed(stream, run, [*cast(list[Periodic], self._levels), *observers], odometer)

    def last_level_alone(self) -> Machine:
        """Returns a machine that has only the last level, and shares its state with this one."""
        machine = copy(self)
        machine._levels = self._levels[-1:]
        return machine

    def held_lines(self) -> list[Array]:
        """Returns a copy of the lines that each level holds, by way and set. It is for a machine with one core."""
        return [cast(SimulatedLevel, level).lines.copy() for level in self._levels]

    def contents(self, sets: Ints, thread: int = 0) -> LevelContents:
        """Returns what those sets hold in a thread's copy of the last level. It must follow classes and write-backs."""
        last = self._levels[-1]
        columns = last.contents(sets, thread) if isinstance(last, CoherentLevel) else last.contents(sets)
        return LevelContents(sets, *columns)

    @property
    def nbytes(self) -> int:
        """About how much memory its state takes."""
        return sum(level.nbytes for level in self._levels)


def _passed_down(stream: Iterable[LevelEvents], level: _Level, below: _Level) -> Iterator[Traffic]:
    traffic = (traffic_below(events, level.geometry.line, below.geometry.line) for events in stream)
    return joined(traffic) if Detail.MISSES in below.details else traffic
