"""The array map: an array's elements as a grid, before and after, with its padding hatched."""

from __future__ import annotations

import html

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsTextItem

from layoutviz.gui.drawing.heatmap import ColourKey
from layoutviz.gui.drawing.map_figure import Asked, Extent, MapFigure
from layoutviz.gui.drawing.plotting import INK
from layoutviz.gui.views.arrays.panel import ArrayPanel, range_colours
from layoutviz.gui.views.class_bar import class_legend
from layoutviz.gui.widgets.palette import GROUP_COLOURS, MISS_COLOURS, SCALAR_COLOUR, swatches
from layoutviz.study.views.arrays.array_map import MERGES, ArrayMap

_FEWEST_IN_VIEW = 2  # elements, each way
_GAP = " &nbsp;&nbsp; "


def _legend(shown: ArrayMap) -> list[str]:
    colours, only = shown.after.colours, shown.key.only
    untouched = "□ not touched" + f" by {html.escape(only or '')} accesses" * bool(only)
    unit = html.escape(colours.unit)
    if colours.scale == "classes":
        used = {at for side in (shown.before, shown.after) for at in np.unique(side.colours.values).tolist() if at >= 0}
        return [f"most often touched by: {class_legend(shown.key.legend, used)}"] * bool(used) + [untouched]
    if colours.scale == "groups":
        groups = [f"{swatches(GROUP_COLOURS[:4])} one run of colour, one {unit}"]
        if shown.colouring == MERGES:
            return [*groups, f"{swatches([SCALAR_COLOUR])} not merged", untouched]
        return groups + [untouched] * bool(only)
    rows, columns = shown.after.grid.block
    of_what = "of an element" if rows == columns == 1 else f"of {rows:,} × {columns:,} elements together"
    return [f"{unit} {of_what}" if colours.scale == "counts" else unit, *[untouched] * bool(only)]


class ArrayFigure(MapFigure):
    def __init__(self) -> None:
        super().__init__("Map of an array")
        self.panels = [ArrayPanel(self.ci, 0, "Before"), ArrayPanel(self.ci, 1, "After")]
        self.boxes = [panel.plot.vb for panel in self.panels]
        self.ci.layout.setHorizontalSpacing(16)
        footer = self.ci.addLayout(2, 0, colspan=2)
        footer.setContentsMargins(40, 2, 0, 0)
        self.key = ColourKey(footer)
        self.absence = QGraphicsTextItem(self.ci)
        self.absence.setDefaultTextColor(QColor(INK))
        self.ci.geometryChanged.connect(self._place_absence)
        self.scene().sigMouseMoved.connect(self._hover)

    def show_map(self, shown: ArrayMap | None, asked: Asked = None) -> None:
        absence, is_ahead = shown.absence if shown else "There is no array to show.", self.is_ahead_of(asked)
        for panel in self.panels:
            for item in (panel.plot, panel.title):
                item.setOpacity(0 if absence else 1)  # hidden, they would lose their place in the layout
        self.absence.setPlainText(absence)
        self._place_absence()
        if shown is None or absence:
            for panel in self.panels:
                panel.side = None
            self.across, self.up = Extent(), Extent()
            self.key.show_words("")
            return
        sides, (rows, length) = (shown.before, shown.after), shown.size
        most = max(int(side.colours.values.max()) for side in sides)
        for panel, side in zip(self.panels, sides, strict=True):
            panel.show(shown, side, most)
        view = (self.up.start, self.up.length, self.across.start, self.across.length) if is_ahead else shown.region
        self.up = Extent(view[0], view[1], rows, _FEWEST_IN_VIEW, rows)
        self.across = Extent(view[2], view[3], length, _FEWEST_IN_VIEW, length)
        self._show_key(shown, most)
        self.show_view()

    def _place_absence(self) -> None:
        self.absence.setPos(self.ci.geometry().center() - self.absence.boundingRect().center())

    def _show_key(self, shown: ArrayMap, most: int) -> None:
        colours, (rows, columns), parts = shown.after.colours, shown.after.grid.block, _legend(shown)
        parts += ["▨ padding"] * any(side.grid.size != side.grid.used for side in (shown.before, shown.after))
        if rows * columns > 1 and colours.scale != "counts":
            cell = "the first of" if colours.seen is None else "all of"
            parts.append(f"a cell shows {cell} {rows:,} × {columns:,} elements")
        if colours.scale == "counts":
            self.key.show_counts(MISS_COLOURS, most, _GAP.join(parts))
        elif colours.scale == "range":
            count = colours.count
            marks = {*range(0, count - count // 8, max(count // 4, 1)), count - 1}
            ticks = [((mark + 0.5) * 256 / count, f"{mark:,}") for mark in sorted(marks)]
            self.key.show_bar(range_colours(np.arange(256) * count // 256, count), ticks, _GAP.join(parts))
        else:
            self.key.show_words(_GAP.join(parts))

    def show_view(self) -> None:
        for panel in self.panels:
            panel.show_view(self.across.ends, self.up.ends, self.selection)

    def region(self) -> Asked:
        return *self.up.rounded, *self.across.rounded

    def _hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.plot.vb.sceneBoundingRect().contains(position):
                self.hovered.emit(panel.describe(panel.plot.vb.mapSceneToView(position)))

    def clicked(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.side and panel.plot.vb.sceneBoundingRect().contains(position):
                self.picked.emit(panel.selection_at(panel.plot.vb.mapSceneToView(position)))
