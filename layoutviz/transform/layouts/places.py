"""Turns the address of each access to an array back into an element, an offset inside that, and subscripts."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from math import prod

from layoutviz.analysis.accesses import Reference, memory_call
from layoutviz.analysis.addresses import Addresses, base_and_offset, congruence, position_in_object
from layoutviz.analysis.evolution import Evolution, Widened, is_pointer, static_range
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial, linear_symbol, sole_symbol
from layoutviz.analysis.subscripts import split_offset
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantExpr, ConstantInt, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.index_arithmetic import Distance, ExactExpander, Quotient
from layoutviz.transform.layouts.pointer_index import access_bytes, objects_behind
from layoutviz.transform.layouts.uses import Declined, Uses

SAME_ADDRESS_CASTS = ("addrspacecast", "bitcast")
_NARROW_BITS = 16
_LONGEST_STEP = 1 << 24  # bytes; with 32-bit numbers, and loops of under 2³⁹ iterations, no 64-bit offset then wraps
Subscripts = list[Polynomial]  # one for each axis in memory order, and then the bytes into the element


@dataclass(frozen=True)
class AccessPlace:
    """One pointer operand: it points `within` bytes into the element numbered `element`, counted from `base`."""

    function: Function
    instruction: Instruction
    reference: Reference
    base: Value
    element: Polynomial
    within: Polynomial
    size: int | None  # of the access; None for a length that is known only at run time
    low: int = 0  # the range of `within`; `low` lies inside an element
    high: int = 0

    @property
    def pointer(self) -> Value:
        return self.instruction.operands[self.reference.pointer]

    @property
    def span(self) -> tuple[int, int]:
        """The bytes that the access may cover, from its element's start."""
        return self.low, self.high + (self.size or 0)

    @property
    def is_fill_from_start(self) -> bool:
        return memory_call(self.instruction.callee or "") == "set" and not self.element and not self.within

    def offset_bits(self, layout: DataLayout) -> int:
        """Returns the width of its offset, which is the narrower one where a cast changes the address space."""
        return min(layout.index_type(end.type).bits for end in (self.base, self.pointer))

    def subject(self) -> str:
        """Names the access for a message."""
        kind = memory_call(self.instruction.callee or "")
        noun = f"mem{kind}" if self.reference.length else "access"
        return f"the {noun} at {self.instruction.where}" if self.instruction.location else f"one {noun}"


