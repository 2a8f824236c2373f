"""A survey in bounded time.

A scout looks at each loop nest that it can. Of any other long loop, the interpreter runs the first and last iterations,
and a few that stand for the rest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod

import numpy as np

from layoutviz.engine.trace.plan.loop_facts import trading_phis
from layoutviz.engine.trace.plan.plan import BatchRefused, Edge, Node
from layoutviz.engine.trace.survey.jumps import DEEPEST_CALL, MOST_TRIPS, Jumper, has_even_iterations
from layoutviz.engine.trace.survey.outline import Outline, Part, Span
from layoutviz.engine.trace.survey.scout import Scout, Scouting, whole_sum
from layoutviz.engine.trace.survey.scouted import ScoutedLoop
from layoutviz.engine.trace.survey.survey import Surveyor
from layoutviz.engine.trace.tiers.frames import NEVER, Frame, LoopRun
from layoutviz.engine.trace.tiers.interpreter import Log, Piece, Tuning
from layoutviz.engine.trace.tiers.lanes import Lanes
from layoutviz.errors import EndlessError

# Where in a pair of equal strata to look, so that counts which are cubic in the iteration add up right (Gauss's rule).
_NODES = (1 - 3**-0.5, 3**-0.5)
_LEAST_ALLOWANCE, _LEAST_EFFORT = 1 << 14, 6_000_000
_THOROUGH_SAMPLE = 2_000_000
_MOST_COUNT = 1 << 58  # past every limit, and far from overflow
_LEAST_LANES, _MOST_LANES = 1 << 12, 1 << 16  # of a scout
_EFFORT_PER_LOOP = 20_000  # what a scout spends on a loop, however few its lanes
_WORTH_SCOUTING = 2000  # accesses


@dataclass(eq=False)
class _Course:
    """How one run of a loop is steered."""

    span: Span
    objects: int  # how many there were at its last stop
    jumps: int  # the sketch's, at its entry
    blocks: list[tuple[Span, int, int]] = field(default_factory=list)  # to come: the first iteration and how many


class Sketcher(Jumper):
    """Its pieces must go to `surveyor` as they come. `sample`, in accesses, sets how much it may run."""

    def __init__(self, surveyor: Surveyor, sample: int) -> None:
        self.outline, self._allowance = Outline(), max(sample // 64, _LEAST_ALLOWANCE)
        super().__init__(surveyor.machine, Tuning(budget=min(2 * self._allowance, 1 << 17)), self.outline.jumpable)
        self.jumps, self.is_cut_short = 0, False
        self._surveyor, self._most_effort = surveyor, max(6 * sample, _LEAST_EFFORT)
        self._is_hasty = sample < _THOROUGH_SAMPLE
        self._strata = (6, 2) if self._is_hasty else (12, 4)  # of an outermost loop, and of others
        self._scout_lanes = min(max(sample // 32, _LEAST_LANES), _MOST_LANES)
        self._not_worth_scouting: set[Node] = set()  # loop headers
        self._count_variances = np.zeros(len(surveyor.counts))
        self._courses: dict[LoopRun, _Course] = {}
        self._open: tuple[Span, ...] = ()
        self._made = 0  # accesses, when the open part began
        self._extra_counts = np.zeros(len(surveyor.counts))
        self._extra_runs: Counter[Node] = Counter()
        self._settled = surveyor.counts.copy(), dict[Node, int]()

    def run(self) -> Iterator[Piece]:
        for piece in super().run():
            yield piece
            if self.effort > self._most_effort or self._surveyor.counts.sum() > _MOST_COUNT // 2:
                if self.saw_no_end:
                    raise EndlessError(f"a loop does not seem to end within the limit of {MOST_TRIPS:,} iterations")
                self.is_cut_short = True
                yield self._flush()
                break
        self._settle()
        self._turn_to(())
        self._surveyor.counts += np.minimum(self._extra_counts, _MOST_COUNT).round().astype(np.int64)
        self.outline.note_objects(self._surveyor)
        self.outline.count_errors = np.sqrt(self._count_variances)
        for node, runs in self._extra_runs.items():
            self.machine.node_runs[node] += round(runs)

    @property
    def _weight(self) -> float:
        return prod(span.weight for span in self._open)

    def _settle(self) -> None:
        """Before the weight changes: adds what the iterations that were not run would have counted."""
        (counts, runs), extra = self._settled, self._weight - 1
        self._settled = self._surveyor.counts.copy(), dict(self.machine.node_runs)
        if extra:
            self._extra_counts += (self._settled[0] - counts) * extra
            self._extra_runs.update({node: (now - runs.get(node, 0)) * extra for node, now in self._settled[1].items()})

    def _turn_to(self, spans: tuple[Span, ...], scouted: ScoutedLoop | None = None) -> None:
        """Ends the open part, which is the loop `scouted` if that is given, and opens one inside `spans`."""
        made = int(self._surveyor.counts.sum()) + len(self.machine.log) // 3
        if made > self._made:
            self.outline.parts.append(Part(self._open, (made - self._made) * self._weight, scouted))
        self._open, self._made = spans, made

    def _spans_at(self, header: Node) -> tuple[Span, ...]:
        spans: list[Span] = []
        for frame in reversed(self._stack):
            loop = frame.facts.flow.innermost_loop.get(header if frame is self._stack[-1] else frame.node)
            while loop:
                spans.append(self._courses[frame.loops[loop.header]].span)
                loop = loop.parent
        return tuple(reversed(spans))

    def _start_loop(self, frame: Frame, header: Node) -> LoopRun:
        run = super()._start_loop(frame, header)
        if len(self._stack) <= DEEPEST_CALL and all(own.facts.batchable for own in self._stack):
            self._courses[run] = _Course(
                Span(self.key(header), run, 0), len(self.machine.memory.objects.all), self.jumps
            )
            self._turn_to(self._spans_at(header))
            can_scout = header not in self._not_worth_scouting and self.can_jump(frame.facts, header)
            run.stop = 0 if can_scout else self._first_stop(frame, header)
        return run

    def _first_stop(self, frame: Frame, header: Node) -> int:
        becomes_a_run = frame.facts.moving(self.facts_at(frame, header)) is not None  # however long it is
        return NEVER if becomes_a_run else 1

    def _speed_up(self, frame: Frame, header: Node, run: LoopRun) -> Generator[Piece, None, Edge | None]:
        if run.stop == 0:
            run.stop = self._first_stop(frame, header)
            if leaving := (yield from self._scout(frame, header)):
                return leaving
        return (yield from super()._speed_up(frame, header, run))

    def _scout(self, frame: Frame, header: Node) -> Generator[Piece, None, Edge | None]:
        """Scouts a loop that has just begun, and returns its exit. None leaves the loop to the interpreter."""
        facts, objects = self.facts_at(frame, header), len(self.machine.memory.objects.all)
        around = self._spans_at(header)[:-1]
        # A loop inside another is scouted many times, so each time gets less.
        scout = Scout(self, self.key(header)[:-1], self._scout_lanes // (16 if around else 1))
        lanes = Lanes(1, frame.registers.__getitem__)
        try:
            with np.errstate(all="ignore"):
                scouting = scout.look_at(frame.facts, facts, lanes)
                if objects != len(self.machine.memory.objects.all):  # the iterations left out would make more
                    raise BatchRefused
                if self._root.routine.reads_memory:
                    scout.memory.commit(scouting.events)
        except BatchRefused:
            self._not_worth_scouting.add(header)
            return None
        self.effort += scout.spent + _EFFORT_PER_LOOP * len(list(scouting.loop.nest()))
        for call in scout.externals:
            self.machine.externals.call(call)
        yield self._flush()
        self._turn_to(around)
        yield scouting.events
        accesses = self._count_the_rest(scouting)
        self._turn_to(around, scouting.loop)
        self._volume += accesses
        self.jumps += 1
        if around and accesses < _WORTH_SCOUTING:
            self._not_worth_scouting.add(header)

        for register in facts.live_out:
            value = lanes[register]
            frame.registers[register] = value if isinstance(value, int) else int(value[0])
        values = [frame.registers[source] for source in scouting.leaving.sources]
        for phi, value in zip(scouting.leaving.target.phis, values, strict=True):
            frame.registers[phi] = value
        return scouting.leaving

    def _count_the_rest(self, scouting: Scouting) -> int:
        """Adds the iterations that the scout left out to the survey's counts. Returns all accesses of the loop."""
        counts, total = self._surveyor.counts, 0
        for loop in scouting.loop.nest():
            for access in loop.accesses:
                made = min(whole_sum(loop.weight[access.lanes]), max(_MOST_COUNT - total, len(access.lanes)))
                counts[access.site] += made - len(access.lanes)
                total += made
        for node, runs in scouting.node_runs.items():
            self.machine.node_runs[node] += runs
        scouting.loop.count_variances(self._count_variances)
        self.outline.may_miss_code |= scouting.may_miss_code
        return total

    def _at_stop(self, frame: Frame, header: Node, run: LoopRun) -> Iterator[Log]:
        course, number = self._courses[run], run.iterations + run.jumped
        course.span.end = course.span.end or number
        if not course.blocks:
            self._plan(frame, header, run)
        span, first, count = course.blocks.pop(0)
        if span.weight != course.span.weight:
            yield self._flush()
            self._settle()
        course.span = span
        self._turn_to(self._spans_at(header))
        self.jump(frame, header, run, first - number)
        run.stop = run.iterations + count

    def _plan(self, frame: Frame, header: Node, run: LoopRun) -> None:
        course, number, objects = self._courses[run], run.iterations + run.jumped, len(self.machine.memory.objects.all)
        key, spent = course.span.key, self._volume + len(self.machine.log) // 3 - run.start_volume
        each = max(spent // run.iterations, 1)
        grows, course.objects = objects != course.objects, objects
        if grows and number > 1:  # a jump would miss objects
            self.jumpable[header] = False
        strata = self._strata[len(self._spans_at(header)) > 1]
        left = None if grows else self.bodies_left(frame, header)
        is_heavy = self.jumps > course.jumps
        facts = self.facts_at(frame, header)
        last = max(len(trading_phis(facts)), 1)  # so that each buffer has its turn at the far end
        if left is None or left <= strata + last or not (is_heavy or spent + left * each > self._allowance):
            count = 1 if is_heavy or (grows and number == 1) else max(self._allowance // each, 1)
            course.blocks = [(Span(key, run, number), number, count)]
            return
        self.jumps += 1
        if facts.loop.children and has_even_iterations(facts):
            strata = 1 if self._is_hasty else 2
        edges = [number + (left - last) * stratum // strata for stratum in range(strata + 1)]
        most = 1 if facts.loop.children else max(self._allowance // (strata * each), 1)
        for stratum, (first, end) in enumerate(pairwise(edges)):
            count = min(most, end - first)
            start = first + min(int(_NODES[stratum % 2] * (end - first - count + 1)), end - first - count)
            course.blocks.append((Span(key, run, first, end, (end - first) / count), start, count))
        for first in range(edges[-1], number + left):
            course.blocks.append((Span(key, run, first), first, 1 if first + 1 < number + left else NEVER))
