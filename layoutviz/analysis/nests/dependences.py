"""Which pairs of iterations touch the same bytes, as direction and distance vectors."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from layoutviz.analysis.nests.assumptions import Assumptions
from layoutviz.analysis.nests.footprints import Footprint
from layoutviz.analysis.nests.inequalities import is_feasible
from layoutviz.analysis.nests.symbols import Index, varies, with_definitions
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Instruction

Direction = Literal["<", "=", ">"]
_MIRRORED: dict[Direction, Direction] = {"<": ">", "=": "=", ">": "<"}
_FARTHEST = 1 << 12  # a longer distance is given as a direction only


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

    def __init__(self, first: Footprint, second: Footprint, assumptions: Assumptions) -> None:
        self.first, self.second = first, second
        known = with_definitions([*assumptions.facts, *assumptions.conditions])
        self._system = known + _context(first) + [_primed(own) for own in _context(second)]
        if first.base and second.base:
            for row, other in zip(first.rows, map(_primed, second.rows), strict=True):
                self._system += [row - other, other - row]
            gap = first.column - _primed(second.column)
            self._system += [gap + first.size - 1, _primed(second.size) - gap - 1]

    def happens_within(self, indices: Sequence[Index]) -> bool:
        """In one and the same iteration of those loops."""
        return is_feasible(self._system + [own for index in indices for own in _going(index, "=")])

    def directions(self, indices: Sequence[Index]) -> Iterator[tuple[Direction, ...]]:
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

    def dependence(self, indices: Sequence[Index], vector: tuple[Direction, ...]) -> Dependence:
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


def _context(access: Footprint) -> list[Polynomial]:
    """Its domain, and the definitions of the symbols in that and in its address."""
    parts = [*access.rows, access.column, access.size]
    return with_definitions([*parts, *access.domain])[len(parts) :]


def _gap(index: Index) -> Polynomial:
    return _primed(Polynomial.symbol(index)) - Polynomial.symbol(index)


def _going(index: Index, direction: Direction) -> list[Polynomial]:
    gap = _gap(index)
    return [gap, gap * -1] if direction == "=" else [gap * (1 if direction == "<" else -1) - 1]


def _distance(system: list[Polynomial], index: Index, direction: Direction) -> int | None:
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
