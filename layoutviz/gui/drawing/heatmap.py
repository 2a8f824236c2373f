"""What the heatmaps of sets and of arrays share: reducing cells to pixels, the colour key, zooming and panning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.canvas import UNUSED, Brushes, text_width
from layoutviz.gui.drawing.key import Key
from layoutviz.gui.drawing.plotting import FAINT_INK, pg
from layoutviz.gui.drawing.sides import PlotPanel, SidesFigure, Spot
from layoutviz.gui.widgets.controls import timer_for
from layoutviz.gui.widgets.palette import count_index
from layoutviz.study.accesses.selection import NOTHING, Selection

AskedRegion = tuple[int, ...] | None  # as the viewpoint holds it; None is the region that the map opens with
Ends = tuple[float, float]
GESTURES = "Wheel or + and −: zoom. Drag or arrows: pan. Double click or 0: reset. Click or Enter: pick the accesses."
_BAR_SHARE, _WIDEST_BAR = 0.36, 320  # of the key's width, and in pixels
_NOTICE_SHARE = 0.9  # of the map's width
_VEIL_GREY, _KEPT_SHARE = 214, 0.14
_TICK_PIXELS, _TICK_GAP = 11, 9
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


class ColourKey(Key):
    """A colour bar with words beside it, or the words alone."""

    def __init__(self) -> None:
        super().__init__()
        self._colours: Array | None = None
        self.ticks: list[tuple[float, str]] = []

    def show_words(self, wordings: Sequence[str]) -> None:
        self._colours, self.ticks = None, []
        self.show_wordings(*wordings)

    def show_bar(self, colours: Array, ticks: list[tuple[float, str]], wordings: Sequence[str]) -> None:
        """Shows a bar of 256 colours. Each tick is an index into them and its label; the earlier win a lack of room."""
        self._colours, self.ticks = colours, ticks
        self.show_wordings(*wordings)

    def show_counts(self, colours: Array, most: int, wordings: Sequence[str], *, hides_figures: bool) -> None:
        """Shows the logarithmic scale of `count_index`, with ticks at powers of two."""
        if hides_figures:
            self.show_bar(colours, [(0, "none"), (255, "most")], wordings)
        elif most < 2:
            self.show_bar(colours[count_index(np.arange(256) // 128, 1)], [(64, "0"), (192, "1")], wordings)
        else:
            marks = [most, 0, 1, *(1 << shift for shift in range(1, most.bit_length()))]
            places = count_index(np.array(marks), most).tolist()
            self.show_bar(colours, [(place, f"{mark:,}") for place, mark in zip(places, marks, strict=True)], wordings)

    @property
    def _bar(self) -> QRectF:
        return QRectF(4, 3, min(self.rect().width() * _BAR_SHARE, _WIDEST_BAR), 11)

    @property
    def text_area(self) -> QRectF:
        area = super().text_area
        if self._colours is not None:
            area.setLeft(self._bar.right() + 12)
        return area

    def draw(self, brushes: Brushes) -> None:
        super().draw(brushes)
        if self._colours is None:
            return
        bar, labels = self._bar, list[QRectF]()
        brushes.image(bar, self._colours[None])
        brushes.frame(bar, UNUSED)
        for place, words in self.ticks:
            x, width = bar.left() + bar.width() * place / 255, text_width(words, _TICK_PIXELS)
            left = min(max(x - width / 2, bar.left()), bar.right() - width)
            label = QRectF(left, bar.bottom() + 3, width, 13)
            if not any(label.adjusted(-_TICK_GAP, 0, _TICK_GAP, 0).intersects(other) for other in labels):
                labels.append(label)
                brushes.line(QPointF(x, bar.bottom()), QPointF(x, bar.bottom() + 3), FAINT_INK)
                brushes.fitting_text(label, [words], [_TICK_PIXELS])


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

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent, **options)
        self.image = pg.ImageItem(levels=(0, 255))
        self.notice = pg.TextItem(color=FAINT_INK, anchor=(0.5, 0.5), fill=pg.mkBrush(255, 255, 255, 215))
        self.painted_for: tuple[object, ...] = ()  # what the pixels depend on, so that a pan need not make them again
        self.plot.vb.sigResized.connect(self.make_pixels)
        self.plot.vb.sigResized.connect(self._wrap_notice)

    def show_view(self, across: Ends, up: Ends, selection: Selection) -> None:
        self.selection = selection
        self.plot.setRange(xRange=across, yRange=up)
        self.notice.setPos(sum(across) / 2, sum(up) / 2)
        self.make_pixels()

    def show_notice(self, text: str) -> None:
        """Says over the middle of the map why it is empty. That is a verdict, so a lesson may hide it."""
        self.notice.setText("" if self.hides_figures else text)
        self.notice.setVisible(bool(self.notice.toPlainText()))
        self._wrap_notice()

    def _wrap_notice(self) -> None:
        self.notice.setTextWidth(-1)  # as wide as its words
        if self.notice.textItem.boundingRect().width() > (room := _NOTICE_SHARE * self.plot.vb.width()):
            self.notice.setTextWidth(room)

    def make_pixels(self) -> None:
        """Turns the cells into pixels, for the present zoom, size and selection."""
        raise NotImplementedError

    def describe(self, point: QPointF) -> str:
        """Returns the words for a point in the plot's coordinates."""
        raise NotImplementedError

    def selection_at(self, point: QPointF) -> Selection:
        """Returns what a click there picks."""
        raise NotImplementedError

    def spot(self, point: QPointF) -> Spot | None:
        if self.absence or (inside := self.in_plot(point)) is None:
            return None
        return Spot(self.describe(inside), self.selection_at(inside))


Map = TypeVar("Map", bound=MapPanel)


class MapFigure(SidesFigure[Map]):
    """One heatmap, or two that zoom and pan together, by mouse or keys.

    A movement first stretches the cells at hand. Once it stops, the figure asks for the region that is then in view.
    """

    region_asked = Signal(object)
    key: ColourKey

    def __init__(self, make_panel: Callable[[Any], Map], name: str) -> None:
        super().__init__(make_panel, ColourKey())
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
        return [panel.plot.vb for panel in self.shown.values()]

    def region(self) -> AskedRegion:
        """Returns `across` and `up` in the form that the viewpoint holds."""
        raise NotImplementedError

    def show_view(self) -> None:
        """Shows the range of `across` and `up` with the cells at hand."""
        for panel in self.shown.values():
            panel.show_view(self.across.ends, self.up.ends, self.selection)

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
        return next((box for box in self.boxes if box.sceneBoundingRect().contains(position)), None)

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
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.on_click(self.boxes[0].sceneBoundingRect().center())
        else:
            event.ignore()

    def highlight(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.show_view()
