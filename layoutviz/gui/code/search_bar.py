"""Finds text in the code panes that are in front."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QToolButton, QWidget

from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel

_MOST_MATCHES = 10_000


def is_escape(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and not event.modifiers()


class SearchBar(QWidget):
    """The text is taken literally. Case counts only if it has a capital."""

    def __init__(self, panes: Callable[[], Sequence[CodePane]]) -> None:
        super().__init__()
        self._front, self._panes = panes, list[CodePane]()
        self._pattern: re.Pattern[str] | None = None
        self._matches: list[tuple[int, int, int]] = []  # row, pane, column
        self._current = 0
        self.field, self.count = QLineEdit(), InkLabel()
        self.field.setPlaceholderText("Find")
        self.field.setAccessibleName("Find")
        self.field.textChanged.connect(self._search)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 2, 0, 0)
        row.setSpacing(3)
        row.addWidget(self.field, 1)
        row.addWidget(self.count)
        self.previous, self.next, self.closing = QToolButton(), QToolButton(), QToolButton()
        for button, sign, name, action in (
            (self.previous, "↑", "Previous match (Shift+Enter)", lambda: self.step(-1)),
            (self.next, "↓", "Next match (Enter)", lambda: self.step(1)),
            (self.closing, "×", "Close (Escape)", self.dismiss),
        ):
            button.setText(sign)
            button.setToolTip(name)
            button.setAccessibleName(name)
            button.setAutoRaise(True)
            button.clicked.connect(action)
            row.addWidget(button)
        self.hide()

    def open(self) -> None:
        """With the text that is marked in a pane, if any is."""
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
        """After the code or the front view has changed. It does not scroll."""
        if not self.isHidden():
            self._collect()
            self._show()

    def _collect(self) -> None:
        text, old = self.field.text(), self._panes
        self._panes, self._matches = list(self._front()), []
        for pane in old:
            pane.show_matches(None)
        self._pattern = re.compile(re.escape(text), re.IGNORECASE * (text == text.lower())) if text else None
        for row, lines in enumerate(zip(*(pane.lines for pane in self._panes), strict=False)) if self._pattern else ():
            for number, line in enumerate(lines):
                assert self._pattern
                self._matches += [(row, number, found.start()) for found in self._pattern.finditer(line)]
            if len(self._matches) > _MOST_MATCHES:
                break
        self._current = min(self._current, max(len(self._matches) - 1, 0))

    def _search(self) -> None:
        """From the top of what is in sight."""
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
        total = f"{len(self._matches):,}" + "+" * (len(self._matches) > _MOST_MATCHES)
        self.count.setText(f"{self._current + 1:,} of {total}" if self._matches else "no match" * bool(self._pattern))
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
