"""One side of the array map."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor

from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.heatmap import faded, reduced
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Caption, add_plot, pg
from layoutviz.gui.widgets.palette import (
    CLASS_TABLE,
    GROUP_COLOURS,
    MISS_COLOURS,
    RANGE_COLOURS,
    SCALAR_COLOUR,
    count_index,
)
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views.arrays.array_grid import Grid, in_other_order
from layoutviz.study.views.arrays.array_map import ArrayMap, ArraySide

_GROUP_TABLE = np.array([QColor(name).getRgb() for name in ("white", SCALAR_COLOUR, *GROUP_COLOURS)], np.uint8)[:, :3]
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_LEAST_RULED_PIXELS = 4
Ends = tuple[float, float]


def range_colours(values: Array, count: int) -> Array:
    return RANGE_COLOURS.take(values.astype(np.int64) * (len(RANGE_COLOURS) - 1) // max(count - 1, 1), axis=0)


def _sampled(values: Array, rows: int, columns: int) -> Array:
    """One of each block, from a place that moves on, so that rows which alternate still do."""

    def chosen(count: int, block: int) -> Array:
        numbers = np.arange(-(-count // block))
        places: Array = np.minimum(numbers * block + numbers % block, count - 1)
        return places

    return values.take(chosen(values.shape[0], rows), axis=0).take(chosen(values.shape[1], columns), axis=1)


def axis_name(axis: int) -> str:
    """By its place among the source's subscripts."""
    return f"{_ORDINALS[axis]} subscript" if axis < len(_ORDINALS) else f"subscript {axis + 1}"


def _axis_names(grid: Grid) -> tuple[str, str]:
    """Of the rows and of the columns."""
    axes = in_other_order(tuple(range(len(grid.layout.stored))), grid.layout)
    if len(axes) < 2:
        return "row's first index", "index within the row"
    return axis_name(axes[-2]), axis_name(axes[-1])


def element_name(array: str, grid: Grid, row: int, column: int) -> str:
    return array + "".join(f"[{index}]" for index in grid.subscripts(row, column))


