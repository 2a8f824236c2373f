"""Lays objects out in the one block of memory that a native run gets."""

from __future__ import annotations

import mmap
from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.ir.datalayout import align_up
from layoutviz.llvm.execute import ARENA_ALIGNMENT

CANARY = 0xDB  # as a float it is huge, and as an index far out of range
_MARGIN = 256
_MOST_GUARDED = 1024  # beyond so many objects, canaries alone must do


@dataclass(eq=False)
class ArenaBlock:
    """One object in the arena. Its ranges are offsets from its address."""

    name: str
    address: int  # in the model
    modelled: tuple[int, int]  # the bytes that the model gives it
    writable: tuple[int, int]
    align: int = 1
    offset: int = 0  # of its address, in the arena
    segment: Segment = field(init=False)

    @property
    def span(self) -> tuple[int, int]:
        """Returns the range that covers both its modelled and its writable bytes."""
        return min(self.modelled[0], self.writable[0]), max(self.modelled[1], self.writable[1])

    @property
    def origin(self) -> int:
        """Returns the index of its address in its segment's memory."""
        return self.offset - self.segment.offset


@dataclass(eq=False)
class Segment:
    """A stretch of the arena that holds neighbouring objects, with canary bytes wherever there is none."""

    offset: int
    memory: Array
    blocks: list[ArenaBlock]


class ObjectArena:
    """The memory of a native run. Objects keep their order, and those that overlap keep their distances.

    If `guarded`, the others are moved apart, with canaries and guard pages between them. If not, each lies at its
    modelled address, modulo `ARENA_ALIGNMENT`.
    """

    def __init__(self, blocks: list[ArenaBlock], *, guarded: bool) -> None:
        self.blocks = {block.name: block for block in blocks}
        self.segments: list[Segment] = []
        self._end = mmap.PAGESIZE
        clusters = _clusters(blocks, 0 if guarded else 1 << 16)
        page = mmap.PAGESIZE if len(clusters) <= _MOST_GUARDED else 64
        for cluster in clusters:
            self._place(cluster, max(page, *(block.align for block in cluster)) if guarded else ARENA_ALIGNMENT, page)
        self._in_order = sorted(blocks, key=lambda block: block.offset + block.span[0])

    def _place(self, cluster: list[ArenaBlock], modulus: int, page: int) -> None:
        """Gives a cluster the next segment, at an offset that equals its modelled address modulo `modulus`."""
        low = min(block.address + block.span[0] for block in cluster) - _MARGIN
        high = max(block.address + block.span[1] for block in cluster) + _MARGIN
        low, high = low - low % page, align_up(high, page)
        start = self._end + (low - self._end) % modulus
        self.segments.append(Segment(start, np.full(high - low, CANARY, np.uint8), cluster))
        for block in cluster:
            block.offset, block.segment = start + block.address - low, self.segments[-1]
        self._end = start + high - low + page

    def extra(self, name: str, size: int) -> ArenaBlock:
        """Returns new zeroed room for the harness, after all objects."""
        block = ArenaBlock(name, _MARGIN, (0, size), (0, size))
        self._place([block], mmap.PAGESIZE, mmap.PAGESIZE)
        block.segment.memory[block.origin :][:size] = 0
        return block

    def images(self) -> list[tuple[int, bytes]]:
        """Returns each segment's offset and contents."""
        return [(segment.offset, segment.memory.tobytes()) for segment in self.segments]

    def owners(self, offset: int) -> list[ArenaBlock]:
        """Returns the objects that a pointer to `offset` may have come from."""
        at = bisect_right(self._in_order, offset + _MARGIN, key=lambda block: block.offset + block.span[0])
        segment = self._in_order[at - 1].segment if at else None
        if segment and offset <= segment.offset + len(segment.memory):
            return segment.blocks
        return [other.blocks[0] for other in self.segments if 0 <= offset - other.offset < len(other.memory)]


def _clusters(blocks: list[ArenaBlock], reach: int) -> list[list[ArenaBlock]]:
    """Groups the blocks in address order. A gap of `reach` bytes or more starts a new group."""
    clusters: list[list[ArenaBlock]] = []
    end = 0
    for block in sorted(blocks, key=lambda block: block.address + block.modelled[0]):
        if not clusters or block.address + block.modelled[0] >= end + reach:
            clusters.append([])
        clusters[-1].append(block)
        end = max(end, block.address + block.modelled[1])
    return clusters
