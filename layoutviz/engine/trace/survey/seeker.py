"""Runs a kernel from a place in its outline."""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.engine.trace.plan.plan import Node
from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.survey.jumps import Jumper, Turn
from layoutviz.engine.trace.survey.outline import Outline
from layoutviz.engine.trace.tiers.frames import NEVER, Frame, LoopRun
from layoutviz.engine.trace.tiers.interpreter import Log, Piece, Tuning


class Seeker(Jumper):
    def __init__(self, machine: Machine, tuning: Tuning, outline: Outline, turns: list[Turn]) -> None:
        super().__init__(machine, tuning, outline.jumpable)
        self._turns, self._has_arrived = list(turns), not turns
        self._entered: list[LoopRun] = []

    def run(self) -> Iterator[Piece]:
        return (piece for piece in super().run() if self._has_arrived)

    def _start_loop(self, frame: Frame, header: Node) -> LoopRun:
        run = super()._start_loop(frame, header)
        run.stop = NEVER if self._has_arrived else 0
        return run

    def _at_stop(self, frame: Frame, header: Node, run: LoopRun) -> Iterator[Log]:
        run.stop = NEVER
        if self._has_arrived:
            return
        if run in self._entered:  # the iteration has ended without the inner loop that the sketch saw in another
            self._turns = []
        elif self.key(header) != self._turns[0].key:
            self.jump(frame, header, run, (self.bodies_left(frame, header) or 0) - 1)
        else:
            turn = self._turns[0]
            if not run.iterations and (left := self.bodies_left(frame, header)):
                is_alike = 0 <= turn.trips - left <= 1
                wanted = turn.iteration if is_alike else turn.iteration * left // turn.trips
                self.jump(frame, header, run, min(wanted, left - 1))
            elif run.iterations < turn.iteration:
                run.stop = turn.iteration
                return
            del self._turns[0]
            self._entered.append(run)
            run.stop = run.iterations + 1
        if not self._turns:
            yield self._flush()
            self._has_arrived = True
