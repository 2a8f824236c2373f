"""Runs a trace through the levels of a cache."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from layoutviz.engine.machine.cache.level import Level, LevelCounts, Owners
from layoutviz.engine.machine.cache.misses import MissCounter, asked_of_last
from layoutviz.engine.machine.cache.traffic import joined, traffic_of
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.targets.model import CacheLevel


def make_levels(geometries: Sequence[CacheLevel], owners: Owners) -> list[Level]:
    next_lines = [geometry.line for geometry in (*geometries[1:], geometries[-1])]
    return [
        Level(geometry, not depth, next_line, owners)
        for depth, (geometry, next_line) in enumerate(zip(geometries, next_lines, strict=True))
    ]


def simulate(
    stream: Iterable[Chunk | Runs], geometries: Sequence[CacheLevel], owners: Owners | None, *, threads: bool = False
) -> list[LevelCounts]:
    """Without `owners` it counts only accesses and misses, which is several times faster."""
    if owners is None:
        return MissCounter(geometries).count(stream)
    levels = make_levels(geometries, owners)
    feed(levels, stream, threads=threads)
    return [level.counts() for level in levels]


def feed(
    levels: Sequence[Level], stream: Iterable[Chunk | Runs], *, threads: bool = False, as_loads: bool = False
) -> None:
    traffic = traffic_of(stream, levels[0].geometry.line, as_loads=as_loads)
    for level in levels:
        traffic = traffic if level.is_first else joined(traffic)
        traffic = (step.below for step in level.feed(traffic, threads=threads))
    deque(traffic, 0)


def lines_asked(chunks: Iterable[Chunk | Runs], geometries: Sequence[CacheLevel]) -> Iterator[Ints]:
    """The lines that are asked of the last of these levels."""
    return (own.lines.astype(np.int64) for own in asked_of_last(chunks, geometries))


def lines_and_sites_asked(chunks: Iterable[Chunk], geometries: Sequence[CacheLevel]) -> Iterator[tuple[Ints, Ints]]:
    """A touch's weight goes down the levels with it, so here it carries the site."""
    carrying = (replace(chunk, weight=chunk.site) for chunk in chunks)
    for own in asked_of_last(carrying, geometries):
        yield own.lines.astype(np.int64), np.broadcast_to(own.weights, len(own.lines))
