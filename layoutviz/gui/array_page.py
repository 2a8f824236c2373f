"""The page of the array map."""

from __future__ import annotations

from layoutviz.gui.array_figure import ArrayFigure
from layoutviz.gui.class_bar import ClassBar
from layoutviz.gui.page import Page
from layoutviz.study.array_map import COLOURINGS, ArrayMap
from layoutviz.study.pictures import Scene


class ArrayPage(Page[ArrayFigure]):
    def __init__(self) -> None:
        super().__init__(ArrayFigure())
        self.arrays, self.classes = self.add_chooser("array", 8), ClassBar("colouring", COLOURINGS)
        self.colourings = self.classes.colourings
        self.add_control("", self.classes)
        self.arrays.textActivated.connect(lambda name: self.edited.emit("array", name))
        self.classes.edited.connect(self.edited)

    def fill(self, scene: Scene) -> None:
        shown: ArrayMap | None = scene.data
        self.figure.show_map(shown)
        self.arrays.clear()
        if shown:
            self.arrays.addItems(shown.names)
            self.arrays.setCurrentText(shown.name)
            self.classes.show_choices(shown.key, shown.colouring)
