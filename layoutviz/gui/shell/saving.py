"""The files that the window reads and writes: opening, saving, reloading, exporting, and the copy against a crash."""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from layoutviz.errors import LayoutvizError
from layoutviz.folders import user_folder
from layoutviz.gui.export import NO_PICTURE, HtmlJob, csv_bytes, figure_bytes
from layoutviz.gui.handout import HandoutJob
from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.shell.controller import Controller
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.views.pictures import name_of
from layoutviz.gui.widgets.controls import Notice, ask_for_path, timer_for
from layoutviz.gui.widgets.jobs import FileWatcher, JobRunner
from layoutviz.readers.capture_file import CAPTURE_SUFFIX
from layoutviz.readers.detect import path_of
from layoutviz.readers.languages import LANGUAGES
from layoutviz.readers.project.units import is_collection
from layoutviz.study.live.document import RELOADING, Document, viewpoint_of, with_text
from layoutviz.study.live.remembered import Remembered
from layoutviz.study.live.snapshot import Request, Results
from layoutviz.study.live.typed_words import folder_of
from layoutviz.study.projects.format import LESSON_SUFFIX, SUFFIX, is_stored
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.projects.storing import Project, read_project, write_project, write_recovery
from layoutviz.study.settings import Settings
from layoutviz.study.teaching.lessons import Lesson
from layoutviz.study.views.view_flags import view_words
from layoutviz.study.views.viewpoint import Viewpoint
from layoutviz.targets.catalogue import is_a_file
from layoutviz.units import listed

_ESTIMATE_BUDGET = 1.0  # seconds, for a report on a result that is an estimate
_RECOVERY_MILLISECONDS = 1000  # from an edit to the copy that holds it
_KINDS = {
    "Source code": [f"*{suffix}" for suffix in (*LANGUAGES, ".F", ".F90")],
    "Compilation databases": ["*compile_commands*.json"],
    "Captures": [f"*{CAPTURE_SUFFIX}"],
    "LLVM IR": ["*.ll", "*.bc"],
    "Array specs and lessons": ["*.toml"],
    "Traces": ["*.trace", "*.lackey", "*.din", "*.xdin", "*.gz"],
    "Projects": [f"*{SUFFIX}"],
}
_Button = QMessageBox.StandardButton


