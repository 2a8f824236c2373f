"""The dialog for the contents of objects, and for the limit on loops that do not seem to end."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QGridLayout, QWidget

from layoutviz.engine.kernel.kernel import DEFAULT_LOOP_LIMIT
from layoutviz.errors import LayoutvizError, UsageError
from layoutviz.gui.widgets.controls import (
    STRETCH,
    ValueField,
    clear_layout,
    column_of,
    narrow_combo_box,
    plain_label,
    push_button,
    row_of,
    set_entries,
    tooltip,
    wrapping_label,
)
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.study.live.typed_words import folder_of
from layoutviz.study.settings import Settings, parse_number

_ABOUT_DATA = "Data that decides an address or a branch is made up, unless you give it here as a NumPy file."
_ABOUT_LIMIT = "A loop that comes no closer to any exit in so many steps is taken for endless."


class DataDialog(QDialog):
    """Gives objects their contents from files, and sets the loop limit."""

    edited = Signal(str, object)  # the edit's name, and fields of the settings with their new values

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Data and limits")
        self._settings = Settings("")
        self._given = QGridLayout()
        self._given.setColumnStretch(0, 1)
        self.object = narrow_combo_box("Object", 24)
        self.object.setEditable(True)  # a run that fails has no list of objects, but its message names one
        self.file_button = push_button("Choose its file…", self._ask_for_file)
        self.loop_limit = ValueField("Loop limit")
        self.loop_limit.entered.connect(self._enter_limit)
        self.message = wrapping_label(WORSE)
        self.setLayout(
            column_of(
                plain_label(_ABOUT_DATA, wrap=True),
                row_of(plain_label("Object"), (self.object, 1), self.file_button),
                self._given,
                STRETCH,
                plain_label(_ABOUT_LIMIT, wrap=True),
                row_of(plain_label("Loop limit"), (self.loop_limit, 1)),
                row_of((self.message, 1), push_button("Close", self.close)),
            )
        )

    def reveal(self) -> None:
        self.show()
        self.activateWindow()

    def show_settings(self, settings: Settings, objects: Sequence[str]) -> None:
        if settings.data != self._settings.data:
            clear_layout(self._given)
            for row, (name, file) in enumerate(settings.data.items()):
                label = plain_label(f"{name}: {Path(str(file)).name}")
                label.setToolTip(tooltip(str(file)))
                self._given.addWidget(label, row, 0)
                self._given.addWidget(push_button("Remove", partial(self._set_file, name, "")), row, 1)
        self._settings = settings
        set_entries(self.object, [(name, name) for name in objects])
        self.loop_limit.show_text(f"{settings.loop_limit:,}")
        self.message.clear()

    def _ask_for_file(self) -> None:
        if not (name := self.object.currentText().strip()):
            self.message.setText("Name the object first.")
            return
        folder = str(folder_of(self._settings.file))
        if file := QFileDialog.getOpenFileName(self, "Data", folder, "NumPy arrays (*.npy);;All files (*)")[0]:
            self._set_file(name, file)

    def _set_file(self, name: str, file: str) -> None:
        """Gives the object this file's contents. An empty name takes them away."""
        data = {other: source for other, source in self._settings.data.items() if other != name}
        if file:
            data[name] = file
        self.edited.emit(f"the data of {name}", {"data": data})

    def _enter_limit(self, text: str) -> None:
        try:
            limit = parse_number("the loop limit", text.replace(",", "")) if text.strip() else DEFAULT_LOOP_LIMIT
            if not isinstance(limit, int) or limit < 1:
                raise UsageError(f"the loop limit must be a whole number from 1 up, not '{text}'")
        except LayoutvizError as error:
            self.message.setText(str(error))
        else:
            self.edited.emit("the loop limit", {"loop_limit": limit})
