"""A choice of pads and gaps, and how to tell the user of it."""

from __future__ import annotations

import keyword
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from layoutviz.plugin import Array, ArrayLayout, Context, types
from layoutviz.plugin.gpu import local_memory_excess
from layoutviz.plugin.layouts import Gap, PadRows, Uses, add_gaps, pad_rows, padded
from layoutviz_padding.alignment import why_misaligned


@dataclass(frozen=True)
class PaddingPlan:
    """The elements to add to the axes of some arrays, and the gaps to put after some. Zeros are dropped."""

    pads: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # by a group's first array; in memory order
    gaps: Mapping[str, int] = field(default_factory=dict)  # bytes after an array, and after each that is like it

    def __post_init__(self) -> None:
        object.__setattr__(self, "pads", {name: pads for name, pads in self.pads.items() if any(pads)})
        object.__setattr__(self, "gaps", {name: gap for name, gap in self.gaps.items() if gap})

    def __bool__(self) -> bool:
        return bool(self.pads or self.gaps)

    def __hash__(self) -> int:
        return hash((frozenset(self.pads.items()), frozenset(self.gaps.items())))

    def each_gap(self, context: Context) -> dict[str, int]:
        """Returns the gap after each object that has one, like objects included."""
        if not self.gaps:
            return {}
        arrays = context.arrays
        shown = {arrays[name].shown_name: gap for name, gap in self.gaps.items()}
        return {name: shown[array.shown_name] for name, array in arrays.items() if array.shown_name in shown}

    def why_too_large(self, context: Context) -> str:
        """Returns a clause if the pads would not fit in a GPU's local memory, and otherwise ""."""
        gpu, words = context.target.gpu, context.target.words
        local = [array for array in context.arrays.values() if array.space == "local"]
        if not (gpu and any(array.group[0] in self.pads for array in local)):
            return ""
        sizes = {array.name: array.layout.bytes for array in local}
        for array in local:
            if pads := self.pads.get(array.group[0]):
                sizes[array.name] = padded(array.layout, pads).bytes
        if not (excess := local_memory_excess(context.kernel, gpu.banks, sizes)):
            return ""
        memory = f"static {words.local}" if excess.is_static else words.local
        return (
            f"a {words.group} would need {excess.used:,} bytes of {memory} memory, and may have {excess.room:,} bytes"
        )

    def state(self, context: Context, described: Context) -> None:
        """Tells the context where things will lie, without touching the code. `described` has the same input."""
        for first, pads in self.pads.items():
            for name in described.arrays[first].group:
                context.set_layout(name, padded(described.arrays[name].layout, pads))
        for name, gap in self.each_gap(described).items():
            context.add_gap(name, gap)

    def carry_out(self, context: Context) -> None:
        """Rewrites the code. The pass has already left out the arrays that its scope forbids."""
        gaps = self.each_gap(context)
        pad_rows(context, self.pads, scope="what-if")
        add_gaps(context, gaps)


_FLOATS = {
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "{ float, float }": "complex64",
    "{ double, double }": "complex128",
}


def explain(context: Context, plan: PaddingPlan, rules: dict[str, str]) -> None:
    """Writes the remarks, and the text for `advise`. Call it before the plan is carried out.

    `rules` holds why a heuristic chose what it did, under keys such as `pad.A` and `gap.A`.
    """
    uses = Uses.of_each(context)
    for first, pads in plan.pads.items():
        for array in map(context.arrays.__getitem__, context.arrays[first].group):
            old, new = array.layout, padded(array.layout, pads)
            shapes = " becomes ".join(array.name + layout.written_shape for layout in (old, new))
            message = f"{shapes}, which takes {new.bytes / old.bytes - 1:.1%} more memory"
            context.applied(f"{message}{rules.get(f'pad.{first}', '')}.{uses[array.name].duty()}")
    plain = [name for name in plan.gaps if f"gap.{name}" not in rules]
    for size in dict.fromkeys(plan.gaps[name] for name in plain):
        names = [name for name in plain if plan.gaps[name] == size]
        subject = ", ".join(context.arrays[name].shown_name for name in names)
        if len(names) > 1 or context.arrays[names[0]].like:
            subject = f"each of {subject}"
        message = f"A gap of {size:,} bytes follows {subject}."
        if any(context.arrays[name].kind not in ("global", "stack") for name in names):
            message += " The code that allocates them must leave those gaps."
        context.applied(message)
    for name in (name for name in plan.gaps if name not in plain):
        context.applied(f"A gap of {plan.gaps[name]:,} bytes follows {name}{rules[f'gap.{name}']}.")
    _spell_out(context, plan)


