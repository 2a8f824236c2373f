"""Gets each request answered at once within a budget, and then better if need be, until it is exact."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from layoutviz.engine.trace.trace import MOST_EXACT
from layoutviz.gui.shell.status import Status
from layoutviz.study.live.snapshot import QUICK_BUDGET, Request, Snapshot
from layoutviz.study.live.worker import Worker

_SECOND_BUDGET, _WORTH_A_SECOND = 0.5, 20_000_000  # accesses, from which a closer estimate comes before the exact run
_POLL_MILLISECONDS = 3
_REST_SECONDS = 0.1  # a hand that moves a slider gives the next edit sooner than this
_QUIET_SECONDS = 0.2  # shorter work shows no progress
_OVERDUE_SECONDS = 0.4  # results that lag behind an edit for longer than this are marked


def _better(snapshot: Snapshot) -> Request | None:
    shown = snapshot.results.report.after if snapshot.results else None
    length = shown.loads + shown.stores if shown and shown.is_estimated else 0
    if length > _WORTH_A_SECOND and snapshot.request.budget == QUICK_BUDGET:
        return replace(snapshot.request, budget=_SECOND_BUDGET)
    return replace(snapshot.request, budget=None) if length <= MOST_EXACT else None


class Answers(QObject):
    on_the_way = Signal(object)  # a snapshot for an earlier edit, while a slider moves
    answered = Signal(object)  # one for the latest
    overdue = Signal()  # the results on the screen are for an earlier edit, and have been for a while
    settled = Signal()  # nothing more will come

    def __init__(self, parent: QObject, worker: Worker[Snapshot], status: Status, chores: Callable[[], bool]) -> None:
        """`chores` does one small thing that can wait, and says whether there was one."""
        super().__init__(parent)
        self.worker, self._status, self._chores = worker, status, chores
        self._unrefined: Request | None = None  # answered only by an estimate so far
        self.is_refining = self._may_refine = False
        self._since = 0.0
        self._overdue_at: float | None = None
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        status.stop.clicked.connect(self.stop)
        status.resume.clicked.connect(self.resume)

    @property
    def is_open(self) -> bool:
        """Whether another answer is to come."""
        return self.worker.busy or bool(self._unrefined)

    def ask(self, request: Request) -> None:
        self._unrefined, self.is_refining, self._may_refine = None, False, True
        self._since = time.monotonic()
        self._overdue_at = self._overdue_at or self._since + _OVERDUE_SECONDS
        self.worker.submit(replace(request, budget=QUICK_BUDGET))
        self._status.show_idle()
        self._timer.start()

    def stop(self) -> None:
        self._may_refine = self.is_refining = False
        self.worker.cancel()

    def resume(self) -> None:
        self._may_refine = True
        self._timer.start()

    def forget(self) -> None:
        """No answer will come."""
        self._unrefined = self._overdue_at = None
        self.stop()

    def close(self) -> None:
        self._timer.stop()
        self.worker.close()

    def _poll(self) -> None:
        snapshot, waited = self.worker.poll(), time.monotonic() - self._since
        if self.worker.busy:
            if snapshot:
                self.on_the_way.emit(snapshot)
            if snapshot and snapshot.results:
                self._overdue_at = time.monotonic() + _OVERDUE_SECONDS
            elif self._overdue_at and time.monotonic() > self._overdue_at:
                self._overdue_at = None
                self.overdue.emit()
            if self.is_refining or waited > _QUIET_SECONDS:
                self._status.show_progress(*self.worker.progress, can_stop=self.is_refining)
        elif snapshot:
            self._unrefined = _better(snapshot) if snapshot.is_provisional else None
            self.is_refining, self._since, self._overdue_at = False, time.monotonic(), None
            self._status.show_idle()
            self.answered.emit(snapshot)
        elif waited > _REST_SECONDS and not self._chores():
            self._refine_or_settle()

    def _refine_or_settle(self) -> None:
        if self._unrefined and self._may_refine:
            self.is_refining = True
            self.worker.submit(self._unrefined, gives_way=True)
        else:
            self._timer.stop()
            self._status.show_idle(can_resume=bool(self._unrefined))
            self.settled.emit()
