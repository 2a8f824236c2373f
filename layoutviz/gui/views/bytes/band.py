"""A stretch of bytes as a band: coloured by their use, and divided into fields."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF

from layoutviz.engine.numpy_helpers import run_heads
from layoutviz.gui.drawing.canvas import UNUSED, Brushes
from layoutviz.gui.drawing.plotting import INK
from layoutviz.ir.records import Piece
from layoutviz.study.accesses.selection import Selection, SiteBits
from layoutviz.study.views.bytes.byte_usage import Usage

READ, WRITTEN, BOTH, NOT_FETCHED = "#7cc0ec", "#f2b03c", "#52c9a2", "#ffffff"
HATCH = "#8c959f"
FINEST_PIXELS = 14  # narrower members are drawn as one, which has room for a name
_BY_USE = UNUSED, READ, WRITTEN, BOTH
_LEAST_USED_PIXELS, _LEAST_NAME_PIXELS = 2, 9


@dataclass(frozen=True)
class Band:
    area: QRectF
    low: float  # the bytes at its two ends
    high: float

    @property
    def scale(self) -> float:
        return self.area.width() / (self.high - self.low)

    @property
    def finest(self) -> float:
        return FINEST_PIXELS / self.scale

    def x(self, byte: float) -> float:
        return self.area.left() + (min(max(byte, self.low), self.high) - self.low) * self.scale

    def byte_at(self, x: float) -> int:
        return int(min(self.low + (x - self.area.left()) / self.scale, self.high - 1e-6))

    def part(self, start: float, end: float) -> QRectF:
        return QRectF(self.x(start), self.area.top(), self.x(end) - self.x(start), self.area.height())

    def draw_use(self, brushes: Brushes, usage: Usage, bits: SiteBits, selection: Selection) -> list[QRectF]:
        """Where bytes share a pixel, any use among them shows. Gives what is to be faded, once it has its names."""
        first, end = int(self.low // usage.cell), min(int(-(-self.high // usage.cell)), len(usage.reads))
        step = max(int(_LEAST_USED_PIXELS / self.scale / usage.cell), 1)
        starts = np.arange(0, end - first, step)
        reads, writes = (np.bitwise_or.reduceat(own[first:end], starts) for own in (usage.reads, usage.writes))
        kinds = (reads != 0) + 2 * (writes != 0)
        if selection:
            picked = bits.touched(reads, selection) + 2 * bits.touched(writes, selection)
            kinds = np.where(picked, picked, kinds + len(_BY_USE))
        faded = []
        for at, following in pairwise([*np.flatnonzero(run_heads(kinds)).tolist(), len(kinds)]):
            area = self.part((first + at * step) * usage.cell, (first + following * step) * usage.cell)
            is_faded, kind = divmod(int(kinds[at]), len(_BY_USE))
            brushes.fill(area, _BY_USE[kind])
            faded += [area] * is_faded
        return faded

    def divide(self, brushes: Brushes, starts: range, colour: str, width: float = 1) -> None:
        left, scale = self.area.left(), self.scale
        brushes.dividers(self.area, (left + (at - self.low) * scale for at in starts if at >= self.low), colour, width)

    def draw_pieces(self, brushes: Brushes, pieces: Iterable[Piece], ink: str = INK) -> None:
        edges = []
        for piece in pieces:
            area = self.part(piece.start, piece.end)
            if piece.kind != "field":
                brushes.hatch(area, HATCH)
            elif area.width() >= _LEAST_NAME_PIXELS:
                name = piece.path.removeprefix(".")
                brushes.whole_text(
                    area, name, name.rpartition(".")[2], name[name.rfind("[") :] * ("[" in name), colour=ink
                )
            edges += [area.left()] * (piece.start > self.low)
        brushes.dividers(self.area, edges, "white")
