"""A sweep as a curve, or over two settings as a map."""

from __future__ import annotations

import html
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.plotting import FAINT_INK, Caption, Figure, add_plot, pg
from layoutviz.gui.widgets.palette import GROUP_COLOURS
from layoutviz.study.sweep import Value

_MOST_TICKS = 12


def _ticks(values: list[Value]) -> list[list[tuple[int, str]]]:
    return [[(at, str(value)) for at, value in enumerate(values)][:: -(-len(values) // _MOST_TICKS)]]


class SweepFigure(Figure):
    picked = Signal(object)  # each setting's value

    def __init__(self) -> None:
        super().__init__()
        self.caption = Caption()
        self.ci.addItem(self.caption, 0, 0)
        self.plot = add_plot(self.ci, 1, 0)
        self.plot.setMouseEnabled(False, False)
        self.plot.vb.setBorder(pg.mkPen(FAINT_INK))
        self.plot.getAxis("left").setWidth(110)
        blue = GROUP_COLOURS[0]
        self.curve = self.plot.plot(
            pen=pg.mkPen(blue, width=2), symbol="o", symbolSize=7, symbolBrush=blue, symbolPen=None, connect="finite"
        )
        self.image = pg.ImageItem()
        self.plot.addItem(self.image)
        self.bar = pg.ColorBarItem(colorMap="viridis", interactive=False, width=14, colorMapMenu=False)
        self.bar.setMenuEnabled(False)
        self.bar.ctrlMenu.setParent(self, Qt.WindowType.Popup)  # so that it goes with the figure
        self.bar.getAxis("bottom").setHeight(40)
        self.bar.setImageItem(self.image)
        self.ci.addItem(self.bar, 1, 1)
        self._axes: dict[str, list[Value]] = {}
        self._figures: Array = np.zeros((1, 0))
        self._name = ""
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)
        self.show_sweep({}, self._figures, "")

    def show_sweep(self, axes: dict[str, list[Value]], figures: Array, name: str) -> None:
        """`figures` has a row for each value of the second setting, and NaN where there is no answer."""
        self._axes, self._figures, self._name = axes, figures, name
        known, is_map = figures[np.isfinite(figures)], len(axes) == 2
        self.plot.setVisible(bool(axes))
        self.curve.setVisible(not is_map and bool(len(known)))
        for item in (self.image, self.bar):
            item.setVisible(is_map and bool(len(known)))
        self.caption.show_text(
            "after the ticked passes. Click a point to apply it." if axes else "Choose what to vary, and press Run.",
            name * bool(axes),
        )
        if not axes:
            return
        (across, values), *second = axes.items()
        self.plot.setLabel("bottom", html.escape(across))
        self.plot.setLabel("left", html.escape(second[0][0]) if is_map else name)
        self.plot.getAxis("bottom").setTicks(_ticks(values))
        self.plot.getAxis("left").setTicks(_ticks(second[0][1]) if is_map else None)
        top = max(known.max(initial=0), 1)
        self.plot.setRange(
            xRange=(-0.5, len(values) - 0.5), yRange=(-0.5, len(figures) - 0.5) if is_map else (0, 1.08 * top)
        )
        if is_map and len(known):
            self.image.setImage(figures, autoLevels=False)
            self.image.setRect(-0.5, -0.5, len(values), len(figures))
            low = min(known.min(), top * 0.99)
            self.bar.setLevels((low, top))
            self.bar.axis.setTicks([[(level, f"{level:,.0f}") for level in np.linspace(low, top, 4)]])
            self.bar.axis.setStyle(hideOverlappingLabels=False)
            self.bar.axis.setWidth(14 + 9 * len(f"{top:,.0f}"))
        elif len(known):
            self.curve.setData(np.arange(len(values)), figures[0])

    def _point_at(self, position: QPointF) -> tuple[dict[str, Value], float] | None:
        if not (self._axes and self.plot.vb.sceneBoundingRect().contains(position)):
            return None
        point = self.plot.vb.mapSceneToView(position)
        row, column = (
            min(max(round(at), 0), size - 1)
            for at, size in zip((point.y(), point.x()), self._figures.shape, strict=True)
        )
        values = {name: listed[at] for (name, listed), at in zip(self._axes.items(), (column, row), strict=False)}
        return values, float(self._figures[row, column])

    def _hover(self, position: QPointF) -> None:
        if found := self._point_at(position):
            where = ", ".join(f"{name} = {value}" for name, value in found[0].items())
            self.hovered.emit(
                f"{where}: " + (f"{self._name} {found[1]:,.0f}" if np.isfinite(found[1]) else "no result")
            )

    def _click(self, event: Any) -> None:
        if found := self._point_at(event.scenePos()):
            self.picked.emit(found[0])
