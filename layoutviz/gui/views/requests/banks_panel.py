"""Lanes × banks for one request to local memory."""

from __future__ import annotations

from itertools import groupby

from PySide6.QtCore import QRectF

from layoutviz.gui.drawing.canvas import (
    CENTRE,
    EXCESS,
    NEEDED,
    PALE_EXCESS,
    SHARED,
    TEXT_HEIGHT,
    UNUSED,
    Brushes,
    key_text,
)
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.views.requests.panel import RequestPanel, height_of
from layoutviz.study.views.requests.request_views import ShownRequest
from layoutviz.units import counted

BANKS_KEY = key_text(
    [(NEEDED, "alone in its bank"), (EXCESS, "conflict"), (SHARED, "broadcast of one word"), (UNUSED, "inactive lane")],
    "Bars and strip are logarithmic; orange there is above the ideal.",
)


def _words_by_bank(request: ShownRequest) -> dict[int, int]:
    """In the phase that asks most of each."""
    return {cell.bank: cell.rivals for cell in sorted(request.words, key=lambda cell: cell.rivals)}


class BanksPanel(RequestPanel):
    unit = "wavefront"

    def verdict(self, request: ShownRequest) -> str:
        conflict = f"{request.degree}-way conflict" if request.units > request.ideal else "no conflict"
        phases = len({cell.phase for cell in request.words})
        return f"{conflict}: {counted(request.units, self.unit)}" + f" in {phases} phases" * (phases > 1)

    def column(self, area: QRectF, bank: int) -> QRectF:
        width = area.width() / self.pair.gpu.banks.count
        return QRectF(area.left() + bank * width, area.top(), width, area.height())

    def draw_request(self, brushes: Brushes, request: ShownRequest) -> None:
        grid, loads, has_conflict = self.grid, _words_by_bank(request), request.units > request.ideal
        for bank in range(self.pair.gpu.banks.count):
            is_hot = has_conflict and loads.get(bank, 0) > 1
            brushes.fill(self.column(grid, bank), PALE_EXCESS if is_hot else "#f4f6f8" if bank % 2 else "white")
        for cell in request.words:
            area = self.column(self.row(cell.lane), cell.bank).adjusted(0.5, 0, -0.5, 0)
            area.setHeight(area.height() - (area.height() > 5))
            is_hot = has_conflict and cell.rivals > 1
            brushes.fill(area, EXCESS if is_hot else SHARED if cell.is_broadcast else NEEDED)
            if is_hot and cell.is_broadcast:
                brushes.fill(area.adjusted(area.width() / 3, 0, -area.width() / 3, 0), SHARED)
        self._draw_phases(brushes, request)
        self._draw_bars(brushes, loads, has_conflict)

    def _draw_phases(self, brushes: Brushes, request: ShownRequest) -> None:
        """Each run of lanes gets the number of its phase; of its first, if its access takes several instructions."""
        first = {cell.lane: cell.phase for cell in reversed(request.words)}
        if len(set(first.values())) < 2:
            return
        grid = self.grid
        brushes.text(QRectF(grid.right() - 20, grid.top() - TEXT_HEIGHT - 1, 42, TEXT_HEIGHT), "phase", CENTRE)
        for phase, run in groupby(sorted(first), first.__getitem__):
            lanes = list(run)
            top, bottom = self.row(lanes[0]).top(), self.row(lanes[-1]).bottom()
            tab = QRectF(grid.right() + 2, top, 18, bottom - top - 1)
            brushes.fill(tab, UNUSED if phase % 2 else "#eef0f3")
            brushes.across(grid, top, FAINT_INK, dashed=True)
            if tab.height() >= 8:
                brushes.text(tab, str(phase + 1), CENTRE)

    def _draw_bars(self, brushes: Brushes, loads: dict[int, int], has_conflict: bool) -> None:
        bars, count, most = self.bars, self.pair.gpu.banks.count, max(2, *(own.degree for own in self.both))

        def level(words: int) -> float:
            return bars.bottom() - bars.height() * height_of(words, most)

        for bank, words in loads.items():
            for height, colour in ((words, EXCESS if has_conflict else NEEDED), (1, NEEDED)):
                bar = self.column(bars, bank).adjusted(1, 0, -1, 0)
                bar.setTop(level(height))
                brushes.fill(bar, colour)
        brushes.across(bars, bars.bottom(), FAINT_INK)
        brushes.across(bars, level(1), dashed=True)
        brushes.left_of(bars, level(1), "1")
        brushes.left_of(bars, bars.top() + 5, str(most))
        brushes.left_of(bars.translated(-22, 0), bars.center().y(), "words", INK)
        brushes.left_of(bars, bars.bottom() + 1 + TEXT_HEIGHT / 2, "bank", INK)
        for bank in {*range(0, count, max(count // 8, 1)), count - 1}:
            brushes.under(bars, self.column(bars, bank).center().x(), str(bank))

    def _bank_at(self, x: float) -> int:
        count = self.pair.gpu.banks.count
        return min(int((x - self.grid.left()) / self.grid.width() * count), count - 1)

    def describe_cell(self, request: ShownRequest, lane: int, x: float) -> str:
        own = (cell for cell in request.words if cell.lane == lane)
        if not (cell := min(own, key=lambda cell: abs(cell.bank - self._bank_at(x)), default=None)):
            return "not drawn: the request is too long"
        phase = f", phase {cell.phase + 1}" * any(other.phase for other in request.words)
        turn = f"wavefront {cell.wavefront + 1} of {request.units}{phase}" + ", broadcast" * cell.is_broadcast
        return f"address {cell.address:#x}, bank {cell.bank}, {turn}"

    def describe_column(self, request: ShownRequest, x: float) -> str:
        bank = self._bank_at(x)
        return f"bank {bank}: {counted(_words_by_bank(request).get(bank, 0), 'word')} to serve in one phase"
