"""Finds a nest's cheapest legal order, and keeps a record of the others."""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.plugin import Context, Emphasis, Row, Table
from layoutviz.plugin.nests import Nest, Plan, Refusal, cost_with
from layoutviz_interchange.strides import Order, StrideModel

_MOST_SIMULATED = 3
_LEAST_GAIN = 0.002


@dataclass
class Trial:
    order: Order
    plan: Plan | None = None
    refusal: Refusal | None = None
    cost: int | None = None


class Search:
    def __init__(self, context: Context, nest: Nest) -> None:
        self.nest, self.model = nest, StrideModel(nest, context.target.caches[0].line)
        self.present = Trial(self.model.movable, cost=cost_with(context, [], for_ranking=True))
        self.trials = [Trial(order) for order in self.model.orders()]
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

    def refused(self) -> Trial | None:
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
