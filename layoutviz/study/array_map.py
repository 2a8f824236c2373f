"""An array's elements as a grid, before and after, coloured by one of their properties."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod
from typing import Literal

import numpy as np

from layoutviz.engine.arrays import Bools, Ints, ramps
from layoutviz.engine.chunk import Chunk, stretch
from layoutviz.engine.kernel import ArrayLayout
from layoutviz.errors import UsageError, unknown
from layoutviz.plugin.stage import Stage
from layoutviz.study.site_classes import HIDDEN, ClassKey, class_key
from layoutviz.targets.model import CacheLevel

MOST_ROWS = 32
UNTOUCHED, SCALAR = -2, -1
_FIRST_COLUMNS, _LAST_COLUMNS, _MOST_PAD_COLUMNS = 48, 8, 16  # of a long row; its end is shown for the pad's sake
_WHOLE_ROW = 72
_FOLDED_ROW = 32  # elements in each row of an array that has one axis
_SCANNED_ACCESSES = 600_000


@dataclass(frozen=True)
class Grid:
    """The cells shown of one stage's array. Rows and columns count as they lie in memory, pads included."""

    layout: ArrayLayout
    rows: Ints
    columns: Ints  # rising, with a jump where the middle of a long row is left out
    row_count: int
    row_length: int
    address: Ints  # by row and column
    is_padding: Bools
    exists: Bools  # False past the end of a folded array

    def subscripts(self, row: int, column: int) -> tuple[int, ...]:
        """In the source's order."""
        rest, found = int(self.rows[row]) * self.row_length + int(self.columns[column]), []
        for extent in self.layout.stored[:0:-1]:
            rest, index = divmod(rest, extent)
            found.append(index)
        return (*found, rest) if self.layout.column_major else (rest, *found[::-1])


@dataclass(frozen=True)
class Colours:
    """What a colouring makes of a grid."""

    # groups: numbers to tell apart, SCALAR or UNTOUCHED; classes: places in the legend, or UNTOUCHED;
    # range: 0 to `count` - 1
    scale: Literal["groups", "classes", "range"]
    values: Ints
    figures: dict[str, Ints]  # shown on hover
    count: int = 0
    unit: str = ""  # what one value is
    caveat: str = ""
    hidden: Bools | None = None  # the elements that no access of the chosen class touches


@dataclass(frozen=True)
class ArraySide:
    grid: Grid
    colours: Colours


@dataclass(frozen=True)
class ArrayMap:
    name: str
    names: list[str]  # the arrays that could be shown
    colouring: str
    before: ArraySide
    after: ArraySide
    key: ClassKey


class _Scan:
    """The accesses at the beginning of the trace that come near a grid."""

    def __init__(self, stage: Stage, grid: Grid) -> None:
        starts, element = grid.address.ravel(), grid.layout.element_bytes
        parts = stretch(stage.accesses.chunks(), 0, _SCANNED_ACCESSES)
        self.near = near = Chunk.join(
            [part[(part.address + part.size > starts[0]) & (part.address < starts[-1] + element)] for part in parts]
        )
        self.first = np.searchsorted(starts + element, near.address, "right")
        self.end = np.searchsorted(starts, near.address + near.size)
        self.shape, self.cells = grid.address.shape, len(starts)
        self.caveat = f"first {_SCANNED_ACCESSES:,} accesses" * (stage.accesses.length > _SCANNED_ACCESSES)

    def covering(self, which: Bools) -> Ints:
        """For each element, how many of these accesses touch it."""
        begun, ended = (np.bincount(edge[which], minlength=self.cells + 1) for edge in (self.first, self.end))
        return np.cumsum(begun - ended)[:-1].reshape(self.shape)


def _by_set(grid: Grid, level: CacheLevel) -> Colours:
    sets, unit = grid.address // level.line % level.sets, f"{level.name} set"
    return Colours("range", sets, {unit: sets}, level.sets, unit)


def _by_merge_group(stage: Stage, scan: _Scan) -> Colours:
    """An element that several vector accesses cover has the colour of the first."""
    near, first, end = scan.near, scan.first, scan.end
    loads, stores = scan.covering(~near.is_store), scan.covering(near.is_store)
    is_merged = np.array([bool(site.instruction.merged_from) for site in stage.trace.sites], bool)
    merged = np.flatnonzero(is_merged[near.site] & (first < end))
    merged = np.sort(merged[np.unique(near.address[merged], return_index=True)[1]])
    lengths = (end - first)[merged]
    owner = np.full(scan.cells, len(near))
    np.minimum.at(owner, np.repeat(first[merged], lengths) + ramps(lengths), np.repeat(merged, lengths))
    numbers = np.cumsum(np.diff(owner, prepend=-1) != 0) - 1  # so that neighbouring groups differ in colour
    owners = owner.reshape(scan.shape)
    values = np.where(owners < len(near), numbers.reshape(scan.shape), np.where(loads + stores, SCALAR, UNTOUCHED))
    figures = {"loads": loads, "stores": stores, "bits in its vector access": 8 * np.append(near.size, 0)[owners]}
    return Colours("groups", values, figures, caveat=scan.caveat)


