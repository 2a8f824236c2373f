"""Reorders the fields of an array of structs, or spreads them over several arrays inside the same object."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise, product
from math import gcd, prod

from layoutviz.analysis.accesses import memory_call, references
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
from layoutviz.transform.layouts.allocation import set_integer
from layoutviz.transform.layouts.attempt import attempt
from layoutviz.transform.layouts.index_arithmetic import ExactExpander, Index, as_index
from layoutviz.transform.layouts.places import AccessPlace, AccessPlaces
from layoutviz.transform.layouts.sizes import ElementCount
from layoutviz.transform.layouts.source_text import explain_regrouping, identifier
from layoutviz.transform.layouts.storage import Storage
from layoutviz.transform.layouts.structs import (
    FieldGroup,
    SpanInElement,
    Struct,
    array_starts,
    overlaps,
    packed,
    struct_of,
    tied,
    with_holes,
)
from layoutviz.transform.layouts.uses import Declined, Scope, Uses

_KEPT_METADATA = frozenset(("dbg", "alias.scope", "noalias"))  # on the pieces of a copy; the rest describes the whole
_ANY_ALIGNMENT = 1 << 32


def regroup(context: Context, array: Array, groups: Mapping[str, Sequence[str]], *, scope: Scope = "legal") -> bool:
    """Makes an array of each named group of fields, in the order given. Returns whether it did; a remark tells.

    Fields that are not listed form a last group. Fields that one load or store covers stay together.
    """

    def rearrange(working: Context, current: Array, uses: Uses) -> None:
        if (struct := struct_of(working, current)) is None:
            raise Declined("it is not an array of structs")
        fields = [field.name for field in struct.fields]
        if missing := [name for names in groups.values() for name in names if name not in fields]:
            raise UsageError(f"{current.name}: {unknown('field', missing[0], fields)}")
        _Regrouper(working, current, uses, struct, groups).run()

    return attempt(context, array, scope, rearrange)


def field_accesses(context: Context, array: Array) -> dict[str, int]:
    """Returns how often the run touches each field, by name. It is empty where `regroup` could not tell them apart."""
    with context.untimed():
        struct = struct_of(context, array)
        if struct is None or array.obstacle:
            return {}
        try:
            places = AccessPlaces(context, Uses(context, array), struct.size, trusts_run=True).all
        except Declined:
            return {}
        counts = {field.name: 0 for field in struct.fields}
        for place, field in product(places, struct.fields):
            if place.size and overlaps(field, place.span):
                counts[field.name] += context.executions(place.instruction)
        return counts


class _Regrouper:
    """Regroups one array. Making one works out the new groups, and edits nothing."""

    def __init__(
        self, context: Context, array: Array, uses: Uses, struct: Struct, wanted: Mapping[str, Sequence[str]]
    ) -> None:
        self.context = context
        self.array, self.struct = array, struct
        self.storage = Storage(context, array, uses)
        self.places = AccessPlaces(context, uses, struct.size, trusts_run=context.whole_program)
        self.length = ElementCount(context, array, self.storage, self.places, struct.size)
        self.line = 0 if array.space in ("local", "region", "private") else context.target.caches[0].line
        self.starts = cache(self._starts)
        self.fills = [place for place in self.places.all if self.length.is_filled_by(place)]  # of the whole array
        self.accesses = [place for place in self.places.all if place not in self.fills and place.size != 0]
        uncut, copied = _needed_spans(self.accesses, struct.size)
        runs = tied(with_holes(struct, uncut + copied), uncut)
        self.ties = [run for run in runs if len(run) > 1]
        self.groups = packed(struct, runs, wanted)
        self.types = list(map(self._type_of, self.groups))

    def run(self) -> None:
        context, length = self.context, self.length
        first, *later = self.groups
        stays = all(offset == field.offset for offset, field in first.fields)
        if stays and not later and first.stride == self.struct.size:
            why = ", since single accesses cover several" if self.ties else ""
            raise Declined(f"its fields would lie as they do{why}")
        needs_length = bool(later or self.fills)
        if needs_length:
            length.check_is_no_guess()
        moves = self._moves(length.count)
        change_storage = self.storage.prepare(_declared_type(moves, self.types), moves.forward)

        duty = self.places.uses.duty()
        explain_regrouping(context, self.array, self.struct, self.groups, moves, length.text, self.ties, duty)
        if needs_length and length.note:
            context.note(length.note)

        for type_ in self.types:
            if isinstance(type_, t.StructType) and type_.name:
                context.module.types[type_.name] = type_
        self._move_accesses()
        for fill in self.fills:
            self.storage.refill(fill, self.starts(fill.function, t.I64)[-1])
        change_storage(self._new_size)
        self._state_layouts()

    def _state_layouts(self) -> None:
        counts = dict.fromkeys(map(self.storage.name_of, self.storage.variables), self.length.count)
        for name, count in (counts | self.length.counts).items():
            layout = self.context.arrays.get(name, self.array).layout
            if layout.element_bytes != self.struct.size or prod(layout.extents) != count:
                layout = ArrayLayout(self.struct.size, (count,))
            self.context.set_layout(name, replace(layout, pads=(), moves=self._moves(count)))

    def _moves(self, count: int) -> Regrouping:
        """Returns where the bytes of an array of `count` elements go."""
        is_stated = self.context.module.data_layout.stride(self.array.element) == self.struct.size
        element = self.array.element if is_stated else t.ArrayType(self.struct.size, t.I8)
        parts = map(FieldGroup.placed_at, self.groups, array_starts(self.groups, count, self.line))
        return Regrouping(element, self.struct.size, count, tuple(parts))

    def _type_of(self, group: FieldGroup) -> t.Type:
        if group.is_one_field:
            return group.fields[0][1].type
        name = f"struct.{identifier(self.array.name)}_{identifier(group.name)}"
        while name in self.context.module.types:
            name += "_"
        members = (t.ArrayType(member, t.I8) if isinstance(member, int) else member.type for member in group.members)
        return t.StructType(tuple(members), packed=True, name=f"{name}.{self.groups.index(group)}")

    def _starts(self, function: Function, type_: t.IntType) -> list[Value]:
        """Computes where each group's array starts, and then where the last one ends."""
        expander = ExactExpander(function, self.context.module.data_layout, type_)
        count = self.length.computed(expander)
        starts = array_starts(self.groups, Index("count", 0, self.length.count), self.line)
        return [expander.compute(as_index(start).formula, {"count": count}) for start in starts]

    def _new_size(self, function: Function, at: Instruction, old: Value) -> Value:
        """Computes the new size. One too large for any object stays as it is, so that its allocation still fails."""
        new, builder = self.starts(function, t.I64)[-1], Builder.before(at)
        if isinstance(new, ConstantInt):
            return new
        old = builder.resize(old, t.I64, signed=False)
        return builder.select(builder.compare("slt", old, ConstantInt(t.I64, 0)), old, new)

    # Accesses

    def _move_accesses(self) -> None:
        for ends in _by_instruction(self.accesses):
            if _can_be_cut(ends):
                self._cut(ends)
            else:
                for place in ends:
                    self._point(place, place.instruction, 0)
        self.places.drop_old_pointers()

    def _home(self, byte: int) -> tuple[int, int] | None:
        """Returns the group that holds a byte of the element, and how far it moves; None for a hole that is dropped."""
        for number, group in enumerate(self.groups):
            for offset, field in group.fields:
                if field.offset <= byte < field.offset + field.size:
                    return number, offset - field.offset
        return None

    def _pieces(self, ends: list[AccessPlace]) -> list[SpanInElement]:
        """Returns the stretches of a copy or a fill whose bytes stay side by side at both ends."""
        size = ends[0].size or 0
        fields = [field for group in self.groups for _, field in group.fields]
        edges = {field.offset for field in fields} | {field.offset + field.size for field in fields}
        cuts = {edge - place.low for place in ends for edge in edges if 0 < edge - place.low < size}
        pieces, last_homes = list[SpanInElement](), None
        for start, end in pairwise(sorted({0, size, *cuts})):
            homes = [self._home(place.low + start) for place in ends]
            if all(homes) and homes == last_homes:
                pieces[-1] = pieces[-1][0], end
            elif all(homes):
                pieces.append((start, end))
            last_homes = homes
        return pieces

    def _cut(self, ends: list[AccessPlace]) -> None:
        """Replaces a copy or a fill by one for each of its pieces."""
        whole, moved_slots = ends[0].instruction, {place.reference.pointer for place in ends}
        for start, end in self._pieces(ends):
            piece = Builder.before(whole).insert(whole.copy())
            piece.debug_records = []
            piece.metadata = {kind: node for kind, node in piece.metadata.items() if kind in _KEPT_METADATA}
            set_integer(piece, ends[0].reference.length or 0, ConstantInt(t.I64, end - start))
            for slot in (reference.pointer for reference in references(piece)):
                if start and slot not in moved_slots:
                    skipped = ConstantInt(t.I64, start)
                    piece.operands[slot] = Builder.before(piece).gep(t.I8, piece.operands[slot], [skipped])
            piece.limit_alignment(gcd(start, _ANY_ALIGNMENT))
            for place in ends:
                self._point(place, piece, start)
        ends[0].function.erase([whole])

    def _point(self, place: AccessPlace, instruction: Instruction, skipped: int) -> None:
        """Points an access, or its piece that starts `skipped` bytes on, to the new place of its first byte."""
        home = self._home(place.low + skipped)
        assert home
        number, shift = home
        group = self.groups[number]
        name = f"{self.array.name}.{identifier(group.name)}"
        expander, builder = self.places.expander(place), Builder.before(instruction)
        pointer = place.base
        alignment = gcd(group.stride - self.struct.size, shift, _ANY_ALIGNMENT)
        if number:
            pointer = builder.gep(t.I8, pointer, [self.starts(place.function, expander.type)[number]], name)
            alignment = gcd(alignment, max(self.line, group.align))
        pointer = builder.gep(self.types[number], pointer, [expander.expand(place.element)], f"{name}.at")
        if within := place.within + skipped + shift:
            pointer = builder.gep(t.I8, pointer, [expander.expand(within)], f"{name}.at")
        self.places.point(place, instruction, pointer)
        instruction.limit_alignment(alignment)


