"""How a type's bytes are divided, with the source's names where they are known."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout


class RecordMember(NamedTuple):
    """A field of a struct, `offset` bytes from its start."""

    name: str
    offset: int
    record: Record

    @property
    def end(self) -> int:
        return self.offset + self.record.size


@dataclass(frozen=True, eq=False)
class Record:
    """A type and its size in bytes. A struct has members, in order and disjoint; an array has an element."""

    name: str
    size: int
    members: tuple[RecordMember, ...] = ()
    element: Record | None = None
    trailing: RecordMember | None = None  # a last array of no stated length, as its first element
    encoding: str = ""  # of a number in the source code, as DWARF names it: `DW_ATE_float`

    @cached_property
    def hole_bytes(self) -> int:
        """The bytes of padding, between members and at the end, at any depth."""
        if self.element:
            return self.element.hole_bytes * (self.size // self.element.size)
        filled = sum(member.record.size - member.record.hole_bytes for member in self.members)
        return self.size - filled if self.members else 0


class RecordPiece(NamedTuple):
    """The bytes from `start` up to `end` of a record, which are all one field or all padding."""

    start: int
    end: int
    path: str  # such as `.pos.x` or `.v[3]`; for a hole, that of the struct around it
    type: str
    kind: Literal["field", "hole", "tail padding"] = "field"


def array_of(element: Record, count: int) -> Record:
    stem, extents = re.split(r"(?=(?:\[\d+\])*$)", element.name, maxsplit=1)
    return Record(f"{stem}[{count}]{extents}", element.size * count, element=element if element.size else None)


def struct_of(name: str, size: int, members: Iterable[RecordMember], trailing: RecordMember | None = None) -> Record:
    """Returns a struct's record. Members that share bytes, as in a union or among bit fields, become one."""
    joined: list[RecordMember] = []
    inside = (member for member in members if member.offset < member.end <= size)
    for member in sorted(inside, key=lambda member: member.offset):
        if joined and member.offset < (last := joined[-1]).end:
            shared = Record("sharing bytes", max(last.end, member.end) - last.offset)
            joined[-1] = RecordMember("|".join(filter(None, (last.name, member.name))), last.offset, shared)
        else:
            joined.append(member)
    return Record(name, size, tuple(joined), trailing=trailing)


def filling(record: Record, size: int) -> Record:
    """Returns a struct whose last array, of no stated length, is long enough for `size` bytes. Others are unchanged."""
    last = record.trailing
    if last is None or size <= record.size or not last.record.size:
        return record
    grown = last._replace(record=array_of(last.record, -(-(size - last.offset) // last.record.size)))
    return struct_of(record.name, grown.end, (*record.members, grown))


def record_of(type_: t.Type, layout: DataLayout, field_names: Mapping[str, Sequence[str]]) -> Record:
    """Returns the record of an IR type. A field that `field_names` lacks is called after its offset, as in `+8`."""

    @cache
    def describe(part: t.Type) -> Record:
        if isinstance(part, t.ArrayType):
            return array_of(describe(part.element), part.count)
        if not isinstance(part, t.StructType):
            return Record(str(part), layout.stride(part))
        offsets = [layout.member_offset(part, number) for number in range(len(part.fields))]
        names = field_names.get(part.name or "") or [f"+{offset}" for offset in offsets]
        members = map(RecordMember, names, offsets, map(describe, part.fields))
        return struct_of(re.sub(r"^(struct|class)\.", "", part.name or "struct"), layout.stride(part), members)

    return describe(type_)


def pieces(
    record: Record, low: int, high: int, finest: float = 0, start: int = 0, path: str = ""
) -> Iterator[RecordPiece]:
    """Yields the fields and holes that overlap the bytes from `low` up to `high`, in order.

    An array or an inner struct stays in one piece if its parts average less than `finest` bytes.
    """
    end, element = start + record.size, record.element
    if end <= low or start >= high:
        return
    if element and element.size >= finest:
        for index in range(max(low - start, 0) // element.size, -(-(min(high, end) - start) // element.size)):
            yield from pieces(element, low, high, finest, start + index * element.size, f"{path}[{index}]")
    elif record.members and (not path or record.size >= finest * len(record.members)):
        reached = start
        for member in record.members:
            if max(reached, low) < min(start + member.offset, high):
                yield RecordPiece(reached, start + member.offset, path, record.name, "hole")
            member_path = f"{path}.{member.name}" if member.name else path
            yield from pieces(member.record, low, high, finest, start + member.offset, member_path)
            if (reached := start + member.end) >= high:
                return
        if reached < end:
            yield RecordPiece(reached, end, path, record.name, "tail padding")
    else:
        yield RecordPiece(start, end, path, record.name)


def piece_at(record: Record, offset: int) -> RecordPiece:
    """Returns the field or hole that lies `offset` bytes into an array of `record`."""
    offset %= record.size
    return next(pieces(record, offset, offset + 1))
