"""The start page and the lesson panel, by clicks and keys."""

import multiprocessing
from dataclasses import fields

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QFileDialog

from layoutviz.gui.shell.gallery import Gallery, thumbnail_path
from layoutviz.gui.shell.lesson_panel import LessonPanel
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.study.teaching import lessons as loader
from layoutviz.study.teaching.lesson_tables import VIEWS, ViewpointTable
from layoutviz.study.teaching.lessons import bundled_lessons, read_lesson
from layoutviz.study.views.viewpoint import Viewpoint
from support.driving import gallery_card

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
OWN = """
title = "<b>Mine</b> & yours"
question = "Is <i>this</i> `a<b` text?"
answer = "{%d = before.loads}"
spec = "[arrays]\\na = { type = 'f32', shape = [12] }"
"""


@pytest.fixture
def shown(qapp, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(loader, "user_folder", lambda: tmp_path)
    widgets = []

    def show(widget, width, height):
        widgets.append(widget)
        widget.resize(width, height)
        with qtbot.waitActive(widget):
            widget.show()
            widget.activateWindow()
        return widget

    yield show
    for widget in widgets:
        widget.close()
        widget.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not multiprocessing.active_children()


def read(label):
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText()


def test_a_lesson_can_name_every_view():
    assert set(VIEWS) == set(PICTURES)
    assert set(ViewpointTable.__struct_fields__) <= {field.name for field in fields(Viewpoint)}


def test_the_gallery(qtbot, shown, write):
    write("mine.lesson.toml", OWN % 12)
    write("broken.lesson.toml", "title =")
    gallery, chosen = Gallery(), []
    gallery.chosen.connect(chosen.append)
    assert not gallery.cards
    shown(gallery, 1366, 700)
    *bundled, mine, broken = gallery.lessons.cards
    assert [card.name for card in bundled] == [lesson.name for lesson in bundled_lessons()]
    assert mine.title.endswith("<b>Mine</b> & yours")
    assert broken.summary.startswith("broken.lesson.toml:1: invalid TOML")
    thumbnails = [thumbnail_path(card.name) for card in (*gallery.examples.cards, *bundled)]
    assert sorted(thumbnails) == sorted(thumbnails[0].parent.iterdir())
    assert sum(path.stat().st_size for path in thumbnails) < 400_000

    gallery.show_recent(["/data/a&b.c", "/data/two.ll"])
    columns = []
    for width in (1366, 500):
        gallery.resize(width, 700)
        qtbot.wait(20)
        places = [card.rect().translated(card.mapTo(gallery, QPoint())) for card in gallery.cards]
        assert all(0 <= place.left() < place.right() < gallery.viewport().width() for place in places)
        assert not any(one.intersects(other) for at, one in enumerate(places) for other in places[:at])
        assert all(card.parentWidget().rect().contains(card.geometry()) for card in gallery.cards)
        columns.append(len({place.left() for place in places}))
    assert columns[0] > columns[1]

    qtbot.mouseClick(gallery_card(gallery, "example:matmul"), LEFT)
    with qtbot.waitSignal(gallery.open_asked):
        qtbot.mouseClick(gallery.open_button, LEFT)
    gallery.folder_button.setFocus()
    for key in (Key.Key_Tab, Key.Key_Return, Key.Key_Down, Key.Key_Right, Key.Key_Space, Key.Key_End, Key.Key_Left):
        qtbot.keyClick(gallery.focusWidget(), key)
    assert chosen == ["example:matmul", "/data/a&b.c", gallery.examples.cards[1].name]
    assert gallery.focusWidget() is mine and not mine.visibleRegion().isEmpty()


def test_a_lesson_from_the_gallery_to_its_answer_and_its_handout(qtbot, window, settling, tmp_path, monkeypatch):
    def misses_after(button):
        with settling():
            qtbot.mouseClick(button, LEFT)
        return window.view.results.report.after.levels[0].misses

    panel, course = window.lesson, bundled_lessons()
    export = window.menus.actions["Export the lesson's handout"]
    assert not export.isEnabled()
    number = course.index(read_lesson("lesson:one-field"))
    assert misses_after(window.gallery.lessons.cards[number]) == 4096 * 40 // 64
    assert window.view.page is window.view.pages["bytes"] and panel.isVisible()
    assert not panel.answer.isVisible() and not panel.source.isVisible() and not panel.verdict.isVisible()
    assert "2,560" not in window.view.headline.text()
    assert panel.is_concealing and not panel.try_buttons[0].isVisible() and not panel.reveal.isEnabled()
    qtbot.mouseClick(panel.prediction.choice_buttons[2], LEFT)
    assert not panel.is_concealing and panel.outcome.text() == "✗ You predicted: 50%\nThe truth: 10%"
    qtbot.waitUntil(lambda: "2,560" in window.view.headline.text())
    assert [misses_after(button) for button in (*panel.try_buttons, panel.restart)] == [
        4096 * n // 64 for n in (24, 4, 40)
    ]
    qtbot.keyClick(panel.reveal, Key.Key_Space)
    assert panel.answer.isVisible() and "That makes 2,560 misses" in read(panel.answer)

    for button, at in ((panel.next, number + 1), (panel.previous, number)):
        misses_after(button)
        assert panel.lesson == course[at] and panel.is_concealing
        assert not panel.answer.isVisible() and not panel.outcome.isVisible()
        assert panel.place.text() == f"Lesson {at + 1} of {len(course)}"
        assert window.view.results.settings.passes == course[at].settings.passes

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine"), ""))
    with qtbot.waitSignal(window.exports.runner.finished, timeout=60_000):
        export.trigger()
    assert "That makes 2,560 misses" in (tmp_path / "mine.html").read_text(encoding="utf-8")


def test_a_lesson_with_an_error_in_its_spec_opens_and_is_mended_by_saving(qtbot, window, settling, write):
    with qtbot.waitSignal(window.lesson.runner.answered, timeout=60_000):
        window.open(str(write("mine.lesson.toml", (OWN % 12).replace("f32", "f33"))))
    assert window.lesson.errors.text().startswith("mine.lesson.toml:5: ") and window.view.results is None
    with settling():
        write("mine.lesson.toml", OWN % 12)
    assert window.view.results.report.before.loads == 12 and not window.banner.text()


def heard(signal):
    sent = []
    signal.connect(lambda *values: sent.append(values[0]))
    return sent


def test_a_guess_is_typed_or_skipped_and_then_the_tries_point_to_tabs(qtbot, shown):
    panel = shown(LessonPanel(), 300, 700)
    concealing, pointed = heard(panel.concealing), heard(panel.pointed)
    panel.show_lesson(read_lesson("lesson:registers"))
    box = panel.prediction
    qtbot.keyClick(box.guess, Key.Key_Return)
    assert concealing == [True]  # an empty guess is none
    qtbot.keyClicks(box.guess, "18")
    qtbot.keyClick(box.guess, Key.Key_Return)
    assert concealing == [True, False] and panel.outcome.text() == "✓ You predicted: 18\nThe truth: 18"
    for button in (panel.try_buttons[0], panel.restart):
        qtbot.mouseClick(button, LEFT)
    assert pointed[-3:] == ["", "assembly", ""] and panel.outcome.isVisible()

    panel.show_lesson(panel.lesson)
    assert panel.is_concealing and box.guess.text() == ""
    qtbot.mouseClick(box.skip, LEFT)
    qtbot.waitUntil(panel.try_buttons[0].isVisible)
    assert concealing[-1] is False and not panel.outcome.isVisible()
    qtbot.mouseClick(panel.reveal, LEFT)
    assert panel.outcome.text() == "The truth: 18"


def test_a_teachers_lesson_stays_text_follows_its_file_and_is_checked(qtbot, shown, write):
    def save(text):
        with qtbot.waitSignal(panel.watcher.changed):
            write("mine.lesson.toml", text)

    def check():
        qtbot.waitSignal(panel.runner.answered, timeout=60_000).wait()

    panel = shown(LessonPanel(), 300, 700)
    chosen, asked = heard(panel.chosen), heard(panel.asked)
    a_try = '[[try]]\ntext = "t"\ncaches = ["%s"]'
    panel.show_lesson(read_lesson(write("mine.lesson.toml", OWN % 12 + a_try % "1K:1:32")))
    assert (panel.title.textFormat(), panel.title.text()) == (Qt.TextFormat.PlainText, "<b>Mine</b> & yours")
    assert read(panel.question) == "Is <i>this</i> a<b text?" and not panel.is_concealing
    for button in (panel.try_buttons[0], panel.reveal):
        qtbot.mouseClick(button, LEFT)

    save(OWN % 13 + 'veiw = "step"')
    check()
    assert panel.errors.text().split("\n\n")[:2] == [
        "mine.lesson.toml:4: the lesson says 13, but before.loads is 12",
        "mine.lesson.toml:6: unknown key 'veiw'; did you mean 'view'?",
    ]
    save("title =")
    assert "mine.lesson.toml:1: invalid TOML" in panel.errors.text() and read(panel.answer) == "12"

    save((OWN % 12).replace("Is <i>", "Was <i>") + a_try % "2K:1:32")
    check()
    assert "checked" in panel.verdict.text() and not panel.errors.isVisible()
    assert read(panel.question).startswith("Was") and panel.answer.isVisible()
    assert [settings.caches for settings in asked] == [("1K:1:32",), ("2K:1:32",)] and not chosen

    save((OWN % 16).replace("[12]", "[16]"))
    assert chosen == [panel.lesson.name]  # the window then opens it again
    panel.show_lesson(read_lesson(chosen[0]))  # closing must end the check that this starts
    assert panel.answer.isVisible() and read(panel.answer) == "16"
