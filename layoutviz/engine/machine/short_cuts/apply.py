"""Says which short cuts hold for some levels, and applies those in their right order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import cast

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.machine.policies import policy_of
from layoutviz.engine.machine.short_cuts import periods
from layoutviz.engine.machine.short_cuts.periods import Periodic, PeriodPlan
from layoutviz.engine.machine.short_cuts.repeats import without_repeated_series, without_repeats
from layoutviz.engine.machine.short_cuts.revisits import without_revisits
from layoutviz.engine.machine.short_cuts.thinning import on_new_pages, thinned
from layoutviz.engine.progress import Checkpoint, reach
from layoutviz.engine.streams.runs import Runs, in_pieces
from layoutviz.engine.streams.series import Folded, Series, by_regularity, unrolled
from layoutviz.targets.model import CacheLevel

_ROWS_AT_ONCE = 1 << 13
_LONG_SERIES = 1 << 16  # rows
_MOST_ACCESSES_FOR_PAGES = 1 << 24  # at once, which bounds the rows that are made


@dataclass(frozen=True)
class AllowedShortCuts:
    """The short cuts that leave a machine's counts exact."""

    repeats: bool  # later copies of a stretch are counted, and not run
    thinning: bool  # touches in the middle of a loop's stay on one line, or page, are left out
    periods: bool  # later periods of a series are counted, and the state is moved on
    halves: bool  # the two halves of a trace are run at once
    never_evicting: bool  # last levels in which all objects fit are not run


def allowed_short_cuts(levels: Sequence[CacheLevel]) -> AllowedShortCuts:
    """Derives the short cuts from what the levels' policies and set indices declare."""
    policies = [policy_of(level) for level in levels]
    # Such a level is in the same state after a stretch as after that stretch twice, and forgets all that is older.
    all_by_recency = all(policy.is_recency_order for policy in policies)
    lines_nest = all(below.line % above.line == 0 for above, below in pairwise(levels))
    never_evicting = all(policy.fills_empty_ways_first for policy in policies)
    if levels[0].copies > 1:  # any store may empty a way of another core, which only a repeat does alike each time
        return AllowedShortCuts(
            all_by_recency, thinning=False, periods=False, halves=False, never_evicting=never_evicting
        )
    return AllowedShortCuts(
        repeats=all_by_recency,
        thinning=policies[0].is_recency_order and levels[0].is_modular,  # it leaves the first level's misses alone
        periods=all_by_recency and lines_nest and all(level.is_modular for level in levels),
        halves=all_by_recency and not any(level.has_plugins for level in levels),  # two threads may take them
        never_evicting=never_evicting,
    )


class Odometer:
    """Reports progress through a trace of `length` accesses, which short cuts may weight, thin and skip."""

    def __init__(self, checkpoint: Checkpoint, length: int) -> None:
        self._checkpoint, self._length = checkpoint, max(length, 1)
        self.passed = 0

    def along(self, pieces: Iterable[Runs]) -> Iterator[Runs]:
        for piece in pieces:
            reach(self._checkpoint, self.passed / self._length, "simulated")
            yield piece
            self.passed += piece.weighted_length


def thinned_for(stream: Iterable[Runs], level: CacheLevel, *, keeps_stores: bool) -> Iterable[Runs]:
    """Thins a stream for a first level, if that allows it."""
    if not allowed_short_cuts([level]).thinning:
        return stream
    blocks = (block for runs in stream for block in runs.blocks(_ROWS_AT_ONCE))
    return (thinned(block, level, keeps_stores=keeps_stores) for block in blocks)


