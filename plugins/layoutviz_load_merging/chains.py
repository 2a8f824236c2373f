"""Groups a block's accesses, and cuts each group into pieces that one vector access can replace."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from layoutviz.plugin import Aliasing, Block, Instruction, Target, types


@dataclass(frozen=True)
class Member:
    access: Instruction
    offset: int  # in bytes, from the group's first access


def element_bytes(access: Instruction, aliasing: Aliasing) -> int | None:
    """None unless it is a plain load or store of a scalar that can be a vector's lane."""
    if access.opcode not in ("load", "store") or access.flags:
        return None
    if not isinstance(access.accessed_type, types.IntType | types.FloatType):
        return None
    bits = aliasing.layout.bits(access.accessed_type)
    return bits // 8 if bits in (8, 16, 32, 64) else None


def groups(block: Block, aliasing: Aliasing) -> list[list[Member]]:
    """Accesses of one direction and type at constant distances from each other, in program order."""
    found: dict[object, list[Member]] = {}
    for access in block.instructions:
        if element_bytes(access, aliasing):
            address = aliasing.address(access.pointer)
            key = access.opcode, access.accessed_type, access.pointer.type, address - address.constant_term
            group = found.setdefault(key, [])
            distance = aliasing.distance(group[0].access.pointer, access.pointer) if group else 0
            group.append(Member(access, distance or 0))
    return list(found.values())


def blocker(chain: list[Member], new: Member, aliasing: Aliasing) -> Instruction | None:
    """What keeps `new` out of `chain`. Loads rise to the chain's first member; stores sink to its last."""
    instructions = new.access.block.instructions
    is_load, end = new.access.opcode == "load", instructions.index(new.access)
    crossed = instructions[instructions.index(chain[0 if is_load else -1].access) + 1 : end + (not is_load)]
    moving = [new] if is_load else chain
    return next(
        (other for other in crossed for member in moving if aliasing.must_keep_order(member.access, other)), None
    )


def runs(chain: list[Member], size: int) -> Iterator[list[Member]]:
    """The stretches of neighbouring addresses, lowest first. A second load of one address starts its own."""
    unused = sorted(chain, key=lambda member: member.offset)
    while unused:
        run, rest = [unused[0]], list[Member]()
        for member in unused[1:]:
            (run if member.offset == run[-1].offset + size else rest).append(member)
        yield run
        unused = rest


def pieces(run: list[Member], size: int, target: Target) -> Iterator[list[Member]]:
    """From the low end, the longest power-of-two pieces that the target can access at once; a lone member otherwise."""
    while run:
        most = min(len(run), target.vector_bits // 8 // size)
        if not target.misaligned_vectors:
            most = min(most, (run[0].access.align or 1) // size)
        count = 1 << max(most.bit_length() - 1, 0)
        yield run[:count]
        run = run[count:]
