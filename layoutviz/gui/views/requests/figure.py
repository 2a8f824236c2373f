"""What the pictures of banks and of sectors share: one request with its lanes as rows, over all requests in turn."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal

from layoutviz.engine.numpy_helpers import Ints, run_heads
from layoutviz.gui.drawing.canvas import (
    EXCESS,
    NEEDED,
    RIGHT,
    TEXT_HEIGHT,
    UNUSED,
    Brushes,
)
from layoutviz.gui.drawing.key import Key
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.drawing.sides import TITLE_HEIGHT, Heading, SidePanel, SidesFigure, Spot
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.study.views.requests.log import worst_of_bins
from layoutviz.study.views.requests.picture import Pick, RequestPair, RequestSide, ShownRequest
from layoutviz.study.views.viewpoint import Scene
from layoutviz.units import counted

# In pixels:
_MARGIN, _RIGHT_MARGIN = 68, 22
_BARS, _STRIP = 40, 28  # in a panel of the usual height
_USUAL_HEIGHT, _LOWEST_WITH_STRIP = 400, 250
_LEAST_BIN_PIXELS = 2


def _coordinates(triple: tuple[int, int, int]) -> str:
    return f"({', '.join(map(str, triple))})"


def bar_height(count: float, most: float) -> float:
    """Returns a bar's height from 0 to 1. It is logarithmic, so that 1 and 2 stay apart beside 32."""
    return float(np.log1p(count) / np.log1p(max(most, 2)))


