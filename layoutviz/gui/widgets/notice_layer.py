"""Lays notices over a page, so that nothing moves when one comes or goes."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from layoutviz.gui.widgets.controls import NO_MARGINS, column_of, widget_with


class NoticeLayer(QWidget):
    """The pages, with the notices at their top; on the one page whose top must stay in sight, at its foot."""

    def __init__(self, pages: QStackedWidget, notices: Sequence[QWidget], *, at_foot_of: QWidget) -> None:
        super().__init__()
        self._pages, self._at_foot_of = pages, at_foot_of
        self._strip = widget_with(column_of(*notices, margins=NO_MARGINS, spacing=0))
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(*NO_MARGINS)
        for widget in (pages, self._strip):
            self._grid.addWidget(widget, 0, 0)
        pages.currentChanged.connect(self._align)
        self._align()

    def _align(self) -> None:
        is_at_foot = self._pages.currentWidget() is self._at_foot_of
        self._grid.setAlignment(self._strip, Qt.AlignmentFlag.AlignBottom if is_at_foot else Qt.AlignmentFlag.AlignTop)
