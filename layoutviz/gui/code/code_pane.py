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
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QApplication, QComboBox, QHBoxLayout, QPlainTextEdit, QTextEdit, QWidget

from layoutviz.gui.code.code_gutter import PAPER, PICKED, Column, Gutter
from layoutviz.gui.code.code_marks import IR, SOURCE, Marks, formats_of, marks_of, qt_column
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.elided_label import ElidedLabel
from layoutviz.gui.widgets.theme import shade, theme
from layoutviz.study.accesses.selection import NOTHING, Selection

__all__ = ["IR", "SOURCE", "CodePane", "Marks", "marks_of"]
_LINES_OF_CONTEXT = 2
_MATCH, _CURRENT_MATCH = "#c9efd9", "#6fd6a0"
_GUTTER_SHARE = 0.4


class CodePane(QPlainTextEdit):
    """Rows count from 0. Colours are given for the light theme."""

    picked = Signal(object)  # the accesses of a row that was clicked

    def __init__(self) -> None:
        super().__init__()
        self.backgrounds: Mapping[int, str] = {}
        self.accesses: Mapping[int, Selection] = {}
        self.selection = NOTHING
        self._marks: Marks | None = None
        self._lines: list[str] | None = []  # None after an edit
        self._colouring = 0  # a block that has this state is coloured
        self._wanted_rows: Sequence[int] = ()  # one of them is to be in sight, once the pane is
        self._pattern: re.Pattern[str] | None = None
        self._match: tuple[int, int] | None = None
        self.gutter, self.title, self._heading = Gutter(self), ElidedLabel(ink=FAINT_INK, size=0.9), QWidget(self)
        self._heading.setAutoFillBackground(True)
        self._heading_row = QHBoxLayout(self._heading)
        self._heading_row.setContentsMargins(4, 1, 1, 1)
        self._heading_row.addWidget(self.title, 1)
        self.setReadOnly(True)
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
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

    def show_lines(self, lines: list[str], backgrounds: Mapping[int, str], marks: Marks | None = None) -> None:
        bars = {bar: bar.value() for bar in (self.verticalScrollBar(), self.horizontalScrollBar())}
        if lines != self._lines:
            self._marks, row = None, self.textCursor().blockNumber()
            self.setPlainText("\n".join(lines))
            self._lines = lines
            self.setTextCursor(QTextCursor(self._block(min(row, self.blockCount() - 1))))
            for bar, value in bars.items():
                bar.setValue(value)
        self.backgrounds = backgrounds
        self.set_marks(marks)

    def set_marks(self, marks: Marks | None) -> None:
        self._marks, self._colouring = marks, self._colouring + 1
        self._colour()

    def set_backgrounds(self, backgrounds: Mapping[int, str]) -> None:
        self.backgrounds = backgrounds
        self._colour()

    def set_gutter(self, numbers: Sequence[int | None] | None, columns: Sequence[Column] = (), title: str = "") -> None:
        self.gutter.numbers, self.gutter.columns = numbers, columns
        self.title.setText(title)
        self.arrange()

    def add_chooser(self, name: str) -> QComboBox:
        """Beside the title, and hidden at first. Call `arrange` after showing or hiding it."""
        box = QComboBox()
        box.setAccessibleName(name)
        box.setToolTip(name)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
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
        self.gutter.picked = {row for row, own in self.accesses.items() if own & selection} if selection else ()
        self._colour()

    @property
    def picked_rows(self) -> list[int]:
        return sorted(self.gutter.picked)

    def _pick(self, row: int) -> None:
        if accesses := self.accesses.get(row):
            self.picked.emit(accesses)

    def show_matches(self, pattern: re.Pattern[str] | None, current: tuple[int, int] | None = None) -> None:
        """`current` is a row and a column."""
        self._pattern, self._match = pattern, current
        self._colour()

    # Scrolling

    @property
    def rows_in_sight(self) -> range:
        first = self.verticalScrollBar().value()
        return range(first, first + max(self.viewport().height() // self.fontMetrics().height(), 1))

    def scroll_to(self, number: int) -> None:
        context = min(_LINES_OF_CONTEXT, (len(self.rows_in_sight) - 1) // 2)
        self.verticalScrollBar().setValue(max(number - context, 0))

    def reveal(self, rows: Sequence[int]) -> None:
        """Scrolls to the first, unless one is in sight."""
        self._wanted_rows = () if self.isVisible() else rows or self._wanted_rows
        if rows and self.isVisible() and set(self.rows_in_sight).isdisjoint(rows):
            self.scroll_to(rows[0])

    def go_to(self, row: int, column: int) -> None:
        self.reveal([row])
        cursor = QTextCursor(block := self._block(row))
        cursor.setPosition(block.position() + qt_column(block.text(), column))
        self.setTextCursor(cursor)

    # Painting

    def _block(self, row: int) -> QTextBlock:
        return self.document().findBlockByNumber(row)

    def _note_edit(self, position: int, _: int, added: int) -> None:
        self._lines = None
        for end in (position, position + added):  # the blocks between are new
            self.document().findBlock(end).setUserState(-1)

    def _colour(self) -> None:
        rows, shading = self.rows_in_sight, []
        for row in range(rows.start, min(rows.stop + 2, self.blockCount())):
            block = self._block(row)
            if block.userState() != self._colouring and (self._marks or block.layout().formats()):
                block.setUserState(self._colouring)
                block.layout().setFormats(formats_of(self._marks, block.text()) if self._marks else [])
                self.document().markContentsDirty(block.position(), block.length())
            if colour := PICKED if row in self.gutter.picked else self.backgrounds.get(row):
                shading.append(_shading(block, colour))
            for found in self._pattern.finditer(block.text()) if self._pattern else ():
                shading.append(
                    _shading(block, _CURRENT_MATCH if (row, found.start()) == self._match else _MATCH, found)
                )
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
        self.set_marks(self._marks)

    @property
    def heading_height(self) -> int:
        return self.viewportMargins().top()

    def arrange(self) -> None:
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
        cursor.setPosition(block.position() + qt_column(part.string, part.start()))
        cursor.setPosition(block.position() + qt_column(part.string, part.end()), QTextCursor.MoveMode.KeepAnchor)
    shading.cursor = cursor
    return shading
