"""The real window: from a slider's move to the painted picture, the GUI thread's longest stall, and start-up."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from timing import print_table, run_layoutviz, seconds

KERNELS = str(Path(__file__).with_name("kernels") / "kernels.c")
PAD, TILE = ("padding", "pad", 0), ("tile", "size", 16)  # the pass, its slider, and where that starts
CASES = {
    "transpose, N=256": ("example:transpose", None, {"N": 256}, PAD),
    "transpose, N=4096": ("example:transpose", None, {"N": 4096}, PAD),
    "matmul 1000³": (KERNELS, "matmul", {"arg0": 1000}, PAD),
    "stencil, 20 G accesses": (KERNELS, "seidel", {"arg0": 2000, "arg1": 500}, PAD),
    "gpu-transpose": ("example:gpu-transpose", None, {}, PAD),
    "tile size: transpose, N=256": ("example:transpose", None, {"N": 256}, TILE),
    "tile size: matmul 1000³": (KERNELS, "matmul", {"arg0": 1000}, TILE),
}
STEPS = 15
REST = 0.25  # between moves; long enough that the next must interrupt the exact run


def watching_paints(widget, painting):
    """Calls `painting` as each paint of the widget begins, and what that returns once it has ended."""
    from PySide6.QtCore import QEvent, QObject, QTimer

    class Watcher(QObject):
        def eventFilter(self, _, event):
            if event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, painting())
            return False

    widget.installEventFilter(Watcher(widget))


class TimedWindow:
    """A real window, with a timer that notes every stall of its thread and a record of what it last painted."""

    def __init__(self):
        from PySide6.QtCore import Qt, QTimer
        from PySide6.QtWidgets import QApplication

        from layoutviz.gui.window import MainWindow
        from layoutviz.process import tune_process

        tune_process()  # as the command does
        self.application = QApplication.instance() or QApplication([])
        self.application.setStyle("Fusion")
        self.window, self.painted, self.stalls = MainWindow(), None, []
        self.window.resize(1366, 768)
        self.window.show()
        for page in self.window.view.pages.values():
            watching_paints(page.figure.viewport(), self._painting)
        self._heart, self._beat = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer), time.perf_counter()
        self._heart.timeout.connect(self._tick)
        self._heart.start()

    def _painting(self):
        results = self.window.view.sketch or self.window.view.results
        return lambda: setattr(self, "painted", results)

    def _tick(self):
        now = time.perf_counter()
        self.stalls.append(now - self._beat)
        self._beat = now

    def until(self, is_done, limit=60):
        from PySide6.QtCore import QEventLoop

        start = time.perf_counter()
        while not is_done() and time.perf_counter() < start + limit:
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        return time.perf_counter() - start

    def slide(self, name, file, function, args, slider):
        from layoutviz.study.settings import Settings

        self.stalls, self._beat = [], time.perf_counter()
        flags = ("-DWITHOUT_MAIN",) if file == KERNELS else ()
        pass_name, option, first = slider
        self.window.open(
            Settings(file, function, args, passes=(f"{pass_name}:{option}={first}",), compiler_flags=flags)
        )
        self.until(lambda: self.painted and (self.painted.settings.file, self.painted.settings.args) == (file, args))
        self.until(lambda: False, REST)
        opening, self.stalls, times = max(self.stalls), [], []
        for value in range(first + 1, first + STEPS + 1):
            start = time.perf_counter()
            self.window.pipeline.card(pass_name).controls[option].slider.setValue(value)
            self.until(lambda value=value: self.painted.settings.passes[0].endswith(f"{option}={value}"))
            times.append(time.perf_counter() - start)
            report = self.painted.scene.report
            assert slider is TILE or report.after.objects != report.before.objects, "nothing was padded"
            quality = self.window.status.exactness.text()
            self.until(lambda: False, REST)
        figures = median(times), max(times), max(self.stalls), opening
        return name, quality, *(f"{1000 * figure:.0f} ms" for figure in figures)


def start_up():
    """In a child: runs the command line, and says when the example's picture has been painted."""
    from PySide6.QtWidgets import QApplication

    from layoutviz.cli.main import main

    def watched(application, run=QApplication.exec):
        (window,) = (widget for widget in application.topLevelWidgets() if hasattr(widget, "answers"))

        def report():
            print(time.time(), flush=True)
            window.close()

        viewport = window.view.pages["sets"].figure.viewport()
        watching_paints(viewport, lambda: report if window.view.results else lambda: None)
        return run()

    QApplication.exec = watched
    main(["example:transpose"])


def warm_start():
    """The best of three, after one that caches the bytecode."""
    times, command = [], [sys.executable, __file__, "--start"]
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": "", "PYTHONSAFEPATH": ""}
        for _ in range(4):
            start = time.time()
            times.append(float(subprocess.check_output(command, env=env).split()[0]) - start)
    return min(times[1:])


def main(*names):
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    timed = TimedWindow()
    headings = ["input", "first picture", "slider to painted, median", "slowest", "longest stall", "while opening"]
    chosen = {name: case for name, case in CASES.items() if not names or any(word in name for word in names)}
    print_table(headings, (timed.slide(name, *case) for name, case in chosen.items()))
    timed.window.controller.close()  # or the window would ask whether to save the moved slider
    timed.window.close()
    if not names:
        print()
        figures = seconds(lambda: run_layoutviz("--help")), warm_start()
        print_table(["`--help`", "start to painted picture"], [[f"{figure:.2f} s" for figure in figures]])


if __name__ == "__main__":
    start_up() if sys.argv[1:] == ["--start"] else main(*sys.argv[1:])
