"""Recognises the loops that can be unrolled: straight bodies, and one exit that tests a counter against a bound."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from layoutviz.plugin import (
    Block,
    Evolution,
    Instruction,
    Loop,
    Module,
    Polynomial,
    Widened,
    always_continues,
    can_speculate,
    references,
    types,
    values,
    why_not_copyable,
)

_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


class NotCounted(Exception):
    """Its text says why."""


@dataclass(frozen=True)
class CountedLoop:
    """It goes on while `counter` `predicate` `bound`."""

    blocks: list[Block]  # in the order in which they run
    exiting: Block
    counter: values.Value
    predicate: str
    bound: values.Value
    step: int
    test: list[Instruction]  # what computes the counter and the bound from the header's phis

    @property
    def tests_last(self) -> bool:
        return self.exiting is self.blocks[-1]

    @property
    def instructions(self) -> list[Instruction]:
        return [instruction for block in self.blocks for instruction in block.instructions]


def counted_loop(module: Module, loop: Loop[Block], evolution: Evolution) -> CountedLoop:
    blocks, exiting = _straight_body(loop, evolution)
    calls = [each for block in blocks for each in block.instructions if each.opcode == "call"]
    for call in calls:
        if reason := why_not_copyable(call, module):
            raise NotCounted(f"the call to {call.callee or 'a function'} {reason}")
    comparison = exiting.terminator.operands[0]
    if not isinstance(comparison, Instruction) or comparison.opcode != "icmp":
        raise NotCounted("its exit test is not one comparison of integers or pointers")
    test = _slice(comparison, loop, blocks, may_stop=not all(always_continues(call, module) for call in calls))
    moving = set(loop.header.phis)
    for instruction in test:
        moving.update([instruction] if any(operand in moving for operand in instruction.operands) else ())
    (counter, bound), sign, relation = comparison.operands, comparison.predicate[:-2], comparison.predicate[-2:]
    if exiting.successors[0] not in loop.blocks:
        relation = _OPPOSITE[relation]
    if bound in moving:
        counter, bound, relation = bound, counter, _MIRRORED[relation]
    step = 0 if bound in moving else _step(counter, loop, blocks[-1], moving, evolution)
    if not step:
        raise NotCounted("its exit test does not compare a counter of constant step with a fixed bound")
    if relation not in (("ne", "lt", "le") if step > 0 else ("ne", "gt", "ge")):
        raise NotCounted("its counter does not move towards its bound")
    return CountedLoop(blocks, exiting, counter, sign + relation, bound, step, test)


def _straight_body(loop: Loop[Block], evolution: Evolution) -> tuple[list[Block], Block]:
    exits = evolution.flow.exits(loop)
    if len(exits) != 1:
        raise NotCounted(f"it has {len(exits) or 'no'} exits")
    blocks = sorted(loop.blocks, key=evolution.flow.rank.__getitem__)
    if any(block.terminator.opcode != "br" or len(block.successors) > 1 + (block is exits[0][0]) for block in blocks):
        raise NotCounted("its body branches, so its iterations would not share a basic block")
    entries = {source for phi in loop.header.phis for source in phi.targets}
    if any(source.terminator.opcode in ("indirectbr", "callbr") for source in entries):
        raise NotCounted("a computed jump leads to it")
    if not any(references(each) for block in blocks for each in block.instructions):
        raise NotCounted("it makes no access of its own")
    return blocks, exits[0][0]


def _slice(comparison: Instruction, loop: Loop[Block], blocks: list[Block], *, may_stop: bool) -> list[Instruction]:
    """The instructions of the loop that the comparison needs. They must be safe to run before the rest."""
    needed, pending, phis = set[Instruction](), list(comparison.operands), set(loop.header.phis)
    while pending:
        value = pending.pop()
        if isinstance(value, Instruction) and value.block in loop.blocks and value not in phis | needed:
            if references(value) or value.syntax or value.opcode in ("phi", "alloca", "freeze"):
                raise NotCounted("its exit test depends on memory or on a call, which each iteration may change")
            if may_stop and not can_speculate(value):
                raise NotCounted("its exit test divides, which must not happen before a call that may not return")
            needed.add(value)
            pending += value.operands
    return [each for block in blocks for each in block.instructions if each in needed]


def _step(
    counter: values.Value, loop: Loop[Block], latch: Block, moving: set[Instruction], evolution: Evolution
) -> int:
    """How far the counter moves in an iteration; 0 unless that is a constant."""

    def moves(symbol: Hashable) -> bool:
        return any(map(moves, symbol.of.symbols)) if isinstance(symbol, Widened) else symbol in moving

    now, following = evolution.as_written(counter), dict[Hashable, Polynomial]()
    for phi in loop.header.phis:
        for symbol in now.symbols:
            if symbol is phi:
                following[symbol] = evolution.as_written(phi.incoming(latch))
            elif isinstance(symbol, Widened) and symbol.of == Polynomial.symbol(phi):
                is_whole = isinstance(phi.type, types.IntType) and phi.type.bits == symbol.bits
                following |= {symbol: evolution.as_written(phi.incoming(latch), symbol.reading)} if is_whole else {}
    step = now.substitute(following) - now
    if not step.is_constant or any(moves(symbol) for symbol in now.symbols - following.keys()):
        return 0
    return values.signed(step.constant_term, evolution.layout.bits(counter.type))
