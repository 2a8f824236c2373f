"""Offsets that hold for every input, and the instructions that compute them."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from layoutviz.analysis.bounds import static_range
from layoutviz.analysis.evolution import Evolution, Widened
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.formula import OPERATIONS, Formula, folded
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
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
    """Also takes the symbols that stand for numbers which may have wrapped, and formulae."""

    def __init__(self, function: Function, layout: DataLayout, type_: t.IntType) -> None:
        super().__init__(function, layout, type_)
        self._evolution = Evolution(function, layout)

    def compute(self, formula: Formula, variables: dict[str, Value]) -> Value:
        def combine(operation: str, left: Value, right: Value) -> Value:
            if isinstance(right, ConstantInt) and isinstance(left, ConstantInt):
                return self.number(OPERATIONS[operation](left.value, right.value))
            if isinstance(right, ConstantInt) and operation in ("//", "%") and right.value.bit_count() == 1:
                by = right.value.bit_length() - 1 if operation == "//" else right.value - 1
                return self.binary("lshr" if operation == "//" else "and", left, self.number(by))
            return self.binary(_OPCODES[operation], left, right)

        return folded(formula, lambda leaf: variables[leaf] if isinstance(leaf, str) else self.number(leaf), combine)

    def number(self, value: int) -> ConstantInt:
        return ConstantInt(self.type, value)

    def cast(self, opcode: str, value: Value, type_: t.Type) -> Value:
        if (opcode, value, type_) not in self._made:
            self._made[opcode, value, type_] = self._builder_after(value).cast(opcode, value, type_)
        return self._made[opcode, value, type_]

    def if_positive(self, tested: Value, then: Value, otherwise: Value) -> Value:
        if isinstance(tested, ConstantInt):
            return then if tested.value > 0 else otherwise
        key = "if positive", tested, then, otherwise
        if key not in self._made:
            builder = self._builder_after(tested, then, otherwise)
            self._made[key] = builder.select(builder.compare("sgt", tested, self.number(0)), then, otherwise)
        return self._made[key]

    def is_available(self, polynomial: Polynomial, at: Instruction) -> bool:
        is_plain_available = super().is_available
        return all(
            self.is_available(symbol.of, at)
            if isinstance(symbol, Widened)
            else is_plain_available(Polynomial.symbol(symbol), at)
            for symbol in polynomial.symbols
        )

    def _widened(self, symbol: Hashable) -> Value:
        if isinstance(symbol, Distance):
            pointer = self.cast("addrspacecast", symbol.pointer, symbol.start.type)
            here, start = (self.cast("ptrtoint", end, self.type) for end in (pointer, symbol.start))
            return self.binary("sub", here, start)
        if isinstance(symbol, Quotient):
            is_shift, dividend = symbol.divisor.bit_count() == 1, self.expand(symbol.dividend)
            by = symbol.divisor.bit_length() - 1 if is_shift else symbol.divisor
            return self.binary("ashr" if is_shift else "sdiv", dividend, self.number(by))
        if not isinstance(symbol, Widened):
            return super()._widened(symbol)
        if symbol.bits >= self.type.bits:
            return self.expand(symbol.of)
        narrow = next(iter(symbol.of.symbols), None)
        if not (
            isinstance(narrow, Value)
            and narrow.type == t.IntType(symbol.bits)
            and symbol.of == Polynomial.symbol(narrow)
        ):
            narrow = self.cast("trunc", self.expand(symbol.of), t.IntType(symbol.bits))
        return self.cast("sext" if symbol.reading == "signed" else "zext", narrow, self.type)

    def _iterations(self, header: Block) -> Polynomial:
        """A counter narrower than an address may wrap, so it cannot stand in."""
        for phi in header.phis:
            found = self._evolution.recurrence(phi)
            if found and phi.type == self.type and found.step in map(Polynomial.of, (1, -1)):
                return (Polynomial.symbol(phi) - found.start) * found.step
        inside = self._evolution.flow.innermost_loop[header].blocks
        sources = [block for block in self.function.blocks for successor in block.successors if successor is header]
        counter = Builder(header).phi(self.type, [(self.number(0), source) for source in sources], "count")
        following = self.binary("add", counter, self.number(1), "count.next")
        counter.operands = [following if source in inside else self.number(0) for source in sources]
        return Polynomial.symbol(counter)
