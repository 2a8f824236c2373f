"""Exact short cuts. Each turns a trace into a shorter one on which LRU caches give the same counts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

from layoutviz.engine.machine.short_cuts.repeats import without_repeats
from layoutviz.engine.machine.short_cuts.thinning import thinned
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import Folded, Series, unrolled
from layoutviz.targets.model import CacheLevel

_ROWS_AT_ONCE, _LONG_SERIES = 1 << 13, 1 << 16


def copies_to_keep(levels: Sequence[CacheLevel], *, follows_stores: bool) -> int:
    """Each level settles one copy after the level above it, and its write-backs one later still."""
    return len(levels) + 1 + follows_stores


def shortened(
    folded: Iterable[Folded], levels: Sequence[CacheLevel], *, follows_stores: bool, by_line: bool = True
) -> Iterator[Runs]:
    """`by_line`: it does not matter where in its line an access falls, as it does for blame if objects share lines."""
    copies, line = copies_to_keep(levels, follows_stores=follows_stores), levels[0].line

    def never_returns(piece: Folded) -> bool:
        return (
            isinstance(piece, Series)
            and piece.copies * piece.body.rows > _LONG_SERIES
            and bool((abs(piece.shifts) >= line).any())
        )

    stream = unrolled(folded)
    if all(level.policy == "lru" for level in levels):
        stream = chain.from_iterable(
            without_repeats(unrolled(group), copies, line if by_line else 1, long_ones=not moves_on)
            for moves_on, group in groupby(folded, never_returns)
        )
    if levels[0].policy == "lru":
        blocks = (block for runs in stream for block in runs.blocks(_ROWS_AT_ONCE))
        stream = (thinned(block, levels[0], keeps_stores=follows_stores) for block in blocks)
    return iter(stream)
