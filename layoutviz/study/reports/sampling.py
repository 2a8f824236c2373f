"""The long parts of a report, and what is said when they were sampled."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from layoutviz.engine.trace.survey.survey import LEFT_OUT
from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.units import capitalised, listed

CUT_SHORT = "all figures cover only the first"
Task = tuple[str, float, Callable[[], object]]


def work_ahead(before: Stage, after: Stage, *, classify: bool, with_tlb: bool) -> list[Task]:
    """Returns what the stages have yet to simulate, with rough weights for the progress bar."""
    tasks: list[Task] = []
    sides = {"before": before} if after is before else {"before": before, "after": after}
    for side, stage in sides.items():
        if not stage.has_counts(classify=classify):
            tasks.append((f"{side}: tracing", 1, partial(getattr, stage, "accesses")))
            tasks.append((f"{side}: simulating the caches", 12, partial(stage.counts, classify=classify)))
            if classify:
                tasks.append((f"{side}: looking for stalls", 1, partial(getattr, stage, "hazards")))
        if classify and with_tlb and not stage.has_counts(tlb=True):
            tasks.append((f"{side}: simulating the TLB", 4, partial(stage.counts, tlb=True)))
    return tasks


def sampling_assumptions(*stages: Stage) -> list[str]:
    """Says how the estimated ones among these stages were sampled, and why any error is withheld."""
    estimated = [stage for stage in stages if stage.is_estimated]
    if not estimated:
        return []
    cold_levels = []
    without_error: dict[str, list[str]] = {}  # by the reason, the levels
    for stage in estimated:
        caches, tlb = stage.estimates(), stage.estimates(tlb=True) if stage.has_counts(tlb=True) else []
        cold_levels += [level.counts.name for level in caches if not level.is_warm and level.error is not None]
        for level in caches + tlb:
            if level.why_no_error:
                without_error.setdefault(level.why_no_error, []).append(level.counts.name)
    assumptions = [estimated[-1].sample.describe(_distinct(cold_levels))]
    for reason, levels in without_error.items():
        assumptions.append(f"no error is stated for {listed(_distinct(levels))}: {reason}")
    if cut_short := [stage for stage in estimated if stage.coverage is Coverage.CUT_SHORT]:
        count = " and ".join(_distinct(f"{stage.trace.length:,}" for stage in cut_short))
        assumptions.insert(0, f"{CUT_SHORT} {count} accesses, since the loops are too irregular to skip ahead in")
    return assumptions


def left_out_first(assumptions: Iterable[str]) -> list[str]:
    """Puts the assumption first that names memory instructions which are not counted at all."""
    return sorted(assumptions, key=lambda text: not text.startswith(LEFT_OUT))


def left_out_warning(assumptions: Iterable[str]) -> str:
    """Returns that assumption as a sentence, which is shown before any figure, or "" if there is none."""
    return next((f"{capitalised(text)}." for text in assumptions if text.startswith(LEFT_OUT)), "")


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
