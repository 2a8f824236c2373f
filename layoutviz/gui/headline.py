"""The sentences above a picture."""

from __future__ import annotations

from layoutviz.study.report import LevelReport, Report, change


def levels_named(report: Report, name: str) -> tuple[LevelReport, LevelReport]:
    before, after = (
        next(level for level in (*stage.levels, stage.tlb) if level and level.name == name)
        for stage in (report.before, report.after)
    )
    return before, after


def access_totals(report: Report) -> tuple[int, int]:
    return report.before.loads + report.before.stores, report.after.loads + report.after.stores


def about_misses(report: Report, level_name: str) -> tuple[str, str]:
    """The figure, and its main cause."""
    before, after = levels_named(report, level_name)
    figure = f"{level_name} misses {change(before.misses, after.misses)}"
    if not before.by_access:
        return figure, "Nothing reaches this level."
    kind = "conflict" if (before.conflict or 0) > before.misses / 10 else "capacity" if before.capacity else ""
    if not kind:
        return figure, f"{before.compulsory:,} are first touches, which padding cannot avoid."
    worst = max(before.by_access, key=lambda blame: getattr(blame, kind))
    who = f"the {worst.kind} {worst.access}".strip() + (f" (line {worst.line})" if worst.line else "")
    share = f"{getattr(worst, kind) / getattr(before, kind):.0%}"
    counts = change(getattr(before, kind), getattr(after, kind))
    return figure, f"{kind.capitalize()} misses {counts}; {who} causes {share} of them."


def about_merges(report: Report) -> tuple[str, str]:
    before, after = report.before, report.after
    return (
        f"Accesses {change(*access_totals(report))}",
        f"Loads {change(before.loads, after.loads)}; stores {change(before.stores, after.stores)}.",
    )
