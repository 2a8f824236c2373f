"""The step view's controls. Positions outgrow Qt's integers, so these keep Python's."""

from __future__ import annotations

import re

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QSlider, QToolButton, QWidget

from layoutviz.study.views.step.step import GOALS, SIDES

SPEEDS, _FIRST_SPEED = (1, 2, 5, 20, 100, 1000), 2  # accesses a second
_NOTCHES = 1 << 20


def _button(text: str, name: str, keys: str) -> QToolButton:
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


class StepBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.last = _button("|◀", "First access", "Home"), _button("▶|", "Last access", "End")
        self.back, self.forward = _button("◀", "Step back", "Left"), _button("▶", "Step on", "Right")
        self.play = _button("Play", "Play or pause", "Space")
        self.earlier = _button("◀◀", "Go to the previous", "Shift with M, C or P")
        self.later = _button("▶▶", "Go to the next", "M for a miss, C for a conflict miss, P for a picked access")
        self.slider, self.number = Scrubber(), PositionBox()
        self.speed, self.goal, self.side = QComboBox(), QComboBox(), QComboBox()
        for box, name, entries in (
            (self.speed, "Accesses a second (+ and -)", [f"{own}/s" for own in SPEEDS]),
            (self.goal, "What to go to", [own.split()[0] for own in GOALS]),
            (self.side, "Before or after the passes (B)", list(SIDES)),
        ):
            box.addItems(entries)
            box.setAccessibleName(name)
            box.setToolTip(name)
        self.speed.setCurrentIndex(SPEEDS.index(_FIRST_SPEED))
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 1, 6, 1)
        row.setSpacing(3)
        transport = self.first, self.back, self.play, self.forward, self.last, self.speed, self.slider, self.number
        for widget in (*transport, self.earlier, self.goal, self.later, self.side):
            row.addWidget(widget, widget is self.slider)
