"""Finds the state of the caches at any access, exactly or as a quick estimate, and keeps what shortens later jumps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from layoutviz.engine.machine.events import CONFLICT, MISS_CLASSES, Detail, LevelEvents, Listener
from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.machine.observers.counts import PeriodicObserver
from layoutviz.engine.machine.observers.logs import ACCESS, CLEANED, HIT, KIND, THREAD, WRITE, EventLog
from layoutviz.engine.machine.short_cuts.apply import Odometer, Shortener
from layoutviz.engine.machine.short_cuts.periods import PeriodMove
from layoutviz.engine.machine.short_cuts.repeats import opens_with_a_repeat
from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.progress import begin
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import Folded, between, folded_between
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.step.legs import Legs
from layoutviz.study.views.step.step_indices import Indices, indices_of
from layoutviz.study.views.stretches import copies_used
from layoutviz.targets.model import CacheLevel

REGION = 1 << 16  # accesses; a region is three times as long, round the one that is wanted
WARM_UP = 8_000_000  # accesses that an estimate simulates, from empty caches; an exact jump this long is as quick
_LEGS = 64  # of a whole run; the state after each is kept
_KEPT_STATES, _KEPT_BYTES = _LEGS + 16, 1 << 28
_QUICK_ROWS = 3_000_000  # of a folded trace, which the tracer makes in about a second


class _TotalsCounter(PeriodicObserver):
    """Counts the last level's events by kind. It is quicker than the report's counter, which also lays the blame."""

    needs = Detail.CLASSES | Detail.WRITE_BACKS

    def __init__(self, chain: Sequence[CacheLevel]) -> None:
        super().__init__(chain)
        self.totals = np.zeros(WRITE + 1, np.int64)

    def see(self, events: LevelEvents) -> None:
        misses = events.misses
        for miss_class in range(len(MISS_CLASSES)):
            is_of_class = events.classes == miss_class
            if isinstance(misses.weights, int):
                self.totals[miss_class] += np.count_nonzero(is_of_class) * misses.weights
            else:
                self.totals[miss_class] += misses.weights @ is_of_class
        self.totals[HIT] += events.asked.touches.count + events.asked.dropped - misses.count
        self.totals[WRITE] += events.write_backs.count

    def mark(self) -> Ints:
        return self.totals.copy()

    def skip(self, mark: Ints, move: PeriodMove, periods: int) -> None:
        self.totals += (self.totals - mark) * periods


class CacheState:
    """The levels down to the one that is shown, and that one's counts, at some point in the run."""

    def __init__(self, chain: Sequence[CacheLevel]) -> None:
        self.machine, self.counter = Machine(chain), _TotalsCounter(chain)
        self._level = chain[-1]
        self.machine.run([], [self.counter])  # so that its contents can be read before any access

    def totals(self) -> Ints:
        """Returns the counts by kind of event; in the place of writes, the write-backs that the level has made."""
        return self.counter.totals.copy()

    def run(self, accesses: Chunk) -> None:
        self.machine.run([accesses], [self.counter])

    def events_of(self, accesses: Chunk) -> Ints:
        """Returns a table of what those accesses would do to the level. The state stays as it is."""
        log = EventLog(has_copies=self._level.copies > 1)
        deepcopy(self.machine).run([accesses], [log])
        table = log.table()
        # A copy's own write-backs go with its evictions.
        own_copies = copies_used(self._level, accesses.threads.take(table[ACCESS]))
        return table[:, (table[KIND] != CLEANED) | (copies_used(self._level, table[THREAD]) != own_copies)]


@dataclass
class StepRegion:
    """Many accesses round the one that is shown, and the state before them."""

    stage: Stage
    start: int
    accesses: Chunk
    indices: Indices
    state: CacheState
    warm_up: int  # 0 if the state is exact; else it is an estimate, from empty caches and only so many accesses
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


