"""Simulates a long trace exactly, by every short cut that applies to it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from layoutviz.engine.cache.hierarchy import simulate
from layoutviz.engine.cache.level import LevelCounts, Owners
from layoutviz.engine.chunk import CHUNK_ACCESSES, Chunk
from layoutviz.engine.runs import Runs, in_pieces
from layoutviz.engine.shorten import shortened
from layoutviz.engine.threads import THREADED_CHUNKS
from layoutviz.engine.trace import Checkpoint, PlacedObject, Trace
from layoutviz.targets.model import CacheLevel


def simulate_long(
    trace: Trace, levels: Sequence[CacheLevel], owners: Owners | None, checkpoint: Checkpoint, *, as_loads: bool = False
) -> list[LevelCounts]:
    stream = trace.runs()
    if 2 * trace.rows < trace.length:
        by_line = not owners or _start_on_lines(trace.objects, levels[0].line)
        stream = shortened(stream, levels, follows_stores=bool(owners) and not as_loads, by_line=by_line)

    def pieces(runs: Iterable[Runs]) -> Iterator[Chunk | Runs]:
        for piece in in_pieces(runs, CHUNK_ACCESSES * (2 if owners else THREADED_CHUNKS)):
            checkpoint()
            yield piece.chunk().as_loads() if as_loads else piece

    return simulate(pieces(stream), levels, owners, threads=True)


def _start_on_lines(objects: Sequence[PlacedObject], line: int) -> bool:
    """Then a line's first byte belongs to the same object as any other of its bytes that is used."""
    spans = sorted((own.address + own.extent.low, own.address + own.extent.high) for own in objects if own.bytes)
    return not any(start % line for start, _ in spans) and all(end <= start for (_, end), (start, _) in pairwise(spans))
