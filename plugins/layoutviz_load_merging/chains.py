"""The `chains` policy: accesses at constant distances, split by aliasing, contiguity, width and alignment."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from layoutviz.plugin import Aliasing, Instruction, Target, types
from layoutviz_load_merging.members import Member, Piece, Reason
from layoutviz_load_merging.widths import WORD_BYTES, Widths, alignments, slot_to_realign


class Chains:
    def __init__(self, aliasing: Aliasing, target: Target) -> None:
        self.aliasing, self.target = aliasing, target
        self.refused: dict[Instruction, Reason] = {}
        self.narrowed: dict[Instruction, int] = {}  # a piece's lowest member: the alignment that a wider one needs

    def kind(self, member: Member) -> object:
        """Members of one kind can share a vector. Pointers stay pointers: as integers they would lose their objects."""
        return member.lane_type if isinstance(member.lane_type, types.PointerType) else member.lane_bytes

    def pieces(self, members: list[Member]) -> Iterator[Piece]:
        chains: dict[object, list[Member]] = {}
        for member in members:
            widths = Widths.of(member, self.aliasing, self.target)
            if 2 * member.size <= widths.most_bytes:
                key = member.family, self.kind(member), member.offset % member.lane_bytes, widths
                chains.setdefault(key, []).append(member)
            else:
                self.refused[member.access] = too_wide(member, widths)
        for chain in chains.values():
            if len(chain) > 1:
                yield from self._split(chain, Widths.of(chain[0], self.aliasing, self.target))

    def _split(self, chain: list[Member], widths: Widths) -> Iterator[Piece]:
        """Each member in turn gathers the contiguous run of those that can move to it."""
        waiting: dict[int, deque[Member]] = {}  # by the offset of each lane
        for member in chain:
            for offset in range(member.offset, member.end, member.lane_bytes):
                waiting.setdefault(offset, deque()).append(member)
        settled: set[Member] = set()
        for anchor in chain:
            if anchor not in settled:
                run = _run_around(anchor, waiting, settled)
                pieces = list(self._cut(run, widths)) if len(run) > 1 else []
                # An end that is left over may yet join a later run.
                settled.update(run[1:-1], [anchor], *(piece.members for piece in pieces))
                yield from pieces

    def _cut(self, run: list[Member], widths: Widths) -> Iterator[Piece]:
        """From the low end, the longest prefix that the target accepts; if there is none, one member is dropped."""
        aligned, start = alignments(run, self.aliasing), 0
        while start < len(run) - 1:
            first, ends, end = run[start], list[int](), run[start].end
            for index in range(start + 1, len(run)):
                if run[index].offset > end or (end := max(end, run[index].end)) - first.offset > widths.most_bytes:
                    break
                ends.append(end)
            sizes, alignment = [end - first.offset for end in ends], aligned[first]
            wants_a_word = any(alignment < (widths.needed_alignment(size) or 0) <= WORD_BYTES for size in sizes)
            if wants_a_word and (slot := slot_to_realign(first, self.aliasing)):
                alignment = WORD_BYTES
                slot.align = max(slot.align or 1, WORD_BYTES)
            count = max((n for n, size in enumerate(sizes, 2) if widths.accepts(size, alignment)), default=1)
            needed = next(filter(None, map(widths.needed_alignment, sizes[count - 1 :])), None)
            if count > 1:
                self.narrowed.update({first.access: needed} if needed else {})
                yield Piece(run[start : start + count], alignment)
            elif needed:
                text = (
                    f"a vector access{widths.place} needs {needed}-byte alignment here, and only {alignment} is known"
                )
                for member in run[start : start + 2]:
                    self.refused[member.access] = Reason("alignment", text)
            start += count

    def missed_neighbour(self, member: Member, neighbour: Member) -> Reason | None:
        """Why the policy did not join two members that could legally move together."""
        return None


def too_wide(member: Member, widths: Widths) -> Reason:
    opcode = member.access.opcode
    if not widths.most_bytes:
        return Reason("width", f"the target has no vector {opcode}s{widths.place}")
    widest = f"the target's widest {opcode}{widths.place} has {8 * widths.most_bytes} bits"
    return Reason("width", f"{widest}, too few for two of {member.access.accessed_type}")


def _run_around(anchor: Member, waiting: dict[int, deque[Member]], settled: set[Member]) -> list[Member]:
    """Repeated loads share a lane. Repeated stores cannot: the earlier one does not pass the later."""
    run = {anchor: None}
    for offset, step in ((anchor.offset, anchor.lane_bytes), (anchor.offset - anchor.lane_bytes, -anchor.lane_bytes)):
        while queue := waiting.get(offset):
            while queue and queue[0] in settled:
                queue.popleft()
            found = False
            for member in queue:
                if not member.can_reach(anchor):
                    break
                if member not in settled:
                    run[member], found = None, True
            if not found:
                break
            offset += step
    return sorted(run, key=lambda member: (member.offset, member.end))
