"""Emits integer and pointer arithmetic: each operation once, outside every loop that does not change it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from layoutviz.plugin import Builder, Instruction, Polynomial, Widened, types, values
from layoutviz_lsr.blocks import Blocks
from layoutviz_lsr.registers import is_pointer, wrapped

Value = values.Value


class Arithmetic:
    """Nothing that it emits has a wrap flag, so it is safe wherever it runs."""

    def __init__(self, blocks: Blocks) -> None:
        self.blocks = blocks
        self._made: dict[Hashable, list[Instruction]] = defaultdict(list)

    def emit(self, opcode: str, type_: types.Type, operands: list[Value], at: Instruction, hoist: bool = True) -> Value:
        at = self._outermost(operands, at) if hoist else at
        twins = self._made[opcode, type_, *operands]
        if found := next((twin for twin in twins if self.blocks.precedes(twin, at)), None):
            return found
        element = types.I8 if opcode == "getelementptr" else None
        twins.append(Builder.before(at).insert(Instruction(opcode, type_, operands, "lsr", element_type=element)))
        return twins[-1]

    def _outermost(self, operands: list[Value], at: Instruction) -> Instruction:
        made = [operand for operand in operands if isinstance(operand, Instruction)]
        while (loop := self.blocks.flow.innermost_loop.get(at.block)) and not any(
            operand.block in loop.blocks for operand in made
        ):
            if (outside := self.blocks.before(loop)) in made:  # an invoke, whose result comes after it
                break
            at = outside
        return at

    def add(self, left: Value | None, right: Value, at: Instruction, hoist: bool = True) -> Value:
        if left is None or _is_zero(left):
            return right
        if _is_zero(right):
            return left
        if is_pointer(right) or isinstance(left, values.ConstantInt):
            left, right = right, left
        if isinstance(left, values.ConstantInt) and isinstance(right, values.ConstantInt):
            return values.ConstantInt(left.type, left.value + right.value)
        return self.emit("getelementptr" if is_pointer(left) else "add", left.type, [left, right], at, hoist)

    def add_multiple(self, total: Value | None, value: Value, factor: int, at: Instruction) -> Value:
        if factor < 0 and total is not None and not is_pointer(total):
            return self.emit("sub", total.type, [total, self.times(value, -factor, at)], at)
        return self.add(total, self.times(value, factor, at), at)

    def times(self, value: Value, factor: int, at: Instruction) -> Value:
        type_ = value.type
        assert isinstance(type_, types.IntType)
        if isinstance(value, values.ConstantInt):
            return values.ConstantInt(type_, value.value * factor)
        if factor == 1:
            return value
        if factor < 0 and (-factor).bit_count() == 1:
            return self.emit("sub", type_, [values.ConstantInt(type_, 0), self.times(value, -factor, at)], at)
        if factor.bit_count() == 1 and factor.bit_length() <= type_.bits:
            return self.emit("shl", type_, [value, values.ConstantInt(type_, factor.bit_length() - 1)], at)
        return self.emit("mul", type_, [value, values.ConstantInt(type_, factor)], at)

    def as_integer(self, value: Value, bits: int, at: Instruction, extension: str = "sext") -> Value:
        type_ = types.IntType(bits)
        if value.type == type_:
            return value
        if not isinstance(value.type, types.IntType):
            return self.emit("ptrtoint", type_, [value], at)
        if isinstance(value, values.ConstantInt):
            return values.ConstantInt(
                type_, value.value % (1 << value.type.bits) if extension == "zext" else value.value
            )
        return self.emit("trunc" if value.type.bits > bits else extension, type_, [value], at)

    def polynomial(self, polynomial: Polynomial, bits: int, at: Instruction, base: Value | None = None) -> Value:
        """An integer, or a pointer if it is an offset from `base`. Outer loops' parts are summed first."""
        polynomial = wrapped(polynomial - Polynomial.symbol(base) if base else polynomial, bits)
        terms = [(self._factors(monomial), factor) for monomial, factor in polynomial.terms.items()]
        terms.sort(key=lambda term: (self._order(term[0][-1])[0] if term[0] else 0, term[1] < 0, not term[0]))
        total = base
        for symbols, factor in terms:
            operands = [self._symbol(symbol, bits, at) for symbol in symbols]
            product = operands[0] if operands else values.ConstantInt(types.IntType(bits), 1)
            for operand in operands[1:]:
                product = self.emit("mul", product.type, [self.times(product, factor, at), operand], at)
                factor = 1
            total = (
                self.add_multiple(total, product, factor, at)
                if operands
                else self.add(total, self.times(product, factor, at), at)
            )
        return total or values.ConstantInt(types.IntType(bits), 0)

    def _factors(self, monomial: frozenset[tuple[Hashable, int]]) -> list[Hashable]:
        return sorted((symbol for symbol, power in monomial for _ in range(power)), key=self._order)

    def _order(self, symbol: Hashable) -> tuple[int, int, int]:
        """The loop depth first. The rest only keeps the output the same from run to run."""
        if isinstance(symbol, Widened):
            return max(map(self._order, symbol.of.symbols), default=(0, -1, -1))
        if isinstance(symbol, Instruction):
            block = symbol.block
            return self.blocks.depth(symbol), self.blocks.flow.rank[block], block.instructions.index(symbol)
        arguments = self.blocks.function.arguments
        return 0, -1, arguments.index(symbol) if isinstance(symbol, values.Argument) else -1

    def _symbol(self, symbol: Hashable, bits: int, at: Instruction) -> Value:
        if isinstance(symbol, Widened):
            narrow = self.polynomial(symbol.of, symbol.bits, at)
            return self.as_integer(narrow, bits, at, "sext" if symbol.reading == "signed" else "zext")
        assert isinstance(symbol, Value)
        return self.as_integer(symbol, bits, at)


def _is_zero(value: Value) -> bool:
    return isinstance(value, values.ConstantInt) and not value.value
