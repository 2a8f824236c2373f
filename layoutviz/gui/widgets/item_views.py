"""Tables and lists: colours that follow the theme, rows that stand for accesses, and a table of counts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from layoutviz.gui.widgets.controls import timer_for
from layoutviz.gui.widgets.palette import BETTER, PICKED, PICKED_EDGE, WORSE
from layoutviz.gui.widgets.theme import scaled, shade
from layoutviz.study.accesses.selection import NOTHING, Selection

_ItemIndex = QModelIndex | QPersistentModelIndex
TableCell = str | int | tuple[int, int] | None  # a pair is a count, and the count that it is compared with
_ROWS_AT_ONCE = 40


class ShadedItems(QStyledItemDelegate):
    """Paints a view's items, whose colours are for a white page, in the theme's colours. It marks the picked rows."""

    def __init__(self, view: QAbstractItemView) -> None:
        super().__init__(view)
        self.picked_rows: list[int] = []
        view.setItemDelegate(self)

    def initStyleOption(self, option: QStyleOptionViewItem, index: _ItemIndex) -> None:
        super().initStyleOption(option, index)
        if (ink := index.data(Qt.ItemDataRole.ForegroundRole)) is not None:
            option.palette.setColor(QPalette.ColorRole.Text, shade(QBrush(ink).color()))
        if index.row() in self.picked_rows:
            option.backgroundBrush = QBrush(shade(PICKED))
        elif (paper := index.data(Qt.ItemDataRole.BackgroundRole)) is not None:
            option.backgroundBrush = QBrush(shade(QBrush(paper).color()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _ItemIndex) -> None:
        super().paint(painter, option, index)
        if index.column() == 0 and index.row() in self.picked_rows:
            painter.fillRect(option.rect.adjusted(0, 0, 2 - option.rect.width(), 0), shade(PICKED_EDGE))


class RowPicker(QObject):
    """Lets a click or Enter on a row pick its accesses, and marks the rows of the accesses that are picked."""

    picked = Signal(object)  # the row's accesses

    def __init__(self, view: QAbstractItemView, items: ShadedItems) -> None:
        super().__init__(view)
        self._view, self._items = view, items
        self._selection = NOTHING
        self._must_scroll = False  # to a new selection, as soon as the view is visible
        self._accesses_by_row: Mapping[int, Selection] = {}
        view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)  # all views share one selection
        view.setTabKeyNavigation(False)
        view.clicked.connect(self._pick)
        view.installEventFilter(self)

    @property
    def picked_rows(self) -> list[int]:
        return self._items.picked_rows

    def set_accesses(self, by_row: Mapping[int, Selection]) -> None:
        self._accesses_by_row = by_row
        self._highlight()

    def show_picked(self, selection: Selection) -> None:
        self._selection, self._must_scroll = selection, True
        self._highlight()

    def _highlight(self) -> None:
        view = self._view
        self._items.picked_rows = [row for row, accesses in self._accesses_by_row.items() if accesses & self._selection]
        view.viewport().update()
        if self._must_scroll and view.isVisible():
            self._must_scroll = False
            rows = [view.model().index(row, 0) for row in self.picked_rows]
            bottom = view.viewport().rect().bottom()
            if rows and not any(area.top() >= 0 and area.bottom() <= bottom for area in map(view.visualRect, rows)):
                view.scrollTo(rows[0], QAbstractItemView.ScrollHint.PositionAtTop)

    def _pick(self, index: _ItemIndex) -> None:
        if accesses := self._accesses_by_row.get(index.row()):
            self.picked.emit(accesses)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._highlight()
        is_enter = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and event.type() == QEvent.Type.KeyPress:
            self._pick(self._view.currentIndex())
            return True
        return False


def _text(cell: TableCell) -> str:
    value = cell[0] if isinstance(cell, tuple) else cell
    return f"{value:,}" if isinstance(value, int) else value or ""


def _item(cell: TableCell) -> QTableWidgetItem:
    item = QTableWidgetItem(_text(cell))
    count, compared = cell if isinstance(cell, tuple) else (cell, cell)
    if isinstance(count, int) and isinstance(compared, int):
        item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if count != compared:
            item.setForeground(QColor(BETTER if count < compared else WORSE))
    return item


class PlainTable(QTableWidget):
    """A read-only table of text and counts. A long one fills a few rows at a time, so it never stalls the window."""

    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__(0, len(headings))
        self.setHorizontalHeaderLabels(list(headings))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.shading = ShadedItems(self)
        self.widths: list[int] = []  # what each column needs, in pixels
        self._rows: Sequence[Sequence[TableCell]] = ()
        self._unfilled_rows: list[int] = []
        self._measured_rows: list[int] = []  # they decide the columns' widths
        self._decorate: Callable[[int], None] | None = None
        self._fill_timer = timer_for(self, self._fill_some, 1)
        self._measure_timer = timer_for(self, self._measure, 0, once=True)

    def fill(self, rows: Sequence[Sequence[TableCell]], decorate: Callable[[int], None] | None = None) -> None:
        """Replaces the contents. `decorate` is called with each row's number once that row has its items."""
        self.clearContents()
        self.setRowCount(len(rows))
        self._rows, self._decorate = rows, decorate
        # The row with each column's longest text is filled first, so that the widths are right from the start.
        lengths_by_column = (
            [len(_text(cells[column])) if column < len(cells) else 0 for cells in rows]
            for column in range(self.columnCount())
        )
        widest_rows = [lengths.index(max(lengths)) for lengths in lengths_by_column if lengths]
        self._unfilled_rows = list(dict.fromkeys([*widest_rows, *range(len(rows))]))
        self._measured_rows = self._unfilled_rows[:_ROWS_AT_ONCE]
        self._fill_timer.start()
        self._fill_some()
        self._measure()

    def _fill_some(self) -> None:
        for row in self._unfilled_rows[:_ROWS_AT_ONCE]:
            for column, cell in enumerate(self._rows[row]):
                self.setItem(row, column, _item(cell))
            if self._decorate:
                self._decorate(row)
        del self._unfilled_rows[:_ROWS_AT_ONCE]
        if not self._unfilled_rows:
            self._fill_timer.stop()

    def _measure(self) -> None:
        model, header = self.model(), self.horizontalHeader()
        header.setFont(scaled(self.font(), 1))  # some styles give headers a font of their own
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        rows = [row for row in self._measured_rows if self.columnSpan(row, 0) == 1]
        for column in range(self.columnCount()):
            needed = max((self.sizeHintForIndex(model.index(row, column)).width() for row in rows), default=0)
            self.setColumnWidth(column, max(needed, header.sectionSizeHint(column)))
        self.widths = [self.columnWidth(column) for column in range(self.columnCount())]
        self.fit_columns()

    def fit_columns(self) -> None:
        """A subclass may narrow columns here, if `widths` adds up to more than there is room for."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.rowCount():
            self._measure_timer.start()
