"""Looks for the smallest pads and gaps that give the lowest cost.

Candidates are ranked by moving the trace's addresses. The winner is then confirmed on the rewritten code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from layoutviz.plugin import Array, Cost
from layoutviz.plugin.layouts import avoidable_costs, padded
from layoutviz_padding.candidates import Candidates
from layoutviz_padding.plan import Plan

_WORTHWHILE = 0.997  # more memory must buy at least this
# A search simulates about this many accesses, but never fewer or more plans than these.
_WORK, _FEWEST_PLANS, _MOST_PLANS = 5_000_000, 10, 160
_MOST_TUNED = 32  # arrays, the costliest first, are tried one by one. The others change only all together.


class Search:
    def __init__(self, candidates: Candidates, with_rows: Sequence[Array], spaced: Sequence[Array]) -> None:
        context = self.context = candidates.context
        self.candidates, self.with_rows, self.spaced = candidates, with_rows, spaced
        self.best = Plan()
        self._tuned = self._costliest({array.name for array in (*with_rows, *spaced)})
        self._pads = {array.name: candidates.pads(array, is_quick=array.name not in self._tuned) for array in with_rows}
        self._predicted = {self.best: context.predicted_cost()}
        self._plans = min(max(_WORK // max(context.predicted_accesses, 1), _FEWEST_PLANS), _MOST_PLANS)

    def _costliest(self, names: set[str]) -> list[str]:
        in_order = [name for name in self.context.arrays if name in names]
        if len(in_order) <= _MOST_TUNED:
            return in_order
        costs = avoidable_costs(self.context)
        return sorted(in_order, key=lambda name: -costs[name])[:_MOST_TUNED]

    def run(self, rival: Plan, confirm: Callable[[Plan], Cost]) -> Plan:
        """`rival` is another method's plan; the result is no worse, if that one keeps to the same limits."""
        ranked, before = [(name, pads) for name, pads in self._pads.items() if pads], self.context.cost()
        spaced = {array.name: array for array in self.spaced}
        # Arrays that conflict with each other may gain nothing until all of them change.
        self._try([Plan({name: pads[0] for name, pads in ranked})])
        self._try(self._all_gaps()[:2])
        self._shrink()
        for depth in (2, 6, 18, 54):
            self._try(
                Plan({name: pads[min(n, len(pads) - 1)] for name, pads in ranked}, self.best.gaps) for n in range(depth)
            )
            self._try(self._all_gaps()[:depth])
            for name in self._tuned:
                pads = self._pads.get(name, [])
                self._try(Plan({**self.best.pads, name: each}, self.best.gaps) for each in pads[:depth])
            for array in (spaced[name] for name in self._tuned if name in spaced):
                gaps = self.candidates.gaps(self._room(array, self.best), len(self.spaced) + 1)
                self._try(Plan(self.best.pads, {**self.best.gaps, array.name: gap}) for gap in gaps[: depth // 2])
        self._plans += min(len(self.best.pads), _MOST_TUNED + 1) + 1
        self._shrink()
        chosen, lowest = Plan(), before.total
        for plan in dict.fromkeys([self.best, rival]):
            if plan and (plan is self.best or self._keeps_limits(plan)):
                cost = confirm(plan)
                if cost.total < lowest * (1 if chosen else _WORTHWHILE) and cost.misses <= before.misses:
                    chosen, lowest = plan, cost.total
        return chosen

    def _shrink(self) -> None:
        self._try([Plan({name: pads for name, pads in self.best.pads.items() if name in self._tuned}, self.best.gaps)])
        self._try(Plan({**self.best.pads, name: ()}, self.best.gaps) for name in self._tuned if name in self.best.pads)
        self._try([Plan(self.best.pads)])

    def _all_gaps(self) -> list[Plan]:
        rooms = {array.name: self._room(array, self.best) for array in self.spaced}
        sizes = self.candidates.gaps(max(rooms.values(), default=0), len(rooms) + 1)
        line = self.candidates.line
        return [
            Plan(self.best.pads, {name: min(gap, room // line * line) for name, room in rooms.items()}) for gap in sizes
        ]

    def _growth(self, array: Array, plan: Plan) -> int:
        pads = plan.pads.get(array.group[0])
        return padded(array.layout, pads).bytes - array.layout.bytes if pads else 0

    def _room(self, array: Array, plan: Plan) -> int:
        """For its gap; one line is always allowed."""
        return max(self.candidates.allowance(array) - self._growth(array, plan), self.candidates.line)

    def _keeps_limits(self, plan: Plan) -> bool:
        arrays = self.context.arrays
        return (
            self._fits_local_memory(plan)
            and all(
                self._growth(arrays[name], plan) <= self.candidates.allowance(arrays[name])
                and not pads[-1] % self.candidates.row_unit(arrays[name])
                for name, pads in plan.pads.items()
            )
            and all(gap <= self._room(arrays[name], plan) for name, gap in plan.gaps.items())
        )

    def _fits_local_memory(self, plan: Plan) -> bool:
        gpu, local = self.context.target.gpu, [own for own in self.context.arrays.values() if own.space == "local"]
        growth = sum(self._growth(array, plan) for array in local)
        limit = gpu.banks.size if gpu and growth else None
        return limit is None or growth + sum(array.layout.bytes for array in local) <= limit

    def _bytes(self, plan: Plan) -> int:
        return sum(self._growth(array, plan) for array in self.context.arrays.values()) + sum(plan.gaps.values())

    def _try(self, plans: Iterable[Plan]) -> None:
        for plan in plans:
            if plan not in self._predicted:
                if len(self._predicted) > self._plans or not self._keeps_limits(plan):
                    continue
                trial = self.context.fork()
                plan.state(trial)
                self._predicted[plan] = trial.predicted_cost()
            cost, lowest = (
                self._predicted[plan],
                min(each.total for each in self._predicted.values() if self._is_safe(each)),
            )
            near_best = cost.total * _WORTHWHILE <= lowest and self._is_safe(cost)
            if near_best and (
                self._bytes(plan) < self._bytes(self.best) or self._predicted[self.best].total * _WORTHWHILE > lowest
            ):
                self.best = plan

    def _is_safe(self, cost: Cost) -> bool:
        """Fewer stalls must not be bought with more misses."""
        return cost.misses <= self._predicted[Plan()].misses
