"""What the cells of the sets picture can count, and the adding up of a level's events in them.

To add a statistic, add a `SetsColouring` to `COLOURINGS`. The window, the exports and the command line take their
choices and their words from there.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from layoutviz.engine.machine.events import (
    CAPACITY,
    COHERENCE,
    COMPULSORY,
    CONFLICT,
    Detail,
    LevelEvents,
    Observer,
    Touches,
)
from layoutviz.engine.numpy_helpers import Array, Ints, no_ints, tallied
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.selection import SiteBits, mark
from layoutviz.study.accesses.site_classes import HIDDEN
from layoutviz.study.views.sets.grid import RowFinder

OCCUPANCY, CONFLICTS, OWNER, CLASS = "occupancy", "conflict misses", "owning array", "class"
_AVOIDABLE = CAPACITY, CONFLICT, COHERENCE


@dataclass(frozen=True)
class SetsColouring:
    """One choice under "coloured by"."""

    name: str  # with no hyphen, since `--colour-by` reads those as spaces
    noun: str  # for one of what a cell counts
    needs: Detail
    counted: Callable[[LevelEvents], Ints]  # gives the positions of the touches that count
    miss_classes: tuple[int, ...] = ()  # if it counts all misses of some classes: samples are then scaled to those


def _all_touches(events: LevelEvents) -> Ints:
    return np.arange(len(events.asked.touches))


def _misses(events: LevelEvents) -> Ints:
    return events.missed


def _conflict_misses(events: LevelEvents) -> Ints:
    return events.missed.compress(events.classes == CONFLICT)


COLOURINGS = (
    # Misses that are first touches are left out later, when it is known whether the caches saw the run's start.
    SetsColouring(OCCUPANCY, "avoidable miss", Detail.DEPTHS | Detail.CLASSES, _misses, _AVOIDABLE),
    SetsColouring("accesses", "access", Detail.NONE, _all_touches),
    SetsColouring("misses", "miss", Detail.MISSES, _misses, (COMPULSORY, *_AVOIDABLE)),
    SetsColouring(CONFLICTS, "conflict miss", Detail.CLASSES, _conflict_misses, (CONFLICT,)),
    SetsColouring(OWNER, "access", Detail.NONE, _all_touches),
    SetsColouring(CLASS, "access", Detail.NONE, _all_touches),
)


def colouring_named(name: str | None) -> SetsColouring:
    """Returns that colouring, or the first if there is none of that name."""
    return next((colouring for colouring in COLOURINGS if colouring.name == name), COLOURINGS[0])


@dataclass(frozen=True)
class LegendPlaces:
    """Which accesses are shown, and which are told apart by colour."""

    of_sites: Ints | None = None  # a place in the legend for each site, or HIDDEN
    of_objects: Ints | None = None  # a place for each object; the last is for memory of none
    count: int = 0  # the legend's length; 0 if the colours are not drawn
    thread: int | None = None  # whose accesses alone are shown


class CountedTouches(NamedTuple):
    """What a colouring has counted, as parallel arrays by site and cell."""

    sites: Ints
    cells: Ints
    is_first: Array  # the level had not seen those lines before
    counts: Array


class CellTally:
    """The sums for each cell of a map. Its arrays are flat, by row and then column."""

    def __init__(
        self, stage: Stage, rows: RowFinder, columns: int, colouring: SetsColouring, places: LegendPlaces
    ) -> None:
        self._stage, self._rows = stage, rows
        self._colouring, self._places = colouring, places
        self.needs = colouring.needs | Detail.SOURCES | (Detail.NONE if places.thread is None else Detail.IDENTITY)
        self.columns, self.size = columns, rows.count * columns
        self.bits, site_words = SiteBits.of(stage)
        self.site_words = site_words.astype(np.min_scalar_type((1 << len(self.bits.meanings)) - 1))
        self._touching = np.zeros(self.size + 1, self.site_words.dtype)
        # All touches; and of the hits that are not on their set's most recent line, how many and their total depth.
        self._touches, self._deep_hits, self._depths = np.zeros((3, self.size))
        self.parts: dict[int, Array] = {}  # the touches of each colour
        self._counted = [CountedTouches(no_ints(), no_ints(), np.zeros(0, bool), no_ints())]

    def add(self, events: LevelEvents, columns: Ints | int, weight: float = 1) -> None:
        """Adds each touch to its column, unless that is negative. It stands for `weight` touches of the run."""
        touches = events.asked.touches
        rows = self._rows.of(touches.lines.astype(np.int64))
        cells = rows * self.columns + columns
        is_hidden = (rows < 0) | (columns < 0)
        if self._places.of_sites is not None:
            is_hidden |= self._places.of_sites.take(touches.site) == HIDDEN
        if self._places.thread is not None:
            is_hidden |= touches.thread != self._places.thread
        cells[is_hidden] = self.size  # a spare cell, which is never shown

        self._touches += self._by_cell(cells) * weight
        mark(self._touching, cells, touches.site, self.site_words)
        self._add_counted(events, cells, weight)
        if Detail.DEPTHS in self.needs:
            deep = np.flatnonzero(events.depths > 1)
            self._deep_hits += self._by_cell(cells.take(deep))
            self._depths += self._by_cell(cells.take(deep), events.depths.take(deep))
        if self._places.count:
            colours = self._colours_of(touches)
            for colour in np.flatnonzero(np.bincount(colours[~is_hidden])).tolist():
                self.parts[colour] = self.parts.get(colour, 0) + self._by_cell(cells[colours == colour]) * weight

    def _by_cell(self, cells: Ints, amounts: Array | None = None) -> Array:
        return np.bincount(cells, amounts, self.size)[: self.size]

    def _add_counted(self, events: LevelEvents, cells: Ints, weight: float) -> None:
        counted = self._colouring.counted(events)
        keys = 2 * (events.asked.touches.site.take(counted).astype(np.int64) * (self.size + 1) + cells.take(counted))
        if Detail.CLASSES in self.needs:
            is_first = np.zeros(len(cells), bool)
            is_first[events.missed] = events.classes == COMPULSORY
            keys += is_first.take(counted)
        keys, counts = tallied(keys)
        sites, cells = np.divmod(keys // 2, self.size + 1)
        shown = cells < self.size
        self._counted.append(CountedTouches(sites[shown], cells[shown], keys[shown] % 2 == 1, counts[shown] * weight))

    def _colours_of(self, touches: Touches) -> Ints:
        if self._places.of_objects is not None:
            return self._places.of_objects.take(self._stage.accesses.address_map.owners(touches.address))
        assert self._places.of_sites is not None
        return self._places.of_sites.take(touches.site)

    def counted(self) -> CountedTouches:
        return CountedTouches(*map(np.concatenate, zip(*self._counted, strict=True)))

    def touching(self) -> Array:
        """Returns a word for each cell, with a bit for each site that touches it."""
        return self._touching[: self.size]

    def ways_in_use(self) -> Array:
        """Returns the mean depth of each cell's hits, immediate repeats aside. A touched set uses at least one way."""
        return np.where(self._deep_hits > 0, self._depths / np.maximum(self._deep_hits, 1), self._touches > 0)


class TimeLimit(Observer):
    """Ends a run once the first level has been asked so many touches."""

    level = 0

    def __init__(self, touches: int) -> None:
        self._left = touches

    def see(self, events: LevelEvents) -> None:
        self._left -= len(events.asked.touches)
        self.ends_the_run = self._left <= 0
