"""Finds the exact state of the caches at any access, and keeps what makes the accesses near it cheap."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.machine.events import CONFLICT, Detail, LevelEvents, Listener
from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.machine.observers.counts import CauseCounter
from layoutviz.engine.machine.observers.logs import EventLog
from layoutviz.engine.machine.short_cuts.apply import Odometer, Shortener
from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import Folded, between, folded_between
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.step.step_indices import Indices, indices_of
from layoutviz.targets.model import CacheLevel

REGION = 1 << 16  # accesses; a region is three times as long, round the one that is wanted
_KEPT_STATES, _KEPT_BYTES = 8, 1 << 28
_QUICK_ACCESSES = 1 << 20


class CacheState:
    """The levels down to the one that is shown, and that one's counts, at some point in the run."""

    def __init__(self, chain: Sequence[CacheLevel]) -> None:
        self.machine, self.counter = Machine(chain), CauseCounter(chain)
        self.machine.run([], [self.counter])  # so that its contents can be read before any access

    def totals(self) -> Ints:
        """Returns the counts by kind of event; in the place of writes, the write-backs that the level has made."""
        counts = self.counter.counts()
        hits = counts.accesses - counts.misses
        return np.array([counts.compulsory, counts.capacity, counts.conflict, hits, counts.writebacks])

    def run(self, accesses: Chunk) -> None:
        self.machine.run([accesses], [self.counter])

    def events_of(self, accesses: Chunk) -> Ints:
        """Returns a table of what those accesses would do to the level. The state stays as it is."""
        log = EventLog()
        deepcopy(self.machine).run([accesses], [log])
        return log.table()


@dataclass
class StepRegion:
    """Many accesses round the one that is shown, and the state before them."""

    stage: Stage
    start: int
    accesses: Chunk
    state: CacheState
    _latest: tuple[int, CacheState] | None = None  # the last position that was asked for

    @property
    def stop(self) -> int:
        return self.start + len(self.accesses)

    def state_at(self, position: int) -> CacheState:
        """Returns a copy of the state before that access."""
        reached, state = self._latest if self._latest and self._latest[0] <= position else (self.start, self.state)
        if reached < position:
            state = deepcopy(state)
            state.run(self.accesses[reached - self.start : position - self.start])
            self._latest = position, state
        return deepcopy(state)

    @cached_property
    def misses(self) -> tuple[Bools, Bools]:
        """Masks of the accesses that have a miss, and of those that have a conflict miss."""
        missed, conflicts = np.zeros((2, len(self.accesses)), bool)

        def note(events: LevelEvents) -> None:
            self.stage.checkpoint()
            missed[events.misses.access] = True
            conflicts[events.misses.access[events.classes == CONFLICT]] = True

        deepcopy(self.state.machine).run([self.accesses], [Listener(Detail.CLASSES | Detail.IDENTITY, note)])
        return missed, conflicts

    @cached_property
    def indices(self) -> Indices:
        return indices_of(self.stage, self.start, self.accesses)


class RegionFinder:
    """Seeks in one stage's accesses, as one level sees them. Work that is cancelled leaves it as it was."""

    def __init__(self, stage: Stage, chain: Sequence[CacheLevel]) -> None:
        self.stage, self.chain = stage, chain
        self.length = stage.counts(classify=False)[0].accesses if stage.target.gpu else stage.accesses.length
        self._states: dict[int, CacheState] = {}  # by position, the latest last
        self._region: StepRegion | None = None

    @staticmethod
    def _start_for(position: int) -> int:
        return max(position // REGION - 1, 0) * REGION

    def is_near(self, position: int) -> bool:
        """Tells whether `region` would be quick."""
        start = self._start_for(position)
        if start <= _QUICK_ACCESSES or (self._region and self._region.start == start):
            return True
        traces_at_once = not self.stage.target.gpu and self.stage.trace.folded_rows <= _QUICK_ACCESSES // 2
        return traces_at_once and any(0 <= start - kept <= _QUICK_ACCESSES for kept in self._states)

    def region(self, position: int) -> StepRegion:
        start = self._start_for(position)
        if not (self._region and self._region.start == start):
            self._region = self._reach(start)
        return self._region

    def _reach(self, start: int) -> StepRegion:
        """Runs from the nearest kept state up to `start`, with short cuts."""
        stage = self.stage
        nearest = max((kept for kept in self._states if kept <= start), default=0)
        state = deepcopy(self._states[nearest]) if nearest else CacheState(self.chain)
        begin(stage.checkpoint, "finding the state of the caches", 1)
        stream = map(Runs.of, stage.cache_traffic()) if stage.target.gpu else stage.folded()
        in_region: list[Runs] = []

        def up_to_start(pieces: Iterable[Folded]) -> Iterator[Folded]:
            """Keeps the region's own accesses on the way, since tracing may be most of the work."""
            left = start - nearest
            for piece in folded_between(pieces, nearest, start + 3 * REGION):
                in_region.extend(between([piece], left, len(piece)))
                if left > 0:
                    yield from folded_between([piece], 0, left)
                left -= len(piece)

        has_runs = stage.is_long and 2 * stage.trace.rows < stage.trace.length
        shortener = Shortener(self.chain, follows_stores=True, has_runs=has_runs)
        odometer = Odometer(stage.checkpoint, start - nearest)
        state.machine.run_shortened(up_to_start(stream), [state.counter], shortener, odometer)
        self._states.pop(start, None)
        self._states[start] = state
        while len(self._states) > min(_KEPT_STATES, max(_KEPT_BYTES // state.machine.nbytes, 1)):
            del self._states[next(iter(self._states))]
        accesses = Runs.join(in_region).chunk()
        return StepRegion(stage, start, accesses.as_loads() if self.chain[0].is_tlb else accesses, state)
