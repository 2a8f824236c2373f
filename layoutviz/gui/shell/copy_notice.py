"""Says when the window shows other text than the user's file has, and offers to go over to either."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from layoutviz.errors import LayoutvizError
from layoutviz.files import read_bytes
from layoutviz.gui.shell.controller import Controller
from layoutviz.gui.shell.saving import FileCommands
from layoutviz.gui.widgets.controls import Notice
from layoutviz.study.live.document import Document
from layoutviz.study.projects.copies import Difference, differences, keep_replaced, with_originals, write_to_originals
from layoutviz.units import listed

_Offers = dict[str, Callable[[], object] | None]
_Button = QMessageBox.StandardButton


class CopyNotice(QObject):
    """It looks at the disk when a document is opened, reloaded or saved, and again when an offer is taken."""

    def __init__(self, parent: QWidget, controller: Controller, files: FileCommands, notice: Notice) -> None:
        super().__init__(parent)
        self._dialog_parent, self._notice = parent, notice
        self._controller, self._files = controller, files
        self._is_about_draft = False
        self._document: Document | None = None
        self._outcome = ""  # of the offer that led to the next document
        files.reloaded.connect(self._look)
        files.saved.connect(self._look)

    def follow(self, document: Document | None) -> None:
        """Takes the document that the window shows."""
        if document is not self._document:
            self._document = document
            self._look()
            if self._outcome:
                self._notice.say(self._outcome, {"OK": None})
                self._outcome = ""
        elif self._is_about_draft and document and not document.has_draft:
            self._look()

    def _look(self) -> None:
        document = self._document
        self._notice.say("")
        self._is_about_draft = bool(document and document.has_draft)
        if document and document.has_draft:
            self._tell_of_draft(document)
        elif document and document.request.settings.originals:
            self._guarded(self._tell_of_copies)

    def _guarded(self, action: Callable[[Document], None]) -> None:
        if document := self._controller.flushed_document():
            try:
                action(document)
            except LayoutvizError as error:
                self._notice.say(str(error), {"OK": None})

    # Typed text that the file lacks

    def _tell_of_draft(self, document: Document) -> None:
        offers: _Offers = {
            "Use the file": self._files.drop_draft,
            "Write to the file": lambda: self._guarded(self._write_draft),
            "Keep my text": None,
        }
        self._notice.say(f"The text here differs from {Path(document.file).name} on the disk.", offers)

    def _write_draft(self, document: Document) -> None:
        path = Path(document.file)
        folder = keep_replaced({path: read_bytes(path)})
        if self._files.save_text(document, path):
            self._notice.say(f"Written to {path.name}. What it held is kept in {folder}.", {"OK": None})

    # A project's copies

    def _tell_of_copies(self, document: Document) -> None:
        settings = document.request.settings
        found = differences(settings)
        missing = [difference.original for difference in found if difference.on_disk is None]
        changed = [difference.original for difference in found if difference.on_disk is not None]
        reasons = [f"{_paths(changed)} {'differs' if len(changed) == 1 else 'differ'} from it"] if changed else []
        if missing:
            reasons.append(f"{_paths(missing)} {'is' if len(missing) == 1 else 'are'} not there")
        the_files = "the files" if len(found) > 1 else "the file"
        offers: _Offers = {}
        if settings.file in settings.originals and Path(settings.originals[settings.file]) not in missing:
            offers[f"Use {the_files}"] = lambda: self._guarded(self._use_originals)
            if changed and not missing:
                offers[f"Write to {the_files}"] = lambda: self._guarded(self._write_originals)
        elif document.text is not None:
            offers["Save text as…"] = self._files.save_text_as
        why = ", and ".join(reasons) or "the file is now the same"
        self._notice.say(f"This is the project's own copy; {why}.", offers | {"Keep the copy": None})

    def _use_originals(self, document: Document) -> None:
        found = differences(document.request.settings)
        outcome = ""
        if found:  # the project itself has its copies only until it is saved again
            folder = keep_replaced({difference.original: difference.in_project for difference in found})
            outcome = f"The project now reads your files. Its own version is kept in {folder}."
        self._go_over(document, outcome, is_unsaved=bool(found) or document.is_unsaved)

    def _write_originals(self, document: Document) -> None:
        found = differences(document.request.settings)
        if not found or any(difference.on_disk is None for difference in found) or not self._is_confirmed(found):
            self._look()
            return
        folder = write_to_originals(found)
        names = listed([difference.original.name for difference in found])
        self._go_over(document, f"Written to {names}. What was there is kept in {folder}.", document.is_unsaved)

    def _is_confirmed(self, found: Sequence[Difference]) -> bool:
        """Asks before several files are replaced, since the notice may not have had room for all their paths."""
        if len(found) == 1:
            return True
        box = QMessageBox(QMessageBox.Icon.Question, "layoutviz", "", _Button.Yes | _Button.Cancel, self._dialog_parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        paths = "\n".join(str(difference.original) for difference in found)
        box.setText(f"Write the project's version over these files?\n\n{paths}")
        answer = box.exec()
        box.deleteLater()
        return answer == _Button.Yes

    def _go_over(self, document: Document, outcome: str, is_unsaved: bool) -> None:
        """Opens the present state again, on the originals."""
        project = replace(self._controller.project, settings=with_originals(document.request.settings))
        self._outcome = outcome
        self._controller.start(project, is_recovered=is_unsaved)


def _paths(paths: Sequence[Path]) -> str:
    return listed(list(map(str, paths)), most=2)
