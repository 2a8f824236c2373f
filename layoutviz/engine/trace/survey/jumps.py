"""Interpreters that fast-forward: they move a counted loop on without running it. Only estimates use them."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.trace.plan.loop_facts import RoutineFacts
from layoutviz.engine.trace.plan.operations import PURE_KINDS
from layoutviz.engine.trace.plan.plan import BatchRefused, PlanNode
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.events import AccessLog, TracePiece
from layoutviz.engine.trace.tiers.frames import NEVER, Frame, LoopRun
from layoutviz.engine.trace.tiers.guess import Guess
from layoutviz.engine.trace.tiers.interpreter import Interpreter, Tuning
from layoutviz.engine.trace.tiers.lanes import last_lane
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function

LoopKey = tuple[Instruction, ...]  # the calls that lead to a loop, and its header's branch
DEEPEST_CALL = 12  # loops below more calls than this are just run
MOST_TRIPS = 10**17  # no estimate covers a loop with more
_HARMLESS = frozenset(("access", "read", "check", "relate", "alloca", "fail", *PURE_KINDS))


@dataclass(frozen=True)
class LoopIteration:
    """One iteration of a loop that ran `trips` times in the sampled survey."""

    key: LoopKey
    iteration: int
    trips: int


class JumpingInterpreter(Interpreter):
    """An interpreter that can skip iterations, by setting a loop's phis to the values that they would reach.

    Nothing checks a jump. `jumpable` remembers for each loop's header whether it allows them.
    """

    makes_series = compiles = False

    def __init__(self, state: RunState, tuning: Tuning, jumpable: dict[PlanNode, bool]) -> None:
        super().__init__(state, tuning)
        self.jumpable = jumpable
        self.saw_no_end = False  # a counted loop's exit is out of reach

    def key(self, header: PlanNode) -> LoopKey:
        return (*(frame.node.origin for frame in self._stack[:-1]), header.origin)

    def can_jump(self, routine: RoutineFacts, header: PlanNode) -> bool:
        """Returns whether the loop is counted, its phis follow from the iteration's number, and it is harmless."""
        if header not in self.jumpable:
            facts = routine.of(header) if routine.batchable else None
            self.jumpable[header] = bool(
                facts
                and facts.is_counted
                and {*facts.stepping, *facts.fed, *facts.swapping} == set(header.phis)
                and self._is_harmless(facts.loop.blocks, set())
            )
        return self.jumpable[header]

    def _is_harmless(self, nodes: Iterable[PlanNode], seen: set[Function]) -> bool:
        """Returns whether these nodes, and the functions that they call, leave the model as it is."""
        for node in nodes:
            for op in node.ops:
                if op.kind not in _HARMLESS and not (op.kind == "external" and self.state.externals.is_inert(op)):
                    return False
            if node.call and (callee := node.call.detail[0]) not in seen:
                if callee is None or not callee.blocks:
                    return False
                seen.add(callee)
                if not self._is_harmless(self.state.planner.routine(callee, bool(node.call.outs)).nodes, seen):
                    return False
        return True

    def _guess(self, frame: Frame, header: PlanNode) -> Guess:
        return self._new_batch().guess(frame.facts, frame.facts.of(header), frame.as_lane())

    def trips_left(self, frame: Frame, header: PlanNode) -> int | None:
        """Returns how often a counted loop will still reach its header, if that can be told."""
        try:
            with np.errstate(all="ignore"):
                return int(self._guess(frame, header).trips(MOST_TRIPS + 1)[0])
        except BatchRefused:
            return None

    def bodies_left(self, frame: Frame, header: PlanNode) -> int | None:
        """Returns how often the loop's body will still run, this iteration included; None if it cannot jump."""
        trips = self.trips_left(frame, header) if self.can_jump(frame.facts, header) else None
        if trips is None:
            return None
        if trips > MOST_TRIPS:
            self.saw_no_end = True
            return None
        return trips - 1 if frame.facts.of(header).exits_early else trips

    def jump(self, frame: Frame, header: PlanNode, run: LoopRun, count: int) -> None:
        """Moves the frame from the loop's header to the header `count` iterations later."""
        if count <= 0:
            return
        facts, registers = frame.facts.of(header), frame.registers
        widths = frame.facts.routine.widths
        with np.errstate(all="ignore"):
            guess = self._guess(frame, header)

            def step_on(times: int) -> None:
                for phi, step in guess.steps.items():
                    registers[phi] = (registers[phi] + times * int(step[0])) % (1 << widths[phi])

            step_on(count - 1)
            if facts.fed:  # they take what the iteration before computes
                body = self._guess(frame, header).now
                frame.assign({phi: last_lane(body[source]) for phi, source in facts.fed.items()})
            step_on(1)
        swapped = guess.swapped(np.array([0]), np.array([count]))
        frame.assign({phi: last_lane(values) for phi, values in swapped.items()})
        run.jumped += count


class SeekingInterpreter(JumpingInterpreter):
    """Runs a kernel from the middle: it jumps along `path`, and yields only what comes after.

    `path` has one iteration of each enclosing loop, outermost first.
    """

    def __init__(
        self, state: RunState, tuning: Tuning, jumpable: dict[PlanNode, bool], path: list[LoopIteration]
    ) -> None:
        super().__init__(state, tuning, jumpable)
        self._path, self._has_arrived = list(path), not path
        self._entered: list[LoopRun] = []

    def run(self) -> Generator[TracePiece, None, None]:
        return (piece for piece in super().run() if self._has_arrived)

    def _start_loop(self, frame: Frame, header: PlanNode) -> LoopRun:
        run = super()._start_loop(frame, header)
        run.stop = NEVER if self._has_arrived else 0
        return run

    def _at_stop(self, frame: Frame, header: PlanNode, run: LoopRun) -> Iterator[AccessLog]:
        """Jumps to the iteration in `path` if this is its next loop, and else to the loop's end."""
        run.stop = NEVER
        if self._has_arrived:
            return
        if run in self._entered:  # the iteration has ended without the inner loop that the survey saw in another
            self._path = []
        elif self.key(header) != self._path[0].key:
            self.jump(frame, header, run, (self.bodies_left(frame, header) or 0) - 1)
        else:
            goal = self._path[0]
            if not run.iterations and (left := self.bodies_left(frame, header)):
                is_alike = 0 <= goal.trips - left <= 1
                wanted = goal.iteration if is_alike else goal.iteration * left // goal.trips
                self.jump(frame, header, run, min(wanted, left - 1))
            elif run.iterations < goal.iteration:
                run.stop = goal.iteration
                return
            del self._path[0]
            self._entered.append(run)
            run.stop = run.iterations + 1
        if not self._path:
            yield self._flush()
            self._has_arrived = True
