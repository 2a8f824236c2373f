"""The times of each round, before and after, on one axis from zero."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt

from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Figure, pg
from layoutviz.gui.widgets.palette import GROUP_COLOURS
from layoutviz.gui.widgets.theme import theme
from layoutviz.study.native.measure import Measurement

_COLOURS = GROUP_COLOURS[1], GROUP_COLOURS[0]
_HEIGHT = 170
_ROWS = 1, 0  # before lies above after
_UNITS = ("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)


class TimingFigure(Figure):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.addPlot()
        self.plot.hideButtons()
        self.plot.setMouseEnabled(False, False)
        self.plot.getAxis("left").setTicks([list(zip(_ROWS, ("before", "after"), strict=True))])
        self.plot.getAxis("bottom").enableAutoSIPrefix(False)
        self.plot.getAxis("bottom").setStyle(maxTickLevel=0, maxTextLevel=0)
        self.bars = pg.BarGraphItem(x0=0, y=_ROWS, height=0.6, width=[0, 0], pen=None)
        self.bars.setOpts(brushes=[f"{colour}44" for colour in _COLOURS])
        self.dots = [pg.ScatterPlotItem(size=5, pen=None, brush=f"{colour}aa") for colour in _COLOURS]
        self.boxes = pg.BarGraphItem(x0=[0, 0], y=_ROWS, height=0.6, width=[0, 0], pen=INK, brush=pg.mkBrush(None))
        pen = pg.mkPen(FAINT_INK, width=2, style=Qt.PenStyle.DotLine)
        self.predicted, self.label = pg.PlotCurveItem(pen=pen), pg.TextItem("predicted", FAINT_INK, anchor=(0.5, 0.15))
        for item in (self.bars, *self.dots, self.boxes, self.predicted, self.label):
            self.plot.addItem(item)
        theme.changed.connect(self._fit_height)
        self._fit_height()

    def _fit_height(self) -> None:
        self.setFixedHeight(round(_HEIGHT * theme.zoom))

    def show_measurement(self, result: Measurement) -> None:
        timings = result.before, result.after
        predicted = result.before.median / result.predicted_speedup
        # A round that the system interrupted must not squeeze the rest into a corner.
        longest = 1.12 * max(predicted, *(min(max(each.samples), 1.5 * each.upper_quartile) for each in timings))
        unit, scale = next((pair for pair in _UNITS if longest >= 2 * pair[1]), _UNITS[-1])
        for dots, row, timing in zip(self.dots, _ROWS, timings, strict=True):
            dots.setData(np.array(timing.samples) / scale, row + np.linspace(0.24, -0.24, len(timing.samples)))
        self.bars.setOpts(width=[timing.median / scale for timing in timings])
        self.boxes.setOpts(
            x0=[timing.lower_quartile / scale for timing in timings],
            width=[(timing.upper_quartile - timing.lower_quartile) / scale for timing in timings],
        )
        self.predicted.setData([predicted / scale] * 2, [-0.4, 0.4])
        self.label.setPos(predicted / scale, -0.4)
        self.plot.setLabel("bottom", f"time of one run ({unit}). Bar: median; box: middle half; dot: one round")
        self.plot.setRange(xRange=(0, longest / scale), yRange=(-0.85, 1.45), padding=0)
