"""The panels about the input itself: the compiler flags of source code, and what a capture holds."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGroupBox

from layoutviz.errors import LayoutvizError
from layoutviz.gui.widgets.controls import (
    ValueField,
    column_of,
    row_of,
    selectable,
    tool_button,
    tooltip,
    wrapping_label,
)
from layoutviz.study.live.typed_words import flags_from, flags_text, split_words

_MARGINS = (6, 4, 6, 4)
_ABOUT_FLAGS = (
    "Flags that shape the code: -D, -U, -I, -isystem, -include, -O, -std=, -march=, -m… and -f…. They follow a "
    "database's own. Paths start from the input's folder."
)


class FlagsPanel(QGroupBox):
    """The user's compiler flags, as on a command line."""

    edited = Signal(object)  # the flags
    folder_asked = Signal()
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__("Compiler flags")
        self._folder = Path()
        self.field = ValueField("Compiler flags")
        self.field.setPlaceholderText("such as -DN=512 -O2")
        self.field.entered.connect(self._enter)
        self.folder_button = tool_button("Headers…", name="Add a folder of headers", tip="Add a folder of headers")
        self.folder_button.clicked.connect(self.folder_asked)
        self.setLayout(row_of((self.field, 1), self.folder_button, margins=_MARGINS))
        self.hide()

    def show_flags(self, folder: Path, flags: Sequence[str]) -> None:
        """Shows the flags of an input that lies in `folder`."""
        self._folder = folder
        text = flags_text(folder, flags)
        if text != self.field.text():
            self.field.show_text(text)
        self.field.setToolTip(tooltip(f"{text}\n\n{_ABOUT_FLAGS}".lstrip()))

    def _enter(self, text: str) -> None:
        try:
            flags = flags_from(self._folder, split_words(text, "Compiler flags"))
        except LayoutvizError as error:
            self.failed.emit(str(error))
        else:
            self.edited.emit(flags)


class CapturePanel(QGroupBox):
    """Says that the input is a capture, and what it holds."""

    def __init__(self) -> None:
        super().__init__("Captured run")
        self.label = selectable(wrapping_label(size=0.94))
        self.setLayout(column_of(self.label, margins=_MARGINS))
        self.hide()

    def show_note(self, note: str) -> None:
        """Shows the capture's note. An empty one hides the panel."""
        self.label.setText(f"{note} To change the function, arguments or flags, capture another run.")
        self.setVisible(bool(note))
