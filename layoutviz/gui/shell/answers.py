"""Gets each request answered, first quickly and in the end exactly, and shows in the status bar how far that is."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from layoutviz.engine.trace.survey.surveyor import MOST_EXACT
from layoutviz.gui.widgets.controls import NO_MARGINS, STRETCH, plain_label, row_of, timer_for, tool_button, tooltip
from layoutviz.study.live.sketch import Sketch
from layoutviz.study.live.snapshot import QUICK_BUDGET, Request, Results, Snapshot
from layoutviz.study.live.wording import for_window
from layoutviz.study.live.worker import Worker
from layoutviz.study.reports.report import PREDICTED, Report, plus_or_minus
from layoutviz.study.reports.sampling import CUT_SHORT

_SECOND_BUDGET = 0.5  # seconds, for a closer estimate before the exact run
_WORTH_A_SECOND_ESTIMATE = 20_000_000  # accesses
_POLL_MILLISECONDS = 3
_REST_SECONDS = 0.1  # a hand that moves a slider gives the next edit sooner than this
_QUIET_SECONDS = 0.2  # shorter work shows no progress
_OVERDUE_SECONDS = 0.4  # results that lag behind an edit for longer than this are marked
_PROGRESS_STEPS = 1000


def _exactness(results: Results) -> str:
    report, level_name = results.compared_report(with_passes=True), results.scene.level.name
    if report.idle_loops:
        return "the loops did not run"
    if any(text.startswith(CUT_SHORT) for text in report.assumptions):
        return "only the beginning of the run"
    if error := plus_or_minus(report.before.level(level_name), report.after.level(level_name)):
        return f"estimate, {level_name} misses {error}"
    if results.is_launch_sampled:
        return "sampled"
    return "exact" if report.exact else "estimate"


class WorkStatus(QWidget):
    """The status bar's right end: the progress of the work, a way to stop it, and how exact the figures are."""

    def __init__(self) -> None:
        super().__init__()
        self.task, self.exactness = plain_label(), plain_label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(110, 14)
        self.stop = tool_button("Stop", tip="Keep the estimate, and stop working out the exact figures")
        self.resume = tool_button("Make exact")
        self.setLayout(row_of(STRETCH, self.task, self.bar, self.stop, self.resume, self.exactness, margins=NO_MARGINS))
        self.setFixedHeight(self.stop.sizeHint().height())  # so the pictures keep their size as buttons come and go
        self.show_idle()

    def show_progress(self, task: str, done: float | None, *, can_stop: bool) -> None:
        """Shows the task, and the share of it that is done if that is known."""
        self.task.setText(task)
        self.bar.setMaximum(0 if done is None else _PROGRESS_STEPS)
        self.bar.setValue(int(_PROGRESS_STEPS * (done or 0)))
        self._show_only(self.task, self.bar, self.stop if can_stop else None)

    def show_idle(self, *, can_resume: bool = False) -> None:
        self._show_only(self.resume if can_resume else None)

    def _show_only(self, *shown: QWidget | None) -> None:
        for part in (self.task, self.bar, self.stop, self.resume):
            part.setVisible(part in shown)

    def show_exactness(self, results: Results | None) -> None:
        self.exactness.setText(_exactness(results) if results else "")
        assumptions = results.compared_report(with_passes=True).assumptions if results else []
        self.exactness.setToolTip(tooltip(for_window("\n".join(assumptions))))

    def show_sketch(self, sketch: Sketch) -> None:
        self.exactness.setText("predicted" if sketch.is_predicted else "first look")
        self.exactness.setToolTip(tooltip(PREDICTED if sketch.is_predicted else "the other figures are on their way"))

    def show_out_of_date(self) -> None:
        self.exactness.setText("out of date")
        self.exactness.setToolTip("")


def _estimated_accesses(report: Report | None) -> int:
    return report.after.loads + report.after.stores if report and report.after.is_estimated else 0


