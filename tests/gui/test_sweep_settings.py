from PySide6.QtCore import QPointF

import layoutviz
from layoutviz.study.settings import Settings
from support.driving import LEFT
from support.studies import needs_clang

SOURCE = """\
#ifndef N
#define N 40
#endif
#define ROUNDS 2
void f(volatile int *a) { for (int r = 0; r < ROUNDS; r++) for (int i = 0; i < N; i++) a[i * STEP] = 0; }
"""


@needs_clang
def test_a_macro_and_a_cache_are_swept_and_a_click_applies_both(qtbot, window, settling, write):
    source = write("k.c", SOURCE)
    with settling():
        window.open(Settings(str(source), compiler_flags=("-DSTEP=16",)))
    sweep = window.view.sweep
    window.view.turn_to("sweep")
    qtbot.waitUntil(lambda: sweep.names[0].count() > 0)

    def first_values(name, axis=0):
        sweep.names[axis].setCurrentIndex(sweep.names[axis].findText(name))
        return sweep.values[axis].text()

    assert (sweep.names[0].currentText(), sweep.values[0].text()) == ("-DSTEP", "8:24")
    with settling():
        window.controller.set_flags(["-DSTEP=32"])
    qtbot.waitUntil(lambda: sweep.values[0].text() == "24:40")
    first_values("-DROUNDS")
    qtbot.mouseClick(sweep.button, LEFT)
    assert sweep.message.text().startswith("k.c:4 defines ROUNDS itself") and not sweep.runner.running
    assert sweep.minimumSizeHint().width() <= 660 and sweep.minimumSizeHint().height() <= 330

    assert (first_values("-DN"), first_values("L1.size", 1)) == ("32:48", "4K,8K,16K,32K,64K,128K,256K")
    sweep.values[0].setText("40,50")
    sweep.values[1].setText("1K,32K")
    with qtbot.waitSignal(sweep.runner.finished, timeout=60_000):
        qtbot.mouseClick(sweep.button, LEFT)
    figure = sweep.figure
    # Each store has a line of its own, and only the larger cache keeps them for the second round.
    assert figure.image.image.tolist() == [[80, 100], [40, 50]]
    assert [list(axis) for axis in figure.ring.getData()] == [[0], [1]]
    with settling():
        point = figure.mapFromScene(figure.plot.vb.mapViewToScene(QPointF(1, 0)))
        qtbot.mouseClick(figure.viewport(), LEFT, pos=point)
    caches = ["1K:8:64", "1M:8:64", "32M:16:64"]
    expected = layoutviz.load(source, compiler_flags=["-DSTEP=32", "-DN=50"], caches=caches).report()
    assert window.view.results.report.after.levels == expected.after.levels
    qtbot.waitUntil(lambda: [list(axis) for axis in figure.ring.getData()] == [[1], [0]])
    assert not sweep.veil.reason
