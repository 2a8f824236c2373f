"""What an instruction may do besides giving its result, and so where it may be moved, copied or dropped.

The answers follow from attributes as LLVM's Language Reference defines them. Names count only for intrinsics, and
for what `library` confirms to be a function of the C library or a GPU's built-in.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from layoutviz.analysis.accesses import is_marker, references
from layoutviz.analysis.library import is_complex_helper, is_device_arithmetic, is_maths_call, library_name
from layoutviz.ir.attributes import (
    Attributes,
    call_attributes,
    call_site_attributes,
    call_text,
    function_attributes,
    may_be_replaced,
    operand_bundles,
)
from layoutviz.ir.instructions import CALLS, PURE, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import PointerType, lane_type
from layoutviz.ir.values import ConstantInt, ConstantText, Value

# pointer: bytes at or near one pointer.
# errno: the C library's error number.
# visible: whatever other code has the address of.
# hidden: state that no load or store can reach, such as an allocator's. Accesses may pass it, but it has an order.
# threads: it synchronises, so other threads' accesses take effect here.
# control: what follows it may never run.
Reach = Literal["pointer", "errno", "visible", "hidden", "threads", "control"]

_ORDERED = re.compile(r"\b(acquire|release|acq_rel|seq_cst)\b")
_BARRIER = re.compile(
    r"llvm\.(?!arithmetic\.fence).*(barrier|fence|\.bar\.|membar).*"
    r"|_Z\d+((work_group_|sub_group_)?barrier|__spirv_ControlBarrier)[ji].*"
)
_BOUNDS_A_LIFE = ("llvm.lifetime", "llvm.invariant")
_HARMLESS_BUNDLES = frozenset(("convergencectrl", "funclet", "kcfi", "ptrauth"))
# LLVM gives each intrinsic its attributes as it reads a module. Those that a spec or a pass declares have none yet.
_ARITHMETIC_INTRINSIC = re.compile(
    r"llvm\.([su]m(in|ax)|f?abs|m(in|ax)(num|imum)|fmuladd|fma|sqrt|exp|log|sin|cos|pow|floor|ceil|rint|ctlz|ctpop"
    r"|vscale|fpto[su]i\.sat)\..*"
)
_DIVISIONS = ("sdiv", "udiv", "srem", "urem")


@dataclass(frozen=True, slots=True)
class Effect:
    """One thing that an instruction may read, write or bring about; see `Reach`."""

    reach: Reach
    writes: bool = True
    pointer: Value | None = None
    size: int | None = None  # bytes from `pointer` on; None: any bytes of its object


def effects(instruction: Instruction, module: Module) -> list[Effect]:
    """Returns all that the instruction may do besides giving its result. For plain arithmetic that is nothing."""
    opcode = instruction.opcode
    if opcode in PURE or opcode == "alloca":
        return []
    if opcode == "fence":
        return [Effect("threads")]
    if opcode in ("load", "store", "atomicrmw", "cmpxchg"):
        accesses = _referenced(instruction, module)
        if _ORDERED.search(instruction.syntax or instruction.predicate):
            accesses.append(Effect("threads"))
        if opcode != "load" and "volatile" in instruction.flags:  # it may halt the machine
            accesses.append(Effect("control"))
        return accesses
    return _of_call(instruction, module) if opcode == "call" else [Effect("control")]


def is_plain_arithmetic(instruction: Instruction) -> bool:
    """Whether its kind alone shows that it only computes its result. A division may still trap."""
    if instruction.opcode == "call":
        return bool(_ARITHMETIC_INTRINSIC.fullmatch(instruction.callee or ""))
    return instruction.opcode in PURE


def can_speculate(instruction: Instruction) -> bool:
    """Whether it may run where the program would not have run it: it has no effect, and no operands make it trap."""
    if instruction.opcode in _DIVISIONS:
        divisor = instruction.operands[1]
        return isinstance(divisor, ConstantInt) and divisor.value > 0
    # `noundef` turns a poison operand, which is harmless while nothing uses it, into undefined behaviour.
    return is_plain_arithmetic(instruction) and "noundef" not in (instruction.syntax or "")


def may_be_poison(value: Value, depth: int = 8) -> bool:
    """Whether arithmetic that is not always defined, such as a shift by too many bits, may have made the value.

    A program may compute such a value and never use it. A branch on it is undefined behaviour.
    """
    if not isinstance(value, Instruction) or value.opcode in ("phi", "freeze") or not is_plain_arithmetic(value):
        return False
    if value.opcode in ("shl", "lshr", "ashr") and not isinstance(value.operands[1], ConstantInt):
        return True
    if value.flags or value.opcode in ("fptosi", "fptoui") or (value.callee or "").startswith("llvm.abs"):
        return True
    return depth == 0 or any(may_be_poison(operand, depth - 1) for operand in value.operands)


def always_continues(instruction: Instruction, module: Module) -> bool:
    """Whether the next instruction is sure to run. A call may instead exit, throw or never return."""
    return all(effect.reach != "control" for effect in effects(instruction, module))


def is_barrier(instruction: Instruction) -> bool:
    """Whether it calls a GPU built-in that makes work-items wait for each other, or orders their accesses."""
    return bool(_BARRIER.fullmatch(instruction.callee or ""))


def is_bulk_access(call: Instruction, module: Module) -> bool:
    """Whether `references` describes all that the call does: a masked access, or the real `memcpy` or the like."""
    name = call.callee or ""
    is_known = name.startswith("llvm.") or (bool(library_name(module, call)) and not name.endswith("_chk"))
    return is_known and bool(references(call))


def why_not_copyable(instruction: Instruction, module: Module) -> str:
    """Says why the instruction must stay in one place and under the same branches, as a clause that follows its name.

    Returns "" if a pass may copy it, or change the loops round it, as far as its `effects` allow.
    """
    if instruction.opcode not in CALLS:
        return ""
    attributes = call_attributes(module, instruction)
    if is_barrier(instruction) or _is_convergent(instruction, module, set()):
        return "must be reached by the same lanes together"
    if "noduplicate" in attributes:
        return "must not be copied"
    return "may return twice" if "returns_twice" in attributes else ""


def _is_convergent(call: Instruction, module: Module, seen: set[Function]) -> bool:
    """Whether work-items must reach the call together.

    GPU compilers mark every call convergent until they have seen its callee, so this looks at the callee.
    """
    if "convergent" not in call_attributes(module, call) or is_device_arithmetic(module, call):
        return False
    callee = module.definition(call.callee)
    if callee is None or may_be_replaced(module, call.callee or ""):
        return not is_plain_arithmetic(call)
    if callee in seen:
        return False
    seen.add(callee)
    return any(_is_convergent(inner, module, seen) for inner in callee.instructions() if inner.opcode in CALLS)


def _referenced(instruction: Instruction, module: Module) -> list[Effect]:
    accesses = []
    for reference in references(instruction):
        size, pointer = None, instruction.operands[reference.pointer]
        if reference.length is not None:
            length = instruction.operands[reference.length]
            size = length.value if isinstance(length, ConstantInt) and length.value >= 0 else None
        elif reference.type and isinstance(pointer.type, PointerType) and "vscale" not in str(reference.type):
            size = module.data_layout.store_size(reference.type)
        # Another thread or a device may write what an atomic or volatile load reads.
        accesses.append(Effect("pointer", reference.is_store or bool(instruction.flags), pointer, size))
    return accesses


def is_volatile(instruction: Instruction) -> bool:
    """Whether it is a volatile access, or a volatile `llvm.memcpy` or the like."""
    if (instruction.callee or "").startswith("llvm.mem") and references(instruction):
        return str(instruction.operands[-1]) == "true"
    return "volatile" in instruction.flags


def _of_call(call: Instruction, module: Module) -> list[Effect]:
    name = call.callee or ""
    if is_plain_arithmetic(call) or is_device_arithmetic(module, call):
        return []
    if is_marker(call):
        if name.startswith("llvm.stack"):
            return [Effect("control")]
        return [Effect("pointer", True, pointer) for pointer in _pointers(call) if name.startswith(_BOUNDS_A_LIFE)]
    if is_bulk_access(call, module):
        return [*_referenced(call, module), Effect("control")] if is_volatile(call) else _referenced(call, module)
    attributes = call_attributes(module, call)
    if _only_sets_errno(call, module, attributes):
        sets_errno = "write" in _allowed(call, module, "errnomem") and not is_complex_helper(module, call)
        return [Effect("errno")] if sets_errno else []
    return _by_attributes(call, module, attributes)


def _only_sets_errno(call: Instruction, module: Module, attributes: Attributes) -> bool:
    """Whether it calls a maths function whose only effect is on `errno`.

    Older compilers say only that such a function "writes memory". `lgamma` does more: it sets `signgam`.
    """
    if {"nobuiltin", "strictfp"}.intersection(attributes) or operand_bundles(call):
        return False
    return is_maths_call(module, call) and "lgamma" not in (call.callee or "") and not _pointers(call)


def _by_attributes(call: Instruction, module: Module, attributes: Attributes) -> list[Effect]:
    """Returns every effect that the call's attributes do not rule out."""
    possible = []
    through_arguments = _allowed(call, module, "argmem")
    if any("byval(" in argument for argument in call_text(call).arguments):  # the call itself makes the copy
        through_arguments.add("read")
    if through_arguments:
        possible += [Effect("pointer", "write" in through_arguments, pointer) for pointer in _pointers(call)]
    if elsewhere := _allowed(call, module, ""):
        possible.append(Effect("visible", "write" in elsewhere))
    if errno := _allowed(call, module, "errnomem"):
        possible.append(Effect("errno", "write" in errno))
    hidden = _allowed(call, module, "inaccessiblemem")
    if "allockind" in attributes or _gives_new_object(call) or _is_volatile_assembly(call):
        hidden.add("write")
    if hidden:
        possible.append(Effect("hidden", "write" in hidden))
    may_synchronise = "write" in elsewhere or (bool(possible) and "convergent" in attributes)
    if is_barrier(call) or (may_synchronise and "nosync" not in attributes):
        possible.append(Effect("threads"))
    if "willreturn" not in attributes or "nounwind" not in attributes or "returns_twice" in attributes:
        possible.append(Effect("control"))
    return possible


