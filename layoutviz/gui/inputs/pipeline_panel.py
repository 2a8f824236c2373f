"""The list of passes. It shows the document's rows, and sends what the user ticks, moves and tunes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal, SignalInstance
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QFrame, QLineEdit, QSpinBox, QToolButton, QWidget

from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    ElidedLabel,
    PanelSlider,
    TracebackBox,
    bold,
    clear_layout,
    column_of,
    plain_label,
    row_of,
    show_or_hide,
    tool_button,
    tooltip,
    without_mnemonics,
    wrapping_label,
)
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.pipeline.options import Option, spelt
from layoutviz.plugin.discovery import Failure
from layoutviz.study.live.snapshot import PassForm
from layoutviz.study.live.wording import for_window
from layoutviz.study.projects.pass_rows import PassRow

_LONGEST_LABEL = 15  # a longer one would leave no room for its control, so it stands above that
_FOLDERS = re.compile(r'(?:^|(?<=File "))(?:/|[A-Za-z]:\\)[^:"]*[/\\]')  # a row has room only for a file's name


class _NarrowSpinBox(QSpinBox):
    """A box with room for five digits, however large its maximum is."""

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("00000") + 26, super().sizeHint().height())

    minimumSizeHint = sizeHint


class _NumberSlider(QWidget):
    """A slider for an option's usual values, and a box for any value."""

    edited = Signal(int)  # only by the user

    def __init__(self, option: Option) -> None:
        super().__init__()
        self._minimum, self._step = option.minimum, option.step
        self.slider = PanelSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, (min(option.slider_end, option.maximum) - option.minimum) // option.step)
        self.slider.setPageStep(max(self.slider.maximum() // 8, 1))
        self.slider.valueChanged.connect(lambda position: self._edit(self._minimum + position * self._step))
        self.box = _NarrowSpinBox(minimum=option.minimum, maximum=option.maximum, singleStep=option.step)
        self.box.setKeyboardTracking(False)
        self.box.valueChanged.connect(self._edit)
        self.setLayout(row_of((self.slider, 1), self.box, margins=NO_MARGINS))

    def _edit(self, value: int) -> None:
        self.show_value(value)
        self.edited.emit(value)

    def show_value(self, value: int) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            self.slider.setValue((value - self._minimum) // self._step)
            self.box.setValue(value)


def _arrow_button(arrow: Qt.ArrowType, pass_name: str, direction: str) -> QToolButton:
    button = tool_button("", name=f"Run {pass_name} {direction}", tip=f"Run this pass {direction}", is_flat=True)
    button.setArrowType(arrow)
    return button


class PassCard(QFrame):
    """One pass: its tick, the buttons that move it, its error if it failed, and a control for each option."""

    option_edited = Signal(object, object)  # the option and its new value

    def __init__(self, name: str) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.name = name
        self.controls: dict[str, QWidget] = {}  # by the option's name
        self._setters: dict[str, Callable[[Any], None]] = {}  # each puts a value into its control
        self._long_labels: dict[str, QWidget] = {}  # those that have a row of their own
        self._options: list[Option] = []
        self.tick = QCheckBox(without_mnemonics(name))
        self.tick.setFont(bold())
        self.up = _arrow_button(Qt.ArrowType.UpArrow, name, "earlier")
        self.down = _arrow_button(Qt.ArrowType.DownArrow, name, "later")
        self.error = wrapping_label(WORSE)
        self.traceback: TracebackBox | None = None  # few cards ever need one
        self._form = QFormLayout(
            verticalSpacing=3, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow
        )
        heading = row_of((self.tick, 1), self.up, self.down)
        self._column = column_of(heading, self.error, self._form, margins=(8, 3, 6, 4), spacing=3)
        self.setLayout(self._column)

    def show_form(self, form: PassForm, *, is_first: bool) -> None:
        """Shows the options and their values. A pass that is not ticked hides them, unless it heads the list."""
        self.tick.setChecked(form.row.enabled)
        self.tick.setToolTip(tooltip(form.summary))
        self._show_failure(form.failure)
        # Defaults may follow other options, and rebuilding for that would pull the slider from under the mouse.
        options = [replace(option, default=type(option.default)()) for option in form.options]
        if options != self._options:
            self._options = options
            self.controls, self._setters, self._long_labels = {}, {}, {}
            while self._form.rowCount():
                self._form.removeRow(0)
            for option in options:
                self._add_control(option)
        values = form.all_values
        for option in options:
            control = self.controls[option.name]
            with QSignalBlocker(control):
                self._setters[option.name](values[option.name])
            applies = all(values.get(name) == value for name, value in option.shown_if.items())
            for part in (control, self._long_labels.get(option.name)):
                if part:
                    self._form.setRowVisible(part, applies and (form.row.enabled or is_first))

    def _show_failure(self, failure: Failure | None) -> None:
        message, traceback = (failure.message, failure.traceback) if failure else ("", "")
        show_or_hide(self.error, _FOLDERS.sub("", for_window(message)))
        if traceback and not self.traceback:
            self.traceback = TracebackBox()
            self.traceback.setFixedHeight(7 * self.fontMetrics().height())
            self._column.insertWidget(2, self.traceback)
        if self.traceback:
            self.traceback.setPlainText(_FOLDERS.sub("", traceback))
            self.traceback.setToolTip(tooltip(traceback))
            self.traceback.setVisible(bool(traceback))

    def _add_control(self, option: Option) -> None:
        edit, label = partial(self.option_edited.emit, option), option.label or option.name
        control: QWidget
        if option.choices:
            control = choice = QComboBox()
            choice.addItems(list(option.choices))
            choice.currentTextChanged.connect(edit)
            self._setters[option.name] = choice.setCurrentText
        elif isinstance(option.default, bool):
            control = box = QCheckBox(without_mnemonics(label))
            box.toggled.connect(edit)
            self._setters[option.name] = box.setChecked
        elif isinstance(option.default, int):
            control = slider = _NumberSlider(option)
            slider.edited.connect(edit)
            self._setters[option.name] = slider.show_value
        else:
            control = field = QLineEdit()
            field.editingFinished.connect(lambda: edit(field.text()))
            self._setters[option.name] = lambda value: field.setText(spelt(value))
        control.setToolTip(tooltip(f"{option.name}: {option.help}"))
        control.setAccessibleName(label)
        self.controls[option.name] = control
        if isinstance(control, QCheckBox):
            self._form.addRow(control)
        elif len(label) <= _LONGEST_LABEL:
            self._form.addRow(plain_label(label), control)
        else:
            self._long_labels[option.name] = ElidedLabel(label)
            self._form.addRow(self._long_labels[option.name])
            self._form.addRow(plain_label(), control)


class PipelinePanel(QWidget):
    """A card for each of the document's rows. Each signal begins with the row's position."""

    ticked = Signal(int, bool)
    moved = Signal(int, int)  # by so many places down
    option_edited = Signal(int, object, object)  # the option and its new value

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[PassCard] = []
        self._column = column_of(margins=NO_MARGINS)
        self.setLayout(self._column)

    def card(self, name: str) -> PassCard:
        return next(card for card in self.cards if card.name == name)

    def show_forms(self, forms: Sequence[PassForm]) -> None:
        """Shows an answer's forms. The cards are made anew only if the passes are not the same, in the same order."""
        names = [form.row.name for form in forms]
        if names != [card.name for card in self.cards]:
            self.cards = []
            clear_layout(self._column)
            for name in names:
                self._add_card(PassCard(name))
        for card, form in zip(self.cards, forms, strict=True):
            card.show_form(form, is_first=card is self.cards[0])
            card.up.setEnabled(card is not self.cards[0])
            card.down.setEnabled(card is not self.cards[-1])

    def show_rows(self, rows: Sequence[PassRow]) -> None:
        """Orders and ticks the cards at once, ahead of the answer."""
        for position, row in enumerate(rows):
            if card := next((card for card in self.cards[position:] if card.name == row.name), None):
                card.tick.setChecked(row.enabled)
                if card is not self.cards[position]:
                    self.cards.remove(card)
                    self.cards.insert(position, card)
                    self._column.insertWidget(position, card)

    def _add_card(self, card: PassCard) -> None:
        def send(signal: SignalInstance, *values: object) -> None:
            if card in self.cards:  # a box on a card that is being replaced loses the focus, which must not count
                signal.emit(self.cards.index(card), *values)

        card.tick.clicked.connect(lambda is_ticked: send(self.ticked, is_ticked))
        card.up.clicked.connect(lambda: send(self.moved, -1))
        card.down.clicked.connect(lambda: send(self.moved, 1))
        card.option_edited.connect(lambda option, value: send(self.option_edited, option, value))
        self.cards.append(card)
        self._column.addWidget(card)
