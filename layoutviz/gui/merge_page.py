"""The page of the merge groups."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QScrollBar

from layoutviz.gui.headline import access_totals
from layoutviz.gui.merge_figure import MergeFigure
from layoutviz.gui.page import Page
from layoutviz.study.merge_groups import SHOWN_ACCESSES
from layoutviz.study.pictures import Scene

_LARGEST_INT = (1 << 31) - 1  # Qt's integers have 32 bits


class MergePage(Page[MergeFigure]):
    def __init__(self) -> None:
        super().__init__(MergeFigure())
        self.position = QScrollBar(Qt.Orientation.Horizontal)
        self.position.setToolTip("Move through the trace")
        self.position.setPageStep(SHOWN_ACCESSES)
        self.position.valueChanged.connect(lambda start: self.edited.emit("merge_start", start))
        self.column.addWidget(self.position)

    def fill(self, scene: Scene) -> None:
        self.figure.show_groups(scene.data, access_totals(scene.report))
        with QSignalBlocker(self.position):
            self.position.setMaximum(min(max(scene.data.total - SHOWN_ACCESSES, 0), _LARGEST_INT))
            if not self.position.isSliderDown():
                self.position.setValue(min(scene.data.before.first, _LARGEST_INT))
