"""Finds the struct that an array is made of, and packs its fields into new structs."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from layoutviz.analysis.addresses import base_and_offset
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.engine.kernel.rearrangements import FieldArray, MovedField
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout, align_up
from layoutviz.ir.debuginfo import DebugRecords
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.records import Record, record_of
from layoutviz.ir.values import GlobalRef
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.uses import extents_of_group, seeds_of

_MOST_FIELDS = 256

_REST = "rest"  # the group of the fields that no other takes
_BY_NAME: dict[str, t.Type] = {"float": t.F32, "double": t.F64, "pointer": t.PTR}

SpanInElement = tuple[int, int]  # the start and the end of some bytes in an element


@dataclass(frozen=True)
class Field:
    """One field of a struct. A nested struct gives several, such as `position.x`. An array or a union is one."""

    name: str  # without one from a spec or debug info, its offset, as in `+8`
    offset: int
    size: int
    align: int
    type: t.Type
    record: Record = dataclasses.field(compare=False, repr=False)  # as the source describes it


@dataclass(frozen=True)
class Struct:
    """The type of an array's elements. Its size is in bytes."""

    name: str
    size: int
    fields: tuple[Field, ...]  # by rising offset

    @property
    def align(self) -> int:
        """The largest alignment of its fields, in bytes."""
        return max(field.align for field in self.fields)

    @property
    def member_names(self) -> list[str]:
        """For each field, the outermost member that begins with it: `tail` for `tail._M_i`, after `head._M_i`."""
        names, earlier = [], list[str]()
        for field in self.fields:
            path = field.name.split(".")
            shared = next((depth for depth, name in enumerate(path) if earlier[depth : depth + 1] != [name]), len(path))
            names.append(".".join(path[: shared + 1]))
            earlier = path
        return names


def struct_of(context: Context, array: Array) -> Struct | None:
    """Returns what the array's elements are; None unless it has several, each with several fields.

    It simulates nothing.
    """
    struct = element_struct(context, array)
    has_several = struct and max(extent.high for extent in extents_of_group(context, array)) > struct.size
    return struct if struct and has_several and len(struct.fields) > 1 else None


def element_struct(context: Context, array: Array) -> Struct | None:
    """Returns the struct that the object is, or is an array of."""
    layout = context.module.data_layout
    if array.layout.moves:
        stated: t.Type | None = array.element if _is_struct(array.element) else None
    else:
        stated = _stated_type(context, array)
    described = _described(context, array, stated)
    if stated and (not described or described.size == layout.stride(stated)):
        assert isinstance(stated, t.StructType)
        name = described.name if described else struct_name(stated)
        size, fields = layout.stride(stated), list(_from_ir(stated, layout, described))
    elif described:
        name = described.name
        size, fields = described.size, list(_from_record(described, layout))
    else:
        return None
    return Struct(name, size, _distinct(fields)) if 0 < len(fields) <= _MOST_FIELDS else None


def struct_name(type_: t.StructType) -> str:
    return re.sub(r"^(struct|class|union)\.", "", type_.name or "")


def _is_struct(type_: t.Type | None) -> bool:
    return isinstance(type_, t.StructType) and bool(type_.name) and not (type_.name or "").startswith("union.")


def _stated_type(context: Context, array: Array) -> t.Type | None:
    """Returns the struct that the IR declares the array with, or else the largest that the code steps over."""
    roots, layout = seeds_of(array), context.module.data_layout
    for root in roots:
        declared = context.module.globals[root.name].value_type if isinstance(root, GlobalRef) else None
        declared = root.element_type if isinstance(root, Instruction) else declared
        if declared and _is_struct(element := t.array_extents(declared)[0]):
            return element
    candidates = []
    evolution_of = cache(lambda function: Evolution(function, layout))
    for function in {access.function for access in array.accesses}:
        for step in function.instructions():
            element = t.array_extents(step.element_type or t.I8)[0]
            is_typed = step.opcode == "getelementptr" and _is_struct(element) and isinstance(step.type, t.PointerType)
            if is_typed and origins(step) & roots and (size := layout.stride(element)):
                _, offset = base_and_offset(evolution_of(function), step.operands[0])
                candidates.append((size, offset.constant_term % size == 0, element))
    _, is_in_step, largest = max(
        candidates, key=lambda candidate: (*candidate[:2], str(candidate[2])), default=(0, False, None)
    )
    return largest if is_in_step else None


