"""The bars beside a map of the sets: each set's total in the whole map."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from layoutviz.gui.drawing.plotting import pg
from layoutviz.gui.views.sets.look import Look
from layoutviz.study.views.sets.set_map import SetMap

_WIDTH = 72


@lru_cache(maxsize=256)
def _brush(red: int, green: int, blue: int) -> Any:
    return pg.mkBrush(red, green, blue)


class SetsBars:
    def __init__(self, plot: Any) -> None:
        self.plot = plot
        self.items = pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0], pen=pg.mkPen(None))
        plot.addItem(self.items)
        plot.hideAxis("left")
        plot.setFixedWidth(_WIDTH)
        plot.setMouseEnabled(False, False)
        plot.setXRange(0, 1.1)
        plot.getAxis("bottom").setTicks([[]])
        plot.setLabel("bottom", "totals")

    def show(self, data: SetMap, look: Look, rows: int, row_height: float) -> None:
        """`rows` share a bar."""
        (lengths, colours), height = look.bars(data, rows), rows * row_height
        drawn = np.flatnonzero(lengths)
        self.items.setVisible(bool(len(drawn)))
        if len(drawn):
            brushes = [_brush(*colour) for colour in colours[drawn].tolist()]
            bottoms = data.grid.sets.start + drawn * height
            self.items.setOpts(x0=0, y0=bottoms, width=lengths[drawn], height=height, brushes=brushes)
