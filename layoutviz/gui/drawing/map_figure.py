"""A pair of heatmaps that zoom and pan together, by mouse or keys, and ask for the part that is then in view."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.study.accesses.selection import NOTHING, Selection

Asked = tuple[int, ...] | None  # as the viewpoint holds it
GESTURES = "Wheel or + and −: zoom. Drag or arrows: pan. Double click or 0: reset. Click or Enter: pick the accesses."
_REST_MILLISECONDS = 120
_WHEEL_NOTCH, _NOTCH_ZOOM, _KEY_ZOOM, _KEY_PAN = 120, 0.7, 0.5, 0.25
_Key = Qt.Key
_PANS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Down: (0, -1), _Key.Key_Up: (0, 1)}
_ZOOMS = {_Key.Key_Plus: _KEY_ZOOM, _Key.Key_Equal: _KEY_ZOOM, _Key.Key_Minus: 1 / _KEY_ZOOM}


@dataclass
class Extent:
    """The part of an axis that is in view, and what it may be."""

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
        """The first whole unit, and how many."""
        return round(self.start), max(round(self.length), 1)

    def zoom(self, factor: float, anchor: float) -> None:
        """`anchor` is the share of the view that lies before the point which stays put."""
        length = min(max(self.length * factor, self.shortest), self.longest, self.total)
        self.start, self.length = self.start + anchor * (self.length - length), length
        self.pan(0)

    def pan(self, share: float) -> None:
        self.start = max(min(self.start + share * self.length, self.total - self.length), 0)


class MapFigure(Figure):
    region_asked = Signal(object)
    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.across, self.up = Extent(), Extent()
        self.boxes: list[Any] = []  # the maps' view boxes
        self.selection = self._before_click = NOTHING
        self._asked: list[Asked] = []  # whose answers are still to come
        self._pressed: QPointF | None = None
        self._dragged: Any = None  # the box, once the mouse has moved
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._ask_for_view)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(name)
        self.setAccessibleDescription(GESTURES)

    def region(self) -> Asked:
        raise NotImplementedError

    def show_view(self) -> None:
        """Follows `across` and `up` with the cells at hand."""
        raise NotImplementedError

    def clicked(self, position: QPointF) -> None:
        raise NotImplementedError

    def is_ahead_of(self, answered: Asked) -> bool:
        """Whether the user has moved on since this region was asked for, so that the view must not go back to it."""
        is_outdated = answered in self._asked[:-1] and answered != self._asked[-1]
        if not is_outdated:
            self._asked = []
        return is_outdated or self._rest.isActive() or self._dragged is not None

    def ask(self, region: Asked) -> None:
        self._rest.stop()
        self._asked.append(region)
        self.region_asked.emit(region)

    def _ask_for_view(self) -> None:
        self.ask(self.region())

    def _move(self, pans: tuple[float, float] = (0, 0), zooms: tuple[float, float] = (1, 1), *anchors: float) -> None:
        old = self.across.ends, self.up.ends
        for extent, share, factor, anchor in zip(
            (self.across, self.up), pans, zooms, anchors or (0.5, 0.5), strict=True
        ):
            if factor != 1:
                extent.zoom(factor, anchor)
            extent.pan(share)
        if (self.across.ends, self.up.ends) != old:
            self.show_view()
            self._rest.start()

    def _in_scene(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        position: QPointF = self.mapToScene(event.position().toPoint())
        return position

    def _box_at(self, position: QPointF) -> Any:
        return next((box for box in self.boxes if box.isVisible() and box.sceneBoundingRect().contains(position)), None)

    @staticmethod
    def _shares(box: Any, position: QPointF) -> tuple[float, float]:
        area = box.mapRectToScene(box.rect())
        down = (position.y() - area.top()) / area.height()
        return (position.x() - area.left()) / area.width(), down if box.yInverted() else 1 - down

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (box := self._box_at(position := self._in_scene(event))) is not None:
            factor = _NOTCH_ZOOM ** ((event.angleDelta().y() or event.angleDelta().x()) / _WHEEL_NOTCH)
            self._move((0, 0), self._one_way(factor, event.modifiers()), *self._shares(box, position))

    @staticmethod
    def _one_way(factor: float, held: Qt.KeyboardModifier) -> tuple[float, float]:
        keys = Qt.KeyboardModifier
        return 1 if held & keys.ShiftModifier else factor, 1 if held & keys.ControlModifier else factor

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._in_scene(event) if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = self._in_scene(event)
        if self._pressed is None:
            super().mouseMoveEvent(event)
            return
        if (
            self._dragged is None
            and (position - self._pressed).manhattanLength() > QApplication.startDragDistance() / 2
        ):
            self._dragged = self._box_at(self._pressed)
        if self._dragged is not None:
            old, new = (self._shares(self._dragged, own) for own in (self._pressed, position))
            self._pressed = position
            self._move((old[0] - new[0], old[1] - new[1]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, was_drag, self._pressed, self._dragged = self._pressed, self._dragged is not None, None, None
        if pressed is not None and not was_drag:
            self._before_click = self.selection
            self.clicked(pressed)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._box_at(self._in_scene(event)) is not None:
            if self.selection != self._before_click:  # its first half picked something
                self.picked.emit(self._before_click)
            self.ask(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if key in _PANS:
            across, up = _PANS[key]
            self._move((across * _KEY_PAN, up * (-_KEY_PAN if self.boxes[0].yInverted() else _KEY_PAN)))
        elif key in _ZOOMS:
            self._move((0, 0), (_ZOOMS[key], _ZOOMS[key]))
        elif key in (_Key.Key_Home, _Key.Key_End):
            self._move((self.across.total * (1 if key == _Key.Key_End else -1), 0))
        elif key == _Key.Key_0:
            self.ask(None)
        elif key in (_Key.Key_Return, _Key.Key_Enter) and self.boxes[0].isVisible():
            self.clicked(self.boxes[0].sceneBoundingRect().center())
        else:
            event.ignore()

    def highlight(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.show_view()
