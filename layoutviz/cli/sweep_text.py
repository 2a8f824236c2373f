"""A sweep as a table, and as CSV."""

from __future__ import annotations

import csv
import io

from layoutviz.cli.text import table
from layoutviz.study.sweep import Sweep

_ALL_FIGURES = ("accesses", "misses", "compulsory", "capacity", "conflict", "writebacks")


def _rows(sweep: Sweep, keys: tuple[str, ...]) -> list[list[object]]:
    """The headings, then the "after" figures of each point."""
    records: list[dict[str, object]] = []
    for row in sweep.rows:
        record: dict[str, object] = {"error": row.error}
        if row.report:
            after = row.report.after
            record = {"loads": after.loads, "stores": after.stores, "cost": after.cost}
            record |= {f"{level.name.lower()}.{key}": getattr(level, key) for level in after.levels for key in keys}
            record["warning"] = "the loops never ran" if row.report.idle_loops else None
        records.append(record)
    columns = sorted(
        dict.fromkeys(key for record in records for key, value in record.items() if value is not None),
        key=lambda column: column in ("warning", "error"),
    )
    body = [[*row.values.values(), *map(record.get, columns)] for row, record in zip(sweep.rows, records, strict=True)]
    return [[*sweep.axes, *columns], *body]


def sweep_text(sweep: Sweep) -> str:
    idle = (row.report.idle_loops for row in sweep.rows if row.report)
    first = next(filter(None, idle), None)
    heading = [first.message, ""] if first else []
    return "\n".join([*heading, *table(_rows(sweep, ("misses", "conflict")))])


def sweep_csv(sweep: Sweep) -> str:
    def inert(cell: object) -> object:
        """A spreadsheet would run text that starts like a formula."""
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t")) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(inert, row) for row in _rows(sweep, _ALL_FIGURES)])
    return text.getvalue().rstrip("\n")
