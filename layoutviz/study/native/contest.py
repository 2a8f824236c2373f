"""Checks and times cures against the code as it is. A cure that has a patch runs as the patched source."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from layoutviz.llvm.execute import NativeProgram
from layoutviz.pipeline.stage import Stage
from layoutviz.study.native.from_source import compiled_programs
from layoutviz.study.native.inputs import AFTER, BEFORE, Inputs, check_has_code
from layoutviz.study.native.side import SUBJECTS
from layoutviz.study.native.stopwatch import Stopwatch, as_shipped
from layoutviz.study.native.verify import compare_once
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.patch import Patch
from layoutviz.study.patches.proof import patched_evaluation, with_placement
from layoutviz.study.session import Evaluation
from layoutviz.study.settings import Settings

_SECONDS_FOR_EACH = 0.7


class ResultsDiffer(Exception):
    """The cured code leaves other results than the original. The message says where."""


@dataclass(frozen=True)
class Timed:
    """The seconds of one call in each round, before and after a cure, and what was run."""

    times: list[list[float]]
    build: str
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
        evaluation, stopwatch = self._evaluation, self.stopwatch
        cured = evaluation.run_in_turn(passes, evaluation.after)[-1].stage
        if patch is None or cured.trace.kernel.captured:  # a capture's state fits only the code that it was made with
            self._check(cured)
            times = stopwatch.times([self._baseline, self._program(evaluation, cured)], _SECONDS_FOR_EACH)
            return Timed(times, stopwatch.description(), timed_patch=False, checked_patch=False)
        patched = patched_evaluation(Draft(evaluation), patch)
        is_comparable = not patch.left_out and _sizes(patched.before) == _sizes(cured)
        self._check(_with_layouts_of(cured, patched.before) if is_comparable else cured)
        programs = None if evaluation.runs else compiled_programs(evaluation, patch, cured, stopwatch)
        programs = programs or [self._baseline, self._program(patched, with_placement(patched.before, patch, cured))]
        times = stopwatch.times(programs, _SECONDS_FOR_EACH)
        return Timed(times, stopwatch.description(programs), timed_patch=True, checked_patch=is_comparable)

    def _check(self, cured: Stage) -> None:
        _ = cured.trace.objects  # code that cannot be traced is not measured, which says nothing of its results
        inputs = Inputs(self._evaluation, (self._evaluation.before, cured))
        if difference := compare_once(inputs, self._time_limit):
            raise ResultsDiffer(difference.message)


def _sizes(stage: Stage) -> dict[str, int]:
    """Returns the bytes of each object in use. Where two stages agree in these, their objects can be compared."""
    return {placed.name: placed.bytes for placed in stage.trace.objects if placed.touched}


def _with_layouts_of(cured: Stage, patched: Stage) -> Stage:
    """Returns the patched code with the layouts that the passes stated, which tell where each element has gone."""
    kernel = patched.trace.kernel
    setups = dict(kernel.setups)
    for name, stated in cured.trace.kernel.setups.items():
        setups[name] = replace(kernel.setup(name), layout=stated.layout, data=stated.data)
    return patched.changed_to(replace(kernel, setups=setups))
