"""Finds out why each access that was not merged stayed as it is, and turns what happened into a few remarks."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from math import prod
from typing import TypeVar

from layoutviz.plugin import (
    AccessNote,
    Addresses,
    Aliasing,
    Array,
    Block,
    Conflict,
    Context,
    Evolution,
    Instruction,
    Polynomial,
    is_barrier,
)
from layoutviz.plugin.merging import MergeCandidate, MergePolicy, Reason, VectorPiece, Widths, low_bit

_OBSTACLES = {
    "pointer": ("may alias", "may {verb} the same bytes"),
    "errno": ("call", "may set errno"),
    "visible": ("call", "may {verb} the same memory"),
    "threads": ("barrier", "may synchronise with other threads"),
    "control": ("may not return", "may not return"),
}
Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
_MOST_ALIKE = 3  # remarks of one cause; the last stands for all the rest
_MOST_APPLIED = 8


def _named(instruction: Instruction) -> str:
    """Returns words such as "the load of A[i] at line 4"."""
    what = f"call to {instruction.callee}" if instruction.callee else instruction.opcode
    if instruction.source_text:
        what += f" {'to' if instruction.opcode == 'store' else 'of'} {instruction.source_text}"
    return f"the {what}" + (f" at {instruction.where}" if instruction.location else "")


def _blocked(member: MergeCandidate, conflict: Conflict) -> Reason:
    blocker, verb = conflict.instruction, "write" if member.access.opcode == "load" else "use"
    cause, doing = _OBSTACLES[conflict.reach]
    if conflict.is_certain:
        cause, doing = "dependence", "{verb}s the same bytes"
    elif is_barrier(blocker):
        cause, doing = "barrier", "waits for other lanes"
    return Reason(cause, f"{_named(blocker)} lies between the neighbours, and {doing.format(verb=verb)}", blocker)


class Reasons:
    """Explains why a function's unmerged candidates stayed as they are, from the nearest miss to the plainest."""

    def __init__(self, members: list[MergeCandidate], aliasing: Aliasing, policy: MergePolicy) -> None:
        self.members = members
        self.aliasing, self.policy = aliasing, policy
        self._edges: dict[Hashable, dict[Block, list[MergeCandidate]]] = {}  # those that start, or end, at an offset
        self._offsets: dict[Hashable, list[int]] = {}
        for member in members:
            for edge in (("start", member.offset), ("end", member.end)):
                by_block = self._edges.setdefault((member.access.opcode, member.family, *edge), {})
                by_block.setdefault(member.access.block, []).append(member)
            self._offsets.setdefault(self._chain(member), []).append(member.offset)
        self._offsets = {chain: sorted(set(offsets)) for chain, offsets in self._offsets.items()}

    @staticmethod
    def _chain(member: MergeCandidate) -> Hashable:
        return member.access.opcode, member.family, member.access.block

    def of(self, member: MergeCandidate) -> Reason:
        if refusal := self.policy.refused.get(member.access):
            return refusal
        access, neighbours = member.access, list(self._neighbours(member))
        near = [other for other in neighbours if other.access.block is access.block]
        alike = [other for other in near if self.policy.kind(other) == self.policy.kind(member)]
        if free := [other for other in alike if member.can_reach(other) and other.can_reach(member)]:
            refusal = self.policy.refused.get(free[0].access)
            if refusal and refusal.cause == "width":
                return Reason("width", f"its neighbour is too wide: {refusal.text}")
            return self.policy.missed_neighbour(member, free[0]) or Reason(
                "left over", "its neighbours went into another vector access, which cannot take it too"
            )
        for other in sorted(alike, key=lambda other: abs(other.time - member.time)):
            if conflict := max(member, other, key=lambda candidate: candidate.time).conflict:
                return _blocked(member, conflict)
        if near:
            return Reason("type", f"its neighbour is {near[0].access.accessed_type}, not {access.accessed_type}")
        if neighbours:
            return Reason("other block", f"its neighbour, {_named(neighbours[0].access)}, is in another basic block")
        return self._alone(member)

    def _neighbours(self, member: MergeCandidate) -> Iterator[MergeCandidate]:
        """Yields the members that touch it on either side: the nearest two of its block, or else one from elsewhere."""
        for edge in (("end", member.offset), ("start", member.end)):
            by_block = self._edges.get((member.access.opcode, member.family, *edge), {})
            if in_block := by_block.get(member.access.block):
                at = bisect_left(in_block, member.time, key=lambda other: other.time)
                yield from in_block[max(at - 1, 0) : at + 1]
            elif by_block:
                yield next(iter(by_block.values()))[0]

    def gaps(self, member: MergeCandidate) -> list[int]:
        """Returns the distances to the next accesses of its chain, below it and above."""
        offsets = self._offsets[self._chain(member)]
        at = bisect_left(offsets, member.offset)
        return [abs(offset - member.offset) for offset in offsets[max(at - 1, 0) : at + 2] if offset != member.offset]

    @cached_property
    def hopeful(self) -> Addresses:
        """The addresses as they are if no index wraps, which is good for explaining but not for merging."""
        evolution = Evolution(self.aliasing.evolution.function, self.aliasing.layout, assume_no_wrap=True)
        return Addresses(self.aliasing.module, evolution)

    @cached_property
    def _hopeful_places(self) -> set[Hashable]:
        return {
            (member.access.opcode, member.access.block, *self.hopeful.place(member.access.pointer))
            for member in self.members
        }

    def _alone(self, member: MergeCandidate) -> Reason:
        """Returns why the member has no neighbour at all."""
        access, opcode = member.access, member.access.opcode
        family, offset = self.hopeful.place(access.pointer)
        if any(
            (opcode, access.block, family, offset + by) in self._hopeful_places for by in (-member.size, member.size)
        ):
            return Reason("may wrap", "its index may wrap round, so its neighbour cannot be shown to lie next to it")
        step = stride(access, self.hopeful.evolution)
        moved = abs(step.constant_term) if step is not None and step.is_constant else None
        if moved == member.size:
            is_outer = self.hopeful.evolution.flow.innermost_loop[access.block].children
            where = "of a loop that holds other loops" if is_outer else "(the option unroll brings them together)"
            return Reason("next iteration", f"its neighbours are in other iterations {where}")
        if (gaps := self.gaps(member)) and min(gaps) != moved:
            return Reason("stride", f"the nearest {opcode} is {min(gaps):,} bytes away, not {member.size} bytes")
        if step is None:
            return Reason("no neighbour", "its address depends on data, or does not move by a fixed step")
        if not step:
            return Reason("no neighbour", f"no other {opcode} of its block is at a constant distance from it")
        moves = f"{step.constant_term:,} bytes" if step.is_constant else "by a run-time amount"
        return Reason("stride", f"it moves {moves} from one iteration to the next, not {member.size} bytes")


