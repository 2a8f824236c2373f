import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent

from layoutviz.errors import UsageError
from layoutviz.gui.drawing.graphs import STYLES, GraphDrawing
from layoutviz.gui.export import render_view
from layoutviz.pipeline.exhibits import Graph, Node, Row, Table
from layoutviz.study.reports.report import PassExhibit
from layoutviz.study.settings import Settings
from layoutviz.study.views.viewpoint import Viewpoint
from support.depth import some
from support.studies import evaluate


def turn_to(window, settling, name):
    with settling():
        window.view.turn_to(name)
    return window.view.pages[name]


def labels(page, side):
    return {node.label.partition("\n")[0] for node in page.figure.canvas.drawings[side].nodes}


def multiply_pixels(figure, side):
    area = figure.canvas.mapRectToScene(figure.canvas.panels()[side][1])
    image = figure.grab(figure.mapFromScene(area).boundingRect()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return int((np.frombuffer(image.constBits(), np.uint32) & 0xFFFFFF == int(STYLES["warning"].fill[1:], 16)).sum())


def test_the_address_graph_shows_a_pad_turning_a_shift_into_a_multiply(qtbot, window, settling):
    with settling():
        window.open(Settings("example:transpose", args={"N": 64}, passes=("padding:pad.B=8", "gep-lowering")))
    assert not window.view.pages["graph"].figure.canvas.drawings  # nothing is computed for a hidden tab
    page = turn_to(window, settling, "graph")
    assert window.view.headline.text() == "Address cost 12,352 → 20,544 (+66%)"
    assert ("multiplies", "0 → 4,096") in [cell[:2] for cell in page.strip.cells]
    assert page.controls.isVisible()

    with settling():
        page.accesses.box.setCurrentIndex(page.accesses.box.findData(1))
        page.accesses.box.activated.emit(page.accesses.box.currentIndex())
    assert labels(page, 0) - labels(page, 1) == {"<< 9"}
    assert labels(page, 1) == {"store B[j, i]", "B", "i", "j", "× 576", "<< 3", "+"}
    assert multiply_pixels(page.figure, 0) == 0 < multiply_pixels(page.figure, 1)

    drawing, _, transform = page.figure.canvas.panels()[1]
    box = drawing.box(next(number for number, node in enumerate(drawing.nodes) if node.emphasis == "warning"))
    at = page.figure.mapFromScene(page.figure.canvas.mapToScene(transform.map(box.center())))
    qtbot.mouseMove(page.figure.viewport(), at)
    assert window.statusBar().currentMessage().startswith("Runs 4,096 times at 64 bits, with a weight of 3.")
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    page.figure.wheelEvent(QWheelEvent(QPointF(at), QPointF(at), QPoint(), QPoint(0, 240), *none))
    assert page.figure.canvas.panels()[1][2].m11() > 1.5 * transform.m11()


def test_pass_details_show_exhibits_by_title(window, settling, write):
    with settling():
        window.open(Settings("example:matmul", args={"N": 8}, passes=("lsr",)))
    page = turn_to(window, settling, "details")
    table = page.panes[0].table
    assert page.chooser.currentText().startswith("lsr: ")
    assert table.isVisible() and page.figure.isVisible()
    assert any(table.item(row, 1).font().bold() for row in range(table.rowCount()))
    assert window.view.headline.text().startswith("Address cost")

    # What a careless plugin might give.
    odd = [
        Table("<b>first", ("a", "b"), (Row(("<i>x",)), Row((1, 2, 3), "warning"))),
        Graph("second", (Node("<b>p"), Node("")), ((0, 1), (1, 0), (0, 0), (0, 9))),
    ]
    scene = window.view.results.scene
    page.fill(replace(scene, report=replace(scene.report, exhibits=[PassExhibit("odd", exhibit) for exhibit in odd])))
    assert (table.item(0, 0).text(), table.columnCount(), page.figure.isVisible()) == ("<i>x", 2, False)
    page.chooser.setCurrentIndex(1)
    page.chooser.activated.emit(1)
    assert not table.isVisible() and len(page.figure.canvas.drawings[0].placement.routes) == 1

    with settling():
        window.open(str(write("t.trace", " L 1000,8\n")))
    assert page.nothing.isVisible() and "lsr" in page.nothing.text()
    assert turn_to(window, settling, "graph").figure.canvas.drawings[0].graph.caption == "A recorded trace has no code."


@pytest.mark.parametrize("seed", some(range(10)))
def test_no_two_nodes_overlap_and_edges_run_one_way(qapp, seed):
    draw = random.Random(seed)
    nodes = tuple(Node("x" * draw.randint(1, 30) + "\nmore" * draw.randrange(2)) for _ in range(draw.randint(1, 25)))
    edges = tuple(pair for pair in combinations(range(len(nodes)), 2) if draw.random() < 0.12)
    drawing = GraphDrawing(Graph("", nodes, edges), qapp.font())
    for downwards in (True, False):
        drawing.placement = drawing.placements[downwards]
        boxes = [drawing.box(number) for number in range(len(nodes))]
        assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
        assert all(
            boxes[a].bottom() < boxes[b].top() if downwards else boxes[a].right() < boxes[b].left() for a, b in edges
        )


def test_render_draws_the_chosen_access(qapp, tmp_path):
    evaluation = evaluate("example:transpose", args={"N": 16}, passes=("gep-lowering:shifts=false",))
    render_view(evaluation, "graph", tmp_path / "g.svg", Viewpoint(access=1))
    text = (tmp_path / "g.svg").read_text(encoding="utf-8")
    assert all(words in text for words in ("Address cost", "store B[j, i]", "× 128", "0 → 1,024"))
    with pytest.raises(UsageError, match="numbered from 0 to 1"):
        render_view(evaluation, "graph", tmp_path / "g.svg", Viewpoint(access=2))
