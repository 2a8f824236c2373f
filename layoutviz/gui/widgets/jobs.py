"""Runs a list of jobs on worker processes of their own, beside the one that keeps the pictures live."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from layoutviz.study.live.worker import Job, Worker

_POLL_MILLISECONDS = 15


class JobRunner(QObject):
    """Starts up to one process for each core, and ends them when the last job is done."""

    answered = Signal(object)  # one job's answer
    finished = Signal()  # also after a cancellation

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._workers: list[Worker[Any]] = []
        self._waiting: deque[Job[Any]] = deque()
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def running(self) -> bool:
        return bool(self._workers)

    def start(self, jobs: Iterable[Job[Any]]) -> None:
        """Runs these jobs, in place of any that are not finished."""
        self.stop()
        self._waiting = deque(jobs)
        self._workers = [Worker() for _ in range(min(len(self._waiting), os.cpu_count() or 1))]
        self._timer.start()

    def _poll(self) -> None:
        for worker in self._workers:
            if (answer := worker.poll()) is not None:
                self.answered.emit(answer)
            if self._waiting and not worker.busy:
                worker.submit(self._waiting.popleft())
        if not any(worker.busy for worker in self._workers):
            self.stop()

    def stop(self) -> None:
        workers, self._workers = self._workers, []
        self._timer.stop()
        for worker in workers:
            worker.close()
        if workers:
            self.finished.emit()
