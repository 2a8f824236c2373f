"""A picture's tab: its figure, and the controls that belong to it alone."""

from __future__ import annotations

from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from layoutviz.gui.controls import plain_label
from layoutviz.gui.plotting import Figure
from layoutviz.study.pictures import Scene

FigureType_co = TypeVar("FigureType_co", bound=Figure, covariant=True)


class Page(QWidget, Generic[FigureType_co]):
    edited = Signal(str, object)  # a field of the viewpoint, and its new value

    def __init__(self, figure: FigureType_co) -> None:
        super().__init__()
        self.figure = figure
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.column.addWidget(figure, 1)
        self.corner = QWidget(self)  # the window moves it beside the tabs
        self.corner.hide()
        self._corner_row = QHBoxLayout(self.corner)
        self._corner_row.setContentsMargins(0, 0, 4, 0)

    def add_control(self, label: str, control: QWidget) -> None:
        self._corner_row.addWidget(plain_label(label))
        self._corner_row.addWidget(control)

    def add_chooser(self, label: str, letters: int = 28) -> QComboBox:
        """Long entries widen its list, but not the box."""
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(letters)
        self.add_control(label, box)
        return box

    def fill(self, scene: Scene) -> None:
        raise NotImplementedError
