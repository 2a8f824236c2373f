"""The headline, the pictures, the code and the tables."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from layoutviz.gui.code.assembly_view import AssemblyView
from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.results.advice_view import AdviceView
from layoutviz.gui.results.headline_bar import HeadlineBar
from layoutviz.gui.results.lower_views import LowerViews, tabs
from layoutviz.gui.results.picked_bar import PickedBar
from layoutviz.gui.results.proof_view import ProofView
from layoutviz.gui.results.sweep_view import SweepView
from layoutviz.gui.views.page import Page
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.gui.widgets.backlog import Backlog
from layoutviz.gui.widgets.veil import Veil
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.live.picking import in_words
from layoutviz.study.live.snapshot import Results
from layoutviz.study.views.pictures import PictureSource, Scene

_FIRST = "sets"
_SHARES = [6600, 3400]  # of the picture, and of what is under it


class ResultsView(QWidget):
    view_edited = Signal(str, object)  # a field of the request, and its new value
    hovered = Signal(str)
    landing_ended = Signal()
    selection_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.backlog = Backlog(self)
        self.selection = NOTHING
        self._subject: object = None  # the code whose accesses the selection numbers
        self._top, self.picked_bar, self.below = HeadlineBar(), PickedBar(), LowerViews(self.backlog)
        self.headline, self.cause, self.caveat = self._top.headline, self._top.cause, self._top.caveat
        below = self.below
        self.code, self.diff, self.source, self.assembly = below.code, below.diff, below.source, below.assembly
        self.details, self.counts, self.findings = below.details, below.counts, below.findings
        self.accesses, self.remarks, self.gpu_totals = below.accesses, below.remarks, below.gpu_totals
        self.target, self.search = below.target, below.search
        self.pages = {name: picture.page() for name, picture in PICTURES.items()}
        self._page_veils = {name: Veil(page) for name, page in self.pages.items()}
        self._filled: set[str] = set()  # the pages that show this input
        self._chosen = _FIRST  # it stays the last picture while Advice or Sweep is in front
        self.may_land = False  # from opening a file until the user chooses a tab or works in one
        self.advice, self.sweep, self.proof = AdviceView(), SweepView(), ProofView()
        self._views: dict[str, QWidget] = {
            **self.pages,
            "advice": self.advice,
            "sweep": self.sweep,
            "proof": self.proof,
        }
        titles = {name: PICTURES[name].title if name in PICTURES else name.capitalize() for name in self._views}
        self.pictures = tabs("Pictures", *((view, titles[name]) for name, view in self._views.items()))
        self.pictures.setCurrentWidget(self.page)
        self._splitter = QSplitter(Qt.Orientation.Vertical)
        self._state_to_return_to: bytes | None = None  # while presenting
        self._arrange()
        self.veil = Veil(self)  # over everything, while the latest change has no results
        self._show_gpu_tabs(False)
        self.pictures.tabBarClicked.connect(self._end_landing)
        self.pictures.currentChanged.connect(self._turn_page)
        self.sweep.figure.hovered.connect(self.hovered)
        for page in self.pages.values():
            page.edited.connect(self._end_landing)
            page.edited.connect(self.view_edited)
            page.picked.connect(self.select)
            page.figure.hovered.connect(self.hovered)
        self.diff.edited.connect(self.view_edited)
        self.below.picked.connect(self.select)
        self.picked_bar.cleared.connect(self.clear_selection)
        self.pages["merge-groups"].figure.blocker_marked.connect(self.source.mark_line)
        self._show_headline()

    def _arrange(self) -> None:
        self._splitter.addWidget(self.pictures)
        self._splitter.addWidget(self.below)
        self._splitter.setCollapsible(0, False)
        self._splitter.setSizes(_SHARES)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 4, 4, 0)
        column.setSpacing(2)
        column.addWidget(self._top)
        column.addWidget(self._splitter, 1)
        column.addWidget(self.picked_bar)

    def set_presenting(self, is_presenting: bool) -> None:
        """Gives the picture the room of the code and the tables."""
        if is_presenting == self.below.isHidden():
            return
        state, self._state_to_return_to = self._state_to_return_to, self.splitter_state() if is_presenting else None
        self.below.setVisible(not is_presenting)
        self.picked_bar.set_hinting(not is_presenting)
        if state:
            self.restore_splitters(state)

    def splitter_state(self) -> bytes:
        parts = (bytes(own.saveState().toHex().data()) for own in (self._splitter, self.below))
        return self._state_to_return_to or b" ".join(parts)

    def restore_splitters(self, state: bytes) -> None:
        """What is not a state changes nothing."""
        if self._state_to_return_to:
            self._state_to_return_to = state
        for splitter, part in zip((self._splitter, self.below), bytes(state).split(), strict=False):
            splitter.restoreState(QByteArray.fromHex(QByteArray(part)))

    def find(self) -> None:  # type: ignore[override]
        """Opens the search bar of the code in front."""
        if self.below.isVisible():
            if not self._splitter.sizes()[1]:
                self._splitter.setSizes(_SHARES)
            self.below.open_search()

    @property
    def followers(self) -> tuple[AdviceView, AssemblyView, ProofView]:
        """The views that work in processes of their own."""
        return self.advice, self.assembly, self.proof

    def forget(self) -> None:
        """The file may have changed."""
        for follower in self.followers:
            follower.forget()
        for veil in (self.sweep.veil, *self._page_veils.values()):
            veil.forget()
        self._forget_picks()

    def _forget_picks(self) -> None:
        self.clear_selection()
        self._subject = None
        self._filled.clear()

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

    @property
    def is_figure_out_of_date(self) -> bool:
        veil = self.sweep.veil if self.figure is self.sweep.figure else self._page_veils[self._chosen]
        return bool(self.veil.reason or veil.reason)

    @property
    def view_name(self) -> str:
        """The front tab's key: one of `PICTURES`, or advice, sweep or proof."""
        return next(name for name, view in self._views.items() if view is self.pictures.currentWidget())

    def choose_view(self, name: str) -> None:
        """Ahead of a request: it asks for nothing itself."""
        with QSignalBlocker(self):
            self.pictures.setCurrentWidget(self._views[name])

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
        self._highlight_page()
        self._show_headline()

    def show_results(self, results: Results) -> None:
        settings = results.settings
        subject = settings.file, settings.text, settings.compiler_flags, results.report.function
        if self._subject not in (None, subject):
            self._forget_picks()
        self.results, self._subject = results, subject
        self._follow_scene(results.scene)
        self.veil.cover("")
        # Only the page in front is filled, so another may still show an earlier answer when the user turns to it.
        state = settings, results.scene.level.name, results.report.assumptions
        for veil in self._page_veils.values():
            veil.follow(state)
        if results.scene.source is self.picture_source:  # else the answer for this page is on its way
            self.page.fill(results.scene)
            self._filled.add(self._chosen)
            self._page_veils[self._chosen].holds_for(state)
            self._highlight_page()
        for follower in self.followers:
            follower.follow(settings)
        self.below.show_results(results)
        self._say_picked()
        self._show_headline()

    def select(self, selection: Selection) -> None:
        """Picking what is picked already clears it."""
        old, self.selection = self.selection, NOTHING if selection == self.selection else selection
        if self.selection != old:
            self._highlight_page()
            self.below.show_picked(self.selection)
            self._say_picked()
            self.selection_changed.emit(self.selection)

    def clear_selection(self) -> None:
        self.select(NOTHING)

    def _highlight_page(self) -> None:
        if self._chosen in self._filled:
            self.page.highlight(self.selection)

    def _say_picked(self) -> None:
        self.picked_bar.say(in_words(self.results.report, self.selection) if self.results and self.selection else "")

    def _show_headline(self) -> None:
        if results := self.results:
            scene, overall = results.scene, "requests" if results.scene.target.gpu else _FIRST
            picture = PICTURES[self._chosen if self.pictures.currentWidget() is self.page else overall]
            if scene.target.gpu or not picture.needs_gpu:  # else it was chosen for a file that is still being opened
                self._top.show_scene(scene, picture)
