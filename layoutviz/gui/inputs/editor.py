"""Edits the input's text. The window's own history undoes typing, along with everything else."""

from __future__ import annotations

from functools import partial
from os.path import commonprefix

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QWidget

from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.code.search_bar import SearchBar
from layoutviz.gui.code.syntax import Syntax, language_of
from layoutviz.gui.widgets.controls import NO_MARGINS, Notice, column_of, timer_for
from layoutviz.gui.widgets.palette import ERROR_INK, ERROR_PAPER
from layoutviz.study.live.document import LARGEST_EDITABLE
from layoutviz.units import format_size

_PAUSE_MILLISECONDS = 250
_ERROR_LINE = "#fbd0ca"
_INDENT = "    "
_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class _EditablePane(CodePane):
    """A pane that indents as one types, and leaves the keys for undo and redo to the window."""

    def event(self, event: QEvent) -> bool:
        may_take_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if may_take_shortcut and isinstance(event, QKeyEvent) and any(map(event.matches, _HISTORY_KEYS)):
            event.ignore()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor = self.textCursor()
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            line = cursor.block().text()[: cursor.positionInBlock()]
            indent = line.removesuffix(line.lstrip())
            if line.rstrip().endswith((":", "{")):
                indent += _INDENT
            self.insertPlainText("\n" + indent)
        elif event.key() == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(_INDENT)
        elif event.key() == Qt.Key.Key_Escape:  # Tab cannot lead out of here
            self.window().focusNextChild()
        else:
            super().keyPressEvent(event)


class Editor(QWidget):
    """The input's text, with a search bar and the error that the text has, if any."""

    edited = Signal(str)  # the whole text, once the typing pauses

    def __init__(self) -> None:
        super().__init__()
        self.pane, self.error = _EditablePane(), Notice(ERROR_INK, ERROR_PAPER)
        self.pane.setAccessibleName("The input's text")
        self.pane.setUndoRedoEnabled(False)
        self.pane.setPlaceholderText(
            f"Only a spec, source code or text IR of up to {format_size(LARGEST_EDITABLE)} can be edited."
        )
        self._file = ""
        self._synced_text = ""  # as last shown or sent
        self._to_show: tuple[str | None, str] | None = None  # text and file, while the editor is hidden
        self._pause = timer_for(self, self.flush, _PAUSE_MILLISECONDS, once=True)
        self.search = SearchBar(lambda: [self.pane])
        self.pane.textChanged.connect(self._pause.start)
        self.pane.textChanged.connect(self.search.refresh)
        self.setLayout(column_of((self.pane, 1), self.search, self.error, margins=NO_MARGINS, spacing=0))
        self.setFocusProxy(self.pane)

    @property
    def text(self) -> str:
        return self.pane.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def flush(self) -> None:
        """Sends what was typed without waiting for a pause."""
        self._pause.stop()
        if not self._to_show and (text := self.text) != self._synced_text:
            self._synced_text = text
            self.edited.emit(text)

    def show_text(self, text: str | None, file: str) -> None:
        """Shows the text once the editor is visible. None stands for an input that cannot be edited."""
        self._to_show = None if self.isVisible() else (text, file)
        if self._to_show:
            return
        self.pane.setReadOnly(text is None)
        is_new_text = (text or "") != self.text
        if is_new_text:
            self.pane.set_syntax(None)
            self._replace_text(text or "")
        if text is not None and (is_new_text or file != self._file):
            self.pane.set_syntax(Syntax(language_of(file, text), self.pane.lines))
        self._file = file
        self._synced_text = self.text
        self._pause.stop()  # that was not typing

    def _replace_text(self, text: str) -> None:
        """Keeps the scroll position, and puts the cursor where the new text first differs from the old."""
        unchanged = commonprefix([self.text, text])  # noqa: RUF071 (these are not paths)
        scrolled = self.pane.verticalScrollBar().value()
        self.pane.setPlainText(text)
        self.pane.verticalScrollBar().setValue(scrolled)
        position = len(unchanged.encode("utf-16-le", "replace")) // 2  # Qt counts in UTF-16
        cursor = QTextCursor(self.pane.document())
        cursor.setPosition(min(position, self.pane.document().characterCount() - 1))
        self.pane.setTextCursor(cursor)

    def show_error(self, message: str, line: int | None) -> None:
        """Shows the message under the text, and marks its line, which counts from 1. An empty message clears both."""
        self.pane.set_backgrounds({line - 1: _ERROR_LINE} if line else {})
        self.error.say(message, {f"Go to line {line}": partial(self._go_to, message, line)} if line else None)

    def _go_to(self, message: str, line: int) -> None:
        self.show_error(message, line)
        self.pane.go_to(min(line, self.pane.blockCount()) - 1, 0)
        self.pane.setFocus()

    def showEvent(self, _: object) -> None:
        if self._to_show:
            self.show_text(*self._to_show)
