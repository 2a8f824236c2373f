"""Loop bounds that visit a domain's points in a given order, by Fourier-Motzkin projection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from layoutviz.analysis.nests.assumptions import Assumptions
from layoutviz.analysis.nests.inequalities import tightened
from layoutviz.analysis.nests.symbols import Domain, LoopIndex, rate
from layoutviz.analysis.polynomial import Polynomial


class Bound(NamedTuple):
    """Says that the index times `times` is at least, or at most, `limit`."""

    times: int
    limit: Polynomial


@dataclass(frozen=True)
class Range:
    """One of the new loops: its index runs from the greatest of `lower` to the least of `upper`."""

    index: LoopIndex
    lower: list[Bound]
    upper: list[Bound]


def scan(
    domain: Domain, order: Sequence[LoopIndex], tiles: Mapping[LoopIndex, int], assumptions: Assumptions
) -> list[Range]:
    """Returns the loops that visit the domain, the outermost first. Those over tiles come before those of `order`.

    Constraints that hold no index are for the caller to test.
    """
    constraints, tile_indices = list(domain), []
    for index in order:
        if size := tiles.get(index):
            tile_indices.append(LoopIndex(f"{index.name}_tile", index.header, index.depth - 1_000, size * index.scale))
            within = Polynomial.symbol(index) - Polynomial.symbol(tile_indices[-1]) * size
            constraints += [within, within * -1 + size - 1]

    # From the innermost loop outwards, each takes the constraints on its index and hands on their projection.
    bounds_of: dict[LoopIndex, list[Polynomial]] = {}
    for index in reversed([*tile_indices, *order]):
        constraints = needed_bounds(constraints, index, [], assumptions)
        bounds_of[index] = [constraint for constraint in constraints if rate(constraint, index)]
        constraints = projected(constraints, index)

    ranges, enforced = [], list[Polynomial]()
    for index, bounds in reversed(bounds_of.items()):
        loop = Range(index, [], [])
        for constraint in needed_bounds(bounds, index, enforced, assumptions):
            times = rate(constraint, index)
            rest = constraint - Polynomial.symbol(index) * times
            if times > 0:
                loop.lower.append(Bound(times, rest * -1))
            else:
                loop.upper.append(Bound(-times, rest))
            enforced.append(constraint)
        ranges.append(loop)
    return ranges


def conditions_for_any_point(
    domain: Domain, indices: Sequence[LoopIndex], assumptions: Assumptions
) -> list[Polynomial]:
    """Returns what the parameters must meet if the domain is not to be empty."""
    constraints = list(domain)
    for index in reversed(indices):
        constraints = projected(needed_bounds(constraints, index, [], assumptions), index)
    return constraints


def projected(constraints: list[Polynomial], index: LoopIndex) -> list[Polynomial]:
    """Eliminates `index`: each of its lower bounds must lie below each of its upper bounds."""
    return [constraint for constraint in constraints if not rate(constraint, index)] + [
        below * -rate(above, index) + above * rate(below, index)
        for below in constraints
        for above in constraints
        if rate(below, index) > 0 > rate(above, index)
    ]


def needed_bounds(
    constraints: list[Polynomial], index: LoopIndex, given: list[Polynomial], assumptions: Assumptions
) -> list[Polynomial]:
    """Drops the bounds on `index` that follow from `given` and the rest. One on each side always stays."""
    telling = (constraint for constraint in constraints if not constraint.is_constant or constraint.constant_term < 0)
    kept = list(dict.fromkeys(map(tightened, telling)))
    for constraint in sorted(kept, key=lambda constraint: -len(constraint.terms)):
        others = [other for other in kept if other is not constraint]
        shares_its_side = any(rate(other, index) * rate(constraint, index) > 0 for other in others)
        if shares_its_side and assumptions.proves(constraint, [*given, *others]):
            kept = others
    return kept
