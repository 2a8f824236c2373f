"""Reorders the fields of an array of structs, or spreads them over several arrays inside the same object."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from math import prod

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.errors import UsageError, unknown
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.attempt import Declined, Scope, attempt
from layoutviz.transform.layouts.counts import Length
from layoutviz.transform.layouts.exact import ExactExpander
from layoutviz.transform.layouts.field_moves import FieldMover, needed_spans
from layoutviz.transform.layouts.index import Index, as_index, formula_of
from layoutviz.transform.layouts.packing import Group, overlaps, packed, starts, tied, with_holes
from layoutviz.transform.layouts.places import Places
from layoutviz.transform.layouts.storage import Storage
from layoutviz.transform.layouts.struct_text import explain
from layoutviz.transform.layouts.structs import Struct, struct_of
from layoutviz.transform.layouts.type_text import identifier
from layoutviz.transform.layouts.uses import Uses


def regroup(context: Context, array: Array, groups: Mapping[str, Sequence[str]], *, scope: Scope = "legal") -> bool:
    """Makes an array of each named group of fields, in the order given. Returns whether it did; a remark tells.

    Fields that are not listed form a last group. Fields that one load or store covers stay together.
    """

    def rearrange(on: Context, current: Array, uses: Uses) -> None:
        if (struct := struct_of(on, current)) is None:
            raise Declined("it is not an array of structs")
        known = [each.name for each in struct.fields]
        for name in (name for names in groups.values() for name in names if name not in known):
            raise UsageError(f"{current.name}: {unknown('field', name, known)}")
        _Regrouper(on, current, uses, struct).run(groups)

    return attempt(context, array, scope, rearrange)


def field_accesses(context: Context, array: Array) -> dict[str, int]:
    """Returns how often the run touches each field, by name. It is empty where `regroup` could not tell them apart."""
    with context.untimed():
        struct = struct_of(context, array)
        if struct is None or array.obstacle:
            return {}
        try:
            places = Places(context, Uses(context, array), struct.size, trusts_run=True).all
        except Declined:
            return {}
        counts = {field.name: 0 for field in struct.fields}
        for place, field in product(places, struct.fields):
            if place.size and overlaps(field, place.span):
                counts[field.name] += context.executions(place.instruction)
        return counts


class _Regrouper:
    def __init__(self, context: Context, array: Array, uses: Uses, struct: Struct) -> None:
        self.context, self.array, self.struct, self.storage = context, array, struct, Storage(context, array, uses)
        self.places = Places(context, uses, struct.size, trusts_run=context.whole_program)
        self.length = Length(context, array, self.storage, self.places, struct.size)
        self.line = 0 if array.space in ("local", "region", "private") else context.target.caches[0].line
        self.starts = cache(self._starts)
        self.groups: list[Group] = []

    def run(self, wanted: Mapping[str, Sequence[str]]) -> None:
        context, array, struct, length = self.context, self.array, self.struct, self.length
        fills = [place for place in self.places.all if length.is_filled_by(place)]
        others = [place for place in self.places.all if place not in fills and place.size != 0]
        uncut, read = needed_spans(others, struct.size)
        runs = tied(with_holes(struct, uncut + read), uncut)
        self.groups, ties = packed(struct, runs, wanted), [run for run in runs if len(run) > 1]
        first, *later = self.groups
        if not later and first.stride == struct.size and all(offset == own.offset for offset, own in first.fields):
            raise Declined("its fields would lie as they do" + ", since single accesses cover several" * bool(ties))
        needs_length = bool(later or fills)
        if needs_length:
            length.check_is_no_guess()
        moves, types = self._moves(length.count), list(map(self._type_of, self.groups))
        redeclare = self.storage.redeclare(_declared_type(moves, types), moves.forward)

        explain(context, array, struct, self.groups, moves, length.text, ties, self.places.uses.duty())
        if needs_length and length.note:
            context.note(length.note)

        context.module.types |= {own.name: own for own in types if isinstance(own, t.StructType) and own.name}
        FieldMover(array.name, struct.size, self.places, self.groups, types, self.line, self.starts).move(others)
        for fill in fills:
            self.storage.refill(fill, self.starts(fill.function, t.I64)[-1])
        redeclare()
        self.storage.resize(self._new_size)
        self.storage.forget_bounds()
        counts = dict.fromkeys(map(self.storage.name_of, self.storage.variables), length.count) | length.counts
        for name, elements in counts.items():
            old = context.arrays.get(name, array).layout
            is_alike = old.element_bytes == struct.size and prod(old.extents) == elements
            layout = old if is_alike else ArrayLayout(struct.size, (elements,))
            context.set_layout(name, replace(layout, pads=(), moves=self._moves(elements)))

    def _moves(self, count: int) -> Regrouping:
        is_stated = self.context.module.data_layout.stride(self.array.element) == self.struct.size
        element = self.array.element if is_stated else t.ArrayType(self.struct.size, t.I8)
        parts = map(Group.placed_at, self.groups, starts(self.groups, count, self.line))
        return Regrouping(element, self.struct.size, count, tuple(parts))

    def _type_of(self, group: Group) -> t.Type:
        if group.is_one_field:
            return group.fields[0][1].type
        name = f"struct.{identifier(self.array.name)}_{identifier(group.name)}"
        while name in self.context.module.types:
            name += "_"
        members = (t.ArrayType(own, t.I8) if isinstance(own, int) else own.type for own in group.members)
        return t.StructType(tuple(members), packed=True, name=f"{name}.{self.groups.index(group)}")

    def _starts(self, function: Function, type_: t.IntType) -> list[Value]:
        """Where each group's array starts, and then where the last one ends."""
        expander = ExactExpander(function, self.context.module.data_layout, type_)
        count = self.length.computed(expander)
        found = starts(self.groups, Index("count", 0, self.length.count), self.line)
        return [expander.compute(formula_of(as_index(start)), {"count": count}) for start in found]

    def _new_size(self, function: Function, at: Instruction, old: Value) -> Value:
        """A size too large for any object stays as it is, so that its allocation still fails."""
        new, builder = self.starts(function, t.I64)[-1], Builder.before(at)
        if isinstance(new, ConstantInt):
            return new
        old = builder.resize(old, t.I64, signed=False)
        return builder.select(builder.compare("slt", old, ConstantInt(t.I64, 0)), old, new)


def _declared_type(moves: Regrouping, types: list[t.Type]) -> t.Type:
    members, reached = list[t.Type](), 0
    for part, type_ in zip(moves.parts, types, strict=True):
        members += [t.ArrayType(part.start - reached, t.I8)] * (part.start > reached) + [
            t.ArrayType(moves.count, type_)
        ]
        reached = moves.end_of(part)
    return t.StructType(tuple(members), packed=True) if len(members) > 1 else members[0]
