"""One side of the merge-group heatmap."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont

from layoutviz.gui.drawing.canvas import VEIL
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Caption, add_plot, pg
from layoutviz.gui.widgets.palette import GROUP_COLOURS, SCALAR_COLOUR, WORSE
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.merges.merge_groups import SCALAR, MergeGroups, MergeSide
from layoutviz.study.views.merges.merge_reasons import NO_REASON
from layoutviz.units import counted

_LABEL_PIXELS = 15
_LONGEST_LABEL = 22
_TAG_PIXELS = 10


def _bars(plot: Any, **style: Any) -> Any:
    bars = pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0], **style)
    plot.addItem(bars)
    return bars


def _colour(group: int) -> str:
    return SCALAR_COLOUR if group == SCALAR else GROUP_COLOURS[group % len(GROUP_COLOURS)]


class MergePanel:
    def __init__(self, layout: Any, column: int, name: str) -> None:
        self.name, self.title = name, Caption()
        self.groups: MergeGroups | None = None
        self.side: MergeSide | None = None
        layout.addItem(self.title, 0, column)
        layout.layout.setColumnStretchFactor(column, 1)
        self.plot = add_plot(layout, 1, column)
        self.plot.setLabel("left", "address")
        self.plot.setLabel("bottom", "access, in program order")
        self.plot.vb.setBorder(pg.mkPen(FAINT_INK))
        self.plot.setMouseEnabled(False, False)
        self.bands = _bars(self.plot, pen=pg.mkPen(None), brush="#f1f4f7")
        self.hulls = _bars(self.plot, pen=pg.mkPen(None))
        self.hulls.setOpacity(0.2)
        self.cells = _bars(self.plot)
        self.veil = _bars(self.plot, pen=pg.mkPen(None), brush=pg.mkBrush(QColor(VEIL)))
        self.veil.hide()
        self.blocker = _bars(self.plot, pen=pg.mkPen(WORSE, width=3), brush=pg.mkBrush(None))
        self.pointer = pg.PlotCurveItem(pen=pg.mkPen(WORSE, width=1.5, style=Qt.PenStyle.DashLine), connect="pairs")
        self.plot.addItem(self.pointer)
        self.tags: list[Any] = []
        self.plot.vb.sigResized.connect(self._label_rows)
        self.plot.vb.sigResized.connect(self._tag_accesses)

    def show(self, groups: MergeGroups, side: MergeSide, total: int, columns: int) -> None:
        self.groups, self.side = groups, side
        merged = int((side.group != SCALAR).sum())
        doing = "join a vector access" if self.name == "Before" else "are vector accesses"
        self.title.show_text(
            f"{counted(total, 'access')}; {merged or 'none'} of the {len(side.row)} shown {doing}", self.name
        )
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
        faded = [at for at, own in enumerate(side.selections) if not own & selection] if side and selection else []
        self.veil.setVisible(bool(faded))
        if side and faded:
            low, high = self.plot.vb.viewRange()[1]
            self.veil.setOpts(x0=side.first + np.array(faded), width=1, y0=low, height=high - low)

    def _tag_accesses(self) -> None:
        """Above each access, where there is room: the number of its reason, or a vector access's width."""
        if not (self.groups and self.side):
            return
        side, taken = self.side, list[QRectF]()
        for at, (group, reason) in enumerate(zip(side.group.tolist(), side.reason.tolist(), strict=True)):
            is_vector = self.name == "After" and group != SCALAR
            text = f"{self.groups.groups[group].bits} b" if is_vector else str(reason + 1) * (reason != NO_REASON)
            top = QPointF(side.first + at + 0.5 * (not is_vector), side.row[at] + side.height[at])
            corner = self.plot.vb.mapViewToScene(top)
            room = QRectF(corner.x(), corner.y(), 0.6 * _TAG_PIXELS * len(text), _TAG_PIXELS)
            if text and not any(room.intersects(other) for other in taken):
                if len(taken) == len(self.tags):
                    self.tags.append(pg.TextItem(color=INK))
                    font = QFont()
                    font.setPixelSize(_TAG_PIXELS)
                    self.tags[-1].setFont(font)
                    self.plot.addItem(self.tags[-1])
                tag = self.tags[len(taken)]
                tag.setText(text)
                tag.setAnchor((0.1 if is_vector else 0.5, 0.8))
                tag.setPos(top)
                taken.append(room)
        for number, tag in enumerate(self.tags):
            tag.setVisible(number < len(taken))

    def mark_blocker(self, at: int | None) -> bool:
        """Frames what is in the way of an access, and joins the two. A call, which has no cell, is a line."""
        side = self.side
        is_shown = side is not None and at is not None and not np.isnan(side.blocker[at])
        self.pointer.setVisible(is_shown)
        self.blocker.setVisible(False)
        if side is None or at is None or not is_shown:
            return False
        column, middle = float(side.blocker[at]), side.row + side.height / 2
        xs, ys = [at, column], [middle[at], middle[at]]
        if column.is_integer():
            other = int(column)
            ys[1] = middle[other]
            self.blocker.setOpts(x0=[side.first + other], width=1, y0=[side.row[other]], height=[side.height[other]])
            self.blocker.setVisible(True)
        else:
            xs, ys = [*xs, column, column], [*ys, *self.plot.vb.viewRange()[1]]
        self.pointer.setData(np.array(xs, float) + side.first + 0.5, np.array(ys, float))
        return True

    def first_with(self, reason: int) -> int | None:
        """Of the accesses with that reason, the first whose blocker is shown."""
        if self.side is None:
            return None
        found = np.flatnonzero((self.side.reason == reason) & ~np.isnan(self.side.blocker))
        return int(found[0]) if len(found) else None

    def _enclose_groups(self, side: MergeSide) -> None:
        """A tint joins each group's members, which other accesses may separate."""
        groups = sorted(set(side.group.tolist()) - {SCALAR})
        members = [np.flatnonzero(side.group == group) for group in groups]
        self.hulls.setVisible(bool(groups))
        if groups:
            self.hulls.setOpts(
                x0=[side.first + at[0] for at in members],
                width=[at[-1] + 1 - at[0] for at in members],
                y0=[side.row[at].min() for at in members],
                height=[(side.row + side.height)[at].max() - side.row[at].min() for at in members],
                brushes=list(map(_colour, groups)),
            )

    def _label_rows(self) -> None:
        """As many as fit, with each object's first row before the others."""
        if not (self.groups and self.groups.bands):
            return
        labels, firsts = self.groups.row_labels, [start for _, start, _ in self.groups.bands]
        apart = _LABEL_PIXELS * self.groups.bands[-1][2] / max(self.plot.vb.height(), 1)
        chosen: list[int] = []
        for row in (*firsts, *labels):
            if all(abs(row - other) >= apart and row != other for other in chosen):
                chosen.append(row)
        texts = {
            row: labels[row] if len(labels[row]) <= _LONGEST_LABEL else "…" + labels[row][1 - _LONGEST_LABEL :]
            for row in chosen
        }
        axis = self.plot.getAxis("left")
        axis.setWidth(34 + 8 * min(max(map(len, labels.values())), _LONGEST_LABEL))
        axis.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 2.0)])
        axis.setTicks([[(row + 0.5, text) for row, text in texts.items()]])

    def access_at(self, position: QPointF) -> int | None:
        if self.side is None or not self.plot.vb.sceneBoundingRect().contains(position):
            return None
        at = int(self.plot.vb.mapSceneToView(position).x()) - self.side.first
        return at if 0 <= at < len(self.side.row) else None

    def describe(self, at: int) -> str:
        assert self.side and self.groups
        side, fate = self.side, "not merged"
        if side.group[at] != SCALAR:
            group = self.groups.groups[side.group[at]]
            fate = f"merge group {side.group[at] + 1}: {group.members} accesses in one of {group.bits} bits"
        elif side.reason[at] != NO_REASON:
            fate += f": {self.groups.reasons[side.reason[at]].text}"
        where = f"{side.size[at]:,} B at {int(side.address[at]) % (1 << 64):#x}"
        return f"{self.name}, access {side.first + at:,}: {side.labels[at]}, {where}; {fate}"
