"""Reports over a range of one or two settings."""

from __future__ import annotations

import multiprocessing
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass, field, replace
from itertools import islice, product
from math import prod
from typing import Any

from layoutviz.errors import InputError, LayoutvizError, UsageError
from layoutviz.pipeline.options import format_pass_text, parse_pass_text, with_option
from layoutviz.plugin.discovery import Registry
from layoutviz.process import end_with_parent, holding_interrupts
from layoutviz.readers.detect import Opened
from layoutviz.study.reports.report import SCHEMA, Report
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings, parse_number, parse_threads

MAX_POINTS = 10_000
THREADS = "threads"
Value = int | float | str
Axes = Mapping[str, Sequence[Value]]


def parse_values(name: str, text: str) -> list[Value]:
    """Reads `500:520` with both ends, `0:64:8`, or `a,b,c`."""
    if name == "target" or ":" not in text:
        items = [item.strip() for item in text.split(",") if item.strip()]
        return [int(item) if item.lstrip("-").isdecimal() else item for item in items]
    numbers = [parse_number(name, part) for part in text.split(":")]
    if len(numbers) > 3 or not all(isinstance(number, int) for number in numbers) or numbers[2:] == [0]:
        raise UsageError(f"{name}={text}: write a range as FIRST:LAST or FIRST:LAST:STEP, in whole numbers")
    first, last, step = map(int, (*numbers, 1)[:3])
    step = abs(step) if last >= first else -abs(step)
    return list(islice(range(first, last + (1 if step > 0 else -1), step), MAX_POINTS + 1))


def can_vary_threads(evaluation: Evaluation) -> bool:
    """Tells whether the name `threads` means their number: the code starts threads, and has no argument so called."""
    binding = evaluation.binding
    if not (binding and binding.uses_threads):
        return False
    return all(parameter.name != THREADS for parameter in binding.parameters(None))


def with_values(settings: Settings, values: Mapping[str, Value], *, varies_threads: bool) -> Settings:
    """Returns the settings at one point. `varies_threads` is what `can_vary_threads` says of the input."""
    for name, value in values.items():
        if name == THREADS and varies_threads:
            settings = replace(settings, threads=parse_threads(str(value)))
        else:
            settings = _with_value(settings, name, value)
    return settings


def _with_value(settings: Settings, name: str, value: Value) -> Settings:
    """Sets `name`, which is `target`, a parameter, or `PASS:OPTION`. A pass that the pipeline lacks is appended."""
    if name == "target":
        return replace(settings, target=str(value))
    if ":" not in name:
        return replace(settings, args={**settings.args, name: parse_number(name, str(value))})
    pass_name, _, option = name.partition(":")
    parsed = [parse_pass_text(text) for text in settings.passes]
    if all(listed != pass_name for listed, _ in parsed):
        parsed.append((pass_name, {}))
    last = max(position for position, (listed, _) in enumerate(parsed) if listed == pass_name)
    parsed[last] = pass_name, with_option(parsed[last][1], option, str(value))
    return replace(settings, passes=tuple(format_pass_text(listed, options) for listed, options in parsed))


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
    in_memory: Mapping[str, Opened] = field(default_factory=dict)
    plugins: Registry | None = None

    def _applied(self, session: Session) -> Settings:
        others = {name: value for name, value in self.values.items() if name != THREADS}
        settings = with_values(self.settings, others, varies_threads=False)
        if THREADS not in self.values:
            return settings
        varies_threads = can_vary_threads(session.evaluate(settings))
        return with_values(settings, {THREADS: self.values[THREADS]}, varies_threads=varies_threads)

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

    def to_json(self) -> dict[str, Any]:
        rows = [
            {"values": row.values, **(row.report.to_json() if row.report else {"error": row.error})}
            for row in self.rows
        ]
        return {"schema": SCHEMA, "vary": self.axes, "rows": rows}


def points(settings: Settings, axes: Axes, *, classify: bool, origin: Session | None = None) -> list[Point]:
    if not 1 <= len(axes) <= 2:
        raise UsageError("a sweep varies one setting, or two different ones")
    if not 1 <= prod(map(len, axes.values())) <= MAX_POINTS:
        raise UsageError(f"a sweep has from 1 to {MAX_POINTS:,} points")
    shared = (origin.in_memory, origin.plugins) if origin else ()
    return [
        Point(settings, dict(zip(axes, values, strict=True)), classify, *shared) for values in product(*axes.values())
    ]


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
        with ProcessPoolExecutor(min(len(jobs), multiprocessing.cpu_count()), context, end_with_parent) as pool:
            with holding_interrupts():
                futures = [pool.submit(_run_in_own_pool, job) for job in jobs]
            rows = _gather(futures, progress)
    else:
        rows = _gather([executor.submit(_run_anywhere, job) for job in jobs], progress)
    if not any(row.report for row in rows):
        raise (UsageError if rows[0].is_usage_error else InputError)(rows[0].error)
    return Sweep({name: list(values) for name, values in axes.items()}, rows)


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
    finally:
        for future in pending:
            future.cancel()
