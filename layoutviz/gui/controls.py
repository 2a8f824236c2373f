"""Small widgets. Users' text goes through these, which never read it as markup."""

from __future__ import annotations

import html

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLayout, QSlider, QSpinBox, QWidget


def plain_label(text: str = "", *, wrap: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    return label


def tooltip(text: str) -> str:
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def clear_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change a value on the way


class NumberSlider(QWidget):
    """A slider for the usual values, and a box for any. `edited` fires on the user's changes only."""

    edited = Signal(int)

    def __init__(self, minimum: int, maximum: int, slider_end: int, step: int = 1) -> None:
        super().__init__()
        self._minimum, self._step = minimum, step
        self.slider, self.box = _Slider(Qt.Orientation.Horizontal), QSpinBox()
        self.slider.setRange(0, (min(slider_end, maximum) - minimum) // step)
        self.slider.setPageStep(max(self.slider.maximum() // 8, 1))
        self.box.setRange(minimum, maximum)
        self.box.setSingleStep(step)
        self.box.setKeyboardTracking(False)
        self.box.setFixedWidth(self.box.fontMetrics().horizontalAdvance("00000") + 26)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.slider, 1)
        row.addWidget(self.box)
        self.slider.valueChanged.connect(lambda position: self._edit(self._minimum + position * self._step))
        self.box.valueChanged.connect(self._edit)

    def _edit(self, value: int) -> None:
        self.show_value(value)
        self.edited.emit(value)

    def show_value(self, value: int) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            self.slider.setValue((value - self._minimum) // self._step)
            self.box.setValue(value)
