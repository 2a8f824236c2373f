"""The accesses that could become lanes, and how far each may move."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from layoutviz.plugin import Aliasing, Conflict, Instruction, types


@dataclass(eq=False)
class Member:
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

    def can_reach(self, other: Member) -> bool:
        return self.floor < other.time


@dataclass(frozen=True)
class Piece:
    """What one vector access replaces."""

    members: list[Member]  # lowest address first
    alignment: int

    @property
    def size(self) -> int:
        return max(member.end for member in self.members) - self.members[0].offset

    @property
    def lanes(self) -> int:
        return self.size // self.members[0].lane_bytes

    @property
    def anchor(self) -> Member:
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


def members_of(order: list[Instruction], accesses: set[Instruction], aliasing: Aliasing) -> list[Member]:
    """`order` is a block, backwards for stores. The result is in that order."""
    found, layout = [], aliasing.layout
    for time, access in enumerate(order):
        if access in accesses:
            type_, place = access.accessed_type, aliasing.addresses.place(access.pointer)
            sizes = layout.store_size(type_), layout.store_size(types.lane_type(type_))
            found.append(Member(access, place.family, place.offset, *sizes, time))
    if len({member.family for member in found}) < len(found):
        conflicts = aliasing.conflicts(order, accesses)
        times = {instruction: time for time, instruction in enumerate(order)}
        for member in found:
            if conflict := conflicts.get(member.access):
                member.conflict, member.floor = conflict, times[conflict.instruction]
    return found
