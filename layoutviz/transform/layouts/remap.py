"""Gives each element of an array a new place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from math import gcd, prod
from operator import mul

import numpy as np

from layoutviz.analysis.addresses import congruence
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import Formula, Permutation, evaluated, folded
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.edits import Edit
from layoutviz.transform.layouts.attempt import attempt
from layoutviz.transform.layouts.index_arithmetic import Index, as_index
from layoutviz.transform.layouts.places import AccessPlace, AccessPlaces, bounded_subscripts, confirmed_subscripts
from layoutviz.transform.layouts.sizes import check_no_guesses, guesses_behind
from layoutviz.transform.layouts.source_text import brackets, identifier, in_numpy, memory_change
from layoutviz.transform.layouts.storage import Storage
from layoutviz.transform.layouts.uses import Declined, Scope, Uses

IndexMapping = Callable[..., Index | int | Sequence[Index | int]]

_MOST_ELEMENTS = 1 << 25
_MOST_GROWTH = 4  # slots for each element
_ALWAYS_ALLOWED = 1 << 16  # slots
_LONGEST_RUN = 64  # elements
_LETTERS = "ijklmn"


def remap(
    context: Context,
    array: Array,
    mapping: IndexMapping,
    *,
    scope: Scope = "legal",
    how: str = "",
    edit: Edit | None = None,
) -> bool:
    """Keeps the element `array[i][j]…` at `mapping(i, j, …)`. Returns whether it did; a remark tells either way.

    `mapping` is called once, with an `Index` for each axis in the source's order. It returns new subscripts, or one
    number that counts elements from the array's start. `how` ends the sentence "A is kept …" in the remark.
    `edit` states the same change for a patch.
    """
    rows = max(context.arrays.get(name, array).layout.extents[0] for name in array.group)
    layout = replace(array.layout, extents=(rows, *array.layout.extents[1:]), pads=(), moves=None)
    result = mapping(*(Index(name, 0, extent - 1) for name, extent in _axes(layout)))
    indices = list(map(as_index, result)) if isinstance(result, Sequence) else [as_index(result)]

    def rearrange(working: Context, current: Array, uses: Uses) -> None:
        if (current.layout.element_bytes, current.layout.extents[1:]) != (layout.element_bytes, layout.extents[1:]):
            raise Declined("it has another shape once calls are inlined; see with_calls_inlined")
        _Remapping(working, current, uses, _IndexMap(layout, current.element, indices)).run(how, edit)

    stated = context.kernel.setup(array.name).layout
    if stated and stated.moves and len(array.group) > 1 and array.layout.is_plain:
        with suppress(Declined):
            if stated.moves == _IndexMap(layout, array.element, indices).moves:
                return True  # this pass has moved it, together with another of its group
    return attempt(context, array, scope, rearrange)


class _Remapping:
    """Rewrites the accesses and the storage of one array. Making one edits nothing."""

    def __init__(self, context: Context, array: Array, uses: Uses, new: _IndexMap) -> None:
        self.context, self.array = context, array
        self.new, self.layout = new, new.layout
        self.storage = Storage(context, array, uses)
        self._check_shape_may_be_built_in()
        self.places = AccessPlaces(context, uses, self.layout.element_bytes, trusts_run=context.whole_program)
        self.pitches = list(accumulate(self.layout.extents[:0:-1], mul, initial=1))[::-1]
        self.confirmed = confirmed_subscripts(context, array)

    def _check_shape_may_be_built_in(self) -> None:
        """Declines unless the extents, which the mapping holds as numbers, suit any arguments."""
        sizes = self.storage.fixed_sizes
        if self.storage.is_in_module and not sizes:
            raise Declined("its size is known only at run time")
        if sizes and max(sizes) > self.layout.bytes:
            raise Declined("the module makes it larger than the part that this run reaches")
        if sizes:
            spelt = [extent for access in self.array.accesses for extent in access.extents if not extent.is_constant]
            guesses = [name for extent in spelt for name in guesses_behind(self.context, extent)]
        else:
            guesses = guesses_behind(self.context)
        check_no_guesses("its shape", guesses)

    def run(self, how: str, edit: Edit | None) -> None:
        context, array = self.context, self.array
        new = self.new
        old_size, moves = self.layout.bytes, new.moves
        fills = [place for place in self.places.all if self.storage.is_filled_by(place, Polynomial.of(old_size))]
        plans = [(place, self._subscripts(place)) for place in self.places.all if place not in fills]
        alignments = [self._alignment(*plan) for plan in plans]
        change_storage = self.storage.prepare(t.nested_array(array.element, new.extents), moves.forward)

        names = " and ".join(array.group)
        kept = f"{'are' if len(array.group) > 1 else 'is'} kept {how or 'in a new order'}"
        context.applied(f"{names} {kept}, with {memory_change(old_size, moves.bytes)}.{self.places.uses.duty()}")
        if not self.storage.is_in_module:
            shape = brackets(self.layout.shape)
            context.note(
                f"The new layout is that of {names}{shape}; the code that owns it must give it just that shape."
            )

        for (place, subscripts), alignment in zip(plans, alignments, strict=True):
            self.places.point(place, place.instruction, self._pointer(place, subscripts))
            place.instruction.limit_alignment(alignment)
        size = ConstantInt(t.I64, moves.bytes)
        for fill in fills:
            self.storage.refill(fill, size)
        self.places.drop_old_pointers()
        change_storage(lambda *_: size)
        for name in (*array.group, *map(self.storage.name_of, self.storage.variables)):
            context.set_layout(name, replace(self.layout, moves=moves))
        for name in array.group:
            _spell_out(context, context.arrays.get(name, array), new, edit)

    def _subscripts(self, place: AccessPlace) -> list[Polynomial] | None:
        """Returns the subscripts in memory order, if each is known to stay inside its extent."""
        confirmed = self.confirmed.get((place.instruction, place.reference.pointer, place.base))
        if confirmed and confirmed[-1] == place.within:
            return confirmed[:-1]
        evolution, size = self.places.evolution(place.function), self.layout.element_bytes
        bounded = bounded_subscripts(evolution, place, place.element * size, size, self.layout.extents[1:], size)
        return bounded and bounded[:-1]

    def _congruence(self, place: AccessPlace, subscripts: list[Polynomial] | None) -> tuple[int, int]:
        """Returns `step` and `rest` such that the number of its first element is `rest` modulo `step`."""
        flat = sum(map(mul, subscripts, self.pitches), Polynomial()) if subscripts else place.element
        return congruence(self.places.evolution(place.function), flat)

    def _alignment(self, place: AccessPlace, subscripts: list[Polynomial] | None) -> int:
        """Returns the alignment that the access keeps. Declines if its elements would not stay side by side."""
        size, claimed = self.layout.element_bytes, place.instruction.align or 1
        if place.size is None:
            raise Declined(f"{place.subject()} has a length that is known only at run time", place.instruction)
        width = -(-place.span[1] // size)
        if width == 1 and claimed <= size & -size:
            return size & -size
        step, first = self._congruence(place, subscripts)
        if (
            step
            and not claimed % size
            and not place.within
            and self.places.base_alignment(place) >= claimed > step * size
        ):
            step, first = claimed // size, 0
        table, last = self.new.table, len(self.new.table) - width
        starts = np.arange(first % step, last + 1, step) if step else np.arange(max(first, 0), min(first, last) + 1)
        jumps = np.cumsum(np.diff(table, prepend=0) != 1)
        if last < 0 or (jumps[starts] != jumps[starts + width - 1]).any():
            reason = f"{place.subject()} covers {width} elements, which would no longer lie side by side"
            raise Declined(reason, place.instruction)
        shifts = int(np.bitwise_or.reduce((table[starts] - starts) * size)) | 1 << 32
        return shifts & -shifts

    def _pointer(self, place: AccessPlace, subscripts: list[Polynomial] | None) -> Value:
        """Computes the new address. Without `subscripts`, divisions find them.

        Accesses to one run of elements that moves whole get one address and small offsets, so they can still be merged.
        """
        expander = self.places.expander(place)
        step, first = self._congruence(place, subscripts)
        run = gcd(step, self.new.run)
        lead = first % run
        if subscripts:
            indices = [expander.expand(subscript) for subscript in (*subscripts[:-1], subscripts[-1] - lead)]
        else:
            rest, indices = expander.expand(place.element - lead), []
            for extent in self.layout.extents[:0:-1]:
                indices.insert(0, expander.compute(("%", "n", extent), {"n": rest}))
                rest = expander.compute(("//", "n", extent), {"n": rest})
            indices.insert(0, rest)
        within = place.within + lead * self.layout.element_bytes
        extra = expander.expand(within) if within else None
        if self.new.slot.largest >> expander.type.bits - 1:
            expander = self.places.expander(place, t.I64)
            indices = [expander.resized(index, t.I64) for index in indices]
        formula = self.new.slot.formula
        if run > 1:
            formula = "&", formula, -run  # the mask changes nothing, and shows the alignment
        slot = expander.compute(formula, dict(zip(dict(self.new.axes), indices, strict=True)))
        builder, name = Builder.before(place.instruction), f"{self.array.name}.at"
        pointer = builder.gep(self.array.element, place.base, [slot], name)
        return builder.gep(t.I8, pointer, [extra], name) if extra else pointer


def _axes(layout: ArrayLayout) -> list[tuple[str, int]]:
    """Returns a name and the extent for each axis, in the source's order."""
    return [(_LETTERS[at : at + 1] or f"i{at}", extent) for at, extent in enumerate(layout.shape)]


