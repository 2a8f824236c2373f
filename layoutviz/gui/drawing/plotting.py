"""The pyqtgraph parts that the figures share."""

from __future__ import annotations

import html
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal

# isort: split
import pyqtgraph as pg  # after PySide6: it takes the binding that is already imported

from layoutviz.gui.widgets.theme import TurnedOver, theme

__all__ = ["FAINT_INK", "INK", "Caption", "Figure", "add_plot", "pg"]
INK, FAINT_INK = "#1c2128", "#57606a"
_ROOMY_WIDTH, _LEAST_SHARE, _LEAST_CAPTION = 820, 0.8, 0.65
pg.setConfigOptions(imageAxisOrder="row-major", background="w", foreground=INK)


class CountAxis(pg.AxisItem):  # type: ignore[misc]
    """Whole numbers with thousands separators."""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=4)
        self.is_binary = False
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, hideOverlappingLabels=24 if orientation == "bottom" else False)

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        per_tick = 40 if self.orientation == "left" else 24 + 11 * len(f"{abs(maxVal):,.0f}")
        wanted = max((maxVal - minVal) * per_tick / max(size, 1), 1)
        if self.is_binary:  # sets come in powers of two
            return [(1 << (int(wanted) - 1).bit_length(), 0)]
        decade = 10 ** (len(str(int(wanted))) - 1)
        return [(next(step * decade for step in (1, 2, 5, 10) if step * decade >= wanted), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:,.0f}" for value in values]


class Figure(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Its items are made once and updated in place: collecting pyqtgraph's views can crash."""

    hovered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.ci.setContentsMargins(6, 2, 10, 2)
        self.ci.setSpacing(2)
        self.addPlot = partial(_bare_plot, self.ci)
        TurnedOver(self)
        theme.changed.connect(self._rescale)

    def _rescale(self) -> None:
        self.resizeEvent(None)

    def resizeEvent(self, event: object) -> None:
        """The scene is magnified for large type, and somewhat reduced where the figure is narrow."""
        if not self.closed:
            zoom = min(max(self.width() / _ROOMY_WIDTH, _LEAST_SHARE * theme.zoom), theme.zoom)
            self.range = QRectF(0, 0, self.width() / zoom, self.height() / zoom)
            self.autoPixelRange = zoom == 1
            pg.GraphicsView.setRange(self, self.range, padding=0, disableAutoPixel=False)


def _bare_plot(layout: Any, *place: int, **options: Any) -> Any:
    plot = layout.addPlot(*place, **options | {"enableMenu": False})
    plot.ctrlMenu.setParent(layout.getViewWidget(), Qt.WindowType.Popup)  # it is made all the same, and would be left
    return plot


def add_plot(layout: Any, row: int, column: int, **spans: int) -> Any:
    plot = _bare_plot(layout, row, column, axisItems={side: CountAxis(side) for side in ("left", "bottom")}, **spans)
    plot.hideButtons()
    plot.vb.setDefaultPadding(0)
    plot.vb.disableAutoRange()
    return plot


class Caption(pg.LabelItem):  # type: ignore[misc]
    """Plain text that never widens its column. It shrinks a little to fit."""

    def __init__(self) -> None:
        super().__init__("", justify="left")

    def show_text(self, text: str, lead: str = "") -> None:
        self.setText(f"<b>{html.escape(lead)}</b> {html.escape(text)}")

    def resizeEvent(self, event: object) -> None:
        wanted = self.item.boundingRect().width()
        self.item.setScale(min(max(self.rect().width() / max(wanted, 1), _LEAST_CAPTION), 1))
        super().resizeEvent(event)

    def updateMin(self) -> None:
        height = self.item.boundingRect().height()
        self.setMinimumSize(0, height)
        self.setPreferredSize(0, height)
        self.setMaximumSize(1 << 16, height)
