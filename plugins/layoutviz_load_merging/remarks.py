"""Turns what happened to each access into a few remarks."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TypeVar

from layoutviz.plugin import AccessNote, Block, Context, Instruction
from layoutviz_load_merging.members import Reason, VectorPiece
from layoutviz_load_merging.reasons import named

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
_MOST_ALIKE = 3  # remarks of one cause; the last stands for all the rest
_MOST_APPLIED = 8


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
    lines = sorted({instruction.location.line for instruction in instructions if instruction.location})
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
                message = f"T{named(accesses[0])[1:]} is not merged: {text}."
            else:
                opcodes = {access.opcode for access in accesses}
                noun = f"{accesses[0].opcode}s" if opcodes in ({"load"}, {"store"}) else "accesses"
                is_mixed = any(reason.text != text for _, reason in group)
                why = f" for like reasons ({cause}). The first: {text}" if is_mixed else f". Each time, {text}"
                message = f"{len(group):,} {noun}{_where(accesses)} are not merged{why}."
            context.missed(message, accesses[0], filter(None, (_note(*pair) for pair in group)))


def _note(access: Instruction, reason: Reason) -> AccessNote | None:
    blocker = reason.blocker
    where = (blocker.access_id, blocker.location.line if blocker.location else None) if blocker else (None, None)
    return None if access.access_id is None else AccessNote(access.access_id, reason.cause, reason.text, *where)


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
        context.applied(f"{text} unrolled by {factor}, with a remainder loop.", at)
    for why, headers in _grouped((why, header) for header, why in declined.items()).items():
        text, at = subject(headers)
        context.missed(f"{text} not unrolled{': ' if len(headers) == 1 else '. Each time, '}{why}.", at)
    if not unrolled and not declined:
        context.note("There is no loop to unroll.")
