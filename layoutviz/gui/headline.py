"""The sentences above a picture."""

from __future__ import annotations

from layoutviz.study.report import LevelReport, Report, change


def levels_named(report: Report, name: str) -> tuple[LevelReport, LevelReport]:
    return report.before.level(name), report.after.level(name)


def access_totals(report: Report) -> tuple[int, int]:
    return report.before.loads + report.before.stores, report.after.loads + report.after.stores


def about_misses(report: Report, level_name: str) -> tuple[str, str]:
    """The figure, and its main cause before the passes."""
    before, after = levels_named(report, level_name)
    figure, findings = f"{level_name} misses {change(before.misses, after.misses)}", report.before.findings or []
    if not before.accesses:
        return figure, "Nothing reaches this level."
    if cause := next((found for found in findings if found.level == level_name), next(iter(findings), None)):
        return figure, cause.message.replace("`", "")
    return figure, f"{before.compulsory:,} are first touches, which no layout of the same data avoids."


def about_merges(report: Report) -> tuple[str, str]:
    before, after = report.before, report.after
    details = f"Loads {change(before.loads, after.loads)}; stores {change(before.stores, after.stores)}."
    return f"Accesses {change(*access_totals(report))}", details
