"""Where an access falls in its array, whatever its layout."""

from __future__ import annotations

from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.merges.merge_matching import Access

Span = tuple[str, int, int]  # object, offset in the plain array, size


def span_of(stage: Stage, access: Access) -> Span:
    number = stage.accesses.address_map.owner(access.address)
    if number < 0:
        return "", access.address, access.size
    placed = stage.accesses.objects[number]
    layout = stage.kernel.setup(placed.name).layout if stage.kernel else None
    offset = access.address - placed.address
    return placed.name, layout.unpadded_offset(offset) if layout else offset, access.size


def moved_address(before: Stage, after: Stage, access: Access) -> int:
    """The address that its first byte has after the passes."""
    name, offset, _ = span_of(before, access)
    layout = after.kernel.setup(name).layout if after.kernel else None
    base = next((placed.address for placed in after.accesses.objects if placed.name == name), 0)
    return base + (layout.padded_offset(offset) if layout else offset)


def element_name(stage: Stage, name: str, offset: int) -> str:
    if name not in stage.arrays:
        return f"{name}+{offset}"
    layout = stage.arrays[name].layout
    index, within = divmod(offset, layout.element_bytes)
    indices = []
    for extent in layout.extents[:0:-1]:
        index, column = divmod(index, extent)
        indices.append(column)
    ordered = [*indices, index] if layout.column_major else [index, *indices[::-1]]
    return name + "".join(f"[{each}]" for each in ordered) + f"+{within}" * bool(within)
