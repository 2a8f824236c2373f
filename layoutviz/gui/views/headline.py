"""The sentences above a picture."""

from __future__ import annotations

from layoutviz.study.reports.addressing import cautions
from layoutviz.study.reports.report import LevelReport, Report, change, plus_or_minus
from layoutviz.targets.model import CacheLevel, Target


def levels_named(report: Report, name: str) -> tuple[LevelReport, LevelReport]:
    return report.before.level(name), report.after.level(name)


def access_totals(report: Report) -> tuple[int, int]:
    return report.before.loads + report.before.stores, report.after.loads + report.after.stores


def about_misses(report: Report, level_name: str) -> tuple[str, str]:
    """The figure, and its main cause before the passes."""
    before, after = levels_named(report, level_name)
    figure = f"{level_name} misses {change(before.misses, after.misses)} {plus_or_minus(before, after)}".rstrip()
    findings = [found for found in report.before.findings or [] if found.kind != "banks"]  # those bypass the caches
    if not before.accesses:
        return figure, "Nothing reaches this level."
    if cause := next((found for found in findings if found.level == level_name), next(iter(findings), None)):
        return figure, cause.message.replace("`", "")
    if caveat := report.before.placement_caveat:
        return figure, f"{caveat[0].upper()}{caveat[1:]}."
    if report.before.is_estimated:  # it leaves out the findings that it is not sure of
        return figure, "The estimate shows no sure cause."
    if (before.compulsory or 0) < before.misses / 2:
        return figure, "Most are of lines that were lost and needed again, but no single cause stands out."
    return figure, f"{before.compulsory:,} are first touches, which no layout of the same data avoids."


def about_merges(report: Report, _: str) -> tuple[str, str]:
    before, after = report.before, report.after
    details = f"Loads {change(before.loads, after.loads)}; stores {change(before.stores, after.stores)}."
    return f"Accesses {change(*access_totals(report))}", details


def about_addresses(report: Report, _: str) -> tuple[str, str]:
    before, after = report.before.addressing, report.after.addressing
    if not (before and after):
        return "Address cost", "A recorded trace has no code that computes addresses."
    meaning = "Weighted operations that no addressing mode absorbs."
    return f"Address cost {change(before.cost, after.cost)}", " ".join(cautions(before, after)) or meaning


def about_details(report: Report, level_name: str) -> tuple[str, str]:
    """Of the figures that passes aim at, the first that these ones changed."""
    before, after = report.before.addressing, report.after.addressing
    old, new = levels_named(report, level_name)
    if before and after and before != after and old.misses == new.misses:
        figures = (
            f"Induction variables {change(before.induction_variables, after.induction_variables)}; multiplies"
            f" {change(before.multiplies, after.multiplies)}."
        )
        return about_addresses(report, level_name)[0], " ".join([figures, *cautions(before, after)])
    return (about_merges if len(set(access_totals(report))) > 1 else about_misses)(report, level_name)


def level_model(target: Target, level: CacheLevel) -> str:
    return f"{target.title}, {level.name}: {'; '.join(target.approximations(level)) or level}"


def arithmetic_model(target: Target, _: CacheLevel) -> str:
    machine = target.instruction_set
    add, shift, multiply = (machine.weight(operation, 64) for operation in ("add", "shift", "multiply"))
    return f"Rough weights on {machine.name}, at 64 bits: add {add}, shift {shift}, multiply {multiply}"
