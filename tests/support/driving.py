"""Works the real window as a user does."""

from contextlib import contextmanager

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QStyle

from layoutviz.gui.views.pictures import PICTURES

LEFT = Qt.MouseButton.LeftButton


def drag(qtbot, control, value):
    """Takes the slider's handle with the mouse, and moves it until it shows `value`."""
    slider = control.slider
    length = slider.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength)
    x = length // 2 + QStyle.sliderPositionFromValue(0, slider.maximum(), slider.value(), slider.width() - length)
    y, step = slider.height() // 2, 1 if value > control.box.value() else -1
    qtbot.mousePress(slider, LEFT, pos=QPoint(x, y))
    while control.box.value() != value and 0 <= x < slider.width():
        x += step
        qtbot.mouseMove(slider, QPoint(x, y))
    qtbot.mouseRelease(slider, LEFT, pos=QPoint(x, y))


def tick(qtbot, card):
    qtbot.mouseClick(card.tick, LEFT, pos=QPoint(8, card.tick.height() // 2))


def add_pass(window, name):
    menu = window.pipeline.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.data() == name).trigger()


def click_view(view, name):
    """Clicks on the view's group, and then on its tab."""
    tabs = view.pictures
    QTest.mouseClick(tabs.group_buttons[PICTURES[name].group], LEFT)
    QTest.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(tabs.indexOf(view.pairs[name])).center())
    assert view.view_name == name


def gallery_card(gallery, name):
    return next(card for card in gallery.cards if card.name == name)


def choose(box, data):
    box.setCurrentIndex(box.findData(data))
    box.activated.emit(box.currentIndex())


def press(window, keys):
    """A shortcut, through whichever widget has the focus."""
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(keys))


@contextmanager
def answering(*names):
    """Answers each question that comes up, with the first of the named buttons that it has."""
    asked = []

    def click():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            asked.append(box.text())
            buttons = (box.button(getattr(QMessageBox.StandardButton, name)) for name in names)
            QTest.mouseClick(next(filter(None, buttons)), LEFT)

    timer = QTimer(interval=5)
    timer.timeout.connect(click)
    timer.start()
    yield asked
    timer.stop()
