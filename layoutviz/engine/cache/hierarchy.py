"""Runs a trace through the levels of a cache."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from layoutviz.engine.arrays import Ints
from layoutviz.engine.cache.level import Level, LevelCounts, Owners, Step
from layoutviz.engine.cache.touches import touches
from layoutviz.engine.chunk import Chunk, coalesced
from layoutviz.targets.model import CacheLevel


def make_levels(geometries: Sequence[CacheLevel], owners: Owners | None) -> list[Level]:
    next_lines = [geometry.line for geometry in (*geometries[1:], geometries[-1])]
    return [
        Level(geometry, not depth, next_line, owners)
        for depth, (geometry, next_line) in enumerate(zip(geometries, next_lines, strict=True))
    ]


def steps(level: Level, chunks: Iterable[Chunk]) -> Iterator[Step]:
    for chunk in chunks:
        yield from level.feed(chunk)


def _through(levels: Sequence[Level], chunks: Iterable[Chunk]) -> Iterable[Chunk]:
    for level in levels:
        chunks = coalesced(step.below for step in steps(level, chunks))
    return chunks


def simulate(chunks: Iterable[Chunk], geometries: Sequence[CacheLevel], owners: Owners | None) -> list[LevelCounts]:
    """Without `owners` it counts only accesses and misses, which is several times faster."""
    levels = make_levels(geometries, owners)
    for _ in steps(levels[-1], _through(levels[:-1], chunks)):
        pass
    return [level.counts() for level in levels]


def lines_asked(chunks: Iterable[Chunk], geometries: Sequence[CacheLevel]) -> Iterator[Ints]:
    """The lines that are asked of the last of these levels."""
    return (lines for lines, _ in lines_and_sites_asked(chunks, geometries))


def lines_and_sites_asked(chunks: Iterable[Chunk], geometries: Sequence[CacheLevel]) -> Iterator[tuple[Ints, Ints]]:
    for chunk in _through(make_levels(geometries, None)[:-1], chunks):
        for lines, parts in touches(chunk, geometries[-1].line):
            yield lines, parts.site
