"""Keeps the optimiser from deleting work whose result nothing uses. In a spec that is often all the work."""

from __future__ import annotations

from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import PURE, Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module, reachable
from layoutviz.ir.values import ConstantWord


def keep_unused_results(module: Module) -> None:
    """Stores each unused running value, such as a sum, in a new variable, and makes other unused loads volatile.

    The optimiser moves such a store out of its loops, so they stay as they would be if the sum were returned.
    """
    for function in module.functions.values():
        used = _used(function)
        unused_phis = [phi for block in function.blocks for phi in block.phis if phi not in used]
        for phi in unused_phis:
            for block in phi.targets:
                value = phi.incoming(block)
                if isinstance(value, Instruction) and value not in used and value.opcode != "phi":
                    name = f"lv.kept{len(module.globals)}"
                    module.globals[name] = GlobalVariable(name, value.type, ConstantWord(value.type, "zeroinitializer"))
                    Builder.before(block.terminator).store(value, module.globals[name].address, 1)
                    used = _used(function)
        for load in function.instructions():
            if load.opcode == "load" and load not in used:
                load.flags = ("volatile",)


def _used(function: Function) -> set[Instruction]:
    """Returns the instructions that have an effect, and those whose values these need."""

    def has_effect(instruction: Instruction) -> bool:
        is_arithmetic = (instruction.callee or "").startswith("llvm.") and instruction.type != t.VOID
        return not (instruction.opcode in PURE or instruction.opcode == "load" or is_arithmetic)

    def operands(instruction: Instruction) -> list[Instruction]:
        return [operand for operand in instruction.operands if isinstance(operand, Instruction)]

    return reachable(filter(has_effect, function.instructions()), operands)
