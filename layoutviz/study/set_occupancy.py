"""The set-occupancy heatmaps of a study, before and after its passes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from layoutviz.engine.arrays import Ints
from layoutviz.engine.cache.hierarchy import lines_and_sites_asked, lines_asked
from layoutviz.engine.occupancy import Binner, Occupancy, occupancy
from layoutviz.errors import UsageError
from layoutviz.plugin.stage import Stage
from layoutviz.study.site_classes import HIDDEN, ClassKey, class_key

if TYPE_CHECKING:
    from layoutviz.study.session import Evaluation

SETS_COLOURINGS = ("occupancy", "class")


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
    width = window or evaluation.before.counts(tlb=is_tlb)[len(chain) - 1].median_reuse_time or level.lines

    key = class_key(evaluation.before, evaluation.after, only)

    def binned(stage: Stage) -> Occupancy:
        accesses = stage.counts(tlb=is_tlb)[len(chain) - 1].accesses
        frame = level, accesses, width, first_window, stage.accesses.objects
        if key.only is None and not by_class:
            return occupancy(lines_asked(stage.cache_traffic(), chain), *frame)
        asked = lines_and_sites_asked(stage.cache_traffic(), chain)
        return _of_classes(asked, key.colours(stage), by_class, partial(Binner, *frame))

    chosen = key.only, key.legend if by_class else None
    before, after = (
        evaluation.session.kept((stage, level, width, first_window, chosen), partial(binned, stage))
        for stage in (evaluation.before, evaluation.after)
    )
    return SetOccupancy(before, after, key, by_class)


def _of_classes(
    asked: Iterable[tuple[Ints, Ints]], colours: Ints, with_parts: bool, new_binner: Callable[[], Binner]
) -> Occupancy:
    whole, now = new_binner(), 0
    parts = {colour: new_binner() for colour in np.unique(colours[colours != HIDDEN]).tolist() if with_parts}
    for lines, sites in asked:
        own = colours.take(sites)
        for binner, chosen in ((whole, own != HIDDEN), *((part, own == colour) for colour, part in parts.items())):
            binner.add(lines[chosen], now + np.flatnonzero(chosen))
        now += len(lines)
    used = tuple((colour, part.result) for colour, part in parts.items() if part.result.fullest)
    return replace(whole.result, parts=used)
