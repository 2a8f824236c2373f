"""A point in the pipeline: code, its layout, and what it does to the target's caches."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from layoutviz.analysis.addressing import Addressing
from layoutviz.engine.estimate.excerpt import Excerpt
from layoutviz.engine.estimate.levels import Estimate, estimate
from layoutviz.engine.estimate.prediction import Predictor
from layoutviz.engine.estimate.sample import Sample
from layoutviz.engine.estimate.shared_lines import with_shared_lines
from layoutviz.engine.estimate.stalls import estimate_hazards
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.machine.cache.level import LevelCounts
from layoutviz.engine.machine.cost import Cost, aliasing_waits, cost_of
from layoutviz.engine.machine.gpu.requests import Requests, Warps
from layoutviz.engine.machine.gpu.totals import Totals
from layoutviz.engine.machine.gpu.warps import warps_for
from layoutviz.engine.machine.observers.hazards import Hazards, find_hazards
from layoutviz.engine.parallel import can_fork, in_fork
from layoutviz.engine.streams.chunk import Chunk, Steps, coalesced
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.seeking import same_accesses
from layoutviz.engine.streams.series import Folded
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.engine.trace.shapes.recover import recover_arrays
from layoutviz.engine.trace.trace import Checkpoint, Trace
from layoutviz.ir.module import Function
from layoutviz.ir.printer import print_module
from layoutviz.pipeline.accesses import Accesses
from layoutviz.pipeline.simulation import count_levels
from layoutviz.pipeline.twins import matching_sites, renumbered_counts, renumbered_hazards
from layoutviz.targets.model import CacheLevel, Target

_KEPT_SUCCESSORS = 3
LONG_TRACE = 1_000_000  # accesses, from which the short cuts and a second core pay
_KEPT_TRAFFIC = 1_200_000
_PREDICTED = 600_002  # a little more than the predictor takes, so that it knows that it has a sample


@dataclass(eq=False)
class Stage:
    """Immutable but for its caches. Work that is cancelled leaves nothing in them."""

    kernel: Kernel | None  # None for a recorded trace
    target: Target
    checkpoint: Checkpoint
    whole_program: bool = False
    recorded: Accesses | None = None
    earlier: Stage | None = None  # before the pass that made it
    _on_other_target: Stage | None = None
    _trace: Trace | None = None
    _text: str | None = None
    _arrays: dict[str, Array] | None = None
    _addressing: dict[Function, Addressing] | None = None
    _hazards: Hazards | None = None
    _request_totals: Totals | None = None
    _traffic: list[Chunk] | None = None
    _cost: Cost | None = None
    _predictor: Predictor | None = None
    answers: dict[Hashable, Any] = field(default_factory=dict)  # see `Context._remembered`
    _successors: list[Stage] = field(default_factory=list)
    _counts: dict[tuple[bool, bool], list[LevelCounts]] = field(default_factory=dict)
    _estimates: dict[bool, list[Estimate]] = field(default_factory=dict)

    @property
    def trace(self) -> Trace:
        assert self.kernel
        self._trace = self._trace or Trace(self.kernel, self.checkpoint)
        return self._trace

    @property
    def accesses(self) -> Accesses:
        return self.recorded or self.trace

    @property
    def text(self) -> str:
        assert self.kernel
        self._text = self._text or print_module(self.kernel.module)
        return self._text

    @property
    def arrays(self) -> dict[str, Array]:
        if self._arrays is None:
            self._arrays = recover_arrays(self.trace, self.checkpoint, self._earlier_arrays) if self.kernel else {}
        return self._arrays

    @property
    def shapes_from(self) -> Stage:
        """Whose arrays to name and show. An estimate spares itself their recovery after each pass."""
        is_quick = self.kernel and self.kernel.sample and self.kernel.launch and self.kernel.launch.sampled
        return self.earlier.shapes_from if self.earlier and (is_quick or self.is_estimated) else self

    def _earlier_arrays(self) -> dict[str, Array]:
        return self.earlier.arrays if self.earlier else {}

    @property
    def addressing(self) -> dict[Function, Addressing]:
        """For each function that runs."""
        if self._addressing is None:
            assert self.kernel
            module, runs = self.kernel.module, self.trace.block_counts
            self._addressing = {
                function: Addressing(module, function, self.target.instruction_set)
                for function in module.functions.values()
                if any(runs[block] for block in function.blocks)
            }
        return self._addressing

    def scaled(self, count: int) -> int:
        """From what was traced to the whole run, where that was sampled."""
        return round(count * self.kernel.launch.scale) if self.kernel and self.kernel.launch else count

    @cached_property
    def warps(self) -> Warps:
        return warps_for(self.target, self.trace if self.kernel else None)

    def requests(self) -> Iterator[Requests]:
        """On a GPU target."""
        return map(self.warps.requests, self.trace.steps() if self.kernel else map(Steps.alone, self.accesses.chunks()))

    @property
    def request_totals(self) -> Totals:
        for _ in () if self._request_totals else self.cache_traffic():
            pass
        assert self._request_totals
        return self._request_totals

    def cache_traffic(self) -> Iterator[Chunk]:
        """What the first level is asked: each access, or on a GPU each line that a request to global memory touches."""
        if not self.target.gpu:
            yield from self.accesses.chunks()
        elif self._traffic is not None:
            yield from self._traffic
        else:
            totals, kept, count = Totals(), list[Chunk](), 0
            for chunk in coalesced(totals.traffic(self.requests())):
                count += len(chunk)
                kept += [chunk] * (count <= _KEPT_TRAFFIC)
                yield chunk
            self._request_totals, self._traffic = totals, kept if count <= _KEPT_TRAFFIC else None

    @property
    def is_long(self) -> bool:
        return bool(self.kernel and not self.target.gpu and self.trace.length > LONG_TRACE)

    @property
    def is_estimated(self) -> bool:
        return bool(self.kernel and self.kernel.sample and self.trace.is_sampled)

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.trace, self.target.levels_and_tlb)

    def estimates(self, *, tlb: bool = False) -> list[Estimate]:
        """For each level; none if the counts are exact."""
        levels = self._levels(tlb)
        if tlb not in self._estimates and levels and self.is_estimated:
            self._estimates[tlb] = estimate(self.sample, levels, self.checkpoint, tlb=tlb)
        return self._estimates.get(tlb, [])

    @cached_property
    def sites_if_same(self) -> list[int] | None:
        """If the last pass left every access as it was: for each earlier site, its number here."""
        old = self.earlier
        if not (old and old._trace and old._counts) or self.target.gpu or old.is_estimated or self.is_estimated:
            return None
        sites = matching_sites(old.trace, self.trace)
        return sites if sites and same_accesses(old.trace.runs(), self.trace.runs(), np.array(sites)) else None

    def _levels(self, tlb: bool) -> Sequence[CacheLevel]:
        return self.target.caches if not tlb else [self.target.tlb] if self.target.tlb else []

    def has_counts(self, *, classify: bool = True, tlb: bool = False) -> bool:
        return (classify, tlb) in self._counts or (True, tlb) in self._counts

    def folded(self) -> Iterator[Folded]:
        return self.trace.folded() if self.kernel else map(Runs.of, self.accesses.chunks())

    def _folded_traffic(self) -> Iterator[Folded]:
        return self.folded() if not self.target.gpu else map(Runs.of, self.cache_traffic())

    def counts(self, *, classify: bool = True, tlb: bool = False) -> list[LevelCounts]:
        """For each cache level, or for the TLB if the target has one."""
        levels, old = self._levels(tlb), self.earlier
        launch = self.kernel.launch if self.kernel else None
        classify = classify or (True, tlb) in self._counts or self.is_estimated or bool(launch and launch.sampled)
        if (classify, tlb) not in self._counts:
            if not levels:
                counts = []
            elif self.is_estimated:
                counts = [own.counts for own in self.estimates(tlb=tlb)]
            elif old and old.has_counts(classify=classify, tlb=tlb) and (sites := self.sites_if_same):
                counts = [renumbered_counts(own, sites) for own in old.counts(classify=classify, tlb=tlb)]
            else:
                counts = self._simulated(classify=classify, tlb=tlb)
                if launch and launch.sampled:
                    counts = with_shared_lines(counts, levels, self.trace.objects, launch.scale)
            self._counts[classify, tlb] = counts
        return self._counts[classify, tlb]

    def _simulated(self, *, classify: bool, tlb: bool) -> list[LevelCounts]:
        def count() -> list[LevelCounts]:
            return count_levels(
                self._levels(tlb),
                self.accesses,
                self.cache_traffic,
                self.checkpoint,
                long_trace=self.trace if self.is_long else None,
                classify=classify,
                is_tlb=tlb,
            )

        if tlb or not (self.is_long and classify and can_fork()):
            return count()
        # Whoever wants the classes wants the TLB and the hazards next, and they take about as long.
        with in_fork(self.checkpoint, lambda: (self.counts(tlb=True), self.hazards)) as wait:
            counts = count()
            if beside := wait():
                self._counts[True, True], self._hazards = beside
        return counts

    @property
    def hazards(self) -> Hazards:
        if self._hazards is None:
            aliasing = bool(self.target.aliasing_penalty)
            if self.is_estimated:
                self._hazards = estimate_hazards(self.sample, self.target.caches[0].line, aliasing=aliasing)
            elif self.earlier and self.earlier._hazards and (sites := self.sites_if_same):
                self._hazards = renumbered_hazards(self.earlier._hazards, sites)
            else:
                self._hazards = find_hazards(self._folded_traffic(), self.target.caches[0].line, aliasing=aliasing)
        return self._hazards

    @property
    def cost(self) -> Cost:
        if self._cost is None:
            levels, target = self.counts(classify=False), self.target
            if target.gpu:
                waits = self.request_totals.cycles(target)
            elif self._hazards or self.is_estimated:
                waits = self.hazards.aliased.total() * target.aliasing_penalty
            else:
                waits = aliasing_waits(target, self._folded_traffic())
            self._cost = cost_of(target, levels, waits)
        return self._cost

    @property
    def predictor(self) -> Predictor:
        if self._predictor is None:
            is_cut = not self.trace.kernel.launch and not self.target.gpu and (self.is_long or self.is_estimated)
            trace = Excerpt(self.trace, _PREDICTED) if is_cut else self.trace
            self._predictor = Predictor(trace, self.target, self.checkpoint)
        return self._predictor

    def changed_to(self, kernel: Kernel) -> Stage:
        """Where this stage or a recent successor has the same code and layout, that one, with its results."""
        new = Stage(kernel, self.target, self.checkpoint, self.whole_program, earlier=self)
        new._text = self._text if self.kernel and kernel.module is self.kernel.module else None
        others = self._on_other_target._successors if self._on_other_target else []
        for known in (self, *self._successors, *others):
            if (
                known.kernel
                and known.kernel.setups == kernel.setups
                and (known.kernel.module is kernel.module or known.text == new.text)
            ):
                if known not in others:
                    return known
                new = replace(known.on(self.target), earlier=self)
                break
        self._successors = [new, *self._successors[: _KEPT_SUCCESSORS - 1]]
        return new

    def on(self, target: Target) -> Stage:
        """The same code, with what is known of it whatever the target."""
        return Stage(
            self.kernel, target, self.checkpoint, self.whole_program, _on_other_target=self._on_other_target or self,
            _trace=self._trace, _text=self._text, _arrays=self._arrays,
        )  # fmt: skip
