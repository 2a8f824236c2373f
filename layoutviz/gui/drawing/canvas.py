"""A part of a figure that paints itself, and knows what it painted where."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen

from layoutviz.gui.drawing.plotting import FAINT_INK, INK, pg

LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
NEEDED, EXCESS, SHARED, UNUSED = "#0072b2", "#d55e00", "#009e73", "#d5d9de"
PALE_NEEDED, PALE_EXCESS = "#e4f0f8", "#fbe0cd"
TEXT_HEIGHT = 15
VEIL = "#c8ffffff"  # over what is not picked
_TEXT_PIXELS = 12
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class Brushes:
    """Few enough strokes that all of them survive the export to SVG."""

    def __init__(self, painter: QPainter) -> None:
        self.painter, self._font = painter, QFont()
        self._font.setPixelSize(_TEXT_PIXELS)

    def fill(self, area: QRectF, colour: str) -> None:
        self.painter.fillRect(area, QColor(colour))

    def hatch(self, area: QRectF, colour: str = FAINT_INK) -> None:
        self.painter.fillRect(area, QBrush(QColor(colour), Qt.BrushStyle.BDiagPattern))

    def line(self, start: QPointF, end: QPointF, colour: str = INK, width: float = 1, *, dashed: bool = False) -> None:
        self.painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
        self.painter.drawLine(QLineF(start, end))

    def across(self, area: QRectF, y: float, colour: str = INK, *, dashed: bool = False) -> None:
        self.line(QPointF(area.left(), y), QPointF(area.right(), y), colour, dashed=dashed)

    def down(self, area: QRectF, x: float, colour: str = INK, width: float = 1) -> None:
        self.line(QPointF(x, area.top()), QPointF(x, area.bottom()), colour, width)

    def frame(self, area: QRectF, colour: str = FAINT_INK) -> None:
        self.painter.setPen(QColor(colour))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(area)

    def text(
        self, area: QRectF, words: str, side: Qt.AlignmentFlag = LEFT, colour: str = INK, *, bold: int = 0
    ) -> float:
        """Cut to the area's width; gives the width taken. `bold` is the size of bold type, in pixels."""
        font = QFont()
        font.setPixelSize(bold or _TEXT_PIXELS)
        font.setBold(bool(bold))
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour))
        fitted = QFontMetricsF(font).elidedText(words, Qt.TextElideMode.ElideRight, area.width())
        self.painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, fitted)
        return QFontMetricsF(font).horizontalAdvance(fitted)

    def whole_text(self, area: QRectF, *choices: str, colour: str = INK) -> None:
        """The first that fits, centred; else none."""
        if words := next((own for own in choices if text_width(own) + 2 <= area.width()), ""):
            self.painter.setFont(self._font)
            self.painter.setPen(QColor(colour))
            self.painter.drawText(area, _CENTRED, words)

    def dividers(self, area: QRectF, xs: Iterable[float], colour: str, width: float = 1) -> None:
        self.painter.setPen(QPen(QColor(colour), width))
        self.painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in xs])

    def upright(self, area: QRectF, words: str, colour: str = INK) -> None:
        """Reading upwards."""
        self.painter.save()
        self.painter.translate(area.bottomLeft())
        self.painter.rotate(-90)
        self.text(QRectF(0, 0, area.height(), area.width()), words, CENTRE, colour)
        self.painter.restore()

    def left_of(self, area: QRectF, y: float, words: str, colour: str = FAINT_INK) -> None:
        self.text(QRectF(area.left() - 104, y - TEXT_HEIGHT / 2, 100, TEXT_HEIGHT), words, RIGHT, colour)

    def under(self, area: QRectF, x: float, words: str, colour: str = FAINT_INK) -> None:
        self.text(QRectF(x - 150, area.bottom() + 1, 300, TEXT_HEIGHT), words, CENTRE, colour)


class Canvas(pg.GraphicsWidget):  # type: ignore[misc]
    def paint(self, painter: QPainter, *_: object) -> None:
        self.draw(Brushes(painter))

    def draw(self, brushes: Brushes) -> None:
        raise NotImplementedError


@lru_cache(4096)
def text_width(words: str) -> float:
    font = QFont()
    font.setPixelSize(_TEXT_PIXELS)
    return QFontMetricsF(font).horizontalAdvance(words)


def key_text(entries: list[tuple[str, str]], ending: str = "") -> str:
    """HTML, from colours and their meanings."""
    squares = (f'<span style="color:{colour}">■</span> {meaning}' for colour, meaning in entries)
    return " &nbsp; ".join([*squares, ending])