class AccessPlaces:
    """The place of `all` accesses to an array whose elements have `size` bytes. It declines if one cannot be found.

    Nothing is edited until `expander` or `point` is used.
    """

    def __init__(self, context: Context, uses: Uses, size: int, *, trusts_run: bool = False) -> None:
        """With `trusts_run`, this run may show which part of an element an access keeps to."""
        self._context, self.uses = context, uses
        self._size = size
        self._layout = context.module.data_layout
        self.evolution = uses.flow.index.evolution
        self._replaced: dict[Function, list[Value]] = {}
        places = [
            self._place(function, instruction, reference)
            for function, instruction, reference in uses.references()
            if instruction.block in self.evolution(function).flow.rank
        ]
        proved = [self._proved_range(place) for place in places]
        doubtful = [place for place, limits in zip(places, proved, strict=True) if not limits]
        if doubtful and not trusts_run:
            reason = f"{doubtful[0].subject()} cannot be shown to keep to one part of an element"
            raise Declined(reason, doubtful[0].instruction)
        seen = iter(self._observed(doubtful))
        self.all = [
            self._with_range(place, *(limits or next(seen))) for place, limits in zip(places, proved, strict=True)
        ]

    def _proved_range(self, place: AccessPlace) -> tuple[int, int] | None:
        """Returns the range of `within` for every input, if that is narrower than an element."""
        limits = value_range(self.evolution(place.function), place.within, place.instruction.block)
        return limits if limits and limits[1] - limits[0] < self._size else None

    def _place(self, function: Function, instruction: Instruction, reference: Reference) -> AccessPlace:
        pointer, size = instruction.operands[reference.pointer], access_bytes(self._layout, instruction, reference)
        place = AccessPlace(function, instruction, reference, pointer, Polynomial(), Polynomial(), size)
        if reference.mask is not None:
            raise Declined(f"{place.subject()} is masked or gathered", instruction)
        if not objects_behind(pointer) <= self.uses.roots:
            raise Declined(f"{place.subject()} may also reach other objects", instruction)
        return self._split(place, self.evolution(function))

    def _split(self, place: AccessPlace, evolution: Evolution) -> AccessPlace:
        """Returns the place with its pointer split into `base`, `element` and `within`."""
        base, offset = base_and_offset(evolution, place.pointer)
        step, rest = congruence(evolution, Polynomial.symbol(base))
        if step or rest:  # the base points into the array, so the offset must count from a pointer behind it
            start, *others = _starts_behind(evolution, base)
            if others:
                raise Declined(f"{place.subject()} may point anywhere in several objects", place.instruction)
            if step:
                steps = Quotient(Polynomial.symbol(Distance(base, start)) - rest % step, step)
                offset += Polynomial.symbol(steps) * step + rest % step
            else:
                offset += rest
            base = start
        for form in (offset, evolution.unrolled(offset)):
            element, within = form.divided_by(Polynomial.of(self._size))
            if within.is_constant:
                return replace(place, base=base, element=element, within=within)
        step, rest = congruence(evolution, offset)
        if (place.instruction.align or 1) >= self._size == place.size and self._size.bit_count() == 1:
            step, rest = self._size, 0  # an aligned access of a whole element
        if step % self._size == 0:
            element = Polynomial.symbol(Quotient(offset - rest % self._size, self._size))
            within = Polynomial.of(rest % self._size)
        return replace(place, base=base, element=element, within=within)

    def _with_range(self, place: AccessPlace, low: int, high: int) -> AccessPlace:
        """Returns the place with the range of `within`, after moving whole elements from there to `element`."""
        elements = low // self._size
        moved = elements * self._size
        return replace(
            place, element=place.element + elements, within=place.within - moved, low=low - moved, high=high - moved
        )

    def _observed(self, places: list[AccessPlace]) -> list[tuple[int, int]]:
        """Returns the range of each `within` in this run. It is computed in a scratch copy of the module."""
        if not places:
            return []
        scratch = self._context.module.copy()
        twins = self._context.module.twins_in(scratch)
        copies = [
            replace(place, function=twins[place.function], instruction=twins[place.instruction]) for place in places
        ]
        copies = [self._split(copy, self.evolution(copy.function)) for copy in copies]
        watched = [(self.expander(copy).expand(copy.within), copy.instruction) for copy in copies]
        ranges = []
        for place, seen in zip(places, self._context.observed_ranges(scratch, watched), strict=True):
            if seen is None:
                reason = "never runs with these arguments, and may reach any part of an element"
                raise Declined(f"{place.subject()} {reason}", place.instruction)
            ranges.append(seen)
        return ranges

    def expander(self, place: AccessPlace, type_: t.IntType | None = None) -> ExactExpander:
        """Returns the expander of the place's function, by default for the type in which its offset is computed."""
        return self.uses.flow.index.expander(place.function, type_ or t.IntType(place.offset_bits(self._layout)))

    def base_alignment(self, place: AccessPlace) -> int:
        """Returns the bytes to which the array's start is known to be aligned."""
        return Addresses(self._context.module, self.evolution(place.function)).alignment(place.base)

    def point(self, place: AccessPlace, instruction: Instruction, pointer: Value) -> None:
        """Makes the access, or a piece of it, use `pointer`."""
        self._replaced.setdefault(place.function, []).append(place.pointer)
        cast = Builder.before(instruction).cast("addrspacecast", pointer, place.pointer.type)
        instruction.operands[place.reference.pointer] = cast

    def drop_old_pointers(self) -> None:
        for function, pointers in self._replaced.items():
            function.erase_if_dead(pointers)


def _starts_behind(evolution: Evolution, pointer: Value) -> set[Value]:
    """Returns the nearest of the pointers that `pointer` is made from and that point to an object's first byte."""
    return origins(pointer, stop_at=lambda value: is_pointer(value) and position_in_object(evolution, value) == (0, 0))


def value_range(evolution: Evolution, polynomial: Polynomial, at: Block) -> tuple[int, int] | None:
    """Returns the least and greatest value, as `static_range` does. It also knows masks and narrow numbers."""
    low = high = 0
    for monomial, coefficient in polynomial.terms.items():
        if (most := _greatest(linear_symbol(monomial))) is not None:
            polynomial -= Polynomial([(monomial, coefficient)])
            low, high = low + min(coefficient * most, 0), high + max(coefficient * most, 0)
    rest = static_range(evolution, polynomial, at)
    return rest and (rest[0] + low, rest[1] + high)


def _greatest(symbol: Hashable) -> int | None:
    """Returns the greatest value of a symbol that is known never to be negative, and None for any other."""
    if isinstance(symbol, Widened):
        if (most := _greatest(sole_symbol(symbol.of))) is not None:
            return most if most < 1 << symbol.bits - 1 else None
        return (1 << symbol.bits) - 1 if symbol.reading == "unsigned" and symbol.bits <= _NARROW_BITS else None
    if isinstance(symbol, Instruction) and symbol.opcode in ("and", "urem"):
        limit = symbol.operands[1]
        if isinstance(limit, ConstantInt) and limit.value > 0:
            return limit.value if symbol.opcode == "and" else limit.value - 1
    return None


