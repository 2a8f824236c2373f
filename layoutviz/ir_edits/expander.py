"""Turns polynomials back into instructions."""

from __future__ import annotations

from collections.abc import Hashable

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.polynomial import Monomial, Polynomial
from layoutviz.ir.builder import Builder
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import IntType
from layoutviz.ir.values import ConstantInt, Value


class Expander:
    """Computes each part once, as soon as its operands exist, which keeps it out of inner loops.

    Symbols are sign-extended values, or iteration counts.
    """

    def __init__(self, function: Function, layout: DataLayout, type_: IntType) -> None:
        self.function, self.type = function, type_
        self._evolution = Evolution(function, layout, assume_no_wrap=True)
        self._made: dict[Hashable, Value] = {}

    def expand(self, polynomial: Polynomial, name: str = "") -> Value:
        counts = [symbol for symbol in polynomial.symbols if isinstance(symbol, Block)]
        while counts:
            header = max(counts, key=self._evolution.flow.rank.__getitem__)
            polynomial = polynomial.substitute({header: self._iterations(header)})
            counts = [symbol for symbol in polynomial.symbols if isinstance(symbol, Block)]
        terms = [self._term(monomial, coefficient) for monomial, coefficient in polynomial.terms.items()]
        total: Value = ConstantInt(self.type, 0)
        for term in sorted(terms, key=lambda term: (isinstance(term, ConstantInt), self._position(term), str(term))):
            total = self.binary("add", total, term, name)
        return total

    def is_available(self, polynomial: Polynomial, at: Instruction) -> bool:
        """Everything that it is made of exists wherever `at` runs."""
        flow = self._evolution.flow
        return all(
            isinstance(symbol, Value)
            and (
                not isinstance(symbol, Instruction)
                or (flow.dominates(symbol.block, at.block) and self._position(symbol) < self._position(at))
            )
            for symbol in polynomial.symbols
        )

    def binary(self, opcode: str, left: Value, right: Value, name: str = "") -> Value:
        """`opcode` must be safe to run where the original code did not."""
        if (opcode, left, right) not in self._made:
            self._made[opcode, left, right] = self._builder_after(left, right).binary(opcode, left, right, name)
        return self._made[opcode, left, right]

    def _term(self, monomial: Monomial, coefficient: int) -> Value:
        factors = [self._widened(symbol) for symbol, power in monomial for _ in range(power)]
        product: Value = ConstantInt(self.type, coefficient)
        for factor in sorted(factors, key=self._position):
            product = self.binary("mul", factor, product)
        return product

    def _widened(self, symbol: Hashable) -> Value:
        assert isinstance(symbol, Value)
        if symbol not in self._made:
            self._made[symbol] = self._builder_after(symbol).resize(symbol, self.type)
        return self._made[symbol]

    def _iterations(self, header: Block) -> Polynomial:
        """Uses one of the loop's counters if it steps by one, and adds a counter otherwise."""
        for phi in header.phis:
            found = self._evolution.recurrence(phi)
            if (
                found
                and isinstance(phi.type, IntType)
                and phi.type.bits >= 32
                and found.step in map(Polynomial.of, (1, -1))
            ):
                return (Polynomial.symbol(phi) - found.start) * found.step
        loop = self._evolution.flow.innermost_loop[header]
        sources = [block for block in self.function.blocks for successor in block.successors if successor is header]
        counter = Builder(header).phi(self.type, [(ConstantInt(self.type, 0), source) for source in sources], "count")
        following = self.binary("add", counter, ConstantInt(self.type, 1), "count.next")
        counter.operands = [
            following if source in loop.blocks else zero for zero, source in zip(counter.operands, sources, strict=True)
        ]
        return Polynomial.symbol(counter)

    def _position(self, value: Value) -> tuple[int, int]:
        if isinstance(value, Instruction):
            return self._evolution.flow.rank[value.block], value.block.instructions.index(value)
        return -1, next((n for n, argument in enumerate(self.function.arguments) if argument is value), -1)

    def _builder_after(self, *values: Value) -> Builder:
        latest = max(values, key=self._position)
        if not isinstance(latest, Instruction):
            return Builder.before(self.function.blocks[0].instructions[0])
        block, position = latest.block, self._position(latest)[1] + 1
        if latest is block.terminator:  # an invoke, whose result exists on its normal edge
            block, position = latest.targets[0], 0
        position = max(position, len(block.phis))
        return Builder.before(block.instructions[position + (block.instructions[position].opcode == "landingpad")])
