"""Which of a band's accesses can meet at all, and which objects must be seen to lie apart at run time."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from layoutviz.analysis.alias_metadata import Promises, promised_apart
from layoutviz.analysis.aliasing import Aliasing
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.dependences import Meeting
from layoutviz.analysis.nests.footprints import Footprint, delinearised, footprints, located
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.nests.steps import Step
from layoutviz.analysis.nests.symbols import Parameter
from layoutviz.analysis.polynomial import Polynomial

_MOST_ACCESSES = 96


class Span(NamedTuple):
    """Bytes from a base: all that the band touches of it lie from `start` up to `end`."""

    base: Parameter
    start: Polynomial
    end: Polynomial


class Conflicts:
    def __init__(self, space: IterationSpace, aliasing: Aliasing, steps: Sequence[Step]) -> None:
        self._space, self._aliasing = space, aliasing
        self._spans: dict[Parameter, Span] = {}
        found = [access for step in steps for access in footprints(space, step)]
        if len(found) > _MOST_ACCESSES:
            raise Refusal(f"it has more than {_MOST_ACCESSES} accesses", found[0].instruction)
        self.accesses = [
            located(space, own) if any(self._may_alias(own, other) for other in found) else own for own in found
        ]
        for base in dict.fromkeys(own.base for own in self.accesses if own.base and own.is_store):
            group = [own for own in self.accesses if own.base == base]
            split = dict(zip(group, delinearised(group, space.assumptions), strict=True))
            self.accesses = [split.get(own, own) for own in self.accesses]

    def _may_alias(self, first: Footprint, second: Footprint) -> bool:
        """And one of them writes. Scoped promises are of no use here: they may hold within one iteration only."""
        if not (first.is_store or second.is_store):
            return False
        types = (Promises(own.instruction.metadata.get("tbaa", "")) for own in (first, second))
        if promised_apart(self._aliasing.module, *types):
            return False
        return self._aliasing.may_overlap(first.pointer, None, second.pointer, None)

    def meeting(self, first: Footprint, second: Footprint) -> Meeting | None:
        """None if both only read, or if they are in objects that are known or tested to lie apart."""
        is_tested = first.base and second.base and first.base != second.base
        if is_tested or not self._may_alias(first, second):
            return None
        return Meeting(first, second, self._space.assumptions)

    def is_distinct(self, first: Footprint, second: Footprint) -> bool:
        """Without any test."""
        return not self._may_alias(first, second)

    def spans_to_compare(self, accesses: Sequence[Footprint]) -> list[tuple[Span, Span]]:
        pairs: dict[frozenset[Parameter], tuple[Parameter, Parameter]] = {}
        for first, second in combinations(accesses, 2):
            if first.base and second.base and first.base != second.base and self._may_alias(first, second):
                if first.pointer.type != second.pointer.type:
                    raise Refusal(f"{first} and {second} may overlap across address spaces", first.instruction)
                pairs.setdefault(frozenset((first.base, second.base)), (first.base, second.base))
        for base in (own for pair in pairs.values() for own in pair if own not in self._spans):
            self._spans[base] = self._span(base, accesses)
        return [(self._spans[first], self._spans[second]) for first, second in pairs.values()]

    def _span(self, base: Parameter, accesses: Sequence[Footprint]) -> Span:
        group, assumptions = [own for own in accesses if own.base == base], self._space.assumptions
        try:
            starts = [assumptions.lowest(own.offset, own.domain) for own in group]
            ends = [assumptions.highest(own.offset + own.size, own.domain) for own in group]
        except Unprovable:
            cause = f"{group[0]} may overlap another object, and has no range that a run-time test could compare"
            raise Refusal(cause, group[0].instruction) from None
        return Span(base, assumptions.extreme(starts, is_max=False), assumptions.extreme(ends, is_max=True))
