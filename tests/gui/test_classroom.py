"""The start page and the lesson panel, by clicks and keys."""

import multiprocessing
from dataclasses import fields

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment

from layoutviz.gui.shell.gallery import Gallery, thumbnail_path
from layoutviz.gui.shell.lesson_panel import LessonPanel
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.study.teaching import lessons as loader
from layoutviz.study.teaching.lessons import VIEWS, ViewpointTable, bundled_lessons, read_lesson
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


def test_a_lesson_from_the_gallery_to_its_answer(qtbot, window, settling):
    def misses_after(button):
        with settling():
            qtbot.mouseClick(button, LEFT)
        return window.view.results.report.after.levels[0].misses

    panel, course = window.lesson, bundled_lessons()
    number = course.index(read_lesson("lesson:one-field"))
    assert misses_after(window.gallery.lessons.cards[number]) == 4096 * 40 // 64
    assert window.view.page is window.view.pages["bytes"] and panel.isVisible()
    assert not panel.answer.isVisible() and not panel.source.isVisible() and not panel.verdict.isVisible()
    assert [misses_after(button) for button in (*panel.try_buttons, panel.restart)] == [
        4096 * n // 64 for n in (24, 4, 40)
    ]
    qtbot.keyClick(panel.reveal, Key.Key_Space)
    assert panel.answer.isVisible() and "That makes 2,560 misses" in read(panel.answer)

    for button, at in ((panel.next, number + 1), (panel.previous, number)):
        misses_after(button)
        assert panel.lesson == course[at] and not panel.answer.isVisible()
        assert panel.place.text() == f"Lesson {at + 1} of {len(course)}"
        assert window.view.results.settings.passes == course[at].settings.passes


def test_a_teachers_lesson_stays_text_and_is_checked(qtbot, shown, write):
    panel = shown(LessonPanel(), 300, 700)
    for loads, verdict in ((13, "mine.lesson.toml:4: the lesson says 13, but before.loads is 12"), (12, "checked")):
        with qtbot.waitSignal(panel.runner.answered, timeout=60_000):
            panel.show_lesson(read_lesson(write("mine.lesson.toml", OWN % loads)))
        assert verdict in panel.verdict.text() and panel.verdict.isVisible()
    assert (panel.title.textFormat(), panel.title.text()) == (Qt.TextFormat.PlainText, "<b>Mine</b> & yours")
    assert read(panel.question) == "Is <i>this</i> a<b text?"
    panel.show_lesson(panel.lesson)  # closing must end the check that this starts
