"""Emits integer and pointer arithmetic: each operation once, outside every loop that does not change it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from layoutviz.plugin import Builder, Expander, Instruction, Module, Polynomial, Widened, types, values
from layoutviz_lsr.blocks import Blocks
from layoutviz_lsr.registers import Register, wrapped

Value = values.Value


class LoopExpander(Expander):
    """Emits arithmetic just before one instruction, or before the loops round it that do not change the operands.

    Unlike the plain expander it keeps values near their users, so that they do not hold a register through other loops.
    """

    def __init__(self, blocks: Blocks, module: Module) -> None:
        super().__init__(blocks.function, module.data_layout, types.I64)
        self.blocks = blocks
        self.user = blocks.function.blocks[0].terminator
        self.hoists = True

    def at(self, user: Instruction, bits: int, *, hoists: bool = True) -> LoopExpander:
        """Returns an expander for what `user` needs, in integers of so many bits."""
        expander = self.with_type(types.IntType(bits))
        expander.user, expander.hoists = user, hoists
        return expander

    def start_of(self, register: Register) -> Value:
        """Returns a register's first value, which is a pointer if the register is an offset from one."""
        if base := register.base:
            return self.expand(register.start - Polynomial.symbol(base), base=base)
        return self.expand(register.start)

    def insert(self, instruction: Instruction) -> None:
        instruction.name = "lsr"
        Builder.before(self._point_for(instruction)).insert(instruction)

    def can_reuse(self, earlier: Instruction) -> bool:
        return self.blocks.precedes(earlier, self._point_for(earlier))

    def _point_for(self, instruction: Instruction) -> Instruction:
        """Returns the instruction before which it belongs."""
        operands = [operand for operand in instruction.operands if isinstance(operand, Instruction)]
        point = self.user
        while self.hoists:
            loop = self.blocks.flow.innermost_loop.get(point.block)
            if not loop or any(operand.block in loop.blocks for operand in operands):
                break
            outside = self.blocks.before(loop)
            if outside in operands:  # an invoke, whose result comes after it
                break
            point = outside
        return point

    def times(self, value: Value, factor: int) -> Value:
        """Multiplies by a power of two with a shift."""
        if isinstance(value, values.ConstantInt) or abs(factor) == 1 or factor.bit_count() != 1:
            return super().times(value, factor)
        if factor < 0:
            return super().times(self.times(value, -factor), -1)
        if factor.bit_length() > self.type.bits:
            return super().times(value, factor)
        return self.binary("shl", value, self.number(factor.bit_length() - 1))

    def products(self, polynomial: Polynomial) -> Iterator[tuple[list[Value], int]]:
        """The terms of outer loops come first, and the constant with the outermost, so that the sum is hoisted."""
        terms = []
        for monomial, coefficient in wrapped(polynomial, self.type.bits).terms.items():
            symbols = sorted((symbol for symbol, power in monomial for _ in range(power)), key=self._order)
            depth = self._order(symbols[-1])[0] if symbols else 0
            terms.append(((depth, coefficient < 0, not symbols), symbols, coefficient))
        for _, symbols, coefficient in sorted(terms, key=lambda term: term[0]):
            yield [self.value_of(symbol) for symbol in symbols], coefficient

    def _order(self, symbol: Hashable) -> tuple[int, int, int]:
        """Returns a key that starts with the loop depth. The rest only keeps the output the same from run to run."""
        if isinstance(symbol, Widened):
            return max(map(self._order, symbol.of.symbols), default=(0, -1, -1))
        if isinstance(symbol, Instruction):
            flow, block = self.blocks.flow, symbol.block
            loop = flow.innermost_loop.get(block)
            return loop.depth if loop else 0, flow.rank[block], block.instructions.index(symbol)
        return 0, -1, self.function.arguments.index(symbol) if isinstance(symbol, values.Argument) else -1
