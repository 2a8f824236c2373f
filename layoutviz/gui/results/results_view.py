"""The headline, the pictures, the code and the tables."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QByteArray, QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from layoutviz.gui.code.assembly_view import AssemblyView
from layoutviz.gui.code.search_bar import is_escape
from layoutviz.gui.drawing.plotting import FAINT_INK, Figure
from layoutviz.gui.results.headline_bar import HeadlineBar
from layoutviz.gui.results.lower_views import Backlog, LowerViews
from layoutviz.gui.results.picture_tabs import GroupedTabs, PagePair, ViewTab
from layoutviz.gui.results.proof_view import ProofView
from layoutviz.gui.results.sweep_view import SweepView
from layoutviz.gui.views.page import Page
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.gui.widgets.controls import STRETCH, ElidedLabel, column_of, row_of, tool_button
from layoutviz.gui.widgets.palette import PICKED
from layoutviz.gui.widgets.veil import Veil
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.live.picking import in_words
from layoutviz.study.live.sketch import Sketch
from layoutviz.study.live.snapshot import Request, Results
from layoutviz.study.views.viewpoint import PictureSource, Scene, Side

_SHARES = [6800, 3200]  # of the picture, and of what is under it
_HINT = "Click a cell, a line of code or a row to pick its accesses in every view."
_EXPERIMENTS = "Experiments"


class PickedBar(QWidget):
    """Says what is picked, and clears it. It keeps its line while nothing is, so that a click moves no picture."""

    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.hint, self.words = ElidedLabel(_HINT, FAINT_INK, size=0.9), ElidedLabel(paper=PICKED, size=0.9)
        self.words.setContentsMargins(4, 0, 4, 0)
        self.button = tool_button("Clear (Esc)", name="Clear the selection", is_flat=True)
        self.button.clicked.connect(self.cleared)
        self.button.setSizePolicy(self.button.sizePolicy().horizontalPolicy(), QSizePolicy.Policy.Ignored)
        self.setLayout(row_of(self.hint, self.words, self.button, STRETCH, margins=(0, 1, 0, 1), spacing=4))
        self.say("")

    def say(self, words: str) -> None:
        self.words.setText(f"Picked: {words}" if words else "")
        self.hint.setVisible(not words)
        for part in (self.words, self.button):
            part.setVisible(bool(words))

    def set_hinting(self, is_hinting: bool) -> None:
        self.hint.setText(_HINT if is_hinting else " ")

    def showEvent(self, _: object) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """Clears the selection on an Escape that no widget of the window wanted, ahead of any shortcut."""
        if not (is_escape(event) and self.words.isVisible()):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.cleared.emit()
        event.accept()
        return True


class ResultsView(QWidget):
    """Shows `Results`. It has a tab for each of `PICTURES`, and for Sweep and Proof.

    The worker draws only one picture at a time, the chosen one. That is the picture in front, or the last one that was
    while one of the other two tabs is. All tabs, listings and tables share one selection of accesses.
    """

    view_edited = Signal(str, object)  # a field of the request, and its new value
    picture_used = Signal()  # the user has clicked a tab, or worked in a picture
    hovered = Signal(str)
    forgot = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.sketch: Sketch | None = None  # while the picture is ahead of the results
        self.selection = NOTHING
        self._selected_code: object = None  # what identifies the code whose accesses the selection numbers
        self._is_concealing = False
        self.backlog = Backlog(self)
        self.top, self.picked_bar = HeadlineBar(), PickedBar()
        self.headline, self.cause, self.caveat = self.top.headline, self.top.cause, self.top.caveat
        self.below = LowerViews(self.backlog)
        self._build_tabs()
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(self.pictures)
        self._splitter.addWidget(self.below)
        self._splitter.setSizes(_SHARES)
        self._state_to_return_to: bytes | None = None  # of the splitter, while the lower tabs are hidden
        self.setLayout(column_of(self.top, (self._splitter, 1), self.picked_bar, margins=(6, 2, 4, 0), spacing=2))
        self.veil = Veil(self)  # over everything, while the latest change has no results
        self._show_tabs_for(None)
        self._connect()

    def _build_tabs(self) -> None:
        self.pairs = {name: PagePair(picture) for name, picture in PICTURES.items()}
        self.pages = {name: pair.page for name, pair in self.pairs.items()}
        self._page_veils = {name: Veil(pair) for name, pair in self.pairs.items()}
        self._filled_pages: set[str] = set()  # those that show the present code
        self._chosen = "sets"
        self.sweep, self.proof = SweepView(), ProofView()
        tabs = {name: ViewTab(self.pairs[name], picture.title, picture.group) for name, picture in PICTURES.items()}
        tabs["sweep"] = ViewTab(self.sweep, "Sweep", _EXPERIMENTS)
        tabs["proof"] = ViewTab(self.proof, "Proof", _EXPERIMENTS)
        self.pictures = GroupedTabs(tabs, self._chosen)

    def _connect(self) -> None:
        self.pictures.clicked.connect(self.picture_used)
        self.pictures.turned.connect(self._follow_tab)
        self.sweep.figure.hovered.connect(self.hovered)
        for pair in self.pairs.values():
            pair.page.edited.connect(self.picture_used)
            pair.page.edited.connect(self.view_edited)
            pair.page.picked.connect(self.select)
            pair.hovered.connect(self.hovered)
        self.top.with_passes.toggled.connect(self._show_again)
        self.below.diff.edited.connect(self.view_edited)
        self.below.picked.connect(self.select)
        self.picked_bar.cleared.connect(self._clear_selection)
        self.pages["merge-groups"].figure.blocker_marked.connect(self.below.source.mark_line)

    # Results

    def show_results(self, results: Results) -> None:
        settings, scene = results.settings, results.scene
        code = settings.files, settings.text, settings.compiler_flags, results.report.function
        if self._selected_code not in (None, code):
            self._forget_picks()
        self.results, self.sketch, self._selected_code = results, None, code
        self._show_tabs_for(scene)
        self.veil.cover("")
        # Only the page in front is filled, so another may still show an earlier answer when the user turns to it.
        differences = results.comparison and results.comparison.differences
        looks = self._is_concealing, self.top.with_passes.isChecked()
        state = settings, scene.level.name, results.report.assumptions, differences, looks
        for veil in self._page_veils.values():
            veil.follow(state)
        if scene.source is self.picture_source:  # else the answer for this page is on its way
            self.pairs[self._chosen].fill(*self._scenes_to_draw(results))
            self._filled_pages.add(self._chosen)
            self._page_veils[self._chosen].holds_for(state)
            self._highlight_page()
        for follower in self.followers:
            follower.follow(settings)
        self.below.show_results(results, is_concealing=self._is_concealing)
        self._say_picked()
        self._show_headline()

    def _scenes_to_draw(self, results: Results) -> tuple[Scene, Scene | None]:
        """Returns the present scene, and the baseline's if it stands beside that. Each then draws one side."""
        scene, comparison = self._concealed(results.scene), results.comparison
        if not (comparison and comparison.scene and PICTURES[self._chosen].stands_in_pairs):
            return scene, None
        side: Side = "after" if self.top.with_passes.isChecked() else "before"
        old_title, new_title = comparison.titles
        earlier = self._concealed(comparison.scene)
        return replace(scene, side=side, title=new_title), replace(earlier, side=side, title=old_title)

    def _concealed(self, scene: Scene) -> Scene:
        return replace(scene, hides_figures=True) if self._is_concealing else scene

    def set_concealing(self, is_concealing: bool) -> None:
        """Hides the headline, the counts and the findings until a lesson has its prediction, or shows them again."""
        if is_concealing != self._is_concealing:
            self._is_concealing = is_concealing
            self._show_again()

    def _show_again(self) -> None:
        if self.results:
            reason = self.veil.reason
            self.show_results(self.results)
            self.veil.cover(reason)

    def can_show(self, sketch: Sketch) -> bool:
        """Tells whether the sketch is for the page in front, and differs from the results only in its passes."""
        if not (self.results and self.isEnabled() and self._chosen in self._filled_pages):
            return False
        is_in_front = self.view_name == self._chosen and sketch.scene.source is self.picture_source
        return is_in_front and sketch.settings == replace(self.results.settings, passes=sketch.settings.passes)

    def show_sketch(self, sketch: Sketch) -> None:
        self.sketch, scene = sketch, self._concealed(sketch.scene)
        self.veil.cover("")
        self.pairs[self._chosen].fill(scene, None)
        self._highlight_page()
        self.top.show_scene(scene, PICTURES[self._chosen], scene.report)
        self.top.show_comparison(None, is_pinned=False, has_passes=True)
        self.below.fall_behind()

    def _show_headline(self) -> None:
        """Shows the front picture's headline. Sweep and Proof get the one for the kernel as a whole."""
        if not (results := self.results):
            return
        scene, comparison = results.scene, results.comparison
        overall = "requests" if scene.target.gpu else "sets"
        picture = PICTURES.get(self.view_name, PICTURES[overall])
        if picture.suits(scene):  # else it was chosen for a file that is still being opened
            compared, side_name = results.report, ""
            if comparison and picture.suits(comparison.scene):
                compared = results.compared_report(with_passes=self.top.with_passes.isChecked())
                side_name = "Without the passes" if results.settings.passes else comparison.names[1]
            self.top.show_scene(self._concealed(scene), picture, compared, side_name)
        baseline = scene.view.baseline if isinstance(scene.view, Request) else None
        has_passes = bool(results.settings.passes or (baseline and baseline.settings.passes))
        self.top.show_comparison(comparison, is_pinned=bool(baseline and baseline.is_pinned), has_passes=has_passes)

    @property
    def followers(self) -> tuple[AssemblyView, ProofView]:
        """The views that need only the settings, since they work in processes of their own."""
        return self.below.assembly, self.proof

    def forget(self) -> None:
        """Makes all results so far count as out of date, even for equal settings, because the code may have changed."""
        for follower in self.followers:
            follower.forget()
        for veil in (self.sweep.veil, *self._page_veils.values()):
            veil.forget()
        self._forget_picks()
        self.forgot.emit()

    def stop(self) -> None:
        """Ends the processes that the views have started."""
        for runner in (self.sweep.runner, *(follower.runner for follower in self.followers)):
            runner.stop()

    # Tabs

    @property
    def page(self) -> Page[Figure]:
        """The chosen picture's page."""
        return self.pages[self._chosen]

    @property
    def picture_source(self) -> PictureSource:
        """The function that computes the chosen picture."""
        return PICTURES[self._chosen].source

    @property
    def view_name(self) -> str:
        """The front tab's name: a key of `PICTURES`, or sweep or proof."""
        return self.pictures.front

    @property
    def figure(self) -> Figure:
        """The figure of the present state."""
        return self.figures[-1]

    @property
    def figures(self) -> list[Figure]:
        """The figures that an export saves, from left to right."""
        return [self.sweep.figure] if self.view_name == "sweep" else self.pairs[self._chosen].figures

    @property
    def is_figure_out_of_date(self) -> bool:
        veil = self.sweep.veil if self.view_name == "sweep" else self._page_veils[self._chosen]
        return bool(self.veil.reason or veil.reason or self.sketch)

    def turn_to(self, name: str) -> None:
        """Brings a tab to the front, as a click on it would."""
        self.pictures.turn_to(name)

    def choose_view(self, name: str) -> None:
        """Brings a tab to the front without sending an edit, ahead of a request that has its picture already.

        A project may name a view that is no tab, and then gets the chosen picture.
        """
        with QSignalBlocker(self):
            self.turn_to(name if name in (*PICTURES, "sweep", "proof") else self._chosen)

    def replace_picture(self, name: str, *, to_front: bool) -> None:
        """Chooses another picture without sending an edit. Sweep or Proof stays in front unless `to_front`."""
        if to_front or self.view_name in self.pages:
            with QSignalBlocker(self.pictures):
                self.turn_to(name)
        self._chosen = name

    def _show_tabs_for(self, scene: Scene | None) -> None:
        self.pictures.offer([*(name for name, picture in PICTURES.items() if picture.suits(scene)), "sweep", "proof"])

    def _follow_tab(self) -> None:
        self.picture_used.emit()
        if self.view_name in self.pages and self.view_name != self._chosen:
            self._chosen = self.view_name
            self.view_edited.emit("picture", self.picture_source)
        self._highlight_page()
        self._show_headline()

    # The selection

    def select(self, selection: Selection) -> None:
        """Picks these accesses in every view. Picking what is picked already clears it."""
        old = self.selection
        self.selection = NOTHING if selection == old else selection
        if self.selection != old:
            self._highlight_page()
            self.below.show_picked(self.selection)
            self._say_picked()

    def _clear_selection(self) -> None:
        self.select(NOTHING)

    def _forget_picks(self) -> None:
        self._clear_selection()
        self._selected_code = None
        self._filled_pages.clear()

    def _highlight_page(self) -> None:
        if self._chosen in self._filled_pages:
            self.page.highlight(self.selection)

    def _say_picked(self) -> None:
        self.picked_bar.say(in_words(self.results.report, self.selection) if self.results and self.selection else "")

    # Sharing the room

    def set_picture_alone(self, is_alone: bool) -> None:
        """Gives the picture the room of the code and the tables, or gives that back."""
        if is_alone == self.below.isHidden():
            return
        earlier_state = self._state_to_return_to
        self._state_to_return_to = self.splitter_state() if is_alone else None
        self.below.setVisible(not is_alone)
        self.picked_bar.set_hinting(not is_alone)
        if earlier_state:
            self.restore_splitter(earlier_state)

    def splitter_state(self) -> bytes:
        """Returns the splitter's position; while the picture is alone, the one that will come back afterwards."""
        return self._state_to_return_to or bytes(self._splitter.saveState().data())

    def restore_splitter(self, state: bytes) -> None:
        """Restores what `splitter_state` returned. Any other bytes change nothing."""
        if self._state_to_return_to:
            self._state_to_return_to = state
        self._splitter.restoreState(QByteArray(state))

    def find(self) -> None:  # type: ignore[override]
        """Opens the search bar of the code in front."""
        if self.below.isVisible():
            self.below.open_search()