def _spell_out(context: Context, plan: PaddingPlan) -> None:
    shifts = {"stack": 0, "elsewhere": 0}  # how far the gaps so far move the objects in each area
    line, gaps = context.target.caches[0].line, plan.each_gap(context)
    like_counts = Counter(array.like for array in context.arrays.values())
    last = next(reversed(context.arrays))
    for array in context.arrays.values():
        area = "stack" if array.kind == "stack" else "elsewhere"
        pads, shift = plan.pads.get(array.group[0]), 0 if array.is_placed else shifts[area]
        shifts[area] += -(-gaps.get(array.name, 0) // line) * line
        layout, name = padded(array.layout, pads) if pads else array.layout, array.shown_name
        gap = Gap(name, layout.bytes, layout.element_bytes, shift, gaps.get(array.name, 0))
        numpy, ir = _in_numpy(array, layout, shift), _in_ir(array, layout, shift)
        if pads and (not array.like or array.name == array.group[0]):
            is_safe = not why_misaligned(context, array, pads)
            edit = PadRows(name, layout.element_bytes, array.layout.stored, pads) if is_safe else None
            context.change(array.name, words=_pads_in_words(array, layout), edit=edit, numpy=numpy, ir=ir)
            numpy = ir = ""
        if array.like and array.name in plan.gaps:
            words = f"Allocate {gap.after:,} bytes more for each of the {like_counts[array.like]:,} objects of {name}."
            context.change(name, words=words, edit=gap)
        elif shift and not array.like:
            words = f"Allocate {shift:,} bytes more for {name}, and start it that far into its block."
            context.change(name, words=words, edit=gap, numpy=numpy, ir=ir)
        elif gap.after and not array.like and array.name != last:
            context.change(name, edit=gap)


def _pads_in_words(array: Array, layout: ArrayLayout) -> str:
    places = [access.instruction.where for access in array.accesses if access.instruction.location]
    where = f", as at {places[0]}" if places else ""
    return (
        f"Declare or allocate {array.shown_name} with the dimensions {layout.written_shape} in place of "
        f"{array.layout.written_shape}, and leave the loops' bounds as they are. Where the code works out an offset "
        f"itself, use the new dimensions there too. Check each use{where}."
    )


def _names(array: Array) -> tuple[str, str]:
    """Returns the array's variable, and its dtype. IR does not know an integer's sign, so the old array is asked."""
    variable = re.sub(r"\W+", "_", array.name).strip("_")
    if keyword.iskeyword(variable):
        variable += "_"
    return variable, f"np.{_FLOATS[str(array.element)]}" if str(array.element) in _FLOATS else f"{variable}.dtype"


def _in_numpy(array: Array, layout: ArrayLayout, shift: int) -> str:
    """Returns code that makes a view of the old shape, in a larger allocation."""
    name, dtype = _names(array)
    order, step = (', order="F"', -1) if layout.column_major else ("", 1)
    view = ", ".join(
        ":" if extent == stored else f":{extent}"
        for extent, stored in zip(layout.extents[::step], layout.shape, strict=True)
    )
    view = f"[{view}]" if any(layout.pads) else ""
    if not shift:
        return f"{name} = np.empty({layout.shape}, {dtype}{order}){view}"
    start = f"({shift} - raw.ctypes.data) % 4096"
    placed = f"np.ndarray({layout.shape}, {dtype}, raw, {start}{order}){view}"
    return f"raw = np.empty({layout.bytes + 4096}, np.uint8); {name} = {placed}"


def _in_ir(array: Array, layout: ArrayLayout, shift: int) -> str:
    name, type_ = _names(array)[0], types.nested_array(array.element, layout.stored)
    later = f"  ; {shift} bytes later" if shift else ""
    if array.kind == "global":
        return f"@{name} = global {type_} …{later}"
    if array.kind == "stack":
        return f"%{name} = alloca {type_}{later}"
    indices = "".join(f", i64 %i{axis}" for axis in range(len(layout.stored)))
    return f"getelementptr {types.nested_array(array.element, layout.stored[1:])}, ptr %{name}{indices}{later}"
