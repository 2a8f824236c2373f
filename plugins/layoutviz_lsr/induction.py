"""Finds a loop's induction expressions: the values that move by a fixed step."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from layoutviz.plugin import Block, Evolution, Instruction, Loop, Polynomial, Widened, types, values
from layoutviz_lsr.registers import ZERO, Register, wrapped


@dataclass(frozen=True)
class Expression:
    affine: Register
    varying: Register  # what is added to it and follows no step; mostly zero


class Induction:
    def __init__(
        self, evolution: Evolution, loop: Loop[Block], users: Mapping[values.Value, list[Instruction]]
    ) -> None:
        self.evolution, self.loop, self.layout = evolution, loop, evolution.layout
        self.blocks = sorted(loop.blocks, key=evolution.flow.rank.__getitem__)
        self.counters = [phi for phi in loop.header.phis if self._moves(phi)]
        self.values: dict[values.Value, Expression] = {}  # the counters, and what is computed from them
        pending = list(self.counters)
        while pending:
            value = pending.pop()
            if value not in self.values and (expression := self._moves(value)):
                self.values[value] = expression
                pending += (user for user in users.get(value, ()) if user.block in loop.blocks)

    def _moves(self, value: Instruction) -> Expression | None:
        expression = self.expression(value)
        return expression if expression and expression.affine.step else None

    def expression(self, value: values.Value) -> Expression | None:
        """None for a value that could not be rebuilt from registers."""
        type_ = self.layout.index_type(value.type) if isinstance(value.type, types.PointerType) else value.type
        if not isinstance(type_, types.IntType) or not 8 <= type_.bits <= 64:
            return None
        whole = self.evolution.unrolled(wrapped(self.evolution.as_written(value), type_.bits), loop=self.loop)
        whole, count = wrapped(whole, type_.bits), Polynomial.symbol(self.loop.header)
        step, rest = whole.divided_by(count)
        parts = rest.split(lambda symbol: not self.evolution.is_invariant(Polynomial.symbol(symbol), self.loop))
        start = parts.get(frozenset(), ZERO)
        if not self.evolution.is_invariant(step, self.loop) or any(map(self._hides_a_count, (step + rest).symbols)):
            return None
        return Expression(Register(start, step, type_.bits), Register(rest - start, ZERO, type_.bits, varies=True))

    def _hides_a_count(self, symbol: Hashable) -> bool:
        """Building it again would need a counter that may be gone."""
        if isinstance(symbol, Widened):
            return any(map(self._hides_a_count, symbol.of.symbols))
        is_own_phi = isinstance(symbol, Instruction) and symbol.block is self.loop.header and symbol.opcode == "phi"
        return isinstance(symbol, Block) or (is_own_phi and self.evolution.recurrence(symbol) is not None)  # type: ignore[arg-type]
