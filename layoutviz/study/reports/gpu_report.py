"""A stage's requests to a GPU's memories, in Nsight Compute's terms."""

from __future__ import annotations

from dataclasses import dataclass, replace

from layoutviz.engine.machine.gpu.requests import GLOBAL, LOCAL, MEMORIES, PRIVATE
from layoutviz.engine.machine.gpu.totals import SiteRequests
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel


@dataclass(frozen=True)
class AccessRequests:
    """Of one access in the source, to one memory. Fields that the memory does not have are None."""

    access: str
    kind: str  # load or store
    file: str | None
    line: int | None
    memory: str  # global, local or private
    requests: int
    bytes: int  # distinct within each request
    sectors: int | None
    ideal_sectors: int | None
    wavefronts: int | None
    ideal_wavefronts: int | None
    conflict_degree: int | None  # the most distinct words that one phase asks of one bank


@dataclass(frozen=True)
class GpuReport:
    global_requests: int
    global_sectors: int
    local_requests: int
    local_wavefronts: int
    private_requests: int
    global_bytes: int
    ideal_sectors: int
    ideal_wavefronts: int
    by_access: list[AccessRequests] | None  # those furthest above their ideal first


GPU_FIGURES = ("global_requests", "global_sectors", "local_requests", "local_wavefronts")


def by_label(stage: Stage, labels: dict[int, SiteLabel]) -> dict[tuple[SiteLabel, int], tuple[int, SiteRequests]]:
    """By label and memory, so that unrolled copies count as one: the site with the worst request, and the sums."""
    found: dict[tuple[SiteLabel, int], tuple[int, SiteRequests]] = {}
    for (site, memory), sums in stage.request_totals.by_site.items():
        key = labels.get(site, SiteLabel("", False)), memory
        if key in found:
            old_site, old = found[key]
            site, worst = (old_site, old) if old.worst_excess >= sums.worst_excess else (site, sums)
            added = {name: getattr(old, name) + getattr(sums, name) for name in SiteRequests.SUMS}
            sums = replace(worst, degree=max(old.degree, sums.degree), **added)
        found[key] = site, sums
    return dict(sorted(found.items(), key=lambda item: item[1][1].ideal - item[1][1].units))


def gpu_report(stage: Stage, labels: dict[int, SiteLabel] | None) -> GpuReport | None:
    if not stage.target.gpu:
        return None

    def total(memory: int, name: str) -> int:
        return stage.scaled(stage.request_totals.total(memory, name))

    def row(label: SiteLabel, memory: int, sums: SiteRequests) -> AccessRequests:
        requests, size, units, ideal = map(stage.scaled, (sums.requests, sums.bytes, sums.units, sums.ideal))
        sectors = (units, ideal) if memory == GLOBAL else (None, None)
        banks = (units, ideal, sums.degree) if memory == LOCAL else (None, None, None)
        kind = "store" if label.is_store else "load"
        return AccessRequests(
            label.text, kind, label.file, label.line, MEMORIES[memory], requests, size, *sectors, *banks
        )

    return GpuReport(
        total(GLOBAL, "requests"),
        total(GLOBAL, "units"),
        total(LOCAL, "requests"),
        total(LOCAL, "units"),
        total(PRIVATE, "requests"),
        total(GLOBAL, "bytes"),
        total(GLOBAL, "ideal"),
        total(LOCAL, "ideal"),
        None if labels is None else [row(*key, sums) for key, (_, sums) in by_label(stage, labels).items()],
    )
