"""Finds, prices and rewrites the loop nests in the context of a pass."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from layoutviz.analysis.loops import control_flow
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.exhibits import Row, Table
from layoutviz.transform.nests.generate import is_spare
from layoutviz.transform.nests.loop_runs import Fusion, Neighbour, apply_fusions, runs_of
from layoutviz.transform.nests.nest import Nest, Plan, apply_plans, nests_of

_MOST_BUSY = 8
_LEAST_SHARE = 0.01  # of the accesses in all nests


def find_nests(context: Context) -> list[Nest]:
    """Returns the nests of the kernel and of the functions that it calls, the busiest first.

    Call it before editing the module.
    """
    return sorted(nests_of(context.module, context.function), key=lambda nest: -_executions(context, nest))


def find_neighbours(context: Context) -> list[list[Neighbour]]:
    """Returns each run of loops that follow each other, in the order of the code. Call it before editing the module."""
    return runs_of(context.module, context.function)


def busy_nests(context: Context, nests: Sequence[Nest]) -> list[Nest]:
    """Returns the first few of `find_nests`, without those that make too few accesses to be worth a search."""
    least = sum(_executions(context, nest) for nest in nests) * _LEAST_SHARE
    return [*nests[:1], *(nest for nest in nests[1:_MOST_BUSY] if _executions(context, nest) >= least)]


def _executions(context: Context, nest: Nest) -> int:
    return sum(map(context.executions, nest.accesses))


def cost_with(context: Context, plans: Sequence[Plan] | Sequence[Fusion], *, for_ranking: bool = False) -> int:
    """Simulates the pass's input with the plans carried out, and leaves the context as it is.

    `for_ranking` lets a long trace be estimated from samples.
    """
    fork = context.fork()
    if plans:
        _apply(fork.module, plans)
    return fork.time(may_sample=for_ranking)


def rewrite(context: Context, plans: Sequence[Plan] | Sequence[Fusion]) -> None:
    """Carries the plans out, all in one call. It notes their run-time tests, and tells `advise` what they change."""
    if not plans:
        return
    tested_in_this_run = [plan for plan in plans if plan.conditions and any(map(context.executions, _accesses(plan)))]
    _apply(context.module, plans)
    running = _running_accesses(context.analysed()) if tested_in_this_run else set()
    for plan in plans:
        at = _accesses(plan)[0]
        names = plan.nest.loops if isinstance(plan, Plan) else [loop.name for loop in plan.loops]
        context.change(", ".join(names), words=plan.words, edit=plan.edit)
        if isinstance(plan, Plan) and plan.nest_count > 1:
            context.note(f"In {plan.nest}, the statements outside the inner loop now have loops of their own.", at)
        if plan.conditions:
            message = f"The new loops run if {' and '.join(plan.conditions)}; otherwise the original ones do."
            if plan in tested_in_this_run and running.isdisjoint(access.access_id for access in _accesses(plan)):
                message += " With these arguments that test fails, so nothing changes."
            context.note(message, at)
    if tested_in_this_run and (overlapping := _overlapping(context)):
        context.note(f"{overlapping} overlap in memory, so where the code tests for that, the original loops run.")


def _apply(module: Module, plans: Sequence[Plan] | Sequence[Fusion]) -> None:
    apply_plans(module, [plan for plan in plans if isinstance(plan, Plan)])
    apply_fusions(module, [plan for plan in plans if isinstance(plan, Fusion)])


def _accesses(plan: Plan | Fusion) -> Sequence[Instruction]:
    return plan.nest.accesses if isinstance(plan, Plan) else [access for loop in plan.loops for access in loop.accesses]


def _running_accesses(context: Context) -> set[int | None]:
    """Returns the IDs of the accesses that run inside loops. The fallbacks of rewritten ones do not count."""
    running = set()
    for function in context.module.reachable_from(context.function):
        flow = control_flow(function)
        for block, loop in flow.innermost_loop.items():
            if not is_spare(flow, loop):
                running |= {access.access_id for access in block.instructions if context.executions(access)}
    return running


def _overlapping(context: Context) -> str:
    """Names two objects whose places overlap, if any do. `executions` cannot tell: it keeps all objects far apart."""
    touched = [placed for placed in context.objects if placed.touched]
    touched.sort(key=lambda placed: placed.address + placed.extent.low)
    for lower, upper in pairwise(touched):
        if lower.address + lower.extent.high > upper.address + upper.extent.low:
            return f"{lower.name} and {upper.name}"
    return ""


def dependence_table(nest: Nest, loops: Sequence[str] = ()) -> Table:
    """Returns a table for `Context.show` of `nest.dependences(loops)`, or of why they are not known."""
    rows, caption = [], "No iteration of these loops depends on another."
    try:
        for dependence in nest.dependences(loops):
            ends = dependence.source_text, dependence.sink_text
            rows.append(Row((dependence.kind, *ends, ", ".join(dependence.loops), dependence.vector)))
            caption = "A distance counts iterations of each loop; < means any later one, and > any earlier one."
    except Refusal as refusal:
        caption = f"The dependences are not known: {refusal}."
    return Table(f"Dependences of {nest}", ("kind", "from", "to", "loops", "distance"), tuple(rows), caption)
