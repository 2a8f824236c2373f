"""A register is an expression that is computed once, however many formulae name it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from layoutviz.plugin import Polynomial, Widened, types, values

ZERO = Polynomial()


def wrapped(polynomial: Polynomial, bits: int) -> Polynomial:
    """One spelling for all that are equal modulo 2^bits."""
    while idle := {s: s.of for s in polynomial.symbols if isinstance(s, Widened) and s.bits >= bits}:
        polynomial = polynomial.substitute(dict[Hashable, Polynomial](idle.items()))
    return Polynomial((monomial, values.signed(factor, bits)) for monomial, factor in polynomial.terms.items())


def is_pointer(symbol: Hashable) -> bool:
    return isinstance(symbol, values.Value) and isinstance(symbol.type, types.PointerType)


@dataclass(frozen=True, slots=True)
class Register:
    """start + step × iterations, modulo 2^bits. With a step it is a recurrence, written {start,+,step}."""

    start: Polynomial
    step: Polynomial
    bits: int
    varies: bool = False  # the loop makes it in some other way, as by a load; then it has no step
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_hash", hash((self.start, self.step, self.bits)))

    def __hash__(self) -> int:
        return self._hash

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
        """None unless the division is exact."""
        parts = (self.start, self.step)
        if any(own % factor for part in parts for own in part.terms.values()):
            return None
        start, step = (Polynomial((key, own // factor) for key, own in part.terms.items()) for part in parts)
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
        found = [symbol for symbol in self.start.symbols if is_pointer(symbol)]
        if len(found) != 1 or found[0] in (self.start - Polynomial.symbol(found[0])).symbols:
            return None
        assert isinstance(found[0], values.Value)
        return found[0]

    @property
    def addends(self) -> list[Register]:
        parts = [Register(Polynomial([term]), ZERO, self.bits, self.varies) for term in self.start.terms.items()]
        return parts + [Register(ZERO, self.step, self.bits)] * bool(self.step)

    @property
    def step_register(self) -> Register | None:
        """A step that is not a constant needs a register too."""
        return None if self.step.is_constant else Register(self.step, ZERO, self.bits)
