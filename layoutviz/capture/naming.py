"""Turns the blocks that a call used into the capture's objects: it cuts those that hold several, and names all."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise

import numpy as np

from layoutviz.capture.blocks import Source
from layoutviz.capture.replay import Replay, UsedBlock
from layoutviz.captured import POINTER_BYTES, CapturedObject, HeldBytes
from layoutviz.engine.numpy_helpers import starts_of
from layoutviz.engine.trace.state.captured import aligned_words
from layoutviz.engine.trace.state.objects import NEW_FROM_CAPTURE
from layoutviz.ir.debuginfo import DebugInfo, plain_member

_SHORTEST_CUT = 1024  # bytes; a pointer to a shorter stretch of a heap block is taken to be that of a member
_FARTHEST_END = 1 << 20  # bytes past the last access, up to which a pointer may be an array's end
_MANY = 16  # like objects, from which they are shown as one
_LONGEST_PATH, _LONGEST_UNTYPED_PATH = 5, 2  # pointers
_NAMELESS = {Source.STACK: "stack", Source.OTHER: "memory", Source.VARIABLE: "memory"}


@dataclass(eq=False)
class _Part:
    """A block, or a part of one, that will be an object."""

    used: UsedBlock
    start: int
    end: int
    name: str = ""
    sort: str = ""  # the name with `[*]` for each subscript, which like objects share
    argument: int | None = None
    debug_type: str = ""
    origin: int = 0  # the address from which that type counts
    holders: dict[str, str] = field(default_factory=dict)  # the sort of each part on the way to it, by its type

    def held(self) -> HeldBytes:
        contents, block = self.used.contents, self.used.block
        if contents is None or block.source is Source.ALLOCATED_IN_CALL:
            return HeldBytes()
        return contents.held(self.start - block.start, self.end - block.start)


def captured_objects(replay: Replay) -> tuple[list[CapturedObject], dict[int, str]]:
    """Returns the capture's objects, and the name of one in each block, by the block's start."""
    arguments = [
        (position, int.from_bytes(data[at : at + POINTER_BYTES], "little"))
        for position, data in enumerate(replay.state.arguments)
        for at in range(0, len(data) - POINTER_BYTES + 1, POINTER_BYTES)
    ]
    held = _HeldPointers(replay.blocks)
    pointers = sorted(
        {*held.values, *(value for _, value in arguments), *_written_pointers(replay), *_environment(replay)}
    )
    parts: list[_Part] = []
    for used in replay.blocks:
        block = used.block
        # A pointer to the end of one variable does not make its neighbour an object, which it would move along with.
        previous_end = parts[-1].end if parts else None
        is_given = any(block.start <= value < block.end and value != previous_end for _, value in arguments)
        is_read = used.contents and used.contents.is_read
        if used.hulls or is_given or is_read or block.symbol in replay.kernel.module.globals:
            parts += _parts_of(used, pointers[bisect_left(pointers, block.start) : bisect_left(pointers, block.end)])
    _Namer(replay, parts, held).run(arguments)
    counts = Counter(part.sort for part in parts)
    objects = [_object(part, replay, is_one_of_many=counts[part.sort] >= _MANY) for part in parts]
    return objects, {part.used.block.start: made.like or made.name for part, made in zip(parts, objects, strict=True)}


def _written_pointers(replay: Replay) -> Iterator[int]:
    """Yields the words that libraries wrote, that were read, and that may be pointers."""
    for calls in replay.needed_calls.values():
        for write in chain.from_iterable(calls.writes.values()):
            _, words = aligned_words(np.frombuffer(write.data, np.uint8), write.address)
            yield from words[(words >= replay.blocks[0].block.start) & (words < replay.blocks[-1].block.end)].tolist()


def _environment(replay: Replay) -> list[int]:
    """Returns the addresses that `getenv` gave. The user must be able to tell that the capture holds such text."""
    results = b"".join(calls.results for name, calls in replay.needed_calls.items() if name.endswith("getenv"))
    return [int(address) for address in np.frombuffer(results, np.int64) if address]


def _object(part: _Part, replay: Replay, *, is_one_of_many: bool) -> CapturedObject:
    block, size = part.used.block, part.end - part.start
    if block.symbol in replay.kernel.module.globals:
        return CapturedObject(
            part.name, "global", part.start, size, block.symbol, debug_type=part.debug_type, held=part.held()
        )
    return CapturedObject(
        part.name,
        "heap" if block.source is Source.ALLOCATED_IN_CALL else "pointee" if part.argument is None else "argument",
        part.start,
        size,
        argument=part.argument,
        like=_with_a_star(part.sort) if is_one_of_many else "",
        debug_type=part.debug_type if part.origin == part.start else "",
        held=part.held(),
    )


def _with_a_star(sort: str) -> str:
    return sort if "[*]" in sort else f"{sort}[*]"


class _HeldPointers:
    """The words that the capture holds and that point into some block: their `places` in order, and their `values`."""

    def __init__(self, blocks: list[UsedBlock]) -> None:
        data, notes, firsts, counts = bytearray(), bytearray(), [], []
        for block, _, contents in blocks:
            if contents and contents.is_read:
                first = -block.start % POINTER_BYTES
                count = max(block.end - block.start - first, 0) // POINTER_BYTES
                data += memoryview(contents.initial)[first : first + POINTER_BYTES * count]
                notes += memoryview(contents.notes_by_offset)[first : first + POINTER_BYTES * count]
                firsts.append(block.start + first)
                counts.append(count)
        words = np.frombuffer(data, np.int64)
        is_held = np.frombuffer(notes, np.int64) == int.from_bytes(bytes([NEW_FROM_CAPTURE]) * POINTER_BYTES)
        chosen = np.flatnonzero(is_held & (words >= blocks[0].block.start) & (words <= blocks[-1].block.end))
        starts, ends = np.array([(used.block.start, used.block.end) for used in blocks]).T
        chosen = chosen[words[chosen] <= ends[np.searchsorted(starts, words[chosen], side="right") - 1]]
        first_words = starts_of(np.array(counts, np.int64))
        holders = np.searchsorted(first_words, chosen, side="right") - 1
        places = np.array(firsts, np.int64)[holders] + POINTER_BYTES * (chosen - first_words[holders])
        self.places: list[int] = places.tolist()
        self.values: list[int] = words[chosen].tolist()

    def between(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yields the place and the value of each that lies in this range."""
        low, high = bisect_left(self.places, start), bisect_left(self.places, end)
        return zip(self.places[low:high], self.values[low:high], strict=True)


