"""One side of the heatmap of a level's sets."""

from __future__ import annotations

import pickle
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.heatmap import faded, reduced
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Caption, add_plot, pg
from layoutviz.gui.views.sets.bars import SetsBars
from layoutviz.gui.views.sets.look import Look
from layoutviz.study.accesses.selection import NOTHING, Selection, SiteBits
from layoutviz.study.reports.report import LevelReport
from layoutviz.study.views.arrays.array_colours import line_name
from layoutviz.study.views.sets.set_map import SetMap
from layoutviz.study.views.sets.sets_picture import OCCUPANCY

AXIS_WIDTH, _AXIS_HEIGHT = 62, 38
_LEAST_LABEL_DISTANCE = 0.07  # as a share of the axis
_LONGEST_LABEL = 12
_MOST_DRAWN_ROWS = 128  # on a tall screen too, so that a hot set keeps a fair share of the area
_FRAME_INK = "#c4c9cf"  # a hot first or last row would pass for part of a dark frame
Ends = tuple[float, float]


class SetsPanel:
    """The map, and a bar for every set."""

    def __init__(self, layout: Any, column: int, name: str) -> None:
        self.name, self.title = name, Caption()
        self.least_row_pixels = 2.0  # a thinner row could be lost when the picture is scaled
        self.data: SetMap | None = None
        self.look: Look | None = None
        self._shown, self._selection, self._painted = b"", NOTHING, tuple[object, ...]()
        layout.addItem(self.title, 0, column, colspan=2)
        self.map, self.bars = add_plot(layout, 1, column), SetsBars(add_plot(layout, 1, column + 1))
        self.image = pg.ImageItem(levels=(0, 255))
        self.notice = pg.TextItem(color=FAINT_INK, anchor=(0.5, 0.5), fill=pg.mkBrush(255, 255, 255, 215))
        self.map.vb.setBorder(pg.mkPen(_FRAME_INK))
        self.map.setMouseEnabled(False, False)
        for item in (self.image, self.notice):
            self.map.addItem(item)
        for plot in (self.map, self.bars.plot):  # so that each bar is level with its row
            plot.getAxis("bottom").setHeight(_AXIS_HEIGHT)
            plot.getAxis("bottom").setPen(_FRAME_INK)
            plot.getAxis("bottom").setTextPen(INK)
        self.map.getAxis("left").is_binary = True
        self.map.vb.sigResized.connect(self.paint)

    @property
    def _row_height(self) -> float:
        """In sets. A level with one set shares it out among bands of addresses."""
        assert self.data
        return self.data.grid.sets_per_row if self.data.grid.level.sets > 1 else 1 / len(self.data.cells)

    def show(self, data: SetMap, look: Look, reported: LevelReport) -> None:
        """The side before the passes is mostly as it was, and then its axes need no new layout."""
        title = look.title(data, reported)
        if (shown := pickle.dumps((data, look, title))) == self._shown:
            return
        self._shown, self._painted, self.data, self.look = shown, (), data, look
        self.title.show_text(title, self.name)
        time = "time, in accesses"
        self.map.setLabel("bottom", f"{time} · <b>{look.caveat(data)}</b>" if data.coverage else time)
        self._label_rows(data)

    def show_view(self, across: Ends, up: Ends, selection: Selection) -> None:
        self._selection = selection
        self.map.setRange(xRange=across, yRange=up)
        self.bars.plot.setYRange(*up)
        self.notice.setPos(sum(across) / 2, sum(up) / 2)
        self.paint()

    def _label_rows(self, data: SetMap) -> None:
        named: list[tuple[float, str]] = []
        for (name, start), (_, end) in pairwise([*data.objects, ("", 1.0)]):
            if not named or (start + end) / 2 - named[-1][0] > _LEAST_LABEL_DISTANCE:
                named.append(((start + end) / 2, name[-_LONGEST_LABEL:]))
        unit = line_name(data.grid.level)
        self.map.setLabel("left", f"{unit}s, by address" if named else "TLB set" if unit == "page" else "cache set")
        self.map.getAxis("left").setTicks([named] if named else None)
        widest = max(map(len, [name for _, name in named] or [f"{data.grid.level.sets:,}"]))
        self.map.getAxis("left").setWidth(max(AXIS_WIDTH, 30 + 8 * widest))

    def _block(self) -> tuple[int, int]:
        """The rows and columns that must share one cell on the screen."""
        assert self.data
        (left, right), (bottom, top) = self.map.viewRange()
        in_view = (top - bottom) / self._row_height
        rows = in_view * self.least_row_pixels / max(self.map.vb.height(), 1)
        if rows > 1:  # rows that stand for several sets anyway may as well be plain to see
            rows *= 1.5
        rows = max(rows, in_view / _MOST_DRAWN_ROWS)
        columns = (right - left) / self.data.grid.window / max(self.map.vb.width(), 1)
        return 1 << max(int(np.ceil(rows)) - 1, 0).bit_length(), max(int(np.ceil(columns)), 1)

    def paint(self) -> None:
        if (data := self.data) is None or self.look is None:
            return
        self.image.setVisible(bool(data.cells.size))
        rows, columns = self._block()
        if (wanted := (rows, columns, self._selection)) != self._painted:
            self._painted = wanted
            self.notice.setText(notice := self._draw(data, self.look, rows, columns))
            self.notice.setVisible(bool(notice))
            self.bars.show(data, self.look, rows, self._row_height)

    def _draw(self, data: SetMap, look: Look, rows: int, columns: int) -> str:
        """Gives the words for a map that shows nothing."""
        grid = data.grid
        if not data.cells.size:
            return f"No access reaches {grid.level.name}."
        pixels, has_no_picked = look.pixels(data, rows, columns), False
        if self._selection:
            is_picked = reduced(SiteBits(data.meanings).touched(data.words, self._selection), rows, columns)
            pixels, has_no_picked = faded(pixels, is_picked), not is_picked.any()
        self.image.setImage(pixels, autoLevels=False)
        height, width = pixels.shape[0] * rows * self._row_height, pixels.shape[1] * columns * grid.window
        self.image.setRect(QRectF(grid.start, grid.sets.start, width, height))
        what, counts = ("accesses", data.ways) if look.colouring == OCCUPANCY else (look.plural, data.cells)
        if not counts.any():
            return f"No {what} in the samples." if data.coverage else f"No {what} here."
        return f"The picked accesses make no {what} here." if has_no_picked else ""

    def _cells_at(self, point: QPointF) -> tuple[range, range] | None:
        """The rows and columns that are drawn as one there."""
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
        """Where something is counted, the accesses that are; elsewhere those that touch the sets."""
        if (at := self._cells_at(point)) is None or self.data is None:
            return NOTHING
        words, is_counted = self.data.words[np.ix_(*at)], self.data.cells[np.ix_(*at)] > 0
        word = np.bitwise_or.reduce(words[is_counted] if is_counted.any() else words, axis=None)
        return SiteBits(self.data.meanings).selection(word)

    def describe(self, point: QPointF) -> str:
        if (at := self._cells_at(point)) is None or self.data is None or self.look is None:
            return ""
        span = self.data.grid.span(at[1].start, len(at[1]))
        return f"{self.name}, accesses {span[0]:,} to {span[-1]:,}: {self.look.cell_text(self.data, *at)}"

    def describe_bar(self, height: float) -> str:
        if self.data is None or self.look is None:
            return ""
        if (at := self._cells_at(QPointF(self.data.grid.start, height))) is None:
            return ""
        return f"{self.name}, in the whole map: {self.look.total_text(self.data, at[0])}"
