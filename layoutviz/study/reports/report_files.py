"""A report as CSV, and as one HTML page that needs no other file. Users' text stays text in both."""

from __future__ import annotations

import base64
import csv
import io
from collections.abc import Iterable, Sequence
from html import escape

from layoutviz.study.reports.report import Report, change
from layoutviz.units import place_in_table

Row = Sequence[str | int | float]
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; background: white; max-width: 76em; margin: 2em auto; }
img { max-width: 100%; border: 1px solid #d0d7de; } table { border-collapse: collapse; }
td, th { padding: .15em .7em; text-align: left; border-bottom: 1px solid #d0d7de; } td.n { text-align: right; }
pre { background: #f6f8fa; padding: .7em; white-space: pre-wrap; } .estimate { color: #b3261e; }
"""


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Returns the rows as CSV. Text that begins like a formula gets an apostrophe, since a spreadsheet would run it."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell[:1] in tuple("=+-@\t\r") else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def access_rows(report: Report) -> list[Row]:
    levels = [level.name for level in report.after.levels_and_tlb]
    rows: list[Row] = [
        [
            "side",
            "access",
            "kind",
            "line",
            "class",
            "executions",
            *(f"{name} {what}" for name in levels for what in ("misses", "conflict")),
        ]
    ]
    for side, stage in (("before", report.before), ("after", report.after)):
        for row in stage.accesses or ():
            counts = [table.get(name, "") for name in levels for table in (row.misses, row.conflict)]
            line = place_in_table(row.line, row.file_label) or ""
            rows.append([side, row.access, row.kind, line, row.access_class, row.executions, *counts])
    return rows


def _table(rows: Sequence[Row]) -> str:
    def cell(value: str | int | float) -> str:
        return f"<td>{escape(value)}</td>" if isinstance(value, str) else f'<td class="n">{value:,}</td>'

    head = "".join(f"<th>{escape(str(title))}</th>" for title in rows[0])
    return (
        f"<table><tr>{head}</tr>\n" + "\n".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows[1:]) + "</table>"
    )


def _list(title: str, texts: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return f"<h2>{title}</h2><ul>{items}</ul>" if texts else ""


def _picture(title: str, about: str, png: bytes) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<h2>{escape(title)}</h2><img alt="{escape(about)}" src="{source}">'


def html_page(report: Report, title: str, command: str, pictures: Sequence[tuple[str, str, bytes]]) -> str:
    """Returns the whole page. Each picture has a title, a description and its PNG."""
    figures = report.level_figures
    counts: list[Row] = [["level", *figures]]
    for before, after in zip(report.before.levels_and_tlb, report.after.levels_and_tlb, strict=False):
        counts.append([before.name, *(change(getattr(before, name), getattr(after, name)) for name in figures)])
    given = ", ".join(f"{name} = {value}" for name, value in report.arguments.items())
    later_findings = report.after.findings if report.after != report.before else None
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>',
        f"<h1>{escape(title)}</h1><p>{escape(given)}</p><pre>{escape(command)}</pre>",
        f'<p class="estimate">{escape(report.idle_loops.message)}</p>' if report.idle_loops else "",
        "<p>The figures are exact for the model.</p>"
        if report.exact
        else '<p class="estimate">This is an estimate.</p>',
        _list("Assumed", report.assumptions),
        _list("Warnings", report.warnings),
        _list("Findings", [finding.signed_message.replace("`", "") for finding in report.before.findings or ()]),
        _list(
            "Findings after the passes", [finding.signed_message.replace("`", "") for finding in later_findings or ()]
        ),
        f"<h2>Counts, before → after</h2>{_table(counts)}",
        *(_picture(*picture) for picture in pictures),
        _list("Remarks", [f"{remark.pass_name} {remark.kind}: {remark.message}" for remark in report.remarks]),
        f"<h2>Accesses</h2>{_table(access_rows(report))}",
        _list("The model", report.notes),
        "</html>\n",
    ]
    return "\n".join(filter(None, parts))
