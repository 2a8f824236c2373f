"""A choice of pads and gaps."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from layoutviz.plugin import Context
from layoutviz.plugin.layouts import add_gaps, pad_rows, padded


@dataclass(frozen=True)
class Plan:
    pads: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # by a group's first array; in memory order
    gaps: Mapping[str, int] = field(default_factory=dict)  # bytes after an array

    def __post_init__(self) -> None:
        object.__setattr__(self, "pads", {name: pads for name, pads in self.pads.items() if any(pads)})
        object.__setattr__(self, "gaps", {name: gap for name, gap in self.gaps.items() if gap})

    def __bool__(self) -> bool:
        return bool(self.pads or self.gaps)

    def __hash__(self) -> int:
        return hash((frozenset(self.pads.items()), frozenset(self.gaps.items())))

    def state(self, context: Context) -> None:
        """Tells the context where things will lie, without touching the code."""
        for first, pads in self.pads.items():
            for name in context.arrays[first].group:
                context.set_layout(name, padded(context.arrays[name].layout, pads))
        for name, gap in self.gaps.items():
            context.add_gap(name, gap)

    def carry_out(self, context: Context) -> None:
        """The pass has already left out the arrays that its scope forbids."""
        pad_rows(context, self.pads, scope="what-if")
        add_gaps(context, self.gaps)
