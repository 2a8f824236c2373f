"""What must be tested before the new loops may run in place of the old."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod

from layoutviz.analysis.counted_loops import first_value
from layoutviz.analysis.nests.assumptions import ROOM
from layoutviz.analysis.nests.dependences import ByteSpan
from layoutviz.analysis.nests.footprints import NestAccess
from layoutviz.analysis.nests.refusal import Refusal, described
from layoutviz.analysis.nests.scanning import Range
from layoutviz.analysis.nests.space import IterationSpace, can_run_early
from layoutviz.analysis.nests.symbols import (
    Extreme,
    LoopIndex,
    NestParameter,
    as_condition,
    in_order,
    is_fixed,
    leaves,
    limits_of,
    rate,
)
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import Value
from layoutviz.transform.nests.band import Band

_LIMITS = [1 << bits for bits in (48, 40, 31, *range(30, 9, -1))]
Way = list[tuple[Value, bool]]  # the conditions of the branches on a path, each with the value that it must have


@dataclass(frozen=True)
class RuntimeChecks:
    """All that the new code does before it enters the new loops. If any test fails, the old loops run."""

    loads: dict[Instruction, Way]  # of parameters, to be made before the nest
    conditions: list[Polynomial]
    limits: list[Polynomial]  # they keep all arithmetic within 64 bits
    apart: list[tuple[ByteSpan, ByteSpan]]

    @property
    def are_needed(self) -> bool:
        return bool(self.loads or self.conditions or self.limits or self.apart)

    @property
    def tested(self) -> list[Value]:
        """The values on which the outcome depends."""
        spans = [span for pair in self.apart for span in pair]
        numbers = [*self.conditions, *self.limits, *(end for span in spans for end in (span.start, span.end))]
        symbols = [*(symbol for number in numbers for symbol in leaves(number)), *(span.base for span in spans)]
        return [*self.loads, *(symbol.value for symbol in symbols if isinstance(symbol, NestParameter))]

    def in_words(self) -> list[str]:
        """Returns the tests as phrases for a remark."""
        apart = [f"{first.base.name} and {second.base.name} do not overlap" for first, second in self.apart]
        limits = [f"the sizes are within 2^{limit.constant_term.bit_length() - 1}" for limit in self.limits[:1]]
        return list(dict.fromkeys([*apart, *map(as_condition, self.conditions), *limits]))


def checks_for(band: Band, accesses: Sequence[NestAccess], ranges: Sequence[Range]) -> RuntimeChecks:
    """Returns what must be tested for the band's accesses and its new loops, or raises a `Refusal`."""
    space, assumptions = band.space, band.space.assumptions
    loads = {load: _way_to(band, load) for load in space.hoisted_loads()}
    read = [access for access in band.accesses if access.instruction in loads]
    for load in read:
        _refuse_if_written(band, load)
    apart = band.conflicts.spans_to_compare([*accesses, *read])
    if not assumptions.allows(()):
        raise Refusal("the conditions under which they could be reordered contradict each other")
    computed = [end for pair in apart for span in pair for end in (span.start, span.end)]
    computed += [bound.limit * abs(loop.index.scale) for loop in ranges for bound in loop.lower + loop.upper]
    return RuntimeChecks(loads, *conditions_and_limits(space, computed, ranges), apart)


def conditions_and_limits(
    space: IterationSpace, computed: Sequence[Polynomial] = (), ranges: Sequence[Range] = ()
) -> tuple[list[Polynomial], list[Polynomial]]:
    """Returns the conditions that the rest do not imply, and limits that keep them and `computed` from overflowing."""
    assumptions = space.assumptions
    conditions = assumptions.conditions.copy()
    try:
        for condition in reversed(conditions):
            assumptions.conditions.remove(condition)
            if not assumptions.proves(condition):
                assumptions.conditions.append(condition)
        kept = [condition for condition in conditions if condition in assumptions.conditions]
        assumptions.conditions = []  # the conditions mean something only within the limits
        return kept, _limits(space, [*assumptions.measured, *kept, *computed], ranges)
    finally:
        assumptions.conditions = conditions


