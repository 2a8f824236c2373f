"""The declarations and allocations of an array, and the edits that give them another size and layout."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.rearrangements import NOWHERE
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, GlobalVariable
from layoutviz.ir.values import (
    Argument,
    Constant,
    ConstantAggregate,
    ConstantBytes,
    ConstantExpr,
    ConstantInt,
    ConstantWord,
    Value,
)
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.allocation import (
    allocated_size,
    is_sized_release,
    set_allocated_size,
    set_integer,
    size_factors,
    without_size_claims,
)
from layoutviz.transform.layouts.places import AccessPlace
from layoutviz.transform.layouts.uses import Declined, Uses

CHECKED_SIZE = 4  # the operand in which `__memset_chk` and its like are told how much room the object has left

Declaration = GlobalVariable | Instruction  # a global, or the `alloca` of a stack slot whose type gives its size
# The bytes that the object takes after the change, computed before that instruction, given the bytes that it took.
NewSize = Callable[[Function, Instruction, Value], Value]


class Storage:
    """The declarations, allocations and releases of an array and of those that share instructions with it."""

    def __init__(self, context: Context, array: Array, uses: Uses) -> None:
        self._context, self._array = context, array
        self._module, self._layout = context.module, context.module.data_layout
        self._flow, self.function_of = uses.flow, uses.flow.index.function_of
        self.variables = [variable for variable in self._flow.globals if self._module.global_bytes(variable.name)]
        self.slots = [
            allocation for allocation in self._flow.allocations if allocation.element_type and not allocation.operands
        ]
        self.declarations: list[Declaration] = [*self.variables, *self.slots]
        self.allocations = [allocation for allocation in self._flow.allocations if allocation not in self.slots]

    def name_of(self, variable: GlobalVariable) -> str:
        return self._context.kernel.global_names.get(variable.name, variable.name)

    @property
    def is_in_module(self) -> bool:
        """Whether the module makes room for the array, rather than being handed it."""
        return bool(self.declarations or self.allocations)

    @property
    def fixed_sizes(self) -> list[int]:
        """The bytes of each declaration and allocation, if the module states them all as numbers."""
        factors = (factor for allocation in self.allocations for factor in size_factors(self._module, allocation))
        if not all(isinstance(factor, ConstantInt) for factor in factors):
            return []
        declared = [self._layout.stride(self.declared_type(declaration)) for declaration in self.declarations]
        return declared + [self.allocated_bytes(allocation).constant_term for allocation in self.allocations]

    @property
    def sole_allocation(self) -> Instruction | None:
        return self.allocations[0] if len(self.allocations) == 1 and not self.declarations else None

    def _sized_instructions(self) -> Iterator[tuple[Function, Instruction]]:
        """Yields the allocations and releases that are told the object's size."""
        for allocation in self.allocations:
            yield self.function_of(allocation), allocation
        for release in dict.fromkeys(self._flow.releases):
            if is_sized_release(release.instruction):
                yield release.function, release.instruction

    def sites_needing_size(self, places: list[AccessPlace]) -> list[tuple[Function, Instruction]]:
        """Returns the instructions that must be able to compute the size: these accesses, and the sized ones."""
        return [*((place.function, place.instruction) for place in places), *self._sized_instructions()]

    def allocated_bytes(self, allocation: Instruction, evolution: Evolution | None = None) -> Polynomial:
        evolution = evolution or self._flow.index.evolution(self.function_of(allocation))
        size = Polynomial.of(1)
        for factor in size_factors(self._module, allocation):
            size *= evolution.as_written(factor, "wrapped" if self._layout.bits(factor.type) == 64 else "unsigned")
        return size

    def is_filled_by(self, place: AccessPlace, size: Polynomial) -> bool:
        """Returns whether it is a `memset` of `size` bytes from the start, or of as many as were allocated."""
        if not (place.is_fill_from_start and place.reference.length):
            return False
        evolution = Evolution(place.function, self._layout, assume_no_wrap=True)
        allocation = self.sole_allocation
        if allocation and self.function_of(allocation) is place.function:
            size = self.allocated_bytes(allocation, evolution)
        return evolution.as_written(place.instruction.operands[place.reference.length]) == size

    # Declarations

    def _has_gap(self, declaration: Declaration) -> bool:
        """Returns whether padding has declared a gap after the array, as the second field of a packed struct."""
        if isinstance(declaration, GlobalVariable):
            return bool(self._context.kernel.setup(self.name_of(declaration)).declared_gap)
        is_struct = isinstance(declaration.element_type, t.StructType) and declaration.element_type.packed
        return is_struct and bool(self._context.kernel.setup(self._array.name).declared_gap)

    def declared_type(self, declaration: Declaration) -> t.Type:
        """Returns the type of a global or a stack slot, without any gap after it."""
        whole = _whole_type(declaration)
        return t.member_type(whole, 0) if self._has_gap(declaration) else whole

    def _with_gap(self, declaration: Declaration, type_: t.Type) -> t.Type:
        if not self._has_gap(declaration):
            return type_
        return t.StructType((type_, t.member_type(_whole_type(declaration), 1)), packed=True)

    def _contents(self, variable: GlobalVariable) -> Constant | None:
        """Returns the initialiser, without any gap after the array."""
        whole = variable.initialiser
        if not self._has_gap(variable) or whole is None:
            return whole
        if isinstance(whole, ConstantAggregate):
            return whole.elements[0]
        return ConstantWord(self.declared_type(variable), str(whole))

    def redeclared(self, variable: GlobalVariable, type_: t.Type, forward: Callable[[Ints], Ints]) -> GlobalVariable:
        """Returns the global with the new type and its initialiser moved. It edits nothing, and may decline."""
        old = self._contents(variable)
        new = old and _moved_initialiser(old, type_, forward, self._layout)
        return _retyped(self._context, variable, self._with_gap(variable, type_), new)

    def retype_slot(self, slot: Instruction, type_: t.Type) -> None:
        slot.align = slot.align or self._layout.alignment(_whole_type(slot))
        slot.element_type = self._with_gap(slot, type_)

    def prepare(self, type_: t.Type, forward: Callable[[Ints], Ints]) -> Callable[[NewSize], None]:
        """Prepares to give every global and stack slot the same type, which may decline.

        Calling the result edits the module: it redeclares those, and resizes the allocations.
        """
        variables = {variable.name: self.redeclared(variable, type_, forward) for variable in self.variables}

        def carry_out(new_size: NewSize) -> None:
            self._module.globals.update(variables)
            for slot in self.slots:
                self.retype_slot(slot, type_)
            self.resize(new_size)
            self._forget_bounds()

        return carry_out

    def declare_gap(self, size: int) -> None:
        """Appends `size` bytes to the type of the array's own global or stack slot."""
        variables = [
            variable
            for variable in self.variables
            if self.name_of(variable) == self._array.name and variable.initialiser
        ]
        slots = self.slots if self._array.kind == "stack" and len(self.slots) == 1 else []
        earlier = self._context.kernel.setup(self._array.name).declared_gap
        chosen: list[Declaration] = [*variables, *slots]
        for declaration in chosen:
            whole = t.StructType((self.declared_type(declaration), t.ArrayType(earlier + size, t.I8)), packed=True)
            if isinstance(declaration, GlobalVariable):
                self._module.globals[declaration.name] = _retyped(
                    self._context, declaration, whole, self._contents(declaration)
                )
            else:
                declaration.align = declaration.align or self._layout.alignment(_whole_type(declaration))
                declaration.element_type = whole
            self._context.gap_is_declared(self._array.name, size)

    # Sizes

    def resize(self, new_size: NewSize) -> None:
        """Gives each allocation and sized release the object's new size."""
        for function, instruction in self._sized_instructions():
            if instruction in self.allocations:
                old = allocated_size(self._module, instruction)
                set_allocated_size(self._module, instruction, new_size(function, instruction, old))
                function.erase_if_dead([old] if isinstance(old, Instruction) else [])
            else:
                set_integer(instruction, 2, new_size(function, instruction, instruction.operands[2]))

    def refill(self, fill: AccessPlace, size: Value) -> None:
        """Makes a `memset` of the whole object cover its new size."""
        set_integer(fill.instruction, fill.reference.length or 0, size)
        if (fill.instruction.callee or "").endswith("_chk"):
            set_integer(fill.instruction, CHECKED_SIZE, size)

    def _forget_bounds(self) -> None:
        """Drops `inbounds` and `dereferenceable` from the object's addresses.

        The object may have shrunk, so old addresses that still end a loop may now lie outside it.
        """
        roots = self._flow.roots

        def relaxed(value: Value) -> Value:
            if isinstance(value, ConstantExpr) and value.element_type and origins(value) & roots:
                return replace(value, flags=())
            return value

        for root in roots:
            if isinstance(root, Argument):
                root.attributes = without_size_claims(root.attributes).strip()
            elif isinstance(root, Instruction):
                root.metadata = {kind: node for kind, node in root.metadata.items() if "dereferenceable" not in kind}
                root.syntax = root.syntax and without_size_claims(root.syntax)
        for call in self._flow.calls:
            call.instruction.syntax = without_size_claims(call.instruction.syntax or "")
        for instruction in chain.from_iterable(map(Function.instructions, self._module.functions.values())):
            instruction.operands = list(map(relaxed, instruction.operands))
            if instruction.opcode == "getelementptr" and origins(instruction) & roots:
                instruction.flags = ()


