"""Finds, prices and rewrites the loop nests in the context of a pass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.hosting.guard import off_the_clock
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.exhibits import Row, Table
from layoutviz.pipeline.stage import Stage
from layoutviz.transform.nests.nest import Nest, nests_of
from layoutviz.transform.nests.plan import Plan, apply_plans

_LONG_TRACE, _SAMPLE = 16_000_000, 4_000_000  # accesses


def find_nests(context: Context) -> list[Nest]:
    """Those of the kernel and of the functions that it calls, the busiest first. Call it before editing the module."""
    return sorted(nests_of(context.module, context.function), key=lambda nest: -_executions(context, nest))


def _executions(context: Context, nest: Nest) -> int:
    return sum(map(context.executions, nest.accesses))


def cost_with(context: Context, plans: Sequence[Plan], *, for_ranking: bool = False) -> int:
    """Simulates the pass's input with the plans carried out, and leaves the context as it is.

    `for_ranking` lets a long trace be estimated from samples.
    """
    fork = context.fork()
    if plans:
        apply_plans(fork.module, plans)
    with off_the_clock():
        stage = fork._result()
        if for_ranking and stage.kernel and not stage.kernel.sample and context._stage.trace.length > _LONG_TRACE:
            stage = Stage(replace(stage.kernel, sample=_SAMPLE), stage.target, stage.checkpoint)
        return stage.cost.total


def rewrite(context: Context, plans: Sequence[Plan]) -> None:
    """Carries the plans out, all in one call. It notes their run-time tests, and gives `advise` the new loops as C."""
    if not plans:
        return
    is_busy = {plan: bool(_executions(context, plan.nest)) for plan in plans}
    apply_plans(context.module, plans)
    running: set[int | None] = set()
    if any(plan.conditions and is_busy[plan] for plan in plans):
        after = context.analysed()
        running = {own.access_id for nest in find_nests(after) for own in nest.accesses if after.executions(own)}
    for plan in plans:
        nest, at = plan.nest, plan.nest.accesses[0]
        context.change(", ".join(nest.loops), c=plan.c)
        if plan.nest_count > 1:
            context.note(f"Statements of {nest} that lie outside its inner loop now have loops of their own.", at)
        if plan.conditions:
            fails = is_busy[plan] and running.isdisjoint(own.access_id for own in nest.accesses)
            context.note(
                f"The new loops run if {', '.join(plan.conditions)}; otherwise the original ones do."
                + " With these arguments that test fails, so nothing changes." * fails,
                at,
            )
    if any(plan.conditions and is_busy[plan] for plan in plans) and (pair := _overlapping(context)):
        context.note(
            f"{' and '.join(pair)} are placed so that they overlap; a nest that tests for that runs as it was."
        )


def _overlapping(context: Context) -> tuple[str, str] | None:
    """Executions are counted with all objects far apart, so they cannot tell."""
    used = sorted(
        (own for own in context._stage.trace.objects if own.touched), key=lambda own: own.address + own.extent.low
    )
    pairs = (
        pair for pair in pairwise(used) if pair[0].address + pair[0].extent.high > pair[1].address + pair[1].extent.low
    )
    return next(((low.name, high.name) for low, high in pairs), None)


def dependence_table(nest: Nest, loops: Sequence[str] = ()) -> Table:
    """For `Context.show`: `nest.dependences(loops)`, or why they are not known."""
    try:
        found, caption = nest.dependences(loops), "A distance counts iterations; < and > stand for any, on and back."
    except Refusal as refusal:
        found, caption = [], f"Not known: {refusal}."
    else:
        caption = caption if found else "These loops carry none."
    rows = (Row((own.kind, own.source_text, own.sink_text, ", ".join(own.loops), own.vector)) for own in found)
    return Table(f"Dependences of {nest}", ("kind", "from", "to", "loops", "distance"), tuple(rows), caption)
