"""What the heatmaps of sets and of arrays share: reducing cells to pixels, the colour key, zooming and panning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.plotting import FAINT_INK, Caption, Figure, PlotPanel, add_plot, pg
from layoutviz.gui.widgets.controls import timer_for
from layoutviz.gui.widgets.palette import count_index
from layoutviz.study.accesses.selection import NOTHING, Selection

AskedRegion = tuple[int, ...] | None  # as the viewpoint holds it; None is the region that the map opens with
Ends = tuple[float, float]
GESTURES = "Wheel or + and −: zoom. Drag or arrows: pan. Double click or 0: reset. Click or Enter: pick the accesses."
_BAR_WIDTH = 350
_VEIL_GREY, _KEPT_SHARE = 214, 0.14
_LEAST_TICK_DISTANCE = 44  # steps of the colour bar
_REST_MILLISECONDS = 120  # after the last movement, until the new region is asked for
_WHEEL_NOTCH, _NOTCH_ZOOM = 120, 0.7
_KEY_ZOOM, _KEY_PAN = 0.5, 0.25
_PANS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Down: (0, -1), Qt.Key.Key_Up: (0, 1)}
_ZOOMS = {Qt.Key.Key_Plus: _KEY_ZOOM, Qt.Key.Key_Equal: _KEY_ZOOM, Qt.Key.Key_Minus: 1 / _KEY_ZOOM}


def reduced(cells: Array, rows: int, columns: int) -> Array:
    """Reduces each block of `rows` by `columns` cells to its maximum, so that a single cell still shows."""
    if rows > 1:  # down the rows, `reduceat` is many times slower
        whole = len(cells) // rows * rows
        blocks = cells[:whole].reshape(whole // rows, rows, cells.shape[1]).max(axis=1)
        cells = np.concatenate([blocks, cells[whole:].max(axis=0, keepdims=True)]) if whole < len(cells) else blocks
    return np.maximum.reduceat(cells, np.arange(0, cells.shape[1], columns), axis=1) if columns > 1 else cells


def averaged(cells: Array, rows: int, columns: int) -> Array:
    """Reduces each block of cells to its mean, so that the blocks together show no more than the cells do."""
    means: Array = np.asarray(cells, np.float32)
    if rows > 1:  # as in `reduced`
        whole = len(means) // rows * rows
        blocks = means[:whole].reshape(whole // rows, rows, means.shape[1]).mean(axis=1)
        means = np.concatenate([blocks, means[whole:].mean(axis=0, keepdims=True)]) if whole < len(means) else blocks
    if columns > 1:
        starts = np.arange(0, means.shape[1], columns)
        means = np.add.reduceat(means, starts, axis=1) / np.diff(starts, append=means.shape[1]).astype(np.float32)
    return means


def faded(pixels: Array, is_picked: Array) -> Array:
    """Greys out the pixels that are not picked. Against that grey even a pale cell stands out."""
    veiled = (np.arange(256) * _KEPT_SHARE + _VEIL_GREY * (1 - _KEPT_SHARE)).astype(np.uint8)
    return np.where(is_picked[..., None], pixels, veiled.take(pixels))


class ColourKey:
    """A colour bar with a caption, or the caption alone."""

    def __init__(self, layout: Any) -> None:
        layout.setMaximumHeight(44)
        self.bar, self.caption = add_plot(layout, 0, 0), Caption()
        layout.addItem(self.caption, 0, 1)
        layout.layout.setColumnStretchFactor(1, 1)
        self.image = pg.ImageItem(levels=(0, 255))
        self.bar.addItem(self.image)
        self.bar.hideAxis("left")
        self.bar.setFixedHeight(36)
        self.bar.setRange(xRange=(-20, 280), yRange=(0, 1))

    def show_words(self, markup: str, *, with_bar: bool = False) -> None:
        self.bar.setVisible(with_bar)
        self.bar.setFixedWidth(_BAR_WIDTH if with_bar else 0)
        self.caption.setText(markup)

    def show_bar(self, colours: Array, ticks: list[tuple[float, str]], markup: str) -> None:
        """Shows a bar of 256 colours. Each tick is an index into them, and its label."""
        self.image.setImage(colours[None], autoLevels=False)
        self.bar.getAxis("bottom").setTicks([ticks])
        self.show_words(markup, with_bar=True)

    def show_counts(self, colours: Array, most: int, markup: str) -> None:
        """Shows the logarithmic scale of `count_index`, with ticks at powers of two."""
        if most < 2:
            self.show_bar(colours[count_index(np.arange(256) // 128, 1)], [(64, "0"), (192, "1")], markup)
            return
        marks = np.array([most, 0, 1, *(1 << shift for shift in range(1, most.bit_length()))])
        ticks: list[tuple[float, str]] = []
        for place, mark in zip(count_index(marks, most).tolist(), marks.tolist(), strict=True):
            if all(abs(place - other) >= _LEAST_TICK_DISTANCE for other, _ in ticks):
                ticks.append((place, f"{mark:,}"))
        self.show_bar(colours, ticks, markup)


@dataclass
class AxisView:
    """The part of an axis that is in view, and the limits of its zoom."""

    start: float = 0
    length: float = 1
    total: float = 1
    shortest: float = 1
    longest: float = 1

    @property
    def ends(self) -> tuple[float, float]:
        return self.start, self.start + self.length

    @property
    def rounded(self) -> tuple[int, int]:
        """Returns the start and the length in whole units."""
        return round(self.start), max(round(self.length), 1)

    def zoom(self, factor: float, anchor: float) -> None:
        """Multiplies the length by `factor`. `anchor` is the point that stays put, as a share of the view."""
        length = min(max(self.length * factor, self.shortest), self.longest, self.total)
        self.start, self.length = self.start + anchor * (self.length - length), length
        self.pan(0)

    def pan(self, share: float) -> None:
        self.start = max(min(self.start + share * self.length, self.total - self.length), 0)


class MapPanel(PlotPanel):
    """One side of a `MapFigure`. A subclass adds `image` and `notice` to the plot, below and above its items."""

    def __init__(self, layout: Any, column: int, name: str, **options: Any) -> None:
        super().__init__(layout, column, name, **options)
        self.selection = NOTHING
        self.image = pg.ImageItem(levels=(0, 255))
        self.notice = pg.TextItem(color=FAINT_INK, anchor=(0.5, 0.5), fill=pg.mkBrush(255, 255, 255, 215))
        self.painted_for: tuple[object, ...] = ()  # what the pixels depend on, so that a pan need not make them again

    def show_view(self, across: Ends, up: Ends, selection: Selection) -> None:
        self.selection = selection
        self.plot.setRange(xRange=across, yRange=up)
        self.notice.setPos(sum(across) / 2, sum(up) / 2)
        self.paint()

    def show_notice(self, text: str) -> None:
        """Says over the middle of the map why it is empty."""
        self.notice.setText(text)
        self.notice.setVisible(bool(text))

    def paint(self) -> None:
        """Turns the cells into pixels, for the present zoom, size and selection."""
        raise NotImplementedError

    def describe(self, point: QPointF) -> str:
        raise NotImplementedError

    def selection_at(self, point: QPointF) -> Selection | None:
        """Returns what a click there picks, or None if no map is shown."""
        raise NotImplementedError


class MapFigure(Figure):
    """Two heatmaps that zoom and pan together, by mouse or keys.

    A movement first stretches the cells at hand. Once it stops, the figure asks for the region that is then in view.
    """

    region_asked = Signal(object)
    panels: Sequence[MapPanel]

    def __init__(self, name: str) -> None:
        super().__init__()
        self.across, self.up = AxisView(), AxisView()
        self.selection = self._before_click = NOTHING
        self._asked: list[AskedRegion] = []  # whose answers are still to come
        self._pressed: QPointF | None = None
        self._dragged: Any = None  # the view box, once the mouse has moved
        self._rest = timer_for(self, self._ask_for_view, _REST_MILLISECONDS, once=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(name)
        self.setAccessibleDescription(GESTURES)

    @property
    def boxes(self) -> list[Any]:
        return [panel.plot.vb for panel in self.panels]

    def region(self) -> AskedRegion:
        """Returns `across` and `up` in the form that the viewpoint holds."""
        raise NotImplementedError

    def show_view(self) -> None:
        """Shows the range of `across` and `up` with the cells at hand."""
        for panel in self.panels:
            panel.show_view(self.across.ends, self.up.ends, self.selection)

    def on_hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if (point := panel.point_at(position)) is not None:
                self.hovered.emit(panel.describe(point))

    def on_click(self, position: QPointF) -> None:
        for panel in self.panels:
            point = panel.point_at(position)
            if point is not None and (selection := panel.selection_at(point)) is not None:
                self.picked.emit(selection)

    def is_ahead_of(self, answered: AskedRegion) -> bool:
        """Says whether the user has moved on since asking for this region, so that the view must not go back to it."""
        is_outdated = answered in self._asked[:-1] and answered != self._asked[-1]
        if not is_outdated:
            self._asked = []
        return is_outdated or self._rest.isActive() or self._dragged is not None

    def ask(self, region: AskedRegion) -> None:
        self._rest.stop()
        self._asked.append(region)
        self.region_asked.emit(region)

    def _ask_for_view(self) -> None:
        self.ask(self.region())

    def _move(self, *, pans: Ends = (0, 0), zooms: Ends = (1, 1), anchors: Ends = (0.5, 0.5)) -> None:
        """Each argument has a value for `across` and one for `up`."""
        old = self.across.ends, self.up.ends
        for axis, share, factor, anchor in zip((self.across, self.up), pans, zooms, anchors, strict=True):
            if factor != 1:
                axis.zoom(factor, anchor)
            axis.pan(share)
        if (self.across.ends, self.up.ends) != old:
            self.show_view()
            self._rest.start()

    def _box_at(self, position: QPointF) -> Any:
        return next((box for box in self.boxes if box.isVisible() and box.sceneBoundingRect().contains(position)), None)

    @staticmethod
    def _shares(box: Any, position: QPointF) -> tuple[float, float]:
        """Returns how far along each axis of a box a position lies, from 0 to 1."""
        area = box.mapRectToScene(box.rect())
        down = (position.y() - area.top()) / area.height()
        return (position.x() - area.left()) / area.width(), down if box.yInverted() else 1 - down

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zooms about the pointer: with Shift only vertically, and with Ctrl only horizontally."""
        position = self.in_scene(event)
        if (box := self._box_at(position)) is not None:
            factor = _NOTCH_ZOOM ** ((event.angleDelta().y() or event.angleDelta().x()) / _WHEEL_NOTCH)
            across = 1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else factor
            up = 1 if event.modifiers() & Qt.KeyboardModifier.ControlModifier else factor
            self._move(zooms=(across, up), anchors=self._shares(box, position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.in_scene(event) if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = self.in_scene(event)
        if self._pressed is None:
            super().mouseMoveEvent(event)
            return
        if (
            self._dragged is None
            and (position - self._pressed).manhattanLength() > QApplication.startDragDistance() / 2
        ):
            self._dragged = self._box_at(self._pressed)
        if self._dragged is not None:
            old, new = self._shares(self._dragged, self._pressed), self._shares(self._dragged, position)
            self._pressed = position
            self._move(pans=(old[0] - new[0], old[1] - new[1]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, was_drag = self._pressed, self._dragged is not None
        self._pressed = self._dragged = None
        if pressed is not None and not was_drag:
            self._before_click = self.selection
            self.on_click(pressed)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._box_at(self.in_scene(event)) is not None:
            if self.selection != self._before_click:  # undo what its first click picked
                self.picked.emit(self._before_click)
            self.ask(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _PANS:
            across, up = _PANS[key]
            self._move(pans=(across * _KEY_PAN, up * (-_KEY_PAN if self.boxes[0].yInverted() else _KEY_PAN)))
        elif key in _ZOOMS:
            self._move(zooms=(_ZOOMS[key], _ZOOMS[key]))
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._move(pans=(self.across.total * (1 if key == Qt.Key.Key_End else -1), 0))
        elif key == Qt.Key.Key_0:
            self.ask(None)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.boxes[0].isVisible():
            self.on_click(self.boxes[0].sceneBoundingRect().center())
        else:
            event.ignore()

    def highlight(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.show_view()
