"""The choosers that filter and colour a heatmap by access class."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from layoutviz.gui.widgets.controls import plain_label, tooltip
from layoutviz.gui.widgets.palette import CLASS_COLOURS, swatches
from layoutviz.study.accesses.site_classes import ClassKey


def class_legend(legend: Sequence[str], shown: Iterable[int]) -> str:
    """HTML, for these places in the legend."""
    return " &nbsp; ".join(f"{swatches([CLASS_COLOURS[at]])} {html.escape(legend[at])}" for at in sorted(shown))


class ClassBar(QWidget):
    edited = Signal(str, object)  # a field of the viewpoint, and its new value

    def __init__(self, colouring_field: str, colourings: Sequence[str]) -> None:
        super().__init__()
        self.filter, self.colourings = QComboBox(), QComboBox()
        self.filter.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.filter.setMaxVisibleItems(24)
        self.filter.setToolTip(tooltip("Show one class, memory space or kind of access. The caches still see all."))
        self.colourings.addItems(list(colourings))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for text, box in (("show", self.filter), ("coloured by", self.colourings)):
            box.setAccessibleName(text)
            row.addWidget(plain_label(text))
            row.addWidget(box)
        self.filter.activated.connect(lambda: self.edited.emit("access_class", self.filter.currentData()))
        self.colourings.textActivated.connect(lambda name: self.edited.emit(colouring_field, name))

    def show_choices(self, key: ClassKey, colouring: str) -> None:
        if [self.filter.itemData(at) for at in range(self.filter.count())] != [None, *key.choices]:
            self.filter.clear()
            self.filter.addItem("all accesses", None)
            for choice in key.choices:
                self.filter.addItem(choice, choice)
        self.filter.setCurrentIndex(key.choices.index(key.only) + 1 if key.only else 0)
        self.colourings.setCurrentText(colouring)
