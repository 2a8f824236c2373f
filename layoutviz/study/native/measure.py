"""Times the code before and after the passes on this machine."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from math import ceil, comb, floor
from typing import Any

import numpy as np

from layoutviz.errors import InputError
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT
from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.study.inputs.optimisation import with_plain_loops
from layoutviz.study.native.from_source import compiled_programs, patch_for_passes
from layoutviz.study.native.inputs import AFTER, BEFORE, Inputs, check_has_code
from layoutviz.study.native.stopwatch import Stopwatch, as_shipped
from layoutviz.study.native.verify import UNCHANGED, naming_file
from layoutviz.study.reports.report import SCHEMA
from layoutviz.study.session import Evaluation, EvaluationJob
from layoutviz.targets.catalogue import find_target
from layoutviz.targets.model import Target
from layoutviz.units import format_seconds, listed

# Where its code happens to lie makes one side steadily faster by about this much, however often it is timed.
_LEAST_CHANGE = 0.03
_SHORT_SECONDS = 20e-6
_SECONDS = 2.0  # for all the rounds
_SAMPLE = 3_000_000  # accesses, for the prediction
_BACK_END_PASSES = "lsr", "gep-lowering", "load-merging"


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
    predicted_speedup: float  # the model's time before / after
    target: str  # of the prediction: the host, unless the system does not describe it
    cpu: str  # of this machine, as LLVM names it
    build: str  # completes the sentence "Both sides were built …"
    notes: list[str]
    assumptions: list[str]

    @property
    def summary(self) -> str:
        """The measured speed-up, in words."""
        low, high = floor(100 * self.speedup_low) / 100, ceil(100 * self.speedup_high) / 100
        interval = f"95% confidence: {low:.2f}× to {high:.2f}×"
        if self.within_noise:
            return f"The difference is within noise: speed-up {self.speedup:.2f}× ({interval})."
        return f"{'Faster' if self.speedup > 1 else 'Slower'}: speed-up {self.speedup:.2f}× ({interval})."

    @property
    def prediction(self) -> str:
        """The model's speed-up, in words."""
        machine = "this machine" if self.target == "host" else self.target
        return f"Predicted for {machine}: {self.predicted_speedup:.2f}×. Both sides were built {self.build}."

    def to_json(self) -> dict[str, Any]:
        """Returns what `layoutviz measure --json` prints, as dictionaries and lists."""
        return {"schema": SCHEMA, **asdict(self)}


def median_interval(values: list[float]) -> tuple[float, float]:
    """Returns the medians that a sign test cannot rule out: at least 95% confidence for any distribution."""
    ordered, count = sorted(values), len(values)
    tails = accumulate(comb(count, fewer) for fewer in range(count))
    dropped = max(sum(40 * tail <= 1 << count for tail in tails) - 1, 0)
    return ordered[dropped], ordered[-1 - dropped]


@dataclass(frozen=True)
class Speedup:
    """The median of the rounds' ratios, with its 95% confidence interval."""

    median: float
    low: float
    high: float

    @classmethod
    def of(cls, before: list[float], after: list[float]) -> Speedup:
        ratios = [max(old, 1e-9) / max(new, 1e-9) for old, new in zip(before, after, strict=True)]
        return cls(float(np.median(ratios)), *median_interval(ratios))

    @property
    def is_within_noise(self) -> bool:
        return self.low <= 1 <= self.high or abs(self.median - 1) < _LEAST_CHANGE


def measure(evaluation: Evaluation, time_limit: float = DEFAULT_TIME_LIMIT, *, isolated: bool = False) -> Measurement:
    """Times both sides in turn, for many rounds. Raises `InputError` if either cannot be run.

    With `isolated`, no optimiser runs, and the back end neither redoes nor undoes a pass.
    """
    settings = evaluation.settings
    if not isolated:  # the optimiser is to work after the passes, as it would on the changed source
        evaluation = evaluation.session.evaluate(with_plain_loops(settings))
    with naming_file(settings.file):
        check_has_code(evaluation)
        stopwatch = Stopwatch(settings, evaluation.before, time_limit, isolated=isolated)
        patch = None if isolated else patch_for_passes(evaluation)
        programs = compiled_programs(evaluation, patch, evaluation.after, stopwatch) if patch else None
        if not programs:
            inputs = Inputs(evaluation, (as_shipped(evaluation.before), as_shipped(evaluation.after)))
            programs = [stopwatch.program(inputs, side) for side in (BEFORE, AFTER)]
        times = stopwatch.times(programs, _SECONDS)
    is_unchanged = evaluation.before is evaluation.after
    notes = [UNCHANGED] if is_unchanged else []
    if not isolated and (redone := [run.name for run in evaluation.runs if run.name in _BACK_END_PASSES]):
        notes.append(
            f"the compiler does the work of {listed(redone)} on both sides; --isolated shows what that is worth"
        )
    if np.median(times[BEFORE]) < _SHORT_SECONDS:
        notes.append("a run is so short that calling it is part of its time; give larger arguments")
    speedup, target = Speedup.of(*times), _this_machine(evaluation.target)
    return Measurement(
        before=Timing.of(times[BEFORE]),
        after=Timing.of(times[AFTER]),
        speedup=speedup.median,
        speedup_low=speedup.low,
        speedup_high=speedup.high,
        within_noise=speedup.is_within_noise or is_unchanged,
        predicted_speedup=1 if is_unchanged else _predicted_speedup(evaluation.before, evaluation.after, target),
        target=target.name,
        cpu=stopwatch.host,
        build=stopwatch.description(programs),
        notes=notes + list(dict.fromkeys(stopwatch.notes)),
        assumptions=evaluation.assumptions,
    )


def _this_machine(fallback: Target) -> Target:
    try:
        return find_target("host")
    except InputError:  # the system does not report its caches
        return fallback


def _predicted_speedup(before: Stage, after: Stage, target: Target) -> float:
    """Returns the model's speed-up on the target. A long run is estimated from a sample."""
    stages = [
        as_shipped(Stage(replace(stage.trace.kernel, sample=_SAMPLE), target, stage.checkpoint, stage.whole_program))
        for stage in (before, after)
    ]
    old, new = (max(stage.time.cycles, 1) for stage in stages)
    if any(stage.coverage is Coverage.CUT_SHORT for stage in stages):
        new *= stages[BEFORE].trace.length / max(stages[AFTER].trace.length, 1)
    return old / new


@dataclass(frozen=True)
class MeasureJob(EvaluationJob[Measurement]):
    """Runs `measure` in a worker."""

    work: Callable[[Evaluation], Measurement] = measure
