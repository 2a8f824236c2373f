"""Fills hidden views only when they come into sight, or when there is nothing else to do."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget


class Backlog(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[QObject, Callable[[], None]] = {}

    def fill(self, view: QWidget, work: Callable[[], None]) -> None:
        self._waiting[view] = work
        if view.isVisible():
            self._run(view)
        else:
            view.installEventFilter(self)

    def catch_up(self) -> bool:
        """Fills one view. Returns whether one was waiting."""
        if view := next(iter(self._waiting), None):
            self._run(view)
        return view is not None

    def _run(self, view: QObject) -> None:
        view.removeEventFilter(self)
        self._waiting.pop(view)()

    def eventFilter(self, view: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and view in self._waiting:
            self._run(view)
        return False
