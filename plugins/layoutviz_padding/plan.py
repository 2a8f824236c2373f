"""A choice of pads and gaps."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from layoutviz.plugin import Context
from layoutviz_padding.declarations import declare_gap, redeclare
from layoutviz_padding.obstacles import is_provable
from layoutviz_padding.rewrite import move_accesses, padded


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
        provable = {name: is_provable(context, context.arrays[name]) for name in self.pads}
        self.state(context)
        for name, pads in self.pads.items():
            move_accesses(context, context.arrays[name], pads, for_any_caller=provable[name])
            redeclare(context, context.arrays[name], pads)
        for name, gap in self.gaps.items():
            declare_gap(context, context.arrays[name], gap)
