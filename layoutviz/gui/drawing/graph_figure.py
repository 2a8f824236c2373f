"""Graphs side by side, at one scale. The wheel zooms, a drag pans, and a double click resets."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QTransform, QWheelEvent

from layoutviz.gui.drawing.graph_drawing import MOST_NODES, GraphDrawing
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Figure, pg
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.pipeline.exhibits import Graph

_LARGEST_SCALE, _LARGEST_ZOOM = 1.2, 8.0
_GUTTER = 16


class GraphCanvas(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, font: QFont) -> None:
        super().__init__()
        self._font, self._titled = font, True
        self.drawings: list[GraphDrawing] = []
        self.zoom, self.pan = 1.0, QPointF()
        self.hovered: tuple[GraphDrawing, int] | None = None

    def show_graphs(self, graphs: Sequence[Graph], *, titled: bool) -> None:
        if list(graphs) != [drawing.graph for drawing in self.drawings]:
            self.drawings, self._titled = [GraphDrawing(graph, self._font) for graph in graphs], titled
            self.zoom, self.pan, self.hovered = 1.0, QPointF(), None
            self.update()

    def panels(self) -> list[tuple[GraphDrawing, QRectF, QTransform]]:
        """Each graph with its area, and the map from its own coordinates to the canvas's."""
        whole, count = self.rect(), max(len(self.drawings), 1)
        top = 22 * any(self._titled or drawing.graph.caption for drawing in self.drawings)
        width, height = (whole.width() - _GUTTER * (count - 1)) / count, whole.height() - top
        sizes = {way: [drawing.placements[way].size for drawing in self.drawings] for way in (True, False)}
        fits = {
            way: min([_LARGEST_SCALE, *(min(width / (x + 6), height / (y + 6)) for x, y in each)])
            for way, each in sizes.items()
        }
        downwards = min(fits[True], 1) >= 0.9 * min(fits[False], 1)
        scale, found = max(fits[downwards], 0.01) * self.zoom, []
        for number, drawing in enumerate(self.drawings):
            drawing.placement = drawing.placements[downwards]
            area = QRectF(number * (width + _GUTTER), top, width, height)
            corner = area.center() + self.pan - QPointF(*drawing.placement.size) * scale / 2
            found.append((drawing, area, QTransform(scale, 0, 0, scale, corner.x(), corner.y())))
        return found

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
        cut = f" (the first {MOST_NODES} of {len(graph.nodes):,} nodes)" * (len(graph.nodes) > MOST_NODES)
        line, font = QRectF(area.left(), 0, area.width(), area.top() - 2), QFont(self._font)
        if area.top():
            painter.setPen(QColor("#d0d7de"))
            painter.drawLine(line.bottomLeft(), line.bottomRight())
        for text, is_title in ((f"{graph.title}  " * self._titled, True), (graph.caption + cut, False)):
            font.setBold(is_title)
            painter.setFont(font)
            painter.setPen(QColor(INK if is_title else FAINT_INK))
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(line.width()))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, fitted)
            line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(fitted))


class GraphFigure(Figure):
    """Rows 0 and 2 are free for captions."""

    node_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.canvas, self._last, self._pressed = GraphCanvas(self.font()), QPointF(), QPointF()
        self.ci.addItem(self.canvas, 1, 0)
        self.ci.layout.setRowStretchFactor(1, 1)

    def _on_canvas(self, position: QPointF) -> QPointF:
        point: QPointF = self.canvas.mapFromScene(self.mapToScene(position.toPoint()))
        return point

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = self._pressed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, is_click = self._on_canvas(event.position()), (event.position() - self._pressed).manhattanLength() < 4
        for drawing, area, transform in self.canvas.panels() if is_click else ():
            if area.contains(point) and (number := drawing.node_at(transform.inverted()[0].map(point))) is not None:
                self.node_clicked.emit(number)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        canvas, point, text = self.canvas, self._on_canvas(event.position()), ""
        if event.buttons() and canvas.zoom > 1:
            canvas.pan += event.position() - self._last
        self._last, canvas.hovered = event.position(), None
        for drawing, area, transform in canvas.panels():
            if area.contains(point) and (number := drawing.node_at(transform.inverted()[0].map(point))) is not None:
                canvas.hovered, text = (drawing, number), drawing.nodes[number].detail or drawing.nodes[number].label
            elif area.left() <= point.x() <= area.right() and 0 <= point.y() < area.top():
                text = drawing.graph.caption
        self.setToolTip(tooltip(text))
        self.hovered.emit(" ".join(text.split()))
        canvas.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        canvas, point = self.canvas, self._on_canvas(event.position())
        zoom = min(max(canvas.zoom * 1.002 ** event.angleDelta().y(), 1), _LARGEST_ZOOM)
        fixed = next((point - area.center() for _, area, _ in canvas.panels() if area.contains(point)), QPointF())
        canvas.pan = fixed + (canvas.pan - fixed) * (zoom / canvas.zoom) if zoom > 1 else QPointF()
        canvas.zoom = zoom
        canvas.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.canvas.zoom, self.canvas.pan = 1.0, QPointF()
        self.canvas.update()
