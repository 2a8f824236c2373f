"""The pages that show one request, before and after."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QPointF, QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox

from layoutviz.gui.banks_panel import BANKS_KEY, BanksPanel
from layoutviz.gui.page import Page
from layoutviz.gui.plotting import Caption, Figure
from layoutviz.gui.request_panel import RequestPanel
from layoutviz.gui.sectors_panel import SECTORS_KEY, SectorsPanel
from layoutviz.study.pictures import Scene
from layoutviz.study.request_views import Pick, RequestPair

_LARGEST_INT = (1 << 31) - 1  # Qt's integers have 32 bits


class RequestFigure(Figure):
    picked = Signal(object)

    def __init__(self, panel: type[RequestPanel], key: str) -> None:
        super().__init__()
        self.panels, self.key = [panel("Before"), panel("After")], Caption()
        for column, own in enumerate(self.panels):
            self.ci.addItem(own, 0, column)
            self.ci.layout.setColumnStretchFactor(column, 1)
        self.ci.layout.setHorizontalSpacing(10)
        self.ci.layout.setRowStretchFactor(0, 1)
        self.ci.addItem(self.key, 1, 0, colspan=2)
        self.key.setText(key)
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)

    def show_pair(self, pair: RequestPair) -> None:
        for panel, side in zip(self.panels, (pair.before, pair.after), strict=True):
            panel.show_side(pair, side)
        self.key.setVisible(bool(pair.before.request or pair.after.request))

    def _hover(self, position: QPointF) -> None:
        self.hovered.emit("".join(panel.describe(panel.mapFromScene(position)) for panel in self.panels))

    def _click(self, event: Any) -> None:
        for panel in self.panels:
            if panel.side and (at := panel.bin_at(panel.mapFromScene(event.scenePos()))) is not None:
                self.picked.emit(Pick(position=int(panel.side.timeline.position[at]), is_after=panel is self.panels[1]))


class _RequestPage(Page[RequestFigure]):
    def __init__(self, figure: RequestFigure, field: str) -> None:
        super().__init__(figure)
        self.chooser, self.number = self.add_chooser("access", 22), QSpinBox()
        self.chooser.setToolTip("The access that is furthest above its ideal comes first")
        self.number.setToolTip("Steps through this access's requests, in the order of the run")
        self.number.setKeyboardTracking(False)
        self.add_control("request", self.number)
        self.chooser.activated.connect(lambda _: self.edited.emit(field, Pick(self.chooser.currentData())))
        self.number.valueChanged.connect(lambda at: self.edited.emit(field, Pick(self.chooser.currentData(), at)))
        figure.picked.connect(lambda pick: self.edited.emit(field, pick))

    def fill(self, scene: Scene) -> None:
        pair: RequestPair = scene.data
        self.figure.show_pair(pair)
        self.chooser.clear()
        for choice in pair.choices:
            self.chooser.addItem(f"{choice.access}: {choice.label}", choice.access)
        self.chooser.setCurrentIndex(self.chooser.findData(pair.access))
        self.chooser.view().setMinimumWidth(self.chooser.view().sizeHintForColumn(0))
        self.chooser.setEnabled(bool(pair.choices))
        count = next((choice.requests for choice in pair.choices if choice.access == pair.access), 0)
        with QSignalBlocker(self.number):
            self.number.setEnabled(bool(count))
            self.number.setRange(0, min(max(count - 1, 0), _LARGEST_INT))
            self.number.setValue(min(pair.request, _LARGEST_INT))


class BanksPage(_RequestPage):
    def __init__(self) -> None:
        super().__init__(RequestFigure(BanksPanel, BANKS_KEY), "local_pick")


class SectorsPage(_RequestPage):
    def __init__(self) -> None:
        super().__init__(RequestFigure(SectorsPanel, SECTORS_KEY), "global_pick")
