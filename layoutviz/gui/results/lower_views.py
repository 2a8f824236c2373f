"""The code and the tables, under the picture."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from layoutviz.gui.code.assembly_view import AssemblyView
from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.code.diff_view import DiffView
from layoutviz.gui.code.search_bar import SearchBar
from layoutviz.gui.code.source_pane import SourcePane
from layoutviz.gui.results.tables import AccessesTable, CountsTable, FindingsList, RemarksList
from layoutviz.gui.results.target_views import GpuTotals, TargetFigures
from layoutviz.gui.widgets.backlog import Backlog
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.live.snapshot import Results

_SMALLEST = 120, 60


def tabs(name: str, *pages: tuple[QWidget, str]) -> QTabWidget:
    """Whatever its pages would like, it never widens the window."""
    made = QTabWidget()
    made.setAccessibleName(name)
    made.setDocumentMode(True)
    made.setUsesScrollButtons(True)
    made.setMinimumSize(*_SMALLEST)
    for page, title in pages:
        made.addTab(page, title)
    return made


def _above(upper: QWidget, lower: QWidget) -> QWidget:
    holder = QWidget()
    column = QVBoxLayout(holder)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    column.addWidget(upper)
    column.addWidget(lower)
    return holder


class LowerViews(QSplitter):
    picked = Signal(object)

    def __init__(self, backlog: Backlog) -> None:
        super().__init__()
        self._backlog = backlog
        self.diff, self.source, self.assembly = DiffView(), SourcePane(), AssemblyView()
        self.counts, self.findings, self.accesses = CountsTable(), FindingsList(), AccessesTable()
        self.remarks, self.gpu_totals, self.target = RemarksList(), GpuTotals(), TargetFigures()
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
        self.setSizes([5300, 4700])
        self._listings = self.diff, self.source, self.assembly
        self._pickers = self.findings.picker, self.accesses.picker, self.remarks.picker
        for view in (*self._listings, *self._pickers):
            view.picked.connect(self.picked)
        self.code.currentChanged.connect(self.search.refresh)
        for view in self._listings:
            view.refilled.connect(self.search.refresh)

    def _front_panes(self) -> list[CodePane]:
        return self._listings[self.code.currentIndex()].panes

    def show_results(self, results: Results) -> None:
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
        for view, own in work.items():
            self._backlog.fill(view, own)
        self.gpu_totals.show_report(report)
        count = len(report.remarks) + len(report.assumptions) + len(report.warnings)
        self.details.setTabText(self.details.indexOf(self.remarks), f"Remarks ({count})" if count else "Remarks")

    def show_picked(self, selection: Selection) -> None:
        for view in (*self._listings, *self._pickers):
            view.show_picked(selection)

    def open_search(self) -> None:
        if not self.sizes()[0]:
            self.setSizes([5300, 4700])
        self.search.open()
