"""A survey in bounded time. Of a long loop it runs the first and last iterations, and a few that stand for the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod

import numpy as np

from layoutviz.engine.tracing.frames import NEVER, Frame, LoopRun
from layoutviz.engine.tracing.interpreter import Log, Piece, Tuning
from layoutviz.engine.tracing.jumps import DEEPEST_CALL, Jumper, has_even_iterations
from layoutviz.engine.tracing.loop_facts import trading_phis
from layoutviz.engine.tracing.outline import Outline, Span
from layoutviz.engine.tracing.plan import Node
from layoutviz.engine.tracing.survey import Surveyor

# Where in a pair of equal strata to look, so that counts which are cubic in the iteration add up right (Gauss's rule).
_NODES = (1 - 3**-0.5, 3**-0.5)
_LEAST_ALLOWANCE, _LEAST_EFFORT = 1 << 14, 6_000_000
_THOROUGH_SAMPLE = 2_000_000
_MOST_COUNT = float(1 << 58)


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
        self._courses: dict[LoopRun, _Course] = {}
        self._open: tuple[Span, ...] = ()
        self._made = 0  # accesses, when the open part began
        self._extra_counts = np.zeros(len(surveyor.counts))
        self._extra_runs: Counter[Node] = Counter()
        self._settled = surveyor.counts.copy(), dict[Node, int]()

    def run(self) -> Iterator[Piece]:
        for piece in super().run():
            yield piece
            if self.effort > self._most_effort:
                self.is_cut_short = True
                yield self._flush()
                break
        self._settle()
        self._turn_to(())
        self._surveyor.counts += np.minimum(self._extra_counts, _MOST_COUNT).round().astype(np.int64)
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

    def _turn_to(self, spans: tuple[Span, ...]) -> None:
        made = int(self._surveyor.counts.sum()) + len(self.machine.log) // 3
        if made > self._made:
            self.outline.parts.append((self._open, (made - self._made) * self._weight))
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
            if frame.facts.moving(self.facts_at(frame, header)) is None:  # else it becomes a run, however long
                run.stop = 1
        return run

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
