"""Draws a sweep's figures, as a curve or a map."""

from __future__ import annotations

import html
import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, Qt

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.plotting import FAINT_INK, Caption, Figure, add_plot, pg
from layoutviz.gui.widgets.palette import GROUP_COLOURS
from layoutviz.study.sweep import Value

_MOST_TICKS = 12
_RING = GROUP_COLOURS[5]


def describe_point(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _ticks(values: list[Value]) -> list[list[tuple[int, str]]]:
    ticks = [(position, str(value)) for position, value in enumerate(values)]
    return [ticks[:: math.ceil(len(values) / _MOST_TICKS)]]


class SweepFigure(Figure):
    """A curve over one setting, or a map over two. The values are evenly spaced, whatever they are.

    A click sends `picked` with each setting's value.
    """

    def __init__(self) -> None:
        super().__init__()
        self.caption = Caption()
        self.ci.addItem(self.caption, 0, 0)
        self.plot = add_plot(self.ci, 1, 0)
        self.plot.vb.setBorder(pg.mkPen(FAINT_INK))
        self.plot.getAxis("left").setWidth(110)
        blue = GROUP_COLOURS[0]
        self.curve = self.plot.plot(
            pen=pg.mkPen(blue, width=2), symbol="o", symbolSize=7, symbolBrush=blue, symbolPen=None, connect="finite"
        )
        self.image = pg.ImageItem()
        self.plot.addItem(self.image)
        self.ring = pg.ScatterPlotItem(size=16, pen=pg.mkPen(_RING, width=2), brush=None)
        self.plot.addItem(self.ring)
        self.bar = pg.ColorBarItem(colorMap="viridis", interactive=False, width=14, colorMapMenu=False)
        self.bar.setMenuEnabled(False)
        self.bar.ctrlMenu.setParent(self, Qt.WindowType.Popup)  # so that it goes with the figure
        self.bar.getAxis("bottom").setHeight(40)
        self.bar.setImageItem(self.image)
        self.ci.addItem(self.bar, 1, 1)
        self._axes: dict[str, list[Value]] = {}
        self._figures: Array = np.zeros((1, 0))
        self._name = ""
        self.show_sweep({}, self._figures, "")

    def show_sweep(self, axes: dict[str, list[Value]], figures: Array, name: str) -> None:
        """Draws the figures, which have a row for each value of the second setting, and NaN where none is known."""
        self._axes, self._figures, self._name = axes, figures, name
        finite, is_map = figures[np.isfinite(figures)], len(axes) == 2
        self.plot.setVisible(bool(axes))
        self.ring.clear()
        self.curve.setVisible(not is_map and finite.size > 0)
        for item in (self.image, self.bar):
            item.setVisible(is_map and finite.size > 0)
        if not axes:
            self.caption.show_text("Choose what to vary, and press Run.")
            return
        self.caption.show_text("with the passes in use. Click a point to apply it.", name)
        names, values = list(axes), list(axes.values())
        self.plot.setLabel("bottom", html.escape(names[0]))
        self.plot.setLabel("left", html.escape(names[1]) if is_map else name)
        self.plot.getAxis("bottom").setTicks(_ticks(values[0]))
        self.plot.getAxis("left").setTicks(_ticks(values[1]) if is_map else None)
        (rows, columns), top = figures.shape, max(finite.max(initial=0), 1)
        self.plot.setRange(xRange=(-0.5, columns - 0.5), yRange=(-0.5, rows - 0.5) if is_map else (0, 1.08 * top))
        if is_map and finite.size:
            self.image.setImage(figures, autoLevels=False)
            self.image.setRect(-0.5, -0.5, columns, rows)
            low = min(finite.min(), top * 0.99)
            self.bar.setLevels((low, top))
            self.bar.axis.setTicks([[(level, f"{level:,.0f}") for level in np.linspace(low, top, 4)]])
            self.bar.axis.setStyle(hideOverlappingLabels=False)
            self.bar.axis.setWidth(14 + 9 * len(f"{top:,.0f}"))
        elif finite.size:
            self.curve.setData(np.arange(columns), figures[0])

    def ring_present(self, present: Mapping[str, str]) -> None:
        """Draws a ring round the point that has the present values of the settings, if it is among those drawn."""
        texts = {name: list(map(str, values)) for name, values in self._axes.items()}
        if not texts or any(present.get(name) not in values for name, values in texts.items()):
            return
        column, *rows = (values.index(present[name]) for name, values in texts.items())
        height = rows[0] if rows else self._figures[0, column]
        if np.isfinite(height):
            self.ring.setData([column], [height])
            self.caption.show_text(
                "with the passes in use. Ringed: as it is now. Click a point to apply it.", self._name
            )

    def _point_at(self, position: QPointF) -> tuple[dict[str, Value], float] | None:
        """Returns the settings' values and the figure at the nearest point, or None outside the plot."""
        if not (self._axes and self.plot.vb.sceneBoundingRect().contains(position)):
            return None
        point, (rows, columns) = self.plot.vb.mapSceneToView(position), self._figures.shape
        row, column = min(max(round(point.y()), 0), rows - 1), min(max(round(point.x()), 0), columns - 1)
        values = {name: axis[index] for (name, axis), index in zip(self._axes.items(), (column, row), strict=False)}
        return values, float(self._figures[row, column])

    def on_hover(self, position: QPointF) -> None:
        if point := self._point_at(position):
            values, figure = point
            result = f"{self._name} {figure:,.0f}" if np.isfinite(figure) else "no result"
            self.hovered.emit(f"{describe_point(values)}: {result}")

    def on_click(self, position: QPointF) -> None:
        if point := self._point_at(position):
            self.picked.emit(point[0])
