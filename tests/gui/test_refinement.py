from PySide6.QtCore import Qt

from layoutviz.study.settings import Settings


def test_an_estimate_comes_first_and_refinement_gives_way_stops_and_resumes(qtbot, window, settling):
    status, said = window.status, []
    window.answers.answered.connect(lambda _: said.append(status.exactness.text()))
    window.open(Settings("example:transpose", args={"N": 200_000}, passes=("padding:pad=0",)))
    qtbot.waitUntil(status.stop.isVisible, timeout=60_000)
    with qtbot.waitSignal(window.answers.answered, timeout=60_000):
        window.pipeline.card("padding").controls["pad"].slider.setValue(8)
    assert window.view.results.report.after.objects[0].shape == [200_000, 200_008]
    assert "±" in window.view.headline.text() and "from sampled windows" in window.view.caveat.text()
    qtbot.waitUntil(status.stop.isVisible, timeout=60_000)
    with settling():
        qtbot.mouseClick(status.stop, Qt.MouseButton.LeftButton)
    assert status.resume.isVisible() and not status.bar.isVisible()
    qtbot.mouseClick(status.resume, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(status.stop.isVisible, timeout=60_000)
    with settling():
        window.parameters.edited.emit("N", "512")
    assert [text.partition(",")[0] for text in said] == ["estimate"] * (len(said) - 1) + ["exact"]
    assert window.view.results.report.before.levels[0].misses == 512 * 512 * 9 // 8


def test_a_sketch_is_marked_and_the_tables_say_when_they_lag_behind_it(qtbot, window, settling):
    with settling():
        window.open(Settings("example:transpose", passes=("padding:pad=0",)))
    view, slider = window.view, window.pipeline.card("padding").controls["pad"].slider
    window.controller.sketched.connect(window.answers.forget, Qt.ConnectionType.SingleShotConnection)
    slider.setValue(8)
    qtbot.waitUntil(lambda: bool(view.below.veil.reason))
    assert view.headline.text() == "L1 misses 73,728 → 16,384 (−78%) ±?"
    assert window.status.exactness.text() == "predicted" and view.is_figure_out_of_date
    with settling():
        slider.setValue(24)
    assert view.headline.text() == "L1 misses 73,728 → 16,384 (−78%)"
    assert window.status.exactness.text() == "exact" and not view.is_figure_out_of_date
    assert not view.below.veil.reason


def test_a_short_run_is_made_exact_ahead_of_the_long_one_beside_it(qtbot, window, spec, monkeypatch):
    def present():
        return window.view.results.report.before

    monkeypatch.setattr("layoutviz.gui.shell.answers._SECOND_BUDGET", 0.02)
    code = "for j in range(N):\n for i in range(N):\n  A[i, j] = 0"
    with qtbot.waitSignal(window.controller.answered, timeout=60_000):
        window.open(str(spec({"A": ("f64", ["N", "N"])}, code, params={"N": 200_000})))
    window.parameters.edited.emit("N", "600")
    qtbot.waitUntil(lambda: not present().is_estimated, timeout=30_000)
    assert present().stores == 600**2 and window.view.results.comparison.report.before.is_estimated
    assert window.answers.is_open  # the long one is next
