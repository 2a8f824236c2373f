"""Draws graphs side by side, at one scale."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
    QWheelEvent,
)

from layoutviz.gui.drawing.canvas import Brushes
from layoutviz.gui.drawing.graph_layout import place
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Figure, pg
from layoutviz.gui.drawing.sides import draw_name
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.pipeline.exhibits import Graph, Node
from layoutviz.study.views.addresses import OperationNode

_MOST_NODES = 120
_WIDEST_LABEL, _MOST_LINES = 230, 3
_ARROW = 3.0  # half of an arrowhead's width
_LARGEST_SCALE, _LARGEST_ZOOM = 1.7, 8.0
_GUTTER, _HEADING = 16, 23
_DIMMED_EDGE = "#afb8c1"


class NodeStyle(NamedTuple):
    """The colours of one emphasis, for a graph's node or a table's row."""

    fill: str
    border: str
    ink: str = INK
    line: Qt.PenStyle = Qt.PenStyle.SolidLine


STYLES = {
    "plain": NodeStyle("#ffffff", FAINT_INK),
    "strong": NodeStyle("#d9ecff", "#0072b2"),
    "faint": NodeStyle("#f3f4f6", "#8c959f", "#6e7781", Qt.PenStyle.DashLine),
    "warning": NodeStyle("#ffc98a", "#c44816"),
    "hoisted": NodeStyle("#cdeedf", "#009e73"),
}


def _style(node: Node) -> NodeStyle:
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
    """Paints one graph, in the coordinates of its layout. `placements` has one for each value of `downwards`."""

    def __init__(self, graph: Graph, font: QFont) -> None:
        self.graph, self.nodes = graph, graph.nodes[:_MOST_NODES]
        self._lines = [self._label_lines(node, font) for node in self.nodes]
        self._sizes = [
            (
                max(QFontMetricsF(face).horizontalAdvance(text) for text, face in lines) + 12,
                sum(face.pixelSize() + 2 for _, face in lines) + 3.0,
            )
            for lines in self._lines
        ]
        self.placements = {down: place(self._sizes, graph.edges, downwards=down) for down in (True, False)}
        self.placement = self.placements[True]

    @staticmethod
    def _label_lines(node: Node, base: QFont) -> list[tuple[str, QFont]]:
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
            is_dimmed = hovered is not None or self.nodes[edge[0]].emphasis == "faint"
            usual = _DIMMED_EDGE if is_dimmed else FAINT_INK
            self._paint_edge(painter, edge, INK if hovered in edge else usual)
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


class GraphCanvas(pg.GraphicsWidget):  # type: ignore[misc]
    """Fits some graphs into its area, each under a heading."""

    def __init__(self, font: QFont) -> None:
        super().__init__()
        self._font, self._titled = font, True
        self.drawings: list[GraphDrawing] = []
        self.zoom, self.pan = 1.0, QPointF()
        self.hovered: tuple[GraphDrawing, int] | None = None

    def show_graphs(self, graphs: Sequence[Graph], *, titled: bool) -> None:
        if list(graphs) != [drawing.graph for drawing in self.drawings]:
            self.drawings = [GraphDrawing(graph, self._font) for graph in graphs]
            self._titled, self.hovered = titled, None
            self.reset_zoom()

    def reset_zoom(self) -> None:
        self.zoom, self.pan = 1.0, QPointF()
        self.update()

    def panels(self) -> list[tuple[GraphDrawing, QRectF, QTransform]]:
        """Returns each graph with its area, and the map from its coordinates to the canvas's.

        It also chooses the direction of the edges: downwards, unless the graphs come out clearly larger sideways.
        """
        whole, count = self.rect(), max(len(self.drawings), 1)
        top = _HEADING if any(self._titled or drawing.graph.caption for drawing in self.drawings) else 0
        width, height = (whole.width() - _GUTTER * (count - 1)) / count, whole.height() - top

        def fitting_scale(downwards: bool) -> float:
            sizes = (drawing.placements[downwards].size for drawing in self.drawings)
            return min([_LARGEST_SCALE, *(min(width / (x + 6), height / (y + 6)) for x, y in sizes)])

        downwards = min(fitting_scale(True), 1) >= 0.9 * min(fitting_scale(False), 1)
        scale = max(fitting_scale(downwards), 0.01) * self.zoom
        panels = []
        for number, drawing in enumerate(self.drawings):
            drawing.placement = drawing.placements[downwards]
            area = QRectF(number * (width + _GUTTER), top, width, height)
            corner = area.center() + self.pan - QPointF(*drawing.placement.size) * scale / 2
            panels.append((drawing, area, QTransform(scale, 0, 0, scale, corner.x(), corner.y())))
        return panels

    def node_at(self, point: QPointF) -> tuple[GraphDrawing, int] | None:
        for drawing, area, transform in self.panels():
            if area.contains(point) and (number := drawing.node_at(transform.inverted()[0].map(point))) is not None:
                return drawing, number
        return None

    def describe(self, point: QPointF) -> str:
        """Returns the detail of the node at a point, or the whole caption of the heading there."""
        if hit := self.node_at(point):
            node = hit[0].nodes[hit[1]]
            return node.detail or node.label
        for drawing, area, _ in self.panels():
            if area.left() <= point.x() <= area.right() and 0 <= point.y() < area.top():
                return drawing.graph.caption
        return ""

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for drawing, area, transform in self.panels():
            self._paint_heading(painter, drawing.graph, area)
            painter.save()
            painter.setClipRect(area)
            painter.setTransform(transform, True)
            drawing.paint(painter, self.hovered[1] if self.hovered and self.hovered[0] is drawing else None)
            painter.restore()

    def _paint_heading(self, painter: QPainter, graph: Graph, area: QRectF) -> None:
        cut = f" (the first {_MOST_NODES} of {len(graph.nodes):,} nodes)" if len(graph.nodes) > _MOST_NODES else ""
        brushes, line = Brushes(painter), QRectF(area.left(), 1, area.width(), _HEADING - 4)
        if area.top():
            brushes.across(line, line.bottom() + 1, "#d0d7de")
            rest = draw_name(brushes, line, graph.title if self._titled else "")
            brushes.fitting_text(rest, [graph.caption + cut], (12, 11), FAINT_INK)


class GraphFigure(Figure):
    """Shows graphs in row 1; rows 0 and 2 are for captions. The wheel zooms, a drag pans, a double click resets."""

    node_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.canvas = GraphCanvas(self.font())
        self._last = self._pressed = QPointF()
        self.ci.addItem(self.canvas, 1, 0)
        self.ci.layout.setRowStretchFactor(1, 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = self._pressed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = (event.position() - self._pressed).manhattanLength() < 4
        if is_click and (hit := self.canvas.node_at(self.canvas.mapFromScene(self.in_scene(event)))):
            self.node_clicked.emit(hit[1])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        canvas, point = self.canvas, self.canvas.mapFromScene(self.in_scene(event))
        if event.buttons() and canvas.zoom > 1:
            canvas.pan += event.position() - self._last
        self._last, canvas.hovered = event.position(), canvas.node_at(point)
        text = canvas.describe(point)
        self.setToolTip(tooltip(text))
        self.hovered.emit(" ".join(text.split()))
        canvas.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        canvas, point = self.canvas, self.canvas.mapFromScene(self.in_scene(event))
        zoom = min(max(canvas.zoom * 1.002 ** event.angleDelta().y(), 1), _LARGEST_ZOOM)
        fixed = next((point - area.center() for _, area, _ in canvas.panels() if area.contains(point)), QPointF())
        canvas.pan = fixed + (canvas.pan - fixed) * (zoom / canvas.zoom) if zoom > 1 else QPointF()
        canvas.zoom = zoom
        canvas.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.canvas.reset_zoom()
