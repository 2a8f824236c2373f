from dataclasses import replace

from PySide6.QtCore import QPointF

from layoutviz.gui.export import scene_for
from layoutviz.gui.views.arrays.page import ArrayPage
from layoutviz.gui.views.merge_groups.page import MergePage
from layoutviz.study.views.viewpoint import Viewpoint
from support.studies import evaluate, needs_clang


def laid_out(qtbot, page):
    qtbot.addWidget(page)
    page.resize(900, 400)
    page.show()
    return page


def point_at(qtbot, figure, panel, x, y):
    with qtbot.waitSignal(figure.hovered) as said:
        figure.scene().sigMouseMoved.emit(panel.plot.vb.mapViewToScene(QPointF(x, y)))
    return said.args[0]


def test_pointing_at_a_scalar_marks_what_is_in_its_way(qtbot, spec):
    code = "s = y[0] + y[1] + x[0]\nx[k[0]] = 1\ns = x[1]"
    path = spec({"x": ("f32", [4]), "y": ("f32", [4]), "k": ("i32", [1])}, code)
    page, lines = laid_out(qtbot, MergePage()), []
    figure = page.figure
    figure.blocker_marked.connect(lambda line, file: lines.append(line))
    page.fill(scene_for(evaluate(path, passes=("load-merging",)), "merge-groups", Viewpoint(merge_start=0)))
    before, after = figure.panels
    assert path.read_text().split("\n")[lines[0] - 1] == "x[k[0]] = 1" and before.blocker.opts["x0"] == [4]
    assert "may alias" in figure.reasons.whole_text and "64 bits" in [tag.toPlainText() for tag in after.tags]
    assert "not merged: no other load" in point_at(qtbot, figure, before, 3.5, 1)
    assert lines[1:] == [None] and not before.blocker.isVisible()


def test_the_array_map_names_the_element_under_the_pointer(qtbot):
    evaluation, page = evaluate("example:transpose", args={"N": 16}, passes=("padding:pad=2",)), ArrayPage()
    scene, after = scene_for(evaluation, "arrays", Viewpoint(array="B")), page.figure.panels[1]
    laid_out(qtbot, page).fill(scene)
    assert point_at(qtbot, page.figure, after, 17.5, 3.5).startswith("After, B[3][17] (padding), 8 B")
    page.fill(replace(scene, data=None))
    assert not after.plots.opacity() and "no array" in after.absence


@needs_clang
def test_gpu_source_is_shown_as_written_and_as_issued_without_any_pass(qtbot, write):
    source = write("copy.cu", "__global__ void copy(float *to, float *from) { to[threadIdx.x] = from[threadIdx.x]; }")
    scene = scene_for(evaluate(source, grid=(1, 1, 1), block=(32, 1, 1)), "merge-groups", Viewpoint())
    page = laid_out(qtbot, MergePage())
    page.fill(scene)
    assert [panel.name for panel in page.figure.panels if panel.isVisible()] == ["Written", "Issued"]
    page.fill(replace(scene, side="after", title="Now"))
    assert [panel.name for panel in page.figure.panels if panel.isVisible()] == ["Now"]
