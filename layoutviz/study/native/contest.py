"""Checks and times cures against the code as it is. A cure that has a patch runs as the patched source."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from layoutviz.llvm.execute import NativeProgram
from layoutviz.pipeline.stage import Stage
from layoutviz.study.native.inputs import AFTER, BEFORE, Inputs, check_has_code
from layoutviz.study.native.measure import Speedup
from layoutviz.study.native.side import SUBJECTS
from layoutviz.study.native.stopwatch import Stopwatch, as_shipped
from layoutviz.study.native.verify import compare_once
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.patch import Patch
from layoutviz.study.patches.proof import patched_evaluation
from layoutviz.study.session import Evaluation
from layoutviz.study.settings import Settings

_SECONDS_FOR_EACH = 0.7


class ResultsDiffer(Exception):
    """The cured code leaves other results than the original. The message says where."""


@dataclass(frozen=True)
class Timed:
    """The median times of one call, and the speed-up."""

    before_seconds: float
    after_seconds: float
    speedup: Speedup
    timed_patch: bool  # or else the IR that the passes leave
    checked_patch: bool


class Contest:
    """Runs cures for the code that an evaluation's own passes leave. `typed` are the settings with the user's flags."""

    def __init__(self, evaluation: Evaluation, typed: Settings, time_limit: float) -> None:
        check_has_code(evaluation)
        self._evaluation, self._time_limit = evaluation, time_limit
        self.stopwatch = Stopwatch(typed, evaluation.before, time_limit)

    @cached_property
    def _baseline(self) -> NativeProgram:
        evaluation = self._evaluation
        program = self._program(evaluation, evaluation.after)
        return replace(program, subject=SUBJECTS[BEFORE])

    def _program(self, evaluation: Evaluation, stage: Stage) -> NativeProgram:
        """Returns a stage's code, on the data that the evaluation's first stage would have."""
        inputs = Inputs(evaluation, (as_shipped(evaluation.before), as_shipped(stage)))
        return self.stopwatch.program(inputs, AFTER)

    def run(self, passes: Sequence[str], patch: Patch | None) -> Timed:
        """Raises `ResultsDiffer`, or `InputError` if the code cannot be run here."""
        evaluation = self._evaluation
        cured = evaluation.run_in_turn(passes, evaluation.after)[-1].stage
        patched = None
        if patch and not cured.trace.kernel.captured:  # a capture's state fits only the code that it was made with
            patched = patched_evaluation(Draft(evaluation), patch)
        is_comparable = patched is not None and _sizes(patched.before) == _sizes(cured)
        if patched and is_comparable:
            cured = _with_setups_of(cured, patched.before)
        if difference := compare_once(Inputs(evaluation, (evaluation.before, cured)), self._time_limit):
            raise ResultsDiffer(difference.message)
        if patched and not is_comparable:
            program = self._program(patched, _with_placement_of(cured, patched.before))
        else:
            program = self._program(evaluation, cured)
        before, after = self.stopwatch.times([self._baseline, program], _SECONDS_FOR_EACH)
        return Timed(median(before), median(after), Speedup.of(before, after), patched is not None, is_comparable)


def _sizes(stage: Stage) -> dict[str, int]:
    """Returns the bytes of each object in use. Where two stages agree in these, their objects can be compared."""
    return {placed.name: placed.bytes for placed in stage.trace.objects if placed.touched}


def _with_setups_of(cured: Stage, patched: Stage) -> Stage:
    """Returns the patched code with what the passes said of its objects, which tells where each element has gone."""
    return patched.changed_to(replace(patched.trace.kernel, setups=cured.trace.kernel.setups))


def _with_placement_of(cured: Stage, patched: Stage) -> Stage:
    """Returns the patched code with the passes' gaps and pages, which the tracer cannot read from the code."""
    kernel = patched.trace.kernel
    setups = dict(kernel.setups)
    for name, stated in cured.trace.kernel.setups.items():
        setups[name] = replace(kernel.setup(name), gap=stated.gap, shift=stated.shift, huge_pages=stated.huge_pages)
    return patched.changed_to(replace(kernel, setups=setups))