class ArrayPanel:
    """Its coordinates are the plane's rows and columns."""

    def __init__(self, layout: Any, column: int, name: str) -> None:
        self.name, self.title, self.array = name, Caption(), ""
        self.side: ArraySide | None = None
        self._most, self._is_filtered, self._selection, self._painted = 0, False, NOTHING, tuple[object, ...]()
        layout.addItem(self.title, 0, column)
        layout.layout.setColumnStretchFactor(column, 1)
        self.plot = add_plot(layout, 1, column)
        self.plot.setMouseEnabled(False, False)
        self.plot.invertY(True)
        self.plot.vb.setBorder(pg.mkPen(FAINT_INK))
        self.image = pg.ImageItem(levels=(0, 255))
        hatch = QBrush(QColor(INK), Qt.BrushStyle.BDiagPattern)
        self.pads = pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0], pen=pg.mkPen(FAINT_INK), brush=hatch)
        self.lines = pg.PlotCurveItem(pen=pg.mkPen(255, 255, 255, 110), connect="pairs")
        self.notice = pg.TextItem(color=FAINT_INK, anchor=(0.5, 0.5), fill=pg.mkBrush(255, 255, 255, 215))
        for item in (self.image, self.lines, self.pads, self.notice):
            self.plot.addItem(item)
        self.plot.vb.sigResized.connect(self._paint)

    def show(self, shown: ArrayMap, side: ArraySide, most: int) -> None:
        """`most` is the highest count of both sides."""
        self.array, self.side, self._most, grid = shown.name, side, most, side.grid
        self._is_filtered, self._painted = shown.key.only is not None, ()
        (rows, length), (used_rows, used) = grid.size, grid.used
        pads = [(used, 0, length - used, used_rows)] * (length > used)
        pads += [(0, used_rows, length, rows - used_rows)] * (rows > used_rows)
        self.pads.setVisible(bool(pads))
        if pads:
            self.pads.setOpts(**dict(zip(("x0", "y0", "width", "height"), np.array(pads, float).T, strict=True)))
        for axis, text in zip(("left", "bottom"), _axis_names(grid), strict=True):
            self.plot.setLabel(axis, text)

    def show_view(self, across: Ends, down: Ends, selection: Selection) -> None:
        self._selection = selection
        self.plot.setRange(xRange=across, yRange=down)
        self.notice.setPos(sum(across) / 2, sum(down) / 2)
        self._paint()

    def _cell_pixels(self, grid: Grid) -> tuple[float, float]:
        ((left, right), (top, bottom)), box = self.plot.viewRange(), self.plot.vb
        return max(box.height(), 1) * grid.block[0] / (bottom - top), max(box.width(), 1) * grid.block[1] / (
            right - left
        )

    def _block(self, grid: Grid) -> tuple[int, int]:
        """The cells that must share a pixel."""
        rows, columns = (int(np.ceil(1 / own)) for own in self._cell_pixels(grid))
        return rows, columns

    def _paint(self) -> None:
        if (side := self.side) is None:
            return
        self._label_axes(side.grid)
        is_ruled = min(self._cell_pixels(side.grid)) >= _LEAST_RULED_PIXELS
        if (wanted := (*self._block(side.grid), is_ruled, self._selection)) != self._painted:
            self._painted = wanted
            self._draw(side, *wanted[:2])
            self._rule(side.grid, is_ruled)
            self._show_title(side)

    def _show_title(self, side: ArraySide) -> None:
        grid, layout = side.grid, side.grid.layout
        shape = "".join(f"[{extent}]" for extent in layout.shape)
        pitch = f"{grid.size[1] * layout.element_bytes:,} B a row" * (len(layout.stored) > 1)
        if isinstance(moves := layout.moves, Regrouping):
            pitch = f"regrouped, placed by its field {moves.parts[0].fields[0].name}"
        elif moves:
            pitch = "rearranged in memory"
        caveat = side.caveat or side.touch_caveat * (self._is_filtered or bool(self._selection))
        self.title.show_text("; ".join(filter(None, [self.array + shape, pitch, caveat])), self.name)

    def _draw(self, side: ArraySide, rows: int, columns: int) -> None:
        grid, colours = side.grid, side.colours
        if colours.scale == "counts":
            pixels = MISS_COLOURS.take(count_index(reduced(colours.values, rows, columns), self._most), axis=0)
        elif colours.scale == "classes":
            pixels = CLASS_TABLE[np.maximum(reduced(colours.values, rows, columns), -1)]
        elif colours.scale == "groups":
            values = reduced(colours.values, rows, columns)
            pixels = _GROUP_TABLE[2 + np.where(values < 0, values, values % len(GROUP_COLOURS))]
        else:
            pixels = range_colours(_sampled(colours.values, rows, columns), colours.count)
        is_shown = grid.exists & ~grid.is_padding
        if self._is_filtered:
            is_shown &= side.words != 0
        is_picked = side.bits.touched(side.words, self._selection)
        if self._selection:
            pixels = faded(pixels, reduced(is_picked, rows, columns))
        pixels[~reduced(is_shown, rows, columns)] = 255
        self.image.setImage(pixels, autoLevels=False)
        height, width = pixels.shape[0] * rows * grid.block[0], pixels.shape[1] * columns * grid.block[1]
        self.image.setRect(QRectF(grid.columns.start, grid.rows.start, width, height))
        notice, so_far = "", " so far" * bool(side.touch_caveat)
        if self._selection and not is_picked.any():
            notice = f"The picked accesses touch none of these{so_far}."
        elif colours.scale == "counts" and not colours.values.any():
            notice = f"No {colours.unit} here{' so far' * bool(side.caveat)}."
        elif (self._is_filtered or colours.seen is not None) and not side.words.any():
            notice = f"Not touched{so_far}."
        self.notice.setText(notice)
        self.notice.setVisible(bool(notice))

    def _rule(self, grid: Grid, is_ruled: bool) -> None:
        self.lines.setVisible(is_ruled)
        if is_ruled:
            rows, columns = grid.rows, grid.columns
            across = [point for row in rows for point in ((columns.start, row), (columns.stop, row))]
            down = [point for column in columns for point in ((column, rows.start), (column, rows.stop))]
            self.lines.setData(*np.array(across + down, float).T)

    def _label_axes(self, grid: Grid) -> None:
        ((left, right), (top, bottom)), box = self.plot.viewRange(), self.plot.vb
        scale = grid.size[1] if len(grid.layout.stored) < 2 else 1

        def ticks(low: float, high: float, share: float, factor: int) -> list[list[tuple[float, str]]]:
            step = 1 << int((high - low) * share).bit_length()
            return [[(at + 0.5, f"{at * factor:,}") for at in range(int(low) // step * step, int(high) + 1, step)]]

        self.plot.getAxis("left").setTicks(ticks(top, bottom, 20 / max(box.height(), 1), scale))
        self.plot.getAxis("left").setWidth(34 + 8 * len(f"{grid.size[0] * scale:,}"))
        share = (20 + 8 * len(f"{int(right):,}")) / max(box.width(), 1)  # of the axis, that a label takes
        self.plot.getAxis("bottom").setTicks(ticks(left, right - (right - left) * share / 4, share, 1))

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if self.side is None:
            return None
        grid = self.side.grid
        at = int((point.y() - grid.rows.start) // grid.block[0]), int((point.x() - grid.columns.start) // grid.block[1])
        return at if 0 <= at[0] < grid.shape[0] and 0 <= at[1] < grid.shape[1] and grid.exists[at] else None

    def selection_at(self, point: QPointF) -> Selection:
        at = self._cell_at(point)
        return self.side.bits.selection(self.side.words[at]) if self.side and at else NOTHING

    def describe(self, point: QPointF) -> str:
        if (at := self._cell_at(point)) is None or self.side is None:
            return ""
        grid, colours = self.side.grid, self.side.colours
        element = element_name(self.array, grid, grid.rows[at[0]], grid.columns[at[1]])
        element += " (padding)" * bool(grid.is_padding[at])
        where = f"{element}, {grid.layout.element_bytes:,} B at {int(grid.address[at]) % (1 << 64):#x}"
        if grid.block != (1, 1) and colours.seen is not None:
            where = f"{grid.block[0]:,} × {grid.block[1]:,} elements from {element}"
        return "; ".join([f"{self.name}: {where}", *(f"{name}: {own[at]:,}" for name, own in colours.figures.items())])
