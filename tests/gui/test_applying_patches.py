"""From opening a C file to the cured file on the disk, and back."""

import subprocess

from PySide6.QtWidgets import QApplication

from layoutviz.study.settings import Settings
from support.driving import LEFT, press
from support.studies import needs_clang

SOURCE = """\
// Sums one column, whose elements all fall into one set of L1.
static int grid[64][1024];
void fill(int row, int column, int value) { grid[row][column] = value; }
int peek(void) {
    int sum = 0;
    for (int i = 0; i < 20000; i++)
        sum ^= grid[i % 64][3] * i;
    return sum;
}
"""


@needs_clang
def test_a_c_file_is_measured_cured_on_the_disk_and_restored(qtbot, window, settling, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path, advice = write("columns.c", SOURCE), window.view.advice
    with settling():
        window.open(Settings(str(path), function="peek"))
    misses = window.view.results.report.before.levels[0].misses
    answers = []
    advice.runner.answered.connect(answers.append)
    with qtbot.waitSignal(advice.runner.finished, timeout=60_000):
        window.view.pictures.setCurrentWidget(advice)
    assert "predicted" in advice.cards[0].title.text() and "measured" not in advice.cards[0].title.text()
    with qtbot.waitSignal(advice.runner.finished, timeout=60_000):
        qtbot.mouseClick(advice.measure_button, LEFT)
    assert "Ranked by the clock" in advice.status.text()
    assert all("measured" in card.title.text() for card in advice.cards)
    advice.runner.answered.emit(answers[0])  # the model's ranking, which no busy machine can change
    card = advice.cards[0]
    assert "+++ b/columns.c" in card.diff.toPlainText()

    qtbot.mouseClick(card.buttons["Copy"], LEFT)
    subprocess.run(["patch", "-p1", "-o", "expected.c"], input=QApplication.clipboard().text(), text=True, check=True)
    cured = (tmp_path / "expected.c").read_text()

    window.files.watcher.timer.stop()  # as if the click came before the next look at the disk
    path.write_text(SOURCE + "// edited\n")
    qtbot.mouseClick(card.buttons["Apply"], LEFT)
    assert "columns.c: it has changed meanwhile" in window.banner.text()
    assert path.read_text() == SOURCE + "// edited\n"

    path.write_text(SOURCE)
    window.view.turn_to("sets")  # so that the cured file is not advised on
    with settling():
        card.buttons["Apply"].click()
    assert path.read_text() == cured == window.controller.document.text != SOURCE
    assert not window.isWindowModified()
    now = window.view.results.report.after.levels[0].misses
    assert now < misses / 4
    table = window.pinned.table
    assert table.horizontalHeaderItem(1).text() == "before"
    assert [table.item(1, column).text() for column in range(3)] == ["L1 misses", f"{misses:,}", f"{now:,}"]

    with settling():
        qtbot.mouseClick(window.patch_notice.buttons["Undo"], LEFT)
    assert path.read_text() == SOURCE
    assert window.view.results.report.after.levels[0].misses == misses
    with settling():
        press(window, "Ctrl+Shift+Z")
    assert path.read_text() == cured
