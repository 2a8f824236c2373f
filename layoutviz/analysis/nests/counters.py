"""What can be seen of a loop at a glance: its ways in and out, its counters and its name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.ir.instructions import CASTS, Block, Instruction
from layoutviz.ir.types import I1, IntType
from layoutviz.ir.values import ConstantInt, Value

_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_SOURCE_NAME = re.compile(r"([A-Za-z_]\w*)(\.\d+)*")
Comparison = tuple[str, Value, Value]


def entering(flow: ControlFlow[Block], loop: Loop[Block]) -> Block | None:
    """The one block that leads into the loop, if the loop also has just one latch."""
    outside = [block for block in flow.graph.pred[loop.header] if block not in loop.blocks]
    return outside[0] if len(outside) == 1 == len(loop.latches) and outside[0].terminator.opcode == "br" else None


def constant_step(phi: Instruction, loop: Loop[Block]) -> int:
    """0 unless it is a counter."""
    step = phi.incoming(loop.latches[0])
    if isinstance(step, Instruction) and step.opcode in ("add", "sub") and step.operands[0] is phi:
        by = step.operands[1]
        return by.value * (1 if step.opcode == "add" else -1) if isinstance(by, ConstantInt) else 0
    return 0


def _tested(flow: ControlFlow[Block], loop: Loop[Block]) -> list[Instruction]:
    """The header's phis, with those that decide the exit first."""
    tested = {operand for block, _ in flow.exits(loop) for operand in block.terminator.operands[:1]}
    for _ in range(3):
        steps = [own for own in tested if isinstance(own, Instruction) and own.opcode in {"icmp", "add", *CASTS}]
        tested.update(operand for step in steps for operand in step.operands)
    return sorted(loop.header.phis, key=lambda phi: phi not in tested)


def main_counter(flow: ControlFlow[Block], loop: Loop[Block]) -> Instruction | None:
    counters = (phi for phi in _tested(flow, loop) if isinstance(phi.type, IntType) and constant_step(phi, loop))
    return next(counters, None)


def runs_once(loop: Loop[Block], counter: Instruction, before: Block) -> bool:
    """As a spec's loop over blocks does where one block holds everything."""
    branch, start, step = loop.header.terminator, counter.incoming(before), constant_step(counter, loop)
    if not branch.operands or branch.targets[1] in loop.blocks or loop.header in loop.latches:
        return False
    match list(comparisons(branch.operands[0], True)):
        case [("slt", tested, ConstantInt(value=stop))] if tested is counter and isinstance(start, ConstantInt):
            return step > 0 and stop <= start.value + step < 1 << start.type.bits - 1
    return False


def loop_name(flow: ControlFlow[Block], loop: Loop[Block], name_of: Callable[[Value], str]) -> str:
    """That of its variable; where the IR has lost that, `loop1` for an outermost loop, and so on."""
    phis = _tested(flow, loop)
    names = (_SOURCE_NAME.fullmatch(name_of(phi)) for phi in phis if phi is phis[0] or constant_step(phi, loop))
    return next((found[1] for found in names if found), f"loop{loop.depth}")


def comparisons(condition: Value, holds: bool) -> Iterator[Comparison | None]:
    """The comparisons that together say that the condition holds, or fails. None stands for any other part."""
    if not isinstance(condition, Instruction) or condition.type != I1:
        yield None
        return
    opcode, operands = condition.opcode, condition.operands
    if opcode == "icmp":
        sign, relation = condition.predicate[:-2], condition.predicate[-2:]
        yield sign + (relation if holds else _NEGATED[relation]), operands[0], operands[1]
    elif opcode == "xor" and operands[1] == ConstantInt(I1, 1):
        yield from comparisons(operands[0], not holds)
    elif opcode == ("and" if holds else "or"):
        for operand in operands:
            yield from comparisons(operand, holds)
    elif opcode == "select" and operands[2 if holds else 1] == ConstantInt(I1, not holds):
        yield from comparisons(operands[0], holds)
        yield from comparisons(operands[1 if holds else 2], holds)
    else:
        yield None
