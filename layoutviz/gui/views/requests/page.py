"""The pages that show one request, before and after the passes."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from layoutviz.gui.views.controls import AccessChooser
from layoutviz.gui.views.page import LARGEST_INT, Page, Rows, all_side_data
from layoutviz.gui.views.requests.banks import BanksPanel
from layoutviz.gui.views.requests.figure import RequestFigure
from layoutviz.gui.views.requests.sectors import SectorsPanel
from layoutviz.gui.widgets.controls import digit_width
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.requests.picture import Pick, RequestPair, ShownRequest
from layoutviz.study.views.viewpoint import Scene


class _RequestPage(Page[RequestFigure]):
    """Lets the user choose an access and one of its requests. The choice goes into the viewpoint's `field`."""

    headings: tuple[str, ...]

    def __init__(self, figure: RequestFigure, field: str) -> None:
        super().__init__(figure)
        self.accesses = AccessChooser(self, 22, "The access that is furthest above its ideal comes first")
        self.chooser, self.number = self.accesses.box, QSpinBox()
        self.number.setToolTip("Steps through this access's requests, in the order of the run")
        self.number.setKeyboardTracking(False)
        self.number.setFixedWidth(12 * digit_width(self))  # else it would follow the number of requests
        self.add_control("request", self.number)
        self.accesses.wanted.connect(lambda access: self.edited.emit(field, Pick(access)))
        figure.lanes_clicked.connect(self.accesses.pick_shown)
        self.number.valueChanged.connect(
            lambda number: self.edited.emit(field, Pick(self.chooser.currentData(), number))
        )
        figure.request_picked.connect(lambda pick: self.edited.emit(field, pick))

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        pair: RequestPair = scene.data
        self.figure.show_request(scene, all_side_data(compared))
        self.accesses.show_choices(pair.choices, pair.access)
        with QSignalBlocker(self.number):
            self.number.setEnabled(pair.request_count > 0)
            self.number.setRange(0, min(max(pair.request_count - 1, 0), LARGEST_INT))
            self.number.setValue(min(pair.request, LARGEST_INT))

    def highlight(self, selection: Selection) -> None:
        self.accesses.follow(selection)

    def table(self, scene: Scene) -> Rows:
        """Returns the shown request, lane by lane."""
        rows: Rows = [["side", "access", "lane", "element", "address", *self.headings]]
        for name, side in scene.side_data.items():
            if request := side.request:
                rows += [
                    [name, request.label, lane, request.lanes[lane].element, f"{address:#x}", *figures]
                    for lane, address, *figures in self.cells(request)
                ]
        return rows

    def cells(self, request: ShownRequest) -> list[tuple[int, ...]]:
        """Returns rows of a lane, an address, and a figure for each of `headings`."""
        raise NotImplementedError


class BanksPage(_RequestPage):
    """Shows a request to local memory."""

    headings = "bank", "phase", "wavefront"

    def __init__(self) -> None:
        super().__init__(RequestFigure(BanksPanel), "local_pick")

    def cells(self, request: ShownRequest) -> list[tuple[int, ...]]:
        return [(cell.lane, cell.address, cell.bank, cell.phase + 1, cell.wavefront + 1) for cell in request.words]


class SectorsPage(_RequestPage):
    """Shows a request to global memory."""

    headings = "bytes", "sector", "bytes used of the sector"

    def __init__(self) -> None:
        super().__init__(RequestFigure(SectorsPanel), "global_pick")

    def cells(self, request: ShownRequest) -> list[tuple[int, ...]]:
        sectors = enumerate(request.sectors, 1)
        return [
            (cell.lane, cell.address, cell.size, number, sector.used)
            for number, sector in sectors
            for cell in sector.cells
        ]
