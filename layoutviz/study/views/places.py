"""Says where an address falls in its array, whatever the layout, and what the pictures call that place."""

from __future__ import annotations

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.launch import Triple
from layoutviz.pipeline.stage import Stage
from layoutviz.targets.model import CacheLevel


def hex_address(address: int) -> str:
    """Spells an address as unsigned, although traces hold it as a signed 64-bit number."""
    return f"{address % (1 << 64):#x}"


def line_name(level: CacheLevel) -> str:
    """Returns the word for what one entry of the level holds."""
    return "page" if level.is_tlb else "line"


def in_other_order(values: tuple[int, ...], layout: ArrayLayout) -> tuple[int, ...]:
    """Turns values for each axis from the source's order into memory's, or back."""
    return values[::-1] if layout.column_major else values


def unravelled(index: int, extents: tuple[int, ...]) -> tuple[int, ...]:
    """Splits a flat index into subscripts in memory order. Unlike NumPy, it lets the first exceed its extent."""
    inner = []
    for extent in reversed(extents[1:]):
        index, subscript = divmod(index, extent)
        inner.append(subscript)
    return index, *reversed(inner)


def is_in_padding(indices: tuple[int, ...], layout: ArrayLayout) -> bool:
    """Tells whether subscripts in memory order lead to a pad at the end of some inner axis."""
    return any(index >= extent for index, extent in zip(indices[1:], layout.extents[1:], strict=True))


def coordinates(number: int, extents: Triple) -> Triple:
    """Returns the x, y and z of a work-group or a work-item, which are numbered with x varying fastest."""
    z, y, x = unravelled(number, extents[::-1])
    return x, y, z


def plain_place(stage: Stage, address: int) -> tuple[str, int]:
    """Returns the object that holds an address, and the offset that the byte would have with no padding or moves."""
    number = stage.accesses.address_map.owner(address)
    if number < 0:
        return "", address
    placed = stage.accesses.objects[number]
    layout = stage.kernel.setup(placed.name).layout if stage.kernel else None
    offset = address - placed.address
    return placed.name, layout.unpadded_offset(offset) if layout else offset


def moved_address(before: Stage, after: Stage, address: int) -> int:
    """Returns the address that the same byte has in the other stage."""
    name, offset = plain_place(before, address)
    layout = after.kernel.setup(name).layout if after.kernel else None
    base = next((placed.address for placed in after.accesses.objects if placed.name == name), 0)
    return base + (layout.padded_offset(offset) if layout else offset)


def element_name(stage: Stage, name: str, offset: int) -> str:
    """Names a result of `plain_place`, such as `A[2][3]`, or `A[2][3]+4` for a byte inside that element."""
    if name not in stage.arrays:
        return f"{name}+{offset}"
    layout = stage.arrays[name].layout
    index, within = divmod(offset, layout.element_bytes)
    element = name + layout.written(in_other_order(unravelled(index, layout.extents), layout))
    return f"{element}+{within}" if within else element
