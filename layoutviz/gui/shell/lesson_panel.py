"""A lesson beside the pictures: its question, things to try, and the answer when it is asked for."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QPushButton, QSizePolicy, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.controls import (
    STRETCH,
    ScrollingPage,
    clear_layout,
    column_of,
    push_button,
    row_of,
    selectable,
    tooltip,
    without_mnemonics,
    wrapping_label,
)
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.gui.widgets.theme import InkLabel, scaled, theme
from layoutviz.study.teaching.lesson_check import LessonCheck
from layoutviz.study.teaching.lesson_prose import Prose
from layoutviz.study.teaching.lessons import Lesson, State, course_of

_WIDTH, _LEAST_WIDTH = 300, 250
_TYPE_SIZE = 1.08
_UNBROKEN_LETTERS = 18  # code up to this long is kept on one line
_ACCENT, _ANSWER_PAPER = "#0550ae", "#e6f4ea"


def _code_markup(match: re.Match[str]) -> str:
    code = match[1]
    return f"<code>{code.replace(' ', '&nbsp;') if len(code) <= _UNBROKEN_LETTERS else code}</code>"


def _markup(prose: Prose) -> str:
    """Returns HTML in which text in backticks is code, and all other text is literal."""
    paragraphs = (re.sub(r"`([^`]+)`", _code_markup, html.escape(paragraph)) for paragraph in prose.paragraphs)
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs).replace(" × ", "&nbsp;×&nbsp;")


def _label(ink: str = "", *, paper: str = "", size: float = _TYPE_SIZE, bold: bool = False) -> InkLabel:
    label = selectable(wrapping_label(ink, paper=paper, size=size, bold=bold))
    label.setBackgroundRole(QPalette.ColorRole.Window)  # or it would take the page's roles, and lose its colours
    label.setForegroundRole(QPalette.ColorRole.WindowText)
    return label


def _show_prose(label: InkLabel, prose: Prose) -> InkLabel:
    label.setTextFormat(Qt.TextFormat.RichText)
    label.setText(_markup(prose))
    return label


def _button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    button = push_button(without_mnemonics(text), action, tip=tooltip(tip), takes_enter=True)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return button


class LessonPanel(QWidget):
    """Shows one lesson. The figures in a lesson that is not bundled are checked by a worker while it is visible."""

    asked = Signal(object, str, object)  # settings, a view's name, and fields of the viewpoint
    chosen = Signal(str)  # another lesson
    concealing = Signal(bool)  # whether the results must stay hidden, because a prediction is still to be made
    pointed = Signal(str)  # the tab under the picture that the lesson's present state points to; empty for none

    def __init__(self) -> None:
        super().__init__()
        self.lesson: Lesson | None = None
        self.is_concealing = False
        self.points_to = ""
        self.try_buttons: list[QPushButton] = []
        self._neighbours: dict[int, Lesson] = {}  # in the course, by their distance from this lesson
        self._is_unchecked = False
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show_verdict)
        self._build_page()
        self.previous = _button("Previous", partial(self._turn, -1))
        self.next = _button("Next", partial(self._turn, 1))
        self.restart = _button("Start again", self._start_again)
        self.reveal = _button("Show the answer", lambda: None)
        self.reveal.setCheckable(True)
        self.reveal.toggled.connect(self._show_answer)  # a screen reader toggles it without a click
        buttons = row_of((self.previous, 4), (self.restart, 5), (self.next, 4))
        self.setLayout(column_of((self.scroller, 1), self.reveal, buttons, margins=(2, 0, 4, 4), spacing=4))
        theme.changed.connect(self._restyle)
        self._restyle()
        self._show_answer(False)

    def _build_page(self) -> None:
        self.place, self.title = _label(FAINT_INK, size=1), _label(size=1.35, bold=True)
        self.question, self.answer = _label(), _label(paper=_ANSWER_PAPER)
        self.answer.setMargin(7)
        self.source, self.verdict = _label(FAINT_INK, size=0.92), _label(size=1)
        self._try_heading, self._tries = _label(_ACCENT, bold=True), column_of()
        self._try_heading.setText("Try")
        self._try_heading.setContentsMargins(0, 8, 0, 0)
        above_tries = self.place, self.title, self.verdict, self.question, self._try_heading
        column = column_of(*above_tries, self._tries, self.answer, self.source, STRETCH, margins=(10, 6, 10, 8))
        column.insertSpacing(column.indexOf(self.answer), 6)
        self.scroller = ScrollingPage()
        page = self.scroller.set_contents(column)
        page.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setAccessibleName("Lesson")

    def sizeHint(self) -> QSize:
        return QSize(round(_WIDTH * theme.zoom), super().sizeHint().height())

    def _restyle(self) -> None:
        self.setMinimumWidth(round(_LEAST_WIDTH * theme.zoom))
        self.setFont(scaled(QApplication.font(), theme.zoom))

    def show_lesson(self, lesson: Lesson) -> None:
        """Shows the lesson's text. It does not ask for the first state, since opening the lesson has done that."""
        self.lesson = lesson
        course = course_of(lesson)
        position = [other.name for other in course].index(lesson.name)
        self.place.setText(f"Lesson {position + 1} of {len(course)}")
        self._neighbours = {number - position: other for number, other in enumerate(course)}
        for button, neighbour in ((self.previous, self._neighbours.get(-1)), (self.next, self._neighbours.get(1))):
            button.setEnabled(neighbour is not None)
            button.setToolTip(tooltip(str(neighbour.title)) if neighbour else "")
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
        self.concealing.emit(self.is_concealing)
        self._point_to(lesson.start)

    def _show_tries(self, lesson: Lesson) -> None:
        clear_layout(self._tries)
        self._try_heading.setVisible(bool(lesson.tries))
        self.try_buttons = []
        for experiment in lesson.tries:
            self._tries.addWidget(_show_prose(_label(), experiment.text))
            if experiment.button:
                button = _button(str(experiment.button), partial(self._ask, experiment.state), str(experiment.button))
                button.setAccessibleDescription(str(experiment.text))
                self._tries.addWidget(button)
                self.try_buttons.append(button)
            self._tries.addSpacing(5)
        order = [self.scroller, *self.try_buttons, self.reveal, self.previous, self.restart, self.next]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def _ask(self, state: State) -> None:
        self.asked.emit(state.settings, state.view, dict(state.viewpoint))
        self._point_to(state)

    def _point_to(self, state: State) -> None:
        self.points_to = state.points_to
        self.pointed.emit(self.points_to)

    def _start_again(self) -> None:
        if self.lesson:
            self._ask(self.lesson.start)

    def _turn(self, distance: int) -> None:
        if lesson := self._neighbours.get(distance):
            self.chosen.emit(lesson.name)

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
