"""The lines that the Bytes view draws: what lies in each, and what one of its fetches is used for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import NOWHERE, Regrouping
from layoutviz.engine.numpy_helpers import Ints, Words, run_heads
from layoutviz.ir.records import Record
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.bytes.byte_usage import Usage, usage_of
from layoutviz.study.views.bytes.fetches import Fetches
from layoutviz.study.views.stretches import family

_MOST_CELLS = 512
_LONGEST_GAP = 3  # so many lines that are not fetched are still drawn
_MOST_TENANTS = 32
_TYPICAL = 0.2  # of a line


@dataclass(frozen=True)
class Tenant:
    """An object that has bytes in a line. Offsets count from the line's first byte."""

    name: str
    base: int
    low: int
    high: int
    element: Record | None  # None for an object other than those shown, and in a recorded trace
    layout: ArrayLayout | None

    def subscripted(self, index: int) -> tuple[str, bool]:
        """An element's name, and whether it is padding."""
        layout, indices, is_padding = self.layout, [], False
        if layout is None:
            is_alone = self.element and not index and self.high - self.base <= self.element.size
            return self.name + f"[{index}]" * (not is_alone), False
        if layout.moves:
            offset = layout.unpadded_offset(index * layout.element_bytes)
            if offset == NOWHERE:
                return self.name, True
            index = offset // layout.element_bytes
        for extent, stored in zip(layout.extents[:0:-1], layout.stored[:0:-1], strict=True):
            index, own = divmod(index, stored)
            indices.append(own)
            is_padding |= own >= extent
        ordered = [*indices, index] if layout.column_major else [index, *indices[::-1]]
        return self.name + "".join(f"[{own}]" for own in ordered), is_padding


@dataclass(frozen=True)
class LineRow:
    address: int
    usage: Usage | None  # None if it is not fetched
    used: int  # bytes
    tenants: tuple[Tenant, ...]

    @property
    def label(self) -> str:
        """The element in which it begins, its field if it has just one, and the offset there."""
        for own in self.tenants:
            if own.element:
                index, within = divmod(max(own.low, 0) - own.base, own.element.size)
                sole = f".{own.element.members[0].name}" if len(own.element.members) == 1 else ""
                return own.subscripted(index)[0] + sole + f"+{within}" * bool(within)
        return f"{self.address % (1 << 64):#x}"


def line_rows(
    stage: Stage, fetches: Fetches, own: Ints, size: int, words: Words, elements: Mapping[str, Record], most: int
) -> list[LineRow]:
    """Neighbouring lines among the fetches `own`: the lowest whose use is typical.

    Of a line's fetches, the one whose use is the nearest to the mean.
    """
    blocks, mean = (np.cumsum(run_heads(fetches.line[own])) - 1) // most, fetches.used[own].mean()
    distances = np.abs(np.bincount(blocks, fetches.used[own]) / np.bincount(blocks) - mean)
    own = own[blocks == np.argmax(distances <= distances.min() + _TYPICAL * size)]
    own = own[np.lexsort((np.abs(fetches.used[own] - mean), fetches.line[own]))]
    own = own[run_heads(fetches.line[own])]
    shown: dict[int, int | None] = {}  # by line
    for line, fetch in zip(fetches.line[own].tolist(), own.tolist(), strict=True):
        last = next(reversed(shown), line)
        for between in range(last + 1, line) if line - last - 1 <= _LONGEST_GAP else ():
            at = int(np.searchsorted(fetches.line, between))
            shown[between] = at if fetches.line[at] == between else None  # for another object, or while warming
        shown[line] = fetch
    near = np.flatnonzero(
        np.isin(fetches.touch_fetch, [own for own in shown.values() if own is not None], kind="table")
    )
    tenants = _Tenants(stage, elements, size)

    def row(line: int, fetch: int | None) -> LineRow:
        if fetch is None:
            return LineRow(line * size, None, 0, tenants.of(line * size))
        at = near[fetches.touch_fetch[near] == fetch]
        touches = fetches.touch_low[at], fetches.touch_high[at], words[fetches.touch_site[at]]
        usage = usage_of(size, _MOST_CELLS, *touches, fetches.touch_is_store[at])
        return LineRow(line * size, usage, int(fetches.used[fetch]), tenants.of(line * size))

    return [row(*own) for own in list(shown.items())[:most]]


class _Tenants:
    def __init__(self, stage: Stage, elements: Mapping[str, Record], size: int) -> None:
        self._stage, self._elements, self._size = stage, elements, size
        objects = stage.accesses.objects if stage.kernel else []
        spans = [(own.address + own.extent.low, own.address + own.extent.high) for own in objects]
        self._lows, self._highs = np.array(spans, np.int64).reshape(-1, 2).T

    def of(self, address: int) -> tuple[Tenant, ...]:
        return tuple(self._each(address))

    def _each(self, address: int) -> Iterator[Tenant]:
        if not self._stage.kernel:
            return
        for number in np.flatnonzero((self._lows < address + self._size) & (self._highs > address))[:_MOST_TENANTS]:
            placed = self._stage.accesses.objects[number]
            element, base = self._elements.get(family(placed.name)), placed.address - address
            stated = self._stage.kernel.setup(placed.name).layout
            if element and stated and isinstance(moves := stated.moves, Regrouping):
                for part in moves.parts:
                    start, end = base + part.start, base + moves.end_of(part)
                    if start < self._size and end > 0:
                        rows = replace(stated, element_bytes=part.stride, moves=None)
                        yield Tenant(placed.name, start, start, end, part.record, rows)
                continue
            layout = self._layout(placed.name, element) if element else None
            yield Tenant(placed.name, base, base + placed.extent.low, base + placed.extent.high, element, layout)

    def _layout(self, name: str, element: Record) -> ArrayLayout | None:
        """Only one of several axes or a rearranged one, and of these elements."""
        assert self._stage.kernel
        layout = self._stage.kernel.setup(name).layout
        if layout and layout.moves:
            return layout if layout.element_bytes == element.size else None
        if not (layout and len(layout.extents) > 1) and (array := self._stage.shapes_from.arrays.get(name)):
            layout = array.layout
        return layout if layout and len(layout.extents) > 1 and layout.element_bytes == element.size else None
