"""Starts and ends the application."""

from __future__ import annotations

import signal

from layoutviz.plugin.options import parse_pass_text
from layoutviz.study.settings import Settings
from layoutviz.study.snapshot import QUICK_BUDGET, Request, Snapshot
from layoutviz.study.worker import Worker


def run(settings: Settings) -> int:
    for text in settings.passes:
        parse_pass_text(text)
    worker: Worker[Snapshot] = Worker()  # it loads its libraries while this process loads Qt
    if settings.file:  # and reads the file; the window's own request then finds most of its work done
        worker.submit(Request(settings, budget=QUICK_BUDGET))
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from layoutviz.gui.window import MainWindow

    application = QApplication(["layoutviz"])
    application.setStyle("Fusion")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow it; the worker ends with its parent
    window = MainWindow(worker)
    if settings.file:
        window.open(settings)
    window.show()
    status = application.exec()
    # Widgets that outlive the application die in any order, which can crash at exit.
    window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return status
