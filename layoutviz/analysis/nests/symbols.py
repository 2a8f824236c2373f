"""What the polynomials of a nest are made of. A constraint is a polynomial that is at least zero."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from layoutviz.analysis.polynomial import ONE, Monomial, Polynomial
from layoutviz.ir.instructions import Block
from layoutviz.ir.types import IntType
from layoutviz.ir.values import Value

Domain = tuple[Polynomial, ...]  # the constraints that hold wherever some code runs


@dataclass(frozen=True, eq=False)
class LoopIndex:
    """It rises by one in each iteration. The loop's variable is `scale` times it."""

    name: str
    header: Block
    depth: int
    scale: int = 1


@dataclass(frozen=True)
class NestParameter:
    """A pointer, or an integer read with its sign, that stays the same throughout the nest."""

    value: Value
    name: str = field(compare=False)
    serial: int = field(compare=False)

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
    is_max: bool
    options: tuple[Polynomial, ...]

    @cached_property
    def name(self) -> str:
        return nested_call("max" if self.is_max else "min", [as_c(option) for option in self.options])

    @cached_property
    def definition(self) -> list[Polynomial]:
        return [(Polynomial.symbol(self) - option) * (1 if self.is_max else -1) for option in self.options]


def leaves(polynomial: Polynomial) -> Iterator[Hashable]:
    for symbol in polynomial.symbols:
        if isinstance(symbol, Extreme):
            for option in symbol.options:
                yield from leaves(option)
        else:
            yield symbol


def indices(polynomial: Polynomial) -> set[LoopIndex]:
    return {symbol for symbol in leaves(polynomial) if isinstance(symbol, LoopIndex)}


def is_fixed(polynomial: Polynomial) -> bool:
    return all(isinstance(symbol, NestParameter) for symbol in leaves(polynomial))


def is_known(polynomial: Polynomial) -> bool:
    return not any(isinstance(symbol, Unknown) for symbol in leaves(polynomial))


def varies(symbol: Hashable) -> bool:
    return (
        not all(map(is_fixed, symbol.options)) if isinstance(symbol, Extreme) else not isinstance(symbol, NestParameter)
    )


def is_address(symbol: Hashable) -> bool:
    return isinstance(symbol, NestParameter | Unknown) and not isinstance(symbol.value.type, IntType)


def is_affine(polynomial: Polynomial) -> bool:
    """Indices with constant coefficients, plus something fixed."""
    return not any(map(is_address, leaves(polynomial))) and all(
        not moving or (degree(moving) == 1 and isinstance(next(iter(moving))[0], LoopIndex) and coefficient.is_constant)
        for moving, coefficient in polynomial.split(varies).items()
    )


def degree(monomial: Monomial) -> int:
    return sum(power for _, power in monomial)


def slope(polynomial: Polynomial, symbol: Hashable) -> Polynomial:
    """The coefficient of the symbol's first power."""
    return polynomial.split(lambda own: own == symbol).get(frozenset([(symbol, 1)]), Polynomial())


def rate(constraint: Polynomial, symbol: Hashable) -> int:
    return constraint.terms.get(frozenset([(symbol, 1)]), 0)


