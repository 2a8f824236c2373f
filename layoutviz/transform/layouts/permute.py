"""Gives each element of an array a new place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from math import gcd
from operator import mul

import numpy as np

from layoutviz.analysis.addresses import Addresses
from layoutviz.analysis.offsets import congruence
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.attempt import Declined, Scope, attempt, memory_change, not_built_in
from layoutviz.transform.layouts.index import Index, as_index, largest_in
from layoutviz.transform.layouts.index_map import IndexMap, subscripts_of
from layoutviz.transform.layouts.index_text import spell_out
from layoutviz.transform.layouts.places import Place, Places
from layoutviz.transform.layouts.sizes import guesses_behind
from layoutviz.transform.layouts.storage import Storage
from layoutviz.transform.layouts.subscripts import bounded_subscripts, confirmed_subscripts
from layoutviz.transform.layouts.uses import Uses

Mapping = Callable[..., Index | int | Sequence[Index | int]]


def remap(context: Context, array: Array, mapping: Mapping, *, scope: Scope = "legal", how: str = "") -> bool:
    """Keeps the element `array[i][j]…` at `mapping(i, j, …)`. Returns whether it did; a remark tells either way.

    `mapping` is called once, with an `Index` for each axis in the source's order. It returns new subscripts, or one
    number that counts elements from the array's start. `how` ends the sentence "A is kept …" in the remark.
    """
    members = [context.arrays.get(name, array).layout for name in array.group]
    rows = max(own.extents[0] for own in members)
    layout = replace(array.layout, extents=(rows, *array.layout.extents[1:]), pads=(), moves=None)
    result = mapping(*subscripts_of(layout))
    indices = [as_index(own) for own in result] if isinstance(result, Sequence) else [as_index(result)]

    def rearrange(on: Context, current: Array, uses: Uses) -> None:
        if (current.layout.element_bytes, current.layout.extents[1:]) != (layout.element_bytes, layout.extents[1:]):
            raise Declined("it has another shape once calls are inlined; see with_calls_inlined")
        _Remapping(on, current, uses, IndexMap(layout, current.element, indices)).run(how)

    stated = context.kernel.setup(array.name).layout
    earlier = stated.moves if stated and len(array.group) > 1 and array.layout.is_plain else None
    with suppress(Declined):
        if earlier and earlier == IndexMap(layout, array.element, indices).moves:
            return True  # this pass has moved it, together with another of its group
    return attempt(context, array, scope, rearrange)


class _Remapping:
    def __init__(self, context: Context, array: Array, uses: Uses, new: IndexMap) -> None:
        self.context, self.array, self.new, self.layout = context, array, new, new.layout
        self.storage = Storage(context, array, uses)
        self._check_shape_may_be_built_in()
        self.places = Places(context, uses, self.layout.element_bytes, trusts_run=context.whole_program)
        self.pitches = list(accumulate(self.layout.extents[:0:-1], mul, initial=1))[::-1]
        self.confirmed = confirmed_subscripts(context, array)

    def _check_shape_may_be_built_in(self) -> None:
        """The mapping holds the extents as numbers. That is right for any arguments, on an array of just that size."""
        sizes = self.storage.fixed_sizes
        if self.storage.is_in_module and not sizes:
            raise Declined("its size is known only at run time")
        if sizes and max(sizes) > self.layout.bytes:
            raise Declined("the module makes it larger than the part that this run reaches")
        spelt = [extent for access in self.array.accesses for extent in access.extents if not extent.is_constant]
        guesses = [name for size in (spelt if sizes else [None]) for name in guesses_behind(self.context, size)]
        if guesses:
            raise Declined(not_built_in("its shape", list(dict.fromkeys(guesses))))

    def run(self, how: str) -> None:
        context, array, new = self.context, self.array, self.new
        old_size, moves = self.layout.bytes, new.moves
        fills = [place for place in self.places.all if self.storage.is_filled_by(place, Polynomial.of(old_size))]
        plans = [(place, self._subscripts(place)) for place in self.places.all if place not in fills]
        alignments = [self._alignment(*plan) for plan in plans]
        redeclare = self.storage.redeclare(t.nested_array(array.element, new.extents), moves.forward)

        names = " and ".join(array.group)
        kept = f"{'are' if len(array.group) > 1 else 'is'} kept {how or 'in a new order'}"
        context.applied(f"{names} {kept}, with {memory_change(old_size, moves.bytes)}.{self.places.uses.duty()}")
        if not self.storage.is_in_module:
            shape = "".join(f"[{extent}]" for extent in self.layout.shape)
            context.note(f"The new layout is that of {names}{shape}; its owner must give it just that shape.")

        for (place, subscripts), alignment in zip(plans, alignments, strict=True):
            self.places.point(place, place.instruction, self._pointer(place, subscripts))
            place.instruction.limit_alignment(alignment)
        size = ConstantInt(t.I64, moves.bytes)
        for fill in fills:
            self.storage.refill(fill, size)
        self.places.drop_old_pointers()
        redeclare()
        self.storage.resize(lambda *_: size)
        self.storage.forget_bounds()
        for name in (*array.group, *map(self.storage.name_of, self.storage.variables)):
            context.set_layout(name, replace(self.layout, moves=moves))
        for name in array.group:
            spell_out(context, context.arrays.get(name, array), new)

    def _subscripts(self, place: Place) -> list[Polynomial] | None:
        """In memory order, if each is known to stay inside its extent. Otherwise a division finds them."""
        known = self.confirmed.get((place.instruction, place.reference.pointer, place.base))
        if known and known[-1] == place.within:
            return known[:-1]
        evolution, size = self.places.evolution(place.function), self.layout.element_bytes
        found = bounded_subscripts(evolution, place, place.element * size, size, self.layout.extents[1:], size)
        return found and found[:-1]

    def _congruence(self, place: Place, subscripts: list[Polynomial] | None) -> tuple[int, int]:
        """Of the number of its first element."""
        flat = sum(map(mul, subscripts, self.pitches), Polynomial()) if subscripts else place.element
        return congruence(self.places.evolution(place.function), flat)

    def _alignment(self, place: Place, subscripts: list[Polynomial] | None) -> int:
        """What the access may still claim. Declines if its elements would not stay side by side."""
        size, claimed = self.layout.element_bytes, place.instruction.align or 1
        if place.size is None:
            raise Declined(f"{place.subject()} has a length that is known only at run time", place.instruction)
        width = -(-place.span[1] // size)
        if width == 1 and claimed <= size & -size:
            return size & -size
        step, first = self._congruence(place, subscripts)
        if step and not claimed % size and not place.within and self._base_alignment(place) >= claimed > step * size:
            step, first = claimed // size, 0
        table, last = self.new.table, len(self.new.table) - width
        starts = np.arange(first % step, last + 1, step) if step else np.arange(max(first, 0), min(first, last) + 1)
        jumps = np.cumsum(np.diff(table, prepend=0) != 1)
        if last < 0 or (jumps[starts] != jumps[starts + width - 1]).any():
            reason = f"{place.subject()} covers {width} elements, which would no longer lie side by side"
            raise Declined(reason, place.instruction)
        shifts = int(np.bitwise_or.reduce((table[starts] - starts) * size)) | 1 << 32
        return shifts & -shifts

    def _base_alignment(self, place: Place) -> int:
        return Addresses(self.context.module, self.places.evolution(place.function)).alignment(place.base)

    def _pointer(self, place: Place, subscripts: list[Polynomial] | None) -> Value:
        """Accesses to one run of elements that moves whole get one address and small offsets, and can be merged."""
        expander, (step, first) = self.places.expander(place), self._congruence(place, subscripts)
        run = gcd(step, self.new.run)
        lead = first % run
        if subscripts:
            indices = [expander.expand(own) for own in (*subscripts[:-1], subscripts[-1] - lead)]
        else:
            rest, indices = expander.expand(place.element - lead), []
            for extent in self.layout.extents[:0:-1]:
                indices.insert(0, expander.compute(("%", "n", extent), {"n": rest}))
                rest = expander.compute(("//", "n", extent), {"n": rest})
            indices.insert(0, rest)
        within = place.within + lead * self.layout.element_bytes
        extra = expander.expand(within) if within else None
        if largest_in(self.new.slot) >> expander.type.bits - 1:
            expander = self.places.expander(place, t.I64)
            indices = [expander.expand(Polynomial.symbol(own)) for own in indices]
        moves, name = self.new.moves, f"{self.array.name}.at"
        formula = (
            ("&", moves.slot, -run) if run > 1 else moves.slot
        )  # the mask changes nothing, and shows the alignment
        slot = expander.compute(formula, {axis: own for (axis, _), own in zip(moves.axes, indices, strict=True)})
        builder = Builder.before(place.instruction)
        pointer = builder.gep(self.array.element, place.base, [slot], name)
        return builder.gep(t.I8, pointer, [extra], name) if extra else pointer
