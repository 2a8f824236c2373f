"""The addressing measures, and one access's address as a graph, before and after."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from layoutviz.gui.drawing.graphs import STYLES, GraphFigure
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Caption, change_ink, pg
from layoutviz.gui.views.controls import AccessChooser
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.reports.addressing import MEASURES, AddressingReport
from layoutviz.study.views.addresses import AddressGraphs
from layoutviz.study.views.viewpoint import Scene

_KEY = {
    "warning": "multiply or divide",
    "hoisted": "outside the access's loop",
    "faint": "free, or folded into the addressing mode",
    "strong": "loop counter, or the access",
}
_NEUTRAL = ("folded", "shifts")  # more of these is as often good as bad
_SPACING = 14


class MeasureStrip(pg.GraphicsWidget):  # type: ignore[misc]
    """Shows each measure's name over its values. The type shrinks until they all fit."""

    def __init__(self, font: QFont) -> None:
        super().__init__()
        self._font = font
        self.cells: list[tuple[str, str, str]] = []  # name, values, colour
        self.setFixedHeight(2 * QFontMetricsF(font).height() + 6)

    def show_measures(self, before: AddressingReport | None, after: AddressingReport | None) -> None:
        self.cells = []
        for key, name in MEASURES.items():
            if before and after and key != "cost":  # that one is the headline
                old, new = getattr(before, key), getattr(after, key)
                text = f"{old:,}" if old == new else f"{old:,} → {new:,}"
                colour = INK if key in _NEUTRAL else change_ink(old, new)
                if key == "live_registers":
                    text, colour = f"{text} of {after.registers}", WORSE if new > after.registers else INK
                self.cells.append((name, text, colour))
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        whole, bold = self.rect(), QFont(self._font)
        bold.setBold(True)
        widths = [
            max(QFontMetricsF(self._font).horizontalAdvance(name), QFontMetricsF(bold).horizontalAdvance(text))
            + _SPACING
            for name, text, _ in self.cells
        ]
        scale = min(whole.width() / max(sum(widths), 1), 1)
        spare = (whole.width() / scale - sum(widths)) / max(len(widths), 1)
        if self.cells:
            painter.fillRect(whole, QColor("#f6f8fa"))
        painter.scale(scale, scale)
        left = 0.0
        for (name, text, colour), width in zip(self.cells, widths, strict=True):
            cell = QRectF(left, 3, width + spare, whole.height() - 6)
            for words, font, ink, edge in (
                (name, self._font, FAINT_INK, Qt.AlignmentFlag.AlignTop),
                (text, bold, colour, Qt.AlignmentFlag.AlignBottom),
            ):
                painter.setFont(font)
                painter.setPen(QColor(ink))
                painter.drawText(cell, Qt.AlignmentFlag.AlignHCenter | edge, words)
            left = cell.right()


class AddressPage(Page[GraphFigure]):
    """Shows the measures of all addresses, over the graphs of the one that is chosen."""

    def __init__(self) -> None:
        super().__init__(GraphFigure())
        self.strip, key = MeasureStrip(self.figure.font()), Caption()
        self.figure.ci.addItem(self.strip, 0, 0)
        self.figure.ci.addItem(key, 2, 0)
        swatches = (
            f'<span style="background: {STYLES[name].fill}">&nbsp;{text}&nbsp;</span>' for name, text in _KEY.items()
        )
        key.setText(" &nbsp; ".join(swatches))
        self.accesses = AccessChooser(self, 28, "The costliest address comes first")
        self.add_control("", self.accesses.note)
        self.accesses.wanted.connect(lambda access: self.edited.emit("access", access))
        self.figure.node_clicked.connect(self.accesses.pick_shown)  # every node is a part of the one access

    def fill(self, scene: Scene) -> None:
        graphs: AddressGraphs = scene.data
        self.strip.show_measures(scene.report.before.addressing, scene.report.after.addressing)
        self.figure.canvas.show_graphs([graphs.before, graphs.after], titled=True)
        self.accesses.show_choices(graphs.choices, graphs.chosen)

    def highlight(self, selection: Selection) -> None:
        self.accesses.follow(selection)

    def table(self, scene: Scene) -> Rows:
        before, after = scene.report.before.addressing, scene.report.after.addressing
        rows: Rows = [["measure", "before", "after"]]
        return rows + [[name, getattr(before, key), getattr(after, key)] for key, name in MEASURES.items() if before]
