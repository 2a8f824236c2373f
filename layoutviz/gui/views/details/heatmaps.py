"""The heatmaps that plugins give, side by side on one scale."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.canvas import CENTRE, TEXT_HEIGHT, Brushes, Canvas
from layoutviz.gui.drawing.heatmap import reduced
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.palette import ACCESS_COLOURS
from layoutviz.pipeline.exhibits import Heatmap

_LEFT, _TOP, _BOTTOM, _BAR, _BAR_ROOM = 66, 24, 38, 12, 96
_TICK_ROOM = 60
_EMPTY = 213, 217, 222


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) or abs(value) >= 1000 else f"{value:.3g}"


def _image(pixels: Array) -> QImage:
    rows, columns, _ = pixels.shape
    return QImage(pixels.tobytes(), columns, rows, 3 * columns, QImage.Format.Format_RGB888).copy()


def _ticks(count: int, length: float) -> range:
    return range(0, count, 1 << (max(int(count * _TICK_ROOM / max(length, 1)), 1) - 1).bit_length())


class HeatmapCanvas(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.heatmaps: Sequence[Heatmap] = ()
        self._cells: list[Array] = []
        self.scale_ends = 0.0, 1.0

    def show_heatmaps(self, heatmaps: Sequence[Heatmap]) -> None:
        self.heatmaps, self._cells = heatmaps, [np.asarray(own.values, float) for own in heatmaps]
        low = min((float(np.nanmin(own, initial=0)) for own in self._cells), default=0.0)
        high = max((float(np.nanmax(own, initial=low)) for own in self._cells), default=low)
        self.scale_ends = low, high if high > low else low + 1
        self.update()

    def areas(self) -> list[QRectF]:
        whole = self.rect()
        width, height = (whole.width() - _BAR_ROOM) / max(len(self.heatmaps), 1), whole.height() - _TOP - _BOTTOM
        lefts = (place * width + _LEFT for place in range(len(self.heatmaps)))
        return [QRectF(left, _TOP, max(width - _LEFT - 8, 1), max(height, 1)) for left in lefts]

    def draw(self, brushes: Brushes) -> None:
        for heatmap, cells, area in zip(self.heatmaps, self._cells, self.areas(), strict=True):
            brushes.painter.drawImage(area, _image(self._pixels(cells, area)))
            brushes.frame(area)
            brushes.text(QRectF(area.left(), 2, area.width(), _TOP - 4), heatmap.caption or heatmap.title, bold=13)
            rows, columns = cells.shape
            for row in _ticks(rows, 2 * area.height()):
                brushes.left_of(area, area.top() + (row + 0.5) * area.height() / rows, f"{row:,}")
            for column in _ticks(columns, area.width()):
                brushes.under(area, area.left() + (column + 0.5) * area.width() / columns, f"{column:,}")
            brushes.upright(QRectF(area.left() - _LEFT, area.top(), 18, area.height()), heatmap.rows)
            brushes.text(QRectF(area.left(), area.bottom() + 18, area.width(), TEXT_HEIGHT), heatmap.columns, CENTRE)
        if self.heatmaps:
            self._draw_bar(brushes, self.areas()[-1])

    def _pixels(self, cells: Array, area: QRectF) -> Array:
        (low, high), (rows, columns) = self.scale_ends, cells.shape
        steps = np.nan_to_num((cells - low) / (high - low) * 255, nan=-1).round().astype(np.int16)
        steps = reduced(steps, -(-rows // int(area.height())), -(-columns // int(area.width())))
        # Whole pixels for each cell, since a viewer of SVG would smooth a small image.
        tall, wide = max(int(area.height()) // rows, 1), max(int(area.width()) // columns, 1)
        pixels: Array = np.vstack([ACCESS_COLOURS, np.array(_EMPTY, np.uint8)])[steps].repeat(tall, 0).repeat(wide, 1)
        return pixels

    def _draw_bar(self, brushes: Brushes, beside: QRectF) -> None:
        bar = QRectF(beside.right() + 12, beside.top(), _BAR, beside.height())
        brushes.painter.drawImage(bar, _image(ACCESS_COLOURS[::-1, None]))
        brushes.frame(bar)
        for value, top in zip(self.scale_ends, (bar.bottom() - TEXT_HEIGHT, bar.top()), strict=True):
            brushes.text(QRectF(bar.right() + 4, top, _BAR_ROOM - 20, TEXT_HEIGHT), _number(value), colour=FAINT_INK)
        label = QRectF(bar.right() + 2, bar.top() + TEXT_HEIGHT, 18, bar.height() - 2 * TEXT_HEIGHT)
        brushes.upright(label, self.heatmaps[0].unit)

    def describe(self, point: QPointF) -> str:
        for heatmap, cells, area in zip(self.heatmaps, self._cells, self.areas(), strict=True):
            if area.contains(point):
                shares = (point.y() - area.top()) / area.height(), (point.x() - area.left()) / area.width()
                row, column = (
                    min(int(share * size), size - 1) for share, size in zip(shares, cells.shape, strict=True)
                )
                value = "nothing" if np.isnan(own := cells[row, column]) else f"{_number(own)} {heatmap.unit}"
                return f"{heatmap.rows} {row:,}, {heatmap.columns} {column:,}: {value}"
        return ""
