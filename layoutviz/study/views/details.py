"""The details: the tables, heatmaps and graphs that passes and plugins' views have put into the report."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from layoutviz.pipeline.exhibits import Exhibit, Heatmap, Table
from layoutviz.study.reports.report import Report
from layoutviz.study.session import Evaluation
from layoutviz.study.views.viewpoint import BOTH_SIDES, Side, Viewpoint


def details(evaluation: Evaluation, view: Viewpoint) -> bool:
    """Says only whether plugins add views, since what they show is in the report."""
    return bool(evaluation.session.plugins.working("view"))


def exhibit_groups(report: Report, sides: Sequence[Side] = BOTH_SIDES) -> dict[str, list[Exhibit]]:
    """Groups the exhibits by plugin and title. Those of one group are shown side by side.

    A plugin's view has an exhibit for each side, of which only those of `sides` are kept.
    """
    groups: dict[str, list[Exhibit]] = {}
    for shown in report.exhibits:
        exhibit = shown.exhibit
        if shown.side and shown.side not in sides:
            continue
        if shown.side and len(sides) > 1:
            exhibit = replace(exhibit, caption=f"{shown.side.capitalize()}  {exhibit.caption}".strip())
        groups.setdefault(f"{shown.pass_name}: {exhibit.title}", []).append(exhibit)
    return groups


def chosen_title(titles: Collection[str], wanted: str | None) -> str | None:
    """Finds the title that `wanted` means: the whole title, its plugin's name, or any part of it."""
    if not wanted or wanted in titles:
        return wanted or None
    of_plugin = (title for title in titles if title.startswith(f"{wanted}: "))
    return next(of_plugin, None) or next((title for title in titles if wanted.lower() in title.lower()), None)


def exhibit_rows(exhibits: Sequence[Exhibit]) -> list[list[str | int | float]]:
    """Returns rows for CSV, each table or heatmap under its own headings. Several are told apart by a first column."""
    rows: list[list[str | int | float]] = []
    for exhibit in exhibits:
        heading, part = (["part"], [exhibit.caption]) if len(exhibits) > 1 else ([], [])
        if isinstance(exhibit, Table):
            rows.append([*heading, *exhibit.headings])
            rows += [[*part, *("" if cell is None else cell for cell in row.cells)] for row in exhibit.rows]
        elif isinstance(exhibit, Heatmap):
            rows.append([*heading, exhibit.rows, exhibit.columns, exhibit.unit])
            cells = np.ndenumerate(np.asarray(exhibit.values, float))
            rows += [[*part, *place, float(value)] for place, value in cells if not np.isnan(value)]
    return rows
