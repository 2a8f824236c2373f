"""Finds the arrays that nothing reads any more once loops are fused, so that the stores to them can go."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from layoutviz.analysis.effects import is_plain_arithmetic
from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.analysis.origins import origins
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.values import Value
from layoutviz.transform.nests.function_copy import FunctionCopy

_ALLOCATORS = re.compile(r"malloc|calloc|aligned_alloc|_Zn[wa][mj]")
_ENDS_OF_LIFE = re.compile(r"free|_Zd[la]Pv[mj]?|llvm\.lifetime\..*")
_SAME_OBJECT = ("getelementptr", "bitcast", "freeze")


def unread_object(
    analysed: FunctionCopy, store: Instruction, dropped_loads: Collection[Value], originals: set[Block]
) -> Instruction | None:
    """Returns the allocation that the store writes to, if only the original loops can still read it."""
    made, *others = origins(store.pointer)
    if others or not isinstance(made, Instruction):
        return None
    if made.opcode != "alloca" and not _ALLOCATORS.fullmatch(made.callee or ""):
        return None
    if analysed.module.definition(made.callee):
        return None
    users = analysed.users
    pointers = reachable([made], lambda pointer: [user for user in users[pointer] if user.opcode in _SAME_OBJECT])
    for user in (user for pointer in pointers for user in users[pointer] if user not in pointers):
        is_write = user.opcode == "store" and user.operands[0] not in pointers
        is_harmless_read = user.opcode == "load" and (user in dropped_loads or user.block in originals)
        if not (is_write or is_harmless_read or user.opcode == "icmp" or _ENDS_OF_LIFE.fullmatch(user.callee or "")):
            return None
    return made


def always_takes_one_way(flow: ControlFlow[Block], frame: Loop[Block], tested: Iterable[Value]) -> bool:
    """Whether a call runs the fused loops every time or never. Only then can the originals not miss a dropped store.

    `tested` are the values on which the fused loops' own tests depend.
    """
    around = [loop for loop in flow.loops if frame.header in loop.blocks and loop is not frame]
    if not around:
        return True
    deciding = list(tested)
    for block in around[0].blocks:
        loop = flow.innermost_loop[block]
        if loop not in around and len(flow.exits(loop)) > 1:
            return False
        if loop in around and loop.blocks.issuperset(block.successors):
            deciding += block.terminator.operands

    def is_inside(value: Value) -> bool:
        return isinstance(value, Instruction) and value.block in around[0].blocks

    sources = reachable(
        deciding, lambda value: value.operands if isinstance(value, Instruction) and is_inside(value) else []
    )
    inside = (value for value in sources if isinstance(value, Instruction) and is_inside(value))
    return all(is_plain_arithmetic(value) and value.opcode != "phi" for value in inside)