class _IndexMap:
    """A mapping, evaluated for every element. It declines unless each element gets a slot of its own.

    `indices` are what the plugin's function returned. `extents` are the room that they need.
    """

    def __init__(self, layout: ArrayLayout, element: t.Type, indices: list[Index]) -> None:
        count, order = prod(layout.extents), -1 if layout.column_major else 1
        if not indices:
            raise TypeError("the mapping returned no subscripts")
        if not 0 < count <= _MOST_ELEMENTS:
            raise Declined(f"it has {count:,} elements, and a mapping can be checked for at most {_MOST_ELEMENTS:,}")
        if max(index.largest for index in indices) >> 62:
            raise Declined("the mapping's arithmetic may overflow 64 bits")
        self.layout, self.indices = layout, indices[::order]  # in memory order, as are the axes and extents
        self.axes = tuple(_axes(layout)[::order])
        grids = dict(zip(dict(self.axes), np.indices(layout.extents, np.int64, sparse=True), strict=True))
        parts = [np.broadcast_to(evaluated(index.formula, grids), layout.extents) for index in self.indices]
        for part in parts:
            if part.min() < 0:
                raise Declined(f"the mapping gives {self._named(int(part.argmin()))} the index {part.min()}")
        self.extents = tuple(int(part.max()) + 1 for part in parts)
        if (slots := prod(self.extents)) > max(_MOST_GROWTH * count, _ALWAYS_ALLOWED):
            raise Declined(f"the mapping spreads its {count:,} elements over {slots:,} places")
        self.slot = self.indices[0]
        for index, extent in zip(self.indices[1:], self.extents[1:], strict=True):
            self.slot = self.slot * extent + index
        self.table: Ints = np.ravel_multi_index(tuple(parts), self.extents).reshape(-1)  # each element's slot
        self._check_one_to_one(slots)
        self.moves = Permutation(element, layout.element_bytes, self.axes, self.slot.formula, slots)

    def _named(self, element: int) -> str:
        """Returns an element's subscripts, as in `[2][7]`."""
        subscripts = [int(index) for index in np.unravel_index(element, self.layout.extents)]
        return brackets(subscripts[::-1] if self.layout.column_major else subscripts)

    def _check_one_to_one(self, slots: int) -> None:
        is_taken = np.zeros(slots, bool)
        is_taken[self.table] = True
        if np.count_nonzero(is_taken) < len(self.table):
            first, second = np.flatnonzero(self.table == np.argmax(np.bincount(self.table) > 1))[:2].tolist()
            raise Declined(f"the mapping gives {self._named(first)} and {self._named(second)} the same place")

    @cached_property
    def run(self) -> int:
        """The largest power of two such that aligned runs of so many elements of a row stay whole and aligned."""
        run, starts = 1, self.table
        while run < _LONGEST_RUN and self.layout.extents[-1] % (2 * run) == 0:
            if (starts[::2] % (2 * run)).any() or (starts[1::2] - starts[::2] != run).any():
                break
            run, starts = 2 * run, starts[::2]
        return run


