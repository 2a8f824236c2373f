"""Draws a level's sets over time, before and after the passes, on one colour scale. `look.py` chooses the colours."""

from __future__ import annotations

import pickle
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.heatmap import AskedRegion, AxisView, ColourKey, Ends, MapFigure, MapPanel, faded, reduced
from layoutviz.gui.drawing.plotting import INK, add_bars, add_plot, pg
from layoutviz.gui.views.sets.look import Look
from layoutviz.study.accesses.selection import NOTHING, Selection, SiteBits
from layoutviz.study.reports.report import LevelReport
from layoutviz.study.views.places import line_name
from layoutviz.study.views.sets.colourings import OCCUPANCY
from layoutviz.study.views.sets.grid import MOST_COLUMNS, sets_in_view
from layoutviz.study.views.sets.picture import SetsPicture
from layoutviz.study.views.sets.set_map import SetMap
from layoutviz.study.views.viewpoint import Viewpoint

_AXIS_WIDTH, _AXIS_HEIGHT = 62, 38
_LEAST_LABEL_DISTANCE = 0.07  # as a share of the axis
_LONGEST_LABEL = 12
_MOST_DRAWN_ROWS = 128  # on a tall screen too, so that a hot set keeps a fair share of the area
_FRAME_INK = "#c4c9cf"  # a hot first or last row would pass for part of a dark frame
_BARS_WIDTH = 72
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
        plot.setFixedWidth(_BARS_WIDTH)
        plot.setXRange(0, 1.1)
        plot.getAxis("bottom").setTicks([[]])
        plot.setLabel("bottom", "totals")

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

    def __init__(self, layout: Any, column: int, name: str) -> None:
        super().__init__(layout, column, name, border=_FRAME_INK, title_columns=2)
        self.least_row_pixels = 2.0  # a thinner row could be lost when the picture is scaled
        self.data: SetMap | None = None
        self.look: Look | None = None
        self._shown = b""  # pickled, which is the simplest way to compare its arrays
        self.bars = SetsBars(add_plot(layout, 1, column + 1))
        for item in (self.image, self.notice):
            self.plot.addItem(item)
        for plot in (self.plot, self.bars.plot):  # so that each bar is level with its row
            plot.getAxis("bottom").setHeight(_AXIS_HEIGHT)
            plot.getAxis("bottom").setPen(_FRAME_INK)
            plot.getAxis("bottom").setTextPen(INK)
        self.plot.getAxis("left").is_binary = True
        self.plot.vb.sigResized.connect(self.paint)

    @property
    def _row_height(self) -> float:
        """Returns a row's height in sets. A level with one set shares it out among bands of addresses."""
        assert self.data
        return self.data.grid.sets_per_row if self.data.grid.level.sets > 1 else 1 / len(self.data.cells)

    def show(self, data: SetMap, look: Look, reported: LevelReport) -> None:
        """Takes one side's cells. The side before the passes is mostly as it was, and then needs no new layout."""
        title = look.title(data, reported)
        if (shown := pickle.dumps((data, look, title))) == self._shown:
            return
        self._shown, self.painted_for = shown, ()
        self.data, self.look = data, look
        self.title.show_text(title, self.name)
        time = "time, in accesses"
        self.plot.setLabel("bottom", f"{time} · <b>{look.caveat(data)}</b>" if data.coverage else time)
        self._label_rows(data)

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

    def paint(self) -> None:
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
        return f"{self.name}, accesses {span[0]:,} to {span[-1]:,}: {self.look.cell_text(self.data, rows, columns)}"

    def describe_bar(self, height: float) -> str:
        if self.data and self.look and (block := self._cells_at(QPointF(self.data.grid.start, height))):
            return f"{self.name}, in the whole map: {self.look.total_text(self.data, block[0])}"
        return ""


class SetsFigure(MapFigure):
    """Shows both maps. `across` counts the accesses before the passes; "After" shows the same share of its run."""

    panels: list[SetsPanel]

    def __init__(self) -> None:
        super().__init__("Map of the cache sets")
        self.panels = [SetsPanel(self.ci, 0, "Before"), SetsPanel(self.ci, 2, "After")]
        footer = self.ci.addLayout(2, 0, colspan=4)
        footer.setContentsMargins(_AXIS_WIDTH - 30, 4, 0, 0)
        self.key = ColourKey(footer)
        self.sets: SetsPicture | None = None

    def show_sets(self, sets: SetsPicture, reported: tuple[LevelReport, LevelReport], view: Viewpoint) -> None:
        self.sets = sets
        look, grid = Look.of(sets), sets.before.grid
        for panel, data, counts in zip(self.panels, (sets.before, sets.after), reported, strict=True):
            panel.show(data, look, counts)
        look.show_key(self.key, sets)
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
        if self.sets:
            for panel, data in zip(self.panels, (self.sets.before, self.sets.after), strict=True):
                start, end = (time * max(data.grid.accesses, 1) / self.across.total for time in self.across.ends)
                panel.show_view((start, end), self.up.ends, self.selection)

    def region(self) -> AskedRegion:
        return *self.across.rounded, *((0, 0) if self.up.length >= self.up.total else self.up.rounded)

    def on_hover(self, position: QPointF) -> None:
        super().on_hover(position)
        for panel in self.panels:
            if panel.bars.plot.vb.sceneBoundingRect().contains(position):
                self.hovered.emit(panel.describe_bar(panel.bars.plot.vb.mapSceneToView(position).y()))
