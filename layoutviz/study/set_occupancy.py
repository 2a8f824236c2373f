"""The set-occupancy heatmaps of a study, before and after its passes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from layoutviz.engine.cache.hierarchy import lines_asked
from layoutviz.engine.occupancy import Occupancy, occupancy
from layoutviz.errors import UsageError
from layoutviz.plugin.stage import Stage

if TYPE_CHECKING:
    from layoutviz.study.session import Evaluation


@dataclass(frozen=True)
class SetOccupancy:
    before: Occupancy
    after: Occupancy


def set_occupancy(
    evaluation: Evaluation, level_name: str | None, window: int | None, first_window: int
) -> SetOccupancy:
    level = evaluation.level(level_name)
    is_tlb = level is evaluation.target.tlb
    chain = (level,) if is_tlb else evaluation.target.caches[: evaluation.target.caches.index(level) + 1]
    if window is not None and window < 1:
        raise UsageError("a window must be at least 1 access long")
    width = window or evaluation.before.counts(tlb=is_tlb)[len(chain) - 1].median_reuse_time or level.lines

    def binned(stage: Stage) -> Occupancy:
        accesses = stage.counts(tlb=is_tlb)[len(chain) - 1].accesses
        return evaluation.session.kept(
            (stage, level, width, first_window),
            lambda: occupancy(
                lines_asked(stage.cache_traffic(), chain),
                level,
                accesses,
                width,
                first_window,
                stage.accesses.objects,
            ),
        )

    return SetOccupancy(binned(evaluation.before), binned(evaluation.after))
