"""Finds text in the code panes that are in front."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.widgets.controls import row_of, tool_button
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel

_MOST_MATCHES = 10_000


def is_escape(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and not event.modifiers()


def _button(sign: str, name: str, action: Callable[[], None]) -> QToolButton:
    button = tool_button(sign, name=name, tip=name, is_flat=True)
    button.clicked.connect(action)
    return button


def _matches_in(panes: Sequence[CodePane], pattern: re.Pattern[str]) -> list[tuple[int, int, int]]:
    """Returns the row, the pane and the column of each match. It stops at the row that exceeds `_MOST_MATCHES`."""
    matches: list[tuple[int, int, int]] = []
    for row, lines in enumerate(zip(*(pane.lines for pane in panes), strict=False)):
        matches += [(row, pane, match.start()) for pane, line in enumerate(lines) for match in pattern.finditer(line)]
        if len(matches) > _MOST_MATCHES:
            break
    return matches


class SearchBar(QWidget):
    """Searches for text, which is taken literally. Case counts only if the text has a capital."""

    def __init__(self, panes: Callable[[], Sequence[CodePane]]) -> None:
        super().__init__()
        self._front, self._panes = panes, list[CodePane]()
        self._pattern: re.Pattern[str] | None = None
        self._matches: list[tuple[int, int, int]] = []  # row, pane, column
        self._current = 0
        self.field, self.count = QLineEdit(placeholderText="Find"), InkLabel()
        self.field.setAccessibleName("Find")
        self.field.textChanged.connect(self._search)
        self.previous = _button("↑", "Previous match (Shift+Enter)", lambda: self.step(-1))
        self.next = _button("↓", "Next match (Enter)", lambda: self.step(1))
        self.closing = _button("×", "Close (Escape)", self.dismiss)
        parts = (self.field, 1), self.count, self.previous, self.next, self.closing
        self.setLayout(row_of(*parts, margins=(0, 2, 0, 0), spacing=3))
        self.hide()

    def open(self) -> None:
        """Shows the bar, with the text that is selected in a pane if there is any."""
        marked = next((pane.textCursor().selectedText() for pane in self._front() if pane.hasFocus()), "")
        self.show()
        if marked and len(marked.splitlines()) == 1:
            self.field.setText(marked)
        self.field.setFocus()
        self.field.selectAll()
        self._search()

    def dismiss(self) -> None:
        self.hide()
        for pane in self._panes:
            pane.show_matches(None)
        if self._panes:
            self._panes[self._matches[self._current][1] if self._matches else -1].setFocus()

    def refresh(self) -> None:
        """Searches again without scrolling, after the code or the view in front has changed."""
        if not self.isHidden():
            self._collect()
            self._show()

    def _collect(self) -> None:
        for pane in self._panes:
            pane.show_matches(None)
        self._panes, text = list(self._front()), self.field.text()
        flags = re.IGNORECASE if text == text.lower() else re.NOFLAG
        self._pattern = re.compile(re.escape(text), flags) if text else None
        self._matches = _matches_in(self._panes, self._pattern) if self._pattern else []
        self._current = min(self._current, max(len(self._matches) - 1, 0))

    def _search(self) -> None:
        """Goes to the first match from the top of what is in sight."""
        self._collect()
        top = self._panes[0].rows_in_sight.start if self._panes else 0
        self._current = bisect_left(self._matches, (top, 0, 0))
        self.step(0)

    def step(self, by: int) -> None:
        self._current = (self._current + by) % max(len(self._matches), 1)
        if self._matches:
            row, number, column = self._matches[self._current]
            self._panes[number].go_to(row, column)
        self._show()

    def _show(self) -> None:
        row, holder, column = self._matches[self._current] if self._matches else (0, -1, 0)
        for number, pane in enumerate(self._panes):
            pane.show_matches(self._pattern, (row, column) if number == holder else None)
        total = f"{len(self._matches):,}" + ("+" if len(self._matches) > _MOST_MATCHES else "")
        failure = "no match" if self._pattern else ""
        self.count.setText(f"{self._current + 1:,} of {total}" if self._matches else failure)
        self.count.set_ink("" if self._matches else WORSE)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and is_escape(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_escape(event):
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)
