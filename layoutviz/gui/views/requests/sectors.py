"""Draws one request to global memory: the bytes that each lane asks for, in the sectors that are moved."""

from __future__ import annotations

from itertools import groupby, pairwise, product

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
)
from layoutviz.gui.drawing.key import key_entry
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.views.requests.figure import RequestPanel
from layoutviz.study.views.requests.picture import Sector, ShownRequest
from layoutviz.units import counted

# In sectors:
_GAP = 0.4  # however many are left out
_FEWEST_COLUMNS = 8  # so that a request of few sectors looks small


class SectorsPanel(RequestPanel):
    """Has a column for each sector that is moved, and bars for how much of each is used."""

    unit = "sector"
    key_entries = (
        key_entry(NEEDED, "bytes used"),
        key_entry(EXCESS, "fetched but not used"),
        key_entry("└┘", "one cache line"),
        key_entry("⋮", "a gap"),
        key_entry(UNUSED, "idle lane"),
    )
    key_notes = "Memory moves whole sectors.", "A lane is one thread of the warp.", "The strip is logarithmic."

    def verdicts(self, request: ShownRequest) -> tuple[str, ...]:
        share, cost = request.bytes / (request.units * self.pair.gpu.sector), counted(request.units, self.unit)
        ideal = f" (ideal {request.ideal})" if request.units > request.ideal else ""
        return f"{cost}{ideal}, {share:.0%} of the bytes used", f"{cost}{ideal}, {share:.0%} used", f"{cost}{ideal}"

    def _starts(self, request: ShownRequest) -> list[float]:
        """Returns where each sector's column starts, in widths of a column."""
        starts = [0.0]
        for one, following in pairwise(request.sectors):
            starts.append(starts[-1] + 1 + (_GAP if following.address - one.address > self.pair.gpu.sector else 0))
        return starts

    def columns(self, request: ShownRequest) -> list[tuple[Sector, QRectF]]:
        grid = self.grid
        width = grid.width() / max(_FEWEST_COLUMNS, *(self._starts(other)[-1] + 1 for other in self.compared_requests))
        return [
            (sector, QRectF(grid.left() + start * width, grid.top(), width, grid.height()))
            for sector, start in zip(request.sectors, self._starts(request), strict=True)
        ]

    def draw_request(self, brushes: Brushes, request: ShownRequest) -> None:
        size, bars = self.pair.gpu.sector, self.bars
        columns = self.columns(request)
        for sector, column in columns:
            brushes.fill(column, PALE_NEEDED if sector.used == size else PALE_EXCESS)
            bar = QRectF(column.left(), bars.top(), column.width() - (1 if column.width() > 4 else 0), bars.height())
            brushes.fill(bar, EXCESS)
            brushes.fill(bar.adjusted(0, bar.height() * (1 - sector.used / size), 0, 0), NEEDED)
            if column.width() > 36 and not self.hides_figures:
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
                areas = (bars, one) if one.width() > 24 else (bars,)
                for dot, area in product((-5, 0, 5), areas):
                    brushes.fill(QRectF(middle - 1, area.center().y() + dot - 1, 2, 2), FAINT_INK)
        self._draw_lines(brushes, columns)
        brushes.left_of(bars, bars.top() + 4, "100%")
        brushes.left_of(bars, bars.center().y() + 4, "used", INK)

    def _draw_lines(self, brushes: Brushes, columns: list[tuple[Sector, QRectF]]) -> None:
        """Draws a bracket under the sectors of each cache line."""
        line, size = self.pair.line, self.pair.gpu.sector
        bars, y = self.bars, self.bars.bottom() + 5
        lines = [list(run) for _, run in groupby(columns, lambda pair: pair[0].address // line)]
        for in_line in lines:
            (sector, first), (_, last) = in_line[0], in_line[-1]
            left, right = first.left() + 1, last.right() - 2
            corners = [QPointF(left, y - 4), QPointF(left, y), QPointF(right, y), QPointF(right, y - 4)]
            for start, end in pairwise(corners):
                brushes.line(start, end)
            if first.width() > 24 and not sector.address % line:
                brushes.down(self.grid, left - 1, FAINT_INK)
        below = QRectF(bars.left(), bars.bottom() + 6, bars.width(), TEXT_HEIGHT)
        meaning = f"sectors of {size} B by address"
        with_lines = f"{meaning}, in {counted(len(lines), 'line')} of {line} B"
        brushes.fitting_text(below, [meaning] if self.hides_figures else [with_lines, meaning], colour=FAINT_INK)

    def _describe_sector(self, request: ShownRequest, sector: Sector) -> str:
        if self.hides_figures:
            return f"the sector at {sector.address:#x}"
        number = f"sector {request.sectors.index(sector) + 1} of {request.units}"
        return f"{number}, at {sector.address:#x}: {sector.used} of its {self.pair.gpu.sector} B are used"

    def _nearest(self, request: ShownRequest, x: float) -> list[Sector]:
        return [sector for sector, _ in sorted(self.columns(request), key=lambda pair: abs(pair[1].center().x() - x))]

    def describe_cell(self, request: ShownRequest, lane: int, x: float) -> str:
        sector, cell = next(
            (near, cell) for near in self._nearest(request, x) for cell in near.cells if cell.lane == lane
        )
        return f"{cell.size} B at {cell.address:#x}; {self._describe_sector(request, sector)}"

    def describe_column(self, request: ShownRequest, x: float) -> str:
        return self._describe_sector(request, self._nearest(request, x)[0])