@dataclass(frozen=True)
class Shortener:
    """Applies the allowed short cuts to one trace."""

    levels: Sequence[CacheLevel]
    follows_stores: bool  # write-backs are counted
    has_runs: bool = True  # else only series are worth looking for
    by_line: bool = True  # it does not matter where in its line an access falls, as it does if objects share lines
    objects: AddressMap | None = None  # if misses are blamed on them

    @property
    def _allowed(self) -> AllowedShortCuts:
        return allowed_short_cuts(self.levels)

    @property
    def _copies(self) -> int:
        """The copies of a repeat that must be run.

        The first level misses alike from the second copy on, so the second level does from the third, and so on.
        Write-backs take one copy more. So do several cores, whose emptied ways may let an older line stay for a copy.
        """
        return len(self.levels) + 1 + self.follows_stores + (self.levels[0].copies > 1)

    def feed(
        self,
        stream: Iterable[Folded],
        run: Callable[[Iterable[Runs]], None],
        periodic: Sequence[Periodic],
        odometer: Odometer,
    ) -> None:
        """Hands what is left of the stream to `run`, and moves `periodic` on over the periods that it skips."""

        def run_shortened(part: Iterable[Folded]) -> None:
            run(odometer.along(self.shortened(part)))

        for are_plans, group in groupby(self.planned(stream), lambda piece: isinstance(piece, PeriodPlan)):
            if not are_plans:
                run_shortened(cast(Iterator[Folded], group))
                continue
            for plan in cast(Iterator[PeriodPlan], group):
                skipped = periods.run_plan(plan, periodic, run_shortened)  # which moves the odometer too
                odometer.passed += skipped

    def without_repeated_series(self, stream: Iterable[Folded]) -> Iterable[Folded]:
        return without_repeated_series(stream, self._copies) if self._allowed.repeats else stream

    def planned(self, stream: Iterable[Folded]) -> Iterator[Folded | PeriodPlan]:
        """Yields the stream without repeated series, and with a plan in place of each series that may be skipped."""
        stream = self.without_repeated_series(stream)
        if not (self._allowed.periods or (self._allowed.repeats and self.levels[0].copies > 1)):
            yield from stream
            return
        with_series = (part for piece in stream for part in periods.refolded(piece, periods.SHORTEST_SERIES))
        for piece in self.without_repeated_series(with_series):
            yield (self._allowed.periods and periods.plan_for(piece, self.levels, self.objects)) or piece

    def shortened(self, stream: Iterable[Folded]) -> Iterator[Runs]:
        """Yields the stream in pieces, without repeated runs, and thinned."""
        return in_pieces(self._shortened_loops(stream))

    def _shortened_loops(self, stream: Iterable[Folded]) -> Iterator[Runs]:
        first = self.levels[0]
        for is_irregular, pieces in by_regularity(stream):
            if is_irregular or not self.has_runs:
                for piece in in_pieces(unrolled(pieces)):
                    yield without_revisits(piece, first) if self._allowed.thinning else piece
            elif first.is_tlb:
                yield from self._for_pages(pieces) if self._allowed.thinning else unrolled(pieces)
            else:
                runs = self._without_repeats(pieces) if self._allowed.repeats else unrolled(pieces)
                yield from thinned_for(runs, first, keeps_stores=self.follows_stores)

    def _without_repeats(self, stream: Iterable[Folded]) -> Iterator[Runs]:
        line_bytes = self.levels[0].line

        def never_returns(piece: Folded) -> bool:
            is_long_series = isinstance(piece, Series) and piece.copies * piece.body.rows > _LONG_SERIES
            return is_long_series and bool((abs(cast(Series, piece).shifts) >= line_bytes).any())

        tells_sharing = self.levels[0].copies > 1 and self.follows_stores  # which is true or false by the bytes
        grain = line_bytes if self.by_line and not tells_sharing else 1
        for moves_on, group in groupby(stream, never_returns):
            yield from without_repeats(unrolled(group), self._copies, grain, long_ones=not moves_on)

    def _for_pages(self, stream: Iterable[Folded]) -> Iterator[Runs]:
        """Shortens a stream for a TLB, where most trips of a loop stay on the same pages."""
        (tlb,) = self.levels
        # Who brought a shared page in is known one copy later than the misses are.
        copies, grain = (2, tlb.line) if self.by_line else (3, 1)
        for runs in without_repeats(unrolled(stream), copies, grain):
            for block in runs.blocks(_ROWS_AT_ONCE):
                for piece in block.pieces(_MOST_ACCESSES_FOR_PAGES):
                    yield thinned(on_new_pages(piece, tlb, by_line=self.by_line), tlb, keeps_stores=False)
