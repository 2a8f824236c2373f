"""A table of text and counts. A long one is filled a few rows at a time, so that it never stalls the window."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from layoutviz.gui.widgets.item_views import ShadedItems
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.gui.widgets.theme import scaled

Cell = str | int | tuple[int, int] | None  # a pair is a count, and the one that it is compared with
_ROWS_AT_ONCE = 40
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _text(cell: Cell) -> str:
    value = cell[0] if isinstance(cell, tuple) else cell
    return f"{value:,}" if isinstance(value, int) else value or ""


class PlainTable(QTableWidget):
    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__(0, len(headings))
        self.setHorizontalHeaderLabels(list(headings))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.shading = ShadedItems(self)
        self.widths: list[int] = []  # that the columns would like
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self._rows: Sequence[Sequence[Cell]] = ()
        self._waiting: list[int] = []
        self._dress: Callable[[int], None] | None = None
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._fill_some)
        self._measured: list[int] = []  # the rows that decide the columns' widths
        self._refitting = QTimer(self, interval=0, singleShot=True)
        self._refitting.timeout.connect(self._measure)

    def fill(self, rows: Sequence[Sequence[Cell]], dress: Callable[[int], None] | None = None) -> None:
        """`dress` gets each row's number once it has its items."""
        self.clearContents()
        self.setRowCount(len(rows))
        lengths = ([len(_text(cells[n])) if n < len(cells) else 0 for cells in rows] for n in range(self.columnCount()))
        widest = [own.index(max(own)) for own in lengths if own]
        self._rows, self._dress, self._waiting = rows, dress, list(dict.fromkeys([*widest, *range(len(rows))]))
        self._timer.start()
        self._measured = self._waiting[:_ROWS_AT_ONCE]
        self._fill_some()
        self._measure()

    def _measure(self) -> None:
        model, header = self.model(), self.horizontalHeader()
        header.setFont(scaled(self.font(), 1))  # some styles give headers a font of their own
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        for column in range(self.columnCount()):
            own = (model.index(row, column) for row in self._measured if self.columnSpan(row, 0) == 1)
            wanted = max((self.sizeHintForIndex(index).width() for index in own), default=0)
            self.setColumnWidth(column, max(wanted, header.sectionSizeHint(column)))
        self.widths = [self.columnWidth(column) for column in range(self.columnCount())]
        self.fit_columns()

    def fit_columns(self) -> None:
        """For a table whose columns give way when there is too little room."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.rowCount():
            self._refitting.start()

    def _fill_some(self) -> None:
        for row in self._waiting[:_ROWS_AT_ONCE]:
            for column, cell in enumerate(self._rows[row]):
                value, earlier = cell if isinstance(cell, tuple) else (cell, cell)
                item = QTableWidgetItem(_text(cell))
                if isinstance(value, int) and isinstance(earlier, int):
                    item.setTextAlignment(_RIGHT)
                    if value != earlier:
                        item.setForeground(QColor(BETTER if value < earlier else WORSE))
                self.setItem(row, column, item)
            if self._dress:
                self._dress(row)
        del self._waiting[:_ROWS_AT_ONCE]
        if not self._waiting:
            self._timer.stop()
