"""Exact short cuts. Each turns a trace into a shorter one on which LRU caches give the same counts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from layoutviz.engine.runs import Runs
from layoutviz.engine.shorten.repeats import without_repeats
from layoutviz.engine.shorten.thinning import thinned
from layoutviz.targets.model import CacheLevel

_ROWS_AT_ONCE = 1 << 13


def copies_to_keep(levels: Sequence[CacheLevel], *, follows_stores: bool) -> int:
    """Each level settles one copy after the level above it, and its write-backs one later still."""
    return len(levels) + 1 + follows_stores


def shortened(
    stream: Iterable[Runs], levels: Sequence[CacheLevel], *, follows_stores: bool, by_line: bool = True
) -> Iterator[Runs]:
    """`by_line`: it does not matter where in its line an access falls, as it does for blame if objects share lines."""
    if all(level.policy == "lru" for level in levels):
        stream = without_repeats(
            stream, copies_to_keep(levels, follows_stores=follows_stores), levels[0].line if by_line else 1
        )
    if levels[0].policy == "lru":
        blocks = (block for runs in stream for block in runs.blocks(_ROWS_AT_ONCE))
        stream = (thinned(block, levels[0], keeps_stores=follows_stores) for block in blocks)
    return iter(stream)
