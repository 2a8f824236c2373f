"""Keeps the user's work: saving it, asking before it is lost, and following its files on the disk."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox

from layoutviz.errors import LayoutvizError
from layoutviz.gui.shell.recovery import Recovery
from layoutviz.gui.shell.sharing import ask_for_path
from layoutviz.pipeline.store import version
from layoutviz.readers.detect import path_of
from layoutviz.study.live.document import Document, with_text
from layoutviz.study.projects.format import SUFFIX
from layoutviz.study.projects.storing import write_project
from layoutviz.targets.catalogue import is_a_file
from layoutviz.units import listed

if TYPE_CHECKING:
    from layoutviz.gui.window import MainWindow

_SETTLING_MILLISECONDS = 150  # editors save in several steps
_INPUTS = "*.ll *.bc *.toml *.c *.cc *.cpp *.cxx *.cl *.cu *.hip *.trace *.lackey *.din *.gz"
_Button = QMessageBox.StandardButton


class Keeping(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self.recovery = window, Recovery(window)
        self._watcher, self._versions = QFileSystemWatcher(self), dict[str, object]()
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._look_at_disk)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged):
            signal.connect(self._stirred)

    # Opening

    def ask_for_file(self) -> None:
        folder = os.path.dirname(next(iter(self._window.preferences.recent), ""))
        kinds = f"Inputs and projects ({_INPUTS} *{SUFFIX});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open", folder, kinds)[0]:
            self.open(name)

    def open(self, name: str) -> None:
        if self.may_leave():
            self._window.open(name)

    def may_leave(self) -> bool:
        self._window.editor.flush()
        document = self._window.document
        if not (document and document.is_unsaved):
            return True
        box = QMessageBox(
            QMessageBox.Icon.Question, "layoutviz", "", _Button.Save | _Button.Discard | _Button.Cancel, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Your work on {document.name} is not saved.")
        box.setInformativeText("Text is saved to its file; arguments, target and passes to a project.")
        answer = box.exec()
        box.deleteLater()
        if answer == _Button.Save:
            return self.save() and (not document.is_unsaved or self.save_project_as())
        return answer == _Button.Discard

    # Saving

    def save(self) -> bool:
        """What was typed goes to its file, and the rest to the project."""
        self._window.editor.flush()
        if not (document := self._window.document):
            return False
        if (had_draft := document.has_draft) and not self._save_text(document, Path(document.file)):
            return False
        return (
            self._save_project(document, document.project) if document.project else had_draft or self.save_project_as()
        )

    def save_project_as(self) -> bool:
        self._window.editor.flush()
        if not (document := self._window.document):
            return False
        beside = Path(document.file) if document.is_own_file else Path(path_of(document.file).name)
        start = document.project or beside.with_name(beside.name.partition(".")[0] + SUFFIX)
        path = ask_for_path(self._window, "Save project", str(start), f"Projects (*{SUFFIX})")
        return path is not None and self._save_project(document, path)

    def save_text_as(self) -> None:
        """The window goes on with the new file."""
        self._window.editor.flush()
        if (document := self._window.document) and document.text is not None:
            old = path_of(document.file)
            path = ask_for_path(self._window, "Save text", old.name, f"Input (*{old.suffix})")
            if path and self._save_text(document, path):
                project = self._window.project
                self._window.start(
                    replace(project, settings=replace(project.settings, file=str(path), text=None), path=None)
                )
                self._window.preferences.note_recent(str(path))

    def _save_text(self, document: Document, path: Path) -> bool:
        try:
            document.write_text(path)
        except LayoutvizError as error:
            self._window.complain(f"Not saved: {error}")
            return False
        self._versions[document.file] = version(document.file)
        if document.follow_disk():
            self._window.restore()
        self._window.notice.say("")
        self._window.statusBar().showMessage(f"Saved {path}")
        return True

    def _save_project(self, document: Document, path: Path) -> bool:
        try:
            left_out = write_project(self._window.project, path)
        except LayoutvizError as error:
            self._window.complain(f"Not saved: {error}")
            return False
        document.mark_saved(path)
        self._window.preferences.note_recent(str(path))
        self._window.show_document()
        self._window.statusBar().showMessage(f"Saved {path}")
        if left_out:
            self._window.notice.say(
                f"Not copied into the project, being too large or not code, an array or a target: {listed(left_out)}.",
                {"OK": None},
            )
        return True

    # The disk

    def watch(self, document: Document) -> None:
        """Folders are watched too, since many editors replace a file rather than write to it."""
        settings = document.request.settings
        files = [
            *[document.file] * document.is_own_file,
            *map(str, settings.data.values()),
            *map(str, settings.headers()),
            *[settings.target] * is_a_file(settings.target),
        ]
        self._versions = {file: self._versions.get(file) or version(file) for file in files}
        wanted = {
            own for file in map(os.path.abspath, files) for own in (file, os.path.dirname(file)) if os.path.exists(own)
        }
        watched = {*self._watcher.files(), *self._watcher.directories()}
        for change, paths in (
            (self._watcher.removePaths, watched - wanted),
            (self._watcher.addPaths, wanted - watched),
        ):
            if paths:
                change(sorted(paths))
        self.recovery.follow()

    def _stirred(self) -> None:
        self._settling.start()

    def _look_at_disk(self) -> None:
        changed = {
            file: now for file, old in self._versions.items() if (now := version(file)) != old and os.path.exists(file)
        }
        self._versions |= changed
        if changed:
            self.reload()

    def reload(self) -> None:
        """What was typed and not saved stays, until the user says otherwise."""
        self._window.editor.flush()
        if not (document := self._window.document):
            return
        had_draft = document.has_draft
        if document.follow_disk() and not had_draft:
            document.record(with_text(document.request, None), "reloading")
            document.end_gesture()
        elif document.has_draft:
            offers = {"Keep my text": None, "Take the file's": self._take_from_disk}
            self._window.notice.say(f"{Path(document.file).name} on the disk differs from your unsaved text.", offers)
        self._window.view.forget()
        self._window.restore()

    def _take_from_disk(self) -> None:
        self._window.edit_settings("reloading", text=None)
        self._window.restore()
