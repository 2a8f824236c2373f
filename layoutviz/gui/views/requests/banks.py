"""Draws one request to local memory: the bank that each lane asks, and how many words each bank must serve."""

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
)
from layoutviz.gui.drawing.key import key_entry
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.views.requests.figure import RequestPanel, bar_height
from layoutviz.study.views.requests.picture import ShownRequest
from layoutviz.units import counted

_LEAST_SCALE = 4  # words, so that a bar of one looks short


def _words_by_bank(request: ShownRequest) -> dict[int, int]:
    """Returns how many words each bank serves, in the phase that asks most of it."""
    return {cell.bank: cell.rivals for cell in sorted(request.words, key=lambda cell: cell.rivals)}


class BanksPanel(RequestPanel):
    """Has a column for each bank, and bars for the words that each must serve."""

    unit = "wavefront"
    key_entries = (
        key_entry(NEEDED, "alone in its bank"),
        key_entry(EXCESS, "conflict: waits its turn"),
        key_entry(SHARED, "lanes share one word"),
        key_entry(UNUSED, "idle lane"),
    )
    key_notes = "A wavefront is one turn of the banks.", "A lane is one thread of the warp.", "Bars are logarithmic."

    def verdicts(self, request: ShownRequest) -> tuple[str, ...]:
        conflict = f"{request.degree}-way conflict" if request.units > request.ideal else "no conflict"
        phases, cost = len({cell.phase for cell in request.words}), counted(request.units, self.unit)
        return f"{conflict}: {cost}" + (f" in {phases} phases" if phases > 1 else ""), f"{conflict}: {cost}", conflict

    def column(self, area: QRectF, bank: int) -> QRectF:
        width = area.width() / self.pair.gpu.banks.count
        return QRectF(area.left() + bank * width, area.top(), width, area.height())

    def draw_request(self, brushes: Brushes, request: ShownRequest) -> None:
        loads, has_conflict = _words_by_bank(request), request.units > request.ideal
        for bank in range(self.pair.gpu.banks.count):
            is_hot = has_conflict and loads.get(bank, 0) > 1
            stripe = "#f4f6f8" if bank % 2 else "white"
            brushes.fill(self.column(self.grid, bank), PALE_EXCESS if is_hot else stripe)
        for cell in request.words:
            area = self.column(self.row(cell.lane), cell.bank).adjusted(0.5, 0, -0.5, 0)
            area.setHeight(area.height() - 1 if area.height() > 5 else area.height())
            is_hot = has_conflict and cell.rivals > 1
            usual = SHARED if cell.is_broadcast else NEEDED
            brushes.fill(area, EXCESS if is_hot else usual)
            if is_hot and cell.is_broadcast:
                brushes.fill(area.adjusted(area.width() / 3, 0, -area.width() / 3, 0), SHARED)
        self._draw_phases(brushes, request)
        self._draw_bars(brushes, loads, has_conflict)

    def _draw_phases(self, brushes: Brushes, request: ShownRequest) -> None:
        """Numbers each run of lanes by its phase; by its first, if its access takes several instructions."""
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
        bars, count = self.bars, self.pair.gpu.banks.count
        most = max(_LEAST_SCALE, *(other.degree for other in self.compared_requests))

        def level(words: int) -> float:
            return bars.bottom() - bars.height() * bar_height(words, most)

        for bank, words in loads.items():
            bar = self.column(bars, bank).adjusted(1, 0, -1, 0)
            bar.setTop(level(words))
            brushes.fill(bar, EXCESS if has_conflict else NEEDED)
            bar.setTop(level(1))  # a bank's first word is always needed
            brushes.fill(bar, NEEDED)
        brushes.across(bars, bars.bottom(), FAINT_INK)
        brushes.across(bars, level(1), dashed=True)
        brushes.left_of(bars, level(1), "1")
        brushes.left_of(bars, bars.top() + 5, self.count_text(most))
        brushes.left_of(bars.translated(-22, 0), bars.center().y(), "words", INK)
        brushes.left_of(bars, bars.bottom() + 1 + TEXT_HEIGHT / 2, "bank", INK)
        for bank in {*range(0, count, max(count // 8, 1)), count - 1}:
            brushes.under(bars, self.column(bars, bank).center().x(), str(bank))

    def _bank_at(self, x: float) -> int:
        count = self.pair.gpu.banks.count
        return min(int((x - self.grid.left()) / self.grid.width() * count), count - 1)

    def describe_cell(self, request: ShownRequest, lane: int, x: float) -> str:
        cells = (cell for cell in request.words if cell.lane == lane)
        if not (cell := min(cells, key=lambda cell: abs(cell.bank - self._bank_at(x)), default=None)):
            return "not drawn: the request is too long"
        if self.hides_figures:
            return f"address {cell.address:#x}, bank {cell.bank}"
        phase = f", phase {cell.phase + 1}" if any(other.phase for other in request.words) else ""
        turn = f"wavefront {cell.wavefront + 1} of {request.units}{phase}" + (
            ", broadcast" if cell.is_broadcast else ""
        )
        return f"address {cell.address:#x}, bank {cell.bank}, {turn}"

    def describe_column(self, request: ShownRequest, x: float) -> str:
        bank = self._bank_at(x)
        return f"bank {bank}: {counted(_words_by_bank(request).get(bank, 0), 'word')} to serve in one phase"
