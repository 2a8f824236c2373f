"""Other people's plugins in the window."""

import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import layoutviz
from layoutviz.study.settings import Settings
from support.depth import THOROUGH
from support.driving import LEFT, add_pass, choose, press, tick
from support.plugins import EXTENSIONS, MISBEHAVIOURS, RULES, STAGGER, TARGET, in_folder, misbehaving


def small(*passes):
    return Settings("example:transpose", args={"N": 8}, passes=passes)


def first_object(window):
    return window.view.results.report.after.objects[0].bytes


def managed(window):
    table = window.plugins.table
    return {
        table.item(row, 0).text(): [table.item(row, n).text() for n in range(1, 5)] for row in range(table.rowCount())
    }


# The command line's tests have every kind. The quick ones here are one for each way in which the window learns of it.
@pytest.mark.parametrize("kind", MISBEHAVIOURS if THOROUGH else ["fails to import", "raises", "hangs in C", "crashes"])
def test_a_misbehaving_plugin_is_an_error_on_its_row(kind, qtbot, new_window, home, monkeypatch):
    source, said, frame = misbehaving(kind, monkeypatch)
    in_folder(home, "bad.py", source)
    window = new_window()
    with qtbot.waitSignal(window.settled, timeout=60_000):
        window.open(small("bad", "padding:pad=1"))
    card = window.pipeline.card("bad")
    assert card.error.isVisible() and said in card.error.text()
    assert not frame or (card.traceback.isVisible() and frame in card.traceback.toPlainText())
    assert first_object(window) == 8 * 9 * 8
    with qtbot.waitSignal(window.settled, timeout=60_000):
        tick(qtbot, window.pipeline.card("padding"))
    assert first_object(window) == 8 * 8 * 8
    press(window, "Ctrl+Shift+P")
    assert (managed(window)["bad"][1], managed(window)["padding"][1]) == ("error", "ready")
    assert said in window.plugins.about.toPlainText()


def test_a_saved_file_reloads_and_keeps_its_settings(qtbot, window, settling, home):
    with settling():
        window.open(small("padding:pad=0"))
    with settling():
        file = in_folder(home, "stagger.py", STAGGER)
    card = window.pipeline.card("stagger")
    with settling():
        add_pass(window, "stagger")
    with settling():
        card.controls["lines"].box.setValue(3)
    assert first_object(window) == 512 + 3 * 64
    with settling():
        file.write_text("import os\n" + STAGGER + "        os.abort()\n")
    assert "crashed" in window.pipeline.card("stagger").error.text() and first_object(window) == 512
    with settling():
        file.write_text(STAGGER.replace("* 64", "* 128"))
    assert not window.pipeline.card("stagger").error.isVisible() and first_object(window) == 512 + 3 * 128
    assert not any(getattr(module, "__file__", None) == str(file) for module in list(sys.modules.values()))


def test_the_manager_lists_plugins_with_no_file_open(qtbot, new_window, home):
    file = in_folder(home, "mine.py", "__version__ = '2.5'\n" + STAGGER)
    window = new_window()
    with qtbot.waitSignal(window.plugins.runner.finished, timeout=60_000):
        press(window, "Ctrl+Shift+P")
    assert managed(window)["stagger"] == ["pass", "ready", "2.5", str(file)]
    assert next(iter(managed(window))) == "padding"
    with qtbot.waitSignal(window.plugins.runner.finished, timeout=60_000):
        QTest.mouseClick(window.plugins.reload_button, LEFT)
    assert managed(window)["lsr"][3] == "layoutviz"


def test_targets_findings_and_views_reach_the_window(qtbot, new_window, home):
    in_folder(home, "extensions.py", EXTENSIONS)
    in_folder(home, "chip.toml", TARGET)
    window = new_window()
    with qtbot.waitSignal(window.settled, timeout=60_000):
        window.open(small("padding:pad=8"), "details")
    with qtbot.waitSignal(window.settled, timeout=60_000):
        choose(window.choices.target, "chip")
    assert window.view.results.scene.target.title == "Their chip"
    assert window.view.results.report.before.findings[0].kind == "store-misses"
    qtbot.waitUntil(lambda: window.view.below.findings.count() > 0)
    assert "Found by the plugin store-misses" in window.view.below.findings.item(0).text()
    page = window.view.pages["details"]
    canvas = page.figure.heatmaps
    assert [heatmap.caption for heatmap in canvas.heatmaps] == ["Before", "After"]
    corner = page.figure.mapFromScene(canvas.mapToScene(canvas.areas()[0].topLeft()))
    with qtbot.waitSignal(page.figure.hovered, check_params_cb=lambda text: text == "is a store 0, line 0: 8 accesses"):
        QTest.mouseMove(page.figure.viewport(), corner + QPoint(2, 2))
    with qtbot.waitSignal(window.settled, timeout=60_000):
        page.chooser.setCurrentIndex(1)
        page.chooser.activated.emit(1)
    assert [pane.table.item(0, 1).text() for pane in page.panes] == ["512", "1,024"]
    assert window.controller.project.viewpoint["exhibit"] == "sizes: Objects"


def test_a_policy_and_a_set_index_are_chosen_stepped_through_and_reloaded(qtbot, new_window, home):
    def settling():
        return qtbot.waitSignal(window.settled, timeout=60_000)

    def pick(box, name):
        with settling():
            box.setCurrentText(name)
            box.activated.emit(box.currentIndex())

    file, window = in_folder(home, "rules.py", RULES), new_window()
    with settling():
        window.open(Settings("example:transpose", args={"N": 8}, caches=("256:2:32:srrip",)), "step")
    pick(window.caches.rows[0].policy, "mru")
    pick(window.caches.rows[0].set_index, "halved")
    expected = layoutviz.load("example:transpose", args={"N": 8}, caches="256:2:32:mru:halved").report()
    assert window.view.results.report.before.levels == expected.before.levels
    assert not window.view.pages["step"].grab().isNull()  # painting it needs each line's set, and has no plugin
    with settling():
        file.write_text(RULES.replace("return self.latest", "return 7"))
    (failure,) = [plugin.failure for plugin in window.plugins.plugins if plugin.failure]
    assert failure.plugin == "mru" and "victim returned 7" in failure.message
    pick(window.caches.rows[0].policy, "srrip")
    assert window.view.results.scene.level.description == "256:2:32:srrip:halved"
