"""The dialog that searches all the functions of the input."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QWidget

from layoutviz.gui.widgets.controls import column_of, digit_width, push_button, row_of, timer_for, wrapping_label
from layoutviz.gui.widgets.item_views import PlainTable
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.study.live.function_list import FunctionEntry, FunctionsJob, matching
from layoutviz.study.live.wording import for_window
from layoutviz.study.settings import Settings
from layoutviz.units import counted

_MOST_SHOWN = 300
_PAUSE_MILLISECONDS = 60
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class _FunctionTable(PlainTable):
    """A table whose names give way, since those of C++ can be wider than any screen."""

    def __init__(self) -> None:
        super().__init__(["function", "place", "loop depth"])
        self.setAccessibleName("Functions")
        self.setSelectionBehavior(PlainTable.SelectionBehavior.SelectRows)
        self.setSelectionMode(PlainTable.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)

    def fit_columns(self) -> None:
        depth_width = self.horizontalHeader().sectionSizeHint(2)
        half = (self.viewport().width() - depth_width) // 2
        for column, width in enumerate((half, half, depth_width)):
            self.setColumnWidth(column, width)


class FunctionFinder(QDialog):
    """Lists the functions in a process of its own, and narrows the list as one types."""

    chosen = Signal(str)  # the value for `Settings.function`

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Find a function")
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._take_list)
        self._listed_for: Settings | None = None
        self._entries: list[FunctionEntry] = []
        self.shown: list[FunctionEntry] = []
        self._pause = timer_for(self, self._show_matches, _PAUSE_MILLISECONDS, once=True)
        self.query = QLineEdit(
            placeholderText="Parts of its name or of its file's; or its whole name, such as scan<float, 256>"
        )
        self.query.setAccessibleName("Search")
        self.query.textChanged.connect(lambda: self._pause.start())
        self.query.installEventFilter(self)
        self.table, self.summary = _FunctionTable(), wrapping_label()
        self.table.doubleClicked.connect(self._choose)
        choose = push_button("Choose", self._choose, takes_enter=True)
        choose.setDefault(True)
        buttons = row_of((self.summary, 1), choose, push_button("Close", self.close))
        self.setLayout(column_of(self.query, (self.table, 1), buttons))
        self.resize(95 * digit_width(self), 60 * digit_width(self))

    def reveal(self, settings: Settings) -> None:
        """Shows the functions of this input. They are listed anew only if it is another than the last time."""
        source = Settings(
            settings.file, more_files=settings.more_files, compiler_flags=settings.compiler_flags, text=settings.text
        )
        if source != self._listed_for:
            self.forget()
            self._listed_for = source
            self.summary.setText("Listing the functions…")
            self.runner.start([FunctionsJob(source)])
        self.show()
        self.activateWindow()
        self.query.setFocus()
        self.query.selectAll()

    def forget(self) -> None:
        """Closes the dialog and drops the list, because the input is another or has changed."""
        self.close()
        self.runner.stop()
        self._listed_for, self._entries, self.shown = None, [], []
        self.table.fill([])

    def _take_list(self, answer: list[FunctionEntry] | str) -> None:
        if isinstance(answer, str):
            self._listed_for = None
            self.summary.setText(f"Type the function's name; there is no list. {for_window(answer)}")
        else:
            self._entries = answer
            self.summary.setText("There are no functions.")
            self._show_matches()

    def _show_matches(self) -> None:
        self._pause.stop()
        if not self._entries:
            return
        matches = matching(self._entries, self.query.text())
        self.shown = matches[:_MOST_SHOWN]
        self.table.fill([(entry.name, entry.place, entry.loop_depth or None) for entry in self.shown])
        self.table.selectRow(0)
        summary = counted(len(self._entries), "function")
        if len(matches) < len(self._entries):
            summary = f"{len(matches):,} of {summary}"
        if len(matches) > _MOST_SHOWN:
            summary += f"; the first {_MOST_SHOWN} are shown"
        self.summary.setText(f"{summary}.")

    def _choose(self) -> None:
        if self._pause.isActive():  # Enter came right after the last letter
            self._show_matches()
        if self.table.currentRow() in range(len(self.shown)):
            self.close()
            self.chosen.emit(self.shown[self.table.currentRow()].choice)
        elif name := self.query.text().strip():  # such as a template with its arguments, which no list can have
            self.close()
            self.chosen.emit(name)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """Lets the arrow keys move through the list while the cursor stays in the box."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.table, event)
            return True
        return False
