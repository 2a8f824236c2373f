"""The pass itself."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

from layoutviz.plugin import Context, Emphasis, Pass, Row, Table, option
from layoutviz.plugin.nests import Nest, Plan, Refusal, cost_with, dependence_table, find_nests, rewrite

_MOST_NESTS = 8
Order = tuple[str, ...]  # loop variables, the outermost first
Choice = tuple[Nest, Order, Plan]
_MOST_LOOPS = 4
_FEW_TRIPS = 4
_MOST_SIMULATED = 3
_LEAST_GAIN = 0.002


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
    searches = [OrderSearch(context, nest) for nest in nests[:_MOST_NESTS]]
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


class StrideModel:
    """A loop's price is the number of new cache lines that one of its steps reaches."""

    def __init__(self, nest: Nest, line: int) -> None:
        strides = [nest.strides(access) for access in nest.accesses]
        self._nest = nest
        self.prices = {
            loop: sum(1 if (step := own[loop]) is None else min(abs(step) / line, 1) for own in strides)
            for loop in nest.loops
        }
        self._has_far_steps = {
            loop: any((step := own[loop]) is None or abs(step) >= line for own in strides) for loop in nest.loops
        }
        self.movable = self._movable()

    def _movable(self) -> Order:
        """Loops that only repeat the rest stay outside, and those over a few neighbours stay inside."""
        loops = [loop for loop in self._nest.loops if self._nest.most_trips(loop) not in (0, 1)]
        while loops and not self.prices[loops[0]]:
            loops.pop(0)
        while len(loops) > 2 and (self._nest.most_trips(loops[-1]) or _FEW_TRIPS + 1) <= _FEW_TRIPS:
            loops.pop()
        return tuple(loops[-_MOST_LOOPS:])

    def rank(self, order: Order) -> list[float]:
        """Lower is better. The innermost loop counts most."""
        return [self.prices[loop] for loop in reversed(order)]

    def orders(self) -> list[Order]:
        """All the others, the most promising first."""
        return sorted(list(permutations(self.movable))[1:], key=self.rank)

    def is_promising(self, order: Order) -> bool:
        """A tie can still go either way where the innermost loop jumps from line to line."""
        new, old = self.rank(order), self.rank(self.movable)
        return new < old or (new[0] <= old[0] and self._has_far_steps[self.movable[-1]])


@dataclass
class OrderTrial:
    order: Order
    plan: Plan | None = None
    refusal: Refusal | None = None
    cost: int | None = None


class OrderSearch:
    def __init__(self, context: Context, nest: Nest) -> None:
        self.nest, self.model = nest, StrideModel(nest, context.target.caches[0].line)
        self.present = OrderTrial(self.model.movable, cost=cost_with(context, [], for_ranking=True))
        self.trials = [OrderTrial(order) for order in self.model.orders()]
        simulated = 0
        for trial in self.trials:
            try:
                trial.plan = nest.plan(trial.order)
            except Refusal as refusal:
                trial.refusal = refusal
            if trial.plan and simulated < _MOST_SIMULATED and self.model.is_promising(trial.order):
                trial.cost, simulated = cost_with(context, [trial.plan], for_ranking=True), simulated + 1
        assert self.present.cost is not None
        enough = self.present.cost * (1 - _LEAST_GAIN)
        cheaper = [trial for trial in self.trials if trial.cost is not None and trial.cost < enough]
        self.best = min(cheaper, key=lambda trial: trial.cost or 0, default=self.present)

    def refused(self) -> OrderTrial | None:
        """The most promising order, if that is better by the model than the one taken, and illegal."""
        rank = self.model.rank
        first = next((trial for trial in self.trials if trial.refusal and self.model.is_promising(trial.order)), None)
        return first if first and (self.best is self.present or rank(first.order) < rank(self.best.order)) else None

    def table(self) -> Table:
        rows = []
        for trial in (self.present, *self.trials):
            emphasis: Emphasis = "strong" if trial is self.best else "warning" if trial.refusal else "plain"
            verdict = "as written" if trial is self.present else "legal" if trial.plan else f"illegal: {trial.refusal}"
            price = f"{self.model.prices[trial.order[-1]]:.2f}"
            rows.append(Row((", ".join(trial.order), price, trial.cost, verdict), emphasis))
        return Table(
            f"Orders of {self.nest}",
            ("order", "new lines an iteration", "cost", "legality"),
            tuple(rows),
            "Only the orders whose strides look best are simulated, and of a long trace only samples.",
        )
