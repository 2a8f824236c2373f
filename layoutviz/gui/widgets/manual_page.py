"""One page of the manual, set for reading."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import (
    QFontDatabase,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFragment,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from layoutviz.gui.widgets.palette import PICKED
from layoutviz.gui.widgets.theme import shade
from layoutviz.manual.pages import anchors_of, manual_folder, page_text

_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_CODE_PAPER, _RULES = "#f0f2f4", "#d0d7de"
_MARGIN, _GAP = 16, 8  # pixels round the page, and between paragraphs


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def fragments_of(document: QTextDocument) -> Iterator[QTextFragment]:
    """Yields each stretch of text that has one format, such as a link or a picture."""
    for block in _blocks(document):
        position = block.begin()
        while not position.atEnd():
            yield position.fragment()
            position += 1


def _is_code(block: QTextBlock) -> bool:
    return block.isValid() and block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeFence)


class ManualPage(QTextBrowser):
    """Shows Markdown as Qt reads it, and adds what Qt lacks: anchors, ruled tables, and pictures that fit."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("The manual's page")
        self.name = ""
        self.headings: dict[str, int] = {}  # each one's position in the text, by its anchor
        self._pictures: dict[int, str] = {}  # each one's file, by its position
        self._picture_room = 0  # the width for which they were scaled

    def show_page(self, name: str) -> None:
        """Shows the page from its top. Raises `OSError` if there is no such page."""
        document = self.document()
        document.setMarkdown(page_text(name), _MARKDOWN)
        document.setDocumentMargin(_MARGIN)
        self.name = name
        editing = QTextCursor(document)
        editing.beginEditBlock()  # so that the page is laid out once
        self._set_tables()
        self._set_paragraphs()
        self._set_fragments()
        self._fit_pictures()
        editing.endEditBlock()
        headings = [block for block in _blocks(document) if block.blockFormat().headingLevel()]
        anchors = anchors_of(block.text() for block in headings)
        self.headings = {anchor: block.position() for anchor, block in zip(anchors, headings, strict=True)}
        self.setExtraSelections([])
        self.scroll_to(0)

    def _set_paragraphs(self) -> None:
        for block in _blocks(self.document()):
            cursor, style = QTextCursor(block), block.blockFormat()
            if style.headingLevel():
                style.setTopMargin(2 * _GAP)
                style.setBottomMargin(_GAP)
            elif _is_code(block):
                style.setBackground(shade(_CODE_PAPER))
                style.setNonBreakableLines(False)  # one long command would make the whole page scroll sideways
                style.setTopMargin(0 if _is_code(block.previous()) else _GAP)
                style.setBottomMargin(0 if _is_code(block.next()) else _GAP)
            cursor.setBlockFormat(style)

    def _set_fragments(self) -> None:
        """Gives code the size of the text round it, and notes where the pictures are."""
        code = QTextCharFormat()
        code.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
        code.setFontPointSize(self.font().pointSizeF())
        self._pictures = {}
        code_spans = []
        for fragment in fragments_of(self.document()):
            style = fragment.charFormat()
            if style.isImageFormat():
                self._pictures[fragment.position()] = style.toImageFormat().name()
            elif style.fontFixedPitch():
                code_spans.append((fragment.position(), fragment.length()))
        for position, length in code_spans:
            self._selection(position, length).mergeCharFormat(code)

    def _selection(self, position: int, length: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(position)
        cursor.setPosition(position + length, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _set_tables(self) -> None:
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setBorderCollapse(True)
                style.setBorder(1)
                style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                style.setBorderBrush(shade(_RULES))
                style.setCellPadding(_GAP / 2)
                style.setTopMargin(_GAP)
                style.setBottomMargin(_GAP)
                frame.setFormat(style)
                corner = frame.cellAt(0, 0)
                first, last = corner.firstCursorPosition(), corner.lastCursorPosition()
                if first.block() != last.block():  # after a block of code, Qt begins a table with an empty line
                    first.deleteChar()

    def _fit_pictures(self) -> None:
        """Scales the pictures down to the page's width. Qt would do that without smoothing, which ruins their text."""
        self._picture_room = self._room()
        sharpness = self.devicePixelRatioF()
        for position, name in self._pictures.items():
            picture = QImage(str(manual_folder() / name))
            if picture.isNull():
                continue
            width = min(picture.width(), self._picture_room)
            picture = picture.scaledToWidth(round(width * sharpness), Qt.TransformationMode.SmoothTransformation)
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
            cursor = self._selection(position, 1)
            style = cursor.charFormat().toImageFormat()
            style.setWidth(width)
            style.setHeight(picture.height() / sharpness)
            cursor.setCharFormat(style)

    def _room(self) -> int:
        """Returns the width for a picture, which does not depend on whether the scroll bar is shown."""
        return max(self.width() - self.verticalScrollBar().sizeHint().width() - 3 * _MARGIN, _MARGIN)

    @property
    def top_position(self) -> int:
        """The position in the text of the first line in sight."""
        return self.cursorForPosition(QPoint(_MARGIN, _GAP)).position()

    def scroll_to(self, position: int) -> None:
        """Brings the line at that position in the text to the top."""
        layout = self.document().documentLayout()
        layout.blockBoundingRect(self.document().lastBlock())  # Qt lays out long pages bit by bit, unless it is asked
        cursor = self._selection(position, 0)
        self.setTextCursor(cursor)
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect(cursor).top() - _GAP // 2 if position else 0)

    def mark(self, words: Sequence[str]) -> None:
        """Shades these words, wherever they stand on the page."""
        marks = []
        for word in words:
            cursor = self.document().find(word)
            while not cursor.isNull():
                mark = QTextEdit.ExtraSelection()
                mark.format.setBackground(shade(PICKED))
                mark.cursor = cursor
                marks.append(mark)
                cursor = self.document().find(word, cursor)
        self.setExtraSelections(marks)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._room() != self._picture_room:
            self._fit_pictures()
