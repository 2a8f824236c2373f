"""The start page."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCommandLinkButton, QGridLayout, QVBoxLayout, QWidget

from layoutviz.gui.controls import plain_label
from layoutviz.readers.examples import EXAMPLE_PREFIX, examples

_COLUMNS = 2


class Gallery(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        heading = plain_label("Why is this memory layout slow, and what fixes it?")
        heading.setStyleSheet("font-size: 18pt")
        hint = "Open or drop LLVM IR, C, C++, an array spec or a trace, or start with an example."
        grid = QGridLayout()
        self.buttons: dict[str, QCommandLinkButton] = {}
        for number, example in enumerate(examples()):
            button = self.buttons[example.name] = QCommandLinkButton(example.title, example.summary)
            button.clicked.connect(lambda _=False, name=example.name: self.chosen.emit(EXAMPLE_PREFIX + name))
            grid.addWidget(button, *divmod(number, _COLUMNS))
        column = QVBoxLayout(self)
        column.setContentsMargins(60, 20, 60, 20)
        column.addStretch(1)
        column.addWidget(heading)
        column.addWidget(plain_label(hint, wrap=True))
        column.addSpacing(20)
        column.addLayout(grid)
        column.addStretch(2)
