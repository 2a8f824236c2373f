"""Makes the manual's pictures from the real window; with --every-view FOLDER, one of each view to look through."""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from layoutviz.gui.window import MainWindow
from layoutviz.study.settings import Settings

KERNELS = Path(__file__).parents[1] / "benchmarks" / "kernels" / "advice" / "seen"
PADDED = Settings("example:transpose", passes=("padding:pad=8",))
MANUAL = {
    "transpose": (Settings("example:transpose", passes=("padding",)), "sets"),
    "merge-groups": (Settings("example:unrolled", passes=("load-merging",)), "merge-groups"),
    "banks": (Settings("example:gpu-transpose", passes=("padding:pad=0,pad.tile=1",)), "banks"),
    "addresses": (Settings("example:transpose", passes=("padding:pad=8", "gep-lowering")), "graph"),
    "arrays": (PADDED, "arrays"),
    "bytes": (Settings("example:particles"), "bytes"),
    "sharing": (Settings("example:counters"), "sharing"),
    "step": (Settings("lesson:conflict"), "step"),
    "advice": (Settings(str(KERNELS / "transpose_square.c"), function="transpose"), "advice"),
    "sweep": (Settings("example:transpose", passes=("padding:pad=0",)), "sweep"),
}
IMAGES = Path(__file__).with_name("images")


def wait_for(signal):
    loop = QEventLoop()
    signal.connect(loop.quit)
    loop.exec()
    signal.disconnect(loop.quit)


def pause(milliseconds):
    timer = QTimer(singleShot=True)
    timer.start(milliseconds)
    wait_for(timer.timeout)


def save(window, path):
    while window.answers.is_open or any(view.runner.running for view in (window.view.sweep, *window.view.followers)):
        pause(50)
    pause(250)
    window.grab().save(str(path))


def tour_settings(scratch):
    sources, capture = sorted(IMAGES.with_name("tour").glob("*.c")), scratch / "centre.capture"
    command = [sys.executable, "-m", "layoutviz", "capture", *sources, "-O2", "--function", "centre", "-o", capture]
    subprocess.run([*command, "--", "1024", "512"], check=True)
    return Settings(str(capture), passes=("padding:pad=1",))


def for_the_manual(window, scratch):
    window.resize(1366, 768)
    save(window, IMAGES / "gallery.png")
    for name, (settings, view) in (MANUAL | {"tour": (tour_settings(scratch), "sets")}).items():
        window.open(settings, view, {"step": 40} if view == "step" else None)
        wait_for(window.settled)
        if view == "sweep":
            window.view.sweep.button.click()
        save(window, IMAGES / f"{name}.png")


def of_every_view(window, folder, scratch):
    trace = scratch / "transpose.trace"
    with trace.open("w") as file:
        subprocess.run([sys.executable, "-m", "layoutviz", "trace", "example:transpose"], stdout=file, check=True)
    inputs = {
        "cpu": Settings("example:transpose-c", passes=("padding:pad=8", "load-merging", "lsr")),
        "gpu": MANUAL["banks"][0],
        "trace": Settings(str(trace)),
    }
    tabs = window.view.pictures
    for kind, settings in inputs.items():
        window.open(settings)
        wait_for(window.settled)
        for index in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(index)
            for theme, size in product(("light", "dark"), ((1366, 768), (1920, 1080))):
                window.docks.choose_theme(theme)
                window.resize(*size)
                save(window, folder / f"{kind}-{theme}-{size[0]}-{window.view.view_name}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every-view", type=Path, metavar="FOLDER")
    folder = parser.parse_args().every_view
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LAYOUTVIZ_HOME"] = scratch  # so that nobody's own settings show
        application = QApplication([])
        application.setStyle("Fusion")
        window = MainWindow()
        window.show()
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            of_every_view(window, folder, Path(scratch))
        else:
            for_the_manual(window, Path(scratch))
        window.controller.close()  # nothing here is worth the question about unsaved work
        window.close()


if __name__ == "__main__":
    main()
