"""The start page: cards for recent files, examples and lessons, on shelves that reflow."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QImage, QKeyEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QAbstractButton, QApplication, QSizePolicy, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.widgets.controls import STRETCH, ScrollingPage, column_of, push_button, row_of, tooltip
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel, scaled, shade, theme, turned_over
from layoutviz.readers.examples import EXAMPLE_PREFIX, Example, examples
from layoutviz.study.teaching.lessons import BrokenLesson, Lesson, lessons

THUMBNAIL_SIZE = QSize(480, 180)  # twice a card's usual width, for high DPI
_LEAST_LETTERS, _MOST_LINES = 27, 5
_GAP, _MARGIN = 10, 8  # pixels between the cards, and round the text of one
_RADIUS = 6
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_MOST_RECENT = 6
_HINT = "Open or drop a program's folder or sources, a capture, a GPU kernel, LLVM IR, an array spec or a trace."
_KEY_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


def thumbnail_path(name: str) -> Path:
    """Returns where the picture for `example:NAME` or `lesson:NAME` lies."""
    return Path(str(files("layoutviz_data") / "thumbnails")) / f"{name.replace(':', '-')}.png"


def _fonts(zoom: float) -> tuple[QFont, QFont]:
    """Returns the fonts of a card's title and of its summary."""
    return scaled(QApplication.font(), zoom, bold=True), scaled(QApplication.font(), 0.94 * zoom)


@lru_cache(maxsize=256)  # layouts ask again and again, and wrapping text is slow
def _card_areas(width: int, zoom: float, title: str, summary: str, has_picture: bool, is_path: bool) -> list[QRect]:
    """Returns the areas of a card's picture, its title and its summary."""
    height = width * THUMBNAIL_SIZE.height() // THUMBNAIL_SIZE.width() if has_picture else 0
    areas, top = [QRect(0, 0, width, height)], height + _MARGIN - 2
    for font, text in zip(_fonts(zoom), (title, summary), strict=True):
        metrics, area = QFontMetrics(font), QRect(_MARGIN, top, width - 2 * _MARGIN, 0)
        needed = metrics.height() if is_path else metrics.boundingRect(area, _WRAPPED, text).height()
        area.setHeight(min(needed, _MOST_LINES * metrics.lineSpacing()))
        areas.append(area)
        top += area.height() + 2
    return areas


