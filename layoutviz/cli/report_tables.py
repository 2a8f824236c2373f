"""The tables of `report --verbose`. There is one function for each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from layoutviz.cli.text import section, table
from layoutviz.pipeline.exhibits import Table
from layoutviz.study.reports.addressing import MEASURES
from layoutviz.study.reports.gpu_report import GpuReport
from layoutviz.study.reports.report import PassExhibit, Report, StageReport, change
from layoutviz.targets.model import Target
from layoutviz.targets.words import GpuWords
from layoutviz.units import format_size, place_in_table

_MOST_ROWS = 8
_MOST_REQUEST_ROWS = 12


def passes_changed_the_accesses(report: Report) -> bool:
    """Returns False also for passes that change only the arithmetic, after which the caches' figures are the same."""
    before, after = (
        replace(side, addressing=None, accesses=None, classes=None) for side in (report.before, report.after)
    )
    return after != before


def report_tables(report: Report, target: Target) -> list[list[str]]:
    """Returns the lines of each table. There is one for "after" only if the passes changed something in it."""
    before, after, has_changed = report.before, report.after, passes_changed_the_accesses(report)
    return [
        _requests(before.gpu, "before", report.words),
        _requests(after.gpu, "after", report.words) if after.gpu != before.gpu else [],
        _levels({" before": before, " after": after} if has_changed else {"": before}, report.level_figures),
        _blame(before, "before"),
        _blame(after, "after") if has_changed else [],
        _sharing(before, "before"),
        _sharing(after, "after") if has_changed else [],
        _classes(report),
        _objects(before, after),
        _addressing(report, target),
        *map(_exhibit, report.exhibits),
    ]


def _shortened_table(headings: Sequence[str], rows: Sequence[Sequence[object]], total: int) -> list[str]:
    """Returns a table of the first rows out of `total`, and a line that counts the rest. With no rows it is empty."""
    if not rows:
        return []
    lines = table([headings, *rows] if headings else rows)
    if total > len(rows):
        lines.append(f"… and {total - len(rows):,} more; --json lists all")
    return lines


def _requests(gpu: GpuReport | None, side: str, words: GpuWords) -> list[str]:
    if not (gpu and gpu.by_access):
        return []
    rows = []
    for entry in gpu.by_access[:_MOST_REQUEST_ROWS]:
        ideal = entry.ideal_wavefronts if entry.ideal_sectors is None else entry.ideal_sectors
        conflict = f"{entry.conflict_degree}-way" if entry.wavefronts != entry.ideal_wavefronts else ""
        figures = entry.requests, entry.sectors, entry.wavefronts, ideal
        line = place_in_table(entry.line, entry.file_label)
        rows.append([f"{entry.kind} {entry.access}", line, words.memory(entry.memory), *figures, conflict])
    headings = "access", "line", "memory", "requests", "sectors", "wavefronts", "ideal", "conflict"
    how = "as the compiler would merge and split them" if gpu.as_issued else "as written, with none merged or split"
    lines = [*_shortened_table(headings, rows, len(gpu.by_access)), f"Accesses are counted {how}."]
    return section(f"Requests by access, {side}", lines)


def _levels(sides: dict[str, StageReport], wanted: list[str]) -> list[str]:
    """Returns a row for each level and side. The keys of `sides` are what follows a level's name."""
    by_level = list(zip(*(stage.levels_and_tlb for stage in sides.values()), strict=True))
    figures = [figure for figure in wanted if getattr(by_level[0][0], figure) is not None]
    rows = [
        [level.name + side, *(getattr(level, figure) for figure in figures)]
        for levels in by_level
        for side, level in zip(sides, levels, strict=True)
    ]
    return table([["", *figures], *rows])


def _blame(stage: StageReport, side: str) -> list[str]:
    """Lists the accesses that miss most, at the level with the most conflict misses."""
    level = max(stage.levels, key=lambda level: level.conflict or 0)
    blames = level.by_access or []
    rows = []
    for blame in blames[:_MOST_ROWS]:
        names_its_object = _is_named_by(blame.object, blame.access)
        named = blame.access if names_its_object else f"{blame.access} in {blame.object}"
        victim = next(iter(blame.victims), "")
        line = place_in_table(blame.line, blame.file_label)
        rows.append([f"{blame.kind} {named.strip()}", line, blame.misses, blame.conflict, victim])
    headings = "access", "line", "misses", "conflict", "mostly evicts"
    return section(f"{level.name} misses by access, {side}", _shortened_table(headings, rows, len(blames)))


