"""Keeps the user's work: saves it, asks before it is lost, follows its files, and recovers it after a crash."""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from layoutviz.errors import LayoutvizError
from layoutviz.folders import user_folder
from layoutviz.gui.shell.controller import Controller
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.shell.sharing import ask_for_path
from layoutviz.gui.widgets.controls import Notice
from layoutviz.pipeline.store import version
from layoutviz.readers.detect import path_of
from layoutviz.study.live.document import Document, with_text
from layoutviz.study.projects.format import SUFFIX
from layoutviz.study.projects.storing import Project, read_project, write_project, write_recovery
from layoutviz.targets.catalogue import is_a_file
from layoutviz.units import listed

_SETTLING_MILLISECONDS = 150  # editors save in several steps
_RECOVERY_MILLISECONDS = 1000  # from an edit to the copy that holds it
_INPUTS = "*.ll *.bc *.toml *.c *.cc *.cpp *.cxx *.cl *.cu *.hip *.trace *.lackey *.din *.gz"
_Button = QMessageBox.StandardButton


class DiskWatcher(QObject):
    """Tells when another program has changed one of the files that a document depends on."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._versions: dict[str, object] = {}
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._compare)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._wait_for_quiet)
        self._watcher.directoryChanged.connect(self._wait_for_quiet)

    def watch(self, document: Document) -> None:
        """Watches the files' folders too, since many editors replace a file rather than write to it."""
        settings = document.request.settings
        files = [*map(str, settings.data.values()), *map(str, settings.headers())]
        if document.is_own_file:
            files.append(document.file)
        if is_a_file(settings.target):
            files.append(settings.target)
        self._versions = {file: self._versions.get(file) or version(file) for file in files}
        paths = [os.path.abspath(file) for file in files]
        wanted = set(filter(os.path.exists, [*paths, *map(os.path.dirname, paths)]))
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(sorted(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(sorted(wanted - watched))

    def accept(self, file: str) -> None:
        """Takes the file as it is now for unchanged, because the window itself has written it."""
        self._versions[file] = version(file)

    def _wait_for_quiet(self) -> None:
        self._settling.start()

    def _compare(self) -> None:
        now = self._versions | {file: version(file) for file in self._versions if os.path.exists(file)}
        if now != self._versions:
            self._versions = now
            self.changed.emit()


class FileCommands(QObject):
    """Opens, saves and reloads. Those of its methods that return a truth value say whether they succeeded."""

    said = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QWidget, controller: Controller, preferences: Preferences, notice: Notice) -> None:
        super().__init__(parent)
        self._dialog_parent, self._notice = parent, notice
        self._controller, self._preferences = controller, preferences
        self.watcher = DiskWatcher(self)
        self.watcher.changed.connect(self.reload)

    def ask_for_file(self) -> None:
        folder = os.path.dirname(next(iter(self._preferences.recent), ""))
        kinds = f"Inputs and projects ({_INPUTS} *{SUFFIX});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._dialog_parent, "Open", folder, kinds)[0]:
            self.open(name)

    def open(self, name: str) -> None:
        if self.may_leave():
            self._controller.open(name)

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
        if had_draft and not self._save_text(document, Path(document.file)):
            return False
        if document.project:
            return self._save_project(document, document.project)
        return had_draft or self.save_project_as()

    def save_project_as(self) -> bool:
        if not (document := self._controller.flushed_document()):
            return False
        beside = Path(document.file) if document.is_own_file else Path(path_of(document.file).name)
        suggested = document.project or beside.with_name(beside.name.partition(".")[0] + SUFFIX)
        path = ask_for_path(self._dialog_parent, "Save project", str(suggested), f"Projects (*{SUFFIX})")
        return path is not None and self._save_project(document, path)

    def save_text_as(self) -> None:
        """Saves the text to another file, and goes on with that one."""
        document = self._controller.flushed_document()
        if document and document.text is not None:
            old = path_of(document.file)
            path = ask_for_path(self._dialog_parent, "Save text", old.name, f"Input (*{old.suffix})")
            if path and self._save_text(document, path):
                project = self._controller.project
                settings = replace(project.settings, file=str(path), text=None)
                self._controller.start(replace(project, settings=settings, path=None))
                self._preferences.note_recent(str(path))

    def _save_text(self, document: Document, path: Path) -> bool:
        try:
            document.write_text(path)
        except LayoutvizError as error:
            self.failed.emit(f"Not saved: {error}")
            return False
        self.watcher.accept(document.file)
        if document.follow_disk():
            self._controller.show_and_submit()
        self._notice.say("")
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
        self.said.emit(f"Saved {path}")
        if left_out:
            self._notice.say(
                f"Not copied into the project, being too large or not code, an array or a target: {listed(left_out)}.",
                {"OK": None},
            )
        return True

    def reload(self) -> None:
        """Reads the files again. What was typed and not saved stays, until the user says otherwise."""
        if not (document := self._controller.flushed_document()):
            return
        had_draft = document.has_draft
        if document.follow_disk() and not had_draft:
            document.record(with_text(document.request, None), "reloading")
            document.end_gesture()
        elif document.has_draft:
            offers = {"Keep my text": None, "Take the file's": self._drop_draft}
            self._notice.say(f"{Path(document.file).name} on the disk differs from your unsaved text.", offers)
        self._controller.start_over()

    def _drop_draft(self) -> None:
        self._controller.edit_settings("reloading", text=None)
        self._controller.show_and_submit()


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
        self._timer = QTimer(self, singleShot=True, interval=_RECOVERY_MILLISECONDS)
        self._timer.timeout.connect(self._write)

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