def _whole_type(declaration: Declaration) -> t.Type:
    type_ = declaration.value_type if isinstance(declaration, GlobalVariable) else declaration.element_type
    assert type_
    return type_


def _retyped(context: Context, variable: GlobalVariable, type_: t.Type, contents: Constant | None) -> GlobalVariable:
    """Returns the global with another type: that of `contents`, or a struct of that and a gap. Its alignment stays."""
    if contents and contents.type != type_:
        parts = contents, ConstantWord(t.member_type(type_, 1), "zeroinitializer")
        is_word = isinstance(contents, ConstantWord)
        contents = ConstantWord(type_, str(contents)) if is_word else ConstantAggregate(type_, parts)
    suffix = variable.suffix
    if ", align " not in suffix:
        suffix += f", align {context.module.data_layout.alignment(variable.value_type)}"
    return replace(variable, value_type=type_, initialiser=contents, suffix=suffix)


def _moved_initialiser(old: Constant, type_: t.Type, forward: Callable[[Ints], Ints], layout: DataLayout) -> Constant:
    """Returns a constant of `type_` in which each scalar of `old` lies where `forward` sends its offset."""
    if isinstance(old, ConstantWord):
        return ConstantWord(type_, old.word)
    by_offset = dict(_scalars(old, 0, layout))
    scalars = dict(zip(forward(np.array(list(by_offset), np.int64)).tolist(), by_offset.values(), strict=True))
    scalars.pop(NOWHERE, None)
    new = _assembled(type_, 0, scalars, layout)
    if scalars:
        raise Declined("its initialiser has other types than its elements, as that of a union may")
    return new


