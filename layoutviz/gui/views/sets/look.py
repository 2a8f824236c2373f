"""How the sets view turns cells into colours and words, for one colouring and all maps on the screen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.heatmap import ColourKey, averaged, reduced
from layoutviz.gui.drawing.key import ever_fewer
from layoutviz.gui.drawing.sides import Heading
from layoutviz.gui.views.legends import Legend
from layoutviz.gui.widgets.palette import (
    ACCESS_COLOURS,
    HEAVY_LOSS,
    OCCUPANCY_COLOURS,
    WORST_LOSS,
    count_index,
    occupancy_index,
)
from layoutviz.study.reports.report import LevelReport
from layoutviz.study.views.places import line_name
from layoutviz.study.views.sets.colourings import CONFLICTS, OCCUPANCY, OWNER, colouring_named
from layoutviz.study.views.sets.picture import SetsPicture
from layoutviz.study.views.sets.set_map import SetMap
from layoutviz.targets.model import CacheLevel
from layoutviz.units import counted

_STRETCHES = (1, 2, 4, 8)  # of the scale's orange part
_CLEARLY_FEWER = 0.6
_PALEST_BAR = 0.4  # of a heavy loss
_COUNT_BAR = 170  # a place in the ramp
_ROWS_THAT_SET_A_SCALE = 64
_WORTH_A_MENTION = 0.02  # of the misses, where no sample met them
_MEANINGS = {  # of the commonest kind of avoidable miss
    "": "A {unit} misses only when it is first used",
    "conflict": "Conflict: too many {unit}s compete for the same sets",
    "capacity": "Capacity: the reused data does not fit in {level}",
    "coherence": "Coherence: another core wrote to the {unit}",
}


def set_totals(data: SetMap) -> Array:
    """Returns the sum of each row."""
    totals: Array = data.cells.sum(axis=1, dtype=np.float64)
    return totals


def object_at(data: SetMap, row: int) -> str:
    """Returns the name of the object that a row shows, on the map of a level with one set."""
    share = (row + 0.5) / len(data.cells)
    return next((name for name, start in reversed(data.objects) if start <= share), "")


def rows_named(data: SetMap, rows: range) -> str:
    grid = data.grid
    if grid.level.sets == 1:
        return f"a part of {object_at(data, rows.start) or 'memory'}"
    sets = grid.sets[rows.start * grid.sets_per_row : rows.stop * grid.sets_per_row]
    return f"set {sets[0]:,}" if len(sets) == 1 else f"sets {sets[0]:,} to {sets[-1]:,}"


class DrawnMap(NamedTuple):
    """A map that is on the screen, with the picture that it is a side of."""

    picture: SetsPicture
    data: SetMap

    @property
    def count_per_access(self) -> float:
        return float(self.data.cells.sum()) / max(self.picture.before.grid.accesses, 1)


@dataclass(frozen=True)
class Look:
    """The scales that all maps on the screen share, and the colours and words that follow from them."""

    colouring: str
    legend: Legend | None
    only: str  # the accesses that are shown, if not all
    accesses: int  # in the whole run before the passes: both sides' misses are measured against these
    most: int  # the highest cell of all maps
    longest_bar: float  # in a whole level whose rows were all like the highest
    heavy_loss: float = HEAVY_LOSS  # the one that is fully orange

    @staticmethod
    def of(sets: SetsPicture, drawn: Sequence[DrawnMap] = ()) -> Look:
        """Returns a picture's look, on the scale of the maps that are drawn. By default those are its two sides."""
        drawn = drawn or [DrawnMap(sets, sets.before), DrawnMap(sets, sets.after)]
        alike = [other for other in drawn if other.picture.colouring == sets.colouring]
        most = max(round(float(other.data.cells.max(initial=0))) for other in alike)
        longest = max(_longest_bar(other.data) for other in alike)
        if sets.colouring in (OCCUPANCY, CONFLICTS):  # a few misses must not fill the bars
            grids = (other.picture.before.grid for other in alike)
            longest = max(longest, *(grid.stop - grid.start for grid in grids))
        legend = None
        if sets.legend is not None:
            legend = Legend.of(sets.legend, [other.picture.legend or () for other in alike])
        look = Look(sets.colouring, legend, sets.key.filter, sets.before.grid.accesses, most, max(longest, 1))
        if not look.shows_losses:
            return look
        ranked = sorted(alike, key=lambda other: other.count_per_access)
        return look._in_proportion(ranked[0], ranked[-1])

    def _in_proportion(self, better: DrawnMap, worse: DrawnMap) -> Look:
        """Stretches the scale until the map with clearly fewer misses also has clearly less colour.

        A cell can be no more than fully coloured. So many misses in a few sets may take less ink than a tenth as many
        that are spread over all.
        """
        if not 0 < better.count_per_access < _CLEARLY_FEWER * worse.count_per_access:
            return self
        losses = [
            replace(self, accesses=picture.before.grid.accesses).loss(data, _in_few_rows(data.cells))
            for picture, data in (better, worse)
        ]
        for stretch in _STRETCHES:
            less, more = (np.minimum(loss / (stretch * HEAVY_LOSS), 1).mean() for loss in losses)
            if less < _CLEARLY_FEWER * more:
                break
        return replace(self, heavy_loss=stretch * HEAVY_LOSS)

    @property
    def shows_losses(self) -> bool:
        """Whether the colouring counts avoidable misses. Only such a one may use the alarm colours."""
        return self.colouring in (OCCUPANCY, CONFLICTS)

    @property
    def plural(self) -> str:
        return counted(2, colouring_named(self.colouring).noun).removeprefix("2 ")

    def counted(self, data: SetMap, count: float) -> str:
        return ("about " if data.coverage else "") + counted(round(count), colouring_named(self.colouring).noun)

    def loss(self, data: SetMap, misses: Array, columns: int = 1) -> Array:
        """Returns a row's misses in so many columns, as a share of the accesses that it would get if all were even."""
        accesses = columns * data.grid.window * self.accesses / max(data.grid.accesses, 1)
        return misses * (_rows_of_level(data) / max(accesses, 1))

    def pixels(self, data: SetMap, rows: int, columns: int) -> Array:
        """Returns the map's colours, with so many rows and columns in each pixel."""
        if self.shows_losses:
            ways_share = np.zeros(1)
            if self.colouring == OCCUPANCY:
                ways_share = averaged(data.ways, rows, columns) / data.grid.level.ways
            loss = self.loss(data, averaged(data.cells, rows, columns))
            return OCCUPANCY_COLOURS.take(occupancy_index(ways_share, loss, self.heavy_loss), axis=0)
        if self.legend is None:
            return ACCESS_COLOURS.take(count_index(reduced(data.cells, rows, columns), self.most), axis=0)
        highest = np.zeros_like(averaged(data.cells, rows, columns))
        leader = np.full(highest.shape, -1)
        for colour, part in data.parts.items():
            touches = averaged(part, rows, columns)
            leader[touches > highest] = colour
            highest = np.maximum(highest, touches)
        return self.legend.pixels(leader)

    def bars(self, data: SetMap, rows: int) -> tuple[Array, Array]:
        """Returns the bars' lengths, from 0 to 1, and colours. Both sides have one linear scale, so area is total."""
        totals = averaged(set_totals(data)[:, None], rows, 1)[:, 0]
        lengths = np.minimum(totals * (_rows_of_level(data) / self.longest_bar), 1)
        if not self.shows_losses:
            return lengths, ACCESS_COLOURS[np.full(len(totals), _COUNT_BAR)]
        loss = np.maximum(self.loss(data, totals, data.grid.columns), _PALEST_BAR * self.heavy_loss)
        return lengths, OCCUPANCY_COLOURS[occupancy_index(np.zeros(1), loss, self.heavy_loss)]

    def heading(self, data: SetMap, reported: LevelReport, *, hides_figures: bool) -> Heading:
        """Returns the words above one side. `reported` has the level's counts in the whole run."""
        level = data.grid.level
        row = f"one of the {counted(level.sets, 'set')} of {level.name}" if level.sets > 1 else "a range of addresses"
        if data.grid.sets_per_row > 1:
            row = f"a few of the {counted(level.sets, 'set')} of {level.name}"
        details = [f"A row is {row}"]
        if hides_figures:
            mains = [f"{level.name} over time"]
        elif self.colouring == OCCUPANCY and data.grid.is_whole and not self.only:
            mains, kind = _avoidable(reported, is_estimate=reported.is_estimated or data.is_partial)
            meaning = _MEANINGS[kind].format(unit=line_name(level), level=level.name)
            details = [f"{meaning}. {details[0]}", meaning]
        else:
            where = "in the whole run" if data.grid.is_whole and not data.is_partial else "in this part"
            count = self.counted(data, float(data.cells.sum(dtype=np.float64)) + data.unplaced)
            mains = [f"{count} {where}", count]
        if self.only:
            mains = [f"{self.only} only; {main}" for main in mains]
        if data.coverage:
            details = [f"Estimated from {data.coverage}" + ("" if hides_figures else _lacking(data))]
        return Heading(tuple(mains), tuple(details))

    def show_key(self, key: ColourKey, maps: Sequence[SetMap], *, hides_figures: bool) -> None:
        """Explains the colours of the maps that the figure draws."""
        level, window = maps[0].grid.level, counted(maps[0].grid.window, "access")
        where = "a range of addresses" if level.sets == 1 else "a set"
        if self.shows_losses:
            self._show_loss_key(key, level)
        elif self.legend is None:
            meaning = f"{self.plural} of {where}, in each column of {window}"
            key.show_counts(ACCESS_COLOURS, self.most, [meaning], hides_figures=hides_figures)
        else:
            entries = self.legend.entries({place for data in maps for place in data.parts})
            kind = "array" if self.colouring == OWNER else "class"
            key.show_words(ever_fewer([*entries, f"(the {kind} with most of the accesses to {where})"]))

    def _show_loss_key(self, key: ColourKey, level: CacheLevel) -> None:
        row, room = ("set", "way") if level.sets > 1 else ("row", "slot")
        unit = line_name(level)
        losses = WORST_LOSS, self.heavy_loss, self.heavy_loss / 4
        places = occupancy_index(np.zeros(1), np.array(losses), self.heavy_loss).tolist()
        ticks: list[tuple[float, str]] = [(at, f"{mark:.0%}") for at, mark in zip(places, losses, strict=True)]
        share = f"in % of an average {row}'s accesses"
        if self.colouring == CONFLICTS:
            colours = OCCUPANCY_COLOURS.copy()
            colours[: occupancy_index(np.zeros(1), np.zeros(1))[0]] = 255
            key.show_bar(colours, ticks, [f"conflict misses, {share}"])
            return
        marks = [level.ways, max(level.ways // 4, 1)]
        places = occupancy_index(np.array(marks) / level.ways, np.zeros(1)).tolist()
        ticks += [(at, counted(ways, room)) for at, ways in zip(places, marks, strict=True)]
        blue, red = f"<b>Blue:</b> the {row} keeps its {unit}s", f"<b>Orange to red:</b> it evicts {unit}s"
        wordings = [
            f"{blue}; the bluer, the more of its {room}s are in use<br>{red} that are needed again (misses, {share})",
            f"{blue} ({room}s in use)<br><b>Red:</b> it evicts {unit}s needed again ({share})",
            f"{blue} ({room}s in use)<br>{red} that are needed again",
            f"{blue}<br><b>Red:</b> it evicts {unit}s needed again",
            f"<b>Blue:</b> {unit}s are kept<br><b>Red:</b> lost, and needed again",
        ]
        key.show_bar(OCCUPANCY_COLOURS, ticks, wordings)

    def total_text(self, data: SetMap, rows: range) -> str:
        total = float(set_totals(data)[rows.start : rows.stop].sum())
        return f"{self.counted(data, total)} in {rows_named(data, rows)}"

    def cell_text(self, data: SetMap, rows: range, columns: range) -> str:
        """Describes some cells that are drawn as one."""
        block = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        text = f"{self.counted(data, float(data.cells[block].sum()))} in {rows_named(data, rows)}"
        if self.colouring == OCCUPANCY:
            level, ways = data.grid.level, float(data.ways[block].mean(dtype=np.float32))
            if not ways:
                return f"no access to {rows_named(data, rows)}"
            if data.cells[block].any():
                return f"{text} ({self.loss(data, data.cells[block]).mean():,.1%} of an average set's accesses)"
            return f"{text}; {ways:.1f} of {counted(level.ways, 'way' if level.sets > 1 else 'slot')} in use"
        shares = sorted(((round(float(part[block].sum())), at) for at, part in data.parts.items()), reverse=True)
        word = "of" if self.colouring == OWNER else "by"
        names = self.legend.names if self.legend else ()
        parts = ", ".join(f"{count:,} {word} {names[at]}" for count, at in shares if count)
        return f"{text}: {parts}" if parts else text


def _rows_of_level(data: SetMap) -> float:
    """Returns how many rows the whole level would take."""
    return data.grid.level.sets / data.grid.sets_per_row if data.grid.level.sets > 1 else len(data.cells)


def _in_few_rows(cells: Array) -> Array:
    """Averages the rows about as they are drawn, since one hot set among thousands must not decide a scale."""
    return averaged(cells, -(-len(cells) // _ROWS_THAT_SET_A_SCALE), 1)


def _longest_bar(data: SetMap) -> float:
    return float(_in_few_rows(set_totals(data)[:, None]).max(initial=0)) * _rows_of_level(data)


def _lacking(data: SetMap) -> str:
    """Returns a clause on the misses that no sample met, if they are worth a mention."""
    is_worth_it = data.unplaced > _WORTH_A_MENTION * float(data.cells.sum(dtype=np.float64))
    return f"; {data.unplaced:,} misses lie elsewhere" if is_worth_it else ""


def _avoidable(level: LevelReport, *, is_estimate: bool) -> tuple[list[str], str]:
    """Returns wordings of the avoidable misses, the longest first, and their commonest kind if there are any."""
    by_class = {"capacity": level.capacity or 0, "conflict": level.conflict or 0, "coherence": level.coherence or 0}
    count, kind = sum(by_class.values()), max(by_class, key=by_class.__getitem__)
    if not count:
        return ["no avoidable misses" + (" seen" if is_estimate else "")], ""
    total = ("about " if is_estimate else "") + counted(count, "avoidable miss")
    if count == 1:
        return [total], kind
    share = "all" if by_class[kind] == count else f"{min(by_class[kind] / count, 0.99):.0%}"
    return [f"{total}, {share} {kind}", total], kind
