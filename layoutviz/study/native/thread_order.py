"""Tells the differences that the passes make from those that the order of the threads makes."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from layoutviz.errors import InputError
from layoutviz.llvm.thread_runtime import Threads
from layoutviz.study.native.compare import Difference, FinishedRun, differences
from layoutviz.study.native.side import NativeSide
from layoutviz.units import listed

_FEWEST_REPEATS, _MOST_REPEATS, _SECONDS_FOR_REPEATS = 3, 24, 5

Runner = Callable[[NativeSide, Threads], FinishedRun]


@dataclass(frozen=True)
class Verdict:
    """What remains of the differences between two runs, once the original has been compared with itself."""

    difference: Difference | None
    varying: tuple[str, ...] = ()  # the results that differ between runs of the original, named as in `differences`
    is_compared_alone: bool = False  # those were compared with one thread in each parallel region

    @property
    def notes(self) -> list[str]:
        if not self.varying:
            return []
        cause = "as with a floating-point sum, a race or a condition variable's own state"
        how = "was compared only with one thread" if self.is_compared_alone else "could not be compared"
        return [
            f"the original's result in {listed(self.varying)} depends on the order of the threads, {cause}; it {how}"
        ]


def verdict_on(before: FinishedRun, after: FinishedRun, run: Runner, *, compares_output: bool) -> Verdict:
    """Compares two runs. Where they differ and have threads, the original runs again with those in other orders."""

    def compared(one: FinishedRun, other: FinishedRun) -> dict[str, Difference]:
        return dict(differences((one, other), compares_output=compares_output))

    threads = before.side.inputs.threads
    if threads is None:
        first = next(differences((before, after), compares_output=compares_output), None)
        return Verdict(first[1] if first else None)
    suspects, varying, deadline = compared(before, after), set[str](), time.monotonic() + _SECONDS_FOR_REPEATS
    for order in range(1, _MOST_REPEATS + 1):
        if suspects.keys() <= varying or (order > _FEWEST_REPEATS and time.monotonic() > deadline):
            break
        varying |= compared(before, run(before.side, replace(threads, order=order))).keys()
    steady = [difference for part, difference in suspects.items() if part not in varying]
    if steady or not suspects:
        return Verdict(steady[0] if steady else None)
    verdict, alone = Verdict(None, tuple(suspects)), replace(threads, is_limited=True)
    if before.side.inputs.starts_own_threads:
        return verdict
    try:
        before = run(before.side, alone)
    except InputError:  # the code counts on having several threads
        return verdict
    if before.stray_write():
        return verdict
    try:
        difference = next(iter(compared(before, run(after.side, alone)).values()), None)
    except InputError as error:
        difference = Difference(error.cause)
    if difference:
        return Verdict(replace(difference, message=f"with one thread, {difference.message}"))
    return replace(verdict, is_compared_alone=True)
