"""What each picture is drawn from. These run in the worker, and only for the picture that is shown."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from layoutviz.study.reports.report import Report
from layoutviz.study.session import Evaluation
from layoutviz.study.views.address_graph import AddressGraphs, address_graphs
from layoutviz.study.views.arrays.array_map import ArrayMap, array_map
from layoutviz.study.views.arrays.element_log import NotLogged, is_logged
from layoutviz.study.views.merges.merge_groups import MergeGroups, merge_groups
from layoutviz.study.views.sets.sets_picture import SetsPicture, sets_picture
from layoutviz.targets.model import CacheLevel, Target


@dataclass(frozen=True, kw_only=True)
class Viewpoint:
    """Which part of the results the pictures show. None leaves the choice to the picture."""

    level: str | None = None
    window: int | None = None
    first_window: int = 0  # counts only where `window` is given
    sets_start: int | None = None  # an access, in place of `first_window`
    sets_region: tuple[int, ...] | None = None  # in place of both: first access, accesses, first set, sets (0: all)
    merge_start: int | None = None
    access: int | None = None
    array: str | None = None
    array_slice: tuple[int, ...] | None = None  # the subscripts that are held fixed, from rank 3
    array_region: tuple[int, ...] | None = None  # first row, rows, first column, columns
    colouring: str | None = None  # of the array map
    sets_colouring: str | None = None
    access_class: str | None = None  # the class, space or kind that the heatmaps show
    request: int | None = None  # its number among those of `access`
    evictions_by: str | None = None
    step: int | None = None  # the access that the step view has reached
    step_side: str | None = None
    exhibit: str | None = None  # the title of the one among the details, or its plugin's name
    diff_stage: int | None = None  # the one pass whose change the diff shows, by its place among those that run


PictureSource = Callable[[Evaluation, Viewpoint], Any]  # a module's function, so that it can be sent to the worker


@dataclass(frozen=True)
class Scene:
    """All that one picture and its headline need."""

    report: Report
    target: Target
    level: CacheLevel
    view: Viewpoint
    source: PictureSource
    data: Any  # what `source` gave


def sets(evaluation: Evaluation, view: Viewpoint) -> SetsPicture:
    start = view.sets_start or view.first_window * (view.window or 0)
    level = evaluation.level(view.level)
    return sets_picture(evaluation, level, view.window, start, view.sets_region, view.access_class, view.sets_colouring)


def merges(evaluation: Evaluation, view: Viewpoint) -> MergeGroups:
    key = evaluation.before, evaluation.after, view.merge_start
    return evaluation.session.kept(
        (merges, key, evaluation.settings.passes), lambda: merge_groups(*key, remarks=evaluation.remarks)
    )


def arrays(evaluation: Evaluation, view: Viewpoint) -> ArrayMap | None:
    level, (before, after) = evaluation.level(view.level), evaluation.exact_stages
    choices = view.array, view.colouring, level, view.access_class, view.array_slice, view.array_region
    if before and after and is_logged(before) and is_logged(after):  # a zoom need not go back to an estimate
        with suppress(NotLogged):
            return array_map(before, after, *choices, may_scan=False)
    return array_map(evaluation.before, evaluation.after, *choices)


def addresses(evaluation: Evaluation, view: Viewpoint) -> AddressGraphs:
    return address_graphs(evaluation.before, evaluation.after, view.access)


def details(evaluation: Evaluation, view: Viewpoint) -> bool:
    """Whether plugins add views. What they show is in the report."""
    return bool(evaluation.session.plugins.working("view"))
