"""Recognises a loop's counters, their steps, and the tests that end it.

This module reads only the shape of the IR. `evolution` derives ranges from it, `nests.constraints` turns it into linear
constraints, and passes get it from `exit_tests`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.ir.instructions import CASTS, Block, Instruction
from layoutviz.ir.types import I1, IntType
from layoutviz.ir.values import ConstantInt, Value

_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_BETWEEN_COUNTER_AND_BRANCH = {"icmp", "add", *CASTS}
_SOURCE_NAME = re.compile(r"([A-Za-z_]\w*)(\.\d+)*")


class Comparison(NamedTuple):
    """The claim `left predicate right`, with one of `icmp`'s predicates, such as `slt`."""

    predicate: str
    left: Value
    right: Value

    @classmethod
    def of(cls, icmp: Instruction, holds: bool = True) -> Comparison:
        """Returns what is true where the instruction's result is `holds`."""
        sign, relation = icmp.predicate[:-2], icmp.predicate[-2:]
        return cls(sign + (relation if holds else _NEGATED[relation]), *icmp.operands)

    @property
    def relation(self) -> str:
        """The predicate without its sign: `eq`, `ne`, `lt`, `le`, `gt` or `ge`."""
        return self.predicate[-2:]

    @property
    def is_unsigned(self) -> bool:
        return self.predicate[0] == "u"

    def mirrored(self) -> Comparison:
        """Returns the same claim with its operands swapped, as `b > a` for `a < b`."""
        return Comparison(self.predicate[:-2] + _MIRRORED[self.relation], self.right, self.left)


def comparisons(condition: Value, holds: bool) -> Iterator[Comparison | None]:
    """Yields the comparisons that together say that `condition` equals `holds`. None stands for any other part."""
    if not isinstance(condition, Instruction) or condition.type != I1:
        yield None
        return
    opcode, operands = condition.opcode, condition.operands
    if opcode == "icmp":
        yield Comparison.of(condition, holds)
    elif opcode == "xor" and operands[1] == ConstantInt(I1, 1):
        yield from comparisons(operands[0], not holds)
    elif opcode == ("and" if holds else "or"):
        for operand in operands:
            yield from comparisons(operand, holds)
    elif opcode == "select" and operands[2 if holds else 1] == ConstantInt(I1, not holds):  # `&&` or `||`
        yield from comparisons(operands[0], holds)
        yield from comparisons(operands[1 if holds else 2], holds)
    else:
        yield None


def comparisons_on_edge(source: Block, target: Block) -> list[Comparison | None]:
    """Returns the `comparisons` that hold exactly when `source` branches to `target`."""
    branch = source.terminator
    if len(set(branch.targets)) == 1:
        return []
    return list(comparisons(branch.operands[0], branch.targets[0] is target)) if branch.opcode == "br" else [None]


@dataclass(frozen=True)
class ExitTest:
    """An `icmp` on which the branch at the end of `block` leaves the loop."""

    loop: Loop[Block]
    block: Block
    comparison: Instruction
    condition: Comparison  # the loop goes on while this holds

    @property
    def stays_if(self) -> str:
        """The predicate under which the loop goes on."""
        return self.condition.predicate

    def stays_if_operand(self, position: int) -> str:
        """Returns the predicate under which the loop goes on, written with that operand on its left."""
        return self.condition.mirrored().predicate if position else self.stays_if

    def counter_against_bound(self) -> Comparison | None:
        """Returns `condition` with the operand that the loop changes on the left, or None unless just one changes."""
        left_changes = depends_on_iteration(self.loop, self.condition.left)
        if left_changes == depends_on_iteration(self.loop, self.condition.right):
            return None
        return self.condition if left_changes else self.condition.mirrored()

    def inputs(self) -> list[Instruction]:
        """Returns the loop's instructions that compute the operands from the header's phis, depth first."""
        phis = self.loop.header.phis
        return [source for source in _sources_inside(self.loop, self.comparison.operands) if source not in phis]


def exit_tests(flow: ControlFlow[Block], loop: Loop[Block]) -> list[ExitTest]:
    """Returns the exit tests that each iteration makes exactly once before the next begins."""
    tests = []
    for block, outside in flow.exits(loop):
        branch = block.terminator
        icmp = branch.operands[0] if branch.opcode == "br" else None
        always = flow.innermost_loop[block] is loop and all(flow.dominates(block, latch) for latch in loop.latches)
        if isinstance(icmp, Instruction) and icmp.opcode == "icmp" and always:
            tests.append(ExitTest(loop, block, icmp, Comparison.of(icmp, holds=branch.targets[1] is outside)))
    return tests


