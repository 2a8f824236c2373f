"""A stretch of a trace."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.streams.flushes import Flushes, flushes_between, joined_flushes
from layoutviz.errors import InputError

CHUNK_ACCESSES = 1 << 16


@dataclass(frozen=True)
class Chunk:
    """Parallel arrays with one entry per access, in program order."""

    address: Ints
    size: Ints  # bytes, at least 1
    is_store: Bools
    site: Ints  # an index into the trace's sites
    weight: Ints | None = None  # in a shortened trace: how many times each access counts
    dropped: int = 0  # there, further accesses that all hit the first level
    flushes: Flushes = ()  # only a recorded trace has any, and only a slice keeps them

    def __len__(self) -> int:
        return len(self.address)

    def __getitem__(self, which: slice | Ints | Bools) -> Chunk:
        weight = None if self.weight is None else self.weight[which]
        part = Chunk(self.address[which], self.size[which], self.is_store[which], self.site[which], weight)
        if self.flushes and isinstance(which, slice):
            start, stop, _ = which.indices(len(self))
            return replace(part, flushes=flushes_between(self.flushes, start, stop))
        return part

    def without_flushes(self) -> Chunk:
        return replace(self, flushes=())

    def as_loads(self) -> Chunk:
        return replace(self, is_store=np.zeros_like(self.is_store))

    @property
    def weights(self) -> Ints:
        return np.ones(len(self), np.int64) if self.weight is None else self.weight

    @staticmethod
    def join(chunks: Sequence[Chunk]) -> Chunk:
        if len(chunks) == 1:
            return chunks[0]
        if not chunks:
            nothing = np.zeros(0, np.int64)
            return Chunk(nothing, nothing, nothing.astype(bool), nothing)
        return Chunk(
            np.concatenate([chunk.address for chunk in chunks]),
            np.concatenate([chunk.size for chunk in chunks]),
            np.concatenate([chunk.is_store for chunk in chunks]),
            np.concatenate([chunk.site for chunk in chunks]),
            None
            if all(chunk.weight is None for chunk in chunks)
            else np.concatenate([chunk.weights for chunk in chunks]),
            sum(chunk.dropped for chunk in chunks),
            joined_flushes(chunks),
        )


@dataclass(frozen=True)
class Steps:
    """Whole steps of a GPU trace. In a step, the active work-items of one group make one access each."""

    accesses: Chunk
    group: Ints
    lane: Ints  # the work-item's number in its group
    begins: Bools  # the first access of each step

    @staticmethod
    def alone(accesses: Chunk) -> Steps:
        """For code that is no GPU kernel: all by one work-item."""
        if accesses.flushes:
            raise InputError("a trace that invalidates or copies back cache lines needs a CPU as its target")
        zeros = np.zeros(len(accesses), np.int64)
        return Steps(accesses, zeros, zeros, np.ones(len(accesses), bool))

    def __len__(self) -> int:
        return len(self.accesses)

    def __getitem__(self, which: slice) -> Steps:
        return Steps(self.accesses[which], self.group[which], self.lane[which], self.begins[which])

    def reordered(self, order: Ints) -> Steps:
        """`order` must keep each access within its step."""
        return Steps(self.accesses[order], self.group, self.lane[order], self.begins)


def coalesced(chunks: Iterable[Chunk], least: int = CHUNK_ACCESSES // 2) -> Iterator[Chunk]:
    """Joins small chunks, since each one costs a fixed time downstream."""
    held: list[Chunk] = []
    count = 0
    for chunk in chunks:
        held.append(chunk)
        count += len(chunk)
        if count >= least:
            yield Chunk.join(held)
            held, count = [], 0
    if count:
        yield Chunk.join(held)


def stretch(chunks: Iterable[Chunk], start: int, count: int | None) -> Iterator[Chunk]:
    """The accesses from number `start` on, `count` of them or all."""
    for chunk in chunks:
        part = chunk[start : None if count is None else start + count]
        start = max(start - len(chunk), 0)
        if len(part):
            yield part
        if count is not None and (count := count - len(part)) <= 0:
            return
