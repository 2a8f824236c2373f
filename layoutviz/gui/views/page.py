"""The base class of the pictures' tabs."""

from __future__ import annotations

from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QScrollBar, QWidget

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    STRETCH,
    column_of,
    narrow_combo_box,
    plain_label,
    row_of,
    widget_with,
)
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.viewpoint import Scene

FigureType_co = TypeVar("FigureType_co", bound=Figure, covariant=True)
Rows = list[list[str | int | float]]
LARGEST_INT = (1 << 31) - 1  # Qt's integers have 32 bits


class Page(QWidget, Generic[FigureType_co]):
    """A picture's tab: its figure, under a row of the controls that belong to it alone."""

    edited = Signal(str, object)  # a field of the viewpoint, and its new value
    picked = Signal(object)  # the selection that a click asks for

    def __init__(self, figure: FigureType_co) -> None:
        super().__init__()
        self.figure = figure
        self._row = row_of(STRETCH, margins=(6, 1, 4, 1))
        self.controls = widget_with(self._row)
        self.column = column_of(self.controls, (figure, 1), margins=NO_MARGINS, spacing=0)
        self.setLayout(self.column)
        self.controls.hide()
        figure.picked.connect(self.picked)

    def add_control(self, label: str, control: QWidget) -> QWidget:
        """Adds a control after its label, and returns a widget that holds both, for hiding them together."""
        if label:
            control.setAccessibleName(label)
        parts = (plain_label(label), control) if label else (control,)
        holder = widget_with(row_of(*parts, margins=(0, 0, 6, 0)))
        self._row.insertWidget(self._row.count() - 1, holder)
        self.controls.show()
        return holder

    def add_chooser(self, label: str, letters: int = 28) -> QComboBox:
        """Adds a drop-down list. Long entries do not widen its box beyond so many letters."""
        box = narrow_combo_box(label, letters)
        self.add_control(label, box)
        return box

    def add_scroll_bar(self, name: str) -> QScrollBar:
        """Adds a scroll bar to the right of the figure."""
        bar = QScrollBar(Qt.Orientation.Vertical)
        bar.setAccessibleName(name)
        self.column.addLayout(row_of((self.figure, 1), bar), 1)
        return bar

    def fill(self, scene: Scene) -> None:
        """Shows the worker's answer."""
        raise NotImplementedError

    def share_scale(self, other: Page[FigureType_co]) -> None:
        """Puts this page and another of the same picture on one scale, so that equal colours mean equal values.

        Call it once, on either page, after both have been filled and before `highlight`. It holds for a page until
        that is filled again, so call it anew whenever one of the two is.
        """

    def highlight(self, selection: Selection) -> None:
        """Shows the selection. It is called after each `fill`, and whenever the selection changes."""
        self.figure.highlight(selection)

    def table(self, scene: Scene) -> Rows | None:
        """Returns the picture's numbers for CSV, headings first. None leaves it to the table of accesses."""
        return None
