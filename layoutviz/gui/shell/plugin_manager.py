"""Lists the plugins with their origin, version and state, and reloads them when one of their files is saved."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtWidgets import QAbstractItemView, QDialog, QWidget

from layoutviz.files import describe_os_error
from layoutviz.folders import user_folder
from layoutviz.gui.widgets.controls import TracebackBox, column_of, plain_label, push_button, row_of
from layoutviz.gui.widgets.item_views import PlainTable
from layoutviz.gui.widgets.jobs import FileWatcher, JobRunner
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.hosting import faults, places
from layoutviz.plugin import API_VERSION
from layoutviz.plugin.discovery import PluginInfo
from layoutviz.study.live.snapshot import PluginsJob


class PluginManager(QDialog):
    """A dialog with a table of the plugins. It watches their files even while it is hidden."""

    reloaded = Signal()  # whatever runs plugins must start afresh

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plugins")
        self.resize(860, 560)
        self.plugins: Sequence[PluginInfo] = ()
        self.about = TracebackBox()
        self.table = PlainTable(["name", "kind", "state", "version", "origin"])
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.itemSelectionChanged.connect(self._describe)
        self.runner = JobRunner(self)
        self.runner.answered.connect(self.show_plugins)
        self.reload_button = push_button("&Reload all", self._reload)
        buttons = row_of(
            (plain_label(f"Plugin API {API_VERSION}. A plugin reloads when its file is saved."), 1),
            self.reload_button,
            push_button("Open the plugin &folder", self._open_folder),
            push_button("Close", self.close),
        )
        self.setLayout(column_of((self.table, 3), (self.about, 2), buttons))
        self._watcher = FileWatcher(self, self._files)
        self._watcher.changed.connect(self._reload)

    def reveal(self) -> None:
        self.show()
        self.activateWindow()
        self._fill()
        if not self.plugins:
            self.fetch_list()

    def fetch_list(self) -> None:
        """Has a worker list the plugins if the dialog is visible. With a file open, each snapshot brings the list."""
        if self.isVisible():
            self.runner.start([PluginsJob()])

    def show_plugins(self, plugins: Sequence[PluginInfo]) -> None:
        if plugins and plugins != self.plugins:
            self.plugins = plugins
            self._watcher.accept()
            if self.isVisible():
                self._fill()

    def _fill(self) -> None:
        """Fills the table, and selects the first plugin that failed, if there is one."""
        failed_rows = [row for row, plugin in enumerate(self.plugins) if plugin.failure]

        def mark_failure(row: int) -> None:
            if row in failed_rows and (item := self.table.item(row, 2)):
                item.setForeground(QColor(WORSE))

        selected = failed_rows[0] if failed_rows else max(self.table.currentRow(), 0)
        rows = [
            [plugin.name, plugin.kind, "error" if plugin.failure else "ready", plugin.version, plugin.origin]
            for plugin in self.plugins
        ]
        self.table.fill(rows, mark_failure)
        self.table.selectRow(selected)
        self._describe()

    def _describe(self) -> None:
        row = self.table.currentRow()
        plugin = self.plugins[row] if 0 <= row < len(self.plugins) else PluginInfo("")
        failure = plugin.failure
        self.about.setPlainText(f"{failure.message}\n\n{failure.traceback}" if failure else plugin.summary)

    def _files(self) -> list[Path]:
        targets = (target.path for target in places.target_files().values())
        return [*places.plugin_files(), *targets, *(file for plugin in self.plugins for file in plugin.files)]

    def _reload(self) -> None:
        faults.supervision().forgive()
        self.plugins = ()
        self.reloaded.emit()

    def _open_folder(self) -> None:
        folder = user_folder("plugins")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self.about.setPlainText(str(describe_os_error(error, folder)))
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(folder))

    def stop(self) -> None:
        self._watcher.timer.stop()
        self.runner.stop()
        self.close()
