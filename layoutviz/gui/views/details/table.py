"""A table that a pass gives."""

from __future__ import annotations

from PySide6.QtGui import QColor

from layoutviz.gui.drawing.graph_drawing import STYLES
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.gui.widgets.item_views import bold
from layoutviz.gui.widgets.plain_table import PlainTable
from layoutviz.pipeline.exhibits import Table

_MOST_EXHIBIT_ROWS = 1000
_NARROWEST_TEXT = 270


class ExhibitTable(PlainTable):
    def __init__(self) -> None:
        super().__init__([])
        self.setAlternatingRowColors(False)
        self.setWordWrap(False)
        self.horizontalHeader().setMinimumSectionSize(16)

    def show_table(self, table: Table) -> None:
        """Of a very long table it shows the beginning, and every emphasised row."""
        rows = [
            row for n, row in enumerate(table.rows) if n < _MOST_EXHIBIT_ROWS or row.emphasis in ("strong", "warning")
        ]
        self.clear()
        self.setColumnCount(len(table.headings))
        self.setHorizontalHeaderLabels(list(table.headings))
        cut = [[f"{len(table.rows) - len(rows):,} rows are left out"]] * (len(rows) < len(table.rows))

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
        """The widest columns give way, so that the narrow ones of figures stay in sight."""
        limit = max(self.widths, default=0)
        while limit > _NARROWEST_TEXT and sum(min(width, limit) for width in self.widths) > self.viewport().width():
            limit -= 4
        for column, width in enumerate(self.widths):
            self.setColumnWidth(column, min(width, limit))
