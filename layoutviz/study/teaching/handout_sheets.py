"""The code, lists and tables that a handout shows in place of the window's tabs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from layoutviz.errors import InputError
from layoutviz.pipeline.exhibits import Row, Table
from layoutviz.study.reports.report import Report, StageReport
from layoutviz.study.session import Evaluation
from layoutviz.study.views.code.assembly import assembly_diff
from layoutviz.study.views.code.source import source_parts
from layoutviz.study.views.details import exhibit_groups
from layoutviz.study.views.step.picture import Stepping
from layoutviz.study.views.step.step_story import Story
from layoutviz.study.views.viewpoint import Side

_MOST_STEPS = 64
_MOST_ROWS = 1000  # of a table or a listing


@dataclass(frozen=True)
class Sheet:
    """Something that unfolds under a title: numbered lines of code, sentences, or a table."""

    title: str
    lines: Sequence[tuple[int, str]] = ()
    sentences: Sequence[str] = ()
    headings: Sequence[str] = ()
    rows: Sequence[Row] = ()
    is_open: bool = True


def _cut_note(count: int) -> list[str]:
    return [f"These are the first {_MOST_ROWS:,} of {count:,}."] if count > _MOST_ROWS else []


def _listing(title: str, lines: Sequence[str], first_line: int = 1) -> Sheet:
    numbered = [(number, line.expandtabs()) for number, line in enumerate(lines[:_MOST_ROWS], first_line)]
    return Sheet(title, lines=numbered, sentences=_cut_note(len(lines)))


def _table(title: str, headings: Sequence[str], rows: Sequence[Row], caption: str = "") -> Sheet:
    sentences = [caption] if caption else []
    return Sheet(title, sentences=sentences + _cut_note(len(rows)), headings=headings, rows=rows[:_MOST_ROWS])


def _sentences(title: str, texts: Sequence[str]) -> Sheet:
    return Sheet(title, sentences=[text.replace("`", "") for text in texts] or ["There are none."])


def code_sheet(evaluation: Evaluation) -> Sheet | None:
    """Returns the source file that has the most misses, or None if the input has no source."""
    if evaluation.program is None:
        return None
    parts = source_parts(evaluation.program, evaluation.report(), evaluation.target.caches[0].name)
    if not (parts and parts[0].text):
        return None
    return _listing("The code", parts[0].text.split("\n"), parts[0].first_line)


def tab_sheet(tab: str, evaluation: Evaluation, side: Side) -> Sheet | None:
    """Returns one side of the tab that a lesson points to. The source is left out, since the page opens with it."""
    report = evaluation.report()
    figures: StageReport = getattr(report, side)
    match tab:
        case "counts":
            return _counts(report, figures)
        case "accesses":
            return _accesses(figures)
        case "findings":
            return _sentences("Findings", [finding.signed_message for finding in figures.findings or ()])
        case "remarks" if side == "after" and evaluation.settings.passes:
            return _sentences("Remarks", [f"{remark.pass_name}: {remark.message}" for remark in report.remarks])
        case "target":
            return _sentences("Target", [f"{level.name}: {level}" for level in evaluation.target.levels_and_tlb])
        case "ir" if evaluation.program:
            return _listing("IR", getattr(evaluation, side).text.splitlines())
        case "assembly" if evaluation.program:
            return _assembly(evaluation, side)
    return None


def _counts(report: Report, figures: StageReport) -> Sheet:
    levels = figures.levels_and_tlb
    rows = [Row((name, *(getattr(level, name) for level in levels))) for name in report.level_figures]
    return _table("Counts", ["", *(level.name for level in levels)], rows)


def _accesses(figures: StageReport) -> Sheet:
    levels = [level.name for level in figures.levels]
    rows = []
    for access in figures.accesses or ():
        misses = [access.misses.get(level) for level in levels]
        rows.append(Row((access.kind, access.access, access.line, access.executions, *misses)))
    return _table("Accesses", ["kind", "access", "line", "runs", *(f"{level} misses" for level in levels)], rows)


def _assembly(evaluation: Evaluation, side: Side) -> Sheet:
    try:
        lines = [getattr(row, side) for row in assembly_diff(evaluation).rows]
    except InputError as error:
        return _sentences("Assembly", [f"There is none: {error.cause}."])
    return _listing("Assembly", [line.text for line in lines if line])


def steps_sheet(stepping: Stepping) -> Sheet | None:
    """Returns a row for each of the first accesses, which stand in for stepping through them."""
    block = stepping.block
    if block is None:
        return None
    first = 0 if stepping.position < _MOST_STEPS else stepping.position
    rows = []
    for position in range(first, min(first + _MOST_STEPS, block.stop)):
        story = Story.of(block, position)
        victim = story.main.victim if story.main else None
        evicted = "" if victim is None else block.names.held(victim, block.level.line)
        cells = position, story.action, f"{story.address:#x}", story.split[1], story.outcome, evicted
        rows.append(Row(cells, "warning" if "miss" in story.outcome else "plain"))
    title = "Every access" if len(rows) == stepping.length else f"Accesses {first:,} to {first + len(rows) - 1:,}"
    headings = "number", "access", "address", "set", "outcome", "evicts the line of"
    return Sheet(f"{title}, one by one", headings=headings, rows=rows, is_open=False)


def details_sheets(report: Report) -> list[Sheet]:
    """Returns the tables that the Details view opens on."""
    exhibits = next(iter(exhibit_groups(report).values()), [])
    tables = [exhibit for exhibit in exhibits if isinstance(exhibit, Table)]
    return [_table(table.title, table.headings, table.rows, table.caption) for table in tables]
