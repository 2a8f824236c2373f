"""Writes loops and arithmetic. Each value is computed once, in the outermost loop that has its operands."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce

from layoutviz.analysis.effects import may_be_poison
from layoutviz.analysis.nests.scanning import Bound, Range
from layoutviz.analysis.nests.space import can_run_early
from layoutviz.analysis.nests.symbols import Extreme, Index, Parameter, terms_in_order
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.types import I1, I64, IntType
from layoutviz.ir.values import ConstantInt, Value


@dataclass
class _Scope:
    block: Block  # the last one so far; while an inner loop is being written, the one that leads into that
    made: dict[Hashable, Instruction] = field(default_factory=dict)


def constant(value: int) -> ConstantInt:
    return ConstantInt(I64, value)


class Writer:
    def __init__(self, name: str, parameter: Callable[[Value], Value]) -> None:
        self.blocks, self._parameter = [Block(name)], parameter
        self.source: Instruction | None = None  # new instructions take its place in the source
        self._scopes = [_Scope(self.blocks[0])]
        self._depths: dict[Value, int] = {}
        self._variables: dict[Index, Value] = {}

    @property
    def block(self) -> Block:
        return self._scopes[-1].block

    def start(self, block: Block) -> None:
        self.blocks.append(block)
        self._scopes[-1].block = block

    def put(self, instruction: Instruction) -> Instruction:
        """Just here."""
        self._depths[instruction] = len(self._scopes) - 1
        return self.block.append(instruction)

    def place(self, instruction: Instruction) -> Instruction:
        """As early as it can run. It returns an equal instruction instead if there is one."""
        if not can_run_early(instruction):
            return self.put(instruction)
        if instruction.syntax:  # here it may get poison that the old code never gave it
            instruction.syntax = instruction.syntax.replace(" noundef", "")
        own, depth = instruction, max(self._depths.get(operand, 0) for operand in instruction.operands)
        scope = self._scopes[depth]
        key = (
            own.opcode,
            own.type,
            (*own.operands,),
            own.flags,
            own.predicate,
            own.element_type,
            own.indices,
            own.syntax,
        )
        if key not in scope.made:
            self._depths[own] = depth
            scope.made[key] = scope.block.insert(len(scope.block.instructions) - (scope is not self._scopes[-1]), own)
        return scope.made[key]

    def sourced(self, instruction: Instruction) -> Instruction:
        if self.source:
            instruction.location = self.source.location
            instruction.metadata = {kind: node for kind, node in self.source.metadata.items() if kind == "dbg"}
        return instruction

    def branch(self, *targets: Block, condition: Value | None = None) -> None:
        self.put(self.sourced(Instruction("br", operands=[condition] if condition else [], targets=list(targets))))

    def binary(self, opcode: str, left: Value, right: Value) -> Value:
        scratch = Builder(Block(""))
        result = scratch.binary(opcode, left, right)
        return self.place(self.sourced(scratch.block.instructions[0])) if scratch.block.instructions else result

    def compare(self, predicate: str, left: Value, right: Value) -> Instruction:
        return self.place(self.sourced(Instruction("icmp", I1, [left, right], predicate=predicate)))

    def resized(self, value: Value, type_: IntType, flags: tuple[str, ...] = (), name: str = "") -> Value:
        assert isinstance(value.type, IntType)
        if isinstance(value, ConstantInt) or value.type == type_:
            return ConstantInt(type_, value.value) if isinstance(value, ConstantInt) else value
        opcode = "trunc" if value.type.bits > type_.bits else "sext"
        return self.place(self.sourced(Instruction(opcode, type_, [value], name, flags * (opcode == "trunc"))))

    def extreme(self, options: list[Value], *, is_max: bool) -> Value:
        def better(first: Value, second: Value) -> Value:
            wins = self.compare("sgt" if is_max else "slt", first, second)
            return self.place(self.sourced(Instruction("select", I64, [wins, first, second])))

        return reduce(better, options)

    def expand(self, polynomial: Polynomial) -> Value:
        total: Value = constant(0)
        for factors, coefficient in terms_in_order(polynomial):
            values = []
            for symbol in factors:
                scale = symbol.scale if isinstance(symbol, Index) else 1
                is_whole = not coefficient % scale
                values.append(self._symbol(symbol) if is_whole else self._floor(self._symbol(symbol), scale))
                coefficient //= scale if is_whole else 1
            is_taken_off = coefficient < 0 and bool(values)
            product: Value = constant(-coefficient if is_taken_off else coefficient)
            for value in values:
                product = self.binary("mul", value, product)
            total = self.binary("sub" if is_taken_off else "add", total, product)
        return total

    def _symbol(self, symbol: Hashable) -> Value:
        if isinstance(symbol, Extreme):
            return self.extreme([self.expand(option) for option in symbol.options], is_max=symbol.is_max)
        if isinstance(symbol, Parameter):
            return self.resized(self._frozen(self._parameter(symbol.value)), I64)
        assert isinstance(symbol, Index)
        return self._variables[symbol]

    def _frozen(self, value: Value) -> Value:
        """New tests and bounds branch on a parameter even where the old loops would have ended before using it."""
        if not may_be_poison(value):
            return value
        outermost, key = self._scopes[0], ("freeze", value)
        if key not in outermost.made:
            position = len(outermost.block.instructions) - (outermost is not self._scopes[-1])
            outermost.made[key] = outermost.block.insert(
                position, self.sourced(Instruction("freeze", value.type, [value]))
            )
        return outermost.made[key]

    def _floor(self, value: Value, divisor: int) -> Value:
        if divisor < 0:
            value, divisor = self.binary("sub", constant(0), value), -divisor
        if isinstance(value, ConstantInt):
            return constant(value.value // divisor)
        if divisor.bit_count() == 1:
            return self.binary("ashr", value, constant(divisor.bit_length() - 1)) if divisor > 1 else value
        below = self.binary("and", self.binary("ashr", value, constant(63)), constant(divisor - 1))
        return self.binary("sdiv", self.binary("sub", value, below), constant(divisor))

    def _first(self, bound: Bound, scale: int) -> Value:
        if bound.times == 1:
            return self.expand(bound.limit * scale)
        return self.binary("mul", self._floor(self.expand(bound.limit + bound.times - 1), bound.times), constant(scale))

    def _stop(self, bound: Bound, scale: int) -> Value:
        beyond = 1 if scale > 0 else -1
        if not scale % bound.times:
            return self.expand(bound.limit * (scale // bound.times) + beyond)
        last = self.binary("mul", self._floor(self.expand(bound.limit), bound.times), constant(scale))
        return self.binary("add", last, constant(beyond))

    @contextmanager
    def loop(self, bounds: Range) -> Iterator[None]:
        """Its blocks and values are named as a spec's are, which is how the views find a loop's variable."""
        index, source, before = bounds.index, self.source, self.block
        name, scale = index.name, index.scale
        first = self.extreme([self._first(own, scale) for own in bounds.lower], is_max=scale > 0)
        stop = self.extreme([self._stop(own, scale) for own in bounds.upper], is_max=scale < 0)
        head, body, after = (Block(f"{name}.{part}") for part in ("loop", "body", "end"))
        self.branch(head)
        self._scopes.append(_Scope(head))
        self.blocks.append(head)
        variable = self._variables[index] = self.put(Instruction("phi", I64, [first], name, targets=[before]))
        more = Instruction("icmp", I1, [variable, stop], f"{name}.more", predicate="slt" if scale > 0 else "sgt")
        self.branch(body, after, condition=self.put(self.sourced(more)))
        self.start(body)
        yield
        self.source = source
        following = Instruction("add", I64, [variable, constant(scale)], f"{name}.next", ("nsw",))
        variable.operands.append(self.put(self.sourced(following)))
        variable.targets.append(self.block)
        self.branch(head)
        self._scopes.pop()
        self.start(after)
