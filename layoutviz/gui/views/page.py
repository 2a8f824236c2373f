"""The base class of the pictures' tabs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QScrollBar, QSizePolicy, QSpinBox, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK, Figure
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    ElidedLabel,
    Margins,
    column_of,
    digit_width,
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
AFTER_PREDICTION = "This is shown once you have made your prediction."
SMALLEST_FIGURE = 300, 200  # pixels
_NARROWEST_BOX = 56
_LETTERS_FOR_EXTRAS = 74


def all_side_data(scenes: Sequence[Scene]) -> list[Any]:
    """Returns the data of each side that any of the scenes draws. A scale must cover them all."""
    return [data for scene in scenes for data in scene.side_data.values()]


class ControlRow(QWidget):
    """A page's row of controls. It never widens the window: where it is narrow, the labels go and the lists shrink."""

    def __init__(self, margins: Margins = (6, 1, 4, 1), spacing: int = 4) -> None:
        super().__init__()
        self.row = row_of(margins=margins, spacing=spacing)
        self.extras: list[QWidget] = []  # what a narrow row does without
        self.setLayout(self.row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, _: object) -> None:
        for extra in self.extras:
            extra.setVisible(self.width() >= _LETTERS_FOR_EXTRAS * digit_width(self))


class Page(QWidget, Generic[FigureType_co]):
    """A picture's tab: its figure, under a row of the controls that belong to it alone."""

    edited = Signal(str, object)  # a field of the viewpoint, and its new value
    picked = Signal(object)  # the selection that a click asks for

    def __init__(self, figure: FigureType_co) -> None:
        super().__init__()
        self.figure = figure
        self.scene: Scene | None = None
        self.controls = ControlRow()
        # The note takes the room that is left, so that its words never move a control.
        self.note = ElidedLabel(ink=FAINT_INK)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.controls.row.addWidget(self.note, 1)
        self.column = column_of(self.controls, (figure, 1), margins=NO_MARGINS, spacing=0)
        self.setLayout(self.column)
        self.controls.hide()
        figure.setMinimumSize(*SMALLEST_FIGURE)
        figure.picked.connect(self.picked)

    def add_control(self, label: str, control: QWidget) -> QWidget:
        """Adds a control after its label, and returns a widget that holds both, for hiding them together."""
        holder = control
        if label:
            control.setAccessibleName(label)
            control.setToolTip(control.toolTip() or label.capitalize())
            self.controls.extras.append(words := plain_label(label))
            holder = widget_with(row_of(words, control, margins=(2, 0, 0, 0), spacing=4))
        if isinstance(control, QComboBox | QSpinBox):
            control.setMinimumWidth(_NARROWEST_BOX)
        self.controls.row.insertWidget(self.controls.row.count() - 1, holder)
        self.controls.show()
        return holder

    def add_chooser(self, label: str, letters: int = 28) -> QComboBox:
        """Adds a drop-down list. Long entries do not widen its box beyond so many letters."""
        box = narrow_combo_box(label, letters)
        self.add_control(label, box)
        return box

    def add_scroll_bar(self, name: str) -> QScrollBar:
        """Adds a scroll bar to the right of the figure. Hidden, it keeps its room, so that the figure stays put."""
        bar = QScrollBar(Qt.Orientation.Vertical)
        bar.setAccessibleName(name)
        policy = bar.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        bar.setSizePolicy(policy)
        self.column.addLayout(row_of((self.figure, 1), bar), 1)
        return bar

    def fill(self, scene: Scene) -> None:
        """Shows the worker's answer: the sides that the scene names, on their own scale."""
        self.scene = scene
        self.show_scene(scene, [scene])

    def share_scale(self, other: Page[Any]) -> None:
        """Puts this page and another of the same picture on one scale, so that equal colours mean equal values.

        Call it once, on either page, after both have been filled and before `highlight`. It holds for a page until
        that is filled again, so call it anew whenever one of the two is.
        """
        if self.scene and other.scene:
            compared = [self.scene, other.scene]
            self.show_scene(self.scene, compared)
            other.show_scene(other.scene, compared)

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        """Fills the controls and the figure. Its scales cover all of `compared`, among which is the scene itself."""
        raise NotImplementedError

    def highlight(self, selection: Selection) -> None:
        """Shows the selection. It is called after each `fill`, and whenever the selection changes."""
        self.figure.highlight(selection)

    def table(self, scene: Scene) -> Rows | None:
        """Returns the picture's numbers for CSV, headings first. None leaves it to the table of accesses."""
        return None
