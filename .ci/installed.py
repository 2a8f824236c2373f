"""Run by an environment's own Python, away from the checkout: is all of layoutviz installed there?"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
CAPTURE, STORES = "clear.capture", 321
PROGRAM = """
#include <stdlib.h>
void clear(volatile int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }
int main(int argc, char **argv) { int n = atoi(argv[1]); clear(malloc(n * sizeof(int)), n); }
"""


def check_files():
    import layoutviz_data

    site = Path(layoutviz_data.__file__).parents[1]
    assert CHECKOUT not in site.parents, "this is the checkout, not an installed copy"
    for package in (CHECKOUT / "layoutviz", *(CHECKOUT / "plugins").iterdir(), *(CHECKOUT / "resources").iterdir()):
        for file in package.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                assert (site / file.relative_to(package.parent)).is_file(), f"{file} is not installed"
    for page in (*(CHECKOUT / "docs").glob("*.md"), *(CHECKOUT / "docs/images").iterdir()):
        assert (site / "layoutviz_data/manual" / page.relative_to(CHECKOUT / "docs")).is_file(), f"{page} is missing"


def check_passes():
    import layoutviz
    from layoutviz.plugin.discovery import Registry

    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["entry-points"]["layoutviz.passes"]
    assert {plugin.name for plugin in Registry().working("pass")} == set(declared)
    assert layoutviz.load("example:transpose-c").add_pass("padding").verify().same


def check_capture():
    """Captures a call with the installed command, and leaves the capture for `check_window`."""
    Path("program.c").write_text(PROGRAM)
    command = [Path(sys.executable).with_name("layoutviz"), "capture", "program.c", "--function", "clear"]
    subprocess.run([*command, "-o", CAPTURE, "--", str(STORES)], check=True, stdout=subprocess.DEVNULL)


def check_window():
    from PySide6.QtCore import QEvent, QTimer
    from PySide6.QtWidgets import QApplication

    from layoutviz.gui.widgets.manual_window import ManualWindow
    from layoutviz.gui.window import MainWindow

    application = QApplication([])
    window = MainWindow()
    window.settled.connect(lambda: application.exit())
    QTimer.singleShot(120_000, lambda: application.exit())
    window.show()
    for name in ("lesson:conflict", CAPTURE):
        window.open(name)
        application.exec()
        assert window.view.results, window.banner.label.text()
    assert window.view.results.report.before.stores == STORES
    window.menus.actions["Glossary"].trigger()
    manual = window.findChild(ManualWindow)
    assert manual.isVisible() and "conflict-miss" in manual.page.headings, manual.message.text()
    window.close()
    window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["LAYOUTVIZ_HOME"] = os.getcwd()
    for check in (check_files, check_passes, check_capture, check_window):
        check()
    print(f"layoutviz is whole in {sys.prefix}")
