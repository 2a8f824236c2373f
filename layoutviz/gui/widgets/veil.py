"""Marks what a view shows as out of date."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from layoutviz.gui.widgets.controls import NO_MARGINS, column_of
from layoutviz.gui.widgets.palette import WARNING_INK, WARNING_PAPER
from layoutviz.gui.widgets.theme import InkLabel, shade

WORKING = "Out of date: working on the latest change…"
_OPACITY = 185  # of 255
FORGOTTEN = object()  # a state that equals no other


class Veil(QWidget):
    """Fades a view, and says that it is out of date, while it shows a result for anything but the present state.

    The view calls `holds_for` when it takes in a result, and `follow` whenever the state changes. A state is any value
    that can be compared, usually the settings. The mouse still reaches the view.
    """

    def __init__(self, view: QWidget, reason: str = WORKING) -> None:
        super().__init__(view)
        self._view, self._usual_reason = view, reason
        self._shown: object = None  # the state that the view's result is for; None while it has none
        self._present: object = None
        self._label = InkLabel(ink=WARNING_INK, paper=WARNING_PAPER, bold=True)
        self._label.setContentsMargins(10, 4, 10, 4)
        column = column_of(margins=NO_MARGINS)
        column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        column.addWidget(self._label, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        view.installEventFilter(self)
        self.hide()

    @property
    def reason(self) -> str:
        """The text on the veil, which is empty while the view is up to date."""
        return "" if self.isHidden() else self._label.text()

    def holds_for(self, state: object) -> None:
        """Notes the state that the view's new result is for. None means that it has no result."""
        self._shown = state
        self.follow(self._present)

    def follow(self, state: object) -> None:
        """Notes the present state, and covers the view if its result is for another."""
        self._present = state
        self.cover("" if self._shown in (None, state) else self._usual_reason)

    def forget(self) -> None:
        """Makes the result count as out of date at the next `follow`, even for an equal state: a file has changed."""
        if self._shown is not None:
            self._shown = FORGOTTEN

    def cover(self, reason: str) -> None:
        """Shows the veil with this text. An empty text lifts it."""
        self._label.setText(reason)
        self.setVisible(bool(reason))
        if reason:
            self.setGeometry(self._view.rect())
            self.raise_()

    def eventFilter(self, view: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(view, QWidget):
            self.setGeometry(view.rect())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = shade("#ffffff")
        colour.setAlpha(_OPACITY)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour)
