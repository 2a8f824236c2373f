"""Rewrites a loop to use the chosen formulae."""

from __future__ import annotations

from layoutviz.plugin import Builder, Instruction, values
from layoutviz_lsr.arithmetic import LoopExpander
from layoutviz_lsr.formulae import Fixup, Formula, Use
from layoutviz_lsr.registers import Register, is_pointer
from layoutviz_lsr.uses import Uses

Value = values.Value


class Expansion:
    def __init__(self, uses: Uses, expander: LoopExpander) -> None:
        self.uses, self.expander = uses, expander
        self.blocks, self.loop = expander.blocks, uses.loop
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
        """Gives the register a phi: one of the loop's own if that has the same values, and else a new one."""
        if register in self._phis:
            return
        header = self.loop.header
        before_loop = self.expander.at(self.blocks.before(self.blocks.flow.innermost_loop[header]), register.bits)
        step = before_loop.expand(register.step)
        phi = self._counters.get(register)
        if phi is None:
            start = before_loop.start_of(register)
            phi = Builder(header).phi(start.type, [(start, source) for source in header.phis[0].targets], "lsr.iv")
        self.replaced += phi.operands
        self._phis[register] = phi, step

    def _incremented(self, register: Register) -> Value:
        """It is made late, since a use may have computed the same sum."""
        phi, step = self._phis[register]
        following = self.expander.at(self._increments_at, register.bits).add(phi, step)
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

    def _value(self, fixup: Fixup, use: Use, formula: Formula, at: Instruction) -> Value:
        """Computes a formula. What is meant to fold stays beside the user, where instruction selection sees it."""
        expander = self.expander.at(at, use.bits)
        total = expander.add(self._sum(formula.summed, fixup, expander), expander.number(formula.unfolded))
        if formula.scaled and formula.scale != 1:
            total = expander.add_product(total, [self._register(formula.scaled, fixup, expander)], formula.scale)
        beside_user = self.expander.at(at, use.bits, hoists=False)
        if formula.symbol:
            total = beside_user.add(total, formula.symbol)
        return beside_user.add(total, expander.number(formula.offset + fixup.offset))

    def _test(self, fixup: Fixup, use: Use, formula: Formula) -> None:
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
