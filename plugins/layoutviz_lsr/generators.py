"""The eight ways to derive new formulae from old."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

from layoutviz.plugin import Polynomial, values
from layoutviz_lsr.formulae import Formula, Use, mentions
from layoutviz_lsr.registers import Register

_REASSOCIATION_DEPTH = 3
_MOST_FORMULAE = 250  # for one use, after which its sums are not split further
Generator = Callable[[Use, Formula], Iterator[Formula]]


class Generators:
    def __init__(
        self,
        uses: list[Use],
        counters: list[Register],
        is_symbol: Callable[[values.GlobalRef], bool],
        may_scale_test: Callable[[Use, int], bool],
    ) -> None:
        self.uses, self.is_symbol, self.may_scale_test = [use for use in uses if use.fixups], is_symbol, may_scale_test
        self._everything, self.counters, self.factors = uses, counters, _factors(uses)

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

    def _apply(self, use: Use, origin: str, generator: Generator) -> None:
        for formula in list(use.formulae):
            for new in generator(use, formula):
                use.offer(new, origin)

    def _reassociate(self, use: Use, formula: Formula, depth: int) -> None:
        for new in self._reassociations(use, formula):
            if len(use.formulae) < _MOST_FORMULAE and use.offer(new, "reassociation") and depth > 1:
                self._reassociate(use, new, depth - 1)

    def _reassociations(self, use: Use, formula: Formula) -> Iterator[Formula]:
        beside_two = len(formula.registers) > 1
        for position, register in enumerate(formula.summed):
            addends = [] if register.varies else register.addends
            for addend in [*self._as_counted(register), *addends] if len(addends) > 1 else ():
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
        """Multiples of the loop's own counters: the addends that the code had before its sums were multiplied out."""
        for counter in self.counters if register.step else ():
            ratio, rest = register.step.divided_by(counter.step)
            if counter.bits == register.bits and ratio.is_constant and not rest and not counter.has_pointers:
                yield counter * ratio.constant_term

    def _would_fold(self, use: Use, side: Register, beside_two: bool) -> bool:
        symbol = self._symbol_in(side)
        rest = side.start - Polynomial.symbol(symbol) if symbol else side.start
        is_bare = not side.step and rest.is_constant
        beside_two |= bool(symbol)  # a symbol that folds only beside one register must be free to become a base
        return is_bare and use.always_folds(rest.constant_term, beside_two=beside_two, has_symbol=bool(symbol))

    def _combinations(self, use: Use, formula: Formula) -> Iterator[Formula]:
        invariant = [register for register in formula.summed if register.is_invariant]
        if invariant and len({register.bits for register in invariant}) == 1:
            total, others = sum(invariant[1:], invariant[0]), [r for r in formula.summed if not r.is_invariant]
            if len(invariant) > 1 and total:
                yield formula.with_summed((total, *others))
            if formula.unfolded:
                yield replace(formula, unfolded=0).with_summed((total + formula.unfolded, *others))

    def _symbol_in(self, register: Register) -> values.GlobalRef | None:
        base = register.base
        return base if isinstance(base, values.GlobalRef) and self.is_symbol(base) else None

    def _symbolic_offsets(self, use: Use, formula: Formula) -> Iterator[Formula]:
        for position, register in enumerate(() if formula.symbol else formula.summed):
            if symbol := self._symbol_in(register):
                rest = register.like(register.start - Polynomial.symbol(symbol), register.step)
                yield replace(formula, symbol=symbol).replacing(position, rest)

    def _constant_offsets(self, use: Use, formula: Formula) -> Iterator[Formula]:
        for position, register in enumerate(formula.summed):
            for moved in (*use.extremes, -register.constant) if not register.varies else ():
                if moved:
                    yield replace(formula, offset=formula.offset - moved).replacing(position, register + moved)

    def _test_scales(self, use: Use, formula: Formula) -> Iterator[Formula]:
        if use.kind != "zero test" or any(register.has_pointers for register in formula.registers):
            return
        for factor in self.factors:
            if self.may_scale_test(use, factor):
                yield Formula(
                    tuple(register * factor for register in formula.bases),
                    formula.scale,
                    formula.scaled and formula.scaled * factor,
                    values.signed(formula.offset * factor, use.bits),
                    unfolded=values.signed(formula.unfolded * factor, use.bits),
                )

    def _scales(self, use: Use, formula: Formula) -> Iterator[Formula]:
        is_bare_test = use.kind == "zero test" and len(formula.registers) == 1 and not formula.offset
        if formula.scale not in (0, 1) or is_bare_test:
            return
        for position, register in enumerate(formula.summed):
            if register.is_invariant or (register.has_pointers and use.kind != "zero test"):
                continue
            others = (*formula.summed[:position], *formula.summed[position + 1 :])
            for factor in self.factors if register.step else sorted({access.size for access in use.accesses} - {1}):
                if quotient := register.divided_by(factor):
                    yield replace(formula, bases=others, scale=factor, scaled=quotient)

    def _truncate(self) -> None:
        """A narrow use can take the low bits of a wider register that another use wants."""
        known = mentions(self._everything)
        for use in self.uses:
            wider = [r for r in known if r.bits > use.bits and not r.has_pointers]
            wide_for = {register.truncated(use.bits): register for register in reversed(wider)}
            for formula in list(use.formulae) if wide_for and use.instruction_set.free_truncation else ():
                if not formula.symbol:
                    bases = tuple(wide_for.get(register, register) for register in formula.bases)
                    scaled = formula.scaled and wide_for.get(formula.scaled, formula.scaled)
                    use.offer(replace(formula, bases=bases, scaled=scaled), "truncation")

    def _cross_use_offsets(self) -> None:
        """Registers that differ by a constant are restated in terms of the lowest, the highest and a middle one."""
        families: dict[Register, dict[int, Register]] = defaultdict(dict)
        for register in mentions(self._everything):
            if not register.varies:
                families[register + -register.constant][register.constant] = register
        anchors: dict[Register, list[Register]] = {}
        for family in families.values():
            constants = sorted(family)
            middle = next(own for own in constants if 2 * own >= constants[0] + constants[-1])
            chosen = [family[own] for own in dict.fromkeys((constants[0], constants[-1], middle))]
            anchors |= {register: [own for own in chosen if own != register] for register in family.values()}
        for use in self.uses:
            for formula in list(use.formulae):
                for new in _restated(use, formula, anchors):
                    use.offer(new, "shared offset")


