"""A picture's tab: its figure, and the controls that belong to it alone."""

from __future__ import annotations

from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.widgets.controls import plain_label
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.pictures import Scene

FigureType_co = TypeVar("FigureType_co", bound=Figure, covariant=True)
Rows = list[list[str | int | float]]


class Page(QWidget, Generic[FigureType_co]):
    edited = Signal(str, object)  # a field of the viewpoint, and its new value
    picked = Signal(object)  # the selection that a click asks for

    def __init__(self, figure: FigureType_co) -> None:
        super().__init__()
        self.figure = figure
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.controls = QWidget()
        self._row = QHBoxLayout(self.controls)
        self._row.setContentsMargins(6, 1, 4, 1)
        self._row.addStretch(1)
        self.column.addWidget(self.controls)
        self.column.addWidget(figure, 1)
        self.controls.hide()

    def add_control(self, label: str, control: QWidget) -> QWidget:
        """Returns what holds both, so that they can be hidden together."""
        holder = QWidget()
        pair = QHBoxLayout(holder)
        pair.setContentsMargins(0, 0, 6, 0)
        if label:
            pair.addWidget(plain_label(label))
            control.setAccessibleName(label)
        pair.addWidget(control)
        self._row.insertWidget(self._row.count() - 1, holder)
        self.controls.show()
        return holder

    def add_chooser(self, label: str, letters: int = 28) -> QComboBox:
        """Long entries widen its list, but not the box."""
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(letters)
        self.add_control(label, box)
        return box

    def fill(self, scene: Scene) -> None:
        raise NotImplementedError

    def highlight(self, selection: Selection) -> None:
        """Called after each `fill`, and whenever the selection changes."""

    def table(self, scene: Scene) -> Rows | None:
        """The picture's figures for CSV, headings first; None leaves it to the table of accesses."""
        return None
