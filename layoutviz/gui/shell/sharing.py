"""What leaves the window: pictures, tables, the HTML report and command lines."""

from __future__ import annotations

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from layoutviz.errors import LayoutvizError
from layoutviz.gui.export import NO_PICTURE, HtmlJob, csv_bytes, figure_bytes
from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.views.pictures import name_of
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.study.live.snapshot import Request, Results
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.views.pictures import Viewpoint
from layoutviz.study.views.requests import request_views
from layoutviz.study.views.view_flags import view_words

_ESTIMATE_BUDGET = 1.0


def viewpoint_of(request: Request) -> dict[str, Any]:
    """Without the window's own picks, of which the one in front becomes the access and the request."""
    viewpoint = {own.name: getattr(request, own.name) for own in fields(Viewpoint)}
    picks = {request_views.banks: request.local_pick, request_views.sectors: request.global_pick}
    if pick := next((own for source, own in picks.items() if source is request.picture), None):
        viewpoint |= {"access": pick.access, "request": pick.request}
    return viewpoint


def ask_for_path(parent: QWidget, title: str, start: str, *kinds: str) -> Path | None:
    """Each kind is a filter such as `PNG (*.png)`. A name with none of their endings gets the chosen one."""
    name, chosen = QFileDialog.getSaveFileName(parent, title, start, ";;".join(kinds))
    endings = {kind: kind[kind.index("*") + 1 : -1] for kind in kinds}
    if not name or name.lower().endswith(tuple(endings.values())):
        return Path(name) if name else None
    path = Path(name + endings.get(chosen, endings[kinds[0]]))
    if path.exists():  # the dialog asked only about the name as it was typed
        answer = QMessageBox.question(
            parent, title, f"A file of that name, ending in {path.suffix}, exists. Replace it?"
        )
        return path if answer == QMessageBox.StandardButton.Yes else None
    return path


class Sharing(QObject):
    failed = Signal(str)
    said = Signal(str)

    def __init__(self, window: QWidget, view: ResultsView) -> None:
        super().__init__(window)
        self._window, self._view, self.runner = window, view, JobRunner(self)
        self.runner.answered.connect(self._report_written)

    def _write(self, path: Path, data: bytes) -> None:
        assert self._view.results
        try:
            write_output(path, data, self._view.results.settings)
        except LayoutvizError as error:
            self.failed.emit(str(error))
        else:
            self.said.emit(f"Saved {path}")

    def save_picture(self) -> None:
        view = self._view
        if view.figure.isHidden() or not view.results:
            self.said.emit(f"Not exported: {NO_PICTURE}.")
        elif path := ask_for_path(self._window, "Export picture", "", "PNG (*.png)", "SVG (*.svg)"):
            heading = [label.text() for label in (view.headline, view.cause, view.caveat)]
            if view.is_figure_out_of_date:
                heading.insert(0, "Out of date: the settings or the file have changed since this was drawn.")
            self._write(path, figure_bytes(view.figure, heading, as_svg=path.suffix.lower() == ".svg"))

    def save_table(self) -> None:
        if (path := ask_for_path(self._window, "Export figures", "", "CSV (*.csv)")) and (
            results := self._view.results
        ):
            self._write(path, csv_bytes(self._view.pages[name_of(results.scene.source)], results.scene))

    def save_report(self) -> None:
        if (path := ask_for_path(self._window, "Export report", "", "HTML (*.html)")) and (
            results := self._view.results
        ):
            settings = replace(results.settings, budget=_ESTIMATE_BUDGET if results.report.after.is_estimated else None)
            self.runner.start([HtmlJob(settings, name_of(results.scene.source), _shown(results), path)])
            self.said.emit(f"Writing {path}…")

    def _report_written(self, error: str) -> None:
        (self.failed if error else self.said).emit(error or "The report is written.")

    def copy_command(self, verb: str) -> None:
        if results := self._view.results:
            words = view_words(name_of(results.scene.source), _shown(results)) if not verb else []
            QApplication.clipboard().setText(command := results.settings.command(verb, *words))
            warning = "It reads the file, so save the text first. " * (results.settings.text is not None)
            self.said.emit(f"{warning}Copied: {command}")


def _shown(results: Results) -> Viewpoint:
    scene = results.scene
    assert isinstance(scene.view, Request)
    return Viewpoint(**viewpoint_of(scene.view))