def exact_quotient(polynomial: Polynomial, divisor: int) -> Polynomial | None:
    if any(coefficient % divisor for coefficient in polynomial.terms.values()):
        return None
    return Polynomial((monomial, coefficient // divisor) for monomial, coefficient in polynomial.terms.items())


def replaced(polynomial: Polynomial, index: LoopIndex, value: Polynomial) -> Polynomial:
    """Inside minima and maxima too."""
    inner: dict[Hashable, Polynomial] = {
        symbol: Polynomial.symbol(Extreme(symbol.is_max, tuple(replaced(own, index, value) for own in symbol.options)))
        for symbol in polynomial.symbols
        if isinstance(symbol, Extreme)
    }
    return polynomial.substitute({**inner, index: value})


def conjuncts(constraint: Polynomial) -> list[Polynomial]:
    """`i < min(a, b)` is two constraints."""
    for symbol in in_order(constraint.symbols):
        if isinstance(symbol, Extreme) and (times := rate(constraint, symbol)) and (times < 0) == symbol.is_max:
            rest = constraint - Polynomial.symbol(symbol) * times
            return [part for option in symbol.options for part in conjuncts(rest + option * times)]
    return [constraint]


def with_definitions(constraints: Iterable[Polynomial]) -> list[Polynomial]:
    """Those constraints, and what holds of each of their symbols by its nature."""
    found, seen = list(constraints), set[Hashable]()
    for constraint in found:
        for symbol in in_order(constraint.symbols - seen):
            seen.add(symbol)
            found += symbol.definition if isinstance(symbol, Extreme | NestParameter) else _within_limits(symbol)
    return found


def _within_limits(symbol: Hashable) -> list[Polynomial]:
    if not (limits := limits_of(symbol)):
        return []
    return [Polynomial.symbol(symbol) - limits[0], Polynomial.symbol(symbol) * -1 + limits[1]]


def limits_of(symbol: Hashable) -> tuple[int, int] | None:
    if isinstance(symbol, NestParameter) and isinstance(symbol.value.type, IntType):
        half = 1 << symbol.value.type.bits - 1
        return -half, half - 1
    return symbol.limits if isinstance(symbol, Unknown) else None


def _place(symbol: Hashable) -> tuple[int, int, str]:
    if isinstance(symbol, NestParameter):
        return 0, symbol.serial, ""
    if isinstance(symbol, LoopIndex):
        return 1, symbol.depth, symbol.name
    return 2, 0, _name(symbol)


def in_order(symbols: Iterable[Hashable]) -> list[Hashable]:
    """Parameters, indices from the outermost on, and the rest; the same on every run."""
    return sorted(symbols, key=_place)


def terms_in_order(polynomial: Polynomial) -> list[tuple[list[Hashable], int]]:
    """Each term's factors and coefficient. What changes least often comes first, but the constant last."""
    terms = [
        (in_order(symbol for symbol, power in monomial for _ in range(power)), coefficient)
        for monomial, coefficient in polynomial.terms.items()
    ]
    return sorted(terms, key=lambda term: (not term[0], [_place(symbol) for symbol in reversed(term[0])]))


def _name(symbol: Hashable) -> str:
    return symbol.name if isinstance(symbol, LoopIndex | NestParameter | Extreme) else "?"


def nested_call(function: str, arguments: list[str]) -> str:
    return f"{function}({arguments[0]}, {nested_call(function, arguments[1:])})" if arguments[1:] else arguments[0]


def as_c(polynomial: Polynomial) -> str:
    """In terms of the loops' variables."""
    texts = []
    for factors, coefficient in terms_in_order(polynomial):
        names = []
        for symbol in factors:
            scale = symbol.scale if isinstance(symbol, LoopIndex) else 1
            names.append(f"({_name(symbol)} / {scale})" if coefficient % scale else _name(symbol))
            coefficient //= 1 if coefficient % scale else scale
        number = [str(abs(coefficient))] * (abs(coefficient) != 1 or not names)
        texts.append(("- " if coefficient < 0 else "+ ") + "*".join(number + names))
    text = " ".join(sorted(texts, key=lambda own: own[0] == "-")) or "+ 0"
    return text[2:] if text[0] == "+" else "-" + text[2:]


def as_condition(constraint: Polynomial) -> str:
    positive, negative = sides(constraint)
    return f"{as_c(negative)} <= {as_c(positive)}"


def sides(constraint: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The greater side and the lesser, neither with a negative term."""
    positive = Polynomial(term for term in constraint.terms.items() if term[1] > 0)
    return positive, positive - constraint


def without_constant(polynomial: Polynomial) -> Polynomial:
    return Polynomial(term for term in polynomial.terms.items() if term[0] != ONE)


Index = LoopIndex  # FORWARD
Parameter = NestParameter  # FORWARD
