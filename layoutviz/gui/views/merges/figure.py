"""The merge-group heatmap: each access by address and program order, coloured by the vector access that it joins."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QPointF, Signal

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.views.merges.key import MergeKey
from layoutviz.gui.views.merges.panel import MergePanel
from layoutviz.study.views.merges.merge_groups import MergeGroups
from layoutviz.study.views.merges.merge_reasons import NO_REASON


class MergeFigure(Figure):
    blocker_marked = Signal(object)  # the source line of the instruction that is marked as in the way, or None
    picked = Signal(object)

    def __init__(self) -> None:
        self.groups: MergeGroups | None = None
        super().__init__()
        self.panels = [MergePanel(self.ci, 0, "Before"), MergePanel(self.ci, 1, "After")]
        self.ci.layout.setHorizontalSpacing(16)
        self.key = MergeKey(self.ci, 2)
        self._chosen: tuple[int, MergePanel | None, int] = NO_REASON, None, 0  # a reason, and the access pointed at
        self._is_pinned = False
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(lambda event: self._click(event.scenePos()))

    def show_groups(self, groups: MergeGroups, totals: tuple[int, int]) -> None:
        self.groups, self._is_pinned = groups, False
        columns = max(len(groups.before.row), len(groups.after.row), 1)
        for panel, side, total in zip(self.panels, (groups.before, groups.after), totals, strict=True):
            panel.show(groups, side, total, columns)
        blocked = (number for number, reason in enumerate(groups.reasons) if reason.blocker_line is not None)
        self._choose(next(blocked, NO_REASON))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self.groups:
            self._show_choice(self.groups)

    def _choose(self, reason: int, pointed: MergePanel | None = None, at: int = 0) -> None:
        assert self.groups
        self._chosen = reason, pointed, at
        self._show_choice(self.groups)
        self.blocker_marked.emit(None if reason == NO_REASON else self.groups.reasons[reason].blocker_line)

    def _show_choice(self, groups: MergeGroups) -> None:
        reason, pointed, at = self._chosen
        marked = [panel.mark_blocker(at if panel is pointed else panel.first_with(reason)) for panel in self.panels]
        self.key.show(groups, reason, any(marked), self.width())

    def _scalar_at(self, position: QPointF) -> tuple[int, MergePanel, int] | None:
        for panel in self.panels:
            if panel.side and (at := panel.access_at(position)) is not None and panel.side.reason[at] != NO_REASON:
                return int(panel.side.reason[at]), panel, at
        return None

    def _hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.plot.vb.sceneBoundingRect().contains(position):
                at = panel.access_at(position)
                self.hovered.emit("" if at is None else panel.describe(at))
        if not self._is_pinned and (found := self._scalar_at(position)) and found != self._chosen:
            self._choose(*found)

    def _click(self, position: QPointF) -> None:
        """Picks an access, and keeps its reason while the pointer moves on; a click elsewhere lets it go."""
        found = self._scalar_at(position)
        self._is_pinned = found is not None
        if found:
            self._choose(*found)
        for panel in self.panels:
            if panel.side and (at := panel.access_at(position)) is not None:
                self.picked.emit(panel.side.selections[at])