def stride(access: Instruction, evolution: Evolution) -> Polynomial | None:
    """Returns the bytes by which its innermost loop moves the access, or None if that varies."""
    loop = evolution.flow.innermost_loop.get(access.block)
    if loop is None:
        return Polynomial()
    step, rest = evolution.of(access.pointer).divided_by(Polynomial.symbol(loop.header))
    return step if all(_is_fixed(symbol, loop.blocks) for symbol in step.symbols | rest.symbols) else None


def _is_fixed(symbol: Hashable, blocks: set[Block], depth: int = 6) -> bool:
    """Whether the symbol stays the same in those blocks, even if unoptimised code computes it there."""
    if not isinstance(symbol, Instruction):
        return symbol not in blocks
    if symbol.block not in blocks:
        return True
    is_computed = depth > 0 and symbol.opcode not in ("phi", "load") and not symbol.syntax
    return is_computed and all(_is_fixed(operand, blocks, depth - 1) for operand in symbol.operands)


class Pads:
    """Notices where an earlier pass's padding is what broke a merge."""

    def __init__(self, context: Context) -> None:
        self.target = context.target
        self._arrays: dict[int | None, Array] = {}  # the padded ones, by access ID
        if context.has_pads:  # otherwise it is not worth finding the arrays
            padded = (array for array in context.arrays.values() if any(array.layout.pads))
            self._arrays = {access.instruction.access_id: array for array in padded for access in array.accesses}

    def misaligning(self, access: Instruction, needed: int) -> str:
        """Returns a clause that says so if padding cost the rows their alignment to `needed` bytes, or else ""."""
        if array := self._arrays.get(access.access_id):
            for old, new in _pitches(array):
                if low_bit(new) < needed <= low_bit(old):
                    rows = f"the rows of {array.name} from {old:,} to {new:,} bytes"
                    return f"padding lengthened {rows}, so they lost their {needed}-byte alignment"
        return ""

    def blamed(self, member: MergeCandidate, reason: Reason, reasons: Reasons) -> Reason:
        """Returns a reason that names the padding if that is behind `reason`, and otherwise `reason` itself."""
        array = self._arrays.get(member.access.access_id)
        if array is None:
            return reason
        if reason.cause == "alignment":
            needed = Widths.of(member, reasons.aliasing, self.target).needed_alignment(2 * member.size)
            if text := self.misaligning(member.access, needed or 0):
                return Reason("padding", text)
        elif reason.cause in ("stride", "no neighbour"):
            if any(gap - member.size == new - old for gap in reasons.gaps(member) for old, new in _pitches(array)):
                return Reason("padding", f"the pad of {array.name} now lies between it and its neighbour")
            if _divides_by_rows(member.access, array, reasons):
                return Reason("padding", f"it runs across the padded rows of {array.name}, so its step is not fixed")
        return reason


def _pitches(array: Array) -> list[tuple[int, int]]:
    """Returns the bytes between rows, planes and so on, without the pads and with them."""
    layout = array.layout
    return [
        (layout.element_bytes * prod(layout.extents[axis:]), layout.element_bytes * prod(layout.stored[axis:]))
        for axis in range(1, len(layout.extents))
    ]


