"""Finds where the memory of two runs differs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.ir import types as t
from layoutviz.llvm.execute import Outcome
from layoutviz.llvm.private_files import WrittenFile
from layoutviz.llvm.watched_heap import HeapBlock
from layoutviz.study.native.arena import CANARY, Block
from layoutviz.study.native.heap_pointers import NumberedHeap, spelt_pointer
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.seeding import DTYPES, scalars_in
from layoutviz.study.native.side import Side

_WORD = 8
_NEAR_LANDMARK = 1 << 28
_EXCERPT = 200


@dataclass(frozen=True)
class Difference:
    message: str
    object: str | None = None
    indices: list[int] = field(default_factory=list)  # of the element, in the order of the source's subscripts
    before: str | None = None
    after: str | None = None
    arguments: dict[str, int | float] = field(default_factory=dict)  # that showed it, where they are not as given


class Run:
    """A side, and what running it left."""

    def __init__(self, side: Side, outcome: Outcome, output: bytes, heap: Sequence[HeapBlock] = ()) -> None:
        """`heap` has the blocks that the code really allocated, as it does in a trial."""
        self.heap = NumberedHeap(list(heap), keeps_offsets=not (heap and side.inputs.is_heap_rearranged))
        self.side, self.outcome, self.output = side, outcome, output
        pairs = zip(side.arena.segments, outcome.segments, strict=True)
        self._memory = {segment: np.frombuffer(data, np.uint8) for segment, data in pairs}

    def contents(self, name: str) -> Array:
        """In logical order."""
        block = self.side.arena.blocks[name]
        return self.side.inputs.objects[name].pairing.gather(
            self.side.number, self._memory[block.segment], block.origin
        )

    @property
    def result(self) -> Array:
        return self._memory[self.side.result.segment][self.side.result.origin :][: self.side.result_bytes]

    def stray_write(self) -> Difference | None:
        for segment, memory in self._memory.items():
            strays = memory != CANARY
            for block in segment.blocks:
                strays[block.origin + block.writable[0] : block.origin + block.writable[1]] = False
            if strays.any():
                at = int(strays.argmax())
                block = min(segment.blocks, key=lambda each: _distance(each, at))
                where = f"byte {at - block.origin:,} of {block.name}, which has {block.writable[1]:,}"
                return Difference(f"{self.side.subject} wrote out of bounds, at {where}", block.name)
        return None

    def meanings(self, address: int) -> set[tuple[str, str, int]]:
        """What a word may point to, in terms that do not depend on where this run's objects lay."""
        offset, (end, last) = address - self.outcome.base, self.side.segments[-1]
        if self.heap.holds(address):  # aligned pointers have been renumbered, so this is one in a packed struct
            return {("heap", "", 0)}
        if not 0 <= offset <= end + len(last):
            landmarks = enumerate(self.outcome.landmarks)
            return {("near", "", number) for number, at in landmarks if abs(address - at) < _NEAR_LANDMARK}
        found = set()
        for block in self.side.arena.owners(offset):
            within, known = offset - block.offset, self.side.inputs.objects.get(block.name)
            if known:
                found.add(("element", block.name, known.pairing.logical(self.side.number, within)))
            if not known or within == 0:  # the first element may have moved away from the array's address
                found.add(("at", block.name, within))
        return found


def _distance(block: Block, index: int) -> int:
    return min(abs(index - block.origin - end) for end in block.writable)


def first_differing_byte(runs: tuple[Run, Run], old: Array, new: Array, low: int) -> int | None:
    """Pointers count as equal if they point to the same thing. `low` is the logical offset of the first byte."""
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
    dtype = DTYPES.get(next(iter(types))) if len(types) == 1 else None
    piece = data[max(start, 0) : start + size]
    if t.PTR in types and len(piece) == _WORD and (pointer := spelt_pointer(int(piece.view(np.uint64)[0]))):
        return pointer
    if dtype and len(piece) == size == int(dtype[1]):
        value = piece.view(dtype)[0]
        return str(value) if value == value else f"nan (0x{piece[::-1].tobytes().hex()})"
    return "bytes " + piece[:64].tobytes().hex(" ", -4)


def result_difference(old: Array, new: Array, type_: t.Type) -> Difference:
    before, after = (_spelt(data, 0, len(data), scalars_in(type_)) for data in (old, new))
    return Difference(f"the return value is {before} before the passes and {after} after", None, [], before, after)


