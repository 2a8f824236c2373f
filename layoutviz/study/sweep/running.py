"""Runs the points of a sweep, and gathers their reports."""

from __future__ import annotations

import multiprocessing
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from layoutviz.errors import InputError, LayoutvizError, UsageError
from layoutviz.plugin.discovery import Registry
from layoutviz.process import end_with_parent, holding_interrupts
from layoutviz.readers.detect import Opened
from layoutviz.readers.macros import Macro
from layoutviz.study.reports.report import SCHEMA, Report
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.sweep.axes import (
    MACRO_PREFIX,
    MAX_POINTS,
    THREADS,
    Axes,
    Value,
    can_vary_threads,
    check_macro,
    geometry_named,
    how_to_make_settable,
    macros_for,
    with_value,
    with_values,
)


@dataclass(frozen=True)
class SweepRow:
    """The report at one point of a sweep, or what stopped it."""

    values: dict[str, Value]
    report: Report | None
    error: str = ""
    is_usage_error: bool = False


@dataclass(frozen=True)
class Point:
    """One job; it can be sent to another process."""

    settings: Settings
    values: dict[str, Value]
    classify: bool = True
    macros: Mapping[str, Macro] = field(default_factory=dict)  # those that have the name of a varied setting
    in_memory: Mapping[str, Opened] = field(default_factory=dict)
    plugins: Registry | None = None

    def _applied(self, session: Session) -> Settings:
        settings, later = self.settings, {}  # what the later ones mean depends on the code and the target
        for name, value in self.values.items():
            if name == THREADS or geometry_named(name):
                later[name] = value
            elif name in self.macros and not self._is_parameter(session, name):
                check_macro(settings, name, self.macros)
                settings = with_value(settings, MACRO_PREFIX + name, value)
            else:
                settings = with_value(settings, name, value)
        if not later:
            return settings
        evaluation = session.evaluate(settings)
        varies_threads = THREADS in later and can_vary_threads(evaluation)
        return with_values(settings, later, varies_threads=varies_threads, target=evaluation.target)

    def _is_parameter(self, session: Session, name: str) -> bool:
        binding = session.evaluate(self.settings).binding
        return bool(binding and any(parameter.name == name for parameter in binding.parameters(None)))

    def run(self, session: Session) -> SweepRow:
        session.in_memory, session.plugins = dict(self.in_memory), self.plugins or session.plugins
        try:
            evaluation = session.evaluate(self._applied(session))
            return SweepRow(self.values, evaluation.report(classify=self.classify, with_tlb=False))
        except LayoutvizError as error:
            return SweepRow(self.values, None, str(error), isinstance(error, UsageError))

    def failed(self, message: str) -> SweepRow:
        return SweepRow(self.values, None, message)


@dataclass(frozen=True)
class Sweep:
    """The reports over all points."""

    axes: dict[str, list[Value]]
    rows: list[SweepRow]  # the last axis varies fastest
    warnings: list[str] = field(default_factory=list)  # about macros that change nothing

    def to_json(self) -> dict[str, Any]:
        """Returns what `layoutviz sweep --json` prints, as dictionaries and lists."""
        rows = [
            {"values": row.values, **(row.report.to_json() if row.report else {"error": row.error})}
            for row in self.rows
        ]
        return {"schema": SCHEMA, "vary": self.axes, "rows": rows, "warnings": self.warnings}


def points(
    settings: Settings,
    axes: Axes,
    *,
    classify: bool,
    origin: Session | None = None,
    macros: Mapping[str, Macro] | None = None,
) -> list[Point]:
    """Returns a job for each point, or raises `UsageError`. `macros` are the input's, if they are known already."""
    if not 1 <= len(axes) <= 2:
        raise UsageError("a sweep varies one setting, or two different ones")
    if not 1 <= prod(map(len, axes.values())) <= MAX_POINTS:
        raise UsageError(f"a sweep has from 1 to {MAX_POINTS:,} points")
    if macros is None:
        macros = macros_for(settings)
    names = [name.removeprefix(MACRO_PREFIX) for name in axes]
    varied_macros = {name: macros[name] for name in names if name in macros}
    for name in axes:
        if name.startswith(MACRO_PREFIX):
            check_macro(settings, name.removeprefix(MACRO_PREFIX), macros)
    shared = (origin.in_memory, origin.plugins) if origin else ()
    return [
        Point(settings, dict(zip(axes, values, strict=True)), classify, varied_macros, *shared)
        for values in product(*axes.values())
    ]


def flat_macro_warnings(axes: Axes, rows: Sequence[SweepRow], macros: Mapping[str, Macro]) -> list[str]:
    """Returns a sentence for each varied macro whose values all gave the same figures."""
    warnings = []
    for axis in axes:
        name = axis.removeprefix(MACRO_PREFIX)
        if (axis != name or name in macros) and _changes_nothing(axis, rows):
            macro = macros.get(name)
            cause = how_to_make_settable(macro) if macro and macro.place else "This function may not use it"
            warnings.append(f"{axis} changes no figure. {cause}")
    return warnings


def _changes_nothing(axis: str, rows: Sequence[SweepRow]) -> bool:
    """Tells whether some points differ in this setting alone, and all such points have the same figures."""
    figures_by_others = defaultdict(list)
    for row in rows:
        if row.report:
            others = tuple(value for name, value in row.values.items() if name != axis)
            after = row.report.after
            figures_by_others[others].append((after.loads, after.stores, after.levels, after.objects))
    groups = [group for group in figures_by_others.values() if len(group) > 1]
    return bool(groups) and all(figures == group[0] for group in groups for figures in group)


_POOL_SESSION = Session()  # in our own pool each process runs one point at a time, and so can reuse its stages


def _run_in_own_pool(point: Point) -> SweepRow:
    return point.run(_POOL_SESSION)


def _run_anywhere(point: Point) -> SweepRow:
    return point.run(Session())


def run_sweep(
    axes: Axes, jobs: list[Point], executor: Executor | None, progress: Callable[[int, int], None] | None
) -> Sweep:
    """An exception from `progress`, or Ctrl-C, cancels what has not started."""
    if executor is None:
        # Forking spares a script the `if __name__ == "__main__"` guard, where it is safe.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        pool = ProcessPoolExecutor(min(len(jobs), multiprocessing.cpu_count()), context, end_with_parent)
        try:
            with holding_interrupts():
                futures = [pool.submit(_run_in_own_pool, job) for job in jobs]
            rows = _gather(futures, progress)
        finally:
            # The pool itself must cancel: if Ctrl-C has ended its processes, it fails on futures that others cancelled.
            pool.shutdown(cancel_futures=True)
    else:
        futures = [executor.submit(_run_anywhere, job) for job in jobs]
        try:
            rows = _gather(futures, progress)
        finally:
            for future in futures:
                future.cancel()
    if not any(row.report for row in rows):
        raise (UsageError if rows[0].is_usage_error else InputError)(rows[0].error)
    warnings = flat_macro_warnings(axes, rows, jobs[0].macros)
    return Sweep({name: list(values) for name, values in axes.items()}, rows, warnings)


def _gather(futures: list[Future[SweepRow]], progress: Callable[[int, int], None] | None) -> list[SweepRow]:
    pending = set(futures)
    try:
        while pending:
            pending = wait(pending, return_when=FIRST_COMPLETED).not_done
            if progress:
                progress(len(futures) - len(pending), len(futures))
        return [future.result() for future in futures]
    except BrokenExecutor:
        raise InputError("a process of the sweep died: a pass or LLVM crashed, or memory ran out") from None
