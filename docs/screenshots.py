"""Makes the pictures in the manual from the real window."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from layoutviz.gui.window import MainWindow

PICTURES = {"transpose": "example:transpose", "merge-groups": "example:unrolled"}


def wait_for(signal):
    loop = QEventLoop()
    signal.connect(loop.quit)
    loop.exec()


def main():
    application = QApplication([])
    application.setStyle("Fusion")
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    for name, file in PICTURES.items():
        window.open(file)
        wait_for(window.settled)
        layout_done = QTimer(singleShot=True)
        layout_done.start(300)
        wait_for(layout_done.timeout)
        window.grab().save(str(Path(__file__).with_name("images") / f"{name}.png"))
    window.close()


if __name__ == "__main__":
    main()