def _parts_of(used: UsedBlock, pointers: list[int]) -> Iterator[_Part]:
    """Cuts a block at those of the `pointers` into it that no instruction's accesses cross.

    Where the bounds are not known, as on the stack, a part reaches as far as its accesses and pointers do.
    """
    block = used.block
    is_unbounded = block.source in (Source.STACK, Source.OTHER)
    hulls = list(used.hulls)
    if is_unbounded and used.contents:  # copying an argument that is passed by value is no access
        for stretch in re.finditer(rb"[^\0]+", used.contents.notes_by_offset):
            low, high = block.start + stretch.start(), block.start + stretch.end()
            hulls += pairwise([low, *pointers[bisect_right(pointers, low) : bisect_left(pointers, high)], high])
    if block.source is Source.VARIABLE or not (is_unbounded or (hulls and block.end - block.start > _SHORTEST_CUT)):
        yield _Part(used, block.start, block.end)
        return
    stretches_by_cut: dict[int, list[tuple[int, int]]] = defaultdict(list)
    previous_end, cut = block.start, block.start
    for low, high in _joined(hulls):
        nearest = bisect_right(pointers, low) - 1
        if nearest >= 0 and pointers[nearest] >= previous_end and (is_unbounded or high - low >= _SHORTEST_CUT):
            cut = pointers[nearest]
        elif is_unbounded and (not stretches_by_cut or low - previous_end > _FARTHEST_END):
            cut = low
        stretches_by_cut[cut].append((low, high))
        previous_end = high
    cuts = list(stretches_by_cut)
    for cut, following in zip(cuts, [*cuts[1:], block.end], strict=False):
        end = following
        if is_unbounded:
            end = stretches_by_cut[cut][-1][1]
            last = bisect_right(pointers, min(following - 1, end + _FARTHEST_END)) - 1
            end = max(end, pointers[last]) if last >= 0 else end
        yield _Part(used, cut, end)


