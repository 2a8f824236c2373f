"""The Python interface; `layoutviz` exports it."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from layoutviz.engine.kernel.kernel import DEFAULT_LOOP_LIMIT
from layoutviz.engine.kernel.launch import Triple
from layoutviz.engine.machine.counting import count_addresses
from layoutviz.engine.numpy_helpers import Array
from layoutviz.errors import UsageError
from layoutviz.files import TomlFile
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT
from layoutviz.pipeline.context import Remark
from layoutviz.pipeline.options import OptionValue, format_pass_text, parse_pass_text
from layoutviz.pipeline.plain_trace import Accesses, joined, plain_trace
from layoutviz.plugin.cache_levels import runnable_levels
from layoutviz.plugin.discovery import PluginSource, Registry
from layoutviz.readers.numpy_views import spec_for_arrays
from layoutviz.study.advice import Advice, advise
from layoutviz.study.advice.by_clock import advise_by_clock
from layoutviz.study.native.measure import Measurement, measure
from layoutviz.study.native.verify import Verification, verify
from layoutviz.study.opening import resolved
from layoutviz.study.reports.report import LevelReport, Report
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings, parse_extents, parse_number
from layoutviz.study.sweep import MAX_POINTS, Sweep, Value, points, run_sweep
from layoutviz.study.sweep.ranges import with_first_ranges
from layoutviz.study.views.code.assembly import assembly_text
from layoutviz.study.views.merge_groups import SHOWN_ACCESSES, MergeGroups, merge_groups
from layoutviz.study.views.sets.set_occupancy import SetOccupancy, set_occupancy
from layoutviz.targets.catalogue import DEFAULT_TARGET
from layoutviz.targets.model import parse_caches

Side = Literal["before", "after"]


@dataclass(frozen=True)
class Simulation:
    """The counts that `simulate` returns, for each level."""

    levels: list[LevelReport]


def _plain_values(values: Iterable[Value]) -> list[Value]:
    """Returns the values of a sweep as Python's own numbers. It stops at one too many, since they may be endless."""
    return [value.item() if isinstance(value, np.generic) else value for value in islice(values, MAX_POINTS + 1)]


class Study:
    """One input with its arguments, target and passes. Make one with `load`."""

    def __init__(self, session: Session, settings: Settings) -> None:
        self._session = session
        self._evaluation = session.evaluate(settings)
        _ = self._evaluation.binding  # so that a bad file fails here

    @property
    def passes(self) -> tuple[str, ...]:
        """The passes that have been added, each written as for `--pass`."""
        return self._evaluation.settings.passes

    @property
    def remarks(self) -> list[Remark]:
        """What the passes did, and what they declined. It simulates nothing for its own sake."""
        return self._evaluation.remarks

    def add_pass(self, name: str, /, **options: OptionValue) -> Study:
        """Appends a pass, written as for `--pass` or with its options as keywords. Returns the study."""
        bare, written = parse_pass_text(name)
        self._evaluation = self._evaluation.with_passes([*self.passes, format_pass_text(bare, written | options)])
        return self

    def report(self, *, classify: bool = True, budget: float | None = None) -> Report:
        """Simulates the code before and after the passes, and returns the counts and the findings.

        Without `classify` it only counts misses, which is quicker. With a `budget` in seconds, a trace that would take
        much longer is estimated from samples.
        """
        evaluation = self._within(budget)
        return evaluation.with_views(evaluation.report(classify=classify))

    def _within(self, budget: float | None) -> Evaluation:
        if budget is None:
            return self._evaluation
        return self._session.evaluate(replace(self._evaluation.settings, budget=budget))

    def advise(self, *, budget: float | None = None, measure: bool = False) -> Advice:
        """Further passes that would help, best first. With `measure` they are run, and ranked by the clock."""
        evaluation = self._within(budget)
        return advise_by_clock(evaluation) if measure else advise(evaluation)

    def sweep(
        self,
        vary: Mapping[str, Iterable[int | float | str] | None],
        *,
        executor: Executor | None = None,
        classify: bool = True,
        progress: Callable[[int, int], None] | None = None,
        budget: float | None = None,
    ) -> Sweep:
        """Returns a report for each value of one or two settings. With None the values lie round the present one.

        A setting is a parameter, a macro such as `-DN`, `L1.size`, `L1.ways`, `L1.line`, `PASS:OPTION`, `threads` or
        `target`.
        """
        settings = self._within(budget).settings
        given = {name: None if values is None else _plain_values(values) for name, values in vary.items()}
        axes = with_first_ranges(settings, self._session, given)
        jobs = points(settings, axes, classify=classify, origin=self._session)
        return run_sweep(axes, jobs, executor, progress)

    def emit(self, *, asm: bool = False) -> str:
        """Returns the LLVM IR after the passes, or with `asm` the target's assembly."""
        evaluation = self._evaluation.of_whole_files()
        return assembly_text(evaluation) if asm else evaluation.emit()

    def verify(self, *, time_limit: float = DEFAULT_TIME_LIMIT) -> Verification:
        """Runs the code before and after the passes, in a child process, and compares the results."""
        return verify(self._evaluation, time_limit)

    def measure(self, *, time_limit: float = DEFAULT_TIME_LIMIT, isolated: bool = False) -> Measurement:
        """Times the code before and after the passes, in a child process. With `isolated`, no optimiser runs."""
        return measure(self._evaluation, time_limit, isolated=isolated)

    def trace_chunks(
        self, side: Side = "after", start: int = 0, count: int | None = None, *, indices: bool = False
    ) -> Iterator[Accesses]:
        """Yields what `trace` returns in bounded pieces, for a trace that is too long to hold."""
        if side not in ("before", "after"):
            raise UsageError(f"side must be 'before' or 'after', not {side!r}")
        stage = self._evaluation.before if side == "before" else self._evaluation.after
        return plain_trace(stage, start, count, indices=indices)

    def trace(
        self, side: Side = "after", start: int = 0, count: int | None = None, *, indices: bool = False
    ) -> Accesses:
        """Returns the accesses `"before"` or `"after"` the passes, from number `start` on: `count` of them, or all.

        With `indices` they have their loop variables too, which takes a second run.
        """
        return joined(list(self.trace_chunks(side, start, count, indices=indices)))

    def set_occupancy(
        self, level: str | None = None, *, window: int | None = None, first_window: int = 0, budget: float | None = None
    ) -> SetOccupancy:
        """Counts the distinct lines that each set of a level is asked for, in up to 512 windows of `window` touches."""
        return set_occupancy(self._within(budget), level, window, first_window)

    def merge_groups(self, start: int | None = None, count: int = SHOWN_ACCESSES) -> MergeGroups:
        """A stretch of both traces, with the vector access that each access became part of."""
        return merge_groups(self._evaluation.before, self._evaluation.after, start, count, self._evaluation.remarks)


