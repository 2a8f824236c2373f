"""Makes the manual's pictures from the real window; with --every-view FOLDER, one of each view to look through."""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from layoutviz.gui.window import MainWindow
from layoutviz.study.settings import Settings
from layoutviz.study.teaching.lessons import TABS

SLOW_SOURCE = """\
#define SIDE 256

static double image[SIDE][SIDE], turned[SIDE][SIDE];

double *row_to_fill(int y) { return image[y]; }
double pixel(int y, int x) { return turned[y][x]; }

void turn(void) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            turned[x][y] = image[y][x];
}
"""
PADDED = Settings("example:transpose", passes=("padding:pad=8",))
MANUAL = {
    "transpose": (Settings("example:transpose", passes=("padding",)), "sets"),
    "merge-groups": (Settings("example:unrolled", passes=("load-merging",)), "merge-groups"),
    "banks": (Settings("example:gpu-transpose", passes=("padding:pad=0,pad.tile=1",)), "banks"),
    "addresses": (Settings("example:transpose", passes=("padding:pad=8", "gep-lowering")), "graph"),
    "arrays": (PADDED, "arrays"),
    "bytes": (Settings("example:particles", passes=("struct-layout",)), "bytes"),
    "sharing": (Settings("example:counters"), "sharing"),
    "step": (Settings("lesson:conflict"), "step"),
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
    views = window.view.sweep, *window.view.followers
    pause(100)
    while window.answers.is_open or window.advice.is_working or any(view.runner.running for view in views):
        pause(50)
    pause(250)
    window.grab().save(str(path))


def tour_settings(scratch):
    sources, capture = sorted(IMAGES.with_name("tour").glob("*.c")), scratch / "centre.capture"
    command = [sys.executable, "-m", "layoutviz", "capture", *sources, "-O2", "--function", "centre", "-o", capture]
    subprocess.run([*command, "--", "1024", "512"], check=True)
    return Settings(str(capture), passes=("padding:pad=1",))


def for_the_manual(window, scratch):
    save(window, IMAGES / "gallery.png")
    for name, (settings, view) in (MANUAL | {"tour": (tour_settings(scratch), "sets")}).items():
        window.open(settings, view, {"step": 40} if view == "step" else None)
        wait_for(window.settled)
        if view == "sweep":
            window.view.sweep.button.click()
        if view == "step":
            window.lesson.prediction.answered.emit("")  # skips it
        save(window, IMAGES / f"{name}.png")
    from_cause_to_cure(window, scratch)


def from_cause_to_cure(window, scratch):
    (source := scratch / "turn.c").write_text(SLOW_SOURCE)
    window.open(str(source), "sets")
    wait_for(window.settled)
    save(window, IMAGES / "advice.png")
    window.advice.cards[0].buttons["Apply"].click()
    save(window, IMAGES / "cured.png")  # to wait for the advice, which would disturb the timing
    window.advice.applied_cards[0].buttons["Measure"].click()
    save(window, IMAGES / "cured.png")
    window.open(Settings("example:transpose"), "sets")
    wait_for(window.settled)
    window.pipeline.card("padding").remove.click()
    wait_for(window.settled)
    window.parameters.edited.emit("N", "257")
    save(window, IMAGES / "compare.png")


def of_every_view(window, folder):
    """Each picture and each tab under it, in both themes. The pictures take turns with the tabs, to be fewer."""
    of_a_cpu = Settings("example:transpose-c", passes=("padding:pad=8", "lsr"))
    inputs = [
        (of_a_cpu, ("sets", "arrays", "evictions", "step", "graph", "details", "sweep", "proof")),
        (Settings("example:particles"), ("bytes", "merge-groups")),
        (Settings("example:counters"), ("sharing",)),
        (MANUAL["banks"][0], ("banks", "sectors", "requests")),
    ]
    tabs_below = cycle(TABS)
    for settings, views in inputs:
        window.open(settings)
        wait_for(window.settled)
        for view in views:
            window.view.turn_to(view)
            window.view.below.turn_to(next(tabs_below))
            if view == "sweep":
                window.view.sweep.button.click()
            for theme in ("light", "dark"):
                window.docks.choose_theme(theme)
                save(window, folder / f"{view}-{theme}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every-view", type=Path, metavar="FOLDER")
    folder = parser.parse_args().every_view
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LAYOUTVIZ_HOME"] = scratch  # so that nobody's own settings show
        application = QApplication([])
        application.setStyle("Fusion")
        window = MainWindow()
        window.resize(1366, 768)
        window.show()
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            of_every_view(window, folder)
        else:
            for_the_manual(window, Path(scratch))
        window.controller.close()  # nothing here is worth the question about unsaved work
        window.close()


if __name__ == "__main__":
    main()
