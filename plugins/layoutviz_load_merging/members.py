"""The accesses that could become lanes, and how far each may move."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from layoutviz.plugin import Aliasing, Conflict, Instruction, Target, types

WORD_BYTES = 4


@dataclass(eq=False)
class MergeCandidate:
    """Loads rise and stores sink, so time runs forwards for loads and backwards for stores: both move to earlier."""

    access: Instruction
    family: int  # the members of one family are at constant distances from each other
    offset: int
    size: int
    lane_bytes: int
    time: int
    conflict: Conflict | None = None  # the nearest instruction that it cannot pass
    floor: int = -1  # that instruction's time

    @property
    def end(self) -> int:
        return self.offset + self.size

    @property
    def lane_type(self) -> types.Type:
        return types.lane_type(self.access.accessed_type)

    def can_reach(self, other: MergeCandidate) -> bool:
        return self.floor < other.time


@dataclass(frozen=True)
class VectorPiece:
    """What one vector access replaces."""

    members: list[MergeCandidate]  # lowest address first
    alignment: int

    @property
    def size(self) -> int:
        return max(member.end for member in self.members) - self.members[0].offset

    @property
    def lanes(self) -> int:
        return self.size // self.members[0].lane_bytes

    @property
    def anchor(self) -> MergeCandidate:
        """Where it stands: at the first load, or the last store."""
        return min(self.members, key=lambda member: member.time)


class Reason(NamedTuple):
    """Why an access stays as it is."""

    cause: str
    text: str
    blocker: Instruction | None = None


def unfit(access: Instruction, aliasing: Aliasing) -> Reason | None:
    """What rules an access out under any policy."""
    if access.opcode in ("atomicrmw", "cmpxchg") or "atomic" in access.flags:
        return Reason("atomic", "atomic accesses are never merged")
    if access.opcode not in ("load", "store"):
        return Reason("type", "bulk, masked and gathered accesses are never merged")
    if access.flags:
        return Reason("volatile", "volatile accesses are never merged")
    type_ = access.accessed_type
    lane = types.lane_type(type_)
    is_number = isinstance(lane, types.IntType | types.FloatType) and not getattr(type_, "scalable", False)
    if is_number or isinstance(type_, types.PointerType):
        bits = aliasing.layout.bits(lane)
        if bits >= 8 and bits.bit_count() == 1:
            return None
    return Reason("type", f"{type_} cannot be a vector's lanes")


def members_of(order: list[Instruction], accesses: set[Instruction], aliasing: Aliasing) -> list[MergeCandidate]:
    """`order` is a block, backwards for stores. The result is in that order."""
    found, layout = [], aliasing.layout
    for time, access in enumerate(order):
        if access in accesses:
            type_, place = access.accessed_type, aliasing.addresses.place(access.pointer)
            sizes = layout.store_size(type_), layout.store_size(types.lane_type(type_))
            found.append(MergeCandidate(access, place.family, place.offset, *sizes, time))
    if len({member.family for member in found}) < len(found):
        conflicts = aliasing.conflicts(order, accesses)
        times = {instruction: time for time, instruction in enumerate(order)}
        for member in found:
            if conflict := conflicts.get(member.access):
                member.conflict, member.floor = conflict, times[conflict.instruction]
    return found


def low_bit(number: int) -> int:
    """The largest power of two that divides it."""
    return number & -number or 1 << 64


@dataclass(frozen=True)
class Widths:
    """The target's rules for one direction, address space and lane width."""

    space: str
    most_bytes: int
    enough_alignment: int | None  # for the widest access; None: each must be aligned to its whole size

    @classmethod
    def of(cls, member: MergeCandidate, aliasing: Aliasing, target: Target) -> Widths:
        space = aliasing.space(member.access.pointer)
        rules = target.vectors(space)
        bits = rules.store_bits if member.access.opcode == "store" else rules.load_bits
        if member.lane_bytes < WORD_BYTES:  # loads that are wider than any store fetch whole words
            bits = min(bits, rules.store_bits or bits)
        return cls(space, bits // 8, rules.alignment)

    def needed_alignment(self, size: int) -> int | None:
        """None if no alignment will do."""
        if size > self.most_bytes:
            return None
        whole = 1 << (size - 1).bit_length()
        if self.enough_alignment is None:
            return whole if whole == size else None
        # An access that is made in two halves needs half the alignment at half the width, but no less than a word's.
        share = max(self.enough_alignment * whole // self.most_bytes, WORD_BYTES)
        return min(whole, self.enough_alignment, share)

    def accepts(self, size: int, alignment: int) -> bool:
        needed = self.needed_alignment(size)
        return needed is not None and alignment >= needed

    @property
    def place(self) -> str:
        return "" if self.space == "generic" else f" in {self.space} memory"


def alignments(run: list[MergeCandidate], aliasing: Aliasing) -> dict[MergeCandidate, int]:
    """All of a run's members execute together, so what one claims of its address tells of the others' too."""
    own = {member: max(member.access.align or 1, aliasing.addresses.alignment(member.access.pointer)) for member in run}
    best = max(run, key=own.__getitem__)
    return {member: max(own[member], min(own[best], low_bit(member.offset - best.offset))) for member in run}


def slot_to_realign(member: MergeCandidate, aliasing: Aliasing) -> Instruction | None:
    """The stack slot that, aligned to a word, would align `member` to one. Stacks are, so that costs nothing."""
    base, factor = aliasing.addresses.base(member.access.pointer) or (None, 1)
    return base if isinstance(base, Instruction) and base.opcode == "alloca" and factor >= WORD_BYTES else None
