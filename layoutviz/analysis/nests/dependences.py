"""Which pairs of iterations touch the same bytes, as direction and distance vectors."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

from layoutviz.analysis.aliasing import Aliasing, Promises, promised_apart
from layoutviz.analysis.nests.assumptions import Assumptions, Unprovable
from layoutviz.analysis.nests.footprints import NestAccess, delinearised, footprints, located
from layoutviz.analysis.nests.inequalities import is_feasible
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.nests.steps import BandStep
from layoutviz.analysis.nests.symbols import LoopIndex, NestParameter, varies, with_definitions
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Instruction

Direction = Literal["<", "=", ">"]
_MIRRORED: dict[Direction, Direction] = {"<": ">", "=": "=", ">": "<"}
_FARTHEST = 1 << 12  # a longer distance is given as a direction only
_MOST_ACCESSES = 96


@dataclass(frozen=True)
class Dependence:
    """`source` may touch some bytes before `sink` does, and one of the two writes them.

    There is a direction for each loop round both, the outermost first: `<` where the sink's iteration is the later one.
    A distance is the number of iterations between the two, where that is always the same.
    """

    source: Instruction
    sink: Instruction
    kind: Literal["flow", "anti", "output"]
    loops: tuple[str, ...]
    directions: tuple[Direction, ...]
    distances: tuple[int | None, ...]
    source_text: str
    sink_text: str

    @property
    def vector(self) -> str:
        """Such as `(1, >)`."""
        pairs = zip(self.directions, self.distances, strict=True)
        return f"({', '.join(direction if distance is None else str(distance) for direction, distance in pairs)})"

    def __str__(self) -> str:
        directions = f"({', '.join(self.directions)}) in ({', '.join(self.loops)})"
        distance = f", distance {self.vector}" * (None not in self.distances)
        ends = f"from {self.source_text} to {self.sink_text}"
        return f"the {self.kind} dependence {ends}, with direction {directions}{distance}"


def _primed(polynomial: Polynomial) -> Polynomial:
    """The same in the other iteration."""
    twins: dict[Hashable, Polynomial] = {
        own: Polynomial.symbol((own, "'")) for own in polynomial.symbols if varies(own)
    }
    return polynomial.substitute(twins)


class Meeting:
    """The pairs of iterations in which two accesses of one base overlap, or in which two unknown ones may."""

    def __init__(self, first: NestAccess, second: NestAccess, assumptions: Assumptions) -> None:
        self.first, self.second = first, second
        known = with_definitions([*assumptions.facts, *assumptions.conditions])
        self._system = known + _context(first) + [_primed(own) for own in _context(second)]
        if first.base and second.base:
            for row, other in zip(first.rows, map(_primed, second.rows), strict=True):
                self._system += [row - other, other - row]
            gap = first.column - _primed(second.column)
            self._system += [gap + first.size - 1, _primed(second.size) - gap - 1]

    def happens_within(self, indices: Sequence[LoopIndex]) -> bool:
        """In one and the same iteration of those loops."""
        return is_feasible(self._system + [own for index in indices for own in _going(index, "=")])

    def directions(self, indices: Sequence[LoopIndex]) -> Iterator[tuple[Direction, ...]]:
        """From the first access to the second. Each loop in turn splits the cases that are left in three."""
        pending: list[tuple[tuple[Direction, ...], list[Polynomial]]] = [((), self._system)]
        while pending:
            vector, system = pending.pop(0)
            if not is_feasible(system):
                continue
            if len(vector) == len(indices):
                yield vector
            else:
                pending += [((*vector, own), system + _going(indices[len(vector)], own)) for own in _MIRRORED]

    def dependence(self, indices: Sequence[LoopIndex], vector: tuple[Direction, ...]) -> Dependence:
        """It runs from the second access to the first where the vector says that that one comes earlier."""
        system = self._system + [own for pair in zip(indices, vector, strict=True) for own in _going(*pair)]
        distances = [_distance(system, index, own) for index, own in zip(indices, vector, strict=True)]
        source, sink = self.first, self.second
        if runs_backwards(vector):
            source, sink, vector = sink, source, mirrored(vector)
            distances = [own and -own for own in distances]
        return Dependence(
            source.instruction,
            sink.instruction,
            "anti" if not source.is_store else "output" if sink.is_store else "flow",
            tuple(index.name for index in indices),
            vector,
            tuple(distances),
            str(source),
            str(sink),
        )


def runs_backwards(vector: Sequence[Direction]) -> bool:
    return next((own for own in vector if own != "="), "") == ">"


def mirrored(vector: Sequence[Direction]) -> tuple[Direction, ...]:
    return tuple(_MIRRORED[own] for own in vector)


def _context(access: NestAccess) -> list[Polynomial]:
    """Its domain, and the definitions of the symbols in that and in its address."""
    parts = [*access.rows, access.column, access.size]
    return with_definitions([*parts, *access.domain])[len(parts) :]


def _gap(index: LoopIndex) -> Polynomial:
    return _primed(Polynomial.symbol(index)) - Polynomial.symbol(index)


def _going(index: LoopIndex, direction: Direction) -> list[Polynomial]:
    gap = _gap(index)
    return [gap, gap * -1] if direction == "=" else [gap * (1 if direction == "<" else -1) - 1]


def _distance(system: list[Polynomial], index: LoopIndex, direction: Direction) -> int | None:
    if direction == "=":
        return 0
    sign = 1 if direction == "<" else -1
    gap, low, high = _gap(index) * sign, 1, _FARTHEST
    if is_feasible([*system, gap - high - 1]):
        return None
    while low < high:  # finds the longest
        middle = low + 1 if low == 1 else (low + high + 1) // 2
        low, high = (middle, high) if is_feasible([*system, gap - middle]) else (low, middle - 1)
    return None if is_feasible([*system, gap * -1 + low - 1]) else low * sign


class ByteSpan(NamedTuple):
    """Bytes from a base: all that the band touches of it lie from `start` up to `end`."""

    base: NestParameter
    start: Polynomial
    end: Polynomial


class Conflicts:
    def __init__(self, space: IterationSpace, aliasing: Aliasing, steps: Sequence[BandStep]) -> None:
        self._space, self._aliasing = space, aliasing
        self._spans: dict[NestParameter, ByteSpan] = {}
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

    def _may_alias(self, first: NestAccess, second: NestAccess) -> bool:
        """And one of them writes. Scoped promises are of no use here: they may hold within one iteration only."""
        if not (first.is_store or second.is_store):
            return False
        types = (Promises(own.instruction.metadata.get("tbaa", "")) for own in (first, second))
        if promised_apart(self._aliasing.module, *types):
            return False
        return self._aliasing.may_overlap(first.pointer, None, second.pointer, None)

    def meeting(self, first: NestAccess, second: NestAccess) -> Meeting | None:
        """None if both only read, or if they are in objects that are known or tested to lie apart."""
        is_tested = first.base and second.base and first.base != second.base
        if is_tested or not self._may_alias(first, second):
            return None
        return Meeting(first, second, self._space.assumptions)

    def is_distinct(self, first: NestAccess, second: NestAccess) -> bool:
        """Without any test."""
        return not self._may_alias(first, second)

    def spans_to_compare(self, accesses: Sequence[NestAccess]) -> list[tuple[ByteSpan, ByteSpan]]:
        pairs: dict[frozenset[NestParameter], tuple[NestParameter, NestParameter]] = {}
        for first, second in combinations(accesses, 2):
            if first.base and second.base and first.base != second.base and self._may_alias(first, second):
                if first.pointer.type != second.pointer.type:
                    raise Refusal(f"{first} and {second} may overlap across address spaces", first.instruction)
                pairs.setdefault(frozenset((first.base, second.base)), (first.base, second.base))
        for base in (own for pair in pairs.values() for own in pair if own not in self._spans):
            self._spans[base] = self._span(base, accesses)
        return [(self._spans[first], self._spans[second]) for first, second in pairs.values()]

    def _span(self, base: NestParameter, accesses: Sequence[NestAccess]) -> ByteSpan:
        group, assumptions = [own for own in accesses if own.base == base], self._space.assumptions
        try:
            starts = [assumptions.lowest(own.offset, own.domain) for own in group]
            ends = [assumptions.highest(own.offset + own.size, own.domain) for own in group]
        except Unprovable:
            cause = f"{group[0]} may overlap another object, and has no range that a run-time test could compare"
            raise Refusal(cause, group[0].instruction) from None
        return ByteSpan(base, assumptions.extreme(starts, is_max=False), assumptions.extreme(ends, is_max=True))
