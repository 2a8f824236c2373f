"""The start page."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.shell.gallery_cards import Card, Shelf, thumbnail_path
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.readers.examples import EXAMPLE_PREFIX, examples
from layoutviz.study.teaching.lessons import BrokenLesson, Lesson, lessons

_MOST_RECENT = 6
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


def _lesson_card(number: int, lesson: Lesson | BrokenLesson) -> Card:
    if isinstance(lesson, BrokenLesson):
        name = Path(lesson.name).name
        card = Card(lesson.name, name, lesson.error.replace(lesson.name, name))
        card.is_error = True
        return card
    thumbnail = thumbnail_path(lesson.name) if lesson.is_bundled else lesson.path.with_suffix(".png")
    summary = str(lesson.summary or lesson.question).replace("`", "")
    return Card(lesson.name, f"{number}. {lesson.title}", summary, thumbnail)


def _recent_card(name: str) -> Card:
    path = Path(name)
    card = Card(name, path.name, str(path.parent) if len(path.parts) > 1 else "")
    card.is_path = True
    return card


class Gallery(QScrollArea):
    """Its cards are made when it is first shown, so a window that opens on a file does not pay for them."""

    chosen = Signal(str)  # `example:NAME`, `lesson:NAME` or a path
    open_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.recent, self.examples, self.lessons = Shelf(), Shelf(), Shelf()
        self._listed: list[Lesson | BrokenLesson] = []
        self._recent_heading = InkLabel("Recent files", size=1.25, bold=True)
        self.open_button = QPushButton("Open a file…")
        self.open_button.setAutoDefault(True)  # so that Enter works too
        self.open_button.clicked.connect(self.open_asked)
        self._arrange()
        self.show_recent([])

    def _arrange(self) -> None:
        heading = InkLabel("Why is this memory layout slow, and what fixes it?", size=1.8, bold=True)
        hint = InkLabel("Open or drop C, C++, a GPU kernel, LLVM IR, an array spec or a trace.", FAINT_INK)
        heading.setWordWrap(True)
        hint.setWordWrap(True)
        top = QHBoxLayout()
        top.addWidget(self.open_button)
        top.addWidget(hint, 1)
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(24, 14, 24, 20)
        column.setSpacing(9)
        column.addWidget(heading)
        column.addLayout(top)
        for title, shelf in (
            (self._recent_heading, self.recent),
            (InkLabel("Examples", size=1.25, bold=True), self.examples),
            (InkLabel("Lessons", size=1.25, bold=True), self.lessons),
        ):
            title.setContentsMargins(0, 5, 0, 0)
            column.addWidget(title)
            column.addWidget(shelf)
        column.addStretch(1)
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Start page")

    @property
    def cards(self) -> list[Card]:
        return [*self.recent.cards, *self.examples.cards, *self.lessons.cards]

    @property
    def buttons(self) -> dict[str, Card]:
        """The examples', by their bare names."""
        self._stock_examples()
        return {card.name.removeprefix(EXAMPLE_PREFIX): card for card in self.examples.cards}

    def show_recent(self, paths: Sequence[str | Path]) -> None:
        self._stock(self.recent, [_recent_card(str(path)) for path in paths[:_MOST_RECENT]])
        self._recent_heading.setVisible(bool(paths))
        self.recent.setVisible(bool(paths))

    def showEvent(self, _: object) -> None:
        self._stock_examples()
        if (listed := lessons()) != self._listed:  # the user's may have changed
            self._listed = listed
            self._stock(self.lessons, [_lesson_card(*numbered) for numbered in enumerate(listed, 1)])

    def _stock_examples(self) -> None:
        if not self.examples.cards:
            named = ((EXAMPLE_PREFIX + example.name, example) for example in examples())
            self._stock(
                self.examples, [Card(name, own.title, own.summary, thumbnail_path(name)) for name, own in named]
            )

    def _stock(self, shelf: Shelf, cards: list[Card]) -> None:
        shelf.show_cards(cards)
        for card in cards:
            card.clicked.connect(self._choose)
        order: list[QWidget] = [self.open_button, *self.cards]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def _choose(self) -> None:
        if isinstance(card := self.sender(), Card):
            self.chosen.emit(card.name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if card := self._card_for(event.key()):
            card.setFocus(Qt.FocusReason.TabFocusReason)
            self.ensureWidgetVisible(card, 0, 40)
        else:
            super().keyPressEvent(event)

    def _card_for(self, key: int) -> Card | None:
        """Where a key takes the focus. Up and down go to the nearest card of the next row, on any shelf."""
        cards, focused = self.cards, self.focusWidget()
        if key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            return cards[0 if key == Qt.Key.Key_Home else -1]
        if not (step := _STEPS.get(key)):
            return None
        if not isinstance(focused, Card) or focused not in cards:
            return cards[0]
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            return cards[min(max(cards.index(focused) + step, 0), len(cards) - 1)]
        away = {card: card.mapTo(self, QPoint()) - focused.mapTo(self, QPoint()) for card in cards}
        beyond = (card for card in cards if away[card].y() * step > 0)
        return min(beyond, key=lambda card: (abs(away[card].y()), abs(away[card].x())), default=None)
