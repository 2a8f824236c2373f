"""The window shows one picture until there is something to compare, and keeps everything in its place."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QTabWidget

import layoutviz
from layoutviz.gui.views.pictures import PICTURES
from support.driving import LEFT, add_pass, choose, press
from support.studies import spec_text

COLUMN = spec_text({"A": ("f64", ["N", "N"])}, "for j in range(8):\n for i in range(N):\n  A[i, j] = 0", {"N": 512})
ROW = COLUMN.replace("A[i, j]", "A[j, i]")


def misses(file, **settings):
    return layoutviz.load(file, **settings).report().before.levels[0].misses


def test_after_appears_with_an_argument_a_target_an_edit_or_another_file(qtbot, window, settling, write):
    path, view = write("own.toml", COLUMN), window.view

    def shown():
        return view.headline.text().partition(" (")[0], view.top.differences.text(), len(view.figures)

    first, odd, on_m1 = misses(path), misses(path, args={"N": 513}), misses(path, args={"N": 513}, target="apple-m1")
    with settling():
        window.open(str(path), viewpoint={"level": "L1"}, view="sets")
    assert shown() == (f"L1 misses {first:,}", "", 1)
    with settling():
        window.parameters.edited.emit("N", "513")
    assert shown() == (f"L1 misses {first:,} → {odd:,}", "N = 512 → N = 513", 2)
    with settling():
        add_pass(window, "padding")
        window.pipeline.card("padding").remove.click()
        press(window, "F5")
    assert shown()[1:] == ("N = 512 → N = 513", 2)
    with settling():
        choose(window.choices.target, "apple-m1")
    assert shown() == (f"L1 misses {odd:,} → {on_m1:,}", "on zen4 → on apple-m1", 2)

    with settling():
        path.write_text(ROW)  # as another editor would
    by_rows = misses(path, args={"N": 513}, target="apple-m1")
    assert shown() == (f"L1 misses {on_m1:,} → {by_rows:,}", "original → changed", 2)
    with settling():
        view.turn_to("arrays")  # a new picture of a text that is no longer on the disk
    assert len(view.figures) == 2 and view.results.comparison.scene.source is view.picture_source
    with settling():
        qtbot.mouseClick(view.top.stop_comparing, LEFT)
    assert shown() == (f"L1 misses {by_rows:,}", "", 1)

    other = write("other.toml", COLUMN)
    with settling():
        press(window, "Ctrl+P")
        window.open(str(other), viewpoint={"level": "L1"})
    figure, differences, count = shown()
    assert figure == f"L1 misses {by_rows:,} → {misses(other, target='apple-m1'):,}" and count == 2
    assert differences.startswith("own.toml → other.toml")


def area_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def hidden_tabs(tabs):
    bar = tabs.tabBar()
    shown = filter(bar.isTabVisible, range(bar.count()))
    return [bar.tabText(index) for index in shown if not bar.rect().contains(bar.tabRect(index))]


def test_every_tab_is_in_sight_beside_the_editor_and_nothing_moves(qtbot, window, settling):
    view = window.view
    with settling():
        window.open("example:counters")  # whose threads give it the most tabs
    press(window, "Ctrl+T")
    with settling():
        for group in ("Code", "Experiments", "Caches"):
            qtbot.mouseClick(view.pictures.group_buttons[group], LEFT)
            qtbot.wait(20)
            assert [hidden_tabs(tabs) for tabs in view.findChildren(QTabWidget) if tabs.isVisible()] == [[], []]
    assert window.size().toTuple() == (1366, 768)
    assert {picture.group for picture in PICTURES.values()} <= view.pictures.group_buttons.keys()

    parts = view.pictures, view.below, window.pipeline.add_button, window.editor
    places = list(map(area_of, parts))
    window.files.said.emit("Saved")
    with settling():
        window.threads.edited.emit("threads", "2")
    window.threads.edited.emit("threads", "many")
    qtbot.wait(20)
    assert window.banner.isVisible() and not window.statusBar().currentMessage()
    assert list(map(area_of, parts)) == places

    view._splitter.moveSplitter(0, 1)
    assert view.figure.height() >= 200


def test_a_lesson_hides_its_figures_then_sets_a_try_beside_its_opening_state(qtbot, window, settling):
    view, lesson = window.view, window.lesson
    window.preferences.shows_advice = True
    with settling():
        window.open("lesson:strides")
    press(window, "Ctrl+T")
    qtbot.wait(20)
    assert min(window.editor.height(), lesson.height()) > 280
    window.docks.editor.close()
    assert "4,096" not in view.headline.text() + view.cause.text() and not view.below.source.gutter.columns
    assert [view.below.tabs.isTabEnabled(index) for index in range(3)] == [True, False, False]
    assert not window.advice.isVisible() and not window.menus.actions["Try this"].isEnabled()

    lesson.prediction.answered.emit("They all go")
    assert view.headline.text() == "L1 misses 4,096" and view.below.tabs.isTabEnabled(2)
    with settling():
        lesson.try_buttons[0].click()
    assert view.headline.text().startswith("L1 misses 4,096 → 256") and len(view.figures) == 2

    press(window, "F11")
    assert not view.below.isVisible()
    lesson.points_to = "source"
    lesson.pointed.emit("source")
    assert view.below.source.isVisible()