class FileCommands(QObject):
    """Opens, saves and reloads. Those of its methods that return a truth value say whether they succeeded."""

    said = Signal(str)
    failed = Signal(str)
    reloaded = Signal()
    saved = Signal()  # the text or the project

    def __init__(self, parent: QWidget, controller: Controller, preferences: Preferences, notice: Notice) -> None:
        super().__init__(parent)
        self._dialog_parent, self._notice = parent, notice
        self._controller, self._preferences = controller, preferences
        self._watched: list[str] = []
        self.watcher = FileWatcher(self, lambda: filter(os.path.exists, self._watched))
        self.watcher.changed.connect(partial(self.reload, has_changed=True))
        controller.files_written.connect(self._accept_written)

    def _accept_written(self) -> None:
        self.watcher.accept(*self._watched)
        self.reloaded.emit()

    def watch(self, document: Document) -> None:
        """Reloads from now on whenever another program changes a file that the document depends on."""
        settings = document.request.settings
        # Finding a project's files would stall the window, so the worker names them.
        included = document.project_files if settings.has_several_files else settings.included_files()
        self._watched = [*map(str, settings.data.values()), *map(str, included)]
        if document.is_own_file:
            self._watched.append(document.file)
        if is_a_file(settings.target):
            self._watched.append(settings.target)
        self.watcher.accept()

    def remember(self, document: Document) -> None:
        """Keeps the input's flags for the next time. Opening it without any, as from a terminal, erases none."""
        is_users_input = document.is_own_file or is_collection(document.file)
        now = Remembered.of(document.request.settings)
        if is_users_input and not document.project and now != document.remembered:
            document.remembered = now
            self._preferences.remember(document.file, now)

    @property
    def _latest_folder(self) -> str:
        return os.path.dirname(next(iter(self._preferences.recent), ""))

    def ask_for_file(self) -> None:
        kinds = {"All inputs": [pattern for patterns in _KINDS.values() for pattern in patterns]} | _KINDS
        filters = [f"{kind} ({' '.join(patterns)})" for kind, patterns in kinds.items()] + ["All files (*)"]
        options = QFileDialog.Option.HideNameFilterDetails
        title, folder = "Open one file, or several to link", self._latest_folder
        if names := QFileDialog.getOpenFileNames(self._dialog_parent, title, folder, ";;".join(filters), "", options)[
            0
        ]:
            self.open(*names)

    def ask_for_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._dialog_parent, "Open a folder", self._latest_folder):
            self.open(name)

    def open(self, name: str, *more_files: str) -> None:
        """Opens an input with the flags that it last had. Further files are linked with it."""
        if not self.may_leave():
            return
        remembered = Remembered() if is_stored(name) else self._preferences.remembered(name)
        try:
            settings = remembered.settings_for(name, more_files)
        except LayoutvizError:  # the stored flags are damaged
            settings = Settings(name, more_files=more_files)
        self._controller.open(settings, keeps_target=True)
        if (document := self._controller.document) and document.file == name:
            document.remembered = remembered

    def open_again(self, name: str) -> None:
        """Opens a recent input, with the files that were last linked with it."""
        self.open(name, *self._preferences.remembered(name).more_files)

    def may_leave(self) -> bool:
        """Returns whether the document may be closed. If it has unsaved work, it asks the user, and may save it."""
        document = self._controller.flushed_document()
        if not (document and document.is_unsaved):
            return True
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        box = QMessageBox(QMessageBox.Icon.Question, "layoutviz", "", buttons, self._dialog_parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Your work on {document.name} is not saved.")
        box.setInformativeText("Text is saved to its file; arguments, target and passes to a project.")
        answer = box.exec()
        box.deleteLater()
        if answer == _Button.Save:
            return self.save() and (not document.is_unsaved or self.save_project_as())
        return answer == _Button.Discard

    def save(self) -> bool:
        """Saves what was typed to its file, and the rest to the project. With neither, it asks for a project's name."""
        if not (document := self._controller.flushed_document()):
            return False
        had_draft = document.has_draft
        if had_draft and not self.save_text(document, Path(document.file)):
            return False
        if document.project:
            return self._save_project(document, document.project)
        return had_draft or self.save_project_as()

    def save_project_as(self) -> bool:
        if not (document := self._controller.flushed_document()):
            return False
        beside = Path(document.file) if document.is_own_file else Path(path_of(document.file).name)
        if is_collection(document.file):
            beside = folder_of(document.file) / folder_of(document.file).name
        suggested = document.project or beside.with_name(beside.name.partition(".")[0] + SUFFIX)
        path = ask_for_path(self._dialog_parent, "Save project", str(suggested), f"Projects (*{SUFFIX})")
        return path is not None and self._save_project(document, path)

    def save_text_as(self) -> None:
        """Saves the text to another file, and goes on with that one."""
        document = self._controller.flushed_document()
        if document and document.text is not None:
            old = path_of(document.file)
            path = ask_for_path(self._dialog_parent, "Save text", old.name, f"Input (*{old.suffix})")
            if path and self.save_text(document, path):
                project = self._controller.project
                settings = replace(project.settings, file=str(path), text=None, originals={})
                self._controller.start(replace(project, settings=settings, path=None))
                self._preferences.note_recent(str(path))

    def save_text(self, document: Document, path: Path) -> bool:
        try:
            document.write_text(path)
        except LayoutvizError as error:
            self.failed.emit(f"Not saved: {error}")
            return False
        self.watcher.accept(document.file)
        if document.follow_disk():
            self._controller.show_and_submit()
        self.saved.emit()
        self.said.emit(f"Saved {path}")
        return True

    def _save_project(self, document: Document, path: Path) -> bool:
        try:
            left_out = write_project(self._controller.project, path)
        except LayoutvizError as error:
            self.failed.emit(f"Not saved: {error}")
            return False
        document.mark_saved(path)
        self._controller.changed.emit()
        self._preferences.note_recent(str(path))
        self.saved.emit()
        self.said.emit(f"Saved {path}")
        if left_out:
            text = (
                f"Not copied into the project, being too large or not code, an array or a target: {listed(left_out)}."
            )
            if is_collection(document.file):
                text = "The project refers to the sources where they lie, and holds no copy of them."
            self._notice.say(text, {"OK": None})
        return True

    def reload(self, *, has_changed: bool = False) -> None:
        """Reads the files again. What was typed and not saved stays, until the user says otherwise."""
        if not (document := self._controller.flushed_document()):
            return
        had_draft = document.has_draft
        if document.follow_disk() and not had_draft:
            document.record(with_text(document.request, None), RELOADING)
            document.end_gesture()
        self._controller.start_over(has_changed=has_changed)
        self.reloaded.emit()

    def drop_draft(self) -> None:
        """Goes back to the file's text, as a step that can be undone."""
        self._controller.edit_settings(RELOADING, text=None)
        self._controller.show_and_submit()


def _shown_viewpoint(results: Results) -> Viewpoint:
    assert isinstance(results.scene.view, Request)
    return Viewpoint(**viewpoint_of(results.scene.view))


class ExportCommands(QObject):
    """Exports the results that the view shows. A worker of its own writes the HTML report, or a handout."""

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
            if view.top.differences.text():
                heading.insert(1, view.top.differences.text())
            *earlier, figure = view.figures
            self._write(path, figure_bytes(figure, heading, as_svg=path.suffix.lower() == ".svg", to_its_left=earlier))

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

    def save_handout(self, lesson: Lesson | None) -> None:
        """Writes the handout from the lesson's file, whatever the window has been set to since it was opened."""
        assert lesson
        suggested = lesson.path.name[: -len(LESSON_SUFFIX)] + ".html"
        if path := ask_for_path(self._dialog_parent, "Export handout", suggested, "HTML (*.html)"):
            self.runner.start([HandoutJob(lesson.name, path)])
            self.said.emit(f"Writing {path}…")

    def _report_written(self, error: str) -> None:
        if error:
            self.failed.emit(error)
        else:
            self.said.emit("The page is written.")

    def copy_command(self, verb: str) -> None:
        """Copies a command line with the shown settings. With no verb it opens the window on the same picture."""
        if results := self._view.results:
            words = [] if verb else view_words(name_of(results.scene.source), _shown_viewpoint(results))
            command = results.settings.command(verb, *words)
            QApplication.clipboard().setText(command)
            warning = "" if results.settings.text is None else "It reads the file, so save the text first. "
            self.said.emit(f"{warning}Copied: {command}")


def _lock_for(copy: Path) -> QLockFile:
    """Returns the lock that says that a copy's window is alive. It goes stale only when that process has ended."""
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


def _remove(copy: Path) -> None:
    with suppress(OSError):
        copy.unlink()


class CrashRecovery(QObject):
    """Keeps a copy of unsaved work in the user's folder, and offers the copies that crashed windows left there."""

    said = Signal(str)

    def __init__(self, parent: QObject, controller: Controller, notice: Notice, may_leave: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._controller, self._notice = controller, notice
        self._may_leave = may_leave
        self.copy = user_folder("recovery") / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self.copy)
        self._recovered: list[Path] = []  # other windows' copies, which stay until this one's holds their work
        self._timer = timer_for(self, self._write, _RECOVERY_MILLISECONDS, once=True)

    def write_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        document = self._controller.document
        if not (document and document.is_unsaved):
            _remove(self.copy)
            return
        try:
            self.copy.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            write_recovery(self._controller.project, self.copy)
        except (OSError, LayoutvizError) as error:
            self.said.emit(f"No copy of your work can be kept against a crash: {error}")
        else:
            while self._recovered:
                _remove(self._recovered.pop())

    def close(self) -> None:
        self._timer.stop()
        for copy in (self.copy, *self._recovered):
            _remove(copy)
        self._lock.unlock()

    def offer(self) -> None:
        """Offers to recover the newest copy that can be read and whose window is gone."""
        with suppress(OSError):
            for copy in sorted(self.copy.parent.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
                lock = _lock_for(copy)
                if copy == self.copy or copy in self._recovered or not lock.tryLock(0):
                    continue
                lock.unlock()
                with suppress(LayoutvizError):
                    project = read_project(copy, is_recovery=True)
                    name = (project.path or Path(project.settings.file)).name
                    offers = {"Recover": partial(self._recover, copy, project), "Discard": partial(self._discard, copy)}
                    self._notice.say(f"layoutviz ended with unsaved work on {name}.", offers)
                    return

    def _recover(self, copy: Path, project: Project) -> None:
        if self._may_leave():
            self._recovered.append(copy)
            self._controller.start(project, is_recovered=True)
        else:
            self.offer()

    def _discard(self, copy: Path) -> None:
        _remove(copy)
        self.offer()
