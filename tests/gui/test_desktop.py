"""Editing, undoing, saving, recovering and exporting, through the real window."""

import csv
import re
import shlex
import shutil

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QRect, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage, QTextCursor
from PySide6.QtWidgets import QApplication, QFileDialog

import layoutviz
from layoutviz.cli.main import main
from layoutviz.readers.detect import path_of
from layoutviz.study.settings import Settings
from support.driving import LEFT, answering, choose, drag, press, tick

SPEC = path_of("example:transpose").read_text(encoding="utf-8")
SLOW, CURED = "L1 misses 73,728", "L1 misses 73,728 → 16,384 (−78%)"


@pytest.fixture
def saving_as(monkeypatch):
    return lambda path: monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))


def retype(qtbot, window, old, new):
    pane = window.editor.pane
    pane.moveCursor(QTextCursor.MoveOperation.Start)
    assert pane.find(old)
    qtbot.keyClicks(pane, new)


def loads(window):
    return window.view.results.report.before.loads


def test_every_change_can_be_undone_and_redone(qtbot, window, settling):
    def screen():
        shown, card = window.view.results, window.pipeline.card("padding")
        return (
            window.view.headline.text(),
            shown.settings,
            window.view.view_name,
            card.tick.isChecked(),
            window.editor.text,
        )

    with settling():
        window.open(Settings("example:transpose", passes=("padding:pad=0",)))
    press(window, "Ctrl+T")
    screens = [screen()]
    for change in (
        lambda: drag(qtbot, window.pipeline.card("padding").controls["pad"], 8),
        lambda: qtbot.keyClick(window.parameters.sliders["N"], Qt.Key.Key_Left),
        lambda: qtbot.keyClick(window.objects.sliders["B"], Qt.Key.Key_Right),
        lambda: choose(window.choices.target, "apple-m1"),
        lambda: press(window, "Ctrl+2"),
        lambda: retype(qtbot, window, "B[j, i]", "B[i, j]"),
        lambda: tick(qtbot, window.pipeline.card("padding")),
    ):
        with settling():
            change()
        screens.append(screen())
    assert screens[1][0] == CURED
    assert (screens[2][1].args, screens[3][1].place["B"] % 4096, screens[5][2]) == ({"N": 255}, 64, "arrays")
    assert window.menus.actions["Undo"].text() == "&Undo unticking padding"
    window.editor.setFocus()
    for keys, expected in (("Ctrl+Z", screens[-2::-1]), ("Ctrl+Shift+Z", screens[1:])):
        for wanted in expected:
            with settling():
                press(window, keys)
            assert screen() == wanted
    assert not window.menus.actions["Redo"].isEnabled()


def test_typing_shows_errors_at_their_line_and_saves_as_the_file_was_written(qtbot, window, settling, tmp_path):
    (path := tmp_path / "t.toml").write_bytes(("# café\n" + SPEC).replace("\n", "\r\n").encode("latin-1"))
    with settling():
        window.open(str(path))
    press(window, "Ctrl+T")
    with settling():
        retype(qtbot, window, "A[i, j]", "Q[i, j]")
    assert "t.toml:16: " in window.editor.error.text()
    assert (list(window.editor.pane.backgrounds), window.view.headline.text(), window.isWindowModified()) == (
        [15],
        SLOW,
        True,
    )
    with settling():
        retype(qtbot, window, "Q[i, j]", "A[i, j] + A[j, i]")
    assert (window.editor.error.isVisible(), loads(window)) == (False, 2 * 256 * 256)
    with settling():
        press(window, "Ctrl+S")
    assert path.read_bytes() == ("# café\n" + SPEC).replace("A[i, j]", "A[i, j] + A[j, i]").replace(
        "\n", "\r\n"
    ).encode("latin-1")
    assert not window.isWindowModified()
    with settling():
        press(window, "Ctrl+Z")
    assert window.isWindowModified()
    assert "+ A[j, i]" not in window.editor.text


