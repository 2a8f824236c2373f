"""Offsets that hold for every input, and the instructions that compute them."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from layoutviz.analysis.bounds import static_range
from layoutviz.analysis.evolution import Evolution, Widened
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.formula import OPERATIONS, Formula, folded
from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.ir_edits.expander import Expander

_OPCODES = {"+": "add", "-": "sub", "*": "mul", "//": "udiv", "%": "urem"}
_OPCODES |= {"^": "xor", "&": "and", "|": "or", "<<": "shl", ">>": "ashr"}
_NARROW_BITS = 16


@dataclass(frozen=True)
class Distance:
    """A symbol: the bytes from `start` to `pointer`."""

    pointer: Value
    start: Value


@dataclass(frozen=True)
class Quotient:
    """A symbol: a division that leaves no remainder."""

    dividend: Polynomial
    divisor: int


def bounds(evolution: Evolution, polynomial: Polynomial, at: Block) -> tuple[int, int] | None:
    """As `static_range`, which knows loop counters, and for masks, remainders and narrow numbers too."""
    low = high = 0
    for monomial, coefficient in polynomial.terms.items():
        if [power for _, power in monomial] == [1] and (most := _greatest(next(iter(monomial))[0])) is not None:
            polynomial -= Polynomial([(monomial, coefficient)])
            low, high = low + min(coefficient * most, 0), high + max(coefficient * most, 0)
    found = static_range(evolution, polynomial, at)
    return found and (found[0] + low, found[1] + high)


def _greatest(symbol: Hashable) -> int | None:
    """Of a symbol that is never negative."""
    if isinstance(symbol, Widened):
        inner = next(iter(symbol.of.symbols), None)
        if symbol.of == Polynomial.symbol(inner) and (most := _greatest(inner)) is not None:
            return most if most < 1 << symbol.bits - 1 else None
        return (1 << symbol.bits) - 1 if symbol.reading == "unsigned" and symbol.bits <= _NARROW_BITS else None
    if isinstance(symbol, Instruction) and symbol.opcode in ("and", "urem"):
        by = symbol.operands[1]
        return by.value - (symbol.opcode == "urem") if isinstance(by, ConstantInt) and by.value > 0 else None
    return None


class ExactExpander(Expander):
    """An expander whose results hold for every input. It also computes a `Distance`, a `Quotient` and a formula."""

    def __init__(self, function: Function, layout: DataLayout, type_: t.IntType) -> None:
        super().__init__(function, layout, type_, assume_no_wrap=False)

    def value_of(self, symbol: Hashable) -> Value:
        if isinstance(symbol, Distance):
            pointer = self.cast("addrspacecast", symbol.pointer, symbol.start.type)
            return self.binary("sub", self.resized(pointer, self.type), self.resized(symbol.start, self.type))
        if not isinstance(symbol, Quotient):
            return super().value_of(symbol)
        dividend = self.expand(symbol.dividend)
        if symbol.divisor.bit_count() == 1:
            return self.binary("ashr", dividend, self.number(symbol.divisor.bit_length() - 1))
        return self.binary("sdiv", dividend, self.number(symbol.divisor))

    def compute(self, formula: Formula, variables: dict[str, Value]) -> Value:
        """Returns the value of a formula in which no division has a negative operand."""

        def combine(operation: str, left: Value, right: Value) -> Value:
            if isinstance(right, ConstantInt):
                if isinstance(left, ConstantInt):
                    return self.number(OPERATIONS[operation](left.value, right.value))
                if operation == "//" and right.value.bit_count() == 1:
                    return self.binary("lshr", left, self.number(right.value.bit_length() - 1))
                if operation == "%" and right.value.bit_count() == 1:
                    return self.binary("and", left, self.number(right.value - 1))
            return self.binary(_OPCODES[operation], left, right)

        return folded(formula, lambda leaf: variables[leaf] if isinstance(leaf, str) else self.number(leaf), combine)

    def if_positive(self, tested: Value, then: Value, otherwise: Value) -> Value:
        if isinstance(tested, ConstantInt):
            return then if tested.value > 0 else otherwise
        return self.select(self.compare("sgt", tested, self.number(0)), then, otherwise)
