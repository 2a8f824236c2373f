"""Buttons that run the code before and after the passes, and what came of it."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Figure, add_bare_plot, pg
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    STRETCH,
    ScrollingPage,
    column_of,
    plain_label,
    push_button,
    row_of,
    selectable,
    show_or_hide,
    tooltip,
)
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import BETTER, GROUP_COLOURS, WORSE
from layoutviz.gui.widgets.theme import InkLabel, theme
from layoutviz.gui.widgets.veil import Veil
from layoutviz.study.live.wording import for_window
from layoutviz.study.native.measure import MeasureJob, Measurement, measure
from layoutviz.study.native.verify import Verification, VerifyJob
from layoutviz.study.settings import Settings

_WARNING = "Both run the file's code on this machine, with your rights. Use them only on code that you trust."
_ABOUT_VERIFYING = "Do the passes leave every result the same, bit for bit?"
_ABOUT_MEASURING = "How much faster is the code after the passes, on this machine?"
_ABOUT_ISOLATING = "Measure without the optimiser, which would do the work of lsr, gep-lowering and load-merging itself"
_COLOURS = GROUP_COLOURS[1], GROUP_COLOURS[0]  # before and after
_ROWS = 1, 0  # before lies above after
_FIGURE_HEIGHT = 170
_UNITS = ("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)


class TimingFigure(Figure):
    """The times of each round, before and after the passes, on one axis from zero."""

    def __init__(self) -> None:
        super().__init__()
        self.plot = add_bare_plot(self.ci, 0, 0)
        self.plot.getAxis("left").setTicks([list(zip(_ROWS, ("before", "after"), strict=True))])
        self.plot.getAxis("bottom").enableAutoSIPrefix(False)
        self.plot.getAxis("bottom").setStyle(maxTickLevel=0, maxTextLevel=0)
        self.bars = pg.BarGraphItem(x0=0, y=_ROWS, height=0.6, width=[0, 0], pen=None)
        self.bars.setOpts(brushes=[f"{colour}44" for colour in _COLOURS])
        self.dots = [pg.ScatterPlotItem(size=5, pen=None, brush=f"{colour}aa") for colour in _COLOURS]
        self.boxes = pg.BarGraphItem(x0=[0, 0], y=_ROWS, height=0.6, width=[0, 0], pen=INK, brush=pg.mkBrush(None))
        pen = pg.mkPen(FAINT_INK, width=2, style=Qt.PenStyle.DotLine)
        self.predicted, self.label = pg.PlotCurveItem(pen=pen), pg.TextItem("predicted", FAINT_INK, anchor=(0.5, 0.15))
        for item in (self.bars, *self.dots, self.boxes, self.predicted, self.label):
            self.plot.addItem(item)
        theme.changed.connect(self._fit_height)
        self._fit_height()

    def _fit_height(self) -> None:
        self.setFixedHeight(round(_FIGURE_HEIGHT * theme.zoom))

    def show_measurement(self, result: Measurement) -> None:
        timings = result.before, result.after
        predicted = result.before.median / result.predicted_speedup
        # A round that the system interrupted must not squeeze the rest into a corner.
        longest = 1.12 * max(predicted, *(min(max(timing.samples), 1.5 * timing.upper_quartile) for timing in timings))
        unit, scale = next(((unit, scale) for unit, scale in _UNITS if longest >= 2 * scale), _UNITS[-1])
        for dots, row, timing in zip(self.dots, _ROWS, timings, strict=True):
            dots.setData(np.array(timing.samples) / scale, row + np.linspace(0.24, -0.24, len(timing.samples)))
        self.bars.setOpts(width=[timing.median / scale for timing in timings])
        self.boxes.setOpts(
            x0=[timing.lower_quartile / scale for timing in timings],
            width=[(timing.upper_quartile - timing.lower_quartile) / scale for timing in timings],
        )
        self.predicted.setData([predicted / scale] * 2, [-0.4, 0.4])
        self.label.setPos(predicted / scale, -0.4)
        self.plot.setLabel("bottom", f"time of one run ({unit}). Bar: median; box: middle half; dot: one round")
        self.plot.setRange(xRange=(0, longest / scale), yRange=(-0.85, 1.45), padding=0)


class _Verdict(QWidget):
    """What came of a run: one line, an optional figure, and details."""

    def __init__(self, *figures: QWidget) -> None:
        super().__init__()
        self.verdict = selectable(InkLabel(bold=True, wrap=True))
        self.details = selectable(plain_label(wrap=True))
        self.setLayout(column_of(self.verdict, *figures, self.details, margins=NO_MARGINS, spacing=2))
        self.veil = Veil(self, "Out of date: the settings or the file have changed since this ran.")
        self.hide()

    def say(self, verdict: str, colour: str = "", details: list[str] | None = None) -> None:
        self.verdict.setText(for_window(verdict))
        self.verdict.set_ink(colour)
        show_or_hide(self.details, for_window("\n".join(details or ())))
        self.show()


def _caveats(result: Verification | Measurement) -> list[str]:
    return [f"Note: {text}." for text in result.notes] + [f"Assumed: {text}." for text in result.assumptions]


class ProofView(ScrollingPage):
    """Verifies or times the passes by running the code natively. Nothing runs until a button is pressed."""

    def __init__(self) -> None:
        super().__init__()
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show)
        self.runner.finished.connect(self._finish)
        self.verify_button = push_button("Run and verify", self.verify, tip=tooltip(_ABOUT_VERIFYING))
        self.measure_button = push_button("Run and measure", self.measure, tip=tooltip(_ABOUT_MEASURING))
        self.stop_button = push_button("Stop", self.runner.stop, tip=tooltip("End the run"))
        self.isolated = QCheckBox("back end alone")
        self.isolated.setToolTip(tooltip(_ABOUT_ISOLATING))
        self.figure = TimingFigure()
        self.verification, self.measurement = _Verdict(), _Verdict(self.figure)
        self._settings: Settings | None = None
        self._awaited: _Verdict | None = None
        buttons = row_of(self.verify_button, self.measure_button, self.isolated, self.stop_button, STRETCH)
        warning = plain_label(_WARNING, wrap=True)
        self.set_contents(column_of(buttons, warning, self.verification, self.measurement, STRETCH, spacing=10))
        self._enable_buttons()

    def follow(self, settings: Settings) -> None:
        self._settings = settings
        for result in (self.verification, self.measurement):
            result.veil.follow(settings)
        self._enable_buttons()

    def forget(self) -> None:
        """Makes the verdicts count as out of date even for equal settings, because the file may have changed."""
        for result in (self.verification, self.measurement):
            result.veil.forget()

    def verify(self) -> None:
        if self._settings:
            self._start(self.verification, VerifyJob(self._settings), "Verifying…")

    def measure(self) -> None:
        if self._settings:
            self.figure.hide()
            work = partial(measure, isolated=self.isolated.isChecked())
            self._start(self.measurement, MeasureJob(self._settings, work), "Measuring…")

    def _start(self, result: _Verdict, job: VerifyJob | MeasureJob, text: str) -> None:
        self.runner.start([job])
        self._awaited = result
        result.veil.holds_for(job.settings)
        result.say(text)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        for button in (self.verify_button, self.measure_button):
            button.setEnabled(bool(self._settings and self._settings.file) and not self.runner.running)
        self.stop_button.setEnabled(self.runner.running)

    def _finish(self) -> None:
        if self._awaited:
            self._awaited.say("Stopped.")
        self._awaited = None
        self._enable_buttons()

    def _show(self, answer: Verification | Measurement | str) -> None:
        result, self._awaited = self._awaited, None
        assert result
        if isinstance(answer, str):
            result.say(answer, WORSE)
        elif isinstance(answer, Verification):
            details = [f"Also the same: {text}." for text in answer.tried]
            details += [f"Not tried: {text}." for text in answer.not_tried]
            colour = BETTER if answer.same else WORSE
            is_in_doubt = answer.same and answer.notes
            result.say(answer.summary, "" if is_in_doubt else colour, [*details, *_caveats(answer)])
        else:
            colour = BETTER if answer.speedup > 1 else WORSE
            rounds = f"{len(answer.before.samples):,} rounds on {answer.cpu}"
            timings = f"Before: {answer.before}. After: {answer.after}. {rounds}."
            details = [timings, answer.prediction, *_caveats(answer)]
            result.say(answer.summary, "" if answer.within_noise else colour, details)
            self.figure.show_measurement(answer)
            self.figure.show()
