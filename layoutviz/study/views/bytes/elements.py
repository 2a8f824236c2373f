"""What the elements of a stage's objects are made of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from layoutviz.analysis.accesses import references
from layoutviz.analysis.origins import derived_from
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.ir import types as t
from layoutviz.ir.debug_records import DebugRecords
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.records import Member, Record, filling, piece_at, record_of, struct_of
from layoutviz.ir.values import ConstantExpr, Value
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.stretches import family

_MOST_SITES, _OFFSETS_TRIED = 200, 16
_COMPARED_ACCESSES = 4096
Use = tuple[int | None, bool]  # an access ID and a direction


@dataclass(frozen=True)
class Element:
    record: Record
    type: t.Type | None  # as the IR states it
    fields: Mapping[Use, str]  # for each access that keeps to one field: its path


def _structs_in(type_: t.Type | None) -> set[t.Type]:
    """Itself included. Lowering an address may leave only an inner one."""
    found, pending = set[t.Type](), [type_] if type_ else []
    while pending:
        if isinstance(own := t.array_extents(pending.pop())[0], t.StructType) and own not in found:
            found.add(own)
            pending += own.fields
    return found


class Elements:
    """Of one family of objects. `offsets` are those of `accesses` in their objects."""

    def __init__(self, stage: Stage, name: str, accesses: Chunk, offsets: Ints) -> None:
        assert stage.kernel
        self._kernel, self._name, self._layout = stage.kernel, name, stage.kernel.module.data_layout
        trace, count = stage.trace, len(accesses)
        some = np.random.default_rng(0).choice(count, min(count, _COMPARED_ACCESSES), replace=False)
        numbers = [site for site, names in trace.site_objects.items() if any(family(own) == name for own in names)]
        self._sites = {number: trace.sites[number] for number in numbers[:_MOST_SITES]}
        self._accesses, self._offsets = accesses[some], offsets[some]
        self._bytes = max(placed.extent.high for placed in trace.objects if family(placed.name) == name)
        self._debug = DebugRecords(stage.kernel.module)
        self._type = self._stated_type()

    def declared(self, field_names: Mapping[str, Sequence[str]]) -> Element:
        """For the input."""
        record = filling(self._from_debug_info() or self._from_ir(field_names), self._bytes)
        return Element(record, self._type, self._fields(record))

    def changed(self, old: Element, is_same_object: bool) -> Element:
        """A pass may have moved fields, and leaves the names as they were. So those follow the accesses."""
        is_alike = not isinstance(self._type, t.StructType) or self._type in _structs_in(old.type)
        if is_same_object and is_alike:
            now = self._fields(old.record, among_several="?")
            if all(now.get(use, path) == path for use, path in old.fields.items()):
                return old
        record = self._from_ir({})
        names = {path: old.fields[use] for use, path in self._fields(record).items() if old.fields.get(use)}
        members = (own._replace(name=names.get(f".{own.name}", own.name).lstrip(".")) for own in record.members)
        return Element(replace(record, members=tuple(members)), self._type, {})

    def _pointers(self) -> Iterator[tuple[int, Value]]:
        """Each site's, and those that it is computed from."""
        for number, site in self._sites.items():
            slot = next(own.pointer for own in references(site.instruction) if own.is_store == site.is_store)
            pending, seen = [site.instruction.operands[slot]], set[Value]()
            while pending:
                if (pointer := pending.pop()) not in seen:
                    seen.add(pointer)
                    pending += derived_from(pointer)
                    yield number, pointer

    def _stated_type(self) -> t.Type | None:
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
            if isinstance(pointer, Instruction | ConstantExpr) and (stated := pointer.element_type):
                element = t.array_extents(stated)[0]
                stepped += [stated if element == t.I8 else t.lane_type(element)] * (stated != t.I8)
        return max(filter(self._size, stepped), key=self._size, default=None)

    def _size(self, type_: t.Type) -> int:
        is_sized = not isinstance(type_, t.OpaqueType) and "vscale" not in getattr(type_, "body", str(type_))
        return self._layout.stride(type_) if is_sized else 0

    def _from_debug_info(self) -> Record | None:
        """A variable of the object's own, else the struct that the IR names, else the largest that is pointed to."""
        if not self._kernel.module.metadata:
            return None
        debug, type_ = self._debug, self._type
        own = debug.element(debug.object_type(self._kernel.debug_types, self._name))
        if own.members:
            return own
        if isinstance(type_, t.StructType) and type_.name and (named := debug.named(type_.name, self._size(type_))):
            return named
        pointees = cache(debug.pointees)
        found = (each for site, at in self._pointers() for each in pointees(self._sites[site].function).get(at, ()))
        best = max([own, *map(debug.element, found)], key=lambda record: (bool(record.members), record.size))
        if isinstance(type_, t.StructType):
            return best if best.members and best.size == self._size(type_) else None
        if best.members:  # unless it only steps through the object, as a pointer to a member does
            return best if type_ is None or self._size(type_) <= best.size else None
        return own if own.size > 1 else None

    def _from_ir(self, field_names: Mapping[str, Sequence[str]]) -> Record:
        if self._type and not isinstance(self._type, t.ArrayType):
            return record_of(self._type, self._layout, field_names)
        if self._type and (by_offset := self._by_offset(self._size(self._type))):
            return by_offset
        moved = [
            t.lane_type(own.type) for site in self._sites.values() for own in references(site.instruction) if own.type
        ]
        return record_of(min(filter(self._size, moved), key=self._size, default=t.I8), self._layout, {})

    def _by_offset(self, size: int) -> Record | None:
        """Where the IR steps by so many bytes and each access keeps to one offset, those are the fields."""
        places = set[tuple[int, int]]()
        for site in self._sites:
            own = self._accesses.site == site
            if len(found := np.unique(self._offsets[own] % size)) > 1:
                return None
            places |= {(int(offset), int(self._accesses.size[own].max())) for offset in found}
        members, reached = list[Member](), 0
        for offset, length in (*sorted(places), (size, 0)):
            members += [Member(f"+{reached}", reached, Record("of unknown type", offset - reached))] * (
                offset > reached
            )
            members += [Member(f"+{offset}", offset, Record(f"i{8 * length}", length))] * (offset >= reached)
            reached = max(reached, offset + length * (offset >= reached))
        record = struct_of("of unknown type", size, members)
        return record if len(record.members) > 1 else None

    def _fields(self, record: Record, among_several: str | None = None) -> dict[Use, str]:
        paths: dict[Use, set[str]] = {}
        for number, site in self._sites.items() if record.members else ():
            if not site.instruction.merged_from:
                offsets = np.unique(self._offsets[self._accesses.site == number] % record.size)[:_OFFSETS_TRIED]
                own = paths.setdefault((site.instruction.access_id, site.is_store), set())
                own |= {re.sub(r"\[\d+\]", "", piece_at(record, offset).path) for offset in offsets.tolist()}
        found = {use: min(own) if len(own) == 1 else among_several for use, own in paths.items() if own}
        return {use: path for use, path in found.items() if path is not None}