class Card(QAbstractButton):
    """A button with a picture, a title and a summary. It paints the text itself, so none is markup or a mnemonic."""

    def __init__(
        self,
        name: str,
        title: str,
        summary: str,
        thumbnail: Path | None = None,
        *,
        is_error: bool = False,
        is_path: bool = False,
    ) -> None:
        """`name` is what a click opens. The summary of an error is red; a path's lines are cut, not wrapped."""
        super().__init__()
        self.name = name
        self.title, self.summary = title, summary
        self._is_error, self._is_path = is_error, is_path
        self._thumbnail = thumbnail if thumbnail and thumbnail.is_file() else None
        self._image = QImage()
        self._image_is_for: tuple[QSize, bool] | None = None  # the size in pixels, and whether the theme was dark
        self.setAccessibleName(title)
        self.setAccessibleDescription(summary)
        self.setToolTip(tooltip(f"{title}\n{summary}"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def _areas(self, width: int) -> list[QRect]:
        return _card_areas(width, theme.zoom, self.title, self.summary, bool(self._thumbnail), self._is_path)

    def heightForWidth(self, width: int) -> int:
        return self._areas(width)[2].bottom() + _MARGIN

    def _picture(self, size: QSize) -> QImage:
        """Returns the thumbnail at this size and in the theme's colours. The file is read only once it is seen."""
        pixels = size * self.devicePixelRatioF()
        if self._image_is_for != (pixels, theme.is_dark):
            self._image_is_for = pixels, theme.is_dark
            self._image = QImage(str(self._thumbnail)).convertToFormat(QImage.Format.Format_RGB32)
            if not self._image.isNull():
                image = self._image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
                self._image = turned_over(image) if theme.is_dark else image
        return self._image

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
            inks = INK, WORSE if self._is_error else FAINT_INK
            for area, font, ink, text in zip(texts, _fonts(theme.zoom), inks, (self.title, self.summary), strict=True):
                painter.setFont(font)
                painter.setPen(shade(ink))
                if self._is_path:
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
    """Lays cards out in as many columns as fit. Each row is as tall as its tallest card."""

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
        least = _LEAST_LETTERS * QFontMetrics(_fonts(theme.zoom)[1]).horizontalAdvance("0")
        columns = max((width + _GAP) // (least + _GAP), 1)
        card_width = max((width + _GAP) // columns - _GAP, least // 2)
        places, top = [], 0
        for first in range(0, len(self.cards), columns):
            row = self.cards[first : first + columns]
            height = max(card.heightForWidth(card_width) for card in row)
            places += [QRect(column * (card_width + _GAP), top, card_width, height) for column in range(len(row))]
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


def _example_card(example: Example) -> Card:
    name = EXAMPLE_PREFIX + example.name
    return Card(name, example.title, example.summary, thumbnail_path(name))


def _lesson_card(number: int, lesson: Lesson | BrokenLesson) -> Card:
    if isinstance(lesson, BrokenLesson):
        name = Path(lesson.name).name
        return Card(lesson.name, name, lesson.error.replace(lesson.name, name), is_error=True)
    thumbnail = thumbnail_path(lesson.name) if lesson.is_bundled else lesson.path.with_suffix(".png")
    summary = str(lesson.summary or lesson.question).replace("`", "")
    return Card(lesson.name, f"{number}. {lesson.title}", summary, thumbnail)


def _recent_card(name: str) -> Card:
    path = Path(name)
    return Card(name, path.name, str(path.parent) if len(path.parts) > 1 else "", is_path=True)


def _shelf_title(text: str) -> InkLabel:
    label = InkLabel(text, size=1.25, bold=True)
    label.setContentsMargins(0, 5, 0, 0)
    return label


class Gallery(ScrollingPage):
    """The start page. It makes its cards when first shown, so a window that opens on a file does not pay for them."""

    chosen = Signal(str)  # `example:NAME`, `lesson:NAME` or a path
    open_asked = Signal()
    folder_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.recent, self.examples, self.lessons = Shelf(), Shelf(), Shelf()
        self._listed_lessons: list[Lesson | BrokenLesson] = []
        self._recent_heading = _shelf_title("Recent files")
        self.open_button = push_button("Open a file…", self.open_asked.emit, takes_enter=True)
        self.folder_button = push_button("Open a folder…", self.folder_asked.emit, takes_enter=True)
        heading = InkLabel("Why is this memory layout slow, and what fixes it?", size=1.8, bold=True, wrap=True)
        hint = InkLabel(_HINT, FAINT_INK, wrap=True)
        top = row_of(self.open_button, self.folder_button, (hint, 1))
        recent = self._recent_heading, self.recent
        shelves = _shelf_title("Examples"), self.examples, _shelf_title("Lessons"), self.lessons
        self.set_contents(column_of(heading, top, *recent, *shelves, STRETCH, margins=(24, 14, 24, 20), spacing=9))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Start page")
        self.show_recent([])

    @property
    def cards(self) -> list[Card]:
        return [*self.recent.cards, *self.examples.cards, *self.lessons.cards]

    def show_recent(self, paths: Sequence[str | Path]) -> None:
        self._fill_shelf(self.recent, [_recent_card(str(path)) for path in paths[:_MOST_RECENT]])
        self._recent_heading.setVisible(bool(paths))
        self.recent.setVisible(bool(paths))

    def showEvent(self, _: object) -> None:
        if not self.examples.cards:
            self._fill_shelf(self.examples, [_example_card(example) for example in examples()])
        if (listed := lessons()) != self._listed_lessons:  # the user's may have changed
            self._listed_lessons = listed
            self._fill_shelf(self.lessons, [_lesson_card(number, lesson) for number, lesson in enumerate(listed, 1)])

    def _fill_shelf(self, shelf: Shelf, cards: list[Card]) -> None:
        shelf.show_cards(cards)
        for card in cards:
            card.clicked.connect(lambda _checked=False, name=card.name: self.chosen.emit(name))
        order: list[QWidget] = [self.open_button, self.folder_button, *self.cards]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if card := self._card_for(event.key()):
            card.setFocus(Qt.FocusReason.TabFocusReason)
            self.ensureWidgetVisible(card, 0, 40)
        else:
            super().keyPressEvent(event)

    def _card_for(self, key: int) -> Card | None:
        """Returns the card that a key moves the focus to. Up and down go to the nearest in the next row."""
        cards, focused = self.cards, self.focusWidget()
        if key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            return cards[0 if key == Qt.Key.Key_Home else -1]
        if not (step := _KEY_STEPS.get(key)):
            return None
        if not isinstance(focused, Card) or focused not in cards:
            return cards[0]
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            return cards[min(max(cards.index(focused) + step, 0), len(cards) - 1)]
        away = {card: card.mapTo(self, QPoint()) - focused.mapTo(self, QPoint()) for card in cards}
        beyond = (card for card in cards if away[card].y() * step > 0)
        return min(beyond, key=lambda card: (abs(away[card].y()), abs(away[card].x())), default=None)
