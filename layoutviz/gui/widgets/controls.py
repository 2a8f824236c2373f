"""Small widgets. Users' text goes through these, which never read it as markup."""

from __future__ import annotations

import html
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QWidget,
)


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


class _Box(QSpinBox):
    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("00000") + 26, super().sizeHint().height())

    minimumSizeHint = sizeHint


class _Field(QLineEdit):
    def __init__(self, widest: str) -> None:
        super().__init__()
        self._widest = widest
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._widest) + 12, super().sizeHint().height())


class NumberSlider(QWidget):
    """A slider for the usual values, and a box for any. `edited` fires on the user's changes only."""

    edited = Signal(int)

    def __init__(self, minimum: int, maximum: int, slider_end: int, step: int = 1) -> None:
        super().__init__()
        self._minimum, self._step = minimum, step
        self.slider, self.box = _Slider(Qt.Orientation.Horizontal), _Box()
        self.slider.setRange(0, (min(slider_end, maximum) - minimum) // step)
        self.slider.setPageStep(max(self.slider.maximum() // 8, 1))
        self.box.setRange(minimum, maximum)
        self.box.setSingleStep(step)
        self.box.setKeyboardTracking(False)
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


class FieldRows(QObject):
    """For each name a label, a slider and a box to type in."""

    typed = Signal(str, str)  # name, text

    def __init__(self, panel: QWidget, widest: str) -> None:
        super().__init__(panel)
        self.labels, self.sliders, self.fields = dict[str, QLabel](), dict[str, QSlider](), dict[str, QLineEdit]()
        self._widest, self._grid = widest, QGridLayout(panel)
        self._grid.setVerticalSpacing(3)
        self._grid.setContentsMargins(6, 4, 6, 4)
        self._grid.setColumnStretch(1, 1)

    def arrange(self, names: Sequence[str], *, anew: bool = False) -> bool:
        """Whether the rows are new."""
        is_new = anew or list(names) != list(self.fields)
        if is_new:
            self.labels, self.sliders, self.fields = {}, {}, {}
            clear_layout(self._grid)
            for row, name in enumerate(names):
                parts = plain_label(), _Slider(Qt.Orientation.Horizontal), _Field(self._widest)
                self.labels[name], self.sliders[name], self.fields[name] = parts
                parts[2].editingFinished.connect(partial(self._finished, name))
                for column, part in enumerate(parts):
                    part.setAccessibleName(name)
                    self._grid.addWidget(part, row, column)
        return is_new

    def show_text(self, name: str, text: str) -> None:
        if not (self.fields[name].hasFocus() and self.fields[name].isModified()):
            self.fields[name].setText(text)
            self.fields[name].setCursorPosition(0)

    def _finished(self, name: str) -> None:
        if (field := self.fields.get(name)) and field.isModified():
            field.setModified(False)
            self.typed.emit(name, field.text().strip())
