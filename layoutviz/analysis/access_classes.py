"""Sorts accesses by memory space, and by what happens to the value's width.

IR accesses never change width. A code generator fuses a neighbouring cast into them, so a class is a prediction.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from layoutviz.analysis.accesses import Reference
from layoutviz.analysis.effects import is_volatile
from layoutviz.analysis.origins import origins
from layoutviz.analysis.spaces import stated_space
from layoutviz.analysis.threads import thread_call_of
from layoutviz.ir.instructions import CALLS, POINTER_CASTS, Instruction
from layoutviz.ir.module import GlobalVariable, Module
from layoutviz.ir.types import FloatType, IntType, PointerType, Type, VectorType, lane_type
from layoutviz.ir.values import ConstantExpr, ConstantInt, GlobalRef, Value
from layoutviz.targets.instruction_set import Space, instruction_set_of

MemorySpace = Space | Literal["constant pool", "unknown"]
UNDECIDED = ("generic", "unknown")
TRUNCATING = "truncating store"
OUTSIDE_THE_CLASSES = ("atomic update", "lock", "memory intrinsic")
_WIDENING = {"sext": "sext load", "zext": "zext load", "fpext": "anyext load"}
_NARROWING = ("trunc", "fptrunc")
_IGNORE_UPPER_BITS = frozenset(("add", "sub", "mul", "and", "or", "xor", "store", "phi", "freeze"))


@dataclass(frozen=True)
class AccessClass:
    """What kind of instruction an access will become: its memory space, and how it changes its value's width."""

    space: MemorySpace
    operation: str  # such as `sext load`, or one of OUTSIDE_THE_CLASSES
    is_store: bool
    memory_type: str | None = None  # such as `v4i8`
    address_bits: int | None = None
    address_pattern: str | None = None
    volatile: bool = False
    atomic: bool = False
    by_register_width: bool = False  # the IR has no cast; the type is narrower than the target's registers

    @property
    def name(self) -> str:
        """The class in words, such as `global sext load`. Only truncating stores are told apart by type."""
        name = f"{self.space} {self.operation}"
        return f"{name} {self.memory_type}" if self.operation == TRUNCATING else name

    @property
    def selectors(self) -> set[str]:
        """The texts that choose this class in a filter."""
        kinds = self.operation, "store" if self.is_store else "load"
        return {self.name, self.space, *kinds, *(f"{self.space} {kind}" for kind in kinds)}


def classify(
    module: Module,
    access: Instruction,
    reference: Reference,
    users: Mapping[Value, Sequence[Instruction]],
    register_bits: int | None = None,
) -> AccessClass:
    """Returns the class of one of an instruction's `references`.

    With `register_bits`, an access that is narrower than a register counts as extending or truncating even where the IR
    has no cast.
    """
    pointer, type_ = access.operands[reference.pointer], reference.type
    by_width = False
    if access.opcode in ("load", "store"):
        operation = _fused(access, users)
        if register_bits and operation.startswith("plain") and _is_narrower(module, access, register_bits):
            if reference.is_store:
                operation, by_width = TRUNCATING, True
            elif _needs_no_upper_bits(access, users.get(access, ())):
                operation, by_width = "anyext load", True
    elif thread_call_of(module, access):
        operation = "lock"
    else:
        operation = "memory intrinsic" if access.opcode in CALLS else "atomic update"
    return AccessClass(
        memory_space(module, pointer),
        operation,
        reference.is_store,
        _type_name(module, type_) if type_ else None,
        module.data_layout.bits(lane_type(pointer.type)),
        _address_pattern(pointer),
        is_volatile(access) or (access.opcode not in CALLS and "volatile " in (access.syntax or "")),
        access.opcode in ("atomicrmw", "cmpxchg") or "atomic" in access.flags or bool(access.predicate),
        by_width,
    )


def _fused(access: Instruction, users: Mapping[Value, Sequence[Instruction]]) -> str:
    """Returns the operation that results once a cast next to the load or store is fused into it."""
    if access.opcode == "store":
        value = access.operands[0]
        narrows = isinstance(value, Instruction) and value.opcode in _NARROWING and not _undoes_widening(value)
        return TRUNCATING if narrows else "plain store"
    readers = users.get(access, ())
    if len(readers) != 1:
        return "plain load"
    later = users.get(readers[0])
    if later and all(map(_undoes_widening, later)):
        return "plain load"
    return _WIDENING.get(readers[0].opcode, "plain load")