class RequestPanel(SidePanel):
    """Draws one side: the `grid` of lanes, `bars` under its columns, and a `strip` with all requests over time."""

    unit: str  # what a request's cost is counted in
    key_entries: tuple[str, ...]
    key_notes: tuple[str, ...]

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.pair: RequestPair
        self.side: RequestSide | None = None
        self.compared: Sequence[RequestSide] = ()  # all the sides on the screen, which share each scale

    @property
    def compared_requests(self) -> list[ShownRequest]:
        return [side.request for side in self.compared if side.request]

    @property
    def has_strip(self) -> bool:
        """Whether the strip is drawn. In a low panel it gives way to the lanes."""
        return bool(self.side and self.side.timeline.total and self.rect().height() >= _LOWEST_WITH_STRIP)

    @property
    def _share(self) -> float:
        """The factor by which the bars and the strip follow the panel's height."""
        return float(min(max(self.rect().height() / _USUAL_HEIGHT, 0.7), 2))

    @property
    def strip(self) -> QRectF:
        whole, height = self.rect(), round(_STRIP * self._share)
        top = whole.height() - height - TEXT_HEIGHT - 2
        return QRectF(_MARGIN, top, max(whole.width() - _MARGIN - _RIGHT_MARGIN, 1), height)

    @property
    def bars(self) -> QRectF:
        floor = self.strip.top() - 6 if self.has_strip else self.rect().height()
        height = round(_BARS * max(self._share, 0.9))
        return QRectF(_MARGIN, floor - height - TEXT_HEIGHT - 6, self.strip.width(), height)

    @property
    def grid(self) -> QRectF:
        return QRectF(_MARGIN, TITLE_HEIGHT, self.strip.width(), max(self.bars.top() - TITLE_HEIGHT - 6, 1))

    def count_text(self, count: int) -> str:
        """Spells a count for an axis, unless a lesson hides it."""
        return "?" if self.hides_figures else f"{count:,}"

    def row(self, lane: int) -> QRectF:
        grid = self.grid
        height = grid.height() / self.pair.gpu.lanes
        return QRectF(grid.left(), grid.top() + lane * height, grid.width(), height)

    def verdicts(self, request: ShownRequest) -> tuple[str, ...]:
        """Returns wordings of what the request costs, the longest first."""
        raise NotImplementedError

    def draw_request(self, brushes: Brushes, request: ShownRequest) -> None:
        raise NotImplementedError

    def describe_cell(self, request: ShownRequest, lane: int, x: float) -> str:
        raise NotImplementedError

    def describe_column(self, request: ShownRequest, x: float) -> str:
        raise NotImplementedError

    def heading(self) -> Heading:
        if not (self.side and (request := self.side.request)):
            return Heading()
        group = f"{self.pair.words.group} {_coordinates(request.group)}"
        details = f"{request.label}, warp {request.warp} of {group}", f"{request.label}, warp {request.warp}"
        if self.hides_figures:
            return Heading(("One request of one warp",), details)
        return Heading(self.verdicts(request), details, WORSE if request.units > request.ideal else BETTER)

    def draw_body(self, brushes: Brushes) -> None:
        if not self.side:
            return
        if request := self.side.request:
            self.draw_request(brushes, request)
            self._draw_lanes(brushes, request)
        else:
            brushes.sentence(QRectF(0, self.grid.top(), self.rect().width(), self.grid.height()), self.side.absence)
        if self.has_strip:
            self._draw_strip(brushes, self.side)

    def _draw_lanes(self, brushes: Brushes, request: ShownRequest) -> None:
        grid, count = self.grid, self.pair.gpu.lanes
        for lane in set(range(count)) - set(request.lanes):
            brushes.fill(self.row(lane), UNUSED)
        steps = 4 if grid.height() >= 5 * TEXT_HEIGHT else 1
        for lane in {*range(0, count, max(count // steps, 1)), count - 1}:
            brushes.left_of(grid, self.row(lane).center().y(), str(lane))
        brushes.left_of(grid.translated(-22, 0), grid.center().y(), "lane", INK)
        brushes.frame(grid)

    def _shown_bins(self, side: RequestSide) -> Ints:
        """Returns, for each bar of the strip, the worst of the timeline's bins that share it."""
        timeline = side.timeline
        count = len(timeline.units)
        bars = np.arange(count) * min(max(int(self.strip.width() / _LEAST_BIN_PIXELS), 1), count) // count
        return worst_of_bins(bars, timeline.units, timeline.ideal)

    def _draw_strip(self, brushes: Brushes, side: RequestSide) -> None:
        strip, timeline = self.strip, side.timeline
        shown = self._shown_bins(side)
        most = max(int(other.timeline.units.max(initial=2)) for other in self.compared)
        edges = np.linspace(strip.left(), strip.right(), len(shown) + 1).round().tolist()
        for counts, colour in ((timeline.units, EXCESS), (timeline.ideal, NEEDED)):
            bars = counts[shown]
            for first, end in pairwise([*np.flatnonzero(run_heads(bars)).tolist(), len(bars)]):  # equal bars as one
                height = strip.height() * bar_height(bars[first], most)
                brushes.fill(QRectF(edges[first], strip.bottom() - height, edges[end] - edges[first], height), colour)
        brushes.frame(strip, UNUSED)
        brushes.left_of(strip, strip.top() + 2, self.count_text(most))
        brushes.left_of(strip, strip.bottom() - 3, "over time", INK)
        below = QRectF(strip.left(), strip.bottom() + 2, strip.width(), TEXT_HEIGHT)
        whole = f"{timeline.total:,} {'sampled' if self.pair.is_sampled else 'in all'}"
        meaning = f"{self.unit}s of each request in turn"
        wordings = [meaning] if self.hides_figures else [f"{meaning}, {whole}", meaning]
        brushes.fitting_text(below, wordings, colour=FAINT_INK, side=RIGHT)
        if side.request:
            x = strip.left() + strip.width() * (side.request.position + 0.5) / timeline.total
            brushes.down(strip.adjusted(0, -3, 0, 1), x, INK, 2)
            for half in (1, 2, 3, 4):
                brushes.line(QPointF(x - half, strip.top() - 1 - half), QPointF(x + half, strip.top() - 1 - half))

    def bin_at(self, point: QPointF) -> int | None:
        if not (self.side and self.has_strip and self.strip.contains(point)):
            return None
        shown = self._shown_bins(self.side)
        return int(shown[min(int((point.x() - self.strip.left()) / self.strip.width() * len(shown)), len(shown) - 1)])

    def spot(self, point: QPointF) -> Spot | None:
        if not self.side:
            return None
        timeline, request = self.side.timeline, self.side.request
        if (number := self.bin_at(point)) is not None:
            text = f"request {timeline.position[number]:,} of the run"
            if not self.hides_figures:
                text += f": {counted(int(timeline.units[number]), self.unit)} where {timeline.ideal[number]:,} would do"
            return Spot(f"{text}; a click shows it")
        if request and self.bars.contains(point) and not self.hides_figures:
            return Spot(self.describe_column(request, point.x()))
        if not (request and self.grid.contains(point)):
            return None
        lane = min(int((point.y() - self.grid.top()) / self.row(0).height()), self.pair.gpu.lanes - 1)
        if not (active := request.lanes.get(lane)):
            return Spot(f"lane {lane}: idle")
        who = f"lane {lane}, {self.pair.words.item} {_coordinates(active.item)}"
        return Spot(f"{who}: {active.element}, {self.describe_cell(request, lane, point.x())}")


class RequestFigure(SidesFigure[RequestPanel]):
    """Shows one request, before the passes or after them or both. A click on a timeline asks for another."""

    request_picked = Signal(object)
    lanes_clicked = Signal()

    def __init__(self, panel_type: type[RequestPanel]) -> None:
        super().__init__(panel_type, Key(one_line_from=1100))

    def show_request(self, scene: Scene, compared: Sequence[RequestSide]) -> None:
        self.show_sides(scene.side_names, hides_figures=scene.hides_figures)
        for side, panel in self.shown.items():
            panel.pair, panel.side, panel.compared = scene.data, scene.side_data[side], compared
        if any(side.request for side in scene.side_data.values()):
            self.key.show_entries(self.first_panel.key_entries, self.first_panel.key_notes)
        else:
            self.key.show_entries([])

    def on_click(self, position: QPointF) -> None:
        for name, panel in self.shown.items():
            side, point = panel.side, panel.mapFromScene(position)
            if side and (number := panel.bin_at(point)) is not None:
                self.request_picked.emit(Pick(position=int(side.timeline.position[number]), is_after=name == "after"))
            elif side and side.request and panel.grid.contains(point):
                self.lanes_clicked.emit()
