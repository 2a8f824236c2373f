"""The long parts of a report, and what is said when they were sampled."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from layoutviz.pipeline.stage import Stage
from layoutviz.units import listed

CUT_SHORT = "all figures are of only the first"
Task = tuple[str, float, Callable[[], object]]


def work_ahead(before: Stage, after: Stage, *, classify: bool, with_tlb: bool) -> list[Task]:
    """What the stages have yet to simulate, with rough weights."""
    tasks: list[Task] = []
    for stage, side in {after: "after", before: "before"}.items():
        own: list[Task] = []
        if not stage.has_counts(classify=classify):
            own.append((f"{side}: tracing", 1, partial(getattr, stage, "accesses")))
            own.append((f"{side}: simulating the caches", 12, partial(stage.counts, classify=classify)))
            own += [(f"{side}: looking for stalls", 1, partial(getattr, stage, "hazards"))] * classify
        if classify and with_tlb and not stage.has_counts(tlb=True):
            own.append((f"{side}: simulating the TLB", 4, partial(stage.counts, tlb=True)))
        tasks = own + tasks
    return tasks


def sampling_assumptions(*stages: Stage) -> list[str]:
    if not (sampled := [stage for stage in stages if stage.is_estimated]):
        return []
    stage = sampled[-1]
    unwarmed = {
        own.counts.name: None
        for each in sampled
        for own in each.estimates()
        if not own.is_warm and own.error is not None
    }
    found = [stage.sample.describe(list(unwarmed))]
    withheld: dict[str, dict[str, None]] = {}  # by reason, the levels
    for each in sampled:
        for estimate in [*each.estimates(), *(each.estimates(tlb=True) if each.has_counts(tlb=True) else [])]:
            if estimate.why_no_error:
                withheld.setdefault(estimate.why_no_error, {})[estimate.counts.name] = None
    found += [f"no error is stated for {listed(list(levels))}: {reason}" for reason, levels in withheld.items()]
    if lengths := {each.trace.length: None for each in sampled if each.trace.is_cut_short}:
        count = " and ".join(f"{length:,}" for length in lengths)
        found.insert(0, f"{CUT_SHORT} {count} accesses, since the loops are too irregular to jump over")
    return found
