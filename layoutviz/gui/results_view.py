"""The headline, the pictures, the code and the tables."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QScrollBar,
    QSpinBox,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from layoutviz.gui.advice_view import AdviceView
from layoutviz.gui.code_views import DiffView, SourcePane
from layoutviz.gui.controls import plain_label, tooltip
from layoutviz.gui.headline import about_merges, about_misses, access_totals, levels_named
from layoutviz.gui.merge_figure import MergeFigure
from layoutviz.gui.plotting import Figure
from layoutviz.gui.sets_figure import SetsFigure
from layoutviz.gui.sweep_view import SweepView
from layoutviz.gui.tables import AccessesTable, CountsTable, FindingsList, RemarksList
from layoutviz.study.merge_groups import SHOWN_ACCESSES
from layoutviz.study.snapshot import Results

_LARGEST_INT = (1 << 31) - 1  # Qt's integers have 32 bits
VIEWS = {"sets": "Cache sets", "merge-groups": "Merge groups"}


def _tabs(*pages: tuple[QWidget, str]) -> QTabWidget:
    tabs = QTabWidget()
    tabs.setDocumentMode(True)
    for page, title in pages:
        tabs.addTab(page, title)
    return tabs


class ResultsView(QWidget):
    view_edited = Signal(str, object)  # a field of the request, and its new value
    hovered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.headline, self.cause, self.caveat = plain_label(), plain_label(wrap=True), plain_label(wrap=True)
        self.headline.setStyleSheet("font-size: 15pt; font-weight: bold")
        self.caveat.setStyleSheet("color: #57606a")
        self.sets, self.merges = SetsFigure(), MergeFigure()
        self.advice, self.sweep, self.findings = AdviceView(), SweepView(), FindingsList()
        self.diff, self.source = DiffView(), SourcePane()
        self.counts, self.accesses, self.remarks = CountsTable(), AccessesTable(), RemarksList()
        self.pictures = _tabs(
            (self.sets, VIEWS["sets"]),
            (self._merge_page(), VIEWS["merge-groups"]),
            (self.advice, "Advice"),
            (self.sweep, "Sweep"),
        )
        self.pictures.setCornerWidget(self._window_control())
        self.code = _tabs((self.diff, "IR diff"), (self.source, "Source"))
        self.details = _tabs(
            (self.counts, "Counts"),
            (self.findings, "Findings"),
            (self.accesses, "By access"),
            (self.remarks, "Remarks"),
        )
        self._arrange()
        self.pictures.currentChanged.connect(self._show_headline)
        self.sets.moved.connect(lambda first: self.view_edited.emit("first_window", first))
        for figure in (self.sets, self.merges, self.sweep.figure):
            figure.hovered.connect(self.hovered)

    def _merge_page(self) -> QWidget:
        self.merge_position = QScrollBar(Qt.Orientation.Horizontal)
        self.merge_position.setToolTip("Move through the trace")
        self.merge_position.setPageStep(SHOWN_ACCESSES)
        self.merge_position.valueChanged.connect(lambda start: self.view_edited.emit("merge_start", start))
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.merges)
        column.addWidget(self.merge_position)
        return page

    def _window_control(self) -> QWidget:
        self.window_box, self._corner = QSpinBox(), QWidget()
        self.window_box.setRange(0, _LARGEST_INT)
        self.window_box.setKeyboardTracking(False)
        self.window_box.setSpecialValueText("automatic")
        self.window_box.setToolTip(
            tooltip("Accesses in one column. Automatic (0) is the typical time between a miss and its line's last use.")
        )
        self.window_box.valueChanged.connect(lambda length: self.view_edited.emit("window", length or None))
        row = QHBoxLayout(self._corner)
        row.setContentsMargins(0, 0, 4, 0)
        row.addWidget(plain_label("accesses per column"))
        row.addWidget(self.window_box)
        return self._corner

    def _arrange(self) -> None:
        lower, both = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        for splitter, parts, sizes in (
            (lower, (self.code, self.details), [5300, 4700]),
            (both, (self.pictures, lower), [6600, 3400]),
        ):
            for part in parts:
                splitter.addWidget(part)
            splitter.setSizes(sizes)
        top = QHBoxLayout()
        top.addWidget(self.headline)
        top.addSpacing(12)
        top.addWidget(self.cause, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 4, 4, 0)
        column.setSpacing(2)
        column.addLayout(top)
        column.addWidget(self.caveat)
        column.addWidget(both, 1)

    @property
    def figure(self) -> Figure:
        return (self.sets, self.merges, self.sets, self.sweep.figure)[self.pictures.currentIndex()]

    def choose_view(self, name: str) -> None:
        self.pictures.setCurrentIndex(list(VIEWS).index(name))

    def show_results(self, results: Results, caveat: str, window: int | None) -> None:
        self.results, report, level_name = results, results.report, results.sets.before.level.name
        before, after = levels_named(report, level_name)
        self.caveat.setText(caveat)
        self.sets.show_sets(results.sets, (before.misses, after.misses))
        self.merges.show_groups(results.merges, access_totals(report))
        with QSignalBlocker(self.merge_position), QSignalBlocker(self.window_box):
            self.merge_position.setMaximum(min(max(results.merges.total - SHOWN_ACCESSES, 0), _LARGEST_INT))
            if not self.merge_position.isSliderDown():
                self.merge_position.setValue(min(results.merges.before.first, _LARGEST_INT))
            if not self.window_box.hasFocus():
                self.window_box.setValue(window or 0)
        self.diff.show_diff(results.diff)
        self.source.show_source(results.source)
        self.counts.show_report(report)
        self.findings.show_report(report)
        self.advice.follow(results.settings)
        self.accesses.show_report(report, level_name)
        self.remarks.show_report(report)
        count = len(report.remarks) + len(report.assumptions)
        self.details.setTabText(self.details.indexOf(self.remarks), f"Remarks ({count})" if count else "Remarks")
        self._show_headline()

    def _show_headline(self) -> None:
        self._corner.setEnabled(self.pictures.currentWidget() is self.sets)
        if results := self.results:
            level_name = results.sets.before.level.name
            headline, cause = (
                about_merges(results.report) if self.figure is self.merges else about_misses(results.report, level_name)
            )
            self.headline.setText(headline)
            self.cause.setText(cause)
