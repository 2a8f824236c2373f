"""The tables and graphs that the ticked passes give. Those with one title stand side by side."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from layoutviz.gui.controls import plain_label
from layoutviz.gui.exhibit_table import ExhibitTable
from layoutviz.gui.graph_figure import GraphFigure
from layoutviz.gui.page import Page
from layoutviz.gui.plotting import FAINT_INK
from layoutviz.gui.theme import InkLabel
from layoutviz.plugin.exhibits import Exhibit, Graph, Table
from layoutviz.study.pictures import Scene

_NOTHING = (
    "No ticked pass has details for this input.\n\nlsr gives some for each loop that it works on: the formulae that it"
    " weighed for each use, and the registers that the winners share. Any plugin can add its own."
)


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


class ExhibitsPage(Page[GraphFigure]):
    def __init__(self) -> None:
        super().__init__(GraphFigure())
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
        self.chooser.activated.connect(self._show_chosen)

    def fill(self, scene: Scene) -> None:
        groups: dict[str, list[Exhibit]] = {}
        for shown in scene.report.exhibits:
            groups.setdefault(f"{shown.pass_name}: {shown.exhibit.title}", []).append(shown.exhibit)
        if groups != self._groups:
            chosen, self._groups = self.chooser.currentText(), groups
            self.chooser.clear()
            self.chooser.addItems(list(groups))
            self.chooser.setCurrentIndex(max(self.chooser.findText(chosen), 0))
            self.chooser.view().setMinimumWidth(self.chooser.view().sizeHintForColumn(0))
            self._show_chosen()
        self.chooser.setEnabled(bool(groups))

    def _show_chosen(self) -> None:
        exhibits = self._groups.get(self.chooser.currentText(), [])
        tables = [exhibit for exhibit in exhibits if isinstance(exhibit, Table)]
        graphs = [exhibit for exhibit in exhibits if isinstance(exhibit, Graph)]
        while len(self.panes) < len(tables):
            self.panes.append(_TablePane())
            self.splitter.insertWidget(len(self.panes) - 1, self.panes[-1])
            self.splitter.setSizes([*[6700] * len(self.panes), 3300])
        for number, pane in enumerate(self.panes):
            pane.setVisible(number < len(tables))
            if number < len(tables):
                pane.show_table(tables[number])
        self.figure.canvas.show_graphs(graphs, titled=False)
        self.figure.setVisible(bool(graphs))
        self.splitter.setVisible(bool(exhibits))
        self.nothing.setVisible(not exhibits)