def _described(context: Context, array: Array, stated: t.Type | None) -> Record | None:
    """Returns the struct that the debug info gives for the array's elements."""
    if not context.module.metadata:
        return None
    debug, size = DebugRecords(context.module), context.module.data_layout.stride(stated) if stated else 0
    declared = debug.element(context.kernel.debug_types.get(array.name, ""))
    if declared.members:
        return declared
    if isinstance(stated, t.StructType) and stated.name and (named := debug.named(stated.name, size)):
        return named
    bases = {(access.function, access.base) for access in array.accesses if array.kind != "global"}
    pointees = (debug.element(type_) for function, base in bases for type_ in debug.pointees(function).get(base, ()))
    fitting = (record for record in pointees if record.members and size in (0, record.size))
    return max(fitting, key=lambda record: (record.size, record.name), default=None)


def _leaves(record: Record, offset: int = 0, path: str = "") -> Iterator[tuple[str, int, Record]]:
    """Yields the path, offset and record of each member that has no members itself."""
    for member in record.members:
        name = ".".join(filter(None, (path, member.name)))
        if member.record.members:
            yield from _leaves(member.record, offset + member.offset, name)
        else:
            yield name or f"+{offset + member.offset}", offset + member.offset, member.record


def _typed_leaves(type_: t.StructType, layout: DataLayout, offset: int = 0, path: str = "") -> Iterator[Field]:
    for number, member in enumerate(type_.fields):
        at = offset + layout.member_offset(type_, number)
        name = path + type_.field_names[number] if type_.field_names else f"+{at}"
        if isinstance(member, t.StructType) and _is_struct(member):
            yield from _typed_leaves(member, layout, at, f"{name}.")
        elif size := layout.stride(member):
            yield Field(name, at, size, layout.alignment(member), member, record_of(member, layout, {}))


def _from_ir(type_: t.StructType, layout: DataLayout, described: Record | None) -> Iterator[Field]:
    """Yields the fields of an IR struct. Given debug info, what that does not name is padding, and is left out."""
    if not described:
        yield from _typed_leaves(type_, layout)
        return
    leaves = list(_leaves(described))
    for field in _typed_leaves(type_, layout):
        inside = [(name, record) for name, start, record in leaves if overlaps(field, (start, start + record.size))]
        if len(inside) == 1 and inside[0][1].size == field.size:
            yield replace(field, name=inside[0][0], record=inside[0][1])
        elif inside:
            yield replace(field, name="|".join(name for name, _ in inside))


