"""Whether linear constraints have an integer solution.

This is Pugh's Omega test: equalities are solved exactly, which includes the GCD test, and inequalities go through
Fourier-Motzkin elimination made exact for integers. A "no" is a proof. A problem that grows too large gets a "yes".
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import gcd

from layoutviz.analysis.polynomial import Monomial, Polynomial

Row = tuple[int, ...]  # coefficients, and then the constant
_MOST_ROWS, _MOST_SLICES = 600, 64


def is_feasible(at_least_zero: Iterable[Polynomial]) -> bool:
    """Each product of symbols counts as a variable of its own."""
    polynomials = list(at_least_zero)
    columns: dict[Monomial, None] = {monomial: None for each in polynomials for monomial in each.terms if monomial}
    return _solve(tuple((*(each.terms.get(own, 0) for own in columns), each.constant_term) for each in polynomials))


def tightened(constraint: Polynomial) -> Polynomial:
    """The same integer points, with the smallest coefficients."""
    factor = gcd(*(coefficient for monomial, coefficient in constraint.terms.items() if monomial)) or 1
    return Polynomial((monomial, coefficient // factor) for monomial, coefficient in constraint.terms.items())


@lru_cache(maxsize=4096)
def _solve(given: tuple[Row, ...]) -> bool:
    rows = list(given)
    while len(rows) <= _MOST_ROWS:
        tightest: dict[Row, int] = {}
        for row in rows:
            if factor := gcd(*row[:-1]):
                key = row[:-1] if factor == 1 else tuple(own // factor for own in row[:-1])
                tightest[key] = min(row[-1] // factor, tightest.get(key, row[-1] // factor))
            elif row[-1] < 0:
                return False
        if not tightest:
            break
        equality = None
        for key, constant in tightest.items():
            if (opposite := tightest.get(tuple(-own for own in key))) is not None:
                if constant + opposite < 0:
                    return False
                equality = equality or ((*key, constant) if constant + opposite == 0 else None)
        rows = [(*key, constant) for key, constant in tightest.items()]
        if equality:
            rows = _substituted(rows, equality)
            continue
        is_inexact, _, column = min(_choices(rows))
        if is_inexact:
            return _solve(_shadow(rows, column)) and (_solve(_shadow(rows, column, dark=True)) or _edge(rows, column))
        rows = list(_shadow(rows, column))
    return True


def _substituted(rows: list[Row], equality: Row) -> list[Row]:
    """Euclid's algorithm on the columns gives the equality a coefficient of one, and then that variable goes."""
    while True:
        column = min((n for n, own in enumerate(equality[:-1]) if own), key=lambda n: abs(equality[n]))
        pivot = equality[column]
        if abs(pivot) == 1:
            return [tuple(a - row[column] * pivot * b for a, b in zip(row, equality, strict=True)) for row in rows]
        times = [0 if n == column else own // pivot for n, own in enumerate(equality)]
        equality, *rows = (
            tuple(own - by * row[column] for own, by in zip(row, times, strict=True)) for row in (equality, *rows)
        )


def _choices(rows: list[Row]) -> Iterator[tuple[bool, int, int]]:
    """For each variable: whether its elimination could add solutions, the rows that it adds, and its column."""
    for number, coefficients in enumerate(list(zip(*rows, strict=True))[:-1]):
        lower, upper = [own for own in coefficients if own > 0], [-own for own in coefficients if own < 0]
        if lower or upper:
            is_inexact = max(lower, default=1) > 1 and max(upper, default=1) > 1
            yield is_inexact, len(lower) * len(upper) - len(lower) - len(upper), number


def _shadow(rows: list[Row], column: int, *, dark: bool = False) -> tuple[Row, ...]:
    """Where that variable's bounds leave room for a real number, or if `dark` surely for an integer."""
    found = [row for row in rows if not row[column]]
    for below in (row for row in rows if row[column] > 0):
        for above in (row for row in rows if row[column] < 0):
            up, down = below[column], -above[column]
            *rest, constant = (a * down + b * up for a, b in zip(below, above, strict=True))
            found.append((*rest, constant - dark * (up - 1) * (down - 1)))
    return tuple(found)


def _edge(rows: list[Row], column: int) -> bool:
    """A solution outside the dark shadow lies close to one of the lower bounds."""
    steepest = -min(row[column] for row in rows)
    near = [(row, (steepest * row[column] - steepest - row[column]) // steepest + 1) for row in rows if row[column] > 1]
    if sum(count for _, count in near) > _MOST_SLICES:
        return True
    slices = ((*row[:-1], row[-1] - distance) for row, count in near for distance in range(count))
    return any(_solve(tuple(_substituted(rows, equality))) for equality in slices)
