"""Values for a function's scalar arguments that are likely to show a wrong rewrite."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations, zip_longest

from layoutviz.ir import types as t
from layoutviz.ir.values import signed

Arguments = dict[int, int | float]  # by position
# Where numbers wrap round, the most telling first. Unsigned numbers of every width wrap at 0.
_BOUNDARIES = (1 << 31, 0, 1 << 8, 1 << 16, 1 << 7, 1 << 15, 1 << 32)


def other_arguments(
    given: Mapping[int, int | float], types: Mapping[int, t.Type], deciding: Collection[int]
) -> list[Arguments]:
    """Changes to `given`, the most telling first. The `deciding` arguments are behind some address or branch."""
    integers = {at: int(value) for at, value in given.items() if isinstance(types[at], t.IntType)}
    indices = {at: value for at, value in integers.items() if at in deciding}
    data = {at: value for at, value in given.items() if at not in indices}
    families = [_near(indices), _wrapping_pairs(indices), _large(indices), _together(indices), _data(data, types)]
    found: dict[tuple[tuple[int, int | float], ...], None] = {}
    for in_turn in zip_longest(*families, fillvalue={}):
        for changes in in_turn:
            fitted = {at: _fitted(value, types[at]) for at, value in sorted(changes.items())}
            found[tuple((at, value) for at, value in fitted.items() if value != _fitted(given[at], types[at]))] = None
    return [dict(changes) for changes in found if changes]


def _fitted(value: float, type_: t.Type) -> int | float:
    """IR does not say whether an integer is signed, so it is negative only if it is close below 0."""
    if not isinstance(type_, t.IntType):
        return value
    small = signed(int(value), type_.bits)
    return small if -(1 << type_.bits) // 4 < small < 0 else int(value) % (1 << type_.bits)


def _near(indices: Mapping[int, int]) -> Iterator[Arguments]:
    nearby = {at: (value - 1, value + 1, 1, 0, value // 2 + 1, 2 * value + 3, -1) for at, value in indices.items()}
    for values in zip(*nearby.values(), strict=True):
        for at, value in zip(nearby, values, strict=True):
            yield {at: value}


def _large(indices: Mapping[int, int]) -> Iterator[Arguments]:
    for boundary in _BOUNDARIES:
        for at, value in indices.items():
            yield {at: boundary + value}
            yield {at: boundary - 1}
            yield {at: boundary + 1}


def _wrapping_pairs(indices: Mapping[int, int]) -> Iterator[Arguments]:
    """Pairs that keep their difference or their sum, and so often stay in bounds, but wrap on the way to it."""
    for boundary in _BOUNDARIES:
        for (one, a), (other, b) in combinations(indices.items(), 2):
            shift = boundary - max(a, b)
            yield {one: a + shift, other: b + shift} if a != b else {one: boundary, other: boundary - 1}
            yield {one: a + boundary + 1, other: b - boundary - 1}


def _together(indices: Mapping[int, int]) -> Iterator[Arguments]:
    """Sizes often have to change together. Small ones also suit a kernel whose given run is long."""
    yield {at: min(value, 5 + at) for at, value in indices.items()}
    yield {at: min(value, 37) for at, value in indices.items()}
    for step in (-1, 1):
        yield {at: value + step for at, value in indices.items()}
    for size in (1, 2, 3, 257):
        yield dict.fromkeys(indices, size)
    for at in indices:
        yield dict.fromkeys(indices, 2) | {at: 300}


def _data(data: Mapping[int, int | float], types: Mapping[int, t.Type]) -> Iterator[Arguments]:
    integers = [at for at in data if isinstance(types[at], t.IntType)]
    yield {at: -value - 3 for at, value in data.items()}
    yield dict.fromkeys(data, 0)
    for boundary in (1 << 31, 1 << 8, 1 << 16):
        yield {at: boundary + 1 - at for at in integers}
