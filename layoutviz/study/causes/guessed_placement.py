"""Tells the problems of the code from those that only our choice of addresses makes.

Nothing says where a function's pointer arguments, globals and unknown heap objects lie. Where that may matter, the
same accesses are simulated again under another plausible placement, and only what holds under both is reported.
"""

from __future__ import annotations

from dataclasses import replace

from layoutviz.engine.kernel.placement import place_otherwise
from layoutviz.engine.trace.trace import PlacedObject, as_shown
from layoutviz.pipeline.stage import Stage
from layoutviz.study.causes.finding import Finding
from layoutviz.units import listed

LEAST_SURVIVING_SHARE = 0.2  # of a finding's cost or a cure's gain, under the other placement
_NOTABLE_SHARE = 0.1  # of the whole cost: if the guess accounts for this much, the user is told
_NEGLIGIBLE_SHARE = 0.01  # of the bytes of the objects in a finding
_MANY_OBJECTS = 8  # a page for each can then crowd a TLB, or a cache's sets


def guessed_objects(stage: Stage) -> list[PlacedObject]:
    """Returns the objects in use whose addresses come from no spec or capture, no `--place` and no call in the code."""
    if stage.kernel is None or stage.whole_program or stage.kernel.captured:
        return []
    return [
        placed
        for placed in stage.trace.objects
        if placed.touched and placed.extent.address is None
        if not placed.extent.is_spaced_alike
    ]


def may_depend_on_guess(stage: Stage) -> bool:
    """Tells whether another placement could change the counts.

    It cannot for a lone object on a page boundary, which meets no other and is as well aligned as it can be.
    """
    guessed = guessed_objects(stage)
    if not guessed:
        return False
    return guessed[0].extent.kind == "pointee" or sum(placed.touched for placed in stage.trace.objects) > 1


def placed_otherwise(stage: Stage) -> Stage:
    """Returns a stage with the same code and gaps, under the other placement. It needs no new survey."""
    assert stage.kernel
    addresses = place_otherwise(stage.kernel, [placed.extent for placed in stage.trace.objects])
    return stage.placed_at(addresses, spreads_pools=True)


def confirm(stage: Stage, findings: list[Finding]) -> tuple[list[Finding], str | None]:
    """Returns the findings that hold under both placements, and the caveat if the counts depend much on the guess.

    It simulates the other placement only if some finding could be due to the guess.
    """
    doubtful = [finding for finding in findings if _is_doubtful(stage, finding)]
    if not doubtful:
        return findings, None
    other = placed_otherwise(stage)
    invented, invented_cycles = [], 0.0
    names = [level.name for level in stage.target.caches]
    deepest = max((names.index(finding.level) for finding in doubtful if finding.level in names), default=0)
    # Several cores take few short cuts, so it pays to leave out the levels that no finding is about.
    upper = other.on(replace(stage.target, caches=stage.target.caches[: deepest + 1])) if stage.threads > 1 else other
    for finding in doubtful:
        vanishing = _vanishing_share(finding, stage, upper)
        invented_cycles += vanishing * finding.cost
        if vanishing > 1 - LEAST_SURVIVING_SHARE:
            invented.append(finding)
    kept = [finding for finding in findings if finding not in invented]
    is_notable = invented_cycles >= _NOTABLE_SHARE * stage.scaled(round(stage.time.cycles))
    return kept, caveat(stage, other) if is_notable else None


