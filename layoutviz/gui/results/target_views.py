"""A GPU's totals, and the target's figures with their sources."""

from __future__ import annotations

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from layoutviz.gui.widgets.controls import tooltip
from layoutviz.gui.widgets.elided_label import ElidedLabel
from layoutviz.gui.widgets.item_views import ShadedItems
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import scaled
from layoutviz.study.reports.report import Report, change
from layoutviz.targets.model import Target


class GpuTotals(ElidedLabel):
    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(4, 2, 4, 2)
        self.hide()

    def show_report(self, report: Report) -> None:
        before, after = report.before.gpu, report.after.gpu
        self.setVisible(bool(before))
        if not (before and after):
            return

        def figure(name: str) -> str:
            return change(getattr(before, name), getattr(after, name))

        lines = {
            "global": f"; sectors {figure('global_sectors')}, ideally {after.ideal_sectors:,}",
            "local": f"; wavefronts {figure('local_wavefronts')}, ideally {after.ideal_wavefronts:,}",
            "private": "",
        }
        self.setText(
            "\n".join(
                f"{memory.capitalize()} requests {figure(f'{memory}_requests')}{rest}"
                for memory, rest in lines.items()
                if any(getattr(own, f"{memory}_requests") for own in (before, after))
            )
        )


class TargetFigures(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self._target: Target | None = None
        self.setHeaderLabels(["figure", "value", "source"])
        self.setAccessibleName("Target")
        self.setRootIsDecorated(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        ShadedItems(self)
        self.setAlternatingRowColors(True)

    def show_target(self, target: Target) -> None:
        if target == self._target:
            return
        self._target = target
        self.clear()
        for figure in target.figures:
            source = "; ".join(filter(None, ["unverified" * figure.unverified, figure.source])) or "none given"
            item = QTreeWidgetItem(self, [figure.key, figure.value, source])
            for column in range(self.columnCount()):
                item.setToolTip(column, tooltip(item.text(column)))
                if figure.unverified:
                    item.setForeground(column, QColor(WORSE))
        if not target.figures:
            QTreeWidgetItem(self, [target.title, "", "This target names no sources."])
        self._fit()

    def _fit(self) -> None:
        self.header().setFont(scaled(self.font(), 1))
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance("0") * 13)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()
