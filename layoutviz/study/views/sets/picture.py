"""The maps of a level's sets, before and after a study's passes."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.progress import begin
from layoutviz.errors import UsageError
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.study.accesses.site_classes import MOST_COLOURS, ClassKey, class_key
from layoutviz.study.session import Evaluation
from layoutviz.study.views.sets.colourings import CLASS, COLOURINGS, OWNER, LegendPlaces, colouring_named
from layoutviz.study.views.sets.grid import SetGrid
from layoutviz.study.views.sets.set_map import Mapper, SetMap
from layoutviz.study.views.viewpoint import Viewpoint, shown_thread

SETS_COLOURINGS = tuple(colouring.name for colouring in COLOURINGS)


@dataclass(frozen=True)
class SetsPicture:
    """What the sets view is drawn from."""

    before: SetMap
    after: SetMap
    key: ClassKey
    colouring: str
    legend: tuple[str, ...] | None  # if the sides have `parts`: the name of each


_SET_MAP = Key[SetMap]("map of the sets")


def sets(evaluation: Evaluation, view: Viewpoint) -> SetsPicture:
    """Returns the maps of a level's sets.

    A filter by class or thread hides the other accesses. The caches still see them, and the time axis stays as it is.
    """
    return sets_beside(evaluation, view, evaluation.after)


def sets_beside(evaluation: Evaluation, view: Viewpoint, after: Stage) -> SetsPicture:
    """Returns the maps of the evaluation's first stage and of any other."""
    level = evaluation.level(view.level)
    if view.window is not None and view.window < 1:
        raise UsageError("a window must be at least 1 access long")
    before = evaluation.before
    key = class_key(before, after, view.access_class, shown_thread(evaluation, view))
    colouring = colouring_named(view.sets_colouring).name
    legend = None
    if colouring == CLASS:
        legend = key.legend
    elif colouring == OWNER:
        legend = _owners(before)

    def accesses(stage: Stage) -> int:
        return evaluation.best_counted(stage, tlb=level.is_tlb).counts(tlb=level.is_tlb)[0].accesses

    def kept_as(stage: Stage | None, grid: SetGrid) -> Key[SetMap]:
        return _SET_MAP.of(stage, grid, key.filter, colouring, legend)

    def mapped(stage: Stage, grid: SetGrid) -> SetMap:
        begin(stage.checkpoint, "drawing the sets")
        places = LegendPlaces(
            key.colours(stage) if key.only is not None or colouring == CLASS else None,
            _object_colours(stage, legend) if legend and colouring == OWNER else None,
            len(legend or ()),
            key.thread,
        )
        return Mapper(stage, grid, colouring_named(colouring), places).make()

    def side(stage: Stage, grid: SetGrid) -> SetMap:
        def work_out() -> SetMap:
            looks_as_before = not key.filter and legend is None and stage.sites_if_same
            earlier = evaluation.session.results.peek(kept_as(stage.earlier, grid)) if looks_as_before else None
            return earlier or mapped(stage, grid)

        return evaluation.best_result(kept_as(stage, grid), work_out)

    start = view.sets_start or view.first_window * (view.window or 0)
    grid = SetGrid.of(level, accesses(before), view.window, start, view.sets_region)
    sides = side(before, grid), side(after, grid.for_run_of(accesses(after)))
    return SetsPicture(*sides, key, colouring, legend)


def _owners(stage: Stage) -> tuple[str, ...]:
    """Returns the most used objects, in the order of their addresses, and a name for all else."""
    touched = {placed.shown_name: placed for placed in stage.accesses.objects if placed.touched}
    uses = Counter({name: 0 if stage.kernel else placed.bytes for name, placed in touched.items()})
    if stage.kernel:
        for site, names in stage.trace.site_shown_objects.items():
            uses.update(dict.fromkeys(names & uses.keys(), int(stage.trace.site_counts[site])))
    named = dict(uses.most_common(MOST_COLOURS))
    return *(name for name in touched if name in named), "others"


def _object_colours(stage: Stage, legend: tuple[str, ...]) -> Ints:
    """Returns each object's place in the legend, and then that of memory which belongs to none."""
    places, other = {name: place for place, name in enumerate(legend)}, len(legend) - 1
    return np.array([*(places.get(placed.shown_name, other) for placed in stage.accesses.objects), other])
