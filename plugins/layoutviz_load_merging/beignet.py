"""The `beignet` policy: which accesses Beignet's load/store optimisation tries, and how it cuts them.

Legality is not Beignet's, which is unsound: a candidate must be able to move as it would under `chains`.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from layoutviz.plugin import Aliasing, Instruction, Target, types
from layoutviz_load_merging.chains import too_wide
from layoutviz_load_merging.members import Member, Piece, Reason
from layoutviz_load_merging.widths import Widths, alignments

_MOST_LANES: dict[str, dict[types.Type, int]] = {
    "load": {types.I32: 4, types.F32: 4, types.IntType(16): 8, types.I8: 16},
    "store": {types.I32: 4, types.F32: 4},
}
_MOST_CANDIDATES = 32
_START_RULE = Reason(
    "start rule", "Beignet merges a run only if the access that it meets first is the run's lowest, and not repeated"
)
_TOO_MANY = Reason("window", f"Beignet stops collecting at {_MOST_CANDIDATES} candidates, before its neighbour")


def _lanes(member: Member) -> int:
    return _MOST_LANES[member.access.opcode].get(member.access.accessed_type, 0)


def _window(member: Member) -> int:
    return 8 * _lanes(member) + 1


class Beignet:
    def __init__(self, aliasing: Aliasing, target: Target) -> None:
        self.aliasing, self.target = aliasing, target
        self.refused: dict[Instruction, Reason] = {}
        self.narrowed: dict[Instruction, int] = {}  # stays empty: alignment is never a condition
        self._position: dict[Instruction, int] = {}
        self._full: set[Member] = set()  # the starts that ran out of room for candidates

    def kind(self, member: Member) -> object:
        return member.access.accessed_type

    def pieces(self, members: list[Member]) -> Iterator[Piece]:
        block = members[0].access.block.instructions
        # Debug records were instructions in Beignet's day, and used up its window.
        self._position.update(zip(block, accumulate(1 + len(each.debug_records) for each in block), strict=True))
        eligible = sorted(filter(self._is_eligible, members), key=lambda member: self._position[member.access])
        merged: set[Member] = set()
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
                yield Piece(run[:count], aligned[run[0]])
                run = run[count:]

    def _is_eligible(self, member: Member) -> bool:
        access, widths = member.access, Widths.of(member, self.aliasing, self.target)
        if not _lanes(member):
            self.refused[access] = Reason("type", f"Beignet does not merge {access.opcode}s of {access.accessed_type}")
        elif not widths.most_bytes:
            self.refused[access] = too_wide(member, widths)
        return access not in self.refused

    def _candidates(self, start: Member, later: Iterator[Member]) -> list[Member]:
        found, last = [start], self._position[start.access] + _window(start)
        for member in later:
            if self._position[member.access] > last:
                break
            is_near = member.family == start.family and abs(member.offset - start.offset) < _lanes(start) * start.size
            if not is_near or self.kind(member) != self.kind(start):
                continue
            if len(found) == _MOST_CANDIDATES:
                self._full.add(start)
                break
            if all(member.can_reach(other) and other.can_reach(member) for other in found):
                found.append(member)
        return found

    def missed_neighbour(self, member: Member, neighbour: Member) -> Reason | None:
        """Why the policy did not join two members that could legally move together."""
        apart = abs(self._position[member.access] - self._position[neighbour.access])
        if apart > _window(member):
            return Reason("window", f"its neighbour is beyond Beignet's window of {_window(member)} instructions")
        return _TOO_MANY if self._full & {member, neighbour} else None


def _run(start: Member, candidates: list[Member]) -> list[Member]:
    """The lowest-beginning run that includes the start's address, as long as it goes; or none."""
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
