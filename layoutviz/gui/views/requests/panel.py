"""One side of a picture of one request: its lanes as rows, bars under them, and all requests over time."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from layoutviz.engine.numpy_helpers import Ints, run_heads
from layoutviz.gui.drawing.canvas import CENTRE, EXCESS, NEEDED, RIGHT, TEXT_HEIGHT, UNUSED, Brushes, Canvas
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.study.views.requests.request_views import RequestPair, RequestSide, ShownRequest
from layoutviz.units import counted

_MARGIN, _RIGHT_MARGIN, _TITLE = 68, 22, 38
_BARS, _STRIP = 40, 28
_LEAST_BIN_PIXELS = 2


def coordinates(triple: tuple[int, int, int]) -> str:
    return f"({', '.join(map(str, triple))})"


def height_of(count: float, most: float) -> float:
    """From 0 to 1. Logarithmic, so that 1 and 2 stay apart beside 32."""
    return float(np.log1p(count) / np.log1p(max(most, 2)))


class RequestPanel(Canvas):
    unit = ""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.pair: RequestPair
        self.side: RequestSide | None = None

    def show_side(self, pair: RequestPair, side: RequestSide) -> None:
        self.pair, self.side = pair, side
        self.update()

    @property
    def both(self) -> list[ShownRequest]:
        """They share each scale."""
        return [side.request for side in (self.pair.before, self.pair.after) if side.request]

    @property
    def strip(self) -> QRectF:
        whole = self.rect()
        top = whole.height() - _STRIP - TEXT_HEIGHT - 2
        return QRectF(_MARGIN, top, max(whole.width() - _MARGIN - _RIGHT_MARGIN, 1), _STRIP)

    @property
    def bars(self) -> QRectF:
        return QRectF(_MARGIN, self.strip.top() - _BARS - TEXT_HEIGHT - 12, self.strip.width(), _BARS)

    @property
    def grid(self) -> QRectF:
        return QRectF(_MARGIN, _TITLE, self.strip.width(), max(self.bars.top() - _TITLE - 6, 1))

    def row(self, lane: int) -> QRectF:
        grid = self.grid
        height = grid.height() / self.pair.gpu.lanes
        return QRectF(grid.left(), grid.top() + lane * height, grid.width(), height)

    def verdict(self, request: ShownRequest) -> str:
        raise NotImplementedError

    def draw_request(self, brushes: Brushes, request: ShownRequest) -> None:
        raise NotImplementedError

    def describe_cell(self, request: ShownRequest, lane: int, x: float) -> str:
        raise NotImplementedError

    def describe_column(self, request: ShownRequest, x: float) -> str:
        raise NotImplementedError

    def draw(self, brushes: Brushes) -> None:
        if not self.side:
            return
        title, request = QRectF(4, 1, self.rect().width() - 8, 19), self.side.request
        title.setLeft(title.left() + brushes.text(title, self.name, bold=14) + 10)
        if request:
            brushes.text(
                title, self.verdict(request), colour=WORSE if request.units > request.ideal else BETTER, bold=14
            )
            where = f"{request.label}, warp {request.warp} of group {coordinates(request.group)}"
            brushes.text(QRectF(4, 20, self.rect().width() - 8, TEXT_HEIGHT), where, colour=FAINT_INK)
            self.draw_request(brushes, request)
            self._draw_lanes(brushes, request)
        else:
            brushes.text(self.grid, self.side.absence, CENTRE, FAINT_INK)
        if self.side.timeline.total:
            self._draw_strip(brushes, self.side)

    def _draw_lanes(self, brushes: Brushes, request: ShownRequest) -> None:
        grid, count = self.grid, self.pair.gpu.lanes
        for lane in set(range(count)) - set(request.lanes):
            brushes.fill(self.row(lane), UNUSED)
        for lane in {*range(0, count, max(count // 4, 1)), count - 1}:
            brushes.left_of(grid, self.row(lane).center().y(), str(lane))
        brushes.left_of(grid.translated(-22, 0), grid.center().y(), "lane", INK)
        brushes.frame(grid)

    def _shown_bins(self, side: RequestSide) -> Ints:
        """Of the bins that share a bar, the worst."""
        timeline = side.timeline
        count = len(timeline.units)
        bars = np.arange(count) * min(max(int(self.strip.width() / _LEAST_BIN_PIXELS), 1), count) // count
        worst: Ints = np.lexsort((-timeline.units, timeline.ideal - timeline.units, bars))[run_heads(bars)]
        return worst

    def _draw_strip(self, brushes: Brushes, side: RequestSide) -> None:
        strip, timeline, shown = self.strip, side.timeline, self._shown_bins(side)
        most = max(int(own.timeline.units.max(initial=2)) for own in (self.pair.before, self.pair.after))
        edges = np.linspace(strip.left(), strip.right(), len(shown) + 1).round().tolist()
        for counts, colour in ((timeline.units, EXCESS), (timeline.ideal, NEEDED)):
            own = counts[shown]
            for first, end in pairwise([*np.flatnonzero(run_heads(own)).tolist(), len(own)]):  # equal bars as one
                height = strip.height() * height_of(own[first], most)
                brushes.fill(QRectF(edges[first], strip.bottom() - height, edges[end] - edges[first], height), colour)
        brushes.frame(strip, UNUSED)
        brushes.left_of(strip, strip.top() + 4, f"{most:,}")
        brushes.left_of(strip, strip.bottom() - 5, "over time", INK)
        below = QRectF(strip.left(), strip.bottom() + 2, strip.width(), TEXT_HEIGHT)
        whole = f"{timeline.total:,} {'sampled' if self.pair.is_sampled else 'in all'}"
        brushes.text(below, f"{self.unit}s of each request in turn, {whole}", RIGHT, FAINT_INK)
        if side.request:
            x = strip.left() + strip.width() * (side.request.position + 0.5) / timeline.total
            brushes.down(strip.adjusted(0, -3, 0, 1), x, INK, 2)
            for half in (1, 2, 3, 4):
                brushes.line(QPointF(x - half, strip.top() - 1 - half), QPointF(x + half, strip.top() - 1 - half))

    def bin_at(self, point: QPointF) -> int | None:
        if not (self.side and self.side.timeline.total and self.strip.contains(point)):
            return None
        shown = self._shown_bins(self.side)
        return int(shown[min(int((point.x() - self.strip.left()) / self.strip.width() * len(shown)), len(shown) - 1)])

    def describe(self, point: QPointF) -> str:
        if not self.side:
            return ""
        timeline, request = self.side.timeline, self.side.request
        if (at := self.bin_at(point)) is not None:
            needs = f"{counted(int(timeline.units[at]), self.unit)} where {timeline.ideal[at]:,} would do"
            return f"{self.name}, request {timeline.position[at]:,} of the run: {needs}; a click shows it"
        if request and self.bars.contains(point):
            return f"{self.name}, {self.describe_column(request, point.x())}"
        if not (request and self.grid.contains(point)):
            return ""
        lane = min(int((point.y() - self.grid.top()) / self.row(0).height()), self.pair.gpu.lanes - 1)
        if not (own := request.lanes.get(lane)):
            return f"{self.name}, lane {lane}: inactive"
        who = f"lane {lane}, work-item {coordinates(own.item)}"
        return f"{self.name}, {who}: {own.element}, {self.describe_cell(request, lane, point.x())}"
