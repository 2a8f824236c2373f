"""The array map: an array's elements as a grid, before and after, with its padding hatched."""

from __future__ import annotations

import html
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor

from layoutviz.engine.arrays import Array
from layoutviz.gui.class_bar import class_legend
from layoutviz.gui.palette import CLASS_TABLE, GROUP_COLOURS, RANGE_COLOURS, SCALAR_COLOUR, swatches
from layoutviz.gui.plotting import FAINT_INK, INK, Caption, Figure, add_plot, pg
from layoutviz.study.array_map import ArrayMap, ArraySide, Grid
from layoutviz.units import counted

_GROUP_TABLE = np.array([QColor(name).getRgb() for name in ("white", SCALAR_COLOUR, *GROUP_COLOURS)], np.uint8)[:, :3]
_TICK_PIXELS = {"left": 20, "bottom": 44}


def _pixels(side: ArraySide) -> Array:
    values = side.colours.values
    if side.colours.scale == "groups":
        pixels: Array = _GROUP_TABLE[2 + np.where(values < 0, values, values % len(GROUP_COLOURS))]
    elif side.colours.scale == "classes":
        pixels = CLASS_TABLE[np.maximum(values, -1)]
    else:
        pixels = RANGE_COLOURS[values * len(RANGE_COLOURS) // side.colours.count]
    pixels[side.grid.is_padding | ~side.grid.exists] = 255
    if side.colours.hidden is not None:
        pixels[side.colours.hidden] = 255
    return pixels


def _axis_names(grid: Grid) -> tuple[str, str]:
    """Of the rows and of the columns."""
    axes = len(grid.layout.stored)
    if axes < 2:
        return "index of the row's first element", "index within the row"
    slow, fast = ("last", "first") if grid.layout.column_major else ("first", "last")
    return f"{slow} subscript{'s' * (axes > 2)}", f"{fast} subscript"


def _row_label(grid: Grid, row: int) -> str:
    indices = grid.subscripts(row, 0)
    if len(indices) > 1:
        indices = indices[1:] if grid.layout.column_major else indices[:-1]
    return ", ".join(map(str, indices))


class ArrayPanel:
    def __init__(self, layout: Any, column: int, name: str) -> None:
        self.name, self.title, self.array = name, Caption(), ""
        self.side: ArraySide | None = None
        layout.addItem(self.title, 0, column)
        layout.layout.setColumnStretchFactor(column, 1)
        self.plot = add_plot(layout, 1, column)
        self.plot.setMouseEnabled(False, False)
        self.plot.invertY(True)
        self.plot.vb.setBorder(pg.mkPen(FAINT_INK))
        self.image = pg.ImageItem(levels=(0, 255))
        hatch = QBrush(QColor(INK), Qt.BrushStyle.BDiagPattern)
        self.pads = pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0], pen=pg.mkPen(None), brush=hatch)
        self.lines = pg.PlotCurveItem(pen=pg.mkPen(255, 255, 255, 110), connect="pairs")
        self.cut = pg.InfiniteLine(pen=pg.mkPen(INK, width=2, style=Qt.PenStyle.DashLine))
        for item in (self.image, self.lines, self.pads, self.cut):
            self.plot.addItem(item)
        self.plot.vb.sigResized.connect(self._label_axes)

    def show(self, array: str, side: ArraySide, columns: int) -> None:
        self.array, self.side, grid = array, side, side.grid
        height, width = grid.address.shape
        shape = "".join(f"[{extent}]" for extent in grid.layout.shape)
        rows = f"{height} of {counted(grid.row_count, 'row')}" if height < grid.row_count else ""
        pitch = f"{grid.row_length * grid.layout.element_bytes:,} B a row" * (len(grid.layout.stored) > 1)
        self.title.show_text("; ".join(filter(None, [array + shape, pitch, rows, side.colours.caveat])), self.name)
        self.image.setImage(_pixels(side), autoLevels=False)
        self.image.setRect(QRectF(0, 0, width, height))
        across = [point for row in range(1, height) for point in ((0, row), (width, row))]
        down = [point for column in range(width + 1) for point in ((column, 0), (column, height))]
        self.lines.setData(*np.array(across + down, float).T)
        padded = np.flatnonzero(grid.is_padding.any(axis=1))  # a row's padding is all of it, or its end
        self.pads.setVisible(bool(len(padded)))
        if len(padded):
            starts = grid.is_padding[padded].argmax(axis=1)
            self.pads.setOpts(x0=starts, width=width - starts, y0=padded, height=1)
        jumps = np.flatnonzero(np.diff(grid.columns) > 1)
        self.cut.setVisible(bool(len(jumps)))
        self.cut.setPos(int(jumps[0]) + 1 if len(jumps) else 0)
        for axis, text in zip(("left", "bottom"), _axis_names(grid), strict=True):
            self.plot.setLabel(axis, text)
        self.plot.setRange(xRange=(0, columns), yRange=(0, height))
        self._label_axes()

    def _label_axes(self) -> None:
        if self.side is None:
            return
        grid, box = self.side.grid, self.plot.vb

        def every(axis: str, pixels: float, cells: float) -> int:
            return 1 << int(_TICK_PIXELS[axis] * cells / max(pixels, 1)).bit_length()

        rows = range(0, len(grid.rows), every("left", box.height(), len(grid.rows)))
        ticks = [(row + 0.5, _row_label(grid, row)) for row in rows]
        self.plot.getAxis("left").setTicks([ticks])
        self.plot.getAxis("left").setWidth(34 + 8 * max(len(text) for _, text in ticks))
        columns = range(0, len(grid.columns), every("bottom", box.width(), box.viewRange()[0][1]))
        self.plot.getAxis("bottom").setTicks([[(at + 0.5, str(grid.columns[at])) for at in columns]])

    def describe(self, point: QPointF) -> str:
        if self.side is None:
            return ""
        grid, at = self.side.grid, (int(point.y()), int(point.x()))
        if not (0 <= at[0] < len(grid.rows) and 0 <= at[1] < len(grid.columns) and grid.exists[at]):
            return ""
        element = self.array + "".join(f"[{index}]" for index in grid.subscripts(*at))
        figures = "; ".join(f"{name}: {figure[at]:,}" for name, figure in self.side.colours.figures.items())
        where = f"{grid.layout.element_bytes:,} B at {int(grid.address[at]) % (1 << 64):#x}"
        return f"{self.name}: {element}{' (padding)' * bool(grid.is_padding[at])}, {where}; {figures}"


