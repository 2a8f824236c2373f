import multiprocessing

import pytest
from PySide6.QtCore import QEvent

from layoutviz.gui.window import MainWindow


@pytest.fixture
def window(qapp):
    made = MainWindow()
    made.resize(1366, 768)
    made.show()
    yield made
    made.close()
    made.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not multiprocessing.active_children()
    assert not [widget for widget in qapp.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def settling(qtbot, window):
    """`with settling():` waits until the window shows the answer to what was done inside."""
    return lambda: qtbot.waitSignal(window.settled, timeout=60_000)
