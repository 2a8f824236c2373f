"""The commands for a real program's sources: finding a function, and mending what keeps them from opening."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from layoutviz.gui.inputs.function_finder import FunctionFinder
from layoutviz.gui.shell.controller import Controller
from layoutviz.gui.widgets.controls import Notice
from layoutviz.readers.compiler_flags import IncludeFolder
from layoutviz.readers.project.units import is_collection
from layoutviz.study.inputs.guessing.deciders import CAPTURE_ADVICE
from layoutviz.study.live.snapshot import MissingHeader, Snapshot
from layoutviz.study.live.typed_words import folder_of
from layoutviz.study.settings import Settings

Offers = dict[str, Callable[[], object]]  # the buttons beside a message, by their titles
EDIT_FLAGS = "Compiler flags"
FIND_FUNCTION, _CAPTURE_RUN = "Find a function…", "Capture a run…"
_NO_FUNCTION_CHOSEN = (
    "A folder opens on the function with the deepest loops, and guesses its values. Choose another, or capture a run: "
    "that finds the hottest one, with its real arguments and data."
)


def _search_folder(chosen: Path, header: str) -> Path | None:
    """Returns the folder from which `header` is found. For `lib/a.h`, the user may well have chosen `lib` itself."""
    candidates = [chosen, *chosen.parents][: len(PurePath(header).parts)]
    return next((folder for folder in candidates if os.path.isfile(folder / header)), None)


class SourceCommands(QObject):
    """Opens the dialogs that choose a function or a folder of headers, and says which of them may mend an error."""

    said = Signal(str, object)  # a message for the banner, and its offers

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        notice: Notice,
        capture_run: Callable[[], None],
        edit_flags: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self._dialog_parent, self._controller = parent, controller
        self._capture_run, self._edit_flags = capture_run, edit_flags
        self._notice, self._has_hinted = notice, False
        self.finder = FunctionFinder(parent)
        self.finder.chosen.connect(controller.set_function)
        controller.opening_changed.connect(self._follow_opening)
        controller.refused.connect(self.close)

    def _follow_opening(self, is_opening: bool) -> None:
        if is_opening and (request := self._controller.request):
            self.close()
            self._show_hint(request.settings)  # at once, so that nobody waits for a function that they do not want

    def _show_hint(self, settings: Settings) -> None:
        if settings.function:
            self._notice.say("")
        elif is_collection(settings.file) and not self._has_hinted:
            self._has_hinted = True
            offers = {FIND_FUNCTION: self.find_function, _CAPTURE_RUN: self._capture_run, "OK": None}
            self._notice.say(_NO_FUNCTION_CHOSEN, offers)

    def find_function(self) -> None:
        if document := self._controller.flushed_document():
            self.finder.reveal(document.request.settings)

    def ask_for_headers(self, missing: MissingHeader | None = None) -> None:
        """Asks for a folder of headers, and adds it to the flags. It must have the header that is missing, if any."""
        if not (request := self._controller.request):
            return
        title = f"The folder that has {missing.name}" if missing else "A folder of headers"
        name = QFileDialog.getExistingDirectory(self._dialog_parent, title, str(folder_of(request.settings.file)))
        if not missing:
            if name:
                self._add_folder(Path(name))
        elif name and (folder := _search_folder(Path(name), missing.name)):
            self._add_folder(folder)
        else:
            problem = f"{name} has no {missing.name}." if name else f"{missing.name} is still missing."
            self.said.emit(problem, self.header_offers(missing))

    def _add_folder(self, folder: Path) -> None:
        if request := self._controller.request:
            self._controller.set_flags((*request.settings.compiler_flags, str(IncludeFolder(folder))))

    def header_offers(self, missing: MissingHeader) -> Offers:
        offers: Offers = {}
        if folder := missing.likely_folder:
            offers[f"Add {folder.name}"] = partial(self._add_folder, folder)
        return offers | {"Choose its folder…": partial(self.ask_for_headers, missing)}

    def suggest(self, snapshot: Snapshot) -> None:
        """Offers the ways on from an error, or from a folder that has opened on a function that nobody chose."""
        if (remedies := self._remedies(snapshot)) and not self._controller.keeps_banner:
            self.said.emit(snapshot.error, remedies)
        if snapshot.results:
            self._show_hint(snapshot.request.settings)
        else:  # the banner has the same offers, and the hint comes back with the first results
            self._has_hinted = False
            self._notice.say("")

    def _remedies(self, snapshot: Snapshot) -> Offers:
        offers: Offers = {}
        if snapshot.missing_header:
            offers |= self.header_offers(snapshot.missing_header)
        has_project_failed = snapshot.request.settings.has_several_files and not snapshot.results
        if has_project_failed and not (snapshot.function or snapshot.missing_header):
            offers[EDIT_FLAGS] = self._edit_flags
        if has_project_failed or "--function" in snapshot.error:
            offers[FIND_FUNCTION] = self.find_function
        if CAPTURE_ADVICE in snapshot.error or (has_project_failed and snapshot.function):
            offers[_CAPTURE_RUN] = self._capture_run
        return offers

    def close(self) -> None:
        """Drops all that is about the present input."""
        self.finder.forget()
        self._has_hinted = False
        self._notice.say("")
