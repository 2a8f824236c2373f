"""The page of the array map."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from layoutviz.gui.drawing.heatmap import GESTURES
from layoutviz.gui.views.arrays.figure import ArrayFigure, axis_name
from layoutviz.gui.views.controls import ClassChoosers, ThreadChooser, fill_chooser
from layoutviz.gui.views.page import LARGEST_INT, Page, Rows
from layoutviz.gui.widgets.controls import NO_MARGINS, row_of, tool_button, tooltip, widget_with
from layoutviz.study.views.arrays.grid import ArrayGrid
from layoutviz.study.views.arrays.picture import COLOURINGS, ArrayMap
from layoutviz.study.views.places import hex_address, in_other_order
from layoutviz.study.views.viewpoint import Scene


class ArrayPage(Page[ArrayFigure]):
    """Lets the user choose the array, its colouring, and for more than two axes the plane."""

    def __init__(self) -> None:
        super().__init__(ArrayFigure())
        self.arrays = self.add_chooser("array", 6)
        self.classes = ClassChoosers(self, "colouring", COLOURINGS)
        self.threads = ThreadChooser(self)
        self.add_control("", self.threads)
        self.whole = tool_button("Whole array", tip=tooltip(GESTURES))
        self.controls.extras.append(self.add_control("", self.whole))
        self.slice_boxes: list[QSpinBox] = []  # those beyond the array's rank are hidden
        self._slice_row, self._held = row_of(margins=NO_MARGINS), 0
        self._slices = self.add_control("slice", widget_with(self._slice_row))
        self._slices.hide()
        self.arrays.textActivated.connect(lambda name: self.edited.emit("array", name))
        self.whole.clicked.connect(self._show_whole)
        self.figure.region_asked.connect(lambda region: self.edited.emit("array_region", region))

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        self.threads.show_choices(scene)
        shown: ArrayMap | None = scene.data
        self.figure.show_map(scene, compared)
        self.controls.setEnabled(shown is not None)
        fill_chooser(self.arrays, [(name, name) for name in shown.names] if shown else [], shown and shown.name)
        self._slices.setVisible(bool(shown and shown.before.grid.held))
        if shown:
            self.classes.show_choices(shown.key, shown.colouring)
            self.whole.setEnabled(not shown.absence)
            self._show_slice(shown.before.grid)

    def _show_slice(self, grid: ArrayGrid) -> None:
        layout, self._held = grid.layout, len(grid.held)
        while len(self.slice_boxes) < self._held:
            self.slice_boxes.append(box := QSpinBox())
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._ask_for_slice)
            self._slice_row.addWidget(box)
        held, extents = in_other_order(grid.held, layout), in_other_order(layout.extents[:-2], layout)
        first_axis = 2 if layout.column_major else 0
        for number, box in enumerate(self.slice_boxes):
            box.setVisible(number < self._held)
            if number < self._held:
                name = axis_name(first_axis + number)
                box.setAccessibleName(name)
                box.setToolTip(tooltip(f"The {name}, from 0 to {extents[number] - 1:,}"))
                with QSignalBlocker(box):
                    box.setRange(0, min(extents[number] - 1, LARGEST_INT))
                    box.setValue(min(held[number], LARGEST_INT))

    def _ask_for_slice(self) -> None:
        self.edited.emit("array_slice", tuple(box.value() for box in self.slice_boxes[: self._held]))

    def _show_whole(self) -> None:
        self.figure.ask((0, int(self.figure.up.total), 0, int(self.figure.across.total)))

    def table(self, scene: Scene) -> Rows | None:
        """Returns a row for each cell in view that is not padding."""
        shown: ArrayMap | None = scene.data
        if shown is None or shown.absence:
            return None
        names = list(dict.fromkeys(name for side in scene.side_data.values() for name in side.colours.figures))
        rows: Rows = [["side", "first element", "rows", "columns", "address", *names]]
        for name, side in scene.side_data.items():
            grid, nothing = side.grid, np.zeros(side.grid.shape, np.int64)
            cells = np.nonzero(grid.exists & ~grid.is_padding)
            layers = [
                *cells,
                grid.address[cells],
                *(side.colours.figures.get(figure, nothing)[cells] for figure in names),
            ]
            for row, column, address, *figures in np.stack(layers, axis=1).tolist():
                element = grid.element_name(shown.name, grid.rows[row], grid.columns[column])
                rows.append([name, element, *grid.block, hex_address(address), *figures])
        return rows
