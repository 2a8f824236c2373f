"""Finds the exact state of the caches at any access, and keeps what makes the accesses near it cheap."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from layoutviz.engine.machine.cache.classify import CONFLICT
from layoutviz.engine.machine.observers.watched import ACCESS, HIT, KIND, Watched
from layoutviz.engine.numpy_helpers import Bools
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


@dataclass
class Region:
    stage: Stage
    start: int
    accesses: Chunk
    caches: Watched  # at its start
    _latest: tuple[int, Watched] | None = field(default=None)

    @property
    def stop(self) -> int:
        return self.start + len(self.accesses)

    def caches_at(self, position: int) -> Watched:
        """A copy, as it is before that access."""
        known, caches = self._latest if self._latest and self._latest[0] <= position else (self.start, self.caches)
        if known < position:
            caches = caches.copy()
            caches.run(self.accesses[known - self.start : position - self.start])
            self._latest = position, caches
        return caches.copy()

    @cached_property
    def misses(self) -> tuple[Bools, Bools]:
        """Which accesses have a miss, and which a conflict miss."""
        missed, conflicts = np.zeros((2, len(self.accesses)), bool)
        for events in self.caches.copy().events(self.accesses):
            self.stage.checkpoint()
            missed[events[ACCESS, events[KIND] < HIT]] = conflicts[events[ACCESS, events[KIND] == CONFLICT]] = True
        return missed, conflicts

    @cached_property
    def indices(self) -> Indices:
        return indices_of(self.stage, self.start, self.accesses)


class Walk:
    """Through one stage's accesses, as one level sees them. Work that is cancelled leaves it as it was."""

    def __init__(self, stage: Stage, chain: Sequence[CacheLevel], *, is_tlb: bool) -> None:
        self.stage, self.chain, self.is_tlb = stage, chain, is_tlb
        self.length = stage.counts(classify=False)[0].accesses if stage.target.gpu else stage.accesses.length
        self._states: dict[int, Watched] = {}
        self._region: Region | None = None

    @staticmethod
    def _start_for(position: int) -> int:
        return max(position // REGION - 1, 0) * REGION

    def is_near(self, position: int) -> bool:
        """Whether `region` would be quick."""
        start = self._start_for(position)
        if start <= _QUICK_ACCESSES or (self._region and self._region.start == start):
            return True
        traces_at_once = not self.stage.target.gpu and self.stage.trace.folded_rows <= _QUICK_ACCESSES // 2
        return traces_at_once and any(0 <= start - own <= _QUICK_ACCESSES for own in self._states)

    def region(self, position: int) -> Region:
        start = self._start_for(position)
        if not (self._region and self._region.start == start):
            self._region = self._reach(start)
        return self._region

    def _reach(self, start: int) -> Region:
        stage, known = self.stage, max((own for own in self._states if own <= start), default=0)
        caches = self._states[known].copy() if known else Watched(self.chain, is_tlb=self.is_tlb)
        begin(stage.checkpoint, "finding the state of the caches", 1)
        stream = map(Runs.of, stage.cache_traffic()) if stage.target.gpu else stage.folded()
        beyond: list[Runs] = []

        def up_to_start(pieces: Iterable[Folded]) -> Iterator[Folded]:
            """Tracing may be most of the work, so the same pass keeps the region's own accesses."""
            left = start - known
            for piece in folded_between(pieces, known, start + 3 * REGION):
                beyond.extend(between([piece], left, len(piece)))
                yield from folded_between([piece], 0, left) if left > 0 else ()
                left -= len(piece)

        shorten = stage.is_long and 2 * stage.trace.rows < stage.trace.length
        caches.run_long(up_to_start(stream), start - known, stage.checkpoint, shorten=shorten)
        self._states.pop(start, None)
        self._states[start] = caches
        while len(self._states) > min(_KEPT_STATES, max(_KEPT_BYTES // caches.nbytes, 1)):
            del self._states[next(iter(self._states))]
        accesses = Runs.join(beyond).chunk()
        return Region(stage, start, accesses.as_loads() if self.is_tlb else accesses, caches)
