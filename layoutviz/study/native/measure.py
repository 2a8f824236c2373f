"""Times the code before and after the passes on this machine."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from itertools import accumulate
from math import ceil, comb, floor
from typing import Any

import numpy as np

from layoutviz.errors import InputError, LayoutvizError
from layoutviz.llvm.binding import llvm
from layoutviz.llvm.execute import time_both
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT, run_isolated
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.side import Side
from layoutviz.study.native.verify import UNCHANGED
from layoutviz.study.reports.report import SCHEMA
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings

# Where its code happens to lie makes one side steadily faster by about this much, however often it is timed.
_LEAST_CHANGE = 0.03
_SHORT_SECONDS = 20e-6


def format_seconds(seconds: float) -> str:
    unit, scale = next((pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= pair[1]), ("ns", 1e-9))
    return f"{seconds / scale:.{2 if seconds < 10 * scale else 1 if seconds < 100 * scale else 0}f} {unit}"


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    median: float
    lower_quartile: float
    upper_quartile: float
    samples: list[float]  # one for each round

    @classmethod
    def of(cls, samples: list[float]) -> Timing:
        median, lower, upper = np.percentile(samples, (50, 25, 75)).tolist()
        return cls(median, lower, upper, samples)

    def __str__(self) -> str:
        middle = " to ".join(map(format_seconds, (self.lower_quartile, self.upper_quartile)))
        return f"median {format_seconds(self.median)}, middle half {middle}"


@dataclass(frozen=True)
class Measurement:
    before: Timing
    after: Timing
    speedup: float  # the median over the rounds of before / after
    speedup_low: float  # its 95% confidence interval
    speedup_high: float
    within_noise: bool
    predicted_speedup: float  # the model's cost before / after
    target: str  # of the prediction
    cpu: str  # of this machine, as LLVM names it
    notes: list[str]
    assumptions: list[str]

    @property
    def summary(self) -> str:
        low, high = floor(100 * self.speedup_low) / 100, ceil(100 * self.speedup_high) / 100
        interval = f"95% confidence: {low:.2f}× to {high:.2f}×"
        if self.within_noise:
            return f"The difference is within noise: speed-up {self.speedup:.2f}× ({interval})."
        return f"{'Faster' if self.speedup > 1 else 'Slower'}: speed-up {self.speedup:.2f}× ({interval})."

    @property
    def prediction(self) -> str:
        return f"Predicted for {self.target}: {self.predicted_speedup:.2f}×, by a cost that only ranks layouts."

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **asdict(self)}


@dataclass(frozen=True)
class MeasureJob:
    """For a worker. It answers with the result, or with what stopped it."""

    settings: Settings

    def run(self, session: Session) -> Measurement | str:
        try:
            return measure(session.evaluate(self.settings))
        except LayoutvizError as error:
            return str(error)

    def failed(self, message: str) -> str:
        return message


def median_interval(values: list[float]) -> tuple[float, float]:
    """At least 95% confidence, whatever the distribution: the values that a sign test cannot rule out."""
    ordered, count = sorted(values), len(values)
    tails = accumulate(comb(count, fewer) for fewer in range(count))
    dropped = max(sum(40 * tail <= 1 << count for tail in tails) - 1, 0)
    return ordered[dropped], ordered[-1 - dropped]


def measure(evaluation: Evaluation, time_limit: float = DEFAULT_TIME_LIMIT) -> Measurement:
    try:
        inputs = Inputs(evaluation)
        if inputs.is_gpu_kernel:
            raise InputError("this is a GPU kernel, and its time on this machine's CPU would say nothing about a GPU")
        programs = [Side(inputs, number, checked=False).program for number in (0, 1)]
        (before, after), _ = run_isolated(time_both, programs, time_limit)
    except InputError as error:
        raise (error if error.file else InputError(error.cause, evaluation.settings.file)) from None
    ratios = [old / max(new, 1e-9) for old, new in zip(before, after, strict=True)]
    speedup, (low, high) = float(np.median(ratios)), median_interval(ratios)
    target, cpu = evaluation.target, str(llvm().get_host_cpu_name())
    notes = [UNCHANGED] * (evaluation.before is evaluation.after)
    if evaluation.settings.caches or (target.name != "host" and target.cpu != cpu):
        model = "the caches given" if evaluation.settings.caches else target.name
        notes.append(f"the prediction is for {model}, not for this machine ({cpu}); --target host describes that")
    if np.median(before) < _SHORT_SECONDS:
        notes.append("a run is so short that calling it is part of its time; give larger arguments")
    return Measurement(
        Timing.of(before),
        Timing.of(after),
        speedup,
        low,
        high,
        low <= 1 <= high or abs(speedup - 1) < _LEAST_CHANGE or evaluation.before is evaluation.after,
        max(evaluation.before.cost.total, 1) / max(evaluation.after.cost.total, 1),
        target.name,
        cpu,
        notes,
        evaluation.assumptions,
    )
