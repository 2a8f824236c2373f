"""Says which cure fits a cause. That depends on how the access moves, and on what its object holds."""

from __future__ import annotations

from typing import NamedTuple

from layoutviz.engine.machine.hazards import Hazards
from layoutviz.engine.machine.prefetching import Unforeseen
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.datalayout import DataLayout

FOR_STRIDES = "Pad the rows, or interchange the loops."
FOR_EVICTIONS_BETWEEN_OBJECTS = "Gaps between them would part them."
FOR_EVICTIONS_WITHIN_AN_OBJECT = "Padding its rows would part them."
FOR_UNUSED_BYTES = "Keep what is used together closer in memory."
FOR_ALIASING = "A gap or a pad would part them."
FOR_STRADDLING = "Align the data."
FOR_PAGES = "Huge pages would reach further."
FOR_SHARED_ELEMENTS = "Pad each thread's part to whole lines, or let each work on a local copy and store it once."
FOR_SHARED_FIELDS = "Move what different threads use into different lines."
FOR_SHARED_OBJECTS = "Align each of them to a line of its own."
FOR_SMALL_CHUNKS = "Give each thread longer stretches of it, as a larger chunk size does."
FOR_TRUE_SHARING = (
    "Padding cannot help, since they use the same bytes. Let each thread work on a copy of its own and combine the "
    "copies at the end, or hand the data over less often."
)
_MOSTLY_UNFORESEEN = 0.5
_MOST_USED_SHARE = 0.4


def has_no_pattern(site: int, hazards: Hazards) -> bool:
    return site not in hazards.walks and hazards.unforeseen.get(site, Unforeseen()).by_any > _MOSTLY_UNFORESEEN


def _jumps(site: int, hazards: Hazards, line_bytes: int) -> bool:
    walk = hazards.walk_of(site)
    return walk is not None and abs(walk.stride) > line_bytes


def for_capacity(site: int, hazards: Hazards, line_bytes: int) -> str:
    if has_no_pattern(site, hazards):
        return "Its addresses follow no pattern, so only smaller data would help, or sorting the accesses by address."
    if _jumps(site, hazards, line_bytes):
        return "Interchange or tile the loops, so that it comes back sooner."
    return "Tile or fuse the loops, so that it comes back sooner."


def for_pages(site: int, hazards: Hazards, line_bytes: int) -> str:
    if _jumps(site, hazards, line_bytes):
        return "Interchange or tile the loops, or use huge pages."
    return FOR_PAGES


class StructUse(NamedTuple):
    """How many bytes of each struct in an array the code uses."""

    used: int
    size: int


def for_sparse_struct(use: StructUse) -> str:
    return f"Only {use.used} B of each {use.size} B struct are used: split those fields off, or put them side by side."


def sparse_struct_use(array: Array | None, layout: DataLayout) -> StructUse | None:
    """Returns the use of an array's structs, if that is a small part of each."""
    if array is None or not array.accesses:
        return None
    used: set[int] = set()
    for access in array.accesses:
        if not (access.reference.type and access.subscripts and access.subscripts[-1].is_constant):
            return None
        offset = access.subscripts[-1].constant_term
        used.update(range(offset, offset + layout.bits(access.reference.type) // 8))
    size = array.layout.element_bytes
    return StructUse(len(used), size) if 0 < len(used) <= _MOST_USED_SHARE * size else None