def load(
    file: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Mapping[str, Array],
    function: str | None = None,
    args: Mapping[str, int | float | str] | None = None,
    target: str | os.PathLike[str] = DEFAULT_TARGET,
    caches: Sequence[str] | None = None,
    *,
    place: Mapping[str, int] | None = None,
    data: Mapping[str, str | Path | Array] | None = None,
    code: str | None = None,
    compiler_flags: Sequence[str] = (),
    loop_limit: int = DEFAULT_LOOP_LIMIT,
    grid: int | Sequence[int] | None = None,
    block: int | Sequence[int] | None = None,
    all_groups: bool = False,
    threads: int | None = None,
    plugins: Iterable[PluginSource] = (),
) -> Study:
    """Opens a file, a list of files to link, or named NumPy arrays with `code` in the kernel language.

    `function` names the one to run, `args` gives its numbers, and `data` the contents of objects whose values decide
    addresses. What is not given is guessed, and the report says so. `place` fixes objects' addresses.

    `target` is a target's name or file, and `caches` replaces its levels with texts such as `32K:8:64`. `threads` is
    for parallel regions, and `grid`, `block` and `all_groups` are for a GPU's launch. `loop_limit` bounds loops that
    may not end. `plugins` lists further plugin files or classes. It raises `LayoutvizError` for any fault.
    """
    more_files: list[str] = []
    session = Session()
    session.plugins = _registry(plugins)
    numbers = {name: parse_number(name, str(value)) for name, value in (args or {}).items()}
    if isinstance(file, Mapping):
        name, data = "arrays", {**file, **(data or {})}
        session.in_memory[name] = TomlFile(spec_for_arrays(file, numbers, code), name)
    elif code is not None:
        raise UsageError("code goes with NumPy arrays, not with a file")
    elif isinstance(file, str | os.PathLike):
        name = os.fspath(file)
    elif file:
        name, *more_files = [os.fspath(path) for path in file]
    else:
        raise UsageError("the list of files is empty")
    given = Settings(
        file=name,
        more_files=tuple(more_files),
        function=function,
        args=numbers,
        place={key: operator.index(address) for key, address in (place or {}).items()},
        data=dict(data or {}),
        target=os.fspath(target),
        caches=_texts(caches or ()),
        compiler_flags=_texts(compiler_flags),
        loop_limit=loop_limit,
        grid=_extents("grid", grid),
        block=_extents("block", block),
        all_groups=all_groups,
        threads=threads,
    )
    return Study(session, resolved(given))


def _registry(plugins: Iterable[PluginSource]) -> Registry:
    """One file or class alone stands for a list of one."""
    return Registry([plugins] if isinstance(plugins, str | os.PathLike | type) else plugins)


def _texts(given: Sequence[str]) -> tuple[str, ...]:
    """One text alone stands for a list of one."""
    return (given,) if isinstance(given, str) else tuple(given)


def _extents(name: str, given: int | Sequence[int] | None) -> Triple | None:
    return None if given is None else parse_extents(name, ",".join(map(str, np.ravel(given))))


def simulate(
    addresses: ArrayLike,
    caches: Sequence[str] = ("32K:8:64",),
    classify: bool = False,
    *,
    plugins: Iterable[PluginSource] = (),
) -> Simulation:
    """Runs one-byte loads of those addresses through caches, and returns each level's counts.

    `caches` are written as `SIZE:WAYS:LINE[:POLICY[:INDEX]]`, L1 first. `classify` splits the misses into compulsory,
    capacity and conflict misses. `plugins` lists files or classes with further policies and set indices.
    """
    flat = np.ravel(addresses)
    if flat.size and (flat.dtype.kind not in "iu" or (flat.dtype.kind == "i" and flat.min() < 0)):
        raise UsageError("addresses must be whole numbers, none negative")
    levels = count_addresses(flat, runnable_levels(parse_caches(caches), _registry(plugins)), classify=classify)
    return Simulation([LevelReport.of(counts) for counts in levels])
