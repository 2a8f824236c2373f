"""The pass itself: its options, and how each strategy comes to a plan."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

from layoutviz.plugin import Array, Context, Cost, Option, Pass, option, types, values
from layoutviz.plugin.layouts import (
    Uses,
    avoidable_costs,
    bank_conflicts,
    element_of,
    is_each_threads_own,
    padded,
    padding_obstacles,
    with_calls_inlined,
)
from layoutviz_padding import open64
from layoutviz_padding.alignment import why_misaligned
from layoutviz_padding.false_sharing import MOST_PARTS, OwnLines, SharingSearch, may_be_aligned
from layoutviz_padding.plan import PaddingPlan, explain
from layoutviz_padding.search import Candidates, PaddingSearch
from layoutviz_padding.wide_accesses import weighed

_MANUAL = {"strategy": "manual"}
_LARGEST = 1 << 24
_LEAST_AVOIDABLE = 0.05  # of the cost


@dataclass(frozen=True)
class Padding(Pass):
    """Lengthens rows and moves data apart, so that it spreads over sets and banks, and threads share no cache lines."""

    position = 10

    strategy: Literal["search", "open64", "manual"] = option(
        "search", "Simulate candidates, follow Open64's rules, or take the pads given."
    )
    scope: Literal["what-if", "legal"] = option("what-if", "legal leaves alone every object that other code could see.")
    inter: bool = option(True, "Allow gaps between objects.", label="gaps between objects")
    budget: int = option(
        10,
        "The extra memory in percent; a line for each row is always allowed.",
        label="budget, %",
        slider_end=100,
        shown_if={"strategy": "search"},
    )
    local_pad_size: int = option(
        -1,
        "Open64's override: each pad is this many elements, and there are no gaps. -1 is none.",
        label="override",
        minimum=-1,
        maximum=1000,
        slider_end=32,
        shown_if={"strategy": "open64"},
    )
    x86_rule: Literal["auto", "true", "false"] = option(
        "auto",
        "Open64's extra 64 bytes after an array of 4 or 8 KiB; auto: on x86-64.",
        label="x86-64 rule",
        shown_if={"strategy": "open64"},
    )
    pad: int = option(
        0,
        "Elements added to every array's rows; see also pad.A, pad.A.AXIS and gap.A.",
        label="pad all rows",
        maximum=_LARGEST,
        slider_end=32,
        implies=_MANUAL,
    )

    @classmethod
    def suggest(cls, context: Context) -> Iterator[Mapping[str, str]]:
        yield {"strategy": "search"}
        yield {"strategy": "open64"}

    def input_options(self, context: Context) -> Iterator[Option]:
        context = _described(context)
        for array in _with_rows(context):
            last, names = len(array.layout.extents) - 1, ", ".join(_shown_group(context, array))
            for axis in range(last, 0, -1):
                what, default = ("rows", self.pad) if axis == last else (f"axis {_source_axis(array, axis)}", 0)
                help_ = f"Elements added to the {what} of {names}."
                yield Option(
                    _pad_key(array, axis),
                    default,
                    help_,
                    f"{names} {what}",
                    maximum=_LARGEST,
                    slider_end=32,
                    implies=_MANUAL,
                )
        line = context.target.caches[0].line
        for array in self._spaced(context):
            name = array.shown_name
            help_, label = f"Bytes by which the objects after {name} move up.", f"gap after {name}"
            yield Option(
                _key("gap", array), 0, help_, label, maximum=1 << 30, slider_end=64 * line, step=line, implies=_MANUAL
            )
        if context.kernel.uses_threads:
            yield from self._options_for_threads(context)

    def _options_for_threads(self, context: Context) -> Iterator[Option]:
        line = context.target.caches[0].line
        sized = partial(Option, default=0, maximum=_LARGEST, slider_end=2 * line, implies=_MANUAL)
        for array in _spreadable(context):
            name = array.shown_name
            help_ = f"Bytes after each element of {name}, to give each thread's a line of its own."
            yield sized(_key("spread", array), help=help_, label=f"spread {name}", step=4)
        for array in self._with_rows_handed_on(context):
            help_ = f"Elements added to the rows of {array.shown_name}, which threads get pointers to."
            yield sized(f"{_key('spread', array)}.rows", help=help_, label=f"{array.shown_name} rows")
        for array in _alignable(context):
            name = array.shown_name
            yield Option(_key("align", array), False, f"Start {name} on a new line.", f"align {name}", implies=_MANUAL)

    def _with_rows_handed_on(self, context: Context) -> list[Array]:
        obstacles = padding_obstacles(context, _with_rows(context), scope=self.scope)
        return [array for array in _with_rows(context) if array.name in obstacles and len(array.layout.extents) == 2]

    def apply(self, context: Context) -> None:
        working, rules = with_calls_inlined(context), dict[str, str]()
        obstacles = padding_obstacles(working, _with_rows(working), scope=self.scope)
        paddable = [array for array in _with_rows(working) if array.name not in obstacles]
        own_lines, cured = self._own_lines_as_given(working, context), working
        if self.strategy == "search" and working.kernel.uses_threads:
            sharing = SharingSearch(working, context, {array.name for array in paddable}, self.scope)
            own_lines, cured = sharing.run(), sharing.cured
            _choose(context, working, own_lines)
        for name, reason in obstacles.items():
            if name not in own_lines.rearranged:
                context.missed(f"The rows of {working.arrays[name].shown_name} stay as they are: {reason}.")
        if self.inter:
            for name in _pooled(working):
                context.missed(
                    f"No gaps go between {name}: there are so many small blocks that they are simulated as one."
                )
        if self.strategy == "manual":
            plan = self._as_given(context, paddable, self._spaced(working))
        elif self.strategy == "open64":
            plan = self._by_open64(working, context, paddable, rules)
        else:
            plan = self._searched(working, context, paddable, own_lines, cured)
        if plan or own_lines:
            if working is not context:
                context.continue_from(working)
                context.note("Calls were inlined, so that the addresses could be followed through them.")
            explain(context, plan, rules)
            plan.carry_out(context)
            own_lines.carry_out(context, self.scope)

    def sketch(self, context: Context) -> bool:
        if self.strategy != "manual":
            return False
        described = _described(context)
        if self._own_lines_as_given(described, context):
            return False
        obstacles = padding_obstacles(described, _with_rows(described), scope=self.scope)
        paddable = [array for array in _with_rows(described) if array.name not in obstacles]
        context.continue_from(described)
        self._as_given(context, paddable, self._spaced(described)).state(context, described)
        return True

    def _spaced(self, context: Context) -> list[Array]:
        """Returns the arrays after which a gap would move another. The first of like objects stands for them all."""
        if not self.inter:
            return []
        firsts = {array.like: array for array in reversed(context.arrays.values()) if array.like}
        for name in _pooled(context):
            del firsts[name]
        candidates = {array.name for array in (*_single(context), *firsts.values())}
        movable = [array for array in context.arrays.values() if array.name in candidates]
        movable = [array for array in movable if not array.is_placed and array.kind != "absolute"]
        line = context.target.caches[0].line  # each thread's scalars, such as OpenMP's bounds, are not worth a gap
        movable = [array for array in movable if not (is_each_threads_own(array) and array.layout.bytes < line)]
        if context.target.gpu:  # only these go through its caches
            movable = [array for array in movable if array.space in ("generic", "global", "constant")]
        areas = [[array for array in movable if (array.kind == "stack") == on_stack] for on_stack in (False, True)]
        allowed = self._may_get_gaps(context)
        pairs = (pair for area in areas for pair in pairwise(area))
        spaced = {first.name for first, second in pairs if {first.name, second.name} <= allowed}
        return [array for array in movable if array.name in spaced or (array.like and array.name in allowed)]

    def _may_get_gaps(self, context: Context) -> set[str]:
        """Returns the names of those arrays. Under `legal` a gap must be one that the code itself can declare."""
        if self.scope != "legal":
            return set(context.arrays)
        uses = Uses.of_each(context)
        declared = (array for array in context.arrays.values() if array.kind in ("global", "stack"))
        return {array.name for array in declared if not uses[array.name].visibility()}

    def _as_given(self, context: Context, paddable: list[Array], spaced: list[Array]) -> PaddingPlan:
        pads = {}
        for array in paddable:
            keys = (_pad_key(array, axis) for axis in range(1, len(array.layout.extents)))
            pads[array.name] = (0, *(int(context.options[key]) for key in keys))
            if reason := why_misaligned(context, array, pads[array.name]):
                context.note(f"In the source, that pad would misalign {array.shown_name}: {reason}.")
        asked = {array.name: int(context.options[_key("gap", array)]) for array in spaced}
        line = context.target.caches[0].line
        if any(gap % line for gap in asked.values()):
            context.note(f"Gaps are rounded up to whole cache lines of {line} bytes.")
        if self.pad and not paddable:
            context.missed("There is nothing to pad: no array that may be changed is indexed by row and column.")
        return PaddingPlan(pads, {name: gap + -gap % line for name, gap in asked.items()})

    def _own_lines_as_given(self, working: Context, told: Context) -> OwnLines:
        if self.strategy != "manual" or not working.kernel.uses_threads:
            return OwnLines()
        elements = {array.name: int(told.options[_key("spread", array)]) for array in _spreadable(working)}
        rows = {
            array.name: int(told.options[f"{_key('spread', array)}.rows"])
            for array in self._with_rows_handed_on(working)
        }
        return OwnLines(
            elements={name: room for name, room in elements.items() if room},
            rows={name: pad for name, pad in rows.items() if pad},
            aligned=tuple(array.name for array in _alignable(working) if told.options[_key("align", array)]),
        )

    def _by_open64(self, working: Context, told: Context, paddable: list[Array], rules: dict[str, str]) -> PaddingPlan:
        """Follows Open64's rules on `working`. The remarks go to `told`, and the reasons for each pad into `rules`."""
        override = None if self.local_pad_size < 0 else self.local_pad_size
        if override == 0:
            paddable = []
        pads, gaps = {}, {}
        uses = Uses.of_each(working)
        for array in paddable:
            stored = array.layout.stored
            if reason := _not_for_open64(working, array, uses[array.name]):
                told.missed(f"The rows of {array.name} stay as they are: {reason}.")
                continue
            extents, fired = open64.pad_extents(array.layout.element_bytes, stored[::-1], override)
            by_rule = tuple(new - old for new, old in zip(extents[::-1], stored, strict=True))
            if reason := why_misaligned(working, array, by_rule):
                told.missed(f"The rows of {array.name} stay as they are: {reason}.")
                continue
            pads[array.name] = by_rule
            rules[f"pad.{array.name}"] = f" (by Open64's rule for rows: {'; '.join(fired)})"
            if fired and not any(pads[array.name]):
                told.missed(f"The rows of {array.name} stay as they are: {'; '.join(fired)}.")
        x86_rule = working.target.triple.startswith("x86_64") if self.x86_rule == "auto" else self.x86_rule == "true"
        allowed = self._may_get_gaps(working) if self.inter and override is None else set()
        for array in _single(working):
            size = padded(array.layout, pads[array.group[0]]).bytes if array.group[0] in pads else array.layout.bytes
            if size <= open64.LARGEST_ARRAY and array.name in allowed:
                total, fired = open64.pad_size(size, x86_rule)
                gaps[array.name] = total - size
                rules[f"gap.{array.name}"] = f" (by Open64's rule for gaps: {'; '.join(fired)})"
        if reason := PaddingPlan(pads).why_too_large(working):
            told.missed(f"The rows in {working.target.words.local} memory stay as they are: {reason}.")
            pads = {name: pad for name, pad in pads.items() if working.arrays[name].space != "local"}
        if not (plan := PaddingPlan(pads, gaps)):
            told.missed("Open64's rules pad nothing here.")
        return plan

    def _searched(
        self, working: Context, told: Context, paddable: list[Array], own_lines: OwnLines, cured: Context
    ) -> PaddingPlan:
        """Searches on `working`, or on `cured`, which has the `own_lines`. Remarks and chosen options go to `told`."""
        plan = PaddingPlan()
        if not own_lines and _may_have_conflicts(working):
            plan = self._against_conflicts(working, told, paddable, self._spaced(working))
        elif cured is not working and _may_have_conflicts(cured):
            left = [cured.arrays[array.name] for array in paddable if array.name not in own_lines.rearranged]
            plan = self._against_conflicts(cured, told, left, []) if left else plan
        plan = PaddingPlan({**plan.pads, **own_lines.pads}, plan.gaps)
        for array in paddable:
            for axis in range(1, len(array.layout.extents)):
                told.chose(_pad_key(array, axis), plan.pads[array.name][axis] if array.name in plan.pads else 0)
        for array in self._spaced(working):
            told.chose(_key("gap", array), plan.gaps.get(array.name, 0))
        if not plan and not own_lines:
            smallest = PaddingPlan(
                {array.name: _smallest_pads(array) for array in paddable if bank_conflicts(working, array)}
            )
            if reason := smallest.why_too_large(working):
                told.missed(f"Even with one more element in each row, {reason}. The swizzle pass needs no more room.")
            told.missed("Nothing helps: no pad or gap that was tried within the memory budget makes it faster.")
        return plan

    def _against_conflicts(
        self, working: Context, told: Context, paddable: list[Array], spaced: list[Array]
    ) -> PaddingPlan:
        def confirm(plan: PaddingPlan) -> Cost:
            trial = working.fork()
            plan.carry_out(trial)
            return trial.cost()

        line = working.target.caches[0].line
        rival = self._by_open64(working, working.fork(), paddable, {})
        gaps = {array.name: -(-rival.gaps.get(array.name, 0) // line) * line for array in spaced}
        plan = PaddingPlan()
        if paddable or spaced:
            search = PaddingSearch(Candidates(working, self.budget / 100), paddable, spaced)
            plan = search.run(PaddingPlan(rival.pads, gaps), confirm)
        return weighed(working, told, plan, paddable)


def _choose(told: Context, working: Context, own_lines: OwnLines) -> None:
    for name, room in own_lines.elements.items():
        told.chose(_key("spread", working.arrays[name]), room)
    for name, pad in own_lines.rows.items():
        told.chose(f"{_key('spread', working.arrays[name])}.rows", pad)
    for name in own_lines.aligned:
        told.chose(_key("align", working.arrays[name]), True)


def _smallest_pads(array: Array) -> tuple[int, ...]:
    return (0,) * (len(array.layout.extents) - 1) + (1,)


def _may_have_conflicts(context: Context) -> bool:
    """Threads are slow to simulate, so there the search is spared where other pads and gaps could gain little."""
    if not context.kernel.uses_threads:
        return True
    cost = context.cost()
    return sum(avoidable_costs(context).values()) + cost.other > cost.total * _LEAST_AVOIDABLE


def _described(context: Context) -> Context:
    """Returns the input with its calls inlined, to read only. A slider's steps share it, and so copy no code."""
    return context.remembered(_described, with_calls_inlined)


def _with_rows(context: Context) -> list[Array]:
    """Returns the first array of each group that has more than one axis."""
    firsts = (array for array in context.arrays.values() if array.name == array.group[0])
    return [array for array in firsts if len(array.layout.extents) > 1]


def _spreadable(context: Context) -> list[Array]:
    """Returns the first array of each group that could have an element for each thread."""
    firsts = {array.shown_name: array for array in reversed(context.arrays.values()) if array.name == array.group[0]}
    plain = (array for array in reversed(firsts.values()) if array.layout.is_plain and not is_each_threads_own(array))
    return [array for array in plain if 1 < array.layout.bytes / element_of(context, array).size <= MOST_PARTS]


def _alignable(context: Context) -> list[Array]:
    """Returns the objects that the code may make itself. The first of like objects stands for them all."""
    firsts = {array.shown_name: array for array in reversed(context.arrays.values())}
    return [array for array in reversed(firsts.values()) if may_be_aligned(array)]


def _pooled(context: Context) -> list[str]:
    """Returns the names of the like objects of which most lie in a pool."""
    return sorted({array.like for array in context.arrays.values() if array.is_pool and array.like})


def _single(context: Context) -> list[Array]:
    """Returns the arrays that the code names one by one, and not the rows or nodes that a loop reaches in bulk."""
    return [array for array in context.arrays.values() if array.accesses and not array.like]


def _shown_group(context: Context, array: Array) -> list[str]:
    return list(dict.fromkeys(context.arrays[name].shown_name for name in array.group))


def _not_for_open64(context: Context, array: Array, uses: Uses) -> str:
    if isinstance(array.element, types.StructType) and array.element.name:
        return "Open64 pads only arrays of scalars"
    variables = [context.module.globals[root.name] for root in uses.roots if isinstance(root, values.GlobalRef)]
    if any(not isinstance(variable.initialiser, values.ConstantWord | None) for variable in variables):
        return "Open64 leaves an array with an initialiser alone"
    return "Open64 computes in 32 bits, and it is larger" if array.layout.bytes > open64.LARGEST_ARRAY else ""


def _source_axis(array: Array, axis: int) -> int:
    return len(array.layout.extents) - 1 - axis if array.layout.column_major else axis


def _key(kind: str, array: Array) -> str:
    return f"{kind}." + re.sub(r"[,=\s]", "_", array.shown_name)


def _pad_key(array: Array, axis: int) -> str:
    key = _key("pad", array)
    return key if axis == len(array.layout.extents) - 1 else f"{key}.{_source_axis(array, axis)}"