def _way_to(band: Band, load: Instruction) -> Way:
    """Returns the branches that the first iteration takes to the load. It is safe only where the old code made it."""
    space, edges = band.space, band.guards.copy()
    for loop in band.loops:
        if not space.counted(loop).tests_last:
            edges += [(loop.header, target) for target in loop.header.successors if target in loop.blocks]
    taken = [(source, target) for source, target in edges if space.flow.dominates(target, load.block)]
    taken.sort(key=lambda edge: space.flow.rank[edge[0]])
    way = [(source.terminator.operands[0], source.successors[0] is target) for source, target in taken]

    # Each condition must be computable before the nest, with the loops' phis at their first values.
    loop_at = {loop.header: loop for loop in band.loops}
    parts = [condition for condition, _ in way]
    for part in parts:
        if isinstance(part, Instruction) and not space.is_invariant(part):
            if part.opcode == "phi" and part.block in loop_at:
                parts.append(first_value(space.flow, part))
            elif can_run_early(part):
                parts += part.operands
            else:
                raise Refusal(
                    f"{described(load)} reads a bound or an array's address, and cannot move before the loops",
                    load,
                )
    return way


def _refuse_if_written(band: Band, load: NestAccess) -> None:
    """Raises a `Refusal` if the band may write what a load of a parameter reads.

    The load is made before anything is tested, so a store that comes before it must be known to miss it.
    """
    for store in band.accesses:
        comes_first = band.steps.index(store.step) < band.steps.index(load.step)
        if band.meet(load, store, 0) or (comes_first and band.conflicts.may_alias(load, store)):
            raise Refusal(f"{store} may change the bound or the address that {load} reads", store.instruction)


def _limits(space: IterationSpace, computed: list[Polynomial], ranges: Sequence[Range]) -> list[Polynomial]:
    """Returns constraints that keep the parameters within the widest limit under which nothing computed overflows."""
    used: set[Hashable] = set()
    tile_bounds = {loop.index: loop.lower + loop.upper for loop in ranges if loop.index.depth < 0}

    @cache
    def symbol_size(symbol: Hashable, limit: int) -> int:
        if isinstance(symbol, Extreme):
            return max(size(option, limit) for option in symbol.options)
        if isinstance(symbol, LoopIndex) and symbol in tile_bounds:
            return 2 + max(size(bound.limit, limit) // bound.times for bound in tile_bounds[symbol])
        if isinstance(symbol, LoopIndex):
            bounds = space.counted_or_none(space.flow.innermost_loop[symbol.header])
            if not bounds:
                return ROOM
            index = Polynomial.symbol(bounds.index)
            return 1 + max(size(end - index * rate(end, bounds.index), limit) for end in bounds.lower + bounds.upper)
        used.add(symbol)
        ends = limits_of(symbol) or (ROOM, ROOM)
        return min(max(map(abs, ends)), limit if isinstance(symbol, NestParameter) else ROOM)

    def size(polynomial: Polynomial, limit: int) -> int:
        """Returns a bound on its magnitude, where no parameter's exceeds `limit`."""
        return sum(
            abs(coefficient) * prod(symbol_size(symbol, limit) ** power for symbol, power in monomial)
            for monomial, coefficient in polynomial.terms.items()
        )

    limit = next((limit for limit in _LIMITS if all(size(number, limit) < ROOM for number in computed)), None)
    if limit is None:
        raise Refusal("their bounds or addresses might not fit in 64 bits")
    parameters = filter(is_fixed, map(Polynomial.symbol, in_order(used)))
    limits = (end for parameter in parameters for end in (parameter + limit, parameter * -1 + limit))
    return [end for end in limits if not space.assumptions.proves(end)]