def _sharing(stage: StageReport, side: str) -> list[str]:
    shared = stage.sharing or []
    rows = [
        [entry.object, entry.false_sharing, entry.true_sharing, len(entry.threads)] for entry in shared[:_MOST_ROWS]
    ]
    headings = "object", "false sharing", "true sharing", "threads"
    title = f"{stage.levels[0].name} coherence misses by object, {side}"
    return section(title, _shortened_table(headings, rows, len(shared)))


def _is_named_by(name: str, access: str) -> bool:
    """Returns whether the text of an access shows its object: `m->rows[i][j]` does show `m.rows[*]`."""
    pattern = re.escape(name.removeprefix("*")).replace(r"\[\*\]", r"\[.*\]")
    if not access.lower().startswith(f"{name.lower()}("):  # a call such as `strlen(s)`, and no Fortran subscript
        access = re.sub(r"^\w+\((…, )?", "", access)
    return "|" not in access and bool(re.match(rf"\**{pattern}(?!\w)", access.replace("->", "."), re.IGNORECASE))


def _if_changed(texts: Sequence[str]) -> str:
    """Returns "old → new", or the one text if both are the same."""
    return " → ".join(dict.fromkeys(texts))


def _classes(report: Report) -> list[str]:
    before, after = (
        {total.access_class: total for total in side.classes or ()} for side in (report.before, report.after)
    )
    totals = before | after
    if not (report.function and totals):
        return []
    rows = [["class", "types", "address bits", "executions"]]
    for name, total in totals.items():
        sides = before.get(name), after.get(name)
        types = _if_changed([", ".join(map(str, side.memory_types)) for side in sides if side])
        bits = _if_changed([", ".join(map(str, side.address_bits)) for side in sides if side])
        marks = (" *" if total.by_register_width else "") + ("" if total.is_a_class else " (fits no class)")
        executions = change(*(side.executions if side else 0 for side in sides))
        rows.append([report.words.memory(name) + marks, types, bits, executions])
    lines = table(rows)
    if any(total.by_register_width for total in totals.values()):
        lines.append("* includes accesses with no cast in the IR, whose type is narrower than the target's registers")
    return section("Accesses by class", lines)


def _objects(before: StageReport, after: StageReport) -> list[str]:
    later = {new.name: new for new in after.objects}
    rows = []
    largest = sorted(before.objects, key=lambda old: -old.bytes)[:_MOST_ROWS]
    for old in (old for old in before.objects if old in largest):
        cells = [
            (f"{side.address:#x}", side.written_shape, format_size(side.bytes))
            for side in (old, later.get(old.name, old))
        ]
        rows.append([old.name, *map(_if_changed, zip(*cells, strict=True))])
    return section("Objects", _shortened_table((), rows, len(before.objects)))


def _addressing(report: Report, target: Target) -> list[str]:
    before, after = report.before.addressing, report.after.addressing
    if not (before and after):
        return []
    rows = []
    for key, name in MEASURES.items():
        figure = change(getattr(before, key), getattr(after, key))
        rows.append([name, f"{figure} of {after.registers}" if key == "live_registers" else figure])
    heading = f"Address arithmetic, as executed on {target.instruction_set.name}"
    return section(heading, table(rows))


def _exhibit(shown: PassExhibit) -> list[str]:
    """Lists only a table's emphasised rows; the window, `render` and --json have the rest."""
    exhibit = shown.exhibit
    if not isinstance(exhibit, Table):
        return []
    width = len(exhibit.headings)
    rows = [[*row.cells, *[None] * width][:width] for row in exhibit.rows if row.emphasis in ("strong", "warning")]
    if not rows:
        return []
    side = f", {shown.side}" if shown.side else ""
    # A plugin's row may be blank, and then must not keep its indent.
    lines = [f"  {line}".rstrip() for line in table([exhibit.headings, *rows])]
    return [f"{shown.pass_name}: {exhibit.title}{side}", *lines]
