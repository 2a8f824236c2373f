"""Draws an array's elements as a grid, with its padding hatched."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor

from layoutviz.engine.kernel.rearrangements import Regrouping
from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.heatmap import AskedRegion, AxisView, MapFigure, MapPanel, faded, reduced
from layoutviz.gui.drawing.key import ever_fewer, key_entry
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, add_bars, pg
from layoutviz.gui.drawing.sides import Heading
from layoutviz.gui.views.legends import Legend
from layoutviz.gui.views.page import all_side_data
from layoutviz.gui.widgets.palette import (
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
from layoutviz.study.views.viewpoint import Scene
from layoutviz.units import counted

# Indexed by a group's value plus 2, so that UNTOUCHED is white and SCALAR grey.
_GROUP_TABLE = np.array([QColor(name).getRgb() for name in ("white", SCALAR_COLOUR, *GROUP_COLOURS)], np.uint8)[:, :3]
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_LEAST_RULED_PIXELS = 4
_FEWEST_IN_VIEW = 2  # elements, each way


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


class ArrayScale(NamedTuple):
    """What the colours of all maps on the screen are measured against."""

    most: int  # the highest count
    places: int  # the most sets, or banks
    legend: Legend

    @staticmethod
    def of(shown: ArrayMap, compared: Sequence[Scene]) -> ArrayScale:
        alike = [scene for scene in compared if scene.data and scene.data.colouring == shown.colouring]
        alike = [scene for scene in alike if not scene.data.absence]
        colours = [side.colours for side in all_side_data(alike)]
        return ArrayScale(
            max(int(side.values.max()) for side in colours),
            max(side.count for side in colours),
            Legend.of(shown.key.legend, [scene.data.key.legend for scene in alike]),
        )


class ArrayPanel(MapPanel):
    """Draws one side. Its coordinates are the plane's columns and rows, with row 0 at the top."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.side: ArraySide | None = None
        self.array = ""
        self._scale, self._is_filtered = ArrayScale(0, 0, Legend((), ())), False
        self.plot.invertY(True)
        self.lines = pg.PlotCurveItem(pen=pg.mkPen(255, 255, 255, 110), connect="pairs")
        self.plot.addItem(self.image)
        self.plot.addItem(self.lines)
        self.pads = add_bars(self.plot, pen=pg.mkPen(FAINT_INK), brush=QBrush(QColor(INK), Qt.BrushStyle.BDiagPattern))
        self.plot.addItem(self.notice)

    def show_side(self, shown: ArrayMap, side: ArraySide, scale: ArrayScale) -> None:
        """Takes one side's cells, to be painted by `show_view`."""
        self.array, self.side = shown.name, side
        self._scale, self._is_filtered = scale, bool(shown.key.filter)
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

    def make_pixels(self) -> None:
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
            self.refresh()  # the heading can depend on the selection

    def heading(self) -> Heading:
        if (side := self.side) is None:
            return Heading()
        grid, layout = side.grid, side.grid.layout
        shape = layout.written_shape
        pitch = f"Rows are {grid.size[1] * layout.element_bytes:,} bytes apart"
        if len(layout.stored) < 2:
            pitch = f"Elements of {counted(layout.element_bytes, 'byte')}, drawn {grid.size[1]:,} to a row"
        if isinstance(grid, LikeGrid):
            shape, pitch = "", f"{len(grid.objects.names):,} objects of up to {max(grid.objects.sizes):,} bytes"
        elif isinstance(moves := layout.moves, Regrouping):
            pitch = f"Regrouped, and placed by its field {moves.parts[0].fields[0].name}"
            if len(moves.parts) == 1 and moves.parts[0].stride > moves.element_bytes:
                pitch = f"Elements are {moves.parts[0].stride:,} bytes apart"
        elif moves:
            pitch = "Rearranged in memory"
        shows_touches = self._is_filtered or self.selection
        caveat = side.caveat or (side.touch_caveat if shows_touches else "")
        basis = f"from the {caveat}" if caveat.startswith("first") else caveat
        return Heading((self.array + shape,), ("; ".join(filter(None, [pitch, basis])), basis or pitch))

    def _draw(self, side: ArraySide, rows: int, columns: int) -> None:
        grid, colours = side.grid, side.colours
        if colours.scale == "counts":
            pixels = MISS_COLOURS.take(count_index(reduced(colours.values, rows, columns), self._scale.most), axis=0)
        elif colours.scale == "classes":
            pixels = self._scale.legend.pixels(np.maximum(reduced(colours.values, rows, columns), -1))
        elif colours.scale == "groups":
            values = reduced(colours.values, rows, columns)
            pixels = _GROUP_TABLE[2 + np.where(values < 0, values, values % len(GROUP_COLOURS))]
        else:
            pixels = _range_colours(_sampled(colours.values, rows, columns), self._scale.places)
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

    def selection_at(self, point: QPointF) -> Selection:
        cell = self._cell_at(point)
        return self.side.bits.selection(self.side.words[cell]) if self.side and cell else NOTHING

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
        if self.hides_figures and colours.seen is not None:  # what follows from the address alone is no result
            return where
        figures = (f"{name}: {values[cell]:,}" for name, values in colours.figures.items())
        return "; ".join([where, *figures])


