"""The page of the cache sets."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from layoutviz.gui.class_bar import ClassBar
from layoutviz.gui.controls import tooltip
from layoutviz.gui.headline import levels_named
from layoutviz.gui.page import Page
from layoutviz.gui.sets_figure import SetsFigure
from layoutviz.study.pictures import Scene
from layoutviz.study.set_occupancy import SETS_COLOURINGS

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
        self.figure.moved.connect(lambda first: self.edited.emit("first_window", first))
        self.classes = ClassBar("sets_colouring", SETS_COLOURINGS)
        self.classes.edited.connect(self.edited)
        self.add_control("", self.classes)
        self.add_control("accesses per column", self.window_box)

    def fill(self, scene: Scene) -> None:
        before, after = levels_named(scene.report, scene.level.name)
        self.figure.show_sets(scene.data, (before.misses, after.misses))
        self.classes.show_choices(scene.data.key, SETS_COLOURINGS[scene.data.by_class])
        if not self.window_box.hasFocus():
            with QSignalBlocker(self.window_box):
                self.window_box.setValue(min(scene.view.window or 0, _LARGEST_INT))
