"""Puts a band's new blocks into a function, beside the old ones or in their place."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from layoutviz.analysis.loops import Loop
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import Constant, poison
from layoutviz.transform.nests.generate import Generator, Values


def splice(function: Function, twins: Mapping[Any, Any], loop: Loop[Block], new: Generator, results: Values) -> None:
    """`twins` leads from the analysed copy to `function`. Old blocks that nothing reaches are left for the caller."""
    blocks, done = new.writer.blocks, Block("nest.done")
    new.writer.branch(done)
    for instruction in (own for block in blocks for own in block.instructions):
        instruction.operands = [twins.get(operand, operand) for operand in instruction.operands]
    old, header = {twins[block] for block in loop.blocks}, twins[loop.header]
    before = next(block for block in function.blocks if block not in old and header in block.successors)
    last, after = next((block, own) for block in old for own in block.successors if own not in old)
    _redirect(before, header, blocks[0], new.fallback)
    _redirect(last, after, done, done)
    Builder(new.fallback).jump(header)
    Builder(done).jump(after)

    joined: Values = {}
    for value, result in results.items():
        incoming = [(twins.get(result, result), new.writer.block), (twins[value], last)]
        joined[twins[value]] = Builder(done).phi(value.type, incoming)
    for user in (own for block in function.blocks if block not in old for own in block.instructions):
        user.operands = [_seen_after(operand, old, joined) for operand in user.operands]
        for record in user.debug_records:
            record.operands = [_seen_after(operand, old, joined) for operand in record.operands]
    at = min(map(function.blocks.index, old))
    function.blocks[at:at] = [*blocks, new.fallback]
    function.blocks.insert(max(map(function.blocks.index, old)) + 1, done)
    for slot in new.slots:
        function.blocks[0].insert(0, slot)


def _redirect(source: Block, old: Block, new: Block, new_source: Block) -> None:
    source.terminator.targets = [new if target is old else target for target in source.successors]
    for phi in old.phis:
        phi.targets = [new_source if own is source else own for own in phi.targets]


def _seen_after(value: Any, old: set[Block], joined: Values) -> Any | Constant:
    """Only dead code uses a value of the band that was not joined."""
    if isinstance(value, Instruction) and value.block in old:
        return joined.get(value) or poison(value.type)
    return value
