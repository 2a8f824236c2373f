"""The heatmap of a level's sets, before and after, on one colour scale."""

from __future__ import annotations

from PySide6.QtCore import QPointF

from layoutviz.gui.drawing.heatmap import ColourKey
from layoutviz.gui.drawing.map_figure import Asked, Extent, MapFigure
from layoutviz.gui.views.sets.look import Look
from layoutviz.gui.views.sets.panel import AXIS_WIDTH, SetsPanel
from layoutviz.study.reports.report import LevelReport
from layoutviz.study.views.pictures import Viewpoint
from layoutviz.study.views.sets.grid import MOST_COLUMNS, sets_in_view
from layoutviz.study.views.sets.sets_picture import SetsPicture

_FEWEST_IN_VIEW = 4  # columns, or sets


class SetsFigure(MapFigure):
    """`across` counts the accesses before the passes; the other side shows the same share of its own run."""

    def __init__(self) -> None:
        super().__init__("Map of the cache sets")
        self.panels = [SetsPanel(self.ci, 0, "Before"), SetsPanel(self.ci, 2, "After")]
        self.boxes = [panel.map.vb for panel in self.panels]
        for column in (0, 2):
            self.ci.layout.setColumnStretchFactor(column, 1)
        footer = self.ci.addLayout(2, 0, colspan=4)
        footer.setContentsMargins(AXIS_WIDTH - 30, 4, 0, 0)
        self.key = ColourKey(footer)
        self.sets: SetsPicture | None = None
        self.scene().sigMouseMoved.connect(self._hover)

    def show_sets(self, sets: SetsPicture, reported: tuple[LevelReport, LevelReport], view: Viewpoint) -> None:
        self.sets, look, grid = sets, Look.of(sets), sets.before.grid
        for panel, data, counts in zip(self.panels, (sets.before, sets.after), reported, strict=True):
            panel.show(data, look, counts)
        look.show_key(self.key, sets)
        across, up = (self.across.start, self.across.length), (self.up.start, self.up.length)
        if not self.is_ahead_of(view.sets_region):
            in_view = sets_in_view(grid.level, view.sets_region)
            across, up = (grid.start, max(grid.stop - grid.start, 1)), (in_view.start, len(in_view))
        total = max(grid.accesses, 1)
        longest = MOST_COLUMNS * view.window if view.window else total
        self.across = Extent(*across, total, _FEWEST_IN_VIEW * (view.window or 1), longest)
        self.up = Extent(*up, grid.level.sets, _FEWEST_IN_VIEW, grid.level.sets)
        self.show_view()

    def show_view(self) -> None:
        if self.sets:
            for panel, data in zip(self.panels, (self.sets.before, self.sets.after), strict=True):
                start, end = (time * max(data.grid.accesses, 1) / self.across.total for time in self.across.ends)
                panel.show_view((start, end), self.up.ends, self.selection)

    def region(self) -> Asked:
        return *self.across.rounded, *((0, 0) if self.up.length >= self.up.total else self.up.rounded)

    def _hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.data and panel.map.vb.sceneBoundingRect().contains(position):
                self.hovered.emit(panel.describe(panel.map.vb.mapSceneToView(position)))
            elif panel.bars.plot.vb.sceneBoundingRect().contains(position):
                self.hovered.emit(panel.describe_bar(panel.bars.plot.vb.mapSceneToView(position).y()))

    def clicked(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.map.vb.sceneBoundingRect().contains(position):
                self.picked.emit(panel.selection_at(panel.map.vb.mapSceneToView(position)))
