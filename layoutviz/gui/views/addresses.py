"""The measures of all address arithmetic, over one access's address as a graph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QRectF

from layoutviz.gui.drawing.canvas import CENTRE, TEXT_HEIGHT, Brushes, Canvas, text_width
from layoutviz.gui.drawing.graphs import STYLES, GraphFigure
from layoutviz.gui.drawing.key import Key, unbroken
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, change_ink
from layoutviz.gui.drawing.sides import ROOMY_SIDE
from layoutviz.gui.views.controls import AccessChooser
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.reports.addressing import MEASURES, AddressingReport
from layoutviz.study.views.addresses import AddressGraphs, without_figures
from layoutviz.study.views.viewpoint import Scene

_KEY = {
    "warning": "multiply or divide",
    "hoisted": "done outside the loop",
    "faint": "free, or folded into the access",
    "strong": "loop counter, or the access",
}
# The strip's words for the report's measures. Where it is narrow, the last are left out. The cost is the headline.
_MEASURES = {
    "operations": "operations",
    "multiplies": "multiplies",
    "live_registers": "registers",
    "induction_variables": "loop counters",
    "shifts": "shifts",
    "folded": "folded (free)",
}
_NEUTRAL = ("folded", "shifts")  # more of these is as often good as bad
_SPACING = 14


def _key_entry(emphasis: str, meaning: str) -> str:
    return f'<span style="background:{STYLES[emphasis].fill}">&nbsp;{unbroken(meaning)}&nbsp;</span>'


class Measure(NamedTuple):
    """One cell of the strip."""

    name: str
    values: str
    ink: str

    @property
    def width(self) -> float:
        return max(text_width(self.name), text_width(self.values, bold=True)) + _SPACING


def _measure(key: str, first: AddressingReport, last: AddressingReport) -> Measure:
    """Words one measure's change from the first side to the last, which may be the same."""
    old, new = getattr(first, key), getattr(last, key)
    text = f"{old:,}" if old == new else f"{old:,} → {new:,}"
    if key == "live_registers":
        return Measure(_MEASURES[key], f"{text} of {last.registers}", WORSE if new > last.registers else INK)
    return Measure(_MEASURES[key], text, INK if key in _NEUTRAL else change_ink(old, new))


class MeasureStrip(Canvas):
    """Shows each measure of the whole run's address arithmetic, its name over its values."""

    def __init__(self) -> None:
        super().__init__()
        self.cells: list[Measure] = []
        self.setFixedHeight(2 * TEXT_HEIGHT + 4)

    def show_measures(self, scene: Scene) -> None:
        first, last = (getattr(scene.report, scene.sides[place]).addressing for place in (0, -1))
        if not (first and last):
            self.cells = []
        elif scene.hides_figures:
            self.cells = [Measure(name, "?", INK) for name in _MEASURES.values()]
        else:
            self.cells = [_measure(key, first, last) for key in _MEASURES]
        self.update()

    def draw(self, brushes: Brushes) -> None:
        whole, cells = self.rect(), list(self.cells)
        if not cells:
            return
        while len(cells) > 1 and sum(cell.width for cell in cells) > whole.width():
            cells.pop()
        brushes.fill(whole, "#f6f8fa")
        left, spare = 0.0, (whole.width() - sum(cell.width for cell in cells)) / len(cells)
        for cell in cells:
            line = QRectF(left, 2, cell.width + spare, TEXT_HEIGHT)
            brushes.text(line, cell.name, CENTRE, FAINT_INK)
            brushes.text(line.translated(0, TEXT_HEIGHT), cell.values, CENTRE, cell.ink, bold=12)
            left = line.right()


class AddressPage(Page[GraphFigure]):
    """Shows the measures of all addresses, over the graphs of the one that is chosen."""

    def __init__(self) -> None:
        super().__init__(GraphFigure())
        self.strip, key = MeasureStrip(), Key(one_line_from=700)
        self.figure.ci.addItem(self.strip, 0, 0)
        self.figure.ci.addItem(key, 2, 0)
        key.show_entries([_key_entry(emphasis, meaning) for emphasis, meaning in _KEY.items()])
        self.accesses = AccessChooser(self, 28, "The costliest address comes first")
        self.accesses.wanted.connect(lambda access: self.edited.emit("access", access))
        self.figure.node_clicked.connect(self.accesses.pick_shown)  # every node is a part of the one access

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        data: AddressGraphs = scene.data
        graphs = [replace(scene.side_data[side], title=name) for side, name in scene.side_names.items()]
        if scene.hides_figures:
            graphs = [without_figures(graph) for graph in graphs]
        self.strip.show_measures(scene)
        self.figure.set_roomy_width(ROOMY_SIDE * len(graphs))
        self.figure.canvas.show_graphs(graphs, titled=True)
        self.accesses.show_choices(data.choices, data.chosen)

    def highlight(self, selection: Selection) -> None:
        self.accesses.follow(selection)

    def table(self, scene: Scene) -> Rows:
        reports = [getattr(scene.report, side).addressing for side in scene.sides]
        rows: Rows = [["measure", *scene.sides]]
        if all(reports):
            rows += [[name, *(getattr(report, key) for report in reports)] for key, name in MEASURES.items()]
        return rows
