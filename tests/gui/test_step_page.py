from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage

from layoutviz.gui.drawing.canvas import EXCESS, Brushes
from layoutviz.gui.export import render_view
from layoutviz.gui.views.step.page import Scrubber, StepPage
from layoutviz.study.live.snapshot import QUICK_BUDGET, Request
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.step import step_walk
from layoutviz.study.views.step.picture import step
from layoutviz.study.views.viewpoint import Viewpoint
from support.driving import click_view
from support.plain_cache import run_plainly
from support.studies import evaluate

LEFT, SHIFT, Key = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, Qt.Key


def test_a_teacher_steps_through_a_transpose(qtbot, window, settling):
    with settling():
        window.open(Settings("example:transpose", passes=("padding:pad=8",), caches=("32K:8:64",)))
    view, page = window.view, window.view.pages["step"]
    figure, canvas, edits = page.figure, page.figure.canvas, []
    page.edited.connect(lambda *edit: edits.append(edit))
    with settling():
        click_view(view, "step")

    def arrives(position):
        qtbot.waitUntil(lambda: canvas.story.position == page.position == position and not window.answers.is_open)
        figure.grab()
        return canvas.story

    def click(words):
        centre = next(spot for spot in canvas.spots if words in spot.text).area.center() * canvas.magnification
        qtbot.mouseClick(figure.viewport(), LEFT, pos=figure.mapFromScene(canvas.mapToScene(centre)))

    assert (arrives(0).action, canvas.story.outcome) == ("load A[0][0]", "compulsory miss")
    qtbot.keyClick(figure, Key.Key_Right)
    qtbot.mouseClick(page.bar.forward, LEFT)
    assert (canvas.story.action, canvas.story.indices, canvas.story.outcome) == ("load A[0][1]", "i=0, j=1", "hit")
    assert not edits

    pairs = ((i * 256 + j, 65536 + j * 256 + i) for i in range(2) for j in range(256))
    accesses = [(0x1000_0000 + 8 * at, 8, is_store, 0) for pair in pairs for is_store, at in enumerate(pair)]
    (plain,) = run_plainly(accesses, [canvas.story.block.level])
    conflict = next(at for at, (_, miss) in enumerate(plain.log) if miss and miss[1] == 2)
    qtbot.keyClick(figure, Key.Key_C)
    story = arrives(conflict)
    assert (story.main.victim, story.outcome) == (plain.log[conflict][1][0], "conflict miss")
    assert "dirty, so written back" in story.consequence
    assert story.split[1] in canvas.shown_sets
    qtbot.keyClick(figure, Key.Key_C, SHIFT)
    assert (canvas.notice, page.position) == ("There is no earlier conflict miss.", conflict)

    click("A click picks")
    assert view.selection == story.site.selection == canvas.selection
    qtbot.keyClick(figure, Key.Key_P)
    arrives(conflict + 2)
    click("from A[")
    assert view.selection.isdisjoint(story.site.selection)
    qtbot.mouseClick(page.bar.earlier, LEFT)
    assert arrives(conflict + 1).action.startswith("load A")

    page.bar.number.selectAll()
    qtbot.keyClicks(page.bar.number, "70,001\r")
    assert arrives(70_001).indices == "i=136, j=184"
    page.bar.number.selectAll()
    qtbot.keyClicks(page.bar.number, "none\r")
    assert page.bar.number.text() == "70,001"
    with settling():
        qtbot.keyClick(figure, Key.Key_B)
    assert (window.controller.request.step, window.controller.request.step_side) == (70_001, "after")
    padded = arrives(70_001)
    assert padded.first_byte - padded.block.names.objects[1].address == (184 * 264 + 136) * 8
    qtbot.keyClick(figure, Key.Key_C)
    assert canvas.notice == "There is no later conflict miss."

    stop = canvas.story.block.stop
    page.go_to(stop - 1100)
    edits.clear()
    qtbot.keyClicks(figure, "+++++ ")
    qtbot.waitUntil(lambda: canvas.story.position > stop + 50)
    qtbot.keyClick(figure, Key.Key_Space)
    assert len(edits) == 2  # for the next block, and the pause
    assert window.controller.request.step == arrives(page.position).position

    qtbot.keyClick(page.bar.slider, Key.Key_End)
    assert arrives(131_071).block.totals_after(131_071)[:3].sum() == 16_384
    assert page.table(view.results.scene)[-1][:4] == [131_071, "store", "B[255][255]", "i=255, j=255"]
    with settling():
        window.controller.show_state(Settings("example:transpose"), "step", {"step": 2, "level": "L2"})
    assert arrives(2).outcome == "does not reach L2"

    qtbot.mouseClick(page.bar.play, LEFT)
    assert page.player.isActive()
    with settling():
        click_view(view, "sets")
    assert not (page.player.isActive() or page.rest.isActive())
    with settling():
        click_view(view, "step")
    qtbot.keyClicks(figure, " ")
    qtbot.waitUntil(lambda: page.position != window.controller.request.step)
    window.close()
    assert not page.player.isActive()


def test_the_slider_reaches_positions_beyond_32_bits(qtbot):
    qtbot.addWidget(slider := Scrubber())
    slider.show_position(5, 10**11)
    with qtbot.waitSignal(slider.moved) as moved:
        qtbot.keyClick(slider, Key.Key_End)
    assert moved.args == [10**11]


@pytest.mark.parametrize(("position", "is_conflict"), [(1041, True), (2, False)])
def test_a_still_picture_has_the_outcome(qapp, tmp_path, position, is_conflict):
    render_view(evaluate("example:transpose"), "step", tmp_path / "step.png", Viewpoint(step=position))
    image = QImage(str(tmp_path / "step.png"))
    upper = (image.pixel(x, y) for x in range(0, image.width(), 9) for y in range(image.height() // 2))
    assert (QColor(EXCESS).rgb() in upper) == is_conflict


def test_an_estimated_state_has_a_banner_in_place_of_the_totals_until_the_exact_one_comes(qtbot, monkeypatch):
    monkeypatch.setattr(step_walk, "WARM_UP", 5000)
    written, write = [], Brushes._write
    monkeypatch.setattr(Brushes, "_write", lambda *given: (written.append(given[2]), write(*given)))
    session, settings = Session(), Settings("example:transpose", args={"N": 1000}, caches=("4K:4:64",))
    assert session.evaluate(settings).before.accesses.length  # traced, as when a jump has cancelled the exact run
    request, page = Request(settings, picture=step, step=700_001, budget=QUICK_BUDGET), StepPage()
    qtbot.addWidget(page)
    page.resize(1050, 450)
    page.show()

    def words_for(request):
        scene = request.run(session).results.scene
        page.fill(scene)
        written.clear()
        page.grab()
        return " ".join(written), page.table(scene)

    words, table = words_for(request)
    assert "Estimate: the caches began empty about 5,000 accesses ago" in words and table is None
    words, table = words_for(replace(request, budget=None))
    assert "Estimate" not in words and "hits" in words and table
