"""Draws a level's sets over time, for one side or for both. `look.py` chooses the colours."""

from __future__ import annotations

import pickle
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.heatmap import AskedRegion, AxisView, Ends, MapFigure, MapPanel, faded, reduced
from layoutviz.gui.drawing.plotting import INK, add_bars, add_plot, pg
from layoutviz.gui.drawing.sides import AXIS_HEIGHT, Heading, Spot
from layoutviz.gui.views.sets.look import Look, rows_named
from layoutviz.study.accesses.selection import NOTHING, Selection, SiteBits
from layoutviz.study.reports.report import LevelReport
from layoutviz.study.views.places import line_name
from layoutviz.study.views.sets.colourings import OCCUPANCY
from layoutviz.study.views.sets.grid import MOST_COLUMNS, sets_in_view
from layoutviz.study.views.sets.set_map import SetMap
from layoutviz.study.views.viewpoint import Scene

_AXIS_WIDTH = 48
_LEAST_LABEL_DISTANCE = 0.07  # as a share of the axis
_LONGEST_LABEL = 12
_MOST_DRAWN_ROWS = 128  # on a tall screen too, so that a hot set keeps a fair share of the area
_FRAME_INK = "#c4c9cf"  # a hot first or last row would pass for part of a dark frame
_BARS_SHARE, _NARROWEST_BARS, _WIDEST_BARS = 0.1, 44, 110  # of the panel's width, and in pixels
_FEWEST_IN_VIEW = 4  # columns, or sets


@lru_cache(maxsize=256)
def _brush(red: int, green: int, blue: int) -> Any:
    return pg.mkBrush(red, green, blue)


class SetsBars:
    """Draws each set's total over the whole map as a bar."""

    def __init__(self, plot: Any) -> None:
        self.plot = plot
        self.items = add_bars(plot, pen=pg.mkPen(None))
        plot.hideAxis("left")
        plot.setXRange(0, 1.1)
        plot.getAxis("bottom").setTicks([[]])
        plot.setLabel("bottom", "total")

    def show(self, data: SetMap, look: Look, rows: int, row_height: float) -> None:
        """Draws one bar for every so many `rows`."""
        (lengths, colours), height = look.bars(data, rows), rows * row_height
        drawn = np.flatnonzero(lengths)
        self.items.setVisible(bool(len(drawn)))
        if len(drawn):
            brushes = [_brush(*colour) for colour in colours[drawn].tolist()]
            bottoms = data.grid.sets.start + drawn * height
            self.items.setOpts(x0=0, y0=bottoms, width=lengths[drawn], height=height, brushes=brushes)