def _from_record(described: Record, layout: DataLayout) -> Iterator[Field]:
    """Yields the fields that debug info gives, with guessed types, for IR that steps by bytes alone."""

    def guessed(record: Record) -> t.Type:
        if record.element:
            return t.ArrayType(record.size // record.element.size, guessed(record.element))
        if record.name in _BY_NAME and layout.stride(_BY_NAME[record.name]) == record.size:
            return _BY_NAME[record.name]
        word = min(record.size & -record.size, 8)
        return t.IntType(8 * word) if word == record.size else t.ArrayType(record.size // word, t.IntType(8 * word))

    for name, offset, record in _leaves(described):
        yield Field(name, offset, record.size, layout.alignment(guessed(record)), guessed(record), record)


def _distinct(fields: list[Field]) -> tuple[Field, ...]:
    """Gives the fields names that suit options, and differ. A base class may use a name that its heir does too."""
    names = [re.sub(r"[,=\s]", "_", field.name) for field in fields]
    return tuple(
        replace(field, name=name if names.count(name) == 1 else f"{name}+{field.offset}")
        for name, field in zip(names, fields, strict=True)
    )


@dataclass(frozen=True)
class FieldGroup:
    """Fields that form the elements of one new array. The stride is in bytes."""

    name: str
    fields: tuple[tuple[int, Field], ...]  # with their new offsets, rising
    stride: int

    @property
    def align(self) -> int:
        return max(field.align for _, field in self.fields)

    @property
    def is_one_field(self) -> bool:
        return len(self.fields) == 1 and self.fields[0][1].size == self.stride

    @property
    def members(self) -> list[Field | int]:
        """The fields in order, with the size of each hole in its place."""
        members, reached = list[Field | int](), 0
        for offset, field in self.fields:
            if offset > reached:
                members.append(offset - reached)
            members.append(field)
            reached = offset + field.size
        if self.stride > reached:
            members.append(self.stride - reached)
        return members

    def placed_at(self, start: int) -> FieldArray:
        fields = (
            MovedField(field.name, field.size, field.offset, offset, field.record) for offset, field in self.fields
        )
        return FieldArray(self.name, start, self.stride, tuple(fields))


def overlaps(field: Field, span: SpanInElement) -> bool:
    return field.offset < span[1] and field.offset + field.size > span[0]


def with_holes(struct: Struct, needed: Sequence[SpanInElement]) -> list[Field]:
    """Returns the struct's fields, and as further ones the holes that the spans reach."""
    fields = list(struct.fields)
    hole_starts = [0, *(field.offset + field.size for field in struct.fields)]
    hole_ends = [*(field.offset for field in struct.fields), struct.size]
    for start, end in zip(hole_starts, hole_ends, strict=True):
        size = end - start
        hole = Field(f"hole+{start}", start, size, 1, t.ArrayType(size, t.I8), Record(f"i8[{size}]", size))
        if size > 0 and any(overlaps(hole, span) for span in needed):
            fields.append(hole)
    return sorted(fields, key=lambda field: field.offset)


def tied(fields: Sequence[Field], spans: Iterable[SpanInElement]) -> list[list[Field]]:
    """Splits the fields into runs that must stay as they lie, because one of the spans covers them."""
    spans, runs = set(spans), list[list[Field]]()
    for field in fields:
        if runs and any(overlaps(runs[-1][-1], span) and overlaps(field, span) for span in spans):
            runs[-1].append(field)
        else:
            runs.append([field])
    return runs


def packed(struct: Struct, runs: list[list[Field]], wanted: Mapping[str, Sequence[str]]) -> list[FieldGroup]:
    """Lays out the wanted groups. A run goes where the first of its fields is listed. What is not listed goes last."""
    left = {field.name: run for run in runs for field in run}
    chosen: dict[str, list[list[Field]]] = {}
    for group, names in wanted.items():
        for name in names:
            if run := left.get(name):
                chosen.setdefault(group, []).append(run)
                for field in run:
                    left.pop(field.name, None)
    if rest := [run for run in runs if run[0].name in left]:
        are_holes = not any(field in struct.fields for run in rest for field in run)
        last = next(reversed(chosen), _REST)
        if are_holes and (len(chosen) == 1 or len(chosen[last]) > 1):
            chosen[last] += rest
        else:
            chosen.setdefault(f"{_REST}_" if _REST in chosen else _REST, []).extend(rest)
    return [_group(name, members) for name, members in chosen.items()]


def _group(name: str, runs: list[list[Field]]) -> FieldGroup:
    """Places the runs one after another, each so that its widest field is aligned."""
    fields, end = list[tuple[int, Field]](), 0
    for run in runs:
        widest = max(run, key=lambda field: field.align)
        shift = align_up(end + widest.offset - run[0].offset, widest.align) - widest.offset
        fields += [(field.offset + shift, field) for field in run]
        end = run[-1].offset + run[-1].size + shift
    return FieldGroup(name, tuple(fields), align_up(end, max(field.align for _, field in fields)))


def array_starts(groups: Sequence[FieldGroup], count: Any, line: int) -> list[Any]:
    """Returns the offset of each group's array, and then the end of the last. `count` is a number or an `Index`.

    Each starts on a line, and one is left out before it: arrays of one size would otherwise meet in the same sets.
    """
    starts, end = [0], count * groups[0].stride
    for group in groups[1:]:
        unit = max(line, group.align)
        starts.append((end + (unit - 1 + line)) // unit * unit)
        end = starts[-1] + count * group.stride
    return [*starts, end]
