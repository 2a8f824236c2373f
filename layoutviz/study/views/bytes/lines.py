"""Chooses the cache lines to draw, and says what lies in each and which of its bytes one fetch is used for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import NOWHERE, Regrouping
from layoutviz.engine.numpy_helpers import Bools, Ints, Words, run_heads
from layoutviz.ir.records import Record
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.bytes.fetches import Fetches
from layoutviz.study.views.places import hex_address, in_other_order, is_in_padding, unravelled

BARE_NUMBER = ".+0"  # the path of a number that a pass has put into a struct, with a pad after it
_MOST_CELLS = 512
_LONGEST_GAP = 3  # so many lines that are not fetched are still drawn
_MOST_OCCUPANTS = 32
_TYPICAL = 0.2  # how far a typical use may be from the mean, as a share of a line


@dataclass(frozen=True)
class ByteUsage:
    """Says which accesses read and which write each byte of an element or a line, in the words of `SiteBits`."""

    cell: int  # bytes for each word: 1, unless there are very many
    reads: Words
    writes: Words

    def between(self, low: int, high: int) -> tuple[int, int]:
        """Returns the readers and the writers of these bytes."""
        cells = slice(max(low, 0) // self.cell, -(-max(high, 0) // self.cell))
        return int(np.bitwise_or.reduce(self.reads[cells])), int(np.bitwise_or.reduce(self.writes[cells]))


def usage_of(size: int, most_cells: int, lows: Ints, highs: Ints, words: Words, is_store: Bools) -> ByteUsage:
    """Sums up accesses to the byte ranges `lows:highs`, which lie within `size` bytes. Each word has one bit."""
    cell = -(-size // most_cells)
    count = -(-size // cell)
    lows, highs = lows // cell, -(-highs // cell)
    reads_and_writes = np.zeros((2, count), np.uint64)
    all_bits = int(np.bitwise_or.reduce(words))
    for word in (np.uint64(1 << bit) for bit in range(all_bits.bit_length()) if all_bits >> bit & 1):
        # A cell is covered where more ranges have begun than ended. Stores are counted in a second row.
        chosen = np.flatnonzero(words == word)
        row_start = is_store[chosen] * (count + 1)
        begun, ended = (np.bincount(row_start + edge[chosen], minlength=2 * count + 2) for edge in (lows, highs))
        reads_and_writes[np.cumsum(begun - ended).reshape(2, -1)[:, :-1] > 0] |= word
    return ByteUsage(cell, *reads_and_writes)


def folded_usage(size: int, most_cells: int, offsets: Ints, lengths: Ints, words: Words, is_store: Bools) -> ByteUsage:
    """Returns the usage of all elements laid over each other. An access may run on into the next element."""
    lows = offsets % size
    highs = lows + lengths
    over = np.flatnonzero(highs > size)
    return usage_of(
        size,
        most_cells,
        np.concatenate([lows, np.zeros_like(over)]),
        np.minimum(np.concatenate([highs, highs[over] - size]), size),
        np.concatenate([words, words[over]]),
        np.concatenate([is_store, is_store[over]]),
    )


@dataclass(frozen=True)
class LineOccupant:
    """An object that has bytes in a line. Offsets count from the line's first byte."""

    name: str
    base: int
    low: int
    high: int
    element: Record | None  # None for an object other than those shown, and in a recorded trace
    layout: ArrayLayout | None

    def element_name(self, index: int) -> tuple[str, bool]:
        """Returns the name of the element at that place in memory, and whether it is padding."""
        layout = self.layout
        if layout is None:
            is_alone = self.element and not index and self.high - self.base <= self.element.size
            return self.name if is_alone else f"{self.name}[{index}]", False
        if layout.extents == (1,) and not index:
            return self.name, False
        if layout.moves:
            offset = layout.unpadded_offset(index * layout.element_bytes)
            if offset == NOWHERE:
                return self.name, True
            index = offset // layout.element_bytes
        indices = unravelled(index, layout.stored)
        return self.name + layout.written(in_other_order(indices, layout)), is_in_padding(indices, layout)


@dataclass(frozen=True)
class LineRow:
    """One line of the picture, during one of its fetches."""

    address: int
    usage: ByteUsage | None  # None if it is not fetched
    used: int  # bytes
    occupants: tuple[LineOccupant, ...]

    @property
    def label(self) -> str:
        """Names the element in which the line begins, its field if it has just one, and the offset there."""
        for occupant in self.occupants:
            if element := occupant.element:
                index, within = divmod(max(occupant.low, 0) - occupant.base, element.size)
                field = f".{element.members[0].name}" if len(element.members) == 1 else ""
                field = field.removesuffix(BARE_NUMBER)
                return occupant.element_name(index)[0] + field + (f"+{within}" if within else "")
        return hex_address(self.address)


