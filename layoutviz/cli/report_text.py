"""The report, for people."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.cli.class_text import classes_table
from layoutviz.cli.gpu_text import gpu_headlines, requests_table
from layoutviz.cli.text import table
from layoutviz.pipeline.exhibits import Table
from layoutviz.study.reports.addressing import MEASURES, cautions
from layoutviz.study.reports.report import PassExhibit, Report, StageReport, change, plus_or_minus
from layoutviz.targets.model import Target
from layoutviz.units import format_size

_MOST_ROWS = 8
_FIGURES = ("accesses", "misses", "compulsory", "capacity", "conflict", "writebacks")


def report_text(report: Report, file: str, target: Target) -> str:
    # A pass that changes only the arithmetic need not repeat the caches' tables.
    before, after = (
        replace(side, addressing=None, accesses=None, classes=None) for side in (report.before, report.after)
    )
    arguments = ", ".join(f"{name}={value}" for name, value in report.arguments.items())
    subject = f"{report.function}({arguments}) in {file}" if report.function else file
    sections = [
        [report.idle_loops.message] if report.idle_loops else [],
        [
            f"{subject}, on {target.title}" + ("" if report.exact else "; an estimate, see the assumptions"),
            f"loads {change(before.loads, after.loads)}, stores {change(before.stores, after.stores)}",
            *gpu_headlines(before.gpu, after.gpu),
            *(
                f"{old.name} misses {change(old.misses, new.misses)} {plus_or_minus(old, new)}".rstrip()
                + f"   [{geometry}]"
                for old, new, geometry in zip(before.levels, after.levels, target.caches, strict=True)
            ),
        ],
        _listed("Warnings", report.warnings),
        _listed("Findings", [finding.message for finding in before.findings or ()]),
        _listed("Findings after the passes", [finding.message for finding in after.findings or ()] * (after != before)),
        requests_table(before.gpu, "before"),
        requests_table(after.gpu, "after") * (after.gpu != before.gpu),
        _levels(before, after),
        *(_blame(stage, side) for stage, side in ((before, "before"), (after, "after"))[: 1 + (after != before)]),
        classes_table(report),
        _objects(before, after),
        _addressing(report, target),
        _listed(
            "Remarks",
            [f"{r.pass_name} {r.kind}{f' (line {r.line})' if r.line else ''}: {r.message}" for r in report.remarks],
        ),
        *map(_exhibit, report.exhibits),
        _listed("Assumptions", report.assumptions),
        _listed("The model", report.notes),
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)


def _listed(title: str, items: list[str]) -> list[str]:
    return [title, *(f"  {item}" for item in items)] if items else []


def _levels(before: StageReport, after: StageReport) -> list[str]:
    figures = [figure for figure in _FIGURES if getattr(before.levels[0], figure) is not None]
    rows: list[list[object]] = [["", *figures]]
    for old, new in zip(before.levels_and_tlb, after.levels_and_tlb, strict=True):
        sides = ((old, " before"), (new, " after")) if after != before else ((old, ""),)
        rows += [[level.name + side, *(getattr(level, figure) for figure in figures)] for level, side in sides]
    return table(rows)


def _blame(stage: StageReport, side: str) -> list[str]:
    level = max(stage.levels, key=lambda level: level.conflict or 0)
    if not level.by_access:
        return []
    rows: list[list[object]] = [["access", "line", "misses", "conflict", "mostly evicts"]]
    for blame in level.by_access[:_MOST_ROWS]:
        named = (
            blame.access
            if blame.access.startswith(blame.object) and "|" not in blame.access
            else f"{blame.access} in {blame.object}"
        )
        rows.append(
            [f"{blame.kind} {named.strip()}", blame.line, blame.misses, blame.conflict, next(iter(blame.victims), "")]
        )
    return [f"{level.name} misses by access, {side}", *table(rows, "  "), *_rest(len(level.by_access))]


def _objects(before: StageReport, after: StageReport) -> list[str]:
    later = {found.name: found for found in after.objects}
    rows = []
    for old in before.objects[:_MOST_ROWS]:
        pairs = [
            (f"{side.address:#x}", "".join(f"[{extent}]" for extent in side.shape), format_size(side.bytes))
            for side in (old, later.get(old.name, old))
        ]
        rows.append(
            [
                old.name,
                *(first if first == second else f"{first} → {second}" for first, second in zip(*pairs, strict=True)),
            ]
        )
    return ["Objects", *table(rows, "  "), *_rest(len(before.objects))] if rows else []


def _addressing(report: Report, target: Target) -> list[str]:
    before, after = report.before.addressing, report.after.addressing
    if not (before and after):
        return []
    rows = [
        [name, change(getattr(before, key), getattr(after, key)) + f" of {after.registers}" * (key == "live_registers")]
        for key, name in MEASURES.items()
    ]
    heading = f"Address arithmetic, as executed on {target.instruction_set.name}"
    return [heading, *table(rows, "  "), *(f"  {text}" for text in cautions(before, after))]


def _exhibit(shown: PassExhibit) -> list[str]:
    """Only a table's emphasised rows; the window, `render` and --json have the rest."""
    if not isinstance(exhibit := shown.exhibit, Table):
        return []
    rows = [row.cells for row in exhibit.rows if row.emphasis in ("strong", "warning")]
    padded = [[*cells, *[None] * len(exhibit.headings)][: len(exhibit.headings)] for cells in rows]
    return (
        [
            f"{shown.pass_name}: {exhibit.title}" + f", {shown.side}" * bool(shown.side),
            *table([exhibit.headings, *padded], "  "),
        ]
        if rows
        else []
    )


def _rest(count: int) -> list[str]:
    return [f"  … and {count - _MOST_ROWS:,} more; --json lists all"] * (count > _MOST_ROWS)
