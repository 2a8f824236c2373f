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


@dataclass(frozen=True, slots=True)
class Reference:
    """One read or write that an instruction makes. The numbers are positions among its operands."""

    is_store: bool
    pointer: int
    type: Type | None = None  # None for a bulk operation, whose size is the `length` operand
    length: int | None = None
    mask: int | None = None
    compressed: bool = False  # the active lanes lie side by side in memory


def references(instruction: Instruction) -> list[Reference]:
    """In the order in which they happen. A function that the module defines may only share the name of `memcpy`."""
    opcode = instruction.opcode
    if opcode in ("load", "store"):
        if packet_read(instruction):
            return []
        return [Reference(opcode == "store", int(opcode == "store"), instruction.accessed_type)]
    if opcode in ("atomicrmw", "cmpxchg"):
        return [Reference(is_store, 0, instruction.accessed_type) for is_store in (False, True)]
    if opcode not in CALLS:
        return []
    kind = memory_call(instruction.callee or "")
    if kind in ("set", "cpy", "move"):
        if not is_called_as_declared_in_c(instruction):
            return []
        return [Reference(False, 2, length=3)] * (kind != "set") + [Reference(True, 1, length=3)]
    if kind in ("load", "gather", "expandload"):
        return [Reference(False, 1, instruction.type, mask=2, compressed=kind == "expandload")]
    if kind:
        return [Reference(True, 2, instruction.operands[1].type, mask=3, compressed=kind == "compressstore")]
    return []


def packet_read(instruction: Instruction) -> str | None:
    """AMD's code loads its launch's sizes from a packet, which is no access. Gives the packet's intrinsic."""
    pointer = instruction.operands[0] if instruction.opcode == "load" else None
    while isinstance(pointer, Instruction) and pointer.type == _CONSTANT_POINTER:
        if pointer.opcode not in ("getelementptr", "bitcast"):
            return pointer.callee if pointer.callee in _PACKETS else None
        pointer = pointer.operands[0]
    return None


@lru_cache(maxsize=4096)
def memory_call(callee: str) -> str:
    """`set`, `cpy` or `move` for a bulk operation, the kind of a masked one, else ""."""
    found = _BULK.fullmatch(callee) or _MASKED.fullmatch(callee)
    return found[found.lastindex or 0] if found else ""


def is_marker(instruction: Instruction) -> bool:
    """A call that only tells the compiler something."""
    return bool(_MARKERS.fullmatch(instruction.callee or ""))
