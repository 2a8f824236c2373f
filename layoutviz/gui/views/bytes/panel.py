"""One side of the Bytes view: an element's fields, over the lines that hold its neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil

from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.canvas import CENTRE, RIGHT, TEXT_HEIGHT, UNUSED, VEIL, Brushes, text_width
from layoutviz.gui.drawing.pair_figure import TITLE_HEIGHT, SidePanel, Spot
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.views.bytes.band import FINEST_PIXELS, HATCH, NOT_FETCHED, Band
from layoutviz.gui.views.bytes.words import about_element, element_spot, line_spot, percent
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.ir.records import Piece, pieces
from layoutviz.study.views.bytes.byte_map import ByteMap, ByteSide, Part
from layoutviz.study.views.bytes.byte_rows import LineRow
from layoutviz.units import counted, listed

_STRIP, _ROW, _TALLEST_ROW = 28, 16, 26
_LEAST_MARGIN, _MOST_MARGIN, _RIGHT_MARGIN = 62, 130, 46
_PART_GAP, _TICK_PIXELS, _NARROWEST_ELEMENT = 8, 44, 4
_WELL_USED, _POORLY_USED = 0.9, 0.7


class BytesPanel(SidePanel):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.data: ByteMap | None = None
        self.side: ByteSide
        self.first_row, self.shown = 0, (0.0, 1.0)  # that share of the element
        self._margin = float(_LEAST_MARGIN)

    def show_side(self, data: ByteMap, side: ByteSide) -> None:
        self.data, self.side = data, side
        widths = (text_width(row.label) + 16 for own in (data.before, data.after) for row in own.rows)
        self._margin = min(max([_LEAST_MARGIN, *widths]), _MOST_MARGIN)

    @property
    def has_strip(self) -> bool:
        data = self.data
        return bool(data and any(part.element.members for own in (data.before, data.after) for part in own.parts))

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
        """For so many rows."""
        return max(int(self.grid.height() // _ROW), 1)

    def part_bands(self) -> Iterator[tuple[Part, Band]]:
        """Side by side, on the scale of the side with more bytes."""
        assert self.data
        sides, strip = (self.data.before, self.data.after), self.strip
        total = max(sum(part.element.size for part in own.parts) for own in sides)
        room = max(strip.width() - _PART_GAP * (max(len(own.parts) for own in sides) - 1), 1)
        low, high = (share * total for share in self.shown)
        scale, start = room / max(high - low, 1e-9), 0
        for number, part in enumerate(self.side.parts if self.has_strip else ()):
            first, end = max(low - start, 0), min(high - start, part.element.size)
            if first < end:
                left = strip.left() + (start + first - low) * scale + number * _PART_GAP
                yield part, Band(QRectF(left, strip.top(), (end - first) * scale, strip.height()), first, end)
            start += part.element.size

    def row_bands(self) -> list[tuple[LineRow, Band]]:
        assert self.data
        grid, most = self.grid, max(len(self.data.before.rows), len(self.data.after.rows), 1)
        height, size = min(grid.height() / min(most, self.room), _TALLEST_ROW), self.data.line
        first = max(min(self.first_row, len(self.side.rows) - self.room), 0)
        return [
            (row, Band(QRectF(grid.left(), grid.top() + number * height, grid.width(), height - 2), 0, size))
            for number, row in enumerate(self.side.rows[first : first + self.room])
        ]

    def draw(self, brushes: Brushes) -> None:
        if not (data := self.data):
            brushes.text(self.rect(), "The kernel touches no memory.", CENTRE, FAINT_INK)
            return
        self._draw_heading(brushes, data)
        for part, band in self.part_bands():
            self._draw_part(brushes, part, band, data.line)
        if self.has_strip and self.side.parts:
            brushes.left_of(self.strip, self.strip.center().y(), "element", INK)
            brushes.left_of(self.strip.translated(-6, 0), self.strip.bottom() + 1 + TEXT_HEIGHT / 2, "offset")
        if bands := self.row_bands():
            self._draw_rows(brushes, bands, data)
        else:
            brushes.text(self.grid.adjusted(-self._margin, 0, _RIGHT_MARGIN, 0), self.side.absence, CENTRE, FAINT_INK)

    def _draw_heading(self, brushes: Brushes, data: ByteMap) -> None:
        side, names = self.side, listed(self.side.names or [data.name], 2)
        facts = [f"{counted(side.fetches, data.unit)} fetched", *map(about_element, side.parts)]
        detail = "; ".join([f"From {side.basis}"] * bool(side.basis) + facts)
        if side.share is None:
            self.draw_title(brushes, names, detail)
            return
        colour = BETTER if side.share >= _WELL_USED else WORSE if side.share < _POORLY_USED else INK
        share = f"about {percent(side.share)}" if side.basis else percent(side.share)
        self.draw_title(brushes, f"{share} of each fetched {data.unit} is used: {names}", detail, colour)

    def _draw_part(self, brushes: Brushes, part: Part, band: Band, line: int) -> None:
        faded = band.draw_use(brushes, part.usage, self.side.bits, self.selection)
        found = list(pieces(part.element, int(band.low), ceil(band.high), band.finest))
        band.draw_pieces(brushes, found if part.element.members else [own._replace(path=part.name) for own in found])
        for area in faded:
            brushes.fill(area, VEIL)
        brushes.frame(band.area)
        if line * band.scale >= FINEST_PIXELS:
            for byte in range(int(band.low) + 1 + (-part.phase - int(band.low) - 1) % line, ceil(band.high), line):
                ends = (QPointF(band.x(byte), y) for y in (band.area.top() - 4, band.area.bottom() + 2))
                brushes.line(next(ends), next(ends), INK, 1.5, dashed=True)
        last = band.x(band.high) if band.high == part.element.size and len(self.side.parts) == 1 else None
        apart, reached = text_width(f"{part.element.size:,}") + 10, float("-inf")
        step = 1 << max(int(max(apart, _TICK_PIXELS) / band.scale), 1).bit_length()
        edges = [own.start for own in found if own.start >= band.low]
        for byte in edges if len(edges) > 1 else range(ceil(band.low / step) * step, ceil(band.high), step):
            if (x := band.x(byte)) - reached >= apart and (last is None or last - x >= apart):
                brushes.under(band.area, reached := x, f"{byte:,}")
        if last is not None:
            brushes.under(band.area, last, f"{part.element.size:,} B")

    def _draw_rows(self, brushes: Brushes, bands: list[tuple[LineRow, Band]], data: ByteMap) -> None:
        reached = bands[0][0].address
        for row, band in bands:
            area, faded = band.area, list[QRectF]()
            if row.usage:
                faded = band.draw_use(brushes, row.usage, self.side.bits, self.selection)
            else:
                brushes.fill(area, NOT_FETCHED)
                brushes.frame(area, UNUSED)
            self._draw_tenants(brushes, row, band)
            for part in faded:
                brushes.fill(part, VEIL)
            if row.address != reached:
                for dot in (-4, 0, 4):
                    brushes.fill(QRectF(area.left() - 6, area.top() - 2 + dot, 2, 2), INK)
            reached, ink = row.address + data.line, INK if row.usage else HATCH
            brushes.text(QRectF(0, area.top(), self._margin - 10, area.height()), row.label, RIGHT, ink)
            used = f"{row.used:,} B" if row.usage else "–"
            brushes.text(QRectF(area.right(), area.top(), _RIGHT_MARGIN, area.height()), used, RIGHT, FAINT_INK)
        last = bands[-1][1]
        step = 1 << int(_TICK_PIXELS / last.scale).bit_length()
        for byte in range(0, data.line + 1, step):
            brushes.under(last.area, last.x(byte), f"{byte:,}")
        below = last.area.translated(0, TEXT_HEIGHT - 1)
        brushes.under(below, last.area.center().x(), f"byte in the {data.unit}; a row is one fetch", INK)
        brushes.text(QRectF(below.right(), below.bottom() + 1, _RIGHT_MARGIN, TEXT_HEIGHT), "used", RIGHT)

    def _draw_tenants(self, brushes: Brushes, row: LineRow, band: Band) -> None:
        ink = INK if row.usage else HATCH
        for tenant in row.tenants:
            low, high, element = max(tenant.low, 0), min(tenant.high, int(band.high)), tenant.element
            if element is None:
                band.draw_pieces(brushes, [Piece(low, high, tenant.name, "")], FAINT_INK)
                continue
            if element.size * band.scale < _NARROWEST_ELEMENT:
                continue
            starts, found = range(low - (low - tenant.base) % element.size, high, element.size), list[Piece]()
            is_padded = bool(tenant.layout and not tenant.layout.is_plain)
            for start in starts if element.members or is_padded else ():
                if is_padded and tenant.subscripted((start - tenant.base) // element.size)[1]:
                    found.append(Piece(start, start + element.size, "", "", "hole"))
                elif element.members:
                    found += pieces(element, low, high, band.finest, start)
            band.draw_pieces(brushes, found, ink)
            band.divide(brushes, starts, ink if element.members else "white", 2 if element.members else 1)

    def spot(self, point: QPointF) -> Spot | None:
        if not self.data:
            return None
        for part, band in self.part_bands():
            if band.area.contains(point):
                byte = band.byte_at(point.x())
                return element_spot(self.side, part, next(pieces(part.element, byte, byte + 1, band.finest)))
        for row, band in self.row_bands():
            if band.area.adjusted(0, -1, 0, 1).contains(point):
                return line_spot(self.side, row, band.byte_at(point.x()), self.data.line, self.data.unit)
        return None
