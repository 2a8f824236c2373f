"""How large an array is, and the edits that follow from another size."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.arrays import Ints
from layoutviz.engine.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, GlobalVariable
from layoutviz.ir.values import Argument, ConstantAggregate, ConstantExpr, ConstantInt, ConstantWord, GlobalRef, Value
from layoutviz.plugin.context import Context
from layoutviz.plugin.rearranging.initialisers import moved_initialiser
from layoutviz.plugin.rearranging.places import Place
from layoutviz.plugin.rearranging.uses import Uses

_CLAIMED_BYTES = re.compile(r" ?\bdereferenceable(_or_null)?\(\d+\)")
_SIZED_DELETE = re.compile(r"_Zd[la]Pvm")


def without_size_claims(text: str) -> str:
    return _CLAIMED_BYTES.sub("", text)


class Storage:
    """The declarations or allocations of an array and of those that share instructions with it."""

    def __init__(self, context: Context, array: Array) -> None:
        self._context, self._array, self._module = context, array, context.module
        self._layout, self.roots = context.module.data_layout, Uses(context, array).roots
        self._allocations = [own for own in self.roots if isinstance(own, Instruction) and self._factors(own)]

    def _factors(self, root: Instruction) -> list[Value]:
        """Their product is the bytes that it allocates. Empty if it is no allocation, or its type tells."""
        if (slot := Uses.size_operand(root)) is None or not root.operands:
            return []
        if root.element_type:
            return [root.operands[0], ConstantInt(t.I64, self._layout.stride(root.element_type))]
        return root.operands[slot : slot + 1 + (root.callee == "calloc")]

    @property
    def is_fixed(self) -> bool:
        """The module states its size as a number."""
        return all(
            bool(self._module.global_bytes(root.name))
            if isinstance(root, GlobalRef)
            else isinstance(root, Instruction)
            and Uses.size_operand(root) is not None
            and all(isinstance(own, ConstantInt) for own in self._factors(root))
            for root in self.roots
        )

    @property
    def sole_allocation(self) -> Instruction | None:
        return self._allocations[0] if len(self.roots) == len(self._allocations) == 1 else None

    def function_of(self, root: Instruction) -> Function:
        return next(own for own in self._module.functions.values() if root.block in own.blocks)

    def allocated_bytes(self, root: Instruction, evolution: Evolution) -> Polynomial:
        size = Polynomial.of(1)
        for factor in self._factors(root):
            size *= evolution.as_written(factor, "wrapped" if self._layout.bits(factor.type) == 64 else "unsigned")
        return size

    def is_filled_by(self, place: Place, size: Polynomial) -> bool:
        """Whether it is a `memset` of `size` bytes from the start, or of as many as were allocated."""
        if not (place.is_fill_from_start and place.reference.length):
            return False
        hopeful = Evolution(place.function, self._layout, assume_no_wrap=True)
        length, root = hopeful.as_written(place.instruction.operands[place.reference.length]), self.sole_allocation
        return length == (self.allocated_bytes(root, hopeful) if root else size)

    def redeclared(self, type_: t.Type, forward: Callable[[Ints], Ints]) -> dict[str, GlobalVariable]:
        """The globals among the roots, with the new type. It edits nothing, and may decline."""
        found = {}
        for variable in (self._module.globals[own.name] for own in self.roots if isinstance(own, GlobalRef)):
            if not self._module.global_bytes(variable.name):
                continue
            old, whole = variable.initialiser, self._with_gap(variable.value_type, type_, variable.name)
            if isinstance(old, ConstantAggregate) and whole is not type_:
                old = old.elements[0]
            new = old and moved_initialiser(old, type_, forward, self._layout)
            if isinstance(whole, t.StructType) and whole is not type_ and new:
                parts = new, ConstantWord(whole.fields[1], "zeroinitializer")
                new = (
                    ConstantWord(whole, new.word) if isinstance(new, ConstantWord) else ConstantAggregate(whole, parts)
                )
            align = f", align {self._layout.alignment(variable.value_type)}" * (", align " not in variable.suffix)
            found[variable.name] = replace(variable, value_type=whole, initialiser=new, suffix=variable.suffix + align)
        return found

    def _with_gap(self, old: t.Type, new: t.Type, symbol: str = "") -> t.Type:
        """Padding declares a gap as the second field of a packed struct."""
        name = self._context._kernel.global_names.get(symbol, symbol) or self._array.name
        has_gap = self._context._setup(name).declared_gap and isinstance(old, t.StructType)
        return t.StructType((new, t.member_type(old, 1)), packed=True) if has_gap else new

    def resize(
        self, variables: dict[str, GlobalVariable], type_: t.Type, size: Callable[[Function], Value] | None
    ) -> None:
        """`size` computes the bytes to allocate; None leaves the allocations as they are."""
        self._module.globals.update(variables)
        for root in self.roots:
            if isinstance(root, Argument):
                root.attributes = without_size_claims(root.attributes).strip()
            elif isinstance(root, Instruction) and root.element_type and not root.operands:
                root.align = root.align or self._layout.alignment(root.element_type)
                root.element_type = self._with_gap(root.element_type, type_)
            elif isinstance(root, Instruction):
                root.metadata = {kind: node for kind, node in root.metadata.items() if "dereferenceable" not in kind}
                root.syntax = root.syntax and without_size_claims(root.syntax)
        for root in self._allocations if size else ():
            assert size
            self._allocate(root, size(self.function_of(root)))
        self._forget_bounds()

    def _allocate(self, root: Instruction, size: Value) -> None:
        slot = Uses.size_operand(root) or 0
        set_integer(root, slot, size)
        if root.element_type:
            root.align, root.element_type = root.align or self._layout.alignment(root.element_type), t.I8
        elif root.callee == "calloc":
            set_integer(root, slot + 1, ConstantInt(t.I64, 1))
        for call in list(self.function_of(root).instructions()):
            if _SIZED_DELETE.fullmatch(call.callee or "") and call.operands[1] is root:
                set_integer(call, 2, size)

    def _forget_bounds(self) -> None:
        """Old addresses that still end a loop may now lie outside the object."""

        def relaxed(value: Value) -> Value:
            is_ours = isinstance(value, ConstantExpr) and value.element_type and origins(value) & self.roots
            return replace(value, flags=()) if is_ours and isinstance(value, ConstantExpr) else value

        for instruction in (each for own in self._module.functions.values() for each in own.instructions()):
            instruction.operands = list(map(relaxed, instruction.operands))
            if instruction.opcode == "getelementptr" and origins(instruction) & self.roots:
                instruction.flags = ()


def set_integer(instruction: Instruction, slot: int, value: Value) -> None:
    type_ = instruction.operands[slot].type
    assert isinstance(type_, t.IntType)
    instruction.operands[slot] = Builder.before(instruction).resize(value, type_, signed=False)
    instruction.syntax = instruction.syntax and without_size_claims(instruction.syntax)
