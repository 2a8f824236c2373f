"""Says what is picked, and clears it."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from layoutviz.gui.code.code_gutter import PICKED
from layoutviz.gui.code.search_bar import is_escape
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.elided_label import ElidedLabel

_HINT = "Click a cell, a line of code or a row to pick its accesses in every view."


class PickedBar(QWidget):
    """It keeps its line while nothing is picked, so that a click moves no picture."""

    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.hint, self.words = ElidedLabel(_HINT, FAINT_INK, size=0.9), ElidedLabel(paper=PICKED, size=0.9)
        self.words.setContentsMargins(4, 0, 4, 0)
        self.button = QToolButton()
        self.button.setText("Clear (Esc)")
        self.button.setAccessibleName("Clear the selection")
        self.button.setAutoRaise(True)
        self.button.clicked.connect(self.cleared)
        self.button.setSizePolicy(self.button.sizePolicy().horizontalPolicy(), self.button.sizePolicy().Policy.Ignored)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 1, 0, 1)
        row.setSpacing(4)
        for part in (self.hint, self.words, self.button):
            row.addWidget(part)
        row.addStretch(1)
        self.say("")

    def say(self, words: str) -> None:
        self.words.setText(f"Picked: {words}" if words else "")
        self.hint.setVisible(not words)
        for part in (self.words, self.button):
            part.setVisible(bool(words))

    def set_hinting(self, is_hinting: bool) -> None:
        self.hint.setText(_HINT if is_hinting else " ")

    def showEvent(self, _: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """An Escape that no widget of the window wanted. It goes before the window's own shortcut."""
        if not (is_escape(event) and self.words.isVisible()):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.cleared.emit()
        event.accept()
        return True
