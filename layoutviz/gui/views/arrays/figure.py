"""Draws an array's elements as a grid, before and after the passes, with its padding hatched."""

from __future__ import annotations

import html
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QGraphicsTextItem

from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.heatmap import AskedRegion, AxisView, ColourKey, MapFigure, MapPanel, faded, reduced
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, add_bars, pg
from layoutviz.gui.views.controls import class_legend
from layoutviz.gui.widgets.palette import (
    CLASS_TABLE,
    GROUP_COLOURS,
    MISS_COLOURS,
    RANGE_COLOURS,
    SCALAR_COLOUR,
    count_index,
    swatches,
)
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views.arrays.grid import ArrayGrid
from layoutviz.study.views.arrays.like_grid import LikeGrid
from layoutviz.study.views.arrays.picture import MERGES, ArrayMap, ArraySide
from layoutviz.study.views.places import hex_address, in_other_order

# Indexed by a group's value plus 2, so that UNTOUCHED is white and SCALAR grey.
_GROUP_TABLE = np.array([QColor(name).getRgb() for name in ("white", SCALAR_COLOUR, *GROUP_COLOURS)], np.uint8)[:, :3]
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_LEAST_RULED_PIXELS = 4
_FEWEST_IN_VIEW = 2  # elements, each way
_GAP = " &nbsp;&nbsp; "


