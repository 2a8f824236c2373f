"""Whether linear constraints have an integer solution.

This is Pugh's Omega test: equalities are solved exactly, which includes the GCD test, and inequalities go through
Fourier-Motzkin elimination made exact for integers. A "no" is a proof. A problem that grows too large gets a "yes".
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import gcd

from layoutviz.analysis.polynomial import ONE, Polynomial

Row = tuple[int, ...]  # coefficients, and then the constant
_MOST_ROWS, _MOST_SLICES = 600, 64


def is_feasible(at_least_zero: Iterable[Polynomial]) -> bool:
    """Whether integers exist that meet all the constraints. Each product of symbols counts as a variable of its own."""
    constraints = list(at_least_zero)
    columns = dict.fromkeys(monomial for constraint in constraints for monomial in constraint.terms if monomial)
    columns[ONE] = None
    return _solve(tuple(tuple(constraint.terms.get(column, 0) for column in columns) for constraint in constraints))


def tightened(constraint: Polynomial) -> Polynomial:
    """Returns a constraint that the same integers meet, with the smallest coefficients."""
    factor = gcd(*(coefficient for monomial, coefficient in constraint.terms.items() if monomial)) or 1
    return Polynomial((monomial, coefficient // factor) for monomial, coefficient in constraint.terms.items())


@lru_cache(maxsize=4096)
def _solve(given: tuple[Row, ...]) -> bool:
    """Eliminates one variable after another, until a row contradicts itself or none is left."""
    rows = list(given)
    while len(rows) <= _MOST_ROWS:
        tightest: dict[Row, int] = {}  # of rows with the same coefficients, the least constant
        for row in rows:
            if factor := gcd(*row[:-1]):
                key = row[:-1] if factor == 1 else tuple(coefficient // factor for coefficient in row[:-1])
                tightest[key] = min(row[-1] // factor, tightest.get(key, row[-1] // factor))
            elif row[-1] < 0:
                return False
        if not tightest:
            break
        equality = None
        for key, constant in tightest.items():
            if (opposite := tightest.get(tuple(-coefficient for coefficient in key))) is not None:
                if constant + opposite < 0:
                    return False
                if constant + opposite == 0 and not equality:
                    equality = (*key, constant)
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
    """Eliminates a variable by means of an equality.

    Euclid's algorithm on the columns first gives the equality a coefficient of one.
    """
    while True:
        column = min((n for n, entry in enumerate(equality[:-1]) if entry), key=lambda n: abs(equality[n]))
        pivot = equality[column]
        if abs(pivot) == 1:
            return [tuple(a - row[column] * pivot * b for a, b in zip(row, equality, strict=True)) for row in rows]
        times = [0 if n == column else entry // pivot for n, entry in enumerate(equality)]
        equality, *rows = (
            tuple(entry - by * row[column] for entry, by in zip(row, times, strict=True)) for row in (equality, *rows)
        )


def _choices(rows: list[Row]) -> Iterator[tuple[bool, int, int]]:
    """Yields, for each variable, whether eliminating it could add solutions, how many rows it adds, and its column."""
    for number, coefficients in enumerate(list(zip(*rows, strict=True))[:-1]):
        lower, upper = [entry for entry in coefficients if entry > 0], [-entry for entry in coefficients if entry < 0]
        if lower or upper:
            is_inexact = max(lower, default=1) > 1 and max(upper, default=1) > 1
            yield is_inexact, len(lower) * len(upper) - len(lower) - len(upper), number


def _shadow(rows: list[Row], column: int, *, dark: bool = False) -> tuple[Row, ...]:
    """Returns the rows under which a real number fits between that variable's bounds; if `dark`, surely an integer."""
    shadow = [row for row in rows if not row[column]]
    for below in (row for row in rows if row[column] > 0):
        for above in (row for row in rows if row[column] < 0):
            up, down = below[column], -above[column]
            *rest, constant = (a * down + b * up for a, b in zip(below, above, strict=True))
            shadow.append((*rest, constant - (up - 1) * (down - 1) if dark else constant))
    return tuple(shadow)


def _edge(rows: list[Row], column: int) -> bool:
    """Whether there is a solution outside the dark shadow. Any such lies close to one of the lower bounds."""
    steepest = -min(row[column] for row in rows)
    near = [(row, (steepest * row[column] - steepest - row[column]) // steepest + 1) for row in rows if row[column] > 1]
    if sum(count for _, count in near) > _MOST_SLICES:
        return True
    slices = ((*row[:-1], row[-1] - distance) for row, count in near for distance in range(count))
    return any(_solve(tuple(_substituted(rows, equality))) for equality in slices)
