"""How a type's bytes are divided, with the source's names where they are known."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout


class Member(NamedTuple):
    name: str
    offset: int
    record: Record

    @property
    def end(self) -> int:
        return self.offset + self.record.size


@dataclass(frozen=True, eq=False)
class Record:
    """A struct has members, which rise and do not overlap; an array has an element; anything else has neither."""

    name: str
    size: int
    members: tuple[Member, ...] = ()
    element: Record | None = None
    trailing: Member | None = None  # a last array of no stated length, as its first element
    encoding: str = ""  # of a number in the source code, as DWARF names it: `DW_ATE_float`

    @cached_property
    def hole_bytes(self) -> int:
        """With tail padding, at any depth."""
        if self.element:
            return self.element.hole_bytes * (self.size // self.element.size)
        filled = sum(member.record.size - member.record.hole_bytes for member in self.members)
        return self.size - filled if self.members else 0


class Piece(NamedTuple):
    start: int
    end: int
    path: str  # such as `.pos.x` or `.v[3]`; for a hole, that of the struct around it
    type: str
    kind: Literal["field", "hole", "tail padding"] = "field"


def array_of(element: Record, count: int) -> Record:
    stem, extents = re.split(r"(?=(?:\[\d+\])*$)", element.name, maxsplit=1)
    return Record(f"{stem}[{count}]{extents}", element.size * count, element=element if element.size else None)


def struct_of(name: str, size: int, members: Iterable[Member], trailing: Member | None = None) -> Record:
    """Members that share bytes, as in a union or among bit fields, become one."""
    joined: list[Member] = []
    for member in sorted((own for own in members if own.offset < own.end <= size), key=lambda own: own.offset):
        if joined and member.offset < (last := joined[-1]).end:
            shared = Record("sharing bytes", max(last.end, member.end) - last.offset)
            joined[-1] = Member("|".join(filter(None, (last.name, member.name))), last.offset, shared)
        else:
            joined.append(member)
    return Record(name, size, tuple(joined), trailing=trailing)


def filling(record: Record, size: int) -> Record:
    """A struct that ends in an array of no stated length, with as long an array as `size` bytes need."""
    last = record.trailing
    if last is None or size <= record.size or not last.record.size:
        return record
    grown = last._replace(record=array_of(last.record, -(-(size - last.offset) // last.record.size)))
    return struct_of(record.name, grown.end, (*record.members, grown))


def record_of(type_: t.Type, layout: DataLayout, field_names: Mapping[str, Sequence[str]]) -> Record:
    """A field with no name is called after its offset."""
    known: dict[t.Type, Record] = {}

    def made(own: t.Type) -> Record:
        if own in known:
            return known[own]
        if isinstance(own, t.ArrayType):
            known[own] = array_of(made(own.element), own.count)
        elif isinstance(own, t.StructType):
            offsets = [layout.member_offset(own, number) for number in range(len(own.fields))]
            names = field_names.get(own.name or "") or [f"+{offset}" for offset in offsets]
            members = map(Member, names, offsets, map(made, own.fields))
            known[own] = struct_of(re.sub(r"^(struct|class)\.", "", own.name or "struct"), layout.stride(own), members)
        else:
            known[own] = Record(str(own), layout.stride(own))
        return known[own]

    return made(type_)


def pieces(record: Record, low: int, high: int, finest: float = 0, start: int = 0, path: str = "") -> Iterator[Piece]:
    """Those that overlap the bytes from `low` to `high`. A part stays whole if its own average under `finest` bytes."""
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
                yield Piece(reached, start + member.offset, path, record.name, "hole")
            own = f"{path}.{member.name}" if member.name else path
            yield from pieces(member.record, low, high, finest, start + member.offset, own)
            if (reached := start + member.end) >= high:
                return
        if reached < end:
            yield Piece(reached, end, path, record.name, "tail padding")
    else:
        yield Piece(start, end, path, record.name)


def piece_at(record: Record, offset: int) -> Piece:
    offset %= record.size
    return next(pieces(record, offset, offset + 1))