def depends_on_iteration(loop: Loop[Block], value: Value) -> bool:
    """Whether the value is one of the phis of the loop's header, or is computed from one inside the loop."""
    return not set(loop.header.phis).isdisjoint(_sources_inside(loop, [value]))


def _sources_inside(loop: Loop[Block], values: Iterable[Value]) -> list[Instruction]:
    """Returns the loop's instructions among `values` and behind them, depth first, as far back as the header's phis."""
    phis, pending = set(loop.header.phis), list(values)
    sources: dict[Instruction, None] = {}
    while pending:
        value = pending.pop()
        if isinstance(value, Instruction) and value.block in loop.blocks and value not in sources:
            sources[value] = None
            if value not in phis:
                pending += value.operands
    return list(sources)


def entering_block(flow: ControlFlow[Block], loop: Loop[Block]) -> Block | None:
    """Returns the one block that leads into the loop, or None if the loop has several, or several latches."""
    outside = [block for block in flow.graph.pred[loop.header] if block not in loop.blocks]
    return outside[0] if len(outside) == 1 == len(loop.latches) and outside[0].terminator.opcode == "br" else None


def first_value(flow: ControlFlow[Block], phi: Instruction) -> Value:
    """Returns what a header's phi is in the first iteration. Its loop must have an `entering_block`."""
    before = entering_block(flow, flow.innermost_loop[phi.block])
    assert before
    return phi.incoming(before)


def constant_step(phi: Instruction, loop: Loop[Block]) -> int:
    """Returns the constant that each iteration adds to the phi, which makes it a counter. For any other phi it is 0."""
    match phi.incoming(loop.latches[0]):
        case Instruction(opcode="add" | "sub" as opcode, operands=[previous, ConstantInt() as step]) if previous is phi:
            return step.value if opcode == "add" else -step.value
    return 0


def never_wraps(phi: Instruction, loop: Loop[Block]) -> bool:
    """Whether the phi is a counter whose step is marked `nsw`, so that it cannot wrap as a signed number."""
    following = phi.incoming(loop.latches[0])
    return bool(constant_step(phi, loop)) and isinstance(following, Instruction) and "nsw" in following.flags


def stops_before_wrapping(flow: ControlFlow[Block], loop: Loop[Block], phi: Instruction, step: int, sign: str) -> bool:
    """Whether a strict test such as `i < n` keeps a counter with a step of ±1 from wrapping. `sign` is `s` or `u`."""
    wanted = {1: f"{sign}lt", -1: f"{sign}gt"}.get(step)
    return any(
        condition.left is phi and condition.predicate == wanted
        for test in exit_tests(flow, loop)
        for condition in (test.condition, test.condition.mirrored())
    )


def _phis_tested_first(flow: ControlFlow[Block], loop: Loop[Block]) -> list[Instruction]:
    """Returns the header's phis, with those that decide the exit first."""
    tested = {operand for block, _ in flow.exits(loop) for operand in block.terminator.operands[:1]}
    for _ in range(3):  # enough for the comparison, a cast and the increment
        for value in list(tested):
            if isinstance(value, Instruction) and value.opcode in _BETWEEN_COUNTER_AND_BRANCH:
                tested.update(value.operands)
    return sorted(loop.header.phis, key=lambda phi: phi not in tested)


def main_counter(flow: ControlFlow[Block], loop: Loop[Block]) -> Instruction | None:
    """Returns an integer counter of the loop, by preference one that decides its exit."""
    phis = _phis_tested_first(flow, loop)
    return next((phi for phi in phis if isinstance(phi.type, IntType) and constant_step(phi, loop)), None)


def runs_once(loop: Loop[Block], counter: Instruction, start: Value) -> bool:
    """Whether constants show that a loop that tests at its top ends after one step, as one over a single tile does."""
    branch, step = loop.header.terminator, constant_step(counter, loop)
    if not branch.operands or branch.targets[1] in loop.blocks or loop.header in loop.latches:
        return False
    match list(comparisons(branch.operands[0], True)):
        case [("slt", tested, ConstantInt(value=stop))] if tested is counter and isinstance(start, ConstantInt):
            return step > 0 and stop <= start.value + step < 1 << start.type.bits - 1
    return False


def loop_name(flow: ControlFlow[Block], loop: Loop[Block], name_of: Callable[[Value], str]) -> str:
    """Returns the name of the loop's variable. Where the IR has lost that, an outermost loop is `loop1`, and so on."""
    phis = _phis_tested_first(flow, loop)
    names = (_SOURCE_NAME.fullmatch(name_of(phi)) for phi in phis if phi is phis[0] or constant_step(phi, loop))
    return next((name[1] for name in names if name), f"loop{loop.depth}")
