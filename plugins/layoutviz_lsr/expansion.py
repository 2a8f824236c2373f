"""Rewrites a loop to use the chosen formulae."""

from __future__ import annotations

from layoutviz.plugin import Builder, Instruction, types, values
from layoutviz_lsr.arithmetic import Arithmetic
from layoutviz_lsr.formulae import Fixup, Formula, Use
from layoutviz_lsr.registers import Register, is_pointer
from layoutviz_lsr.uses import Uses

Value = values.Value


class Expansion:
    def __init__(self, uses: Uses, arithmetic: Arithmetic) -> None:
        self.uses, self.arithmetic, self.blocks, self.loop = uses, arithmetic, arithmetic.blocks, uses.loop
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

    def run(self, solution: list[tuple[Use, Formula]]) -> None:
        for register in (register for _, formula in solution for register in formula.registers if register.step):
            self._add_recurrence(register)
        work = [(fixup, use, formula) for use, formula in solution for fixup in use.fixups]
        # In program order, so that a later fixup can share what an earlier one computed.
        rank = self.blocks.flow.rank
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
        if register in self._phis:
            return
        header, arithmetic = self.loop.header, self.arithmetic
        entry = self.blocks.before(self.blocks.flow.innermost_loop[header])
        step = arithmetic.polynomial(register.step, register.bits, entry)
        if (phi := self._counters.get(register)) is None:
            start = arithmetic.polynomial(register.start, register.bits, entry, register.base)
            phi = Builder(header).phi(start.type, [(start, source) for source in header.phis[0].targets], "lsr.iv")
        self.replaced += phi.operands
        self._phis[register] = phi, step

    def _incremented(self, register: Register) -> Value:
        """It is made late, since a use may have computed the same sum."""
        phi, step = self._phis[register]
        following = self.arithmetic.add(phi, step, self._increments_at)
        if isinstance(following, Instruction) and following is not phi:
            following.name = "lsr.next" if phi.name.isdigit() else f"{phi.name}.next"
        return following

    def _incoming(self, fixup: Fixup, use: Use, formula: Formula) -> None:
        """What only a phi after the loop needs is computed on the way out."""
        phi, is_bare = fixup.user, formula == Formula(formula.bases[:1]) and formula.bases[0].bits == use.bits
        leaves = fixup.block in self.loop.blocks and phi.block not in self.loop.blocks
        at = self.blocks.on_edge(fixup.block, phi.block, split=leaves and not is_bare)
        new, pairs = self._value(fixup, use, formula, at), zip(phi.operands, phi.targets, strict=True)
        phi.operands = [new if source is at.block else value for value, source in pairs]

    def _register(self, register: Register, fixup: Fixup, use: Use, at: Instruction) -> Value:
        if register.step:
            value = self._incremented(register) if fixup.after_increment else self._phis[register][0]
        else:
            value = self.arithmetic.polynomial(register.start, register.bits, at, register.base)
        return value if is_pointer(value) else self.arithmetic.as_integer(value, use.bits, at)

    def _sum(self, registers: tuple[Register, ...], fixup: Fixup, use: Use, at: Instruction) -> Value | None:
        total: Value | None = None
        for register in sorted(registers, key=lambda register: not register.is_invariant):
            value = self._register(register, fixup, use, at)
            if is_pointer(total) and is_pointer(value):  # only in a comparison
                value = self.arithmetic.as_integer(value, use.bits, at)
            total = self.arithmetic.add(total, value, at)
        return total

    def _value(self, fixup: Fixup, use: Use, formula: Formula, at: Instruction) -> Value:
        """What is meant to fold comes last and stays beside the user, where instruction selection sees it."""
        arithmetic, type_ = self.arithmetic, types.IntType(use.bits)
        total = self._sum(formula.summed, fixup, use, at)
        if formula.unfolded:
            total = arithmetic.add(total, values.ConstantInt(type_, formula.unfolded), at)
        if formula.scaled and formula.scale != 1:
            total = arithmetic.add_multiple(total, self._register(formula.scaled, fixup, use, at), formula.scale, at)
        if formula.symbol:
            total = arithmetic.add(total, formula.symbol, at, hoist=False)
        return arithmetic.add(total, values.ConstantInt(type_, formula.offset + fixup.offset), at, hoist=False)

    def _test(self, fixup: Fixup, use: Use, formula: Formula) -> None:
        test, type_ = fixup.user, types.IntType(use.bits)
        if test.predicate not in ("eq", "ne"):
            test.predicate = "ne" if self.uses.exit_tests[test].stays_if == test.predicate else "eq"
        constant, left = formula.offset + formula.unfolded, self._sum(formula.summed, fixup, use, test)
        right: Value = values.ConstantInt(type_, -constant)
        if formula.scale == -1 and formula.scaled:
            right = self.arithmetic.add(left, values.ConstantInt(type_, constant), test)
            left = self._register(formula.scaled, fixup, use, test)
        assert left is not None
        if left.type != right.type:
            left, right = (self.arithmetic.as_integer(side, use.bits, test) for side in (left, right))
        test.operands, test.flags = [left, right], ()
