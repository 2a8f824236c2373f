import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage

from layoutviz.gui.drawing.canvas import EXCESS, NEEDED
from layoutviz.gui.export import render_view, scene_for
from layoutviz.gui.views.requests.totals import RequestsPage
from layoutviz.study.settings import Settings
from layoutviz.study.views.viewpoint import Viewpoint
from support.driving import click_view
from support.studies import evaluate

LEFT = Qt.MouseButton.LeftButton
TRANSPOSE = Settings("example:gpu-transpose", args={"N": 64}, passes=("padding:pad=1",), target="nvidia-a100")


def painted_share(figure, panel, colour):
    """Of the grid's pixel columns, the share in which `colour` really appears."""
    area = figure.mapFromScene(panel.mapRectToScene(panel.grid)).boundingRect()
    image = figure.grab(area).toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return (pixels == QColor(colour).rgb()).any(axis=0).mean()


def choose_target(window, name):
    box = window.choices.target
    box.setCurrentIndex(box.findData(name))
    box.activated.emit(box.currentIndex())


def enter(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, f"{text}\r")


def test_a_bank_conflict_is_a_column_and_its_cure_a_diagonal(qtbot, window, settling):
    with settling():
        window.open(TRANSPOSE)
    view, page = window.view, window.view.pages["banks"]
    figure, (before, after) = page.figure, page.figure.panels
    assert view.page is page
    assert view.headline.text() == "Wavefronts 4,224 → 256 (−94%)"
    assert "Unverified: " in view.caveat.text()
    assert "wavefronts 4,224 → 256" in view.below.totals.text()
    qtbot.waitUntil(lambda: before.grid.height() > 100)
    assert 0 < painted_share(figure, before, EXCESS) <= 1 / 30
    assert (painted_share(figure, after, EXCESS), painted_share(figure, after, NEEDED) > 0.8) == (0, True)

    figure.scene().sigMouseMoved.emit(after.mapToScene(after.row(5).center()))
    assert window.statusBar().currentMessage().startswith("After, lane 5, work-item (5, 0, 0): tile[5][0], address 0x")
    assert window.statusBar().currentMessage().endswith("bank 5, wavefront 1 of 1")
    with settling():
        qtbot.keyClick(page.number, Qt.Key.Key_Up)
    assert (before.side.request.warp, after.side.request.warp) == (1, 1)
    with settling():
        start = QPointF(after.strip.left() + 1, after.strip.center().y())
        qtbot.mouseClick(figure.viewport(), LEFT, pos=figure.mapFromScene(after.mapToScene(start)))
    assert (before.side.request.degree, "store tile" in page.chooser.currentText()) == (1, True)

    with settling():
        choose_target(window, "zen4")
    assert view.view_name == "sets"
    assert view.headline.text().startswith("L1 misses")
    assert not view.pictures.isTabVisible(view.pictures.indexOf(page.parent()))


def test_landing_tabs_and_the_launch(qtbot, window, settling):
    with settling():
        window.open("example:gpu-strided")
    view = window.view
    assert view.view_name == "sectors"
    assert window.choices.target.currentText() == "nvidia-a100"
    with settling():
        click_view(view, "banks")
    with settling():
        enter(qtbot, window.launch.fields["grid"], "2")
    assert view.view_name == "banks"
    assert view.pages["banks"].figure.panels[0].side.absence == "The code makes no request to local memory."
    assert (view.results.report.before.loads, window.launch.all_groups.isVisible()) == (512, False)
    enter(qtbot, window.launch.fields["block"], "0")
    assert "block takes one to three whole numbers" in window.banner.text()
    with settling():
        enter(qtbot, window.launch.fields["grid"], "20000")
    assert window.status.exactness.text() == "sampled"
    with settling():
        qtbot.mouseClick(
            window.launch.all_groups, LEFT, pos=window.launch.all_groups.rect().topLeft() + QPointF(8, 8).toPoint()
        )
    assert (window.status.exactness.text(), view.results.report.before.loads) == ("exact", 16384)


def test_a_chosen_target_stays_for_inputs_of_its_kind(window, settling):
    with settling():
        window.open("example:gpu-strided")
    with settling():
        choose_target(window, "amd-cdna2")
    for file, target in (("example:gpu-transpose", "amd-cdna2"), ("example:unrolled", "zen4")):
        with settling():
            window.open(file)
        assert (window.choices.target.currentText(), window.launch.isVisible()) == (target, target != "zen4")


@pytest.mark.parametrize(
    ("view", "text"),
    [("banks", "32-way conflict"), ("sectors", "100% of the bytes"), ("requests", "4,096 (ideal 128)")],
)
def test_the_views_export_with_their_figures(qapp, tmp_path, view, text):
    evaluation = evaluate(TRANSPOSE.file, args=TRANSPOSE.args, passes=TRANSPOSE.passes, target=TRANSPOSE.target)
    render_view(evaluation, view, tmp_path / "view.svg", Viewpoint())
    assert text in (tmp_path / "view.svg").read_text(encoding="utf-8")


def test_many_accesses_scroll(qtbot, spec):
    code = "x = local_id(0)\n" + "\n".join(f"A[x * {stride}] = 1" for stride in range(1, 21))
    evaluation, page = evaluate(spec({"A": ("f32", [640])}, code), grid=(1, 1, 1), block=(32, 1, 1)), RequestsPage()
    qtbot.addWidget(page)
    page.show()
    page.fill(scene_for(evaluation, "requests", Viewpoint()))
    qtbot.waitUntil(page.position.isVisible)
    qtbot.keyClick(page.position, Qt.Key.Key_End)
    assert page.bars.first + page.bars.room == len(page.bars.rows) == 20
    assert [page.bars.rows[at].before.sectors for at in (0, -1)] == [32, 4]