def test_a_file_that_changes_reloads_but_never_over_unsaved_text(qtbot, window, settling, write, tmp_path):
    path = write("t.toml", SPEC)
    with settling():
        window.open(str(path))
    press(window, "Ctrl+T")
    with settling():
        write("new", SPEC.replace("256", "64")).replace(path)  # as editors save
    assert (loads(window), "N = 64" in window.editor.text, window.isWindowModified()) == (64 * 64, True, False)
    with settling():
        retype(qtbot, window, "64", "32")
    with settling():
        path.write_text(SPEC.replace("256", "100"))
    assert (loads(window), window.copy_notice.isVisible()) == (32 * 32, True)
    with settling():
        qtbot.mouseClick(window.copy_notice.buttons["Use the file"], LEFT)
    assert (loads(window), "N = 100" in window.editor.text) == (100 * 100, True)
    with settling():
        press(window, "Ctrl+Z")
    assert (loads(window), "N = 32" in window.editor.text) == (32 * 32, True)


def test_a_broken_file_can_be_mended_in_the_editor(qtbot, window, settling, write):
    with settling():
        window.open(str(write("t.toml", SPEC.replace("[params]", "[params"))))
    qtbot.mouseClick(window.banner.buttons["Edit it"], LEFT)
    assert "t.toml:4: invalid TOML" in window.editor.error.text()
    with settling():
        retype(qtbot, window, "[params", "[params]")
    assert window.view.headline.text() == SLOW


def test_closing_asks_and_a_project_brings_everything_back(
    qtbot, window, new_window, settling, write, saving_as, tmp_path
):
    with settling():
        window.open(Settings(str(write("t.toml", SPEC)), passes=("padding:pad=0", "gone:size=3")))
    assert "gone" in window.banner.text()
    with settling():
        drag(qtbot, window.pipeline.card("padding").controls["pad"], 8)
    with settling():
        press(window, "Ctrl+2")
    with answering("Cancel") as asked:
        assert not window.close()
    assert asked == ["Your work on t.toml is not saved."]
    saving_as(tmp_path / "study")
    with answering("Save"):
        assert window.close()

    (mailed := tmp_path / "elsewhere").mkdir()
    shutil.move(tmp_path / "study.layoutviz", mailed / "study.layoutviz")
    other, dropped = new_window(), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(mailed / "study.layoutviz")])
    with qtbot.waitSignal(other.settled, timeout=60_000):
        other.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier))
    assert (other.view.headline.text(), other.view.view_name, other.isWindowModified()) == (CURED, "arrays", False)
    assert [row.settings for row in other.controller.request.rows if row.name == "gone"] == [{"size": "3"}]
    assert other.pipeline.card("gone").tick.isChecked()
    assert [file.rpartition("/")[2] for file in other.preferences.recent] == [
        "study.layoutviz",
        "study.layoutviz",
        "t.toml",
    ]


def test_work_is_recovered_after_a_crash(qtbot, window, new_window, settling, write):
    with settling():
        window.open(str(path := write("t.toml", SPEC)))
    press(window, "Ctrl+T")
    with settling():
        retype(qtbot, window, "256", "48")
    recovery = window.recovery
    qtbot.waitUntil(lambda: recovery.copy.exists() and "48" in recovery.copy.read_text())
    other = new_window()
    other.recovery.offer()
    assert not other.notice.isVisible()  # its window is alive
    shutil.copy(recovery.copy, orphan := recovery.copy.with_stem("crashed"))
    other.recovery.offer()
    with qtbot.waitSignal(other.settled, timeout=60_000):
        qtbot.mouseClick(other.notice.buttons["Recover"], LEFT)
    assert (loads(other), other.isWindowModified(), path.read_text()) == (48 * 48, True, SPEC)
    qtbot.waitUntil(lambda: other.recovery.copy.exists() and not orphan.exists())


