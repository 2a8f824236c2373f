"""Which instructions touch memory, and how."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from layoutviz.analysis.library import is_called_as_declared_in_c
from layoutviz.ir.instructions import CALLS, Instruction
from layoutviz.ir.types import PointerType, Type

_BULK = re.compile(r"llvm\.mem(set|cpy|move)\..*|mem(set|cpy|move)|__mem(set|cpy|move)_chk")
_MASKED = re.compile(r"llvm\.masked\.(load|store|gather|scatter|expandload|compressstore)\..*")
_MARKERS = re.compile(
    r"llvm\.(lifetime|dbg|assume|experimental\.noalias|invariant|prefetch|stack(save|restore)|donothing|sideeffect"
    r"|pseudoprobe|fake\.use|(var|ptr)\.annotation).*"
)
_PACKETS = ("llvm.amdgcn.dispatch.ptr", "llvm.amdgcn.implicitarg.ptr")
_CONSTANT_POINTER = PointerType(4)
MATRIX_ROWS = "layoutviz.matrix_rows"  # the metadata on a load or store that stands for `ldmatrix` or `stmatrix`


@dataclass(frozen=True, slots=True)
class Reference:
    """One read or write that an instruction makes. The numbers are positions among its operands."""

    is_store: bool
    pointer: int  # the position of the address
    type: Type | None = None  # None for a bulk operation, whose size is the `length` operand
    length: int | None = None
    mask: int | None = None  # of a masked access
    compressed: bool = False  # the active lanes lie side by side in memory


def references(instruction: Instruction) -> list[Reference]:
    """Returns the instruction's reads and writes, in the order in which they happen.

    It goes by the callee's name and types alone, so a module's own function called `memcpy` counts too.
    """
    opcode = instruction.opcode
    if opcode in ("load", "store"):
        if packet_read(instruction):
            return []
        return [Reference(opcode == "store", 1 if opcode == "store" else 0, instruction.accessed_type)]
    if is_atomic_update(instruction):
        return [Reference(is_store, 0, instruction.accessed_type) for is_store in (False, True)]
    if opcode not in CALLS:
        return []
    kind = memory_call(instruction.callee or "")
    if kind in ("set", "cpy", "move"):
        if not is_called_as_declared_in_c(instruction):
            return []
        write = Reference(True, 1, length=3)
        return [write] if kind == "set" else [Reference(False, 2, length=3), write]
    if kind in ("load", "gather", "expandload"):
        return [Reference(False, 1, instruction.type, mask=2, compressed=kind == "expandload")]
    if kind:
        return [Reference(True, 2, instruction.operands[1].type, mask=3, compressed=kind == "compressstore")]
    return []


def is_atomic_update(instruction: Instruction) -> bool:
    return instruction.opcode in ("atomicrmw", "cmpxchg")


def moves_matrix_rows(instruction: Instruction) -> bool:
    """Whether it stands for `ldmatrix` or `stmatrix`. Such an access is never merged or split."""
    return MATRIX_ROWS in instruction.metadata


def packet_read(instruction: Instruction) -> str | None:
    """Returns the intrinsic that gave the pointer, if this loads a launch's sizes from AMD's dispatch packet.

    Such a load does not count as an access.
    """
    pointer = instruction.operands[0] if instruction.opcode == "load" else None
    while isinstance(pointer, Instruction) and pointer.type == _CONSTANT_POINTER:
        if pointer.opcode not in ("getelementptr", "bitcast"):
            return pointer.callee if pointer.callee in _PACKETS else None
        pointer = pointer.operands[0]
    return None


@lru_cache(maxsize=4096)
def memory_call(callee: str) -> str:
    """Returns `set`, `cpy` or `move` for a bulk operation, the kind of a masked one such as `gather`, or else ""."""
    match = _BULK.fullmatch(callee) or _MASKED.fullmatch(callee)
    return match[match.lastindex or 0] if match else ""


def is_marker(instruction: Instruction) -> bool:
    """Whether it is a call that only tells the compiler something, such as `llvm.assume`."""
    return bool(_MARKERS.fullmatch(instruction.callee or ""))
