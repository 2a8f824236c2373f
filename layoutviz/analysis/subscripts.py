"""Splits a byte offset into array subscripts (delinearisation)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from layoutviz.analysis.origins import derived_from
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.types import I8, Type, array_extents, lane_type
from layoutviz.ir.values import ConstantExpr, Value

Parameters = Mapping[Hashable, Polynomial]  # the symbols that keep one value throughout the run, with that value
_SHORTEST_LITERAL_ROW = 64  # bytes; a smaller constant stride is interleaving, as in `rgb[3*x]`


def concrete(polynomial: Polynomial, parameters: Parameters) -> int:
    """Returns the polynomial's value with this run's parameters, and with every other symbol at zero."""
    return polynomial.substitute(parameters).constant_term


def strides(offset: Polynomial, parameters: Parameters) -> list[Polynomial]:
    """Returns the factor of each symbol that varies, made positive."""
    factors = [factor for varying, factor in offset.split(lambda symbol: symbol not in parameters).items() if varying]
    return [factor * (1 if concrete(factor, parameters) > 0 else -1) for factor in factors]


def stepped_types(pointer: Value) -> list[Type]:
    """Returns the types that the `getelementptr`s that lead to `pointer` step over, bytes aside, the last first."""
    chain = {pointer: None}
    while (sources := derived_from(pointer)) and sources[0] not in chain:
        pointer = sources[0]
        chain[pointer] = None
    return [
        lane_type(step.element_type)
        for step in chain
        if isinstance(step, Instruction | ConstantExpr) and step.element_type and step.opcode != "alloca"
        if array_extents(step.element_type)[0] != I8
    ]


def choose_pitches(
    offsets: Sequence[Polynomial], parameters: Parameters, element_bytes: int, covered: int
) -> list[int]:
    """Returns the distances in bytes between rows, planes and so on, ascending, that the offsets agree on best.

    `covered` is the bytes that all the accesses touch in one go.
    """
    votes: Counter[int] = Counter()
    for offset in offsets:
        steps = sorted(strides(offset, parameters), key=lambda step: concrete(step, parameters))
        for step in steps:
            pitch = concrete(step, parameters)
            # The smallest stride is usually an unrolled or vectorised walk along one row.
            shortest = 2 * max(covered, _SHORTEST_LITERAL_ROW) if step is steps[0] else _SHORTEST_LITERAL_ROW
            if pitch > element_bytes and not pitch % element_bytes and (pitch >= shortest or not step.is_constant):
                votes[pitch] += len(offsets) + 1 if len(steps) > 1 else 1  # alone, a stride may be a diagonal's
    chosen: list[int] = []
    for pitch, count in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0])):
        supported = not chosen or count > len(offsets)
        if supported and all(max(pitch, other) % min(pitch, other) == 0 for other in chosen):
            chosen.append(pitch)
    chosen.sort()
    if chosen:
        chosen[0] = _before_unrolling(chosen[0], {concrete(offset, parameters) for offset in offsets}, element_bytes)
    return chosen


def _before_unrolling(pitch: int, starts: set[int], element_bytes: int) -> int:
    """Returns the pitch that the source had: four accesses a quarter of a stride apart are one walk, unrolled."""
    residues = {(start - min(starts)) % pitch for start in starts}
    for copies in (16, 8, 4, 2):
        step, rest = divmod(pitch, copies)
        is_row = not rest and not step % element_bytes and step >= 2 * _SHORTEST_LITERAL_ROW
        if is_row and len(residues) <= 3 * copies and residues.issuperset(range(0, pitch, step)):
            return step
    return pitch


def split_offset(offset: Polynomial, pitches: Sequence[Polynomial]) -> list[Polynomial]:
    """Returns one subscript for each of `pitches`, which come largest first, and then the bytes left over."""
    parts = []
    for pitch in pitches:
        subscript, offset = offset.divided_by(pitch)
        parts.append(subscript)
    return [*parts, offset]
