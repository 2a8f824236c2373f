"""Which of a band's accesses can touch the same bytes, in which iterations, and which objects must lie apart."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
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
# By whether the source writes, and whether the sink does.
_KINDS: dict[tuple[bool, bool], Literal["flow", "anti", "output"]] = {
    (True, False): "flow",
    (False, True): "anti",
    (True, True): "output",
}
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
        """The distances, with directions where those are not known, such as `(1, >)`."""
        pairs = zip(self.directions, self.distances, strict=True)
        return f"({', '.join(direction if distance is None else str(distance) for direction, distance in pairs)})"

    @property
    def _course(self) -> str:
        distance = "" if None in self.distances else f", distance {self.vector}"
        return f"direction ({', '.join(self.directions)}) in ({', '.join(self.loops)}){distance}"

    def __str__(self) -> str:
        return f"the {self.kind} dependence from {self.source_text} to {self.sink_text}, with {self._course}"

    def why_not(self, change: str, unknown_access: str) -> str:
        """Says why a change that would reverse it is refused. `unknown_access` names an end that is not understood."""
        words = f"{change} could change the results, by running {self.sink_text} before {self.source_text}"
        if unknown_access:
            doubt = f"the address of {unknown_access} is not linear in the indices"
            return f"{words}. They are assumed to use the same bytes, because {doubt}"
        article = "a" if self.kind == "flow" else "an"
        return f"{words}, which may use the same bytes. That is {article} {self.kind} dependence, with {self._course}"


def _primed(polynomial: Polynomial) -> Polynomial:
    """Returns the polynomial as it is in the second of two iterations: each symbol that varies gets a twin."""
    twins: dict[Hashable, Polynomial] = {
        symbol: Polynomial.symbol((symbol, "'")) for symbol in polynomial.symbols if varies(symbol)
    }
    return polynomial.substitute(twins)


class Meeting:
    """The pairs of iterations in which two accesses of one base overlap, or in which two unknown ones may."""

    def __init__(self, first: NestAccess, second: NestAccess, assumptions: Assumptions) -> None:
        self.first, self.second = first, second
        self._system = with_definitions([*assumptions.facts, *assumptions.conditions])
        self._system += [*_context(first), *map(_primed, _context(second))]
        if first.base and second.base:
            for row, other in zip(first.rows, map(_primed, second.rows), strict=True):
                self._system += [row - other, other - row]
            gap = first.column - _primed(second.column)
            self._system += [gap + first.size - 1, _primed(second.size) - gap - 1]

    def _along(self, indices: Sequence[LoopIndex], vector: Sequence[Direction]) -> list[Polynomial]:
        """Returns the constraints for an overlap with those directions, which may cover only the outer loops."""
        return self._system + list(chain.from_iterable(map(_going, indices, vector)))

    def happens_within(self, indices: Sequence[LoopIndex]) -> bool:
        """Whether they can overlap in one and the same iteration of those loops."""
        return is_feasible(self._along(indices, ["=" for _ in indices]))

    def directions(self, indices: Sequence[LoopIndex]) -> list[tuple[Direction, ...]]:
        """Returns each possible direction vector from the first access to the second.

        Each loop in turn splits the cases that are left in three.
        """
        vectors: list[tuple[Direction, ...]] = [()] if is_feasible(self._system) else []
        for _ in indices:
            longer = [(*vector, direction) for vector in vectors for direction in _MIRRORED]
            vectors = [vector for vector in longer if is_feasible(self._along(indices, vector))]
        return vectors

    def dependence(self, indices: Sequence[LoopIndex], vector: tuple[Direction, ...]) -> Dependence:
        """Returns the dependence from the first access to the second, for a vector that does not run backwards."""
        system = self._along(indices, vector)
        source, sink = self.first, self.second
        return Dependence(
            source.instruction,
            sink.instruction,
            _KINDS[source.is_store, sink.is_store],
            tuple(index.name for index in indices),
            vector,
            tuple(_distance(system, index, direction) for index, direction in zip(indices, vector, strict=True)),
            str(source),
            str(sink),
        )


def runs_backwards(vector: Sequence[Direction]) -> bool:
    """Whether the vector leads to an earlier iteration, which its first direction other than `=` decides."""
    return next((direction for direction in vector if direction != "="), "") == ">"


def mirrored(vector: Sequence[Direction]) -> tuple[Direction, ...]:
    return tuple(_MIRRORED[direction] for direction in vector)


def _context(access: NestAccess) -> list[Polynomial]:
    """Returns the access's domain, and the definitions of the symbols in that and in its address."""
    parts = [*access.rows, access.column, access.size]
    return with_definitions([*parts, *access.domain])[len(parts) :]