def _is_doubtful(stage: Stage, finding: Finding) -> bool:
    """Tells whether the finding may be due to the guess.

    Capacity misses, unused bytes and a stride inside one object are the same wherever the objects lie.
    """
    if not may_depend_on_guess(stage):
        return False
    guessed = guessed_objects(stage)
    on_heap = {placed.shown_name for placed in guessed if placed.extent.kind in ("pointee", "heap")}
    match finding.kind:
        case "evictions" if _names_only_sure_objects(stage, finding, guessed):
            return False
        case "evictions":  # among very many objects, the finding names none of them
            return len(finding.objects) > 1 or bool(on_heap) or len(guessed) >= _MANY_OBJECTS
        case "aliasing":
            return len(finding.objects) > 1 or any(placed.extent.like in finding.objects for placed in guessed)
        case "stride":  # it may step from one object to the next
            return not on_heap.isdisjoint(finding.objects)
        case "false-sharing":  # nothing says that what two pointers point to lies side by side
            invented = [placed for placed in guessed if placed.extent.kind == "pointee"]
            named = [placed for placed in invented if placed.shown_name in finding.objects]
            return bool(named) and (len(named) > 1 or len(finding.objects) > 1 or named[0].extent.blocks > 1)
        case "straddling":
            return any(placed.extent.kind == "pointee" for placed in guessed)
        case "tlb":  # stack slots, and small blocks that the code allocates, could not lie on fewer pages
            return sum(placed.extent.kind not in ("heap", "stack") for placed in guessed) >= _MANY_OBJECTS
    return False


def _names_only_sure_objects(stage: Stage, finding: Finding, guessed: list[PlacedObject]) -> bool:
    """A few small blocks beside large ones do not count, such as the first buffers of a vector that grows."""
    named = [placed for placed in guessed if {placed.name, placed.shown_name} & {*finding.objects}]
    if any(placed.extent.kind != "heap" for placed in named):
        return False
    all_bytes = sum(placed.bytes for placed in stage.trace.objects if placed.shown_name in finding.objects)
    return sum(placed.bytes for placed in named) < _NEGLIGIBLE_SHARE * all_bytes


def _vanishing_share(finding: Finding, stage: Stage, other: Stage) -> float:
    """Returns how much of what the finding counts is gone under the other placement, from 0 to 1."""
    if finding.kind == "aliasing":
        counted = stage.hazards.aliased.total()
        gone = counted - other.hazards.aliased.total()
    elif finding.kind == "straddling":
        counted = stage.hazards.straddles.total()
        gone = counted - other.hazards.straddles.total()
    elif finding.kind == "tlb":
        tlb = stage.counts(tlb=True)[0]
        counted = (tlb.capacity or 0) + (tlb.conflict or 0)
        gone = tlb.misses - other.counts(classify=False, tlb=True)[0].misses
    else:
        depth = [level.name for level in stage.target.caches].index(finding.level or "")
        counted = stage.scaled(finding.misses_explained)
        gone = stage.scaled(stage.counts()[depth].misses - other.counts(classify=False)[depth].misses)
    return min(max(gone / max(counted, 1), 0), 1)


def cost_caveat(stage: Stage, other: Stage) -> str | None:
    """Returns the caveat if the guess accounts for much of the stage's cost, and else None."""
    is_notable = stage.time.cycles - other.time.cycles >= _NOTABLE_SHARE * stage.time.cycles
    return caveat(stage, other) if is_notable else None


def caveat(stage: Stage, other: Stage) -> str:
    """Returns the sentences that tell the user how the counts change under the other placement."""
    guessed = guessed_objects(stage)
    if any(placed.extent.kind in ("pointee", "heap") for placed in guessed):
        elsewhere = "With other data between the heap's blocks"
    else:
        elsewhere = "Placed as malloc and the linker would, and not each at the start of a page"
    saved = max(1 - other.cost.total / stage.cost.total, 0)
    levels = zip(stage.counts(classify=False), other.counts(classify=False), strict=True)
    fewer = [
        f"{here.name} has {stage.scaled(there.misses):,} misses, not {stage.scaled(here.misses):,}"
        for here, there in levels
        if there.misses < here.misses * (1 - _NOTABLE_SHARE)
    ]
    effect = fewer[0] if fewer else f"the cost is {saved:.0%} lower"
    return (
        f"the counts depend on where {listed(list(as_shown(guessed)))} lie in memory, which is a guess. "
        f"{elsewhere}, {effect}. Findings and fixes that hold only for the guess are left out; "
        "give real addresses with --place"
    )
