"""Zooming, panning and picking in the sets and arrays views."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from layoutviz.cli.main import main
from layoutviz.gui.export import drawn, figure_bytes, scene_for
from layoutviz.study.settings import Settings
from layoutviz.study.views.arrays.picture import COLOURINGS
from layoutviz.study.views.sets.picture import SETS_COLOURINGS
from layoutviz.study.views.viewpoint import Viewpoint
from support.studies import evaluate

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def spot(figure, x, y, side=0):
    return figure.mapFromScene(figure.boxes[side].mapViewToScene(QPointF(x, y)))


def wheel(figure, at, notches):
    turn = QPointF(at), QPointF(at), QPoint(), QPoint(0, 120 * notches)
    QApplication.sendEvent(
        figure.viewport(), QWheelEvent(*turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    )


def drag(qtbot, figure, start, end):
    qtbot.mousePress(figure.viewport(), LEFT, pos=start)
    qtbot.mouseMove(figure.viewport(), end)
    qtbot.mouseRelease(figure.viewport(), LEFT, pos=end)


def step_down(qtbot, settling, box):
    with settling():
        qtbot.keyClick(box, Qt.Key.Key_Down)


def test_the_sets_view(qtbot, window, settling):
    with settling():
        window.open(Settings("example:transpose", passes=("padding:pad=8",)))
    view, page = window.view, window.view.pages["sets"]
    figure, (before, after) = page.figure, page.figure.panels
    qtbot.waitUntil(lambda: figure.boxes[0].height() > 100)

    plain, row = before.image.image.copy(), int(before.data.cells[:, 50].argmax())
    time = 50.5 * 1024
    hot = spot(figure, time, row + 0.5)
    qtbot.mouseClick(figure.viewport(), LEFT, pos=spot(figure, time, row + 5.5))
    assert view.selection == {0}
    qtbot.mouseClick(figure.viewport(), LEFT, pos=hot)
    assert view.selection == {1}
    is_kept = (before.image.image == plain).all(axis=2)
    assert np.array_equal(is_kept, before.data.cells > 0)
    view.select(frozenset())

    for _ in range(3):
        step_down(qtbot, settling, page.classes.colourings)
    assert "57,344 conflict misses in the whole run" in before.heading().text
    assert "No conflict" in after.notice.toPlainText()
    qtbot.mouseClick(figure.viewport(), LEFT, pos=hot)
    assert view.selection == {1}
    assert f"256 conflict misses in set {row}" in before.describe(QPointF(time, row + 0.5))
    assert sum(cell[-2] for cell in page.table(view.results.scene)[1:]) == 57_344

    with settling():
        wheel(figure, hot, 12)
    low, high = before.plot.viewRange()[0]
    assert before.data.grid.window < 1024 and before.data.grid.start <= low < time < high <= before.data.grid.stop
    assert after.plot.viewRange() == before.plot.viewRange()
    with settling():
        qtbot.mouseClick(figure.viewport(), LEFT, pos=hot)
        qtbot.mouseDClick(figure.viewport(), LEFT, pos=hot)
    assert (before.data.grid.window, before.plot.viewRange(), view.selection) == (1024, [[0, 131_072], [0, 64]], {1})

    with settling():
        page.window_box.selectAll()
        qtbot.keyClicks(page.window_box, "16")
        qtbot.keyClick(page.window_box, Qt.Key.Key_Return)
    assert before.data.grid.span(0, 512) == range(8192)
    with settling():
        qtbot.keyClick(figure, Qt.Key.Key_Right)
    assert (before.data.grid.start, before.data.grid.stop) == (2048, 10_240) == tuple(before.plot.viewRange()[0])
    with settling():
        qtbot.keyClick(figure, Qt.Key.Key_End)
    assert before.data.grid.stop == 131_072 and before.data.cells.any()


def test_the_arrays_view(qtbot, window, settling, spec):
    code = "for i in range(3):\n for j in range(400):\n  A[i, j, 300] = A[i, j, 2]"
    with settling():
        window.open(Settings(str(spec({"A": ("f32", [3, 400, 512])}, code)), passes=("padding:pad=16",)))
    view, page = window.view, window.view.pages["arrays"]
    with settling():
        view.turn_to("arrays")
    figure, (before, after) = page.figure, page.figure.panels
    assert after.pads.isVisible() and not before.pads.isVisible() and after.side.grid.is_padding[0, -1]
    with settling():
        qtbot.keyClick(page.slice_boxes[0], Qt.Key.Key_Up)
    with settling():
        qtbot.mouseClick(page.whole, LEFT)
    assert (before.side.grid.held, before.side.grid.block) == ((1,), (2, 2))
    step_down(qtbot, settling, page.classes.colourings)
    assert sum(row[-1] for row in page.table(view.results.scene)[1:] if row[0] == "before") == 800

    with settling():
        wheel(figure, spot(figure, 300.5, 200), 8)
    grid = before.side.grid
    assert grid.block == (1, 1) and 300 in grid.columns and len(grid.columns) < 40
    assert before.describe(QPointF(300.5, 200.5)).startswith("A[1][200][300], 4 B")
    plain = before.image.image.copy()
    qtbot.mouseClick(figure.viewport(), LEFT, pos=spot(figure, 300.5, 200.5))
    assert view.selection == {1}
    assert np.flatnonzero((before.image.image == plain).all(axis=(0, 2))).tolist() == [grid.columns.index(300)]

    with settling():
        drag(qtbot, figure, spot(figure, 300, 200), spot(figure, 295, 197))
    moved = before.side.grid
    assert (moved.rows.start - grid.rows.start, moved.columns.start - grid.columns.start) == (3, 5)
    assert view.selection == {1}
    with settling():
        qtbot.keyClick(figure, Qt.Key.Key_0)
    assert view.results.scene.view.array_region is None and before.side.grid.block == (2, 2)


def test_render_draws_every_colouring(qapp, tmp_path):
    picture = tmp_path / "p.svg"
    words = {
        "occupancy": "needed",
        "owning array": "most",
        "cache set": "set",
        "class": "most",
        "merge group": "merged",
    }
    evaluation = evaluate("example:transpose", args={"N": 32})
    for view, colourings in (("sets", SETS_COLOURINGS), ("arrays", COLOURINGS)):
        command = ["render", "example:transpose", "--arg", "N=32", "--view", view, "-o", str(picture)]
        assert main([*command, "--colour-by", colourings[-2].replace(" ", "-")]) == 0
        assert words[colourings[-2]] in picture.read_text().lower()
        with drawn(view, scene_for(evaluation, view, Viewpoint())) as page:
            for colouring in colourings:
                field = "sets_colouring" if view == "sets" else "colouring"
                page.fill(scene_for(evaluation, view, Viewpoint(**{field: colouring})))
                assert words.get(colouring, colouring) in figure_bytes(page.figure, [], as_svg=True).decode().lower()
