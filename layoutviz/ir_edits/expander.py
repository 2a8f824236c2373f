"""Turns polynomials into instructions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from functools import cache
from typing import Self

from layoutviz.analysis.evolution import Evolution, Widened, is_pointer
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.builder import Builder
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import I1, I8, PTR, IntType, PointerType, Type
from layoutviz.ir.values import ConstantInt, Value

Product = tuple[list[Value], int]  # a term's factors, and its coefficient


class Expander:
    """Computes polynomials in one integer type. It emits each instruction once, and as early as its operands allow.

    In `8 * n * i + j`, the product `8 * n` thus lies before both loops, and `8 * n * i` before the inner one. Nothing
    that it emits has a wrap flag. A subclass adds its own kinds of symbol in `value_of`, and says where code goes in
    `insert` and `can_reuse`.
    """

    def __init__(self, function: Function, layout: DataLayout, type_: IntType, *, assume_no_wrap: bool = True) -> None:
        """`assume_no_wrap` must be that of the `Evolution` which made the polynomials, as it is for an `Array`'s."""
        self.function, self.type = function, type_
        self._counter_type = type_
        self._evolution = cache(lambda: Evolution(function, layout, assume_no_wrap=assume_no_wrap))
        self._emitted: dict[Hashable, list[Instruction]] = defaultdict(list)

    @staticmethod
    def of(evolution: Evolution) -> Expander:
        """Returns an expander that suits this evolution's polynomials, and computes in the type of an address's offset.

        It looks at the function's blocks when it is first used, so make a new one after adding any.
        """
        layout = evolution.layout
        return Expander(evolution.function, layout, layout.index_type(PTR), assume_no_wrap=evolution.assume_no_wrap)

    def with_type(self, type_: IntType) -> Self:
        """Returns an expander that computes in another type, and shares its instructions with this one."""
        other = copy(self)
        other.type = type_
        return other

    # Polynomials

    def expand(self, polynomial: Polynomial, name: str = "", *, base: Value | None = None) -> Value:
        """Returns the polynomial as an integer, or with `base` the pointer that lies so many bytes after that."""
        while headers := [symbol for symbol in polynomial.symbols if isinstance(symbol, Block)]:
            innermost = max(headers, key=self._evolution().flow.rank.__getitem__)
            polynomial = polynomial.substitute({innermost: self._iterations(innermost)})
        total = base or self.number(0)
        for factors, coefficient in self.products(polynomial):
            total = self.add_product(total, factors, coefficient, name)
        return total

    def address(self, polynomial: Polynomial, name: str = "") -> Value:
        """Returns the pointer that a polynomial stands for, such as one that `Evolution.of` gave for a pointer."""
        for base in filter(is_pointer, polynomial.symbols):
            offset = polynomial - Polynomial.symbol(base)
            if isinstance(base, Value) and not any(map(is_pointer, offset.symbols)):
                in_its_space = self.with_type(self._evolution().layout.index_type(base.type))
                return in_its_space.expand(offset, name, base=base)
        raise ValueError(f"{polynomial} is not one pointer plus a number of bytes")

    def products(self, polynomial: Polynomial) -> Iterable[Product]:
        """Returns the terms in the order in which to add them.

        Here, what exists earliest comes first. The constant comes last, where an addressing mode can absorb it.
        """
        products = []
        for monomial, coefficient in polynomial.terms.items():
            factors = [self.value_of(symbol) for symbol, power in monomial for _ in range(power)]
            products.append((sorted(factors, key=self._position), coefficient))
        return sorted(products, key=lambda term: (not term[0], [self._position(factor) for factor in term[0][::-1]]))

    def value_of(self, symbol: Hashable) -> Value:
        """Returns a symbol as a value of the expander's type. A narrower value is read with its sign."""
        if not isinstance(symbol, Widened):
            assert isinstance(symbol, Value)
            return self.resized(symbol, self.type)
        if symbol.bits >= self.type.bits:
            return self.expand(symbol.of)
        narrow = self.with_type(IntType(symbol.bits)).expand(symbol.of)
        return self.resized(narrow, self.type, signed=symbol.reading == "signed")

    def is_available(self, polynomial: Polynomial, at: Instruction) -> bool:
        """Returns whether all of the polynomial's symbols exist wherever `at` runs."""

        def exists(symbol: Hashable) -> bool:
            if isinstance(symbol, Widened):
                return self.is_available(symbol.of, at)
            if isinstance(symbol, Instruction):
                is_earlier = self._evolution().flow.dominates(symbol.block, at.block)
                return is_earlier and self._position(symbol) < self._position(at)
            return isinstance(symbol, Value)

        return all(map(exists, polynomial.symbols))

    def _iterations(self, header: Block) -> Polynomial:
        """Returns how often a loop has gone round, from a counter that steps by one. It adds one if there is none."""
        evolution = self._evolution()
        least_bits = min(self.type.bits, 32) if evolution.assume_no_wrap else self.type.bits  # a narrower one may wrap
        for phi in header.phis:
            recurrence = evolution.recurrence(phi)
            is_wide = isinstance(phi.type, IntType) and phi.type.bits >= least_bits
            if recurrence and is_wide and recurrence.step in map(Polynomial.of, (1, -1)):
                return (Polynomial.symbol(phi) - recurrence.start) * recurrence.step
        inside = evolution.flow.innermost_loop[header].blocks
        sources = [block for block in self.function.blocks for successor in block.successors if successor is header]
        zero, one = ConstantInt(self._counter_type, 0), ConstantInt(self._counter_type, 1)
        counter = Builder(header).phi(self._counter_type, [(zero, source) for source in sources], "count")
        following = self.binary("add", counter, one, "count.next")
        counter.operands = [following if source in inside else zero for source in sources]
        return Polynomial.symbol(counter)

    # Single operations. They fold constants.

    def number(self, value: int) -> ConstantInt:
        """Returns a constant of the expander's type."""
        return ConstantInt(self.type, value)

    def add_product(self, total: Value, factors: Sequence[Value], coefficient: int, name: str = "") -> Value:
        """Returns `total + coefficient * factors`. It subtracts a negative term, unless `total` is 0 or a pointer."""
        if not factors:
            return self.add(total, self.number(coefficient), name)
        is_subtracted = coefficient < 0 and isinstance(total.type, IntType) and total != self.number(0)
        product = self.times(factors[0], -coefficient if is_subtracted else coefficient)
        for factor in factors[1:]:
            product = self.binary("mul", factor, product)
        return self.binary("sub", total, product, name) if is_subtracted else self.add(total, product, name)

    def add(self, left: Value, right: Value, name: str = "") -> Value:
        """Returns the sum of two integers, or of a pointer and a number of bytes, in either order."""
        if isinstance(right.type, PointerType) or isinstance(left, ConstantInt):
            left, right = right, left
        if isinstance(right, ConstantInt) and not right.value:
            return left
        if isinstance(left.type, PointerType):
            return self.emit(Instruction("getelementptr", left.type, [left, right], name, element_type=I8))
        return self.binary("add", left, right, name)

    def times(self, value: Value, factor: int) -> Value:
        """Returns the product of a value and a constant."""
        if factor == -1:
            return self.binary("sub", self.number(0), value)
        return self.binary("mul", value, self.number(factor))

    def binary(self, opcode: str, left: Value, right: Value, name: str = "") -> Value:
        """Returns the result of `opcode`, which must be safe to run where the original code did not."""
        scratch = Block("")
        result = Builder(scratch).binary(opcode, left, right, name)
        return self.emit(scratch.instructions[0]) if scratch.instructions else result

    def compare(self, predicate: str, left: Value, right: Value) -> Instruction:
        """Compares two integers. The predicate is LLVM's, such as `slt`."""
        return self.emit(Instruction("icmp", I1, [left, right], predicate=predicate))

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Instruction:
        """Returns one of two values, by a condition of type `i1`."""
        return self.emit(Instruction("select", if_true.type, [condition, if_true, if_false]))

    def cast(self, opcode: str, value: Value, type_: Type, flags: tuple[str, ...] = ()) -> Value:
        """Returns `value` cast by an opcode such as `zext`, or unchanged if it has that type."""
        return value if value.type == type_ else self.emit(Instruction(opcode, type_, [value], flags=flags))

    def resized(self, value: Value, type_: IntType, flags: tuple[str, ...] = (), *, signed: bool = True) -> Value:
        """Returns an integer or a pointer as an integer of `type_`. Only a truncation gets the `flags`."""
        if not isinstance(value.type, IntType):
            return self.cast("ptrtoint", value, type_)
        if isinstance(value, ConstantInt):
            return ConstantInt(type_, value.value if signed else value.value % (1 << value.type.bits))
        if value.type.bits > type_.bits:
            return self.cast("trunc", value, type_, flags)
        return self.cast("sext" if signed else "zext", value, type_)

    # Placement

    def emit(self, instruction: Instruction) -> Instruction:
        """Inserts the instruction and returns it, or returns an equal one that was emitted before."""
        details = instruction.flags, instruction.predicate, instruction.element_type, instruction.indices
        equals = self._emitted[instruction.opcode, instruction.type, details, instruction.syntax, *instruction.operands]
        if earlier := next(filter(self.can_reuse, equals), None):
            return earlier
        self.insert(instruction)
        equals.append(instruction)
        return instruction

    def can_reuse(self, earlier: Instruction) -> bool:
        """Returns whether an earlier instruction's result exists where an equal one is now wanted."""
        return True  # it lies just after its operands, so it exists wherever they do

    def insert(self, instruction: Instruction) -> None:
        """Puts a new instruction into the code: here, just after the last of its operands."""
        latest = max(instruction.operands, key=self._position)
        if not isinstance(latest, Instruction):
            block, position = self.function.blocks[0], 0
        elif latest is latest.block.terminator:  # an invoke, whose result exists on its normal edge
            block, position = latest.targets[0], 0
        else:
            block, position = latest.block, latest.block.instructions.index(latest) + 1
        position = max(position, len(block.phis))
        if block.instructions[position].opcode == "landingpad":
            position += 1
        Builder.before(block.instructions[position]).insert(instruction)

    def _position(self, value: Value) -> tuple[int, int]:
        """Returns a key that sorts constants first, then arguments, then instructions in the order of dominance."""
        if isinstance(value, Instruction):
            return self._evolution().flow.rank[value.block], value.block.instructions.index(value)
        arguments = self.function.arguments
        return -1, next((number for number, argument in enumerate(arguments) if argument is value), -1)