def _by_class(stage: Stage, scan: _Scan, key: ClassKey) -> Colours:
    """An element has the colour of the class that touches it most often; of equals, the last."""
    own = key.colours(stage)[scan.near.site]
    values, most, figures = np.full(scan.shape, UNTOUCHED), np.ones(scan.shape, np.int64), {}
    for colour in np.unique(own[own != HIDDEN]).tolist():
        figures[key.legend[colour]] = counts = scan.covering(own == colour)
        values[counts >= most] = colour
        most = np.maximum(most, counts)
    return Colours("classes", values, figures, caveat=scan.caveat)


COLOURINGS = ("merge group", "cache set", "class")


def _colours(stage: Stage, grid: Grid, colouring: str, level: CacheLevel, key: ClassKey) -> Colours:
    if colouring == "cache set" and key.only is None:
        return _by_set(grid, level)
    scan = _Scan(stage, grid)
    if colouring == "class":
        return _by_class(stage, scan, key)
    colours = _by_set(grid, level) if colouring == "cache set" else _by_merge_group(stage, scan)
    if key.only is None:
        return colours
    chosen = scan.covering(key.colours(stage)[scan.near.site] != HIDDEN)
    return replace(colours, figures=colours.figures | {key.only: chosen}, caveat=scan.caveat, hidden=chosen == 0)


def array_map(
    before: Stage,
    after: Stage,
    name: str | None = None,
    colouring: str | None = None,
    level: CacheLevel | None = None,
    first_row: int = 0,
    only: str | None = None,
) -> ArrayMap | None:
    """None where there are no arrays. By default, and for a name that is gone, it shows what the passes changed."""
    names = [each for each, array in before.arrays.items() if each in after.arrays and array.layout.bytes]
    if colouring is not None and colouring not in COLOURINGS:
        raise UsageError(unknown("colouring", colouring, COLOURINGS))
    if not names:
        return None
    sites = after.trace.sites
    merged = {
        each for site, own in after.trace.site_objects.items() if sites[site].instruction.merged_from for each in own
    }
    if name is None or name not in names:
        name = max(names, key=lambda each: (each in merged, any(_layout(after, each).pads), _layout(after, each).bytes))
    colouring = colouring or ("merge group" if name in merged else "cache set")
    key = class_key(before, after, only)

    def side(stage: Stage) -> ArraySide:
        grid = _grid(_layout(stage, name), stage.arrays[name].address, first_row)
        return ArraySide(grid, _colours(stage, grid, colouring, level or stage.target.caches[0], key))

    old = side(before)
    return ArrayMap(name, names, colouring, old, old if after is before else side(after), key)


def _layout(stage: Stage, name: str) -> ArrayLayout:
    assert stage.kernel
    return stage.kernel.setup(name).layout or stage.arrays[name].layout


def _grid(layout: ArrayLayout, address: int, first_row: int) -> Grid:
    total, is_folded = prod(layout.stored), len(layout.stored) < 2
    used, length = (min(total, _FOLDED_ROW),) * 2 if is_folded else (layout.extents[-1], layout.stored[-1])
    row_count = -(-total // length)
    first_row = max(min(first_row, row_count - MOST_ROWS), 0)
    rows = np.arange(first_row, min(first_row + MOST_ROWS, row_count))
    ending = np.arange(max(used - _LAST_COLUMNS, 0), min(length, used + _MOST_PAD_COLUMNS))
    columns = np.union1d(np.arange(used if used <= _WHOLE_ROW else _FIRST_COLUMNS), ending)
    elements = rows[:, None] * length + columns
    is_padding, rest = np.zeros(elements.shape, bool), elements
    for extent, stored in zip(layout.extents[:0:-1], layout.stored[:0:-1], strict=True):
        rest, index = np.divmod(rest, stored)
        is_padding |= index >= extent
    cells = address + elements * layout.element_bytes
    return Grid(layout, rows, columns, row_count, length, cells, is_padding, elements < total)
