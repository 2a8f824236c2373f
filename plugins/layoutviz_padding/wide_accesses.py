"""A pad that cures a bank conflict can misalign the rows, and so break wide accesses up."""

from __future__ import annotations

from collections.abc import Callable

from layoutviz.plugin import Context, types
from layoutviz.plugin.layouts import padded
from layoutviz_padding.candidates import is_banked
from layoutviz_padding.plan import Plan

_MERGING = "load-merging"  # a GPU's compiler does as much, so a plan is judged by what it leaves


def weighed_against_wide_accesses(working: Context, told: Context, plan: Plan, search: Callable[[int], Plan]) -> Plan:
    """`search` finds the best plan in which local rows grow by multiples of so many bytes."""
    width, arrays = working.target.vectors("local").load_bits // 8, working.arrays
    broken = [
        name
        for name, pads in plan.pads.items()
        if width and is_banked(working, arrays[name]) and pads[-1] * arrays[name].layout.element_bytes % width
    ]
    if not broken:
        return plan

    def cost(each: Plan) -> int:
        trial = working.fork()
        each.carry_out(trial)
        return trial.cost(after=_MERGING).total

    def rows(each: Plan) -> str:
        layout = arrays[broken[0]].layout
        return f"{(padded(layout, each.pads[broken[0]]) if broken[0] in each.pads else layout).stored[-1]}"

    has_vectors = any(
        isinstance(access.reference.type, types.VectorType) for name in broken for access in arrays[name].accesses
    )
    if not has_vectors and cost(Plan()) == working.cost().total:  # nothing is wide, and nothing would become so
        return plan
    aligned = search(width)
    costs = {each: cost(each) for each in (plan, aligned, Plan())}
    best = min(costs, key=costs.__getitem__)
    other = aligned if best is plan else plan
    told.note(
        f"Rows of {rows(plan)} in {broken[0]} are not aligned for {8 * width}-bit accesses. With neighbouring accesses "
        f"merged, as a compiler would, rows of {rows(best)} cost {1 - costs[best] / costs[other]:.0%} less "
        f"than rows of {rows(other)}."
    )
    return best
