"""The tables, heatmaps and graphs of the ticked passes and of plugins' views."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from layoutviz.gui.drawing.graph_figure import GraphFigure
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.views.details.heatmaps import HeatmapCanvas
from layoutviz.gui.views.details.table import ExhibitTable
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.widgets.controls import plain_label
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.pipeline.exhibits import Exhibit, Graph, Heatmap, Table
from layoutviz.study.views.details import chosen_title, exhibit_groups, exhibit_rows
from layoutviz.study.views.pictures import Scene

_NOTHING = (
    "No ticked pass has details for this input, and no plugin adds a view.\n\nFor example, lsr shows the formulae that"
    " it weighed for each use, and the registers that the winners share."
)
_ANY_WIDTH = 1 << 16
_NOT_YET = "Nothing to show yet: plugins' views need the exact trace."


class DetailsFigure(GraphFigure):
    def __init__(self) -> None:
        super().__init__()
        self.heatmaps = HeatmapCanvas()
        self.ci.addItem(self.heatmaps, 1, 1)

    def show_exhibits(self, exhibits: Sequence[Exhibit]) -> None:
        graphs = [own for own in exhibits if isinstance(own, Graph)]
        heatmaps = [own for own in exhibits if isinstance(own, Heatmap)]
        self.canvas.show_graphs(graphs, titled=False)
        self.heatmaps.show_heatmaps(heatmaps)
        for column, count in enumerate((len(graphs), len(heatmaps))):
            self.ci.layout.setColumnMaximumWidth(column, _ANY_WIDTH if count else 0)
            self.ci.layout.setColumnStretchFactor(column, count)
        self.setVisible(bool(graphs or heatmaps))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if text := self.heatmaps.describe(self.heatmaps.mapFromScene(self.mapToScene(event.position().toPoint()))):
            self.hovered.emit(text)


class _TablePane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.caption = ExhibitTable(), InkLabel(ink=FAINT_INK)
        self.caption.setWordWrap(True)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.caption)
        column.addWidget(self.table, 1)

    def show_table(self, table: Table) -> None:
        self.caption.setText(table.caption)
        self.caption.setVisible(bool(table.caption))
        self.table.show_table(table)


class ExhibitsPage(Page[DetailsFigure]):
    def __init__(self) -> None:
        super().__init__(DetailsFigure())
        self._groups: dict[str, list[Exhibit]] = {}
        self.panes: list[_TablePane] = []
        self.splitter, self.nothing = QSplitter(), plain_label(_NOTHING, wrap=True)
        self.nothing.setMargin(24)
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.splitter.addWidget(self.figure)
        self.splitter.hide()
        self.column.addWidget(self.splitter, 1)
        self.column.addWidget(self.nothing, 1)
        self.chooser = self.add_chooser("show")
        self.chooser.activated.connect(self._choose)

    def fill(self, scene: Scene) -> None:
        groups = exhibit_groups(scene.report)
        chosen = chosen_title(groups, scene.view.exhibit) or next(iter(groups), "")
        if groups != self._groups or chosen != self.chooser.currentText():
            self._groups = groups
            self.chooser.clear()
            self.chooser.addItems(list(groups))
            self.chooser.setCurrentText(chosen)
            self.chooser.view().setMinimumWidth(self.chooser.view().sizeHintForColumn(0))
            self._show_chosen()
        self.chooser.setEnabled(bool(groups))
        self.nothing.setText(_NOT_YET if scene.data and scene.report.before.is_estimated else _NOTHING)

    def table(self, scene: Scene) -> Rows | None:
        return exhibit_rows(self._groups.get(self.chooser.currentText(), [])) or None

    def _choose(self) -> None:
        self._show_chosen()
        self.edited.emit("exhibit", self.chooser.currentText())

    def _show_chosen(self) -> None:
        exhibits = self._groups.get(self.chooser.currentText(), [])
        tables = [exhibit for exhibit in exhibits if isinstance(exhibit, Table)]
        while len(self.panes) < len(tables):
            self.panes.append(_TablePane())
            self.splitter.insertWidget(len(self.panes) - 1, self.panes[-1])
            self.splitter.setSizes([*[6700] * len(self.panes), 3300])
        for number, pane in enumerate(self.panes):
            pane.setVisible(number < len(tables))
            if number < len(tables):
                pane.show_table(tables[number])
        self.figure.show_exhibits(exhibits)
        self.splitter.setVisible(bool(exhibits))
        self.nothing.setVisible(not exhibits)
