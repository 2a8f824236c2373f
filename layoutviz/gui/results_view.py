"""The headline, the pictures, the code and the tables."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLayout, QSplitter, QTabWidget, QVBoxLayout, QWidget

from layoutviz.engine.estimate.sample import SAMPLED
from layoutviz.gui.advice_view import AdviceView
from layoutviz.gui.assembly_view import AssemblyView
from layoutviz.gui.backlog import Backlog
from layoutviz.gui.code_views import DiffView, SourcePane
from layoutviz.gui.controls import plain_label
from layoutviz.gui.page import Page
from layoutviz.gui.pictures import PICTURES
from layoutviz.gui.plotting import FAINT_INK, Figure
from layoutviz.gui.proof_view import ProofView
from layoutviz.gui.sweep_view import SweepView
from layoutviz.gui.tables import AccessesTable, CountsTable, FindingsList, RemarksList
from layoutviz.gui.target_views import GpuTotals, TargetFigures
from layoutviz.gui.theme import InkLabel
from layoutviz.study.pictures import PictureSource, Scene
from layoutviz.study.selection import NOTHING, Selection
from layoutviz.study.snapshot import Results

_FIRST = "sets"


def _tabs(*pages: tuple[QWidget, str]) -> QTabWidget:
    tabs = QTabWidget()
    tabs.setDocumentMode(True)
    for page, title in pages:
        tabs.addTab(page, title)
    return tabs


def _holding(layout: QLayout) -> QWidget:
    holder = QWidget()
    holder.setLayout(layout)
    layout.setContentsMargins(0, 0, 0, 0)
    return holder


def _brief(assumption: str) -> str:
    """Short enough to keep to its line, so that the pictures stay put when an estimate is refined."""
    return "from sampled windows" if assumption.startswith(SAMPLED) else assumption


class ResultsView(QWidget):
    view_edited = Signal(str, object)  # a field of the request, and its new value
    hovered = Signal(str)
    landing_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.backlog = Backlog(self)
        self.headline, self.cause = InkLabel(size=1.6, bold=True), plain_label(wrap=True)
        self.caveat = InkLabel(ink=FAINT_INK)
        self.caveat.setWordWrap(True)
        self.selection = NOTHING
        self.pages = {name: picture.page() for name, picture in PICTURES.items()}
        self._chosen = _FIRST  # it stays the last picture while Advice or Sweep is in front
        self.may_land = False  # from opening a file until the user chooses a tab or works in one
        self.advice, self.sweep, self.findings = AdviceView(), SweepView(), FindingsList()
        self.diff, self.source = DiffView(), SourcePane()
        self.assembly, self.proof = AssemblyView(), ProofView()
        self.counts, self.accesses, self.remarks = CountsTable(), AccessesTable(), RemarksList()
        self.pictures = _tabs(
            *((self.pages[name], picture.title) for name, picture in PICTURES.items()),
            (self.advice, "Advice"),
            (self.sweep, "Sweep"),
            (self.proof, "Proof"),
        )
        self.gpu_totals, self.target = GpuTotals(), TargetFigures()
        self.pictures.setCurrentWidget(self.page)
        counts = QVBoxLayout()
        counts.addWidget(self.gpu_totals)
        counts.addWidget(self.counts, 1)
        self.code = _tabs((self.diff, "IR diff"), (self.source, "Source"), (self.assembly, "Assembly"))
        self.details = _tabs(
            (_holding(counts), "Counts"),
            (self.findings, "Findings"),
            (self.accesses, "Accesses"),
            (self.remarks, "Remarks"),
            (self.target, "Target"),
        )
        self._arrange()
        self._show_gpu_tabs(False)
        self.pictures.tabBarClicked.connect(self._end_landing)
        self.pictures.currentChanged.connect(self._turn_page)
        self.sweep.figure.hovered.connect(self.hovered)
        for page in self.pages.values():
            page.edited.connect(self._end_landing)
            page.edited.connect(self.view_edited)
            page.picked.connect(self.select)
            page.figure.hovered.connect(self.hovered)
        self.pages["merge-groups"].figure.blocker_marked.connect(self.source.mark_line)
        self._show_headline()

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
    def followers(self) -> tuple[AdviceView, AssemblyView, ProofView]:
        """The views that work in processes of their own."""
        return self.advice, self.assembly, self.proof

    def forget(self) -> None:
        """The file may have changed."""
        for follower in self.followers:
            follower.forget()

    def stop(self) -> None:
        for runner in (self.sweep.runner, *(follower.runner for follower in self.followers)):
            runner.stop()

    @property
    def page(self) -> Page[Figure]:
        return self.pages[self._chosen]

    @property
    def picture_source(self) -> PictureSource:
        return PICTURES[self._chosen].source

    @property
    def figure(self) -> Figure:
        return self.sweep.figure if self.pictures.currentWidget() is self.sweep else self.page.figure

    def choose_view(self, name: str) -> None:
        """Ahead of a request: it asks for nothing itself."""
        with QSignalBlocker(self):
            self.pictures.setCurrentWidget(self.pages[name])

    def _show_gpu_tabs(self, is_gpu: bool) -> None:
        with QSignalBlocker(self.pictures):
            for name, picture in PICTURES.items():
                self.pictures.setTabVisible(self.pictures.indexOf(self.pages[name]), is_gpu or not picture.needs_gpu)

    def _end_landing(self) -> None:
        if self.may_land and not self.signalsBlocked():
            self.may_land = False
            self.landing_ended.emit()

    def _follow_scene(self, scene: Scene) -> None:
        """The worker may answer with another picture: a GPU kernel's most telling, or one that a CPU has."""
        name = next(name for name, picture in PICTURES.items() if picture.source is scene.source)
        is_gpu, front = bool(scene.target.gpu), self.pictures.currentWidget()
        lands = self.may_land and PICTURES[name].needs_gpu
        if lands or (PICTURES[self._chosen].needs_gpu and not is_gpu):
            front, self._chosen = self.pages[name] if lands or front is self.page else front, name
        self._show_gpu_tabs(is_gpu)
        with QSignalBlocker(self.pictures):
            self.pictures.setCurrentWidget(front)

    def _turn_page(self) -> None:
        self._end_landing()
        front = self.pictures.currentWidget()
        chosen = next((name for name, page in self.pages.items() if page is front), self._chosen)
        if chosen != self._chosen:
            self._chosen = chosen
            self.view_edited.emit("picture", self.picture_source)
        self._show_headline()

    def show_results(self, results: Results) -> None:
        self.results, report, level_name = results, results.report, results.scene.level.name
        self._follow_scene(results.scene)
        if results.scene.source is self.picture_source:  # else the answer for this page is on its way
            self.page.fill(results.scene)
            self.page.highlight(self.selection)
        for view, work in (
            (self.diff, partial(self.diff.show_diff, results.diff)),
            (self.source, partial(self.source.show_source, results.source)),
            (self.counts, partial(self.counts.show_report, report)),
            (self.target, partial(self.target.show_target, results.scene.target)),
            (self.findings, partial(self.findings.show_report, report)),
            (self.accesses, partial(self.accesses.show_report, report, level_name)),
            (self.remarks, partial(self.remarks.show_report, report)),
        ):
            self.backlog.fill(view, work)
        self.gpu_totals.show_report(report)
        for follower in self.followers:
            follower.follow(results.settings)
        count = len(report.remarks) + len(report.assumptions) + len(report.warnings)
        self.details.setTabText(self.details.indexOf(self.remarks), f"Remarks ({count})" if count else "Remarks")
        self._show_headline()

    def select(self, selection: Selection) -> None:
        """Picking what is picked already clears it."""
        self.selection = NOTHING if selection == self.selection else selection
        self.page.highlight(self.selection)

    def _show_headline(self) -> None:
        front = self.pictures.currentWidget()
        if results := self.results:
            scene, overall = results.scene, "requests" if results.scene.target.gpu else _FIRST
            picture = PICTURES[self._chosen if front is self.page else overall]
            if picture.needs_gpu and not scene.target.gpu:  # chosen for a file that is still being opened
                return
            headline, cause = picture.headline(scene.report, scene.level.name)
            assumed = scene.report.assumptions
            caveats = (
                [f"Estimate: {_brief(assumed[0])}" + " (more under Remarks)" * (assumed != [_brief(assumed[0])])]
                if assumed
                else []
            )
            self.headline.setText(headline)
            self.cause.setText(cause)
            self.caveat.setText(".  ".join([*caveats, picture.model(scene.target, scene.level)]) + ".")
