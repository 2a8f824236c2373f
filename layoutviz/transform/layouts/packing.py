"""Lays groups of fields out as structs, and those one array after another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from layoutviz.engine.kernel.rearrangements import FieldArray, MovedField
from layoutviz.ir import types as t
from layoutviz.ir.datalayout import align_up
from layoutviz.ir.records import Record
from layoutviz.transform.layouts.structs import Field, Struct

Span = tuple[int, int]  # of bytes in an element
REST = "rest"


@dataclass(frozen=True)
class Group:
    name: str
    fields: tuple[tuple[int, Field], ...]  # with their new offsets, rising
    stride: int

    @property
    def align(self) -> int:
        return max(own.align for _, own in self.fields)

    @property
    def is_one_field(self) -> bool:
        return len(self.fields) == 1 and self.fields[0][1].size == self.stride

    @property
    def members(self) -> list[Field | int]:
        """With the sizes of the holes, in their places."""
        found, reached = list[Field | int](), 0
        for offset, own in self.fields:
            found += [offset - reached] * (offset > reached) + [own]
            reached = offset + own.size
        return found + [self.stride - reached] * (self.stride > reached)

    def placed_at(self, start: int) -> FieldArray:
        fields = (MovedField(own.name, own.size, own.offset, offset, own.record) for offset, own in self.fields)
        return FieldArray(self.name, start, self.stride, tuple(fields))


def overlaps(own: Field, span: Span) -> bool:
    return own.offset < span[1] and own.offset + own.size > span[0]


def with_holes(struct: Struct, needed: Sequence[Span]) -> list[Field]:
    """Its fields, and as further ones the holes that the spans reach."""
    found, reached = list(struct.fields), 0
    for start, end in (*((own.offset, own.offset + own.size) for own in struct.fields), (struct.size, 0)):
        size = start - reached
        hole = Field(f"hole+{reached}", reached, size, 1, t.ArrayType(size, t.I8), Record(f"i8[{size}]", size))
        found += [hole] * (size > 0 and any(overlaps(hole, span) for span in needed))
        reached = end
    return sorted(found, key=lambda own: own.offset)


def tied(fields: Sequence[Field], spans: Iterable[Span]) -> list[list[Field]]:
    """The runs of fields that must stay as they lie, because one of the spans covers them."""
    spans, runs = set(spans), list[list[Field]]()
    for own in fields:
        if runs and any(overlaps(runs[-1][-1], span) and overlaps(own, span) for span in spans):
            runs[-1].append(own)
        else:
            runs.append([own])
    return runs


def packed(struct: Struct, runs: list[list[Field]], wanted: Mapping[str, Sequence[str]]) -> list[Group]:
    """A run goes where the first of its fields is listed. What is not listed goes last."""
    left = {own.name: run for run in runs for own in run}
    chosen: dict[str, list[list[Field]]] = {}
    for group, names in wanted.items():
        for name in names:
            if run := left.get(name):
                chosen.setdefault(group, []).append(run)
                left = {other: its for other, its in left.items() if its is not run}
    rest = [run for run in runs if run[0].name in left]
    are_holes = not any(own in struct.fields for run in rest for own in run)
    last = next(reversed(chosen), REST)
    if rest:
        home = last if are_holes and (len(chosen) == 1 or len(chosen[last]) > 1) else REST + "_" * (REST in chosen)
        chosen.setdefault(home, []).extend(rest)
    return [_group(name, own) for name, own in chosen.items()]


def _group(name: str, runs: list[list[Field]]) -> Group:
    fields, end = list[tuple[int, Field]](), 0
    for run in runs:
        widest = max(run, key=lambda own: own.align)
        shift = align_up(end + widest.offset - run[0].offset, widest.align) - widest.offset
        fields += [(own.offset + shift, own) for own in run]
        end = run[-1].offset + run[-1].size + shift
    return Group(name, tuple(fields), align_up(end, max(own.align for _, own in fields)))


def starts(groups: Sequence[Group], count: Any, line: int) -> list[Any]:
    """Of each array, and the end of the last. `count` is a number or an `Index`.

    Each starts on a line, and one is left out before it: arrays of one size would otherwise meet in the same sets.
    """
    found, end = [0], count * groups[0].stride
    for group in groups[1:]:
        unit = max(line, group.align)
        found.append((end + (unit - 1 + line)) // unit * unit)
        end = found[-1] + count * group.stride
    return [*found, end]
