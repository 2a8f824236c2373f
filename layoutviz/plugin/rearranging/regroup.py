"""Reorders the fields of an array of structs, or spreads them over several arrays inside the same object."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import prod

from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel import ArrayLayout
from layoutviz.engine.moves import Regrouping
from layoutviz.engine.shapes.model import Array
from layoutviz.errors import UsageError, unknown
from layoutviz.hosting.guard import off_the_clock
from layoutviz.ir import types as t
from layoutviz.ir.module import Function
from layoutviz.ir.values import Value
from layoutviz.plugin.context import Context
from layoutviz.plugin.rearranging.attempt import Declined, Scope, attempt, placed
from layoutviz.plugin.rearranging.counts import count_from_arguments
from layoutviz.plugin.rearranging.exact import ExactExpander
from layoutviz.plugin.rearranging.field_moves import FieldMover, needed_spans
from layoutviz.plugin.rearranging.index import Index, as_index, formula_of
from layoutviz.plugin.rearranging.packing import Group, packed, starts, tied, with_holes
from layoutviz.plugin.rearranging.places import Places, note_assumptions
from layoutviz.plugin.rearranging.storage import Storage, set_integer
from layoutviz.plugin.rearranging.struct_text import explain
from layoutviz.plugin.rearranging.structs import Struct, struct_of
from layoutviz.plugin.rearranging.type_text import identifier


def regroup(context: Context, array: Array, groups: Mapping[str, Sequence[str]], *, scope: Scope = "legal") -> bool:
    """Makes an array of each named group of fields, in the order given. Returns whether it did; a remark tells.

    Fields that are not listed form a last group. Fields that one load or store covers stay together.
    """

    def rearrange(on: Context, own: Array) -> None:
        if (struct := struct_of(on, own)) is None:
            raise Declined("it is not an array of structs")
        known = [each.name for each in struct.fields]
        for name in (name for names in groups.values() for name in names if name not in known):
            raise UsageError(f"{own.name}: {unknown('field', name, known)}")
        _Regrouper(on, own, struct, trusts_run=scope != "legal" or on.whole_program).run(groups)

    return attempt(context, array, scope, rearrange)


@off_the_clock()
def field_accesses(context: Context, array: Array) -> dict[str, int]:
    """How often the run touches each field, by name. Empty where `regroup` could not tell which field that is."""
    if (struct := struct_of(context, array)) is None or array.obstacle:
        return {}
    try:
        places = Places(context, array, struct.size, trusts_run=True).all
    except Declined:
        return {}
    counts = Counter[str]()
    for place, own in ((place, own) for place in places if place.size for own in struct.fields):
        if own.offset < place.span[1] and own.offset + own.size > place.low:
            counts[own.name] += context.executions(place.instruction)
    return {own.name: counts[own.name] for own in struct.fields}


class _Regrouper:
    def __init__(self, context: Context, array: Array, struct: Struct, *, trusts_run: bool) -> None:
        self.context, self.array, self.struct, self.storage = context, array, struct, Storage(context, array)
        self.places = Places(context, array, struct.size, trusts_run=trusts_run)
        self.counts = {own.name: -(-own.extent.high // struct.size) for own in placed(context, array)}
        self.allocation = None if self.storage.is_fixed else self.storage.sole_allocation
        if not self.allocation:
            self.counts = dict.fromkeys(self.counts, max(self.counts.values()))
        self.count = self.counts[array.name]
        self.is_told = self.storage.is_fixed or bool(self.allocation)  # the module says how many there are
        if not self.is_told and array.kind in ("stack", "heap"):
            raise Declined("it comes from several allocations whose sizes are known only at run time")
        is_in_kernel = all(own.function is context.function for own in self.places.all)
        self.argument = None if self.is_told or not is_in_kernel else count_from_arguments(context, array, self.count)
        self.line = 0 if array.space in ("local", "region", "private") else context.target.caches[0].line
        self.starts = cache(self._starts)
        self.groups: list[Group] = []

    def run(self, wanted: Mapping[str, Sequence[str]]) -> None:
        context, array, struct = self.context, self.array, self.struct
        whole = (self.argument.value if self.argument else Polynomial.of(self.count)) * struct.size
        fills = [own for own in self.places.all if self.storage.is_filled_by(own, whole)]
        others = [own for own in self.places.all if own not in fills and own.size != 0]
        uncut, read = needed_spans(others, struct.size)
        runs = tied(with_holes(struct, uncut + read), uncut)
        self.groups, ties = packed(struct, runs, wanted), [run for run in runs if len(run) > 1]
        first, *later = self.groups
        if not later and first.stride == struct.size and all(offset == own.offset for offset, own in first.fields):
            raise Declined("its fields would lie as they do" + ", since single accesses cover several" * bool(ties))
        moves, types = self._moves(self.count), list(map(self._type_of, self.groups))
        declared = _declared_type(moves, types)
        variables = self.storage.redeclared(declared, moves.forward)

        count = self.argument.text if self.argument else "count" if self.allocation else self.count
        explain(context, array, struct, self.groups, moves, count, ties)
        if (later or fills) and not self.is_told:
            self._note_count()
        note_assumptions(context, array, others)

        context.module.types |= {own.name: own for own in types if isinstance(own, t.StructType) and own.name}
        FieldMover(array.name, struct.size, self.places, self.groups, types, self.line, self.starts).move(others)
        for fill in fills:
            set_integer(fill.instruction, fill.reference.length or 0, self.starts(fill.function, t.I64)[-1])
        self.storage.resize(variables, declared, lambda function: self.starts(function, t.I64)[-1])
        for name, elements in self.counts.items():
            old = context.arrays.get(name, array).layout
            is_alike = old.element_bytes == struct.size and prod(old.extents) == elements
            layout = old if is_alike else ArrayLayout(struct.size, (elements,))
            context.set_layout(name, replace(layout, pads=(), moves=self._moves(elements)))

    def _note_count(self) -> None:
        name, count = self.array.name, f"{self.count:,}"
        self.context.note(
            f"The new code takes {self.argument.text} for the length of {name}, as it is in this run: {count}."
            if self.argument
            else f"The new code has this run's length of {name}, {count}, as a number; it is wrong for a longer one."
        )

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
        expander = ExactExpander(function, self.context.module.data_layout, type_)
        count: Value = expander.number(self.count)
        if self.allocation:
            size = expander.expand(self.storage.allocated_bytes(self.allocation, self.places.evolution(function)))
            count = expander.compute(("//", ("+", "size", self.struct.size - 1), self.struct.size), {"size": size})
        elif self.argument:
            count = expander.expand(self.argument.value)
        found = starts(self.groups, Index("count", 0, self.count), self.line)
        return [expander.compute(formula_of(as_index(own)), {"count": count}) for own in found]


def _declared_type(moves: Regrouping, types: list[t.Type]) -> t.Type:
    members, reached = list[t.Type](), 0
    for part, type_ in zip(moves.parts, types, strict=True):
        members += [t.ArrayType(part.start - reached, t.I8)] * (part.start > reached) + [
            t.ArrayType(moves.count, type_)
        ]
        reached = moves.end_of(part)
    return t.StructType(tuple(members), packed=True) if len(members) > 1 else members[0]
