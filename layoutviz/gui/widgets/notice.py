"""A strip above the pictures that says something, and offers what to do about it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from layoutviz.gui.widgets.controls import clear_layout
from layoutviz.gui.widgets.theme import InkLabel, shade

_LONGEST = 700  # characters


class Notice(QWidget):
    def __init__(self, ink: str, paper: str) -> None:
        super().__init__()
        self._paper, self.label, self.buttons = paper, InkLabel(ink=ink), dict[str, QPushButton]()
        self.label.setWordWrap(True)
        self.label.setMinimumWidth(1)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = QHBoxLayout()
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 5, 8, 5)
        row.addWidget(self.label, 1)
        row.addLayout(self._offers)
        self.hide()

    def text(self) -> str:
        return self.label.text()

    def say(self, text: str, offers: Mapping[str, Callable[[], object] | None] | None = None) -> None:
        """With no text it goes, as it does when an offer is taken."""
        self.label.setText(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")
        clear_layout(self._offers)
        self.buttons = {title: QPushButton(title) for title in offers or ()}
        for title, work in (offers or {}).items():
            self.buttons[title].clicked.connect(partial(self._take, work))
            self._offers.addWidget(self.buttons[title])
        self.setVisible(bool(text))

    def _take(self, work: Callable[[], object] | None, _: bool = False) -> None:
        self.say("")
        if work:
            work()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), shade(self._paper))
