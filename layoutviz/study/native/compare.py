"""Finds the first place where the results of two runs differ: in memory, the return value, the output or a file.

The two runs' objects lie at different addresses, so pointers are compared by what they point to.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.ir import types as t
from layoutviz.llvm.execute import RunOutcome
from layoutviz.llvm.private_files import WrittenFile
from layoutviz.llvm.watched_heap import HeapBlock
from layoutviz.study.inputs.element_types import scalars_in
from layoutviz.study.native.arena import CANARY, ArenaBlock
from layoutviz.study.native.inputs import BEFORE, Inputs, only_dtype
from layoutviz.study.native.side import NativeSide
from layoutviz.study.views.code.diff import common_length
from layoutviz.study.views.places import in_other_order, unravelled

_WORD = 8
_TAG = 0xFE  # the top byte of a renumbered pointer, above 24 bits for the block's number and 32 for the offset

_NEAR_LANDMARK = 1 << 28  # a pointer this close to an address that the run reports, outside the arena, belongs to it
_NEAR_LANDMARK_WITH_THREADS = 1 << 36  # each has a stack and a heap there
_EXCERPT = 200  # bytes of a line of output


class _NumberedHeap:
    """Numbers the allocated blocks in the order in which pointers to them are met.

    Two runs then get the same numbers exactly if the same pointers are equal in both.
    """

    def __init__(self, blocks: list[HeapBlock], *, keeps_offsets: bool) -> None:
        """Takes blocks sorted by address. Offsets mean nothing where a pass changed some block's layout."""
        self._blocks, self._keeps_offsets = blocks, keeps_offsets
        self._starts = np.array([block.address for block in blocks], np.uint64)
        self._sizes = np.array([block.size for block in blocks], np.uint64)
        self._numbers = np.zeros(len(blocks), np.uint64)
        self.reached: list[HeapBlock] = []  # block number n is at n - 1

    def _find(self, addresses: Array) -> tuple[Array, Array]:
        """Returns the indices of the addresses that point into a block or to its end, and the block of each."""
        blocks = np.searchsorted(self._starts, addresses, side="right") - 1
        inside = np.flatnonzero((blocks >= 0) & (addresses - self._starts[blocks] <= self._sizes[blocks]))
        return inside, blocks[inside]

    def holds(self, address: int) -> bool:
        return bool(self._blocks) and len(self._find(np.array([address], np.uint64))[0]) > 0

    def renumbered(self, data: Array, low: int = 0) -> Array:
        """Returns `data`, which begins at offset `low`, with a number and an offset for each aligned heap pointer."""
        if not self._blocks:
            return data
        data, first = data.copy(), -low % _WORD
        words = data[first : first + max(len(data) - first, 0) // _WORD * _WORD].view(np.uint64)
        pointers, blocks = self._find(words)
        for block in dict.fromkeys(blocks.tolist()):
            if not self._numbers[block]:
                self.reached.append(self._blocks[block])
                self._numbers[block] = len(self.reached)
        offsets = words[pointers] - self._starts[blocks] if self._keeps_offsets else np.uint64(0)
        words[pointers] = np.uint64(_TAG << 56) | self._numbers[blocks] << np.uint64(32) | offsets
        return data


def _spelt_pointer(word: int) -> str | None:
    """Returns the words for a pointer that `renumbered` wrote, or None for any other word."""
    if word >> 56 != _TAG:
        return None
    number, offset = word >> 32 & 0xFFFFFF, word & 0xFFFFFFFF
    place = f"byte {offset:,} of " if offset else ""
    return f"a pointer to {place}allocated block {number:,}"


@dataclass(frozen=True)
class Difference:
    """One way in which the code behaves differently after the passes."""

    message: str
    object: str | None = None
    indices: list[int] = field(default_factory=list)  # of the element, in the order of the source's subscripts
    before: str | None = None
    after: str | None = None
    arguments: dict[str, int | float] = field(default_factory=dict)  # that showed it, where they are not as given

    @staticmethod
    def of(what: str, before: str, after: str, name: str | None = None, indices: Sequence[int] = ()) -> Difference:
        """Returns the difference between two values. `what` begins its message, as in "the exit status is"."""
        return Difference(f"{what} {before} before the passes and {after} after", name, list(indices), before, after)


class FinishedRun:
    """A side, and what running it left behind."""

    def __init__(self, side: NativeSide, outcome: RunOutcome, output: bytes) -> None:
        self.heap = _NumberedHeap(outcome.heap, keeps_offsets=not (outcome.heap and side.inputs.is_heap_rearranged))
        self.side = side
        self.outcome, self.output = outcome, output
        pairs = zip(side.arena.segments, outcome.segments, strict=True)
        self._memory = {segment: np.frombuffer(data, np.uint8) for segment, data in pairs}

    def contents(self, name: str) -> Array:
        """Returns an object's bytes in logical order."""
        block = self.side.arena.blocks[name]
        return self.side.inputs.objects[name].pairing.gather(
            self.side.number, self._memory[block.segment], block.origin
        )

    @property
    def result(self) -> Array:
        """Returns the bytes of the return value."""
        return self._memory[self.side.result.segment][self.side.result.origin :][: self.side.result_bytes]

    def stray_write(self) -> Difference | None:
        """Returns the first write outside all objects, which shows as a changed canary."""
        for segment, memory in self._memory.items():
            strays = memory != CANARY
            for block in segment.blocks:
                strays[block.origin + block.writable[0] : block.origin + block.writable[1]] = False
            if strays.any():
                at = int(strays.argmax())
                block = min(segment.blocks, key=lambda near: _distance(near, at))
                where = f"byte {at - block.origin:,} of {block.name}, which has {block.writable[1]:,}"
                return Difference(f"{self.side.subject} wrote out of bounds, at {where}", block.name)
        return None

    def meanings(self, address: int) -> set[tuple[str, str, int]]:
        """Returns what a word may point to, in terms that do not depend on where this run's objects lay."""
        if self.heap.holds(address):  # aligned pointers have been renumbered, so this is one in a packed struct
            return {("heap", "", 0)}
        offset = address - self.outcome.base
        last_offset, last_segment = self.side.segments[-1]
        if not 0 <= offset <= last_offset + len(last_segment):
            landmarks = enumerate(self.outcome.landmarks)
            near = _NEAR_LANDMARK_WITH_THREADS if self.side.inputs.threads else _NEAR_LANDMARK
            return {("near", "", number) for number, at in landmarks if abs(address - at) < near}
        meanings = set()
        for block in self.side.arena.owners(offset):
            within, contents = offset - block.offset, self.side.inputs.objects.get(block.name)
            if contents:
                meanings.add(("element", block.name, contents.pairing.logical(self.side.number, within)))
            if not contents or within == 0:  # the first element may have moved away from the array's address
                meanings.add(("at", block.name, within))
        return meanings


def _distance(block: ArenaBlock, index: int) -> int:
    return min(abs(index - block.origin - end) for end in block.writable)


def _first_differing_byte(runs: tuple[FinishedRun, FinishedRun], old: Array, new: Array, low: int) -> int | None:
    """Returns the index of the first byte that differs, or None. `low` is the logical offset of index 0.

    Pointers count as equal if they point to the same thing.
    """
    differing, cursor = np.flatnonzero(old != new), 0
    while cursor < len(differing):
        at = int(differing[cursor])
        starts = range(min(at, len(old) - _WORD), max(at - _WORD, -1), -1)  # a packed struct's may lie anywhere
        for start in sorted(starts, key=lambda start: (start + low) % _WORD):
            one, other = (int.from_bytes(data[start : start + _WORD].tobytes(), "little") for data in (old, new))
            if runs[0].meanings(one) & runs[1].meanings(other):
                cursor = int(np.searchsorted(differing, start + _WORD))
                break
        else:
            return at
    return None


def _spelt(data: Array, start: int, size: int, types: set[t.Type]) -> str:
    """Returns some bytes of `data` as a pointer or a number if their type is clear, and else in hexadecimal."""
    piece = data[max(start, 0) : start + size]
    if t.PTR in types and len(piece) == _WORD and (pointer := _spelt_pointer(int(piece.view(np.uint64)[0]))):
        return pointer
    dtype = only_dtype(types)
    if dtype is not None and len(piece) == size == dtype.itemsize:
        value = piece.view(dtype)[0]
        return f"nan (0x{piece[::-1].tobytes().hex()})" if np.isnan(value) else str(value)
    return "bytes " + piece[:64].tobytes().hex(" ", -4)


def _element_difference(inputs: Inputs, name: str, old: Array, new: Array, at: int) -> Difference:
    """Returns the difference in the element of an object that holds the byte `at`."""
    low = inputs.objects[name].pairing.low
    array = inputs.stages[BEFORE].arrays.get(name)
    layout = inputs.kernel.setup(name).layout or (array.layout if array else None)
    size = layout.element_bytes if layout else 1
    index = (at + low) // size
    before, after = (_spelt(data, index * size - low, size, inputs.types[name]) for data in (old, new))
    indices = list(in_other_order(unravelled(index, layout.extents), layout)) if layout else [index]
    return Difference.of(f"{name}{indices} is", before, after, name, indices)


def output_difference(old: bytes, new: bytes) -> Difference | None:
    """Returns the first line that differs, cut to the part around its first differing byte."""
    if old == new:
        return None
    pairs = zip_longest(old.split(b"\n"), new.split(b"\n"))
    lines = [line or b"" for line in next(pair for pair in pairs if pair[0] != pair[1])]
    start = max(common_length(*lines) - _EXCERPT // 2, 0)
    was, now = (line[start:][:_EXCERPT].decode(errors="replace") for line in lines)
    return replace(Difference.of("the output has", repr(was), repr(now)), before=was, after=now)


def file_difference(old_files: list[WrittenFile], new_files: list[WrittenFile]) -> Difference | None:
    """Returns the first difference between the files that two runs wrote."""
    for old, new in zip_longest(old_files, new_files):
        if old is None or new is None:
            name, side = (old.name, "before") if old else (new.name, "after")
            return Difference(f"the file {name} is written only {side} the passes", name)
        if old.size != new.size:
            before, after = ("removed" if file.size is None else f"{file.size:,} B long" for file in (old, new))
            return Difference.of(f"the file {old.name} is", before, after, old.name)
        if old.start != new.start:
            at = common_length(old.start, new.start)
            before, after = (file.start[at:][:_WORD].hex(" ") for file in (old, new))
            message = f"the file {old.name} has the bytes {before} at {at:,} before the passes and {after} after"
            return Difference(message, old.name, [at], before, after)
        if old.digest != new.digest:
            return Difference(f"the file {old.name} differs after its first {len(old.start):,} B", old.name)
    return None


def _heap_difference(runs: tuple[FinishedRun, FinishedRun]) -> Difference | None:
    """Compares the blocks that the caller can reach. Both lists grow as their pointers are renumbered."""
    for number, (old, new) in enumerate(zip(runs[0].heap.reached, runs[1].heap.reached, strict=False), 1):
        if old.is_freed != new.is_freed:
            side = "before" if old.is_freed else "after"
            return Difference(
                f"allocated block {number:,}, which the caller can reach, is freed only {side} the passes"
            )
        if old.contents is None or new.contents is None or runs[0].side.inputs.is_heap_rearranged:
            continue
        size = min(old.size, new.size)  # a gap may have been added
        was = runs[0].heap.renumbered(np.frombuffer(old.contents, np.uint8)[:size])
        now = runs[1].heap.renumbered(np.frombuffer(new.contents, np.uint8)[:size])
        now = np.where((was == old.filler) & (now == new.filler), was, now)  # neither run wrote these bytes
        if (at := _first_differing_byte(runs, was, now, 0)) is not None:
            start = at - at % _WORD
            before, after = (_spelt(data, start, _WORD, {t.PTR, t.I8}) for data in (was, now))
            return Difference.of(f"allocated block {number:,}, at byte {start:,}, has", before, after)
    return None


def first_difference(runs: tuple[FinishedRun, FinishedRun], *, compares_output: bool) -> Difference | None:
    """Returns the first difference, or None. `compares_output` also covers the files that were written."""
    return next((difference for _, difference in differences(runs, compares_output=compares_output)), None)


def differences(runs: tuple[FinishedRun, FinishedRun], *, compares_output: bool) -> Iterator[tuple[str, Difference]]:
    """Yields the name of each result that differs, such as an object or "the output", with its first difference."""
    before, after = runs
    inputs = before.side.inputs
    if stray := after.stray_write():
        yield "the memory between the objects", stray
    for name, contents in inputs.objects.items():
        if name not in after.side.arena.blocks:
            is_used = any(placed.touched for placed in inputs.trace.objects if placed.name == name)
            if is_used and name not in inputs.allocated_in_threads:
                yield name, Difference(f"{after.side.subject} has no object {name}", name)
        elif name not in inputs.not_compared:
            old, new = (run.heap.renumbered(run.contents(name), contents.pairing.low) for run in runs)
            if (at := _first_differing_byte(runs, old, new, contents.pairing.low)) is not None:
                yield name, _element_difference(inputs, name, old, new, at)
    old, new = (run.heap.renumbered(run.result) for run in runs)
    if len(old) != len(new) or _first_differing_byte(runs, old, new, 0) is not None:
        types = scalars_in(inputs.kernel.function.return_type)
        values = _spelt(old, 0, len(old), types), _spelt(new, 0, len(new), types)
        yield "the return value", Difference.of("the return value is", *values)
    if difference := _heap_difference(runs):
        yield "the allocated blocks", difference
    if compares_output and (difference := output_difference(before.output, after.output)):
        yield "the output", difference
    if compares_output and (difference := file_difference(before.outcome.files, after.outcome.files)):
        yield f"the file {difference.object}", difference
