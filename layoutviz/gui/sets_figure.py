"""The cache-set occupancy heatmap, before and after, on one colour scale."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from layoutviz.engine.arrays import Array
from layoutviz.engine.occupancy import SHOWN_WINDOWS, Occupancy
from layoutviz.gui.palette import OCCUPANCY_COLOURS, WORST_OVERLOAD, occupancy_index
from layoutviz.gui.plotting import FAINT_INK, INK, Caption, Figure, add_plot, pg
from layoutviz.study.session import SetOccupancy
from layoutviz.units import counted

_LEAST_ROW_PIXELS = 2
_BAR_REACH = 2.0  # the bars' axis ends at this many times the ways
_STRIP_HEIGHT = 16
_AXIS_WIDTH = 54
_LEAST_LABEL_DISTANCE = 0.07  # as a share of the axis
_LONGEST_LABEL = 12


def reduced(cells: Array, rows: int, columns: int) -> Array:
    """Blocks of cells as their maximum: an average would hide the one hot set."""
    by_rows = np.maximum.reduceat(cells, np.arange(0, cells.shape[0], rows), axis=0)
    result: Array = np.maximum.reduceat(by_rows, np.arange(0, cells.shape[1], columns), axis=1)
    return result


def _image(plot: Any) -> Any:
    image = pg.ImageItem(lut=OCCUPANCY_COLOURS, levels=(0, 255))
    plot.addItem(image)
    return image


class SetsPanel:
    """One side: the map, every set's bar at the cursor, and a strip for the whole run."""

    def __init__(self, layout: Any, column: int, name: str) -> None:
        self.name, self.title, self.column_shown = name, Caption(), 0
        self.data: Occupancy | None = None
        self.unit = "line"
        layout.addItem(self.title, 0, column, colspan=2)
        self.map, self.bars = add_plot(layout, 1, column), add_plot(layout, 1, column + 1)
        self.strip = add_plot(layout, 2, column)
        self.image, self.strip_image = _image(self.map), _image(self.strip)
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
        self.strip.getAxis("left").setTicks([[(0.5, "all")]])
        self.strip.vb.setBorder(pg.mkPen(FAINT_INK))
        self.strip.setMouseEnabled(False, False)
        self.strip.setRange(xRange=(0, 1), yRange=(0, 1))
        self._brushes = [pg.mkBrush(*colour) for colour in OCCUPANCY_COLOURS.tolist()]

    @property
    def span(self) -> tuple[int, int]:
        """The accesses that the cells cover."""
        assert self.data
        start = self.data.first_window * self.data.window
        return start, max(min(start + self.data.cells.shape[1] * self.data.window, self.data.accesses), start + 1)

    def show(self, data: Occupancy, misses: int, with_strip: bool) -> None:
        old, self.data, level = self.data, data, data.level
        self.unit, room = (
            ("page" if level.name == "TLB" else "line"),
            counted(level.ways, "way" if level.sets > 1 else "slot"),
        )
        fullest = f"{'fullest set' if level.sets > 1 else 'at once'}: {counted(data.fullest, self.unit)} for {room}"
        self.title.show_text(f"{counted(misses, 'miss')}; {fullest}", self.name)
        self.map.setLabel("bottom", f"{level.name} accesses")
        self.bars.getAxis("bottom").setTicks([[(1, room)]])
        self._label_rows(data)
        start, end = self.span
        self.map.setLimits(
            xMin=start, xMax=end, yMin=0, yMax=level.sets, minXRange=min(data.window, end - start), minYRange=1
        )
        if old is None or (old.level, old.window, old.first_window, old.accesses) != (
            level,
            data.window,
            data.first_window,
            data.accesses,
        ):
            self.map.setRange(xRange=(start, end), yRange=(0, level.sets))
        self.strip.setVisible(with_strip)
        self.strip.setFixedHeight(_STRIP_HEIGHT * with_strip)
        if len(data.overview):
            self.strip_image.setImage(
                occupancy_index(reduced(data.overview[None], 1, 1 + len(data.overview) // 300), level.ways),
                autoLevels=False,
            )
            self.strip_image.setRect(QRectF(0, 0, 1, 1))
            self.frame.setRegion((start / data.accesses, end / data.accesses))
        self.paint()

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
            plot.getAxis("left").setWidth(max(_AXIS_WIDTH, 30 + 8 * widest))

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
            cells = reduced(data.cells, rows, columns)
            picture = cells if data.footprint is None else reduced(data.footprint * data.cells, 1, columns)
            self.image.setImage(occupancy_index(picture, data.level.ways), autoLevels=False)
            self.image.setRect(
                QRectF(
                    self.span[0], 0, cells.shape[1] * columns * data.window, cells.shape[0] * rows * data.sets_per_row
                )
            )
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
        return f"{self.name}, accesses {start:,} to {end:,}: {sets} is asked for {asked}"


class SetsFigure(Figure):
    moved = Signal(object)  # the first window to show

    def __init__(self) -> None:
        super().__init__()
        self.panels = [SetsPanel(self.ci, 0, "Before"), SetsPanel(self.ci, 2, "After")]
        for column in (0, 2):
            self.ci.layout.setColumnStretchFactor(column, 1)
        key = self.ci.addLayout(3, 0, colspan=4)
        key.setContentsMargins(_AXIS_WIDTH - 10, 4, 0, 0)
        key.setMaximumHeight(40)
        self.colour_bar, self.meaning = add_plot(key, 0, 0), Caption()
        key.addItem(self.meaning, 0, 1)
        self.colour_bar.hideAxis("left")
        self.colour_bar.setFixedWidth(330)
        self.colour_bar.setFixedHeight(36)
        self.colour_bar.setMouseEnabled(False, False)
        self.colour_bar.setRange(xRange=(-8, 270), yRange=(0, 1))
        _image(self.colour_bar).setImage(np.arange(256, dtype=np.uint8)[None], autoLevels=False)
        for panel in self.panels:
            panel.map.vb.sigRangeChangedManually.connect(lambda _, panel=panel: self._follow(panel))
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)

    def show_sets(self, sets: SetOccupancy, misses: tuple[int, int]) -> None:
        before, ways = self.panels[0], sets.before.level.ways
        is_new = before.data is None or not np.array_equal(before.data.cells, sets.before.cells)
        for panel, data, count in zip(self.panels, (sets.before, sets.after), misses, strict=True):
            panel.show(data, count, max(sets.before.windows, sets.after.windows) > SHOWN_WINDOWS)
        marks = [0, *[ways // 2] * (ways > 1), ways, 2 * ways, 4 * ways, WORST_OVERLOAD * ways]
        positions = occupancy_index(np.array(marks), ways).tolist()
        ticks = [(at + 1, f"{mark}{'+' * (mark == marks[-1])}") for at, mark in zip(positions, marks, strict=True)]
        self.colour_bar.getAxis("bottom").setTicks([ticks])
        asked = f"distinct {before.unit}s asked{' of a set' * (sets.before.level.sets > 1)}"
        self.meaning.show_text(f"{asked} in {counted(sets.before.window, 'access')}; over {ways} cannot all stay")
        if is_new and sets.before.cells.size:
            peaks = sets.before.cells.max(axis=0)
            worst = np.flatnonzero(peaks == peaks.max())
            self._point_at(before, int(worst[len(worst) * 3 // 10]))

    def _point_at(self, leader: SetsPanel, column: int) -> None:
        """The other side's cursor goes to the same fraction of its own map."""
        for panel in self.panels:
            assert panel.data and leader.data
            panel.point_at(column * panel.data.cells.shape[1] // max(leader.data.cells.shape[1], 1))

    def _follow(self, leader: SetsPanel) -> None:
        other = self.panels[leader is self.panels[0]]
        across, up = leader.map.viewRange()
        other.map.setRange(xRange=np.interp(across, leader.span, other.span).tolist(), yRange=up)

    def _hover(self, position: QPointF) -> None:
        for panel in self.panels:
            if panel.data and panel.data.cells.size and panel.map.vb.sceneBoundingRect().contains(position):
                point = panel.map.vb.mapSceneToView(position)
                self._point_at(panel, int(point.x() - panel.span[0]) // panel.data.window)
                self.hovered.emit(panel.describe(point))

    def _click(self, event: Any) -> None:
        for panel in self.panels:
            if panel.data and panel.strip.isVisible() and panel.strip.vb.sceneBoundingRect().contains(event.scenePos()):
                fraction = panel.strip.vb.mapSceneToView(event.scenePos()).x()
                self.moved.emit(max(int(fraction * panel.data.windows) - SHOWN_WINDOWS // 2, 0))
            elif panel.data and event.double():
                panel.map.setRange(xRange=panel.span, yRange=(0, panel.data.level.sets))
