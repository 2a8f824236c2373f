"""The eight ways to derive new formulae from old."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

from layoutviz.plugin import Polynomial, Widened, always_continues, values
from layoutviz_lsr.formulae import Formula, LoopUse, mentions
from layoutviz_lsr.induction import Register
from layoutviz_lsr.uses import LoopUses

_REASSOCIATION_DEPTH = 3
_MOST_FORMULAE = 250  # for one use, after which its sums are not split further
Generator = Callable[[LoopUse, Formula], Iterator[Formula]]


class Generators:
    """Offers each use the formulae that follow from those it has. `is_symbol` says which globals can fold."""

    def __init__(self, uses: LoopUses, is_symbol: Callable[[values.GlobalRef], bool]) -> None:
        self._loop_uses, self.is_symbol = uses, is_symbol
        self.uses = [use for use in uses.all if use.fixups]
        self.counters = [uses.induction.values[phi].affine for phi in uses.induction.counters]
        self.factors = _factors(uses.all)

    def run(self) -> None:
        for use in self.uses:
            for formula in list(use.formulae):
                self._reassociate(use, formula, _REASSOCIATION_DEPTH)
            self._apply(use, "combination", self._combinations)
        for use in self.uses:
            self._apply(use, "symbolic offset", self._symbolic_offsets)
            self._apply(use, "constant offset", self._constant_offsets)
            self._apply(use, "scaled test", self._test_scales)
            self._apply(use, "scale", self._scales)
        self._truncate()
        self._cross_use_offsets()

    def _apply(self, use: LoopUse, origin: str, generator: Generator) -> None:
        for formula in list(use.formulae):
            for new in generator(use, formula):
                use.offer(new, origin)

    def _reassociate(self, use: LoopUse, formula: Formula, depth: int) -> None:
        for new in self._reassociations(use, formula):
            if len(use.formulae) < _MOST_FORMULAE and use.offer(new, "reassociation") and depth > 1:
                self._reassociate(use, new, depth - 1)

    def _reassociations(self, use: LoopUse, formula: Formula) -> Iterator[Formula]:
        """Splits one addend off a register, so that either part can be shared or hoisted."""
        beside_two = len(formula.registers) > 1
        for position, register in enumerate(formula.summed):
            addends = register.addends
            if register.varies or len(addends) < 2:
                continue
            for addend in (*self._as_counted(register), *addends):
                sides, unfolded = [], formula.unfolded
                for side in (addend, register - addend):
                    if self._would_fold(use, side, beside_two):
                        break
                    if side.is_constant and use.instruction_set.is_immediate(unfolded + side.constant):
                        unfolded += side.constant
                    else:
                        sides.append(side)
                else:
                    yield replace(formula, unfolded=unfolded).replacing(position, *sides)

    def _as_counted(self, register: Register) -> Iterator[Register]:
        """Yields multiples of the loop's counters: the code's addends before its sums were multiplied out."""
        if not register.step:
            return
        for counter in self.counters:
            ratio, rest = register.step.divided_by(counter.step)
            if counter.bits == register.bits and ratio.is_constant and not rest and not counter.has_pointers:
                yield counter * ratio.constant_term

    def _would_fold(self, use: LoopUse, side: Register, beside_two: bool) -> bool:
        symbol = self._symbol_in(side)
        rest = side.start - Polynomial.symbol(symbol) if symbol else side.start
        is_bare = not side.step and rest.is_constant
        beside_two |= bool(symbol)  # a symbol that folds only beside one register must be free to become a base
        return is_bare and use.always_folds(rest.constant_term, beside_two=beside_two, has_symbol=bool(symbol))

    def _combinations(self, use: LoopUse, formula: Formula) -> Iterator[Formula]:
        """Adds the invariant registers up into one."""
        invariant = [register for register in formula.summed if register.is_invariant]
        if invariant and len({register.bits for register in invariant}) == 1:
            total = sum(invariant[1:], invariant[0])
            others = [register for register in formula.summed if not register.is_invariant]
            if len(invariant) > 1 and total:
                yield formula.with_summed((total, *others))
            if formula.unfolded:
                yield replace(formula, unfolded=0).with_summed((total + formula.unfolded, *others))

    def _symbol_in(self, register: Register) -> values.GlobalRef | None:
        base = register.base
        return base if isinstance(base, values.GlobalRef) and self.is_symbol(base) else None

    def _symbolic_offsets(self, use: LoopUse, formula: Formula) -> Iterator[Formula]:
        """Moves a global's address out of a register, to where it can fold."""
        for position, register in enumerate(formula.summed):
            if not formula.symbol and (symbol := self._symbol_in(register)):
                rest = register.like(register.start - Polynomial.symbol(symbol), register.step)
                yield replace(formula, symbol=symbol).replacing(position, rest)

    def _constant_offsets(self, use: LoopUse, formula: Formula) -> Iterator[Formula]:
        """Moves a constant between a register and the offset."""
        for position, register in enumerate(formula.summed):
            for moved in (*use.extremes, -register.constant):
                if moved and not register.varies:
                    yield replace(formula, offset=formula.offset - moved).replacing(position, register + moved)

    def _test_scales(self, use: LoopUse, formula: Formula) -> Iterator[Formula]:
        """Multiplies a test for zero, so that it can use another use's counter."""
        if use.kind != "zero test" or any(register.has_pointers for register in formula.registers):
            return
        for factor in self.factors:
            if _may_scale_test(self._loop_uses, use, factor):
                yield Formula(
                    tuple(register * factor for register in formula.bases),
                    formula.scale,
                    formula.scaled and formula.scaled * factor,
                    values.signed(formula.offset * factor, use.bits),
                    unfolded=values.signed(formula.unfolded * factor, use.bits),
                )

    def _scales(self, use: LoopUse, formula: Formula) -> Iterator[Formula]:
        """Writes a register as a scale times a smaller one."""
        is_bare_test = use.kind == "zero test" and len(formula.registers) == 1 and not formula.offset
        if formula.scale not in (0, 1) or is_bare_test:
            return
        for position, register in enumerate(formula.summed):
            if register.is_invariant or (register.has_pointers and use.kind != "zero test"):
                continue
            others = (*formula.summed[:position], *formula.summed[position + 1 :])
            factors = self.factors if register.step else sorted({access.size for access in use.accesses} - {1})
            for factor in factors:
                if quotient := register.divided_by(factor):
                    yield replace(formula, bases=others, scale=factor, scaled=quotient)

    def _truncate(self) -> None:
        """Lets a narrow use take the low bits of a wider register that another use wants."""
        registers = mentions(self._loop_uses.all)
        for use in self.uses:
            wider = [register for register in registers if register.bits > use.bits and not register.has_pointers]
            if not wider or not use.instruction_set.free_truncation:
                continue
            wide_for = {register.truncated(use.bits): register for register in reversed(wider)}
            for formula in list(use.formulae):
                if not formula.symbol:
                    bases = tuple(wide_for.get(register, register) for register in formula.bases)
                    scaled = formula.scaled and wide_for.get(formula.scaled, formula.scaled)
                    use.offer(replace(formula, bases=bases, scaled=scaled), "truncation")

    def _cross_use_offsets(self) -> None:
        """Restates registers that differ by a constant in terms of the lowest, the highest and a middle one."""
        families: dict[Register, dict[int, Register]] = defaultdict(dict)
        for register in mentions(self._loop_uses.all):
            if not register.varies:
                families[register + -register.constant][register.constant] = register
        anchors: dict[Register, list[Register]] = {}
        for family in families.values():
            constants = sorted(family)
            middle = next(constant for constant in constants if 2 * constant >= constants[0] + constants[-1])
            chosen = [family[constant] for constant in dict.fromkeys((constants[0], constants[-1], middle))]
            anchors |= {register: [anchor for anchor in chosen if anchor != register] for register in family.values()}
        for use in self.uses:
            self._apply(use, "shared offset", partial(_restated, anchors=anchors))


