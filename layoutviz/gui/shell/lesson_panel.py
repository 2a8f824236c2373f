"""A lesson beside the pictures: its question, things to try, and the answer when it is asked for."""

from __future__ import annotations

import html
import re
from itertools import pairwise

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.controls import clear_layout, tooltip
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.gui.widgets.theme import InkLabel, scaled, theme
from layoutviz.study.teaching.lesson_check import LessonCheck
from layoutviz.study.teaching.lesson_prose import Prose
from layoutviz.study.teaching.lessons import Lesson, State, course_of

_WIDTH, _LEAST_WIDTH = 300, 250
_TYPE, _UNBROKEN_LETTERS = 1.08, 18
_ACCENT, _ANSWER_PAPER = "#0550ae", "#e6f4ea"


def _code(found: re.Match[str]) -> str:
    return f"<code>{found[1].replace(' ', '&nbsp;') if len(found[1]) <= _UNBROKEN_LETTERS else found[1]}</code>"


def _markup(prose: Prose) -> str:
    """Text in backticks is code; nothing else is markup."""
    escaped = (re.sub(r"`([^`]+)`", _code, html.escape(own)) for own in prose.paragraphs)
    return "".join(f"<p>{paragraph}</p>" for paragraph in escaped).replace(" × ", "&nbsp;×&nbsp;")


def _label(ink: str = "", *, paper: str = "", size: float = _TYPE, bold: bool = False) -> InkLabel:
    label = InkLabel(ink=ink, paper=paper, size=size, bold=bold)
    label.setBackgroundRole(QPalette.ColorRole.Window)  # or it would take the page's roles, and lose its colours
    label.setForegroundRole(QPalette.ColorRole.WindowText)
    label.setWordWrap(True)
    label.setMinimumWidth(1)  # a long word must not widen the page
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def _show_prose(label: InkLabel, prose: Prose) -> InkLabel:
    label.setTextFormat(Qt.TextFormat.RichText)
    label.setText(_markup(prose))
    return label


def _button(text: str) -> QPushButton:
    button = QPushButton(text.replace("&", "&&"))
    button.setAutoDefault(True)  # so that Enter works too
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return button


