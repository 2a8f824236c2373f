"""The page of the array map."""

from __future__ import annotations

from layoutviz.gui.array_figure import ArrayFigure
from layoutviz.gui.page import Page
from layoutviz.study.array_map import COLOURINGS, ArrayMap
from layoutviz.study.pictures import Scene


class ArrayPage(Page[ArrayFigure]):
    def __init__(self) -> None:
        super().__init__(ArrayFigure())
        self.arrays, self.colourings = self.add_chooser("array", 8), self.add_chooser("coloured by", 10)
        self.colourings.addItems(list(COLOURINGS))
        self.arrays.textActivated.connect(lambda name: self.edited.emit("array", name))
        self.colourings.textActivated.connect(lambda name: self.edited.emit("colouring", name))

    def fill(self, scene: Scene) -> None:
        shown: ArrayMap | None = scene.data
        self.figure.show_map(shown)
        self.arrays.clear()
        if shown:
            self.arrays.addItems(shown.names)
            self.arrays.setCurrentText(shown.name)
            self.colourings.setCurrentText(shown.colouring)
