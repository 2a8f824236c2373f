"""The gutter beside a pane's code: line numbers, and each line's figures on bars of their size."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QTextBlock
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QToolTip, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK, change_ink
from layoutviz.gui.widgets.controls import digit_width, tooltip
from layoutviz.gui.widgets.palette import PICKED, PICKED_EDGE
from layoutviz.gui.widgets.theme import scaled, shade, theme
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.reports.site_figures import EXCESSES, SiteFigures

SourceLine = tuple[str | None, int | None]  # a file and a line
PlacedSites = Sequence[tuple[int, SiteFigures]]  # each with its row
PAPER = "#f3f4f6"
_HEAT = "#ffc08a"
_GAP = 5
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def _brief(count: int) -> str:
    """Spells a count in seven letters at most."""
    for scale, unit in ((10**15, "P"), (10**12, "T"), (10**9, "G"), (10**6, "M")):
        if count >= scale:
            return f"{count / scale:.4g}{unit}"
    return f"{count:,}"


@dataclass(frozen=True)
class FigureColumn:
    """One kind of figure, such as L1 misses, for the rows that have it."""

    heading: str
    sides: tuple[Mapping[int, int], ...]  # by row: one figure, or before and after
    most: int  # fills a bar

    @cached_property
    def letters(self) -> int:
        return len(_brief(self.most)) if self.most < 10**5 else 7

    def describe(self, row: int) -> str:
        suffixes = (" before", " after") if len(self.sides) > 1 else ("",)
        figures = [f"{side[row]:,}{suffix}" for side, suffix in zip(self.sides, suffixes, strict=True) if row in side]
        return f"{self.heading}: {', '.join(figures)}" if figures else ""


def source_line(site: SiteFigures) -> SourceLine:
    return site.label.file, site.label.line


def placed(sites: Iterable[SiteFigures], row_of: Callable[[SiteFigures], int | None]) -> PlacedSites:
    """Pairs each site with its row, and leaves out those that have none."""
    return [(row, site) for site in sites if (row := row_of(site)) is not None]


def accesses_by_line(sites: Iterable[SiteFigures]) -> dict[SourceLine, Selection]:
    by_line: dict[SourceLine, Selection] = {}
    for site in sites:
        if site.label.line:
            by_line[source_line(site)] = by_line.get(source_line(site), NOTHING) | site.selection
    return by_line


def _sums(sites: PlacedSites, name: str) -> dict[int, int]:
    sums: Counter[int] = Counter()
    for row, site in sites:
        if name in site.counts:
            sums[row] += site.counts[name]
    return dict(sums)


def columns(before: PlacedSites, after: PlacedSites, level_name: str, *, is_estimate: bool) -> list[FigureColumn]:
    """Sums the sites' figures by row: a GPU's excesses, if any, then misses. An unchanged column has one side."""
    shown = []
    for name, heading in (*((name, name) for name in EXCESSES.values()), (level_name, f"{level_name} misses")):
        old, new = _sums(before, name), _sums(after, name)
        most = max([*old.values(), *new.values()], default=0)
        if most or (name == level_name and (old or new)):
            sides = (old,) if old == new else (old, new)
            shown.append(FigureColumn(f"~{heading}" if is_estimate else heading, sides, most))
    return shown


def hottest(shown: Sequence[FigureColumn]) -> list[int]:
    """Returns the row with the highest figure in the first column, as a list that is empty if there is none."""
    counts = shown[0].sides[0] if shown else {}
    return [max(counts, key=counts.__getitem__)] if counts else []


class Gutter(QWidget):
    """Paints the gutter. It reaches up beside the pane's title, where the columns have their headings."""

    clicked = Signal(int)  # a row

    def __init__(self, pane: QPlainTextEdit) -> None:
        super().__init__(pane)
        self._pane = pane
        self.numbers: Sequence[int | None] | None = None  # by row; None counts from 1
        self.columns: Sequence[FigureColumn] = ()
        self.picked: Collection[int] = ()
        self._widths: list[int] = []  # of the columns that have room

    @property
    def heading_font(self) -> QFont:
        return scaled(QApplication.font(), 0.9 * theme.zoom)

    def _cell(self, column: FigureColumn) -> int:
        return digit_width(self._pane) * column.letters + _GAP

    def _headings(self, column: FigureColumn) -> tuple[str, ...]:
        """Returns the words over a column. Only a sole column has room to name its second side."""
        return (column.heading, "after") if len(column.sides) > 1 and len(self.columns) == 1 else (column.heading,)

    def fit(self, room: int) -> int:
        """Returns the width that it needs. Later columns that exceed `room` are shown only in the tooltip."""
        last = self._pane.blockCount() if self.numbers is None else max(filter(None, self.numbers), default=0)
        width = (digit_width(self._pane) * max(len(str(last)), 2) if last else 0) + 2 * _GAP
        self._widths, headings = [], QFontMetrics(self.heading_font)
        for column in self.columns:
            figures = len(column.sides) * self._cell(column) + (len(column.sides) - 1) * 2 * digit_width(self._pane)
            needed = max(figures, headings.horizontalAdvance("  ".join(self._headings(column))) + _GAP) + 2 * _GAP
            if self._widths and width + needed > room:
                break
            self._widths.append(needed)
            width += needed
        return width

    def _rows(self) -> Iterable[tuple[int, int, int]]:
        """Yields the rows in sight, each with its top and its height."""
        pane = self._pane
        block: QTextBlock = pane.firstVisibleBlock()
        top = pane.blockBoundingGeometry(block).translated(pane.contentOffset()).top() + self._heading_height
        while block.isValid() and top < self.height():
            height = pane.blockBoundingRect(block).height()
            yield block.blockNumber(), round(top), pane.fontMetrics().height()
            top, block = top + max(height, 1), block.next()

    @property
    def _heading_height(self) -> int:
        return self._pane.viewport().y() - self.y()

    def row_at(self, y: float) -> int | None:
        return next((row for row, top, height in self._rows() if top <= y <= top + height), None)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), shade(PAPER))
            painter.setFont(self.heading_font)
            painter.setPen(shade(FAINT_INK))
            left = _GAP
            for column, width in zip(self.columns, self._widths, strict=False):
                area = QRect(left, 0, width - 2 * _GAP - 2, self._heading_height)
                for heading, side in zip(reversed(self._headings(column)), (_RIGHT, _LEFT), strict=False):
                    painter.drawText(area, side, heading)
                left += width
            painter.setClipRect(self.rect().adjusted(0, self._heading_height, 0, 0))
            painter.setFont(self._pane.font())
            for row, top, height in self._rows():
                self._paint_row(painter, row, QRect(0, top, self.width(), height))

    def _paint_row(self, painter: QPainter, row: int, area: QRect) -> None:
        if row in self.picked:
            painter.fillRect(area, shade(PICKED))
            painter.fillRect(0, area.top(), 3, area.height(), shade(PICKED_EDGE))
        left = _GAP
        for column, width in zip(self.columns, self._widths, strict=False):
            self._paint_figures(painter, column, row, QRect(left, area.top(), width - 2 * _GAP, area.height()))
            left += width
        painter.setPen(shade(FAINT_INK))
        painter.drawText(area.adjusted(0, 0, -_GAP, 0), _RIGHT, str(self._number(row) or ""))

    def _number(self, row: int) -> int | None:
        if self.numbers is None:
            return row + 1
        return self.numbers[row] if row < len(self.numbers) else None

    def _paint_figures(self, painter: QPainter, column: FigureColumn, row: int, area: QRect) -> None:
        counts, arrow = [side.get(row) for side in column.sides], 2 * digit_width(self._pane)
        width = (area.width() - (len(counts) - 1) * arrow) // len(counts)
        for place, count in enumerate(counts):
            if count is None:
                continue
            cell = QRect(area.left() + place * (width + arrow), area.top(), width, area.height())
            heat = -(-width * count // max(column.most, 1))
            painter.fillRect(cell.right() + 1 - heat, cell.top() + 1, heat, cell.height() - 2, shade(_HEAT))
            earlier = count if counts[0] is None else counts[0]
            painter.setPen(shade(change_ink(earlier, count)))
            painter.drawText(cell.adjusted(0, 0, -2, 0), _RIGHT, _brief(count))
            if place and counts[0] is not None:
                painter.setPen(shade(FAINT_INK))
                between = QRect(cell.left() - arrow, cell.top(), arrow, cell.height())
                painter.drawText(between, Qt.AlignmentFlag.AlignCenter, "→")

    def describe(self, row: int) -> str:
        return "\n".join(filter(None, (column.describe(row) for column in self.columns)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (row := self.row_at(event.position().y())) is not None:
            self.clicked.emit(row)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            row = self.row_at(event.pos().y())
            QToolTip.showText(event.globalPos(), "" if row is None else tooltip(self.describe(row)), self)
            return True
        return super().event(event)
