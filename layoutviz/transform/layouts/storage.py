"""How large an array is, and the edits that follow from another size."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, GlobalVariable
from layoutviz.ir.values import Argument, Constant, ConstantAggregate, ConstantExpr, ConstantInt, ConstantWord, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.allocation import (
    allocated_size,
    is_sized_release,
    set_allocated_size,
    set_integer,
    size_factors,
    without_size_claims,
)
from layoutviz.transform.layouts.initialisers import moved_initialiser
from layoutviz.transform.layouts.places import Place
from layoutviz.transform.layouts.uses import Uses

CHECKED_SIZE = 4  # the operand in which `__memset_chk` and its like are told how much room the object has left

Declaration = GlobalVariable | Instruction  # a global, or the `alloca` of a stack slot whose type gives its size
# The bytes that the object takes after the change, computed before that instruction, given the bytes that it took.
NewSize = Callable[[Function, Instruction, Value], Value]


class Storage:
    """The declarations, allocations and releases of an array and of those that share instructions with it."""

    def __init__(self, context: Context, array: Array, uses: Uses) -> None:
        self._context, self._array, self._module = context, array, context.module
        self._layout, self._flow = context.module.data_layout, uses.flow
        self.variables = [variable for variable in self._flow.globals if self._module.global_bytes(variable.name)]
        self.slots = [each for each in self._flow.allocations if each.element_type and not each.operands]
        self.declarations: list[Declaration] = [*self.variables, *self.slots]
        self.allocations = [each for each in self._flow.allocations if each not in self.slots]

    def function_of(self, instruction: Instruction) -> Function:
        function = self._flow.index.function_of(instruction)
        assert function
        return function

    def name_of(self, variable: GlobalVariable) -> str:
        return self._context.kernel.global_names.get(variable.name, variable.name)

    @property
    def is_in_module(self) -> bool:
        """Whether the module makes room for the array, rather than being handed it."""
        return bool(self.declarations or self.allocations)

    @property
    def fixed_sizes(self) -> list[int]:
        """The bytes of each declaration and allocation, if the module states them all as numbers."""
        factors = [size_factors(self._module, allocation) for allocation in self.allocations]
        if not all(isinstance(factor, ConstantInt) for each in factors for factor in each):
            return []
        declared = [self.declared_type(each) for each in self.declarations]
        allocated = [self.allocated_bytes(allocation).constant_term for allocation in self.allocations]
        return [*map(self._layout.stride, declared), *allocated]

    @property
    def sole_allocation(self) -> Instruction | None:
        return self.allocations[0] if len(self.allocations) == 1 and not self.declarations else None

    def sized_instructions(self) -> Iterator[tuple[Function, Instruction]]:
        """The allocations and releases that are told the object's size."""
        for allocation in self.allocations:
            yield self.function_of(allocation), allocation
        for release in dict.fromkeys(self._flow.releases):
            if is_sized_release(release.instruction):
                yield release.function, release.instruction

    def allocated_bytes(self, allocation: Instruction, evolution: Evolution | None = None) -> Polynomial:
        evolution = evolution or self._flow.index.evolution(self.function_of(allocation))
        size = Polynomial.of(1)
        for factor in size_factors(self._module, allocation):
            size *= evolution.as_written(factor, "wrapped" if self._layout.bits(factor.type) == 64 else "unsigned")
        return size

    def is_filled_by(self, place: Place, size: Polynomial) -> bool:
        """Whether it is a `memset` of `size` bytes from the start, or of as many as were allocated."""
        if not (place.is_fill_from_start and place.reference.length):
            return False
        hopeful = Evolution(place.function, self._layout, assume_no_wrap=True)
        length, allocation = (
            hopeful.as_written(place.instruction.operands[place.reference.length]),
            self.sole_allocation,
        )
        if allocation and self.function_of(allocation) is place.function:
            return length == self.allocated_bytes(allocation, hopeful)
        return length == size

    # Declarations

    def _has_gap(self, declaration: Declaration) -> bool:
        """Padding declares a gap as the second field of a packed struct."""
        if isinstance(declaration, GlobalVariable):
            return bool(self._context.kernel.setup(self.name_of(declaration)).declared_gap)
        is_struct = isinstance(declaration.element_type, t.StructType) and declaration.element_type.packed
        return is_struct and bool(self._context.kernel.setup(self._array.name).declared_gap)

    def declared_type(self, declaration: Declaration) -> t.Type:
        """The type of a global or a stack slot, without any gap after it."""
        whole = _whole_type(declaration)
        return t.member_type(whole, 0) if self._has_gap(declaration) else whole

    def _with_gap(self, declaration: Declaration, type_: t.Type) -> t.Type:
        if not self._has_gap(declaration):
            return type_
        return t.StructType((type_, t.member_type(_whole_type(declaration), 1)), packed=True)

    def _contents(self, variable: GlobalVariable) -> Constant | None:
        """The initialiser, without any gap after the array."""
        whole = variable.initialiser
        if not self._has_gap(variable) or whole is None:
            return whole
        if isinstance(whole, ConstantAggregate):
            return whole.elements[0]
        return ConstantWord(self.declared_type(variable), str(whole))

    def redeclared(self, variable: GlobalVariable, type_: t.Type, forward: Callable[[Ints], Ints]) -> GlobalVariable:
        """The global with the new type, and each part of its initialiser moved. It edits nothing, and may decline."""
        old = self._contents(variable)
        new = old and moved_initialiser(old, type_, forward, self._layout)
        return _retyped(self._context, variable, self._with_gap(variable, type_), new)

    def retype_slot(self, slot: Instruction, type_: t.Type) -> None:
        slot.align = slot.align or self._layout.alignment(_whole_type(slot))
        slot.element_type = self._with_gap(slot, type_)

    def redeclare(self, type_: t.Type, forward: Callable[[Ints], Ints]) -> Callable[[], None]:
        """Prepares to give every global and stack slot the same type. Only calling the result edits the module."""
        variables = {variable.name: self.redeclared(variable, type_, forward) for variable in self.variables}

        def carry_out() -> None:
            self._module.globals.update(variables)
            for slot in self.slots:
                self.retype_slot(slot, type_)

        return carry_out

    def declare_gap(self, size: int) -> None:
        """Appends `size` bytes to the type of the array's own global or stack slot."""
        variables = [each for each in self.variables if self.name_of(each) == self._array.name and each.initialiser]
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
        for function, instruction in self.sized_instructions():
            if instruction in self.allocations:
                old = allocated_size(self._module, instruction)
                set_allocated_size(self._module, instruction, new_size(function, instruction, old))
                function.erase_if_dead([old] if isinstance(old, Instruction) else [])
            else:
                set_integer(instruction, 2, new_size(function, instruction, instruction.operands[2]))

    def refill(self, fill: Place, size: Value) -> None:
        """Makes a `memset` of the whole object cover its new size."""
        set_integer(fill.instruction, fill.reference.length or 0, size)
        if (fill.instruction.callee or "").endswith("_chk"):
            set_integer(fill.instruction, CHECKED_SIZE, size)

    def forget_bounds(self) -> None:
        """The object may have shrunk, so old addresses that still end a loop may now lie outside it."""
        roots = self._flow.roots

        def relaxed(value: Value) -> Value:
            is_ours = isinstance(value, ConstantExpr) and value.element_type and origins(value) & roots
            return replace(value, flags=()) if is_ours and isinstance(value, ConstantExpr) else value

        for root in roots:
            if isinstance(root, Argument):
                root.attributes = without_size_claims(root.attributes).strip()
            elif isinstance(root, Instruction):
                root.metadata = {kind: node for kind, node in root.metadata.items() if "dereferenceable" not in kind}
                root.syntax = root.syntax and without_size_claims(root.syntax)
        for call in self._flow.calls:
            call.instruction.syntax = without_size_claims(call.instruction.syntax or "")
        for instruction in (each for function in self._module.functions.values() for each in function.instructions()):
            instruction.operands = list(map(relaxed, instruction.operands))
            if instruction.opcode == "getelementptr" and origins(instruction) & roots:
                instruction.flags = ()


def _whole_type(declaration: Declaration) -> t.Type:
    type_ = declaration.value_type if isinstance(declaration, GlobalVariable) else declaration.element_type
    assert type_
    return type_


def _retyped(context: Context, variable: GlobalVariable, type_: t.Type, contents: Constant | None) -> GlobalVariable:
    """`type_` is that of `contents`, or a struct of that and a gap. The variable keeps its alignment."""
    if contents and contents.type != type_:
        parts = contents, ConstantWord(t.member_type(type_, 1), "zeroinitializer")
        is_word = isinstance(contents, ConstantWord)
        contents = ConstantWord(type_, str(contents)) if is_word else ConstantAggregate(type_, parts)
    suffix = variable.suffix
    if ", align " not in suffix:
        suffix += f", align {context.module.data_layout.alignment(variable.value_type)}"
    return replace(variable, value_type=type_, initialiser=contents, suffix=suffix)
