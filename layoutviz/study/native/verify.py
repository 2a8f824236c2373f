"""Runs the code before and after the passes on the same data, and compares what they leave.

If the two agree, the trials in `experiments` follow, and the result says what those covered.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from math import prod
from typing import Any

from layoutviz.errors import InputError
from layoutviz.llvm import isolated
from layoutviz.llvm.execute import run_once
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT, run_isolated
from layoutviz.llvm.thread_runtime import Threads
from layoutviz.study.inputs.element_types import scalars_in
from layoutviz.study.native.compare import Difference, FinishedRun
from layoutviz.study.native.experiments import KernelTrials, MainTrial, TrialResults, reads_command_line
from layoutviz.study.native.inputs import AFTER, BEFORE, Inputs, holds_nan_or_infinity
from layoutviz.study.native.side import SUBJECTS, NativeSide
from layoutviz.study.native.thread_order import Verdict, verdict_on
from layoutviz.study.reports.report import SCHEMA
from layoutviz.study.session import Evaluation, EvaluationJob
from layoutviz.units import counted, format_size, listed

_CLOCK = re.compile(
    r"clock(_gettime)?|time|gettimeofday|omp_get_wtime|.*chrono.*now.*|llvm\.(read\w+counter|x86\.rdtsc.*)"
)
UNCHANGED = "the passes change nothing, so the code is compared with itself"


@dataclass(frozen=True)
class Verification:
    """Whether the code does the same after the passes, and how far that was tested."""

    same: bool
    difference: Difference | None  # the first
    compared: list[str]  # the objects that the kernel touches, then the return value, the output and files
    bytes: int  # in those objects
    notes: list[str]  # what weakens the check
    assumptions: list[str]
    tried: list[str] = field(default_factory=list)  # the further runs that agreed
    not_tried: list[str] = field(default_factory=list)  # those that were left out, and why

    @property
    def summary(self) -> str:
        """One sentence on whether the results are the same, or where they first differ."""
        if self.difference:
            return f"Different: {self.difference.message}."
        if not self.compared:
            return "Both sides ran, and left nothing to compare."
        size = f" ({format_size(self.bytes)})" if self.bytes else ""
        return f"The same, bit for bit: {listed(self.compared, 6)}{size}."

    def to_json(self) -> dict[str, Any]:
        """Returns what `layoutviz verify --json` prints, as dictionaries and lists."""
        return {"schema": SCHEMA, **asdict(self)}


@contextmanager
def naming_file(file: str) -> Iterator[None]:
    """Gives the input's name to an `InputError` that has none."""
    try:
        yield
    except InputError as error:
        raise (error if error.file else InputError(error.cause, file)) from None


def verify(evaluation: Evaluation, time_limit: float = DEFAULT_TIME_LIMIT) -> Verification:
    """Compares the two sides. If the code fails before the passes it raises `InputError`; after them, that differs."""
    with naming_file(evaluation.settings.file):
        return _verify(evaluation, time_limit)


@dataclass(frozen=True)
class VerifyJob(EvaluationJob[Verification]):
    """Runs `verify` in a worker."""

    work: Callable[[Evaluation], Verification] = verify


def _run(side: NativeSide, threads: Threads | None, time_limit: float) -> FinishedRun:
    return FinishedRun(side, *run_isolated(run_once, replace(side.program, threads=threads), time_limit))


def _verify(evaluation: Evaluation, time_limit: float) -> Verification:
    inputs = Inputs(evaluation)
    result, verdict = _first_run(inputs, time_limit)
    result = replace(result, assumptions=evaluation.assumptions)
    if result.difference or evaluation.before is evaluation.after:
        return result
    further = _FurtherRuns(inputs, time_limit, verdict)
    if difference := further.run():
        return replace(result, same=False, difference=difference)
    return replace(result, tried=further.tried, not_tried=further.not_tried)


def compare_once(inputs: Inputs, time_limit: float) -> Difference | None:
    """Compares the two sides with the given arguments alone."""
    return _first_run(inputs, time_limit)[0].difference


def _first_run(inputs: Inputs, time_limit: float) -> tuple[Verification, Verdict]:
    run = partial(_run, time_limit=time_limit)
    before = run(NativeSide(inputs, BEFORE, checked=True), inputs.threads)
    if stray := before.stray_write():
        raise InputError(stray.message)
    # What a program prints may hold the time, and then differs from run to run.
    compares_output = not any(map(_CLOCK.fullmatch, inputs.kernel.module.functions))
    after = _run_after(inputs, time_limit)
    if isinstance(after, Difference):
        verdict = Verdict(after)
    else:
        verdict = verdict_on(before, after, run, compares_output=compares_output)
    result = _if_same(before, compares_output, left_out=() if verdict.is_compared_alone else verdict.varying)
    notes = result.notes + verdict.notes
    return replace(result, same=not verdict.difference, difference=verdict.difference, notes=notes), verdict


def _run_after(inputs: Inputs, time_limit: float) -> FinishedRun | Difference:
    """Runs the code after the passes. If that fails, it differs from the original."""
    try:
        side = NativeSide(inputs, AFTER, checked=True)
        _ = side.program
    except InputError as error:
        return Difference(f"{SUBJECTS[AFTER]} cannot be run: {error}")
    try:
        return _run(side, inputs.threads, time_limit)
    except InputError as error:
        return Difference(error.cause)


