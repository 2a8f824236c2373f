"""Draws one side of the bytes picture: a strip with an element's fields, over a row for each cache line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from layoutviz.engine.numpy_helpers import run_heads
from layoutviz.gui.drawing.canvas import RIGHT, TEXT_HEIGHT, UNUSED, VEIL, Brushes, text_width
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.drawing.sides import TITLE_HEIGHT, Heading, SidePanel, Spot
from layoutviz.gui.views.page import AFTER_PREDICTION
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.ir.records import RecordPiece, piece_at, pieces
from layoutviz.study.accesses.selection import Selection, SiteBits
from layoutviz.study.views.bytes.lines import ByteUsage, LineRow
from layoutviz.study.views.bytes.picture import ByteMap, ByteSide, ElementPart
from layoutviz.study.views.places import hex_address
from layoutviz.units import counted, listed

READ, WRITTEN, BOTH = "#7cc0ec", "#f2b03c", "#52c9a2"
_NOT_FETCHED, _HATCH = "#ffffff", "#8c959f"
_BY_USE = UNUSED, READ, WRITTEN, BOTH  # indexed by 1 if read, plus 2 if written
_WELL_USED, _POORLY_USED = 0.9, 0.7  # shares of a line
# In pixels:
_FINEST_PIXELS = 14  # narrower members are drawn as one, which has room for a name
_LEAST_USED_PIXELS, _LEAST_NAME_PIXELS = 2, 9
_STRIP, _ROW, _TALLEST_ROW = 28, 16, 26
_LEAST_MARGIN, _MOST_MARGIN, _RIGHT_MARGIN = 62, 130, 46
_PART_GAP, _TICK_PIXELS, _NARROWEST_ELEMENT = 8, 44, 4


@dataclass(frozen=True)
class ByteBand:
    """A range of bytes, drawn as a band that is coloured by their use and divided into fields."""

    area: QRectF
    low: float  # the bytes at its two ends
    high: float

    @property
    def scale(self) -> float:
        """Returns the pixels for one byte."""
        return self.area.width() / (self.high - self.low)

    @property
    def finest(self) -> float:
        """Returns the bytes of the narrowest member that is drawn by itself."""
        return _FINEST_PIXELS / self.scale

    def x(self, byte: float) -> float:
        return self.area.left() + (min(max(byte, self.low), self.high) - self.low) * self.scale

    def byte_at(self, x: float) -> int:
        return int(min(self.low + (x - self.area.left()) / self.scale, self.high - 1e-6))

    def part(self, start: float, end: float) -> QRectF:
        return QRectF(self.x(start), self.area.top(), self.x(end) - self.x(start), self.area.height())

    def draw_use(self, brushes: Brushes, usage: ByteUsage, bits: SiteBits, selection: Selection) -> list[QRectF]:
        """Colours the bytes, and returns the areas that are not picked, to be faded once they have their names.

        Where bytes share a pixel, any use among them shows.
        """
        first, end = int(self.low // usage.cell), min(int(-(-self.high // usage.cell)), len(usage.reads))
        step = max(int(_LEAST_USED_PIXELS / self.scale / usage.cell), 1)
        starts = np.arange(0, end - first, step)
        reads, writes = (np.bitwise_or.reduceat(words[first:end], starts) for words in (usage.reads, usage.writes))
        kinds = (reads != 0) + 2 * (writes != 0)
        if selection:
            picked = bits.touched(reads, selection) + 2 * bits.touched(writes, selection)
            kinds = np.where(picked, picked, kinds + len(_BY_USE))
        faded = []
        for start, following in pairwise([*np.flatnonzero(run_heads(kinds)).tolist(), len(kinds)]):
            area = self.part((first + start * step) * usage.cell, (first + following * step) * usage.cell)
            is_faded, kind = divmod(int(kinds[start]), len(_BY_USE))
            brushes.fill(area, _BY_USE[kind])
            if is_faded:
                faded.append(area)
        return faded

    def divide(self, brushes: Brushes, starts: range, colour: str, width: float = 1) -> None:
        left, scale = self.area.left(), self.scale
        xs = (left + (byte - self.low) * scale for byte in starts if byte >= self.low)
        brushes.dividers(self.area, xs, colour, width)

    def draw_pieces(self, brushes: Brushes, pieces: Iterable[RecordPiece], ink: str = INK) -> None:
        """Hatches the holes, and names each field by as much of its path as fits."""
        edges = []
        for piece in pieces:
            area = self.part(piece.start, piece.end)
            if piece.kind != "field":
                brushes.hatch(area, _HATCH)
            elif area.width() >= _LEAST_NAME_PIXELS:
                name = piece.path.removeprefix(".")
                subscript = name[name.rfind("[") :] if "[" in name else ""
                brushes.whole_text(area, name, name.rpartition(".")[2], subscript, colour=ink)
            if piece.start > self.low:
                edges.append(area.left())
        brushes.dividers(self.area, edges, "white")


class BytesPanel(SidePanel):
    """Draws one side. The page scrolls it through `first_row`, and zooms its strip through `shown`."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.data: ByteMap | None = None
        self.side: ByteSide
        self._compared: Sequence[ByteSide] = ()
        self.first_row, self.shown = 0, (0.0, 1.0)  # the ends of the strip, as shares of the element
        self._margin = float(_LEAST_MARGIN)

    def show_side(self, data: ByteMap, side: ByteSide, compared: Sequence[ByteSide]) -> None:
        """`compared` are all the sides on the screen, which are drawn to one scale."""
        self.data, self.side, self._compared = data, side, compared
        widths = (text_width(row.label) + 16 for other in compared for row in other.rows)
        self._margin = min(max([_LEAST_MARGIN, *widths]), _MOST_MARGIN)

    @property
    def has_strip(self) -> bool:
        return bool(self.data and any(part.element.members for side in self._compared for part in side.parts))

    @property
    def strip(self) -> QRectF:
        width = max(self.rect().width() - self._margin - _RIGHT_MARGIN, 1)
        return QRectF(self._margin, TITLE_HEIGHT + 3, width, _STRIP)

    @property
    def grid(self) -> QRectF:
        top = self.strip.bottom() + TEXT_HEIGHT + 8 if self.has_strip else TITLE_HEIGHT + 3
        return QRectF(self._margin, top, self.strip.width(), max(self.rect().height() - top - 2 * TEXT_HEIGHT, 1))

    @property
    def room(self) -> int:
        """Returns how many rows fit."""
        return max(int(self.grid.height() // _ROW), 1)

    def part_bands(self) -> Iterator[tuple[ElementPart, ByteBand]]:
        """Yields the bands of the strip, from left to right, on the scale of the side with more bytes."""
        if not (self.data and self.has_strip):
            return
        sides, strip = self._compared, self.strip
        total = max(sum(part.element.size for part in side.parts) for side in sides)
        room = max(strip.width() - _PART_GAP * (max(len(side.parts) for side in sides) - 1), 1)
        low, high = (share * total for share in self.shown)
        scale, start = room / max(high - low, 1e-9), 0
        for number, part in enumerate(self.side.parts):
            first, end = max(low - start, 0), min(high - start, part.element.size)
            if first < end:
                left = strip.left() + (start + first - low) * scale + number * _PART_GAP
                yield part, ByteBand(QRectF(left, strip.top(), (end - first) * scale, strip.height()), first, end)
            start += part.element.size

    def row_bands(self) -> list[tuple[LineRow, ByteBand]]:
        assert self.data
        grid, most = self.grid, max(1, *(len(side.rows) for side in self._compared))
        height, size = min(grid.height() / min(most, self.room), _TALLEST_ROW), self.data.line
        first = max(min(self.first_row, len(self.side.rows) - self.room), 0)
        return [
            (row, ByteBand(QRectF(grid.left(), grid.top() + number * height, grid.width(), height - 2), 0, size))
            for number, row in enumerate(self.side.rows[first : first + self.room])
        ]

    def draw_body(self, brushes: Brushes) -> None:
        if not (data := self.data):
            brushes.sentence(self.body, "The code touches no memory.")
            return
        for part, band in self.part_bands():
            self._draw_part(brushes, part, band, data.line)
        if self.has_strip and self.side.parts:
            brushes.left_of(self.strip, self.strip.center().y(), "element", INK)
            brushes.left_of(self.strip.translated(-6, 0), self.strip.bottom() + 1 + TEXT_HEIGHT / 2, "offset")
        if bands := self.row_bands():
            self._draw_rows(brushes, bands, data)
        else:
            absence = AFTER_PREDICTION if self.hides_figures else self.side.absence
            brushes.sentence(self.grid.adjusted(-self._margin, 0, _RIGHT_MARGIN, 0), absence)

    def heading(self) -> Heading:
        if not (data := self.data):
            return Heading()
        side, names = self.side, listed(self.side.names or [data.name], 2)
        elements = [_about_element(part) for part in side.parts]
        if self.hides_figures:
            return Heading((f"The {data.unit}s of {names}",), ("; ".join(elements),))
        by_whom = "" if data.thread is None else f" by thread {data.thread}"
        facts = [f"From {side.basis}"] if side.basis else []
        facts += [f"{counted(side.fetches, data.unit)} fetched{by_whom}", *elements]
        details = tuple("; ".join(facts[:count]) for count in range(len(facts), 0, -1))
        if side.share is None:
            return Heading((names,), details)
        share = f"about {percent(side.share)}" if side.basis else percent(side.share)
        wordings = (
            f"{share} of each fetched {data.unit} is used",
            f"{share} of each {data.unit} is used",
            f"{share} used",
        )
        return Heading(tuple(f"{names}: {words}" for words in wordings), details, _ink_for(side.share))

    def _draw_part(self, brushes: Brushes, part: ElementPart, band: ByteBand, line: int) -> None:
        faded = band.draw_use(brushes, part.usage, self.side.bits, self.selection)
        fields = list(pieces(part.element, int(band.low), ceil(band.high), band.finest))
        band.draw_pieces(
            brushes, fields if part.element.members else [field._replace(path=part.name) for field in fields]
        )
        for area in faded:
            brushes.fill(area, VEIL)
        brushes.frame(band.area)
        if line * band.scale >= _FINEST_PIXELS:  # dashes where the first element crosses into another line
            for byte in range(int(band.low) + 1 + (-part.phase - int(band.low) - 1) % line, ceil(band.high), line):
                top, bottom = (QPointF(band.x(byte), y) for y in (band.area.top() - 4, band.area.bottom() + 2))
                brushes.line(top, bottom, INK, 1.5, dashed=True)
        self._label_offsets(
            brushes, band, part.element.size, [field.start for field in fields if field.start >= band.low]
        )

    def _label_offsets(self, brushes: Brushes, band: ByteBand, size: int, edges: list[int]) -> None:
        """Labels the fields' edges where there is room, or round offsets if there is just one field."""
        end = band.x(band.high) if band.high == size and len(self.side.parts) == 1 else None
        apart, previous = text_width(f"{size:,}") + 10, float("-inf")
        step = 1 << max(int(max(apart, _TICK_PIXELS) / band.scale), 1).bit_length()
        offsets = edges if len(edges) > 1 else range(ceil(band.low / step) * step, ceil(band.high), step)
        for byte in offsets:
            if (x := band.x(byte)) - previous >= apart and (end is None or end - x >= apart):
                brushes.under(band.area, x, f"{byte:,}")
                previous = x
        if end is not None:
            brushes.under(band.area, end, f"{size:,} B")

    def _draw_rows(self, brushes: Brushes, bands: list[tuple[LineRow, ByteBand]], data: ByteMap) -> None:
        reached = bands[0][0].address
        for row, band in bands:
            area, faded = band.area, list[QRectF]()
            if row.usage:
                faded = band.draw_use(brushes, row.usage, self.side.bits, self.selection)
            else:
                brushes.fill(area, _NOT_FETCHED)
                brushes.frame(area, UNUSED)
            self._draw_occupants(brushes, row, band)
            for part in faded:
                brushes.fill(part, VEIL)
            if row.address != reached:
                for dot in (-4, 0, 4):
                    brushes.fill(QRectF(area.left() - 6, area.top() - 2 + dot, 2, 2), INK)
            reached, ink = row.address + data.line, INK if row.usage else _HATCH
            subscripts = "…" + row.label[row.label.find("[") :] if "[" in row.label else row.label
            label = QRectF(0, area.top(), self._margin - 10, area.height())
            brushes.fitting_text(label, [row.label, subscripts], colour=ink, side=RIGHT)
            used = f"{row.used:,} B" if row.usage else "–"
            beside = QRectF(area.right(), area.top(), _RIGHT_MARGIN, area.height())
            brushes.text(beside, "?" if self.hides_figures else used, RIGHT, FAINT_INK)
        last = bands[-1][1]
        step = 1 << int(_TICK_PIXELS / last.scale).bit_length()
        for byte in range(0, data.line + 1, step):
            brushes.under(last.area, last.x(byte), f"{byte:,}")
        below = last.area.translated(0, TEXT_HEIGHT - 1)
        brushes.under(below, last.area.center().x(), f"byte in the {data.unit}; a row is one fetch", INK)
        brushes.text(QRectF(below.right(), below.bottom() + 1, _RIGHT_MARGIN, TEXT_HEIGHT), "used", RIGHT)

    def _draw_occupants(self, brushes: Brushes, row: LineRow, band: ByteBand) -> None:
        ink = INK if row.usage else _HATCH
        for occupant in row.occupants:
            low, high = max(occupant.low, 0), min(occupant.high, int(band.high))
            if (element := occupant.element) is None:
                band.draw_pieces(brushes, [RecordPiece(low, high, occupant.name, "")], FAINT_INK)
                continue
            if element.size * band.scale < _NARROWEST_ELEMENT:
                continue
            starts, fields = range(low - (low - occupant.base) % element.size, high, element.size), list[RecordPiece]()
            is_padded = bool(occupant.layout and not occupant.layout.is_plain)
            for start in starts:
                if is_padded and occupant.element_name((start - occupant.base) // element.size)[1]:
                    fields.append(RecordPiece(start, start + element.size, "", "", "hole"))
                elif element.members:
                    fields += pieces(element, low, high, band.finest, start)
            band.draw_pieces(brushes, fields, ink)
            band.divide(brushes, starts, ink if element.members else "white", 2 if element.members else 1)

    def spot(self, point: QPointF) -> Spot | None:
        if not self.data:
            return None
        for part, band in self.part_bands():
            if band.area.contains(point):
                byte = band.byte_at(point.x())
                piece = next(pieces(part.element, byte, byte + 1, band.finest))
                return _with_use(self.side, _about_piece(part.name, piece), part.usage, piece.start, piece.end)
        for row, band in self.row_bands():
            if band.area.adjusted(0, -1, 0, 1).contains(point):
                spot = _line_spot(self.side, row, band.byte_at(point.x()), self.data.unit)
                if self.hides_figures or row.usage is None:
                    return spot
                return spot._replace(text=f"{spot.text}. This fetch uses {row.used:,} of {self.data.line:,} B")
        return None


def _ink_for(share_used: float) -> str:
    if share_used < _POORLY_USED:
        return WORSE
    return BETTER if share_used >= _WELL_USED else INK


def percent(share: float) -> str:
    """Spells a share to one decimal, but never rounds it to 0% or 100%."""
    return f"{100 * min(max(share, 0.001), 0.999) if 0 < share < 1 else 100 * share:.1f}".removesuffix(".0") + "%"


def _about_element(part: ElementPart) -> str:
    record = part.element
    holes = f", {record.hole_bytes:,} B of it holes" if record.hole_bytes else ""
    return f"{record.name}: {record.size:,} B{holes}"


def accesses_of(side: ByteSide, word: int) -> list[str]:
    """Returns the labels of the accesses whose bits are set in a word."""
    return list(dict.fromkeys(label for bit, label in side.labels.items() if bit & word))


def _with_use(side: ByteSide, text: str, usage: ByteUsage, low: int, high: int) -> Spot:
    reads, writes = usage.between(low, high)
    if not reads | writes:
        return Spot(f"{text}; not used")
    verbs = " and ".join(verb for verb, users in (("read", reads), ("written", writes)) if users)
    users = listed(accesses_of(side, reads | writes), 3)
    return Spot(f"{text}; {verbs} by {users}", side.bits.selection(reads | writes))


def _about_piece(subject: str, piece: RecordPiece) -> str:
    place = f"{piece.end - piece.start:,} B at offset {piece.start:,}"
    if piece.kind == "field":
        return f"{subject}{piece.path}: {piece.type}, {place}"
    return f"{'a hole' if piece.kind == 'hole' else piece.kind} in {subject}{piece.path}: {place}"


def _line_spot(side: ByteSide, row: LineRow, byte: int, unit: str) -> Spot:
    text = f"byte {byte} of the {unit} at {hex_address(row.address)}"
    low, high = byte, byte + 1
    if occupant := next((other for other in row.occupants if other.low <= byte < other.high), None):
        if occupant.element is None:
            text += f": in {occupant.name}"
        else:
            index, within = divmod(byte - occupant.base, occupant.element.size)
            (name, is_padding), piece = occupant.element_name(index), piece_at(occupant.element, within)
            low, high = byte - within + piece.start, byte - within + piece.end
            text += ": " + (_about_piece(name, piece) if occupant.element.members else name)
            if is_padding:
                text += " (padding)"
    if row.usage is None:
        return Spot(f"{text}; the {unit} is not fetched")
    return _with_use(side, text, row.usage, low, high)
