"""The evictions: a matrix of who evicts whom, before and after the passes."""

from __future__ import annotations

import re

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.canvas import (
    CENTRE,
    RIGHT,
    TEXT_HEIGHT,
    TITLE_HEIGHT,
    UNUSED,
    VEIL,
    Brushes,
    PairFigure,
    SidePanel,
    Spot,
    text_width,
)
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.views.controls import ThreadChooser
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.widgets.controls import set_entries
from layoutviz.study.accesses.selection import NOTHING
from layoutviz.study.views.eviction_matrix import EVICTIONS_BY, Evictions, Matrix
from layoutviz.study.views.viewpoint import Scene
from layoutviz.units import counted

_TITLES = "array evicts array", "access evicts array", "access evicts access"  # for EVICTIONS_BY
_STOPS = (255, 244, 230), (253, 190, 120), (230, 105, 25), (112, 0, 20)
_LARGEST_CELL = 150, 72
_AXIS, _BAR, _BAR_STEPS, _BAR_ROOM = 18, 12, 24, 60


def _colour_of(share: float) -> str:
    places = np.linspace(0, 1, len(_STOPS))
    return "#" + "".join(f"{round(np.interp(share, places, channel)):02x}" for channel in zip(*_STOPS, strict=True))


def _brief(count: int) -> str:
    """Spells a count as in `1.2M` or `35k`."""
    power = min((len(str(count)) - 1) // 3, 4)
    value = count / 1000**power
    decimals = 1 if power > 0 and value < 9.95 else 0
    return f"{value:.{decimals}f}" + " kMGT"[power].strip()


def _in_three_lines(label: str, width: float) -> list[str]:
    """Splits a label such as `load A[i] (line 7)` into its kind, its subject and its line."""
    kind, _, rest = label.partition(" ")
    placed = re.fullmatch(r"(.*) \((.*[ :](\d+))\)", rest)
    if not placed:
        return [kind, rest, ""]
    subject, place, line = placed.groups()
    return [kind, subject, place if text_width(place) <= width else f":{line}"]


class EvictionsPanel(SidePanel):
    """Draws one side's matrix, with a row for each evictor and a column for each victim."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.data: Evictions | None = None
        self.matrix: Matrix
        self.grid, self._label_width = QRectF(), 0.0
        self.geometryChanged.connect(self._arrange)

    def show_matrix(self, data: Evictions, matrix: Matrix) -> None:
        self.data, self.matrix = data, matrix
        self._arrange()
        self.update()

    def _arrange(self) -> None:
        if not (self.data and self.data.rows):
            return
        data, whole = self.data, self.rect()
        labels = min(max(text_width(row.text) for row in data.rows) + 10, whole.width() * 0.34)
        top = TITLE_HEIGHT + TEXT_HEIGHT * (4 if data.by == "access-pair" else 2) + 4
        room = whole.width() - _AXIS - labels - _BAR_ROOM
        width = max(min(room, _LARGEST_CELL[0] * len(data.columns)), 1)
        height = max(min(whole.height() - top - 8, _LARGEST_CELL[1] * len(data.rows)), 1)
        self.grid = QRectF(_AXIS + labels + max(room - width, 0) / 2, top, width, height)
        self._label_width = labels

    def cell(self, row: int, column: int) -> QRectF:
        assert self.data
        width, height = self.grid.width() / len(self.data.columns), self.grid.height() / len(self.data.rows)
        return QRectF(self.grid.left() + column * width, self.grid.top() + row * height, width, height)

    def row_label(self, row: int) -> QRectF:
        first = self.cell(row, 0)
        return QRectF(first.left() - self._label_width, first.top(), self._label_width - 5, first.height())

    def column_label(self, column: int) -> QRectF:
        first, top = self.cell(0, column), TITLE_HEIGHT + TEXT_HEIGHT + 2
        return QRectF(first.left() + 1, top, first.width() - 2, first.top() - top)

    def draw(self, brushes: Brushes) -> None:
        if not (data := self.data):
            return
        side, by_whom = self.matrix.side, "" if data.thread is None else f" by thread {data.thread}"
        if not side.cells:
            self.draw_title(brushes, f"no evictions{by_whom}", f"In {side.basis}" if side.basis else "")
            words = f"Nothing is evicted from {data.level}{by_whom}: each {data.unit} that comes in finds room."
            brushes.text(self.rect(), words, CENTRE, FAINT_INK)
            return
        (evictor, victim), main = next(iter(side.cells.items()))
        self.draw_title(
            brushes,
            counted(side.total, "eviction") + by_whom + (f", estimated from {side.basis}" if side.basis else ""),
            f"{main.count / side.total:.0%}: {evictor} evicts {'itself' if victim == evictor else victim}",
        )
        most = max(cell.count for matrix in (data.before, data.after) for row in matrix.grid for cell in row)
        self._draw_cells(brushes, most)
        self._draw_labels(brushes, data)
        self._draw_bar(brushes, most)

    def _draw_cells(self, brushes: Brushes, most: int) -> None:
        for row, cells in enumerate(self.matrix.grid):
            for column, cell in enumerate(cells):
                area, share = self.cell(row, column), cell.count / most
                if cell.count:
                    brushes.fill(area, _colour_of(share))
                ink = "white" if share > 0.6 else INK
                brushes.whole_text(area, f"{cell.count:,}", _brief(cell.count), colour=ink if cell.count else "#9aa0a6")
                if self.selection and not self.selection & cell.selection:
                    brushes.fill(area, VEIL)
                brushes.frame(area, UNUSED)
        for row, cells in enumerate(self.matrix.grid):
            for column, cell in enumerate(cells):
                if self.selection & cell.selection:
                    brushes.frame(self.cell(row, column).adjusted(1, 1, -1, -1), INK)

    def _draw_labels(self, brushes: Brushes, data: Evictions) -> None:
        grid, is_pair = self.grid, data.by == "access-pair"
        for row, heading in enumerate(data.rows):
            brushes.text(self.row_label(row), heading.text, RIGHT)
        for column, heading in enumerate(data.columns):
            area = self.column_label(column)
            texts = _in_three_lines(heading.text, area.width()) if is_pair else [heading.text]
            for number, text in enumerate(texts):
                line_area = QRectF(area.left(), area.top() + number * TEXT_HEIGHT, area.width(), TEXT_HEIGHT)
                brushes.text(line_area, text, CENTRE)
        above = QRectF(grid.center().x() - 150, TITLE_HEIGHT + 2, 300, TEXT_HEIGHT)
        victim = f"the access that fetched the evicted {data.unit}" if is_pair else "the array that is evicted"
        brushes.text(above, victim, CENTRE, FAINT_INK)
        beside = QRectF(grid.left() - self._label_width - _AXIS, grid.center().y() - 70, _AXIS, 140)
        brushes.upright(beside, f"the {'array' if data.by == 'array' else 'access'} that evicts", FAINT_INK)

    def _draw_bar(self, brushes: Brushes, most: int) -> None:
        bar = QRectF(self.grid.right() + 10, self.grid.top(), _BAR, self.grid.height())
        step = bar.height() / _BAR_STEPS
        for number in range(_BAR_STEPS):
            part = QRectF(bar.left(), bar.top() + number * step, _BAR, min(step + 1, bar.height() - number * step))
            brushes.fill(part, _colour_of(1 - number / (_BAR_STEPS - 1)))
        for count, top in ((most, bar.top()), (0, bar.bottom() - TEXT_HEIGHT)):
            brushes.text(QRectF(bar.right() + 3, top, 40, TEXT_HEIGHT), _brief(count), colour=FAINT_INK)

    def spot(self, point: QPointF) -> Spot | None:
        if not (self.data and self.matrix.side.cells):
            return None
        data, grid = self.data, self.matrix.grid

        def amount(count: int) -> str:
            return f"{counted(count, data.unit)} ({count / self.matrix.side.total:.1%} of the evictions)"

        for column, victim in enumerate(data.columns):
            if self.column_label(column).contains(point):
                lost = sum(cells[column].count for cells in grid)
                return Spot(f"{victim.text} loses {amount(lost)}", self.matrix.fetchers[column])
            for row, evictor in enumerate(data.rows):
                if self.cell(row, column).contains(point):
                    cell = grid[row][column]
                    return Spot(f"{evictor.text} evicts {victim.text}: {amount(cell.count)}", cell.selection)
        for row, evictor in enumerate(data.rows):
            if self.row_label(row).contains(point):
                selection = NOTHING.union(*(cell.selection for cell in grid[row]))
                return Spot(f"{evictor.text} evicts {amount(sum(cell.count for cell in grid[row]))}", selection)
        return None


class EvictionsPage(Page[PairFigure[EvictionsPanel]]):
    """Shows both matrices, by array or by access."""

    def __init__(self) -> None:
        super().__init__(PairFigure(EvictionsPanel))
        self.chooser = self.add_chooser("show", 18)
        self.threads = ThreadChooser(self)
        self.add_control("", self.threads)
        set_entries(self.chooser, list(zip(_TITLES, EVICTIONS_BY, strict=True)))
        self.chooser.activated.connect(lambda _: self.edited.emit("evictions_by", self.chooser.currentData()))

    def fill(self, scene: Scene) -> None:
        self.threads.show_choices(scene)
        data: Evictions = scene.data
        self.chooser.setCurrentIndex(self.chooser.findData(data.by))
        for panel, matrix in zip(self.figure.panels, (data.before, data.after), strict=True):
            panel.show_matrix(data, matrix)
        meaning = (
            f"A cell counts the {data.unit}s that its row's misses push out of {data.level}, on one scale for both."
        )
        self.figure.key.show_text(meaning if data.rows else "")

    def table(self, scene: Scene) -> Rows:
        data: Evictions = scene.data
        rows: Rows = [["side", "level", "evictor", "victim", "evictions", "estimated from"]]
        return rows + [
            [name, data.level, *pair, cell.count, matrix.side.basis]
            for name, matrix in (("before", data.before), ("after", data.after))
            for pair, cell in matrix.side.cells.items()
        ]
