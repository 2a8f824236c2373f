"""What leaves the window: pictures, tables, the HTML report and command lines."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from layoutviz.errors import LayoutvizError
from layoutviz.gui.export import NO_PICTURE, HtmlJob, csv_bytes, figure_bytes
from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.views.pictures import name_of
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.study.live.document import viewpoint_of
from layoutviz.study.live.snapshot import Request, Results
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.views.pictures import Viewpoint
from layoutviz.study.views.view_flags import view_words

_ESTIMATE_BUDGET = 1.0  # seconds, for a report on a result that is an estimate


def ask_for_path(parent: QWidget, title: str, start: str, *kinds: str) -> Path | None:
    """Asks where to save. Each kind is a filter such as `PNG (*.png)`, and a name with no such ending gets one."""
    name, chosen = QFileDialog.getSaveFileName(parent, title, start, ";;".join(kinds))
    if not name:
        return None
    endings = {kind: kind[kind.index("*") + 1 : -1] for kind in kinds}
    if name.lower().endswith(tuple(endings.values())):
        return Path(name)
    path = Path(name + endings.get(chosen, endings[kinds[0]]))
    question = f"A file of that name, ending in {path.suffix}, exists. Replace it?"
    # The dialog asked only about the name as it was typed.
    if path.exists() and QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
        return None
    return path


def _shown_viewpoint(results: Results) -> Viewpoint:
    assert isinstance(results.scene.view, Request)
    return Viewpoint(**viewpoint_of(results.scene.view))


class Sharing(QObject):
    """Exports the results that the view shows. The HTML report is written by a worker of its own."""

    said = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QWidget, view: ResultsView) -> None:
        super().__init__(parent)
        self._dialog_parent, self._view = parent, view
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._report_written)

    def save_picture(self) -> None:
        view = self._view
        if view.figure.isHidden() or not view.results:
            self.said.emit(f"Not exported: {NO_PICTURE}.")
        elif path := ask_for_path(self._dialog_parent, "Export picture", "", "PNG (*.png)", "SVG (*.svg)"):
            heading = [label.text() for label in (view.headline, view.cause, view.caveat)]
            if view.is_figure_out_of_date:
                heading.insert(0, "Out of date: the settings or the file have changed since this was drawn.")
            self._write(path, figure_bytes(view.figure, heading, as_svg=path.suffix.lower() == ".svg"))

    def save_table(self) -> None:
        path = ask_for_path(self._dialog_parent, "Export figures", "", "CSV (*.csv)")
        if path and (results := self._view.results):
            self._write(path, csv_bytes(self._view.pages[name_of(results.scene.source)], results.scene))

    def _write(self, path: Path, data: bytes) -> None:
        assert self._view.results
        try:
            write_output(path, data, self._view.results.settings)
        except LayoutvizError as error:
            self.failed.emit(str(error))
        else:
            self.said.emit(f"Saved {path}")

    def save_report(self) -> None:
        path = ask_for_path(self._dialog_parent, "Export report", "", "HTML (*.html)")
        if path and (results := self._view.results):
            settings = replace(results.settings, budget=_ESTIMATE_BUDGET if results.report.after.is_estimated else None)
            self.runner.start([HtmlJob(settings, name_of(results.scene.source), _shown_viewpoint(results), path)])
            self.said.emit(f"Writing {path}…")

    def _report_written(self, error: str) -> None:
        if error:
            self.failed.emit(error)
        else:
            self.said.emit("The report is written.")

    def copy_command(self, verb: str) -> None:
        """Copies a command line with the shown settings. With no verb it opens the window on the same picture."""
        if results := self._view.results:
            words = [] if verb else view_words(name_of(results.scene.source), _shown_viewpoint(results))
            command = results.settings.command(verb, *words)
            QApplication.clipboard().setText(command)
            warning = "" if results.settings.text is None else "It reads the file, so save the text first. "
            self.said.emit(f"{warning}Copied: {command}")
