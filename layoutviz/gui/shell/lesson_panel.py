"""A lesson beside the pictures: its question, a prediction, things to try, and the answer when it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from layoutviz.errors import InputError
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.shell.lesson_widgets import PredictionBox, heading_label, lesson_label, show_prose, wide_button
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    STRETCH,
    ScrollingPage,
    clear_layout,
    column_of,
    row_of,
    show_or_hide,
    tooltip,
    widget_with,
)
from layoutviz.gui.widgets.jobs import FileWatcher, JobRunner
from layoutviz.gui.widgets.palette import BETTER, ERROR_INK, ERROR_PAPER
from layoutviz.gui.widgets.theme import scaled, theme
from layoutviz.study.teaching.lesson_check import LessonCheck
from layoutviz.study.teaching.lessons import Lesson, LessonErrors, State, course_of, read_draft

_WIDTH, _LEAST_WIDTH = 300, 250
_ANSWER_PAPER, _PREDICTION_PAPER = "#e6f4ea", "#e7f0fb"
_MARKS = {True: "✓ ", False: "✗ ", None: ""}  # by whether a prediction is right


class LessonPanel(QWidget):
    """Shows one lesson. While it is visible, one that is not bundled follows its file, and a worker checks it."""

    asked = Signal(object, str, object)  # settings, a view's name, and fields of the viewpoint
    chosen = Signal(str)  # a lesson to open: a neighbour, or this one again because its opening state was edited
    concealing = Signal(bool)  # whether the results must stay hidden, because a prediction is still to be made
    pointed = Signal(str)  # the tab under the picture that the lesson's present state points to; empty for none

    def __init__(self) -> None:
        super().__init__()
        self.lesson: Lesson | None = None
        self.points_to = ""
        self.try_buttons: list[QPushButton] = []
        self._guess: str | None = None  # None until the prediction is made; empty if it was skipped
        self._try_number: int | None = None  # of the try that was last asked for; None for the opening state
        self._neighbours: dict[int, Lesson] = {}  # in the course, by their distance from this lesson
        self._unchecked: Lesson | None = None
        self._is_text_old = False  # the file has been saved with errors
        self._reopened: Lesson | None = None  # what `show_lesson` will get after a reload
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show_verdict)
        self.watcher = FileWatcher(self, self._own_files)
        self.watcher.timer.stop()
        self.watcher.changed.connect(self._reload)
        self._build_page()
        self._build_frame()
        theme.changed.connect(self._restyle)
        self._restyle()
        self._show_answer(False)

    def _build_page(self) -> None:
        self.place, self.title = lesson_label(FAINT_INK, size=1), lesson_label(size=1.35, bold=True)
        self.verdict, self.errors = lesson_label(size=1), lesson_label(ERROR_INK, paper=ERROR_PAPER, size=1)
        self.question, self.answer = lesson_label(), lesson_label(paper=_ANSWER_PAPER)
        self.source = lesson_label(FAINT_INK, size=0.92)
        for label in (self.errors, self.answer):
            label.setMargin(7)
        self.prediction = PredictionBox()
        self.prediction.answered.connect(self._take_guess)
        self._try_column = column_of()
        self._tries = widget_with(column_of(heading_label("Try"), self._try_column, margins=NO_MARGINS))
        opening = self.place, self.title, self.verdict, self.errors, self.question, self.prediction
        column = column_of(*opening, self._tries, self.answer, self.source, STRETCH, margins=(10, 6, 10, 8))
        column.insertSpacing(column.indexOf(self.answer), 6)
        self.scroller = ScrollingPage()
        page = self.scroller.set_contents(column)
        page.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setAccessibleName("Lesson")

    def _build_frame(self) -> None:
        """Builds what stays in sight under the page, however that is scrolled."""
        self.outcome = lesson_label(paper=_PREDICTION_PAPER)
        self.outcome.setMargin(7)
        self.previous = wide_button("Previous", partial(self._turn, -1))
        self.next = wide_button("Next", partial(self._turn, 1))
        self.restart = wide_button("Start again", partial(self._ask, None))
        self.reveal = wide_button("Show the answer", lambda: None)
        self.reveal.setCheckable(True)
        self.reveal.toggled.connect(self._show_answer)  # a screen reader toggles it without a click
        buttons = row_of((self.previous, 4), (self.restart, 5), (self.next, 4))
        parts = (self.scroller, 1), self.outcome, self.reveal, buttons
        self.setLayout(column_of(*parts, margins=(2, 0, 4, 4), spacing=4))

    def sizeHint(self) -> QSize:
        return QSize(round(_WIDTH * theme.zoom), super().sizeHint().height())

    def _restyle(self) -> None:
        self.setMinimumWidth(round(_LEAST_WIDTH * theme.zoom))
        self.setFont(scaled(QApplication.font(), theme.zoom))

    # The text

    def show_lesson(self, lesson: Lesson) -> None:
        """Shows the lesson's text. It does not ask for the first state, since opening the lesson has done that."""
        if lesson != self._reopened:  # an author keeps their place in the lesson that they are editing
            self._guess = None
            self.reveal.setChecked(False)
            self.scroller.verticalScrollBar().setValue(0)
        self._reopened, self._try_number, self._is_text_old = None, None, False
        self._show_text(lesson)
        self.watcher.accept(*map(str, self._own_files()))
        self._check(lesson)
        self._tell_window()

    def _show_text(self, lesson: Lesson) -> None:
        self.lesson = lesson
        course = course_of(lesson)
        position = [other.name for other in course].index(lesson.name)
        self.place.setText(f"Lesson {position + 1} of {len(course)}")
        self._neighbours = {number - position: other for number, other in enumerate(course)}
        for button, neighbour in ((self.previous, self._neighbours.get(-1)), (self.next, self._neighbours.get(1))):
            button.setEnabled(neighbour is not None)
            button.setToolTip(tooltip(str(neighbour.title)) if neighbour else "")
        self.title.setText(str(lesson.title))
        show_prose(self.question, lesson.question)
        show_prose(self.answer, lesson.answer)
        self.source.setText(" ".join(lesson.source.split()))
        if lesson.prediction:
            self.prediction.show_prediction(lesson.prediction)
        self._show_tries(lesson)
        self._show_progress()
        fixed_buttons = self.reveal, self.previous, self.restart, self.next
        for first, second in pairwise([self.scroller, *self.prediction.controls, *self.try_buttons, *fixed_buttons]):
            QWidget.setTabOrder(first, second)

    def _show_tries(self, lesson: Lesson) -> None:
        clear_layout(self._try_column)
        self.try_buttons = []
        for number, try_ in enumerate(lesson.tries):
            self._try_column.addWidget(show_prose(lesson_label(), try_.text))
            if try_.button:
                button = wide_button(str(try_.button), partial(self._ask, number), str(try_.button))
                button.setAccessibleDescription(str(try_.text))
                self._try_column.addWidget(button)
                self.try_buttons.append(button)
            self._try_column.addSpacing(5)

    def _show_answer(self, is_shown: bool) -> None:
        self.reveal.setText("Hide the answer" if is_shown else "Show the answer")
        self._show_progress()
        if is_shown:
            QTimer.singleShot(30, self, self._scroll_to_answer)  # once the page has grown

    def _scroll_to_answer(self) -> None:
        if self.answer.isVisible():
            self.scroller.verticalScrollBar().setValue(self.answer.y() - 6)

    # The prediction

    @property
    def is_concealing(self) -> bool:
        return bool(self.lesson and self.lesson.prediction and self._guess is None)

    def _take_guess(self, guess: str) -> None:
        self._guess = guess
        self.scroller.setFocus()  # the button that has it is about to go
        self._show_progress()
        self._tell_window()

    def _show_progress(self) -> None:
        """Shows the parts that the student has reached. The tries wait for the prediction, since they hint at it."""
        self.prediction.setVisible(bool(self.lesson and self.lesson.prediction))
        self.prediction.form.setVisible(self.is_concealing)
        self._tries.setVisible(bool(self.lesson and self.lesson.tries) and not self.is_concealing)
        self.reveal.setEnabled(not self.is_concealing)
        shows_answer = self.reveal.isChecked() and not self.is_concealing
        self.answer.setVisible(shows_answer)
        self.source.setVisible(shows_answer and bool(self.source.text()))  # a source's title can give the answer away
        show_or_hide(self.outcome, self._outcome_text(shows_answer=shows_answer))

    def _outcome_text(self, *, shows_answer: bool) -> str:
        """Returns the prediction beside the truth. If it was skipped, the truth waits for the answer."""
        if not (self.lesson and (prediction := self.lesson.prediction)):
            return ""
        truth = f"The truth: {prediction.truth.plain}"
        if self._guess:
            return f"{_MARKS[prediction.is_right(self._guess)]}You predicted: {self._guess}\n{truth}"
        return truth if shows_answer else ""

    # The window's state

    @property
    def _state(self) -> State:
        assert self.lesson
        return self.lesson.start if self._try_number is None else self.lesson.tries[self._try_number].state

    def _ask(self, try_number: int | None) -> None:
        if self.lesson:
            self._try_number = try_number
            state = self._state
            self.asked.emit(state.settings, state.view, dict(state.viewpoint))
            self._point()

    def _tell_window(self) -> None:
        self.concealing.emit(self.is_concealing)
        self._point()

    def _point(self) -> None:
        tab = self._state.points_to
        self.points_to = "" if self.is_concealing and tab != "source" else tab  # the other tabs hold figures
        self.pointed.emit(self.points_to)

    def _turn(self, distance: int) -> None:
        if lesson := self._neighbours.get(distance):
            self.chosen.emit(lesson.name)

    # Following the file, and checking it

    def _own_files(self) -> list[str | Path]:
        """Returns the lesson's file and its input, on which its figures rest."""
        if not self.lesson or self.lesson.is_bundled:
            return []
        settings = self.lesson.settings
        return [str(self.lesson.path), settings.file] if settings.text is None else [str(self.lesson.path)]

    def _reload(self) -> None:
        """Takes the saved file if it has no errors, and else keeps the text that is there."""
        assert self.lesson
        try:
            draft = read_draft(self.lesson.name)
        except InputError as error:
            self.runner.stop()
            self._is_text_old = True
            self._show_verdict([error])
            return
        self._is_text_old = bool(draft.errors)
        if not draft.errors:
            self._take_edit(draft)
        self._check(draft)

    def _take_edit(self, edited: Lesson) -> None:
        assert self.lesson
        old_start, old_state = self.lesson.start, self._state
        if edited.prediction and not self.lesson.prediction:  # the author will want to see it
            self._try_number = None
        if self._try_number is not None and self._try_number >= len(edited.tries):
            self._try_number = None
        self._show_text(edited)
        self.concealing.emit(self.is_concealing)
        if edited.start != old_start:
            self._reopened = edited
            self.chosen.emit(edited.name)
        elif self._state != old_state:
            self._ask(self._try_number)

    def _check(self, lesson: Lesson) -> None:
        """Lists the errors that reading has found, and has the figures checked. The tests check the bundled ones."""
        self.runner.stop()
        self._unchecked = None if lesson.is_bundled else lesson
        self._list_errors(lesson.errors)
        self.verdict.set_ink(FAINT_INK)
        show_or_hide(self.verdict, "" if lesson.is_bundled else "Checking the lesson's figures…")
        if self._unchecked and self.isVisible():
            self.runner.start([LessonCheck(lesson)])

    def _show_verdict(self, mistakes: Sequence[InputError]) -> None:
        self._unchecked = None
        self._list_errors(mistakes)
        self.verdict.set_ink(BETTER)
        show_or_hide(self.verdict, "" if mistakes else "✓ Its figures are checked.")

    def _list_errors(self, errors: Sequence[InputError]) -> None:
        assert self.lesson
        paragraphs = []
        if errors:
            paragraphs = [str(error) for error in LessonErrors(errors).errors]
            self.scroller.verticalScrollBar().setValue(0)
        if errors and self._is_text_old:
            paragraphs.append("Below is the last text that could be read.")
        show_or_hide(self.errors, "\n\n".join(paragraphs).replace(self.lesson.name, self.lesson.path.name))

    def showEvent(self, _: object) -> None:
        self.watcher.timer.start()
        if self._unchecked:
            self._check(self._unchecked)

    def hideEvent(self, _: object) -> None:
        self.watcher.timer.stop()
        self.runner.stop()
