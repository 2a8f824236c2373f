"""Lanes × sectors for one request to global memory."""

from __future__ import annotations

from itertools import groupby, pairwise

from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.canvas import (
    CENTRE,
    EXCESS,
    NEEDED,
    PALE_EXCESS,
    PALE_NEEDED,
    TEXT_HEIGHT,
    UNUSED,
    Brushes,
    key_text,
)
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.views.requests.panel import RequestPanel
from layoutviz.study.views.requests.request_cells import Sector
from layoutviz.study.views.requests.request_views import ShownRequest
from layoutviz.units import counted

SECTORS_KEY = key_text(
    [(NEEDED, "bytes used"), (EXCESS, "moved but not used"), (UNUSED, "inactive lane")],
    "⋮ sectors left out &nbsp; └┘ one cache line &nbsp; The strip is logarithmic; orange there is above the ideal.",
)
_GAP = 0.4  # in sectors, however many are left out
_FEWEST_COLUMNS = 8  # so that a request of few sectors looks small


class SectorsPanel(RequestPanel):
    unit = "sector"

    def verdict(self, request: ShownRequest) -> str:
        share = request.bytes / (request.units * self.pair.gpu.sector)
        ideal = f" (ideal {request.ideal})" * (request.units > request.ideal)
        return f"{counted(request.units, self.unit)}{ideal}, {share:.0%} of the bytes used"

    def _starts(self, request: ShownRequest) -> list[float]:
        starts = [0.0]
        for one, following in pairwise(request.sectors):
            starts.append(starts[-1] + 1 + _GAP * (following.address - one.address > self.pair.gpu.sector))
        return starts

    def columns(self, request: ShownRequest) -> list[tuple[Sector, QRectF]]:
        grid = self.grid
        width = grid.width() / max(_FEWEST_COLUMNS, *(self._starts(own)[-1] + 1 for own in self.both))
        return [
            (sector, QRectF(grid.left() + start * width, grid.top(), width, grid.height()))
            for sector, start in zip(request.sectors, self._starts(request), strict=True)
        ]

    def draw_request(self, brushes: Brushes, request: ShownRequest) -> None:
        size, bars, columns = self.pair.gpu.sector, self.bars, self.columns(request)
        for sector, column in columns:
            brushes.fill(column, PALE_NEEDED if sector.used == size else PALE_EXCESS)
            bar = QRectF(column.left(), bars.top(), column.width() - (column.width() > 4), bars.height())
            brushes.fill(bar, EXCESS)
            brushes.fill(bar.adjusted(0, bar.height() * (1 - sector.used / size), 0, 0), NEEDED)
            if column.width() > 36:
                brushes.text(bar, f"{sector.used / size:.0%}", CENTRE, "white", bold=11)
            if column.width() > 8:
                brushes.down(column, column.left(), "white")
        for sector, column in columns:
            for cell in sector.cells:
                row, left = self.row(cell.lane), column.left() + column.width() * (cell.address - sector.address) / size
                brushes.fill(QRectF(left, row.top(), max(column.width() * cell.size / size, 2.5), row.height()), NEEDED)
        for (_, one), (_, following) in pairwise(columns):
            if following.left() - one.right() > _GAP * one.width() / 2:
                middle = (one.right() + following.left()) / 2
                for dot in (-5, 0, 5):
                    for y in [bars.center().y(), *[one.center().y()] * (one.width() > 24)]:
                        brushes.fill(QRectF(middle - 1, y + dot - 1, 2, 2), FAINT_INK)
        self._draw_lines(brushes, columns)
        brushes.left_of(bars, bars.top() + 5, "100%")
        brushes.left_of(bars, bars.center().y() + 2, "used", INK)

    def _draw_lines(self, brushes: Brushes, columns: list[tuple[Sector, QRectF]]) -> None:
        bars, line, size, count = self.bars, self.pair.line, self.pair.gpu.sector, 0
        for _, run in groupby(columns, lambda pair: pair[0].address // line):
            own, y, count = list(run), bars.bottom() + 5, count + 1
            left, right = own[0][1].left() + 1, own[-1][1].right() - 2
            corners = [QPointF(left, y - 4), QPointF(left, y), QPointF(right, y), QPointF(right, y - 4)]
            for start, end in pairwise(corners):
                brushes.line(start, end)
            if own[0][1].width() > 24 and not own[0][0].address % line:
                brushes.down(self.grid, left - 1, FAINT_INK)
        below = QRectF(bars.left(), bars.bottom() + 6, bars.width(), TEXT_HEIGHT)
        brushes.text(
            below, f"sectors of {size} B by address, in {counted(count, 'line')} of {line} B", colour=FAINT_INK
        )

    def _describe_sector(self, request: ShownRequest, sector: Sector) -> str:
        number = f"sector {request.sectors.index(sector) + 1} of {request.units}"
        return f"{number}, at {sector.address:#x}: {sector.used} of its {self.pair.gpu.sector} B are used"

    def _nearest(self, request: ShownRequest, x: float) -> list[Sector]:
        return [sector for sector, _ in sorted(self.columns(request), key=lambda pair: abs(pair[1].center().x() - x))]

    def describe_cell(self, request: ShownRequest, lane: int, x: float) -> str:
        sector, cell = next((own, cell) for own in self._nearest(request, x) for cell in own.cells if cell.lane == lane)
        return f"{cell.size} B at {cell.address:#x}; {self._describe_sector(request, sector)}"

    def describe_column(self, request: ShownRequest, x: float) -> str:
        return self._describe_sector(request, self._nearest(request, x)[0])
