"""Tells the user what became of an array, and how to write the same in C and NumPy."""

from __future__ import annotations

import keyword
import re
from collections.abc import Sequence

from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.exhibits import Row, Table
from layoutviz.transform.layouts.structs import Field, FieldGroup, Struct, struct_name
from layoutviz.units import format_size, listed

_SCALARS = {"half": ("_Float16", "float16"), "float": ("float", "float32"), "double": ("double", "float64")}
_SCALARS |= {f"i{bits}": (f"int{bits}_t", f"int{bits}") for bits in (8, 16, 32, 64)}
_SCALARS |= {
    "{ float, float }": ("float _Complex", "complex64"),
    "{ double, double }": ("double _Complex", "complex128"),
}


_SOURCE_SCALAR = re.compile(r"(un)?signed \w+( \w+)?|_Bool|bool|char|short|int|long( long)?|\w+_t")


def memory_change(old: int, new: int) -> str:
    """Describes a change of size in bytes, as in "4 KiB more memory (2%)"."""
    if new == old:
        return "no more memory"
    text = f"{format_size(abs(new - old))} {'more' if new > old else 'less'} memory"
    share = abs(new / old - 1)
    return f"{text} ({share:.0%})" if share >= 0.01 else text


def identifier(name: str) -> str:
    """Returns a name that C and Python both accept."""
    plain = re.sub(r"\W+", "_", name.replace("+", "at_")).strip("_") or "unnamed"
    if plain[0].isdigit():
        return f"_{plain}"
    return f"{plain}_" if keyword.iskeyword(plain) else plain


def brackets(extents: Sequence[int | str]) -> str:
    return "".join(f"[{extent}]" for extent in extents)


def in_c(type_: t.Type, size: int, name: str) -> str:
    """Returns a declaration of `name`, which has `size` bytes, without the semicolon."""
    element, extents = t.array_extents(type_)
    if isinstance(element, t.VectorType):
        extents, element = (*extents, element.count), element.element
    if isinstance(element, t.PointerType):
        return f"void *{name}{brackets(extents)}"
    if isinstance(element, t.StructType) and element.name:
        tag = "union" if element.name.startswith("union.") else "struct"
        return f"{tag} {struct_name(element)} {name}{brackets(extents)}"
    if str(element) in _SCALARS:
        return f"{_SCALARS[str(element)][0]} {name}{brackets(extents)}"
    return f"char {name}[{size}]"


def in_numpy(type_: t.Type, size: int) -> str:
    """Returns the source text of a dtype for a value of `size` bytes."""
    element, extents = t.array_extents(type_)
    if isinstance(element, t.VectorType) and element.count.bit_count() == 1:
        extents, element = (*extents, element.count), element.element
    if str(element) not in _SCALARS:
        return f'"V{size}"'
    return f"(np.{_SCALARS[str(element)][1]}, {extents})" if extents else f"np.{_SCALARS[str(element)][1]}"


def explain_regrouping(
    context: Context,
    array: Array,
    struct: Struct,
    groups: Sequence[FieldGroup],
    moves: Regrouping,
    count: int | str,
    ties: Sequence[Sequence[Field]],
    duty: str,
) -> None:
    """Writes the remark, the table of fields and the text for `advise`. `ties` had to stay together."""
    names = " and ".join(array.group)
    memory = memory_change(moves.count * struct.size, moves.bytes)
    context.applied(f"{_outcome(names, struct, groups)}, with {memory}.{duty}")
    for run in ties:
        context.note(f"In {names}, {listed([field.name for field in run])} stay together: one access covers them.")
    rows = [
        Row((field.name, field.size, field.offset, _array_name(array, group, groups), offset, group.stride))
        for group in groups
        for offset, field in group.fields
    ]
    headings = "field", "bytes", "offset before", "now in", "offset", "bytes to the next element"
    context.show(Table(f"The fields of {names}", headings, tuple(rows), f"An element had {struct.size:,} B."))
    for name in array.group:
        member = context.arrays.get(name, array)
        context.change(
            name, c=_groups_in_c(member, groups, moves, count), numpy=_groups_in_numpy(member, groups, count)
        )


def _outcome(names: str, struct: Struct, groups: Sequence[FieldGroup]) -> str:
    def fields(group: FieldGroup) -> str:
        return listed([field.name for _, field in group.fields], 6)

    if len(groups) == 1:
        sizes = f"{struct.size:,} B become {groups[0].stride:,} B"
        return f"The fields of {names} are reordered as {fields(groups[0])}: {sizes}"
    subject = f"The {struct.size:,} B structs of {names}"
    if len(groups) > 2 or all(len(group.fields) == 1 for group in groups):
        return f"{subject} become {len(groups)} arrays, {listed([group.name for group in groups], 6)}"
    parts = (f"{fields(group)} ({group.stride:,} B)" for group in groups)
    return f"{subject} are split into an array of {', and one of '.join(parts)}"


def _array_name(array: Array, group: FieldGroup, groups: Sequence[FieldGroup]) -> str:
    if len(groups) == 1:
        return identifier(array.name)
    suffix = group.fields[0][1].name if group.is_one_field else group.name
    return f"{identifier(array.name)}_{identifier(suffix)}"


def _member(field: Field, name: str) -> str:
    is_named = _SOURCE_SCALAR.fullmatch(field.record.name)
    return f"{field.record.name} {name}" if is_named else in_c(field.type, field.size, name)


def _struct_in_c(group: FieldGroup) -> str:
    """Returns the group's type. Holes are spelt out only where the C compiler would not leave the same ones."""
    reached, is_natural = 0, True
    for offset, field in group.fields:
        if offset != reached + -reached % field.align or isinstance(field.type, t.VectorType):
            is_natural = False
        reached = offset + field.size
    members = []
    for number, member in enumerate(group.members):
        if isinstance(member, Field):
            members.append(f"{_member(member, identifier(member.name))};")
        elif not is_natural:
            members.append(f"char unused{number}[{member}];")
    keywords = "struct" if is_natural else "struct __attribute__((packed))"
    return f"{keywords} {{ {' '.join(members)} }}"


def _groups_in_c(array: Array, groups: Sequence[FieldGroup], moves: Regrouping, count: int | str) -> str:
    def declaration(group: FieldGroup) -> str:
        name = f"{_array_name(array, group, groups)}[{count}]"
        return f"{_member(group.fields[0][1], name)};" if group.is_one_field else f"{_struct_in_c(group)} {name};"

    first = groups[0]
    if len(groups) == 1:
        return declaration(first)
    field = first.fields[0][1].name
    comment = f"{identifier(array.name)}[i].{field} becomes {_array_name(array, first, groups)}[i]"
    if not first.is_one_field:
        comment += f".{identifier(field)}"
    if moves.parts[1].start - moves.end_of(moves.parts[0]) >= max(group.align for group in groups):
        comment += "; each array starts a cache line after the last one's end"
    return f"{' '.join(map(declaration, groups))}  /* {comment} */"


def _groups_in_numpy(array: Array, groups: Sequence[FieldGroup], count: int | str) -> str:
    def dtype(group: FieldGroup) -> str:
        if group.is_one_field:
            return in_numpy(group.fields[0][1].type, group.stride)
        names = ", ".join(f'"{field.name}"' for _, field in group.fields)
        formats = ", ".join(in_numpy(field.type, field.size) for _, field in group.fields)
        offsets = [offset for offset, _ in group.fields]
        return f"dict(names=[{names}], formats=[{formats}], offsets={offsets}, itemsize={group.stride})"

    return "; ".join(f"{_array_name(array, group, groups)} = np.empty({count}, {dtype(group)})" for group in groups)
