"""A report's exhibits, as the Details view groups them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from layoutviz.pipeline.exhibits import Exhibit, Heatmap, Table
from layoutviz.study.reports.report import Report


def exhibit_groups(report: Report) -> dict[str, list[Exhibit]]:
    """Those of one plugin and title stand side by side."""
    groups: dict[str, list[Exhibit]] = {}
    for shown in report.exhibits:
        exhibit = shown.exhibit
        if shown.side:
            exhibit = replace(exhibit, caption=f"{shown.side.capitalize()}  {exhibit.caption}".strip())
        groups.setdefault(f"{shown.pass_name}: {exhibit.title}", []).append(exhibit)
    return groups


def chosen_title(titles: Collection[str], wanted: str | None) -> str | None:
    if not wanted or wanted in titles:
        return wanted or None
    of_plugin = (title for title in titles if title.startswith(f"{wanted}: "))
    return next(of_plugin, None) or next((title for title in titles if wanted.lower() in title.lower()), None)


def exhibit_rows(exhibits: Sequence[Exhibit]) -> list[list[str | int | float]]:
    """For CSV: each table or heatmap under its own headings."""
    rows: list[list[str | int | float]] = []
    for own in exhibits:
        side: list[str | int | float] = [own.caption] * (len(exhibits) > 1)
        if isinstance(own, Table):
            rows.append([*["part"] * len(side), *own.headings])
            rows += [[*side, *("" if cell is None else cell for cell in row.cells)] for row in own.rows]
        elif isinstance(own, Heatmap):
            rows.append([*["part"] * len(side), own.rows, own.columns, own.unit])
            cells = np.ndenumerate(np.asarray(own.values, float))
            rows += [[*side, *at, float(value)] for at, value in cells if not np.isnan(value)]
    return rows
