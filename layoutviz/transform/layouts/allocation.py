"""The instructions that make and free objects, and the sizes that they are given."""

from __future__ import annotations

import re

from layoutviz.analysis.library import library_name
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module
from layoutviz.ir.values import ConstantInt, Value

_SIZE_OPERANDS = {r"malloc|valloc|calloc|_Zn[wa].*": 1, r"aligned_alloc|memalign": 2, r"posix_memalign": 3}
_RELEASE = re.compile(r"free|_Zd[la]Pv.*")
_SIZED_RELEASE = re.compile(r"_Zd[la]Pv[mjy].*")
_CLAIMED_BYTES = re.compile(r" ?\bdereferenceable(_or_null)?\(\d+\)")


def _size_slot(allocation: Instruction) -> int:
    """Returns which operand holds the size. That is 0 for an `alloca`, and for any call but of an allocator."""
    return next((slot for names, slot in _SIZE_OPERANDS.items() if re.fullmatch(names, allocation.callee or "")), 0)


def is_allocation(module: Module, instruction: Instruction) -> bool:
    return instruction.opcode == "alloca" or bool(_size_slot(instruction) and library_name(module, instruction))


def writes_new_pointer(module: Module, call: Instruction) -> bool:
    """Returns whether the call allocates, and stores the new address through its first argument."""
    return library_name(module, call) == "posix_memalign"


def is_release(module: Module, call: Instruction) -> bool:
    return bool(_RELEASE.fullmatch(library_name(module, call)))


def is_sized_release(call: Instruction) -> bool:
    """Returns whether a release takes the object's size, as its second argument."""
    return bool(_SIZED_RELEASE.fullmatch(call.callee or ""))


def size_factors(module: Module, allocation: Instruction) -> list[Value]:
    """Returns the values whose product is the bytes that an allocation asks for."""
    if allocation.element_type:
        return [*allocation.operands, ConstantInt(t.I64, module.data_layout.stride(allocation.element_type))]
    slot = _size_slot(allocation)
    return allocation.operands[slot : slot + 2] if allocation.callee == "calloc" else [allocation.operands[slot]]


def allocated_size(module: Module, allocation: Instruction) -> Value:
    """Computes, just before the allocation, the bytes that it asks for."""
    builder = Builder.before(allocation)
    size, *others = (builder.resize(factor, t.I64, signed=False) for factor in size_factors(module, allocation))
    if not others:
        return size
    product = builder.binary("mul", size, others[0])
    if allocation.callee != "calloc" or isinstance(product, ConstantInt):
        return product
    # calloc fails where the product overflows, and must still do so.
    divisor = builder.select(builder.compare("eq", size, ConstantInt(t.I64, 0)), ConstantInt(t.I64, 1), size)
    overflows = builder.binary(
        "and",
        builder.compare("ne", size, ConstantInt(t.I64, 0)),
        builder.compare("ne", builder.binary("udiv", product, divisor), others[0]),
    )
    return builder.select(overflows, ConstantInt(t.I64, -1), product)


def set_allocated_size(module: Module, allocation: Instruction, size: Value) -> None:
    slot = _size_slot(allocation)
    set_integer(allocation, slot, size)
    if allocation.element_type:
        allocation.align = allocation.align or module.data_layout.alignment(allocation.element_type)
        allocation.element_type = t.I8
    elif allocation.callee == "calloc":
        set_integer(allocation, slot + 1, ConstantInt(t.I64, 1))
    elif allocation.callee == "aligned_alloc":  # C11 wants a multiple of the alignment
        builder, alignment = Builder.before(allocation), allocation.operands[1]
        if isinstance(alignment, ConstantInt) and isinstance(size, ConstantInt) and alignment.value > 0:
            set_integer(allocation, slot, ConstantInt(t.I64, size.value + -size.value % alignment.value))
        elif isinstance(alignment, ConstantInt):
            rounded = builder.binary("add", allocation.operands[slot], alignment.value - 1)
            rounded = builder.binary("and", rounded, -alignment.value)
            overflows = builder.compare("ult", rounded, allocation.operands[slot])
            allocation.operands[slot] = builder.select(overflows, allocation.operands[slot], rounded)


def without_size_claims(text: str) -> str:
    """Returns the text of attributes without any `dereferenceable(N)`."""
    return _CLAIMED_BYTES.sub("", text)


def set_integer(instruction: Instruction, slot: int, value: Value) -> None:
    """Replaces a size among the operands, and drops the attributes that followed from the old one."""
    type_ = instruction.operands[slot].type
    assert isinstance(type_, t.IntType)
    instruction.operands[slot] = Builder.before(instruction).resize(value, type_, signed=False)
    instruction.syntax = instruction.syntax and without_size_claims(instruction.syntax)