# Subscripts that stay inside their extents for every input. Other accesses find theirs by division.


def confirmed_subscripts(context: Context, array: Array) -> dict[tuple[Instruction, int, Value], Subscripts]:
    """Returns the subscripts of an array whose shape a spec declares, by instruction, operand and base.

    A spec has no arguments, and an index outside its extent is an error there, so what its run shows always holds.
    """
    declared = context.kernel.setup(array.name).layout
    if not (context.whole_program and declared and len(declared.extents) > 1):
        return {}
    return {
        (access.instruction, access.reference.pointer, access.base): list(access.subscripts)
        for access in array.accesses
        if access.subscripts and not access.spans_rows
    }


def bounded_subscripts(
    evolution: Evolution,
    place: AccessPlace,
    offset: Polynomial,
    element_bytes: int,
    extents: Sequence[int],
    length: int,
) -> Subscripts | None:
    """Splits a byte offset where constant bounds show that `length` bytes from there lie inside one row.

    `extents` are those of every axis but the first.
    """
    pitches = [element_bytes * prod(extents[axis:]) for axis in range(len(extents) + 1)]
    for form in (offset, evolution.unrolled(offset)):
        split = split_offset(form, [Polynomial.of(pitch) for pitch in pitches])
        carried = _carried(evolution, place.instruction.block, split, element_bytes, extents, length)
        if carried and (
            not extents
            or _is_small(evolution, carried[0] * pitches[0], place)
            or (form is offset and _is_computed_exactly(evolution, place))
        ):
            return carried
    return None


def _carried(
    evolution: Evolution, at: Block, split: Subscripts, element_bytes: int, extents: Sequence[int], length: int
) -> Subscripts | None:
    """Moves whole rows into the next axis, so that `[i][j + 255]` becomes `[i + 1][j - 1]` where j starts at 1."""
    subscripts = list(split)
    for axis in range(len(extents), 0, -1):
        position, room = subscripts[axis], extents[axis - 1]
        covered = 1
        if axis == len(extents):  # the last axis is counted in bytes
            position, room = position * element_bytes + subscripts[-1], room * element_bytes
            covered = length
        limits = value_range(evolution, position, at)
        if limits is None:
            return None
        carry = limits[0] // room
        if limits[1] - carry * room + covered > room:
            return None
        subscripts[axis] -= carry * extents[axis - 1]
        subscripts[axis - 1] += carry
    return subscripts


# An offset is known only modulo 2^width. A row number so large that the offset wraps round, and lands inside the
# array again, is not the number of the row that it lands in. Each of these two rules that out.


def _is_small(evolution: Evolution, offset: Polynomial, place: AccessPlace) -> bool:
    """Returns whether the offset has constant bounds, or is a sum of terms too small to wrap 64 bits."""
    if value_range(evolution, offset, place.instruction.block):
        return True
    if place.offset_bits(evolution.layout) < 64:
        return False
    for monomial, step in (offset - offset.constant_term).terms.items():
        symbol = linear_symbol(monomial)
        is_narrow = isinstance(symbol, Block) or (isinstance(symbol, Widened) and symbol.bits <= 32)
        if not is_narrow or abs(step) > _LONGEST_STEP:
            return False
    return abs(offset.constant_term) < 1 << 62


def _is_computed_exactly(evolution: Evolution, place: AccessPlace) -> bool:
    """Returns whether the code promises that nothing wraps, by `inbounds` on each step and `nsw` on each index."""
    pointer = place.pointer
    while pointer != place.base:
        if not isinstance(pointer, Instruction | ConstantExpr):
            return False
        if pointer.opcode == "getelementptr" and cannot_wrap(pointer):
            width = evolution.layout.index_type(place.base.type).bits
            readings = (evolution.as_written(index, "signed") for index in pointer.operands[1:])
            if any(_may_have_wrapped(symbol, width) for reading in readings for symbol in reading.symbols):
                return False
        elif pointer.opcode not in SAME_ADDRESS_CASTS:
            return False
        pointer = pointer.operands[0]
    return True


def _may_have_wrapped(symbol: object, width: int) -> bool:
    """Returns whether it stands for arithmetic of the address's own width, which a polynomial looks through."""
    return isinstance(symbol, Widened) and symbol.bits >= width and sole_symbol(symbol.of) is None


def cannot_wrap(step: Instruction | ConstantExpr) -> bool:
    return "inbounds" in step.flags or "nusw" in step.flags
