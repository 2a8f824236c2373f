"""Seeded random actions end with no exception, no stale picture and flat memory. `make soak` makes 2,000 of them."""

import gc
import os
import random
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDockWidget,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)

from layoutviz.readers.detect import path_of
from layoutviz.study.session import Session
from layoutviz.study.teaching.lessons import lessons
from support.driving import LEFT, answering

ACTIONS, SEED = int(os.environ.get("SOAK_ACTIONS", 120)), int(os.environ.get("SOAK_SEED", 0))
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ("Left", "Right", "Up", "Down", "Home", "PageUp", "PageDown", "Plus", "Minus", "Space", "Escape")
]
TEXTS = ["7", "32", "64", "100", "0", "-3", "", "x", "0x10000040", "2,2", "1K", "<b>"]
LEAVING = ("Quit", "Keys", "About", "Capture a run")


class Monkey:
    def __init__(self, window, files):
        self.window, self.files, self.rng = window, files, random.Random(SEED)

    def any(self, kind):
        usable = [widget for widget in self.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()]
        return self.rng.choice(usable) if usable else None

    def point(self, widget):
        return QPoint(self.rng.randrange(max(widget.width(), 1)), self.rng.randrange(max(widget.height(), 1)))

    def open(self):
        self.window.files.open(self.rng.choice(self.files))

    def menu(self):
        actions = [
            action
            for name, action in self.window.menus.actions.items()
            if action.isEnabled() and action.isVisible() and name not in LEAVING
        ]
        self.rng.choice(actions).trigger()

    def history(self):
        self.window.menus.actions[self.rng.choice(["Undo", "Undo", "Redo"])].trigger()

    def button(self):
        if (button := self.any(QAbstractButton)) and not isinstance(button.parent(), QDockWidget):
            QTest.mouseClick(button, LEFT, pos=QPoint(6, button.height() // 2))

    def tab(self):
        if bar := self.any(QTabBar):
            QTest.mouseClick(bar, LEFT, pos=self.point(bar))

    def choose(self):
        if box := self.any(QComboBox):
            QTest.keyClick(box, self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down]))

    def slide(self):
        if control := self.any(self.rng.choice([QAbstractSlider, QAbstractSpinBox])):
            for _ in range(self.rng.randint(1, 3)):
                QTest.keyClick(control, self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageDown]))

    def enter(self):
        if field := self.any(QLineEdit):
            field.selectAll()
            QTest.keyClicks(field, self.rng.choice(TEXTS) + "\r")

    def type(self):
        if self.window.editor.isVisible():
            QTest.mouseClick(self.window.editor.pane.viewport(), LEFT, pos=self.point(self.window.editor.pane))
            QTest.keyClicks(self.window.editor.pane, self.rng.choice([" ", " ", " # x", "1", "]"]))

    def row(self):
        if rows := self.any(self.rng.choice([QAbstractItemView, QPlainTextEdit])):
            QTest.mouseClick(rows.viewport(), LEFT, pos=self.point(rows.viewport()))

    def picture(self):
        if not (figure := self.window.view.figure).isVisible():
            return
        area, plain = figure.viewport(), Qt.KeyboardModifier.NoModifier
        start, kind = self.point(area), self.rng.randrange(5)
        QTest.mouseMove(area, start)
        if kind == 0:
            turn = QPoint(0, self.rng.choice([-360, 120, 600]))
            wheel = QWheelEvent(
                QPointF(start),
                area.mapToGlobal(QPointF(start)),
                QPoint(),
                turn,
                Qt.MouseButton.NoButton,
                plain,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
            QApplication.sendEvent(area, wheel)
        elif kind == 1:
            QTest.mousePress(area, LEFT, pos=start)
            QTest.mouseMove(area, end := self.point(area))
            QTest.mouseRelease(area, LEFT, pos=end)
        elif kind == 2:
            QTest.keyClick(figure, self.rng.choice(KEYS))
        else:
            (QTest.mouseClick if kind == 3 else QTest.mouseDClick)(area, LEFT, pos=start)

    def resize(self):
        self.window.resize(self.rng.randint(900, 1900), self.rng.randint(600, 1080))

    def act(self):
        weights = {
            self.open: 3, self.menu: 10, self.history: 6, self.button: 10, self.tab: 10, self.choose: 10, self.slide: 12,
            self.enter: 4, self.type: 3, self.row: 6, self.picture: 20, self.resize: 1,
        }  # fmt: skip
        self.rng.choices(list(weights), list(weights.values()))[0]()
        QTest.qWait(self.rng.choice([0, 0, 5, 40, 120]))


def megabytes(process):
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def check_screen(qtbot, window, filled):
    """Against the same request, answered afresh with nothing remembered."""
    window.editor.flush()
    qtbot.wait(400)  # a wheel or a reload acts after a pause
    window.answers.resume()
    qtbot.waitUntil(lambda: not window.answers.is_open, timeout=120_000)
    assert "layoutviz itself" not in window.banner.text() + window.editor.error.text()
    if window.controller.request is None:
        assert window.pages.currentWidget() is window.gallery
        return
    assert window.controller.request.picture is window.view.picture_source
    fresh = window.controller.request.run(Session())
    assert window.view.isEnabled() == bool(fresh.results), fresh.error
    if fresh.results:
        shown = window.view.results
        assert (shown.settings, shown.scene.source, shown.scene.level) == (
            fresh.results.settings,
            fresh.results.scene.source,
            fresh.results.scene.level,
        )
        assert (shown.report.before.levels, shown.report.after.levels) == (
            fresh.results.report.before.levels,
            fresh.results.report.after.levels,
        )
        assert filled[window.view.page].data is shown.scene.data
        assert window.controller.request.rows == tuple(form.row for form in fresh.forms)
        cards = [(card.name, card.tick.isChecked()) for card in window.pipeline.cards]
        assert cards == [(form.row.name, form.row.enabled) for form in fresh.forms]
    assert not window.editor.isVisible() or window.editor.text == (window.controller.document.text or "")


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="it reads its memory from /proc")
def test_soak(qtbot, window, write, tmp_path, monkeypatch):
    spec_file = write("own.toml", path_of("example:transpose").read_text().replace("256", "64"))
    trace = write("t.trace", "".join(f" {'LS'[n % 3 == 0]} {4096 + n * 520 % 70000:x},8\n" for n in range(3000)))
    names = "transpose", "transpose-c", "streams", "unrolled", "particles", "gpu-strided"
    files = [
        *(f"example:{name}" for name in names),
        *(lesson.name for lesson in lessons()[::5]),
        str(spec_file),
        str(spec_file),
        str(trace),
        str(write("bad.ll", "define")),
    ]
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "saved"), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "saved.layoutviz"), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(tmp_path / "saved.layoutviz")], ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    filled = {}
    for page in window.view.pages.values():
        page.fill = lambda scene, page=page, fill=page.fill: (filled.update({page: scene}), fill(scene))
    window.preferences.shows_advice = ACTIONS >= 1000  # the short soak has no time for the searches
    monkey, sizes = Monkey(window, files), []
    with answering("Discard", "Yes"):  # to unsaved work, and to replacing an earlier export
        window.open(files[0])
        for number in range(1, ACTIONS + 1):
            monkey.act()
            if number % 20 == 0:
                check_screen(qtbot, window, filled)
            if number % (ACTIONS // 4) == 0:
                gc.collect()
                sizes.append(
                    (megabytes("self"), megabytes(window.answers.worker._process.pid), len(QApplication.allWidgets()))
                )
    print(
        "\nMB of the window, MB of its worker, and widgets, after each quarter:",
        [tuple(map(round, quarter)) for quarter in sizes],
    )
    if ACTIONS >= 1000:  # by half way every view has been built
        assert all(last < 1.15 * half + 40 for half, last in zip(sizes[1], sizes[3], strict=True))
