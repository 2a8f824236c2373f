"""What the pictures of a GPU's requests are drawn from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.kernel.launch import Launch, Triple
from layoutviz.engine.machine.gpu.requests import GLOBAL, LOCAL, MEMORIES
from layoutviz.errors import UsageError
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel, site_labels
from layoutviz.study.accesses.selection import NOTHING, Selection, site_selections
from layoutviz.study.reports.gpu_report import AccessRequests, GpuReport
from layoutviz.study.reports.report import Report
from layoutviz.study.session import Evaluation
from layoutviz.study.views.merges.merge_matching import Access
from layoutviz.study.views.pictures import PictureSource, Viewpoint
from layoutviz.study.views.places import element_name, moved_address, span_of
from layoutviz.study.views.requests.request_cells import BankCell, Sector, bank_cells, sectors_asked
from layoutviz.study.views.requests.request_log import Found, RequestLog, Timeline
from layoutviz.targets.gpu import Gpu

_MOST_CHOICES = 200


@dataclass(frozen=True)
class Pick:
    """A request, by its access and its number there; or by its position on one side's timeline."""

    access: int | None = None
    request: int | None = None
    position: int | None = None
    is_after: bool = False


@dataclass(frozen=True, kw_only=True)
class PickedViewpoint(Viewpoint):
    """The window keeps a pick for each memory. One that an edit has outdated falls back on the worst request."""

    local_pick: Pick = Pick()
    global_pick: Pick = Pick()


@dataclass(frozen=True)
class AccessChoice:
    access: int  # its number among the accesses before the passes, in the order of the code
    label: str
    requests: int  # that were traced
    selection: Selection


@dataclass(frozen=True)
class Lane:
    item: Triple  # in its group
    element: str


@dataclass(frozen=True)
class ShownRequest:
    label: str
    position: int
    group: Triple
    warp: int
    bytes: int
    units: int
    ideal: int
    degree: int
    lanes: dict[int, Lane]  # the active ones
    words: list[BankCell]  # of local memory
    sectors: list[Sector]  # of global memory


@dataclass(frozen=True)
class RequestSide:
    timeline: Timeline
    request: ShownRequest | None
    absence: str  # why there is none


@dataclass(frozen=True)
class RequestPair:
    gpu: Gpu
    line: int
    is_sampled: bool
    choices: list[AccessChoice]  # the furthest above its ideal first
    access: int | None
    request: int
    before: RequestSide
    after: RequestSide


@dataclass(frozen=True)
class AccessRow:
    label: str
    memory: str
    before: AccessRequests | None
    after: AccessRequests | None
    selection: Selection


def banks(evaluation: Evaluation, view: Viewpoint) -> RequestPair:
    return _pair(evaluation, view, LOCAL)


def sectors(evaluation: Evaluation, view: Viewpoint) -> RequestPair:
    return _pair(evaluation, view, GLOBAL)


def requests(evaluation: Evaluation, view: Viewpoint) -> list[AccessRow]:
    """The accesses furthest above their ideal first, and last those that the passes made."""
    _gpu_of(evaluation)
    before, after = (_by_label(evaluation.figures(stage).gpu) for stage in (evaluation.before, evaluation.after))
    picks: dict[SiteLabel, Selection] = {}
    for stage in {evaluation.before, evaluation.after}:
        selections = site_selections(stage)
        for site, label in site_labels(stage).items():
            picks[label] = picks.get(label, NOTHING) | selections[site]
    return [
        AccessRow(str(key[0]), key[1], before.get(key), after.get(key), picks.get(key[0], NOTHING))
        for key in before | after
    ]


def _by_label(gpu: GpuReport | None) -> dict[tuple[SiteLabel, str], AccessRequests]:
    rows = (gpu.by_access if gpu else None) or []
    return {(SiteLabel(own.access, own.kind == "store", own.file, own.line), own.memory): own for own in rows}


GPU_SOURCES: tuple[PictureSource, ...] = (banks, sectors, requests)


def telling_source(report: Report) -> PictureSource:
    """The picture of a GPU kernel's costliest finding; with none, of local memory if it uses any."""
    by_kind: dict[str, PictureSource] = {"banks": banks, "coalescing": sectors}
    fallback = banks if report.before.gpu and report.before.gpu.local_requests else sectors
    return next((by_kind[found.kind] for found in report.before.findings or [] if found.kind in by_kind), fallback)


def _gpu_of(evaluation: Evaluation) -> Gpu:
    if not (gpu := evaluation.target.gpu):
        raise UsageError(
            f"this view shows a GPU's requests, and {evaluation.target.name} is a CPU; "
            "choose a GPU, as with --target nvidia-a100"
        )
    return gpu