class SetsPanel(MapPanel):
    """Draws one side: the map, and beside it a bar for every set."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent, border=_FRAME_INK)
        self.least_row_pixels = 2.0  # a thinner row could be lost when the picture is scaled
        self.data: SetMap | None = None
        self.look: Look | None = None
        self._heading = Heading()
        self._shown = b""  # pickled, which is the simplest way to compare its arrays
        self.bars = SetsBars(add_plot(self.plots, 0, 1))
        for item in (self.image, self.notice):
            self.plot.addItem(item)
        for plot in (self.plot, self.bars.plot):  # so that each bar is level with its row
            plot.getAxis("bottom").setHeight(AXIS_HEIGHT)
            plot.getAxis("bottom").setPen(_FRAME_INK)
            plot.getAxis("bottom").setTextPen(INK)
        self.plot.getAxis("left").is_binary = True
        self.plot.setLabel("bottom", "time, in accesses")

    @property
    def _row_height(self) -> float:
        """Returns a row's height in sets. A level with one set shares it out among bands of addresses."""
        assert self.data
        return self.data.grid.sets_per_row if self.data.grid.level.sets > 1 else 1 / len(self.data.cells)

    def show_map(self, data: SetMap, look: Look, reported: LevelReport) -> None:
        """Takes one side's cells. The side before the passes is mostly as it was, and then needs no new layout."""
        self._heading = look.heading(data, reported, hides_figures=self.hides_figures)
        if (shown := pickle.dumps((data, look, self.hides_figures))) == self._shown:
            return
        self._shown, self.painted_for = shown, ()
        self.data, self.look = data, look
        self._label_rows(data)

    def heading(self) -> Heading:
        return self._heading

    def resizeEvent(self, event: object) -> None:
        self.bars.plot.setFixedWidth(min(max(self.rect().width() * _BARS_SHARE, _NARROWEST_BARS), _WIDEST_BARS))
        super().resizeEvent(event)

    def show_view(self, across: Ends, up: Ends, selection: Selection) -> None:
        self.bars.plot.setYRange(*up)
        super().show_view(across, up, selection)

    def _label_rows(self, data: SetMap) -> None:
        named: list[tuple[float, str]] = []
        for (name, start), (_, end) in pairwise([*data.objects, ("", 1.0)]):
            if not named or (start + end) / 2 - named[-1][0] > _LEAST_LABEL_DISTANCE:
                named.append(((start + end) / 2, name[-_LONGEST_LABEL:]))
        unit = line_name(data.grid.level)
        by_set = "TLB set" if unit == "page" else "cache set"
        self.plot.setLabel("left", f"{unit}s, by address" if named else by_set)
        self.plot.getAxis("left").setTicks([named] if named else None)
        widest = max(map(len, [name for _, name in named] or [f"{data.grid.level.sets:,}"]))
        self.plot.getAxis("left").setWidth(max(_AXIS_WIDTH, 30 + 8 * widest))

    def _block(self) -> tuple[int, int]:
        """Returns how many rows and columns must share one cell on the screen."""
        assert self.data
        (left, right), (bottom, top) = self.plot.viewRange()
        in_view = (top - bottom) / self._row_height
        rows = in_view * self.least_row_pixels / max(self.plot.vb.height(), 1)
        if rows > 1:  # rows that stand for several sets anyway may as well be plain to see
            rows *= 1.5
        rows = max(rows, in_view / _MOST_DRAWN_ROWS)
        columns = (right - left) / self.data.grid.window / max(self.plot.vb.width(), 1)
        return 1 << max(int(np.ceil(rows)) - 1, 0).bit_length(), max(int(np.ceil(columns)), 1)

    def make_pixels(self) -> None:
        if (data := self.data) is None or self.look is None:
            return
        self.image.setVisible(bool(data.cells.size))
        rows, columns = self._block()
        if (wanted := (rows, columns, self.selection)) != self.painted_for:
            self.painted_for = wanted
            self.show_notice(self._draw(data, self.look, rows, columns))
            self.bars.show(data, self.look, rows, self._row_height)

    def _draw(self, data: SetMap, look: Look, rows: int, columns: int) -> str:
        """Sets the image, and returns the notice for a map that shows nothing."""
        grid = data.grid
        if not data.cells.size:
            return f"No access reaches {grid.level.name}."
        pixels, has_no_picked = look.pixels(data, rows, columns), False
        if self.selection:
            is_picked = reduced(SiteBits(data.meanings).touched(data.words, self.selection), rows, columns)
            pixels, has_no_picked = faded(pixels, is_picked), not is_picked.any()
        self.image.setImage(pixels, autoLevels=False)
        height, width = pixels.shape[0] * rows * self._row_height, pixels.shape[1] * columns * grid.window
        self.image.setRect(QRectF(grid.start, grid.sets.start, width, height))
        what, counts = ("accesses", data.ways) if look.colouring == OCCUPANCY else (look.plural, data.cells)
        if not counts.any():
            return f"No {what} in the samples." if data.coverage else f"No {what} here."
        return f"The picked accesses make no {what} here." if has_no_picked else ""

    def _cells_at(self, point: QPointF) -> tuple[range, range] | None:
        """Returns the rows and columns that are drawn as one cell there."""
        if (data := self.data) is None:
            return None
        row = int((point.y() - data.grid.sets.start) // self._row_height)
        column = int((point.x() - data.grid.start) // data.grid.window)
        all_rows, all_columns = map(range, data.cells.shape)
        if row not in all_rows or column not in all_columns:
            return None
        rows, columns = self._block()
        return all_rows[row - row % rows :][:rows], all_columns[column - column % columns :][:columns]

    def selection_at(self, point: QPointF) -> Selection:
        """Returns the accesses that the cell counts; if it counts none, those that touch its sets."""
        if (block := self._cells_at(point)) is None or self.data is None:
            return NOTHING
        words, is_counted = self.data.words[np.ix_(*block)], self.data.cells[np.ix_(*block)] > 0
        word = np.bitwise_or.reduce(words[is_counted] if is_counted.any() else words, axis=None)
        return SiteBits(self.data.meanings).selection(word)

    def describe(self, point: QPointF) -> str:
        if (block := self._cells_at(point)) is None or self.data is None or self.look is None:
            return ""
        rows, columns = block
        span = self.data.grid.span(columns.start, len(columns))
        what = rows_named(self.data, rows) if self.hides_figures else self.look.cell_text(self.data, rows, columns)
        return f"accesses {span[0]:,} to {span[-1]:,}: {what}"

    def spot(self, point: QPointF) -> Spot | None:
        box, position = self.bars.plot.vb, self.mapToScene(point)
        if self.hides_figures or not (self.data and self.look and box.sceneBoundingRect().contains(position)):
            return super().spot(point)
        block = self._cells_at(QPointF(self.data.grid.start, box.mapSceneToView(position).y()))
        return Spot(f"in the whole map: {self.look.total_text(self.data, block[0])}") if block else None


class SetsFigure(MapFigure[SetsPanel]):
    """Shows the maps. `across` counts the accesses before the passes; "After" shows the same share of its run."""

    def __init__(self) -> None:
        super().__init__(SetsPanel, "Map of the cache sets")

    def show_sets(self, scene: Scene, look: Look) -> None:
        view, grid, maps = scene.view, scene.data.before.grid, scene.side_data
        self.show_sides(scene.side_names, hides_figures=scene.hides_figures)
        for side, panel in self.shown.items():
            panel.show_map(maps[side], look, getattr(scene.report, side).level(scene.level.name))
        look.show_key(self.key, list(maps.values()), hides_figures=scene.hides_figures)
        across, up = (self.across.start, self.across.length), (self.up.start, self.up.length)
        if not self.is_ahead_of(view.sets_region):
            in_view = sets_in_view(grid.level, view.sets_region)
            across, up = (grid.start, max(grid.stop - grid.start, 1)), (in_view.start, len(in_view))
        total = max(grid.accesses, 1)
        longest = MOST_COLUMNS * view.window if view.window else total
        self.across = AxisView(*across, total, _FEWEST_IN_VIEW * (view.window or 1), longest)
        self.up = AxisView(*up, grid.level.sets, _FEWEST_IN_VIEW, grid.level.sets)
        self.show_view()

    def show_view(self) -> None:
        for panel in self.shown.values():
            if panel.data:
                start, end = (time * max(panel.data.grid.accesses, 1) / self.across.total for time in self.across.ends)
                panel.show_view((start, end), self.up.ends, self.selection)

    def region(self) -> AskedRegion:
        return *self.across.rounded, *((0, 0) if self.up.length >= self.up.total else self.up.rounded)
