"""Code with a gutter. Only the lines in sight are coloured, so that a long text costs little."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QFontDatabase,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QShowEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QApplication, QComboBox, QPlainTextEdit, QTextEdit, QWidget

from layoutviz.gui.code.code_gutter import PAPER, FigureColumn, Gutter
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.controls import ElidedLabel, row_of
from layoutviz.gui.widgets.palette import PICKED
from layoutviz.gui.widgets.theme import shade, theme
from layoutviz.study.accesses.selection import NOTHING, Selection

_LINES_OF_CONTEXT = 2
_MATCH, _CURRENT_MATCH = "#c9efd9", "#6fd6a0"
_GUTTER_SHARE = 0.4

# A language is a pattern for the parts of a line that get a colour, in groups named as in `_INKS`.
Language = re.Pattern[str]
_INKS = {
    "keyword": "#7a3e9d", "mnemonic": "#7a3e9d", "string": "#0a6b4c", "label": "#0a6b4c",
    "number": "#0550ae", "comment": "#6e7781",
}  # fmt: skip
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
# One pattern serves every back end. AArch64 writes numbers as `#8`, so a comment's `#` has a space after it.
ASSEMBLY = re.compile(
    r"(?P<comment>(?:# |//|(?<=\s); ).*)|(?P<label>(?<=^. )[^\s]+:|[.$]?L(?:__)?BB\w+)"
    r"|(?P<mnemonic>(?<=^. )\s+[a-z][\w.]*)|(?P<number>(?<![\w.%])[#$]?-?\d\w*)"
)


def _qt_column(line: str, column: int) -> int:
    """Converts a column to UTF-16, in which Qt counts: a character beyond the basic plane counts twice."""
    return column if line.isascii() else column + sum(letter > "\uffff" for letter in line[:column])


def _formats_of(language: Language, line: str) -> list[QTextLayout.FormatRange]:
    formats = []
    for match in language.finditer(line):
        span, style = QTextLayout.FormatRange(), QTextCharFormat()
        style.setForeground(shade(_INKS[match.lastgroup or ""]))
        span.start = _qt_column(line, match.start())
        span.length = _qt_column(line, match.end()) - span.start
        span.format = style
        formats.append(span)
    return formats


class CodePane(QPlainTextEdit):
    """Shows code with a gutter and a title. Rows count from 0, and colours are given for the light theme."""

    picked = Signal(object)  # the accesses of a row that was clicked

    def __init__(self) -> None:
        super().__init__(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.backgrounds: Mapping[int, str] = {}
        self.accesses: Mapping[int, Selection] = {}
        self.selection = NOTHING
        self._language: Language | None = None
        self._lines: list[str] | None = []  # None after an edit
        self._colouring = 0  # a block that has this state is coloured
        self._wanted_rows: Sequence[int] = ()  # one of them is to be in sight, once the pane is
        self._pattern: re.Pattern[str] | None = None
        self._match: tuple[int, int] | None = None
        self.gutter = Gutter(self)
        self.title, self._heading = ElidedLabel(ink=FAINT_INK, size=0.9), QWidget(self)
        self._heading.setAutoFillBackground(True)
        self._heading_row = row_of((self.title, 1), margins=(4, 1, 1, 1))
        self._heading.setLayout(self._heading_row)
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self.verticalScrollBar().valueChanged.connect(self._colour)
        self.document().contentsChange.connect(self._note_edit)
        self.textChanged.connect(self._colour)
        self.blockCountChanged.connect(self.arrange)
        self.gutter.clicked.connect(self._pick)
        theme.changed.connect(self._restyle)
        self._restyle()

    # Contents

    @property
    def lines(self) -> list[str]:
        if self._lines is None:
            self._lines = self.toPlainText().split("\n")
        return self._lines

    def show_lines(self, lines: list[str], backgrounds: Mapping[int, str], language: Language | None = None) -> None:
        """Replaces the text, and keeps the cursor's row and the scroll position."""
        bars = {bar: bar.value() for bar in (self.verticalScrollBar(), self.horizontalScrollBar())}
        if lines != self._lines:
            row = self.textCursor().blockNumber()
            self._language = None  # so that nothing is coloured before the scroll position is back
            self.setPlainText("\n".join(lines))
            self._lines = lines
            self.setTextCursor(QTextCursor(self._block(min(row, self.blockCount() - 1))))
            for bar, value in bars.items():
                bar.setValue(value)
        self.backgrounds = backgrounds
        self.set_language(language)

    def set_language(self, language: Language | None) -> None:
        self._language, self._colouring = language, self._colouring + 1
        self._colour()

    def set_backgrounds(self, backgrounds: Mapping[int, str]) -> None:
        self.backgrounds = backgrounds
        self._colour()

    def set_gutter(
        self, numbers: Sequence[int | None] | None, columns: Sequence[FigureColumn] = (), title: str = ""
    ) -> None:
        self.gutter.numbers, self.gutter.columns = numbers, columns
        self.title.setText(title)
        self.arrange()

    def add_chooser(self, name: str) -> QComboBox:
        """Adds a drop-down list beside the title, hidden at first. Call `arrange` after showing or hiding it."""
        box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.setAccessibleName(name)
        box.setToolTip(name)
        box.setMinimumWidth(40)
        self._heading_row.insertWidget(0, box)
        box.hide()
        return box

    # The selection and the search

    def set_accesses(self, accesses: Mapping[int, Selection]) -> None:
        self.accesses = accesses
        self.highlight(self.selection)

    def highlight(self, selection: Selection) -> None:
        self.selection = selection
        self.gutter.picked = {row for row, in_row in self.accesses.items() if in_row & selection} if selection else ()
        self._colour()

    @property
    def picked_rows(self) -> list[int]:
        return sorted(self.gutter.picked)

    def _pick(self, row: int) -> None:
        if accesses := self.accesses.get(row):
            self.picked.emit(accesses)

    def show_matches(self, pattern: re.Pattern[str] | None, current: tuple[int, int] | None = None) -> None:
        """Shades what a search has found. `current` is the row and the column of the match that it is at."""
        self._pattern, self._match = pattern, current
        self._colour()

    # Scrolling

    @property
    def rows_in_sight(self) -> range:
        first = self.verticalScrollBar().value()
        return range(first, first + max(self.viewport().height() // self.fontMetrics().height(), 1))

    def reveal(self, rows: Sequence[int]) -> None:
        """Scrolls to the first of these rows, unless one is in sight. A hidden pane does so when it is shown."""
        self._wanted_rows = () if self.isVisible() else rows or self._wanted_rows
        if rows and self.isVisible() and set(self.rows_in_sight).isdisjoint(rows):
            context = min(_LINES_OF_CONTEXT, (len(self.rows_in_sight) - 1) // 2)
            self.verticalScrollBar().setValue(max(rows[0] - context, 0))

    def go_to(self, row: int, column: int) -> None:
        self.reveal([row])
        cursor = QTextCursor(block := self._block(row))
        cursor.setPosition(block.position() + _qt_column(block.text(), column))
        self.setTextCursor(cursor)

    # Painting

    def _block(self, row: int) -> QTextBlock:
        return self.document().findBlockByNumber(row)

    def _note_edit(self, position: int, _: int, added: int) -> None:
        self._lines = None
        for end in (position, position + added):  # the blocks between are new
            self.document().findBlock(end).setUserState(-1)

    def _colour(self) -> None:
        """Colours the syntax of the rows in sight, and shades their backgrounds and matches."""
        rows, shading = self.rows_in_sight, []
        for row in range(rows.start, min(rows.stop + 2, self.blockCount())):
            block = self._block(row)
            if block.userState() != self._colouring and (self._language or block.layout().formats()):
                block.setUserState(self._colouring)
                block.layout().setFormats(_formats_of(self._language, block.text()) if self._language else [])
                self.document().markContentsDirty(block.position(), block.length())
            colour = PICKED if row in self.gutter.picked else self.backgrounds.get(row)
            if colour:
                shading.append(_shading(block, colour))
            if self._pattern:
                shading += [
                    _shading(block, _CURRENT_MATCH if (row, match.start()) == self._match else _MATCH, match)
                    for match in self._pattern.finditer(block.text())
                ]
        self.setExtraSelections(shading)
        self.gutter.update()

    def _restyle(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(QApplication.font().pointSizeF() * theme.zoom)
        self.setFont(font)
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self._heading.setFont(self.gutter.heading_font)
        palette = QApplication.palette()
        palette.setColor(self._heading.backgroundRole(), shade(PAPER))
        self._heading.setPalette(palette)
        self.arrange()
        self.set_language(self._language)

    @property
    def heading_height(self) -> int:
        return self.viewportMargins().top()

    def arrange(self) -> None:
        """Places the gutter and the heading in the margins of the text."""
        area, left = self.contentsRect(), self.gutter.fit(round(_GUTTER_SHARE * self.width()))
        has_heading = self.gutter.columns or self.title.text() or self._heading_row.count() > 1
        self._heading_row.invalidate()
        top = self._heading_row.sizeHint().height() if has_heading else 0
        self.setViewportMargins(left, top, 0, 0)
        self.gutter.setGeometry(area.left(), area.top(), left, top + self.viewport().height())
        self._heading.setGeometry(area.left() + left, area.top(), self.viewport().width(), top)
        self._heading.setVisible(bool(has_heading))
        self.gutter.update()

    # Events

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()
        self._colour()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.reveal(self._wanted_rows)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        row = self.gutter.row_at(self.gutter.mapFromGlobal(event.globalPosition()).y())
        if event.button() == Qt.MouseButton.LeftButton and row is not None and not self.textCursor().hasSelection():
            self._pick(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.isReadOnly() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self.textCursor().blockNumber())
        else:
            super().keyPressEvent(event)


def _shading(block: QTextBlock, colour: str, part: re.Match[str] | None = None) -> QTextEdit.ExtraSelection:
    shading, cursor = QTextEdit.ExtraSelection(), QTextCursor(block)
    shading.format.setBackground(shade(colour))
    shading.format.setProperty(QTextFormat.Property.FullWidthSelection, part is None)
    if part:
        cursor.setPosition(block.position() + _qt_column(part.string, part.start()))
        cursor.setPosition(block.position() + _qt_column(part.string, part.end()), QTextCursor.MoveMode.KeepAnchor)
    shading.cursor = cursor
    return shading
