"""The page of the merge groups."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QScrollBar

from layoutviz.gui.views.headline import access_totals
from layoutviz.gui.views.merges.figure import MergeFigure
from layoutviz.gui.views.page import Page, Rows
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.merges.merge_groups import SCALAR, SHOWN_ACCESSES, MergeGroups
from layoutviz.study.views.merges.merge_reasons import NO_REASON
from layoutviz.study.views.pictures import Scene

_LARGEST_INT = (1 << 31) - 1  # Qt's integers have 32 bits


class MergePage(Page[MergeFigure]):
    def __init__(self) -> None:
        super().__init__(MergeFigure())
        self.position = QScrollBar(Qt.Orientation.Horizontal)
        self.position.setToolTip("Move through the trace")
        self.position.setPageStep(SHOWN_ACCESSES)
        self.position.valueChanged.connect(lambda start: self.edited.emit("merge_start", start))
        self.position.setAccessibleName("place in the trace")
        self.figure.picked.connect(self.picked)
        self.column.addWidget(self.position)

    def fill(self, scene: Scene) -> None:
        self.figure.show_groups(scene.data, access_totals(scene.report))
        with QSignalBlocker(self.position):
            self.position.setMaximum(min(max(scene.data.total - SHOWN_ACCESSES, 0), _LARGEST_INT))
            if not self.position.isSliderDown():
                self.position.setValue(min(scene.data.before.first, _LARGEST_INT))

    def highlight(self, selection: Selection) -> None:
        for panel in self.figure.panels:
            panel.highlight(selection)

    def table(self, scene: Scene) -> Rows:
        groups: MergeGroups = scene.data
        rows: Rows = [["side", "number", "access", "address", "bytes", "merge group", "why not merged"]]
        for name, side in (("before", groups.before), ("after", groups.after)):
            columns = (own.tolist() for own in (side.address, side.size, side.group, side.reason))
            for at, (address, size, group, reason) in enumerate(zip(*columns, strict=True)):
                fate = "" if group == SCALAR else group + 1, "" if reason == NO_REASON else groups.reasons[reason].text
                rows.append([name, side.first + at, side.labels[at], f"{address % (1 << 64):#x}", size, *fate])
        return rows