def traces_quickly(stage: Stage) -> bool:
    """Tells whether the tracer soon reaches any access, as it does where most of them lie in regular inner loops."""
    return not stage.target.gpu and stage.trace.folded_rows <= min(_QUICK_ROWS, max(stage.trace.length // 8, REGION))


class RegionFinder:
    """Seeks in one stage's accesses, as one level sees them. Work that is cancelled keeps the legs that it has done."""

    def __init__(self, stage: Stage, chain: Sequence[CacheLevel]) -> None:
        self.stage, self.chain = stage, chain
        self.length = stage.counts(classify=False)[0].accesses if stage.target.gpu else stage.accesses.length
        has_runs = stage.is_long and 2 * stage.trace.rows < stage.trace.length
        self._shortener = Shortener(chain, follows_stores=True, has_runs=has_runs)
        self._states: dict[int, CacheState] = {}  # exact ones, by position
        self._region: StepRegion | None = None

    def region(self, position: int) -> StepRegion:
        """Returns the region round that access with its exact state, however long that takes."""
        start, latest = _start_for(position), self._region
        if not latest or latest.start != start or latest.warm_up:
            latest = self._region = self._exact_region(start)
        return latest

    def quick_region(self, position: int) -> StepRegion | None:
        """Returns the exact region if that is quick, or else an estimate; None if even the accesses are slow to get."""
        start = _start_for(position)
        if self._region and self._region.start == start:
            return self._region
        if not traces_quickly(self.stage):
            return self.region(position) if start <= WARM_UP // 8 else None
        if start - self._nearest_kept(start) <= WARM_UP:
            return self.region(position)
        self._region = self._estimated_region(start)
        return self._region

    def _nearest_kept(self, position: int) -> int:
        return max((kept for kept in self._states if kept <= position), default=0)

    def _estimated_region(self, start: int) -> StepRegion:
        state, in_region = CacheState(self.chain), list[Runs]()
        odometer = self._odometer(WARM_UP)
        stream = self._accesses_between(start - WARM_UP, start, in_region)
        state.machine.run_shortened(stream, [state.counter], self._shortener, odometer)
        return self._region_of(start, in_region, state, warm_up=WARM_UP)

    def _exact_region(self, start: int) -> StepRegion:
        """Runs from the nearest kept state up to `start`, with short cuts, and keeps states on the way."""
        origin, in_region = self._nearest_kept(start), list[Runs]()
        state = deepcopy(self._states[origin]) if origin else CacheState(self.chain)
        odometer = self._odometer(start - origin)
        legs = Legs(self._accesses_between(origin, start, in_region), self._shortener)
        while not legs.is_finished:
            leg = legs.next_leg(self._leg_length(state, start - origin))
            state.machine.run_shortened(leg, [state.counter], self._shortener, odometer)
            self._keep(origin + legs.passed, state if legs.is_finished else deepcopy(state))
        return self._region_of(start, in_region, state, warm_up=0)

    def _odometer(self, accesses: int) -> Odometer:
        begin(self.stage.checkpoint, "finding the state of the caches", 1)
        return Odometer(self.stage.checkpoint, accesses)

    def _leg_length(self, state: CacheState, distance: int) -> int:
        """Returns how many accesses to simulate before a state is kept. Large states must lie further apart."""
        length = max(self.length // _LEGS, self.length * state.machine.nbytes // _KEPT_BYTES, WARM_UP)
        return self.length if distance > length and self._is_one_long_repeat else length

    @cached_property
    def _is_one_long_repeat(self) -> bool:
        """Whether the run seems to be time steps. The short cut for those must see several, so legs would spoil it."""
        return self._shortener.has_runs and opens_with_a_repeat(self.stage.trace.runs())

    def _keep(self, position: int, state: CacheState) -> None:
        """Adds a state. Where there are too many, those go that follow another most closely."""
        states = self._states
        states[position] = state
        while len(states) > 1 and (
            len(states) > _KEPT_STATES or sum(kept.machine.nbytes for kept in states.values()) > _KEPT_BYTES
        ):
            gaps = {later: later - earlier for earlier, later in pairwise([0, *sorted(states)]) if later != position}
            del states[min(gaps, key=gaps.__getitem__)]

    def _accesses_between(self, first: int, start: int, in_region: list[Runs]) -> Iterator[Folded]:
        """Yields the accesses from `first` up to a region's `start`.

        It then adds the region's own to `in_region`, since tracing may be most of the work.
        """
        stage, left = self.stage, start - first
        stream = map(Runs.of, stage.cache_traffic()) if stage.target.gpu else stage.folded()
        for piece in folded_between(stream, first, start + 3 * REGION):
            in_region.extend(between([piece], left, len(piece)))
            if left > 0:
                yield from folded_between([piece], 0, left)
            left -= len(piece)

    def _region_of(self, start: int, in_region: list[Runs], state: CacheState, *, warm_up: int) -> StepRegion:
        if self._region and self._region.start == start:  # the estimate has found the indices, which are exact
            accesses, indices = self._region.accesses, self._region.indices
        else:
            accesses = Runs.join(in_region).chunk()
            accesses = accesses.as_loads() if self.chain[0].is_tlb else accesses
            indices = indices_of(self.stage, start, accesses)
        return StepRegion(self.stage, start, accesses, indices, state, warm_up)


def _start_for(position: int) -> int:
    """Returns the first access of the region round that one."""
    return max(position // REGION - 1, 0) * REGION
