"""Buttons that run the code before and after the passes, and what came of it."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from layoutviz.gui.results.timing_figure import TimingFigure
from layoutviz.gui.widgets.controls import plain_label, tooltip
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.gui.widgets.veil import Veil
from layoutviz.study.native.measure import MeasureJob, Measurement
from layoutviz.study.native.verify import Verification, VerifyJob
from layoutviz.study.settings import Settings

_WARNING = "Both run the file's code on this machine, with your rights. Use them only on code that you trust."


class _Result(QWidget):
    """A verdict with its details."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.details = InkLabel(bold=True), plain_label(wrap=True)
        self.verdict.setWordWrap(True)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(2)
        for label in (self.verdict, self.details):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self.column.addWidget(label)
        self.veil = Veil(self, "Out of date: the settings or the file have changed since this ran.")
        self.hide()

    def say(self, verdict: str, colour: str = "", details: list[str] | None = None) -> None:
        self.verdict.setText(verdict)
        self.verdict.set_ink(colour)
        self.details.setText("\n".join(details or ()))
        self.details.setVisible(bool(details))
        self.show()


def _caveats(result: Verification | Measurement) -> list[str]:
    return [f"Note: {text}." for text in result.notes] + [f"Assumed: {text}." for text in result.assumptions]


class ProofView(QScrollArea):
    """Nothing runs until a button is pressed, or `verify` or `measure` is called."""

    def __init__(self) -> None:
        super().__init__()
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show)
        self.runner.finished.connect(self._finish)
        self.verify_button, self.measure_button = QPushButton("Run and verify"), QPushButton("Run and measure")
        self.stop_button = QPushButton("Stop")
        self.verification, self.measurement, self.figure = _Result(), _Result(), TimingFigure()
        self._settings: Settings | None = None
        self._awaited: _Result | None = None
        page, row = QWidget(), QHBoxLayout()
        for button, action, text in (
            (self.verify_button, self.verify, "Do the passes leave every result the same, bit for bit?"),
            (self.measure_button, self.measure, "How much faster is the code after the passes, on this machine?"),
            (self.stop_button, self.runner.stop, "End the run"),
        ):
            button.setToolTip(tooltip(text))
            button.clicked.connect(action)
            row.addWidget(button)
        row.addStretch(1)
        self.measurement.column.insertWidget(1, self.figure)
        column = QVBoxLayout(page)
        column.setSpacing(10)
        column.addLayout(row)
        column.addWidget(plain_label(_WARNING, wrap=True))
        column.addWidget(self.verification)
        column.addWidget(self.measurement)
        column.addStretch(1)
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._update()

    def follow(self, settings: Settings) -> None:
        self._settings = settings
        for result in (self.verification, self.measurement):
            result.veil.follow(settings)
        self._update()

    def forget(self) -> None:
        """The file may have changed."""
        for result in (self.verification, self.measurement):
            result.veil.forget()

    def verify(self) -> None:
        if self._settings:
            self._start(self.verification, VerifyJob(self._settings), "Verifying…")

    def measure(self) -> None:
        if self._settings:
            self.figure.hide()
            self._start(self.measurement, MeasureJob(self._settings), "Measuring…")

    def _start(self, result: _Result, job: VerifyJob | MeasureJob, text: str) -> None:
        self.runner.start([job])
        self._awaited = result
        result.veil.holds_for(job.settings)
        result.say(text)
        self._update()

    def _update(self) -> None:
        for button in (self.verify_button, self.measure_button):
            button.setEnabled(bool(self._settings and self._settings.file) and not self.runner.running)
        self.stop_button.setEnabled(self.runner.running)

    def _finish(self) -> None:
        if self._awaited:
            self._awaited.say("Stopped.")
        self._awaited = None
        self._update()

    def _show(self, answer: Verification | Measurement | str) -> None:
        result, self._awaited = self._awaited, None
        assert result
        if isinstance(answer, str):
            result.say(answer, WORSE)
        elif isinstance(answer, Verification):
            details = [f"Also the same: {text}." for text in answer.tried]
            details += [f"Not tried: {text}." for text in answer.not_tried]
            colour = WORSE if not answer.same else "" if answer.notes else BETTER
            result.say(answer.summary, colour, [*details, *_caveats(answer)])
        else:
            colour = "" if answer.within_noise else BETTER if answer.speedup > 1 else WORSE
            rounds = f"{len(answer.before.samples):,} rounds on {answer.cpu}"
            timings = f"Before: {answer.before}. After: {answer.after}. {rounds}."
            result.say(answer.summary, colour, [timings, answer.prediction, *_caveats(answer)])
            self.figure.show_measurement(answer)
            self.figure.show()
