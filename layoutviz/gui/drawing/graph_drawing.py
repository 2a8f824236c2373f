"""Paints one graph, in coordinates of its own."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from layoutviz.gui.drawing.graph_layout import place
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.pipeline.exhibits import Graph, Node
from layoutviz.study.views.address_nodes import OperationNode

MOST_NODES = 120
_WIDEST_LABEL, _MOST_LINES = 230, 3
_ARROW = 3.0


class Style(NamedTuple):
    fill: str
    border: str
    ink: str = INK
    line: Qt.PenStyle = Qt.PenStyle.SolidLine


STYLES = {
    "plain": Style("#ffffff", FAINT_INK),
    "strong": Style("#d9ecff", "#0072b2"),
    "faint": Style("#f3f4f6", "#8c959f", "#6e7781", Qt.PenStyle.DashLine),
    "warning": Style("#ffc98a", "#c44816"),
    "hoisted": Style("#cdeedf", "#009e73"),
}


def _style(node: Node) -> Style:
    style = STYLES.get(node.emphasis, STYLES["plain"])
    if isinstance(node, OperationNode) and node.hoisted:  # a hoisted multiply keeps its border
        return style._replace(fill=STYLES["hoisted"].fill) if node.emphasis == "warning" else STYLES["hoisted"]
    return style


def _font(base: QFont, pixels: int, *, bold: bool = False) -> QFont:
    font = QFont(base)
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths scale with the picture
    return font


class GraphDrawing:
    def __init__(self, graph: Graph, font: QFont) -> None:
        self.graph, self.nodes = graph, graph.nodes[:MOST_NODES]
        self._lines = [self._set_lines(node, font) for node in self.nodes]
        self._sizes = [
            (
                max(QFontMetricsF(face).horizontalAdvance(text) for text, face in lines) + 12,
                sum(face.pixelSize() + 2 for _, face in lines) + 3.0,
            )
            for lines in self._lines
        ]
        self.placements = {way: place(self._sizes, graph.edges, downwards=way) for way in (True, False)}
        self.placement = self.placements[True]

    @staticmethod
    def _set_lines(node: Node, base: QFont) -> list[tuple[str, QFont]]:
        first, rest = _font(base, 13, bold=node.emphasis in ("strong", "warning")), _font(base, 11)
        return [
            (QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDEST_LABEL), face)
            for text, face in zip(node.label.split("\n"), [first, *[rest] * (_MOST_LINES - 1)], strict=False)
        ]

    def box(self, number: int) -> QRectF:
        (x, y), (width, height) = self.placement.centres[number], self._sizes[number]
        return QRectF(x - width / 2, y - height / 2, width, height)

    def node_at(self, point: QPointF) -> int | None:
        return next((number for number in range(len(self.nodes)) if self.box(number).contains(point)), None)

    def paint(self, painter: QPainter, hovered: int | None) -> None:
        for edge in sorted(self.placement.routes, key=lambda edge: hovered in edge):
            is_dimmed = hovered not in (None, *edge) or self.nodes[edge[0]].emphasis == "faint"
            self._paint_edge(painter, edge, INK if hovered in edge else "#afb8c1" if is_dimmed else FAINT_INK)
        for number, node in enumerate(self.nodes):
            style, box = _style(node), self.box(number)
            painter.setPen(QPen(QColor(style.border), 2 if node.emphasis == "warning" else 1, style.line))
            painter.setBrush(QColor(style.fill))
            painter.drawRoundedRect(box, 4, 4)
            painter.setPen(QColor(style.ink))
            top = box.top() + 1
            for text, face in self._lines[number]:
                painter.setFont(face)
                line = QRectF(box.left(), top, box.width(), face.pixelSize() + 2)
                painter.drawText(line, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
                top = line.bottom()

    def _paint_edge(self, painter: QPainter, edge: tuple[int, int], colour: str) -> None:
        points = [QPointF(*point) for point in self.placement.routes[edge]]
        ahead = QPointF(0, 1) if self.placement.downwards else QPointF(1, 0)
        tip, aside = points[-1], ahead.transposed() * _ARROW
        points[-1] = tip - ahead * 1.5 * _ARROW
        path = QPainterPath(points[0])
        for start, end in zip(points[::2], points[1::2], strict=True):
            reach = ahead * (QPointF.dotProduct(end - start, ahead) / 2)
            path.lineTo(start)
            path.cubicTo(start + reach, end - reach, end)
        painter.strokePath(path, QPen(QColor(colour), 1.2))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawPolygon(QPolygonF([tip, points[-1] + aside, points[-1] - aside]))