def _steps(formulae: Sequence[Formula]) -> tuple[list[tuple[str, str]], list[str]]:
    """Writes formulae as Python. Returns a name and a text for each part that is used twice, and their own texts."""
    uses, pending = Counter[Formula](), list(formulae)
    while pending:
        if isinstance(part := pending.pop(), tuple):
            uses[part] += 1
            if uses[part] == 1:
                pending += part[1:]
    named: dict[Formula, tuple[str, str]] = {}

    def combine(operation: str, left: tuple[Formula, str], right: tuple[Formula, str]) -> tuple[Formula, str]:
        (left_part, left_text), (right_part, right_text) = left, right
        if operation == "&" and isinstance(right_part, int) and right_part > 255:
            right_text = hex(right_part)
        part = operation, left_part, right_part
        text = f" {operation} ".join(f"({side})" if " " in side else side for side in (left_text, right_text))
        if uses[part] > 1:
            text, _ = named.setdefault(part, (f"t{len(named)}", text))
        return part, text

    results = [folded(formula, lambda leaf: (leaf, str(leaf)), combine)[1] for formula in formulae]
    return list(named.values()), results


def _spell_out(context: Context, array: Array, new: _IndexMap, edit: Edit | None) -> None:
    """Tells `advise` how to declare and index the array, and how to rearrange it in NumPy."""
    name = identifier(array.name)
    steps, results = _steps([index.formula for index in new.indices])
    axes = tuple(axis for axis, _ in new.axes)
    with_steps = "".join(f", where {step} = {text}" for step, text in steps)
    words = (
        f"Give {array.shown_name} the dimensions {brackets(new.extents)}, and write each {name}{brackets(axes)} as "
        f"{name}{brackets(results)}{with_steps}."
    ).replace("//", "/")
    order, keyword = (-1, ', order="F"') if new.layout.column_major else (1, "")
    unpacked = ", ".join(axes[::order]) if len(axes) > 1 else f"{axes[0]},"
    numpy = [
        f"{unpacked} = np.indices({new.layout.shape}, sparse=True)",
        *(f"{step} = {text}" for step, text in steps),
        f"new = np.zeros({new.extents[::order]}, {in_numpy(array.element, f'{name}.dtype')}{keyword})",
        f"new[{', '.join(results[::order])}] = {name}",
    ]
    context.change(array.name, numpy="; ".join(numpy), words=words, edit=edit)
