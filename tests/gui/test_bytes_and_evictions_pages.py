import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from layoutviz.gui.export import render_view
from layoutviz.gui.views.bytes.figure import BOTH, READ
from layoutviz.study.settings import Settings
from layoutviz.study.views.viewpoint import Viewpoint
from support.studies import evaluate

LEFT = Qt.MouseButton.LeftButton


def turn_to(window, settling, name):
    with settling():
        window.view.turn_to(name)
    return window.view.pages[name]


def click(qtbot, figure, point):
    qtbot.mouseClick(figure.viewport(), LEFT, pos=figure.mapFromScene(point))


def said_at(qtbot, figure, point):
    with qtbot.waitSignal(figure.hovered) as said:
        figure.scene().sigMouseMoved.emit(point)
    return said.args[0]


def test_fields_and_cells_pick_their_accesses(qtbot, window, settling):
    with settling():
        window.open(Settings("example:particles", passes=("load-merging",)))
    view, page = window.view, turn_to(window, settling, "bytes")
    figure, panel = page.figure, page.figure.panels[0]
    qtbot.waitUntil(lambda: panel.room > 4)

    def at(byte):
        [(_, band)] = panel.part_bands()
        return panel.mapToScene(QPointF(band.x(byte + 0.5), band.area.top() + 3))

    def colour(byte):
        return figure.grab().toImage().pixelColor(figure.mapFromScene(at(byte)))

    assert (colour(1), colour(17), page.chooser.currentText()) == (QColor(BOTH), QColor(READ), "P: 60% used")
    assert said_at(qtbot, figure, at(14)) == "Before, a hole in P: 3 B at offset 13; not used"
    assert "P.vx: float, 4 B at offset 16; read by load P[i].vx" in said_at(qtbot, figure, at(17))
    click(qtbot, figure, at(17))
    picked = view.selection
    assert len(picked) == 1 and colour(17) == QColor(READ) and colour(1) != QColor(BOTH)
    assert ["before", "all fetches", "P", "", "", 4096 * 40, 4096 * 24, "", "", ""] in page.table(view.results.scene)
    qtbot.keyClick(page.zoom, Qt.Key.Key_Right)
    qtbot.keyClick(page.offset, Qt.Key.Key_End)
    assert [(band.low, band.high) for _, band in panel.part_bands()] == [(20, 40)]

    page = turn_to(window, settling, "graph")
    qtbot.waitUntil(lambda: "P[i].vx" in page.accesses.box.currentText() and not window.answers.is_open)
    assert (view.selection, page.accesses.note.text()) == (picked, "picked")

    page = turn_to(window, settling, "merge-groups")
    blocks = page.figure.panels[0]
    assert [at for at in range(9) if at not in blocks.veil.opts["x0"]] == [1]
    click(qtbot, page.figure, blocks.plot.vb.mapViewToScene(QPointF(0.5, 0.5)))
    assert view.selection == blocks.side.selections[0] != picked
    assert len(page.table(view.results.scene)) == 1 + sum(len(panel.side.row) for panel in page.figure.panels)

    with settling():
        window.open(Settings("example:transpose", passes=("padding:pad=8",)))
    page = turn_to(window, settling, "evictions")
    figure, panel = page.figure, page.figure.panels[0]
    assert view.headline.text() == "L1 evictions 73,216 → 15,872 (−78%)"  # the misses, less the 512 lines that fit
    assert view.cause.text().startswith("Most often, B evicts its own lines")
    with settling():
        qtbot.keyClick(page.chooser, Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: panel.grid.height() > 50)
    cell = panel.mapToScene(panel.cell(1, 1).center())
    assert said_at(qtbot, figure, cell).startswith("Before, store B[j, i]")
    click(qtbot, figure, cell)
    assert view.selection == {1}
    assert sum(row[4] for row in page.table(view.results.scene) if row[0] == "after") == 15_872


def test_the_pictures_of_requests_follow_the_selection_once(qtbot, window, settling):
    with settling():
        window.open(Settings("example:gpu-transpose", args={"N": 64}, passes=("padding:pad=1",)))
    view, banks, asked = window.view, window.view.pages["banks"], []
    first = banks.chooser.currentData()
    with settling():
        qtbot.keyClick(banks.chooser, Qt.Key.Key_Down)
    assert view.selection == banks.figure.panels[0].pair.choices[1].selection
    assert len(banks.table(view.results.scene)) == 1 + 2 * 32

    page = turn_to(window, settling, "requests")
    qtbot.waitUntil(lambda: page.bars.room > 1)
    click(qtbot, page.figure, page.bars.mapToScene(page.bars.area(0).center()))
    assert view.selection == page.bars.rows[0].selection
    banks.edited.connect(lambda *edit: asked.append(edit))
    turn_to(window, settling, "banks")
    qtbot.waitUntil(lambda: banks.chooser.currentData() == first and not window.answers.is_open)
    qtbot.wait(30)
    assert len(asked) == 1
    assert turn_to(window, settling, "sectors").accesses.note.text() == "none of these accesses is picked"


@pytest.mark.parametrize(
    ("file", "view", "viewpoint", "text"),
    [
        ("transpose", "bytes", {}, "B: 12.5% of each fetched line is used"),
        ("transpose", "bytes", {"level": "TLB"}, "of each fetched page"),
        ("particles", "evictions", {"level": "L2"}, "Nothing is evicted from L2"),
        ("particles", "evictions", {"evictions_by": "access-pair"}, "the access that fetched the evicted line"),
    ],
)
def test_the_views_export_with_their_words(qapp, tmp_path, file, view, viewpoint, text):
    render_view(evaluate(f"example:{file}"), view, tmp_path / "view.svg", Viewpoint(**viewpoint))
    assert text in (tmp_path / "view.svg").read_text(encoding="utf-8")
