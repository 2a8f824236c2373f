"""Tells the user what became of an array, and how to write the same by hand."""

from __future__ import annotations

import keyword
import re
from collections.abc import Sequence

from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.edits import Regroup
from layoutviz.pipeline.exhibits import Row, Table
from layoutviz.transform.layouts.structs import Field, FieldGroup, Struct
from layoutviz.units import format_size, listed

_MOST_FIELDS_NAMED = 24
_FLOATS = {
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "{ float, float }": "complex64",
    "{ double, double }": "complex128",
}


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


def in_numpy(type_: t.Type, old_dtype: str) -> str:
    """Returns the source text of a dtype. IR does not know an integer's sign, so for those it is `old_dtype`."""
    return f"np.{_FLOATS[str(type_)]}" if str(type_) in _FLOATS else old_dtype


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
    context.show(Table(f"The fields of {names}", headings, tuple(rows), f"An element had {struct.size:,} bytes."))
    for name in array.group:
        member = context.arrays.get(name, array)
        edit = Regroup(name, tuple((group.name, tuple(field.name for _, field in group.fields)) for group in groups))
        words = _groups_in_words(member, struct, groups)
        context.change(name, numpy=_groups_in_numpy(member, groups, count), words=words, edit=edit)


def _field_names(group: FieldGroup) -> list[str]:
    """Names a library's container once, and not by its insides."""
    return list(dict.fromkeys(field.name.partition("._")[0] for _, field in group.fields))


def _outcome(names: str, struct: Struct, groups: Sequence[FieldGroup]) -> str:
    def fields(group: FieldGroup) -> str:
        return listed(_field_names(group), 6)

    if len(groups) == 1:
        sizes = f"a struct of {struct.size:,} bytes now takes {groups[0].stride:,}"
        return f"The fields of {names} are reordered as {fields(groups[0])}: {sizes}"
    subject = f"The {struct.size:,}-byte structs of {names}"
    if len(groups) > 2 or all(len(group.fields) == 1 for group in groups):
        return f"{subject} become {len(groups)} arrays, {listed([group.name for group in groups], 6)}"
    parts = (f"{fields(group)} ({group.stride:,} bytes)" for group in groups)
    return f"{subject} are split into an array of {', and one of '.join(parts)}"


def _array_name(array: Array, group: FieldGroup, groups: Sequence[FieldGroup]) -> str:
    if len(groups) == 1:
        return identifier(array.name)
    suffix = group.fields[0][1].name if group.is_one_field else group.name
    return f"{identifier(array.name)}_{identifier(suffix)}"


def _groups_in_words(array: Array, struct: Struct, groups: Sequence[FieldGroup]) -> str:
    def fields(group: FieldGroup) -> str:
        return listed(_field_names(group), _MOST_FIELDS_NAMED)

    if len(groups) == 1:
        return f"Declare the fields of {struct.name or array.shown_name} in this order: {fields(groups[0])}."
    arrays = "; ".join(f"{_array_name(array, group, groups)} with {fields(group)}" for group in groups)
    return f"Replace {array.shown_name} by arrays of the same length, wherever it is made or used: {arrays}."


def _groups_in_numpy(array: Array, groups: Sequence[FieldGroup], count: int | str) -> str:
    def of_field(field: Field) -> str:
        path = "".join(f'["{name}"]' for name in field.name.split("."))
        return in_numpy(field.type, f"{identifier(array.name)}.dtype{path}")

    def dtype(group: FieldGroup) -> str:
        if group.is_one_field:
            return of_field(group.fields[0][1])
        names = ", ".join(f'"{field.name}"' for _, field in group.fields)
        formats = ", ".join(of_field(field) for _, field in group.fields)
        offsets = [offset for offset, _ in group.fields]
        return f"dict(names=[{names}], formats=[{formats}], offsets={offsets}, itemsize={group.stride})"

    return "; ".join(f"{_array_name(array, group, groups)} = np.empty({count}, {dtype(group)})" for group in groups)
