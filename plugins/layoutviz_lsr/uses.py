"""Collects the operands that use a loop's induction expressions, and groups them into uses."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

from layoutviz.plugin import (
    AccessKind,
    Address,
    Instruction,
    InstructionSet,
    Module,
    Polynomial,
    access_kind,
    exit_tests,
    references,
    types,
    values,
)
from layoutviz_lsr.formulae import Fixup, Formula, Kind, LoopUse, mentions
from layoutviz_lsr.induction import Induction, InductionExpression, Register


class LoopUses:
    """The uses of one loop's induction expressions, in `all`, each with the formula in which it is written."""

    def __init__(
        self,
        module: Module,
        induction: Induction,
        users: Mapping[values.Value, list[Instruction]],
        instruction_set: InstructionSet,
    ) -> None:
        self.module, self.instruction_set = module, instruction_set
        self.induction, self.users = induction, users
        self.loop, self.flow = induction.loop, induction.evolution.flow
        self.latch = self.loop.latches[0] if len(self.loop.latches) == 1 else None
        self.exit_tests = {
            test.comparison: test for test in exit_tests(self.flow, self.loop) if len(users[test.comparison]) == 1
        }
        self.latch_test = next((test.comparison for test in self.exit_tests.values() if test.block is self.latch), None)
        self.all: list[LoopUse] = []
        self._by_expression: dict[Hashable, LoopUse] = {}
        for fixup in self._fixups():
            self._add(fixup)
        self._add_live_values()

    def _fixups(self) -> Iterator[Fixup]:
        moving, rank = self.induction.values, self.flow.rank
        users = {user for value in moving for user in self.users.get(value, ()) if user not in moving}
        for block in sorted({user.block for user in users if user.block in rank}, key=rank.__getitem__):
            for user in filter(users.__contains__, block.instructions):
                for position, operand in enumerate(user.operands):
                    fixup = Fixup(user, position, user.targets[position] if user.opcode == "phi" else block)
                    if operand in moving and fixup.block in rank:
                        fixup.after_increment = self._follows_increment(fixup)
                        yield fixup

    def _follows_increment(self, fixup: Fixup) -> bool:
        """Returns whether it should use the incremented value, which lets the old one die at the increment."""
        if self.latch is None or fixup.user.block in self.loop.blocks:
            return fixup.user is self.latch_test
        return self.flow.dominates(self.latch, fixup.block)

    def _add(self, fixup: Fixup) -> None:
        expression = self.induction.values[fixup.user.operands[fixup.operand]]
        if fixup.after_increment:
            affine = expression.affine
            expression = replace(expression, affine=affine.like(affine.start - affine.step, affine.step))
        if (limit := self._limit(fixup, expression)) is not None:
            use = LoopUse("zero test", limit.bits, self.instruction_set, [fixup])
            use.offer(Formula((limit - expression.affine,)), "as written")
            if limit.has_pointers:  # the subtraction may have cancelled the pointer that an access steps anyway
                use.offer(Formula((limit,), -1, expression.affine), "as written")
            self.all.append(use)
        elif access := self._access(fixup.user, fixup.operand):
            self._join(fixup, "address", expression, frozenset([access]))
        else:
            self._join(fixup, "basic" if fixup.user.block in self.loop.blocks else "special", expression, frozenset())

    def _join(self, fixup: Fixup, kind: Kind, expression: InductionExpression, accesses: frozenset[AccessKind]) -> None:
        """Adds the fixup to a use whose value differs from it by a constant that folds, or else to a new one."""
        new = LoopUse(kind, expression.affine.bits, self.instruction_set, accesses=accesses)
        constant = expression.affine.constant
        if constant and new.always_folds(constant, beside_two=True):
            fixup.offset, expression = constant, replace(expression, affine=expression.affine + -constant)
        key = kind, expression, frozenset(access.space for access in accesses)
        if (old := self._by_expression.get(key)) and _can_take(old, fixup.offset, accesses):
            old.fixups.append(fixup)
            old.accesses |= accesses
            return
        new.fixups.append(fixup)
        new.offer(Formula(()).with_summed((expression.affine, expression.varying)), "as written")
        self._by_expression[key] = new
        self.all.append(new)

    def _access(self, user: Instruction, position: int) -> AccessKind | None:
        if user.opcode == "inttoptr" and self.users[user]:  # an address in integer form
            kinds = {self._access(access, access.operands.index(user)) for access in self.users[user]}
            return kinds.pop() if len(kinds) == 1 else None
        if (user.callee or "").startswith("llvm.prefetch") and position == 1:
            return access_kind(self.module, user.operands[position], None)
        reference = next((candidate for candidate in references(user) if candidate.pointer == position), None)
        return access_kind(self.module, user.operands[position], reference.type) if reference else None

    def _limit(self, fixup: Fixup, expression: InductionExpression) -> Register | None:
        """Returns the value at which a comparison's result changes, if it is or can become a test for equality."""
        test, moving = fixup.user, expression.affine
        if test.opcode != "icmp" or test.block not in self.loop.blocks or expression.varying:
            return None
        other = self.induction.expression(test.operands[1 - fixup.operand])
        if other is None or other.varying or other.affine.step or not self._compares_as_integers(test):
            return None
        if test.predicate in ("eq", "ne"):
            return other.affine
        if test not in self.exit_tests or not (other.affine.is_constant and (moving.start * moving.step).is_constant):
            return None
        first = self.induction.values[test.operands[fixup.operand]].affine
        stays_if = self.exit_tests[test].stays_if_operand(fixup.operand)
        end = _first_to_fail(first, stays_if, other.affine.constant)
        return None if end is None else moving.like(Polynomial.of(end))

    def _compares_as_integers(self, test: Instruction) -> bool:
        type_, layout = test.operands[0].type, self.module.data_layout
        if not isinstance(type_, types.PointerType):
            return True
        return layout.is_integral(type_) and layout.bits(type_) == layout.index_type(type_).bits

    def _add_live_values(self) -> None:
        """Adds a use for each value that the loop needs anyway, so that a formula can name it for free."""
        named = {symbol for register in mentions(self.all) for symbol in register.start.symbols | register.step.symbols}
        rewritten = {use.fixups[0].user for use in self.all if use.kind == "zero test"}
        needed = {
            operand: None
            for user in self.flow.instructions_in(self.loop)
            if user not in self.induction.values and user not in rewritten and self._stays(user)
            for operand in user.operands
            if operand in named and not isinstance(operand, values.Constant)
        }
        outer = self.loop.parent
        while outer:  # its counters pass through this loop
            needed |= {
                phi: None for phi in outer.header.phis if phi in named and self.induction.evolution.recurrence(phi)
            }
            outer = outer.parent
        for expression in map(self.induction.expression, needed):
            if expression and not expression.varying and not expression.affine.step:
                self.all.append(LoopUse("basic", expression.affine.bits, self.instruction_set))
                self.all[-1].offer(Formula((expression.affine,)), "live anyway")

    def _stays(self, user: Instruction) -> bool:
        """Returns whether it outlasts the rewrite. Arithmetic on invariants goes away with the expressions it feeds."""
        if user.opcode == "phi":
            return False
        expression = self.induction.expression(user)
        return expression is None or bool(expression.varying)


def _can_take(use: LoopUse, offset: int, accesses: frozenset[AccessKind]) -> bool:
    """Returns whether the use's spread of offsets would still fold, with one more fixup."""
    spread = max(*use.extremes, offset) - min(*use.extremes, offset)
    widened = replace(use, fixups=[], accesses=use.accesses | accesses)
    return not spread or widened.folds(Address(True, 1, spread))


def _first_to_fail(counter: Register, stays_if: str, limit: int) -> int | None:
    """Returns the first value of a constant counter that fails the predicate, if it gets there without wrapping."""
    if not (counter.start.is_constant and counter.step.is_constant):
        return None
    start, step = counter.constant, counter.step.constant_term
    if (step > 0) != (stays_if[1] == "l"):
        return None
    size = 1 << counter.bits
    if stays_if[0] == "s":
        least = -size // 2
    else:
        least = 0
        start, limit = start % size, limit % size
    limit += {"le": 1, "ge": -1}.get(stays_if[1:], 0)
    end = start + step * max(-((start - limit) // step), 0)
    return end if least <= end < least + size else None
