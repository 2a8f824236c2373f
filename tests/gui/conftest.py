import multiprocessing
import threading

import pytest
from PySide6.QtCore import QEvent

from layoutviz.gui.widgets.theme import theme
from layoutviz.gui.window import MainWindow
from support.driving import answering


@pytest.fixture
def new_window(qapp):
    """At the end none may have left a widget, a thread or a process behind."""
    windows, threads, widgets = [], threading.active_count(), len(qapp.allWidgets())

    def make():
        windows.append(MainWindow())
        windows[-1].preferences.shows_advice = False  # or each test would pay for a search in the background
        windows[-1].resize(1366, 768)
        windows[-1].show()
        return windows[-1]

    yield make
    while windows:
        with answering("Discard"):
            windows[-1].close()
        windows.pop().deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    theme.apply("light")
    assert not multiprocessing.active_children()
    assert threading.active_count() <= threads
    assert len(qapp.allWidgets()) <= widgets


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture
def settling(qtbot, window):
    """`with settling():` waits until the window shows the answer to what was done inside."""
    return lambda: qtbot.waitSignal(window.settled, timeout=60_000)
