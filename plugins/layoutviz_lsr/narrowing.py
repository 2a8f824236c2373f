"""Cuts the number of combinations down to what the solver can search."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from math import prod

from layoutviz.plugin import Polynomial, values
from layoutviz_lsr.cost import Costs, held
from layoutviz_lsr.formulae import Formula, Use, mentions
from layoutviz_lsr.registers import Register

MOST_COMBINATIONS = 65535
_MOST_TIES = 24


def combinations(uses: list[Use]) -> int:
    return prod(len(use.formulae) for use in uses)


def narrow(uses: list[Use], costs: Costs, limit: int = MOST_COMBINATIONS) -> list[str]:
    """Edits `uses`, and returns the names of the steps that had to run after the first."""
    _dedicated_registers(uses, costs)
    steps: dict[str, Callable[[], None]] = {
        "supersets": lambda: _supersets(uses),
        "collapsing unrolled code": lambda: _collapse_unrolled(uses),
        "refiltering": lambda: _dedicated_registers(uses, costs),
        "one for each scaled register": lambda: _same_scaled_register(uses, costs),
        "winner registers": lambda: _winner_registers(uses, costs, limit),
    }
    run = []
    for name, step in steps.items():
        if combinations(uses) >= limit:
            step()
            run.append(name)
    return run


def _keep_best(
    use: Use, key: Callable[[Formula], Hashable], rank: Callable[[Formula], tuple[int, ...]], why: str
) -> None:
    rivals: dict[Hashable, list[Formula]] = {}
    for formula in use.formulae:
        rivals.setdefault(key(formula), []).append(formula)
    use.keep((min(group, key=rank) if len(group) > 1 else group[0] for group in rivals.values()), why)


def _dedicated_registers(uses: list[Use], costs: Costs) -> None:
    """Formulae that share the same registers with other uses differ only in ways that can be judged alone."""
    shared = mentions(uses)

    def filter_(use: Use) -> None:
        shared.subtract(use.registers.keys())
        _keep_best(
            use,
            lambda formula: frozenset(register for register in formula.registers if shared[register]),
            lambda formula: (costs.alone(use, formula),),
            "a cheaper one shares as much",
        )
        shared.update(use.registers.keys())

    for use in uses:
        filter_(use)


def _supersets(uses: list[Use]) -> None:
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
                if not any(is_literal(own) and frozenset(formula.registers) - {own} in choices for own in formula.bases)
            ),
            "another needs no register for the constant",
        )


def _collapse_unrolled(uses: list[Use]) -> None:
    """A use that is another plus a constant becomes more fixups of that one."""
    for use in [use for use in uses if use.kind == "address"]:
        shifted = {replace(own, offset=0): own.offset for own in use.formulae if own.offset and own.scale in (0, 1)}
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


def _same_scaled_register(uses: list[Use], costs: Costs) -> None:
    shared = mentions(uses)

    def filter_(use: Use) -> None:
        _keep_best(
            use,
            lambda formula: (formula.scaled, formula.scale) if formula.scaled else formula,
            lambda formula: (sum(len(uses) + 1 - shared[own] for own in formula.bases), costs.alone(use, formula)),
            "another has the same scaled register",
        )

    for use in uses:
        filter_(use)


def _winner_registers(uses: list[Use], costs: Costs, limit: int) -> None:
    """Of the registers that most uses mention, the winner is the one that leaves them the cheapest formulae."""
    taken: set[Register] = set()
    own_cost = {(use, formula): costs.of_formula(use, formula) for use in uses for formula in use.formulae}

    def having(use: Use, register: Register) -> list[Formula]:
        return [formula for formula in use.formulae if register in formula.registers] or use.formulae

    def outlook(register: Register) -> int:
        live, total = {*taken, register}, costs.of_register(register)
        for use in uses:
            cost, formula = min(
                (
                    (own_cost[use, formula] + sum(map(costs.of_register, set(held(formula)) - live)), formula)
                    for formula in having(use, register)
                ),
                key=lambda choice: choice[0],
            )
            total += cost
            live.update(held(formula))
        return costs.rank(total)

    while combinations(uses) >= limit:
        open_ = {register: count for register, count in mentions(uses).items() if register not in taken}
        if not open_:
            return
        most = max(open_.values())
        taken.add(winner := min([own for own, count in open_.items() if count == most][:_MOST_TIES], key=outlook))
        for use in uses:
            use.keep(having(use, winner), "lacks a register that most uses share")
