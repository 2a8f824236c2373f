"""Puts the loops of each nest in a given order, or in the legal order that takes the least time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from layoutviz.plugin import Context, Pass, option
from layoutviz.plugin.nests import (
    Nest,
    Plan,
    Refusal,
    busy_nests,
    by_nest,
    cost_with,
    dependence_table,
    find_nests,
    for_nests,
    nests_kept_by_openmp,
    rewrite,
)
from layoutviz_interchange.search import Order, OrderSearch, StrideModel

Choice = tuple[Order, Plan]
_MOST_PRICED, _LEAST_PRICED = 15, 2  # orders: of all nests together, and of each


@dataclass(frozen=True)
class Interchange(Pass):
    """Reorders nested loops, where that keeps the results, so that the inner loop walks through memory in order."""

    position = 30

    order: str = option(
        "",
        "Loop variables, the outermost first, such as i/k/j, or i/k/j@1+j/i@3 for the first and third nested "
        "loops. Empty: the fastest order.",
    )

    def apply(self, context: Context) -> None:
        nests, kept = find_nests(context), nests_kept_by_openmp(context)
        for refusal in kept:
            context.missed(f"{refusal}.", refusal.at)
        if not (nests or kept):
            context.missed("The code has no nested loops with a load or store in the innermost one.")
        if not nests:
            return
        chosen: list[Choice] = []
        if self.order:
            for setting, its_nests in by_nest(self.order, nests):
                _add_as_ordered(context, its_nests, tuple(re.findall(r"\w+", setting)), chosen)
        elif chosen := _fastest(context, nests):
            context.chose("order", for_nests({plan.nest: "/".join(order) for order, plan in chosen}, nests))
        for order, plan in chosen:
            nest = plan.nest
            old = [loop for loop in nest.loops if loop in order]
            context.applied(
                f"Reordered {nest}: from the outside in, {', '.join(old)} became {', '.join(order)}.", nest.accesses[0]
            )
        rewrite(context, [plan for _, plan in chosen])

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, str]]:
        if context.target.gpu:
            return []
        if nests_kept_by_openmp(context):  # so that the advice says what to do by hand
            return [{}]
        nests = [nest for nest in busy_nests(context, find_nests(context)) if context.executions(nest.accesses[0])]
        nests = [nest for nest in nests if not nest.is_tiled]  # `tile` has chosen the order inside its tiles
        return [{}] if any(StrideModel(nest, context.target.caches[0].line).orders() for nest in nests) else []


def _add_as_ordered(context: Context, nests: list[Nest], order: Order, chosen: list[Choice]) -> None:
    """Plans the user's order for each nest that has those loops, and says why wherever it cannot."""
    if len(set(order)) < max(len(order), 2):
        context.missed("An order names at least two loops, each once, as in order=i/k/j.")
        return
    matching = [nest for nest in nests if set(order) <= set(nest.loops)]
    if not nests:
        context.missed("No nested loops have that number. They count from 1, in the order of the code.")
    elif not matching:
        listed = "; ".join(dict.fromkeys(", ".join(nest.loops) for nest in nests))
        context.missed(f"There are no nested loops over {', '.join(order)}. The code has loops over {listed}.")
    for nest in matching:
        if order == tuple(loop for loop in nest.loops if loop in order):
            context.note(f"Kept {nest}: they already have that order.", nest.accesses[0])
            continue
        try:
            plan = nest.plan(order)
        except Refusal as refusal:
            _refuse(context, nest, order, refusal)
        else:
            if _is_free(context, plan, chosen):
                chosen.append((order, plan))
        context.show(dependence_table(nest, order))


def _fastest(context: Context, nests: list[Nest]) -> list[Choice]:
    """Searches each busy nest on its own, and keeps the new orders if together they also speed up the whole run."""
    busy = busy_nests(context, nests)
    present = cost_with(context, [], for_ranking=True)
    most_priced = max(_MOST_PRICED // len(busy), _LEAST_PRICED)
    searches = [OrderSearch(context, nest, present, most_priced) for nest in busy]
    for search in searches:
        for trial in search.trials:
            if trial.cost is not None:
                context.priced({"order": for_nests({search.nest: "/".join(trial.order)}, nests)}, trial.cost)
    chosen: list[Choice] = []
    for search in sorted(searches, key=lambda search: search.best.cost or 0):
        nest, best = search.nest, search.best
        if best.plan and _is_free(context, best.plan, chosen):
            chosen.append((best.order, best.plan))
        if (refused := search.refused()) and refused.refusal:
            _refuse(context, nest, refused.order, refused.refusal)
        elif not best.plan:
            context.missed(f"Kept {nest}: no other order is faster.", nest.accesses[0])
        if search.trials:
            context.show(search.table())
            context.show(dependence_table(nest, search.present.order))
    if len(nests) > len(busy):
        context.note(f"Of {len(nests)} groups of nested loops, only the busiest {len(busy)} were searched.")
    if chosen and cost_with(context, [plan for _, plan in chosen]) >= cost_with(context, []):
        for _, plan in chosen:
            context.missed(f"Kept {plan.nest}: on the whole run, no other order is faster.", plan.nest.accesses[0])
        return []
    return chosen


def _is_free(context: Context, plan: Plan, chosen: list[Choice]) -> bool:
    """Whether the plan shares no loop with those chosen so far. If it does, this notes so."""
    rival = next((taken.nest for _, taken in chosen if plan.overlaps(taken)), None)
    if rival:
        context.note(f"Since they share a loop, {plan.nest} move with {rival} or not at all.", plan.nest.accesses[0])
    return rival is None


def _refuse(context: Context, nest: Nest, order: Order, refusal: Refusal) -> None:
    context.missed(f"Cannot run {nest} in the order {', '.join(order)}: {refusal}.", refusal.at or nest.accesses[0])
