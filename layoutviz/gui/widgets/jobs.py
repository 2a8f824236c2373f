"""What goes on in the background, besides the worker that keeps the pictures live: other jobs, and watching files."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from layoutviz.files import file_version
from layoutviz.gui.widgets.controls import timer_for
from layoutviz.study.live.worker import Job, Worker

_POLL_MILLISECONDS = 15
_WATCH_MILLISECONDS = 150


class JobRunner(QObject):
    """Runs jobs on up to one new process for each core, and ends those when the last job is done."""

    answered = Signal(object)  # one job's answer
    finished = Signal()  # also after a cancellation

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._workers: list[Worker[Any]] = []
        self._waiting: deque[Job[Any]] = deque()
        self._timer = timer_for(self, self._poll, _POLL_MILLISECONDS)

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


class FileWatcher(QObject):
    """Tells when files change. It polls, which also sees a file that is replaced, or whose folder is yet to be made."""

    changed = Signal()

    def __init__(self, parent: QObject, list_files: Callable[[], Iterable[str | Path]]) -> None:
        """A file that comes into the list counts as changed, unless `accept` is called first."""
        super().__init__(parent)
        self._list_files = list_files
        self._accepted = self._last_seen = self._versions()
        self.timer = timer_for(self, self._poll, _WATCH_MILLISECONDS)
        self.timer.start()

    def _versions(self) -> dict[str | Path, Hashable]:
        return {file: file_version(file) for file in self._list_files()}

    def accept(self, *written: str) -> None:
        """Takes the files that are new in the list, and those that we have just `written`, as they are now."""
        self._accepted = {
            file: now if file in written else self._accepted.get(file, now) for file, now in self._versions().items()
        }

    def _poll(self) -> None:
        """Editors save in several steps, so a change counts only once two polls in a row agree on it."""
        previous, self._last_seen = self._last_seen, self._versions()
        if self._last_seen == previous and any(self._accepted.get(file) != now for file, now in previous.items()):
            self._accepted = previous
            self.changed.emit()
