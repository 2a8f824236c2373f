"""The maps of a level's sets, before and after a study's passes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.progress import begin
from layoutviz.errors import UsageError
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.site_classes import MOST_COLOURS, ClassKey, class_key
from layoutviz.study.session import Evaluation
from layoutviz.study.views.sets.colourings import CLASS, COLOURINGS, OWNER, LegendPlaces, colouring_named
from layoutviz.study.views.sets.colourings import OCCUPANCY as OCCUPANCY  # FORWARD
from layoutviz.study.views.sets.grid import SetGrid
from layoutviz.study.views.sets.set_map import Mapper, SetMap
from layoutviz.targets.model import CacheLevel

SETS_COLOURINGS = tuple(colouring.name for colouring in COLOURINGS)


@dataclass(frozen=True)
class SetsPicture:
    """What the sets view is drawn from."""

    before: SetMap
    after: SetMap
    key: ClassKey
    colouring: str
    legend: tuple[str, ...] | None  # if the sides have `parts`: the name of each


def sets_picture(
    evaluation: Evaluation,
    level: CacheLevel,
    window: int | None,
    start: int,
    region: tuple[int, ...] | None,
    only: str | None,
    colouring: str | None,
) -> SetsPicture:
    """Returns the maps of a level's sets.

    `only` hides the other classes' accesses. The caches still see them, and the time axis stays as it is.
    """
    if window is not None and window < 1:
        raise UsageError("a window must be at least 1 access long")
    before, after = evaluation.before, evaluation.after
    exact_before, exact_after = evaluation.exact_stages
    key, colouring = class_key(before, after, only), colouring_named(colouring).name
    legend = None
    if colouring == CLASS:
        legend = key.legend
    elif colouring == OWNER:
        legend = _owners(before)

    def accesses(stage: Stage, exact: Stage | None) -> int:
        best = exact if exact and exact.has_counts(tlb=level.is_tlb) else stage
        return best.counts(tlb=level.is_tlb)[0].accesses

    def kept_as(stage: Stage | None, grid: SetGrid) -> Hashable:
        return SetMap, stage, grid, key.only, colouring, legend

    def mapped(stage: Stage, grid: SetGrid) -> SetMap:
        begin(stage.checkpoint, "drawing the sets")
        places = LegendPlaces(
            key.colours(stage) if key.only is not None or colouring == CLASS else None,
            _object_colours(stage, legend) if legend and colouring == OWNER else None,
            len(legend or ()),
        )
        return Mapper(stage, grid, colouring_named(colouring), places).make()

    def side(stage: Stage, exact: Stage | None, grid: SetGrid) -> SetMap:
        session = evaluation.session
        kept: SetMap | None = session.exact.peek(kept_as(exact, grid))
        if kept is None and key.only is None and legend is None and stage.sites_if_same:
            kept = session.peek(kept_as(stage.earlier, grid))
        return kept or session.kept(kept_as(stage, grid), lambda: mapped(stage, grid))

    grid = SetGrid.of(level, accesses(before, exact_before), window, start, region)
    sides = side(before, exact_before, grid), side(after, exact_after, grid.for_run_of(accesses(after, exact_after)))
    return SetsPicture(*sides, key, colouring, legend)


def _owners(stage: Stage) -> tuple[str, ...]:
    """Returns the most used objects, in the order of their addresses, and a name for all else."""
    touched = [placed for placed in stage.accesses.objects if placed.touched]
    uses = Counter({placed.name: 0 if stage.kernel else placed.bytes for placed in touched})
    if stage.kernel:
        for site, names in stage.trace.site_objects.items():
            uses.update(dict.fromkeys(names & uses.keys(), int(stage.trace.site_counts[site])))
    named = dict(uses.most_common(MOST_COLOURS))
    return *(placed.name for placed in touched if placed.name in named), "others"


def _object_colours(stage: Stage, legend: tuple[str, ...]) -> Ints:
    """Returns each object's place in the legend, and then that of memory which belongs to none."""
    places, other = {name: place for place, name in enumerate(legend)}, len(legend) - 1
    return np.array([*(places.get(placed.name, other) for placed in stage.accesses.objects), other])
