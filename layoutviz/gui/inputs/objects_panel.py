"""Where each object starts."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QGroupBox

from layoutviz.gui.widgets.controls import FieldRows, tooltip
from layoutviz.study.reports.report import ObjectReport
from layoutviz.targets.model import CacheLevel
from layoutviz.units import format_size

_MOST_OBJECTS = 16
_HELP = "Its address before the passes. No pass moves an object that you place; clear the box to free it again."


class ObjectsPanel(QGroupBox):
    edited = Signal(str, str)  # name, address; an empty one leaves the choice to layoutviz

    def __init__(self) -> None:
        super().__init__("Base addresses")
        self.rows = FieldRows(self, "0x000000000")
        self.rows.typed.connect(self.edited)
        self._starts: dict[str, int] = {}  # where each slider begins: at set 0
        self._line = 1
        self.hide()

    def show_objects(self, objects: Sequence[ObjectReport], placed: Collection[str], level: CacheLevel) -> None:
        """A slider moves its object line by line, once through the level's sets."""
        largest = {own.name for own in sorted(objects, key=lambda own: -own.bytes)[:_MOST_OBJECTS]}
        shown = [own for own in objects if own.name in largest or own.name in placed]
        self.setVisible(bool(shown))
        if self.rows.arrange([own.name for own in shown]):
            for name, slider in self.rows.sliders.items():
                slider.valueChanged.connect(partial(self._slide, name))
        self._line, lines = level.line, level.sets if level.sets > 1 else level.lines
        for own in shown:
            label, slider = self.rows.labels[own.name], self.rows.sliders[own.name]
            label.setText(own.name[:12] + " (placed)" * (own.name in placed))
            label.setToolTip(tooltip(f"{own.name}, {format_size(own.bytes)}. {_HELP}"))
            if not slider.isSliderDown():
                self.rows.show_text(own.name, hex(own.address))
                self._starts[own.name] = own.address - (position := own.address // level.line % lines) * level.line
                with QSignalBlocker(slider):
                    slider.setRange(0, lines - 1)
                    slider.setValue(position)

    def _slide(self, name: str, position: int) -> None:
        self.rows.fields[name].setText(address := hex(self._starts[name] + position * self._line))
        self.edited.emit(name, address)
