"""Turns accesses into traffic for the first level, and one level's misses into traffic for the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from layoutviz.engine.machine.events import Claims, Detail, LevelEvents, Touches, Traffic
from layoutviz.engine.machine.indexing import line_of, lines_spanned, split_into_lines
from layoutviz.engine.numpy_helpers import Array, Ints, ranges, run_heads
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES, Chunk, Flush, batches
from layoutviz.engine.streams.runs import ADDRESS, IS_STORE, SITE, Runs, SingleAccesses
from layoutviz.targets.model import CacheLevel

StreamPiece = Chunk | Runs | Ints  # the last: the addresses of one-byte loads
_MORE_THAN_LINES = Detail.SOURCES | Detail.IDENTITY | Detail.WRITE_BACKS | Detail.THREADS
_LEAST_JOINED = 3 * CHUNK_ACCESSES // 2  # touches and writes
_LEAST_COUNTED = 1 << 8  # for a stretch, however short, so that few are held back


def first_traffic(
    stream: Iterable[StreamPiece], level: CacheLevel, details: Detail, *, drops_repeats: bool
) -> Iterator[Traffic]:
    """Yields what the first level is asked, with the columns that `details` need. A TLB takes stores as loads."""
    if level.is_tlb:
        details &= ~Detail.WRITE_BACKS
    if Detail.IDENTITY in details:
        stream = _identified(stream)
    now = 0
    for piece in stream:
        for traffic in _traffic_of(piece, level.line, details, drops_repeats):
            if Detail.TIMES in details:
                times = np.arange(now, now + len(traffic.touches))
                traffic = replace(traffic, touches=replace(traffic.touches, time=times))
                now += len(times)
            yield traffic


def _as_chunk(piece: StreamPiece) -> Chunk:
    if isinstance(piece, np.ndarray):
        return Chunk.of_loads(piece)
    return piece.chunk() if isinstance(piece, Runs) else piece


def _identified(stream: Iterable[StreamPiece]) -> Iterator[Chunk]:
    """Fills in the threads and positions that chunks leave unsaid."""
    passed = 0
    for chunk in map(_as_chunk, stream):
        thread = np.zeros(len(chunk), np.int64) if chunk.thread is None else chunk.thread
        position = np.arange(passed, passed + len(chunk)) if chunk.position is None else chunk.position
        yield replace(chunk, thread=thread, position=position)
        passed += len(chunk)


def _traffic_of(piece: StreamPiece, line_bytes: int, details: Detail, drops_repeats: bool) -> Iterator[Traffic]:
    if Detail.THREADS in details:
        yield from _traffic_of_chunk(_as_chunk(piece), line_bytes, details)
    elif isinstance(piece, np.ndarray) and not details & _MORE_THAN_LINES:
        yield Traffic(Touches(line_of(piece, line_bytes)))
    elif isinstance(piece, Runs) and not isinstance(piece, SingleAccesses) and _keeps_to_lines(piece, line_bytes):
        traffic = _traffic_of_runs(piece, line_bytes, details)
        yield _without_repeats(traffic) if drops_repeats else traffic
    else:
        for part in _as_chunk(piece).split_at_flushes():
            if isinstance(part, Flush):
                yield Traffic(flush=part)
            else:
                yield from _traffic_of_chunk(part, line_bytes, details)


def _keeps_to_lines(runs: Runs, line_bytes: int) -> bool:
    return not runs.flushes and not runs.may_straddle(line_bytes).any()


def _traffic_of_runs(runs: Runs, line_bytes: int, details: Detail) -> Traffic:
    """Unrolls only the fields that are needed, of runs in which each access keeps to one line."""
    address = runs.unrolled(ADDRESS)
    touches = Touches(line_of(address, line_bytes), runs.weights())
    if Detail.SOURCES in details:
        touches = replace(touches, address=address, site=runs.unrolled(SITE))
    if Detail.WRITE_BACKS not in details:
        return Traffic(touches, dropped=runs.dropped)
    return _with_stores(touches, runs.unrolled(IS_STORE) != 0, runs.dropped, details)


def _traffic_of_chunk(chunk: Chunk, line_bytes: int, details: Detail) -> Iterator[Traffic]:
    dropped = chunk.dropped
    for lines, accesses in split_into_lines(chunk.address, chunk.size, line_bytes):
        parts = chunk[accesses]
        touches = Touches(lines, 1 if parts.weight is None else parts.weight)
        if Detail.SOURCES in details:
            address = parts.address
            if not isinstance(accesses, slice):  # an access asks for its later lines from their first byte
                address = np.where(lines == line_of(address, line_bytes), address, lines * line_bytes)
            touches = replace(touches, address=address, site=parts.site)
        if Detail.IDENTITY in details:
            assert parts.position is not None and parts.thread is not None
            touches = replace(touches, access=parts.position, thread=parts.thread)
        elif Detail.THREADS in details:
            touches = replace(touches, thread=np.zeros_like(lines) if parts.thread is None else parts.thread)
        traffic = _with_stores(touches, parts.is_store, dropped, details)
        if Detail.THREADS | Detail.WRITE_BACKS in details:
            traffic = replace(traffic, ends=parts.address + parts.size)
        yield traffic
        dropped = 0


def _with_stores(touches: Touches, is_store: Array, dropped: int, details: Detail) -> Traffic:
    if Detail.WRITE_BACKS not in details:
        return Traffic(touches, dropped=dropped)
    return Traffic(touches, dropped=dropped, is_store=np.ascontiguousarray(is_store))


def _without_repeats(loads: Traffic) -> Traffic:
    """Drops the touches of the line that was just touched, which hit and change nothing, if there are many."""
    is_new = run_heads(loads.touches.lines)
    if 8 * np.count_nonzero(is_new) > 7 * len(is_new):
        return loads
    kept = loads.touches.take(np.flatnonzero(is_new))
    return Traffic(kept, dropped=loads.dropped + loads.touches.count - kept.count)


def traffic_below(events: LevelEvents, line_bytes: int, next_line_bytes: int) -> Traffic:
    """Returns what a level's misses and write-backs ask of the next level, whose lines may have another size."""
    touches, writes = events.misses, events.write_backs
    write_times, claims = events.write_back_times, events.claims
    if next_line_bytes % line_bytes:
        touches, origins = _split(touches, line_bytes, next_line_bytes)
        writes, write_origins = _split(writes, line_bytes, next_line_bytes)
        write_times = np.searchsorted(origins, write_times.take(write_origins))
        if len(claims.touches):
            claimed, claim_origins = _split(claims.touches, line_bytes, next_line_bytes)
            times = np.searchsorted(origins, claims.times.take(claim_origins))
            claims = Claims(claimed, times, np.searchsorted(write_origins, claims.write_times.take(claim_origins)))
    elif next_line_bytes > line_bytes:
        touches, writes, claimed = (
            replace(part, lines=part.lines // (next_line_bytes // line_bytes))
            for part in (touches, writes, claims.touches)
        )
        claims = replace(claims, touches=claimed)
    return Traffic(touches, writes, write_times, flush=events.asked.flush, claims=claims)


def _split(touches: Touches, line_bytes: int, new_line_bytes: int) -> tuple[Touches, Ints]:
    """Returns a touch for each new line that an old one overlaps, and the position of the old touch behind each."""
    starts = touches.lines.astype(np.int64) * line_bytes
    first, counts = lines_spanned(starts, line_bytes, new_line_bytes)
    origins = np.repeat(np.arange(len(touches)), counts)
    parts = replace(touches.take(origins), lines=ranges(first, counts))
    if len(parts.address):
        parts = replace(parts, address=np.maximum(parts.lines * new_line_bytes, starts.take(origins)))
    return parts, origins


def joined(stream: Iterable[Traffic]) -> Iterator[Traffic]:
    """Joins the short stretches that a level with few misses passes on, since each costs a fixed time."""

    def size_of(traffic: Traffic) -> int:
        return max(len(traffic.touches) + len(traffic.writes) + len(traffic.claims.touches), _LEAST_COUNTED)

    for has_flush, stretches in groupby(stream, lambda traffic: traffic.flush is not None):
        if has_flush:
            yield from stretches
        else:
            yield from map(Traffic.join, batches(stretches, size_of, _LEAST_JOINED))