def line_rows(
    stage: Stage, fetches: Fetches, among: Ints, size: int, words: Words, elements: Mapping[str, Record], most: int
) -> list[LineRow]:
    """Returns up to `most` neighbouring lines of `size` bytes, chosen from the fetches at the indices `among`."""
    shown = _with_short_gaps(fetches, _typical_fetches(fetches, among, size, most))
    fetched = [fetch for fetch in shown.values() if fetch is not None]
    near = np.flatnonzero(np.isin(fetches.touch_fetch, fetched, kind="table"))
    occupants = Occupants(stage, elements, size)

    def row(line: int, fetch: int | None) -> LineRow:
        in_line = tuple(occupants.of(line * size))
        if fetch is None:
            return LineRow(line * size, None, 0, in_line)
        touches = near[fetches.touch_fetch[near] == fetch]
        lows, highs = fetches.touch_low[touches], fetches.touch_high[touches]
        usage = usage_of(
            size, _MOST_CELLS, lows, highs, words[fetches.touch_site[touches]], fetches.touch_is_store[touches]
        )
        return LineRow(line * size, usage, int(fetches.used[fetch]), in_line)

    return [row(line, fetch) for line, fetch in list(shown.items())[:most]]


def _typical_fetches(fetches: Fetches, among: Ints, size: int, most: int) -> Ints:
    """Takes the lowest block of `most` lines whose use is near the mean, and of each line the fetch that is nearest."""
    mean = fetches.used[among].mean()
    blocks = (np.cumsum(run_heads(fetches.line[among])) - 1) // most
    distances = np.abs(np.bincount(blocks, fetches.used[among]) / np.bincount(blocks) - mean)
    block = among[blocks == np.argmax(distances <= distances.min() + _TYPICAL * size)]
    block = block[np.lexsort((np.abs(fetches.used[block] - mean), fetches.line[block]))]
    nearest: Ints = block[run_heads(fetches.line[block])]
    return nearest


def _with_short_gaps(fetches: Fetches, chosen: Ints) -> dict[int, int | None]:
    """Maps the chosen fetches' lines to them, and adds the lines of short gaps, with a fetch if they have any."""
    shown: dict[int, int | None] = {}
    for line, fetch in zip(fetches.line[chosen].tolist(), chosen.tolist(), strict=True):
        gap = range(next(reversed(shown), line) + 1, line)
        if gap.stop - gap.start <= _LONGEST_GAP:
            for between in gap:  # it may have been fetched for another object, or while the caches warmed
                other = int(np.searchsorted(fetches.line, between))
                shown[between] = other if fetches.line[other] == between else None
        shown[line] = fetch
    return shown


class Occupants:
    """Finds the objects that have bytes in a line of `size` bytes. A recorded trace has none."""

    def __init__(self, stage: Stage, elements: Mapping[str, Record], size: int) -> None:
        self._stage, self._elements = stage, elements
        self._size = size
        objects = stage.accesses.objects if stage.kernel else []
        spans = [(placed.address + placed.extent.low, placed.address + placed.extent.high) for placed in objects]
        self._lows, self._highs = np.array(spans, np.int64).reshape(-1, 2).T

    def of(self, address: int) -> Iterator[LineOccupant]:
        if not self._stage.kernel:
            return
        for number in np.flatnonzero((self._lows < address + self._size) & (self._highs > address))[:_MOST_OCCUPANTS]:
            placed = self._stage.accesses.objects[number]
            element, base = self._elements.get(placed.shown_name), placed.address - address
            stated = self._stage.kernel.setup(placed.name).layout
            if element and stated and isinstance(moves := stated.moves, Regrouping):
                for part in moves.parts:
                    start, end = base + part.start, base + moves.end_of(part)
                    if start < self._size and end > 0:
                        rows = replace(stated, element_bytes=part.stride, moves=None)
                        yield LineOccupant(placed.name, start, start, end, part.record, rows)
                continue
            layout = self._layout(placed.name, element) if element else None
            yield LineOccupant(placed.name, base, base + placed.extent.low, base + placed.extent.high, element, layout)

    def _layout(self, name: str, element: Record) -> ArrayLayout | None:
        """Returns an object's layout if that has these elements, and is rearranged or has several axes."""
        assert self._stage.kernel
        layout = self._stage.kernel.setup(name).layout
        if layout and layout.moves:
            return layout if layout.element_bytes == element.size else None
        if not (layout and len(layout.extents) > 1) and (array := self._stage.shapes_from.arrays.get(name)):
            layout = array.layout
        has_subscripts_of_its_own = layout and (len(layout.extents) > 1 or layout.is_fortran)
        return layout if layout and has_subscripts_of_its_own and layout.element_bytes == element.size else None
