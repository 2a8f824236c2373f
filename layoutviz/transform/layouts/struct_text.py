"""Tells the user what became of an array of structs, and how to do the same in their own code."""

from __future__ import annotations

import re
from collections.abc import Sequence

from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.types import VectorType
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.exhibits import Row, Table
from layoutviz.transform.layouts.attempt import memory_change
from layoutviz.transform.layouts.packing import Group
from layoutviz.transform.layouts.structs import Field, Struct
from layoutviz.transform.layouts.type_text import identifier, in_c, in_numpy
from layoutviz.units import listed

_SOURCE_SCALAR = re.compile(r"(un)?signed \w+( \w+)?|_Bool|bool|char|short|int|long( long)?|\w+_t")


def explain(
    context: Context,
    array: Array,
    struct: Struct,
    groups: Sequence[Group],
    moves: Regrouping,
    count: int | str,
    ties: Sequence[Sequence[Field]],
    duty: str,
) -> None:
    names = " and ".join(array.group)
    memory = memory_change(moves.count * struct.size, moves.bytes)
    context.applied(f"{_outcome(names, struct, groups)}, with {memory}.{duty}")
    for run in ties:
        context.note(f"In {names}, {listed([own.name for own in run])} stay together: one access covers them.")
    rows = [
        Row((own.name, own.size, own.offset, _array_name(array, group, groups), offset, group.stride))
        for group in groups
        for offset, own in group.fields
    ]
    headings = "field", "bytes", "offset before", "now in", "offset", "bytes to the next element"
    context.show(Table(f"The fields of {names}", headings, tuple(rows), f"An element had {struct.size:,} B."))
    for name in array.group:
        member = context.arrays.get(name, array)
        context.change(name, c=_in_c(member, groups, moves, count), numpy=_in_numpy(member, groups, count))


def _outcome(names: str, struct: Struct, groups: Sequence[Group]) -> str:
    def fields(group: Group) -> str:
        return listed([own.name for _, own in group.fields], 6)

    if len(groups) == 1:
        sizes = f"{struct.size:,} B become {groups[0].stride:,} B"
        return f"The fields of {names} are reordered as {fields(groups[0])}: {sizes}"
    subject = f"The {struct.size:,} B structs of {names}"
    if len(groups) > 2 or all(len(group.fields) == 1 for group in groups):
        return f"{subject} become {len(groups)} arrays, {listed([own.name for own in groups], 6)}"
    parts = (f"{fields(group)} ({group.stride:,} B)" for group in groups)
    return f"{subject} are split into an array of {', and one of '.join(parts)}"


def _array_name(array: Array, group: Group, groups: Sequence[Group]) -> str:
    suffix = group.fields[0][1].name if group.is_one_field else group.name
    return identifier(array.name) + f"_{identifier(suffix)}" * (len(groups) > 1)


def _member(own: Field, name: str) -> str:
    is_named = _SOURCE_SCALAR.fullmatch(own.record.name)
    return f"{own.record.name} {name}" if is_named else in_c(own.type, own.size, name)


def _struct_in_c(group: Group) -> str:
    """Holes are spelt out only where the C compiler would not leave the same ones."""
    reached, is_natural = 0, True
    for offset, own in group.fields:
        is_natural &= offset == reached + -reached % own.align and not isinstance(own.type, VectorType)
        reached = offset + own.size
    members = (
        f"char unused{number}[{own}];" if isinstance(own, int) else f"{_member(own, identifier(own.name))};"
        for number, own in enumerate(group.members)
        if not (is_natural and isinstance(own, int))
    )
    return f"struct {'__attribute__((packed)) ' * (not is_natural)}{{ {' '.join(members)} }}"


def _in_c(array: Array, groups: Sequence[Group], moves: Regrouping, count: int | str) -> str:
    declarations = []
    for group in groups:
        name = f"{_array_name(array, group, groups)}[{count}]"
        declarations.append(
            f"{_member(group.fields[0][1], name) if group.is_one_field else f'{_struct_in_c(group)} {name}'};"
        )
    if len(groups) == 1:
        return declarations[0]
    first, field = groups[0], groups[0].fields[0][1].name
    new = f"{_array_name(array, first, groups)}[i]" + f".{identifier(field)}" * (not first.is_one_field)
    is_spaced = moves.parts[1].start - moves.end_of(moves.parts[0]) >= max(group.align for group in groups)
    spacing = "; each array starts a cache line after the last one's end" * is_spaced
    return f"{' '.join(declarations)}  /* {identifier(array.name)}[i].{field} becomes {new}{spacing} */"


def _in_numpy(array: Array, groups: Sequence[Group], count: int | str) -> str:
    def dtype(group: Group) -> str:
        if group.is_one_field:
            return in_numpy(group.fields[0][1].type, group.stride)
        names = ", ".join(f'"{own.name}"' for _, own in group.fields)
        formats = ", ".join(in_numpy(own.type, own.size) for _, own in group.fields)
        offsets = [offset for offset, _ in group.fields]
        return f"dict(names=[{names}], formats=[{formats}], offsets={offsets}, itemsize={group.stride})"

    return "; ".join(f"{_array_name(array, group, groups)} = np.empty({count}, {dtype(group)})" for group in groups)
