"""Integer polynomials over opaque symbols."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping

Monomial = frozenset[tuple[Hashable, int]]  # symbols with their powers
ONE: Monomial = frozenset()


def degree(monomial: Monomial) -> int:
    return sum(power for _, power in monomial)


def linear_symbol(monomial: Monomial) -> Hashable | None:
    """Returns `x` for the monomial `x`, and None for any other, such as `1`, `x*x` or `x*y`."""
    return next(iter(monomial))[0] if degree(monomial) == 1 else None


def _product(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    return frozenset((Counter(dict(first)) + Counter(dict(second))).items())


class Polynomial:
    """An immutable polynomial with whole coefficients. It takes `+`, `-`, `*` and `==`, and is false if it is 0.

    Make one with `of` and `symbol`, or get one from `Evolution`. `terms` maps each monomial to its coefficient, which
    is never zero. A monomial is a frozenset of pairs of a symbol and its power.
    """

    __slots__ = ("_hash", "terms")

    def __init__(self, terms: Iterable[tuple[Monomial, int]] = ()) -> None:
        sums: dict[Monomial, int] = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums.get(monomial, 0) + coefficient
        self.terms: Mapping[Monomial, int] = {monomial: sum_ for monomial, sum_ in sums.items() if sum_}
        self._hash = hash(frozenset(self.terms.items()))

    @staticmethod
    def of(value: Polynomial | int) -> Polynomial:
        """Returns a constant as a polynomial, and a polynomial as it is."""
        return value if isinstance(value, Polynomial) else Polynomial([(ONE, value)])

    @staticmethod
    def symbol(symbol: Hashable) -> Polynomial:
        """Returns the polynomial that is just that symbol."""
        return Polynomial([(frozenset([(symbol, 1)]), 1)])

    def __add__(self, other: Polynomial | int) -> Polynomial:
        if isinstance(other, int):
            return Polynomial([*self.terms.items(), (ONE, other)]) if other else self
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self + other * -1

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        right = Polynomial.of(other).terms.items()
        return Polynomial((_product(a, b), x * y) for a, x in self.terms.items() for b, y in right)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: int) -> Polynomial:
        return -self + other

    def __neg__(self) -> Polynomial:
        return self * -1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __repr__(self) -> str:
        return self.format(repr)

    @property
    def constant_term(self) -> int:
        """The term without symbols."""
        return self.terms.get(ONE, 0)

    @property
    def is_constant(self) -> bool:
        """Whether it has no symbols."""
        return all(not monomial for monomial in self.terms)

    @property
    def symbols(self) -> set[Hashable]:
        """The symbols in any of its terms."""
        return {symbol for monomial in self.terms for symbol, _ in monomial}

    def split(self, belongs: Callable[[Hashable], bool]) -> dict[Monomial, Polynomial]:
        """Returns the coefficient of each monomial in the symbols that `belongs` picks.

        Split by `i`, `n*i + 2*i + n` is `{i: n + 2, 1: n}`.
        """
        groups: dict[Monomial, list[tuple[Monomial, int]]] = {}
        for monomial, coefficient in self.terms.items():
            picked = frozenset(factor for factor in monomial if belongs(factor[0]))
            groups.setdefault(picked, []).append((monomial - picked, coefficient))
        return {picked: Polynomial(terms) for picked, terms in groups.items()}

    def substitute(self, values: Mapping[Hashable, Polynomial]) -> Polynomial:
        """Returns it with each symbol in `values` replaced."""
        groups: dict[Monomial, list[tuple[Monomial, int]]] = {}  # as in `split`, which would be slower
        for monomial, coefficient in self.terms.items():
            picked = frozenset(factor for factor in monomial if factor[0] in values)
            groups.setdefault(picked, []).append((monomial - picked, coefficient))
        result: list[tuple[Monomial, int]] = []
        for picked, terms in groups.items():
            for symbol, power in picked:
                for _ in range(power):
                    terms = [(_product(a, b), x * y) for a, x in terms for b, y in values[symbol].terms.items()]
            result += terms
        return Polynomial(result)

    def divided_by(self, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
        """Returns the quotient and the remainder.

        It takes out whole multiples of the divisor's highest term, rounding towards zero.
        """
        lead = max(divisor.terms, key=degree)
        lead_powers, scale = Counter(dict(lead)), divisor.terms[lead]
        quotient, rest = Polynomial(), self
        for _ in range(4):  # taking out a multiple can bring up new terms of lower degree
            part = Polynomial(
                (frozenset((Counter(dict(monomial)) - lead_powers).items()), _towards_zero(coefficient, scale))
                for monomial, coefficient in rest.terms.items()
                if lead_powers <= Counter(dict(monomial))
            )
            if not part:
                break
            quotient, rest = quotient + part, rest - part * divisor
        return quotient, rest

    def format(self, name: Callable[[Hashable], str]) -> str:
        """Returns it as text, such as `4*i+n-1`, with `name` for the symbols."""
        texts = []
        for monomial, coefficient in sorted(self.terms.items(), key=lambda term: (not term[0], term[1] < 0)):
            factors = sorted(name(symbol) for symbol, power in monomial for _ in range(power))
            if abs(coefficient) != 1 or not factors:
                factors.insert(0, str(abs(coefficient)))
            texts.append(("-" if coefficient < 0 else "+") + "*".join(factors))
        return "".join(texts).removeprefix("+") or "0"


def sole_symbol(polynomial: Polynomial) -> Hashable | None:
    """Returns `x` for the polynomial `x`, and None for any other, such as `2*x` or `x + 1`."""
    symbol = next(iter(polynomial.symbols), None)
    return symbol if polynomial == Polynomial.symbol(symbol) else None


# What the IR's opcodes do to polynomials.
ARITHMETIC = {"add": Polynomial.__add__, "sub": Polynomial.__sub__, "mul": Polynomial.__mul__}


def _towards_zero(dividend: int, divisor: int) -> int:
    return abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)
