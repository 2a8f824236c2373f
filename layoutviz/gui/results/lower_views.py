"""The tabs under the picture, with the code and the tables. Those that are hidden fill when there is time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from layoutviz.gui.code.assembly_view import AssemblyView
from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.code.diff_view import DiffView
from layoutviz.gui.code.search_bar import SearchBar
from layoutviz.gui.code.source_pane import SourcePane
from layoutviz.gui.results.tables import AccessesTable, CountsTable, FindingsList, RemarksList, TargetFigures, Totals
from layoutviz.gui.widgets.controls import NO_MARGINS, column_of, timer_for, widget_with
from layoutviz.gui.widgets.veil import WORKING, Veil
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.live.snapshot import Results
from layoutviz.study.reports.report import StageReport

_SMALLEST = 120, 90  # pixels
_OF_RESULTS = "findings", "counts", "accesses", "remarks"  # the tabs that a lesson conceals
_PAUSE_MILLISECONDS, _LAG_MILLISECONDS = 2, 400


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


def _above(upper: QWidget, lower: QWidget) -> QWidget:
    return widget_with(column_of(upper, lower, margins=NO_MARGINS, spacing=0))


def _without_counts(side: StageReport) -> StageReport:
    return replace(side, sites=[site._replace(counts={}) for site in side.sites])


def _code_without_counts(results: Results) -> Results:
    """Returns the results with no counts for the lines of the source, the IR and the assembly."""
    report, (old, new) = results.report, results.diff.figures
    report = replace(report, before=_without_counts(report.before), after=_without_counts(report.after))
    return replace(
        results, report=report, diff=replace(results.diff, figures=(_without_counts(old), _without_counts(new)))
    )


class LowerViews(QWidget):
    """One row of tabs: the source first, then the tables and the other code."""

    picked = Signal(object)  # the accesses that the user clicked

    def __init__(self, backlog: Backlog) -> None:
        super().__init__()
        self._backlog = backlog
        self.diff, self.source, self.assembly = DiffView(), SourcePane(), AssemblyView()
        self.counts, self.totals = CountsTable(), Totals()
        self.findings, self.remarks = FindingsList("Findings"), RemarksList("Remarks")
        self.accesses, self.target = AccessesTable(), TargetFigures()
        self._pages: dict[str, QWidget] = {
            "source": self.source,
            "findings": self.findings,
            "counts": _above(self.totals, self.counts),
            "accesses": self.accesses,
            "ir": self.diff,
            "assembly": self.assembly,
            "target": self.target,
            "remarks": self.remarks,  # last, since the number in its title changes its width
        }
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Code and tables")
        self.tabs.setMinimumSize(*_SMALLEST)
        for name, page in self._pages.items():
            self.tabs.addTab(page, "IR" if name == "ir" else name.capitalize())
        self.search = SearchBar(self._front_panes)
        self.setLayout(column_of(self.tabs, self.search, margins=NO_MARGINS, spacing=0))
        self.veil = Veil(self.tabs)
        self._lag_timer = timer_for(self, partial(self.veil.cover, WORKING), _LAG_MILLISECONDS, once=True)
        self._listings = self.diff, self.source, self.assembly
        self._pickers = self.findings.picker, self.accesses.picker, self.remarks.picker
        for view in (*self._listings, *self._pickers):
            view.picked.connect(self.picked)
        self.tabs.currentChanged.connect(self.search.refresh)
        for view in self._listings:
            view.refilled.connect(self.search.refresh)

    @property
    def front(self) -> str:
        """The name of the tab in front."""
        return list(self._pages)[self.tabs.currentIndex()]

    def turn_to(self, name: str) -> None:
        """Brings a tab to the front, unless a lesson conceals it."""
        index = list(self._pages).index(name)
        if self.tabs.isTabEnabled(index):
            self.tabs.setCurrentIndex(index)

    def turn_to_the_code(self, results: Results) -> None:
        """Brings the source to the front; for an input that has none, its IR or else its findings."""
        if results.sources:
            self.turn_to("source")
        else:
            self.turn_to("ir" if results.report.function else "findings")

    def _front_panes(self) -> list[CodePane]:
        return next((view.panes for view in self._listings if view is self.tabs.currentWidget()), [])

    def fall_behind(self) -> None:
        """Notes that the picture shows later settings. Unless their results come soon, these views say so."""
        if not self._lag_timer.isActive():
            self._lag_timer.start()

    def show_results(self, results: Results, *, is_concealing: bool) -> None:
        """While a lesson conceals the results, only the code can be seen, and that without its counts."""
        self._lag_timer.stop()
        self.veil.cover("")
        if is_concealing:
            results = _code_without_counts(results)
        report, level_name = results.report, results.scene.level.name
        change = partial(self.diff.show_change, results.diff, results.settings.passes, level_name)
        work: dict[QWidget, Callable[[], None]] = {
            self.source: partial(self.source.show_source, results.sources, report, level_name),
            self.diff: partial(change, is_estimate=not report.exact),
            self.assembly: partial(self.assembly.show_figures, report, level_name),
            self.counts: partial(self.counts.show_sides, results.sides),
            self.target: partial(self.target.show_target, results.scene.target),
            self.findings: partial(self.findings.show_report, report),
            self.accesses: partial(self.accesses.show_report, report, level_name),
            self.remarks: partial(self.remarks.show_report, report),
        }
        for view, fill in work.items():
            self._backlog.fill(view, fill)
        self.totals.show_report(results.compared_report(with_passes=True))
        count = len(report.remarks) + len(report.assumptions) + len(report.warnings)
        self.tabs.setTabText(self.tabs.indexOf(self.remarks), f"Remarks ({count})" if count else "Remarks")
        if is_concealing and self.front in _OF_RESULTS:
            self.turn_to("source")
        for index, name in enumerate(self._pages):
            self.tabs.setTabEnabled(index, not (is_concealing and name in _OF_RESULTS))

    def show_picked(self, selection: Selection) -> None:
        for view in (*self._listings, *self._pickers):
            view.show_picked(selection)

    def open_search(self) -> None:
        if not self._front_panes():
            self.turn_to("source")
        self.search.open()
