"""The sentences above the pictures of a GPU's requests."""

from __future__ import annotations

from layoutviz.study.reports.gpu_report import GpuReport
from layoutviz.study.reports.report import Report, change
from layoutviz.targets.model import CacheLevel, Target
from layoutviz.units import listed

_OF_BANKS = ("gpu.lanes", "gpu.bank", "gpu.stores_broadcast", "gpu.phases", "local.", "vector_bits")
_OF_SECTORS = ("gpu.lanes", "gpu.sector", "L1.line")


def _sides(report: Report) -> tuple[GpuReport, GpuReport]:
    assert report.before.gpu and report.after.gpu
    return report.before.gpu, report.after.gpu


def _cause(report: Report, kind: str, otherwise: str) -> str:
    """The costliest finding of a kind; one that only the passes bring about says so."""
    found = (
        lead + finding.message.replace("`", "")
        for lead, side in (("", report.before), ("After the passes, ", report.after))
        for finding in side.findings or []
        if finding.kind == kind
    )
    return next(found, otherwise)


def about_banks(report: Report, _: str) -> tuple[str, str]:
    before, after = _sides(report)
    fine = "No request has a bank conflict." if before.local_requests else "The code does not use local memory."
    if after.local_wavefronts > after.ideal_wavefronts or before.local_wavefronts > before.ideal_wavefronts:
        fine = f"Ideally {change(before.ideal_wavefronts, after.ideal_wavefronts)}; the conflicts cost little."
    return f"Wavefronts {change(before.local_wavefronts, after.local_wavefronts)}", _cause(report, "banks", fine)


def about_sectors(report: Report, _: str) -> tuple[str, str]:
    before, after = _sides(report)
    fine = "Each request takes the fewest sectors that can hold its bytes."
    if after.global_sectors > after.ideal_sectors or before.global_sectors > before.ideal_sectors:
        fine = f"Ideally {change(before.ideal_sectors, after.ideal_sectors)}; the extra ones cost little."
    cause = _cause(report, "coalescing", fine if before.global_requests else "The code does not use global memory.")
    return f"Sectors {change(before.global_sectors, after.global_sectors)}", cause


def about_requests(report: Report, _: str) -> tuple[str, str]:
    before, after = _sides(report)
    totals = (own.global_requests + own.local_requests + own.private_requests for own in (before, after))
    return f"Requests {change(*totals)}", (
        f"Sectors {change(before.global_sectors, after.global_sectors)}; "
        f"wavefronts {change(before.local_wavefronts, after.local_wavefronts)}."
    )


def _unverified(target: Target, prefixes: tuple[str, ...]) -> str:
    keys = [figure.key for figure in target.figures if figure.unverified and figure.key.startswith(prefixes)]
    widths = list(dict.fromkeys(key.split()[2] for key in keys if key.startswith("gpu.phases of ")))
    names = [key.removeprefix("gpu.").replace("_", " ").replace(".", " ") for key in keys if "phases" not in key]
    names += [f"phases of {listed(widths)} bits"] if widths else []
    return f"; unverified: {', '.join(names)}" * bool(names)


def banks_model(target: Target, _: CacheLevel) -> str:
    assert target.gpu
    banks = target.gpu.banks
    sharing = "with broadcast" if banks.stores_broadcast else "with broadcast for loads only"
    shape = f"{target.gpu.lanes} lanes, {banks.count} banks of {banks.word} B"
    return f"{target.title}: {shape}, {sharing}{_unverified(target, _OF_BANKS)}"


def sectors_model(target: Target, _: CacheLevel) -> str:
    assert target.gpu
    shape = f"{target.gpu.lanes} lanes, sectors of {target.gpu.sector} B, counted whether they hit or miss"
    return f"{target.title}: {shape}{_unverified(target, _OF_SECTORS)}"


def requests_model(target: Target, _: CacheLevel) -> str:
    assert target.gpu
    gpu = target.gpu
    shape = (
        f"a request is one access by one warp of {gpu.lanes} lanes; sectors of {gpu.sector} B, {gpu.banks.count} banks"
    )
    return f"{target.title}: {shape}{_unverified(target, _OF_BANKS + _OF_SECTORS)}"
