"""Looks for the smallest pads and gaps that lower the simulated cost."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from layoutviz.plugin import Array, Context
from layoutviz_padding.plan import Plan

_WORTHWHILE = 0.99  # more memory must buy at least 1%
_BUDGET = 0.1


class Search:
    def __init__(self, context: Context) -> None:
        self.context, self.line = context, context.target.caches[0].line
        self.best, self.first_cost = Plan(), context.cost()
        self.best_cost = self.first_cost

    def run(self, with_rows: Sequence[Array], with_successors: Sequence[Array]) -> Plan:
        # Arrays that conflict with each other may gain nothing until all of them are padded.
        self._try([Plan({array.name: self._row_pads(array)[-1] for array in with_rows})] * bool(with_rows))
        gaps = ({array.name: lines * self.line for array in with_successors} for lines in (1, 3, 8))
        self._try(replace(self.best, gaps=each) for each in gaps if with_successors)
        for array in with_rows:
            self._try(replace(self.best, pads={**self.best.pads, array.name: pads}) for pads in self._row_pads(array))
        return self.best

    def _row_pads(self, array: Array) -> list[tuple[int, ...]]:
        """None, less than a line, a few lines, and last one line."""
        layout = array.layout
        per_line = -(-self.line // layout.element_bytes)
        most = max(int(layout.stored[-1] * _BUDGET), per_line)
        sizes = dict.fromkeys(size for size in (0, 1, per_line // 2, 2 * per_line, 3 * per_line) if size != per_line)
        return [(0,) * (len(layout.extents) - 1) + (size,) for size in (*sizes, per_line) if size <= most]

    def _try(self, plans: Iterable[Plan]) -> None:
        for plan in plans:
            if plan != self.best:
                trial = self.context.fork()
                plan.carry_out(trial)
                cost = trial.cost()
                if cost <= self.best_cost * (1 if self._bytes(plan) < self._bytes(self.best) else _WORTHWHILE):
                    self.best, self.best_cost = plan, cost

    def _bytes(self, plan: Plan) -> int:
        grown = (
            replace(self.context.arrays[name].layout, pads=pads).bytes
            - replace(self.context.arrays[name].layout, pads=()).bytes
            for name, pads in plan.pads.items()
        )
        return sum(grown) + sum(plan.gaps.values())
