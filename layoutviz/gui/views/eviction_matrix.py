"""The evictions: a matrix of who evicts whom, before and after the passes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.canvas import CENTRE, RIGHT, TEXT_HEIGHT, UNUSED, VEIL, Brushes, text_width
from layoutviz.gui.drawing.key import Key
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.drawing.sides import TITLE_HEIGHT, Heading, SidePanel, SidesFigure, Spot
from layoutviz.gui.views.controls import ThreadChooser
from layoutviz.gui.views.page import AFTER_PREDICTION, Page, Rows, all_side_data
from layoutviz.gui.widgets.controls import set_entries
from layoutviz.study.accesses.selection import NOTHING
from layoutviz.study.views.eviction_matrix import EVICTIONS_BY, Evictions, Matrix
from layoutviz.study.views.viewpoint import Scene
from layoutviz.units import counted

_TITLES = "array evicts array", "access evicts array", "access evicts access"  # for EVICTIONS_BY
_STOPS = (255, 244, 230), (253, 190, 120), (230, 105, 25), (112, 0, 20)
_LARGEST_CELL = 400, 260
_AXIS, _BAR, _BAR_STEPS, _BAR_ROOM = 18, 12, 24, 60
_LOWEST_TEXT = 10  # pixels of a row


def _colour_of(share: float) -> str:
    places = np.linspace(0, 1, len(_STOPS))
    return "#" + "".join(f"{round(np.interp(share, places, channel)):02x}" for channel in zip(*_STOPS, strict=True))


def _brief(count: int, *, is_whole: bool = False) -> str:
    """Spells a count as in `1.2M` or `35k`, and with `is_whole` as in `1M`."""
    power = min((len(str(count)) - 1) // 3, 4)
    value = count / 1000**power
    decimals = 1 if power > 0 and value < 9.95 and not is_whole else 0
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

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.data: Evictions | None = None
        self.matrix: Matrix
        self.most = 1  # the count that gets the darkest colour
        self.grid, self._label_width = QRectF(), 0.0
        self.geometryChanged.connect(self._arrange)

    def show_matrix(self, data: Evictions, matrix: Matrix, most: int) -> None:
        self.data, self.matrix, self.most = data, matrix, most
        self._arrange()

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

    def heading(self) -> Heading:
        if not (data := self.data):
            return Heading()
        side, by_whom = self.matrix.side, "" if data.thread is None else f" by thread {data.thread}"
        if self.hides_figures:
            return Heading((f"Who evicts whom from {data.level}",))
        if not side.cells:
            return Heading((f"no evictions{by_whom}",), (f"In {side.basis}" if side.basis else "",))
        (evictor, victim), main = next(iter(side.cells.items()))
        count = counted(side.total, "eviction") + by_whom
        wordings = f"{count} from {data.level}", count
        if side.basis:
            wordings = f"{count}, estimated from {side.basis}", f"about {count}"
        story = f"{evictor} evicts {'itself' if victim == evictor else victim}"
        return Heading(wordings, (f"In {main.count / side.total:.0%} of them, {story}", story))

    def draw_body(self, brushes: Brushes) -> None:
        if not (data := self.data):
            return
        if self.matrix.side.cells:
            self._draw_cells(brushes, self.most)
            self._draw_labels(brushes, data)
            self._draw_bar(brushes, self.most)
        elif self.hides_figures:
            brushes.sentence(self.body, AFTER_PREDICTION)
        else:
            by_whom = "" if data.thread is None else f" by thread {data.thread}"
            words = f"Nothing is evicted from {data.level}{by_whom}: each {data.unit} that comes in finds room."
            brushes.sentence(self.body, words)

    def _draw_cells(self, brushes: Brushes, most: int) -> None:
        for row, cells in enumerate(self.matrix.grid):
            for column, cell in enumerate(cells):
                area, share = self.cell(row, column), cell.count / most
                if cell.count:
                    brushes.fill(area, _colour_of(share))
                ink = "white" if share > 0.6 else INK
                if not self.hides_figures and area.height() >= _LOWEST_TEXT:
                    wordings = f"{cell.count:,}", _brief(cell.count), _brief(cell.count, is_whole=True)
                    brushes.whole_text(area, *wordings, colour=ink if cell.count else "#9aa0a6")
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
        beside.moveBottom(min(beside.bottom(), self.rect().bottom()))
        brushes.upright(beside, f"the {'array' if data.by == 'array' else 'access'} that evicts", FAINT_INK)

    def _draw_bar(self, brushes: Brushes, most: int) -> None:
        bar = QRectF(self.grid.right() + 10, self.grid.top(), _BAR, self.grid.height())
        step = bar.height() / _BAR_STEPS
        for number in range(_BAR_STEPS):
            part = QRectF(bar.left(), bar.top() + number * step, _BAR, min(step + 1, bar.height() - number * step))
            brushes.fill(part, _colour_of(1 - number / (_BAR_STEPS - 1)))
        highest = "most" if self.hides_figures else _brief(most)
        for words, top in ((highest, bar.top()), ("0", bar.bottom() - TEXT_HEIGHT)):
            brushes.text(QRectF(bar.right() + 3, top, 40, TEXT_HEIGHT), words, colour=FAINT_INK)

    def spot(self, point: QPointF) -> Spot | None:
        if not (self.data and self.matrix.side.cells):
            return None
        data, grid = self.data, self.matrix.grid

        def amount(count: int) -> str:
            if self.hides_figures:
                return f"? {data.unit}s"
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


class EvictionsPage(Page[SidesFigure[EvictionsPanel]]):
    """Shows the matrices, by array or by access."""

    def __init__(self) -> None:
        super().__init__(SidesFigure(EvictionsPanel, Key(one_line_from=560)))
        self.chooser = self.add_chooser("show", 18)
        self.threads = ThreadChooser(self)
        self.add_control("", self.threads)
        set_entries(self.chooser, list(zip(_TITLES, EVICTIONS_BY, strict=True)))
        self.chooser.activated.connect(lambda _: self.edited.emit("evictions_by", self.chooser.currentData()))

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        self.threads.show_choices(scene)
        data: Evictions = scene.data
        self.chooser.setCurrentIndex(self.chooser.findData(data.by))
        counts = (cell.count for matrix in all_side_data(compared) for row in matrix.grid for cell in row)
        most = max(counts, default=1)
        self.figure.show_sides(scene.side_names, hides_figures=scene.hides_figures)
        for side, panel in self.figure.shown.items():
            panel.show_matrix(data, scene.side_data[side], most)
        meaning = f"A cell counts how often a miss of its row pushes a {data.unit} of its column out of {data.level}."
        self.figure.key.show_wordings(meaning if data.rows else "")

    def table(self, scene: Scene) -> Rows:
        data: Evictions = scene.data
        rows: Rows = [["side", "level", "evictor", "victim", "evictions", "estimated from"]]
        return rows + [
            [name, data.level, *pair, cell.count, matrix.side.basis]
            for name, matrix in scene.side_data.items()
            for pair, cell in matrix.side.cells.items()
        ]
