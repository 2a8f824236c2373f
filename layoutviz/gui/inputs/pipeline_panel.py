"""The passes in use, and the menu that adds one. It sends what the user ticks, moves and tunes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from textwrap import shorten
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal, SignalInstance
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QLineEdit,
    QMenu,
    QPushButton,
    QSpinBox,
    QToolButton,
    QWidget,
)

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
_LONGEST_SUMMARY = 80  # letters, in the menu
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
        self.remove = tool_button("✕", name=f"Remove {name}", tip="Remove this pass", is_flat=True)
        self.error = wrapping_label(WORSE)
        self.traceback: TracebackBox | None = None  # few cards ever need one
        self._form = QFormLayout(
            verticalSpacing=3, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow
        )
        heading = row_of((self.tick, 1), self.up, self.down, self.remove, spacing=0)
        self._column = column_of(heading, self.error, self._form, margins=(8, 3, 6, 4), spacing=3)
        self.setLayout(self._column)

    def show_form(self, form: PassForm) -> None:
        """Shows the options and their values."""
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
                    self._form.setRowVisible(part, applies)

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
    """Has a card for each of the document's rows, and shows those in use. Each signal begins with the row's position.

    A card that the user unticks stays until it is removed, so that it does not vanish from under the mouse.
    """

    ticked = Signal(int, bool)
    moved = Signal(int, int)  # by so many places down
    option_edited = Signal(int, object, object)  # the option and its new value

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[PassCard] = []
        self._unticked: set[str] = set()  # the names of the cards that stay
        self._forms: dict[PassCard, PassForm] = {}  # the latest, which a card shows only while it is in use
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._list_unused)
        self.add_button = QPushButton("Add a pass")
        self.add_button.setToolTip(tooltip("A pass rewrites the code, so that you can see what that would change."))
        self.add_button.setMenu(self.menu)
        self._column = column_of(margins=NO_MARGINS)
        self.setLayout(column_of(self.add_button, self._column, margins=NO_MARGINS))

    def card(self, name: str) -> PassCard:
        return next(card for card in self.cards if card.name == name)

    def show_forms(self, forms: Sequence[PassForm], *, is_new_file: bool) -> None:
        """Shows an answer's forms. The cards are made anew only if the passes are not the same, in the same order."""
        if is_new_file:
            self._unticked.clear()
        names = [form.row.name for form in forms]
        if names != [card.name for card in self.cards]:
            self.cards = []
            clear_layout(self._column)
            for name in names:
                self._add_card(PassCard(name))
        self._forms = dict(zip(self.cards, forms, strict=True))
        for card, form in self._forms.items():
            card.tick.setChecked(form.row.enabled)
        for card in self.cards_in_use:
            card.show_form(self._forms[card])
        self._show_cards_in_use()

    def show_rows(self, rows: Sequence[PassRow]) -> None:
        """Orders and ticks the cards at once, ahead of the answer."""
        for position, row in enumerate(rows):
            if card := next((card for card in self.cards[position:] if card.name == row.name), None):
                card.tick.setChecked(row.enabled)
                if card is not self.cards[position]:
                    self.cards.remove(card)
                    self.cards.insert(position, card)
                    self._column.insertWidget(position, card)
        self._show_cards_in_use()

    @property
    def cards_in_use(self) -> list[PassCard]:
        return [card for card in self.cards if card.tick.isChecked() or card.name in self._unticked]

    def _show_cards_in_use(self) -> None:
        in_use = self.cards_in_use
        for card in self.cards:
            card.setVisible(card in in_use)
            card.up.setEnabled(card in in_use[1:])
            card.down.setEnabled(card in in_use[:-1])
        self.add_button.setEnabled(len(in_use) < len(self.cards))

    def _list_unused(self) -> None:
        self.menu.clear()
        in_use = self.cards_in_use
        for card in self.cards:
            if card not in in_use:
                summary = self._forms[card].summary
                text = f"{card.name}: {shorten(summary, _LONGEST_SUMMARY, placeholder='…')}" if summary else card.name
                action = self.menu.addAction(without_mnemonics(text), partial(self._send, self.ticked, card, True))
                action.setData(card.name)
                action.setToolTip(tooltip(summary))

    def _send(self, signal: SignalInstance, card: PassCard, *values: object) -> None:
        if card in self.cards:  # a box on a card that is being replaced loses the focus, which must not count
            signal.emit(self.cards.index(card), *values)

    def _tick(self, card: PassCard, is_ticked: bool) -> None:
        if is_ticked:
            self._unticked.discard(card.name)
        else:
            self._unticked.add(card.name)
        self._send(self.ticked, card, is_ticked)

    def _remove(self, card: PassCard) -> None:
        self._unticked.discard(card.name)
        self._send(self.ticked, card, False)

    def _move(self, card: PassCard, direction: int) -> None:
        """Moves the card past its neighbour on the screen, and past all hidden ones on the way."""
        in_use = self.cards_in_use
        neighbour = in_use[in_use.index(card) + direction]
        self._send(self.moved, card, self.cards.index(neighbour) - self.cards.index(card))

    def _add_card(self, card: PassCard) -> None:
        card.tick.clicked.connect(lambda is_ticked: self._tick(card, is_ticked))
        card.remove.clicked.connect(lambda: self._remove(card))
        card.up.clicked.connect(lambda: self._move(card, -1))
        card.down.clicked.connect(lambda: self._move(card, 1))
        card.option_edited.connect(partial(self._send, self.option_edited, card))
        self.cards.append(card)
        self._column.addWidget(card)
