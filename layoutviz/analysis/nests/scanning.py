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
    """The index times `times` is at least, or at most, `limit`."""

    times: int
    limit: Polynomial


@dataclass(frozen=True)
class Range:
    index: LoopIndex
    lower: list[Bound]
    upper: list[Bound]


def scan(
    domain: Domain, order: Sequence[LoopIndex], tiles: Mapping[LoopIndex, int], assumptions: Assumptions
) -> list[Range]:
    """The loops over tiles come first. Constraints with no index are for the caller to test."""
    constraints, outer = list(domain), []
    for index in (own for own in order if own in tiles):
        size = tiles[index]
        outer.append(LoopIndex(f"{index.name}_tile", index.header, index.depth - 1_000, size * index.scale))
        within = Polynomial.symbol(index) - Polynomial.symbol(outer[-1]) * size
        constraints += [within, within * -1 + size - 1]
    levels: list[tuple[LoopIndex, list[Polynomial]]] = []
    for index in reversed([*outer, *order]):
        constraints = _needed(constraints, index, [], assumptions)
        own = [each for each in constraints if rate(each, index)]
        levels.insert(0, (index, own))
        constraints = _without(constraints, index)
    found, known = [], list[Polynomial]()
    for index, own in levels:
        known += (own := _needed(own, index, known, assumptions))
        bounds = [(rate(each, index), each - Polynomial.symbol(index) * rate(each, index)) for each in own]
        lower = [Bound(times, rest * -1) for times, rest in bounds if times > 0]
        found.append(Range(index, lower, [Bound(-times, rest) for times, rest in bounds if times < 0]))
    return found


def conditions_for_any_point(
    domain: Domain, indices: Sequence[LoopIndex], assumptions: Assumptions
) -> list[Polynomial]:
    """What the parameters must meet if the domain is not to be empty."""
    constraints = list(domain)
    for index in reversed(indices):
        constraints = _without(_needed(constraints, index, [], assumptions), index)
    return constraints


def _without(constraints: list[Polynomial], index: LoopIndex) -> list[Polynomial]:
    """Eliminates `index`: each of its lower bounds must lie below each of its upper bounds."""
    return [each for each in constraints if not rate(each, index)] + [
        below * -rate(above, index) + above * rate(below, index)
        for below in constraints
        for above in constraints
        if rate(below, index) > 0 > rate(above, index)
    ]


def _needed(
    constraints: list[Polynomial], index: LoopIndex, known: list[Polynomial], assumptions: Assumptions
) -> list[Polynomial]:
    """Without the bounds on `index` that follow from the rest. One on each side always stays."""
    kept = list(
        dict.fromkeys(tightened(each) for each in constraints if not each.is_constant or each.constant_term < 0)
    )
    for each in sorted(kept, key=lambda own: -len(own.terms)):
        others = [own for own in kept if own is not each]
        is_spare = any(rate(own, index) * rate(each, index) > 0 for own in others)
        if is_spare and assumptions.proves(each, [*known, *others]):
            kept = others
    return kept
