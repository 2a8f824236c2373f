"""The passes: tick, reorder and tune."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from layoutviz.gui.widgets.controls import NumberSlider, clear_layout, plain_label, tooltip
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.gui.widgets.traceback_box import TracebackBox
from layoutviz.pipeline.options import Option, OptionValue, spelt, with_option
from layoutviz.plugin.discovery import Failure
from layoutviz.study.live.snapshot import PassForm, PassRow

_LONGEST_LABEL = 22
_FOLDERS = re.compile(r'(?:^|(?<=File "))(?:/|[A-Za-z]:\\)[^:"]*[/\\]')  # a row has room only for a file's name


class PassCard(QFrame):
    edited = Signal()
    moved = Signal(int)

    def __init__(self, row: PassRow) -> None:
        super().__init__()
        self.row, self.controls = row, dict[str, QWidget]()
        self._options: list[Option] = []
        self._values: dict[str, OptionValue] = {}
        self._setters: dict[str, Callable[[Any], None]] = {}
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.tick = QCheckBox(row.name.replace("&", "&&"))
        bold = QFont()  # it sets nothing else, so the size follows the window's
        bold.setBold(True)
        self.tick.setFont(bold)
        self.tick.clicked.connect(self._ticked)
        heading = QHBoxLayout()
        heading.addWidget(self.tick, 1)
        self.up, self.down = QToolButton(), QToolButton()
        for button, arrow, step, text in (
            (self.up, Qt.ArrowType.UpArrow, -1, "earlier"),
            (self.down, Qt.ArrowType.DownArrow, 1, "later"),
        ):
            button.setArrowType(arrow)
            button.setAutoRaise(True)
            button.setToolTip(f"Run this pass {text}")
            button.setAccessibleName(f"Run {row.name} {text}")
            button.clicked.connect(lambda _=False, step=step: self.moved.emit(step))
            heading.addWidget(button)
        self.error = InkLabel(ink=WORSE)
        self.error.setWordWrap(True)
        self.error.setMinimumWidth(1)
        self.traceback: TracebackBox | None = None  # few rows ever need one
        self._form = QFormLayout()
        self._form.setVerticalSpacing(3)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        column = self._column = QVBoxLayout(self)
        column.setContentsMargins(8, 3, 6, 4)
        column.setSpacing(3)
        column.addLayout(heading)
        column.addWidget(self.error)
        column.addLayout(self._form)

    def show_form(self, form: PassForm, *, is_first: bool) -> None:
        """A pass that is not ticked hides its controls, unless it heads the list."""
        self.row = form.row
        self.tick.setChecked(form.row.enabled)
        self.tick.setToolTip(tooltip(form.summary))
        self._show_failure(form.failure)
        # Defaults may follow other options; rebuilding for that would pull the slider from under the mouse.
        if (options := [replace(option, default=type(option.default)()) for option in form.options]) != self._options:
            self._options, self.controls, self._setters = options, {}, {}
            while self._form.rowCount():
                self._form.removeRow(0)
            for option in options:
                self._add_control(option)
        self._values = {option.name: form.values.get(option.name, option.default) for option in form.options}
        for name, value in self._values.items():
            with QSignalBlocker(self.controls[name]):
                self._setters[name](value)
        for option in options:
            applies = all(self._values.get(key) == value for key, value in option.shown_if.items())
            self._form.setRowVisible(self.controls[option.name], applies and (form.row.enabled or is_first))

    def _show_failure(self, failure: Failure | None) -> None:
        message, traceback = (failure.message, failure.traceback) if failure else ("", "")
        self.error.setText(_FOLDERS.sub("", message))
        self.error.setVisible(bool(message))
        if traceback and not self.traceback:
            self.traceback = TracebackBox()
            self.traceback.setFixedHeight(7 * self.fontMetrics().height())
            self._column.insertWidget(2, self.traceback)
        if self.traceback:
            self.traceback.setPlainText(_FOLDERS.sub("", traceback))
            self.traceback.setToolTip(tooltip(traceback))
            self.traceback.setVisible(bool(traceback))

    def _add_control(self, option: Option) -> None:
        edit, text = partial(self._edit, option), option.label or option.name
        control: QWidget
        if option.choices:
            control = choice = QComboBox()
            choice.addItems(list(option.choices))
            choice.currentTextChanged.connect(edit)
            self._setters[option.name] = choice.setCurrentText
        elif isinstance(option.default, bool):
            control = box = QCheckBox(text.replace("&", "&&"))
            box.toggled.connect(edit)
            self._setters[option.name] = box.setChecked
        elif isinstance(option.default, int):
            control = slider = NumberSlider(option.minimum, option.maximum, option.slider_end, option.step)
            slider.edited.connect(edit)
            self._setters[option.name] = slider.show_value
        else:
            control = field = QLineEdit()
            field.editingFinished.connect(lambda: edit(field.text()))
            self._setters[option.name] = lambda value: field.setText(spelt(value))
        control.setToolTip(tooltip(f"{option.name}: {option.help}"))
        control.setAccessibleName(text)
        self.controls[option.name] = control
        if isinstance(control, QCheckBox):
            self._form.addRow(control)
        else:
            self._form.addRow(
                plain_label(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"), control
            )

    def _ticked(self, enabled: bool) -> None:
        self.row = replace(self.row, enabled=enabled)
        self.edited.emit()

    def _edit(self, option: Option, value: OptionValue) -> None:
        settings = dict(self.row.settings)
        if any(spelt(self._values.get(key, "")) != implied for key, implied in option.implies.items()):
            # From a search to manual pads, say: start from what is on the screen.
            settings |= {name: spelt(shown) for name, shown in self._values.items() if "." in name and shown}
        settings = with_option(settings | dict(option.implies), option.name, spelt(value))
        self._values |= {**option.implies, option.name: value}
        self.row = PassRow(self.row.name, True, settings)
        self.tick.setChecked(True)
        self.edited.emit()


class PipelinePanel(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[PassCard] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    @property
    def rows(self) -> tuple[PassRow, ...]:
        return tuple(card.row for card in self.cards)

    def card(self, name: str) -> PassCard:
        return next(card for card in self.cards if card.row.name == name)

    def show_rows(self, rows: Sequence[PassRow]) -> None:
        """Until their forms come: an edit in between must start from these."""
        waiting = list(self.cards)
        for position, row in enumerate(rows):
            if card := next((own for own in waiting if own.row.name == row.name), None):
                waiting.remove(card)
                card.row = row
                card.tick.setChecked(row.enabled)
                self._place(card, position)
        for card in waiting:
            card.row = PassRow(card.row.name)
            card.tick.setChecked(False)

    def show_forms(self, forms: list[PassForm]) -> None:
        if [form.row.name for form in forms] != [row.name for row in self.rows]:
            clear_layout(self._column)
            self.cards = [PassCard(form.row) for form in forms]
            for card in self.cards:
                card.edited.connect(self.edited)
                card.moved.connect(partial(self._move, card))
                self._column.addWidget(card)
        for card, form in zip(self.cards, forms, strict=True):
            card.show_form(form, is_first=card is self.cards[0])
            card.up.setEnabled(card is not self.cards[0])
            card.down.setEnabled(card is not self.cards[-1])

    def _place(self, card: PassCard, position: int) -> None:
        position = min(max(position, 0), len(self.cards) - 1)
        if self.cards[position] is not card:
            self.cards.remove(card)
            self.cards.insert(position, card)
            self._column.insertWidget(position, card)

    def _move(self, card: PassCard, step: int) -> None:
        self._place(card, self.cards.index(card) + step)
        self.edited.emit()
