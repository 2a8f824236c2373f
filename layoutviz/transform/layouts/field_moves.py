"""Rewrites the accesses to an array of structs whose fields have moved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import gcd

from layoutviz.analysis.accesses import memory_call, references
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.transform.layouts.allocation import set_integer
from layoutviz.transform.layouts.attempt import Declined
from layoutviz.transform.layouts.packing import Group, Span
from layoutviz.transform.layouts.places import Place, Places
from layoutviz.transform.layouts.type_text import identifier

_KEPT_METADATA = frozenset(("dbg", "alias.scope", "noalias"))  # on the pieces of a copy; the rest describes the whole
_ANY_ALIGNMENT = 1 << 32


def _by_instruction(places: Sequence[Place]) -> list[list[Place]]:
    """A copy within the array has two."""
    found = defaultdict[Instruction, list[Place]](list)
    for place in places:
        found[place.instruction].append(place)
    return list(found.values())


def _can_be_cut(ends: list[Place]) -> bool:
    """A `memmove` cannot: a piece could overwrite the source of a later one."""
    callee = ends[0].instruction.callee or ""
    return (
        callee.startswith("llvm.")
        and memory_call(callee) in ("cpy", "set")
        and all(own.within.is_constant for own in ends)
    )


def needed_spans(places: Sequence[Place], size: int) -> tuple[list[Span], list[Span]]:
    """The bytes of an element that must stay side by side, and those that are copied to somewhere else."""
    for place in places:
        if place.size is None:
            raise Declined(f"{place.subject()} has a length that is known only at run time", place.instruction)
        if place.span[1] > size:
            raise Declined(f"{place.subject()} covers more than one element", place.instruction)
    uncut, copied = list[Span](), list[Span]()
    for ends in _by_instruction(places):
        if not _can_be_cut(ends):
            uncut += (own.span for own in ends)
        elif len(ends) == 1 or ends[0].within != ends[1].within:
            copied += (own.span for own in ends if not own.reference.is_store)
    return uncut, copied


@dataclass(frozen=True)
class FieldMover:
    name: str
    old_size: int
    places: Places
    groups: Sequence[Group]
    types: Sequence[t.Type]  # of each group's elements
    line: int
    starts: Callable[[Function, t.IntType], list[Value]]  # of each group's array

    def move(self, places: Sequence[Place]) -> None:
        for ends in _by_instruction(places):
            if _can_be_cut(ends):
                self._cut(ends)
            else:
                for place in ends:
                    self._point(place, place.instruction, 0)
        self.places.drop_old_pointers()

    def _home(self, byte: int) -> tuple[int, int] | None:
        """The group that holds a byte of the element, and how far it moves there. None for a hole that goes."""
        for number, group in enumerate(self.groups):
            for offset, own in group.fields:
                if own.offset <= byte < own.offset + own.size:
                    return number, offset - own.offset
        return None

    def _pieces(self, places: list[Place]) -> list[Span]:
        """Of a copy or a fill: the stretches whose bytes stay side by side at both ends."""
        size, fields = places[0].size or 0, [own for group in self.groups for _, own in group.fields]
        edges = {edge - place.low for place in places for own in fields for edge in (own.offset, own.offset + own.size)}
        found, last = list[Span](), None
        for start, end in pairwise(sorted({0, size, *(edge for edge in edges if 0 < edge < size)})):
            homes = [self._home(place.low + start) for place in places]
            if all(homes):
                found.append((found.pop()[0] if homes == last else start, end))
            last = homes
        return found

    def _cut(self, ends: list[Place]) -> None:
        whole, ours = ends[0].instruction, {own.reference.pointer for own in ends}
        for start, end in self._pieces(ends):
            piece = Builder.before(whole).insert(whole.copy())
            piece.debug_records = []
            piece.metadata = {kind: node for kind, node in piece.metadata.items() if kind in _KEPT_METADATA}
            set_integer(piece, ends[0].reference.length or 0, ConstantInt(t.I64, end - start))
            for slot in (own.pointer for own in references(piece) if start and own.pointer not in ours):
                skipped = ConstantInt(t.I64, start)
                piece.operands[slot] = Builder.before(piece).gep(t.I8, piece.operands[slot], [skipped])
            piece.limit_alignment(gcd(start, _ANY_ALIGNMENT))
            for place in ends:
                self._point(place, piece, start)
        ends[0].function.erase([whole])

    def _point(self, place: Place, instruction: Instruction, skipped: int) -> None:
        home = self._home(place.low + skipped)
        assert home
        (number, shift), expander, builder = home, self.places.expander(place), Builder.before(instruction)
        group, name = self.groups[number], f"{self.name}.{identifier(self.groups[number].name)}"
        pointer = place.base
        if number:
            pointer = builder.gep(t.I8, pointer, [self.starts(place.function, expander.type)[number]], name)
        pointer = builder.gep(self.types[number], pointer, [expander.expand(place.element)], f"{name}.at")
        if within := place.within + skipped + shift:
            pointer = builder.gep(t.I8, pointer, [expander.expand(within)], f"{name}.at")
        self.places.point(place, instruction, pointer)
        moved_by = gcd(max(self.line, group.align) * bool(number), group.stride - self.old_size, shift, _ANY_ALIGNMENT)
        instruction.limit_alignment(moved_by)
