"""Proves constraints where it can, and otherwise turns them into conditions to test before the nest runs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager

from layoutviz.analysis.nests.inequalities import is_feasible, tightened
from layoutviz.analysis.nests.symbols import (
    Domain,
    Extreme,
    LoopIndex,
    Unknown,
    conjuncts,
    exact_quotient,
    in_order,
    indices,
    is_affine,
    is_fixed,
    rate,
    slope,
    varies,
    with_definitions,
)
from layoutviz.analysis.polynomial import Polynomial, degree

ROOM = 1 << 61  # no number that the new code computes may be larger; `checks` sees to that


class Unprovable(Exception):
    """No test of the parameters alone would do, or that test could never pass."""


def asks_only_for_room(constraint: Polynomial) -> bool:
    """Whether the constraint only asks that a number does not overflow 64 bits."""
    return constraint.constant_term >= 2 * ROOM


class Assumptions:
    """Holds what is known of a nest's parameters, and what must be tested before new loops rely on it.

    Asked for `j < pitch` where `0 <= j < n`, it finds no proof, and so adds the condition `n <= pitch`.
    """

    def __init__(self) -> None:
        self.facts: list[Polynomial] = []  # what holds whenever the nest is reached
        self.conditions: list[Polynomial] = []  # what has to be tested
        self.measured: list[Polynomial] = []  # what has to stay within `ROOM`
        self.may_test: Callable[[Polynomial], bool] = lambda _: True  # which constraints may become conditions

    def allows(self, constraints: Iterable[Polynomial]) -> bool:
        """Whether the constraints can hold together with the facts and the conditions."""
        return is_feasible(with_definitions([*constraints, *self.facts, *self.conditions]))

    def proves(self, goal: Polynomial, domain: Iterable[Polynomial] = ()) -> bool:
        """Whether `goal` is at least zero all over the domain, given the facts and the conditions so far."""
        if goal.is_constant and goal.constant_term >= 0:
            return True
        domain = tuple(domain)
        return goal in domain or not any(self.allows([*domain, part * -1 - 1]) for part in conjuncts(goal))

    def require(self, goal: Polynomial, domain: Domain = ()) -> None:
        """Makes sure that `goal` is at least zero all over the domain, if need be by adding conditions."""
        if asks_only_for_room(goal):
            self.measured.append(goal - goal.constant_term)
        elif not self.proves(goal, domain):
            for part in map(tightened, conjuncts(self.lowest(goal, domain))):
                if not self.allows([*domain, part]):
                    raise Unprovable
                if not self.proves(part):
                    if not self.may_test(part):
                        raise Unprovable
                    self.conditions.append(part)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Takes back what was assumed for something that then turns out to be unprovable."""
        conditions, measured = len(self.conditions), len(self.measured)
        try:
            yield
        except Unprovable:
            del self.conditions[conditions:], self.measured[measured:]
            raise

    def extreme(self, options: Iterable[Polynomial], *, is_max: bool) -> Polynomial:
        """Returns the maximum or the minimum of the options, leaving out those that cannot win."""
        kept, sign = list(dict.fromkeys(options)), 1 if is_max else -1
        for option in kept.copy():
            if any(other is not option and self.proves((other - option) * sign) for other in kept):
                kept.remove(option)
        return Polynomial.symbol(Extreme(is_max, tuple(kept))) if kept[1:] else kept[0]

    def highest(self, polynomial: Polynomial, domain: Domain) -> Polynomial:
        """Returns an upper bound over the domain, in terms of parameters."""
        return self.lowest(polynomial * -1, domain) * -1

    def lowest(self, polynomial: Polynomial, domain: Domain) -> Polynomial:
        """Returns a lower bound over the domain, in terms of parameters.

        Each index, from the innermost on, is put at one end of its range.
        """
        if is_fixed(polynomial):
            return polynomial
        symbol = in_order(filter(varies, polynomial.symbols))[-1]
        factor = slope(polynomial, symbol)
        rest = polynomial - factor * Polynomial.symbol(symbol)
        if symbol in rest.symbols:
            raise Unprovable
        options = [rest + term for term in self._least_products(factor, symbol, domain)]
        if not options:
            raise Unprovable
        return self.extreme([self.lowest(option, domain) for option in options], is_max=True)

    def _least_products(self, factor: Polynomial, symbol: Hashable, domain: Domain) -> Iterator[Polynomial]:
        """Yields lower bounds of `factor` × `symbol` that do not hold that symbol."""
        rises = self._is_positive(factor, domain)
        if isinstance(symbol, Unknown) and symbol.limits:
            low, high = symbol.limits
            yield factor * (low if rises else high)
        elif isinstance(symbol, Extreme):
            end_of = self.lowest if rises else self.highest
            ends = [end_of(option, domain) for option in symbol.options]
            yield factor * self.extreme(ends, is_max=symbol.is_max)
        elif isinstance(symbol, LoopIndex):
            for bound in map(tightened, filter(is_affine, domain)):
                times = rate(bound, symbol)
                if times and (times > 0) == rises and in_order(indices(bound))[-1] is symbol:
                    end = Polynomial.symbol(symbol) * times - bound  # `times` × the index is at least this
                    if (whole := exact_quotient(factor, times)) is not None:
                        yield whole * end
                    else:  # a quotient lies between zero and its dividend
                        yield factor * self.extreme([end if rises else end * -1, Polynomial()], is_max=not rises)

    def _is_positive(self, factor: Polynomial, domain: Domain) -> bool:
        """Whether the factor is never negative.

        Where its sign is open, as a pitch's is, this requires the likely one.
        """
        rises = factor.terms[max(factor.terms, key=degree)] > 0
        if not factor.is_constant and self.proves(factor * (-1 if rises else 1), domain):
            return not rises
        self.require(factor * (1 if rises else -1), domain)
        return rises
