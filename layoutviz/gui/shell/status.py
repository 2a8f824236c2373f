"""The status bar's right end: the progress of the work, a way to stop it, and how good the figures are."""

from __future__ import annotations

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QToolButton, QWidget

from layoutviz.gui.widgets.controls import plain_label, tooltip
from layoutviz.study.live.snapshot import Results
from layoutviz.study.reports.report import plus_or_minus
from layoutviz.study.reports.sampling import CUT_SHORT

_STEPS = 1000


def quality(results: Results) -> str:
    report, name = results.report, results.scene.level.name
    if report.idle_loops:
        return "the loops did not run"
    if any(text.startswith(CUT_SHORT) for text in report.assumptions):
        return "only the beginning of the run"
    if error := plus_or_minus(report.before.level(name), report.after.level(name)):
        return f"estimate, {name} misses {error}"
    return "sampled" if results.is_launch_sampled else "exact" if report.exact else "estimate"


class Status(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.task, self.bar, self.exactness = plain_label(), QProgressBar(), plain_label()
        self.stop, self.resume = QToolButton(), QToolButton()
        self.stop.setText("Stop")
        self.resume.setText("Make exact")
        self.stop.setToolTip("Keep the estimate, and stop working out the exact figures")
        self.bar.setFixedSize(110, 14)
        self.bar.setTextVisible(False)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addStretch(1)
        for part in (self.task, self.bar, self.stop, self.resume, self.exactness):
            row.addWidget(part)
        self.setFixedHeight(
            self.stop.sizeHint().height()
        )  # so that the pictures keep their size as the buttons come and go
        self.show_idle()

    def show_progress(self, task: str, done: float | None, *, can_stop: bool) -> None:
        self.task.setText(task)
        self.bar.setMaximum(0 if done is None else _STEPS)
        self.bar.setValue(int(_STEPS * (done or 0)))
        self._show(busy=True, can_stop=can_stop, can_resume=False)

    def show_idle(self, *, can_resume: bool = False) -> None:
        self._show(busy=False, can_stop=False, can_resume=can_resume)

    def _show(self, *, busy: bool, can_stop: bool, can_resume: bool) -> None:
        for part, is_shown in ((self.task, busy), (self.bar, busy), (self.stop, can_stop), (self.resume, can_resume)):
            part.setVisible(is_shown)

    def show_quality(self, results: Results | None) -> None:
        self.exactness.setText(quality(results) if results else "")
        self.exactness.setToolTip(tooltip("\n".join(results.report.assumptions) if results else ""))

    def show_out_of_date(self) -> None:
        self.exactness.setText("out of date")
        self.exactness.setToolTip("")