def _if_same(before: FinishedRun, compares_output: bool, left_out: tuple[str, ...]) -> Verification:
    """Returns the result for the case that the other side agrees, with what there is to compare."""
    inputs = before.side.inputs
    visible = inputs.objects.keys() - inputs.not_compared - set(left_out)
    touched = [placed.name for placed in inputs.trace.objects if placed.touched and placed.name in visible]
    outputs = []
    if compares_output:
        outputs = ["the output"] if before.output else []
        outputs += [f"the file {file.name}" for file in before.outcome.files]
    returned = ["the return value"] if before.side.result_bytes else []
    size = sum(len(inputs.objects[name].data) for name in touched)
    compared = [name for name in touched + returned + outputs if name not in left_out]
    return Verification(True, None, compared, size, _notes(before, touched, bool(outputs)), [])


def _notes(before: FinishedRun, touched: list[str], prints: bool) -> list[str]:
    """Returns the reasons for which a wrong result might not show."""
    inputs, groups = before.side.inputs, before.side.program.work_groups
    notes = [UNCHANGED] if inputs.stages[BEFORE] is inputs.stages[AFTER] else []
    if not (before.outcome.wrote or before.side.result_bytes or prints):
        notes.append("the kernel changed no visible memory and returned nothing, so a wrong result would not show")
    spoilt = [name for name in touched if holds_nan_or_infinity(before.contents(name), inputs.types[name])]
    if holds_nan_or_infinity(before.result, scalars_in(inputs.kernel.function.return_type)):
        spoilt.append("the return value")
    if spoilt:
        notes.append(f"NaNs or infinities in {listed(spoilt)} can hide a wrong result; give other contents with --data")
    if groups and groups.count < prod(groups.grid):
        assert inputs.kernel.launch
        whole = f"{prod(groups.grid):,} {inputs.kernel.launch.words.group}s"
        notes.append(f"only the first {groups.count:,} of the {whole} were run")
    return notes


class _FurtherRuns:
    """Runs the experiments that follow the first comparison, and words what was tried and what was not."""

    def __init__(self, inputs: Inputs, time_limit: float, verdict: Verdict) -> None:
        self._inputs, self._time_limit, self._verdict = inputs, time_limit, verdict
        self.tried: list[str] = []
        self.not_tried: list[str] = []

    def run(self) -> Difference | None:
        if self._inputs.is_gpu_kernel:
            self.not_tried.append("other arguments and LLVM's -O2: a GPU kernel runs only as it was launched")
        elif not isolated.CAN_FORK:
            self.not_tried.append("other arguments, sized frees, LLVM's -O2 and main: this system cannot fork")
        elif self._verdict.varying and not self._verdict.is_compared_alone:
            self.not_tried.append("other arguments, LLVM's -O2 and main: results depend on the order of the threads")
        else:
            return self._try_kernel() or self._try_main()
        return None

    def _try_kernel(self) -> Difference | None:
        threads = self._inputs.threads and replace(self._inputs.threads, is_limited=self._verdict.is_compared_alone)
        trials = KernelTrials(self._inputs, self._time_limit, threads)
        results = trials.results()
        if trials.uses_heap and {} in results.compared:
            self.tried.append("which allocated pointers are equal, and the sizes with which blocks are freed")
        elif trials.uses_heap:
            self.not_tried.append(f"allocations and sized frees with the given arguments: {results.why_not_run}")
        self._describe_arguments(trials, results)
        if results.optimised:
            self.tried.append(f"after LLVM's -O2: {counted(len(results.optimised), 'run')}")
        if results.why_not_optimised:
            self.not_tried.append(f"LLVM's -O2 with the given arguments: {results.why_not_optimised}")
        return results.difference

    def _describe_arguments(self, trials: KernelTrials, results: TrialResults) -> None:
        name_of = self._inputs.kernel.argument_name
        others = [arguments for arguments in results.compared if arguments]
        varied = sorted({position for arguments in others for position in arguments})
        ranges = []
        for position in varied:
            values = [arguments[position] for arguments in others if position in arguments]
            low, high = min(values), max(values)
            ranges.append(
                f"{name_of(position)} from {low} to {high}" if low < high else f"{name_of(position)} at {low}"
            )
        if others:
            self.tried.append(f"other arguments: {counted(len(others), 'run')}, with {listed(ranges, 8)}")
        never_varied = (position for arguments in trials.others for position in arguments if position not in varied)
        reasons = dict.fromkeys(never_varied, "the original ran cleanly with none") | trials.freedom.fixed
        for reason in dict.fromkeys(reasons.values()):
            names = [name_of(position) for position in sorted(reasons) if reasons[position] == reason]
            self.not_tried.append(f"other values of {listed(names, 8)}: {reason}")
        if trials.others and trials.freedom.limited:
            arrays = listed(trials.freedom.limited)
            self.not_tried.append(f"more elements in {arrays} than were traced: the new layout has no place for them")

    def _try_main(self) -> Difference | None:
        modules = [stage.trace.kernel.module for stage in self._inputs.stages]
        if self._inputs.kernel.function.name == "main" or not modules[BEFORE].definition("main"):
            return None
        if reads_command_line(modules[BEFORE]):
            self.not_tried.append("main: it reads its command line, which is not known")
            return None
        if not modules[AFTER].definition("main"):
            return Difference("the code after the passes has no main")
        try:
            cores, is_limited = self._inputs.kernel.cores, self._verdict.is_compared_alone
            results = MainTrial(modules, self._time_limit, cores, is_limited=is_limited).results()
        except InputError as error:
            results = TrialResults(why_not_run=error.cause)
        if not results.compared:
            self.not_tried.append(f"main: {results.why_not_run}")
        elif results.optimised:
            self.tried.append("main: its output, files and exit status, also after LLVM's -O2")
        else:
            self.tried.append("main: its output, files and exit status")
            self.not_tried.append(f"main after LLVM's -O2: {results.why_not_optimised}")
        return results.difference
