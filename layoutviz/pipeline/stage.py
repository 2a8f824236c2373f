"""A point in the pipeline: code, its layout, and what it does to the target's caches."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any

from layoutviz.analysis.addressing import Addressing
from layoutviz.engine.estimate.levels import Estimate, estimate
from layoutviz.engine.estimate.prediction import Excerpt, Predictor
from layoutviz.engine.estimate.sample import WindowSample
from layoutviz.engine.estimate.scaled_hazards import estimate_hazards
from layoutviz.engine.estimate.shared_lines import weighed, with_shared_lines
from layoutviz.engine.kernel.kernel import HUGE_PAGE, Kernel
from layoutviz.engine.machine.aliasing import aliasing_waits
from layoutviz.engine.machine.counting import is_slow_to_trace, simulate, simulate_long
from layoutviz.engine.machine.gpu.issue import IssuePlan, issue_plan
from layoutviz.engine.machine.gpu.requests import Requests, Totals, Warps
from layoutviz.engine.machine.hazards import Hazards, find_hazards
from layoutviz.engine.machine.observers.counts import Cost, LevelCounts, cost_of
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.parallel import can_fork, in_fork, read_together
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import Folded
from layoutviz.engine.timing.run_time import RunTime, run_time
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.engine.trace.shapes.recover import is_slow_to_repeat, recover_arrays
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.module import Function
from layoutviz.ir.printer import print_module
from layoutviz.pipeline.accesses import AccessSource, GpuRequests
from layoutviz.pipeline.sharing import Sharing, sharing_by_object
from layoutviz.pipeline.store import Key, Store
from layoutviz.pipeline.twins import renumbered_counts, renumbered_hazards, sites_with_same_accesses
from layoutviz.targets.model import CacheLevel, Target

LONG_TRACE = 1_000_000  # accesses, from which the short cuts and a second core pay
_KEPT_SUCCESSORS = 3
_PREDICTED = 600_002  # a little more than the predictor takes, so that it knows that it has a sample

# Results that hold whatever the target.
_TRACE = Key[Trace]("trace")
_TEXT = Key[str]("text")
_ARRAYS = Key[dict[str, Array]]("arrays")
# Results for one target.
_ADDRESSING = Key[dict[Function, Addressing]]("addressing")
_GPU_REQUESTS = Key[GpuRequests]("GPU requests")
_ISSUE = Key[IssuePlan]("issue plan")
_SAMPLE = Key[WindowSample]("sample")
_ESTIMATES = Key[list[Estimate]]("estimates")  # of: whether of the TLB
_SAME_SITES = Key[list[int] | None]("same sites")
_COUNTS = Key[list[LevelCounts]]("counts")  # of: whether classified, whether of the TLB
_SHARING = Key[dict[str, Sharing]]("sharing")
_HAZARDS = Key[Hazards]("hazards")
_COST = Key[Cost]("cost")
_TIME = Key[RunTime]("time")
_QUICK_HAZARDS = Key[Hazards]("hazards with the windows' walks")
_PREDICTOR = Key[Predictor]("predictor")


class Coverage(Enum):
    """How much of the run a stage's results were worked out from."""

    WHOLE = auto()  # every access, so the results are exact
    SOME_GROUPS = auto()  # some work-groups of a launch, or parts of their loops; see `Stage.scaled`
    WINDOWS = auto()  # windows of a long run, whose counts are scaled up and come with an error
    CUT_SHORT = auto()  # windows of the run's beginning alone, since its loops could not be jumped over


