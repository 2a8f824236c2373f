"""The maps of a level's sets, before and after a study's passes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.observers.probe import ACCESSES, CONFLICTS, MISSES, REUSE
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.progress import begin
from layoutviz.errors import UsageError
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.site_classes import MOST_COLOURS, ClassKey, class_key
from layoutviz.study.session import Evaluation
from layoutviz.study.views.sets.grid import Grid
from layoutviz.study.views.sets.set_map import Mapper, SetMap
from layoutviz.study.views.sets.tally import Colours
from layoutviz.targets.model import CacheLevel

OCCUPANCY, OWNER, CLASS = "occupancy", "owning array", "class"
COUNTS = ACCESSES, MISSES, CONFLICTS
SETS_COLOURINGS = (OCCUPANCY, *COUNTS, OWNER, CLASS)


@dataclass(frozen=True)
class SetsPicture:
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
    """`only` hides the other classes' accesses. The caches still see them, and the time axis stays as it is."""
    if window is not None and window < 1:
        raise UsageError("a window must be at least 1 access long")
    before, after, session = evaluation.before, evaluation.after, evaluation.session
    exact_before, exact_after = evaluation.exact_stages
    key, is_tlb = class_key(before, after, only), level is evaluation.target.tlb
    colouring = colouring if colouring and colouring in SETS_COLOURINGS else OCCUPANCY
    legend = key.legend if colouring == CLASS else _owners(before) if colouring == OWNER else None
    looks_for = REUSE if colouring == OCCUPANCY else colouring if colouring in COUNTS else ACCESSES

    def accesses(stage: Stage, exact: Stage | None) -> int:
        best = exact if exact and exact.has_counts(tlb=is_tlb) else stage
        return best.counts(tlb=is_tlb)[0].accesses

    def kept_as(stage: Stage | None, grid: Grid) -> Hashable:
        return SetMap, stage, grid, key.only, colouring, legend

    def mapped(stage: Stage, grid: Grid) -> SetMap:
        begin(stage.checkpoint, "drawing the sets")
        colours = Colours(
            key.colours(stage) if key.only is not None or colouring == CLASS else None,
            _object_colours(stage, legend) if legend and colouring == OWNER else None,
            len(legend or ()),
        )
        return Mapper(stage, grid, looks_for, colours).make()

    def side(stage: Stage, exact: Stage | None, grid: Grid) -> SetMap:
        known: SetMap | None = session.exact.peek(kept_as(exact, grid))
        if known is None and key.only is None and legend is None and stage.sites_if_same:
            known = session.peek(kept_as(stage.earlier, grid))
        return known or session.kept(kept_as(stage, grid), lambda: mapped(stage, grid))

    grid = Grid.of(level, accesses(before, exact_before), window, start, region)
    sides = side(before, exact_before, grid), side(after, exact_after, grid.for_run_of(accesses(after, exact_after)))
    return SetsPicture(*sides, key, colouring, legend)


def _owners(stage: Stage) -> tuple[str, ...]:
    """The most used objects, in the order of their addresses, and a name for all else."""
    touched = [placed for placed in stage.accesses.objects if placed.touched]
    uses = Counter({placed.name: 0 if stage.kernel else placed.bytes for placed in touched})
    for site, names in stage.trace.site_objects.items() if stage.kernel else ():
        uses.update(dict.fromkeys(names & uses.keys(), int(stage.trace.site_counts[site])))
    named = dict(uses.most_common(MOST_COLOURS))
    return *(placed.name for placed in touched if placed.name in named), "others"


def _object_colours(stage: Stage, legend: tuple[str, ...]) -> Ints:
    places, other = {name: place for place, name in enumerate(legend)}, len(legend) - 1
    return np.array([*(places.get(placed.name, other) for placed in stage.accesses.objects), other])
