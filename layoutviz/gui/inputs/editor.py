"""Edits the input's text. The window's own history undoes typing, along with everything else."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QVBoxLayout, QWidget

from layoutviz.gui.code.code_pane import IR, SOURCE, CodePane, marks_of
from layoutviz.gui.code.search_bar import SearchBar
from layoutviz.gui.widgets.notice import Notice
from layoutviz.study.live.document import LARGEST_EDITABLE
from layoutviz.units import format_size

_PAUSE_MILLISECONDS = 250
_ERROR_LINE = "#fbd0ca"
_INDENT = "    "
_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


def _shared_start(old: str, new: str) -> str:
    return new[: bisect_left(range(len(new)), True, key=lambda last: not old.startswith(new[: last + 1]))]


class _Pane(CodePane):
    def event(self, event: QEvent) -> bool:
        is_asking = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if is_asking and isinstance(event, QKeyEvent) and any(map(event.matches, _HISTORY_KEYS)):
            event.ignore()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor = self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = before[: len(before) - len(before.lstrip())]
            self.insertPlainText("\n" + indent + _INDENT * before.rstrip().endswith((":", "{")))
        elif event.key() == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(_INDENT)
        elif event.key() == Qt.Key.Key_Escape:  # Tab cannot lead out of here
            self.window().focusNextChild()
        else:
            super().keyPressEvent(event)


class Editor(QWidget):
    edited = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.pane, self.error = _Pane(), Notice("#7d1a13", "#fde7e4")
        self.pane.setAccessibleName("The input's text")
        self.pane.setUndoRedoEnabled(False)
        self.pane.setPlaceholderText(
            f"Only a spec, source code or text IR of up to {format_size(LARGEST_EDITABLE)} can be edited."
        )
        self._known, self._is_filling = "", False  # as last shown or sent
        self._waiting: tuple[str | None, str] | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.flush)
        self.search = SearchBar(lambda: [self.pane])
        self.pane.textChanged.connect(self._typed)
        self.pane.textChanged.connect(self.search.refresh)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.pane, 1)
        column.addWidget(self.search)
        column.addWidget(self.error)
        self.setFocusProxy(self.pane)

    @property
    def text(self) -> str:
        return self.pane.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def _typed(self) -> None:
        if not self._is_filling:
            self._pause.start()

    def flush(self) -> None:
        """Sends what was typed without waiting for a pause."""
        self._pause.stop()
        if not self._waiting and (text := self.text) != self._known:
            self._known = text
            self.edited.emit(text)

    def show_text(self, text: str | None, file: str) -> None:
        """The cursor goes to where the text changes. While it is hidden the work waits."""
        self._waiting = None if self.isVisible() else (text, file)
        if self._waiting:
            return
        self.pane.setReadOnly(text is None)
        is_ir = file.lower().endswith(".ll") or re.search("^define ", text or "", re.MULTILINE)
        self.pane.set_marks(partial(marks_of, IR if is_ir else SOURCE))
        if (text := text or "") != (old := self.text):
            same, scrolled = _shared_start(old, text), self.pane.verticalScrollBar().value()
            self._is_filling = True
            self.pane.setPlainText(text)
            self._is_filling = False
            self.pane.verticalScrollBar().setValue(scrolled)
            cursor = QTextCursor(self.pane.document())
            cursor.setPosition(
                min(len(same.encode("utf-16-le", "replace")) // 2, self.pane.document().characterCount() - 1)
            )
            self.pane.setTextCursor(cursor)
        self._known = self.text
        self._pause.stop()

    def show_error(self, message: str, line: int | None) -> None:
        self.pane.set_backgrounds({line - 1: _ERROR_LINE} if line else {})
        self.error.say(message, {f"Go to line {line}": partial(self._go_to, message, line)} if line else None)

    def _go_to(self, message: str, line: int) -> None:
        self.show_error(message, line)
        self.pane.go_to(min(line, self.pane.blockCount()) - 1, 0)
        self.pane.setFocus()

    def showEvent(self, _: object) -> None:
        if self._waiting:
            self.show_text(*self._waiting)
