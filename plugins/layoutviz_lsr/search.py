"""Picks one formula for each use: it prices them, narrows the choice, and searches the rest by branch and bound."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from math import prod

from layoutviz.plugin import InstructionSet, Polynomial, values
from layoutviz_lsr.formulae import Formula, LoopUse, mentions
from layoutviz_lsr.induction import Register

_COMPONENTS = ("instructions", "registers", "recurrences", "multiplies", "base_adds", "scales", "immediates", "setup")
_FIELD_BITS = 24
_FIELD = (1 << _FIELD_BITS) - 1
_SYMBOL_BITS = 64

_MOST_COMBINATIONS = 65535
_MOST_TIES = 24


class Costs:
    """Prices formulae. Each register is charged once for the whole loop.

    A cost is one integer with a field for each component, the weightiest on top, so that sums compare in order.
    """

    def __init__(self, instruction_set: InstructionSet, registers: int) -> None:
        self.instruction_set, self._spare = instruction_set, registers - 1
        self.order: tuple[str, ...] = tuple(dict.fromkeys(instruction_set.cost_order))
        fields = [*self.order, *(name for name in _COMPONENTS if name not in self.order)]
        self._shift = {name: _FIELD_BITS * place for place, name in enumerate(reversed(fields))}
        self._unranked = _FIELD_BITS * (len(fields) - len(self.order))
        self.of_register = cache(self._of_register)

    def _packed(self, **parts: int) -> int:
        return sum(amount << self._shift[name] for name, amount in parts.items())

    def parts(self, cost: int) -> dict[str, int]:
        """Returns the components that count on this target, the weightiest first."""
        return {name: self._with_spills(cost) >> self._shift[name] & _FIELD for name in self.order}

    def _with_spills(self, cost: int) -> int:
        spills = (cost >> self._shift["registers"] & _FIELD) - self._spare
        return cost + (spills << self._shift["instructions"]) if spills > 0 else cost

    def rank(self, cost: int) -> int:
        """Returns a number by which to compare costs. Lower is better."""
        total = self._with_spills(cost)
        if self.instruction_set.base_adds_take_a_register and cost >> self._shift["base_adds"] & _FIELD:
            total += 1 << self._shift["registers"]
        return total >> self._unranked

    def _of_register(self, register: Register) -> int:
        terms = register.start.terms.items()
        leaves = sum(len(monomial) + (factor != 1 or not monomial) for monomial, factor in terms)
        multiplies = 0  # those of an invariant lie outside the loop
        if register.varies:
            multiplies = sum(len(monomial) + (factor != 1) - 1 for monomial, factor in terms)
        steps = 1 if register.step else 0
        return self._packed(
            instructions=steps + multiplies, registers=1, recurrences=steps, multiplies=multiplies, setup=leaves or 1
        )

    def of_formula(self, use: LoopUse, formula: Formula) -> int:
        """Returns the formula's cost without its registers."""
        address = formula.address
        scale_cost = use.folding_cost(address) if formula.scale else 0
        adds, immediates = len(formula.registers) - 1, 0
        if formula.bases and formula.scale and scale_cost is not None:  # the user adds base and scaled register
            adds -= 1
        if formula.unfolded:
            adds += 1
        for fixup_offset, count in Counter(fixup.offset for fixup in use.fixups).items():
            offset = formula.offset + fixup_offset
            immediates += count * (_SYMBOL_BITS if formula.symbol else _signed_bits(offset))
            if use.kind == "address" and offset and use.folding_cost(address, [fixup_offset]) is None:
                adds += count
        instructions = adds
        if use.kind == "zero test":
            is_bare = len(formula.registers) == 1 and not (formula.offset or formula.unfolded or formula.scale)
            instructions = 0 if is_bare or self.instruction_set.fused_branches else 1
        if scale_cost is None:
            scale_cost = 0 if formula.scale == 1 else 1
        return self._packed(instructions=instructions, base_adds=adds, scales=scale_cost, immediates=immediates)

    def total(self, choices: Iterable[tuple[LoopUse, Formula]]) -> int:
        chosen = list(choices)
        registers = {register for _, formula in chosen for register in formula.held}
        return sum(self.of_formula(*choice) for choice in chosen) + sum(map(self.of_register, registers))

    def alone(self, use: LoopUse, formula: Formula) -> int:
        """Returns the formula's rank if no other use shared its registers."""
        return self.rank(self.total([(use, formula)]))


