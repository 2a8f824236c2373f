"""What an instruction may do to memory, as far as its kind and attributes tell."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from layoutviz.analysis.accesses import is_marker, is_maths_call, references
from layoutviz.ir.instructions import PURE, Instruction
from layoutviz.ir.module import Module
from layoutviz.ir.types import PointerType, lane_type
from layoutviz.ir.values import ConstantInt, Value

# pointer: bytes at or near one pointer. visible: whatever other code has the address of. threads: it synchronises,
# so other threads' accesses take effect here. control: what follows it may never run.
Reach = Literal["pointer", "errno", "visible", "threads", "control"]
_ORDERED = re.compile(r"\b(acquire|release|acq_rel|seq_cst)\b")
_SYNCHRONISES = re.compile(r"barrier|fence|\.bar\.|__syncthreads")
_BOUNDS_A_LIFE = ("llvm.lifetime", "llvm.invariant")


@dataclass(frozen=True, slots=True)
class Effect:
    reach: Reach
    writes: bool = True
    pointer: Value | None = None
    size: int | None = None  # bytes from `pointer` on; None: any bytes of its object


def effects(instruction: Instruction, module: Module) -> list[Effect]:
    opcode = instruction.opcode
    if opcode in PURE or opcode == "alloca":
        return []
    if opcode == "fence":
        return [Effect("threads")]
    if opcode in ("load", "store", "atomicrmw", "cmpxchg"):
        ordering = instruction.syntax or instruction.predicate
        found = _referenced(instruction, module) + [Effect("threads")] * bool(_ORDERED.search(ordering))
        return found + [Effect("control")] * (opcode == "store" and "volatile" in instruction.flags)  # it may halt
    return _of_call(instruction, module) if opcode == "call" else [Effect("control")]


def _referenced(instruction: Instruction, module: Module) -> list[Effect]:
    found = []
    for reference in references(instruction):
        size, pointer = None, instruction.operands[reference.pointer]
        if reference.length is not None:
            length = instruction.operands[reference.length]
            size = length.value if isinstance(length, ConstantInt) and length.value >= 0 else None
        elif reference.type and isinstance(pointer.type, PointerType) and "vscale" not in str(reference.type):
            size = module.data_layout.store_size(reference.type)
        # Another thread or a device may write what an atomic or volatile load reads.
        found.append(Effect("pointer", reference.is_store or bool(instruction.flags), pointer, size))
    return found


def _of_call(call: Instruction, module: Module) -> list[Effect]:
    name = call.callee or ""
    pointers = [value for value in call.operands[1:] if isinstance(lane_type(value.type), PointerType)]
    if is_marker(call):
        if name.startswith("llvm.stack"):
            return [Effect("control")]
        return [Effect("pointer", True, pointer) for pointer in pointers if name.startswith(_BOUNDS_A_LIFE)]
    is_library = not module.definition(name)
    if is_library and references(call) and not name.endswith("_chk"):
        return _referenced(call, module)
    attributes = module.call_attributes(call)
    words, is_maths = set(attributes.split()), is_library and is_maths_call(call)
    if is_maths:
        return [Effect("errno")] * ("write" in _allowed(attributes, "errnomem"))
    of_arguments, of_others = _allowed(attributes, "argmem"), _allowed(attributes, "")
    of_arguments |= {"read"} if "byval(" in (call.syntax or "") else set()  # the call itself makes the copy
    found = [Effect("pointer", "write" in of_arguments, pointer) for pointer in pointers if of_arguments]
    found += [Effect("visible", "write" in of_others)] * bool(of_others)
    found += [Effect("errno")] * ("write" in _allowed(attributes, "errnomem"))
    may_synchronise = "nosync" not in words and ("write" in of_others or ("convergent" in words and bool(found)))
    if may_synchronise or (is_library and _SYNCHRONISES.search(name)):
        found.append(Effect("threads"))
    return found + [Effect("control")] * (not {"willreturn", "nounwind"} <= words)


def _allowed(attributes: str, location: str) -> set[str]:
    """Which of `read` and `write` every `memory(…)` attribute allows at a location; "" stands for all the rest."""
    allowed = {"read", "write"}
    for listed in re.findall(r"\bmemory\(([^)]*)\)", attributes):
        stated = {place: how for place, _, how in (part.rpartition(": ") for part in listed.split(", "))}
        allowed = {how for how in allowed if how in stated.get(location, stated.get("", "none"))}
    return allowed
