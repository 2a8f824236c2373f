"""Picks one formula for each use, by branch and bound."""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz_lsr.cost import Costs, held
from layoutviz_lsr.formulae import Formula, Use
from layoutviz_lsr.registers import Register


@dataclass(frozen=True)
class _Choice:
    formula: Formula
    cost: int
    named: int  # its registers, as a set of bits
    charges: tuple[tuple[int, int], ...]  # the bit and the cost of each register that it keeps live


def solve(uses: list[Use], costs: Costs) -> list[Formula]:
    """The first of equally cheap solutions wins."""
    bit: dict[Register, int] = {}

    def choice(use: Use, formula: Formula) -> _Choice:
        charges = {bit.setdefault(own, 1 << len(bit)): costs.of_register(own) for own in held(formula)}
        named = sum({bit[register] for register in formula.registers})
        return _Choice(formula, costs.of_formula(use, formula), named, tuple(charges.items()))

    choices = [[choice(use, formula) for formula in use.formulae] for use in uses]
    mentioned = [sum(bit[register] for register in use.registers) for use in uses]
    best: list[Formula] = []
    lowest: float = float("inf")

    def search(chosen: list[Formula], live: int, cost: int) -> None:
        nonlocal best, lowest
        if len(chosen) == len(uses):
            best, lowest = chosen, costs.rank(cost)
            return
        for each in _reusing(choices[len(chosen)], live & mentioned[len(chosen)]):
            total, now_live = cost + each.cost, live
            for register, charge in each.charges:
                if not live & register:
                    total, now_live = total + charge, now_live | register
            if costs.rank(total) < lowest:
                search([*chosen, each.formula], now_live, total)

    search([], 0, 0)
    return best


def _reusing(choices: list[_Choice], paid_for: int) -> list[_Choice]:
    """Those that reuse registers come first: a good solution found early cuts off more of the rest."""
    return sorted(choices, key=lambda each: (each.named & ~paid_for).bit_count()) if paid_for else choices
