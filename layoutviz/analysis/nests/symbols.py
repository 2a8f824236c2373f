"""The symbols of a nest's polynomials, and helpers that inspect and print those polynomials.

A constraint is a polynomial that must be at least zero: `i < n` is `n - i - 1`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from layoutviz.analysis.polynomial import Polynomial, linear_symbol
from layoutviz.ir.instructions import Block
from layoutviz.ir.types import IntType
from layoutviz.ir.values import Value

Domain = tuple[Polynomial, ...]  # the constraints that hold wherever some code runs


@dataclass(frozen=True, eq=False)
class LoopIndex:
    """A number that rises by one in each iteration of the loop at `header`. The loop's variable is `scale` times it."""

    name: str
    header: Block
    depth: int  # it orders the indices, the outermost first; a loop over tiles has a negative one
    scale: int = 1


@dataclass(frozen=True)
class NestParameter:
    """A pointer, or an integer read with its sign, that stays the same throughout the nest."""

    value: Value
    name: str = field(compare=False)
    serial: int = field(compare=False)  # it orders the parameters, as they were met

    @cached_property
    def definition(self) -> list[Polynomial]:
        return _within_limits(self)


@dataclass(frozen=True)
class Unknown:
    """A value that may differ each time it is computed."""

    value: Value
    limits: tuple[int, int] | None = None


@dataclass(frozen=True)
class Extreme:
    """The maximum or the minimum of some polynomials."""

    is_max: bool
    options: tuple[Polynomial, ...]

    @cached_property
    def name(self) -> str:
        return nested_call("max" if self.is_max else "min", [as_c(option) for option in self.options])

    @cached_property
    def definition(self) -> list[Polynomial]:
        """The constraints that it is at least, or at most, each of its options."""
        return [(Polynomial.symbol(self) - option) * (1 if self.is_max else -1) for option in self.options]


def leaves(polynomial: Polynomial) -> Iterator[Hashable]:
    """Yields the polynomial's symbols, looking inside minima and maxima."""
    for symbol in polynomial.symbols:
        if isinstance(symbol, Extreme):
            for option in symbol.options:
                yield from leaves(option)
        else:
            yield symbol


def indices(polynomial: Polynomial) -> set[LoopIndex]:
    """Returns the loop indices on which the polynomial depends."""
    return {symbol for symbol in leaves(polynomial) if isinstance(symbol, LoopIndex)}


def is_fixed(polynomial: Polynomial) -> bool:
    """Whether it has one value throughout the nest, being made of parameters alone."""
    return all(isinstance(symbol, NestParameter) for symbol in leaves(polynomial))


def is_known(polynomial: Polynomial) -> bool:
    """Whether it is free of `Unknown` values."""
    return not any(isinstance(symbol, Unknown) for symbol in leaves(polynomial))


def varies(symbol: Hashable) -> bool:
    """Whether the symbol may change while the nest runs."""
    return (
        not all(map(is_fixed, symbol.options)) if isinstance(symbol, Extreme) else not isinstance(symbol, NestParameter)
    )


def is_address(symbol: Hashable) -> bool:
    return isinstance(symbol, NestParameter | Unknown) and not isinstance(symbol.value.type, IntType)


def is_affine(polynomial: Polynomial) -> bool:
    """Whether it is a sum of indices with constant coefficients, plus something fixed."""
    return not any(map(is_address, leaves(polynomial))) and all(
        not moving or (isinstance(linear_symbol(moving), LoopIndex) and coefficient.is_constant)
        for moving, coefficient in polynomial.split(varies).items()
    )


def slope(polynomial: Polynomial, symbol: Hashable) -> Polynomial:
    """Returns the coefficient of the symbol's first power, which may hold other symbols."""
    return polynomial.split(lambda other: other == symbol).get(frozenset([(symbol, 1)]), Polynomial())


def rate(constraint: Polynomial, symbol: Hashable) -> int:
    """Returns the constant by which the symbol alone is multiplied."""
    return constraint.terms.get(frozenset([(symbol, 1)]), 0)


