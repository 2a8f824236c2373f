"""The two strategies that choose which candidates of a block become one vector access."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from itertools import accumulate

from layoutviz.plugin import Aliasing, Instruction, Target, types
from layoutviz_load_merging.members import (
    WORD_BYTES,
    MergeCandidate,
    Reason,
    VectorPiece,
    Widths,
    alignments,
    slot_to_realign,
)

_MOST_LANES: dict[str, dict[types.Type, int]] = {
    "load": {types.I32: 4, types.F32: 4, types.IntType(16): 8, types.I8: 16},
    "store": {types.I32: 4, types.F32: 4},
}
_MOST_CANDIDATES = 32
_START_RULE = Reason(
    "start rule", "Beignet merges a run only if the access that it meets first is the run's lowest, and not repeated"
)
_TOO_MANY = Reason("window", f"Beignet stops collecting at {_MOST_CANDIDATES} candidates, before its neighbour")


class MergePolicy(ABC):
    """Chooses the vector accesses for one function, and remembers why it turned accesses down."""

    def __init__(self, aliasing: Aliasing, target: Target) -> None:
        self.aliasing, self.target = aliasing, target
        self.refused: dict[Instruction, Reason] = {}
        self.narrowed: dict[Instruction, int] = {}  # a piece's lowest member: the alignment that a wider one needs

    @abstractmethod
    def kind(self, member: MergeCandidate) -> object:
        """Returns a key that is equal for members that can share a vector."""

    @abstractmethod
    def pieces(self, members: list[MergeCandidate]) -> Iterator[VectorPiece]:
        """Yields the vector accesses for one block's loads, or for its stores."""

    def missed_neighbour(self, member: MergeCandidate, neighbour: MergeCandidate) -> Reason | None:
        """Returns the policy's rule, if any, that kept apart two members that could legally move together."""
        return None


class Chains(MergePolicy):
    """Takes accesses at constant distances, and splits them by aliasing, contiguity, width and alignment."""

    def kind(self, member: MergeCandidate) -> object:
        # Pointers stay pointers: as integers they would lose their objects.
        return member.lane_type if isinstance(member.lane_type, types.PointerType) else member.lane_bytes

    def pieces(self, members: list[MergeCandidate]) -> Iterator[VectorPiece]:
        chains: dict[object, list[MergeCandidate]] = {}
        for member in members:
            widths = Widths.of(member, self.aliasing, self.target)
            if 2 * member.size <= widths.most_bytes:
                key = member.family, self.kind(member), member.offset % member.lane_bytes, widths
                chains.setdefault(key, []).append(member)
            else:
                self.refused[member.access] = _too_wide(member, widths)
        for chain in chains.values():
            if len(chain) > 1:
                yield from self._split(chain, Widths.of(chain[0], self.aliasing, self.target))

    def _split(self, chain: list[MergeCandidate], widths: Widths) -> Iterator[VectorPiece]:
        """Lets each member in turn gather the contiguous run of those that can move to it, and cuts that run."""
        waiting: dict[int, deque[MergeCandidate]] = {}  # by the offset of each lane
        for member in chain:
            for offset in range(member.offset, member.end, member.lane_bytes):
                waiting.setdefault(offset, deque()).append(member)
        settled: set[MergeCandidate] = set()
        for anchor in chain:
            if anchor not in settled:
                run = _run_around(anchor, waiting, settled)
                pieces = list(self._cut(run, widths)) if len(run) > 1 else []
                # An end that is left over may yet join a later run.
                settled.update(run[1:-1], [anchor], *(piece.members for piece in pieces))
                yield from pieces

    def _cut(self, run: list[MergeCandidate], widths: Widths) -> Iterator[VectorPiece]:
        """Takes, from the low end on, the longest prefix that the target accepts.

        If there is none, it drops a member.
        """
        aligned, start = alignments(run, self.aliasing), 0
        while start < len(run) - 1:
            first = run[start]
            sizes, alignment = list(_prefix_sizes(run, start, widths.most_bytes)), aligned[first]
            wants_a_word = any(alignment < (widths.needed_alignment(size) or 0) <= WORD_BYTES for size in sizes)
            if wants_a_word and (slot := slot_to_realign(first, self.aliasing)):
                alignment = WORD_BYTES
                slot.align = max(slot.align or 1, WORD_BYTES)
            count = max((n for n, size in enumerate(sizes, 2) if widths.accepts(size, alignment)), default=1)
            needed = next(filter(None, map(widths.needed_alignment, sizes[count - 1 :])), None)
            if count > 1:
                if needed:
                    self.narrowed[first.access] = needed
                yield VectorPiece(run[start : start + count], alignment)
            elif needed:
                text = (
                    f"a vector access{widths.place} needs {needed}-byte alignment here, and only {alignment} is known"
                )
                for member in run[start : start + 2]:
                    self.refused[member.access] = Reason("alignment", text)
            start += count


def _prefix_sizes(run: list[MergeCandidate], start: int, most_bytes: int) -> Iterator[int]:
    """Yields the bytes that two, three and more members from `start` on cover, while they are contiguous and fit."""
    low, end = run[start].offset, run[start].end
    for index in range(start + 1, len(run)):
        if run[index].offset > end or run[index].end - low > most_bytes:
            return
        end = max(end, run[index].end)
        yield end - low


