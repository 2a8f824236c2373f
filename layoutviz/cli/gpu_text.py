"""The GPU's part of the report, for people."""

from __future__ import annotations

from layoutviz.cli.text import table
from layoutviz.study.reports.gpu_report import GpuReport
from layoutviz.study.reports.report import change

_MOST_ROWS = 12


def gpu_headlines(before: GpuReport | None, after: GpuReport | None) -> list[str]:
    if not (before and after):
        return []
    lines = [
        f"global requests {change(before.global_requests, after.global_requests)}, "
        f"sectors {change(before.global_sectors, after.global_sectors)}"
    ]
    if before.local_requests or after.local_requests:
        lines.append(
            f"local requests {change(before.local_requests, after.local_requests)}, "
            f"wavefronts {change(before.local_wavefronts, after.local_wavefronts)}"
        )
    return lines


def requests_table(gpu: GpuReport | None, side: str) -> list[str]:
    if not (gpu and gpu.by_access):
        return []
    rows: list[list[object]] = [["access", "line", "memory", "requests", "sectors", "wavefronts", "ideal", "conflict"]]
    for own in gpu.by_access[:_MOST_ROWS]:
        ideal = own.ideal_wavefronts if own.ideal_sectors is None else own.ideal_sectors
        conflict = f"{own.conflict_degree}-way" * (own.wavefronts != own.ideal_wavefronts)
        figures = own.requests, own.sectors, own.wavefronts, ideal
        rows.append([f"{own.kind} {own.access}", own.line, own.memory, *figures, conflict])
    rest = [f"  … and {len(gpu.by_access) - _MOST_ROWS:,} more; --json lists all"] * (len(gpu.by_access) > _MOST_ROWS)
    return [f"Requests by access, {side}", *table(rows, "  "), *rest]
