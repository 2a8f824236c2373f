"""The set-occupancy heatmaps of a study, before and after its passes."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from layoutviz.engine.cache.hierarchy import lines_and_sites_asked, lines_asked
from layoutviz.engine.occupancy import Occupancy
from layoutviz.engine.progress import begin
from layoutviz.errors import UsageError
from layoutviz.plugin.stage import Stage
from layoutviz.study.long_occupancy import Binning, estimated_part, exact_part, picture_accesses, timed_between
from layoutviz.study.site_classes import ClassKey, class_key

if TYPE_CHECKING:
    from layoutviz.study.session import Evaluation

SETS_COLOURINGS = ("occupancy", "class")
_LONGEST_WHOLE = 4_000_000  # accesses
_FEWEST_COLUMNS = 4


@dataclass(frozen=True)
class SetOccupancy:
    before: Occupancy
    after: Occupancy
    key: ClassKey
    by_class: bool  # the sides have `parts`, by place in the key's legend


def set_occupancy(
    evaluation: Evaluation,
    level_name: str | None,
    window: int | None,
    first_window: int,
    only: str | None = None,
    by_class: bool = False,
) -> SetOccupancy:
    """`only` hides the other classes' lines. The caches above, the windows and the time axis stay as they are."""
    level = evaluation.level(level_name)
    is_tlb = level is evaluation.target.tlb
    chain = (level,) if is_tlb else evaluation.target.caches[: evaluation.target.caches.index(level) + 1]
    if window is not None and window < 1:
        raise UsageError("a window must be at least 1 access long")
    depth, key = len(chain) - 1, class_key(evaluation.before, evaluation.after, only)

    def usual_width(stage: Stage) -> int:
        return stage.counts(tlb=is_tlb)[depth].median_reuse_time or level.lines

    def kept_as(stage: Stage | None, width: int) -> Hashable:
        return stage, level, width, first_window, key.only, key.legend if by_class else None

    before, (exact_before, exact_after) = evaluation.before, evaluation.exact_stages
    width = window or usual_width(exact_before if exact_before and exact_before.has_counts(tlb=is_tlb) else before)
    if not window and before.is_estimated and not evaluation.session.exact.peek(kept_as(exact_after, width)):
        touches = picture_accesses(before, depth) * before.counts(tlb=is_tlb)[depth].accesses // before.trace.length
        width = min(width, max(touches // _FEWEST_COLUMNS, 1))

    def binned(stage: Stage) -> Occupancy:
        begin(stage.checkpoint, "drawing the sets")
        colours = key.colours(stage) if key.only is not None or by_class else None
        side = Binning(stage, chain, stage.counts(tlb=is_tlb)[depth].accesses, width, colours, by_class)
        if stage.is_estimated:
            made = estimated_part(side, first_window)
        elif stage.is_long and stage.trace.length > _LONGEST_WHOLE:
            made = exact_part(side, first_window)
        else:
            made = _whole(side, first_window)
        return replace(made, parts=tuple((colour, part) for colour, part in made.parts if part.fullest))

    def side(stage: Stage, exact: Stage | None) -> Occupancy:
        known: Occupancy | None = evaluation.session.exact.peek(kept_as(exact, width))
        same = stage.sites_if_same if key.only is None and not by_class else None
        known = known or (evaluation.session.peek(kept_as(stage.earlier, width)) if same else None)
        return evaluation.session.kept(kept_as(stage, width), lambda: binned(stage)) if known is None else known

    return SetOccupancy(side(before, exact_before), side(evaluation.after, exact_after), key, by_class)


def _whole(side: Binning, first_window: int) -> Occupancy:
    traffic = side.stage.cache_traffic()
    asked = (
        ((lines, None) for lines in lines_asked(traffic, side.chain))
        if side.colours is None
        else lines_and_sites_asked(traffic, side.chain)
    )
    return side.binned(timed_between(asked, 0, 0, side.touches), side.touches, first_window)
