"""Two panels that paint themselves, before and after, over a key."""

from __future__ import annotations

from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QPointF, QRectF, Signal

from layoutviz.gui.drawing.canvas import TEXT_HEIGHT, Brushes, Canvas
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Caption, Figure
from layoutviz.study.accesses.selection import NOTHING, Selection

TITLE_HEIGHT = 38


class Spot(NamedTuple):
    """What lies under the pointer."""

    text: str
    selection: Selection = NOTHING


class SidePanel(Canvas):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.selection = name, NOTHING

    def draw_title(self, brushes: Brushes, verdict: str, detail: str, colour: str = INK) -> None:
        title = QRectF(4, 1, self.rect().width() - 8, 19)
        brushes.text(QRectF(4, 20, title.width(), TEXT_HEIGHT), detail, colour=FAINT_INK)
        title.setLeft(title.left() + brushes.text(title, self.name, bold=14) + 10)
        brushes.text(title, verdict, colour=colour, bold=14)

    def spot(self, point: QPointF) -> Spot | None:
        raise NotImplementedError


Panel = TypeVar("Panel", bound=SidePanel)


class PairFigure(Figure, Generic[Panel]):
    picked = Signal(object)

    def __init__(self, panel: type[Panel]) -> None:
        super().__init__()
        self.panels, self.key = [panel("Before"), panel("After")], Caption()
        for column, own in enumerate(self.panels):
            self.ci.addItem(own, 0, column)
            self.ci.layout.setColumnStretchFactor(column, 1)
        self.ci.layout.setHorizontalSpacing(14)
        self.ci.layout.setRowStretchFactor(0, 1)
        self.ci.addItem(self.key, 1, 0, colspan=2)
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)

    def repaint_panels(self) -> None:
        for panel in self.panels:
            panel.update()

    def highlight(self, selection: Selection) -> None:
        for panel in self.panels:
            panel.selection = selection
        self.repaint_panels()

    def _spot(self, position: QPointF) -> Spot | None:
        for panel in self.panels:
            if panel.rect().contains(point := panel.mapFromScene(position)) and (found := panel.spot(point)):
                return found._replace(text=f"{panel.name}, {found.text}")
        return None

    def _hover(self, position: QPointF) -> None:
        self.hovered.emit((self._spot(position) or Spot("")).text)

    def _click(self, event: Any) -> None:
        if found := self._spot(event.scenePos()):
            self.picked.emit(found.selection)
