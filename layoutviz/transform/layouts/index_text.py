"""How to index an array by a mapping in one's own code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from layoutviz.engine.kernel.formula import Formula, folded
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.index import formula_of
from layoutviz.transform.layouts.index_map import IndexMap
from layoutviz.transform.layouts.type_text import brackets, identifier, in_c, in_numpy


def _steps(formulae: Sequence[Formula]) -> tuple[list[tuple[str, str]], list[str]]:
    """Names for the parts that are used twice, and each formula in terms of them, as Python."""
    uses, pending = Counter[Formula](), list(formulae)
    while pending:
        if isinstance(part := pending.pop(), tuple):
            uses[part] += 1
            pending += part[1:] if uses[part] == 1 else ()
    named: dict[Formula, tuple[str, str]] = {}

    def combine(operation: str, left: tuple[Formula, str], right: tuple[Formula, str]) -> tuple[Formula, str]:
        is_mask = operation == "&" and isinstance(right[0], int) and right[0] > 255
        operands = (
            f"({text})" if " " in text else text for text in (left[1], f"{right[0]:#x}" if is_mask else right[1])
        )
        part, text = (operation, left[0], right[0]), f" {operation} ".join(operands)
        return part, named.setdefault(part, (f"t{len(named)}", text))[0] if uses[part] > 1 else text

    results = [folded(own, lambda leaf: (leaf, str(leaf)), combine)[1] for own in formulae]
    return list(named.values()), results


def spell_out(context: Context, array: Array, new: IndexMap) -> None:
    name, size, order = identifier(array.name), new.layout.element_bytes, -1 if new.layout.column_major else 1
    steps, results = _steps([formula_of(own) for own in new.indices])
    axes = tuple(axis for axis, _ in new.axes)
    declared, moved = in_c(array.element, size, name + brackets(new.extents)), brackets(tuple(results))
    if steps:
        shared, (slot,) = _steps([formula_of(new.slot)])
        body = "".join(f"long {step} = {text}; " for step, text in shared) + f"return {slot};"
        declared = in_c(array.element, size, f"{name}[{new.moves.slots}]")
        declared += f"; long {name}_at({', '.join(f'long {axis}' for axis in axes)}) {{ {body} }}"
        moved = f"[{name}_at({', '.join(axes)})]"
    c = f"{declared}{';' * (not steps)}  /* {name}{brackets(axes)} becomes {name}{moved} */".replace("//", "/")
    layout = ', order="F"' * new.layout.column_major
    numpy = [
        f"{', '.join(axes[::order])}{',' * (len(axes) == 1)} = np.indices({new.layout.shape}, sparse=True)",
        *(f"{step} = {text}" for step, text in steps),
        f"new = np.zeros({new.extents[::order]}, {in_numpy(array.element, size)}{layout})",
        f"new[{', '.join(results[::order])}] = {name}",
    ]
    context.change(array.name, c=c, numpy="; ".join(numpy))