def _restated(use: Use, formula: Formula, anchors: dict[Register, list[Register]]) -> Iterator[Formula]:
    if formula.scaled and formula.scale != 1:
        for anchor in anchors.get(formula.scaled, ()):
            offset = formula.offset + (formula.scaled.constant - anchor.constant) * formula.scale
            yield replace(formula, scaled=anchor, offset=offset)
    for position, register in enumerate(formula.summed):
        for anchor in () if register.is_constant else anchors.get(register, ()):
            gap, new = register.constant - anchor.constant, formula.replacing(position, anchor)
            yield replace(new, offset=new.offset + gap)
            if use.instruction_set.is_immediate(new.unfolded + gap):
                yield replace(new, unfolded=new.unfolded + gap)


def _factors(uses: list[Use]) -> list[int]:
    """The constant ratios between the loop's steps."""
    steps = dict.fromkeys(register.step for use in uses for register in use.registers if register.step)
    ratios = (larger.divided_by(smaller) for larger, smaller in permutations(steps, 2))
    found = {ratio.constant_term for ratio, rest in ratios if ratio.is_constant and not rest}
    if any(use.kind == "zero test" for use in uses):
        found |= {-1, *(-factor for factor in found)}
    return sorted(found - {0, 1}, key=lambda factor: (abs(factor), factor < 0))
