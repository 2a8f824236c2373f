"""Divides a frozen program's memory into objects that do not overlap, before it is known which the call uses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from layoutviz.capture.frozen import FrozenProcess
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.trace.state.objects import MAX_OBJECTS
from layoutviz.errors import InputError
from layoutviz.ir.module import Module

_MOST_SEPARATE_BLOCKS = 50_000  # beyond that, small neighbours are joined
_SMALL_BYTES = 4096
_HEADER_BYTES = 64  # a shorter gap between two blocks is the allocator's own
_DEEPEST_STACK = 1 << 30


class Source(Enum):
    """How the bounds of a block are known."""

    VARIABLE = auto()
    HEAP = auto()  # it was allocated before the call
    ALLOCATED_IN_CALL = auto()
    JOINED = auto()  # several blocks of the heap
    STACK = auto()  # all the frames of the callers
    OTHER = auto()  # the rest of a mapping: a file, a library's data, or the pool of the program's own allocator


class Block(NamedTuple):
    """A range of memory."""

    start: int
    end: int
    source: Source
    symbol: str = ""


def frames_of(frozen: FrozenProcess) -> tuple[int, int]:
    """Returns the start and the end of the stack that the call has for itself."""
    frame, previous_end = frozen.greeting.frame, 0
    for mapping in frozen.mappings:
        if mapping.start <= frame < mapping.end:
            may_grow = mapping.name == "[stack]"
            return max(previous_end, frame - _DEEPEST_STACK) if may_grow else mapping.start, frame
        previous_end = mapping.end
    return frame, frame


def divide_memory(
    start: FrozenProcess, end: FrozenProcess, skeleton: Module, addresses: Mapping[str, int]
) -> list[Block]:
    """Returns blocks for all memory that the call could use, its own frames aside, in the order of their addresses."""
    blocks = _heap_blocks(start.heap_blocks, end.allocations[:, 1:])
    for symbol in skeleton.globals:
        if addresses.get(symbol) and (size := skeleton.global_bytes(symbol)):
            blocks.append(Block(addresses[symbol], addresses[symbol] + size, Source.VARIABLE, symbol))
    blocks = _without_overlaps(sorted(blocks, key=_in_order))
    blocks = sorted([*blocks, *_rest_of_mappings(start, blocks)], key=_in_order)
    if len(blocks) > MAX_OBJECTS // 2:
        raise InputError(f"the program has more than the limit of {MAX_OBJECTS // 2:,} separate blocks of memory")
    return blocks


def _in_order(block: Block) -> tuple[int, int]:
    return block.start, -block.end


def _heap_blocks(before: Ints, in_call: Ints) -> list[Block]:
    """Returns the heap's blocks. Those that overlap, because one was freed and its place used again, become one."""
    rows = np.concatenate([before, np.unique(in_call, axis=0)])
    order = np.argsort(rows[:, 0], kind="stable")
    starts, sizes, existed = rows[order, 0], rows[order, 1], order < len(before)
    if not len(starts):
        return []
    ends_so_far = np.maximum.accumulate(starts + sizes)
    gaps = starts[1:] - ends_so_far[:-1]
    joins = gaps < 0
    if np.count_nonzero(~joins) > _MOST_SEPARATE_BLOCKS:
        is_small = sizes < _SMALL_BYTES
        joins |= is_small[1:] & is_small[:-1] & (gaps < _SMALL_BYTES)
    firsts = np.flatnonzero(np.concatenate([[True], ~joins]))
    lasts = np.append(firsts[1:], len(starts)) - 1
    blocks = []
    for first, last, is_old in zip(
        firsts.tolist(), lasts.tolist(), np.logical_or.reduceat(existed, firsts), strict=True
    ):
        source = Source.HEAP if first == last else Source.JOINED
        blocks.append(Block(int(starts[first]), int(ends_so_far[last]), source if is_old else Source.ALLOCATED_IN_CALL))
    return blocks


def _without_overlaps(blocks: list[Block]) -> list[Block]:
    """Drops each block that lies in an earlier one, as a loaded library's thread-local variables do in the heap."""
    kept: list[Block] = []
    for block in blocks:
        if not kept or block.start >= kept[-1].end:
            kept.append(block)
    return kept


def _rest_of_mappings(frozen: FrozenProcess, blocks: list[Block]) -> Iterator[Block]:
    frames_start, frames_end = frames_of(frozen)
    taken = sorted([(frames_start, frames_end), *((block.start, block.end) for block in blocks)])
    starts = np.array([0, *np.maximum.accumulate([end for _, end in taken])])  # of the gaps between those
    ends = np.array([*(start for start, _ in taken), 1 << 57])
    for mapping in _joined_mappings(frozen):
        low, high = np.maximum(starts, mapping[0]), np.minimum(ends, mapping[1])
        for gap in np.flatnonzero(high - low >= _HEADER_BYTES).tolist():
            yield Block(int(low[gap]), int(high[gap]), Source.STACK if low[gap] == frames_end else Source.OTHER)


def _joined_mappings(frozen: FrozenProcess) -> list[tuple[int, int]]:
    """Returns the readable ranges. A library's variable may straddle the end of its file and the zeros that follow."""
    ranges: list[tuple[int, int]] = []
    previous_name = ""
    for mapping in frozen.mappings:
        if mapping.is_readable and ranges and ranges[-1][1] == mapping.start and previous_name and not mapping.name:
            ranges[-1] = ranges[-1][0], mapping.end
        elif mapping.is_readable:
            ranges.append((mapping.start, mapping.end))
        previous_name = mapping.name
    return ranges