def _too_wide(member: MergeCandidate, widths: Widths) -> Reason:
    opcode = member.access.opcode
    if not widths.most_bytes:
        return Reason("width", f"the target has no vector {opcode}s{widths.place}")
    widest = f"the target's widest {opcode}{widths.place} has {8 * widths.most_bytes} bits"
    return Reason("width", f"{widest}, too few for two of {member.access.accessed_type}")


def _run_around(
    anchor: MergeCandidate, waiting: dict[int, deque[MergeCandidate]], settled: set[MergeCandidate]
) -> list[MergeCandidate]:
    """Returns the unsettled members that can move to the anchor and are contiguous with it, by offset.

    Repeated loads share a lane. Repeated stores cannot: the earlier one does not pass the later.
    """
    run = {anchor: None}
    for offset, step in ((anchor.offset, anchor.lane_bytes), (anchor.offset - anchor.lane_bytes, -anchor.lane_bytes)):
        while queue := waiting.get(offset):
            while queue and queue[0] in settled:
                queue.popleft()
            has_grown = False
            for member in queue:
                if not member.can_reach(anchor):
                    break
                if member not in settled:
                    run[member], has_grown = None, True
            if not has_grown:
                break
            offset += step
    return sorted(run, key=lambda member: (member.offset, member.end))


def _lanes(member: MergeCandidate) -> int:
    return _MOST_LANES[member.access.opcode].get(member.access.accessed_type, 0)


def _window(member: MergeCandidate) -> int:
    """Returns how many instructions past the member Beignet looks."""
    return 8 * _lanes(member) + 1


class Beignet(MergePolicy):
    """Tries the accesses that Beignet's load/store optimisation tries, and cuts them as it does.

    Legality is not Beignet's, which is unsound: a candidate must be able to move as it would under `Chains`. Alignment
    is never a condition.
    """

    def __init__(self, aliasing: Aliasing, target: Target) -> None:
        super().__init__(aliasing, target)
        self._position: dict[Instruction, int] = {}
        self._full: set[MergeCandidate] = set()  # the starts that ran out of room for candidates

    def kind(self, member: MergeCandidate) -> object:
        return member.access.accessed_type

    def pieces(self, members: list[MergeCandidate]) -> Iterator[VectorPiece]:
        block = members[0].access.block.instructions
        # Debug records were instructions in Beignet's day, and used up its window.
        self._position.update(zip(block, accumulate(1 + len(step.debug_records) for step in block), strict=True))
        eligible = sorted(filter(self._is_eligible, members), key=lambda member: self._position[member.access])
        merged: set[MergeCandidate] = set()
        for index, start in enumerate(eligible):
            if start in merged:
                continue
            later = (member for member in eligible[index + 1 : index + 1 + _window(start)] if member not in merged)
            run = _run(start, self._candidates(start, later))
            if run and run[0] is not start:
                self.refused.update(dict.fromkeys((member.access for member in (start, *run)), _START_RULE))
                continue
            aligned = alignments(run, self.aliasing) if run else {}
            while len(run) > 1:
                count = next((count for count in (16, 8, 4) if count <= len(run)), len(run))
                merged.update(run[:count])
                yield VectorPiece(run[:count], aligned[run[0]])
                run = run[count:]

    def _is_eligible(self, member: MergeCandidate) -> bool:
        access, widths = member.access, Widths.of(member, self.aliasing, self.target)
        if not _lanes(member):
            self.refused[access] = Reason("type", f"Beignet does not merge {access.opcode}s of {access.accessed_type}")
        elif not widths.most_bytes:
            self.refused[access] = _too_wide(member, widths)
        return access not in self.refused

    def _candidates(self, start: MergeCandidate, later: Iterator[MergeCandidate]) -> list[MergeCandidate]:
        candidates, last = [start], self._position[start.access] + _window(start)
        for member in later:
            if self._position[member.access] > last:
                break
            is_near = member.family == start.family and abs(member.offset - start.offset) < _lanes(start) * start.size
            if not is_near or self.kind(member) != self.kind(start):
                continue
            if len(candidates) == _MOST_CANDIDATES:
                self._full.add(start)
                break
            if all(member.can_reach(other) and other.can_reach(member) for other in candidates):
                candidates.append(member)
        return candidates

    def missed_neighbour(self, member: MergeCandidate, neighbour: MergeCandidate) -> Reason | None:
        apart = abs(self._position[member.access] - self._position[neighbour.access])
        if apart > _window(member):
            return Reason("window", f"its neighbour is beyond Beignet's window of {_window(member)} instructions")
        return _TOO_MANY if self._full & {member, neighbour} else None


def _run(start: MergeCandidate, candidates: list[MergeCandidate]) -> list[MergeCandidate]:
    """Returns the contiguous run that includes the start's address and begins lowest, or an empty list."""
    ordered = sorted(candidates, key=lambda member: member.offset)
    for first in range(len(ordered)):
        run = ordered[first : first + 1]
        for member in ordered[first + 1 : first + _lanes(start)]:
            if member.offset != run[-1].end:
                break
            run.append(member)
        if len(run) > 1 and run[0].offset <= start.offset <= run[-1].offset:
            return run
    return []
