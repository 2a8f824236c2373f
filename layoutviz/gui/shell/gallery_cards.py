"""The start page's cards, and the shelves on which they reflow."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QKeyEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QAbstractButton, QApplication, QSizePolicy, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import scaled, shade, theme, turned_over

THUMBNAIL_SIZE = QSize(480, 180)  # twice a card's usual width, for high DPI
_LEAST_LETTERS, _MOST_LINES = 27, 5
_GAP, _MARGIN, _RADIUS = 10, 8, 6
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


def thumbnail_path(name: str) -> Path:
    """For `example:NAME` or `lesson:NAME`."""
    return Path(str(files("layoutviz_data") / "thumbnails")) / f"{name.replace(':', '-')}.png"


def _fonts() -> tuple[QFont, QFont]:
    return scaled(QApplication.font(), theme.zoom, bold=True), scaled(QApplication.font(), 0.94 * theme.zoom)


class Card(QAbstractButton):
    """It paints its own text, so none of it is markup or a mnemonic."""

    def __init__(self, name: str, title: str, summary: str, thumbnail: Path | None = None) -> None:
        super().__init__()
        self.name, self.title, self.summary = name, title, summary
        self.is_error = self.is_path = False
        self._thumbnail = thumbnail if thumbnail and thumbnail.is_file() else None
        self._painted: tuple[tuple[QSize, bool], QImage] | None = None
        self._measured: dict[tuple[int, float], tuple[QRect, QRect, QRect]] = {}
        self.setAccessibleName(title)
        self.setAccessibleDescription(summary)
        self.setToolTip(tooltip(f"{title}\n{summary}"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def _areas(self, width: int) -> tuple[QRect, QRect, QRect]:
        """Of the picture, the title and the summary. Layouts ask again and again, and wrapping text is slow."""
        if (key := (width, theme.zoom)) not in self._measured:
            self._measured = dict([*self._measured.items()][-3:]) | {key: self._measure(width)}
        return self._measured[key]

    def _measure(self, width: int) -> tuple[QRect, QRect, QRect]:
        height = width * THUMBNAIL_SIZE.height() // THUMBNAIL_SIZE.width() if self._thumbnail else 0
        areas, top = [QRect(0, 0, width, height)], height + _MARGIN - 2
        for font, text in zip(_fonts(), (self.title, self.summary), strict=True):
            metrics, room = QFontMetrics(font), QRect(_MARGIN, top, width - 2 * _MARGIN, 0)
            needed = metrics.height() if self.is_path else metrics.boundingRect(room, _WRAPPED, text).height()
            room.setHeight(min(needed, _MOST_LINES * metrics.lineSpacing()))
            areas.append(room)
            top += room.height() + 2
        return areas[0], areas[1], areas[2]

    def heightForWidth(self, width: int) -> int:
        return self._areas(width)[2].bottom() + _MARGIN

    def _picture(self, size: QSize) -> QImage:
        """Read only once it is seen."""
        key = size * self.devicePixelRatioF(), theme.is_dark
        if not self._painted or self._painted[0] != key:
            image = QImage(str(self._thumbnail)).convertToFormat(QImage.Format.Format_RGB32)
            if not image.isNull():
                image = image.scaled(key[0], mode=Qt.TransformationMode.SmoothTransformation)
                image = turned_over(image) if theme.is_dark else image
            self._painted = key, image
        return self._painted[1]

    def paintEvent(self, _: object) -> None:
        picture, *texts = self._areas(self.width())
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), _RADIUS, _RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, shade("#e8f0f8" if self.isDown() else "#ffffff"))
            painter.setClipPath(outline)
            if self._thumbnail:
                painter.drawImage(picture, self._picture(picture.size()))
                painter.fillRect(0, picture.bottom(), self.width(), 1, shade("#d8dde3"))
            inks = INK, WORSE if self.is_error else FAINT_INK
            for area, font, ink, text in zip(texts, _fonts(), inks, (self.title, self.summary), strict=True):
                painter.setFont(font)
                painter.setPen(shade(ink))
                if self.is_path:
                    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
                painter.drawText(area, _WRAPPED, text)
            painter.setClipping(False)
            ink = "#1f6fb2" if self.hasFocus() or self.underMouse() else "#c4c9cf"
            painter.strokePath(outline, QPen(shade(ink), 2.5 if self.hasFocus() else 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event.key() == Qt.Key.Key_Space:
            super().keyPressEvent(event)
        else:
            event.ignore()  # the gallery moves the focus


class Shelf(QWidget):
    """As many columns as fit; each row is as tall as its tallest card."""

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[Card] = []
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        theme.changed.connect(self._reflow)

    def show_cards(self, cards: Sequence[Card]) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.cards = list(cards)
        for card in cards:
            card.setParent(self)
            card.show()
        self._reflow()

    def _places(self, width: int) -> list[QRect]:
        least = _LEAST_LETTERS * QFontMetrics(_fonts()[1]).horizontalAdvance("0")
        columns = max((width + _GAP) // (least + _GAP), 1)
        each, top = max((width + _GAP) // columns - _GAP, least // 2), 0
        places = []
        for first in range(0, len(self.cards), columns):
            row = self.cards[first : first + columns]
            height = max(card.heightForWidth(each) for card in row)
            places += [QRect(column * (each + _GAP), top, each, height) for column in range(len(row))]
            top += height + _GAP
        return places

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def _reflow(self) -> None:
        self.updateGeometry()
        if self.isVisible():
            self.resizeEvent(None)

    def resizeEvent(self, _: object) -> None:
        for card, place in zip(self.cards, self._places(self.width()), strict=True):
            card.setGeometry(place)
            card.update()

    def showEvent(self, _: object) -> None:
        self.resizeEvent(None)
