"""A survey in bounded time, which runs only a sample of each long loop.

A `Scout` samples each loop nest that it can. Of any other long loop, the interpreter runs the first and last
iterations, and a few that stand for the rest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod

import numpy as np

from layoutviz.engine.trace.plan.loop_facts import LoopFacts
from layoutviz.engine.trace.plan.plan import BatchRefused, Edge, PlanNode
from layoutviz.engine.trace.survey.jumps import DEEPEST_CALL, MOST_TRIPS, JumpingInterpreter
from layoutviz.engine.trace.survey.outline import IterationRange, ScoutedLoop, TraceOutline, TraceSegment
from layoutviz.engine.trace.survey.scout import Scout, Scouting, whole_sum
from layoutviz.engine.trace.survey.survey import Survey
from layoutviz.engine.trace.tiers.events import AccessLog, TracePiece
from layoutviz.engine.trace.tiers.frames import NEVER, Frame, LoopRun
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.errors import EndlessError

# Where in a pair of equal strata to look, so that counts which are cubic in the iteration add up right (Gauss's rule).
_GAUSS_NODES = (1 - 3**-0.5, 3**-0.5)
_LEAST_ALLOWANCE, _LEAST_EFFORT = 1 << 14, 6_000_000
THOROUGH_SAMPLE = 2_000_000
_MOST_COUNT = 1 << 58  # past every limit, and far from overflow
_LEAST_LANES, _MOST_LANES = 1 << 12, 1 << 16  # of a scout
_EFFORT_PER_LOOP = 20_000  # what a scout spends on a loop, however few its lanes
_EFFORT_TO_JUDGE_BY = 1_000_000
_EFFORT_PER_SCHEDULE = 3000
_WORTH_SCOUTING = 2000  # accesses


@dataclass(eq=False)
class _Schedule:
    """Which iterations to run in one execution of a loop."""

    span: IterationRange  # the current one
    objects: int  # how many there were at its last stop
    jumps: int  # how many the survey had made at its entry
    # The blocks of iterations to come: the range that each stands for, its first iteration, and how many to run.
    blocks: list[tuple[IterationRange, int, int]] = field(default_factory=list)


class SamplingInterpreter(JumpingInterpreter):
    """Runs a sampled survey, and fills in `outline`.

    Its pieces must go to `survey` as they come. `sample`, in accesses, sets how much it may run.
    """

    def __init__(self, survey: Survey, sample: int) -> None:
        self.outline, self._allowance = TraceOutline(), max(sample // 64, _LEAST_ALLOWANCE)
        super().__init__(survey.state, Tuning(budget=min(2 * self._allowance, 1 << 17)), self.outline.jumpable)
        self.jumps = 0
        self._survey, self._most_effort = survey, max(6 * sample, _LEAST_EFFORT)
        self._is_hasty = sample < THOROUGH_SAMPLE
        self._outer_strata, self._inner_strata = (6, 2) if self._is_hasty else (12, 4)
        self._scout_lanes = min(max(sample // 32, _LEAST_LANES), _MOST_LANES)
        self._not_worth_scouting: set[PlanNode] = set()  # loop headers
        self._count_variances = np.zeros(len(survey.counts))
        self._schedules: dict[LoopRun, _Schedule] = {}
        self._open: tuple[IterationRange, ...] = ()  # of the loops around the current segment
        self._segment_start = 0  # the accesses that had been run when it began
        self._extra_counts = np.zeros(len(survey.counts))
        self._extra_runs: Counter[PlanNode] = Counter()
        self._settled = survey.counts.copy(), dict[PlanNode, int]()

    def run(self) -> Generator[TracePiece, None, None]:
        for piece in super().run():
            yield piece
            if self.effort > self._most_effort or self._survey.counts.sum() > _MOST_COUNT // 2:
                if self.saw_no_end:
                    raise EndlessError(f"a loop does not seem to end within the limit of {MOST_TRIPS:,} iterations")
                self._survey.is_cut_short = True
                yield self._flush()
                break
        self._settle()
        self._begin_segment(())
        self._survey.counts += np.minimum(self._extra_counts, _MOST_COUNT).round().astype(np.int64)
        self.outline.survey_map = self._survey.address_map()
        self.outline.reach = {
            self._survey.objects.all[number].name: offsets for number, offsets in self._survey.reach.items()
        }
        self.outline.count_errors = np.sqrt(self._count_variances)
        for node, runs in self._extra_runs.items():
            self.state.node_runs[node] += round(runs)

    @property
    def _weight(self) -> float:
        return prod(span.weight for span in self._open)

    def _settle(self) -> None:
        """Adds what the skipped iterations would have counted. It must be called before the weight changes."""
        (counts, runs), extra = self._settled, self._weight - 1
        self._settled = self._survey.counts.copy(), dict(self.state.node_runs)
        if extra:
            self._extra_counts += (self._settled[0] - counts) * extra
            self._extra_runs.update({node: (now - runs.get(node, 0)) * extra for node, now in self._settled[1].items()})

    def _begin_segment(self, spans: tuple[IterationRange, ...], scouted: ScoutedLoop | None = None) -> None:
        """Ends the current segment, which is the loop `scouted` if that is given, and begins one inside `spans`."""
        accesses = int(self._survey.counts.sum()) + self.state.logged_accesses
        if accesses > self._segment_start:
            self.outline.parts.append(
                TraceSegment(self._open, (accesses - self._segment_start) * self._weight, scouted)
            )
        self._open, self._segment_start = spans, accesses

    def _spans_at(self, header: PlanNode) -> tuple[IterationRange, ...]:
        """Returns the current range of each running loop, outermost first, down to the one with this header."""
        spans: list[IterationRange] = []
        for frame in reversed(self._stack):
            loop = frame.facts.flow.innermost_loop.get(header if frame is self._stack[-1] else frame.node)
            while loop:
                spans.append(self._schedules[frame.loops[loop.header]].span)
                loop = loop.parent
        return tuple(reversed(spans))

    def _start_loop(self, frame: Frame, header: PlanNode) -> LoopRun:
        run = super()._start_loop(frame, header)
        if len(self._stack) <= DEEPEST_CALL and all(call.facts.batchable for call in self._stack):
            self._schedules[run] = _Schedule(
                IterationRange(self.key(header), run, 0), len(self.state.memory.objects.all), self.jumps
            )
            self._begin_segment(self._spans_at(header))
            if not self._is_hasty:
                self.effort += _EFFORT_PER_SCHEDULE
            can_scout = header not in self._not_worth_scouting and self.can_jump(frame.facts, header)
            run.stop = 0 if can_scout else self._first_stop(frame, header)
        return run

    def _first_stop(self, frame: Frame, header: PlanNode) -> int:
        becomes_a_run = frame.facts.of(header).moving_ops is not None  # however long it is
        return NEVER if becomes_a_run else 1

    def _speed_up(self, frame: Frame, header: PlanNode, run: LoopRun) -> Generator[TracePiece, None, Edge | None]:
        if run.stop == 0:
            run.stop = self._first_stop(frame, header)
            if leaving := (yield from self._scout(frame, header)):
                return leaving
        return (yield from super()._speed_up(frame, header, run))

    def _scout(self, frame: Frame, header: PlanNode) -> Generator[TracePiece, None, Edge | None]:
        """Scouts a loop that has just begun, and returns its exit. None leaves the loop to the interpreter."""
        facts, objects = frame.facts.of(header), len(self.state.memory.objects.all)
        around = self._spans_at(header)[:-1]
        # A loop inside another is scouted many times, so each time gets less.
        scout = Scout(self, self.key(header)[:-1], self._scout_lanes // (16 if around else 1))
        lanes = frame.as_lane()
        try:
            with np.errstate(all="ignore"):
                scouting = scout.look_at(frame.facts, facts, lanes)
                if objects != len(self.state.memory.objects.all):  # the iterations left out would make more
                    raise BatchRefused
                scout.commit(scouting.events)
        except BatchRefused:
            self._not_worth_scouting.add(header)
            return None
        self.effort += scout.spent + _EFFORT_PER_LOOP * len(list(scouting.loop.nest()))
        yield self._flush()
        self._begin_segment(around)
        yield scouting.events
        accesses = self._count_the_rest(scouting)
        self._begin_segment(around, scouting.loop)
        self._flushed_volume += accesses
        self.jumps += 1
        if around and accesses < _WORTH_SCOUTING:
            self._not_worth_scouting.add(header)

        frame.resume_after(facts, lanes, scouting.leaving)
        return scouting.leaving

    def _count_the_rest(self, scouting: Scouting) -> int:
        """Adds the iterations that the scout left out to the survey's counts. Returns all accesses of the loop."""
        counts, total = self._survey.counts, 0
        for loop in scouting.loop.nest():
            for access in loop.accesses:
                accesses = min(whole_sum(loop.weight[access.lanes]), max(_MOST_COUNT - total, len(access.lanes)))
                counts[access.site] += accesses - len(access.lanes)
                total += accesses
        for node, runs in scouting.node_runs.items():
            self.state.node_runs[node] += runs
        scouting.loop.count_variances(self._count_variances)
        self.outline.may_miss_code |= scouting.may_miss_code
        return total

    def _at_stop(self, frame: Frame, header: PlanNode, run: LoopRun) -> Iterator[AccessLog]:
        schedule, number = self._schedules[run], run.iterations + run.jumped
        schedule.span.end = schedule.span.end or number
        if not schedule.blocks:
            self._schedule_blocks(frame, header, run)
        span, first, count = schedule.blocks.pop(0)
        if span.weight != schedule.span.weight:
            yield self._flush()
            self._settle()
        schedule.span = span
        self._begin_segment(self._spans_at(header))
        self.jump(frame, header, run, first - number)
        run.stop = run.iterations + count

    def _schedule_blocks(self, frame: Frame, header: PlanNode, run: LoopRun) -> None:
        """Decides how the loop goes on: with a plain stretch of iterations, or with a sample of all that are left."""
        schedule, facts = self._schedules[run], frame.facts.of(header)
        key, number = schedule.span.key, run.iterations + run.jumped
        spent = self._volume - run.start_volume
        per_iteration = max(spent // run.iterations, 1)
        objects = len(self.state.memory.objects.all)
        grows, schedule.objects = objects != schedule.objects, objects
        if grows and number > 1:  # a jump would miss objects
            self.jumpable[header] = False
        strata = self._inner_strata if len(self._spans_at(header)) > 1 else self._outer_strata
        left = None if grows else self.bodies_left(frame, header)
        is_heavy = self.jumps > schedule.jumps  # some loop inside it was sampled
        is_stuck = left is None and not is_heavy and not self._is_hasty
        if is_stuck and self._would_use_up_effort(frame, header, run):
            self._most_effort = 0
        last = max(len(facts.swapping), 1)  # so that each buffer has its turn at the far end
        if left is None or left <= strata + last or not (is_heavy or spent + left * per_iteration > self._allowance):
            count = 1 if is_heavy or (grows and number == 1) else max(self._allowance // per_iteration, 1)
            if is_stuck:  # look again soon
                count = min(count, 3 * run.iterations)
            schedule.blocks = [(IterationRange(key, run, number), number, count)]
            return
        self.jumps += 1
        if facts.loop.children and _has_even_iterations(facts):
            strata = 1 if self._is_hasty else 2
        edges = [number + (left - last) * stratum // strata for stratum in range(strata + 1)]
        most = 1 if facts.loop.children else max(self._allowance // (strata * per_iteration), 1)
        for stratum, (first, end) in enumerate(pairwise(edges)):
            count = min(most, end - first)
            start = first + min(int(_GAUSS_NODES[stratum % 2] * (end - first - count + 1)), end - first - count)
            schedule.blocks.append((IterationRange(key, run, first, end, (end - first) / count), start, count))
        for first in range(edges[-1], number + left):
            schedule.blocks.append((IterationRange(key, run, first), first, 1 if first + 1 < number + left else NEVER))

    def _would_use_up_effort(self, frame: Frame, header: PlanNode, run: LoopRun) -> bool:
        """Tells whether a loop that allows no jumps seems so long that a plain run had better take over."""
        spent = self.effort - run.start
        is_mostly_runs = self._passed - run.start_passed > spent
        if spent < _EFFORT_TO_JUDGE_BY or is_mostly_runs:
            return False
        trips = self.trips_left(frame, header) if frame.facts.of(header).is_counted else None
        if trips is None:
            return spent > self._most_effort // 4
        return trips * spent > 2 * self._most_effort * run.iterations


def _has_even_iterations(facts: LoopFacts) -> bool:
    """Returns whether no branch or mask in the loop depends on the iteration, so that each makes as many accesses."""
    return not any(
        node.call
        or (node.selector in facts.varying and facts.branches_inside(node))
        or any(op.kind == "access" and op.args[-1] in facts.varying for op in node.ops)
        for node in facts.loop.blocks
    )
