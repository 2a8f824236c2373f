"""Runs the code before and after the passes on the same data, and compares what they leave."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, replace
from math import prod
from typing import Any

from layoutviz.errors import InputError, LayoutvizError
from layoutviz.llvm.execute import run_once
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT, run_isolated
from layoutviz.study.native.compare import Difference, Run, element_difference, first_differing_byte, result_difference
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.seeding import holds_nan_or_infinity, scalars_in
from layoutviz.study.native.side import SUBJECTS, Side
from layoutviz.study.report import SCHEMA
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
    compared: list[str]  # the objects that the kernel touches, then "the return value" and "the output"
    bytes: int  # in those objects
    notes: list[str]  # what weakens the check
    assumptions: list[str]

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
    prints = bool(before.output) and not any(map(_CLOCK.fullmatch, inputs.kernel.module.functions))
    compared = touched + ["the return value"] * bool(before.side.result_bytes) + ["the output"] * prints
    size = sum(len(inputs.objects[name].data) for name in touched)
    result = Verification(True, None, compared, size, _notes(before, touched, prints), [])
    try:
        side = Side(inputs, 1, checked=True)
    except InputError as error:
        return replace(result, same=False, difference=Difference(f"{SUBJECTS[1]} cannot be run: {error}"))
    try:
        difference = _difference((before, _run(side, time_limit)), prints)
    except InputError as error:
        difference = Difference(error.cause)
    return replace(result, same=not difference, difference=difference, assumptions=evaluation.assumptions)


def _difference(runs: tuple[Run, Run], prints: bool) -> Difference | None:
    before, after = runs
    inputs = before.side.inputs
    if stray := after.stray_write():
        return stray
    for name, known in inputs.objects.items():
        if name not in after.side.arena.blocks:
            if any(each.touched for each in inputs.trace.objects if each.name == name):
                return Difference(f"{SUBJECTS[1]} has no object {name}", name)
        elif name not in inputs.local:
            old, new = before.contents(name), after.contents(name)
            if (at := first_differing_byte(runs, old, new, known.pairing.low)) is not None:
                return element_difference(inputs, name, old, new, at)
    if (
        len(before.result) != len(after.result)
        or first_differing_byte(runs, before.result, after.result, 0) is not None
    ):
        return result_difference(before.result, after.result, inputs.kernel.function.return_type)
    if prints and before.output != after.output:
        lines = zip(*([*run.output.decode(errors="replace").split("\n"), "\0"] for run in runs), strict=False)
        was, now = (text.strip("\0")[:200] for text in next((pair for pair in lines if pair[0] != pair[1]), ("", "")))
        return Difference(f"the output has {was!r} before the passes and {now!r} after", None, [], was, now)
    return None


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
