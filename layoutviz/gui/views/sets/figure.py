"""The heatmap of a level's sets, before and after, on one colour scale."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF

from layoutviz.gui.drawing.heatmap import ColourKey
from layoutviz.gui.drawing.map_figure import Asked, Extent, MapFigure
from layoutviz.gui.views.sets.look import Look
from layoutviz.gui.views.sets.panel import AXIS_WIDTH, SetsPanel
from layoutviz.study.views.pictures import Viewpoint
from layoutviz.study.views.sets.long_occupancy import MOST_SHOWN_TOUCHES
from layoutviz.study.views.sets.set_occupancy import SetOccupancy
from layoutviz.study.views.sets.sets_region import carried_over

_FEWEST_IN_VIEW = 4  # windows, or sets


def _within(start: float, length: float, span: tuple[int, int]) -> tuple[float, float]:
    length = min(length, span[1] - span[0])
    return max(min(start, span[1] - length), span[0]), length


class SetsFigure(MapFigure):
    """`across` counts the accesses before the passes; the other side follows."""

    def __init__(self) -> None:
        super().__init__("Map of the cache sets")
        self.panels = [SetsPanel(self.ci, 0, "Before"), SetsPanel(self.ci, 2, "After")]
        self.boxes = [panel.map.vb for panel in self.panels]
        for column in (0, 2):
            self.ci.layout.setColumnStretchFactor(column, 1)
        footer = self.ci.addLayout(3, 0, colspan=4)
        footer.setContentsMargins(AXIS_WIDTH - 10, 4, 0, 0)
        self.key = ColourKey(footer)
        self.sets: SetOccupancy | None = None
        self._answered: tuple[tuple[float, float], tuple[float, float]] | None = None  # `across`, and the other side's
        self.scene().sigMouseMoved.connect(self._hover)

    def show_sets(self, sets: SetOccupancy, misses: tuple[int, int], view: Viewpoint) -> None:
        self.sets, look, (before, after), data = sets, Look.of(sets), self.panels, sets.before
        is_new = before.data is None or not np.array_equal(before.data.cells, data.cells)
        for panel, own, count in zip(self.panels, (data, sets.after), misses, strict=True):
            panel.show(own, look, count)
        look.show_key(self.key, sets)
        (low, high), region, set_count = before.span, sets.region, data.level.sets
        across, up, self._answered = (self.across.start, self.across.length), (self.up.start, self.up.length), None
        if not self.is_ahead_of(view.sets_region):
            across, up, other = (low, high - low), (0, set_count), _within(0, sets.after.accesses or 1, after.span)
            if region:
                across, up = _within(region.start, region.length, before.span), (region.first_set, region.sets)
                other = _within(*self._carried_over(region.start, region.length), after.span)
            self._answered = across, other
        follows_zoom = look.is_counting and not view.window
        shortest = _FEWEST_IN_VIEW * (1 if follows_zoom else data.window)
        longest = max(high - low, MOST_SHOWN_TOUCHES * follows_zoom)
        self.across = Extent(*across, max(data.accesses, 1), shortest, longest)
        self.up = Extent(*up, set_count, _FEWEST_IN_VIEW, set_count)
        self.show_view()
        if is_new and data.cells.size:
            self._point_at_worst()

    def _carried_over(self, start: float, length: float) -> tuple[float, float]:
        assert self.sets
        touches = self.sets.before.accesses, self.sets.after.accesses
        return carried_over(start, length, touches, self.sets.opening_window)

    def show_view(self) -> None:
        if self.sets:
            own = self.across.start, self.across.length
            other = self._answered[1] if self._answered and self._answered[0] == own else self._carried_over(*own)
            for panel, (start, length) in zip(self.panels, (own, other), strict=True):
                panel.show_view((start, start + length), self.up.ends, self.selection)

    def region(self) -> Asked:
        return *self.across.rounded, *((0, 0) if self.up.length >= self.up.total else self.up.rounded)

    def _point_at_worst(self) -> None:
        before = self.panels[0]
        assert before.data
        first, last = (int(end - before.span[0]) // before.data.window for end in self.across.ends)
        if len(peaks := before.data.cells[:, max(first, 0) : max(last, first + 1)].max(axis=0)):
            worst = np.flatnonzero(peaks == peaks.max())
            column = max(first, 0) + int(worst[len(worst) * 3 // 10])
            self._point_at(before, before.span[0] + (column + 0.5) * before.data.window)

    def _point_at(self, leader: SetsPanel, access: float) -> None:
        """The other side's cursor goes to the same fraction of its own view."""
        for panel in self.panels:
            assert panel.data
            own = np.interp(access, leader.map.viewRange()[0], panel.map.viewRange()[0])
            panel.point_at(int(own - panel.span[0]) // panel.data.window)

    def _hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.data and panel.map.vb.sceneBoundingRect().contains(position):
                point = panel.map.vb.mapSceneToView(position)
                if panel.cursor.isVisible():
                    self._point_at(panel, point.x())
                self.hovered.emit(panel.describe(point))

    def clicked(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.strip.isVisible() and panel.strip.vb.sceneBoundingRect().contains(position):
                middle = panel.strip.vb.mapSceneToView(position).x() * self.across.total
                self.across.pan((middle - self.across.start) / self.across.length - 0.5)
                self.ask(self.region())
            elif panel.map.vb.sceneBoundingRect().contains(position):
                self.picked.emit(panel.selection_at(panel.map.vb.mapSceneToView(position)))
