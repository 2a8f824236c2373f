"""Run by an environment's own Python, away from the checkout: is all of layoutviz installed there?"""

import os
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def check_files():
    import layoutviz_data

    site = Path(layoutviz_data.__file__).parents[1]
    assert CHECKOUT not in site.parents, "this is the checkout, not an installed copy"
    for package in (CHECKOUT / "layoutviz", *(CHECKOUT / "plugins").iterdir(), *(CHECKOUT / "resources").iterdir()):
        for file in package.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                assert (site / file.relative_to(package.parent)).is_file(), f"{file} is not installed"


def check_passes():
    import layoutviz
    from layoutviz.plugin.discovery import Registry

    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["entry-points"]["layoutviz.passes"]
    assert {plugin.name for plugin in Registry().working("pass")} == set(declared)
    assert layoutviz.load("example:transpose-c").add_pass("padding").verify().same


def check_window():
    from PySide6.QtCore import QEvent, QTimer
    from PySide6.QtWidgets import QApplication

    from layoutviz.gui.window import MainWindow

    application = QApplication([])
    window = MainWindow()
    window.settled.connect(lambda: application.exit())
    QTimer.singleShot(120_000, lambda: application.exit())
    window.show()
    window.open("lesson:conflict")
    application.exec()
    assert window.view.results, window.banner.label.text()
    window.close()
    window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["LAYOUTVIZ_HOME"] = os.getcwd()
    for check in (check_files, check_passes, check_window):
        check()
    print(f"layoutviz is whole in {sys.prefix}")
