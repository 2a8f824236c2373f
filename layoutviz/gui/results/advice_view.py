"""The panel "Try this": the cures that were applied, the ranked advice, and the button that ranks it by the clock."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.results.advice_card import AdviceCard, AppliedCard, sentences
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    STRETCH,
    ScrollingPage,
    clear_layout,
    column_of,
    push_button,
    row_of,
    timer_for,
    tooltip,
    widget_with,
)
from layoutviz.gui.widgets.fold import Fold
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.study.advice import Advice, AdviceJob, Suggestion
from layoutviz.study.advice.by_clock import AdviceByClockJob
from layoutviz.study.live.applying import AppliedCure
from layoutviz.study.live.comparison import Baseline
from layoutviz.study.live.snapshot import Results
from layoutviz.study.live.wording import for_window
from layoutviz.study.projects.pass_rows import with_only_ticked
from layoutviz.study.settings import Settings

_REST_MILLISECONDS = 500  # after the last change of the input, before a search begins
_MOST_ASSUMPTIONS = 2
_SEARCHING = "Looking for cures…"
_BY_THE_MODEL = "Ranked by the model. Measuring runs the code, with your rights."
_ABOUT_MEASURING = "Run the best fixes, check their results, and rank them by the clock. Only for code that you trust"


class AdviceView(QWidget):
    """Advises on the input as it is, without the ticked passes. It works in the background, while it is shown."""

    previewed = Signal(object)  # the passes, or none to end the preview
    applied = Signal(object, object)  # the state that the advice is for, and the suggestion
    undone = Signal(object)  # the applied cure

    def __init__(self) -> None:
        super().__init__()
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show)
        self.runner.finished.connect(self._end_measuring)
        self.cards: list[AdviceCard] = []
        self.applied_cards: list[AppliedCard] = []
        self._present: Baseline | None = None  # None while the input has no results
        self._advised: Baseline | None = None  # what the cards are for, or the search that runs
        self._added_flags: list[str] = []
        self._ticked: Sequence[str] = ()
        self._is_measuring = self._is_capture = False
        self._rest = timer_for(self, self._search, _REST_MILLISECONDS, once=True)
        self._build_widgets()
        self._show_status("")

    def _build_widgets(self) -> None:
        self.status = sentences("", FAINT_INK)
        self.measure_button = push_button("Run and rank", self.measure, tip=tooltip(_ABOUT_MEASURING))
        self.stop_button = push_button("Stop", self.runner.stop, tip=tooltip("End the run"))
        self._applied_column, self._column = column_of(margins=NO_MARGINS), column_of(margins=NO_MARGINS)
        self._advice = widget_with(self._column)
        self.scroller = ScrollingPage()
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or the buttons would move
        self.scroller.set_contents(column_of(self._applied_column, self._advice, STRETCH, margins=(2, 2, 2, 2)))
        footer = row_of((self.status, 1), self.measure_button, self.stop_button, margins=(4, 0, 4, 0))
        self.setLayout(column_of((self.scroller, 1), footer, margins=NO_MARGINS, spacing=4))

    # What the window tells it

    def follow(self, results: Results | None) -> None:
        """Takes note of the present state. If the cards are for another, a new search begins once the user rests."""
        self._present = replace(results.as_baseline, settings=replace(results.settings, passes=())) if results else None
        self._ticked = results.settings.passes if results else ()
        if self._present and self._is_answered_for(self._present.settings):
            self._advice.setEnabled(True)
            self._mark_previewed()
        else:
            self._outdate()

    def expect(self, settings: Settings) -> None:
        """Takes note of an edit ahead of its results, so that no card of the state before it can be pressed."""
        if self._advised and not self._is_answered_for(replace(settings, passes=(), budget=None)):
            self.forget()

    def forget(self) -> None:
        """Counts the cards as out of date even for equal settings, because the file may have changed."""
        self._present = None  # until the results for the new files have come
        self._outdate()

    def _outdate(self) -> None:
        self._advised = None
        self.runner.stop()
        self._advice.setEnabled(False)
        self._show_status(_SEARCHING if self._present else "")
        self._rest.start()

    def clear(self) -> None:
        """Drops all that is about the present input, and ends its work."""
        self.follow(None)
        self._fill([])
        self.show_applied([], is_capture=False)

    def show_applied(self, cures: Sequence[AppliedCure], *, is_capture: bool) -> None:
        self._is_capture = is_capture
        if [id(cure) for cure in cures] == [id(card.applied) for card in self.applied_cards]:
            return
        for card in self.applied_cards:
            card.runner.stop()
        clear_layout(self._applied_column)
        self.applied_cards = [AppliedCard(cure, is_capture=is_capture) for cure in cures]
        for card in self.applied_cards:
            card.undone.connect(self.undone)
            self._applied_column.addWidget(card)
        self._outdate()
        self._fill([])  # that advice was for another text
        self.scroller.verticalScrollBar().setValue(0)

    # The search

    @property
    def is_working(self) -> bool:
        """Whether more is to come."""
        is_waiting = self._rest.isActive() and self.isVisible()
        return is_waiting or any(
            runner.running for runner in (self.runner, *(card.runner for card in self.applied_cards))
        )

    def showEvent(self, _: object) -> None:
        self._search()

    def hideEvent(self, event: QHideEvent) -> None:
        """Ends a search when the panel is closed, but not when the window is minimised."""
        if self.runner.running and not (self._is_measuring or event.spontaneous()):
            self._outdate()

    def _search(self) -> None:
        if self._present and not self._advised and self.isVisible():
            self._advised, self._added_flags = self._present, []
            self.runner.start([AdviceJob(self._present.settings)])

    def _is_answered_for(self, settings: Settings) -> bool:
        """A preview adds the flags that the advice was found with, which is no reason to search again."""
        if self._advised is None:
            return False
        asked = self._advised.settings
        return settings in (asked, replace(asked, compiler_flags=(*asked.compiler_flags, *self._added_flags)))

    def measure(self) -> None:
        """Ranks the fixes by the clock. The model's ranking stays on the screen meanwhile."""
        if self._advised:
            self.runner.start([AdviceByClockJob(self._advised.settings)])
            self._is_measuring = True
            self._show_status("Running, checking and timing the best fixes…")

    def _end_measuring(self) -> None:
        if self._is_measuring:
            self._is_measuring = False
            self._show_status("The measuring was stopped.", can_measure=True)

    # Its answers

    def _show(self, answer: Advice | Suggestion | str) -> None:
        if isinstance(answer, Suggestion):
            if not self._is_measuring:
                self._fill([answer])
                self._show_status("This is the best so far. Still trying and confirming…")
            return
        was_measuring, self._is_measuring = self._is_measuring, False
        if isinstance(answer, str) and was_measuring:
            self._show_status(answer, can_measure=True)
        elif isinstance(answer, str):
            self._fill([], sentences(answer))
            self._show_status("")
        elif answer.idle_loops:
            self._fill([], sentences(f"Nothing was tried. {answer.idle_loops.message}"))
            self._show_status("")
        else:
            self._show_advice(answer)

    def _show_advice(self, answer: Advice) -> None:
        applied = [card.cure.tried for card in self.applied_cards]
        best_by_title: dict[str, Suggestion] = {}  # two strategies of one pass may come to nearly the same
        for cure in answer.advice:
            if not (self._is_capture and cure.tried in applied):  # a capture still holds the code without those
                best_by_title.setdefault(cure.title, cure)
        cures = list(best_by_title.values())
        notes: list[QWidget] = []
        if not cures:
            notes.append(sentences(f"Nothing {'more ' if applied else ''}that was tried helps.", bold=True))
        notes += [sentences(f"Left out: {failure.message}") for failure in answer.plugin_errors]
        notes += [sentences(f"Estimate: {text}.", FAINT_INK) for text in answer.assumptions[:_MOST_ASSUMPTIONS]]
        if attempts := [sentences(f"{attempt.tried}: {attempt.verdict}") for attempt in answer.also_tried]:
            notes.append(Fold(f"Also tried ({len(attempts)})", widget_with(column_of(*attempts))))
        self._fill(cures, *notes)
        self._added_flags = answer.compiler_flags
        tried = [*answer.advice, *answer.also_tried]
        can_measure = any(cure.changes for cure in tried) and not any(cure.gpu for cure in tried)
        self._show_status(" ".join(answer.measuring) or (_BY_THE_MODEL if can_measure else ""), can_measure=can_measure)

    def _fill(self, suggestions: Sequence[Suggestion], *notes: QWidget) -> None:
        clear_layout(self._column)
        self.cards = [AdviceCard(suggestion) for suggestion in suggestions]
        for card in self.cards:
            card.previewed.connect(self.previewed)
            card.applied.connect(lambda cure: self.applied.emit(self._advised, cure))
        for widget in (*self.cards, *notes):
            self._column.addWidget(widget)
        self._advice.setEnabled(self._advised is not None)
        self._mark_previewed()

    def _mark_previewed(self) -> None:
        ticked = with_only_ticked([], self._ticked)
        for card in self.cards:
            card.buttons["Preview"].setChecked(with_only_ticked([], card.cure.passes) == ticked)

    def _show_status(self, text: str, *, can_measure: bool = False) -> None:
        self.status.setText(for_window(text))
        self.measure_button.setVisible(can_measure)
        self.stop_button.setVisible(self._is_measuring)
