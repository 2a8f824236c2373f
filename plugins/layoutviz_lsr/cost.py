"""What a choice of formulae costs. Each register is charged once for the whole loop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from layoutviz.plugin import InstructionSet
from layoutviz_lsr.formulae import Formula, Use, address_of
from layoutviz_lsr.registers import Register

COMPONENTS = ("instructions", "registers", "recurrences", "multiplies", "base_adds", "scales", "immediates", "setup")
_FIELD_BITS = 24
_FIELD = (1 << _FIELD_BITS) - 1
_SYMBOL_BITS = 64


class Costs:
    """A cost is one integer with a field for each component, the weightiest on top, so that sums compare in order."""

    def __init__(self, instruction_set: InstructionSet, registers: int) -> None:
        self.instruction_set, self._spare = instruction_set, registers - 1
        self.order: tuple[str, ...] = tuple(dict.fromkeys(instruction_set.cost_order))
        fields = [*self.order, *(name for name in COMPONENTS if name not in self.order)]
        self._shift = {name: _FIELD_BITS * place for place, name in enumerate(reversed(fields))}
        self._unranked = _FIELD_BITS * (len(fields) - len(self.order))
        self._registers: dict[Register, int] = {}

    def _packed(self, **parts: int) -> int:
        return sum(amount << self._shift[name] for name, amount in parts.items())

    def parts(self, cost: int) -> dict[str, int]:
        """The components that count on this target, the weightiest first."""
        return {name: self._with_spills(cost) >> self._shift[name] & _FIELD for name in self.order}

    def _with_spills(self, cost: int) -> int:
        spills = (cost >> self._shift["registers"] & _FIELD) - self._spare
        return cost + (spills << self._shift["instructions"]) if spills > 0 else cost

    def rank(self, cost: int) -> int:
        """Lower is better."""
        needs_temporary = self.instruction_set.base_adds_take_a_register and cost >> self._shift["base_adds"] & _FIELD
        return (self._with_spills(cost) + (bool(needs_temporary) << self._shift["registers"])) >> self._unranked

    def of_register(self, register: Register) -> int:
        if register not in self._registers:
            terms = register.start.terms.items()
            leaves = sum(len(monomial) + (factor != 1 or not monomial) for monomial, factor in terms)
            multiplies = sum(len(monomial) + (factor != 1) - 1 for monomial, factor in terms) * register.varies
            steps = bool(register.step)
            self._registers[register] = self._packed(
                instructions=steps + multiplies,
                registers=1,
                recurrences=steps,
                multiplies=multiplies,
                setup=leaves or 1,
            )
        return self._registers[register]

    def of_formula(self, use: Use, formula: Formula) -> int:
        """Without its registers."""
        address = address_of(formula)
        scale_cost = use.folding_cost(address) if formula.scale else 0
        adds = len(formula.registers) - 1 - bool(formula.bases and formula.scale and scale_cost is not None)
        adds, immediates = adds + bool(formula.unfolded), 0
        for own, count in Counter(fixup.offset for fixup in use.fixups).items():
            offset = formula.offset + own
            immediates += count * (_SYMBOL_BITS if formula.symbol else _signed_bits(offset))
            adds += count * bool(use.kind == "address" and offset and use.folding_cost(address, [own]) is None)
        instructions = adds
        if use.kind == "zero test":
            is_bare = len(formula.registers) == 1 and not (formula.offset or formula.unfolded or formula.scale)
            instructions = not (is_bare or self.instruction_set.fused_branches)
        scales = formula.scale != 1 if scale_cost is None else scale_cost
        return self._packed(instructions=instructions, base_adds=adds, scales=scales, immediates=immediates)

    def total(self, choices: Iterable[tuple[Use, Formula]]) -> int:
        chosen = list(choices)
        registers = {register for _, formula in chosen for register in held(formula)}
        return sum(self.of_formula(*choice) for choice in chosen) + sum(map(self.of_register, registers))

    def alone(self, use: Use, formula: Formula) -> int:
        """Its rank if no other use shared its registers."""
        return self.rank(self.total([(use, formula)]))


def held(formula: Formula) -> list[Register]:
    """The registers that choosing it keeps live."""
    return [*formula.registers, *filter(None, (register.step_register for register in formula.registers))]


def _signed_bits(number: int) -> int:
    return (number if number >= 0 else ~number).bit_length() + 1 if number else 0
