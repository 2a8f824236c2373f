"""The parts of the lesson panel: its labels and buttons, and the box that takes a prediction."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLineEdit, QPushButton, QSizePolicy, QWidget

from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    clear_layout,
    column_of,
    push_button,
    row_of,
    selectable,
    tooltip,
    widget_with,
    without_mnemonics,
    wrapping_label,
)
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.study.teaching.lesson_prose import Prose
from layoutviz.study.teaching.prediction import Prediction

_TYPE_SIZE = 1.08
_ACCENT = "#0550ae"
_LONGEST_GUESS = 80  # characters


def lesson_label(ink: str = "", *, paper: str = "", size: float = _TYPE_SIZE, bold: bool = False) -> InkLabel:
    label = selectable(wrapping_label(ink, paper=paper, size=size, bold=bold))
    label.setBackgroundRole(QPalette.ColorRole.Window)  # or it would take the page's roles, and lose its colours
    label.setForegroundRole(QPalette.ColorRole.WindowText)
    return label


def heading_label(text: str) -> InkLabel:
    label = lesson_label(_ACCENT, bold=True)
    label.setText(text)
    label.setContentsMargins(0, 8, 0, 0)
    return label


def show_prose(label: InkLabel, prose: Prose) -> InkLabel:
    label.setTextFormat(Qt.TextFormat.RichText)
    label.setText(prose.markup)
    return label


def wide_button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    """Returns a button that takes the width that there is, whatever its text."""
    button = push_button(without_mnemonics(text), action, tip=tooltip(tip), takes_enter=True)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return button


def _choice_button(text: str, action: Callable[[], object]) -> QPushButton:
    """Returns a button whose text wraps, since a choice must be read whole."""
    button = wide_button("", action)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    button.setAccessibleName(text)
    label = wrapping_label()
    label.setText(text)
    label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    button.setLayout(column_of(label, margins=(10, 6, 10, 6)))
    return button


class PredictionBox(QWidget):
    """Asks for a prediction, with a button for each choice or else a field for a guess."""

    answered = Signal(str)  # the choice or the guess; empty if it was skipped

    def __init__(self) -> None:
        super().__init__()
        self.question = lesson_label()
        self.choice_buttons: list[QPushButton] = []
        self._choices = column_of(spacing=4)
        self.guess = QLineEdit(placeholderText="Your guess", maxLength=_LONGEST_GUESS)
        self.guess.setAccessibleName("Your guess")
        self.guess.returnPressed.connect(self._take_guess)
        self.submit = push_button("Predict", self._take_guess, takes_enter=True)
        self._guess_row = widget_with(row_of((self.guess, 1), self.submit, margins=NO_MARGINS))
        self.skip = wide_button("Skip, and show the results", partial(self.answered.emit, ""))
        form = column_of(self._choices, self._guess_row, self.skip, margins=NO_MARGINS)
        form.insertSpacing(form.indexOf(self.skip), 14)  # or it would pass for one more choice
        self.form = widget_with(form)
        self.setLayout(column_of(heading_label("Predict"), self.question, self.form, margins=NO_MARGINS))

    @property
    def controls(self) -> list[QWidget]:
        """The widgets that take the keyboard, in the order in which Tab should visit them."""
        return [*self.choice_buttons, self.guess, self.submit, self.skip]

    def show_prediction(self, prediction: Prediction) -> None:
        show_prose(self.question, prediction.question)
        clear_layout(self._choices)
        self.choice_buttons = [_choice_button(text, partial(self.answered.emit, text)) for text in prediction.choices]
        for button in self.choice_buttons:
            self._choices.addWidget(button)
        self._guess_row.setVisible(not prediction.choices)
        self.guess.clear()

    def _take_guess(self) -> None:
        if guess := self.guess.text().strip():
            self.answered.emit(guess)
        else:
            self.guess.setFocus()
