"""Chooses which loads, and which stores, of a straight piece of code become one vector access."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Iterator

from layoutviz.analysis.aliasing import Aliasing
from layoutviz.analysis.merging.members import (
    WORD_BYTES,
    MergeCandidate,
    Reason,
    VectorPiece,
    Widths,
    alignments,
    members_of,
    slot_to_realign,
)
from layoutviz.ir import types
from layoutviz.ir.instructions import Instruction
from layoutviz.targets.model import Target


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

    def widths(self, member: MergeCandidate) -> Widths:
        """Returns the rules for the vectors that the member may join."""
        return Widths.of(member, self.aliasing, self.target)

    def missed_neighbour(self, member: MergeCandidate, neighbour: MergeCandidate) -> Reason | None:
        """Returns the policy's rule, if any, that kept apart two members that could legally move together."""
        return None


def choose_pieces(
    order: list[Instruction], fit: Collection[Instruction], policy: MergePolicy
) -> tuple[list[MergeCandidate], list[VectorPiece]]:
    """Returns the `fit` ones among instructions that run in that `order` as candidates, and the policy's choice."""
    members, pieces = list[MergeCandidate](), list[VectorPiece]()
    for opcode in ("load", "store"):
        candidates = members_of(order, {access for access in fit if access.opcode == opcode}, policy.aliasing)
        chosen = list(policy.pieces(candidates)) if candidates else []
        members += candidates
        pieces += chosen
        order = _after_moving(order, chosen)[::-1]  # stores must stay on their side of loads that have risen
    return members, pieces


def _after_moving(order: list[Instruction], pieces: list[VectorPiece]) -> list[Instruction]:
    """Returns the instructions as they will lie once each piece's members have moved to its anchor."""
    moved = {member.access: piece.anchor.time for piece in pieces for member in piece.members}
    return [instruction for _, instruction in sorted(enumerate(order), key=lambda pair: moved.get(pair[1], pair[0]))]


class Chains(MergePolicy):
    """Takes accesses at constant distances, and splits them by aliasing, contiguity, width and alignment."""

    def kind(self, member: MergeCandidate) -> object:
        """Returns a key that is equal for members that can share a vector."""
        # Pointers stay pointers: as integers they would lose their objects.
        return member.lane_type if isinstance(member.lane_type, types.PointerType) else member.lane_bytes

    def pieces(self, members: list[MergeCandidate]) -> Iterator[VectorPiece]:
        """Yields the vector accesses for one block's loads, or for its stores."""
        chains: dict[object, list[MergeCandidate]] = {}
        for member in members:
            widths = self.widths(member)
            if 2 * member.size <= widths.most_bytes:
                key = member.family, self.kind(member), member.offset % member.lane_bytes, widths
                chains.setdefault(key, []).append(member)
            else:
                self.refused[member.access] = too_wide(member, widths)
        for chain in chains.values():
            if len(chain) > 1:
                yield from self._split(chain, self.widths(chain[0]))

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
            if count <= len(sizes) and not needed:  # the next member would make a width that the target lacks
                lacking = f"the target has no {8 * sizes[count - 1]}-bit {first.access.opcode}{widths.place}"
                reason = Reason("left over", f"it does not fit in with its neighbours, since {lacking}")
                for member in run[start : start + count + 1]:
                    self.refused[member.access] = reason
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


def too_wide(member: MergeCandidate, widths: Widths) -> Reason:
    """Returns the reason for a member of which no vector holds two."""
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
