"""The uses of induction variables, the formulae that could compute them, and which of those the target can fold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from layoutviz.plugin import AccessKind, Address, Block, Instruction, InstructionSet, values
from layoutviz_lsr.induction import Register

# A `zero test` is x == n taken as n - x == 0. A `special` use lies after the loop, and may negate a register.
Kind = Literal["address", "zero test", "basic", "special"]
_LARGEST_OFFSET = (1 << 63) - 1


@dataclass(frozen=True)
class Formula:
    """One way to compute a use: symbol + offset + the sum of `bases` + scale × `scaled` + `unfolded`."""

    bases: tuple[Register, ...]
    scale: int = 0
    scaled: Register | None = None
    offset: int = 0  # meant to fold into the using instruction, like the symbol
    symbol: values.GlobalRef | None = None
    unfolded: int = 0  # costs an add, but no register
    origin: str = field(default="as written", compare=False)

    @property
    def registers(self) -> tuple[Register, ...]:
        return (*self.bases, self.scaled) if self.scaled else self.bases

    @property
    def summed(self) -> tuple[Register, ...]:
        """The registers that are added as they are."""
        return self.registers if self.scale == 1 else self.bases

    @property
    def held(self) -> list[Register]:
        """The registers that choosing it keeps live, which include those of their steps."""
        return [*self.registers, *filter(None, (register.step_register for register in self.registers))]

    @property
    def address(self) -> Address:
        return Address(bool(self.bases), self.scale, self.offset, self.symbol is not None)

    def with_summed(self, registers: Iterable[Register]) -> Formula:
        """Returns the formula with other `summed` registers, in canonical form.

        Of several registers with no scale, one is held as scaled by 1: a recurrence, if there is one.
        """
        summed = sorted(filter(None, registers), key=lambda register: bool(register.step))
        if self.scale not in (0, 1):
            return replace(self, bases=tuple(summed))
        if len(summed) > 1:
            return replace(self, bases=tuple(summed[:-1]), scale=1, scaled=summed[-1])
        return replace(self, bases=tuple(summed), scale=0, scaled=None)

    def replacing(self, position: int, *registers: Register) -> Formula:
        """Returns the formula with `registers` in the place of one of `summed`."""
        return self.with_summed((*self.summed[:position], *registers, *self.summed[position + 1 :]))


@dataclass(eq=False)
class Fixup:
    """One operand to rewrite; for a zero test, the whole comparison."""

    user: Instruction
    operand: int
    block: Block  # where it is evaluated: for a phi, the block that it comes from
    offset: int = 0
    after_increment: bool = False


@dataclass(eq=False)
class LoopUse:
    """Fixups whose values differ only by their offsets. With none, it stands for a value that is live anyway."""

    kind: Kind
    bits: int
    instruction_set: InstructionSet
    fixups: list[Fixup] = field(default_factory=list)
    accesses: frozenset[AccessKind] = frozenset()
    formulae: list[Formula] = field(default_factory=list)
    dropped: list[tuple[Formula, str]] = field(default_factory=list)  # each with the narrowing step that dropped it
    _offered: set[frozenset[tuple[Register, int]]] = field(default_factory=set)

    @property
    def extremes(self) -> tuple[int, ...]:
        """The least and the greatest offset of a fixup."""
        offsets = [fixup.offset for fixup in self.fixups] or [0]
        return tuple(sorted({min(offsets), max(offsets)}))

    @property
    def registers(self) -> dict[Register, None]:
        return {register: None for formula in self.formulae for register in formula.registers}

    def offer(self, formula: Formula, origin: str) -> bool:
        """Adds the formula if it is legal, and the first with its registers. Returns whether it did."""
        key = frozenset(Counter(formula.registers).items())
        if not key or key in self._offered or not self.is_legal(formula):
            return False
        self._offered.add(key)
        self.formulae.append(replace(formula, origin=origin))
        return True

    def keep(self, kept: Iterable[Formula], reason: str) -> None:
        staying = set(kept)
        self.dropped += [(formula, reason) for formula in self.formulae if formula not in staying]
        self.formulae = [formula for formula in self.formulae if formula in staying]

    def is_legal(self, formula: Formula) -> bool:
        address = formula.address
        return self.folds(address) or (formula.scale == 1 and self.folds(replace(address, scale=0)))

    def folds(self, address: Address) -> bool:
        return self.folding_cost(address) is not None

    def always_folds(self, offset: int, *, beside_two: bool, has_symbol: bool = False) -> bool:
        """Returns whether an offset folds beside a scaled register, and beside a base too if `beside_two`."""
        return self.folds(Address(beside_two, -1 if self.kind == "zero test" else 1, offset, has_symbol))

    def folding_cost(self, address: Address, offsets: Sequence[int] = ()) -> int | None:
        """Returns the cost of the address's scale; None unless the users absorb all of it, at each offset."""
        most = 0
        for offset in offsets or self.extremes:
            moved = Address(address.has_base, address.scale, address.offset + offset, address.has_symbol)
            if (cost := self._cost_at(moved)) is None:
                return None
            most = max(most, cost)
        return most

    def _cost_at(self, address: Address) -> int | None:
        if abs(address.offset) > _LARGEST_OFFSET:
            return None
        if self.kind == "address":
            costs = {self.instruction_set.mode_cost(address, access) for access in self.accesses}
            return None if None in costs else max(filter(None, costs), default=0)
        if address.has_symbol or address.scale not in ((0,) if self.kind == "basic" else (0, -1)):
            return None
        if not address.offset:
            return 0
        compared = address.offset if address.scale else -address.offset
        has_room = self.kind == "zero test" and not (address.scale and address.has_base)
        return 0 if has_room and self.instruction_set.is_immediate(compared) else None


def mentions(uses: Iterable[LoopUse]) -> Counter[Register]:
    """Counts how many uses have each register in some formula."""
    return Counter(register for use in uses for register in use.registers)