def _restated(use: LoopUse, formula: Formula, anchors: dict[Register, list[Register]]) -> Iterator[Formula]:
    if formula.scaled and formula.scale != 1:
        for anchor in anchors.get(formula.scaled, ()):
            offset = formula.offset + (formula.scaled.constant - anchor.constant) * formula.scale
            yield replace(formula, scaled=anchor, offset=offset)
    for position, register in enumerate(formula.summed):
        if register.is_constant:
            continue
        for anchor in anchors.get(register, ()):
            gap, new = register.constant - anchor.constant, formula.replacing(position, anchor)
            yield replace(new, offset=new.offset + gap)
            if use.instruction_set.is_immediate(new.unfolded + gap):
                yield replace(new, unfolded=new.unfolded + gap)


def _factors(uses: list[LoopUse]) -> list[int]:
    """Returns the constant ratios between the loop's steps."""
    steps = dict.fromkeys(register.step for use in uses for register in use.registers if register.step)
    ratios = (larger.divided_by(smaller) for larger, smaller in permutations(steps, 2))
    factors = {ratio.constant_term for ratio, rest in ratios if ratio.is_constant and not rest}
    if any(use.kind == "zero test" for use in uses):
        factors |= {-1, *(-factor for factor in factors)}
    return sorted(factors - {0, 1}, key=lambda factor: (abs(factor), factor < 0))


