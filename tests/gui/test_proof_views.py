import multiprocessing
from dataclasses import replace

from PySide6.QtCore import Qt

from layoutviz.gui.code.assembly_view import AssemblyView
from layoutviz.gui.results.proof_view import ProofView
from layoutviz.study.settings import Settings

LEFT = Qt.MouseButton.LeftButton
PADDED = Settings("example:transpose", args={"N": 32}, passes=("padding:pad=3",))


def test_assembly_is_made_only_while_shown_and_catches_up(qtbot):
    qtbot.addWidget(view := AssemblyView())
    view.follow(replace(PADDED, target="no-such"))
    assert not view.runner.running
    with qtbot.waitSignal(view.runner.answered, timeout=60_000):
        view.show()
        view.follow(PADDED)
    qtbot.waitUntil(lambda: "$280" in view.after.toPlainText(), timeout=60_000)  # rows of 35 doubles
    assert all(line.startswith("+") for line in view.after.lines if "$280" in line)
    view.runner.stop()


def test_proof_runs_on_request_stops_and_goes_stale(qtbot):
    qtbot.addWidget(view := ProofView())
    view.show()
    view.follow(PADDED)
    assert not view.runner.running
    qtbot.mouseClick(view.measure_button, LEFT)
    qtbot.mouseClick(view.stop_button, LEFT)
    assert (view.measurement.verdict.text(), multiprocessing.active_children()) == ("Stopped.", [])
    for button in (view.verify_button, view.measure_button):
        with qtbot.waitSignal(view.runner.finished, timeout=60_000):
            qtbot.mouseClick(button, LEFT)
    assert view.verification.verdict.text().startswith("The same, bit for bit: A and B")
    assert view.figure.isVisible() and len(view.figure.dots[0].data) >= 7
    assert not view.verification.veil.isVisible()
    view.follow(replace(PADDED, passes=()))
    assert view.verification.veil.isVisible() and view.measurement.veil.isVisible()
    view.follow(PADDED)
    assert not view.measurement.veil.isVisible()
