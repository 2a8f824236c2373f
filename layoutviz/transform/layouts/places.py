"""Finds the element that each access to an array falls in, and where in it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from layoutviz.analysis.accesses import Reference, memory_call
from layoutviz.analysis.evolution import Evolution, is_pointer
from layoutviz.analysis.offsets import based, congruence, position_in_object
from layoutviz.analysis.origins import derived_from
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.attempt import Declined
from layoutviz.transform.layouts.exact import Distance, ExactExpander, Quotient, bounds
from layoutviz.transform.layouts.pointer_index import objects_behind
from layoutviz.transform.layouts.uses import Uses


@dataclass(frozen=True)
class Place:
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
        """The bytes that it may cover, from its element's start."""
        return self.low, self.high + (self.size or 0)

    @property
    def is_fill_from_start(self) -> bool:
        return memory_call(self.instruction.callee or "") == "set" and not self.element and not self.within

    def subject(self) -> str:
        kind = memory_call(self.instruction.callee or "")
        noun = f"mem{kind}" if self.reference.length else "access"
        return f"the {noun} at {self.instruction.where}" if self.instruction.location else f"one {noun}"


class Places:
    """Of an array whose elements have `size` bytes. Nothing is edited until `expander` or `point` is used."""

    def __init__(self, context: Context, uses: Uses, size: int, *, trusts_run: bool = False) -> None:
        """With `trusts_run`, this run may show which part of an element an access keeps to."""
        self._context, self._size, self.uses = context, size, uses
        self._layout = context.module.data_layout
        self.evolution, self._expander = uses.flow.index.evolution, uses.flow.index.expander
        self._replaced: dict[Function, list[Value]] = {}
        reachable = (own for own in self.uses.references() if own[1].block in self.evolution(own[0]).flow.rank)
        found = [self._place(*own) for own in reachable]
        ranges = [bounds(self.evolution(own.function), own.within, own.instruction.block) for own in found]
        fitting = [own if own and own[1] - own[0] < size else None for own in ranges]
        doubtful = [own for own, known in zip(found, fitting, strict=True) if not known]
        if doubtful and not trusts_run:
            reason = f"{doubtful[0].subject()} cannot be shown to keep to one part of an element"
            raise Declined(reason, doubtful[0].instruction)
        seen = iter(self._observed(doubtful))
        self.all = [self._carried(place, *(known or next(seen))) for place, known in zip(found, fitting, strict=True)]

    def _place(self, function: Function, instruction: Instruction, reference: Reference) -> Place:
        pointer, length = instruction.operands[reference.pointer], instruction.operands[reference.length or 0]
        size = length.value if isinstance(length, ConstantInt) else None
        size = self._layout.store_size(reference.type) if reference.type else size
        place = Place(function, instruction, reference, pointer, Polynomial(), Polynomial(), size)
        if reference.mask is not None:
            raise Declined(f"{place.subject()} is masked or gathered", instruction)
        if not objects_behind(pointer) <= self.uses.roots:
            raise Declined(f"{place.subject()} may also reach other objects", instruction)
        return self._split(place, self.evolution(function))

    def _split(self, place: Place, evolution: Evolution) -> Place:
        base, offset = based(evolution, place.pointer)
        step, rest = congruence(evolution, Polynomial.symbol(base))
        if step or rest:
            start, *others = _starts_behind(evolution, base)
            if others:
                raise Declined(f"{place.subject()} may point anywhere in several objects", place.instruction)
            moved = Polynomial.symbol(
                Quotient(Polynomial.symbol(Distance(base, start)) - rest % (step or 1), step or 1)
            )
            base, offset = start, offset + (moved * step + rest % step if step else rest)
        for form in (offset, evolution.unrolled(offset)):
            element, within = form.divided_by(Polynomial.of(self._size))
            if within.is_constant:
                return replace(place, base=base, element=element, within=within)
        step, rest = congruence(evolution, offset)
        if (place.instruction.align or 1) >= self._size == place.size and self._size.bit_count() == 1:
            step, rest = self._size, 0  # an aligned access of a whole element
        if step % self._size == 0:
            element = Polynomial.symbol(Quotient(offset - rest % self._size, self._size))
            return replace(place, base=base, element=element, within=Polynomial.of(rest % self._size))
        return replace(place, base=base, element=element, within=within)

    def _carried(self, place: Place, low: int, high: int) -> Place:
        turns = low // self._size
        back = turns * self._size
        return replace(
            place, element=place.element + turns, within=place.within - back, low=low - back, high=high - back
        )

    def _observed(self, places: list[Place]) -> list[tuple[int, int]]:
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

    def expander(self, place: Place, type_: t.IntType | None = None) -> ExactExpander:
        own = min(
            (self._layout.index_type(end.type) for end in (place.base, place.pointer)), key=lambda each: each.bits
        )
        return self._expander(place.function, type_ or own)

    def point(self, place: Place, instruction: Instruction, pointer: Value) -> None:
        """Makes the access, or a piece of it, use `pointer`."""
        self._replaced.setdefault(place.function, []).append(place.pointer)
        cast = Builder.before(instruction).cast("addrspacecast", pointer, place.pointer.type)
        instruction.operands[place.reference.pointer] = cast

    def drop_old_pointers(self) -> None:
        for function, pointers in self._replaced.items():
            function.erase_if_dead(pointers)


def _starts_behind(evolution: Evolution, pointer: Value) -> set[Value]:
    """The nearest of the pointers that it is made from and that point to an object's first byte."""
    starts, seen, pending = set(), {pointer}, [pointer]
    while pending:
        value = pending.pop()
        sources = derived_from(value)
        if not sources or (is_pointer(value) and position_in_object(evolution, value) == (0, 0)):
            starts.add(value)
        else:
            pending += (source for source in sources if source not in seen)
            seen.update(sources)
    return starts
