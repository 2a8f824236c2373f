"""Puts the loops of each nest in a given order, or searches for the legal order that costs least."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

from layoutviz.plugin import Context, Emphasis, Pass, Row, Table, option
from layoutviz.plugin.nests import Nest, Plan, Refusal, cost_with, dependence_table, find_nests, rewrite

_MOST_NESTS = 8
Order = tuple[str, ...]  # loop variables, the outermost first
Choice = tuple[Order, Plan]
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
        for order, plan in chosen:
            nest = plan.nest
            old = [loop for loop in nest.loops if loop in order]
            context.applied(f"Reordered {nest}: {', '.join(old)} became {', '.join(order)}.", nest.accesses[0])
            if not self.order and len(chosen) == 1 and len(_with_loops(nests, order)) == 1:
                context.chose("order", "/".join(order))  # as an option it would do just the same
        rewrite(context, [plan for _, plan in chosen])

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, str]]:
        if context.target.gpu:
            return []
        nests = [nest for nest in find_nests(context)[:_MOST_NESTS] if context.executions(nest.accesses[0])]
        models = (StrideModel(nest, context.target.caches[0].line) for nest in nests)
        return [{}] if any(model.is_promising(order) for model in models for order in model.orders()) else []


def _with_loops(nests: list[Nest], order: Order) -> list[Nest]:
    return [nest for nest in nests if set(order) <= set(nest.loops)]


def _as_ordered(context: Context, nests: list[Nest], order: Order) -> list[Choice]:
    """Plans the user's order for each nest that has those loops, and says why wherever it cannot."""
    if len(set(order)) < max(len(order), 2):
        context.missed("An order names at least two loops, each once, as in order=i/k/j.")
        return []
    chosen: list[Choice] = []
    matching = _with_loops(nests, order)
    if not matching:
        listed = "; ".join(dict.fromkeys(", ".join(nest.loops) for nest in nests))
        context.missed(f"No nest has loops over {', '.join(order)}. The nests are over {listed}.")
    for nest in matching:
        if order == tuple(loop for loop in nest.loops if loop in order):
            context.note(f"The loops of {nest} already have that order.", nest.accesses[0])
            continue
        try:
            plan = nest.plan(order)
        except Refusal as refusal:
            _refuse(context, nest, order, refusal)
        else:
            if _is_free(context, plan, chosen):
                chosen.append((order, plan))
        context.show(dependence_table(nest, order))
    return chosen


def _cheapest(context: Context, nests: list[Nest]) -> list[Choice]:
    """Searches each busy nest on its own, and keeps a new order if it also lowers the cost of the whole run."""
    searches = [OrderSearch(context, nest) for nest in nests[:_MOST_NESTS]]
    chosen: list[Choice] = []
    cost = cost_with(context, [])
    for search in sorted(searches, key=lambda search: search.best.cost or 0):
        nest, best = search.nest, search.best
        if best.plan and _is_free(context, best.plan, chosen):
            together = cost_with(context, [*(plan for _, plan in chosen), best.plan])
            if together < cost:
                chosen.append((best.order, best.plan))
                cost = together
            else:
                context.missed(f"Kept {nest}: on the whole run, no other order costs less.", nest.accesses[0])
        if (refused := search.refused()) and refused.refusal:
            _refuse(context, nest, refused.order, refused.refusal)
        elif not best.plan:
            context.missed(f"Kept {nest}: no other order costs less.", nest.accesses[0])
        if search.trials:
            context.show(search.table())
            context.show(dependence_table(nest, search.present.order))
    if len(nests) > _MOST_NESTS:
        context.note(f"Only the {_MOST_NESTS} busiest of {len(nests)} nests were searched.")
    return chosen


def _is_free(context: Context, plan: Plan, chosen: list[Choice]) -> bool:
    """Whether the plan shares no loop with those chosen so far. If it does, this notes so."""
    rival = next((taken.nest for _, taken in chosen if plan.overlaps(taken)), None)
    if rival:
        context.note(
            f"The loops of {plan.nest} move with those of {rival}, or stay as they are.", plan.nest.accesses[0]
        )
    return rival is None


def _refuse(context: Context, nest: Nest, order: Order, refusal: Refusal) -> None:
    context.missed(f"Cannot run {nest} as {', '.join(order)}: {refusal}.", refusal.at or nest.accesses[0])


