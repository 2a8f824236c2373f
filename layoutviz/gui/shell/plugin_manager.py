"""Lists the plugins with their origin, version and state, and reloads them when one of their files is saved."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtWidgets import QAbstractItemView, QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from layoutviz.files import describe_os_error
from layoutviz.folders import user_folder
from layoutviz.gui.widgets.controls import plain_label
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.plain_table import PlainTable
from layoutviz.gui.widgets.traceback_box import TracebackBox
from layoutviz.hosting import faults, places
from layoutviz.pipeline.store import version
from layoutviz.plugin import API_VERSION
from layoutviz.plugin.discovery import PluginInfo
from layoutviz.study.live.snapshot import PluginsJob

_LOOK_MILLISECONDS = 300


class PluginManager(QDialog):
    reloaded = Signal()  # whatever runs plugins must start afresh

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plugins")
        self.resize(860, 560)
        self.plugins: Sequence[PluginInfo] = ()
        self.table, self.about = PlainTable(["name", "kind", "state", "version", "origin"]), TracebackBox()
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.itemSelectionChanged.connect(self._describe)
        self.runner = JobRunner(self)
        self.runner.answered.connect(self.show_plugins)
        self.reload_button, folder, close = map(QPushButton, ("&Reload all", "Open the plugin &folder", "Close"))
        buttons = QHBoxLayout()
        buttons.addWidget(plain_label(f"Plugin API {API_VERSION}. A plugin reloads when its file is saved."), 1)
        for button, work in ((self.reload_button, self.reload), (folder, self._open_folder), (close, self.close)):
            button.clicked.connect(work)
            button.setAutoDefault(False)
            buttons.addWidget(button)
        column = QVBoxLayout(self)
        column.addWidget(self.table, 3)
        column.addWidget(self.about, 2)
        column.addLayout(buttons)
        self._versions = self._look()
        self.watch = QTimer(self, interval=_LOOK_MILLISECONDS)  # polling also sees a folder that is yet to be made
        self.watch.timeout.connect(self._reload_if_changed)
        self.watch.start()

    def reveal(self) -> None:
        self.show()
        self.activateWindow()
        self._fill()
        if not self.plugins:
            self.runner.start([PluginsJob()])

    def show_plugins(self, plugins: Sequence[PluginInfo]) -> None:
        if plugins and plugins != self.plugins:
            self.plugins = plugins
            self._versions = self._look() | self._versions
            if self.isVisible():
                self._fill()

    def _fill(self) -> None:
        def dress(row: int) -> None:
            if self.plugins[row].failure and (item := self.table.item(row, 2)):
                item.setForeground(QColor(WORSE))

        failed = next((row for row, own in enumerate(self.plugins) if own.failure), max(self.table.currentRow(), 0))
        rows = [
            [own.name, own.kind, "error" if own.failure else "ready", own.version, own.origin] for own in self.plugins
        ]
        self.table.fill(rows, dress)
        self.table.selectRow(failed)
        self._describe()

    def _describe(self) -> None:
        row = self.table.currentRow()
        own = self.plugins[row] if 0 <= row < len(self.plugins) else PluginInfo("")
        self.about.setPlainText(f"{own.failure.message}\n\n{own.failure.traceback}" if own.failure else own.summary)

    def _look(self) -> dict[Path, Hashable]:
        targets = (own.path for own in places.target_files().values())
        files = [*places.plugin_files(), *targets, *(file for own in self.plugins for file in own.files)]
        return {file: version(file) for file in files}

    def _reload_if_changed(self) -> None:
        now = self._look()
        if any(own != self._versions.get(file) for file, own in now.items()):
            self.reload()

    def reload(self) -> None:
        self._versions = self._look()
        faults.supervision().forgive()
        self.plugins = ()
        self.reloaded.emit()

    def list_by_itself(self) -> None:
        """For when no open file brings the list along."""
        if self.isVisible():
            self.runner.start([PluginsJob()])

    def _open_folder(self) -> None:
        try:
            (folder := user_folder("plugins")).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self.about.setPlainText(str(describe_os_error(error, folder)))
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(folder))

    def stop(self) -> None:
        self.watch.stop()
        self.runner.stop()
        self.close()