def _pair(evaluation: Evaluation, view: Viewpoint, memory: int) -> RequestPair:
    def log_of(stage: Stage) -> RequestLog:
        return evaluation.session.kept((RequestLog, stage, memory), lambda: RequestLog(stage, memory))

    gpu, before, after = _gpu_of(evaluation), log_of(evaluation.before), log_of(evaluation.after)
    kernel = before.stage.kernel
    numbers = {site: number for number, site in enumerate(sorted(before.labels))}
    ranked = sorted(before.sums, key=lambda site: (before.sums[site].ideal - before.sums[site].units, site))
    sites = {numbers[site]: site for site in ranked}
    if isinstance(view, PickedViewpoint):
        pick = view.local_pick if memory == LOCAL else view.global_pick
    else:
        pick = _checked(Pick(view.access, view.request), before, sites)
    leader, follower = (after, before) if pick.is_after else (before, after)
    found = None if pick.position is None else leader.at(pick.position)
    if pick == Pick() and after.sums and after.worst_excess > 0 >= before.worst_excess:  # the passes did harm
        leader, follower = after, before
        found = after.of_site(max(after.sums, key=lambda site: after.sums[site].units - after.sums[site].ideal), None)
    if found is None and ranked:
        leader, follower = before, after
        site = ranked[0] if pick.access is None else sites.get(pick.access, ranked[0])
        is_in_range = pick.request is not None and pick.request < before.sums[site].requests
        found = before.of_site(site, pick.request if is_in_range else None)
    twin = found
    if found and leader.stage is not follower.stage:
        twin = follower.matching(leader, found, moved_address(leader.stage, follower.stage, _access(found, 0)))
    old, new = (found, twin) if leader is before else (twin, found)
    listed = [site for rank, site in enumerate(ranked) if rank < _MOST_CHOICES or (old and site == old.site)]
    picks = site_selections(before.stage)
    return RequestPair(
        gpu,
        evaluation.target.caches[0].line,
        bool(kernel and kernel.launch and kernel.launch.sampled),
        [
            AccessChoice(numbers[site], str(before.labels[site]), before.sums[site].requests, picks[site])
            for site in listed
        ],
        numbers[old.site] if old else None,
        old.number if old else 0,
        _side(before, old, before.stage, "The passes made this request."),
        _side(after, new, before.stage, "The passes removed this request, or made it part of another access."),
    )


def _checked(pick: Pick, log: RequestLog, sites: dict[int, int]) -> Pick:
    memory = f"{MEMORIES[log.memory]} memory"
    if pick.access is not None and pick.access not in sites:
        others = f"those that do are {', '.join(map(str, sorted(sites)))}" if sites else "none does"
        raise UsageError(f"access {pick.access} makes no request to {memory}; {others}")
    if pick.request is not None and sites:
        access = next(iter(sites)) if pick.access is None else pick.access
        if not 0 <= pick.request < (count := log.sums[sites[access]].requests):
            raise UsageError(f"there is no request {pick.request}; those of access {access} are 0 to {count - 1}")
    return pick


def _access(found: Found, index: int) -> Access:
    own = found.steps.accesses
    return Access(0, int(own.address[index]), int(own.size[index]), bool(own.is_store[index]), found.site)


def _coordinates(number: int, extents: Triple) -> Triple:
    z, y, x = map(int, np.unravel_index(number, extents[::-1]))
    return x, y, z


def _side(log: RequestLog, found: Found | None, original: Stage, absence: str) -> RequestSide:
    if found is None:
        unused = f"The code makes no request to {MEMORIES[log.memory]} memory."
        return RequestSide(log.timeline, None, absence if log.total else unused)
    stage = log.stage
    launch = (stage.kernel.launch if stage.kernel else None) or Launch()
    lanes = {
        item % log.gpu.lanes: Lane(
            _coordinates(item, launch.block), element_name(original, *span_of(stage, _access(found, index))[:2])
        )
        for index, item in enumerate(found.steps.lane.tolist())
    }
    shown = ShownRequest(
        str(log.labels[found.site]), found.position, _coordinates(found.group, launch.grid), found.warp,
        found.bytes, found.units, found.ideal, found.degree, lanes,
        bank_cells(stage.warps, found.steps) if log.memory == LOCAL else [],
        sectors_asked(stage.warps, found.steps) if log.memory == GLOBAL else [],
    )  # fmt: skip
    return RequestSide(log.timeline, shown, "")
