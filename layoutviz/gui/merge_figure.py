"""The merge-group heatmap: each access by address and program order, coloured by the vector access that it joins."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF

from layoutviz.gui.palette import GROUP_COLOURS, SCALAR_COLOUR
from layoutviz.gui.plotting import FAINT_INK, INK, Caption, Figure, add_plot, pg
from layoutviz.study.merge_groups import SCALAR, MergeGroups, MergeSide
from layoutviz.units import counted

_LABEL_PIXELS = 15
_LONGEST_LABEL = 22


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
        self.plot.vb.sigResized.connect(self._label_rows)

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
        self.plot.setRange(xRange=(side.first, side.first + columns), yRange=(-0.5, ends.max() + 0.5))
        self._label_rows()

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

    def describe(self, point: QPointF) -> str:
        side = self.side
        if side is None or not 0 <= (at := int(point.x()) - side.first) < len(side.row):
            return ""
        fate = "not merged" if side.group[at] == SCALAR else f"merge group {side.group[at] + 1}"
        where = f"{side.size[at]:,} B at {int(side.address[at]) % (1 << 64):#x}"
        return f"{self.name}, access {side.first + at:,}: {side.labels[at]}, {where}; {fate}"


class MergeFigure(Figure):
    def __init__(self) -> None:
        super().__init__()
        self.panels = [MergePanel(self.ci, 0, "Before"), MergePanel(self.ci, 1, "After")]
        self.ci.layout.setHorizontalSpacing(16)
        self.key = Caption()
        self.ci.addItem(self.key, 2, 0, colspan=2)
        self.scene().sigMouseMoved.connect(self._hover)

    def show_groups(self, groups: MergeGroups, totals: tuple[int, int]) -> None:
        columns = max(len(groups.before.row), len(groups.after.row), 1)
        for panel, side, total in zip(self.panels, (groups.before, groups.after), totals, strict=True):
            panel.show(groups, side, total, columns)
        swatches = "".join(f'<span style="color:{colour}">■</span>' for colour in GROUP_COLOURS[:4])
        parts = [
            f"{swatches} one colour, one vector access",
            f'<span style="color:{SCALAR_COLOUR}">■</span> not merged',
            "□ outlined: a store",
            f"one row: {groups.row_bytes:,} B; untouched bytes are left out",
        ]
        self.key.setText(" &nbsp;&nbsp; ".join(parts))

    def _hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.plot.vb.sceneBoundingRect().contains(position):
                self.hovered.emit(panel.describe(panel.plot.vb.mapSceneToView(position)))
