"""The heatmaps of a level's sets, before and after a study's passes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from layoutviz.engine.arrays import Ints
from layoutviz.engine.cache.probe import ACCESSES, CONFLICTS, MISSES
from layoutviz.engine.occupancy import Occupancy
from layoutviz.engine.progress import begin
from layoutviz.errors import UsageError
from layoutviz.plugin.stage import Stage
from layoutviz.study.site_classes import MOST_COLOURS, ClassKey, class_key
from layoutviz.study.views.sets.long_occupancy import (
    Binning,
    estimated_part,
    exact_part,
    picture_accesses,
    timed_between,
)
from layoutviz.study.views.sets.sets_region import SetsRegion

if TYPE_CHECKING:
    from layoutviz.study.session import Evaluation

OCCUPANCY, OWNER, CLASS = "occupancy", "owning array", "class"
COUNTS = ACCESSES, MISSES, CONFLICTS
SETS_COLOURINGS = (OCCUPANCY, *COUNTS, OWNER, CLASS)
_LONGEST_WHOLE = 4_000_000  # accesses
_FEWEST_COLUMNS = 4


@dataclass(frozen=True)
class SetOccupancy:
    before: Occupancy
    after: Occupancy
    key: ClassKey
    colouring: str = OCCUPANCY
    legend: tuple[str, ...] | None = None  # if the sides have `parts`: the name of each
    opening_window: int = 1  # before any zoom
    region: SetsRegion | None = None


def set_occupancy(
    evaluation: Evaluation,
    level_name: str | None,
    window: int | None,
    first_window: int,
    only: str | None = None,
    colouring: str | None = None,
    zoomed_to: tuple[int, ...] | None = None,
) -> SetOccupancy:
    """`only` hides the other classes' lines. The caches above, the windows and the time axis stay as they are."""
    level, before, after = evaluation.level(level_name), evaluation.before, evaluation.after
    is_tlb = level is evaluation.target.tlb
    chain = (level,) if is_tlb else evaluation.target.caches[: evaluation.target.caches.index(level) + 1]
    if window is not None and window < 1:
        raise UsageError("a window must be at least 1 access long")
    depth, key, (exact_before, exact_after) = len(chain) - 1, class_key(before, after, only), evaluation.exact_stages
    colouring = colouring if colouring in SETS_COLOURINGS and colouring else OCCUPANCY
    legend = key.legend if colouring == CLASS else _owners(before) if colouring == OWNER else None

    def best(stage: Stage, exact: Stage | None) -> Stage:
        return exact if exact and exact.has_counts(tlb=is_tlb) else stage

    def touches(stage: Stage) -> int:
        return stage.counts(tlb=is_tlb)[depth].accesses

    opening = window or best(before, exact_before).counts(tlb=is_tlb)[depth].median_reuse_time or level.lines
    lengths = touches(best(before, exact_before)), touches(best(after, exact_after))
    region = SetsRegion.of(zoomed_to, lengths[0], level.sets)
    regions = region, region and region.after(lengths, opening)
    width = region.counting_window(opening) if region and colouring in COUNTS and not window else opening
    sets = region.binned_sets(level.sets) if region else None

    def kept_as(stage: Stage | None, part: SetsRegion | None) -> tuple[int, Hashable]:
        first = first_window
        if part:  # an estimate has few windows, so they must begin where the view does
            first = part.start // width if stage and stage.is_estimated else part.first_window(width)
        return first, (stage, level, width, first, sets, key.only, colouring, legend)

    if not window and before.is_estimated and not evaluation.session.exact.peek(kept_as(exact_after, regions[1])[1]):
        affordable = picture_accesses(before, depth) * touches(before) // before.trace.length
        width = min(width, max(affordable // _FEWEST_COLUMNS, 1))

    def binned(stage: Stage, first: int) -> Occupancy:
        begin(stage.checkpoint, "drawing the sets")
        side = Binning(
            stage, chain, touches(stage), width, sets, colouring if colouring in COUNTS else None,
            key.colours(stage) if key.only is not None or colouring == CLASS else None,
            _object_colours(stage, legend) if legend and colouring == OWNER else None, legend is not None,
        )  # fmt: skip
        if stage.is_estimated:
            made = estimated_part(side, first)
        elif stage.is_long and stage.trace.length > _LONGEST_WHOLE:
            made = exact_part(side, first)
        else:
            asked = side.probe().touches(stage.cache_traffic())
            made = side.binned(timed_between(asked, 0, 0, side.touches), side.touches, first)
        return replace(made, parts=tuple((colour, part) for colour, part in made.parts if part.fullest))

    def side(stage: Stage, exact: Stage | None, part: SetsRegion | None) -> Occupancy:
        known: Occupancy | None = evaluation.session.exact.peek(kept_as(exact, part)[1])
        same = stage.sites_if_same if key.only is None and legend is None else None
        known = known or (evaluation.session.peek(kept_as(stage.earlier, part)[1]) if same else None)
        first, name = kept_as(stage, part)
        return evaluation.session.kept(name, lambda: binned(stage, first)) if known is None else known

    sides = side(before, exact_before, regions[0]), side(after, exact_after, regions[1])
    return SetOccupancy(*sides, key, colouring, legend, opening, region)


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
