"""A bounded part of a trace, for a picture that follows each line through the caches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.estimate.sample import spread_over
from layoutviz.engine.machine.gpu.requests import GLOBAL
from layoutviz.engine.machine.short_cuts.thinning import thinned
from layoutviz.engine.numpy_helpers import run_heads
from layoutviz.engine.streams.chunk import Chunk, stretch
from layoutviz.engine.streams.runs import Runs, in_pieces
from layoutviz.pipeline.stage import Stage
from layoutviz.targets.model import CacheLevel, Target
from layoutviz.units import counted

LONGEST_WHOLE = 600_000  # accesses
_WINDOWS, _WINDOW = 4, 300_000
_ESTIMATED = 90_000  # accesses, in all of an estimate's windows
_MOST_LINES = 1_500_000  # in one stretch: a single `memset` can touch any number
_ROWS_AT_ONCE = 1 << 13


@dataclass(frozen=True)
class Stretch:
    """The accesses before `first` only warm the caches, and those from `end` only show what becomes of lines."""

    accesses: Chunk
    cached: Chunk  # those that go through the caches, which `first` and `end` count
    first: int
    end: int


def chain_to(target: Target, level: CacheLevel) -> tuple[CacheLevel, ...]:
    return (level,) if level is target.tlb else tuple(target.caches[: target.caches.index(level) + 1])


def simulated_pieces(stage: Stage, stream: Iterable[Runs], thin_for: CacheLevel | None) -> Iterator[Runs]:
    """Thinning leaves the first level's misses as they are, and so all that the levels below it see."""
    if thin_for and thin_for.policy == "lru":
        blocks = (block for runs in stream for block in runs.blocks(_ROWS_AT_ONCE))
        stream = (thinned(block, thin_for, keeps_stores=False) for block in blocks)
    for piece in in_pieces(stream):
        stage.checkpoint()
        yield piece


def family(name: str) -> str:
    """The objects that one instruction makes, such as a list's nodes, count as one."""
    return name.partition("#")[0]


def stretches_of(stage: Stage) -> tuple[list[Stretch], str]:
    """Also which part of the run they are; empty if all of it."""
    length, launch = stage.accesses.length, stage.kernel.launch if stage.kernel else None
    is_windowed = bool(stage.kernel and not launch and (stage.is_estimated or length > LONGEST_WHOLE))
    if not is_windowed:
        found = [_beginning(stage)]
    elif stage.is_estimated:
        windows = stage.sample.windows[:_WINDOWS]
        short = (window.shortened(_ESTIMATED // len(windows) // 2) for window in windows)
        found = [Runs.join([own.warming, own.measured]).chunk() for own in short]
    else:
        found = [runs.chunk() for runs in stage.trace.windows(spread_over(length - _WINDOW, _WINDOWS), _WINDOW)]
    bounded = [_bounded(chunk, stage.target.caches[0].line) for chunk in found if len(chunk)]
    seen = sum(map(len, bounded))
    is_whole = not is_windowed and seen == length and all(own is found[0] for own in bounded)
    made = []
    for chunk in bounded:
        cached = chunk[stage.warps.memory_of(chunk) == GLOBAL] if stage.target.gpu else chunk
        third = len(cached) // 3
        made.append(Stretch(chunk, cached, third * is_windowed, len(cached) - third * (not is_whole)))
    if is_whole:
        return made, "sampled work-groups" * bool(launch and launch.sampled)
    return made, f"{seen:,} sampled accesses" if is_windowed else f"the first {counted(seen, 'access')}"


def _beginning(stage: Stage) -> Chunk:
    if not (stage.kernel and stage.target.gpu):
        return Chunk.join(list(stretch(stage.accesses.chunks(), 0, LONGEST_WHOLE)))
    parts, left = [], LONGEST_WHOLE
    for steps in stage.trace.steps():
        own = steps[:left]
        begins, accesses = own.begins | run_heads(own.lane // stage.target.gpu.lanes), own.accesses
        if ((np.diff(accesses.address) < 0) & ~begins[1:]).any():  # a request asks for its lines in rising order
            accesses = accesses[np.lexsort((accesses.address, np.cumsum(begins)))]
        parts.append(accesses)
        if not (left := left - len(own)):
            break
    return Chunk.join(parts)


def _bounded(chunk: Chunk, line: int) -> Chunk:
    lines = np.cumsum(np.minimum(chunk.size // line, _MOST_LINES + 1))
    if lines[-1] <= _MOST_LINES:
        return chunk
    kept = chunk[: int(np.searchsorted(lines, _MOST_LINES, "right")) + 1]
    return replace(kept, size=np.minimum(kept.size, _MOST_LINES * line))