def _signed_bits(number: int) -> int:
    return max(number, ~number).bit_length() + 1 if number else 0


def _has_too_many(uses: list[LoopUse]) -> bool:
    return prod(len(use.formulae) for use in uses) >= _MOST_COMBINATIONS


def narrow(uses: list[LoopUse], costs: Costs) -> list[str]:
    """Drops formulae until the solver can search what is left. Returns the steps that had to run after the first."""
    _dedicated_registers(uses, costs)
    steps: dict[str, Callable[[], None]] = {
        "supersets": lambda: _supersets(uses),
        "collapsing unrolled code": lambda: _collapse_unrolled(uses),
        "refiltering": lambda: _dedicated_registers(uses, costs),
        "one for each scaled register": lambda: _same_scaled_register(uses, costs),
        "winner registers": lambda: _winner_registers(uses, costs),
    }
    run = []
    for name, step in steps.items():
        if _has_too_many(uses):
            step()
            run.append(name)
    return run


def _keep_best(
    use: LoopUse,
    key: Callable[[Formula], Hashable],
    rank: Callable[[LoopUse, Formula], int | tuple[int, int]],
    why: str,
) -> None:
    """Keeps, of the formulae with one key, that of the lowest rank."""
    rivals: dict[Hashable, list[Formula]] = {}
    for formula in use.formulae:
        rivals.setdefault(key(formula), []).append(formula)
    use.keep((min(group, key=partial(rank, use)) if len(group) > 1 else group[0] for group in rivals.values()), why)


def _dedicated_registers(uses: list[LoopUse], costs: Costs) -> None:
    """Keeps the cheapest of the formulae that share the same registers with other uses: those can be judged alone."""
    shared = mentions(uses)

    def shared_registers(formula: Formula) -> frozenset[Register]:
        return frozenset(register for register in formula.registers if shared[register])

    for use in uses:
        shared.subtract(use.registers.keys())
        _keep_best(use, shared_registers, costs.alone, "a cheaper one shares as much")
        shared.update(use.registers.keys())


def _supersets(uses: list[LoopUse]) -> None:
    """Drops a formula that holds a constant or a global in a register, if another is the same without it."""

    def is_literal(register: Register) -> bool:
        base = register.base
        is_global = isinstance(base, values.GlobalRef) and register.start == Polynomial.symbol(base)
        return register.is_constant or (is_global and not register.step)

    for use in uses:
        choices = {frozenset(formula.registers) for formula in use.formulae}
        use.keep(
            (
                formula
                for formula in use.formulae
                if not any(
                    is_literal(base) and frozenset(formula.registers) - {base} in choices for base in formula.bases
                )
            ),
            "another needs no register for the constant",
        )


def _collapse_unrolled(uses: list[LoopUse]) -> None:
    """Turns a use that is another plus a constant into more fixups of that one."""
    for use in [use for use in uses if use.kind == "address"]:
        shifted = {
            replace(formula, offset=0): formula.offset
            for formula in use.formulae
            if formula.offset and formula.scale in (0, 1)
        }
        for other in uses:
            if other is use or (other.kind, other.bits, other.accesses) != (use.kind, use.bits, use.accesses):
                continue
            offset = next((shifted[formula] for formula in other.formulae if formula in shifted), None)
            moved = [replace(fixup, offset=fixup.offset + offset) for fixup in use.fixups] if offset else []
            joined = replace(other, fixups=[*other.fixups, *moved])
            if moved and (legal := list(filter(joined.is_legal, other.formulae))):
                other.fixups = joined.fixups
                other.keep(legal, "illegal once unrolled accesses joined")
                uses.remove(use)
                break


