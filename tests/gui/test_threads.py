"""Threaded input in the window: the Sharing view, the slider, and the filter by thread."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from layoutviz.cli.main import main
from layoutviz.gui.views.sharing.figure import thread_colour
from layoutviz.study.projects.storing import read_project, write_project
from layoutviz.study.settings import Settings
from support.driving import LEFT, choose

COUNTERS = {"count": ("i64", ["threads"])}, "for i in prange(400):\n count[thread] += 1"
PAD = "padding:spread.count=56"


def test_false_sharing_opens_on_its_view_and_follows_the_slider(qtbot, window, settling, spec, tmp_path):
    with settling():
        window.open(Settings(str(spec(*COUNTERS)), passes=(PAD,)))
    view, page = window.view, window.view.pages["sharing"]
    figure, (before, after) = page.figure, page.figure.panels
    assert view.view_name == "sharing" and view.headline.text().endswith("→ 0 (−100%)")
    qtbot.waitUntil(lambda: len(list(after.boxes())) == 4)
    [box] = before.boxes()
    at = before.mapToScene(before.bytes_area(box.row(box.bytes, 2), 16, 24).center())
    assert figure.grab().toImage().pixelColor(figure.mapFromScene(at)) == QColor(thread_colour(2))
    with qtbot.waitSignal(figure.hovered) as said:
        figure.scene().sigMouseMoved.emit(at)
    assert said.args[0].startswith("Before, thread 2 writes count[2], bytes 16 to 23")
    qtbot.mouseClick(figure.viewport(), LEFT, pos=figure.mapFromScene(at))
    assert len(view.selection) == 2  # the load and the store

    with settling():
        qtbot.keyClick(window.threads.slider, Qt.Key.Key_Left)
    assert [len(line.rows) for line in before.side.lines] == [3] and window.threads.field.text() == "3"
    assert "--threads 3" in view.results.settings.command("report")

    with settling():
        view.turn_to("step")
    steps = view.pages["step"]
    with settling():
        choose(steps.threads, 2)
    for _ in range(3):
        position = steps.position
        qtbot.keyClick(steps.figure, Qt.Key.Key_Right)
        assert steps.figure.canvas.story.thread == 2 and steps.position == position + 3
    write_project(window.controller.project, tmp_path / "kept.layoutviz")
    kept = read_project(tmp_path / "kept.layoutviz")
    assert (kept.settings.threads, kept.viewpoint["thread"]) == (3, 2)

    with settling():
        view.turn_to("sharing")
    with settling():
        while window.controller.document.to_undo:
            window.controller.go(-1)
    assert window.threads.slider.value() == 4 and len(before.side.lines[0].rows) == 4
    while view.backlog.catch_up():
        pass
    assert view.sweep.names[0].currentText() == "threads" and view.sweep.shown.findText("L1 coherence misses") >= 0
    with settling():
        view.sweep.figure.picked.emit({"threads": 2})
    assert window.threads.field.text() == "2"

    with settling():
        window.controller.open(Settings("example:streams", args={"N": 64}), "sharing")
    assert view.view_name == "sets" and not view.pictures.isTabVisible(view.pictures.indexOf(page.parent()))
    assert window.threads.isHidden() and view.pages["sets"].threads.isHidden()


def test_render(qapp, spec, tmp_path):
    file, output = str(spec(*COUNTERS)), str(tmp_path / "figures.csv")

    def rendered(*words):
        assert main(["render", file, "--threads", "2", "-o", output, *words]) == 0
        with open(output, encoding="utf-8") as table:
            return list(csv.DictReader(table))

    rows = rendered("--view", "sharing", "--pass", PAD)
    assert [(row["side"], row["thread"], row["name"], row["offset"]) for row in rows] == [
        ("before", "0", "count[0]", "0"), ("before", "1", "count[1]", "8"),
        ("after", "0", "count[0]", "0"), ("after", "1", "count[1]", "0"),
    ]  # fmt: skip
    by_thread = [rendered("--view", "sets", "--only-thread", thread) for thread in "01"]
    misses = sum(int(row["avoidable misses"]) for table in by_thread for row in table if row["side"] == "before")
    assert misses == int(rows[0]["false sharing"]) > 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("--view", "sharing"), "no threads run here"), (("--only-thread", "1"), "there is no thread 1")],
)
def test_render_refuses_threads_that_do_not_run(qapp, spec, tmp_path, capsys, words, cause):
    assert main(["render", str(spec({"A": ("f64", [4])})), "-o", str(tmp_path / "view.png"), *words]) == 2
    assert cause in capsys.readouterr().err
