"""Simulates a long trace exactly, by every short cut that applies to it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from layoutviz.engine.cache.halves import count_in_halves
from layoutviz.engine.cache.hierarchy import simulate
from layoutviz.engine.cache.level import LevelCounts, Owners
from layoutviz.engine.chunk import Chunk
from layoutviz.engine.pages import shortened_for_pages
from layoutviz.engine.progress import metered
from layoutviz.engine.runs import Runs, between, in_pieces
from layoutviz.engine.second_core import can_fork, in_fork
from layoutviz.engine.shorten import shortened
from layoutviz.engine.shorten.repeats import opens_with_a_repeat
from layoutviz.engine.trace import Checkpoint, PlacedObject, Trace
from layoutviz.targets.model import CacheLevel

_WORTH_A_FORK = 8_000_000  # accesses
_CHEAP_ROWS = 2_000_000


def simulate_long(
    trace: Trace, levels: Sequence[CacheLevel], owners: Owners | None, checkpoint: Checkpoint, *, as_loads: bool = False
) -> list[LevelCounts]:
    def stretch(start: int, stop: int) -> Iterator[Chunk | Runs]:
        stream = between(trace.runs(), start, stop)
        if 2 * trace.rows < trace.length:
            by_line = not owners or _start_on_lines(trace.objects, levels[0].line)
            if as_loads:
                stream = shortened_for_pages(stream, levels[0], by_line=by_line)
            else:
                stream = shortened(stream, levels, follows_stores=bool(owners), by_line=by_line)
        yield from metered(in_pieces(stream), checkpoint, stop - start)

    if not owners and trace.length > _WORTH_A_FORK and can_fork() and not _is_mostly_tracing(trace):
        return count_in_halves(stretch, trace.length, levels, partial(in_fork, checkpoint))
    return simulate(stretch(0, trace.length), levels, owners, threads=True, as_loads=as_loads)


def _is_mostly_tracing(trace: Trace) -> bool:
    """Then halves gain nothing, since whoever takes the second must trace the first too."""
    return trace.rows > _CHEAP_ROWS and (2 * trace.rows > trace.length or opens_with_a_repeat(trace.runs()))


def _start_on_lines(objects: Sequence[PlacedObject], line: int) -> bool:
    """Then a line's first byte belongs to the same object as any other of its bytes that is used."""
    spans = sorted((own.address + own.extent.low, own.address + own.extent.high) for own in objects if own.bytes)
    return not any(start % line for start, _ in spans) and all(end <= start for (_, end), (start, _) in pairwise(spans))