def _joined(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Returns the ranges in order, with those that overlap made one."""
    joined: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if joined and low < joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], high)
        else:
            joined.append((low, high))
    return joined


class _Namer:
    """Names each part after the shortest way to it from an argument or a variable, such as `m.rows[3]`."""

    def __init__(self, replay: Replay, parts: list[_Part], held: _HeldPointers) -> None:
        self._replay, self._kernel, self._parts = replay, replay.kernel, parts
        self._starts = [part.start for part in parts]
        self._held, self._debug_info = held, DebugInfo(self._kernel.module)
        self._plain_type, self._step = cache(self._debug_info.plain_type), cache(self._find_step)
        self._taken = Counter([*self._kernel.argument_names, *self._kernel.global_names.values()])
        self._waiting: deque[_Part] = deque()

    def run(self, arguments: list[tuple[int, int]]) -> None:
        kernel = self._kernel
        variables = [part for part in self._parts if part.used.block.symbol in kernel.module.globals]
        for variable in variables:
            variable.name = variable.sort = kernel.global_names[variable.used.block.symbol]
            variable.debug_type, variable.origin = kernel.debug_types.get(variable.name, ""), variable.start
        for position, address in arguments:
            if part := self._unnamed_at(address):
                part.name = part.sort = kernel.argument_name(position)
                part.argument, part.debug_type, part.origin = position, kernel.debug_types.get(part.name, ""), address
                self._waiting.append(part)
        self._waiting += variables
        for address, holder in self._replay.holders.items():
            part = self._unnamed_at(address)
            if part and holder.name and part.used.block.source is Source.ALLOCATED_IN_CALL:
                part.debug_type, part.origin = holder.type, address
                self._name(part, holder.name, holder.name)
        for address in _environment(self._replay):
            if part := self._unnamed_at(address):
                self._name(part, "environment", "environment")
        self._follow_pointers()
        for part in self._parts:
            if not part.name:
                name = _NAMELESS.get(part.used.block.source, "heap")
                self._name(part, name, name)
                self._follow_pointers()

    def _unnamed_at(self, address: int) -> _Part | None:
        number = bisect_right(self._starts, address) - 1
        part = self._parts[number] if number >= 0 else None
        return part if part and not part.name and address < part.end else None

    def _name(self, part: _Part, name: str, sort: str) -> None:
        self._taken[name] += 1
        part.name, part.sort = name if self._taken[name] == 1 else f"{name}#{self._taken[name]}", sort
        self._waiting.append(part)

    def _follow_pointers(self) -> None:
        while self._waiting:
            holder = self._waiting.popleft()
            for place, address in self._held.between(holder.start, holder.end):
                if part := self._unnamed_at(address):
                    self._name_after(part, address, holder, place - (holder.origin or holder.start))

    def _find_step(self, holder_type: str, offset: int) -> tuple[str, str]:
        """Returns how a pointer at this offset in its holder is written, as `.next` or `[3]`, and its target's type."""
        member = self._debug_info.member_at(holder_type, offset) if holder_type and offset >= 0 else None
        if member is None:
            return f"[{offset // POINTER_BYTES}]", ""
        return plain_member(member.name), self._debug_info.pointed_to(member.type)

    def _name_after(self, part: _Part, address: int, holder: _Part, offset: int) -> None:
        path, part.debug_type = self._step(holder.debug_type, offset)
        part.origin = address
        part.holders = holder.holders | {self._plain_type(holder.debug_type) or holder.sort: holder.sort}
        if sort := part.holders.get(self._plain_type(part.debug_type)):  # a further node of a list or tree
            self._name(part, sort, sort)
        elif offset < 0 or (not holder.debug_type and len(part.holders) > _LONGEST_UNTYPED_PATH):
            self._name(part, "heap", "heap")  # a path of bare numbers would tell nothing
        elif len(part.holders) > _LONGEST_PATH:
            part.holders = holder.holders
            self._name(part, holder.sort, holder.sort)
        else:
            self._name(part, holder.name + path, holder.sort + re.sub(r"\[\d+\]", "[*]", path))