def _range_colours(values: Array, count: int) -> Array:
    return RANGE_COLOURS.take(values.astype(np.int64) * (len(RANGE_COLOURS) - 1) // max(count - 1, 1), axis=0)


def _sampled(values: Array, rows: int, columns: int) -> Array:
    """Takes one cell of each block, from a place that moves on, so that rows which alternate still do."""

    def chosen(count: int, block: int) -> Array:
        numbers = np.arange(-(-count // block))
        places: Array = np.minimum(numbers * block + numbers % block, count - 1)
        return places

    return values.take(chosen(values.shape[0], rows), axis=0).take(chosen(values.shape[1], columns), axis=1)


def axis_name(axis: int) -> str:
    """Names an axis by its place among the source's subscripts."""
    return f"{_ORDINALS[axis]} subscript" if axis < len(_ORDINALS) else f"subscript {axis + 1}"


def _axis_names(grid: ArrayGrid) -> tuple[str, str]:
    """Returns the labels of the rows and of the columns."""
    axes = in_other_order(tuple(range(len(grid.layout.stored))), grid.layout)
    if isinstance(grid, LikeGrid):
        return ("object", "subscript") if len(axes) == 2 else ("row's first object", "object within the row")
    if len(axes) < 2:
        return "row's first index", "index within the row"
    counting = ", less 1" if grid.layout.is_fortran else ""
    return axis_name(axes[-2]) + counting, axis_name(axes[-1]) + counting


class ArrayPanel(MapPanel):
    """Draws one side. Its coordinates are the plane's columns and rows, with row 0 at the top."""

    def __init__(self, layout: Any, column: int, name: str) -> None:
        super().__init__(layout, column, name)
        self.side: ArraySide | None = None
        self.array = ""
        self._most, self._is_filtered = 0, False
        self.plot.invertY(True)
        self.lines = pg.PlotCurveItem(pen=pg.mkPen(255, 255, 255, 110), connect="pairs")
        self.plot.addItem(self.image)
        self.plot.addItem(self.lines)
        self.pads = add_bars(self.plot, pen=pg.mkPen(FAINT_INK), brush=QBrush(QColor(INK), Qt.BrushStyle.BDiagPattern))
        self.plot.addItem(self.notice)
        self.plot.vb.sigResized.connect(self.paint)

    def show(self, shown: ArrayMap, side: ArraySide, most: int) -> None:
        """Takes one side's cells, to be painted by `show_view`. `most` is the highest count of both sides."""
        self.array, self.side = shown.name, side
        self._most, self._is_filtered = most, bool(shown.key.filter)
        self.painted_for, grid = (), side.grid
        (rows, columns), (used_rows, used_columns) = grid.size, grid.used
        pads = [(used_columns, 0, columns - used_columns, used_rows)] if columns > used_columns else []
        if rows > used_rows:
            pads.append((0, used_rows, columns, rows - used_rows))
        self.pads.setVisible(bool(pads))
        if pads:
            self.pads.setOpts(**dict(zip(("x0", "y0", "width", "height"), np.array(pads, float).T, strict=True)))
        for axis, text in zip(("left", "bottom"), _axis_names(grid), strict=True):
            self.plot.setLabel(axis, text)

    def paint(self) -> None:
        if (side := self.side) is None:
            return
        self._label_axes(side.grid)
        (left, right), (top, bottom) = self.plot.viewRange()
        cell_height = max(self.plot.vb.height(), 1) * side.grid.block[0] / (bottom - top)  # in pixels
        cell_width = max(self.plot.vb.width(), 1) * side.grid.block[1] / (right - left)
        rows, columns = int(np.ceil(1 / cell_height)), int(np.ceil(1 / cell_width))  # that must share a pixel
        is_ruled = min(cell_height, cell_width) >= _LEAST_RULED_PIXELS
        if (wanted := (rows, columns, is_ruled, self.selection)) != self.painted_for:
            self.painted_for = wanted
            self._draw(side, rows, columns)
            self._rule(side.grid, is_ruled)
            self._show_title(side)

    def _show_title(self, side: ArraySide) -> None:
        grid, layout = side.grid, side.grid.layout
        shape = layout.written_shape
        pitch = f"{grid.size[1] * layout.element_bytes:,} B a row" if len(layout.stored) > 1 else ""
        if isinstance(grid, LikeGrid):
            shape, pitch = "", f"{len(grid.objects.names):,} objects of up to {max(grid.objects.sizes):,} B"
        elif isinstance(moves := layout.moves, Regrouping):
            pitch = f"regrouped, placed by its field {moves.parts[0].fields[0].name}"
            if len(moves.parts) == 1 and moves.parts[0].stride > moves.element_bytes:
                pitch = f"{moves.parts[0].stride:,} B an element"
        elif moves:
            pitch = "rearranged in memory"
        shows_touches = self._is_filtered or self.selection
        caveat = side.caveat or (side.touch_caveat if shows_touches else "")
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
            pixels = _range_colours(_sampled(colours.values, rows, columns), colours.count)
        is_shown = grid.exists & ~grid.is_padding
        if self._is_filtered:
            is_shown &= side.words != 0
        is_picked = side.bits.touched(side.words, self.selection)
        if self.selection:
            pixels = faded(pixels, reduced(is_picked, rows, columns))
        pixels[~reduced(is_shown, rows, columns)] = 255
        self.image.setImage(pixels, autoLevels=False)
        height, width = pixels.shape[0] * rows * grid.block[0], pixels.shape[1] * columns * grid.block[1]
        self.image.setRect(QRectF(grid.columns.start, grid.rows.start, width, height))
        notice, so_far = "", " so far" if side.touch_caveat else ""
        if self.selection and not is_picked.any():
            notice = f"The picked accesses touch none of these{so_far}."
        elif colours.scale == "counts" and not colours.values.any():
            notice = f"No {colours.unit} here{' so far' if side.caveat else ''}."
        elif (self._is_filtered or colours.seen is not None) and not side.words.any():
            notice = f"Not touched{so_far}."
        self.show_notice(notice)

    def _rule(self, grid: ArrayGrid, is_ruled: bool) -> None:
        """Draws lines between the cells, if those are large enough."""
        self.lines.setVisible(is_ruled)
        if is_ruled:
            rows, columns = grid.rows, grid.columns
            across = [point for row in rows for point in ((columns.start, row), (columns.stop, row))]
            down = [point for column in columns for point in ((column, rows.start), (column, rows.stop))]
            self.lines.setData(*np.array(across + down, float).T)

    def _label_axes(self, grid: ArrayGrid) -> None:
        ((left, right), (top, bottom)), box = self.plot.viewRange(), self.plot.vb
        scale = grid.size[1] if len(grid.layout.stored) < 2 else 1

        def ticks(low: float, high: float, share: float, factor: int) -> list[list[tuple[float, str]]]:
            step = 1 << int((high - low) * share).bit_length()
            return [
                [(index + 0.5, f"{index * factor:,}") for index in range(int(low) // step * step, int(high) + 1, step)]
            ]

        self.plot.getAxis("left").setTicks(ticks(top, bottom, 20 / max(box.height(), 1), scale))
        self.plot.getAxis("left").setWidth(34 + 8 * len(f"{grid.size[0] * scale:,}"))
        share = (20 + 8 * len(f"{int(right):,}")) / max(box.width(), 1)  # of the axis, that a label takes
        self.plot.getAxis("bottom").setTicks(ticks(left, right - (right - left) * share / 4, share, 1))

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if self.side is None:
            return None
        grid = self.side.grid
        row = int((point.y() - grid.rows.start) // grid.block[0])
        column = int((point.x() - grid.columns.start) // grid.block[1])
        is_inside = 0 <= row < grid.shape[0] and 0 <= column < grid.shape[1]
        return (row, column) if is_inside and grid.exists[row, column] else None

    def selection_at(self, point: QPointF) -> Selection | None:
        if self.side is None:
            return None
        cell = self._cell_at(point)
        return self.side.bits.selection(self.side.words[cell]) if cell else NOTHING

    def describe(self, point: QPointF) -> str:
        if (cell := self._cell_at(point)) is None or self.side is None:
            return ""
        grid, colours = self.side.grid, self.side.colours
        element = grid.element_name(self.array, grid.rows[cell[0]], grid.columns[cell[1]])
        if grid.is_padding[cell]:
            element += " (padding)"
        where = f"{element}, {grid.layout.element_bytes:,} B at {hex_address(int(grid.address[cell]))}"
        if grid.block != (1, 1) and colours.seen is not None:
            where = f"{grid.block[0]:,} × {grid.block[1]:,} elements from {element}"
        figures = (f"{name}: {values[cell]:,}" for name, values in colours.figures.items())
        return "; ".join([f"{self.name}: {where}", *figures])


def _legend(shown: ArrayMap) -> str:
    """Returns the HTML that says what the colours mean."""
    colours, only = shown.after.colours, shown.key.filter
    sides, unit = (shown.before, shown.after), html.escape(colours.unit)
    rows, columns = shown.after.grid.block
    if colours.scale == "classes":
        used = {place for side in sides for place in np.unique(side.colours.values).tolist() if place >= 0}
        parts = [f"most often touched by: {class_legend(shown.key.legend, used)}"] if used else []
    elif colours.scale == "groups":
        parts = [f"{swatches(GROUP_COLOURS[:4])} one run of colour, one {unit}"]
    elif colours.scale == "counts":
        parts = [
            f"{unit} of an element" if rows == columns == 1 else f"{unit} of {rows:,} × {columns:,} elements together"
        ]
    else:
        parts = [unit]
    if shown.colouring == MERGES:
        parts.append(f"{swatches([SCALAR_COLOUR])} not merged")
    if only:
        parts.append(f"□ not touched by {html.escape(only)} accesses")
    elif colours.scale == "classes" or shown.colouring == MERGES:
        parts.append("□ not touched")
    if any(side.grid.size != side.grid.used for side in sides):
        parts.append("▨ padding")
    if rows * columns > 1 and colours.scale != "counts":
        which = "the first of" if colours.seen is None else "all of"
        parts.append(f"a cell shows {which} {rows:,} × {columns:,} elements")
    return _GAP.join(parts)


class ArrayFigure(MapFigure):
    """Shows both sides over one key, or a sentence on why there is no map."""

    panels: list[ArrayPanel]

    def __init__(self) -> None:
        super().__init__("Map of an array")
        self.panels = [ArrayPanel(self.ci, 0, "Before"), ArrayPanel(self.ci, 1, "After")]
        self.ci.layout.setHorizontalSpacing(16)
        footer = self.ci.addLayout(2, 0, colspan=2)
        footer.setContentsMargins(40, 2, 0, 0)
        self.key = ColourKey(footer)
        self.absence = QGraphicsTextItem(self.ci)
        self.absence.setDefaultTextColor(QColor(INK))
        self.ci.geometryChanged.connect(self._place_absence)

    def show_map(self, shown: ArrayMap | None, asked: AskedRegion = None) -> None:
        absence = shown.absence if shown else "There is no array to show."
        is_ahead = self.is_ahead_of(asked)
        for panel in self.panels:
            for item in (panel.plot, panel.title):
                item.setOpacity(0 if absence else 1)  # hidden, they would lose their place in the layout
        self.absence.setPlainText(absence)
        self._place_absence()
        if shown is None or absence:
            for panel in self.panels:
                panel.side = None
            self.across, self.up = AxisView(), AxisView()
            self.key.show_words("")
            return
        sides, (rows, length) = (shown.before, shown.after), shown.size
        most = max(int(side.colours.values.max()) for side in sides)
        for panel, side in zip(self.panels, sides, strict=True):
            panel.show(shown, side, most)
        view = (self.up.start, self.up.length, self.across.start, self.across.length) if is_ahead else shown.region
        self.up = AxisView(view[0], view[1], rows, _FEWEST_IN_VIEW, rows)
        self.across = AxisView(view[2], view[3], length, _FEWEST_IN_VIEW, length)
        self._show_key(shown, most)
        self.show_view()

    def _place_absence(self) -> None:
        self.absence.setPos(self.ci.geometry().center() - self.absence.boundingRect().center())

    def _show_key(self, shown: ArrayMap, most: int) -> None:
        colours, legend = shown.after.colours, _legend(shown)
        if colours.scale == "counts":
            self.key.show_counts(MISS_COLOURS, most, legend)
        elif colours.scale == "range":
            count = colours.count
            marks = {*range(0, count - count // 8, max(count // 4, 1)), count - 1}
            ticks = [((mark + 0.5) * 256 / count, f"{mark:,}") for mark in sorted(marks)]
            self.key.show_bar(_range_colours(np.arange(256) * count // 256, count), ticks, legend)
        else:
            self.key.show_words(legend)

    def region(self) -> AskedRegion:
        return *self.up.rounded, *self.across.rounded
