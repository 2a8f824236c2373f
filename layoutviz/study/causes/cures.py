"""Says which cure fits a cause. That depends on how the access moves, and on what its object holds."""

from __future__ import annotations

from typing import NamedTuple

from layoutviz.engine.machine.hazards import Hazards
from layoutviz.engine.machine.prefetching import Unforeseen
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.datalayout import DataLayout

FOR_STRIDES = "Pad the rows, or swap the loops."
FOR_EVICTIONS_BETWEEN_OBJECTS = "Put gaps between them, so that they use different sets."
FOR_EVICTIONS_WITHIN_AN_OBJECT = "Pad its rows, so that they use different sets."
FOR_UNUSED_BYTES = "Keep data that is used together side by side in memory."
FOR_ALIASING = "Move them apart with a gap or padding."
FOR_STRADDLING = "Align the data, so that each access lies within one line."
FOR_PAGES = "Use huge pages, so that each entry covers more."
FOR_SHARED_ELEMENTS = "Pad each thread's part to whole cache lines, or work on a local copy."
FOR_SHARED_FIELDS = "Move the fields that different threads use onto different cache lines."
FOR_SHARED_OBJECTS = "Align each of them to a cache line of its own."
FOR_SMALL_CHUNKS = "Give each thread longer stretches of it, as a larger chunk size does."
FOR_TRUE_SHARING = (
    "Padding cannot help: give each thread its own copy and combine them at the end, or share less often."
)
FOR_ROWS_IN_ONE_BANK = "Pad the rows, or swizzle the columns."
FOR_BANKS = "Pad the data or change the index, so that the lanes use different banks."
FOR_LANES_ON_ONE_WORD = "Combine the lanes' values first, and let one lane write the result."
FOR_UPDATES_OF_ONE_BANK = "Spread the updates over several copies of the data."
FOR_COALESCING = "Let neighbouring lanes use neighbouring elements."
FOR_PART_SECTORS = "Align the data and its rows to sectors, or use longer stretches."
_MOSTLY_UNFORESEEN = 0.5
_MOST_USED_SHARE = 0.4


def has_no_pattern(site: int, hazards: Hazards) -> bool:
    return site not in hazards.walks and hazards.unforeseen.get(site, Unforeseen()).by_any > _MOSTLY_UNFORESEEN


def _jumps(site: int, hazards: Hazards, line_bytes: int) -> bool:
    walk = hazards.walk_of(site)
    return walk is not None and abs(walk.stride) > line_bytes


def for_capacity(site: int, hazards: Hazards, line_bytes: int) -> str:
    if has_no_pattern(site, hazards):
        return "Its addresses follow no pattern, so make the data smaller, or sort the accesses by address."
    if _jumps(site, hazards, line_bytes):
        return "Swap or tile the loops, so that it comes back sooner."
    return "Tile or fuse the loops, so that it comes back sooner."


def for_pages(site: int, hazards: Hazards, line_bytes: int) -> str:
    if _jumps(site, hazards, line_bytes):
        return "Swap or tile the loops, or use huge pages."
    return FOR_PAGES


class StructUse(NamedTuple):
    """How many bytes of each struct in an array the code uses."""

    used: int
    size: int


def for_sparse_struct(use: StructUse) -> str:
    return (
        f"Only {use.used} of each struct's {use.size} bytes are used: split those fields off, or put them side by side."
    )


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