def _gap(index: LoopIndex) -> Polynomial:
    """Returns how many iterations of that loop the second access comes after the first."""
    return _primed(Polynomial.symbol(index)) - Polynomial.symbol(index)


def _going(index: LoopIndex, direction: Direction) -> list[Polynomial]:
    """Returns the constraints that give the loop that direction."""
    gap = _gap(index)
    return [gap, gap * -1] if direction == "=" else [gap * (1 if direction == "<" else -1) - 1]


def _distance(system: list[Polynomial], index: LoopIndex, direction: Direction) -> int | None:
    """Returns the iterations between the two accesses in that loop, if that is always the same."""
    if direction == "=":
        return 0
    sign = 1 if direction == "<" else -1
    gap = _gap(index) * sign
    low, high = 1, _FARTHEST
    if is_feasible([*system, gap - high - 1]):
        return None
    while low < high:  # a binary search for the longest, which tries the usual answer of 1 first
        middle = low + 1 if low == 1 else (low + high + 1) // 2
        low, high = (middle, high) if is_feasible([*system, gap - middle]) else (low, middle - 1)
    return None if is_feasible([*system, gap * -1 + low - 1]) else low * sign


class ByteSpan(NamedTuple):
    """The bytes from `start` up to `end`, counted from a base, which hold all that a band touches of that object."""

    base: NestParameter
    start: Polynomial
    end: Polynomial


class Conflicts:
    """Locates a band's accesses, and tells which pairs may conflict.

    Accesses with different bases are taken not to, and `spans_to_compare` says what must be tested for that.
    """

    def __init__(self, space: IterationSpace, aliasing: Aliasing, steps: Sequence[BandStep]) -> None:
        self._space, self._aliasing = space, aliasing
        self._spans: dict[NestParameter, ByteSpan] = {}
        unlocated = [access for step in steps for access in footprints(space, step)]
        if len(unlocated) > _MOST_ACCESSES:
            raise Refusal(f"they have more than {_MOST_ACCESSES} accesses", unlocated[0].instruction)
        self.accesses = [
            located(space, access) if any(self.may_alias(access, other) for other in unlocated) else access
            for access in unlocated
        ]
        for base in dict.fromkeys(access.base for access in self.accesses if access.base and access.is_store):
            group = [access for access in self.accesses if access.base == base]
            split = dict(zip(group, delinearised(group, space.assumptions), strict=True))
            self.accesses = [split.get(access, access) for access in self.accesses]

    def may_alias(self, first: NestAccess, second: NestAccess) -> bool:
        """Whether they may be in the same object, and one of them writes.

        Scoped promises are of no use here: they may hold within one iteration only.
        """
        if not (first.is_store or second.is_store):
            return False
        types = (Promises(access.instruction.metadata.get("tbaa", "")) for access in (first, second))
        if promised_apart(self._aliasing.module, *types):
            return False
        return self._aliasing.may_overlap(first.pointer, None, second.pointer, None)

    def meeting(self, first: NestAccess, second: NestAccess) -> Meeting | None:
        """Returns where the two may conflict, or None if both only read, or their objects are known or tested to
        differ.
        """
        is_tested = first.base and second.base and first.base != second.base
        if is_tested or not self.may_alias(first, second):
            return None
        return Meeting(first, second, self._space.assumptions)

    def spans_to_compare(self, accesses: Sequence[NestAccess]) -> list[tuple[ByteSpan, ByteSpan]]:
        """Returns the pairs of spans that a run-time test must find to lie apart."""
        pairs: dict[frozenset[NestParameter], tuple[NestParameter, NestParameter]] = {}
        for first, second in combinations(accesses, 2):
            if first.base and second.base and first.base != second.base and self.may_alias(first, second):
                if first.pointer.type != second.pointer.type:
                    raise Refusal(f"{first} and {second} may overlap across address spaces", first.instruction)
                pairs.setdefault(frozenset((first.base, second.base)), (first.base, second.base))
        for base in (member for pair in pairs.values() for member in pair if member not in self._spans):
            self._spans[base] = self._span(base, accesses)
        return [(self._spans[first], self._spans[second]) for first, second in pairs.values()]

    def _span(self, base: NestParameter, accesses: Sequence[NestAccess]) -> ByteSpan:
        group, assumptions = [access for access in accesses if access.base == base], self._space.assumptions
        try:
            starts = [assumptions.lowest(access.offset, access.domain) for access in group]
            ends = [assumptions.highest(access.offset + access.size, access.domain) for access in group]
        except Unprovable:
            cause = f"{group[0]} may overlap another object, and has no range that a run-time test could compare"
            raise Refusal(cause, group[0].instruction) from None
        return ByteSpan(base, assumptions.extreme(starts, is_max=False), assumptions.extreme(ends, is_max=True))
