"""The key under a picture. It gives way where room is short, so that the picture need not."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import inf

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QPalette, QTextDocument

from layoutviz.gui.drawing.canvas import Brushes, Canvas, font_of
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.widgets.palette import swatches

_LINE_HEIGHT = 15  # pixels
_SIZES = 12, 11  # of the type, in pixels
_GAP = "&nbsp;&nbsp; "


def unbroken(words: str) -> str:
    """Joins words, which have no tags, so that they stay on one line."""
    return words.replace(" ", "&nbsp;")


def key_entry(mark: str, meaning: str) -> str:
    """Returns the HTML of a mark and its meaning, which stay on one line. A mark such as `#0072b2` is a colour."""
    shown = swatches([mark]) if mark.startswith("#") else mark
    return f"{shown}&nbsp;{unbroken(meaning)}"


def ever_fewer(entries: Sequence[str]) -> list[str]:
    """Returns wordings of a key: all the entries, all but the last, and so on down to the first alone."""
    return [_GAP.join(entries[:count]) for count in range(len(entries), 0, -1)]


class Key(Canvas):
    """Shows the first of some wordings that fits into its lines.

    Its height depends on its width alone, never on its words, so that new words do not move the picture above it.
    """

    def __init__(self, lines: int = 2, one_line_from: float = inf) -> None:
        """`one_line_from` is the width, in pixels, from which one line is enough."""
        super().__init__()
        self._lines, self._one_line_from = lines, one_line_from
        self._wordings: Sequence[str] = ()
        self._document = QTextDocument(self)
        self._document.setDocumentMargin(0)
        self._fitted_to: object = None  # the wordings and the area that the document is laid out for
        self.setPreferredWidth(0)
        self._take_height()

    def show_wordings(self, *wordings: str) -> None:
        """Takes HTML, the longest wording first."""
        self._wordings = wordings
        self.update()

    def show_entries(self, entries: Sequence[str], notes: Sequence[str] = ()) -> None:
        """Takes HTML, the entry that matters most first, and then fainter notes. What does not fit is left out."""
        faint = (f'<span style="color:{FAINT_INK}">{unbroken(note)}</span>' for note in notes)
        self.show_wordings(*ever_fewer([*entries, *faint]))

    def set_lines(self, lines: int) -> None:
        self._lines = lines
        self._take_height()

    @property
    def whole_text(self) -> str:
        """The longest wording as plain text, whether or not it fits."""
        document = QTextDocument()
        document.setHtml(self._wordings[0] if self._wordings else "")
        return " ".join(document.toPlainText().split())

    @property
    def text_area(self) -> QRectF:
        area: QRectF = self.rect().adjusted(4, 0, 0, 0)
        return area

    def resizeEvent(self, _: object) -> None:
        self._take_height()

    def _take_height(self) -> None:
        lines = min(self._lines, 1) if self.rect().width() >= self._one_line_from else self._lines
        self.setFixedHeight(lines * _LINE_HEIGHT + 2 if lines else 0)

    def _fit(self, area: QRectF) -> None:
        document = self._document
        document.setTextWidth(area.width())
        for wording, pixels in product(self._wordings, _SIZES):
            document.setDefaultFont(font_of(pixels))
            document.setHtml(wording)
            if document.size().height() <= area.height() and document.idealWidth() <= area.width():
                return

    def draw(self, brushes: Brushes) -> None:
        area, painter = self.text_area, brushes.painter
        if not self._wordings or area.isEmpty():
            return
        if self._fitted_to != (self._wordings, area):
            self._fitted_to = self._wordings, area
            self._fit(area)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(INK))  # the dark theme's would be turned over again
        painter.save()
        painter.setClipRect(area)
        painter.translate(area.left(), area.top() + 1)
        self._document.documentLayout().draw(painter, context)
        painter.restore()
