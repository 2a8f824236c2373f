"""One side of the cache-set occupancy heatmap."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from layoutviz.engine.arrays import Array
from layoutviz.engine.occupancy import Occupancy
from layoutviz.gui.palette import CLASS_TABLE, OCCUPANCY_COLOURS, occupancy_index
from layoutviz.gui.plotting import FAINT_INK, INK, Caption, add_plot, pg
from layoutviz.study.set_occupancy import SetOccupancy
from layoutviz.units import counted

_LEAST_ROW_PIXELS = 2
_BAR_REACH = 2.0  # the bars' axis ends at this many times the ways
_STRIP_HEIGHT = 16
AXIS_WIDTH = 62
_LEAST_LABEL_DISTANCE = 0.07  # as a share of the axis
_LONGEST_LABEL = 12


def reduced(cells: Array, rows: int, columns: int) -> Array:
    """Blocks of cells as their maximum: an average would hide the one hot set."""
    by_rows = np.maximum.reduceat(cells, np.arange(0, cells.shape[0], rows), axis=0)
    result: Array = np.maximum.reduceat(by_rows, np.arange(0, cells.shape[1], columns), axis=1)
    return result


def _leading_class(data: Occupancy, counts: Callable[[Occupancy], Array]) -> Array:
    """For each cell the place in the legend of the class with the most lines, the first of equals; -1 for none."""
    shape = counts(data).shape
    leader, most = np.full(shape, -1), np.zeros(shape, np.int32)
    for colour, part in data.parts:
        own = counts(part)
        leader[own > most] = colour
        most = np.maximum(most, own)
    return leader


def occupancy_image(plot: Any) -> Any:
    image = pg.ImageItem(lut=OCCUPANCY_COLOURS, levels=(0, 255))
    plot.addItem(image)
    return image


class SetsPanel:
    """One side: the map, every set's bar at the cursor, and a strip for the whole run."""

    def __init__(self, layout: Any, column: int, name: str) -> None:
        self.name, self.title, self.column_shown = name, Caption(), 0
        self.data: Occupancy | None = None
        self.unit, self._shown = "line", b""
        self.legend: tuple[str, ...] | None = None  # while it is coloured by class
        layout.addItem(self.title, 0, column, colspan=2)
        self.map, self.bars = add_plot(layout, 1, column), add_plot(layout, 1, column + 1)
        self.strip = add_plot(layout, 2, column)
        self.image, self.strip_image = occupancy_image(self.map), occupancy_image(self.strip)
        self.cursor = pg.InfiniteLine(pen=pg.mkPen(INK, style=Qt.PenStyle.DotLine))
        self.map.addItem(self.cursor)
        self.map.vb.setBorder(pg.mkPen(FAINT_INK))
        self.map.getAxis("left").is_binary = True
        self.map.vb.sigResized.connect(self.paint)
        self.map.vb.sigRangeChanged.connect(self.paint)
        self.bar_items = pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0], pen=pg.mkPen(None))
        self.ways_mark = pg.InfiniteLine(pos=1, pen=pg.mkPen(INK, style=Qt.PenStyle.DashLine))
        self.peak = pg.TextItem(color=INK, anchor=(1, 0.5), fill=pg.mkBrush(255, 255, 255, 215))
        for item in (self.bar_items, self.ways_mark, self.peak):
            self.bars.addItem(item)
        self.bars.hideAxis("left")
        self.bars.setLabel("bottom", "at cursor")
        self.bars.setFixedWidth(92)
        self.bars.setMouseEnabled(False, False)
        self.bars.setXRange(0, _BAR_REACH)
        self.frame = pg.LinearRegionItem(movable=False, pen=pg.mkPen(INK, width=2), brush=pg.mkBrush(None))
        self.strip.addItem(self.frame)
        self.strip.hideAxis("bottom")
        self.strip.vb.setBorder(pg.mkPen(FAINT_INK))
        self.strip.setMouseEnabled(False, False)
        self.strip.setRange(xRange=(0, 1), yRange=(0, 1))
        self._brushes = [pg.mkBrush(*colour) for colour in OCCUPANCY_COLOURS.tolist()]
        self._class_brushes = [pg.mkBrush(*colour) for colour in CLASS_TABLE.tolist()]

    @property
    def span(self) -> tuple[int, int]:
        """The accesses that the cells cover."""
        assert self.data
        start = self.data.first_window * self.data.window
        return start, max(min(start + self.data.cells.shape[1] * self.data.window, self.data.accesses), start + 1)

    def show(self, sets: SetOccupancy, data: Occupancy, misses: int, with_strip: bool) -> None:
        self.legend, only = sets.key.legend if sets.by_class else None, sets.key.only
        if (shown := pickle.dumps((data, misses, with_strip, self.legend, only))) == self._shown:
            return  # as the side before the passes mostly is; its axes need not be laid out again
        self._shown = shown
        old, self.data, level = self.data, data, data.level
        self.unit, room = (
            ("page" if level.name == "TLB" else "line"),
            counted(level.ways, "way" if level.sets > 1 else "slot"),
        )
        what = ("fullest set" if level.sets > 1 else "at once") + " seen" * data.is_overview_sampled
        fullest = f"{what}: {counted(data.fullest, self.unit)} for {room}"
        if only and not data.fullest:
            fullest = f"none reaches {level.name}"
        self.title.show_text(
            f"{f'{only} only' if only else 'about ' * data.is_estimate + counted(misses, 'miss')}; {fullest}", self.name
        )
        self.map.setLabel("bottom", f"{level.name} accesses")
        self.bars.getAxis("bottom").setTicks([[(1, room)]])
        self._label_rows(data)
        start, end = self.span
        self.map.setLimits(
            xMin=start, xMax=end, yMin=0, yMax=level.sets, minXRange=min(data.window, end - start), minYRange=1
        )
        if old is None or (old.level, old.window, old.first_window, old.accesses, old.cells.shape) != (
            level,
            data.window,
            data.first_window,
            data.accesses,
            data.cells.shape,
        ):
            self.map.setRange(xRange=(start, end), yRange=(0, level.sets))
        self.strip.getAxis("left").setTicks([[(0.5, "samples" if data.is_overview_sampled else "all")]])
        self.strip.setVisible(with_strip)
        self.strip.setFixedHeight(_STRIP_HEIGHT * with_strip)
        if len(data.overview):
            self._draw(self.strip_image, lambda own: reduced(own.overview[None], 1, 1 + len(data.overview) // 300))
            self.strip_image.setRect(QRectF(0, 0, 1, 1))
            self.frame.setRegion((start / data.accesses, end / data.accesses))
        self.paint()

    def _draw(self, image: Any, counts: Callable[[Occupancy], Array]) -> None:
        assert self.data
        if self.legend is None:
            image.setImage(
                occupancy_index(counts(self.data), self.data.level.ways), autoLevels=False, lut=OCCUPANCY_COLOURS
            )
        else:
            image.setImage(CLASS_TABLE[_leading_class(self.data, counts)], autoLevels=False, lut=None)

    def _label_rows(self, data: Occupancy) -> None:
        named: list[tuple[float, str]] = []
        for (name, start), (_, end) in pairwise([*data.objects, ("", 1.0)]):
            if not named or (start + end) / 2 - named[-1][0] > _LEAST_LABEL_DISTANCE:
                named.append(((start + end) / 2, name[-_LONGEST_LABEL:]))
        self.map.setLabel(
            "left", f"{self.unit}s, by address" if named else "TLB set" if self.unit == "page" else "cache set"
        )
        self.map.getAxis("left").setTicks([named] if named else None)
        widest = max(map(len, [name for _, name in named] or [f"{data.level.sets:,}"]))
        for plot in (self.map, self.strip):
            plot.getAxis("left").setWidth(max(AXIS_WIDTH, 30 + 8 * widest))

    def _block(self) -> tuple[int, int]:
        """The rows and columns that must share one cell on the screen."""
        assert self.data
        (left, right), (bottom, top) = self.map.viewRange()
        rows = (top - bottom) / self.data.sets_per_row * _LEAST_ROW_PIXELS / max(self.map.vb.height(), 1)
        columns = (right - left) / self.data.window / max(self.map.vb.width(), 1)
        return 1 << max(int(np.ceil(rows)) - 1, 0).bit_length(), max(int(np.ceil(columns)), 1)

    def paint(self) -> None:
        if (data := self.data) is None:
            return
        for item in (self.image, self.strip_image, self.bar_items, self.peak, self.cursor):
            item.setVisible(bool(data.cells.size))
        if data.cells.size:
            rows, columns = self._block()

            def picture(own: Occupancy) -> Array:
                if own.footprint is None:
                    return reduced(own.cells, rows, columns)
                return reduced(own.footprint * own.cells, 1, columns)

            self._draw(self.image, picture)
            height, width = -(-data.cells.shape[0] // rows) * rows, -(-data.cells.shape[1] // columns) * columns
            self.image.setRect(QRectF(self.span[0], 0, width * data.window, height * data.sets_per_row))
            self.bars.setYRange(*self.map.viewRange()[1])
            self.point_at(self.column_shown)

    def point_at(self, column: int) -> None:
        data = self.data
        if data is None or not data.cells.size:
            return
        self.column_shown = column = min(max(column, 0), data.cells.shape[1] - 1)
        start = self.span[0] + column * data.window
        self.cursor.setValue((start + min(start + data.window, data.accesses)) / 2)
        rows, ways = self._block()[0], data.level.ways
        lines, height = reduced(data.cells[:, column : column + 1], rows, 1)[:, 0], rows * data.sets_per_row
        brushes = [self._brushes[max(index, 80)] for index in occupancy_index(lines, ways).tolist()]
        if self.legend is not None:
            leaders = _leading_class(data, lambda own: reduced(own.cells[:, column : column + 1], rows, 1)[:, 0])
            brushes = [self._class_brushes[leader] for leader in leaders.tolist()]
        thickness = height if data.footprint is None else 0.06
        centres = (np.arange(len(lines)) + 0.5) * height
        self.bar_items.setOpts(x0=0, y0=centres - thickness / 2, width=lines / ways, height=thickness, brushes=brushes)
        bottom, top = self.map.viewRange()[1]
        margin = (top - bottom) * 14 / max(self.map.vb.height(), 1)
        fullest, clear = centres[lines.argmax()], thickness / 2 + margin
        self.peak.setText(counted(int(lines.max()), self.unit))
        self.peak.setPos(_BAR_REACH, fullest + clear if fullest + clear + margin < top else fullest - clear)

    def describe(self, point: QPointF) -> str:
        data = self.data
        assert data
        row = min(int(point.y()) // data.sets_per_row, data.cells.shape[0] - 1)
        first, start = row * data.sets_per_row, self.span[0] + self.column_shown * data.window
        sets = (
            f"set {first:,}"
            if data.sets_per_row == 1
            else f"the fullest of sets {first:,} to {first + data.sets_per_row - 1:,}"
        )
        asked = counted(int(data.cells[row, self.column_shown]), f"distinct {self.unit}")
        end = min(start + data.window, data.accesses) - 1
        shares = [(int(part.cells[row, self.column_shown]), colour) for colour, part in data.parts]
        by_class = ", ".join(
            f"{count:,} by {self.legend[colour]}"
            for count, colour in sorted(shares, reverse=True)
            if count and self.legend
        )
        return f"{self.name}, accesses {start:,} to {end:,}: {sets} is asked for {asked}" + f": {by_class}" * bool(
            by_class
        )