def _key_entries(shown: ArrayMap, sides: Sequence[ArraySide], scale: ArrayScale) -> list[str]:
    """Returns the HTML that says what the colours of these sides mean."""
    colours, only = sides[-1].colours, shown.key.filter
    unit, (rows, columns) = html.escape(colours.unit), sides[-1].grid.block
    if colours.scale == "classes":
        used = {place for side in sides for place in np.unique(side.colours.values).tolist() if place >= 0}
        entries = ["most often touched by:", *scale.legend.entries(used)] if used else []
    elif colours.scale == "groups":
        entries = [key_entry(swatches(GROUP_COLOURS[:4]), f"a run of one colour is one {unit}")]
    elif colours.scale == "counts":
        what = "each element" if rows == columns == 1 else f"{rows:,} × {columns:,} elements together"
        entries = [f"{unit} of {what}"]
    else:
        entries = [f"each element's {unit}"]
    if shown.colouring == MERGES:
        entries.append(key_entry(SCALAR_COLOUR, "not merged"))
    if only:
        entries.append(key_entry("□", f"not touched by {html.escape(only)} accesses"))
    elif colours.scale == "classes" or shown.colouring == MERGES:
        entries.append(key_entry("□", "not touched"))
    if any(side.grid.size != side.grid.used for side in sides):
        entries.append(key_entry("▨", "padding"))
    if rows * columns > 1 and colours.scale != "counts":
        which = "the first of" if colours.seen is None else "all of"
        entries.append(f"(a cell shows {which} {rows:,} × {columns:,} elements)")
    return entries


class ArrayFigure(MapFigure[ArrayPanel]):
    """Shows the sides over one key, or a sentence on why there is no map."""

    def __init__(self) -> None:
        super().__init__(ArrayPanel, "Map of an array")

    def show_map(self, scene: Scene, compared: Sequence[Scene]) -> None:
        shown: ArrayMap | None = scene.data
        absence = shown.absence if shown else "There is no array to show."
        is_ahead = self.is_ahead_of(scene.view.array_region)
        self.show_sides(scene.side_names, hides_figures=scene.hides_figures)
        for panel in self.panels:
            panel.side = None
            panel.show_absence(absence)
        if shown is None or absence:
            self.across, self.up = AxisView(), AxisView()
            self.key.show_words([])
            return
        scale, (rows, length) = ArrayScale.of(shown, compared), shown.size
        for side, panel in self.shown.items():
            panel.show_side(shown, scene.side_data[side], scale)
        view = (self.up.start, self.up.length, self.across.start, self.across.length) if is_ahead else shown.region
        self.up = AxisView(view[0], view[1], rows, _FEWEST_IN_VIEW, rows)
        self.across = AxisView(view[2], view[3], length, _FEWEST_IN_VIEW, length)
        self._show_key(scene, scale)
        self.show_view()

    def _show_key(self, scene: Scene, scale: ArrayScale) -> None:
        sides: list[ArraySide] = list(scene.side_data.values())
        kind, wordings = sides[0].colours.scale, ever_fewer(_key_entries(scene.data, sides, scale))
        if kind == "counts":
            self.key.show_counts(MISS_COLOURS, scale.most, wordings, hides_figures=scene.hides_figures)
        elif kind == "range":
            count = scale.places
            marks = dict.fromkeys([0, count - 1, *range(0, count - count // 8, max(count // 4, 1))])
            ticks = [((mark + 0.5) * 255 / count, f"{mark:,}") for mark in marks]
            self.key.show_bar(_range_colours(np.arange(256) * count // 256, count), ticks, wordings)
        else:
            self.key.show_words(wordings)

    def region(self) -> AskedRegion:
        return *self.up.rounded, *self.across.rounded
