"""Makes the pictures in the manual from the real window."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from layoutviz.gui.window import MainWindow
from layoutviz.study.settings import Settings

PICTURES = {"transpose": "example:transpose", "merge-groups": "example:unrolled"}


def wait_for(signal):
    loop = QEventLoop()
    signal.connect(loop.quit)
    loop.exec()


def save(window, name):
    layout_done = QTimer(singleShot=True)
    layout_done.start(300)
    wait_for(layout_done.timeout)
    window.grab().save(str(Path(__file__).with_name("images") / f"{name}.png"))


def main():
    application = QApplication([])
    application.setStyle("Fusion")
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    for name, file in PICTURES.items():
        window.open(file)
        wait_for(window.settled)
        save(window, name)
    window.open(Settings("example:gpu-transpose", passes=("padding:pad=0,pad.tile=1",)))
    wait_for(window.settled)
    save(window, "banks")
    window.open(Settings("example:transpose", passes=("padding:pad=8", "gep-lowering")))
    wait_for(window.settled)
    window.view.pictures.setCurrentWidget(window.view.pages["graph"])
    wait_for(window.settled)
    save(window, "addresses")
    window.open(Settings("example:transpose", passes=("padding:pad=0",)))
    wait_for(window.settled)
    window.view.pictures.setCurrentWidget(window.view.sweep)
    window.view.sweep.button.click()
    wait_for(window.view.sweep.runner.finished)
    save(window, "sweep")
    window.close()


if __name__ == "__main__":
    main()
