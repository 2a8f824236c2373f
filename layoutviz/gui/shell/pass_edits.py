"""The edits that change which passes run: by hand, from the advice, or from a sweep."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from layoutviz.errors import LayoutvizError
from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.shell.controller import FROM_THE_START, Controller
from layoutviz.gui.widgets.controls import Notice
from layoutviz.pipeline.options import Option, OptionValue
from layoutviz.study.advice import Suggestion
from layoutviz.study.inputs.optimisation import with_plain_loops
from layoutviz.study.live.applying import AppliedCure
from layoutviz.study.live.comparison import Baseline
from layoutviz.study.live.document import TYPING, without_preview_flags
from layoutviz.study.projects.pass_rows import PassRow, describe_change, with_only_ticked
from layoutviz.study.sweep import Value, with_values


class PassEdits(QObject):
    """Hands those edits to the controller. A position is among the document's rows."""

    def __init__(self, controller: Controller, view: ResultsView, banner: Notice) -> None:
        super().__init__(controller)
        self._controller = controller
        self._view, self._banner = view, banner

    def _rows(self) -> list[PassRow]:
        return list(self._controller.document.rows) if self._controller.document else []

    def _set_rows(self, rows: Sequence[PassRow]) -> None:
        self._edit(describe_change(self._rows(), rows), rows=tuple(rows))

    def _edit(self, what: str, **changes: Any) -> None:
        """Changes the passes. A flag that a preview has added goes with the last of them."""
        if self._controller.request:
            request = replace(self._controller.request, **changes)
            if not any(row.enabled for row in request.rows):
                request = without_preview_flags(request)
            is_of_a_lesson = request.baseline and not (request.baseline.edit or request.baseline.is_pinned)
            self._controller.edit(
                what,
                settings=request.settings,
                own_flags=request.own_flags,
                rows=request.rows,
                baseline=None if is_of_a_lesson else request.baseline,
            )

    def tick_pass(self, position: int, is_ticked: bool) -> None:
        if rows := self._rows():
            rows[position] = replace(rows[position], enabled=is_ticked)
            self._set_rows(rows)

    def move_pass(self, position: int, places_down: int) -> None:
        if rows := self._rows():
            rows.insert(max(position + places_down, 0), rows.pop(position))
            self._set_rows(rows)

    def set_option(self, position: int, option: Option, value: OptionValue) -> None:
        if self._controller.document and (rows := self._rows()):
            rows[position] = rows[position].edited(
                option, value, self._controller.document.form_at(position).all_values
            )
            self._set_rows(rows)

    def preview_advice(self, passes: Sequence[str]) -> None:
        """Ticks these passes alone, at the level of optimisation for which they were advised. None ends a preview."""
        if not self._controller.request:
            return
        users_settings = without_preview_flags(self._controller.request).settings
        settings = with_plain_loops(users_settings) if passes else users_settings
        own_flags = None
        if settings != users_settings:  # the preview adds a flag, so keep the user's own for when it ends
            own_flags = users_settings.compiler_flags
        self._edit("the advice", settings=settings, own_flags=own_flags, rows=with_only_ticked(self._rows(), passes))

    def apply_cure(self, advised: Baseline, cure: Suggestion) -> None:
        """Changes the user's text, and compares it with the original. The passes are unticked: it does their work."""
        if not (document := self._controller.flushed_document()) or self._controller.is_opening:
            return
        rows, baseline = with_only_ticked(self._rows(), ()), self._controller.baseline_after(TYPING, advised)
        request = replace(without_preview_flags(document.request), rows=rows, baseline=baseline, **FROM_THE_START)
        try:
            is_written = document.apply(cure, request)
        except LayoutvizError as error:
            self._banner.say(f"Not applied: {error}")
            return
        if is_written:
            self._controller.files_written.emit()
        self._view.forget()
        self._controller.show_and_submit()

    def undo_cure(self, applied: AppliedCure) -> None:
        if self._controller.document:
            self._controller.go(-self._controller.document.steps_back_to_before(applied))

    def apply_sweep_point(self, values: dict[str, Value]) -> None:
        if not (results := self._view.results):
            return
        try:
            target = results.scene.target
            settings = with_values(results.settings, values, varies_threads=results.can_vary_threads, target=target)
        except LayoutvizError as error:
            self._banner.say(str(error))
        else:
            rows = with_only_ticked(self._rows(), settings.passes)
            what = "the sweep's point"
            changes = {**FROM_THE_START, "baseline": self._controller.baseline_after(what)}
            if settings.compiler_flags != results.settings.compiler_flags:  # the end of a preview must not undo that
                changes["own_flags"] = None
            self._controller.edit(what, settings=settings, rows=rows, **changes)
