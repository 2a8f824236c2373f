"""How many registers a loop keeps busy with integers and pointers."""

from __future__ import annotations

from layoutviz.analysis.loops import ControlFlow
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.types import IntType, PointerType
from layoutviz.ir.values import Constant, GlobalRef, Value
from layoutviz.targets.instruction_set import AccessKind, Address, InstructionSet


def live_registers(flow: ControlFlow[Block], layout: DataLayout, machine: InstructionSet) -> dict[Block, int]:
    """For each loop's header: the most registers that the values used in the loop hold at once.

    Values that only pass through the loop are left out, since a compiler can park them in memory at no cost to it.
    """

    folds_symbols = machine.mode_cost(Address(has_symbol=True), AccessKind(1)) is not None

    def registers(value: Value) -> int:
        if not isinstance(value.type, IntType | PointerType):
            return 0
        if isinstance(value, Constant) and (folds_symbols or not isinstance(value, GlobalRef)):
            return 0
        is_free = layout.bits(value.type) == 1 or (isinstance(value, Instruction) and value.opcode == "alloca")
        return 0 if is_free else -(-layout.bits(value.type) // machine.register_bits)

    found = {}
    for loop in flow.loops:
        live_in: dict[Block, set[Value]] = {block: set() for block in loop.blocks}
        most, changed = 0, True
        while changed:
            changed = False
            for block in sorted(loop.blocks, key=flow.rank.__getitem__, reverse=True):
                live: set[Value] = set()
                for successor in loop.blocks.intersection(block.successors):
                    live |= live_in[successor] | {phi.incoming(block) for phi in successor.phis}
                held = sum(map(registers, live))
                for instruction in reversed(block.instructions[len(block.phis) :]):
                    most, read = max(most, held), set(instruction.operands[bool(instruction.callee) :]) - live
                    held += sum(map(registers, read)) - registers(instruction) * (instruction in live)
                    live = (live | read) - {instruction}
                most, live = max(most, held), live.difference(block.phis)
                changed |= live != live_in[block]
                live_in[block] = live
        found[loop.header] = most
    return found
