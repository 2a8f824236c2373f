"""What the window does around a patch: it keeps the original for comparison, and offers the way back."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from layoutviz.gui.shell.controller import Controller
from layoutviz.gui.widgets.controls import Notice
from layoutviz.study.live.document import PATCH_STEP
from layoutviz.study.patches.patch import Patch
from layoutviz.units import listed


class PatchNotice(QObject):
    """Says what a patch has changed, for as long as undo would take it back."""

    def __init__(self, parent: QObject, controller: Controller, notice: Notice, pin: Callable[[], None]) -> None:
        super().__init__(parent)
        self._controller, self._notice, self._pin_original = controller, notice, pin
        controller.patched.connect(self._tell)
        controller.changed.connect(self.follow_document)

    def _tell(self, patch: Patch, is_written: bool) -> None:
        document, names = self._controller.document, listed([file.path.name for file in patch.files])
        text = f"Changed {names} on the disk." if is_written else f"Changed the text of {names}, which is not saved."
        if document and document.is_capture:
            text += " This capture still holds the original; capture the run again to see the new code."
        else:
            self._pin_original()
            text += " The original stays below, as “before”."
        self._notice.say(" ".join([text, *patch.notes]), {"Undo": partial(self._controller.go, -1), "OK": None})

    def follow_document(self) -> None:
        document = self._controller.document
        if self._notice.text() and not (document and document.to_undo == PATCH_STEP):
            self._notice.say("")
