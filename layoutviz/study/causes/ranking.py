"""Gathers a stage's findings, ranks them by the time that they cost, and drops those that a sample leaves in doubt.

An estimate bounds the count of each cause. A finding is sure if it is made again, in the same words, when its own
counts are at their least and its rivals' at their most, and the other way round.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from layoutviz.engine.estimate.levels import Cause, Estimate
from layoutviz.engine.machine.events import COHERENCE
from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.study.accesses.labels import SiteLabel
from layoutviz.study.causes.cache_findings import CacheCauses, leader
from layoutviz.study.causes.finding import Finding
from layoutviz.study.causes.gpu_findings import gpu_causes
from layoutviz.study.causes.recorded_sharing import recorded_sharing_causes
from layoutviz.study.causes.sharing_findings import SHARING_KINDS, sharing_causes

_LEAST_SHARE = 0.005  # of the whole time
_MOST_FINDINGS = 8

_SAFETY = 1.5  # a finding's least cost must be so many times what a finding needs
_MOST_OBJECTS_TRIED = 4


def find_causes(stage: Stage, labels: dict[int, SiteLabel], *, with_tlb: bool) -> list[Finding]:
    """Returns the findings that are worth reading, the costliest first."""
    findings = list(CacheCauses(stage, labels).all(with_tlb))
    findings += sharing_causes(stage, labels) if stage.kernel else recorded_sharing_causes(stage)
    if stage.target.gpu:
        findings += gpu_causes(stage, labels)
    merged: dict[Hashable, Finding] = {}
    for finding in sorted(findings, key=lambda finding: -finding.cost):
        # Unrolled copies of an access, and a stencil's neighbours, have one cause.
        key = finding.kind, finding.level, finding.file, finding.line, *finding.objects
        if old := merged.get(key):
            finding = replace(
                old,
                cost=old.cost + finding.cost,
                selection=old.selection | finding.selection,
                misses_explained=old.misses_explained + finding.misses_explained,
            )
        merged[key] = finding
    notable = [finding for finding in merged.values() if finding.cost > _LEAST_SHARE * stage.time.cycles]
    notable.sort(key=lambda finding: -finding.cost)
    if stage.target.gpu:  # its misses are only a guide, so what its requests show comes first
        notable.sort(key=lambda finding: finding.level is not None)
    sure = _sure_findings(stage, labels, notable[:_MOST_FINDINGS])
    return [replace(finding, cost=stage.scaled(finding.cost)) for finding in sure]


def _sure_findings(stage: Stage, labels: dict[int, SiteLabel], findings: list[Finding]) -> list[Finding]:
    """Returns those of the findings that the exact run would give too."""
    if stage.coverage is Coverage.SOME_GROUPS:
        # How soon groups come back to each other's lines is not seen in a few stretches of them.
        return [finding for finding in findings if finding.kind != "capacity"]
    if not (findings and stage.is_estimated):
        return findings
    if stage.estimates()[0].error is None:
        return []  # what was not seen may outweigh any of them
    doubts = _Doubts(stage, labels)
    most_cost = stage.time.cycles
    for estimate, price in zip(stage.estimates(), stage.time.mean_miss, strict=True):
        most_cost += price * (estimate.counts.accesses if estimate.error is None else estimate.error)
    return [finding for finding in findings if doubts.least_cost(finding) > _SAFETY * _LEAST_SHARE * most_cost]


class _Doubts:
    """Tests the findings of an estimated stage against the bounds on its counts."""

    def __init__(self, stage: Stage, labels: dict[int, SiteLabel]) -> None:
        self._stage, self._causes = stage, CacheCauses(stage, labels)

    def least_cost(self, finding: Finding) -> float:
        """Returns the finding's lowest cost within the bounds, or 0 if it may not be made at all."""
        if finding.kind in ("aliasing", "straddling"):
            return finding.cost * self._sure_share_of_hazard(finding)
        if finding.kind in SHARING_KINDS:
            first = self._stage.estimates()[0]
            fewest = sum(count for (_, _, miss_class), count in first.fewest.items() if miss_class == COHERENCE)
            return finding.cost * fewest / max(first.counts.coherence or 0, 1)
        estimates = self._stage.estimates(tlb=finding.kind == "tlb")
        estimate = next(estimate for estimate in estimates if estimate.counts.name == finding.level)
        if finding.kind == "capacity" and (estimate.counts.capacity or 0) < (estimate.error or 0):
            return 0  # a phase that no window met may have more of them, by another access
        least = float(finding.cost)
        for by_cause in self._variants(finding, estimate):
            again = self._causes.with_counts(replace(estimate.counts, by_cause=by_cause))
            alike = [other for other in again if (other.kind, other.objects) == (finding.kind, finding.objects)]
            if not any(claim(other.message) == claim(finding.message) for other in alike):
                return 0
            # Only strides are found for each access. Those on one line of code make one finding.
            place = finding.file, finding.line
            merged = [other for other in alike if (other.file, other.line) == place or finding.kind != "stride"]
            least = min(least, sum(other.cost for other in merged))
        # The bounds on the causes take the level's misses as estimated.
        return least * estimate.sure_share

    def _variants(self, finding: Finding, estimate: Estimate) -> Iterator[Counter[Cause]]:
        """Yields the counts, within the estimate's bounds, that are likeliest to change the finding."""

        def tilted(low_objects: set[int]) -> Counter[Cause]:
            """Returns the fewest misses for these objects, and the most for all others."""
            return +Counter(
                {key: estimate.fewest[key] if key[1] in low_objects else most for key, most in estimate.most.items()}
            )

        owners = sorted({owner for _, owner, _ in estimate.most})
        named = [owner for owner in owners if self._causes.names[owner] in finding.objects]
        yield tilted(set(named))
        yield tilted(set(owners) - set(named))
        if finding.kind == "unused":  # its words give the bytes for each miss, so the level's own error counts too
            share = (estimate.error or 0) / max(estimate.counts.misses, 1)
            for factor in (max(1 - share, 0), 1 + share):
                yield +Counter({key: round(count * factor) for key, count in estimate.counts.by_cause.items()})
        if len(named) > 1:
            for owner in named[:_MOST_OBJECTS_TRIED]:
                yield tilted({owner})

    def _sure_share_of_hazard(self, finding: Finding) -> float:
        """Returns the share of the finding's cost that is certain, or 0 if its words may be wrong."""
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
    return re.sub(r" \((about )?[\d,]+ (\w+ miss(es)?|loads?)( in all)?\)", "", message)
