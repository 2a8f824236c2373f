"""Finds the struct that an array is made of, and its fields."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.offsets import based
from layoutviz.analysis.origins import origins
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.debug_records import DebugRecords
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.records import Record, record_of
from layoutviz.ir.values import GlobalRef
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.attempt import extents_of_group
from layoutviz.transform.layouts.type_text import struct_name
from layoutviz.transform.layouts.uses import seeds_of

_MOST_FIELDS = 256
_BY_NAME: dict[str, t.Type] = {"float": t.F32, "double": t.F64, "pointer": t.PTR}


@dataclass(frozen=True)
class Field:
    """A nested struct gives one for each of its own, such as `position.x`. An array or a union is one."""

    name: str  # without one from a spec or debug info, its offset, as in `+8`
    offset: int
    size: int
    align: int
    type: t.Type
    record: Record = field(compare=False, repr=False)


@dataclass(frozen=True)
class Struct:
    name: str
    size: int
    fields: tuple[Field, ...]  # by rising offset


def struct_of(context: Context, array: Array) -> Struct | None:
    """What its elements are. None unless it has several, each with several fields. It simulates nothing."""
    layout = context.module.data_layout
    if array.layout.moves:
        stated: t.Type | None = array.element if _is_struct(array.element) else None
    else:
        stated = _stated_type(context, array)
    described = _described(context, array, stated)
    if stated and (not described or described.size == layout.stride(stated)):
        assert isinstance(stated, t.StructType)
        size, fields = layout.stride(stated), list(_from_ir(stated, layout, described))
        name = described.name if described else struct_name(stated)
    elif described:
        name, size, fields = described.name, described.size, list(_from_record(described, layout))
    else:
        return None
    has_several = max(extent.high for extent in extents_of_group(context, array)) > size
    return Struct(name, size, _distinct(fields)) if has_several and 1 < len(fields) <= _MOST_FIELDS else None


def _is_struct(type_: t.Type | None) -> bool:
    return isinstance(type_, t.StructType) and bool(type_.name) and not (type_.name or "").startswith("union.")


def _stated_type(context: Context, array: Array) -> t.Type | None:
    """As it is declared, or else the largest that the code steps over from its start."""
    roots, layout = seeds_of(array), context.module.data_layout
    for root in roots:
        declared = context.module.globals[root.name].value_type if isinstance(root, GlobalRef) else None
        declared = root.element_type if isinstance(root, Instruction) else declared
        if declared and _is_struct(element := t.array_extents(declared)[0]):
            return element
    found = []
    for function in {access.function for access in array.accesses}:
        evolution = None
        for step in function.instructions():
            element = t.array_extents(step.element_type or t.I8)[0]
            is_typed = step.opcode == "getelementptr" and _is_struct(element) and isinstance(step.type, t.PointerType)
            if is_typed and origins(step) & roots and (size := layout.stride(element)):
                evolution = evolution or Evolution(function, layout)
                found.append((size, based(evolution, step.operands[0])[1].constant_term % size == 0, element))
    _, is_in_step, largest = max(found, key=lambda own: (*own[:2], str(own[2])), default=(0, False, None))
    return largest if is_in_step else None


def _described(context: Context, array: Array, stated: t.Type | None) -> Record | None:
    """By the debug info."""
    if not context.module.metadata:
        return None
    debug, size = DebugRecords(context.module), context.module.data_layout.stride(stated) if stated else 0
    own = debug.element(context.kernel.debug_types.get(array.name, ""))
    if own.members:
        return own
    if isinstance(stated, t.StructType) and stated.name and (named := debug.named(stated.name, size)):
        return named
    bases = {(access.function, access.base) for access in array.accesses if array.kind != "global"}
    found = (debug.element(type_) for function, base in bases for type_ in debug.pointees(function).get(base, ()))
    fitting = (record for record in found if record.members and size in (0, record.size))
    return max(fitting, key=lambda record: (record.size, record.name), default=None)


def _leaves(record: Record, offset: int = 0, path: str = "") -> Iterator[tuple[str, int, Record]]:
    for member in record.members:
        name = ".".join(filter(None, (path, member.name)))
        if member.record.members:
            yield from _leaves(member.record, offset + member.offset, name)
        else:
            yield name or f"+{offset + member.offset}", offset + member.offset, member.record


def _typed_leaves(type_: t.StructType, layout: DataLayout, offset: int = 0, path: str = "") -> Iterator[Field]:
    for number, own in enumerate(type_.fields):
        at = offset + layout.member_offset(type_, number)
        name = path + type_.field_names[number] if type_.field_names else f"+{at}"
        if isinstance(own, t.StructType) and _is_struct(own):
            yield from _typed_leaves(own, layout, at, f"{name}.")
        elif size := layout.stride(own):
            yield Field(name, at, size, layout.alignment(own), own, record_of(own, layout, {}))


def _from_ir(type_: t.StructType, layout: DataLayout, described: Record | None) -> Iterator[Field]:
    """Where there is debug info, what it does not name is padding that the compiler has spelt out."""
    known = list(_leaves(described)) if described else []
    for own in _typed_leaves(type_, layout):
        inside = [leaf for leaf in known if leaf[1] < own.offset + own.size and leaf[1] + leaf[2].size > own.offset]
        if inside:
            record = inside[0][2] if len(inside) == 1 and inside[0][2].size == own.size else own.record
            yield Field("|".join(leaf[0] for leaf in inside), own.offset, own.size, own.align, own.type, record)
        elif not described:
            yield own


def _from_record(described: Record, layout: DataLayout) -> Iterator[Field]:
    """Where the IR steps by bytes alone."""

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
    """A base class may have a member of the same name as its heir's."""
    names = [re.sub(r"[,=\s]", "_", own.name) for own in fields]
    return tuple(
        Field(name + f"+{own.offset}" * (names.count(name) > 1), own.offset, own.size, own.align, own.type, own.record)
        for name, own in zip(names, fields, strict=True)
    )
