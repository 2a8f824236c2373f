"""The figure that draws one side of a scene, or both, and the panel that each side gets."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.canvas import CENTRE, TEXT_HEIGHT, Brushes, Canvas, text_width
from layoutviz.gui.drawing.key import Key
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Figure, add_plot, pg
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views.viewpoint import BOTH_SIDES, Side

TITLE_HEIGHT, AXIS_HEIGHT = 38, 38
ROOMY_SIDE = 410  # pixels; a narrower side is drawn somewhat smaller
_BETWEEN_SIDES = 16
_NAME_PAPER = "#e4e7eb"
_LONGEST_NAME = 0.4  # of the heading's width


def draw_name(brushes: Brushes, line: QRectF, name: str) -> QRectF:
    """Draws a side's name, if it has one, as a label at the start of a line. Returns the rest of the line."""
    if not name:
        return line
    label = QRectF(line)
    label.setWidth(min(text_width(name, 13, bold=True) + 12, line.width() * _LONGEST_NAME))
    brushes.fill(label, _NAME_PAPER)
    brushes.text(label.adjusted(5, 0, -5, 0), name, CENTRE, bold=13)
    return line.adjusted(label.width() + 7, 0, 0, 0)


class Heading(NamedTuple):
    """The two lines over a side. Each has one wording or more, the longest first; the first that fits is written."""

    main: tuple[str, ...] = ("",)
    detail: tuple[str, ...] = ("",)
    ink: str = INK

    @property
    def text(self) -> str:
        return ". ".join(filter(None, [self.main[0], self.detail[0]]))


class Spot(NamedTuple):
    """What lies under the pointer: its words for the status bar, and the accesses that a click there picks."""

    text: str
    selection: Selection = NOTHING


class SidePanel(Canvas):
    """One side of a `SidesFigure`: a heading of two lines over its drawing."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.name, self.selection = "", NOTHING
        self.hides_figures = False

    def heading(self) -> Heading:
        raise NotImplementedError

    def draw_body(self, brushes: Brushes) -> None:
        """Draws all that lies under the heading."""
        raise NotImplementedError

    def spot(self, point: QPointF) -> Spot | None:
        """Says what is drawn at a point, in the panel's coordinates."""
        raise NotImplementedError

    @property
    def body(self) -> QRectF:
        area: QRectF = self.rect().adjusted(0, TITLE_HEIGHT, 0, 0)
        return area

    def refresh(self) -> None:
        """Has the panel painted again, since what it shows is new."""
        self.update()

    def named(self, text: str) -> str:
        """Puts the side's name, if it has one, in front of words for the status bar."""
        return f"{self.name}, {text}" if self.name and text else text

    def draw(self, brushes: Brushes) -> None:
        heading, width = self.heading(), self.rect().width() - 8
        line = draw_name(brushes, QRectF(4, 1, width, 19), self.name)
        brushes.fitting_text(line, heading.main, (14, 13, 12), heading.ink, bold=True)
        brushes.fitting_text(QRectF(4, 21, width, TEXT_HEIGHT), heading.detail, (12, 11), FAINT_INK)
        self.draw_body(brushes)


class PlotPanel(SidePanel):
    """A side whose drawing is a plot of pyqtgraph's. `plots` is the layout that holds it, and any others beside it."""

    def __init__(self, parent: Any, *, border: str = FAINT_INK) -> None:
        super().__init__(parent)
        self.absence = ""
        self.plots = pg.GraphicsLayout(self)
        self.plots.setContentsMargins(0, 5, 0, 0)
        self.plots.setSpacing(2)
        self.plot = add_plot(self.plots, 0, 0)
        self.plot.vb.setBorder(pg.mkPen(border))
        self.plot.getAxis("bottom").setHeight(AXIS_HEIGHT)

    def show_absence(self, sentence: str) -> None:
        """Says why there is no plot, in its place. An empty sentence brings the plot back."""
        if sentence != self.absence:
            self.absence = sentence
            self.plots.setOpacity(0 if sentence else 1)
            self.update()

    def refresh(self) -> None:
        """Paints only the heading again. The plot knows by itself whether it has changed, and often has not."""
        self.update(QRectF(0, 0, self.rect().width(), TITLE_HEIGHT))

    def draw_body(self, brushes: Brushes) -> None:
        brushes.sentence(self.body, self.absence)

    def resizeEvent(self, _: object) -> None:
        self.plots.setGeometry(self.body)

    def in_plot(self, point: QPointF) -> QPointF | None:
        """Turns a point of the panel into the plot's coordinates, or into None if it lies outside."""
        box, position = self.plot.vb, self.mapToScene(point)
        return box.mapSceneToView(position) if box.sceneBoundingRect().contains(position) else None


Panel = TypeVar("Panel", bound=SidePanel)


class SidesFigure(Figure, Generic[Panel]):
    """Has a panel for the side before the passes and one for after. Those in use share the room over a key."""

    def __init__(self, make_panel: Callable[[Any], Panel], key: Key) -> None:
        super().__init__()
        self._room, self.key = pg.GraphicsWidget(), key
        self.ci.addItem(self._room, 0, 0)
        self.ci.addItem(key, 1, 0)
        self.ci.layout.setRowStretchFactor(0, 1)
        self.panels = [make_panel(self._room) for _ in BOTH_SIDES]
        self.shown: dict[Side, Panel] = {}
        self._room.geometryChanged.connect(self._share_room)
        self.show_sides({"before": ""})

    @property
    def first_panel(self) -> Panel:
        """The panel on the left, or the only one."""
        return next(iter(self.shown.values()))

    def show_sides(self, names: Mapping[Side, str], *, hides_figures: bool = False) -> None:
        """Shows the panels of these sides, each under its name, and hides the other."""
        earlier, self.shown = self.shown, {side: self.panels[BOTH_SIDES.index(side)] for side in names}
        for side, panel in zip(BOTH_SIDES, self.panels, strict=True):
            panel.name, panel.hides_figures = names.get(side, ""), hides_figures
            panel.setVisible(side in names)
            panel.refresh()
        if self.shown != earlier:
            self.set_roomy_width(ROOMY_SIDE * len(names))
            self._share_room()

    def _share_room(self) -> None:
        room, count = self._room.rect(), len(self.shown)
        width = (room.width() - _BETWEEN_SIDES * (count - 1)) / count
        for number, panel in enumerate(self.shown.values()):
            panel.setGeometry(QRectF(number * (width + _BETWEEN_SIDES), 0, width, room.height()))

    def highlight(self, selection: Selection) -> None:
        for panel in self.panels:
            panel.selection = selection
            panel.update()

    def panel_at(self, position: QPointF) -> tuple[Panel, QPointF] | None:
        """Returns the panel at a position in the scene, with that position in the panel's coordinates."""
        for panel in self.shown.values():
            if panel.rect().contains(point := panel.mapFromScene(position)):
                return panel, point
        return None

    def describe(self, position: QPointF) -> str:
        """Returns the words for the status bar. A heading or a key may have been shortened, so those get theirs."""
        if self.key.sceneBoundingRect().contains(position):
            return self.key.whole_text
        if not (found := self.panel_at(position)):
            return ""
        panel, point = found
        if not panel.body.contains(point):
            return panel.named(panel.heading().text)
        spot = panel.spot(point)
        return panel.named(spot.text) if spot else ""

    def on_hover(self, position: QPointF) -> None:
        self.hovered.emit(self.describe(position))

    def on_click(self, position: QPointF) -> None:
        if found := self.panel_at(position):
            panel, point = found
            if spot := panel.spot(point):
                self.picked.emit(spot.selection)
