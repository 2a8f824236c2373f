"""Tells which bytes meet in a line that threads share falsely, so that a pass can move them apart."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from layoutviz.pipeline.context import Context

_FEWEST_MISSES = 32  # starting and joining the threads costs a few
_LEAST_SHARE = 0.002  # of the false sharing, for two accesses to count


class Bytes(NamedTuple):
    """A place in an object, as it was before any pass moved its elements or fields."""

    object: str
    offset: int


class Meeting(NamedTuple):
    """One thread misses on some bytes, since another has written their neighbours."""

    missing: Bytes
    written: Bytes
    misses: int


def false_meetings(context: Context) -> list[Meeting]:
    """Returns the false sharing in the pass's input that is worth a cure, the most misses first."""
    if not context.kernel.uses_threads:
        return []
    handovers = [handover for sharing in context.sharing.values() for handover in sharing.handovers]
    false = [handover for handover in handovers if not handover.is_true]
    by_sites = Counter[tuple[int, int]]()
    for handover in false:
        by_sites[handover.missing.site, handover.taking.site] += handover.misses
    if by_sites.total() < _FEWEST_MISSES:
        return []

    def place(name: str, offset: int) -> Bytes:
        layout = context.kernel.setup(name).layout
        return Bytes(name, layout.unpadded_offset(offset) if layout else offset)

    return [
        Meeting(
            place(handover.missing.object, handover.missing.offset),
            place(handover.taking.object, handover.taking.offset),
            handover.misses,
        )
        for handover in sorted(false, key=lambda handover: -handover.misses)
        if by_sites[handover.missing.site, handover.taking.site] >= by_sites.total() * _LEAST_SHARE
    ]
