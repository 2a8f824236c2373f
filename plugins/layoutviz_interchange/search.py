"""Finds the legal order of a nest's loops that takes the least time."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations

from layoutviz.plugin import Context, Emphasis, Row, Table
from layoutviz.plugin.nests import Nest, Plan, Refusal, cost_with

Order = tuple[str, ...]  # loop variables, the outermost first
_MOST_LOOPS = 4
_FEW_TRIPS = 4  # a compiler unrolls an inner loop this short
_NEARLY_EQUAL = 0.01  # costs that differ by no more than this share do not decide
_CREDIT_FOR_STREAMING = 0.5  # unbroken streams suit prefetchers better than the model can see
_OUTER_ORDERS = 5  # tried round the best inner loop


class StrideModel:
    """Says which orders look best, so that those are priced first and win ties.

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
        self._bytes = {loop: sum(abs(by_loop[loop] or 0) for by_loop in strides) for loop in nest.loops}
        self._are_known = all(None not in by_loop.values() for by_loop in strides)
        self.jumping = {loop for loop in nest.loops if 1 in shares[loop]}
        self.movable = self._movable()
        self.memory_order = nest.memory_order(self.movable)

    def _movable(self) -> Order:
        """Returns the loops worth moving. Those that only repeat the rest stay outside, and very short ones inside."""
        loops = [loop for loop in self._nest.loops if self._nest.most_trips(loop) not in (0, 1)]
        while loops and not self.prices[loops[0]]:
            loops.pop(0)
        while len(loops) > 2 and (self._nest.most_trips(loops[-1]) or _FEW_TRIPS + 1) <= _FEW_TRIPS:
            loops.pop()
        return tuple(loops[-_MOST_LOOPS:])

    def rank(self, order: Order) -> list[float]:
        """Returns a key by which better orders sort first. The innermost loop counts most, and then shorter steps."""
        steps = [self._bytes[loop] for loop in reversed(order)] if self._are_known else []
        return [*(self.prices[loop] for loop in reversed(order)), *steps]

    def orders(self) -> list[Order]:
        """Returns every order but the present one, the most promising first."""
        return sorted(list(permutations(self.movable))[1:], key=self.rank)

    def is_promising(self, order: Order) -> bool:
        """Whether the order beats the present one, or ties where the innermost loop jumps from line to line."""
        new, old = self.rank(order), self.rank(self.movable)
        return new < old or (new[0] <= old[0] and self.movable[-1] in self.jumping)


@dataclass
class OrderTrial:
    """One order of a nest's loops: its plan or why it has none, and its cost if it was priced."""

    order: Order
    plan: Plan | None = None
    refusal: Refusal | None = None
    cost: int | None = None


class OrderSearch:
    """Prices a nest's legal orders, at most `most_priced` of them, and keeps a record of all.

    The inner loop decides most, so each gets its turn first, in its most promising order. Then come the other orders
    round the best inner loop, and for a nest of up to three loops all the rest.
    """

    def __init__(self, context: Context, nest: Nest, present_cost: int, most_priced: int) -> None:
        self._context, self._left = context, most_priced
        self.nest, self.model = nest, StrideModel(nest, context.target.caches[0].line)
        self.present = OrderTrial(self.model.movable, cost=present_cost)
        self.trials = [OrderTrial(order) for order in self.model.orders()]
        for inner in dict.fromkeys(trial.order[-1] for trial in self.trials):
            self._price([trial for trial in self.trials if trial.order[-1] == inner], 1)
        best_inner = self.best.order[-1:]
        self._price([trial for trial in self.trials if trial.order[-1:] == best_inner], _OUTER_ORDERS)
        if len(self.model.movable) < _MOST_LOOPS:
            self._price(self.trials, len(self.trials))

    def _price(self, trials: list[OrderTrial], most: int) -> None:
        """Prices the first legal ones among those trials that are still open."""
        for trial in trials:
            if trial.plan or trial.refusal or not (most and self._left):
                continue
            self._context.checkpoint()
            try:
                trial.plan = self.nest.plan(trial.order)
            except Refusal as refusal:
                trial.refusal = refusal
                continue
            trial.cost = cost_with(self._context, [trial.plan], for_ranking=True)
            most, self._left = most - 1, self._left - 1

    @property
    def best(self) -> OrderTrial:
        """The cheapest order. Of nearly equal ones the present order wins, and then the one with the best strides."""
        priced = [(trial, trial.cost) for trial in (self.present, *self.trials) if trial.cost is not None]
        least = min(cost for _, cost in priced)
        for trial, cost in priced:
            if trial.order == self.model.memory_order and cost <= least * (1 + _CREDIT_FOR_STREAMING):
                return trial
        return next(trial for trial, cost in priced if cost <= least * (1 + _NEARLY_EQUAL))

    def refused(self) -> OrderTrial | None:
        """Returns the most promising illegal order, if its strides beat those of the one that was taken."""
        rank = self.model.rank
        first = next((trial for trial in self.trials if trial.refusal and self.model.is_promising(trial.order)), None)
        return first if first and (self.best is self.present or rank(first.order) < rank(self.best.order)) else None

    def table(self) -> Table:
        rows = []
        for trial in (self.present, *self.trials):
            emphasis: Emphasis = "strong" if trial is self.best else "plain"
            verdict = "as written" if trial is self.present else "legal" if trial.plan else "not tried"
            if trial.refusal:
                emphasis, verdict = "warning", f"illegal: {trial.refusal}"
            price = f"{self.model.prices[trial.order[-1]]:.2f}"
            rows.append(Row((", ".join(trial.order), price, trial.cost, verdict), emphasis))
        return Table(
            f"Orders of {self.nest}",
            ("order", "new cache lines in each iteration", "cycles", "legality"),
            tuple(rows),
            "The cycles are the model's for the whole run. Of a long trace only samples are simulated.",
        )
