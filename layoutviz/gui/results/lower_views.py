"""The tabs under the picture, with the code and the tables. Those that are hidden fill when there is time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from layoutviz.gui.code.assembly_view import AssemblyView
from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.code.diff_view import DiffView
from layoutviz.gui.code.search_bar import SearchBar
from layoutviz.gui.code.source_pane import SourcePane
from layoutviz.gui.results.tables import AccessesTable, CountsTable, FindingsList, GpuTotals, RemarksList, TargetFigures
from layoutviz.gui.widgets.controls import NO_MARGINS, column_of, timer_for, widget_with
from layoutviz.gui.widgets.veil import WORKING, Veil
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.live.snapshot import Results

_SMALLEST = 120, 60  # pixels
_PAUSE_MILLISECONDS, _LAG_MILLISECONDS = 2, 400
_SHARES = [5300, 4700]  # of the code, and of the tables


class Backlog(QObject):
    """Fills views one at a time, so that the picture is painted first and the window never stalls for all of them.

    A hidden view waits until it comes into sight, or until there is nothing else to do.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[QWidget, Callable[[], None]] = {}
        self._timer = timer_for(self, self.fill_one_in_sight, _PAUSE_MILLISECONDS, once=True)

    def fill(self, view: QWidget, work: Callable[[], None]) -> None:
        """Has the work done soon, in place of any earlier work for that view."""
        self._waiting[view] = work
        view.installEventFilter(self)
        self._timer.start()

    def fill_one_in_sight(self) -> bool:
        """Fills one visible view, and has the next filled soon. Returns whether one was waiting."""
        if view := next((view for view in self._waiting if view.isVisible()), None):
            self._run(view)
            self._timer.start()
        return view is not None

    def catch_up(self) -> bool:
        """Fills one view. Returns whether one was waiting."""
        if view := next(iter(self._waiting), None):
            self._run(view)
        return view is not None

    def _run(self, view: QWidget) -> None:
        view.removeEventFilter(self)
        self._waiting.pop(view)()

    def eventFilter(self, view: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and isinstance(view, QWidget) and view in self._waiting:
            self._run(view)
        return False


def tabs(name: str, *pages: tuple[QWidget, str]) -> QTabWidget:
    """Returns tabs for the pages and their titles. However wide the pages would like to be, the tabs can shrink."""
    widget = QTabWidget(documentMode=True, usesScrollButtons=True)
    widget.setAccessibleName(name)
    widget.setMinimumSize(*_SMALLEST)
    for page, title in pages:
        widget.addTab(page, title)
    return widget


def _above(upper: QWidget, lower: QWidget) -> QWidget:
    return widget_with(column_of(upper, lower, margins=NO_MARGINS, spacing=0))


class LowerViews(QSplitter):
    """The code's tabs on the left, and the tables' on the right."""

    picked = Signal(object)  # the accesses that the user clicked

    def __init__(self, backlog: Backlog) -> None:
        super().__init__()
        self._backlog = backlog
        self.diff = DiffView()
        self.source = SourcePane()
        self.assembly = AssemblyView()
        self.counts, self.gpu_totals = CountsTable(), GpuTotals()
        self.findings, self.remarks = FindingsList("Findings"), RemarksList("Remarks")
        self.accesses, self.target = AccessesTable(), TargetFigures()
        self.code = tabs("Code", (self.diff, "IR diff"), (self.source, "Source"), (self.assembly, "Assembly"))
        self.details = tabs(
            "Tables",
            (_above(self.gpu_totals, self.counts), "Counts"),
            (self.findings, "Findings"),
            (self.accesses, "Accesses"),
            (self.remarks, "Remarks"),
            (self.target, "Target"),
        )
        self.search = SearchBar(self._front_panes)
        self.addWidget(_above(self.code, self.search))
        self.addWidget(self.details)
        self.setSizes(_SHARES)
        self.veils = Veil(self.code), Veil(self.details)
        self._lag_timer = timer_for(self, partial(self._cover, WORKING), _LAG_MILLISECONDS, once=True)
        self._listings = self.diff, self.source, self.assembly
        self._pickers = self.findings.picker, self.accesses.picker, self.remarks.picker
        for view in (*self._listings, *self._pickers):
            view.picked.connect(self.picked)
        self.code.currentChanged.connect(self.search.refresh)
        for view in self._listings:
            view.refilled.connect(self.search.refresh)

    def _front_panes(self) -> list[CodePane]:
        return self._listings[self.code.currentIndex()].panes

    def fall_behind(self) -> None:
        """Notes that the picture shows later settings. Unless their results come soon, these views say so."""
        if not self._lag_timer.isActive():
            self._lag_timer.start()

    def _cover(self, reason: str) -> None:
        for veil in self.veils:
            veil.cover(reason)

    def show_results(self, results: Results) -> None:
        self._lag_timer.stop()
        self._cover("")
        report, level_name = results.report, results.scene.level.name
        change = partial(self.diff.show_change, results.diff, results.settings.passes, level_name)
        work: dict[QWidget, Callable[[], None]] = {
            self.diff: partial(change, is_estimate=not report.exact),
            self.source: partial(self.source.show_source, results.sources, report, level_name),
            self.assembly: partial(self.assembly.show_figures, report, level_name),
            self.counts: partial(self.counts.show_report, report),
            self.target: partial(self.target.show_target, results.scene.target),
            self.findings: partial(self.findings.show_report, report),
            self.accesses: partial(self.accesses.show_report, report, level_name),
            self.remarks: partial(self.remarks.show_report, report),
        }
        for view, fill in work.items():
            self._backlog.fill(view, fill)
        self.gpu_totals.show_report(report)
        count = len(report.remarks) + len(report.assumptions) + len(report.warnings)
        self.details.setTabText(self.details.indexOf(self.remarks), f"Remarks ({count})" if count else "Remarks")

    def show_picked(self, selection: Selection) -> None:
        for view in (*self._listings, *self._pickers):
            view.show_picked(selection)

    def open_search(self) -> None:
        if not self.sizes()[0]:
            self.setSizes(_SHARES)
        self.search.open()
