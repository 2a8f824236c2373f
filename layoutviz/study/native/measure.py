"""Times the code before and after the passes on this machine."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import accumulate
from math import ceil, comb, floor, inf
from typing import Any

import numpy as np

from layoutviz.errors import InputError
from layoutviz.llvm.binding import llvm
from layoutviz.llvm.execute import time_both
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT, run_isolated
from layoutviz.study.native.inputs import AFTER, BEFORE, Inputs
from layoutviz.study.native.side import NativeSide
from layoutviz.study.native.verify import UNCHANGED, naming_file
from layoutviz.study.reports.report import SCHEMA
from layoutviz.study.session import Evaluation, EvaluationJob

# Where its code happens to lie makes one side steadily faster by about this much, however often it is timed.
_LEAST_CHANGE = 0.03
_SHORT_SECONDS = 20e-6


def format_seconds(seconds: float) -> str:
    """Returns a time with three digits and a unit, such as "12.3 ms"."""
    unit, scale = next((pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= pair[1]), ("ns", 1e-9))
    decimals = next(decimals for decimals, limit in ((2, 10), (1, 100), (0, inf)) if seconds < limit * scale)
    return f"{seconds / scale:.{decimals}f} {unit}"


@dataclass(frozen=True)
class Timing:
    """The times of one side's runs, in seconds."""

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
    """The measured times of both sides, beside the speed-up that the model predicts."""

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


def median_interval(values: list[float]) -> tuple[float, float]:
    """Returns the medians that a sign test cannot rule out: at least 95% confidence for any distribution."""
    ordered, count = sorted(values), len(values)
    tails = accumulate(comb(count, fewer) for fewer in range(count))
    dropped = max(sum(40 * tail <= 1 << count for tail in tails) - 1, 0)
    return ordered[dropped], ordered[-1 - dropped]


def measure(evaluation: Evaluation, time_limit: float = DEFAULT_TIME_LIMIT) -> Measurement:
    """Times both sides in turn, for many rounds. Raises `InputError` if either cannot be run."""
    with naming_file(evaluation.settings.file):
        inputs = Inputs(evaluation)
        if inputs.is_gpu_kernel:
            raise InputError("this is a GPU kernel, and its time on this machine's CPU would say nothing about a GPU")
        programs = [NativeSide(inputs, side, checked=False).program for side in (BEFORE, AFTER)]
        (before, after), _ = run_isolated(time_both, programs, time_limit)
    ratios = [old / max(new, 1e-9) for old, new in zip(before, after, strict=True)]
    speedup = float(np.median(ratios))
    low, high = median_interval(ratios)
    target, cpu = evaluation.target, str(llvm().get_host_cpu_name())
    is_unchanged = evaluation.before is evaluation.after
    notes = [UNCHANGED] if is_unchanged else []
    if evaluation.settings.caches or (target.name != "host" and target.cpu != cpu):
        model = "the caches given" if evaluation.settings.caches else target.name
        notes.append(f"the prediction is for {model}, not for this machine ({cpu}); --target host describes that")
    if np.median(before) < _SHORT_SECONDS:
        notes.append("a run is so short that calling it is part of its time; give larger arguments")
    return Measurement(
        before=Timing.of(before),
        after=Timing.of(after),
        speedup=speedup,
        speedup_low=low,
        speedup_high=high,
        within_noise=low <= 1 <= high or abs(speedup - 1) < _LEAST_CHANGE or is_unchanged,
        predicted_speedup=max(evaluation.before.cost.total, 1) / max(evaluation.after.cost.total, 1),
        target=target.name,
        cpu=cpu,
        notes=notes,
        assumptions=evaluation.assumptions,
    )


@dataclass(frozen=True)
class MeasureJob(EvaluationJob[Measurement]):
    """Runs `measure` in a worker."""

    work: Callable[[Evaluation], Measurement] = measure
