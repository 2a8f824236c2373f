"""Draws one side of the merge groups, with a column for each access and a row for each few bytes."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from layoutviz.gui.drawing.canvas import VEIL, font_of, text_width
from layoutviz.gui.drawing.plotting import INK, add_bars, pg
from layoutviz.gui.drawing.sides import Heading, PlotPanel, Spot
from layoutviz.gui.widgets.palette import GROUP_COLOURS, SCALAR_COLOUR, WORSE
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.merge_groups import NO_REASON, SCALAR, MergeGroups, MergeSide
from layoutviz.study.views.places import hex_address
from layoutviz.study.views.viewpoint import Scene, Side
from layoutviz.units import counted, listed

_LABEL_PIXELS, _TAG_PIXELS = 15, 10
_FEWEST_LETTERS, _MOST_LETTERS = 10, 22  # of a row's label, by the panel's width


def _colour(group: int) -> str:
    return SCALAR_COLOUR if group == SCALAR else GROUP_COLOURS[group % len(GROUP_COLOURS)]


def _heading_of(scene: Scene, name: Side) -> Heading:
    groups, report = scene.data, getattr(scene.report, name)
    side: MergeSide = getattr(groups, name)
    if groups.is_issued:
        form = "as the source writes them" if name == "before" else "as the GPU issues them"
        about = f"One thread's accesses, {form}"
    else:
        about = f"The run makes {counted(report.loads + report.stores, 'access')}"
    if scene.hides_figures:
        return Heading(("Accesses by address",), (about if groups.is_issued else "",))
    merged = f"{int((side.group != SCALAR).sum()) or 'none'} of these {len(side.row)}"
    if name == "after":
        wordings = f"{merged} are vector accesses", f"{merged} are vectors"
    elif scene.has_passes or groups.is_issued:
        wordings = f"{merged} join a vector access", f"{merged} get merged"
    else:
        return Heading((f"{counted(len(side.row), 'access')} by address",), (f"{about}; no pass merges any", about))
    shapes = dict.fromkeys(f"{group.members} into {group.bits} bits" for group in groups.groups)
    details = (f"{about}; merged {listed(list(shapes), 2)}", about) if shapes else (about,)
    return Heading(wordings, details)


class MergePanel(PlotPanel):
    """Draws one side, with a column for each access and a row for each few bytes."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.groups: MergeGroups | None = None
        self.side: MergeSide | None = None
        self._is_after, self._heading = False, Heading()
        self.plot.setLabel("left", "address")
        self.plot.setLabel("bottom", "access, in program order")
        self.bands = add_bars(self.plot, pen=pg.mkPen(None), brush="#f1f4f7")
        self.hulls = add_bars(self.plot, pen=pg.mkPen(None))
        self.hulls.setOpacity(0.2)
        self.cells = add_bars(self.plot)
        self.veil = add_bars(self.plot, pen=pg.mkPen(None), brush=pg.mkBrush(QColor(VEIL)))
        self.veil.hide()
        self.blocker = add_bars(self.plot, pen=pg.mkPen(WORSE, width=3), brush=pg.mkBrush(None))
        self.pointer = pg.PlotCurveItem(pen=pg.mkPen(WORSE, width=1.5, style=Qt.PenStyle.DashLine), connect="pairs")
        self.plot.addItem(self.pointer)
        self.tags: list[Any] = []
        self.plot.vb.sigResized.connect(self._label_rows)
        self.plot.vb.sigResized.connect(self._tag_accesses)

    def heading(self) -> Heading:
        return self._heading

    def show_side(self, scene: Scene, name: Side, columns: int) -> None:
        groups: MergeGroups = scene.data
        side: MergeSide = getattr(groups, name)
        self.groups, self.side = groups, side
        self._is_after, self._heading = name == "after", _heading_of(scene, name)
        for item in (self.bands, self.cells):
            item.setVisible(bool(len(side.row)))
        self._enclose_groups(side)
        if not len(side.row):
            self._tag_accesses()
            return
        starts, ends = np.array([band[1:] for band in groups.bands]).T
        self.bands.setOpts(x0=side.first, width=columns, y0=starts, height=ends - starts)
        self.cells.setOpts(
            x0=side.first + np.arange(len(side.row)),
            width=1,
            y0=side.row,
            height=side.height,
            brushes=list(map(_colour, side.group)),
            pens=[pg.mkPen(INK, width=1.5) if is_store else pg.mkPen(None) for is_store in side.is_store],
        )
        self.plot.setRange(xRange=(side.first, side.first + columns), yRange=(-0.5, ends.max() * 1.05 + 0.5))
        self._label_rows()
        self._tag_accesses()

    def highlight(self, selection: Selection) -> None:
        """Fades the column of each access that is not picked."""
        side = self.side
        faded = (
            [column for column, ids in enumerate(side.selections) if not ids & selection] if side and selection else []
        )
        self.veil.setVisible(bool(faded))
        if side and faded:
            low, high = self.plot.vb.viewRange()[1]
            self.veil.setOpts(x0=side.first + np.array(faded), width=1, y0=low, height=high - low)

    def _tag_accesses(self) -> None:
        """Writes above each access, where there is room, the number of its reason or a vector access's width."""
        if not (self.groups and self.side):
            return
        side, taken, box = self.side, list[QRectF](), self.plot.vb
        places = enumerate(zip(side.row.tolist(), side.height.tolist(), strict=True), side.first)
        cells = [box.mapViewToScene(QRectF(x, y, 1, height)).boundingRect() for x, (y, height) in places]
        right = box.sceneBoundingRect().right()
        for column, (group, reason) in enumerate(zip(side.group.tolist(), side.reason.tolist(), strict=True)):
            if self.hides_figures:
                break
            if self._is_after and group != SCALAR:
                text, inset, anchor = f"{self.groups.groups[group].bits} bits", 0.0, 0.05
            elif reason != NO_REASON:
                text, inset, anchor = str(reason + 1), 0.5, 0.5
            else:
                continue
            top = QPointF(side.first + column + inset, side.row[column] + side.height[column])
            corner = self.plot.vb.mapViewToScene(top)
            width = text_width(text, _TAG_PIXELS) + 4  # so that two digits do not read as one number
            room = QRectF(corner.x() - anchor * width, corner.y() - _TAG_PIXELS - 1, width, _TAG_PIXELS)
            others = [*taken, *cells] if self._is_after and group != SCALAR else taken  # the heading has the widths too
            if room.right() <= right and not any(room.intersects(other) for other in others):
                if len(taken) == len(self.tags):
                    self.tags.append(pg.TextItem(color=INK))
                    self.tags[-1].setFont(font_of(_TAG_PIXELS))
                    self.plot.addItem(self.tags[-1])
                tag = self.tags[len(taken)]
                tag.setText(text)
                tag.setAnchor((anchor, 0.8))
                tag.setPos(top)
                taken.append(room)
        for number, tag in enumerate(self.tags):
            tag.setVisible(number < len(taken))

    def mark_blocker(self, column: int | None) -> None:
        """Frames what is in an access's way and joins the two, if it is shown. A call has no cell, so it is a line."""
        side = self.side
        self.pointer.hide()
        self.blocker.hide()
        if side is None or column is None or np.isnan(side.blocker[column]):
            return
        place, middle = float(side.blocker[column]), side.row + side.height / 2
        if place.is_integer():
            other = int(place)
            xs, ys = [column, place], [middle[column], middle[other]]
            self.blocker.setOpts(x0=[side.first + other], width=1, y0=[side.row[other]], height=[side.height[other]])
            self.blocker.show()
        else:
            xs, ys = [column, place, place, place], [middle[column], middle[column], *self.plot.vb.viewRange()[1]]
        self.pointer.setData(np.array(xs, float) + side.first + 0.5, np.array(ys, float))
        self.pointer.show()

    def first_with(self, reason: int) -> int | None:
        """Returns the column of the first access that has this reason and whose blocker is shown."""
        if self.side is None:
            return None
        columns = np.flatnonzero((self.side.reason == reason) & ~np.isnan(self.side.blocker))
        return int(columns[0]) if len(columns) else None

    def _enclose_groups(self, side: MergeSide) -> None:
        """Tints a box round each group's members, which other accesses may separate."""
        groups = sorted(set(side.group.tolist()) - {SCALAR})
        members = [np.flatnonzero(side.group == group) for group in groups]
        self.hulls.setVisible(bool(groups))
        if groups:
            self.hulls.setOpts(
                x0=[side.first + columns[0] for columns in members],
                width=[columns[-1] + 1 - columns[0] for columns in members],
                y0=[side.row[columns].min() for columns in members],
                height=[(side.row + side.height)[columns].max() - side.row[columns].min() for columns in members],
                brushes=list(map(_colour, groups)),
            )

    def _label_rows(self) -> None:
        """Labels as many rows as fit, preferring each object's first."""
        if not (self.groups and self.groups.bands):
            return
        labels, firsts = self.groups.row_labels, [start for _, start, _ in self.groups.bands]
        apart = _LABEL_PIXELS * self.groups.bands[-1][2] / max(self.plot.vb.height(), 1)
        chosen: list[int] = []
        for row in (*firsts, *labels):
            if all(abs(row - other) >= apart and row != other for other in chosen):
                chosen.append(row)
        letters = int(min(max(self.rect().width() / 30, _FEWEST_LETTERS), _MOST_LETTERS))
        texts = {
            row: labels[row] if len(labels[row]) <= letters else "…" + labels[row][1 - letters :] for row in chosen
        }
        axis = self.plot.getAxis("left")
        axis.setWidth(26 + 7 * min(max(map(len, labels.values())), letters))
        axis.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 2.0)])
        axis.setTicks([[(row + 0.5, text) for row, text in texts.items()]])

    def access_at(self, point: QPointF) -> int | None:
        """Returns the column at a point of the panel, if an access is there."""
        if self.side is None or (inside := self.in_plot(point)) is None:
            return None
        column = int(inside.x()) - self.side.first
        return column if 0 <= column < len(self.side.row) else None

    def spot(self, point: QPointF) -> Spot | None:
        if (column := self.access_at(point)) is None:
            return None
        assert self.side and self.groups
        side, fate = self.side, "not merged"
        if side.group[column] != SCALAR:
            group = self.groups.groups[side.group[column]]
            fate = f"merge group {side.group[column] + 1}: {group.members} accesses in one of {group.bits} bits"
        elif side.reason[column] != NO_REASON:
            fate += f": {self.groups.reasons[side.reason[column]].text}"
        where = f"{side.size[column]:,} B at {hex_address(int(side.address[column]))}"
        text = f"access {side.first + column:,}: {side.labels[column]}, {where}"
        return Spot(text if self.hides_figures else f"{text}; {fate}", side.selections[column])