def _may_scale_test(uses: LoopUses, test: LoopUse, factor: int) -> bool:
    """Returns whether a comparison may be multiplied by a factor. An even one could make it wrap too early."""
    if factor % 2:
        return True
    if test.fixups[0].user not in uses.exit_tests:
        return False
    gap = test.formulae[0].registers[0]  # it closes to zero
    branch = uses.exit_tests[test.fixups[0].user]
    if not gap.step.is_constant or branch.stays_if == "eq":
        return False
    step, room = gap.step.constant_term, 1 << test.bits - 2
    is_small = (_magnitude(gap.start, test.bits) + abs(step)) * abs(factor) < room
    if gap.start.is_constant:
        # The start is the gap one iteration before the first test, if that follows the increment.
        trips, rest = divmod(-gap.constant, step)
        return is_small and not rest and trips >= test.fixups[0].after_increment
    return (is_small or _runs_to_its_end(uses)) and _sweeps_memory(uses, test.bits, abs(step * factor))


def _magnitude(polynomial: Polynomial, bits: int) -> int:
    """Returns a bound on the polynomial's absolute value."""
    total = 0
    for monomial, coefficient in polynomial.terms.items():
        widths = (power * (symbol.bits if isinstance(symbol, Widened) else bits) for symbol, power in monomial)
        total += abs(coefficient) << sum(widths)
    return total


def _runs_to_its_end(uses: LoopUses) -> bool:
    calls = (call for call in uses.flow.instructions_in(uses.loop) if call.opcode == "call")
    returns = all(always_continues(call, uses.module) for call in calls)
    return returns and len(uses.flow.exits(uses.loop)) == 1


def _sweeps_memory(uses: LoopUses, bits: int, step: int) -> bool:
    """Returns whether some access would walk through the whole address space before the scaled gap could wrap."""
    return any(
        use.kind == "address"
        and use.bits <= bits
        and len(registers := use.formulae[0].registers) == 1
        and registers[0].step.is_constant
        and abs(registers[0].step.constant_term) >= step
        and any(
            fixup.user.block in uses.loop.blocks
            and fixup.user.opcode in ("load", "store")
            and all(uses.flow.dominates(fixup.user.block, latch) for latch in uses.loop.latches)
            for fixup in use.fixups
        )
        for use in uses.all
    )
