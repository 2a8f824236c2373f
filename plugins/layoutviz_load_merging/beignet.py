"""The `beignet` strategy: which candidates of a block that driver would make one vector access."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from layoutviz.plugin import Aliasing, Instruction, Target, types
from layoutviz.plugin.merging import MergeCandidate, MergePolicy, Reason, VectorPiece, alignments, too_wide

_MOST_LANES: dict[str, dict[types.Type, int]] = {
    "load": {types.I32: 4, types.F32: 4, types.IntType(16): 8, types.I8: 16},
    "store": {types.I32: 4, types.F32: 4},
}
_CUTS = 16, 8, 4, 3, 2  # lanes
_MOST_CANDIDATES = 32
_START_RULE = Reason(
    "start rule", "Beignet merges a run only if the access that it meets first is the run's lowest, and not repeated"
)
_TOO_MANY = Reason("window", f"Beignet stops collecting at {_MOST_CANDIDATES} candidates, before its neighbour")


def _lanes(member: MergeCandidate) -> int:
    return _MOST_LANES[member.access.opcode].get(member.access.accessed_type, 0)


def _window(member: MergeCandidate) -> int:
    """Returns how many instructions past the member Beignet looks."""
    return 8 * _lanes(member) + 1


class Beignet(MergePolicy):
    """Tries the accesses that Beignet's load/store optimisation tries, and cuts them as it does.

    Legality is not Beignet's, which is unsound: a candidate must be able to move as it would under `Chains`. Alignment
    is never a condition, but a vector has a width that the target has.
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
                widths = self.widths(start)
                count = next(lanes for lanes in _CUTS if lanes <= len(run) and widths.has(lanes * start.size))
                merged.update(run[:count])
                yield VectorPiece(run[:count], aligned[run[0]])
                run = run[count:]

    def _is_eligible(self, member: MergeCandidate) -> bool:
        access, widths = member.access, self.widths(member)
        if not _lanes(member):
            self.refused[access] = Reason("type", f"Beignet does not merge {access.opcode}s of {access.accessed_type}")
        elif not widths.has(2 * member.size):
            self.refused[access] = too_wide(member, widths)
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