def _scalars(constant: Constant, offset: int, layout: DataLayout) -> Iterator[tuple[int, Constant]]:
    """Yields each scalar of a constant with its offset, but for zeros and undefined values."""
    if isinstance(constant, ConstantBytes):
        yield from ((offset + at, ConstantInt(t.I8, byte)) for at, byte in enumerate(constant.data) if byte)
    elif isinstance(constant, ConstantAggregate) and not isinstance(constant.type, t.VectorType):
        for number, part in enumerate(constant.elements):
            yield from _scalars(part, offset + layout.member_offset(constant.type, number), layout)
    elif not isinstance(constant, ConstantWord) and not (isinstance(constant, ConstantInt) and not constant.value):
        yield offset, constant


def _assembled(type_: t.Type, offset: int, scalars: dict[int, Constant], layout: DataLayout) -> Constant:
    """Builds the constant that lies at `offset`, and takes the scalars that it uses out of `scalars`."""
    zero = ConstantWord(type_, "zeroinitializer")
    if isinstance(type_, t.ArrayType | t.StructType):
        count = type_.count if isinstance(type_, t.ArrayType) else len(type_.fields)
        parts = tuple(
            _assembled(t.member_type(type_, number), offset + layout.member_offset(type_, number), scalars, layout)
            for number in range(count)
        )
        return zero if all(isinstance(part, ConstantWord) for part in parts) else ConstantAggregate(type_, parts)
    if offset in scalars and scalars[offset].type == type_:
        return scalars.pop(offset)
    if not isinstance(type_, t.IntType):
        return zero
    data = bytearray(layout.store_size(type_))  # clang initialises bit fields byte by byte
    for at in range(len(data)):
        if isinstance(byte := scalars.get(offset + at), ConstantInt) and byte.type == t.I8:
            data[at] = byte.value % 256
            del scalars[offset + at]
    return ConstantInt(type_, int.from_bytes(data, "big" if layout.big_endian else "little")) if any(data) else zero
