"""The accesses that could become members of a vector access: how far each may move, and which vectors are legal."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from layoutviz.analysis.aliasing import Aliasing, Conflict
from layoutviz.ir import types
from layoutviz.ir.instructions import Instruction
from layoutviz.targets.model import Target

WORD_BYTES = 4


@dataclass(eq=False)
class MergeCandidate:
    """A plain load or store of a block.

    Loads rise and stores sink. So `time` counts forwards through the block for loads and backwards for stores, and
    either kind merges at the earliest time among its members.
    """

    access: Instruction
    family: int  # the members of one family are at constant distances from each other
    offset: int  # in bytes, within its family
    size: int
    lane_bytes: int
    time: int
    conflict: Conflict | None = None  # the nearest instruction that it cannot pass
    floor: int = -1  # that instruction's time

    @property
    def end(self) -> int:
        """The offset just past its last byte."""
        return self.offset + self.size

    @property
    def lane_type(self) -> types.Type:
        """The type of its value, or of each lane if that is a vector."""
        return types.lane_type(self.access.accessed_type)

    def can_reach(self, other: MergeCandidate) -> bool:
        """Whether nothing stops it from moving to where `other` is."""
        return self.floor < other.time


@dataclass(frozen=True)
class VectorPiece:
    """The accesses that one vector access replaces."""

    members: list[MergeCandidate]  # lowest address first
    alignment: int
    span: tuple[int, int] | None = None  # its first offset and its end, if it covers bytes that no member needs

    @property
    def start(self) -> int:
        """The offset of its first byte, within its family."""
        return self.span[0] if self.span else self.members[0].offset

    @property
    def size(self) -> int:
        """The bytes that it covers."""
        return (self.span[1] if self.span else max(member.end for member in self.members)) - self.start

    @property
    def lanes(self) -> int:
        """How many lanes its vector has."""
        return self.size // self.members[0].lane_bytes

    @cached_property
    def anchor(self) -> MergeCandidate:
        """The member at whose place the vector access stands: the first load, or the last store."""
        return min(self.members, key=lambda member: member.time)


class Reason(NamedTuple):
    """Why an access stays as it is."""

    cause: str
    text: str
    blocker: Instruction | None = None


def unfit(access: Instruction, aliasing: Aliasing) -> Reason | None:
    """Returns what rules an access out under any policy, if anything does."""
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
    """Returns `accesses` as candidates, sorted as in `order`, which is their block (backwards for stores)."""
    members, layout = [], aliasing.layout
    for time, access in enumerate(order):
        if access in accesses:
            type_, place = access.accessed_type, aliasing.addresses.place(access.pointer)
            sizes = layout.store_size(type_), layout.store_size(types.lane_type(type_))
            members.append(MergeCandidate(access, place.family, place.offset, *sizes, time))
    if len({member.family for member in members}) < len(members):  # otherwise none has a partner
        conflicts = aliasing.conflicts(order, accesses)
        times = {instruction: time for time, instruction in enumerate(order)}
        for member in members:
            if conflict := conflicts.get(member.access):
                member.conflict, member.floor = conflict, times[conflict.instruction]
    return members


def low_bit(number: int) -> int:
    """Returns the largest power of two that divides the number."""
    return number & -number or 1 << 64


@dataclass(frozen=True)
class Widths:
    """The target's rules for one direction, address space and lane width."""

    space: str
    most_bytes: int
    enough_alignment: int | None  # for the widest access; None: each must be aligned to its whole size
    odd_bits: tuple[int, ...] = ()  # the widths that there are besides the powers of two

    @classmethod
    def of(cls, member: MergeCandidate, aliasing: Aliasing, target: Target) -> Widths:
        """Returns the rules for the vectors that a candidate may join."""
        return cls.for_access(member.access, member.lane_bytes, aliasing, target)

    @classmethod
    def for_access(cls, access: Instruction, lane_bytes: int, aliasing: Aliasing, target: Target) -> Widths:
        """Returns the rules for a load or a store whose lanes have so many bytes."""
        space = aliasing.space(access.pointer)
        rules = target.vectors(space)
        bits = rules.store_bits if access.opcode == "store" else rules.load_bits
        if lane_bytes < WORD_BYTES:  # loads that are wider than any store fetch whole words
            bits = min(bits, rules.store_bits or bits)
        return cls(space, bits // 8, rules.alignment, target.instruction_set.odd_vector_bits)

    def has(self, size: int) -> bool:
        """Whether one instruction can move so many bytes. A back end would split any other vector again."""
        return size <= self.most_bytes and (size.bit_count() == 1 or 8 * size in self.odd_bits)

    def needed_alignment(self, size: int) -> int | None:
        """Returns the alignment that an access of so many bytes needs, or None if none will do."""
        if not self.has(size):
            return None
        whole = 1 << (size - 1).bit_length()
        if self.enough_alignment is None:
            return whole if whole == size else None
        # An access that is made in two halves needs half the alignment at half the width, but no less than a word's.
        share = max(self.enough_alignment * whole // self.most_bytes, WORD_BYTES)
        return min(whole, self.enough_alignment, share)

    def accepts(self, size: int, alignment: int) -> bool:
        """Whether the target has a vector access of so many bytes, at that alignment."""
        needed = self.needed_alignment(size)
        return needed is not None and alignment >= needed

    @property
    def place(self) -> str:
        """The address space in words, for a remark."""
        return "" if self.space == "generic" else f" in {self.space} memory"


def known_alignment(access: Instruction, aliasing: Aliasing) -> int:
    """Returns the alignment that a load or store states, or that follows from its address if that is more."""
    return max(access.align or 1, aliasing.addresses.alignment(access.pointer, access.block))


def alignments(run: list[MergeCandidate], aliasing: Aliasing) -> dict[MergeCandidate, int]:
    """Returns each member's alignment. They all execute together, so what one claims tells of the others too."""
    alone = {member: known_alignment(member.access, aliasing) for member in run}
    best = max(run, key=alone.__getitem__)
    return {member: max(alone[member], min(alone[best], low_bit(member.offset - best.offset))) for member in run}


def slot_to_realign(member: MergeCandidate, aliasing: Aliasing) -> Instruction | None:
    """Returns the stack slot that, aligned to a word, would align `member` to one. That costs nothing on a stack."""
    base, factor = aliasing.addresses.base(member.access.pointer) or (None, 1)
    return base if isinstance(base, Instruction) and base.opcode == "alloca" and factor >= WORD_BYTES else None
