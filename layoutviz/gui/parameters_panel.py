"""A spec's parameters, or a function's scalar arguments."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QGroupBox, QLabel, QLineEdit

from layoutviz.gui.controls import plain_label, tooltip
from layoutviz.study.binding import Parameter

_GUESSED = "Not given, so layoutviz chose this value. The figures count as an estimate until you enter one."


class ParametersPanel(QGroupBox):
    edited = Signal(str, str)  # name, text; an empty text asks for the default

    def __init__(self) -> None:
        super().__init__("Arguments")
        self.fields: dict[str, QLineEdit] = {}
        self._labels: dict[str, QLabel] = {}
        self._form = QFormLayout(self)
        self._form.setVerticalSpacing(3)

    def show_parameters(self, parameters: list[Parameter]) -> None:
        self.setVisible(bool(parameters))
        if [parameter.name for parameter in parameters] != list(self.fields):
            while self._form.rowCount():
                self._form.removeRow(0)
            self.fields = {parameter.name: QLineEdit() for parameter in parameters}
            self._labels = {name: plain_label() for name in self.fields}
            for name, field in self.fields.items():
                field.setAccessibleName(name)
                field.editingFinished.connect(partial(self._finished, name))
                self._form.addRow(self._labels[name], field)
        for parameter in parameters:
            field, label = self.fields[parameter.name], self._labels[parameter.name]
            label.setText(parameter.name[:24] + " (guessed)" * parameter.is_guessed)
            label.setToolTip(tooltip(_GUESSED if parameter.is_guessed else parameter.name))
            if not (field.hasFocus() and field.isModified()):
                field.setText(str(parameter.value))

    def _finished(self, name: str) -> None:
        field = self.fields.get(name)
        if field and field.isModified():
            field.setModified(False)
            self.edited.emit(name, field.text().strip())
