"""The pyqtgraph parts that the figures share."""

from __future__ import annotations

import html
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

# isort: split
import pyqtgraph as pg  # after PySide6: it takes the binding that is already imported

from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.gui.widgets.theme import TurnedOver, theme
from layoutviz.study.accesses.selection import Selection

__all__ = [
    "FAINT_INK",
    "INK",
    "Caption",
    "Figure",
    "add_bare_plot",
    "add_bars",
    "add_plot",
    "change_ink",
    "pg",
]
INK, FAINT_INK = "#1c2128", "#57606a"
_ROOMY_WIDTH, _LEAST_SHARE, _LEAST_CAPTION = 820, 0.8, 0.65
_LARGE_WIDTH, _LARGE_HEIGHT, _MOST_GROWTH = 1200, 560, 1.5
_WIDEST_TICK_SHARE = 0.4  # of an axis; rounded up, a step then still leaves a second tick on it
pg.setConfigOptions(imageAxisOrder="row-major", background="w", foreground=INK)


def change_ink(old: int, new: int) -> str:
    """Returns the colour for a figure of which less is better."""
    if new == old:
        return INK
    return BETTER if new < old else WORSE


class CountAxis(pg.AxisItem):  # type: ignore[misc]
    """An axis of whole numbers, with thousands separators."""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=4)
        self.is_binary = False
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, hideOverlappingLabels=24 if orientation == "bottom" else False)

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        per_tick = 40 if self.orientation == "left" else 24 + 11 * len(f"{abs(maxVal):,.0f}")
        share = min(per_tick / max(size, 1), _WIDEST_TICK_SHARE)
        wanted = max((maxVal - minVal) * share, 1)
        if self.is_binary:  # sets come in powers of two
            return [(1 << (int(wanted) - 1).bit_length(), 0)]
        decade = 10 ** (len(str(int(wanted))) - 1)
        return [(next(step * decade for step in (1, 2, 5, 10) if step * decade >= wanted), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:,.0f}" for value in values]


class Figure(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """The part of a page that is drawn, and that can be saved as an image.

    Its items are made once and updated in place, because collecting pyqtgraph's views can crash.
    """

    hovered = Signal(str)  # for the status bar
    picked = Signal(object)  # what a click has picked; in a picture, a selection of accesses

    def __init__(self) -> None:
        self._roomy_width = _ROOMY_WIDTH  # pyqtgraph's constructor already resizes
        super().__init__()
        self.ci.setContentsMargins(6, 2, 10, 2)
        self.ci.setSpacing(2)
        TurnedOver(self)
        theme.changed.connect(self._rescale)
        self.scene().sigMouseMoved.connect(self.on_hover)
        self.scene().sigMouseClicked.connect(self._take_click)

    def on_hover(self, position: QPointF) -> None:
        """Is called with the pointer's position in the scene, and may emit `hovered`."""

    def on_click(self, position: QPointF) -> None:
        """Is called with a click's position in the scene, and may emit `picked`."""

    def highlight(self, selection: Selection) -> None:
        """Fades what does not belong to the selected accesses. An empty selection fades nothing."""

    def in_scene(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        position: QPointF = self.mapToScene(event.position().toPoint())
        return position

    def set_roomy_width(self, pixels: int) -> None:
        """Says from which width the figure has room enough to be drawn at its full size."""
        self._roomy_width = pixels
        self._rescale()

    def _take_click(self, event: Any) -> None:
        self.on_click(event.scenePos())

    def _rescale(self) -> None:
        self.resizeEvent(None)

    def resizeEvent(self, event: object) -> None:
        """Magnifies the scene for large type or a large screen, and reduces it somewhat where the figure is narrow."""
        if not self.closed:
            zoom = min(max(self.width() / self._roomy_width, _LEAST_SHARE * theme.zoom), theme.zoom)
            growth = min(self.width() / _LARGE_WIDTH, self.height() / _LARGE_HEIGHT, _MOST_GROWTH)
            if growth > 1:
                zoom = max(zoom, growth)
            self.range = QRectF(0, 0, self.width() / zoom, self.height() / zoom)
            self.autoPixelRange = zoom == 1
            pg.GraphicsView.setRange(self, self.range, padding=0, disableAutoPixel=False)


def add_bare_plot(layout: Any, row: int, column: int, **options: Any) -> Any:
    """Adds a plot that ignores the mouse, and has no buttons and no menu."""
    plot = layout.addPlot(row, column, enableMenu=False, **options)
    plot.ctrlMenu.setParent(layout.getViewWidget(), Qt.WindowType.Popup)  # it is made all the same, and would leak
    plot.hideButtons()
    plot.setMouseEnabled(False, False)
    return plot


def add_plot(layout: Any, row: int, column: int) -> Any:
    """Adds a plot of whole numbers, which shows exactly the range that it is given."""
    plot = add_bare_plot(layout, row, column, axisItems={side: CountAxis(side) for side in ("left", "bottom")})
    plot.vb.setDefaultPadding(0)
    plot.vb.disableAutoRange()
    return plot


def add_bars(plot: Any, **style: Any) -> Any:
    """Adds a set of rectangles, which are then given by its `setOpts`."""
    bars = pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0], **style)
    plot.addItem(bars)
    return bars


class Caption(pg.LabelItem):  # type: ignore[misc]
    """A line of text that never widens its column. It shrinks a little to fit."""

    def __init__(self) -> None:
        super().__init__("", justify="left")

    def show_text(self, text: str, lead: str = "") -> None:
        """Shows plain text after a bold `lead`. `setText` takes HTML."""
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
