"""Keeps a copy of unsaved work, and offers it again after a crash."""

from __future__ import annotations

import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from layoutviz.errors import LayoutvizError
from layoutviz.folders import user_folder
from layoutviz.study.projects.format import SUFFIX
from layoutviz.study.projects.storing import Project, read_project, write_recovery

if TYPE_CHECKING:
    from layoutviz.gui.window import MainWindow

_DELAY_MILLISECONDS = 1000


def _lock_for(copy: Path) -> QLockFile:
    """It is stale only once its process has gone."""
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


def _remove(copy: Path) -> None:
    with suppress(OSError):
        copy.unlink()


class Recovery(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self.copy = window, user_folder("recovery") / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock, self._recovered = _lock_for(self.copy), list[Path]()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.write)

    def follow(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def write(self) -> None:
        document = self._window.document
        if not (document and document.is_unsaved):
            _remove(self.copy)
            return
        try:
            self.copy.parent.mkdir(parents=True, exist_ok=True)
            self._lock.isLocked() or self._lock.tryLock(0)
            write_recovery(self._window.project, self.copy)
        except (OSError, LayoutvizError) as error:
            self._window.statusBar().showMessage(f"No copy of your work can be kept against a crash: {error}")
        else:
            while self._recovered:
                _remove(self._recovered.pop())

    def close(self) -> None:
        self._timer.stop()
        for copy in (self.copy, *self._recovered):
            _remove(copy)
        self._lock.unlock()

    def offer(self) -> None:
        """The newest copy whose window is gone."""
        with suppress(OSError):
            for copy in sorted(self.copy.parent.glob(f"*{SUFFIX}"), key=lambda own: -own.stat().st_mtime):
                if copy != self.copy and copy not in self._recovered and (lock := _lock_for(copy)).tryLock(0):
                    lock.unlock()
                    with suppress(LayoutvizError):
                        project = read_project(copy, is_recovery=True)
                        name = (project.path or Path(project.settings.file)).name
                        offers = {
                            "Recover": partial(self._recover, copy, project),
                            "Discard": partial(self._discard, copy),
                        }
                        self._window.notice.say(f"layoutviz ended with unsaved work on {name}.", offers)
                        return

    def _recover(self, copy: Path, project: Project) -> None:
        if not self._window.keeping.may_leave():
            self.offer()
            return
        self._recovered.append(copy)
        self._window.start(project, is_recovered=True)

    def _discard(self, copy: Path) -> None:
        _remove(copy)
        self.offer()
