"""Works out, without editing anything, how one array's rows can grow: its row length, its accesses and its storage."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from math import gcd, prod

from layoutviz.analysis.accesses import memory_call
from layoutviz.analysis.addresses import congruence
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, GlobalVariable
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.places import AccessPlace, AccessPlaces
from layoutviz.transform.layouts.pointer_index import PointerIndex
from layoutviz.transform.layouts.row_moves import lanes_of
from layoutviz.transform.layouts.sizes import NotEverywhere, RunTimeSize, check_no_guesses, guesses_behind
from layoutviz.transform.layouts.storage import Declaration, Storage
from layoutviz.transform.layouts.uses import Declined, Scope, Uses, check_users

Extents = tuple[Polynomial, ...]  # of each axis but the first


def padded(layout: ArrayLayout, pads: tuple[int, ...]) -> ArrayLayout:
    """Returns the layout with `pads` more elements at the end of each axis, in memory order."""
    earlier = layout.pads or (0,) * len(pads)
    return replace(layout, pads=tuple(old + new for old, new in zip(earlier, pads, strict=True)))


@dataclass(frozen=True)
class RowAccess:
    """An access to an array with rows, and what is known of where it lies in its row."""

    place: AccessPlace  # in elements of one byte, so that `place.element` is its offset
    extents: Extents
    unit: int  # its offset and the rows' length are always multiples of so many bytes
    lead: int  # it starts this far into an aligned stretch of bytes that lies in one row, with its neighbours
    may_cross: bool  # the end of a row, for all that its size and alignment show


class PaddedArray:
    """An array that can be padded, standing for all of its group. Making one raises `Declined` for any other."""

    def __init__(self, context: Context, array: Array, index: PointerIndex, scope: Scope) -> None:
        uses = Uses(context, array, index)
        check_users(context, array, uses, legal=scope == "legal")
        self.context, self.array = context, array
        self._flow = uses.flow
        self.element_bytes = array.layout.element_bytes
        self.storage = Storage(context, array, uses)
        self.places = AccessPlaces(context, uses, 1)
        self.built_in_axes: list[int] = []  # those whose run-time length has this run's value in the new code
        self._sizes = [self._size_of(axis) for axis in range(1, len(array.layout.extents))]
        self.accesses = [self._described(place) for place in self.places.all]
        for declaration in self.storage.declarations:
            if not _is_array(self.storage.declared_type(declaration), array.element):
                kind = "global" if isinstance(declaration, GlobalVariable) else "stack object"
                raise Declined(f"it is part of a {kind} that is no array")
        for variable in self.storage.variables:  # an initialiser that cannot be moved declines whatever the pads
            self.redeclared(variable, (0,) * len(array.layout.extents))

    def _size_of(self, axis: int) -> RunTimeSize | int:
        """Returns an axis's length. Any number gives right code, so this run's serves where no formula does."""
        number = self.array.layout.stored[axis]
        spelt = ((access.instruction, access.extents[axis - 1]) for access in self.array.accesses if access.extents)
        spellings = {instruction: extent for instruction, extent in spelt if not extent.is_constant}
        if not spellings:
            return number
        with suppress(NotEverywhere):
            size = RunTimeSize(self._flow, self.context.function, spellings)
            for function, instruction in self.storage.sites_needing_size(self.places.all):
                size.at(function, instruction)
            is_known = all(size.at(self.storage.function_of(slot), slot).is_constant for slot in self.storage.slots)
            if is_known and (size.constant is None or size.constant > 0):
                return size
        guesses = (name for extent in spellings.values() for name in guesses_behind(self.context, extent))
        check_no_guesses("its row length", guesses)
        self.built_in_axes.append(axis)
        return number

    def extents_at(self, function: Function, instruction: Instruction) -> Extents:
        return tuple(
            Polynomial.of(size) if isinstance(size, int) else size.at(function, instruction) for size in self._sizes
        )

    def _described(self, place: AccessPlace) -> RowAccess:
        """Finds out whether an access may cross the end of a row. It declines if so and that cannot be split."""
        access, extents = place.instruction, self.extents_at(place.function, place.instruction)
        row_unit = self.element_bytes * gcd(*extents[-1].terms.values())
        step, rest = congruence(self.places.evolution(place.function), place.element)
        stretch = gcd(step, row_unit) or self.element_bytes
        lead = rest % stretch
        if place.size is not None and lead + place.size <= stretch:
            return RowAccess(place, extents, gcd(stretch, lead), lead, may_cross=False)
        if self._is_aligned_inside_a_row(place, row_unit):
            return RowAccess(place, extents, gcd(stretch, lead), 0, may_cross=False)
        unit = gcd(stretch, lead, self.element_bytes)
        if place.reference.length:
            can_be_split = memory_call(access.callee or "") == "set" or _has_variable_length(access)
        else:
            is_plain = access.opcode in ("load", "store") and not access.flags and not access.predicate
            can_be_split = is_plain and bool(lanes_of(access.accessed_type, place.size or 0, unit))
        if not can_be_split:
            raise Declined(f"{place.subject()} may lie across the end of a row, and cannot be split", access)
        return RowAccess(place, extents, unit, 0, may_cross=True)

    def _is_aligned_inside_a_row(self, place: AccessPlace, row_unit: int) -> bool:
        """Returns whether the access is no larger than its alignment, and every row has that alignment."""
        claimed, module = place.instruction.align or 1, self.context.module
        if place.size is None or place.size > claimed or row_unit % claimed:
            return False
        return claimed <= max(self.places.base_alignment(place), module.data_layout.alignment(self.array.element))

    def layout_of(self, declaration: Declaration, pads: tuple[int, ...]) -> ArrayLayout:
        """Returns how a global or a stack slot lies before the change, with the pads that it is to get."""
        inner = []
        for size in self._sizes:
            if isinstance(size, int):
                inner.append(size)
            elif isinstance(declaration, Instruction):
                inner.append(size.at(self.storage.function_of(declaration), declaration).constant_term)
            else:
                assert size.constant
                inner.append(size.constant)
        declared = self.context.module.data_layout.stride(self.storage.declared_type(declaration))
        rows = -(-declared // (self.element_bytes * prod(inner)))
        return ArrayLayout(self.element_bytes, (rows, *inner), pads)

    def type_of(self, layout: ArrayLayout) -> t.Type:
        return t.nested_array(self.array.element, layout.stored)

    def redeclared(self, variable: GlobalVariable, pads: tuple[int, ...]) -> GlobalVariable:
        layout = self.layout_of(variable, pads)
        return self.storage.redeclared(variable, self.type_of(layout), layout.padded_offset)


def _has_variable_length(copy: Instruction) -> bool:
    return not {"inline", "element"}.intersection((copy.callee or "").split("."))


def _is_array(type_: t.Type, element: t.Type) -> bool:
    """Returns whether it is an array. clang writes one whose initialiser ends in zeros as a packed struct of parts."""
    if isinstance(type_, t.StructType) and type_.packed and type_.name is None:
        return all(part == element or _is_array(part, element) for part in type_.fields)
    return isinstance(type_, t.ArrayType)
