"""The bars beside a map of the sets: each set's lines at the cursor, or its count in the whole map."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from layoutviz.engine.occupancy import Occupancy
from layoutviz.gui.drawing.heatmap import reduced
from layoutviz.gui.drawing.plotting import INK, pg
from layoutviz.gui.views.sets.look import Look, room, set_totals
from layoutviz.gui.widgets.palette import OCCUPANCY_COLOURS, occupancy_index
from layoutviz.study.views.arrays.array_colours import line_name
from layoutviz.units import counted

_REACH, _LONGEST_COUNT = 2.0, 1.7  # the axis ends at so many times the ways, and the highest count comes so far
_PALEST, _COUNT_STEP = 80, 170  # places in a ramp


@lru_cache(maxsize=1024)
def _brush(red: int, green: int, blue: int) -> Any:
    return pg.mkBrush(red, green, blue)


class SetsBars:
    def __init__(self, plot: Any) -> None:
        self.plot = plot
        self.items = pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0], pen=pg.mkPen(None))
        self.ways_mark = pg.InfiniteLine(pos=1, pen=pg.mkPen(INK, style=Qt.PenStyle.DashLine))
        self.peak = pg.TextItem(color=INK, anchor=(1, 0.5), fill=pg.mkBrush(255, 255, 255, 215))
        for item in (self.items, self.ways_mark, self.peak):
            plot.addItem(item)
        plot.hideAxis("left")
        plot.setFixedWidth(92)
        plot.setMouseEnabled(False, False)
        plot.setXRange(0, _REACH)

    def label(self, data: Occupancy, look: Look) -> None:
        self.plot.setLabel("bottom", "in the map" if look.is_counting else "at cursor")
        half = look.most_in_a_set // 2
        tick = (
            (_LONGEST_COUNT * half / max(look.most_in_a_set, 1), f"{half:,}") if look.is_counting else (1, room(data))
        )
        self.plot.getAxis("bottom").setTicks([[tick] * bool(tick[0])])
        self.ways_mark.setVisible(not look.is_counting)

    def show(self, data: Occupancy, look: Look, column: int, rows: int, row_height: float, up: list[float]) -> None:
        """`rows` share a bar, which is that of the highest."""
        for item in (self.items, self.peak):
            item.setVisible(bool(data.cells.size))
        if not data.cells.size:
            return
        thickness = height = rows * row_height
        if look.is_counting:
            values = reduced(set_totals(data)[:, None], rows, 1)[:, 0]
            widths, colours = (
                values * _LONGEST_COUNT / max(look.most_in_a_set, 1),
                look.ramp[[_COUNT_STEP] * len(values)],
            )
        else:
            values = reduced(data.cells[:, column : column + 1], rows, 1)[:, 0]
            widths = values / data.level.ways
            colours = OCCUPANCY_COLOURS[np.maximum(occupancy_index(values, data.level.ways), _PALEST)]
            if look.legend is not None:
                colours = look.pixels(data, lambda own: reduced(own.cells[:, column : column + 1], rows, 1)[:, 0])
            if data.footprint is not None:
                thickness, height = 0.06, 1
        centres, (bottom, top) = data.first_set + (np.arange(len(values)) + 0.5) * height, up
        seen = np.flatnonzero((centres + height / 2 > bottom) & (centres - height / 2 < top))
        seen = seen if len(seen) else np.zeros(1, np.int64)
        brushes = [_brush(*colour) for colour in colours[seen].tolist()]
        self.plot.setYRange(bottom, top)
        self.items.setOpts(
            x0=0, y0=centres[seen] - thickness / 2, width=widths[seen], height=thickness, brushes=brushes
        )
        highest, margin = seen[values[seen].argmax()], (top - bottom) * 14 / max(self.plot.vb.height(), 1)
        above, below = (centres[highest] + sign * (thickness / 2 + margin) for sign in (1, -1))
        most = int(values[highest])
        self.peak.setText(f"most: {most:,}" if look.is_counting else counted(most, line_name(data.level)))
        self.peak.setPos(_REACH, above if above + margin < top else max(below, bottom + margin))
