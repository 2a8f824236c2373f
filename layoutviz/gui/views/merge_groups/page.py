"""The page of the merge groups, and its figure, which says why an access is not merged."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QScrollBar

from layoutviz.gui.drawing.key import Key, key_entry
from layoutviz.gui.drawing.sides import SidesFigure
from layoutviz.gui.views.merge_groups.panel import MergePanel
from layoutviz.gui.views.page import LARGEST_INT, Page, Rows, all_side_data
from layoutviz.gui.widgets.palette import GROUP_COLOURS, SCALAR_COLOUR, WORSE, swatches
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.merge_groups import NO_REASON, SCALAR, SHOWN_ACCESSES, MergeGroups
from layoutviz.study.views.places import hex_address
from layoutviz.study.views.viewpoint import Scene, Side

_SHOWN_REASONS = 3
_FORMS: dict[Side, str] = {"before": "Written", "after": "Issued"}
_TALL = 400  # pixels; a lower figure has two lines for the reasons


def _with_both_forms(scene: Scene) -> Scene:
    """Makes GPU source show both sides even without a pass: its accesses as written, and as they are issued."""
    return replace(scene, has_passes=True) if scene.data.is_issued else scene


def _symbols(groups: MergeGroups, *, hides_figures: bool) -> list[str]:
    """Returns the entries of the key."""
    entries = [key_entry(SCALAR_COLOUR, "not merged"), key_entry("□", "a store")]
    if groups.groups:
        entries.insert(0, key_entry(swatches(GROUP_COLOURS[:4]), "one colour, one vector access"))
    if any(reason.blocker_line is not None for reason in groups.reasons) and not hides_figures:
        entries.append(key_entry(f'<b style="color:{WORSE}">□</b>', "in the way of a merge"))
    return entries


def _reason_wordings(groups: MergeGroups, chosen: int) -> list[str]:
    """Returns ever shorter lists of why accesses are not merged. Each has the chosen reason, and the commonest."""

    def sentence(number: int, *, with_subject: bool = True) -> str:
        reason = groups.reasons[number]
        style = f' style="color:{WORSE}"' if number == chosen and reason.blocker_line is not None else ""
        text = f"{reason.subject}: {reason.text}" if with_subject else reason.text
        return f"<b{style}>{number + 1}&nbsp; {html.escape(reason.cause)}</b> &nbsp;{html.escape(text)}"

    wordings = []
    for count in range(min(len(groups.reasons), _SHOWN_REASONS), 0, -1):
        numbers = list(range(count))
        if chosen >= count:
            numbers[-1] = chosen
        more = len(groups.reasons) - count
        tail = f" (and {more} more: point at an access)" if more else ""
        wordings.append("<br>".join(map(sentence, numbers)) + tail)
    if wordings:
        wordings.append(sentence(max(chosen, 0), with_subject=False))
    return wordings


class MergeFigure(SidesFigure[MergePanel]):
    """Shows the sides, and marks what is in the way of the access under the pointer."""

    blocker_marked = Signal(object, object)  # the line and the file of the instruction in the way; each may be None

    def __init__(self) -> None:
        super().__init__(MergePanel, Key(one_line_from=700))
        self.groups: MergeGroups | None = None
        self.reasons = Key(lines=0)
        self.ci.addItem(self.reasons, 2, 0)
        self._chosen: tuple[int, MergePanel | None, int] = NO_REASON, None, 0  # a reason, and the access pointed at
        self._is_pinned = self._has_room_for_reasons = False
        self.ci.geometryChanged.connect(self._fit_reasons)

    def show_groups(self, scene: Scene, compared: Sequence[Scene], names: Mapping[Side, str]) -> None:
        groups: MergeGroups = scene.data
        self.groups, self._is_pinned = groups, False
        self.show_sides(names, hides_figures=scene.hides_figures)
        columns = max(1, *(len(side.row) for side in all_side_data(compared)))
        for name, panel in self.shown.items():
            panel.show_side(scene, name, columns)
        note = f"A row is {groups.row_bytes:,} B; untouched bytes are left out."
        self.key.show_entries(_symbols(groups, hides_figures=scene.hides_figures), [note])
        # The remarks decide, not the accesses in sight, so that scrolling does not resize the plots.
        self._has_room_for_reasons = any(remark.accesses for other in compared for remark in other.report.remarks)
        self._fit_reasons()
        blocked = (number for number, reason in enumerate(groups.reasons) if reason.blocker_line is not None)
        self._choose(next(blocked, NO_REASON))

    def _fit_reasons(self) -> None:
        lines = _SHOWN_REASONS if self.ci.rect().height() >= _TALL else 2
        self.reasons.set_lines(lines if self._has_room_for_reasons else 0)

    def highlight(self, selection: Selection) -> None:
        for panel in self.shown.values():
            panel.highlight(selection)

    def _choose(self, reason: int, pointed: MergePanel | None = None, column: int = 0) -> None:
        assert self.groups
        self._chosen = reason, pointed, column
        is_hidden = self.first_panel.hides_figures
        for panel in self.shown.values():
            marked = column if panel is pointed else panel.first_with(reason)
            panel.mark_blocker(None if is_hidden else marked)
        self.reasons.show_wordings(*([] if is_hidden else _reason_wordings(self.groups, reason)))
        if reason == NO_REASON or is_hidden:
            self.blocker_marked.emit(None, None)
        else:
            chosen = self.groups.reasons[reason]
            self.blocker_marked.emit(chosen.blocker_line, chosen.blocker_file)

    def _scalar_at(self, position: QPointF) -> tuple[int, MergePanel, int] | None:
        """Returns the reason, the panel and the column of the unmerged access at a position."""
        if not (found := self.panel_at(position)):
            return None
        panel, point = found
        column = panel.access_at(point)
        if panel.side is None or column is None or panel.side.reason[column] == NO_REASON:
            return None
        return int(panel.side.reason[column]), panel, column

    def on_hover(self, position: QPointF) -> None:
        super().on_hover(position)
        if not self._is_pinned and (scalar := self._scalar_at(position)) and scalar != self._chosen:
            self._choose(*scalar)

    def on_click(self, position: QPointF) -> None:
        """Picks an access, and keeps its reason while the pointer moves on; a click elsewhere lets it go."""
        scalar = self._scalar_at(position)
        self._is_pinned = scalar is not None
        if scalar:
            self._choose(*scalar)
        super().on_click(position)


class MergePage(Page[MergeFigure]):
    """Shows the figure over a scroll bar that moves through the trace."""

    def __init__(self) -> None:
        super().__init__(MergeFigure())
        self.position = QScrollBar(Qt.Orientation.Horizontal)
        self.position.setToolTip("Move through the trace")
        self.position.setPageStep(SHOWN_ACCESSES)
        self.position.valueChanged.connect(lambda start: self.edited.emit("merge_start", start))
        self.position.setAccessibleName("place in the trace")
        self.column.addWidget(self.position)

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        both = _with_both_forms(scene)
        names = both.side_names if both.sides == scene.sides else _FORMS
        self.figure.show_groups(both, [_with_both_forms(other) for other in compared], names)
        with QSignalBlocker(self.position):
            self.position.setMaximum(min(max(scene.data.total - SHOWN_ACCESSES, 0), LARGEST_INT))
            if not self.position.isSliderDown():
                self.position.setValue(min(scene.data.before.first, LARGEST_INT))

    def table(self, scene: Scene) -> Rows:
        groups: MergeGroups = scene.data
        rows: Rows = [["side", "number", "access", "address", "bytes", "merge group", "why not merged"]]
        for name, side in _with_both_forms(scene).side_data.items():
            fields = (field.tolist() for field in (side.address, side.size, side.group, side.reason))
            for column, (address, size, group, reason) in enumerate(zip(*fields, strict=True)):
                fate = "" if group == SCALAR else group + 1, "" if reason == NO_REASON else groups.reasons[reason].text
                rows.append([name, side.first + column, side.labels[column], hex_address(address), size, *fate])
        return rows
