"""Reasons about strides and sets, to find the pads and gaps that are worth simulating."""

from __future__ import annotations

from itertools import product
from math import gcd, lcm, prod

import numpy as np

from layoutviz.plugin import Array, Context
from layoutviz.plugin.layouts import padded

_MOST_SIZES, _FEW_SIZES = 48, 3
_MOST_SAMPLED_ROWS = 4096
_NEIGHBOURS = 8  # rows that a stencil may keep in use at once


def is_banked(context: Context, array: Array) -> bool:
    return bool(context.target.gpu) and array.space in ("local", "region")


class Candidates:
    def __init__(self, context: Context, budget: float, banked_alignment: int = 1) -> None:
        """Rows in a GPU's local memory grow by multiples of `banked_alignment` bytes."""
        self.context, self.budget, self.line = context, budget, context.target.caches[0].line
        self._banked_alignment = banked_alignment
        self._levels = list(zip(context.target.caches, context.target.miss_penalties(), strict=True))

    def allowance(self, array: Array) -> int:
        """The bytes that its pads and gap may take: its share of the budget, but at least a line for each row."""
        a_line = -(-self.line // array.layout.element_bytes) * array.layout.element_bytes
        return max(int(array.layout.bytes * self.budget), prod(array.layout.stored[:-1]) * a_line)

    def row_unit(self, array: Array) -> int:
        """Rows grow by multiples of this many elements, so that aligned vector accesses stay aligned."""
        if is_banked(self.context, array):
            return lcm(self._banked_alignment, array.layout.element_bytes) // array.layout.element_bytes
        layout = self.context.module.data_layout
        needs = [
            min(a.instruction.align or 1, layout.store_size(a.reference.type))
            for a in array.accesses
            if a.reference.type
        ]
        return lcm(max(needs, default=1), array.layout.element_bytes) // array.layout.element_bytes

    def pads(self, array: Array, *, is_quick: bool = False) -> list[tuple[int, ...]]:
        """All that are worth considering, or with `is_quick` a few, the most promising first."""
        most = _FEW_SIZES if is_quick else _MOST_SIZES
        layout, unit = array.layout, self.row_unit(array)
        per_line = lcm(self.line // gcd(self.line, layout.element_bytes), unit)
        room = self.allowance(array) // (layout.bytes // layout.stored[-1])
        fine, coarse = range(0, room + 1, unit), range(0, room + 1, per_line)
        rows = sorted({*fine[:most], *coarse[:most]})
        outer = [(0,)] + [
            (0, 1, 2, 3) if axis >= len(layout.stored) - 3 else (0,) for axis in range(1, len(layout.stored) - 1)
        ]
        fitting = [
            pads
            for pads in product(*outer, rows)
            if any(pads) and padded(layout, pads).bytes - layout.bytes <= self.allowance(array)
        ]
        return sorted(fitting, key=lambda pads: self._rank(array, pads))

    def _rank(self, array: Array, pads: tuple[int, ...]) -> tuple[int, ...]:
        layout = padded(array.layout, pads)
        if is_banked(self.context, array):  # which pad suits depends on the warp's shape, but it is a small one
            return (layout.bytes,)
        # Rows that start on a line waste none. On a GPU they also coalesce, which counts for more.
        is_misaligned = layout.stored[-1] * layout.element_bytes % self.line > 0
        return is_misaligned and bool(self.context.target.gpu), self._crowding(array, pads), is_misaligned, layout.bytes

    def _crowding(self, array: Array, pads: tuple[int, ...]) -> int:
        """The weighted lines beyond each set's fair share, when walking along each slower axis."""
        layout, total = padded(array.layout, pads), 0
        for axis in range(len(pads) - 1):
            stride = layout.element_bytes * prod(layout.stored[axis + 1 :])
            for count in {min(layout.extents[axis], most) for most in (_NEIGHBOURS, _MOST_SAMPLED_ROWS)}:
                for level, penalty in self._levels:
                    lines = np.unique(np.arange(count) * stride // level.line)
                    share = max(level.ways - 1, -(-len(lines) // level.sets), 1) if count > _NEIGHBOURS else 1
                    total += penalty * int(np.maximum(np.bincount(lines % level.sets) - share, 0).sum())
        return total

    def gaps(self, room: int, count: int) -> list[int]:
        """Whole lines, for `count` objects: one line, an even spread over a way, then others from small to large."""
        ways = [level.sets * level.line for level, _ in self._levels[:2]]
        spreads = [way // max(count, 2) // self.line for way in ways]
        lines = [
            1,
            spreads[0],
            2,
            4,
            8,
            3,
            spreads[-1],
            spreads[0] + 1,
            room // self.line,
            5,
            6,
            7,
            12,
            16,
            24,
            32,
            48,
            64,
        ]
        return [each * self.line for each in dict.fromkeys(lines) if 0 < each * self.line <= room]