def _refinement_of(snapshot: Snapshot) -> Request | None:
    """Returns the request that improves on a provisional answer, or None if the trace is too long to be exact."""
    request, results = snapshot.request, snapshot.results
    present = _estimated_accesses(results.report if results else None)
    earlier = _estimated_accesses(results.comparison.report if results and results.comparison else None)
    if max(present, earlier) > _WORTH_A_SECOND_ESTIMATE and request.budget == QUICK_BUDGET:
        return replace(request, budget=_SECOND_BUDGET)
    baseline = request.baseline
    if baseline and 0 < present <= MOST_EXACT and earlier > _WORTH_A_SECOND_ESTIMATE and request.budget:
        # The present state must not wait for a long run of an earlier one.
        return replace(request, budget=None, baseline=replace(baseline, budget=request.budget))
    if max(present, earlier) > MOST_EXACT:
        return None
    return replace(request, budget=None, baseline=baseline and replace(baseline, budget=None))


class Answers(QObject):
    """Polls the worker. It asks for each request within a small budget, and for better answers once the user rests."""

    asked = Signal()
    answered = Signal(object)  # a snapshot for the latest request; better ones may follow
    answered_earlier = Signal(object)  # a sketch, or a snapshot for an earlier request while a slider moves
    overdue = Signal()  # the results on the screen are for an earlier request, and have been for a while
    settled = Signal()  # nothing more will come

    def __init__(
        self, parent: QObject, worker: Worker[Snapshot], status: WorkStatus, do_a_chore: Callable[[], bool]
    ) -> None:
        """`do_a_chore` is called while there is nothing to wait for. It returns whether it found something to do."""
        super().__init__(parent)
        self.worker = worker
        self._status, self._do_a_chore = status, do_a_chore
        self._latest: Request | None = None  # as it was first sent
        self._refinement: Request | None = None  # what to ask next, while the latest answer is provisional
        self._is_refining = self._may_refine = False
        self._last_event_at = 0.0  # the last request or answer
        self._overdue_at: float | None = None
        self._timer = timer_for(self, self._poll, _POLL_MILLISECONDS)
        status.stop.clicked.connect(self.stop)
        status.resume.clicked.connect(self.resume)

    @property
    def is_open(self) -> bool:
        """Whether another answer is to come."""
        return self.worker.busy or bool(self._refinement)

    def ask(self, request: Request) -> None:
        self._refinement, self._is_refining = None, False
        self._last_event_at = time.monotonic()
        self._overdue_at = self._overdue_at or self._last_event_at + _OVERDUE_SECONDS
        self._latest = replace(request, budget=QUICK_BUDGET)
        self.worker.submit(self._latest)
        self._status.show_idle()
        self.resume()
        self.asked.emit()

    def stop(self) -> None:
        """Cancels the work, and keeps to the estimate until `resume` or the next request."""
        self._may_refine = self._is_refining = False
        self.worker.cancel()

    def resume(self) -> None:
        self._may_refine = True
        self._timer.start()

    def forget(self) -> None:
        """Cancels the work for good, so that no answer will come."""
        self._refinement = self._overdue_at = None
        self.stop()

    def settle_if_idle(self) -> None:
        """Sends `settled` soon unless an answer is to come. It is for a command that failed before it could ask."""
        QTimer.singleShot(0, self, lambda: None if self.is_open else self.settled.emit())

    def close(self) -> None:
        self._timer.stop()
        self.worker.close()

    def _poll(self) -> None:
        snapshot = self.worker.poll()
        waited = time.monotonic() - self._last_event_at
        if self.worker.busy:
            if snapshot:
                self.answered_earlier.emit(snapshot)
            if snapshot and snapshot.sketch and snapshot.request == self._latest:
                self._overdue_at = None
            elif snapshot and (snapshot.results or snapshot.sketch):
                self._overdue_at = time.monotonic() + _OVERDUE_SECONDS
            elif self._overdue_at and time.monotonic() > self._overdue_at:
                self._overdue_at = None
                self.overdue.emit()
            if self._is_refining or waited > _QUIET_SECONDS:
                self._status.show_progress(*self.worker.progress, can_stop=self._is_refining)
        elif snapshot:
            self._refinement = _refinement_of(snapshot) if snapshot.is_provisional else None
            self._is_refining = False
            self._last_event_at, self._overdue_at = time.monotonic(), None
            self._status.show_idle()
            self.answered.emit(snapshot)
        elif waited > _REST_SECONDS and not self._do_a_chore():
            self._refine_or_settle()

    def _refine_or_settle(self) -> None:
        if self._refinement and self._may_refine:
            self._is_refining = True
            self.worker.submit(self._refinement, gives_way=True)
        else:
            self._timer.stop()
            self._status.show_idle(can_resume=bool(self._refinement))
            self.settled.emit()
