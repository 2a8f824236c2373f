from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QScrollArea

from layoutviz.gui.views.arrays.figure import ArrayFigure
from layoutviz.gui.views.merge_groups import MergeFigure
from layoutviz.study.views.arrays.picture import array_map
from layoutviz.study.views.merge_groups import merge_groups
from support.studies import evaluate


def point_at(qtbot, figure, panel, x, y):
    with qtbot.waitSignal(figure.hovered) as said:
        figure.scene().sigMouseMoved.emit(panel.plot.vb.mapViewToScene(QPointF(x, y)))
    return said.args[0]


def test_pointing_at_a_scalar_marks_what_is_in_its_way(qtbot, spec):
    code = "s = y[0] + y[1] + x[0]\nx[k[0]] = 1\ns = x[1]"
    path = spec({"x": ("f32", [4]), "y": ("f32", [4]), "k": ("i32", [1])}, code)
    evaluation, figure, lines = evaluate(path, passes=("load-merging",)), MergeFigure(), []
    page = QScrollArea()  # pyqtgraph's own `close` can crash, so the figure must not be the window
    page.setWidget(figure)
    qtbot.addWidget(page)
    page.show()
    figure.blocker_marked.connect(lambda line, file: lines.append(line))
    figure.show_groups(merge_groups(evaluation.before, evaluation.after, 0, remarks=evaluation.runs[0].remarks), (6, 5))
    before, after = figure.panels
    assert path.read_text().split("\n")[lines[0] - 1] == "x[k[0]] = 1" and before.blocker.opts["x0"] == [4]
    assert "may alias" in figure.key.reasons[0].text and "64 b" in [tag.toPlainText() for tag in after.tags]
    assert "not merged: no other load" in point_at(qtbot, figure, before, 3.5, 1)
    assert lines[1:] == [None] and not before.blocker.isVisible()


def test_the_array_map_names_the_element_under_the_pointer(qtbot):
    evaluation, view = evaluate("example:transpose", args={"N": 16}, passes=("padding:pad=2",)), ArrayFigure()
    qtbot.addWidget(view)
    view.show()
    view.show_map(array_map(evaluation.before, evaluation.after, "B"))
    assert point_at(qtbot, view, view.panels[1], 17.5, 3.5).startswith("After: B[3][17] (padding), 8 B")
    view.show_map(None)
    assert not view.panels[1].plot.opacity() and "no array" in view.absence.toPlainText()
