"""Writes new loops, and the arithmetic in them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from functools import reduce

from layoutviz.analysis.effects import may_be_poison
from layoutviz.analysis.nests.scanning import Bound, Range
from layoutviz.analysis.nests.space import can_run_early
from layoutviz.analysis.nests.symbols import Extreme, LoopIndex, NestParameter, terms_in_order
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import I1, I64, VOID
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.ir_edits.expander import Expander, Product


class Writer(Expander):
    """Writes `blocks` that belong to no function yet. It computes in 64 bits, in the outermost loop that will do.

    Its polynomials are those of `analysis.nests`. `parameter` gives the new code's value for one of the old code.
    """

    def __init__(self, name: str, parameter: Callable[[Value], Value]) -> None:
        super().__init__(Function(name, VOID), DataLayout(), I64)
        self.blocks = [Block(name)]
        self.source: Instruction | None = None  # new instructions take its place in the source
        self._parameter = parameter
        # The last block so far at each depth of loops. All but the innermost end with the jump into the next loop.
        self._open = [self.blocks[0]]
        self._depths: dict[Value, int] = {}
        self._variables: dict[LoopIndex, Value] = {}

    @property
    def block(self) -> Block:
        """The block that is being written."""
        return self._open[-1]

    def start(self, block: Block) -> None:
        """Goes on in a new block of the same loop."""
        self.blocks.append(block)
        self._open[-1] = block

    def put(self, instruction: Instruction) -> Instruction:
        """Appends the instruction to the current block, and returns it."""
        self._depths[instruction] = len(self._open) - 1
        return self.block.append(instruction)

    def place(self, instruction: Instruction) -> Instruction:
        """Inserts the instruction as far out of loops as it can safely run. Returns it, or an equal earlier one."""
        if not can_run_early(instruction):
            return self.put(instruction)
        if instruction.syntax:  # here it may get poison that the old code never gave it
            instruction.syntax = instruction.syntax.replace(" noundef", "")
        return super().emit(instruction)

    def sourced(self, instruction: Instruction) -> Instruction:
        """Gives the instruction the source location of `source`, and returns it."""
        if self.source:
            instruction.location = self.source.location
            instruction.metadata = {kind: node for kind, node in self.source.metadata.items() if kind == "dbg"}
        return instruction

    def branch(self, *targets: Block, condition: Value | None = None) -> None:
        self.put(self.sourced(Instruction("br", operands=[condition] if condition else [], targets=list(targets))))

    @contextmanager
    def loop(self, bounds: Range) -> Iterator[None]:
        """Writes a loop round what the `with` block writes.

        Its blocks and values are named as a spec's are, which is how the views find a loop's variable.
        """
        source, before = self.source, self.block
        name, scale = bounds.index.name, bounds.index.scale
        first = self._extreme([self._first(bound, scale) for bound in bounds.lower], is_max=scale > 0)
        stop = self._extreme([self._stop(bound, scale) for bound in bounds.upper], is_max=scale < 0)
        head, body, after = (Block(f"{name}.{part}") for part in ("loop", "body", "end"))
        self.branch(head)
        self._open.append(head)
        self.blocks.append(head)
        variable = self._variables[bounds.index] = self.put(Instruction("phi", I64, [first], name, targets=[before]))
        more = Instruction("icmp", I1, [variable, stop], f"{name}.more", predicate="slt" if scale > 0 else "sgt")
        self.branch(body, after, condition=self.put(self.sourced(more)))
        self.start(body)
        yield
        self.source = source
        following = Instruction("add", I64, [variable, self.number(scale)], f"{name}.next", ("nsw",))
        variable.operands.append(self.put(self.sourced(following)))
        variable.targets.append(self.block)
        self.branch(head)
        self._open.pop()
        self.start(after)

    def remove(self, stores: Collection[Value]) -> None:
        """Takes back stores that have been written."""
        for block in self.blocks:
            block.instructions = [instruction for instruction in block.instructions if instruction not in stores]

    def share_variable(self, index: LoopIndex, written: LoopIndex) -> None:
        """Lets the variable of a loop that is being written stand for another index too."""
        self._variables[index] = self._variables[written]

    # What it tells the expander

    def emit(self, instruction: Instruction) -> Instruction:
        return self.place(self.sourced(instruction))

    def insert(self, instruction: Instruction) -> None:
        depth = self._depths[instruction] = max(self._depths.get(operand, 0) for operand in instruction.operands)
        block = self._open[depth]
        if block is self.block:
            block.append(instruction)
        else:
            block.insert(len(block.instructions) - 1, instruction)

    def products(self, polynomial: Polynomial) -> Iterator[Product]:
        """An index stands for its loop's variable divided by the scale. The coefficient cancels that where it can."""
        for symbols, coefficient in terms_in_order(polynomial):
            factors = []
            for symbol in symbols:
                scale = symbol.scale if isinstance(symbol, LoopIndex) else 1
                if coefficient % scale:
                    factors.append(self._floor(self.value_of(symbol), scale))
                else:
                    factors.append(self.value_of(symbol))
                    coefficient //= scale
            yield factors, coefficient

    def value_of(self, symbol: Hashable) -> Value:
        if isinstance(symbol, Extreme):
            return self._extreme([self.expand(option) for option in symbol.options], is_max=symbol.is_max)
        if isinstance(symbol, LoopIndex):
            return self._variables[symbol]
        assert isinstance(symbol, NestParameter)
        value = self._parameter(symbol.value)
        if may_be_poison(value):  # new tests branch on it even where the old loops would have ended before using it
            value = super().emit(self.sourced(Instruction("freeze", value.type, [value])))
        return self.resized(value, I64)

    # Bounds

    def _extreme(self, options: list[Value], *, is_max: bool) -> Value:
        predicate = "sgt" if is_max else "slt"
        return reduce(lambda best, other: self.select(self.compare(predicate, best, other), best, other), options)

    def _floor(self, value: Value, divisor: int) -> Value:
        """Returns the quotient, rounded down."""
        if divisor < 0:
            value, divisor = self.times(value, -1), -divisor
        if isinstance(value, ConstantInt):
            return self.number(value.value // divisor)
        if divisor == 1:
            return value
        if divisor.bit_count() == 1:
            return self.binary("ashr", value, self.number(divisor.bit_length() - 1))
        below = self.binary("and", self.binary("ashr", value, self.number(63)), self.number(divisor - 1))
        return self.binary("sdiv", self.binary("sub", value, below), self.number(divisor))

    def _first(self, bound: Bound, scale: int) -> Value:
        """Returns the first value of a loop's variable that a lower bound allows."""
        if bound.times == 1:
            return self.expand(bound.limit * scale)
        first = self._floor(self.expand(bound.limit + bound.times - 1), bound.times)
        return self.binary("mul", first, self.number(scale))

    def _stop(self, bound: Bound, scale: int) -> Value:
        """Returns the number just beyond the last value of a loop's variable that an upper bound allows."""
        beyond = 1 if scale > 0 else -1
        if not scale % bound.times:
            return self.expand(bound.limit * (scale // bound.times) + beyond)
        last = self.binary("mul", self._floor(self.expand(bound.limit), bound.times), self.number(scale))
        return self.add(last, self.number(beyond))
