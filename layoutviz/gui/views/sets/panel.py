"""One side of the heatmap of a level's sets."""

from __future__ import annotations

import pickle
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from layoutviz.engine.arrays import Array
from layoutviz.engine.occupancy import Occupancy
from layoutviz.gui.drawing.heatmap import faded, reduced
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Caption, add_plot, pg
from layoutviz.gui.views.sets.bars import SetsBars
from layoutviz.gui.views.sets.look import Look
from layoutviz.study.selection import NOTHING, Selection, SiteBits
from layoutviz.study.views.arrays.array_colours import line_name

_LEAST_ROW_PIXELS = 2
_STRIP_HEIGHT, _STRIP_COLUMNS = 16, 300
AXIS_WIDTH = 62
_LEAST_LABEL_DISTANCE = 0.07  # as a share of the axis
_LONGEST_LABEL = 12
Ends = tuple[float, float]


def _picture(data: Occupancy) -> Array:
    return data.cells if data.footprint is None else data.footprint * data.cells


class SetsPanel:
    """The map, a bar for every set, and a strip for the whole run."""

    def __init__(self, layout: Any, column: int, name: str) -> None:
        self.name, self.title, self.column_shown = name, Caption(), 0
        self.data: Occupancy | None = None
        self.look: Look | None = None
        self._shown, self._selection, self._painted = b"", NOTHING, tuple[object, ...]()
        layout.addItem(self.title, 0, column, colspan=2)
        self.map, self.bars = add_plot(layout, 1, column), SetsBars(add_plot(layout, 1, column + 1))
        self.strip = add_plot(layout, 2, column)
        self.image, self.strip_image = pg.ImageItem(levels=(0, 255)), pg.ImageItem(levels=(0, 255))
        self.cursor = pg.InfiniteLine(pen=pg.mkPen(INK, style=Qt.PenStyle.DotLine))
        self.frame = pg.LinearRegionItem(movable=False, pen=pg.mkPen(INK, width=2), brush=pg.mkBrush(None))
        for plot, items in ((self.map, (self.image, self.cursor)), (self.strip, (self.strip_image, self.frame))):
            plot.vb.setBorder(pg.mkPen(FAINT_INK))
            plot.setMouseEnabled(False, False)
            for item in items:
                plot.addItem(item)
        self.notice = pg.TextItem(color=FAINT_INK, anchor=(0.5, 0.5), fill=pg.mkBrush(255, 255, 255, 215))
        self.map.addItem(self.notice)
        self.map.getAxis("left").is_binary = True
        self.map.vb.sigResized.connect(self.paint)
        self.strip.hideAxis("bottom")
        self.strip.setRange(xRange=(0, 1), yRange=(0, 1))

    @property
    def span(self) -> tuple[int, int]:
        """The accesses that the cells cover."""
        assert self.data
        start = self.data.first_window * self.data.window
        return start, max(min(start + self.data.cells.shape[1] * self.data.window, self.data.accesses), start + 1)

    @property
    def _row_height(self) -> float:
        """In sets. A level with one set shares it out among bands of addresses."""
        assert self.data and self.data.words is not None
        return self.data.sets_per_row if self.data.level.sets > 1 else 1 / len(self.data.words)

    def show(self, data: Occupancy, look: Look, misses: int) -> bool:
        """Whether that is news. The side before the passes mostly is not, and its axes need no new layout."""
        if (shown := pickle.dumps((data, look, misses))) == self._shown:
            return False
        self._shown, self._painted, self.data, self.look = shown, (), data, look
        self.title.show_text(look.headline(data, misses), self.name)
        self.map.setLabel("bottom", f"{data.level.name} accesses")
        self._label_rows(data)
        self.bars.label(data, look)
        has_overview = bool(len(data.overview))
        name = "run" if not has_overview else "samples" if data.is_overview_sampled else "all"
        self.strip.getAxis("left").setTicks([[(0.5, name)]])
        self.strip.setVisible(look.with_strip)
        self.strip.setFixedHeight(_STRIP_HEIGHT * look.with_strip)
        self.strip_image.setVisible(has_overview)
        if has_overview:
            block = 1 + len(data.overview) // _STRIP_COLUMNS
            pixels = look.pixels(data, lambda own: reduced(own.overview[None], 1, block), look.most_in_a_stretch)
            self.strip_image.setImage(pixels, autoLevels=False)
            self.strip_image.setRect(QRectF(0, 0, 1, 1))
        return True

    def show_view(self, across: Ends, up: Ends, selection: Selection) -> None:
        assert self.data
        self._selection = selection
        self.map.setRange(xRange=across, yRange=up)
        self.frame.setRegion([end / max(self.data.accesses, 1) for end in across])
        self.notice.setPos(sum(across) / 2, sum(up) / 2)
        self.paint()

    def _label_rows(self, data: Occupancy) -> None:
        named: list[tuple[float, str]] = []
        for (name, start), (_, end) in pairwise([*data.objects, ("", 1.0)]):
            if not named or (start + end) / 2 - named[-1][0] > _LEAST_LABEL_DISTANCE:
                named.append(((start + end) / 2, name[-_LONGEST_LABEL:]))
        unit = line_name(data.level)
        self.map.setLabel("left", f"{unit}s, by address" if named else "TLB set" if unit == "page" else "cache set")
        self.map.getAxis("left").setTicks([named] if named else None)
        widest = max(map(len, [name for _, name in named] or [f"{data.level.sets:,}"]))
        for plot in (self.map, self.strip):
            plot.getAxis("left").setWidth(max(AXIS_WIDTH, 30 + 8 * widest))

    def _block(self) -> tuple[int, int]:
        """The rows and columns that must share one cell on the screen."""
        assert self.data
        (left, right), (bottom, top) = self.map.viewRange()
        rows = (top - bottom) / self._row_height * _LEAST_ROW_PIXELS / max(self.map.vb.height(), 1)
        columns = (right - left) / self.data.window / max(self.map.vb.width(), 1)
        return 1 << max(int(np.ceil(rows)) - 1, 0).bit_length(), max(int(np.ceil(columns)), 1)

    def paint(self) -> None:
        if (data := self.data) is None or self.look is None:
            return
        self.image.setVisible(bool(data.cells.size))
        self.cursor.setVisible(bool(data.cells.size) and not self.look.is_counting)
        if (wanted := (*self._block(), self._selection)) != self._painted:
            self._painted = wanted
            self.notice.setText(notice := self._draw(data, self.look, *wanted[:2]))
            self.notice.setVisible(bool(notice))
        self.point_at(self.column_shown)

    def _draw(self, data: Occupancy, look: Look, rows: int, columns: int) -> str:
        """Gives the words for a map that shows nothing."""
        if not data.cells.size:
            return f"No access reaches {data.level.name}."
        assert data.words is not None
        pixels = look.pixels(data, lambda own: reduced(_picture(own), rows, columns))
        has_no_picked = False
        if self._selection:
            is_picked = reduced(SiteBits(data.meanings).touched(data.words, self._selection), rows, columns)
            pixels, has_no_picked = faded(pixels, is_picked), not is_picked.any()
        self.image.setImage(pixels, autoLevels=False)
        height, width = pixels.shape[0] * rows * self._row_height, pixels.shape[1] * columns * data.window
        self.image.setRect(QRectF(self.span[0], data.first_set, width, height))
        what = look.colouring if look.is_counting else "accesses"
        if not data.cells.any():
            return f"No {what} in these windows."
        return f"The picked accesses make no {what} here." * has_no_picked

    def point_at(self, column: int) -> None:
        if (data := self.data) is None or self.look is None:
            return
        self.column_shown = column = max(min(column, data.cells.shape[1] - 1), 0)
        start = self.span[0] + column * data.window
        self.cursor.setValue((start + min(start + data.window, data.accesses)) / 2)
        self.bars.show(data, self.look, column, self._block()[0], self._row_height, self.map.viewRange()[1])

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        """Of the cells that share the pixel, the one that is drawn."""
        if (data := self.data) is None or data.words is None:
            return None
        at = int((point.y() - data.first_set) // self._row_height), int((point.x() - self.span[0]) // data.window)
        if not all(0 <= own < size for own, size in zip(at, data.words.shape, strict=True)):
            return None
        (rows, columns), picture = self._block(), _picture(data)
        row, column = at[0] // rows * rows, at[1] // columns * columns
        block = picture[row : row + rows, column : column + columns]
        down, across = divmod(int(block.argmax()), block.shape[1])
        return at if picture[at] == block.max() else (row + down, column + across)

    def selection_at(self, point: QPointF) -> Selection:
        if (at := self._cell_at(point)) is None or self.data is None or self.data.words is None:
            return NOTHING
        return SiteBits(self.data.meanings).selection(self.data.words[at])

    def describe(self, point: QPointF) -> str:
        if (at := self._cell_at(point)) is None or self.data is None or self.look is None:
            return ""
        start = self.span[0] + at[1] * self.data.window
        end = min(start + self.data.window, self.data.accesses) - 1
        return f"{self.name}, accesses {start:,} to {end:,}: {self.look.cell_text(self.data, *at)}"