def _key(shown: ArrayMap) -> list[str]:
    colours, only = shown.after.colours, shown.key.only
    untouched = "□ not touched" + f" by {html.escape(only or '')} accesses" * bool(only)
    if colours.scale == "classes":
        used = {at for side in (shown.before, shown.after) for at in np.unique(side.colours.values).tolist() if at >= 0}
        return [f"most often touched by: {class_legend(shown.key, used)}"] * bool(used) + [untouched]
    if colours.scale == "groups":
        groups = f"{swatches(GROUP_COLOURS[:4])} one run of colour, one vector access"
        return [groups, f"{swatches([SCALAR_COLOUR])} not merged", untouched]
    steps = RANGE_COLOURS[np.linspace(0, len(RANGE_COLOURS) - 1, min(colours.count, 12)).astype(int)]
    ramp = swatches(QColor(*step).name() for step in steps.tolist())
    return [f"{html.escape(colours.unit)} 0 {ramp} {colours.count - 1:,}", *[untouched] * bool(only)]


class ArrayFigure(Figure):
    def __init__(self) -> None:
        super().__init__()
        self.panels = [ArrayPanel(self.ci, 0, "Before"), ArrayPanel(self.ci, 1, "After")]
        self.ci.layout.setHorizontalSpacing(16)
        self.key = Caption()
        self.ci.addItem(self.key, 2, 0, colspan=2)
        self.scene().sigMouseMoved.connect(self._hover)

    def show_map(self, shown: ArrayMap | None) -> None:
        for panel in self.panels:
            panel.plot.setVisible(shown is not None)
        if shown is None:
            for panel in self.panels:
                panel.side = None
                panel.title.show_text("There is no array to show.", panel.name)
            self.key.setText("")
            return
        sides = shown.before, shown.after
        for panel, side in zip(self.panels, sides, strict=True):
            panel.show(shown.name, side, max(len(each.grid.columns) for each in sides))
        parts = _key(shown) + ["▨ padding"] * any(side.grid.is_padding.any() for side in sides)
        parts += ["┆ columns left out"] * any(panel.cut.isVisible() for panel in self.panels)
        self.key.setText(" &nbsp;&nbsp; ".join(parts))

    def _hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.plot.vb.sceneBoundingRect().contains(position):
                self.hovered.emit(panel.describe(panel.plot.vb.mapSceneToView(position)))