class StrideModel:
    """Says quickly which orders are worth simulating.

    A loop's price is the number of new cache lines that one of its steps reaches.
    """

    def __init__(self, nest: Nest, line: int) -> None:
        self._nest = nest
        strides = [nest.strides(access) for access in nest.accesses]
        # For each loop and access: the share of a line by which it moves. An unknown stride counts as a whole line.
        shares = {
            loop: [1 if (step := by_loop[loop]) is None else min(abs(step) / line, 1) for by_loop in strides]
            for loop in nest.loops
        }
        self.prices = {loop: sum(shares[loop]) for loop in nest.loops}
        self._jumping = {loop for loop in nest.loops if 1 in shares[loop]}
        self.movable = self._movable()

    def _movable(self) -> Order:
        """Returns the loops worth moving. Those that only repeat the rest stay outside, and very short ones inside."""
        loops = [loop for loop in self._nest.loops if self._nest.most_trips(loop) not in (0, 1)]
        while loops and not self.prices[loops[0]]:
            loops.pop(0)
        while len(loops) > 2 and (self._nest.most_trips(loops[-1]) or _FEW_TRIPS + 1) <= _FEW_TRIPS:
            loops.pop()
        return tuple(loops[-_MOST_LOOPS:])

    def rank(self, order: Order) -> list[float]:
        """Returns a key by which better orders sort first. The innermost loop counts most."""
        return [self.prices[loop] for loop in reversed(order)]

    def orders(self) -> list[Order]:
        """Returns every order but the present one, the most promising first."""
        return sorted(list(permutations(self.movable))[1:], key=self.rank)

    def is_promising(self, order: Order) -> bool:
        """Whether the order beats the present one, or ties where the innermost loop jumps from line to line."""
        new, old = self.rank(order), self.rank(self.movable)
        return new < old or (new[0] <= old[0] and self.movable[-1] in self._jumping)


@dataclass
class OrderTrial:
    """One order of a nest's loops: its plan or why it has none, and its cost if it was simulated."""

    order: Order
    plan: Plan | None = None
    refusal: Refusal | None = None
    cost: int | None = None


class OrderSearch:
    """Finds a nest's cheapest legal order, and keeps a record of the others."""

    def __init__(self, context: Context, nest: Nest) -> None:
        self.nest, self.model = nest, StrideModel(nest, context.target.caches[0].line)
        present_cost = cost_with(context, [], for_ranking=True)
        self.present = OrderTrial(self.model.movable, cost=present_cost)
        self.trials = [OrderTrial(order) for order in self.model.orders()]
        simulated = 0
        for trial in self.trials:
            try:
                trial.plan = nest.plan(trial.order)
            except Refusal as refusal:
                trial.refusal = refusal
            if trial.plan and simulated < _MOST_SIMULATED and self.model.is_promising(trial.order):
                trial.cost = cost_with(context, [trial.plan], for_ranking=True)
                simulated += 1
        enough = present_cost * (1 - _LEAST_GAIN)
        cheaper = [trial for trial in self.trials if trial.cost is not None and trial.cost < enough]
        self.best = min(cheaper, key=lambda trial: trial.cost or 0, default=self.present)

    def refused(self) -> OrderTrial | None:
        """Returns the most promising illegal order, if the model prefers it to the one that was taken."""
        rank = self.model.rank
        first = next((trial for trial in self.trials if trial.refusal and self.model.is_promising(trial.order)), None)
        return first if first and (self.best is self.present or rank(first.order) < rank(self.best.order)) else None

    def table(self) -> Table:
        rows = []
        for trial in (self.present, *self.trials):
            emphasis: Emphasis = "strong" if trial is self.best else "plain"
            verdict = "as written" if trial is self.present else "legal"
            if trial.refusal:
                emphasis, verdict = "warning", f"illegal: {trial.refusal}"
            price = f"{self.model.prices[trial.order[-1]]:.2f}"
            rows.append(Row((", ".join(trial.order), price, trial.cost, verdict), emphasis))
        return Table(
            f"Orders of {self.nest}",
            ("order", "new lines an iteration", "cost", "legality"),
            tuple(rows),
            "Only the orders whose strides look best are simulated, and of a long trace only samples.",
        )