def _pointers(call: Instruction) -> list[Value]:
    return [value for value in call.operands[1:] if isinstance(lane_type(value.type), PointerType)]


def _gives_new_object(call: Instruction) -> bool:
    return "noalias" in call_text(call).head.split()


def _is_volatile_assembly(call: Instruction) -> bool:
    callee = call.operands[0]
    return isinstance(callee, ConstantText) and "sideeffect" in callee.text.partition('"')[0]


def _allowed(call: Instruction, module: Module, location: str) -> set[str]:
    """Returns which of `read` and `write` the call may do at a location of `memory(…)`; "" stands for all the rest."""
    sources = [call_site_attributes(module, call)]
    callee = module.functions.get(call.callee or "")
    if callee and _HARMLESS_BUNDLES.issuperset(operand_bundles(call)):  # a bundle may add effects to the callee's
        sources.append(function_attributes(module, callee))
    allowed = {"read", "write"}
    for attributes in sources:
        if "memory" in attributes:
            parts = (part.rpartition(": ") for part in attributes["memory"].split(", "))
            stated = {place: how for place, _, how in parts}
            allowed = {how for how in allowed if how in stated.get(location, stated.get("", "none"))}
    return allowed


def touches_only_hidden_state(call: Instruction, module: Module) -> bool:
    """Whether its attributes rule out any access to the program's own objects."""
    return not (_allowed(call, module, "argmem") or _allowed(call, module, ""))