def _divides_by_rows(access: Instruction, array: Array, reasons: Reasons) -> bool:
    """Whether padding had to find the access's row by a division, which it names after the array."""
    symbols = reasons.hopeful.evolution.of(access.pointer).symbols
    return any(isinstance(symbol, Instruction) and symbol.name.startswith(f"{array.name}.row") for symbol in symbols)


def _grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def _listed(names: Iterable[str]) -> str:
    """Returns a list in words, such as "a, b, c and 5 more"."""
    unique = list(dict.fromkeys(names))
    shown = [*unique[:3], f"{len(unique) - 3:,} more"] if len(unique) > 4 else unique
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _where(instructions: list[Instruction]) -> str:
    """Returns " (A[i] and B[i])" from their source texts, or else " at lines 3 and 4", or else ""."""
    texts = [instruction.source_text for instruction in instructions]
    if all(texts):
        return f" ({_listed(texts)})"
    places = [instruction.location for instruction in instructions if instruction.location]
    if any(place.file_label for place in places):
        return f" at {_listed(map(str, sorted(places, key=lambda place: (place.file_label, place.line))))}"
    lines = sorted({place.line for place in places})
    noun = "lines" if len(lines) > 1 else "line"
    return f" at {noun} {_listed(map(str, lines))}" if lines else ""


def report_merges(context: Context, pieces: list[VectorPiece]) -> None:
    """Makes one remark for each shape of vector access."""

    def shape(piece: VectorPiece) -> tuple[str, str]:
        opcode = piece.anchor.access.opcode
        types = _listed(str(member.access.accessed_type) for member in piece.members)
        return f"{len(piece.members)} {opcode}s of {types}", f"one {8 * piece.size}-bit {opcode}"

    groups = list(_grouped((shape(piece), piece.members[0].access) for piece in pieces).items())
    for (old, new), firsts in groups[:_MOST_APPLIED]:
        times = f", in {len(firsts):,} places" if len(firsts) > 1 else ""
        context.applied(f"{old} become {new}{times}{_where(firsts)}.", firsts[0])
    if rest := [first for _, firsts in groups[_MOST_APPLIED:] for first in firsts]:
        context.applied(f"{len(rest):,} more groups become one access each{_where(rest)}.", rest[0])


def report_scalars(context: Context, scalars: list[tuple[Instruction, Reason]]) -> None:
    """Makes a few remarks for each cause that kept accesses unmerged. Unrolled copies of an access count once."""
    distinct = {(access.access_id, reason.text): (access, reason) for access, reason in reversed(scalars)}
    kept = set(distinct.values())
    for cause, alike in _grouped((pair[1].cause, pair) for pair in scalars if pair in kept).items():
        groups = list(_grouped((reason.text, (access, reason)) for access, reason in alike).values())
        if len(groups) > _MOST_ALIKE:
            groups[_MOST_ALIKE - 1 :] = [[pair for group in groups[_MOST_ALIKE - 1 :] for pair in group]]
        for group in groups:
            accesses, text = [access for access, _ in group], group[0][1].text
            if len(group) == 1:
                message = f"T{_named(accesses[0])[1:]} is not merged: {text}."
            else:
                opcodes = {access.opcode for access in accesses}
                noun = f"{accesses[0].opcode}s" if opcodes in ({"load"}, {"store"}) else "accesses"
                is_mixed = any(reason.text != text for _, reason in group)
                why = f", for similar reasons ({cause}): for the first, {text}" if is_mixed else f": for each, {text}"
                message = f"{len(group):,} {noun}{_where(accesses)} are not merged{why}."
            context.missed(message, accesses[0], filter(None, (_note(*pair) for pair in group)))


def _note(access: Instruction, reason: Reason) -> AccessNote | None:
    if access.access_id is None:
        return None
    blocker = reason.blocker
    blocker_id, place = (blocker.access_id, blocker.location) if blocker else (None, None)
    line, file = (place.line, place.file) if place else (None, None)
    return AccessNote(access.access_id, reason.cause, reason.text, blocker_id, line, file)


def report_loops(context: Context, unrolled: list[Block], declined: dict[Block, str], factor: int) -> None:
    """Says which loops were unrolled, and why the others were not. Both are given by their headers."""

    def subject(headers: list[Block]) -> tuple[str, Instruction]:
        marks = [
            next((step for step in block.instructions[::-1] if step.location), block.terminator) for block in headers
        ]
        if len(headers) == 1:
            return f"The loop{_where(marks)} is", marks[0]
        return f"{len(headers):,} loops{_where(marks)} are", marks[0]

    if unrolled:
        text, at = subject(unrolled)
        context.applied(f"{text} unrolled by {factor}, with a second loop for the iterations left over.", at)
    for why, headers in _grouped((why, header) for header, why in declined.items()).items():
        text, at = subject(headers)
        context.missed(f"{text} not unrolled{': ' if len(headers) == 1 else ': for each, '}{why}.", at)
    if not unrolled and not declined:
        context.note("There is no loop to unroll.")
