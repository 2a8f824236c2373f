"""The comparisons that end a loop."""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.ir.instructions import Block, Instruction

_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


@dataclass(frozen=True)
class ExitTest:
    block: Block
    comparison: Instruction
    stays_if: str  # the predicate under which the loop goes on

    def stays_if_operand(self, position: int) -> str:
        """The predicate with that operand on its left."""
        return self.stays_if[:-2] + _MIRRORED[self.stays_if[-2:]] if position else self.stays_if


def exit_tests(flow: ControlFlow[Block], loop: Loop[Block]) -> list[ExitTest]:
    """Those that each iteration makes, once, before it goes round."""
    found = []
    for block, outside in flow.exits(loop):
        branch = block.terminator
        test = branch.operands[0] if branch.opcode == "br" else None
        always = flow.innermost_loop[block] is loop and all(flow.dominates(block, latch) for latch in loop.latches)
        if isinstance(test, Instruction) and test.opcode == "icmp" and always:
            sign, relation = test.predicate[:-2], test.predicate[-2:]
            found.append(
                ExitTest(block, test, sign + (relation if branch.targets[1] is outside else _NEGATED[relation]))
            )
    return found


def is_held_back(flow: ControlFlow[Block], loop: Loop[Block], phi: Instruction, step: int, reading: str) -> bool:
    """The loop goes round only while the counter is short of some limit, so a step of one cannot wrap."""
    wanted = {1: f"{reading[0]}lt", -1: f"{reading[0]}gt"}.get(step)
    return any(
        operand is phi and test.stays_if_operand(position) == wanted
        for test in exit_tests(flow, loop)
        for position, operand in enumerate(test.comparison.operands)
    )
