"""Opens an array up: unused bytes go after each element, and before some of its fields. Nothing changes its order.

Since elements stay whole, a pointer to one is as good a base as the array's start. So `&jobs[t]` may be handed to a
thread: the pointer is moved where it is handed over, and the thread's accesses count from there.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import gcd, prod

from layoutviz.analysis.accesses import memory_call
from layoutviz.analysis.addresses import congruence
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.allocation import set_integer
from layoutviz.transform.layouts.index_arithmetic import ExactExpander, Quotient
from layoutviz.transform.layouts.padded_array import padded
from layoutviz.transform.layouts.places import AccessPlace, AccessPlaces, value_range
from layoutviz.transform.layouts.storage import Storage
from layoutviz.transform.layouts.structs import FieldGroup, Struct
from layoutviz.transform.layouts.uses import Declined, Uses, extents_of_group


@dataclass(frozen=True)
class Spacing:
    """Where the bytes of each element go. A row, or a number, counts as a struct of one field."""

    element: Struct
    stride: int  # from one element to the next
    rooms: tuple[tuple[int, int], ...] = ()  # an old offset in the element, and the bytes that go before it

    def moved(self, offset: int) -> int:
        """Returns the new offset of the byte at this one."""
        elements, within = divmod(offset, self.element.size)
        return elements * self.stride + within + sum(room for start, room in self.rooms if start <= within)

    def keeps_together(self, first: int, last: int) -> bool:
        return self.moved(last) - self.moved(first) == last - first

    @property
    def grain(self) -> int:
        """The bytes of the aligned stretches that move as a whole."""
        return gcd(self.element.size, *(start for start, _ in self.rooms))

    @property
    def group(self) -> FieldGroup:
        fields = tuple((self.moved(field.offset), field) for field in self.element.fields)
        return FieldGroup(self.element.name, fields, self.stride)


class SpacedArray:
    """Rewrites one array, and those that share instructions with it. Making one edits nothing, and may decline."""

    def __init__(self, context: Context, array: Array, uses: Uses, spacing: Spacing) -> None:
        self._context, self._array, self._spacing = context, array, spacing
        self._size = spacing.element.size
        if uses.flow.period % self._size:
            handed = next(use for use in uses.flow.handed_parts if gcd(*uses.flow.index.position(use)) % self._size)
            where = handed.instruction.where
            raise Declined(f"a pointer into the middle of an element is handed on at {where}", handed.instruction)
        if uses.flow.period and uses.flow.numbers:
            where = uses.flow.numbers[0].instruction.where
            raise Declined(f"pointers to its elements are kept, and {where} computes with them as numbers")
        self.storage = Storage(context, array, uses)
        self._places = AccessPlaces(context, uses, 1)  # so `place.element` is an offset in bytes
        self._offsets = {place: self._offset_as_sum(place) for place in self._places.all}
        for place, offset in self._offsets.items():
            if offset is None and not self._is_fill(place) and not self._never_comes_apart(place):
                raise Declined(f"{place.subject()} may cover bytes that would move apart", place.instruction)
        declared = (
            context.module.data_layout.stride(self.storage.declared_type(each)) for each in self.storage.declarations
        )
        self._declared_count = -(-max(declared, default=self._size) // self._size)
        members = (t.ArrayType(part, t.I8) if isinstance(part, int) else part.type for part in spacing.group.members)
        type_ = t.ArrayType(self._declared_count, t.StructType(tuple(members), packed=True))
        self._change_storage = self.storage.prepare(type_, self._moves(self._declared_count).forward)

    def _offset_as_sum(self, place: AccessPlace) -> Polynomial | None:
        """Returns the new offset, if the access is known to keep to a stretch of an element that moves as a whole."""
        if place.size is None:
            return None
        evolution, spacing = self._places.evolution(place.function), self._spacing
        splits = [
            form.divided_by(Polynomial.of(self._size)) for form in (place.element, evolution.unrolled(place.element))
        ]
        step, rest = congruence(evolution, place.element)
        if step % self._size == 0:
            splits.append((Polynomial.symbol(Quotient(place.element - rest, self._size)), Polynomial.of(rest)))
        for element, within in splits:
            limits = value_range(evolution, within, place.instruction.block)
            if limits and spacing.keeps_together(limits[0], limits[1] + max(place.size, 1) - 1):
                return element * spacing.stride + within + (spacing.moved(limits[0]) - limits[0])
        return None

    def _never_comes_apart(self, place: AccessPlace) -> bool:
        if place.size is None:
            return False
        step, rest = congruence(self._places.evolution(place.function), place.element)
        grain = gcd(step, self._spacing.grain)
        is_aligned = place.size <= (place.instruction.align or 1) <= self._spacing.element.align
        return rest % grain + place.size <= grain or (is_aligned and self._spacing.grain % place.size == 0)

    @staticmethod
    def _is_fill(place: AccessPlace) -> bool:
        callee = place.instruction.callee or ""
        return callee.startswith("llvm.") and memory_call(callee) == "set" and ".inline." not in callee

    def _moves(self, count: int) -> Regrouping:
        is_stated = self._context.module.data_layout.stride(self._array.element) == self._size
        element = self._array.element if is_stated else t.ArrayType(self._size, t.I8)
        return Regrouping(element, self._size, count, (self._spacing.group.placed_at(0),))

    # Editing

    def rewrite(self, pads: tuple[int, ...] = ()) -> None:
        """With `pads`, the elements are rows, and the new layout is stated as that of padded ones."""
        spacing = self._spacing
        shifts = gcd(spacing.stride - self._size, *(room for _, room in spacing.rooms))
        for place, offset in self._offsets.items():
            expander, builder = self._places.expander(place), Builder.before(place.instruction)
            new = self._moved(expander, expander.expand(place.element)) if offset is None else expander.expand(offset)
            if offset is None and place.reference.length and self._is_fill(place):  # it fills the room between too
                length = expander.resized(place.instruction.operands[place.reference.length], expander.type)
                end = self._moved(expander, expander.binary("add", expander.expand(place.element), length))
                set_integer(place.instruction, place.reference.length, builder.binary("sub", end, new))
            self._places.point(place, place.instruction, builder.gep(t.I8, place.base, [new], f"{self._array.name}.at"))
            if place.size != 0:
                place.instruction.limit_alignment(shifts & -shifts)
        self._places.drop_old_pointers()
        self._change_storage(self._new_size)
        self._state_layouts(pads)

    def _moved(self, expander: ExactExpander, offset: Value) -> Value:
        """Computes `Spacing.moved`. The offset may be negative, since it may count from any element."""
        if isinstance(offset, ConstantInt):
            return expander.number(self._spacing.moved(offset.value))
        size, zero = expander.number(self._size), expander.number(0)
        if self._size.bit_count() == 1:
            elements = expander.binary("ashr", offset, expander.number(self._size.bit_length() - 1))
        else:
            below = expander.select(expander.compare("slt", offset, zero), expander.number(self._size - 1), zero)
            elements = expander.binary("sdiv", expander.binary("sub", offset, below), size)
        moved = expander.binary("add", offset, expander.times(elements, self._spacing.stride - self._size))
        for start, room in self._spacing.rooms:
            within = expander.binary("sub", offset, expander.times(elements, self._size))
            is_later = expander.compare("sge", within, expander.number(start))
            moved = expander.binary("add", moved, expander.select(is_later, expander.number(room), zero))
        return moved

    def _new_size(self, _: Function, at: Instruction, old: Value) -> Value:
        """Computes the new size. One too large for any object stays as it is, so that its allocation still fails."""
        if isinstance(old, ConstantInt):
            return ConstantInt(t.I64, -(-old.value // self._size) * self._spacing.stride)
        builder = Builder.before(at)
        old = builder.resize(old, t.I64, signed=False)
        count = builder.binary("udiv", builder.binary("add", old, self._size - 1), self._size)
        fits = builder.compare("ult", old, ConstantInt(t.I64, (1 << 62) // self._spacing.stride))
        return builder.select(fits, builder.binary("mul", count, self._spacing.stride), old)

    def _state_layouts(self, pads: tuple[int, ...]) -> None:
        context = self._context
        counts = dict.fromkeys(map(self.storage.name_of, self.storage.variables), self._declared_count)
        counts |= {extent.name: -(-extent.high // self._size) for extent in extents_of_group(context, self._array)}
        for name, count in counts.items():
            layout = context.arrays.get(name, self._array).layout
            if pads:
                context.set_layout(name, padded(replace(layout, extents=(count, *layout.extents[1:])), pads))
                continue
            if layout.element_bytes != self._size or prod(layout.extents) != count:
                layout = ArrayLayout(self._size, (count,))
            context.set_layout(name, replace(layout, moves=self._moves(count)))
