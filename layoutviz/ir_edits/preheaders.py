"""Gives a loop a place for code that runs once before it."""

from __future__ import annotations

from layoutviz.analysis.loops import Loop
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block
from layoutviz.ir.module import Function


def preheader(function: Function, loop: Loop[Block]) -> Block:
    """Returns the one block through which the loop is entered, and which leads nowhere else. It adds one if need be.

    Code before its terminator runs each time that the loop starts. An added block joins the `blocks` of the loops
    round this one, but a `ControlFlow` that was made earlier does not know it otherwise.
    """
    header = loop.header
    entries = [block for block in function.blocks if header in block.successors and block not in loop.blocks]
    if len(entries) == 1 and entries[0].successors == [header]:
        return entries[0]
    block = Block("")
    function.blocks.insert(function.blocks.index(header), block)
    builder = Builder(block)
    for phi in header.phis:
        incoming = list(zip(phi.operands, phi.targets, strict=True))
        from_outside = [(value, source) for value, source in incoming if source in entries]
        from_inside = [(value, source) for value, source in incoming if source not in entries]
        first = from_outside[0][0] if len(entries) == 1 else builder.phi(phi.type, from_outside)
        phi.operands = [first, *(value for value, _ in from_inside)]
        phi.targets = [block, *(source for _, source in from_inside)]
    builder.jump(header)
    for entry in entries:
        entry.terminator.targets = [block if target is header else target for target in entry.successors]
    outer = loop.parent
    while outer:
        outer.blocks.add(block)
        outer = outer.parent
    return block
