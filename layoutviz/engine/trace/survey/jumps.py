"""An interpreter that can move a loop on without running it. Only estimates use it: nothing checks a jump."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts, trading_phis
from layoutviz.engine.trace.plan.operations import PURE_KINDS
from layoutviz.engine.trace.plan.plan import BatchRefused, Node, Op
from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.survey.guards import varying_registers
from layoutviz.engine.trace.tiers.batch import Batch
from layoutviz.engine.trace.tiers.frames import Frame, LoopRun
from layoutviz.engine.trace.tiers.guess import Guess
from layoutviz.engine.trace.tiers.interpreter import Interpreter, Tuning
from layoutviz.engine.trace.tiers.lanes import Lanes, spread
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function

LoopKey = tuple[Instruction, ...]  # the calls that lead to a loop, and its header's branch
DEEPEST_CALL = 12  # loops below more calls than this are just run
MOST_TRIPS = 10**17  # no estimate covers a loop with more
_HARMLESS = frozenset(("access", "read", "check", "relate", "alloca", "fail", *PURE_KINDS))


@dataclass(frozen=True)
class Turn:
    """An iteration of a loop that ran `trips` times in the sketch."""

    key: LoopKey
    iteration: int
    trips: int


class Jumper(Interpreter):
    leaps = False

    def __init__(self, machine: Machine, tuning: Tuning, jumpable: dict[Node, bool]) -> None:
        super().__init__(machine, tuning)
        self.jumpable = jumpable  # by header
        self.saw_no_end = False  # a counted loop's exit is out of reach

    def key(self, header: Node) -> LoopKey:
        return (*(frame.node.origin for frame in self._stack[:-1]), header.origin)

    @staticmethod
    def facts_at(frame: Frame, header: Node) -> LoopFacts:
        return frame.facts.of(frame.facts.loop_at[header])

    def can_jump(self, routine: RoutineFacts, header: Node) -> bool:
        """Its trips are predicted, its phis follow from the iteration's number, and it leaves the model alone."""
        if header not in self.jumpable:
            facts = routine.of(routine.loop_at[header]) if routine.batchable else None
            self.jumpable[header] = bool(
                facts
                and facts.fully_predicted
                and facts.tests
                and {*facts.stepping, *facts.fed, *trading_phis(facts)} == set(header.phis)
                and self._is_harmless(list(facts.loop.blocks), set())
            )
        return self.jumpable[header]

    def _is_harmless(self, nodes: list[Node], seen: set[Function]) -> bool:
        def harmless_call(call: Op) -> bool:
            function = call.detail[0]
            if function is None or not function.blocks or function in seen:
                return function in seen
            seen.add(function)
            return self._is_harmless(self.machine.planner.routine(function, bool(call.outs)).nodes, seen)

        return all(
            all(
                op.kind in _HARMLESS or (op.kind == "external" and self.machine.externals.is_inert(op))
                for op in node.ops
            )
            and (not node.call or harmless_call(node.call))
            for node in nodes
        )

    def _guess(self, frame: Frame, header: Node) -> Guess:
        batch = Batch(self.machine, self.tuning.budget, self.tuning.shortest_run)
        return batch.guess(frame.facts, self.facts_at(frame, header), Lanes(1, frame.registers.__getitem__))

    def bodies_left(self, frame: Frame, header: Node) -> int | None:
        """This iteration included. None if the loop cannot jump."""
        if not self.can_jump(frame.facts, header):
            return None
        try:
            with np.errstate(all="ignore"):
                trips = int(self._guess(frame, header).trips(MOST_TRIPS + 1)[0])
        except BatchRefused:
            return None
        loop = frame.facts.loop_at[header]
        tests_first = any(node not in loop.latches for node, _ in frame.facts.flow.exits(loop))
        self.saw_no_end |= trips > MOST_TRIPS
        return trips - tests_first if trips <= MOST_TRIPS else None

    def jump(self, frame: Frame, header: Node, run: LoopRun, count: int) -> None:
        """From the header, to the header `count` iterations on."""
        if count <= 0:
            return
        facts, registers, widths = self.facts_at(frame, header), frame.registers, frame.facts.routine.widths
        with np.errstate(all="ignore"):
            steps = {phi: int(step[0]) for phi, step in self._guess(frame, header).steps.items()}

            def move(by: int) -> None:
                for phi, step in steps.items():
                    registers[phi] = (registers[phi] + by * step) % (1 << widths[phi])

            move(count - 1)
            if facts.fed:
                before = self._guess(frame, header).now
                for phi, value in [(phi, int(spread(before[own], 1)[0])) for phi, own in facts.fed.items()]:
                    registers[phi] = value
            move(1)
        trading = trading_phis(facts)
        sources = {phi: phi for phi in trading}
        for bit in range(count.bit_length()):  # the trade, raised to the power of `count`
            if count >> bit & 1:
                sources = {phi: trading[source] for phi, source in sources.items()}
            trading = {phi: trading[source] for phi, source in trading.items()}
        for phi, value in [(phi, registers[source]) for phi, source in sources.items()]:
            registers[phi] = value
        run.jumped += count


def has_even_iterations(facts: LoopFacts) -> bool:
    """No branch or mask inside it depends on the iteration, so each makes as many accesses."""
    loop, varying = facts.loop, varying_registers(facts)
    return not any(
        node.call
        or (node.selector in varying and sum(edge.target in loop.blocks for edge in node.edges) > 1)
        or any(op.kind == "access" and op.args[-1] in varying for op in node.ops)
        for node in loop.blocks
    )
