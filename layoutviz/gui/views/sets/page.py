"""The page of the cache sets."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from layoutviz.gui.views.class_bar import ClassBar
from layoutviz.gui.views.headline import levels_named
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.views.sets.figure import SetsFigure
from layoutviz.gui.views.sets.look import object_at
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.study.selection import Selection
from layoutviz.study.views.pictures import Scene
from layoutviz.study.views.sets.set_occupancy import COUNTS, SETS_COLOURINGS, SetOccupancy

_LARGEST_INT = (1 << 31) - 1  # Qt's integers have 32 bits


class SetsPage(Page[SetsFigure]):
    def __init__(self) -> None:
        super().__init__(SetsFigure())
        self.window_box = QSpinBox()
        self.window_box.setRange(0, _LARGEST_INT)
        self.window_box.setKeyboardTracking(False)
        self.window_box.setSpecialValueText("automatic")
        self.window_box.setToolTip(
            tooltip("Accesses in one column. Automatic (0) is the typical time between a miss and its line's last use.")
        )
        self.window_box.valueChanged.connect(lambda length: self.edited.emit("window", length or None))
        self.figure.region_asked.connect(lambda region: self.edited.emit("sets_region", region))
        self.figure.picked.connect(self.picked)
        self.classes = ClassBar("sets_colouring", SETS_COLOURINGS)
        self.classes.edited.connect(self.edited)
        self.add_control("", self.classes)
        self.add_control("accesses per column", self.window_box)

    def fill(self, scene: Scene) -> None:
        before, after = levels_named(scene.report, scene.level.name)
        self.figure.show_sets(scene.data, (before.misses, after.misses), scene.view)
        self.classes.show_choices(scene.data.key, scene.data.colouring)
        if not self.window_box.hasFocus():
            with QSignalBlocker(self.window_box):
                self.window_box.setValue(min(scene.view.window or 0, _LARGEST_INT))

    def highlight(self, selection: Selection) -> None:
        self.figure.highlight(selection)

    def table(self, scene: Scene) -> Rows:
        """A row for each cell that is not 0."""
        sets: SetOccupancy = scene.data
        is_counting, names = sets.colouring in COUNTS, sets.legend or ()
        by_object = is_counting and scene.level.sets == 1
        where = ["object", "band"] if by_object else ["first set", "sets"]
        figure = sets.colouring if is_counting else "distinct lines"
        rows: Rows = [["side", "first access", "window", *where, figure, *names]]
        for side, data in (("before", sets.before), ("after", sets.after)):
            columns, places = np.nonzero(data.cells.T)
            parts, nothing = dict(data.parts), np.zeros_like(data.cells)
            layers = [data.cells, *(parts[at].cells if at in parts else nothing for at in range(len(names)))]
            figures = np.stack([layer[places, columns] for layer in layers], axis=1).tolist()
            for column, row, own in zip(columns.tolist(), places.tolist(), figures, strict=True):
                first = data.first_set + row * data.sets_per_row
                place = (
                    (object_at(data, (row + 0.5) / len(data.cells)), row) if by_object else (first, data.sets_per_row)
                )
                rows.append([side, (data.first_window + column) * data.window, data.window, *place, *own])
        return rows
