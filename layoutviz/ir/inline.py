"""Replaces calls with their callees' bodies. It keeps every access, in order."""

from __future__ import annotations

from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module, copy_blocks
from layoutviz.ir.types import VOID
from layoutviz.ir.values import Value, poison

_MOST_INSTRUCTIONS = 20_000
_PORTABLE_METADATA = frozenset(("tbaa", "range", "nonnull", "noundef"))  # the rest may hold only for one call


def inline_calls(module: Module, function: Function) -> int:
    """Inlines what it can, at every depth, and returns how many calls that was."""
    size, count = sum(1 for _ in function.instructions()), 0
    pending = list(function.instructions())
    while pending:
        call = pending.pop()
        callee = module.definition(call.callee)
        if callee and _can_inline(module, call, callee):
            if (size := size + sum(1 for _ in callee.instructions())) > _MOST_INSTRUCTIONS:
                break
            pending += _inline(function, call, callee)
            count += 1
    return count


def _can_inline(module: Module, call: Instruction, callee: Function) -> bool:
    if call.opcode != "call" or callee.variadic or callee.prefix.startswith("weak ") or "personality" in callee.suffix:
        return False
    if "byval(" in (call.syntax or "") or [a.type for a in callee.arguments] != [v.type for v in call.operands[1:]]:
        return False
    own = list(callee.instructions())
    if any(
        i.opcode == "indirectbr" or (i.opcode == "alloca" and (i.operands or i.block is not callee.blocks[0]))
        for i in own
    ):
        return False
    return not any(i.callee == callee.name for reached in module.reachable_from(callee) for i in reached.instructions())


def _inline(function: Function, call: Instruction, callee: Function) -> list[Instruction]:
    before, rest = call.block, Block("")
    position = before.instructions.index(call)
    for instruction in before.instructions[position:]:
        rest.append(instruction)
    del before.instructions[position:]
    for successor in rest.successors:
        for phi in successor.phis:
            phi.targets = [rest if source is before else source for source in phi.targets]
    blocks, _ = copy_blocks(callee.blocks, dict(zip(callee.arguments, call.operands[1:], strict=True)))
    Builder(before).jump(blocks[0])
    added = [instruction for block in blocks for instruction in block.instructions]
    results: list[tuple[Value, Block]] = []
    for block in blocks:
        block.name = "" if block.name.isdigit() else block.name
    for instruction in added:
        instruction.name, instruction.debug_records = "" if instruction.name.isdigit() else instruction.name, []
        instruction.metadata = {kind: node for kind, node in instruction.metadata.items() if kind in _PORTABLE_METADATA}
        instruction.metadata |= {"dbg": call.metadata["dbg"]} if "dbg" in call.metadata else {}
        if instruction.syntax:  # it may now be handed the caller's stack
            instruction.syntax = instruction.syntax.removeprefix("tail ").removeprefix("musttail ")
        if instruction.opcode == "alloca":
            instruction.block.instructions.remove(instruction)
            function.blocks[0].insert(0, instruction)
        elif instruction.opcode == "ret":
            results += [(value, instruction.block) for value in instruction.operands]
            instruction.opcode, instruction.operands, instruction.targets = "br", [], [rest]
    at = function.blocks.index(before) + 1
    function.blocks[at:at] = [*blocks, rest]
    if call.type != VOID:
        sole = results[0][0] if results else poison(call.type)
        function.replace_uses({call: Builder(rest).phi(call.type, results) if len(results) > 1 else sole})
    function.erase([call])
    return added
