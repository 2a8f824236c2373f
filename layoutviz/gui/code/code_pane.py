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
from layoutviz.gui.code.syntax import Span, Syntax
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.controls import ElidedLabel, row_of, timer_for
from layoutviz.gui.widgets.palette import PICKED
from layoutviz.gui.widgets.theme import shade, theme
from layoutviz.study.accesses.selection import NOTHING, Selection

_LINES_OF_CONTEXT = 2
_MATCH, _CURRENT_MATCH = "#c9efd9", "#6fd6a0"
_GUTTER_SHARE = 0.4
_NOT_COLOURED = -1  # the state that Qt gives to a new block
_FIRST_COLOURS_MILLISECONDS = 150  # loading a lexer waits so long, so that the picture is painted first
_loaded_languages: set[str] = set()


def _qt_column(line: str, column: int) -> int:
    """Converts a column to UTF-16, in which Qt counts: a character beyond the basic plane counts twice."""
    return column if line.isascii() else column + sum(letter > "\uffff" for letter in line[:column])


def _formats_of(spans: Sequence[Span], line: str) -> list[QTextLayout.FormatRange]:
    formats = []
    for span in spans:
        stretch, style = QTextLayout.FormatRange(), QTextCharFormat()
        style.setForeground(shade(span.ink))
        stretch.start = _qt_column(line, span.start)
        stretch.length = _qt_column(line, span.end) - stretch.start
        stretch.format = style
        formats.append(stretch)
    return formats


class CodePane(QPlainTextEdit):
    """Shows code with a gutter and a title. Rows count from 0, and colours are given for the light theme."""

    picked = Signal(object)  # the accesses of a row that was clicked

    def __init__(self) -> None:
        super().__init__(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.backgrounds: Mapping[int, str] = {}
        self.accesses: Mapping[int, Selection] = {}
        self.selection = NOTHING
        self._syntax: Syntax | None = None
        self._lines: list[str] | None = []  # None after an edit
        self._first_edited_row: int | None = None  # of the edits that the syntax has not been told of
        self._colour_timer = timer_for(self, self._colour_further, 0, once=True)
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
            self._lines = self.document().toRawText().split("\N{PARAGRAPH SEPARATOR}")
        return self._lines

    def show_lines(self, lines: list[str], backgrounds: Mapping[int, str], syntax: Syntax | None = None) -> None:
        """Replaces the text, and keeps the cursor's row and the scroll position."""
        bars = {bar: bar.value() for bar in (self.verticalScrollBar(), self.horizontalScrollBar())}
        if lines != self._lines:
            row = self.textCursor().blockNumber()
            self._syntax = None  # so that nothing is coloured before the scroll position is back
            self.setPlainText("\n".join(lines))
            self._lines = lines
            self.setTextCursor(QTextCursor(self._block(min(row, self.blockCount() - 1))))
            for bar, value in bars.items():
                bar.setValue(value)
        self.backgrounds = backgrounds
        self.set_syntax(syntax)

    def set_syntax(self, syntax: Syntax | None) -> None:
        """Colours the text from now on by this syntax, which has the same lines."""
        self._syntax, self._first_edited_row = syntax, None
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
        row = max(self.document().findBlock(position).blockNumber(), 0)
        self._first_edited_row = row if self._first_edited_row is None else min(row, self._first_edited_row)
        for end in (position, position + added):  # the blocks between are new
            self.document().findBlock(end).setUserState(_NOT_COLOURED)

    @property
    def _rows_to_colour(self) -> range:
        rows = self.rows_in_sight
        return range(rows.start, min(rows.stop + 2, self.blockCount()))

    @property
    def is_coloured(self) -> bool:
        """Whether the rows in sight have their final colours."""
        return not self._colour_timer.isActive()

    def _colour_further(self) -> None:
        if self._syntax:
            _loaded_languages.add(self._syntax.language)
        self._colour_syntax()

    def _colour_syntax(self) -> None:
        """Colours the rows in sight. If the syntax has not been read so far yet, it reads one step and comes back."""
        syntax, rows = self._syntax, self._rows_to_colour
        if not self.isVisible():
            return
        if syntax and syntax.language not in _loaded_languages:
            if not self._colour_timer.isActive():
                self._colour_timer.start(_FIRST_COLOURS_MILLISECONDS)
            return
        if syntax:
            if self._first_edited_row is not None:
                syntax.follow_edit(self.lines, self._first_edited_row)
                self._first_edited_row = None
            syntax.read_towards(rows.stop)
            if not syntax.has_read(rows.stop):
                self._colour_timer.start(0)
        for row in rows:
            block = self._block(row)
            # While it is read again after an edit, a line keeps its colours, or else they would flicker.
            if not syntax or syntax.has_read(row) or block.userState() == _NOT_COLOURED:
                self._set_spans(block, syntax.spans_of(row) if syntax else [])

    def _set_spans(self, block: QTextBlock, spans: Sequence[Span]) -> None:
        state = hash((theme.is_dark, *spans)) & 0x7FFF_FFFF  # a block keeps this, and is left alone while it holds
        if block.userState() != state:
            block.setUserState(state)
            if spans or block.layout().formats():
                block.layout().setFormats(_formats_of(spans, block.text()))
                self.document().markContentsDirty(block.position(), block.length())

    def _colour(self) -> None:
        """Colours the syntax of the rows in sight, and shades their backgrounds and matches."""
        self._colour_syntax()
        shading = []
        for row in self._rows_to_colour:
            block = self._block(row)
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
        self._colour()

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
        self._colour()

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
