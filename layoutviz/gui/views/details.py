"""The details: the tables, heatmaps and graphs of the ticked passes and of plugins' views."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QSplitter, QWidget

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.canvas import CENTRE, TEXT_HEIGHT, Brushes, Canvas
from layoutviz.gui.drawing.graphs import STYLES, GraphFigure
from layoutviz.gui.drawing.heatmap import reduced
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.views.controls import fill_chooser
from layoutviz.gui.views.page import AFTER_PREDICTION, Page, Rows
from layoutviz.gui.widgets.controls import bold, column_of, plain_label, show_or_hide, tooltip
from layoutviz.gui.widgets.item_views import PlainTable
from layoutviz.gui.widgets.palette import ACCESS_COLOURS
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.pipeline.exhibits import Exhibit, Graph, Heatmap, Table
from layoutviz.study.views.details import chosen_title, exhibit_groups, exhibit_rows
from layoutviz.study.views.viewpoint import Scene

_NOTHING = (
    "No ticked pass has details for this input, and no plugin adds a view.\n\nFor example, lsr shows the formulae that"
    " it weighed for each use, and the registers that the winners share."
)
_ANY_WIDTH = 1 << 16
_NOT_YET = "Nothing to show yet: plugins' views need the exact trace."
_MOST_TABLE_ROWS = 1000
_NARROWEST_PART = 140  # pixels, of a table or the figure, which share the page
_NARROWEST_TEXT = 270  # pixels, of a table's column
_LEFT, _TOP, _BOTTOM = 66, 24, 38  # the margins of a heatmap
_BAR, _BAR_ROOM, _TICK_ROOM = 12, 96, 60
_EMPTY = 213, 217, 222  # the colour of a cell with no value


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) or abs(value) >= 1000 else f"{value:.3g}"


def _ticks(count: int, length: float) -> range:
    return range(0, count, 1 << (max(int(count * _TICK_ROOM / max(length, 1)), 1) - 1).bit_length())


class HeatmapCanvas(Canvas):
    """Draws plugins' heatmaps side by side, on one scale."""

    def __init__(self) -> None:
        super().__init__()
        self.heatmaps: Sequence[Heatmap] = ()
        self._cells: list[Array] = []
        self.scale_ends = 0.0, 1.0

    def show_heatmaps(self, heatmaps: Sequence[Heatmap]) -> None:
        self.heatmaps, self._cells = heatmaps, [np.asarray(heatmap.values, float) for heatmap in heatmaps]
        low = min((float(np.nanmin(cells, initial=0)) for cells in self._cells), default=0.0)
        high = max((float(np.nanmax(cells, initial=low)) for cells in self._cells), default=low)
        self.scale_ends = low, high if high > low else low + 1
        self.update()

    def areas(self) -> list[QRectF]:
        whole = self.rect()
        width, height = (whole.width() - _BAR_ROOM) / max(len(self.heatmaps), 1), whole.height() - _TOP - _BOTTOM
        lefts = (place * width + _LEFT for place in range(len(self.heatmaps)))
        return [QRectF(left, _TOP, max(width - _LEFT - 8, 1), max(height, 1)) for left in lefts]

    def draw(self, brushes: Brushes) -> None:
        for heatmap, cells, area in zip(self.heatmaps, self._cells, self.areas(), strict=True):
            brushes.image(area, self._pixels(cells, area))
            brushes.frame(area)
            brushes.text(QRectF(area.left(), 2, area.width(), _TOP - 4), heatmap.caption or heatmap.title, bold=13)
            rows, columns = cells.shape
            for row in _ticks(rows, 2 * area.height()):
                brushes.left_of(area, area.top() + (row + 0.5) * area.height() / rows, f"{row:,}")
            for column in _ticks(columns, area.width()):
                brushes.under(area, area.left() + (column + 0.5) * area.width() / columns, f"{column:,}")
            brushes.upright(QRectF(area.left() - _LEFT, area.top(), 18, area.height()), heatmap.rows)
            brushes.text(QRectF(area.left(), area.bottom() + 18, area.width(), TEXT_HEIGHT), heatmap.columns, CENTRE)
        if self.heatmaps:
            self._draw_bar(brushes, self.areas()[-1])

    def _pixels(self, cells: Array, area: QRectF) -> Array:
        (low, high), (rows, columns) = self.scale_ends, cells.shape
        steps = np.nan_to_num((cells - low) / (high - low) * 255, nan=-1).round().astype(np.int16)
        steps = reduced(steps, -(-rows // int(area.height())), -(-columns // int(area.width())))
        # Whole pixels for each cell, since a viewer of SVG would smooth a small image.
        tall, wide = max(int(area.height()) // rows, 1), max(int(area.width()) // columns, 1)
        pixels: Array = np.vstack([ACCESS_COLOURS, np.array(_EMPTY, np.uint8)])[steps].repeat(tall, 0).repeat(wide, 1)
        return pixels

    def _draw_bar(self, brushes: Brushes, beside: QRectF) -> None:
        bar = QRectF(beside.right() + 12, beside.top(), _BAR, beside.height())
        brushes.image(bar, ACCESS_COLOURS[::-1, None])
        brushes.frame(bar)
        for value, top in zip(self.scale_ends, (bar.bottom() - TEXT_HEIGHT, bar.top()), strict=True):
            brushes.text(QRectF(bar.right() + 4, top, _BAR_ROOM - 20, TEXT_HEIGHT), _number(value), colour=FAINT_INK)
        label = QRectF(bar.right() + 2, bar.top() + TEXT_HEIGHT, 18, bar.height() - 2 * TEXT_HEIGHT)
        brushes.upright(label, self.heatmaps[0].unit)

    def describe(self, point: QPointF) -> str:
        for heatmap, cells, area in zip(self.heatmaps, self._cells, self.areas(), strict=True):
            if area.contains(point):
                shares = (point.y() - area.top()) / area.height(), (point.x() - area.left()) / area.width()
                row, column = (
                    min(int(share * size), size - 1) for share, size in zip(shares, cells.shape, strict=True)
                )
                value = "nothing" if np.isnan(cells[row, column]) else f"{_number(cells[row, column])} {heatmap.unit}"
                return f"{heatmap.rows} {row:,}, {heatmap.columns} {column:,}: {value}"
        return ""


class ExhibitTable(PlainTable):
    """Shows a plugin's table, with each row in the colours of its emphasis."""

    def __init__(self) -> None:
        super().__init__([])
        self.setAlternatingRowColors(False)
        self.setWordWrap(False)
        self.horizontalHeader().setMinimumSectionSize(16)

    def show_table(self, table: Table) -> None:
        """Fills in the rows. Of a very long table it takes only the beginning, and every emphasised row."""
        rows = [
            row
            for number, row in enumerate(table.rows)
            if number < _MOST_TABLE_ROWS or row.emphasis in ("strong", "warning")
        ]
        self.clear()
        self.setColumnCount(len(table.headings))
        self.setHorizontalHeaderLabels(list(table.headings))
        cut = [[f"{len(table.rows) - len(rows):,} rows are left out"]] if len(rows) < len(table.rows) else []

        def dress(number: int) -> None:
            emphasis = rows[number].emphasis if number < len(rows) else "plain"
            style = STYLES.get(emphasis, STYLES["plain"])
            for item in filter(None, (self.item(number, column) for column in range(self.columnCount()))):
                item.setBackground(QColor(style.fill))
                item.setForeground(QColor(style.ink))
                item.setToolTip(tooltip(item.text()) if len(item.text()) > 16 else "")
                if emphasis == "strong":
                    item.setFont(bold())

        cells = ((*row.cells, *[None] * len(table.headings))[: len(table.headings)] for row in rows)
        self.fill([*cells, *cut], dress)

    def fit_columns(self) -> None:
        """Narrows the widest columns, so that the narrow ones of figures stay in sight."""
        limit = max(self.widths, default=0)
        while limit > _NARROWEST_TEXT and sum(min(width, limit) for width in self.widths) > self.viewport().width():
            limit -= 4
        for column, width in enumerate(self.widths):
            self.setColumnWidth(column, min(width, limit))


class DetailsFigure(GraphFigure):
    """Shows graphs on the left and heatmaps on the right. It hides itself if there are neither."""

    def __init__(self) -> None:
        super().__init__()
        self.heatmaps = HeatmapCanvas()
        self.ci.addItem(self.heatmaps, 1, 1)

    def show_exhibits(self, exhibits: Sequence[Exhibit]) -> None:
        graphs = [exhibit for exhibit in exhibits if isinstance(exhibit, Graph)]
        heatmaps = [exhibit for exhibit in exhibits if isinstance(exhibit, Heatmap)]
        self.canvas.show_graphs(graphs, titled=False)
        self.heatmaps.show_heatmaps(heatmaps)
        for column, count in enumerate((len(graphs), len(heatmaps))):
            self.ci.layout.setColumnMaximumWidth(column, _ANY_WIDTH if count else 0)
            self.ci.layout.setColumnStretchFactor(column, count)
        self.setVisible(bool(graphs or heatmaps))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if text := self.heatmaps.describe(self.heatmaps.mapFromScene(self.in_scene(event))):
            self.hovered.emit(text)


class _TablePane(QWidget):
    """A table under its caption."""

    def __init__(self) -> None:
        super().__init__()
        self.table, self.caption = ExhibitTable(), InkLabel(ink=FAINT_INK, wrap=True)
        self.setMinimumWidth(_NARROWEST_PART)
        self.setLayout(column_of(self.caption, (self.table, 1), margins=(0, 2, 0, 0), spacing=2))

    def show_table(self, table: Table) -> None:
        show_or_hide(self.caption, table.caption)
        self.table.show_table(table)


class DetailsPage(Page[DetailsFigure]):
    """Shows the exhibits of one title: the tables in panes, beside a figure of the others."""

    def __init__(self) -> None:
        super().__init__(DetailsFigure())
        self._groups: dict[str, list[Exhibit]] = {}
        self.panes: list[_TablePane] = []
        self.splitter, self.nothing = QSplitter(), plain_label(_NOTHING, wrap=True)
        self.nothing.setMargin(24)
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.splitter.addWidget(self.figure)
        self.splitter.setChildrenCollapsible(False)
        self.figure.setMinimumWidth(_NARROWEST_PART)
        self.splitter.hide()
        self.column.addWidget(self.splitter, 1)
        self.column.addWidget(self.nothing, 1)
        self.chooser = self.add_chooser("show")
        self.chooser.activated.connect(self._choose)

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        groups = {} if scene.hides_figures else exhibit_groups(scene.report, scene.sides)
        chosen = chosen_title(groups, scene.view.exhibit) or next(iter(groups), "")
        if groups != self._groups or chosen != self.chooser.currentText():
            self._groups = groups
            fill_chooser(self.chooser, ((title, title) for title in groups), chosen)
            self._show_chosen()
        self.chooser.setEnabled(bool(groups))
        if scene.hides_figures:
            self.nothing.setText(AFTER_PREDICTION)
        else:
            self.nothing.setText(_NOT_YET if scene.data and scene.report.before.is_estimated else _NOTHING)

    def table(self, scene: Scene) -> Rows | None:
        return exhibit_rows(self._groups.get(self.chooser.currentText(), [])) or None

    def _choose(self) -> None:
        self._show_chosen()
        self.edited.emit("exhibit", self.chooser.currentText())

    def _show_chosen(self) -> None:
        exhibits = self._groups.get(self.chooser.currentText(), [])
        tables = [exhibit for exhibit in exhibits if isinstance(exhibit, Table)]
        while len(self.panes) < len(tables):
            self.panes.append(_TablePane())
            self.splitter.insertWidget(len(self.panes) - 1, self.panes[-1])
            self.splitter.setSizes([*[6700] * len(self.panes), 3300])
        for number, pane in enumerate(self.panes):
            pane.setVisible(number < len(tables))
            if number < len(tables):
                pane.show_table(tables[number])
        self.figure.show_exhibits(exhibits)
        self.splitter.setVisible(bool(exhibits))
        self.nothing.setVisible(not exhibits)
