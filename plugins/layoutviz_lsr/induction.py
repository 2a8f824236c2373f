"""Finds a loop's induction expressions, the values that move by a fixed step, and describes them as registers."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from layoutviz.plugin import Block, Evolution, Instruction, Loop, Polynomial, Widened, types, values

ZERO = Polynomial()


def wrapped(polynomial: Polynomial, bits: int) -> Polynomial:
    """Returns the one spelling for all polynomials that are equal modulo 2^bits."""
    while idle := [symbol for symbol in polynomial.symbols if isinstance(symbol, Widened) and symbol.bits >= bits]:
        polynomial = polynomial.substitute({symbol: symbol.of for symbol in idle})
    return Polynomial((monomial, values.signed(factor, bits)) for monomial, factor in polynomial.terms.items())


def is_pointer(symbol: Hashable) -> bool:
    return isinstance(symbol, values.Value) and isinstance(symbol.type, types.PointerType)


@dataclass(frozen=True, slots=True)
class Register:
    """An expression that is computed once, however many formulae name it: start + step × iterations, modulo 2^bits.

    With a step it is a recurrence, written {start,+,step}.
    """

    start: Polynomial
    step: Polynomial
    bits: int
    varies: bool = False  # the loop makes it in some other way, as by a load; then it has no step

    def __bool__(self) -> bool:
        return bool(self.start or self.step)

    def like(self, start: Polynomial, step: Polynomial = ZERO) -> Register:
        return Register(wrapped(start, self.bits), wrapped(step, self.bits), self.bits, self.varies)

    def __add__(self, other: Register | int) -> Register:
        if isinstance(other, int):
            return self.like(self.start + other, self.step)
        return self.like(self.start + other.start, self.step + other.step)

    def __sub__(self, other: Register) -> Register:
        return self.like(self.start - other.start, self.step - other.step)

    def __mul__(self, factor: int) -> Register:
        return self.like(self.start * factor, self.step * factor)

    def divided_by(self, factor: int) -> Register | None:
        """Returns the quotient; None unless the division is exact."""
        parts = (self.start, self.step)
        if any(coefficient % factor for part in parts for coefficient in part.terms.values()):
            return None
        start, step = (
            Polynomial((monomial, coefficient // factor) for monomial, coefficient in part.terms.items())
            for part in parts
        )
        return self.like(start, step)

    def truncated(self, bits: int) -> Register:
        return Register(wrapped(self.start, bits), wrapped(self.step, bits), bits, self.varies)

    @property
    def is_invariant(self) -> bool:
        return not (self.step or self.varies)

    @property
    def is_constant(self) -> bool:
        return not self.step and self.start.is_constant

    @property
    def constant(self) -> int:
        return self.start.constant_term

    @property
    def has_pointers(self) -> bool:
        return any(map(is_pointer, self.start.symbols))

    @property
    def base(self) -> values.Value | None:
        """The one pointer that it is an offset from."""
        pointers = [symbol for symbol in self.start.symbols if is_pointer(symbol)]
        if len(pointers) != 1 or pointers[0] in (self.start - Polynomial.symbol(pointers[0])).symbols:
            return None
        assert isinstance(pointers[0], values.Value)
        return pointers[0]

    @property
    def addends(self) -> list[Register]:
        parts = [Register(Polynomial([term]), ZERO, self.bits, self.varies) for term in self.start.terms.items()]
        return [*parts, Register(ZERO, self.step, self.bits)] if self.step else parts

    @property
    def step_register(self) -> Register | None:
        """The register that holds the step, unless that is a constant."""
        return None if self.step.is_constant else Register(self.step, ZERO, self.bits)


@dataclass(frozen=True)
class InductionExpression:
    """A value in a loop, as the sum of two registers."""

    affine: Register
    varying: Register  # what is added to it and follows no step; mostly zero


class Induction:
    """The `counters` of one loop, which are its phis that move by a fixed step, and the `values` made from them."""

    def __init__(
        self, evolution: Evolution, loop: Loop[Block], users: Mapping[values.Value, list[Instruction]]
    ) -> None:
        self.evolution, self.loop = evolution, loop
        self.counters = [phi for phi in loop.header.phis if self._moving(phi)]
        self.values: dict[values.Value, InductionExpression] = {}
        pending = list(self.counters)
        while pending:
            value = pending.pop()
            if value not in self.values and (expression := self._moving(value)):
                self.values[value] = expression
                pending += (user for user in users.get(value, ()) if user.block in loop.blocks)

    def _moving(self, value: Instruction) -> InductionExpression | None:
        expression = self.expression(value)
        return expression if expression and expression.affine.step else None

    def expression(self, value: values.Value) -> InductionExpression | None:
        """Describes any value in terms of the loop. Returns None if it could not be rebuilt from registers."""
        evolution, type_ = self.evolution, value.type
        if isinstance(type_, types.PointerType):
            type_ = evolution.layout.index_type(type_)
        if not isinstance(type_, types.IntType) or not 8 <= type_.bits <= 64:
            return None
        bits = type_.bits
        whole = wrapped(evolution.unrolled(wrapped(evolution.as_written(value), bits), loop=self.loop), bits)
        step, rest = whole.divided_by(Polynomial.symbol(self.loop.header))
        parts = rest.split(lambda symbol: not evolution.is_invariant(Polynomial.symbol(symbol), self.loop))
        start = parts.get(frozenset(), ZERO)
        if not evolution.is_invariant(step, self.loop) or any(map(self._hides_a_count, (step + rest).symbols)):
            return None
        return InductionExpression(Register(start, step, bits), Register(rest - start, ZERO, bits, varies=True))

    def _hides_a_count(self, symbol: Hashable) -> bool:
        """Returns whether building the symbol again would need a counter, which may be gone by then."""
        if isinstance(symbol, Widened):
            return any(map(self._hides_a_count, symbol.of.symbols))
        if isinstance(symbol, Instruction) and symbol.block is self.loop.header and symbol.opcode == "phi":
            return self.evolution.recurrence(symbol) is not None
        return isinstance(symbol, Block)
