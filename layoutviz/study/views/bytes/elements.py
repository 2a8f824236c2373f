"""Finds out which fields an object's elements have: from debug info, else from IR types, else from the accesses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from layoutviz.analysis.accesses import references
from layoutviz.analysis.origins import derived_from
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.ir import types as t
from layoutviz.ir.debuginfo import DebugRecords
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.records import Record, RecordMember, filling, piece_at, record_of, struct_of
from layoutviz.ir.values import ConstantExpr, Value
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.matching import AccessKey

_MOST_SITES, _OFFSETS_TRIED = 200, 16
_COMPARED_ACCESSES = 4096


@dataclass(frozen=True)
class ObjectElement:
    """What one element of an object is made of."""

    record: Record
    type: t.Type | None  # as the IR states it
    fields: Mapping[AccessKey, str]  # for each access that keeps to one field: its path


def _structs_in(type_: t.Type | None) -> set[t.StructType]:
    """Returns the structs in a type, itself included. Lowering an address may leave only an inner one in the IR."""

    def structs_among(types: Iterable[t.Type]) -> list[t.StructType]:
        elements = (t.array_extents(part)[0] for part in types)
        return [element for element in elements if isinstance(element, t.StructType)]

    return reachable(structs_among([type_] if type_ else []), lambda struct: structs_among(struct.fields))


class ElementFinder:
    """Finds the element of one object, or of like ones. `offsets` are those of `accesses` in their objects."""

    def __init__(self, stage: Stage, name: str, accesses: Chunk, offsets: Ints) -> None:
        assert stage.kernel
        self._kernel, self._layout = stage.kernel, stage.kernel.module.data_layout
        self._name = name
        trace, count = stage.trace, len(accesses)
        some = np.random.default_rng(0).choice(count, min(count, _COMPARED_ACCESSES), replace=False)
        numbers = [site for site, names in trace.site_shown_objects.items() if name in names]
        self._sites = {number: trace.sites[number] for number in numbers[:_MOST_SITES]}
        self._accesses, self._offsets = accesses[some], offsets[some]
        self._bytes = max(placed.extent.high for placed in trace.objects if placed.shown_name == name)
        self._debug = DebugRecords(stage.kernel.module)
        self._type = self._stated_type()

    def declared(self, field_names: Mapping[str, Sequence[str]]) -> ObjectElement:
        """Returns the element as the input declares it."""
        record = filling(self._from_debug_info() or self._from_ir(field_names), self._bytes)
        return ObjectElement(record, self._type, self._fields(record))

    def changed(self, old: ObjectElement, is_same_object: bool) -> ObjectElement:
        """Returns the element after the passes. Debug info misses moved fields, so their names follow the accesses."""
        is_alike = not isinstance(self._type, t.StructType) or self._type in _structs_in(old.type)
        if is_same_object and is_alike:
            now = self._fields(old.record, among_several="?")
            if all(now.get(use, path) == path for use, path in old.fields.items()):
                return old
        record = self._from_ir({})
        names = {path: old.fields[use] for use, path in self._fields(record).items() if old.fields.get(use)}
        members = (field._replace(name=names.get(f".{field.name}", field.name).lstrip(".")) for field in record.members)
        return ObjectElement(replace(record, members=tuple(members)), self._type, {})

    def _pointers(self) -> Iterator[tuple[int, Value]]:
        """Yields each site with its pointer, and with every pointer that this is computed from."""
        for number, site in self._sites.items():
            pending, seen = [site.instruction.operands[site.reference.pointer]], set[Value]()
            while pending:
                if (pointer := pending.pop()) not in seen:
                    seen.add(pointer)
                    pending += derived_from(pointer)
                    yield number, pointer

    def _stated_type(self) -> t.Type | None:
        """Returns the element type of the global variable, or else the largest that an address steps by."""
        kernel = self._kernel
        for variable in kernel.module.globals.values():
            if kernel.global_names.get(variable.name, variable.name) == self._name:
                type_ = variable.value_type
                if isinstance(type_, t.StructType) and kernel.setup(self._name).declared_gap:
                    type_ = type_.fields[0]
                if (element := t.array_extents(type_)[0]) != t.I8 and self._size(element):
                    return element
        stepped = []
        for _, pointer in self._pointers():
            if isinstance(pointer, Instruction | ConstantExpr) and (stated := pointer.element_type) and stated != t.I8:
                element = t.array_extents(stated)[0]
                stepped.append(stated if element == t.I8 else t.lane_type(element))
        return max(filter(self._size, stepped), key=self._size, default=None)

    def _size(self, type_: t.Type) -> int:
        is_sized = not isinstance(type_, t.OpaqueType) and "vscale" not in getattr(type_, "body", str(type_))
        return self._layout.stride(type_) if is_sized else 0

    def _from_debug_info(self) -> Record | None:
        """Takes the type of the object's variable, else the struct that the IR names, else the largest pointed to."""
        if not self._kernel.module.metadata:
            return None
        debug, type_ = self._debug, self._type
        declared = debug.element(debug.object_type(self._kernel.debug_types, self._name))
        if declared.members:
            return declared
        if isinstance(type_, t.StructType) and type_.name and (named := debug.named(type_.name, self._size(type_))):
            return named
        pointees = cache(debug.pointees)
        pointed_to = (
            pointee
            for site, pointer in self._pointers()
            for pointee in pointees(self._sites[site].function).get(pointer, ())
        )
        best = max([declared, *map(debug.element, pointed_to)], key=lambda record: (bool(record.members), record.size))
        if isinstance(type_, t.StructType):
            return best if best.members and best.size == self._size(type_) else None
        if best.members:  # unless it only steps through the object, as a pointer to a member does
            return best if type_ is None or self._size(type_) <= best.size else None
        return declared if declared.size > 1 else None

    def _from_ir(self, field_names: Mapping[str, Sequence[str]]) -> Record:
        if self._type and not isinstance(self._type, t.ArrayType):
            return record_of(self._type, self._layout, field_names)
        if self._type and (by_offset := self._by_offset(self._size(self._type))):
            return by_offset
        moved = [
            t.lane_type(access.type)
            for site in self._sites.values()
            for access in references(site.instruction)
            if access.type
        ]
        return record_of(min(filter(self._size, moved), key=self._size, default=t.I8), self._layout, {})

    def _by_offset(self, size: int) -> Record | None:
        """Makes up fields for an IR that only steps by `size` bytes, if each access keeps to one offset."""
        places = set[tuple[int, int]]()  # offset and length
        for site in self._sites:
            is_of_site = self._accesses.site == site
            if len(offsets := np.unique(self._offsets[is_of_site] % size)) > 1:
                return None
            places |= {(int(offset), int(self._accesses.size[is_of_site].max())) for offset in offsets}
        members, reached = list[RecordMember](), 0
        for offset, length in (*sorted(places), (size, 0)):
            if offset > reached:
                members.append(RecordMember(f"+{reached}", reached, Record("of unknown type", offset - reached)))
            if offset >= reached:
                members.append(RecordMember(f"+{offset}", offset, Record(f"i{8 * length}", length)))
                reached = offset + length
        record = struct_of("of unknown type", size, members)
        return record if len(record.members) > 1 else None

    def _fields(self, record: Record, among_several: str | None = None) -> dict[AccessKey, str]:
        """Returns the path of the field that each access keeps to. One that does not gets `among_several`, if given."""
        paths: dict[AccessKey, set[str]] = {}
        for number, site in self._sites.items():
            if record.members and not site.instruction.merged_from:
                offsets = np.unique(self._offsets[self._accesses.site == number] % record.size)[:_OFFSETS_TRIED]
                paths.setdefault((site.instruction.access_id, site.is_store), set()).update(
                    re.sub(r"\[\d+\]", "", piece_at(record, offset).path) for offset in offsets.tolist()
                )
        fields = {
            key: min(touched) if len(touched) == 1 else among_several for key, touched in paths.items() if touched
        }
        return {key: path for key, path in fields.items() if path is not None}
