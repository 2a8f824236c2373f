"""The window's menus, and the commands that need no worker."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMenu

from layoutviz.errors import LayoutvizError
from layoutviz.gui.export import save_figure
from layoutviz.gui.results_view import ResultsView
from layoutviz.readers.examples import EXAMPLE_PREFIX, examples

_FILE_FILTER = "Inputs (*.ll *.bc *.toml *.c *.cc *.cpp *.cxx *.cl *.trace *.lackey *.din *.gz);;All files (*)"


def _action(menu: QMenu, text: str, keys: str | QKeySequence.StandardKey, slot: Callable[[], object]) -> QAction:
    made = menu.addAction(text)
    made.setShortcut(QKeySequence(keys))
    made.triggered.connect(lambda: slot())
    return made


class Menus(QObject):
    file_chosen = Signal(str)
    reload_asked = Signal()
    failed = Signal(str)

    def __init__(self, window: QMainWindow, view: ResultsView) -> None:
        super().__init__(window)
        self._window, self._view = window, view
        file_menu, example_menu = window.menuBar().addMenu("&File"), window.menuBar().addMenu("&Examples")
        self.opening = _action(file_menu, "&Open…", QKeySequence.StandardKey.Open, self._ask_for_file)
        _action(file_menu, "&Reload", "F5", self.reload_asked.emit)
        self._exports = [
            _action(file_menu, "&Save picture…", "Ctrl+E", self._save_picture),
            _action(file_menu, "&Copy command line", "Ctrl+Shift+C", self._copy_command),
        ]
        _action(file_menu, "&Quit", "Ctrl+Q", window.close)
        for example in examples():
            _action(example_menu, example.title, "", partial(self.file_chosen.emit, EXAMPLE_PREFIX + example.name))
        self.enable_exports(False)

    def enable_exports(self, has_results: bool) -> None:
        for export in self._exports:
            export.setEnabled(has_results)

    def _ask_for_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self._window, "Open", "", _FILE_FILTER)[0]:
            self.file_chosen.emit(name)

    def _save_picture(self) -> None:
        name, kind = QFileDialog.getSaveFileName(self._window, "Save picture", "", "PNG (*.png);;SVG (*.svg)")
        if name:
            path = Path(name if name.lower().endswith((".png", ".svg")) else f"{name}.{kind[:3].lower() or 'png'}")
            try:
                save_figure(
                    self._view.figure,
                    [label.text() for label in (self._view.headline, self._view.cause, self._view.caveat)],
                    path,
                )
            except LayoutvizError as error:
                self.failed.emit(str(error))

    def _copy_command(self) -> None:
        if self._view.results:
            command = self._view.results.settings.command("report")
            QApplication.clipboard().setText(command)
            self._window.statusBar().showMessage(f"Copied: {command}")
