import multiprocessing
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QLabel

from layoutviz.gui.results.advice_card import AdviceCard
from layoutviz.gui.results.advice_view import AdviceView
from layoutviz.study.advice import AdviceJob
from layoutviz.study.live.applying import AppliedCure
from layoutviz.study.live.snapshot import Request
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings

LEFT = Qt.MouseButton.LeftButton
PLAIN = Settings("example:transpose", passes=("padding:pad=0",))


def test_the_finding_leads_and_one_click_previews_the_advice(qtbot, window, settling):
    with settling():
        window.open(PLAIN)
    assert window.view.cause.text().startswith("B[j, i] (line 15) jumps 2,048 bytes")
    assert "TLB" in window.view.below.findings.item(1).text()
    with qtbot.waitSignal(window.advice.runner.finished, timeout=60_000):
        window.menus.actions["Try this"].trigger()
    card = next(card for card in window.advice.cards if card.cure.tried == "padding:strategy=search")
    with settling():
        qtbot.mouseClick(card.buttons["Preview"], LEFT)
    assert window.view.headline.text() == "L1 misses 73,728 → 16,384 (−78%)"
    assert window.pipeline.card("padding").controls["pad.B"].box.value() == 8
    assert [other for other in window.advice.cards if other.buttons["Preview"].isChecked()] == [card]
    with settling():
        qtbot.mouseClick(card.buttons["Preview"], LEFT)
    assert window.view.headline.text() == "L1 misses 73,728" and not window.advice.is_working


def test_an_early_fix_can_be_previewed_and_says_that_more_may_come(qtbot):
    view = AdviceView()
    qtbot.addWidget(view)
    settings, session = Settings("example:transpose", args={"N": 32}, caches=("1K:1:32",)), Session()
    advice = AdviceJob(settings).run(session)
    view.runner.start = lambda jobs: None  # the test gives the answers
    view.follow(Request(settings).run(session).results)
    view.show()

    def shown(kind):
        qtbot.wait(1)
        return [widget for widget in view.findChildren(kind) if widget.isVisible()]

    view.runner.answered.emit(advice.advice[0])
    assert "best so far" in view.status.text()
    (card,) = shown(AdviceCard)
    with qtbot.waitSignal(view.previewed) as previewed:
        qtbot.mouseClick(card.buttons["Preview"], LEFT)
    assert previewed.args[0] == advice.advice[0].passes
    view.runner.answered.emit(advice)
    assert len(shown(AdviceCard)) == len(advice.advice)
    assert not any("so far" in label.text() for label in shown(QLabel))

    view.expect(replace(settings, passes=("padding",)))
    assert view.cards[0].isEnabled()
    view.expect(replace(settings, args={"N": 33}))  # whose results are yet to come
    assert not view.cards[0].isEnabled()

    cure = advice.advice[0]
    view.show_applied([AppliedCure(cure, cure.source_patch, settings, is_written=True)], is_capture=True)
    view.runner.answered.emit(replace(advice, advice=[replace(cure, source_patch=None), *advice.advice[1:]]))
    assert [card.cure for card in view.cards] == advice.advice[1:]


def test_closing_the_panel_ends_its_search(qtbot):
    view = AdviceView()
    qtbot.addWidget(view)
    view.follow(Request(Settings("example:transpose", args={"N": 8})).run(Session()).results)
    view.show()
    assert view.is_working
    view.hide()
    assert not view.is_working and not multiprocessing.active_children()


def run_sweep(qtbot, window, *axes):
    sweep = window.view.sweep
    window.view.turn_to("sweep")
    for box, field, (name, values) in zip(sweep.names, sweep.values, axes, strict=False):
        box.setCurrentText(name)
        field.setText(values)
    qtbot.mouseClick(sweep.button, LEFT)
    return sweep


def click(qtbot, figure, x, y):
    qtbot.waitUntil(lambda: figure.plot.vb.height() > 200)
    qtbot.mouseClick(figure.viewport(), LEFT, pos=figure.mapFromScene(figure.plot.vb.mapViewToScene(QPointF(x, y))))


def test_a_curve_shows_the_cliff_a_map_applies_its_point_and_a_sweep_can_be_cancelled(qtbot, window, settling):
    with settling():
        window.open(PLAIN)
    with qtbot.waitSignal(window.view.sweep.runner.finished, timeout=60_000):
        sweep = run_sweep(qtbot, window, ("N", "255:257"))
    assert sweep.figure.curve.getData()[1].tolist() == [16_481, 73_728, 16_738]
    with qtbot.waitSignal(sweep.runner.finished, timeout=60_000):
        run_sweep(qtbot, window, ("N", "64,128"), ("padding:pad", "0:8:4"))
    assert sweep.figure.image.image.shape == (3, 2)
    with settling():
        click(qtbot, sweep.figure, 1, 2)
    assert window.view.results.report.after.objects[0].shape == [128, 136]

    run_sweep(qtbot, window, ("N", "100000:100100"))
    assert (sweep.button.text(), sweep.progress.isVisible()) == ("Cancel", True)
    qtbot.mouseClick(sweep.button, LEFT)
    assert (sweep.button.text(), len(multiprocessing.active_children())) == ("Run", 1)
