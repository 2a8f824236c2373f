"""The step view's controls for a position. Positions outgrow Qt's integers, so these keep Python's."""

from __future__ import annotations

import re

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSlider, QToolButton

_NOTCHES = 1 << 20


def tool_button(text: str, name: str, keys: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setAccessibleName(name)
    button.setToolTip(f"{name} ({keys})")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


class Scrubber(QSlider):
    moved = Signal(object)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._last = 0
        self.setAccessibleName("Position in the run")
        self.setMinimumWidth(50)
        self.valueChanged.connect(self._move)

    def _move(self, notch: int) -> None:
        self.moved.emit(notch * self._last // max(self.maximum(), 1))

    def show_position(self, position: int, last: int) -> None:
        self._last = last
        with QSignalBlocker(self):
            self.setMaximum(min(last, _NOTCHES))
            self.setPageStep(max(self.maximum() // 20, 1))
            if not self.isSliderDown():
                self.setValue(-(-position * self.maximum() // max(last, 1)))


class PositionBox(QLineEdit):
    moved = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._position = self._last = 0
        self.setAccessibleName("Number of the access")
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setMaxLength(30)
        self.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        """What is no number is put back."""
        digits, was_edited = re.sub(r"[,_\s]", "", self.text()), self.isModified()
        self.setText(f"{self._position:,}")
        if was_edited and digits.isdecimal():
            self.moved.emit(int(digits))

    def show_position(self, position: int, last: int) -> None:
        self._position = position
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{max(last, 999):,}") + 16)
        self.setToolTip(f"The access's number, from 0 to {last:,}")
        if not self.isModified():
            self.setText(f"{position:,}")