def _undoes_widening(cast: Instruction) -> bool:
    """Whether the cast narrows a widened value back to its old type, so that a compiler drops both casts."""
    wide = cast.operands[0] if cast.opcode in _NARROWING else None
    return isinstance(wide, Instruction) and wide.opcode in _WIDENING and wide.operands[0].type == cast.type


def _is_narrower(module: Module, access: Instruction, register_bits: int) -> bool:
    type_ = access.accessed_type
    is_number = isinstance(lane_type(type_), IntType | FloatType) and not getattr(type_, "scalable", False)
    return is_number and module.data_layout.bits(type_) < register_bits


def _needs_no_upper_bits(load: Instruction, users: Sequence[Instruction]) -> bool:
    def ignores_them(user: Instruction) -> bool:
        deciding = {"shl": 1, "select": 0}.get(user.opcode)  # a shift's amount and a condition count in full
        return user.opcode in _IGNORE_UPPER_BITS if deciding is None else user.operands[deciding] is not load

    return isinstance(lane_type(load.type), IntType) and bool(users) and all(map(ignores_them, users))


def _type_name(module: Module, type_: Type) -> str:
    """Returns the type as a code generator spells it, such as `v4i8`. A pointer is an integer."""
    if isinstance(type_, VectorType):
        return f"{'nxv' if type_.scalable else 'v'}{type_.count}{_type_name(module, type_.element)}"
    if isinstance(type_, FloatType):
        return {"bfloat": "bf16", "ppc_fp128": "ppcf128"}.get(type_.name, f"f{type_.bits}")
    return f"i{module.data_layout.bits(type_)}" if isinstance(type_, IntType | PointerType) else "aggregate"


def _address_pattern(pointer: Value) -> str:
    """Returns the form of the address: `stack slot`, `symbol`, `base` or `base + offset`."""
    while isinstance(pointer, Instruction | ConstantExpr):
        if pointer.opcode == "alloca":
            return "stack slot"
        is_step = pointer.opcode == "getelementptr"
        moves = is_step and any(not isinstance(index, ConstantInt) or index.value for index in pointer.operands[1:])
        if moves or pointer.opcode == "add":
            return "base + offset"
        if not is_step and pointer.opcode not in POINTER_CASTS:
            break
        pointer = pointer.operands[0]
    return "symbol" if isinstance(pointer, GlobalRef) else "base"


def memory_space(module: Module, pointer: Value) -> MemorySpace:
    """Returns the space that the pointer's type states. Where that is generic, it is the one its origins agree on."""
    variables = [_variable(module, origin) for origin in origins(pointer)]
    if variables and all(variable and _is_literal(variable) for variable in variables):
        return "constant pool"

    def evident_space(value: Value) -> MemorySpace:
        if variable := _variable(module, value):
            return variable_space(module, variable)
        if isinstance(value, Instruction) and value.opcode == "alloca":
            return "private"
        return stated_space(module, value.type) if isinstance(lane_type(value.type), PointerType) else "generic"

    sources = origins(pointer, stop_at=lambda value: evident_space(value) != "generic")
    # A CPU has no numbering of its own, and no generic space: all its memory is flat.
    is_flat = instruction_set_of(module.triple).address_spaces == instruction_set_of("").address_spaces
    return agreed_space(set(map(evident_space, sources))) or ("unknown" if is_flat else "generic")


def agreed_space(spaces: set[MemorySpace]) -> MemorySpace | None:
    """Returns the one definite space that all of `spaces` mean, or None."""
    if spaces == {"constant", "constant pool"}:
        return "constant"
    return next(iter(spaces)) if len(spaces) == 1 and spaces.isdisjoint(UNDECIDED) else None


def variable_space(module: Module, variable: GlobalVariable) -> MemorySpace:
    """Returns the space in which a global variable lies."""
    if _is_literal(variable):
        return "constant pool"
    if (stated := stated_space(module, variable.address.type)) != "generic":
        return stated
    return "constant" if variable.constant else "global"


def _variable(module: Module, value: Value) -> GlobalVariable | None:
    return module.globals.get(module.aliases.get(value.name, value.name)) if isinstance(value, GlobalRef) else None


def _is_literal(variable: GlobalVariable) -> bool:
    """Whether it is a constant without a name of its own, which is the nearest that IR has to a constant pool."""
    return variable.constant and {"private", "unnamed_addr"} <= set(variable.prefix.split())
