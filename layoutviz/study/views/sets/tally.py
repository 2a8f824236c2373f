"""Adds up a level's touches, cell by cell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.observers.probe import Touches
from layoutviz.engine.numpy_helpers import Array, Ints, tallied
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.selection import SiteBits, mark
from layoutviz.study.accesses.site_classes import HIDDEN
from layoutviz.study.views.sets.grid import Rows


@dataclass(frozen=True)
class Colours:
    """Which accesses are shown, and which are told apart."""

    of_sites: Ints | None = None  # a place in the legend for each site, or HIDDEN
    of_objects: Ints | None = None  # a place for each object; the last is for memory of none
    count: int = 0  # the legend's length; 0 if the colours are not drawn


@dataclass(frozen=True)
class Events:
    """What the probe counted, by site and cell."""

    sites: Ints
    places: Ints
    is_first: Array  # the probe had not seen those lines before
    counts: Array

    @staticmethod
    def join(parts: Sequence[Events]) -> Events:
        nothing = np.zeros(0, np.int64)
        everything = [Events(nothing, nothing, nothing.astype(bool), nothing), *parts]
        return Events(*(np.concatenate([vars(part)[name] for part in everything]) for name in vars(everything[0])))


class Tally:
    """Its arrays are flat, by row and then column."""

    def __init__(self, stage: Stage, rows: Rows, columns: int, colours: Colours) -> None:
        self._stage, self._rows, self._colours, self.columns = stage, rows, colours, columns
        self.size = rows.count * columns
        self.bits, site_words = SiteBits.of(stage)
        self.site_words = site_words.astype(np.min_scalar_type((1 << len(self.bits.meanings)) - 1))
        self.touches = np.zeros(self.size, np.float64)
        self.touching = np.zeros(self.size, self.site_words.dtype)  # a bit for each site that touches the cell
        # Of the hits that are not on their set's most recent line: how many, and the sum of their depths.
        self.deep_hits, self.depths = np.zeros(self.size, np.float64), np.zeros(self.size, np.float64)
        self.parts: dict[int, Array] = {}  # the touches of each colour
        self.events: list[Events] = []

    def add(self, touches: Touches, columns: Ints, weight: float = 1) -> None:
        """Each touch has its column, and stands for `weight` touches of the run."""
        rows = self._rows.of(touches.lines)
        places = rows * self.columns + columns
        is_shown = rows >= 0
        if self._colours.of_sites is not None:
            is_shown &= self._colours.of_sites.take(touches.site) != HIDDEN
        if not is_shown.all():
            shown = np.flatnonzero(is_shown)
            touches, places = touches[shown], places.take(shown)
        self.touches += np.bincount(places, minlength=self.size) * weight
        mark(self.touching, places, touches.site, self.site_words)
        self._add_events(touches, places, weight)
        if touches.depths is not None:
            deep = np.flatnonzero(touches.depths > 1)
            self.deep_hits += np.bincount(places.take(deep), minlength=self.size)
            self.depths += np.bincount(places.take(deep), touches.depths.take(deep), self.size)
        if self._colours.count:
            colours = self._colours_of(touches)
            for colour in np.flatnonzero(np.bincount(colours)).tolist():
                counts = np.bincount(places[colours == colour], minlength=self.size) * weight
                self.parts[colour] = self.parts.get(colour, 0) + counts

    def _add_events(self, touches: Touches, places: Ints, weight: float) -> None:
        counted = np.flatnonzero(touches.counted)
        keys = 2 * (touches.site.take(counted).astype(np.int64) * self.size + places.take(counted))
        if touches.is_first is not None:
            keys += touches.is_first.take(counted)
        keys, counts = tallied(keys)
        sites, cells = np.divmod(keys // 2, max(self.size, 1))
        self.events.append(Events(sites, cells, keys % 2 == 1, counts * weight))

    def _colours_of(self, touches: Touches) -> Ints:
        if self._colours.of_objects is not None:
            return self._colours.of_objects.take(self._stage.accesses.address_map.owners(touches.address))
        assert self._colours.of_sites is not None
        return self._colours.of_sites.take(touches.site)

    def ways_in_use(self) -> Array:
        """The mean depth of each cell's hits, immediate repeats aside. A set that is touched uses at least one way."""
        return np.where(self.deep_hits > 0, self.depths / np.maximum(self.deep_hits, 1), self.touches > 0)
