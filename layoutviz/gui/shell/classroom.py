"""Lets a lesson steer the rest of the window."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Signal

from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.shell.controller import Controller
from layoutviz.gui.shell.docks import Docks
from layoutviz.gui.shell.lesson_panel import LessonPanel
from layoutviz.study.settings import Settings


class Classroom(QObject):
    """Sets a try beside the opening state, hides the results until a prediction, and shows what a lesson points to."""

    followed = Signal()

    def __init__(self, panel: LessonPanel, controller: Controller, view: ResultsView, docks: Docks) -> None:
        super().__init__(panel)
        self._panel, self._controller = panel, controller
        self._view, self._docks = view, docks
        panel.asked.connect(self._show_state)
        panel.concealing.connect(self.follow)
        panel.pointed.connect(self.follow)

    @property
    def is_concealing(self) -> bool:
        return self._docks.has_lesson and self._panel.is_concealing

    def _show_state(self, settings: Settings, view: str, viewpoint: Mapping[str, Any]) -> None:
        assert self._panel.lesson
        self._controller.show_state(settings, view, viewpoint, self._panel.lesson.start.settings)

    def follow(self) -> None:
        """Brings the window into line with the lesson, or frees it if none is open."""
        self._view.set_concealing(self.is_concealing)
        tab = self._panel.points_to if self._docks.has_lesson else ""
        self._docks.point_below(bool(tab))
        if tab:
            self._view.below.turn_to(tab)
        self.followed.emit()
