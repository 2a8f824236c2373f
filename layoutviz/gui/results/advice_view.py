"""The ranked fixes, each with a button that applies it."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from layoutviz.gui.widgets.controls import (
    ScrollingPage,
    bold,
    clear_layout,
    column_of,
    plain_label,
    push_button,
    selectable,
)
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.study.advice import Advice, AdviceJob, Suggestion
from layoutviz.study.live.wording import for_window
from layoutviz.study.settings import Settings

_MOST_CHANGES, _MOST_ASSUMPTIONS = 4, 2


def _fixed_pitch() -> QFont:
    """Returns the font for code. It sets no size, so that it takes the window's."""
    font = QFont()
    font.setFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
    font.setStyleHint(QFont.StyleHint.Monospace)
    return font


class AdviceView(ScrollingPage):
    """Advises on the input as it is, without the ticked passes. It works only while it is shown."""

    applied = Signal(object)  # the passes

    def __init__(self) -> None:
        super().__init__()
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show)
        self._settings: Settings | None = None
        self._asked: Settings | None = None
        self._column = column_of()
        self.set_contents(self._column)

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
        if self._settings and self._settings != self._asked:
            self._asked = self._settings
            self._fill([plain_label("Trying what each pass suggests…")])
            self.runner.start([AdviceJob(self._settings)])

    def _fill(self, widgets: list[QWidget]) -> None:
        clear_layout(self._column)
        for widget in widgets:
            self._column.addWidget(widget)
        self._column.addStretch(1)

    def _show(self, answer: Advice | Suggestion | str) -> None:
        if isinstance(answer, Suggestion):
            self._fill([self._card(1, answer), plain_label("That is the best so far. Still trying and confirming…")])
            return
        if isinstance(answer, str):
            self._fill([plain_label(for_window(answer), wrap=True)])
            return
        if answer.idle_loops:
            self._fill([plain_label(f"Nothing was tried. {for_window(answer.idle_loops.message)}", wrap=True)])
            return
        cards = [self._card(rank, suggestion) for rank, suggestion in enumerate(answer.advice, 1)]
        notes = [f"Also tried {attempt.tried}: {attempt.verdict}" for attempt in answer.also_tried]
        notes += [f"Left out: {failure.message}" for failure in answer.plugin_errors]
        notes += [f"Estimate: {text}." for text in answer.assumptions[:_MOST_ASSUMPTIONS]]
        self._fill(
            [
                *(cards or [plain_label("Nothing that was tried helps.")]),
                *(plain_label(for_window(note), wrap=True) for note in notes),
            ]
        )

    def _card(self, rank: int, suggestion: Suggestion) -> QWidget:
        card = QFrame(frameShape=QFrame.Shape.StyledPanel)
        tip = "Tick this pass alone, with these settings"
        button = push_button("Apply", lambda: self.applied.emit(suggestion.passes), tip=tip)
        button.setAccessibleName(f"Apply {suggestion.tried}")
        title = plain_label(f"{rank}. {suggestion.tried}: {suggestion.effect}", wrap=True)
        title.setFont(bold())
        grid = QGridLayout(card)
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(1, 1)
        grid.addWidget(title, 0, 0, 1, 2)
        grid.addWidget(button, 0, 2)
        grid.addWidget(plain_label(for_window(suggestion.summary), wrap=True), 1, 0, 1, 3)
        for row, (language, lines) in enumerate(suggestion.code(_MOST_CHANGES).items(), 2):
            code = selectable(plain_label("\n".join(lines), wrap=True))
            code.setFont(_fixed_pitch())
            code.setMinimumWidth(1)
            grid.addWidget(plain_label(language), row, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(code, row, 1, 1, 2)
        return card
