"""What must be tested before the new loops may run in place of the old."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod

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
    limits_of,
    rate,
)
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.values import Value
from layoutviz.transform.nests.band import Band

_LIMITS = [1 << bits for bits in (48, 40, 31, *range(30, 9, -1))]
Way = list[tuple[Value, bool]]  # conditions, each with the value that it must have


@dataclass(frozen=True)
class RuntimeChecks:
    loads: dict[Instruction, Way]  # of parameters, to be made before the nest
    conditions: list[Polynomial]
    limits: list[Polynomial]  # they keep all arithmetic within 64 bits
    apart: list[tuple[ByteSpan, ByteSpan]]

    @property
    def are_needed(self) -> bool:
        return bool(self.loads or self.conditions or self.limits or self.apart)

    def in_words(self) -> list[str]:
        apart = [f"{first.base.name} and {second.base.name} do not overlap" for first, second in self.apart]
        limits = [f"sizes are within 2^{own.constant_term.bit_length() - 1}" for own in self.limits[:1]]
        return list(dict.fromkeys([*apart, *map(as_condition, self.conditions), *limits]))


def checks_for(band: Band, accesses: Sequence[NestAccess], ranges: Iterable[Range]) -> RuntimeChecks:
    space, assumptions = band.space, band.space.assumptions
    loads = {load: _way_to(band, load) for load in space.hoisted_loads()}
    read = [own for own in band.accesses if own.instruction in loads]
    for load in read:
        _refuse_if_written(band, load)
    apart = band.conflicts.spans_to_compare([*accesses, *read])
    if not assumptions.allows(()):
        raise Refusal("the conditions under which it could be reordered contradict each other")
    ranges = list(ranges)
    computed = [end for pair in apart for span in pair for end in span[1:]]
    computed += [bound.limit * abs(each.index.scale) for each in ranges for bound in each.lower + each.upper]
    return RuntimeChecks(loads, *conditions_and_limits(space, computed, ranges), apart)


def conditions_and_limits(
    space: IterationSpace, computed: Sequence[Polynomial] = (), ranges: Sequence[Range] = ()
) -> tuple[list[Polynomial], list[Polynomial]]:
    """The conditions that the others do not imply, and the limits under which neither they nor `computed` overflow."""
    assumptions = space.assumptions
    conditions = assumptions.conditions.copy()
    try:
        for condition in reversed(conditions):
            assumptions.conditions.remove(condition)
            if not assumptions.proves(condition):
                assumptions.conditions.append(condition)
        kept = [condition for condition in conditions if condition in assumptions.conditions]
        assumptions.conditions = []  # the conditions mean something only within the limits
        return kept, _limits(space, [*assumptions.measured, *kept, *computed], list(ranges))
    finally:
        assumptions.conditions = conditions


def _way_to(band: Band, load: Instruction) -> Way:
    """The branches that the first iteration takes to reach it. A load is safe only where the old code made it."""
    space, headers = band.space, {loop.header for loop in band.loops}
    tops = [loop for loop in band.loops if not space.counted(loop).tests_last]
    edges = [*band.guards, *((top.header, own) for top in tops for own in top.header.successors if own in top.blocks)]
    taken = [edge for edge in edges if space.flow.dominates(edge[1], load.block)]
    taken.sort(key=lambda edge: space.flow.rank[edge[0]])
    way = [(source.terminator.operands[0], source.successors[0] is target) for source, target in taken]
    parts = [condition for condition, _ in way]
    for part in parts:
        if isinstance(part, Instruction) and not space.is_invariant(part):
            if part.opcode == "phi" and part.block in headers:
                parts += [
                    own
                    for own, source in zip(part.operands, part.targets, strict=True)
                    if _is_entry(band, part, source)
                ]
            elif can_run_early(part):
                parts += part.operands
            else:
                raise Refusal(f"{described(load)} reads a bound or a base, and cannot move out of the nest", load)
    return way


def _is_entry(band: Band, phi: Instruction, source: Block) -> bool:
    return source not in band.space.flow.innermost_loop[phi.block].blocks


def _refuse_if_written(band: Band, load: NestAccess) -> None:
    """It is made before anything is tested, so a store that comes before it must be known to miss it."""
    for store in band.accesses:
        comes_first = band.steps.index(store.step) < band.steps.index(load.step)
        if band.meet(load, store, 0) or (comes_first and not band.conflicts.is_distinct(load, store)):
            raise Refusal(f"{store} may change a bound or a base that {load} reads", store.instruction)


def _limits(space: IterationSpace, computed: list[Polynomial], ranges: list[Range]) -> list[Polynomial]:
    """The widest limit on the parameters under which nothing that is computed can overflow."""
    used: set[Hashable] = set()
    tiles = {each.index: each for each in ranges if each.index.depth < 0}

    @cache
    def symbol_size(symbol: Hashable, limit: int) -> int:
        if isinstance(symbol, Extreme):
            return max(size(option, limit) for option in symbol.options)
        if isinstance(symbol, LoopIndex) and symbol in tiles:
            return 1 + max(size(own.limit, limit) // own.times + 1 for own in tiles[symbol].lower + tiles[symbol].upper)
        if isinstance(symbol, LoopIndex):
            counted = space.counted_or_none(space.flow.innermost_loop[symbol.header])
            if not counted:
                return ROOM
            own = Polynomial.symbol(counted.index)
            return 1 + max(
                size(each - own * rate(each, counted.index), limit) for each in counted.lower + counted.upper
            )
        used.add(symbol)
        ends = limits_of(symbol) or (ROOM, ROOM)
        return min(max(map(abs, ends)), limit if isinstance(symbol, NestParameter) else ROOM)

    def size(polynomial: Polynomial, limit: int) -> int:
        return sum(
            abs(coefficient) * prod(symbol_size(symbol, limit) ** power for symbol, power in monomial)
            for monomial, coefficient in polynomial.terms.items()
        )

    limit = next((own for own in _LIMITS if all(size(each, own) < ROOM for each in computed)), None)
    if limit is None:
        raise Refusal("its bounds or addresses might not fit in 64 bits")
    parameters = [own for own in map(Polynomial.symbol, in_order(used)) if is_fixed(own)]
    return [end for own in parameters for end in (own + limit, own * -1 + limit) if not space.assumptions.proves(end)]


Checks = RuntimeChecks  # FORWARD
