"""Read-only code. Only the lines in sight are coloured, so that a long text costs little."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

Marks = Callable[[str], Iterator[tuple[int, int, str]]]  # of a line: start, end and kind
_INKS = {"keyword": "#7a3e9d", "number": "#0550ae", "comment": "#6e7781", "string": "#0a6b4c", "count": "#1c2128"}
_INKS |= {"mnemonic": _INKS["keyword"], "label": _INKS["string"]}
_LINES_OF_CONTEXT = 2
_LITERALS = r'|(?P<string>"[^"]*")|(?P<number>(?<![\w.%@!#])\d[\w.]*)'
_KEYWORDS = (
    "auto bool break case char class const continue default do double else end enum extern false float fn for goto if "
    "in inline int let long loop mut pub range restrict return short signed sizeof static struct switch template true "
    "typedef typename union unsigned void volatile while __global __kernel __local __global__ __shared__"
)
IR = re.compile(rf"(?P<comment>;.*){_LITERALS}|(?P<keyword>(?<![\w.%@!#])[a-z]\w*(?![\w.]*:))")
SOURCE = re.compile(
    rf"(?P<comment>//.*|/\*.*?(?:\*/|$)|#.*){_LITERALS}|(?P<keyword>\b(?:{'|'.join(_KEYWORDS.split())})\b)"
)


def marks_of(language: re.Pattern[str], line: str, start: int = 0) -> Iterator[tuple[int, int, str]]:
    return ((found.start(), found.end(), found.lastgroup or "") for found in language.finditer(line, start))


class CodePane(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setStyleSheet("QPlainTextEdit { background: white; color: #1c2128 }")
        self.backgrounds: dict[int, str] = {}
        self._marks: Marks | None = None
        self._lines: list[str] = []
        self.verticalScrollBar().valueChanged.connect(self._colour)

    def show_lines(self, lines: list[str], backgrounds: dict[int, str], marks: Marks | None = None) -> None:
        scrolled, self.backgrounds, self._marks = self.verticalScrollBar().value(), backgrounds, marks
        if lines != self._lines:
            self._lines, self._marks = lines, None
            self.setPlainText("\n".join(lines))
            self._marks = marks
            self.verticalScrollBar().setValue(scrolled)
        self._colour()

    def _colour(self) -> None:
        first, selections = self.verticalScrollBar().value(), []
        last = first + self.viewport().height() // self.fontMetrics().height() + 2
        for number in range(first, min(last, self.blockCount())):
            block = self.document().findBlockByNumber(number)
            if self._marks and block.text() and block.userState() < 0:
                block.setUserState(1)
                block.layout().setFormats([_format(*mark) for mark in self._marks(block.text())])
                self.document().markContentsDirty(block.position(), block.length())
            if number in self.backgrounds:
                selection = QTextEdit.ExtraSelection()
                selection.format.setBackground(QColor(self.backgrounds[number]))
                selection.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
                selection.cursor = QTextCursor(block)
                selections.append(selection)
        self.setExtraSelections(selections)

    def scroll_to(self, number: int) -> None:
        self.verticalScrollBar().setValue(max(number - _LINES_OF_CONTEXT, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._colour()


def _format(start: int, end: int, kind: str) -> QTextLayout.FormatRange:
    found, look = QTextLayout.FormatRange(), QTextCharFormat()
    look.setForeground(QColor(_INKS[kind]))
    if kind == "count":
        look.setFontWeight(QFont.Weight.Bold)
    found.start, found.length, found.format = start, end - start, look
    return found