def _declared_type(moves: Regrouping, types: list[t.Type]) -> t.Type:
    """Returns the type of the whole object: each group's array, with the room between them."""
    members, reached = list[t.Type](), 0
    for part, type_ in zip(moves.parts, types, strict=True):
        if part.start > reached:
            members.append(t.ArrayType(part.start - reached, t.I8))
        members.append(t.ArrayType(moves.count, type_))
        reached = moves.end_of(part)
    return t.StructType(tuple(members), packed=True) if len(members) > 1 else members[0]


def _by_instruction(places: Sequence[AccessPlace]) -> list[list[AccessPlace]]:
    """Groups the places by their instruction. A copy within the array has two."""
    ends = defaultdict[Instruction, list[AccessPlace]](list)
    for place in places:
        ends[place.instruction].append(place)
    return list(ends.values())


def _can_be_cut(ends: list[AccessPlace]) -> bool:
    """Returns whether it is a copy or a fill that can go in pieces. In a `memmove` one could spoil the next."""
    callee = ends[0].instruction.callee or ""
    return (
        callee.startswith("llvm.")
        and memory_call(callee) in ("cpy", "set")
        and all(place.within.is_constant for place in ends)
    )


def _needed_spans(places: Sequence[AccessPlace], size: int) -> tuple[list[SpanInElement], list[SpanInElement]]:
    """Returns the bytes of an element that must stay side by side, and those that are copied elsewhere."""
    for place in places:
        if place.size is None:
            raise Declined(f"{place.subject()} has a length that is known only at run time", place.instruction)
        if place.span[1] > size:
            raise Declined(f"{place.subject()} covers more than one element", place.instruction)
    uncut, copied = list[SpanInElement](), list[SpanInElement]()
    for ends in _by_instruction(places):
        if not _can_be_cut(ends):
            uncut += (end.span for end in ends)
        elif len(ends) == 1 or ends[0].within != ends[1].within:
            copied += (end.span for end in ends if not end.reference.is_store)
    return uncut, copied
