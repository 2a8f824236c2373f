"""The page of the cache sets."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from layoutviz.gui.views.controls import ClassChoosers, ThreadChooser
from layoutviz.gui.views.page import LARGEST_INT, Page, Rows
from layoutviz.gui.views.sets.figure import SetsFigure
from layoutviz.gui.views.sets.look import DrawnMap, Look, object_at
from layoutviz.gui.widgets.controls import digit_width, tooltip
from layoutviz.study.views.sets.colourings import OCCUPANCY
from layoutviz.study.views.sets.picture import SETS_COLOURINGS, SetsPicture
from layoutviz.study.views.viewpoint import Scene


class SetsPage(Page[SetsFigure]):
    """Lets the user choose the colouring, the class of accesses, and the length of a column."""

    def __init__(self) -> None:
        super().__init__(SetsFigure())
        self.window_box = QSpinBox(maximum=LARGEST_INT)
        self.window_box.setKeyboardTracking(False)
        self.window_box.setSpecialValueText("automatic")
        self.window_box.setSuffix(" accesses")
        self.window_box.setMaximumWidth(18 * digit_width(self))
        self.window_box.setToolTip(tooltip("Accesses in one column. Automatic (0) fits the whole run, or the zoom."))
        self.window_box.valueChanged.connect(lambda length: self.edited.emit("window", length or None))
        self.figure.region_asked.connect(lambda region: self.edited.emit("sets_region", region))
        self.classes = ClassChoosers(self, "sets_colouring", SETS_COLOURINGS)
        self.threads = ThreadChooser(self)
        self.add_control("", self.threads)
        self.controls.extras.append(self.add_control("column", self.window_box))

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        self.threads.show_choices(scene)
        drawn = [DrawnMap(other.data, data) for other in compared for data in other.side_data.values()]
        self.figure.show_sets(scene, Look.of(scene.data, drawn))
        self.classes.show_choices(scene.data.key, scene.data.colouring)
        if not self.window_box.hasFocus():
            with QSignalBlocker(self.window_box):
                self.window_box.setValue(min(scene.view.window or 0, LARGEST_INT))

    def table(self, scene: Scene) -> Rows:
        """Returns a row for each cell that is not empty. The last column says what an estimate was drawn from."""
        sets: SetsPicture = scene.data
        names = sets.legend or ()
        has_ways, is_banded = sets.colouring == OCCUPANCY, scene.level.sets == 1
        where = ["object", "band"] if is_banded else ["first set", "sets"]
        figures = [Look.of(sets).plural, *(["ways in use"] if has_ways else names)]
        rows: Rows = [["side", "first access", "window", *where, *figures, "estimated from"]]
        for side, data in scene.side_data.items():
            grid, nothing = data.grid, np.zeros_like(data.cells)
            others = [data.ways] if has_ways else [data.parts.get(part, nothing) for part in range(len(names))]
            columns, places = np.nonzero((data.ways if has_ways else data.cells).T)
            values = np.stack([layer[places, columns] for layer in (data.cells, *others)], axis=1).tolist()
            for column, row, cell in zip(columns.tolist(), places.tolist(), values, strict=True):
                span, height = grid.span(column), grid.sets_per_row
                place = (object_at(data, row), row) if is_banded else (grid.sets[row * height], height)
                rows.append([side, span.start, len(span), *place, *map(_plain_number, cell), data.coverage])
        return rows


def _plain_number(value: float) -> int | float:
    return int(value) if value.is_integer() else round(value, 2)
