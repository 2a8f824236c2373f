"""The cache-set occupancy heatmap, before and after, on one colour scale."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Signal

from layoutviz.gui.class_bar import class_legend
from layoutviz.gui.palette import WORST_OVERLOAD, occupancy_index
from layoutviz.gui.plotting import Caption, Figure, add_plot
from layoutviz.gui.sets_panel import AXIS_WIDTH, SetsPanel, occupancy_image
from layoutviz.study.set_occupancy import SetOccupancy
from layoutviz.units import counted

_COLOUR_BAR_WIDTH = 330


class SetsFigure(Figure):
    moved = Signal(object)  # the first window to show

    def __init__(self) -> None:
        super().__init__()
        self.panels = [SetsPanel(self.ci, 0, "Before"), SetsPanel(self.ci, 2, "After")]
        for column in (0, 2):
            self.ci.layout.setColumnStretchFactor(column, 1)
        key = self.ci.addLayout(3, 0, colspan=4)
        key.setContentsMargins(AXIS_WIDTH - 10, 4, 0, 0)
        key.setMaximumHeight(40)
        self.colour_bar, self.meaning = add_plot(key, 0, 0), Caption()
        key.addItem(self.meaning, 0, 1)
        self.colour_bar.hideAxis("left")
        self.colour_bar.setFixedWidth(_COLOUR_BAR_WIDTH)
        self.colour_bar.setFixedHeight(36)
        self.colour_bar.setMouseEnabled(False, False)
        self.colour_bar.setRange(xRange=(-8, 270), yRange=(0, 1))
        occupancy_image(self.colour_bar).setImage(np.arange(256, dtype=np.uint8)[None], autoLevels=False)
        for panel in self.panels:
            panel.map.vb.sigRangeChangedManually.connect(lambda _, panel=panel: self._follow(panel))
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)

    def show_sets(self, sets: SetOccupancy, misses: tuple[int, int]) -> None:
        before, ways = self.panels[0], sets.before.level.ways
        is_new = before.data is None or not np.array_equal(before.data.cells, sets.before.cells)
        for panel, data, count in zip(self.panels, (sets.before, sets.after), misses, strict=True):
            panel.show(sets, data, count, any(own.windows > own.cells.shape[1] for own in (sets.before, sets.after)))
        marks = [0, *[ways // 2] * (ways > 1), ways, 2 * ways, 4 * ways, WORST_OVERLOAD * ways]
        positions = occupancy_index(np.array(marks), ways).tolist()
        ticks = [(at + 1, f"{mark}{'+' * (mark == marks[-1])}") for at, mark in zip(positions, marks, strict=True)]
        self.colour_bar.getAxis("bottom").setTicks([ticks])
        asked = f"distinct {before.unit}s asked{' of a set' * (sets.before.level.sets > 1)}"
        self.meaning.show_text(f"{asked} in {counted(sets.before.window, 'access')}; over {ways} cannot all stay")
        self.colour_bar.setVisible(not sets.by_class)
        self.colour_bar.setFixedWidth(0 if sets.by_class else _COLOUR_BAR_WIDTH)
        if sets.by_class:
            legend = class_legend(sets.key, {colour for side in (sets.before, sets.after) for colour, _ in side.parts})
            self.meaning.setText(
                f"{legend}<br>the class with most of the {asked} in {counted(sets.before.window, 'access')}"
            )
        if is_new and sets.before.cells.size:
            peaks = sets.before.cells.max(axis=0)
            worst = np.flatnonzero(peaks == peaks.max())
            self._point_at(before, int(worst[len(worst) * 3 // 10]))

    def _point_at(self, leader: SetsPanel, column: int) -> None:
        """The other side's cursor goes to the same fraction of its own map."""
        for panel in self.panels:
            assert panel.data and leader.data
            panel.point_at(column * panel.data.cells.shape[1] // max(leader.data.cells.shape[1], 1))

    def _follow(self, leader: SetsPanel) -> None:
        other = self.panels[leader is self.panels[0]]
        across, up = leader.map.viewRange()
        other.map.setRange(xRange=np.interp(across, leader.span, other.span).tolist(), yRange=up)

    def _hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.data and panel.data.cells.size and panel.map.vb.sceneBoundingRect().contains(position):
                point = panel.map.vb.mapSceneToView(position)
                self._point_at(panel, int(point.x() - panel.span[0]) // panel.data.window)
                self.hovered.emit(panel.describe(point))

    def _click(self, event: Any) -> None:
        for panel in self.panels:
            if panel.data and panel.strip.isVisible() and panel.strip.vb.sceneBoundingRect().contains(event.scenePos()):
                fraction = panel.strip.vb.mapSceneToView(event.scenePos()).x()
                self.moved.emit(max(int(fraction * panel.data.windows) - panel.data.cells.shape[1] // 2, 0))
            elif panel.data and event.double():
                panel.map.setRange(xRange=panel.span, yRange=(0, panel.data.level.sets))
