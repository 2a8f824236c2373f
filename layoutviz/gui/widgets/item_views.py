"""What the tables and lists share: colours that follow the theme, and rows that stand for accesses."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QBrush, QFont, QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from layoutviz.gui.code.code_gutter import PICKED, PICKED_EDGE
from layoutviz.gui.widgets.theme import shade
from layoutviz.study.accesses.selection import NOTHING, Selection

Index = QModelIndex | QPersistentModelIndex


def bold() -> QFont:
    """It states nothing else, so that it grows with its widget's font."""
    font = QFont()
    font.setBold(True)
    return font


class ShadedItems(QStyledItemDelegate):
    """Items keep their light colours, which are shaded as they are painted."""

    def __init__(self, view: QAbstractItemView) -> None:
        super().__init__(view)
        self.picked_rows: list[int] = []
        view.setItemDelegate(self)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if (ink := index.data(Qt.ItemDataRole.ForegroundRole)) is not None:
            option.palette.setColor(QPalette.ColorRole.Text, shade(QBrush(ink).color()))
        if index.row() in self.picked_rows:
            option.backgroundBrush = QBrush(shade(PICKED))
        elif (paper := index.data(Qt.ItemDataRole.BackgroundRole)) is not None:
            option.backgroundBrush = QBrush(shade(QBrush(paper).color()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if index.column() == 0 and index.row() in self.picked_rows:
            painter.fillRect(option.rect.adjusted(0, 0, 2 - option.rect.width(), 0), shade(PICKED_EDGE))


class RowPicker(QObject):
    """A click or Enter on a row picks its accesses."""

    picked = Signal(object)

    def __init__(self, view: QAbstractItemView, items: ShadedItems) -> None:
        super().__init__(view)
        self._view, self._items = view, items
        self._selection = NOTHING
        self._is_to_reveal = False
        self.accesses: Mapping[int, Selection] = {}
        view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)  # there is only the one selection
        view.setTabKeyNavigation(False)
        view.clicked.connect(self._pick)
        view.installEventFilter(self)

    @property
    def picked_rows(self) -> list[int]:
        return self._items.picked_rows

    def set_accesses(self, accesses: Mapping[int, Selection]) -> None:
        self.accesses = accesses
        self._highlight()

    def show_picked(self, selection: Selection) -> None:
        self._selection, self._is_to_reveal = selection, True
        self._highlight()

    def _highlight(self) -> None:
        view = self._view
        self._items.picked_rows = [row for row, own in self.accesses.items() if own & self._selection]
        view.viewport().update()
        if self._is_to_reveal and view.isVisible():
            self._is_to_reveal = False
            rows, sight = [view.model().index(row, 0) for row in self.picked_rows], view.viewport().rect()
            areas = map(view.visualRect, rows)
            if rows and not any(area.top() >= 0 and area.bottom() <= sight.bottom() for area in areas):
                view.scrollTo(rows[0], QAbstractItemView.ScrollHint.PositionAtTop)

    def _pick(self, index: Index) -> None:
        if accesses := self.accesses.get(index.row()):
            self.picked.emit(accesses)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._highlight()
        is_enter = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and event.type() == QEvent.Type.KeyPress:
            self._pick(self._view.currentIndex())
            return True
        return False
