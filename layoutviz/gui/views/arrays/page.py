"""The page of the array map."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSpinBox, QWidget

from layoutviz.gui.drawing.map_figure import GESTURES
from layoutviz.gui.views.arrays.figure import ArrayFigure
from layoutviz.gui.views.arrays.panel import axis_name, element_name
from layoutviz.gui.views.class_bar import ClassBar
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.arrays.array_grid import Grid, in_other_order
from layoutviz.study.views.arrays.array_map import COLOURINGS, ArrayMap
from layoutviz.study.views.pictures import Scene

_LARGEST_INT = (1 << 31) - 1  # Qt's integers have 32 bits


class ArrayPage(Page[ArrayFigure]):
    def __init__(self) -> None:
        super().__init__(ArrayFigure())
        self.arrays, self.classes = self.add_chooser("array", 10), ClassBar("colouring", COLOURINGS)
        self.colourings = self.classes.colourings
        self.add_control("", self.classes)
        self.whole, slices = QPushButton("Whole array"), QWidget()
        self.whole.setToolTip(tooltip(GESTURES))
        self.add_control("", self.whole)
        self.slice_boxes: list[QSpinBox] = []  # those beyond the array's rank are hidden
        self._slice_row, self._held = QHBoxLayout(slices), 0
        self._slice_row.setContentsMargins(0, 0, 0, 0)
        self._slices = self.add_control("slice", slices)
        self._slices.hide()
        self.arrays.textActivated.connect(lambda name: self.edited.emit("array", name))
        self.classes.edited.connect(self.edited)
        self.whole.clicked.connect(self._show_whole)
        self.figure.region_asked.connect(lambda region: self.edited.emit("array_region", region))
        self.figure.picked.connect(self.picked)

    def fill(self, scene: Scene) -> None:
        shown: ArrayMap | None = scene.data
        self.figure.show_map(shown, scene.view.array_region)
        self.controls.setEnabled(shown is not None)
        if [self.arrays.itemText(at) for at in range(self.arrays.count())] != (names := shown.names if shown else []):
            self.arrays.clear()
            self.arrays.addItems(names)
        self._slices.setVisible(bool(shown and shown.before.grid.held))
        if shown:
            self.arrays.setCurrentText(shown.name)
            self.classes.show_choices(shown.key, shown.colouring)
            self.whole.setEnabled(not shown.absence)
            self._show_slice(shown.before.grid)

    def _show_slice(self, grid: Grid) -> None:
        layout, self._held = grid.layout, len(grid.held)
        while len(self.slice_boxes) < self._held:
            self.slice_boxes.append(box := QSpinBox())
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._ask_for_slice)
            self._slice_row.addWidget(box)
        held, extents = (in_other_order(own, layout) for own in (grid.held, layout.extents[:-2]))
        for at, box in enumerate(self.slice_boxes):
            box.setVisible(at < self._held)
            if at < self._held:
                name = axis_name(at + 2 * layout.column_major)
                box.setAccessibleName(name)
                box.setToolTip(tooltip(f"The {name}, from 0 to {extents[at] - 1:,}"))
                with QSignalBlocker(box):
                    box.setRange(0, min(extents[at] - 1, _LARGEST_INT))
                    box.setValue(min(held[at], _LARGEST_INT))

    def _ask_for_slice(self) -> None:
        self.edited.emit("array_slice", tuple(box.value() for box in self.slice_boxes[: self._held]))

    def _show_whole(self) -> None:
        self.figure.ask((0, int(self.figure.up.total), 0, int(self.figure.across.total)))

    def highlight(self, selection: Selection) -> None:
        self.figure.highlight(selection)

    def table(self, scene: Scene) -> Rows | None:
        """A row for each cell in view that is not padding."""
        shown: ArrayMap | None = scene.data
        if shown is None or shown.absence:
            return None
        names = list(shown.before.colours.figures | shown.after.colours.figures)
        rows: Rows = [["side", "first element", "rows", "columns", "address", *names]]
        for name, side in (("before", shown.before), ("after", shown.after)):
            grid, nothing = side.grid, np.zeros(side.grid.shape, np.int64)
            at = np.nonzero(grid.exists & ~grid.is_padding)
            layers = [*at, grid.address[at], *(side.colours.figures.get(own, nothing)[at] for own in names)]
            for row, column, address, *figures in np.stack(layers, axis=1).tolist():
                element = element_name(shown.name, grid, grid.rows[row], grid.columns[column])
                rows.append([name, element, *grid.block, f"{address % (1 << 64):#x}", *figures])
        return rows
