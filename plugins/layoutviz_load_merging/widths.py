"""Which vector accesses the target accepts, and what is known of an address's alignment."""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.plugin import Aliasing, Instruction, Target
from layoutviz_load_merging.members import Member

WORD_BYTES = 4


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
    def of(cls, member: Member, aliasing: Aliasing, target: Target) -> Widths:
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


def alignments(run: list[Member], aliasing: Aliasing) -> dict[Member, int]:
    """All of a run's members execute together, so what one claims of its address tells of the others' too."""
    own = {member: max(member.access.align or 1, aliasing.addresses.alignment(member.access.pointer)) for member in run}
    best = max(run, key=own.__getitem__)
    return {member: max(own[member], min(own[best], low_bit(member.offset - best.offset))) for member in run}


def slot_to_realign(member: Member, aliasing: Aliasing) -> Instruction | None:
    """The stack slot that, aligned to a word, would align `member` to one. Stacks are, so that costs nothing."""
    base, factor = aliasing.addresses.base(member.access.pointer) or (None, 1)
    return base if isinstance(base, Instruction) and base.opcode == "alloca" and factor >= WORD_BYTES else None
