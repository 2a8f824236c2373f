"""Keeps only those findings from a sample that the exact run would give too.

The windows bound the count of each cause. A finding is sure if it is made again, in the same words, when its own counts
are at their least and its rivals' at their most, and the other way round.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from layoutviz.engine.estimate.levels import Cause, Estimate
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel
from layoutviz.study.causes.cache_findings import CacheCauses, leader
from layoutviz.study.causes.finding import Finding

_SAFETY = 1.5  # a finding's least cost must be so many times what a finding needs
_MOST_OBJECTS_TRIED = 4


def sure_findings(
    stage: Stage, labels: dict[int, SiteLabel], findings: list[Finding], least_share: float
) -> list[Finding]:
    """`least_share` is the share of the whole cost from which an exact run gives a finding."""
    if stage.kernel and stage.kernel.launch and stage.kernel.launch.sampled:
        # How soon groups come back to each other's lines is not seen in a few stretches of them.
        return [finding for finding in findings if finding.kind != "capacity"]
    if not (findings and stage.is_estimated):
        return findings
    if stage.estimates()[0].error is None:
        return []  # what was not seen may outweigh any of them
    doubts = _Doubts(stage, labels)
    most_cost = stage.cost.total
    for estimate, penalty in zip(stage.estimates(), stage.target.miss_penalties(), strict=True):
        most_cost += penalty * (estimate.counts.accesses if estimate.error is None else estimate.error)
    return [finding for finding in findings if doubts.least_cost(finding) > _SAFETY * least_share * most_cost]


class _Doubts:
    def __init__(self, stage: Stage, labels: dict[int, SiteLabel]) -> None:
        self._stage, self._causes = stage, CacheCauses(stage, labels)

    def least_cost(self, finding: Finding) -> float:
        """Returns the finding's lowest cost within the bounds, or 0 if it may not be made at all."""
        if finding.kind in ("aliasing", "straddling"):
            return finding.cost * self._sure_share_of_hazard(finding)
        estimates = self._stage.estimates(tlb=finding.kind == "tlb")
        estimate = next(each for each in estimates if each.counts.name == finding.level)
        if finding.kind == "capacity" and (estimate.counts.capacity or 0) < (estimate.error or 0):
            return 0  # a phase that no window met may have more of them, by another access
        least = float(finding.cost)
        for by_cause in self._variants(finding, estimate):
            again = self._causes.with_counts(replace(estimate.counts, by_cause=by_cause))
            alike = [each for each in again if (each.kind, each.objects) == (finding.kind, finding.objects)]
            if not any(claim(each.message) == claim(finding.message) for each in alike):
                return 0
            # Only strides are found for each access. Those on one line of code make one finding.
            merged = [each for each in alike if each.line == finding.line or finding.kind != "stride"]
            least = min(least, sum(each.cost for each in merged))
        # The bounds on the causes take the level's misses as estimated.
        return least * estimate.sure_share

    def _variants(self, finding: Finding, estimate: Estimate) -> Iterator[Counter[Cause]]:
        def tilted(is_low: Callable[[int], bool]) -> Counter[Cause]:
            return +Counter(
                {key: estimate.fewest[key] if is_low(key[1]) else most for key, most in estimate.most.items()}
            )

        named = [owner for owner, name in enumerate(self._causes.names) if name in finding.objects]
        yield tilted(named.__contains__)
        yield tilted(lambda owner: owner not in named)
        if finding.kind == "unused":  # its words give the bytes for each miss, so the level's own error counts too
            share = (estimate.error or 0) / max(estimate.counts.misses, 1)
            for factor in (max(1 - share, 0), 1 + share):
                yield +Counter({key: round(count * factor) for key, count in estimate.counts.by_cause.items()})
        for owner in named[:_MOST_OBJECTS_TRIED] if len(named) > 1 else ():
            yield tilted(owner.__eq__)

    def _sure_share_of_hazard(self, finding: Finding) -> float:
        hazards = self._stage.hazards
        if finding.kind == "straddling":
            # Its words give the share of the accesses, so that must be the same in all windows.
            return float(all(hazards.straddle_errors[site] < count / 200 for site, count in hazards.straddles.items()))
        named, errors = leader(hazards.aliased), hazards.aliased_errors
        tilted = {pair: count + errors[pair] for pair, count in hazards.aliased.items()}
        tilted[named] = max(hazards.aliased[named] - errors[named], 0)
        if leader(Counter(tilted)) != named:
            return 0
        return max(1 - errors.total() / hazards.aliased.total(), 0)


def claim(message: str) -> str:
    """Returns what a finding says, but for the count of misses or loads in it."""
    return re.sub(r" \((about )?[\d,]+ (\w+ miss(es)?|loads? in all)\)", "", message)
