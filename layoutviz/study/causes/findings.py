"""Says in sentences why a stage is slow, the costliest cause first."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel
from layoutviz.study.causes.cache_findings import CacheCauses
from layoutviz.study.causes.finding import Finding
from layoutviz.study.causes.gpu_findings import gpu_causes
from layoutviz.study.causes.sampled_findings import sure_findings

_LEAST_SHARE = 0.005  # of the whole cost
_MOST_FINDINGS = 8


def find_causes(stage: Stage, labels: dict[int, SiteLabel], *, with_tlb: bool) -> list[Finding]:
    found = [*CacheCauses(stage, labels).all(with_tlb), *(gpu_causes(stage, labels) if stage.target.gpu else ())]
    merged: dict[Hashable, Finding] = {}
    for finding in sorted(found, key=lambda finding: -finding.cost):
        # Unrolled copies of an access, and a stencil's neighbours, have one cause.
        key = finding.kind, finding.level, finding.line, *finding.objects
        if old := merged.get(key):
            finding = replace(old, cost=old.cost + finding.cost, selection=old.selection | finding.selection)
        merged[key] = finding
    kept = [finding for finding in merged.values() if finding.cost > _LEAST_SHARE * stage.cost.total]
    kept.sort(key=lambda finding: -finding.cost)
    kept = sure_findings(stage, labels, kept[:_MOST_FINDINGS], _LEAST_SHARE)
    return [replace(finding, cost=stage.scaled(finding.cost)) for finding in kept]
