"""From opening a C file to the cured file on the disk, and back."""

import subprocess

from PySide6.QtWidgets import QApplication, QFileDialog

from support.driving import LEFT, press
from support.studies import needs_clang

HEADER = """\
// All of a column falls into one set of L1.
static int grid[64][1024];
"""
SOURCE = """\
#include "grid.h"
void fill(void) { for (int i = 0; i < 64; i++) grid[i][3] = i * i; }
int peek(void) {
    int sum = 0;
    for (int i = 0; i < 20000; i++)
        sum ^= grid[i % 64][3] * i;
    return sum;
}
"""


@needs_clang
def test_a_few_clicks_lead_from_a_slow_file_to_the_patched_one_and_its_measured_gain(
    qtbot, window, settling, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    path, header = tmp_path / "src" / "columns.c", tmp_path / "include" / "grid.h"
    for file, text in ((path, SOURCE), (header, HEADER)):
        file.parent.mkdir()
        file.write_text(text)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
    window.preferences.shows_advice = True  # as for a new user
    view, advice = window.view, window.advice
    with settling():
        window.menus.actions["Open"].trigger()
    with qtbot.waitSignal(advice.runner.finished, timeout=60_000):
        qtbot.mouseClick(window.banner.buttons["Add include"], LEFT)
    assert view.results.report.function == "peek" and view.below.front == "source"
    assert view.below.source.gutter.numbers.index(6) in view.below.source.rows_in_sight
    assert len(view.figures) == 1 and "grid" in view.cause.text()
    misses, card = view.results.report.before.levels[0].misses, advice.cards[0]
    assert "Predicted" in card.gain.text() and card.diff.toPlainText().startswith("@ grid.h, line 2\n-static int")

    qtbot.mouseClick(card.buttons["Copy"], LEFT)
    subprocess.run(["patch", "-p1", "-o", "expected.h"], input=QApplication.clipboard().text(), text=True, check=True)
    cured = (tmp_path / "expected.h").read_text()

    window.files.watcher.timer.stop()  # as if the click came before the next look at the disk
    header.write_text(HEADER + "// edited\n")
    qtbot.mouseClick(card.buttons["Apply"], LEFT)
    assert "grid.h: it has changed meanwhile" in window.banner.text()
    assert header.read_text() == HEADER + "// edited\n"

    header.write_text(HEADER)
    window.docks.advice.close()  # so that the cured file is not advised on
    with settling():
        card.buttons["Apply"].click()
    assert header.read_text() == cured != HEADER and not window.isWindowModified()
    now = view.results.report.before.levels[0].misses
    assert now < misses / 4 and view.headline.text().startswith(f"L1 misses {misses:,} → {now:,}")
    assert len(view.figures) == 2

    (applied,) = advice.applied_cards
    assert applied.title.text().startswith("✓ Applied") and not advice.cards
    with qtbot.waitSignal(applied.runner.finished, timeout=60_000):
        applied.buttons["Measure"].click()
    assert applied.gain.text().startswith("Measured") and "results are the same" in applied.measuring.text()

    with settling():
        applied.buttons["Undo"].click()
    assert (header.read_text(), advice.applied_cards, len(view.figures)) == (HEADER, [], 1)
    assert view.headline.text() == f"L1 misses {misses:,}"
    with settling():
        press(window, "Ctrl+Shift+Z")
    assert header.read_text() == cured and len(advice.applied_cards) == 1

    with settling():
        header.write_text(HEADER)  # as `git checkout` would
        window.files.reload()
    assert not advice.applied_cards

    with settling():
        window.flags.edited.emit(["-O3", *window.controller.request.settings.compiler_flags])
    own_flags = view.results.settings.compiler_flags
    with settling():
        advice.previewed.emit(["padding"])
        window.caches.edited.emit(("4K:4:64",))
    assert "-O1" in view.results.settings.compiler_flags
    assert "-O1" not in window.preferences.remembered(str(path)).compiler_flags
    with settling():
        window.pipeline.card("padding").tick.click()
    assert (view.results.settings.compiler_flags, view.results.settings.caches) == (own_flags, ("4K:4:64",))

    with settling():
        window.menus.actions["Reset arguments and addresses"].trigger()
    assert view.results.report.function == "peek"
    with settling():
        window.editor.edited.emit(SOURCE.replace("peek", "look"))  # the user never chose it by its name
    assert (view.results.report.function, window.banner.text()) == ("look", "")
