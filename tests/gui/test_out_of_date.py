"""No view shows a stale or partial verdict as current."""

from pathlib import Path

from PySide6.QtCore import Qt

from layoutviz.study.live.wording import for_window
from layoutviz.study.settings import Settings
from support.driving import choose
from support.studies import needs_clang, spec_text

LEFT = Qt.MouseButton.LeftButton


def test_the_findings_are_the_same_at_every_level(window, settling):
    with settling():
        window.open(Settings("example:transpose-c", passes=("padding:pad=8",), target="zen4"))
    findings, verdicts = window.view.below.findings, []
    window.view.below.tabs.setCurrentWidget(findings)
    for level in ("L1", "TLB"):
        with settling():
            choose(window.choices.level, level)
        verdicts.append([findings.item(row).text() for row in range(findings.count())])
    assert verdicts[0] == verdicts[1]
    after = [text for text in verdicts[0] if text.startswith("After")]
    assert after[0].startswith("After: TLB misses rose, 32,896 → ")
    assert after[1:] == ["After: No cause stands out."]  # other work hides those misses


def test_views_are_marked_once_what_they_show_has_changed(qtbot, window, settling, write, monkeypatch):
    text = spec_text({"A": ("f64", [64, 64])}, "for i in range(N):\n A[i, 0] = 0", {"N": 32})
    path = write("kernel.toml", text)
    with settling():
        window.open(str(path))
    view, sweep = window.view, window.view.sweep
    window.view.turn_to("sweep")
    sweep.values[0].setText("8")
    with qtbot.waitSignal(sweep.runner.finished, timeout=30_000):
        qtbot.mouseClick(sweep.button, LEFT)
    with settling():
        sweep.figure.picked.emit({"N": 8})
    assert not sweep.veil.reason and not view.is_figure_out_of_date
    with settling():
        window.controller.edit_settings("the caches", caches=("1K:1:64",))
    assert sweep.veil.isVisible()
    with settling():
        window.controller.go(-1)
    assert not sweep.veil.isVisible()

    with settling():
        window.editor.edited.emit(text.replace("A[i, 0]", "A[0, i]"))
    assert sweep.veil.isVisible() and sweep.veil.reason.startswith("Out of date") and view.is_figure_out_of_date
    qtbot.mouseClick(sweep.button, LEFT)
    qtbot.mouseClick(sweep.button, LEFT)
    assert (sweep.veil.reason, sweep.message.text()) == ("", "Stopped after 0 of 1 points.")

    with settling():
        window.editor.edited.emit(text.replace("A[i, 0]", "A[i"))
    assert "before the error" in view.veil.reason and window.status.exactness.text() == "out of date"
    assert window.choices.target.currentData() == "zen4"
    with settling():
        window.controller.go(-1)
    assert (view.veil.reason, window.status.exactness.text()) == ("", "exact")

    monkeypatch.setattr("layoutviz.gui.shell.answers._OVERDUE_SECONDS", 0)
    meanwhile = []
    window.answers.overdue.connect(lambda: meanwhile.append((view.veil.isVisible(), window.status.exactness.text())))
    with settling():
        window.parameters.edited.emit("N", "60")
    assert meanwhile == [(True, "out of date")] and not view.veil.isVisible()

    with settling():
        window.view.turn_to("bytes")
    with settling():
        window.parameters.edited.emit("N", "24")
    with settling():
        window.view.turn_to("sets")  # it was behind, and still shows the earlier size
        assert view.is_figure_out_of_date
    assert not view.is_figure_out_of_date


@needs_clang
def test_loops_that_never_ran_get_no_verdict(window, settling):
    with settling():
        window.open(Settings(str(Path(__file__).parents[1] / "cases" / "other_file.c"), args={"n": 512}))
    view, message = window.view, for_window(window.view.results.report.idle_loops.message).replace("`", "")
    assert (view.headline.text(), view.cause.text()) == ("The loops did not run", message)
    assert "File > Capture a run" in message
    assert [view.below.findings.item(row).text() for row in range(view.below.findings.count())] == [message]
