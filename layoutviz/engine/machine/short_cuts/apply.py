"""Applies all the short cuts that suit some levels, in their right order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import cast

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.machine.short_cuts import copies_to_keep, shortened
from layoutviz.engine.machine.short_cuts.pages import shortened_for_pages
from layoutviz.engine.machine.short_cuts.repeated_series import without_repeated_series
from layoutviz.engine.machine.short_cuts.skipping import Plan, Skipper, planned, run_plan
from layoutviz.engine.progress import Odometer
from layoutviz.engine.streams.runs import Runs, in_pieces
from layoutviz.engine.streams.series import Folded, unrolled
from layoutviz.targets.model import CacheLevel


@dataclass(frozen=True)
class ShortCuts:
    levels: Sequence[CacheLevel]
    follows_stores: bool
    as_loads: bool = False  # for a TLB
    has_runs: bool = True  # else only series are worth looking for
    by_line: bool = True  # no two objects share a line
    objects: AddressMap | None = None  # if misses are blamed on them

    @property
    def _copies(self) -> int:
        return copies_to_keep(self.levels, follows_stores=self.follows_stores)

    def without_time_steps(self, stream: Iterable[Folded]) -> Iterable[Folded]:
        is_lru = all(level.policy == "lru" for level in self.levels)
        return without_repeated_series(stream, self._copies) if is_lru else stream

    def planned(self, stream: Iterable[Folded]) -> Iterator[Folded | Plan]:
        return planned(self.without_time_steps(stream), self.levels, self.objects, self._copies)

    def shortened(self, folded: Iterable[Folded]) -> Iterator[Runs]:
        if not self.has_runs:
            return in_pieces(unrolled(folded))
        if self.as_loads:
            return in_pieces(shortened_for_pages(unrolled(folded), self.levels[0], by_line=self.by_line))
        return in_pieces(shortened(folded, self.levels, follows_stores=self.follows_stores, by_line=self.by_line))

    def run(
        self,
        stream: Iterable[Folded],
        skippers: Sequence[Skipper],
        simulate: Callable[[Iterable[Runs]], object],
        odometer: Odometer,
    ) -> None:
        def run(part: Iterable[Folded]) -> None:
            simulate(odometer.along(self.shortened(part)))

        for is_plan, group in groupby(self.planned(stream), lambda piece: isinstance(piece, Plan)):
            if is_plan:
                for plan in cast(Iterator[Plan], group):
                    skipped = run_plan(plan, skippers, run)
                    odometer.passed += skipped
            else:
                run(cast(Iterator[Folded], group))
