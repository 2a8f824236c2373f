"""Text whose lines take whatever width there is."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from layoutviz.gui.widgets.controls import tooltip
from layoutviz.gui.widgets.theme import InkLabel


class ElidedLabel(InkLabel):
    """What is cut off is in its tooltip."""

    @property
    def shown_text(self) -> str:
        metrics, room = self.fontMetrics(), self.contentsRect().width() + 1
        return "\n".join(
            metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in self.text().split("\n")
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self.shown_text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.shown_text != self.text():
            QToolTip.showText(event.globalPos(), tooltip(self.text()), self)
            return True
        return super().event(event)
