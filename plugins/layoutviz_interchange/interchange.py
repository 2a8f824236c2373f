"""The pass itself."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from layoutviz.plugin import Context, Pass, option
from layoutviz.plugin.nests import Nest, Plan, Refusal, cost_with, dependence_table, find_nests, rewrite
from layoutviz_interchange.search import Search
from layoutviz_interchange.strides import Order, StrideModel

_MOST_NESTS = 8
Choice = tuple[Nest, Order, Plan]


@dataclass(frozen=True)
class Interchange(Pass):
    """Reorders the loops of a nest, where its dependences allow."""

    position = 30

    order: str = option("", "Loop variables, the outermost first, such as i/k/j. Empty: the order that costs least.")

    def apply(self, context: Context) -> None:
        nests = find_nests(context)
        if not nests:
            context.missed("The code has no nest of two loops or more with an access in the innermost.")
            return
        names = tuple(re.findall(r"\w+", self.order))
        chosen = _as_ordered(context, nests, names) if self.order else _cheapest(context, nests)
        for nest, order, _ in chosen:
            old = [loop for loop in nest.loops if loop in order]
            context.applied(f"Reordered {nest}: {', '.join(old)} became {', '.join(order)}.", nest.accesses[0])
            if not self.order and len(chosen) == 1 == sum(set(order) <= set(own.loops) for own in nests):
                context.chose("order", "/".join(order))
        rewrite(context, [plan for _, _, plan in chosen])

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, str]]:
        if context.target.gpu:
            return []
        nests = [nest for nest in find_nests(context)[:_MOST_NESTS] if context.executions(nest.accesses[0])]
        models = (StrideModel(nest, context.target.caches[0].line) for nest in nests)
        return [{}] * any(model.is_promising(order) for model in models for order in model.orders())


def _as_ordered(context: Context, nests: list[Nest], order: Order) -> list[Choice]:
    if len(set(order)) < max(len(order), 2):
        context.missed("An order names at least two loops, each once, as in order=i/k/j.")
        return []
    chosen: list[Choice] = []
    matching = [nest for nest in nests if set(order) <= set(nest.loops)]
    if not matching:
        known = "; ".join(dict.fromkeys(", ".join(nest.loops) for nest in nests))
        context.missed(f"No nest has loops over {', '.join(order)}. The nests are over {known}.")
    for nest in matching:
        if order == tuple(loop for loop in nest.loops if loop in order):
            context.note(f"The loops of {nest} already have that order.", nest.accesses[0])
            continue
        try:
            plan = nest.plan(order)
        except Refusal as refusal:
            _refuse(context, nest, order, refusal)
        else:
            chosen += [(nest, order, plan)] * _is_free(context, nest, plan, chosen)
        context.show(dependence_table(nest, order))
    return chosen


def _cheapest(context: Context, nests: list[Nest]) -> list[Choice]:
    searches = [Search(context, nest) for nest in nests[:_MOST_NESTS]]
    chosen: list[Choice] = []
    cost = cost_with(context, [])
    for search in sorted(searches, key=lambda own: own.best.cost or 0):
        nest, best, refused = search.nest, search.best, search.refused()
        if best.plan and _is_free(context, nest, best.plan, chosen):
            together = cost_with(context, [*(plan for _, _, plan in chosen), best.plan])
            if together < cost:
                chosen, cost = [*chosen, (nest, best.order, best.plan)], together
            else:
                context.missed(f"Kept {nest}: on the whole run, no other order costs less.", nest.accesses[0])
        if refused and refused.refusal:
            _refuse(context, nest, refused.order, refused.refusal)
        elif not best.plan:
            context.missed(f"Kept {nest}: no other order costs less.", nest.accesses[0])
        if search.trials:
            context.show(search.table())
            context.show(dependence_table(nest, search.present.order))
    if nests[_MOST_NESTS:]:
        context.note(f"Only the {_MOST_NESTS} busiest of {len(nests)} nests were searched.")
    return chosen


def _is_free(context: Context, nest: Nest, plan: Plan, chosen: list[Choice]) -> bool:
    rival = next((other for other, _, taken in chosen if plan.overlaps(taken)), None)
    if rival:
        context.note(f"The loops of {nest} move with those of {rival}, or stay as they are.", nest.accesses[0])
    return rival is None


def _refuse(context: Context, nest: Nest, order: Order, refusal: Refusal) -> None:
    context.missed(f"Cannot run {nest} as {', '.join(order)}: {refusal}.", refusal.at or nest.accesses[0])
