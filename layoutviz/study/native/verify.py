"""Runs the code before and after the passes on the same data, and compares what they leave."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field, replace
from math import prod
from typing import Any

from layoutviz.errors import InputError, LayoutvizError
from layoutviz.llvm.execute import run_once
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT, run_isolated
from layoutviz.study.native.compare import Difference, Run, first_difference
from layoutviz.study.native.further_runs import further_runs
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.seeding import holds_nan_or_infinity, scalars_in
from layoutviz.study.native.side import SUBJECTS, Side
from layoutviz.study.reports.report import SCHEMA
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings
from layoutviz.units import format_size, listed

_CLOCK = re.compile(
    r"clock(_gettime)?|time|gettimeofday|omp_get_wtime|.*chrono.*now.*|llvm\.(read\w+counter|x86\.rdtsc.*)"
)
UNCHANGED = "the passes change nothing, so the code is compared with itself"


@dataclass(frozen=True)
class Verification:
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
        if self.difference:
            return f"Different: {self.difference.message}."
        if not self.compared:
            return "Both sides ran, and left nothing to compare."
        return (
            f"The same, bit for bit: {listed(self.compared, 6)}"
            + f" ({format_size(self.bytes)})" * bool(self.bytes)
            + "."
        )

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **asdict(self)}


@dataclass(frozen=True)
class VerifyJob:
    """For a worker. It answers with the result, or with what stopped it."""

    settings: Settings

    def run(self, session: Session) -> Verification | str:
        try:
            return verify(session.evaluate(self.settings))
        except LayoutvizError as error:
            return str(error)

    def failed(self, message: str) -> str:
        return message


def verify(evaluation: Evaluation, time_limit: float = DEFAULT_TIME_LIMIT) -> Verification:
    """Raises `InputError` if the code fails before the passes. If it fails only after them, that is a difference."""
    try:
        return _verify(evaluation, time_limit)
    except InputError as error:
        raise (error if error.file else InputError(error.cause, evaluation.settings.file)) from None


def _run(side: Side, time_limit: float) -> Run:
    return Run(side, *run_isolated(run_once, side.program, time_limit))


def _verify(evaluation: Evaluation, time_limit: float) -> Verification:
    inputs = Inputs(evaluation)
    before = _run(Side(inputs, 0, checked=True), time_limit)
    if stray := before.stray_write():
        raise InputError(stray.message)
    touched = [o.name for o in inputs.trace.objects if o.touched and o.name in inputs.objects.keys() - inputs.local]
    reads_clock = any(map(_CLOCK.fullmatch, inputs.kernel.module.functions))
    outputs = ["the output"] if before.output else []
    outputs += [f"the file {file.name}" for file in before.outcome.files]
    if reads_clock:
        outputs = []
    compared = touched + ["the return value"] * bool(before.side.result_bytes) + outputs
    size = sum(len(inputs.objects[name].data) for name in touched)
    result = Verification(True, None, compared, size, _notes(before, touched, bool(outputs)), [])
    try:
        side = Side(inputs, 1, checked=True)
        _ = side.program
    except InputError as error:
        return replace(result, same=False, difference=Difference(f"{SUBJECTS[1]} cannot be run: {error}"))
    try:
        difference = first_difference((before, _run(side, time_limit)), compares_output=not reads_clock)
    except InputError as error:
        difference = Difference(error.cause)
    result = replace(result, same=not difference, difference=difference, assumptions=evaluation.assumptions)
    if difference or inputs.stages[0] is inputs.stages[1]:
        return result
    further = further_runs(inputs, time_limit)
    if further.difference:
        return replace(result, same=False, difference=further.difference)
    return replace(result, tried=further.tried, not_tried=further.not_tried)


def _notes(before: Run, touched: list[str], prints: bool) -> list[str]:
    inputs, groups = before.side.inputs, before.side.program.work_groups
    notes = [UNCHANGED] * (inputs.stages[0] is inputs.stages[1])
    if not (before.outcome.wrote or before.side.result_bytes or prints):
        notes.append("the kernel changed no visible memory and returned nothing, so a wrong result would not show")
    spoilt = [name for name in touched if holds_nan_or_infinity(before.contents(name), inputs.types[name])]
    if holds_nan_or_infinity(before.result, scalars_in(inputs.kernel.function.return_type)):
        spoilt.append("the return value")
    if spoilt:
        notes.append(f"NaNs or infinities in {listed(spoilt)} can hide a wrong result; give other contents with --data")
    if groups and groups.count < prod(groups.grid):
        notes.append(f"only the first {groups.count:,} of the {prod(groups.grid):,} work-groups were run")
    return notes