def test_the_caches_can_be_edited_saved_and_compared_with_a_pinned_result(qtbot, window, settling, saving_as, tmp_path):
    with settling():
        window.open(Settings("example:transpose", passes=("padding:pad=8",)))
    press(window, "Ctrl+P")
    press(window, "Ctrl+K")
    size = window.caches.rows[0].size
    size.selectAll()
    qtbot.keyClicks(size, "1000\r")
    assert "not a whole number of sets" in window.caches.message.text()
    with settling():
        size.selectAll()
        qtbot.keyClicks(size, "8K\r")
    with settling():
        qtbot.mouseClick(window.caches.buttons["Remove the last"], LEFT)
    expected = (
        layoutviz.load("example:transpose", caches=["8K:8:64", "1M:8:64"]).add_pass("padding:pad=8").report().after
    )
    assert window.view.results.report.after.levels == expected.levels
    counts = window.view.below.counts
    assert {counts.item(row, 0).text(): counts.item(row, 2).text() for row in range(4)} == {
        "L1 pinned, no passes": "73,728",
        "L1 pinned, with passes": "16,384",
        "L1 now, no passes": "73,728",
        "L1 now, with passes": f"{expected.levels[0].misses:,}",
    }
    assert window.view.headline.text().startswith(f"L1 misses 16,384 → {expected.levels[0].misses:,}")
    window.view.top.with_passes.setChecked(False)
    assert window.view.headline.text() == "L1 misses 73,728"
    saving_as(tmp_path / "small")
    with settling():
        qtbot.mouseClick(window.caches.buttons["Save as target…"], LEFT)
    after = window.view.results.report.after
    assert (window.choices.target.currentText(), after.levels, after.cost) == (
        "small.toml",
        expected.levels,
        expected.cost,
    )


def test_exports_and_the_copied_command(qtbot, window, settling, write, saving_as, tmp_path):
    with settling():
        window.open(
            Settings(str(write("<i>.toml", SPEC)), passes=("padding:pad=8",)), "sets", {"sets_colouring": "class"}
        )
    for name, keys in (("a.svg", "Ctrl+E"), ("a.png", "Ctrl+E"), ("a.html", "Ctrl+Shift+E")):
        saving_as(tmp_path / name)
        press(window, keys)
    saving_as(tmp_path / "a.csv")
    window.menus.actions["Export figures as CSV"].trigger()
    assert "73,728 → 16,384" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert QImage(tmp_path / "a.png").width() > 1000
    assert len(list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))) > 2
    qtbot.waitUntil(lambda: not window.exports.runner.running, timeout=60_000)
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "73,728 → 16,384" in page
    assert "<i>" not in page
    assert set(re.findall(r'(?:src|href)="(.{10})', page)) == {"data:image"}

    press(window, "Ctrl+Shift+C")
    words = shlex.split(QApplication.clipboard().text())
    assert words[2:] == ["--pass", "padding:pad=8", "--view", "sets", "--level", "L1", "--colour-by", "class"]
    assert main(["render", *words[1:], "-o", str(tmp_path / "b.svg")]) == 0


def brightness(widget):
    image = (
        widget.window()
        .grab(QRect(widget.mapTo(widget.window(), QPoint()), widget.size()))
        .toImage()
        .convertToFormat(QImage.Format.Format_Grayscale8)
    )
    return np.median(np.frombuffer(image.constBits(), np.uint8))


def test_themes_presentation_and_docks_are_remembered(qtbot, window, new_window, settling):
    with settling():
        window.open("example:transpose")
    parts = window.view.figure, window.view.below.source, window.docks.controls
    assert min(map(brightness, parts)) > 200
    window.menus.actions["Dark"].trigger()
    qtbot.waitUntil(lambda: max(map(brightness, parts)) < 70)
    usual = window.view.headline.fontMetrics().height(), window.choices.target.fontMetrics().height()
    press(window, "F11")
    assert window.view.headline.fontMetrics().height() > 1.3 * usual[0]
    assert window.choices.target.fontMetrics().height() > 1.3 * usual[1]
    assert (window.isFullScreen(), window.view.below.isVisible()) == (True, False)
    press(window, "F11")
    press(window, "F9")
    press(window, "Ctrl+T")
    press(window, "Ctrl+W")
    assert (window.pages.currentWidget(), window.docks.editor.isVisible()) == (window.gallery, False)
    window.close()

    other = new_window()
    with qtbot.waitSignal(other.settled, timeout=60_000):
        other.open("example:transpose")
    assert (other.docks.controls.isVisible(), other.docks.editor.isVisible(), other.preferences.theme) == (
        False,
        True,
        "dark",
    )
