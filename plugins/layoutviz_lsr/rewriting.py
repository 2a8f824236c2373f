"""Rewrites a loop to use the chosen formulae."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from layoutviz.plugin import (
    Block,
    Builder,
    Expander,
    Function,
    Instruction,
    Loop,
    Module,
    Polynomial,
    Widened,
    control_flow,
    types,
    values,
)
from layoutviz_lsr.formulae import Fixup, Formula, LoopUse
from layoutviz_lsr.induction import Register, is_pointer, wrapped
from layoutviz_lsr.uses import LoopUses

Value = values.Value


class InsertionPoints:
    """Finds where new code can go: before a loop, and on an edge. `flow` is made anew if it adds a block."""

    def __init__(self, function: Function) -> None:
        self.function, self.flow = function, control_flow(function)
        self._middles: dict[tuple[Block, Block], Block] = {}

    def before(self, loop: Loop[Block]) -> Instruction:
        """Returns a point on the way into the loop that lies in no other loop which could be avoided."""
        block = self.flow.immediate_dominator[loop.header]
        around = self.flow.innermost_loop.get(block)
        is_in_a_sibling = around is not None and loop.header not in around.blocks
        entries = set(self.flow.graph.pred[loop.header]) - loop.blocks
        return self.on_edge(block, loop.header) if is_in_a_sibling and entries == {block} else block.terminator

    def on_edge(self, source: Block, target: Block, *, split: bool = True) -> Instruction:
        """Returns the last point on an edge; with `split`, if possible one that lies on no other way."""
        if (source, target) in self._middles:
            return self._middles[source, target].terminator
        if not split or source.terminator.opcode not in ("br", "switch") or set(source.successors) == {target}:
            return source.terminator
        middle = self._middles[source, target] = Block("lsr.edge")
        jump = Builder(middle).jump(target)
        jump.location = source.terminator.location
        source.terminator.targets = [middle if successor is target else successor for successor in source.successors]
        for phi in target.phis:
            pairs = zip(phi.operands, phi.targets, strict=True)
            kept = [pair for pair in pairs if pair[1] is not source] + [(phi.incoming(source), middle)]
            phi.operands, phi.targets = [value for value, _ in kept], [block for _, block in kept]
        self.function.blocks.insert(self.function.blocks.index(target), middle)
        self.flow = control_flow(self.function)
        return jump

    def precedes(self, instruction: Instruction, point: Instruction) -> bool:
        if instruction.block is point.block:
            return instruction.block.instructions.index(instruction) < instruction.block.instructions.index(point)
        return self.flow.dominates(instruction.block, point.block)


class LoopExpander(Expander):
    """Emits arithmetic just before one instruction, or before the loops round it that do not change the operands.

    Unlike the plain expander it keeps values near their users, so that they do not hold a register through other loops.
    """

    def __init__(self, points: InsertionPoints, module: Module) -> None:
        super().__init__(points.function, module.data_layout, types.I64)
        self.points = points
        self.user = points.function.blocks[0].terminator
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
        return self.points.precedes(earlier, self._point_for(earlier))

    def _point_for(self, instruction: Instruction) -> Instruction:
        """Returns the instruction before which it belongs."""
        operands = [operand for operand in instruction.operands if isinstance(operand, Instruction)]
        point = self.user
        while self.hoists:
            loop = self.points.flow.innermost_loop.get(point.block)
            if not loop or any(operand.block in loop.blocks for operand in operands):
                break
            outside = self.points.before(loop)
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
            flow, block = self.points.flow, symbol.block
            loop = flow.innermost_loop.get(block)
            return loop.depth if loop else 0, flow.rank[block], block.instructions.index(symbol)
        return 0, -1, self.function.arguments.index(symbol) if isinstance(symbol, values.Argument) else -1


class LoopRewriter:
    """Gives one loop its new counters, and computes each use from them."""

    def __init__(self, uses: LoopUses, expander: LoopExpander) -> None:
        self.uses, self.expander = uses, expander
        self.points, self.loop = expander.points, uses.loop
        self.replaced: list[Value] = []  # what may now be dead
        self._counters = {uses.induction.values[phi].affine: phi for phi in reversed(uses.induction.counters)}
        self._phis: dict[Register, tuple[Instruction, Value]] = {}  # each recurrence's phi and step
        header, latch = self.loop.header, uses.latch
        self._increments_at = latch.terminator if latch else header.instructions[len(header.phis)]
        if test := uses.latch_test:  # it must follow the increments, whose results it will test
            test.block.instructions.remove(test)
            self._increments_at.debug_records[:0], test.debug_records = test.debug_records, []
            home = self._increments_at.block
            self._increments_at = home.insert(len(home.instructions) - 1, test)

    def run(self, solution: list[tuple[LoopUse, Formula]]) -> None:
        for register in (register for _, formula in solution for register in formula.registers if register.step):
            self._add_recurrence(register)
        work = [(fixup, use, formula) for use, formula in solution for fixup in use.fixups]
        # In program order, so that a later fixup can share what an earlier one computed.
        rank = self.points.flow.rank
        work.sort(key=lambda item: (rank[item[0].block], item[0].user.block.instructions.index(item[0].user)))
        for fixup, use, formula in work:
            self.replaced += fixup.user.operands
            if use.kind == "zero test":
                self._test(fixup, use, formula)
            elif fixup.user.opcode != "phi":
                fixup.user.operands[fixup.operand] = self._value(fixup, use, formula, fixup.user)
            else:
                self._incoming(fixup, use, formula)
        for register, (phi, _) in self._phis.items():
            following, pairs = self._incremented(register), zip(phi.operands, phi.targets, strict=True)
            phi.operands = [following if source in self.loop.blocks else value for value, source in pairs]

    def _add_recurrence(self, register: Register) -> None:
        """Gives the register a phi: one of the loop's own if that has the same values, and else a new one."""
        if register in self._phis:
            return
        header = self.loop.header
        before_loop = self.expander.at(self.points.before(self.points.flow.innermost_loop[header]), register.bits)
        step = before_loop.expand(register.step)
        phi = self._counters.get(register)
        if phi is None:
            start = before_loop.start_of(register)
            phi = Builder(header).phi(start.type, [(start, source) for source in header.phis[0].targets], "lsr.iv")
        self.replaced += phi.operands
        self._phis[register] = phi, step

    def _incremented(self, register: Register) -> Value:
        """Returns a recurrence's next value. It is emitted late, since a use may have computed the same sum."""
        phi, step = self._phis[register]
        following = self.expander.at(self._increments_at, register.bits).add(phi, step)
        if isinstance(following, Instruction) and following is not phi:
            following.name = "lsr.next" if phi.name.isdigit() else f"{phi.name}.next"
        return following

    def _incoming(self, fixup: Fixup, use: LoopUse, formula: Formula) -> None:
        """Rewrites an operand of a phi. What only a phi after the loop needs is computed on the way out."""
        phi, is_bare = fixup.user, formula == Formula(formula.bases[:1]) and formula.bases[0].bits == use.bits
        leaves = fixup.block in self.loop.blocks and phi.block not in self.loop.blocks
        at = self.points.on_edge(fixup.block, phi.block, split=leaves and not is_bare)
        new, pairs = self._value(fixup, use, formula, at), zip(phi.operands, phi.targets, strict=True)
        phi.operands = [new if source is at.block else value for value, source in pairs]

    def _register(self, register: Register, fixup: Fixup, expander: LoopExpander) -> Value:
        """Returns the register's value at the fixup, as a pointer or in the expander's type."""
        if not register.step:
            value = expander.at(expander.user, register.bits).start_of(register)
        elif fixup.after_increment:
            value = self._incremented(register)
        else:
            value = self._phis[register][0]
        return value if is_pointer(value) else expander.resized(value, expander.type)

    def _sum(self, registers: tuple[Register, ...], fixup: Fixup, expander: LoopExpander) -> Value:
        """Adds the registers up, the invariant ones first, so that their sum can leave the loop."""
        total: Value = expander.number(0)
        for register in sorted(registers, key=lambda register: not register.is_invariant):
            value = self._register(register, fixup, expander)
            if is_pointer(total) and is_pointer(value):  # only in a comparison
                value = expander.resized(value, expander.type)
            total = expander.add(total, value)
        return total

    def _value(self, fixup: Fixup, use: LoopUse, formula: Formula, at: Instruction) -> Value:
        """Computes a formula. What is meant to fold stays beside the user, where instruction selection sees it."""
        expander = self.expander.at(at, use.bits)
        total = expander.add(self._sum(formula.summed, fixup, expander), expander.number(formula.unfolded))
        if formula.scaled and formula.scale != 1:
            total = expander.add_product(total, [self._register(formula.scaled, fixup, expander)], formula.scale)
        beside_user = self.expander.at(at, use.bits, hoists=False)
        if formula.symbol:
            total = beside_user.add(total, formula.symbol)
        return beside_user.add(total, expander.number(formula.offset + fixup.offset))

    def _test(self, fixup: Fixup, use: LoopUse, formula: Formula) -> None:
        """Rewrites a comparison as a test for equality."""
        test = fixup.user
        if test.predicate not in ("eq", "ne"):
            test.predicate = "ne" if self.uses.exit_tests[test].stays_if == test.predicate else "eq"
        expander = self.expander.at(test, use.bits)
        total, constant = self._sum(formula.summed, fixup, expander), formula.offset + formula.unfolded
        if formula.scale == -1 and formula.scaled:
            right = expander.add(total, expander.number(constant))
            left = self._register(formula.scaled, fixup, expander)
        else:
            left, right = total, expander.number(-constant)
        if left.type != right.type:
            left, right = expander.resized(left, expander.type), expander.resized(right, expander.type)
        test.operands, test.flags = [left, right], ()
