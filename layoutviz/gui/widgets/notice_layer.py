"""Lays notices over the results, so that nothing there moves when one comes or goes."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from layoutviz.gui.widgets.controls import NO_MARGINS, column_of, widget_with


class NoticeLayer(QWidget):
    """The pages and the notices. Those lie over the foot of one page, and stand above any other."""

    def __init__(self, pages: QStackedWidget, notices: Sequence[QWidget], *, at_foot_of: QWidget) -> None:
        super().__init__()
        self._pages, self._at_foot_of = pages, at_foot_of
        self._strip = widget_with(column_of(*notices, margins=NO_MARGINS, spacing=0))
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(*NO_MARGINS)
        self._grid.setSpacing(0)
        self._grid.setRowStretch(1, 1)
        self._grid.addWidget(pages, 1, 0)
        pages.currentChanged.connect(self._align)
        self._align()

    def _align(self) -> None:
        self._grid.removeWidget(self._strip)
        row = 1 if self._pages.currentWidget() is self._at_foot_of else 0
        self._grid.addWidget(self._strip, row, 0, Qt.AlignmentFlag.AlignBottom)
