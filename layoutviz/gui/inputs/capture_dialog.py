"""The dialog that asks how to run a program for a capture, and shows how that goes."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import asdict

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLineEdit, QPlainTextEdit, QProgressBar, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    ElidedLabel,
    Notice,
    ask_for_path,
    column_of,
    digit_width,
    narrow_combo_box,
    plain_label,
    push_button,
    row_of,
    set_entries,
    tooltip,
    widget_with,
)
from layoutviz.gui.widgets.palette import ERROR_INK, ERROR_PAPER
from layoutviz.readers.capture_file import CAPTURE_SUFFIX
from layoutviz.study.live.capture_form import CaptureForm, CaptureOutput
from layoutviz.units import capitalised

_WARNING = (
    "This builds the program and runs it on this machine, with your rights. It saves the arguments, addresses and data "
    "of one call, so that nothing has to be guessed. To find the hottest function, the program runs twice."
)
_ABOUT_PROGRAM = (
    "Source files, a folder or a compile_commands.json. If those do not build by themselves, run\n"
    'make CC="layoutviz cc" CXX="layoutviz c++" and choose the executable or library that it makes.'
)
# For each field of `CaptureForm`: its label, and what its box says while it is empty.
_BOXES = {
    "program": ("Program", ""),
    "arguments": ("Arguments", "split as by a shell, with nothing expanded; for a library, the whole command"),
    "folder": ("Working folder", ""),
    "standard_input": ("Standard input", "none"),
    "function": ("Function", "the hottest"),
    "call": ("Call", ""),
    "flags": ("Compiler flags", "such as -DUSE_MPI=0"),
    "libraries": ("Libraries", "such as -lz -L/opt/lib"),
    "output": ("Save as", ""),
}
_PROGRESS_STEPS = 100


class CaptureDialog(QDialog):
    """The form, the progress and the program's output. It starts nothing itself."""

    run_asked = Signal()
    stop_asked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Capture a run")
        self.functions = narrow_combo_box("Function", 20)
        self.functions.setEditable(True)
        self.boxes = {name: QLineEdit() for name in _BOXES}
        self.functions.setLineEdit(self.boxes["function"])
        self.functions.setCompleter(None)  # type: ignore[arg-type]
        for name, (label, placeholder) in _BOXES.items():
            self.boxes[name].setAccessibleName(label)
            self.boxes[name].setPlaceholderText(placeholder)
        self.boxes["call"].setToolTip(tooltip("Which call of the function is captured, counting from 1."))
        self.boxes["call"].setMaximumWidth(10 * digit_width(self))
        self._fields = self._build_fields()
        self.output = QPlainTextEdit(readOnly=True, tabChangesFocus=True, placeholderText="The program's output")
        self.output.setAccessibleName("The program's output")
        self.output.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.output.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.error, self.task, self.bar = Notice(ERROR_INK, ERROR_PAPER), ElidedLabel(), QProgressBar(textVisible=False)
        self.bar.setFixedWidth(18 * digit_width(self))
        self.run_button = push_button("Build and run", self.run_asked.emit, takes_enter=True)
        self.stop_button = push_button("Stop", self.stop_asked.emit)
        buttons = row_of(self.bar, (self.task, 1), self.run_button, self.stop_button, push_button("Close", self.close))
        self.setLayout(column_of(plain_label(_WARNING, wrap=True), self._fields, (self.output, 1), self.error, buttons))
        self.resize(104 * digit_width(self), 82 * digit_width(self))
        self.show_idle("")

    def _build_fields(self) -> QWidget:
        boxes = self.boxes
        layout = QFormLayout(verticalSpacing=4)
        layout.setContentsMargins(*NO_MARGINS)

        def add_row(name: str, buttons: dict[str, Callable[[], None]]) -> None:
            parts = [push_button(title, action) for title, action in buttons.items()]
            layout.addRow(_BOXES[name][0], row_of((boxes[name], 1), *parts, spacing=6))

        add_row("program", {"Choose…": self._choose_program, "Add a file…": self._add_to_program})
        layout.addRow("", ElidedLabel(_ABOUT_PROGRAM, FAINT_INK, size=0.92))
        add_row("arguments", {})
        add_row("folder", {"Choose…": self._choose_folder})
        add_row("standard_input", {"Choose…": self._choose_input})
        layout.addRow("Function", row_of((self.functions, 1), plain_label("Call"), boxes["call"], spacing=6))
        add_row("flags", {})
        add_row("libraries", {})
        add_row("output", {"Choose…": self._choose_output})
        return widget_with(layout)

    # The form

    @property
    def form(self) -> CaptureForm:
        return CaptureForm(**{name: box.text().strip() for name, box in self.boxes.items()})

    def show_form(self, form: CaptureForm) -> None:
        for name, text in asdict(form).items():
            self.boxes[name].setText(text)

    def list_functions(self, names: Sequence[str]) -> None:
        """Offers these functions in the box, and leaves its text as it is."""
        text = self.functions.currentText()
        set_entries(self.functions, [(name, name) for name in names])
        self.functions.setCurrentIndex(-1)
        self.functions.setEditText(text)

    def _ask_for_program(self) -> list[str]:
        return QFileDialog.getOpenFileNames(self, "Sources, or a built program", self.form.folder)[0]

    def _choose_program(self) -> None:
        if files := self._ask_for_program():
            self.boxes["program"].setText(shlex.join(files))

    def _add_to_program(self) -> None:
        if files := self._ask_for_program():
            self.boxes["program"].setText(f"{self.form.program} {shlex.join(files)}".lstrip())

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Working folder", self.form.folder):
            self.boxes["folder"].setText(folder)

    def _choose_input(self) -> None:
        if file := QFileDialog.getOpenFileName(self, "Standard input", self.form.folder)[0]:
            self.boxes["standard_input"].setText(file)

    def _choose_output(self) -> None:
        start = os.path.join(self.form.folder, self.form.output)
        if path := ask_for_path(self, "Save the capture", start, f"Captures (*{CAPTURE_SUFFIX})"):
            self.boxes["output"].setText(str(path))

    # The run

    def show_progress(self, task: str, done: float | None) -> None:
        self.task.setText(f"{capitalised(task)}…")
        self.bar.setMaximum(0 if done is None else _PROGRESS_STEPS)
        self.bar.setValue(int(_PROGRESS_STEPS * (done or 0)))
        self._show_running(True)

    def show_idle(self, text: str) -> None:
        self.task.setText(text)
        self._show_running(False)

    def _show_running(self, is_running: bool) -> None:
        self.bar.setVisible(is_running)
        self.stop_button.setEnabled(is_running)
        for part in (self._fields, self.run_button):
            part.setEnabled(not is_running)
        self.run_button.setDefault(True)

    def show_output(self, output: CaptureOutput | None) -> None:
        """Shows the last lines. It follows the end, unless the user has scrolled away from there."""
        text, bar = output.text if output else "", self.output.verticalScrollBar()
        if text != self.output.toPlainText():
            position, is_at_end = bar.value(), bar.value() == bar.maximum()
            self.output.setPlainText(text)
            bar.setValue(bar.maximum() if is_at_end else position)
