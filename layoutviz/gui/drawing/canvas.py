"""Parts of a figure that paint themselves, and the strokes that they paint with."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, pg

LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
NEEDED, EXCESS, SHARED, UNUSED = "#0072b2", "#d55e00", "#009e73", "#d5d9de"
PALE_NEEDED, PALE_EXCESS = "#e4f0f8", "#fbe0cd"
TEXT_HEIGHT = 15
VEIL = "#c8ffffff"  # translucent white, over what is not picked
_TEXT_PIXELS = 12


def font_of(pixels: int, *, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


@lru_cache(4096)
def text_width(words: str, pixels: int = _TEXT_PIXELS, *, bold: bool = False) -> float:
    """Returns the width in pixels that `Brushes.text` needs for these words."""
    return QFontMetricsF(font_of(pixels, bold=bold)).horizontalAdvance(words)


def _pen(colour: str, width: float, *, dashed: bool = False) -> QPen:
    return QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)


class Brushes:
    """Wraps a painter in the few strokes that the pictures need. All of them survive the export to SVG."""

    def __init__(self, painter: QPainter) -> None:
        self.painter = painter

    def fill(self, area: QRectF, colour: str) -> None:
        self.painter.fillRect(area, QColor(colour))

    def hatch(self, area: QRectF, colour: str) -> None:
        self.painter.fillRect(area, QBrush(QColor(colour), Qt.BrushStyle.BDiagPattern))

    def image(self, area: QRectF, pixels: Array) -> None:
        """Stretches an array of rows, columns and three bytes of RGB over the area."""
        rows, columns, _ = pixels.shape
        image = QImage(pixels.tobytes(), columns, rows, 3 * columns, QImage.Format.Format_RGB888)
        self.painter.drawImage(area, image.copy())

    def line(self, start: QPointF, end: QPointF, colour: str = INK, width: float = 1, *, dashed: bool = False) -> None:
        self.painter.setPen(_pen(colour, width, dashed=dashed))
        self.painter.drawLine(QLineF(start, end))

    def across(self, area: QRectF, y: float, colour: str = INK, *, dashed: bool = False) -> None:
        """Draws a horizontal line as wide as the area."""
        self.line(QPointF(area.left(), y), QPointF(area.right(), y), colour, dashed=dashed)

    def down(self, area: QRectF, x: float, colour: str = INK, width: float = 1) -> None:
        """Draws a vertical line as tall as the area."""
        self.line(QPointF(x, area.top()), QPointF(x, area.bottom()), colour, width)

    def dividers(self, area: QRectF, xs: Iterable[float], colour: str, width: float = 1) -> None:
        """Draws many vertical lines in one call."""
        self.painter.setPen(_pen(colour, width))
        self.painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in xs])

    def frame(self, area: QRectF, colour: str = FAINT_INK, width: float = 1, *, dashed: bool = False) -> None:
        self.painter.setPen(_pen(colour, width, dashed=dashed))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(area)

    def dot(self, centre: QPointF, radius: float, colour: str, *, is_filled: bool) -> None:
        """Draws a disc, or a ring round a white one."""
        self.painter.setPen(_pen(colour, 1.5))
        self.painter.setBrush(QColor(colour if is_filled else "white"))
        self.painter.drawEllipse(centre, radius, radius)

    def smooth(self, is_smooth: bool) -> None:
        """Turns antialiasing on, for slanted lines and discs, or off again, for sharp edges."""
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_smooth)

    def _write(self, area: QRectF, words: str, font: QFont, side: Qt.AlignmentFlag, colour: str) -> None:
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, words)

    def text(
        self, area: QRectF, words: str, side: Qt.AlignmentFlag = LEFT, colour: str = INK, *, bold: int = 0
    ) -> float:
        """Writes words, cut to the area's width, and returns the width taken. `bold` is a size of type, in pixels."""
        font = font_of(bold or _TEXT_PIXELS, bold=bool(bold))
        fitted = QFontMetricsF(font).elidedText(words, Qt.TextElideMode.ElideRight, area.width())
        self._write(area, fitted, font, side, colour)
        return QFontMetricsF(font).horizontalAdvance(fitted)

    def shrinking_text(
        self,
        area: QRectF,
        words: str,
        size: int,
        colour: str,
        side: Qt.AlignmentFlag = LEFT,
        *,
        bold: bool = False,
        cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
    ) -> float:
        """Is like `text`, but tries type up to three pixels smaller than `size` before it cuts the words."""
        for pixels in range(size, max(size - 4, 8), -1):
            font = font_of(pixels, bold=bold)
            if (width := QFontMetricsF(font).horizontalAdvance(words)) <= area.width():
                break
        else:
            words, width = QFontMetricsF(font).elidedText(words, cut, area.width()), area.width()
        self._write(area, words, font, side, colour)
        return width

    def fitting_text(
        self,
        area: QRectF,
        wordings: Sequence[str],
        sizes: Sequence[int] = (_TEXT_PIXELS,),
        colour: str = INK,
        side: Qt.AlignmentFlag = LEFT,
        *,
        bold: bool = False,
    ) -> None:
        """Writes the first wording that fits in one of the sizes of type. If none does, it cuts the last."""
        for words, pixels in product(wordings, sizes):
            if text_width(words, pixels, bold=bold) <= area.width():
                self._write(area, words, font_of(pixels, bold=bold), side, colour)
                return
        font = font_of(sizes[-1], bold=bold)
        cut = QFontMetricsF(font).elidedText(wordings[-1], Qt.TextElideMode.ElideRight, area.width())
        self._write(area, cut, font, side, colour)

    def sentence(self, area: QRectF, words: str) -> None:
        """Writes words in the middle of an otherwise empty area, on as many lines as they need."""
        self.painter.setFont(font_of(13))
        self.painter.setPen(QColor(FAINT_INK))
        self.painter.drawText(
            area.adjusted(12, 0, -12, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, words
        )

    def whole_text(self, area: QRectF, *choices: str, colour: str = INK) -> None:
        """Centres the first choice that fits uncut. If none does, it writes nothing."""
        if words := next((choice for choice in choices if text_width(choice) + 2 <= area.width()), ""):
            self._write(area, words, font_of(_TEXT_PIXELS), CENTRE, colour)

    def upright(self, area: QRectF, words: str, colour: str = INK) -> None:
        """Writes words that read upwards."""
        self.painter.save()
        self.painter.translate(area.bottomLeft())
        self.painter.rotate(-90)
        self.text(QRectF(0, 0, area.height(), area.width()), words, CENTRE, colour)
        self.painter.restore()

    def left_of(self, area: QRectF, y: float, words: str, colour: str = FAINT_INK) -> None:
        """Labels a place on the area's vertical axis."""
        self.text(QRectF(area.left() - 104, y - TEXT_HEIGHT / 2, 100, TEXT_HEIGHT), words, RIGHT, colour)

    def under(self, area: QRectF, x: float, words: str, colour: str = FAINT_INK) -> None:
        """Labels a place on the area's horizontal axis."""
        self.text(QRectF(x - 150, area.bottom() + 1, 300, TEXT_HEIGHT), words, CENTRE, colour)


class Canvas(pg.GraphicsWidget):  # type: ignore[misc]
    """An item of a figure that paints itself in `draw`."""

    def paint(self, painter: QPainter, *_: object) -> None:
        self.draw(Brushes(painter))

    def draw(self, brushes: Brushes) -> None:
        raise NotImplementedError
