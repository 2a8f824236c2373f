"""The ranked fixes, and the button that ranks them by the clock."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from layoutviz.gui.results.advice_card import AdviceCard
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    STRETCH,
    ScrollingPage,
    clear_layout,
    column_of,
    plain_label,
    push_button,
    row_of,
    tooltip,
    wrapping_label,
)
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.study.advice import Advice, AdviceJob, Suggestion
from layoutviz.study.advice.by_clock import AdviceByClockJob
from layoutviz.study.live.wording import for_window
from layoutviz.study.settings import Settings

_MOST_ASSUMPTIONS = 2
_BY_THE_MODEL = "Ranked by the model. Measuring runs the file's code on this machine, with your rights."
_ABOUT_MEASURING = "Run the best fixes, check their results, and rank them by the clock. Only for code that you trust"


class AdviceView(ScrollingPage):
    """Advises on the input as it is, without the ticked passes. It works only while it is shown."""

    previewed = Signal(object)  # the passes
    applied = Signal(object)  # the patch

    def __init__(self) -> None:
        super().__init__()
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show)
        self.runner.finished.connect(self._end_measuring)
        self.cards: list[AdviceCard] = []
        self.status = wrapping_label()
        self.measure_button = push_button("Run and rank", self.measure, tip=tooltip(_ABOUT_MEASURING))
        self.stop_button = push_button("Stop", self.runner.stop, tip=tooltip("End the run"))
        self._settings: Settings | None = None
        self._asked: Settings | None = None
        self._added_flags: list[str] = []
        self._is_measuring = False
        self._column = column_of(margins=NO_MARGINS)
        heading = row_of((self.status, 1), self.measure_button, self.stop_button)
        self.set_contents(column_of(heading, self._column, STRETCH))
        self._show_status("")

    def follow(self, settings: Settings) -> None:
        self._settings = replace(settings, passes=(), budget=None)
        if self.isVisible():
            self._ask()

    def forget(self) -> None:
        """Makes it advise again even on equal settings, because the file may have changed."""
        self._asked = None

    def showEvent(self, _: object) -> None:
        self._ask()

    def _ask(self) -> None:
        if self._settings and not self._is_answered_for(self._settings):
            self._asked, self._added_flags = self._settings, []
            self.runner.start([AdviceJob(self._settings)])
            self._fill([], [])
            self._show_status("Trying what each pass suggests…")

    def _is_answered_for(self, settings: Settings) -> bool:
        """A preview adds the flags that the advice was found with, which is no reason to search again."""
        asked = self._asked
        if asked is None:
            return False
        return settings in (asked, replace(asked, compiler_flags=(*asked.compiler_flags, *self._added_flags)))

    def measure(self) -> None:
        """Ranks the fixes by the clock. The model's ranking stays on the screen meanwhile."""
        if self._asked:
            self.runner.start([AdviceByClockJob(self._asked)])
            self._is_measuring = True
            self._show_status("Running, checking and timing the best fixes…")

    def _end_measuring(self) -> None:
        if self._is_measuring:
            self._is_measuring = False
            self._show_status("The measuring was stopped.", can_measure=True)

    def _show_status(self, text: str, *, can_measure: bool = False) -> None:
        self.status.setText(for_window(text))
        self.measure_button.setVisible(can_measure)
        self.stop_button.setVisible(self._is_measuring)

    def _fill(self, suggestions: list[Suggestion], notes: list[str]) -> None:
        clear_layout(self._column)
        self.cards = [AdviceCard(rank, suggestion) for rank, suggestion in enumerate(suggestions, 1)]
        for card in self.cards:
            card.previewed.connect(self.previewed)
            card.applied.connect(self.applied)
        labels: list[QWidget] = [plain_label(for_window(note), wrap=True) for note in notes]
        for widget in (*self.cards, *labels):
            self._column.addWidget(widget)

    def _show(self, answer: Advice | Suggestion | str) -> None:
        if isinstance(answer, Suggestion):
            if not self._is_measuring:
                self._fill([answer], [])
                self._show_status("This is the best so far. Still trying and confirming…")
            return
        was_measuring, self._is_measuring = self._is_measuring, False
        if isinstance(answer, str):
            if not was_measuring:
                self._fill([], [])
            self._show_status(answer, can_measure=was_measuring)
        elif answer.idle_loops:
            self._fill([], [])
            self._show_status(f"Nothing was tried. {answer.idle_loops.message}")
        else:
            self._show_advice(answer)

    def _show_advice(self, answer: Advice) -> None:
        notes = [f"Also tried {attempt.tried}: {attempt.verdict}" for attempt in answer.also_tried]
        notes += [f"Left out: {failure.message}" for failure in answer.plugin_errors]
        notes += [f"Estimate: {text}." for text in answer.assumptions[:_MOST_ASSUMPTIONS]]
        self._fill(answer.advice, notes)
        self._added_flags = answer.compiler_flags
        tried = [*answer.advice, *answer.also_tried]
        can_measure = any(cure.changes for cure in tried) and not any(cure.gpu for cure in tried)
        sentences = [] if answer.advice else ["Nothing that was tried helps."]
        if answer.measuring:
            sentences += answer.measuring
        elif can_measure:
            sentences.append(_BY_THE_MODEL)
        self._show_status(" ".join(sentences), can_measure=can_measure)
