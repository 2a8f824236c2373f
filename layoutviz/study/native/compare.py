"""Finds where the memory of two runs differs."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from layoutviz.engine.arrays import Array
from layoutviz.ir import types as t
from layoutviz.llvm.execute import Outcome
from layoutviz.study.native.arena import CANARY, Block
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.seeding import DTYPES, scalars_in
from layoutviz.study.native.side import Side

_WORD = 8
_NEAR_LANDMARK = 1 << 28


@dataclass(frozen=True)
class Difference:
    message: str
    object: str | None = None
    indices: list[int] = field(default_factory=list)  # of the element, in the order of the source's subscripts
    before: str | None = None
    after: str | None = None


class Run:
    """A side, and what running it left."""

    def __init__(self, side: Side, outcome: Outcome, output: bytes) -> None:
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
                return Difference(f"{self.side.program.subject} wrote out of bounds, at {where}", block.name)
        return None

    def meanings(self, address: int) -> set[tuple[str, str, int]]:
        """What a word may point to, in terms that do not depend on where this run's objects lay."""
        found = {("near", "", n) for n, at in enumerate(self.outcome.landmarks) if abs(address - at) < _NEAR_LANDMARK}
        offset, (end, last) = address - self.outcome.base, self.side.program.segments[-1]
        if 0 <= offset <= end + len(last):
            for block in self.side.arena.owners(offset):
                found.add(("at", block.name, offset - block.offset))
                if known := self.side.inputs.objects.get(block.name):
                    found.add(("element", block.name, known.pairing.logical(self.side.number, offset - block.offset)))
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