def exact_quotient(polynomial: Polynomial, divisor: int) -> Polynomial | None:
    """Returns the polynomial divided by `divisor`, or None unless that divides every coefficient."""
    if any(coefficient % divisor for coefficient in polynomial.terms.values()):
        return None
    return Polynomial((monomial, coefficient // divisor) for monomial, coefficient in polynomial.terms.items())


def replaced(polynomial: Polynomial, index: LoopIndex, value: Polynomial) -> Polynomial:
    """Returns the polynomial with `value` in place of `index`, inside minima and maxima too."""
    inner: dict[Hashable, Polynomial] = {
        symbol: Polynomial.symbol(
            Extreme(symbol.is_max, tuple(replaced(option, index, value) for option in symbol.options))
        )
        for symbol in polynomial.symbols
        if isinstance(symbol, Extreme)
    }
    return polynomial.substitute({**inner, index: value})


def conjuncts(constraint: Polynomial) -> list[Polynomial]:
    """Splits a constraint into simpler ones that say the same: `i < min(a, b)` is `i < a` and `i < b`."""
    for symbol in in_order(constraint.symbols):
        if isinstance(symbol, Extreme) and (times := rate(constraint, symbol)) and (times < 0) == symbol.is_max:
            rest = constraint - Polynomial.symbol(symbol) * times
            return [part for option in symbol.options for part in conjuncts(rest + option * times)]
    return [constraint]


def with_definitions(constraints: Iterable[Polynomial]) -> list[Polynomial]:
    """Returns the constraints, followed by what holds of each of their symbols by its nature."""
    system, seen = list(constraints), set[Hashable]()
    for constraint in system:  # it grows meanwhile, since a definition has symbols of its own
        for symbol in in_order(constraint.symbols - seen):
            seen.add(symbol)
            system += symbol.definition if isinstance(symbol, Extreme | NestParameter) else _within_limits(symbol)
    return system


def _within_limits(symbol: Hashable) -> list[Polynomial]:
    if not (limits := limits_of(symbol)):
        return []
    return [Polynomial.symbol(symbol) - limits[0], Polynomial.symbol(symbol) * -1 + limits[1]]


def limits_of(symbol: Hashable) -> tuple[int, int] | None:
    """Returns the least and the greatest value that the symbol can have, if its type or its origin tells."""
    if isinstance(symbol, NestParameter) and isinstance(symbol.value.type, IntType):
        half = 1 << symbol.value.type.bits - 1
        return -half, half - 1
    return symbol.limits if isinstance(symbol, Unknown) else None


def _sort_key(symbol: Hashable) -> tuple[int, int, str]:
    if isinstance(symbol, NestParameter):
        return 0, symbol.serial, ""
    if isinstance(symbol, LoopIndex):
        return 1, symbol.depth, symbol.name
    return 2, 0, _name(symbol)


def in_order(symbols: Iterable[Hashable]) -> list[Hashable]:
    """Sorts symbols in the same way on every run: parameters, then indices from the outermost on, then the rest."""
    return sorted(symbols, key=_sort_key)


def terms_in_order(polynomial: Polynomial) -> list[tuple[list[Hashable], int]]:
    """Returns each term's factors and coefficient. What changes least often comes first, but the constant last."""
    terms = [
        (in_order(symbol for symbol, power in monomial for _ in range(power)), coefficient)
        for monomial, coefficient in polynomial.terms.items()
    ]
    return sorted(terms, key=lambda term: (not term[0], [_sort_key(symbol) for symbol in reversed(term[0])]))


def _name(symbol: Hashable) -> str:
    return symbol.name if isinstance(symbol, LoopIndex | NestParameter | Extreme) else "?"


def nested_call(function: str, arguments: list[str]) -> str:
    """Returns C for a function of two arguments applied to many, such as `min(a, min(b, c))`."""
    return f"{function}({arguments[0]}, {nested_call(function, arguments[1:])})" if arguments[1:] else arguments[0]


def as_c(polynomial: Polynomial) -> str:
    """Returns the polynomial as C, in terms of the loops' variables. What is subtracted comes last."""
    added, subtracted = list[str](), list[str]()
    for factors, coefficient in terms_in_order(polynomial):
        names = []
        for symbol in factors:
            scale = symbol.scale if isinstance(symbol, LoopIndex) else 1
            if coefficient % scale:
                names.append(f"({_name(symbol)} / {scale})")
            else:
                names.append(_name(symbol))
                coefficient //= scale
        if abs(coefficient) != 1 or not names:
            names.insert(0, str(abs(coefficient)))
        (subtracted if coefficient < 0 else added).append("*".join(names))
    if not added:
        return "-" + " - ".join(subtracted) if subtracted else "0"
    return " - ".join([" + ".join(added), *subtracted])


def as_condition(constraint: Polynomial) -> str:
    """Returns the constraint as C, such as `m + 1 <= n`."""
    positive, negative = sides(constraint)
    return f"{as_c(negative)} <= {as_c(positive)}"


def sides(constraint: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Returns the constraint's greater side and its lesser, neither with a negative term."""
    positive = Polynomial(term for term in constraint.terms.items() if term[1] > 0)
    return positive, positive - constraint