def _same_scaled_register(uses: list[LoopUse], costs: Costs) -> None:
    """Keeps, of the formulae with one scaled register, that whose bases are shared the most."""
    shared = mentions(uses)

    def scaled(formula: Formula) -> Hashable:
        return (formula.scaled, formula.scale) if formula.scaled else formula

    def rank(use: LoopUse, formula: Formula) -> tuple[int, int]:
        return sum(len(uses) + 1 - shared[base] for base in formula.bases), costs.alone(use, formula)

    for use in uses:
        _keep_best(use, scaled, rank, "another has the same scaled register")


def _winner_registers(uses: list[LoopUse], costs: Costs) -> None:
    """Commits to one register after another: of those that most uses mention, the one that leaves them cheapest."""
    taken: set[Register] = set()
    formula_costs = {(use, formula): costs.of_formula(use, formula) for use in uses for formula in use.formulae}

    def having(use: LoopUse, register: Register) -> list[Formula]:
        return [formula for formula in use.formulae if register in formula.registers] or use.formulae

    def greedy_rank(register: Register) -> int:
        live, total = {*taken, register}, costs.of_register(register)
        for use in uses:
            added = [
                (formula_costs[use, formula] + sum(map(costs.of_register, set(formula.held) - live)), formula)
                for formula in having(use, register)
            ]
            cost, cheapest = min(added, key=lambda choice: choice[0])
            total += cost
            live.update(cheapest.held)
        return costs.rank(total)

    while _has_too_many(uses):
        counts = {register: count for register, count in mentions(uses).items() if register not in taken}
        if not counts:
            return
        most = max(counts.values())
        winner = min([register for register, count in counts.items() if count == most][:_MOST_TIES], key=greedy_rank)
        taken.add(winner)
        for use in uses:
            use.keep(having(use, winner), "lacks a register that most uses share")


@dataclass(frozen=True)
class _Choice:
    """A formula as the solver sees it. Each register is one bit of an integer."""

    formula: Formula
    cost: int
    named: int  # its registers, as a set of bits
    charges: tuple[tuple[int, int], ...]  # the bit and the cost of each register that it keeps live


def solve(uses: list[LoopUse], costs: Costs) -> list[Formula]:
    """Returns the cheapest formula for each use. The first of equally cheap solutions wins."""
    bit: dict[Register, int] = {}

    def as_choice(use: LoopUse, formula: Formula) -> _Choice:
        charges = {bit.setdefault(register, 1 << len(bit)): costs.of_register(register) for register in formula.held}
        named = sum({bit[register] for register in formula.registers})
        return _Choice(formula, costs.of_formula(use, formula), named, tuple(charges.items()))

    choices = [[as_choice(use, formula) for formula in use.formulae] for use in uses]
    mentioned = [sum(bit[register] for register in use.registers) for use in uses]
    best: list[Formula] = []
    lowest: float = float("inf")

    def search(chosen: list[Formula], live: int, cost: int) -> None:
        nonlocal best, lowest
        if len(chosen) == len(uses):
            best, lowest = chosen, costs.rank(cost)
            return
        for choice in _reusing(choices[len(chosen)], live & mentioned[len(chosen)]):
            total, now_live = cost + choice.cost, live
            for register, charge in choice.charges:
                if not live & register:
                    total, now_live = total + charge, now_live | register
            if costs.rank(total) < lowest:
                search([*chosen, choice.formula], now_live, total)

    search([], 0, 0)
    return best


def _reusing(choices: list[_Choice], paid_for: int) -> list[_Choice]:
    """Puts the choices that reuse registers first: a good solution found early cuts off more of the rest."""
    return sorted(choices, key=lambda choice: (choice.named & ~paid_for).bit_count()) if paid_for else choices
