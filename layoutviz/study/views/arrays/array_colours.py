"""The colourings of an array's cells."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from layoutviz.engine.machine.cache.touches import line_of
from layoutviz.engine.numpy_helpers import Array, Bools, Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.site_classes import HIDDEN, ClassKey
from layoutviz.study.views.arrays.array_grid import Grid
from layoutviz.study.views.arrays.element_log import Scan
from layoutviz.targets.model import CacheLevel

UNTOUCHED, SCALAR = -2, -1
_SCANNED_ACCESSES = 600_000  # near the cells; each zoom scans them again


@dataclass(frozen=True)
class Colours:
    """What a colouring makes of a grid."""

    # groups: numbers to tell apart, SCALAR or UNTOUCHED; classes: places in the legend, or UNTOUCHED;
    # range: 0 to `count` - 1; counts: how many
    scale: Literal["groups", "classes", "range", "counts"]
    values: Array
    figures: dict[str, Array]  # shown on hover
    count: int = 0
    unit: str = ""  # what one value is
    seen: int | None = None  # from so many of the run's first accesses; None if it follows from addresses alone


def line_name(level: CacheLevel) -> str:
    return "page" if level.name == "TLB" else "line"


def by_set(grid: Grid, level: CacheLevel) -> Colours:
    sets, unit = (line_of(grid.address, level.line) % level.sets).astype(np.int32), f"{level.name} set"
    return Colours("range", sets, {unit: sets}, level.sets, unit)


def by_line(grid: Grid, level: CacheLevel) -> Colours:
    lines = line_of(grid.address, level.line) - grid.start % (1 << 64) // level.line
    name = line_name(level)
    figures: dict[str, Array] = {f"{name} from the start": lines, f"byte in its {name}": grid.address % level.line}
    return Colours("groups", lines, figures | by_set(grid, level).figures, unit=f"{name} of {level.line:,} B")


def by_bank(grid: Grid, word: int, count: int) -> Colours:
    banks = (grid.address // word % count).astype(np.int32)
    return Colours("range", banks, {"bank": banks}, count, "bank")


def _touches(stage: Stage, grid: Grid) -> tuple[Ints, Chunk, int]:
    found = list(scan := Scan(stage, grid, _SCANNED_ACCESSES))
    places = np.concatenate([np.zeros(0, np.int64), *(own for own, _ in found)])
    return places, Chunk.join([own for _, own in found]), scan.seen


def _tally(grid: Grid, places: Ints, which: Bools) -> Array:
    return np.bincount(places[which], minlength=grid.shape[0] * grid.shape[1]).astype(np.int32).reshape(grid.shape)


def by_merge_group(stage: Stage, grid: Grid) -> Colours:
    """An element that several vector accesses cover has the colour of the one that begins first."""
    places, near, seen = _touches(stage, grid)
    loads, stores = _tally(grid, places, ~near.is_store), _tally(grid, places, near.is_store)
    is_merged = [bool(site.instruction.merged_from) for site in stage.trace.sites] if stage.kernel else [False] * 2
    merged = np.flatnonzero(np.array(is_merged, bool).take(near.site))
    nobody = np.iinfo(np.int64).max
    owner, size = np.full(loads.size, nobody), np.zeros(loads.size, np.int64)
    np.minimum.at(owner, places[merged], near.address[merged])
    first = merged[near.address[merged] == owner[places[merged]]]
    size[places[first]] = near.size[first]
    numbers = np.cumsum(np.diff(owner, prepend=-1) != 0) - 1  # so that neighbouring groups differ in colour
    values = np.where(size, numbers, np.where(loads + stores, SCALAR, UNTOUCHED).ravel()).reshape(grid.shape)
    figures = {"loads": loads, "stores": stores, "bits in its vector access": 8 * size.reshape(grid.shape)}
    return Colours("groups", values, figures, unit="vector access", seen=seen)


def by_class(stage: Stage, grid: Grid, key: ClassKey) -> Colours:
    """An element has the colour of the class that touches it most often; of equals, the last."""
    places, near, seen = _touches(stage, grid)
    own = key.colours(stage)[near.site]
    values, most, figures = np.full(grid.shape, UNTOUCHED), np.ones(grid.shape, np.int64), {}
    for colour in np.flatnonzero(np.bincount(own[own != HIDDEN])).tolist():
        figures[key.legend[colour]] = counts = _tally(grid, places, own == colour)
        values[counts >= most] = colour
        most = np.maximum(most, counts)
    return Colours("classes", values, figures, seen=seen)
