"""Recognises pairs of pointers that bound one buffer, such as a `std::vector`'s begin and end.

Taken for two objects, they would make a loop run from one to the other.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from layoutviz.analysis.accesses import references
from layoutviz.analysis.origins import origins
from layoutviz.analysis.threads import FIRST_CAPTURED
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import PointerType
from layoutviz.ir.values import ConstantInt, Value


@dataclass(frozen=True)
class RangeTest:
    """An instruction that compares or subtracts two pointers which may be the ends of one buffer."""

    element_bytes: int | None  # known where the code divides the distance by it
    compares: bool = False  # else it subtracts
    is_proof: bool = False  # only the two ends of one buffer are tested like this; two buffers may be, for overlap


class RangeTests:
    """Finds the range tests in one function."""

    def __init__(self, function: Function) -> None:
        self.function = function

    @cached_property
    def _users(self) -> defaultdict[Value, list[Instruction]]:
        return self.function.users()

    @cached_property
    def _dereferenced(self) -> set[Value]:
        pointers = {
            instruction.operands[reference.pointer]
            for instruction in self.function.instructions()
            for reference in references(instruction)
        }
        return set().union(*map(origins, pointers))

    @cached_property
    def _shared_with_regions(self) -> set[Value]:
        """The pointers that parallel regions get, directly or in a stack slot. Those would use them."""
        instructions = list(self.function.instructions())
        forks = (call for call in instructions if call.callee == "__kmpc_fork_call")
        shared = {value for call in forks for value in call.operands[FIRST_CAPTURED:]}
        stored = {store.operands[0] for store in instructions if store.opcode == "store" and store.pointer in shared}
        loaded = {load for load in instructions if load.opcode == "load" and load.pointer in shared}
        return set().union(*map(origins, shared | stored | loaded))

    def at(self, instruction: Instruction) -> RangeTest | None:
        """Returns the range test that the instruction makes, if it is one."""
        operands = instruction.operands
        compares = instruction.opcode == "icmp" and isinstance(operands[0].type, PointerType)
        subtracts = instruction.opcode == "sub" and all(map(_is_address, operands))
        if not (compares or subtracts):
            return None
        # A vectoriser's overlap checks, and `if (in == out)`, relate two pointers that are both in use.
        in_use = self._dereferenced | self._shared_with_regions if compares else self._dereferenced
        both_in_use = all(origins(_without_addend(operand)) & in_use for operand in operands)
        if both_in_use and not (compares and all(map(_walks, operands))):
            return None
        if subtracts:
            element_bytes = self._divisor(instruction)
            return RangeTest(element_bytes, is_proof=element_bytes is not None)
        return RangeTest(None, compares=True, is_proof=any(map(_walks, operands)))

    def _divisor(self, distance: Instruction, depth: int = 3) -> int | None:
        """Returns the constant that the code divides a distance by, which is the size of an element."""
        for user in self._users[distance]:
            if isinstance(by := user.operands[-1], ConstantInt) and user.opcode in ("ashr", "lshr", "sdiv", "udiv"):
                return max(by.value, 1) if user.opcode.endswith("div") else 1 << by.value % 32
            if depth and user.opcode in ("add", "freeze") and (divisor := self._divisor(user, depth - 1)):
                return divisor
        return None


def _without_addend(value: Value) -> Value:
    while isinstance(value, Instruction) and value.opcode == "add":
        value = next((operand for operand in value.operands if _is_address(operand)), value.operands[0])
    return value


def _is_address(value: Value) -> bool:
    value = _without_addend(value)
    return isinstance(value, Instruction) and value.opcode in ("ptrtoint", "ptrtoaddr")


def _walks(pointer: Value) -> bool:
    """Returns whether a loop moves this pointer by a constant. It may be the value before the step or after it."""
    if isinstance(pointer, Instruction) and pointer.opcode == "phi":
        return any(map(_is_step, pointer.operands))
    return _is_step(pointer)


def _is_step(value: Value) -> bool:
    if not (isinstance(value, Instruction) and value.opcode == "getelementptr"):
        return False
    phi, index = value.operands[0], value.operands[-1]
    is_phi = isinstance(phi, Instruction) and phi.opcode == "phi" and value in phi.operands
    return is_phi and isinstance(index, ConstantInt)