class LessonPanel(QWidget):
    asked = Signal(object, str, object)  # settings, a view's name, and fields of the viewpoint
    chosen = Signal(str)  # another lesson

    def __init__(self) -> None:
        super().__init__()
        self.lesson: Lesson | None = None
        self.try_buttons: list[QPushButton] = []
        self._neighbours: dict[QPushButton, Lesson] = {}
        self._is_unchecked = False
        self.runner = JobRunner(self)
        self.place, self.title = _label(FAINT_INK, size=1), _label(size=1.35, bold=True)
        self.question, self.answer = _label(), _label(paper=_ANSWER_PAPER)
        self.source, self.verdict = _label(FAINT_INK, size=0.92), _label(size=1)
        self.previous, self.next = _button("Previous"), _button("Next")
        self.restart, self.reveal = _button("Start again"), _button("Show the answer")
        self.reveal.setCheckable(True)
        self.answer.setMargin(7)
        self._tries, self._try_heading, self.scroller = QVBoxLayout(), _label(_ACCENT, bold=True), QScrollArea()
        self._try_heading.setText("Try")
        self._try_heading.setContentsMargins(0, 8, 0, 0)
        self._arrange()
        self.previous.clicked.connect(self._turn)
        self.next.clicked.connect(self._turn)
        self.restart.clicked.connect(self._start_again)
        self.reveal.toggled.connect(self._show_answer)
        self.runner.answered.connect(self._show_verdict)
        theme.changed.connect(self._restyle)
        self._restyle()
        self._show_answer(False)

    def _arrange(self) -> None:
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(10, 6, 10, 8)
        for widget in (self.place, self.title, self.verdict, self.question, self._try_heading):
            column.addWidget(widget)
        column.addLayout(self._tries)
        column.addSpacing(6)
        column.addWidget(self.answer)
        column.addWidget(self.source)
        column.addStretch(1)
        self.scroller.setWidget(page)
        self.scroller.setWidgetResizable(True)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setAccessibleName("Lesson")
        page.setBackgroundRole(QPalette.ColorRole.Base)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(2, 0, 4, 4)
        whole.setSpacing(4)
        whole.addWidget(self.scroller, 1)
        whole.addWidget(self.reveal)
        row = QHBoxLayout()
        for button, share in ((self.previous, 4), (self.restart, 5), (self.next, 4)):
            row.addWidget(button, share)
        whole.addLayout(row)

    def sizeHint(self) -> QSize:
        return QSize(round(_WIDTH * theme.zoom), super().sizeHint().height())

    def _restyle(self) -> None:
        self.setMinimumWidth(round(_LEAST_WIDTH * theme.zoom))
        self.setFont(scaled(QApplication.font(), theme.zoom))

    def show_lesson(self, lesson: Lesson) -> None:
        """It asks for nothing: the window opens the lesson's own state."""
        self.lesson = lesson
        course = course_of(lesson)
        number = [own.name for own in course].index(lesson.name)
        self.place.setText(f"Lesson {number + 1} of {len(course)}")
        around = {self.previous: number - 1, self.next: number + 1}
        self._neighbours = {button: course[at] for button, at in around.items() if 0 <= at < len(course)}
        for button in around:
            button.setEnabled(button in self._neighbours)
            button.setToolTip(tooltip(str(self._neighbours[button].title)) if button.isEnabled() else "")
        self.title.setText(str(lesson.title))
        _show_prose(self.question, lesson.question)
        _show_prose(self.answer, lesson.answer)
        self.source.setText(" ".join(lesson.source.split()))
        self._show_tries(lesson)
        self.reveal.setChecked(False)
        self.scroller.verticalScrollBar().setValue(0)
        self.runner.stop()
        self._is_unchecked = not lesson.is_bundled  # the tests check those
        self.verdict.setVisible(self._is_unchecked)
        self._check()

    def _show_tries(self, lesson: Lesson) -> None:
        clear_layout(self._tries)
        self._try_heading.setVisible(bool(lesson.tries))
        self.try_buttons = []
        for own in lesson.tries:
            self._tries.addWidget(_show_prose(_label(), own.text))
            if own.button:
                button = _button(str(own.button))
                button.setToolTip(tooltip(str(own.button)))
                button.setAccessibleDescription(str(own.text))
                button.clicked.connect(self._try)
                self._tries.addWidget(button)
                self.try_buttons.append(button)
            self._tries.addSpacing(5)
        order = [self.scroller, *self.try_buttons, self.reveal, self.previous, self.restart, self.next]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def _ask(self, state: State) -> None:
        self.asked.emit(state.settings, state.view, dict(state.viewpoint))

    def _try(self) -> None:
        assert self.lesson
        states = (own.state for own in self.lesson.tries if own.button)
        self._ask(next(own for button, own in zip(self.try_buttons, states, strict=True) if button is self.sender()))

    def _start_again(self) -> None:
        if self.lesson:
            self._ask(self.lesson.start)

    def _turn(self) -> None:
        for button, lesson in list(self._neighbours.items()):
            if button is self.sender():
                self.chosen.emit(lesson.name)
                return

    def _show_answer(self, is_shown: bool) -> None:
        self.answer.setVisible(is_shown)
        self.source.setVisible(is_shown and bool(self.source.text()))  # a source's title can give the answer away
        self.reveal.setText("Hide the answer" if is_shown else "Show the answer")
        if is_shown:
            QTimer.singleShot(30, self, self._scroll_to_answer)  # once the page has grown

    def _scroll_to_answer(self) -> None:
        if self.answer.isVisible():
            self.scroller.verticalScrollBar().setValue(self.answer.y() - 6)

    def _check(self) -> None:
        if self.lesson and self._is_unchecked and self.isVisible():
            self.verdict.set_ink(FAINT_INK)
            self.verdict.setText("Checking the lesson's figures…")
            self.runner.start([LessonCheck(self.lesson)])

    def _show_verdict(self, mistake: str) -> None:
        assert self.lesson
        self._is_unchecked = False
        self.verdict.set_ink(WORSE if mistake else BETTER)
        self.verdict.setText(mistake.replace(self.lesson.name, self.lesson.path.name) or "✓ Its figures are checked.")

    def showEvent(self, _: object) -> None:
        self._check()

    def hideEvent(self, _: object) -> None:
        self.runner.stop()
