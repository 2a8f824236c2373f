"""A choice of pads and gaps."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from layoutviz.plugin import Array, Context
from layoutviz_padding.rewrite import pad_group

MOST_ARRAYS = 32  # beyond this many objects, as with one for each row or node, only the first get pads and gaps


@dataclass(frozen=True)
class Plan:
    pads: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # by a group's first array; in memory order
    gaps: Mapping[str, int] = field(default_factory=dict)  # bytes after an array

    def __bool__(self) -> bool:
        return any(map(any, self.pads.values())) or any(self.gaps.values())

    def carry_out(self, context: Context) -> None:
        for name, pads in self.pads.items():
            if any(pads):
                pad_group(context, context.arrays[name], pads)
        for name, gap in self.gaps.items():
            if gap:
                context.add_gap(name, gap)


def with_rows(context: Context) -> list[Array]:
    """The first array of each group that has more than one axis."""
    arrays = context.arrays.values()
    return [array for array in arrays if len(array.layout.extents) > 1 and array.name == array.group[0]][:MOST_ARRAYS]


def with_successors(context: Context) -> list[Array]:
    """The arrays after which a gap would move another."""
    movable = [array for array in context.arrays.values() if not array.is_placed and array.kind != "absolute"]
    areas = [[array for array in movable if (array.kind == "stack") == on_stack] for on_stack in (False, True)]
    return [array for area in areas for array in area[:-1]][:MOST_ARRAYS]
