"""A spec's parameters, or a function's scalar arguments."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QGroupBox

from layoutviz.gui.widgets.controls import FieldRows, tooltip
from layoutviz.study.inputs.binding import Parameter

_GUESSED = "Not given, so layoutviz chose this value. The figures count as an estimate until you enter one."
_LEAST_END, _LARGEST_SLID = 16, 1 << 29


class ParametersPanel(QGroupBox):
    edited = Signal(str, str)  # name, text; an empty text asks for the default

    def __init__(self) -> None:
        super().__init__("Arguments")
        self.rows = FieldRows(self, "00000000")
        self.rows.typed.connect(self.edited)

    def show_parameters(self, parameters: list[Parameter], *, is_new: bool = False) -> None:
        self.setVisible(bool(parameters))
        if self.rows.arrange([parameter.name for parameter in parameters], anew=is_new):
            for name, slider in self.rows.sliders.items():
                slider.setRange(0, 0)
                slider.valueChanged.connect(partial(self._slide, name))
        for parameter in parameters:
            name, value, slider = parameter.name, parameter.value, self.rows.sliders[parameter.name]
            self.rows.labels[name].setText(name[:16] + " (guessed)" * parameter.is_guessed)
            self.rows.labels[name].setToolTip(tooltip(_GUESSED if parameter.is_guessed else name))
            self.rows.show_text(name, str(value))
            slider.setEnabled(is_whole := isinstance(value, int) and 0 <= value <= _LARGEST_SLID)
            if is_whole and not slider.isSliderDown():
                with QSignalBlocker(slider):
                    if not slider.maximum() or not slider.minimum() <= value <= slider.maximum():
                        slider.setRange(min(int(value), 1), max(2 * int(value), _LEAST_END))
                    slider.setValue(int(value))

    def _slide(self, name: str, value: int) -> None:
        self.rows.fields[name].setText(str(value))
        self.edited.emit(name, str(value))
