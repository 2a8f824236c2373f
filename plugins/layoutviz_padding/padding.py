"""The pass itself: its options, and what it tells the user."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from layoutviz.plugin import Array, Context, Option, Pass, option
from layoutviz_padding.obstacles import obstacle
from layoutviz_padding.plan import Plan, with_rows, with_successors
from layoutviz_padding.rewrite import padded
from layoutviz_padding.search import Search

_MANUAL = {"strategy": "manual"}
_LARGEST = 1 << 24


@dataclass(frozen=True)
class Padding(Pass):
    """Lengthens rows and moves arrays apart, so that their lines spread over the cache's sets."""

    strategy: Literal["search", "manual"] = option(
        "search", "Simulate candidates and keep the best, or take the pads given."
    )
    inter: bool = option(True, "Allow gaps between objects.", label="gaps between objects")
    pad: int = option(
        0,
        "Elements added to every array's rows. pad.A sets one array's, pad.A.1 its axis 1, gap.A the bytes after it.",
        label="pad all rows",
        maximum=_LARGEST,
        slider_end=32,
        implies=_MANUAL,
    )

    def input_options(self, context: Context) -> Iterator[Option]:
        for array in with_rows(context):
            last = len(array.layout.extents) - 1
            for axis in range(last, 0, -1):
                what = "rows" if axis == last else f"axis {_source_axis(array, axis)}"
                names = ", ".join(array.group)
                yield Option(
                    _pad_key(array, axis),
                    self.pad * (axis == last),
                    f"Elements added to the {what} of {names}.",
                    f"{names} {what}",
                    maximum=_LARGEST,
                    slider_end=32,
                    implies=_MANUAL,
                )
        line = context.target.caches[0].line
        for array in with_successors(context) if self.inter else ():
            yield Option(
                _gap_key(array),
                0,
                f"Bytes by which the objects after {array.name} move up.",
                f"gap after {array.name}",
                maximum=1 << 30,
                slider_end=64 * line,
                step=line,
                implies=_MANUAL,
            )

    def apply(self, context: Context) -> None:
        paddable = []
        for array in with_rows(context):
            if reason := obstacle(context, array):
                context.missed(f"The rows of {array.name} stay as they are: {reason}.")
            else:
                paddable.append(array)
        if not with_rows(context) and (self.pad or self.strategy == "search"):
            context.missed("No object is indexed by rows and columns, so there are no rows to pad.")
        spaced = with_successors(context) if self.inter else []
        plan = (
            _as_given(context, paddable, spaced) if self.strategy == "manual" else _searched(context, paddable, spaced)
        )
        plan.carry_out(context)
        _explain(context, plan)


def _source_axis(array: Array, axis: int) -> int:
    return len(array.layout.extents) - 1 - axis if array.layout.column_major else axis


def _key_name(array: Array) -> str:
    return re.sub(r"[,=\s]", "_", array.name)


def _pad_key(array: Array, axis: int) -> str:
    return f"pad.{_key_name(array)}" + (
        "" if axis == len(array.layout.extents) - 1 else f".{_source_axis(array, axis)}"
    )


def _gap_key(array: Array) -> str:
    return f"gap.{_key_name(array)}"


def _as_given(context: Context, paddable: list[Array], spaced: list[Array]) -> Plan:
    pads = {
        array.name: (0, *(int(context.options[_pad_key(array, axis)]) for axis in range(1, len(array.layout.extents))))
        for array in paddable
    }
    alignment = max(
        (context.module.data_layout.alignment(array.element) for array in context.arrays.values()), default=1
    )
    gaps = {}
    for array in spaced:
        asked = int(context.options[_gap_key(array)])
        gaps[array.name] = asked + -asked % alignment
        if gaps[array.name] != asked:
            context.note(
                f"The gap after {array.name} is rounded up to a multiple of {alignment} B, to keep elements aligned."
            )
    return Plan(pads, gaps)


def _searched(context: Context, paddable: list[Array], spaced: list[Array]) -> Plan:
    search = Search(context)
    plan = search.run(paddable, spaced)
    for array in paddable:
        for axis, pad in list(enumerate(plan.pads.get(array.name, (0,) * len(array.layout.extents))))[1:]:
            context.chose(_pad_key(array, axis), pad)
    for array in spaced:
        context.chose(_gap_key(array), plan.gaps.get(array.name, 0))
    if plan:
        context.note(
            f"This lowers the latency-weighted cost of the misses by {1 - search.best_cost / search.first_cost:.0%}."
        )
    else:
        context.missed("No pad or gap that was tried lowers the cost of the misses by 1% or more.")
    return plan


def _explain(context: Context, plan: Plan) -> None:
    for first, pads in plan.pads.items():
        for array in map(context.arrays.__getitem__, context.arrays[first].group if any(pads) else ()):
            old, new = array.layout, padded(array.layout, pads)
            shapes = ["".join(f"[{extent}]" for extent in layout.shape) for layout in (old, new)]
            message = (
                f"{array.name}{shapes[0]} becomes {array.name}{shapes[1]}, {new.bytes / old.bytes - 1:.1%} more memory."
            )
            if array.kind in ("argument", "pointee"):
                message += " Its owner must allocate and index it that way."
            elif array.kind == "global" and not context.whole_program:
                message += " Other code that declares it must do the same."
            context.applied(message)
            if array.literal_extents:
                context.note(
                    f"Some accesses cannot compute the extents of {array.name}; the new code has this run's as numbers."
                )
    for name, gap in plan.gaps.items():
        if gap:
            context.applied(f"The objects after {name} start {gap:,} B later.")
