"""How the sets view turns cells into colours and words, for one colouring and both sides."""

from __future__ import annotations

import html
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.arrays import Array
from layoutviz.engine.cache.probe import ACCESSES, CONFLICTS, MISSES
from layoutviz.engine.occupancy import Occupancy
from layoutviz.gui.drawing.heatmap import ColourKey
from layoutviz.gui.views.class_bar import class_legend
from layoutviz.gui.widgets.palette import (
    ACCESS_COLOURS,
    CLASS_TABLE,
    MISS_COLOURS,
    OCCUPANCY_COLOURS,
    WORST_OVERLOAD,
    count_index,
    occupancy_index,
)
from layoutviz.study.views.arrays.array_colours import line_name
from layoutviz.study.views.sets.set_occupancy import COUNTS, OWNER, SetOccupancy
from layoutviz.units import counted

_SINGULAR = {ACCESSES: "access", MISSES: "miss", CONFLICTS: "conflict miss"}


def set_totals(data: Occupancy) -> Array:
    totals: Array = data.cells.sum(axis=1)
    return totals


def sets_named(data: Occupancy, row: int) -> str:
    first = data.first_set + row * data.sets_per_row
    last = min(first + data.sets_per_row, data.level.sets) - 1
    return f"set {first:,}" if first == last else f"sets {first:,} to {last:,}"


def object_at(data: Occupancy, share: float) -> str:
    """On the map of a level with one set, so far up."""
    return next((name for name, start in reversed(data.objects) if start <= share), "")


@dataclass(frozen=True)
class Look:
    colouring: str
    legend: tuple[str, ...] | None
    only: str | None
    # For counts, the highest of both sides:
    most: int  # in a cell
    most_in_a_set: int
    most_in_a_stretch: int
    with_strip: bool

    @staticmethod
    def of(sets: SetOccupancy) -> Look:
        sides = sets.before, sets.after
        counting = sides if sets.colouring in COUNTS else ()
        highest = (
            max([int(values(own).max(initial=0)) for own in counting], default=0)
            for values in (lambda own: own.cells, set_totals, lambda own: own.overview)
        )
        with_strip = any(own.windows > own.cells.shape[1] for own in sides)
        return Look(sets.colouring, sets.legend, sets.key.only, next(highest), next(highest), next(highest), with_strip)

    @property
    def is_counting(self) -> bool:
        return self.colouring in COUNTS

    @property
    def ramp(self) -> Array:
        return ACCESS_COLOURS if self.colouring == ACCESSES else MISS_COLOURS

    def counted(self, count: int) -> str:
        return counted(count, _SINGULAR[self.colouring])

    def pixels(self, data: Occupancy, values: Callable[[Occupancy], Array], most: int | None = None) -> Array:
        """With a legend, each has the colour of the part with the most lines; of equals, the first."""
        own = values(data)
        if self.is_counting:
            return self.ramp.take(count_index(own, most or self.most), axis=0)
        if self.legend is None:
            return OCCUPANCY_COLOURS.take(occupancy_index(own, data.level.ways), axis=0)
        leader, highest = np.full(own.shape, -1), np.zeros(own.shape, np.int32)
        for colour, part in data.parts:
            leader[(lines := values(part)) > highest] = colour
            highest = np.maximum(highest, lines)
        return CLASS_TABLE.take(leader, axis=0)

    def headline(self, data: Occupancy, misses: int) -> str:
        """Of one side, whose level has so many misses in the whole run."""
        level, about = data.level, "about " * data.is_estimate
        lead = f"{self.only} only" if self.only else about + counted(misses, "miss")
        if self.is_counting:
            total = self.counted(int(data.cells.sum()))
            is_whole = data.cells.shape[1] == data.windows and not data.is_estimate
            is_whole &= level.sets == 1 or len(data.cells) * data.sets_per_row >= level.sets
            found = f"{total} in the whole run" if is_whole else f"{about}{total} in these windows"
            warming = f"warmed on {data.warming:,} accesses" if data.warming else ""
            return "; ".join(filter(None, [lead * bool(self.only), found, warming]))
        if self.only and not data.fullest:
            return f"{lead}; none reaches {level.name}"
        what = ("fullest set" if level.sets > 1 else "at once") + " seen" * data.is_overview_sampled
        return f"{lead}; {what}: {counted(data.fullest, line_name(level))} for {room(data)}"

    def show_key(self, key: ColourKey, sets: SetOccupancy) -> None:
        data, level = sets.before, sets.before.level
        window, ways = counted(data.window, "access"), level.ways
        asked = f"distinct {line_name(level)}s asked{' of a set' * (level.sets > 1)} in {window}"
        if self.is_counting:
            where = "a stretch of addresses" if level.sets == 1 else "a set"
            where = f"{data.sets_per_row} sets" if data.sets_per_row > 1 else where
            text = f"{self.colouring} of {where} in {window}" + "; logarithmic" * (self.most > 2)
            key.show_counts(self.ramp, self.most, html.escape(text))
        elif self.legend is not None:
            used = {colour for side in (data, sets.after) for colour, _ in side.parts}
            kind = "array" if self.colouring == OWNER else "class"
            key.show_words(f"{class_legend(self.legend, used)}<br>the {kind} with most of the {asked}")
        else:
            marks = [0, *[ways // 2] * (ways > 1), ways, 2 * ways, 4 * ways, WORST_OVERLOAD * ways]
            places = occupancy_index(np.array(marks), ways).tolist()
            ticks = [(at + 1, f"{mark}{'+' * (mark == marks[-1])}") for at, mark in zip(places, marks, strict=True)]
            key.show_bar(OCCUPANCY_COLOURS, ticks, f"{asked}; over {ways} cannot all stay")

    def cell_text(self, data: Occupancy, row: int, column: int) -> str:
        """`row` is of the picture: a band of addresses where the level has one set."""
        is_banded = data.level.sets == 1
        name = object_at(data, (row + 0.5) / len(data.cells if data.footprint is None else data.footprint))
        if self.is_counting:
            where = (f"a stretch of {name}" if name else "memory") if is_banded else sets_named(data, row)
            count, total = int(data.cells[row, column]), int(data.cells[row].sum())
            return f"{self.counted(count)} of {where}, which has {total:,} in the map"
        row = 0 if is_banded else row
        where = "the fullest of " * (data.sets_per_row > 1) + (data.level.name if is_banded else sets_named(data, row))
        asked = counted(int(data.cells[row, column]), f"distinct {line_name(data.level)}")
        shares = sorted(((int(part.cells[row, column]), colour) for colour, part in data.parts), reverse=True)
        word = "of" if self.colouring == OWNER else "by"
        parts = ", ".join(f"{count:,} {word} {self.legend[at]}" for count, at in shares if count and self.legend)
        return f"{where} is asked for {asked}" + f": {parts}" * bool(parts)


def room(data: Occupancy) -> str:
    return counted(data.level.ways, "way" if data.level.sets > 1 else "slot")