def element_difference(inputs: Inputs, name: str, old: Array, new: Array, at: int) -> Difference:
    low, types, array = inputs.objects[name].pairing.low, inputs.types[name], inputs.stages[0].arrays.get(name)
    layout = inputs.kernel.setup(name).layout or (array.layout if array else None)
    size = layout.element_bytes if layout else 1
    index = (at + low) // size
    start, indices = index * size - low, list[int]()
    for extent in reversed(layout.extents[1:] if layout else ()):
        index, within = divmod(index, extent)
        indices.append(within)
    indices = [*indices, index][:: 1 if layout and layout.column_major else -1]
    before, after = (_spelt(data, start, size, types) for data in (old, new))
    return Difference(f"{name}{indices} is {before} before the passes and {after} after", name, indices, before, after)


def output_difference(old: bytes, new: bytes) -> Difference | None:
    if old == new:
        return None
    lines = zip_longest(old.split(b"\n"), new.split(b"\n"))
    was, now = _excerpts(*(line or b"" for line in next(pair for pair in lines if pair[0] != pair[1])))
    return Difference(f"the output has {was!r} before the passes and {now!r} after", None, [], was, now)


def _common_length(old: bytes, new: bytes) -> int:
    return next(
        (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )


def _excerpts(old: bytes, new: bytes) -> tuple[str, str]:
    """Of two lines, around the first place where they differ."""
    start = max(_common_length(old, new) - _EXCERPT // 2, 0)
    return old[start:][:_EXCERPT].decode(errors="replace"), new[start:][:_EXCERPT].decode(errors="replace")


def file_difference(old_files: list[WrittenFile], new_files: list[WrittenFile]) -> Difference | None:
    for old, new in zip_longest(old_files, new_files):
        if old is None or new is None:
            name, side = (old.name, "before") if old else (new.name, "after")
            return Difference(f"the file {name} is written only {side} the passes", name)
        if old.size != new.size:
            before, after = ("removed" if file.size is None else f"{file.size:,} B long" for file in (old, new))
            message = f"the file {old.name} is {before} before the passes and {after} after"
            return Difference(message, old.name, [], before, after)
        if old.start != new.start:
            at = _common_length(old.start, new.start)
            before, after = (file.start[at:][:_WORD].hex(" ") for file in (old, new))
            message = f"the file {old.name} has the bytes {before} at {at:,} before the passes and {after} after"
            return Difference(message, old.name, [at], before, after)
        if old.digest != new.digest:
            return Difference(f"the file {old.name} differs after its first {len(old.start):,} B", old.name)
    return None


def _heap_difference(runs: tuple[Run, Run]) -> Difference | None:
    """Of the blocks that the caller can reach. Both lists grow as pointers in those blocks are renumbered."""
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
        if (at := first_differing_byte(runs, was, now, 0)) is not None:
            start = at - at % _WORD
            before, after = (_spelt(data, start, _WORD, {t.PTR, t.I8}) for data in (was, now))
            where = f"allocated block {number:,}, at byte {start:,},"
            return Difference(f"{where} has {before} before the passes and {after} after", None, [], before, after)
    return None


def first_difference(runs: tuple[Run, Run], *, compares_output: bool) -> Difference | None:
    """The output includes the files that were written."""
    before, after = runs
    inputs = before.side.inputs
    if stray := after.stray_write():
        return stray
    for name, known in inputs.objects.items():
        if name not in after.side.arena.blocks:
            if any(each.touched for each in inputs.trace.objects if each.name == name):
                return Difference(f"{after.side.subject} has no object {name}", name)
        elif name not in inputs.local:
            old, new = (run.heap.renumbered(run.contents(name), known.pairing.low) for run in runs)
            if (at := first_differing_byte(runs, old, new, known.pairing.low)) is not None:
                return element_difference(inputs, name, old, new, at)
    old, new = (run.heap.renumbered(run.result) for run in runs)
    if len(old) != len(new) or first_differing_byte(runs, old, new, 0) is not None:
        return result_difference(old, new, inputs.kernel.function.return_type)
    if difference := _heap_difference(runs):
        return difference
    if not compares_output:
        return None
    return output_difference(before.output, after.output) or file_difference(before.outcome.files, after.outcome.files)
