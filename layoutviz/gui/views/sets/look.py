"""How the sets view turns cells into colours and words, for one colouring and both sides."""

from __future__ import annotations

import html
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.heatmap import ColourKey, averaged, reduced
from layoutviz.gui.views.controls import class_legend
from layoutviz.gui.widgets.palette import (
    ACCESS_COLOURS,
    CLASS_TABLE,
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
from layoutviz.units import counted

_STRETCHES = (1, 2, 4, 8)  # of the scale's orange part
_CLEARLY_FEWER = 0.6
_PALEST_BAR = 0.4  # of a heavy loss
_COUNT_BAR = 170  # a place in the ramp
_ROWS_THAT_SET_A_SCALE = 64
_WORTH_A_MENTION = 0.02  # of the misses, where no sample met them


def set_totals(data: SetMap) -> Array:
    """Returns the sum of each row."""
    totals: Array = data.cells.sum(axis=1, dtype=np.float64)
    return totals


def object_at(data: SetMap, row: int) -> str:
    """Returns the name of the object that a row shows, on the map of a level with one set."""
    share = (row + 0.5) / len(data.cells)
    return next((name for name, start in reversed(data.objects) if start <= share), "")


def _rows_named(data: SetMap, rows: range) -> str:
    grid = data.grid
    if grid.level.sets == 1:
        return f"a stretch of {object_at(data, rows.start) or 'memory'}"
    sets = grid.sets[rows.start * grid.sets_per_row : rows.stop * grid.sets_per_row]
    return f"set {sets[0]:,}" if len(sets) == 1 else f"sets {sets[0]:,} to {sets[-1]:,}"


@dataclass(frozen=True)
class Look:
    """The scales that both sides of a picture share, and the colours and words that follow from them."""

    colouring: str
    legend: tuple[str, ...] | None
    only: str  # the accesses that are shown, if not all
    accesses: int  # in the whole run before the passes: both sides' misses are measured against these
    most: int  # the highest cell of both sides
    longest_bar: float  # in a whole level whose rows were all like the highest
    heavy_loss: float = HEAVY_LOSS  # the one that is fully orange

    @staticmethod
    def of(sets: SetsPicture) -> Look:
        sides, grid = (sets.before, sets.after), sets.before.grid
        most = max(round(float(side.cells.max(initial=0))) for side in sides)
        longest = max(_longest_bar(side) for side in sides)
        if sets.colouring in (OCCUPANCY, CONFLICTS):  # a few misses must not fill the bars
            longest = max(longest, grid.stop - grid.start)
        look = Look(sets.colouring, sets.legend, sets.key.filter, grid.accesses, most, max(longest, 1))
        return look._in_proportion(*sorted(sides, key=lambda side: side.cells.sum())) if look.shows_losses else look

    def _in_proportion(self, better: SetMap, worse: SetMap) -> Look:
        """Stretches the scale until the side with clearly fewer misses also has clearly less colour.

        A cell can be no more than fully coloured. So many misses in a few sets may take less ink than a tenth as many
        that are spread over all.
        """
        if not 0 < better.cells.sum() < _CLEARLY_FEWER * worse.cells.sum():
            return self
        losses = [self.loss(side, _in_few_rows(side.cells)) for side in (better, worse)]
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
        return CLASS_TABLE.take(leader, axis=0)

    def bars(self, data: SetMap, rows: int) -> tuple[Array, Array]:
        """Returns the bars' lengths, from 0 to 1, and colours. Both sides have one linear scale, so area is total."""
        totals = averaged(set_totals(data)[:, None], rows, 1)[:, 0]
        lengths = np.minimum(totals * (_rows_of_level(data) / self.longest_bar), 1)
        if not self.shows_losses:
            return lengths, ACCESS_COLOURS[np.full(len(totals), _COUNT_BAR)]
        loss = np.maximum(self.loss(data, totals, data.grid.columns), _PALEST_BAR * self.heavy_loss)
        return lengths, OCCUPANCY_COLOURS[occupancy_index(np.zeros(1), loss, self.heavy_loss)]

    def title(self, data: SetMap, reported: LevelReport) -> str:
        """Returns the words above one side. `reported` has the level's counts in the whole run."""
        total = float(data.cells.sum(dtype=np.float64))
        if self.colouring == OCCUPANCY and data.grid.is_whole and not self.only:
            parts = [_avoidable(reported, is_estimate=reported.is_estimated or data.is_partial)]
        else:
            where = "in the whole run" if data.grid.is_whole and not data.is_partial else "in this part"
            parts = [f"{self.counted(data, total + data.unplaced)} {where}"]
        if self.only:
            parts.insert(0, f"{self.only} only")
        return "; ".join(parts)

    @staticmethod
    def caveat(data: SetMap) -> str:
        """Says how the map falls short of the exact one, if it does."""
        if not data.coverage:
            return ""
        is_worth_it = data.unplaced > _WORTH_A_MENTION * float(data.cells.sum(dtype=np.float64))
        lacking = f"; {data.unplaced:,} misses lie elsewhere" if is_worth_it else ""
        return f"Estimated from {data.coverage}{lacking}"

    def show_key(self, key: ColourKey, sets: SetsPicture) -> None:
        level, window = sets.before.grid.level, counted(sets.before.grid.window, "access")
        where = "a stretch of addresses" if level.sets == 1 else "a set"
        if self.shows_losses:
            self._show_loss_key(key, sets)
        elif self.legend is None:
            key.show_counts(ACCESS_COLOURS, self.most, html.escape(f"{self.plural} of {where} in {window}"))
        else:
            used = {*sets.before.parts, *sets.after.parts}
            kind = "array" if self.colouring == OWNER else "class"
            key.show_words(f"{class_legend(self.legend, used)}<br>the {kind} with most of the accesses to {where}")

    def _show_loss_key(self, key: ColourKey, sets: SetsPicture) -> None:
        level = sets.before.grid.level
        row, room = ("set", "way") if level.sets > 1 else ("row", "slot")
        losses = self.heavy_loss / 4, self.heavy_loss, WORST_LOSS
        places = occupancy_index(np.zeros(1), np.array(losses), self.heavy_loss).tolist()
        ticks: list[tuple[float, str]] = [(at, f"{mark:.0%}") for at, mark in zip(places, losses, strict=True)]
        share = f"in % of a {row}'s even share of the accesses"
        if self.colouring == CONFLICTS:
            colours = OCCUPANCY_COLOURS.copy()
            colours[: occupancy_index(np.zeros(1), np.zeros(1))[0]] = 255
            key.show_bar(colours, ticks, f"conflict misses, {share}")
            return
        marks = {level.ways: counted(level.ways, room)}
        marks.setdefault(max(level.ways // 4, 1), "")
        places = occupancy_index(np.array(list(marks)) / level.ways, np.zeros(1)).tolist()
        ticks += [(at, text or str(ways)) for at, (ways, text) in zip(places, marks.items(), strict=True)]
        blue = f"<b>Blue:</b> {room}s in use. "
        red = f"<b>Orange to red:</b> {line_name(level)}s lost and needed again"
        key.show_bar(OCCUPANCY_COLOURS, ticks, f"{blue}{red}<br>(avoidable misses, {share})")

    def total_text(self, data: SetMap, rows: range) -> str:
        total = float(set_totals(data)[rows.start : rows.stop].sum())
        return f"{self.counted(data, total)} in {_rows_named(data, rows)}"

    def cell_text(self, data: SetMap, rows: range, columns: range) -> str:
        """Describes some cells that are drawn as one."""
        block = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        text = f"{self.counted(data, float(data.cells[block].sum()))} in {_rows_named(data, rows)}"
        if self.colouring == OCCUPANCY:
            level, ways = data.grid.level, float(data.ways[block].mean(dtype=np.float32))
            if not ways:
                return f"no access to {_rows_named(data, rows)}"
            if data.cells[block].any():
                return f"{text} ({self.loss(data, data.cells[block]).mean():,.1%} of an even share of the accesses)"
            return f"{text}; {ways:.1f} of {counted(level.ways, 'way' if level.sets > 1 else 'slot')} in use"
        shares = sorted(((round(float(part[block].sum())), at) for at, part in data.parts.items()), reverse=True)
        word = "of" if self.colouring == OWNER else "by"
        parts = ", ".join(f"{count:,} {word} {self.legend[at]}" for count, at in shares if count and self.legend)
        return f"{text}: {parts}" if parts else text


def _rows_of_level(data: SetMap) -> float:
    """Returns how many rows the whole level would take."""
    return data.grid.level.sets / data.grid.sets_per_row if data.grid.level.sets > 1 else len(data.cells)


def _in_few_rows(cells: Array) -> Array:
    """Averages the rows about as they are drawn, since one hot set among thousands must not decide a scale."""
    return averaged(cells, -(-len(cells) // _ROWS_THAT_SET_A_SCALE), 1)


def _longest_bar(data: SetMap) -> float:
    return float(_in_few_rows(set_totals(data)[:, None]).max(initial=0)) * _rows_of_level(data)


def _avoidable(level: LevelReport, *, is_estimate: bool) -> str:
    by_class = {"capacity": level.capacity or 0, "conflict": level.conflict or 0, "coherence": level.coherence or 0}
    count, kind = sum(by_class.values()), max(by_class, key=by_class.__getitem__)
    if not count:
        return "no avoidable misses" + (" seen" if is_estimate else "")
    total = ("about " if is_estimate else "") + counted(count, "avoidable miss")
    if by_class[kind] == count:
        return f"{total}, all {kind}" if count > 1 else total
    return f"{total}, {min(by_class[kind] / count, 0.99):.0%} {kind}"