@dataclass(eq=False)
class Stage:
    """Some code with its layout, on one target. It never changes, so each result is worked out once, when asked for."""

    kernel: Kernel | None  # None for a recorded trace
    given_target: Target  # unlike `target`, it needs no trace
    checkpoint: Checkpoint
    whole_program: bool = False  # no code outside the module sees its objects
    recorded: AccessSource | None = None
    earlier: Stage | None = None  # the stage before the pass that made this one
    results: Store = field(default_factory=Store)
    code_results: Store = field(default_factory=Store)  # shared with the same code on other targets
    _on_first_target: Stage | None = None
    _successors: list[Stage] = field(default_factory=list)  # the latest that passes have made of this one

    def __post_init__(self) -> None:
        if self.kernel and any(setup.huge_pages for setup in self.kernel.setups.values()):
            self.given_target = self.given_target.with_tlb_for(HUGE_PAGE)

    @cached_property
    def target(self) -> Target:
        """The target with a core for each thread that runs. A `Machine` of its levels is right for these accesses."""
        return self.given_target.running(1 if self.given_target.gpu else self.threads)

    @property
    def threads(self) -> int:
        """How many threads run."""
        if self.recorded:
            return self.recorded.threads
        return self.trace.threads if self.kernel and self.kernel.uses_threads else 1

    # The code and its accesses

    @property
    def trace(self) -> Trace:
        return self.code_results.get(_TRACE, lambda: Trace(self._code, self.checkpoint))

    @property
    def _code(self) -> Kernel:
        assert self.kernel, "a recorded trace has no code"
        return self.kernel

    @property
    def accesses(self) -> AccessSource:
        return self.recorded or self.trace

    def folded(self) -> Iterator[Folded]:
        """Streams the accesses, with loops left as runs and series."""
        return self.trace.folded() if self.kernel else map(Runs.of, self.accesses.chunks())

    @property
    def text(self) -> str:
        """The module as LLVM IR."""
        return self.code_results.get(_TEXT, lambda: print_module(self._code.module))

    @property
    def arrays(self) -> dict[str, Array]:
        """The shape of each object that the kernel touches, and the subscripts of its accesses."""
        if self.kernel is None:
            return {}

        def earlier_arrays() -> dict[str, Array]:
            return self.earlier.arrays if self.earlier else {}

        return self.code_results.get(_ARRAYS, lambda: recover_arrays(self.trace, self.checkpoint, earlier_arrays))

    @property
    def shown_arrays(self) -> dict[str, Array]:
        """The `arrays`, for showing and naming only. Those of a long irregular run are found at a glance."""
        if self.kernel is None or self.earlier or not is_slow_to_repeat(self.trace):
            return self.arrays
        return self.code_results.get(
            _ARRAYS.of("at a glance"), lambda: recover_arrays(self.trace, self.checkpoint, dict, at_a_glance=True)
        )

    @property
    def shapes_from(self) -> Stage:
        """The stage whose arrays to name and show. Under a budget they are not recovered again after each pass."""
        has_budget = self.kernel and self.kernel.sample
        if self.earlier and has_budget and self.coverage is not Coverage.WHOLE:
            return self.earlier.shapes_from
        return self

    @property
    def addressing(self) -> dict[Function, Addressing]:
        """The address arithmetic of each function that runs."""
        return self.results.get(_ADDRESSING, self._find_addressing)

    def _find_addressing(self) -> dict[Function, Addressing]:
        module, executions = self._code.module, self.trace.block_counts
        return {
            function: Addressing(module, function, self.target.instruction_set)
            for function in module.functions.values()
            if any(executions[block] for block in function.blocks)
        }

    # Coverage

    @property
    def coverage(self) -> Coverage:
        kernel = self.kernel
        if kernel and kernel.launch and (kernel.launch.sampled or self._has_shortened_loops):
            return Coverage.SOME_GROUPS
        if kernel and kernel.sample and self.trace.is_sampled:
            return Coverage.CUT_SHORT if self.trace.is_cut_short else Coverage.WINDOWS
        return Coverage.WHOLE

    @property
    def _has_shortened_loops(self) -> bool:
        return bool(self._code.launch and self._code.launch.loop_allowance and self.trace.site_weights)

    @property
    def is_estimated(self) -> bool:
        """Whether only the windows of `sample` may be run, because the whole trace would pass the budget."""
        return self.coverage in (Coverage.WINDOWS, Coverage.CUT_SHORT)

    @property
    def is_long(self) -> bool:
        return bool(self.kernel and not self.target.gpu and self.trace.length > LONG_TRACE)

    def scaled(self, count: int) -> int:
        """Scales a count from the work-groups that were traced to the whole launch."""
        return round(count * self.kernel.launch.scale) if self.kernel and self.kernel.launch else count

    @property
    def sample(self) -> WindowSample:
        return self.results.get(_SAMPLE, lambda: WindowSample(self.trace, self.target.levels_and_tlb, self.checkpoint))

    # A GPU's requests

    @property
    def _gpu(self) -> GpuRequests:
        return self.results.get(_GPU_REQUESTS, lambda: GpuRequests(self.accesses, self.target, self.issue_plan))

    @property
    def issue_plan(self) -> IssuePlan | None:
        """How the GPU's compiler would merge and split the accesses. None where they are counted as written."""
        if not (self.kernel and self.kernel.is_gpu_source and self.target.gpu):
            return None
        trace = self.trace
        return self.results.get(_ISSUE, lambda: issue_plan(trace.kernel, trace.sites, trace.site_counts, self.target))

    @property
    def warps(self) -> Warps:
        return self._gpu.warps

    def requests(self) -> Iterator[Requests]:
        """Streams what the warps ask of a GPU's memories."""
        return self._gpu.stream()

    @property
    def request_totals(self) -> Totals:
        return self._gpu.totals

    def cache_traffic(self) -> Iterator[Chunk]:
        """Streams what the first level is asked: each access, or on a GPU each line that a global request touches."""
        return self._gpu.cache_traffic() if self.target.gpu else self.accesses.chunks()

    # The caches

    def counts(self, *, classify: bool = True, tlb: bool = False) -> list[LevelCounts]:
        """Returns the counts of each cache level, or of the TLB if the target has one.

        Without `classify` only accesses and misses are sure to be counted, which is several times faster.
        """
        classify = classify or self.has_counts(tlb=tlb) or self.coverage is not Coverage.WHOLE
        return self.results.get(_COUNTS.of(classify, tlb), lambda: self._count(classify=classify, tlb=tlb))

    def has_counts(self, *, classify: bool = True, tlb: bool = False) -> bool:
        """Whether `counts` would answer at once."""
        return _COUNTS.of(classify, tlb) in self.results or _COUNTS.of(True, tlb) in self.results

    def estimates(self, *, tlb: bool = False) -> list[Estimate]:
        """Returns each level's counts with their error, or nothing if the counts do not come from windows."""
        levels = self._levels(tlb)
        if not (levels and self.is_estimated):
            return []
        return self.results.get(_ESTIMATES.of(tlb), lambda: estimate(self.sample, levels, self.checkpoint, tlb=tlb))

    @property
    def sharing(self) -> dict[str, Sharing]:
        """The first level's coherence misses in each object that has any, by its shown name. It needs code."""
        if self.threads == 1 or not self.kernel:
            return {}
        return self.results.get(_SHARING, lambda: sharing_by_object(self.trace, self.counts()[0]))

    def _levels(self, tlb: bool) -> Sequence[CacheLevel]:
        if tlb:
            return [self.target.tlb] if self.target.tlb else []
        return self.target.caches

    def _count(self, *, classify: bool, tlb: bool) -> list[LevelCounts]:
        levels, earlier = self._levels(tlb), self.earlier
        if not levels:
            return []
        if self.is_estimated:
            return [level.counts for level in self.estimates(tlb=tlb)]
        may_be_known = earlier and earlier._levels(tlb) == levels and earlier.has_counts(classify=classify, tlb=tlb)
        if earlier and may_be_known and (sites := self.sites_if_same):
            return [renumbered_counts(counts, sites) for counts in earlier.counts(classify=classify, tlb=tlb)]
        wants_all = classify and not tlb and self.is_long  # after the miss classes come the TLB and the hazards
        if wants_all and self.threads == 1 and is_slow_to_trace(self.trace):
            counts = self._simulate_all_in_one_run()
        elif wants_all and can_fork():
            counts = self._simulate_on_two_cores()
        else:
            counts = self._simulate(classify=classify, tlb=tlb)
        if self.coverage is Coverage.SOME_GROUPS:
            assert self._code.launch
            return with_shared_lines(
                weighed(counts, self.trace.site_weights), levels, self.trace, self._code.launch.scale
            )
        return counts

    def _simulate(self, stream: Iterator[Folded] | None = None, *, classify: bool, tlb: bool) -> list[LevelCounts]:
        blame_map = self.accesses.blame_map

        def owners(addresses: Ints) -> Ints:
            self.checkpoint()  # each level asks, so a cancellation need not wait for what is queued between them
            return blame_map.owners(addresses)

        if self.is_long:
            return simulate_long(self.trace, self._levels(tlb), owners if classify else None, self.checkpoint, stream)
        return simulate(self.cache_traffic(), self._levels(tlb), owners if classify else None)

    def _simulate_all_in_one_run(self) -> list[LevelCounts]:
        """Returns the counts of the caches. The same stream gives the TLB's and the hazards, which are kept."""
        self._read_together({_COUNTS.of(True, False): partial(self._simulate, classify=True, tlb=False)})
        return self.counts()

    def _read_together(self, readers: dict[Key[Any], Callable[[Iterator[Folded]], object]]) -> None:
        """Traces once for those readers, the hazards and the TLB, and keeps their results."""
        readers[_HAZARDS] = self._hazards_in
        if self.target.tlb:
            readers[_COUNTS.of(True, True)] = partial(self._simulate, classify=True, tlb=True)
        for key, result in zip(readers, read_together(self._folded_traffic(), list(readers.values())), strict=True):
            self.results.put(key, result)

    def _simulate_on_two_cores(self) -> list[LevelCounts]:
        """Returns the counts of the caches. Meanwhile the other core finds the TLB's and the hazards."""

        def tlb_and_hazards() -> tuple[list[LevelCounts], Hazards]:
            if is_slow_to_trace(self.trace):  # it has threads, which only the caches need interleaved
                self._read_together({})
            return self.counts(tlb=True), self.hazards

        with in_fork(self.checkpoint, tlb_and_hazards) as wait_for_other_core:
            counts = self._simulate(classify=True, tlb=False)
            if from_other_core := wait_for_other_core():
                tlb_counts, hazards = from_other_core
                self.results.put(_COUNTS.of(True, True), tlb_counts)
                self.results.put(_HAZARDS, hazards)
        return counts

    @property
    def sites_if_same(self) -> list[int] | None:
        """The number here of each earlier site, if the last pass left every access as it was; otherwise None."""
        return self.results.get(_SAME_SITES, self._match_earlier_sites)

    def _match_earlier_sites(self) -> list[int] | None:
        earlier = self.earlier
        has_results_to_reuse = earlier and any(earlier.has_counts(classify=False, tlb=tlb) for tlb in (False, True))
        if not (earlier and has_results_to_reuse) or self.target.gpu or earlier.is_estimated or self.is_estimated:
            return None
        return sites_with_same_accesses(earlier.trace, self.trace)

    # Time

    @property
    def hazards(self) -> Hazards:
        """What costs time besides misses, and how each access moves."""
        return self.results.get(_HAZARDS, self._find_hazards)

    def _find_hazards(self) -> Hazards:
        if self.is_estimated:
            return self._estimate_hazards(walks=True)
        if self.earlier and _HAZARDS in self.earlier.results and (sites := self.sites_if_same):
            return renumbered_hazards(self.earlier.hazards, sites)
        return self._hazards_in(self._folded_traffic())

    def _hazards_in(self, stream: Iterator[Folded]) -> Hazards:
        return find_hazards(stream, self.target.caches[0].line, aliasing=bool(self.target.aliasing_penalty))

    def _folded_traffic(self) -> Iterator[Folded]:
        """Streams the accesses for hazards, to which the order between threads makes no difference."""
        if self.target.gpu:
            return map(Runs.of, self.cache_traffic())
        return self.trace.thread_by_thread() if self.kernel and self.threads > 1 else self.folded()

    @property
    def cost(self) -> Cost:
        """The modelled cycles, by which layouts are ranked."""
        return self.results.get(_COST, lambda: cost_of(self.target, self.counts(classify=False), self._waits()))

    def _waits(self) -> int:
        """Returns the cycles that are lost to other things than misses."""
        if self.target.gpu:
            return self.request_totals.cycles(self.target)
        penalty = self.target.aliasing_penalty
        if _HAZARDS in self.results:
            return self.hazards.aliased.total() * penalty
        if self.is_estimated:
            return self._quick_hazards.aliased.total() * penalty
        return aliasing_waits(self.target, self._folded_traffic())  # quicker than finding all the hazards

    @property
    def _quick_hazards(self) -> Hazards:
        if not self.is_estimated:
            return self.hazards
        return self.results.get(_QUICK_HAZARDS, lambda: self._estimate_hazards(walks=False))

    def _estimate_hazards(self, *, walks: bool) -> Hazards:
        aliasing = bool(self.target.aliasing_penalty)
        return estimate_hazards(self.sample, self.target.caches[0].line, aliasing=aliasing, walks=walks)

    @property
    def time(self) -> RunTime:
        """The modelled time of the run. On a GPU, and for a recorded trace, that is just the `cost`."""
        if self.target.gpu or not self.kernel:
            return RunTime(self.cost.total, self.cost.other, self.target.miss_penalties())
        return self.results.get(_TIME, lambda: run_time(self.trace, self.target, self.counts(), self._quick_hazards))

    @property
    def predictor(self) -> Predictor:
        """Prices other layouts of this code without rewriting it."""
        return self.results.get(_PREDICTOR, self._make_predictor)

    def _make_predictor(self) -> Predictor:
        is_too_long = not self._code.launch and not self.target.gpu and (self.is_long or self.is_estimated)
        trace = Excerpt(self.trace, _PREDICTED) if is_too_long else self.trace
        return Predictor(trace, self.target, self.checkpoint, self.issue_plan)

    # Other stages

    def changed_to(self, kernel: Kernel) -> Stage:
        """Returns the stage that follows when a pass gives this kernel.

        If the pass changed nothing, or did the same a moment ago, that stage is returned with all its results.
        """
        new = Stage(kernel, self.given_target, self.checkpoint, self.whole_program, earlier=self)
        if kernel.module is self._code.module and _TEXT in self.code_results:
            new.code_results.put(_TEXT, self.text)
        for known in (self, *self._successors):
            if known._has_same_code_as(new):
                return known
        if self._on_first_target:
            for known in self._on_first_target._successors:
                if known._has_same_code_as(new):
                    new = replace(known.on(self.given_target), earlier=self)
                    break
        self._successors = [new, *self._successors[: _KEPT_SUCCESSORS - 1]]
        return new

    def _has_same_code_as(self, other: Stage) -> bool:
        if self._code.setups != other._code.setups:
            return False
        return self._code.module is other._code.module or self.text == other.text

    def on(self, target: Target) -> Stage:
        """Returns the same code on another target, with the trace and all else that no target changes."""
        return Stage(
            self.kernel,
            target,
            self.checkpoint,
            self.whole_program,
            code_results=self.code_results,
            _on_first_target=self._on_first_target or self,
        )

    def placed_at(self, addresses: Sequence[int], *, spreads_pools: bool = False) -> Stage:
        """Returns the same code with each object at another address. It needs no new survey."""
        moved = Stage(self.kernel, self.target, self.checkpoint)
        moved.code_results.put(_TRACE, self.trace.moved_to(addresses, spreads_pools=spreads_pools))
        return moved
