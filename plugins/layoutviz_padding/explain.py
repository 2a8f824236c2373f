"""Tells the user what was padded, and how to do the same in their own code."""

from __future__ import annotations

import keyword
import re

from layoutviz.plugin import Array, ArrayLayout, Context, types
from layoutviz.plugin.layouts import Uses, padded
from layoutviz_padding.plan import Plan

_SCALARS = {"half": ("_Float16", "float16"), "float": ("float", "float32"), "double": ("double", "float64")}
_SCALARS |= {f"i{bits}": (f"int{bits}_t", f"int{bits}") for bits in (8, 16, 32, 64)}
_SCALARS |= {
    "{ float, float }": ("float _Complex", "complex64"),
    "{ double, double }": ("double _Complex", "complex128"),
}


def _brackets(extents: tuple[int, ...]) -> str:
    return "".join(f"[{extent}]" for extent in extents)


def explain(context: Context, plan: Plan, rules: dict[str, str]) -> None:
    """Call it before the plan is carried out. `rules` holds, by option-like key, why a heuristic chose what it did."""
    uses = Uses.of_each(context)
    for first, pads in plan.pads.items():
        for array in map(context.arrays.__getitem__, context.arrays[first].group):
            old, new = array.layout, padded(array.layout, pads)
            shapes = " becomes ".join(array.name + _brackets(layout.shape) for layout in (old, new))
            message = f"{shapes}, {new.bytes / old.bytes - 1:.1%} more memory"
            context.applied(f"{message}{rules.get(f'pad.{first}', '')}.{uses[array.name].duty()}")
    plain = [name for name in plan.gaps if f"gap.{name}" not in rules]
    for size in dict.fromkeys(plan.gaps[name] for name in plain):
        names = [name for name in plain if plan.gaps[name] == size]
        owned = any(context.arrays[name].kind not in ("global", "stack") for name in names)
        context.applied(
            f"A gap of {size:,} B follows {'each of ' * (len(names) > 1)}{', '.join(names)}."
            + " Whoever allocates them must offset them so." * owned
        )
    for name in (name for name in plan.gaps if name not in plain):
        context.applied(f"A gap of {plan.gaps[name]:,} B follows {name}{rules[f'gap.{name}']}.")
    _spell_out(context, plan)


def _spell_out(context: Context, plan: Plan) -> None:
    shifts = {False: 0, True: 0}
    line = context.target.caches[0].line
    for array in context.arrays.values():
        pads, shift = plan.pads.get(array.group[0]), 0 if array.is_placed else shifts[array.kind == "stack"]
        shifts[array.kind == "stack"] += -(-plan.gaps.get(array.name, 0) // line) * line
        if pads or shift:
            layout = padded(array.layout, pads) if pads else array.layout
            context.change(
                array.name,
                c=_in_c(array, layout, shift),
                numpy=_in_numpy(array, layout, shift),
                ir=_in_ir(array, layout, shift),
            )


def _names(array: Array) -> tuple[str, str, str]:
    """The variable, and its element type in C and in NumPy."""
    element, size = array.element, array.layout.element_bytes
    struct = (
        re.sub(r"^(struct|class)\.", "", element.name)
        if isinstance(element, types.StructType) and element.name
        else None
    )
    in_c, in_numpy = _SCALARS.get(
        str(element), (f"struct {struct}" if struct else f"struct {{ char bytes[{size}]; }}", "")
    )
    return re.sub(r"\W+", "_", array.name).strip("_"), in_c, f"np.{in_numpy}" if in_numpy else f'"V{size}"'


def _in_c(array: Array, layout: ArrayLayout, shift: int) -> str:
    name, element, _ = _names(array)
    if not shift and array.kind in ("global", "stack"):
        return f"{element} {name}{_brackets(layout.stored)};"
    declared = f"{element} (*{name}){_brackets(layout.stored[1:])}" if len(layout.stored) > 1 else f"{element} *{name}"
    if not shift:
        return f"{declared} = malloc({layout.stored[0]} * sizeof *{name});"
    return f"{declared} = (void *)((char *)aligned_alloc(4096, {-(-(layout.bytes + shift) // 4096) * 4096}) + {shift});"


def _in_numpy(array: Array, layout: ArrayLayout, shift: int) -> str:
    """A view of the old shape, in a larger allocation."""
    name, _, dtype = _names(array)
    name += "_" * keyword.iskeyword(name)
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
    later = f"  ; {shift} B later" if shift else ""
    if array.kind in ("global", "stack"):
        return (
            f"@{name} = global {type_} zeroinitializer" if array.kind == "global" else f"%{name} = alloca {type_}"
        ) + later
    indices = "".join(f", i64 %i{axis}" for axis in range(len(layout.stored)))
    return f"getelementptr {types.nested_array(array.element, layout.stored[1:])}, ptr %{name}{indices}{later}"
