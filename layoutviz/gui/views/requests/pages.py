"""The pages that show one request, before and after."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QPointF, QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox

from layoutviz.gui.drawing.plotting import Caption, Figure
from layoutviz.gui.views.access_chooser import AccessChooser
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.views.requests.banks_panel import BANKS_KEY, BanksPanel
from layoutviz.gui.views.requests.panel import RequestPanel
from layoutviz.gui.views.requests.sectors_panel import SECTORS_KEY, SectorsPanel
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.pictures import Scene
from layoutviz.study.views.requests.request_views import Pick, RequestPair, ShownRequest

_LARGEST_INT = (1 << 31) - 1  # Qt's integers have 32 bits


class RequestFigure(Figure):
    picked = Signal(object)  # a request
    lanes_clicked = Signal()

    def __init__(self, panel: type[RequestPanel], key: str) -> None:
        super().__init__()
        self.panels, self.key = [panel("Before"), panel("After")], Caption()
        for column, own in enumerate(self.panels):
            self.ci.addItem(own, 0, column)
            self.ci.layout.setColumnStretchFactor(column, 1)
        self.ci.layout.setHorizontalSpacing(10)
        self.ci.layout.setRowStretchFactor(0, 1)
        self.ci.addItem(self.key, 1, 0, colspan=2)
        self.key.setText(key)
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)

    def show_pair(self, pair: RequestPair) -> None:
        for panel, side in zip(self.panels, (pair.before, pair.after), strict=True):
            panel.show_side(pair, side)
        self.key.setVisible(bool(pair.before.request or pair.after.request))

    def _hover(self, position: QPointF) -> None:
        self.hovered.emit("".join(panel.describe(panel.mapFromScene(position)) for panel in self.panels))

    def _click(self, event: Any) -> None:
        for panel in self.panels:
            if panel.side and (at := panel.bin_at(panel.mapFromScene(event.scenePos()))) is not None:
                self.picked.emit(Pick(position=int(panel.side.timeline.position[at]), is_after=panel is self.panels[1]))
            elif panel.side and panel.side.request and panel.grid.contains(panel.mapFromScene(event.scenePos())):
                self.lanes_clicked.emit()


class _RequestPage(Page[RequestFigure]):
    headings: tuple[str, ...]

    def __init__(self, figure: RequestFigure, field: str) -> None:
        super().__init__(figure)
        self.accesses = AccessChooser(self, 22, "The access that is furthest above its ideal comes first")
        self.chooser, self.number = self.accesses.box, QSpinBox()
        self.number.setToolTip("Steps through this access's requests, in the order of the run")
        self.number.setKeyboardTracking(False)
        self.add_control("request", self.number)
        self.add_control("", self.accesses.note)
        self.accesses.wanted.connect(lambda access: self.edited.emit(field, Pick(access)))
        figure.lanes_clicked.connect(self.accesses.pick_shown)
        self.number.valueChanged.connect(lambda at: self.edited.emit(field, Pick(self.chooser.currentData(), at)))
        figure.picked.connect(lambda pick: self.edited.emit(field, pick))

    def fill(self, scene: Scene) -> None:
        pair: RequestPair = scene.data
        self.figure.show_pair(pair)
        self.accesses.show_choices(pair.choices, pair.access)
        count = next((choice.requests for choice in pair.choices if choice.access == pair.access), 0)
        with QSignalBlocker(self.number):
            self.number.setEnabled(bool(count))
            self.number.setRange(0, min(max(count - 1, 0), _LARGEST_INT))
            self.number.setValue(min(pair.request, _LARGEST_INT))

    def highlight(self, selection: Selection) -> None:
        self.accesses.follow(selection)

    def table(self, scene: Scene) -> Rows:
        """The shown request, lane by lane."""
        pair: RequestPair = scene.data
        rows: Rows = [["side", "access", "lane", "element", "address", *self.headings]]
        for name, side in (("before", pair.before), ("after", pair.after)):
            if request := side.request:
                rows += [
                    [name, request.label, lane, request.lanes[lane].element, f"{address:#x}", *figures]
                    for lane, address, *figures in self.cells(request)
                ]
        return rows

    def cells(self, request: ShownRequest) -> list[tuple[int, ...]]:
        """A lane, an address, and a figure for each of `headings`."""
        raise NotImplementedError


class BanksPage(_RequestPage):
    headings = "bank", "phase", "wavefront"

    def __init__(self) -> None:
        super().__init__(RequestFigure(BanksPanel, BANKS_KEY), "local_pick")

    def cells(self, request: ShownRequest) -> list[tuple[int, ...]]:
        return [(own.lane, own.address, own.bank, own.phase + 1, own.wavefront + 1) for own in request.words]


class SectorsPage(_RequestPage):
    headings = "bytes", "sector", "bytes used of the sector"

    def __init__(self) -> None:
        super().__init__(RequestFigure(SectorsPanel, SECTORS_KEY), "global_pick")

    def cells(self, request: ShownRequest) -> list[tuple[int, ...]]:
        sectors = enumerate(request.sectors, 1)
        return [(own.lane, own.address, own.size, at, sector.used) for at, sector in sectors for own in sector.cells]
