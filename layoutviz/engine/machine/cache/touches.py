"""Splits accesses into the cache lines that they touch."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, ramps
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES, Chunk

_MOST_TOUCHES = 4 * CHUNK_ACCESSES


def line_of(addresses: Ints, line_bytes: int) -> Ints:
    """Addresses count as unsigned."""
    unsigned = addresses.view(np.uint64)
    if line_bytes & (line_bytes - 1):
        return (unsigned // np.uint64(line_bytes)).view(np.int64)
    return (unsigned >> np.uint64(line_bytes.bit_length() - 1)).view(np.int64)


def set_of(lines: Ints, sets: int) -> Ints:
    return lines - lines // sets * sets if sets & (sets - 1) else lines & (sets - 1)


def touches(chunk: Chunk, line_bytes: int) -> Iterator[tuple[Ints, Chunk]]:
    """Lines, each with the part of an access that falls in it, in pieces of bounded length."""
    first = line_of(chunk.address, line_bytes)
    counts = line_of(chunk.address + (chunk.size - 1), line_bytes) - first + 1
    if counts.max(initial=1) == 1:
        yield first, chunk
        return
    ends = np.cumsum(counts)
    for start in range(0, int(ends[-1]), _MOST_TOUCHES):  # one `memset` can touch millions of lines
        low, high = np.searchsorted(ends, [start, start + _MOST_TOUCHES], side="right")
        part = np.arange(low, min(high + 1, len(ends)))
        begins = ends[part] - counts[part]
        taken = np.minimum(ends[part], start + _MOST_TOUCHES) - np.maximum(begins, start)
        steps = ramps(taken) + np.repeat(np.maximum(start - begins, 0), taken)
        access = np.repeat(part, taken)
        lines = first[access] + steps
        address = np.where(steps, lines * line_bytes, chunk.address[access])
        yield lines, replace(chunk[access], address=address, size=np.ones_like(lines))
