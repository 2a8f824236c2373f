"""Notices where an earlier pad is what broke a merge."""

from __future__ import annotations

from math import prod

from layoutviz.plugin import Array, Context, Instruction
from layoutviz_load_merging.members import Member, Reason
from layoutviz_load_merging.reasons import Reasons
from layoutviz_load_merging.widths import Widths, low_bit


class Pads:
    def __init__(self, context: Context) -> None:
        self.target = context.target
        self._arrays = {
            access.instruction.access_id: array
            for array in (context.arrays.values() if context.has_pads else ())
            if any(array.layout.pads)
            for access in array.accesses
        }

    def misaligning(self, access: Instruction, needed: int) -> str:
        """Says so if the rows were aligned to `needed` bytes until they were padded."""
        array = self._arrays.get(access.access_id)
        for old, new in _pitches(array) if array else ():
            if array and low_bit(new) < needed <= low_bit(old):
                rows = f"the rows of {array.name} from {old:,} to {new:,} B"
                return f"padding lengthened {rows}, so they lost their {needed}-byte alignment"
        return ""

    def blamed(self, member: Member, reason: Reason, reasons: Reasons) -> Reason:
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
    """The bytes between rows, planes and so on, without the pads and with them."""
    layout = array.layout
    return [
        (layout.element_bytes * prod(layout.extents[axis:]), layout.element_bytes * prod(layout.stored[axis:]))
        for axis in range(1, len(layout.extents))
    ]


def _divides_by_rows(access: Instruction, array: Array, reasons: Reasons) -> bool:
    """Padding finds the row of an access without subscripts by a division, which it names after the array."""
    symbols = reasons.hopeful.evolution.of(access.pointer).symbols
    return any(isinstance(each, Instruction) and each.name.startswith(f"{array.name}.row") for each in symbols)
