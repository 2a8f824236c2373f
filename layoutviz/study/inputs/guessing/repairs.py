"""Proposes other guesses, with which a run may pass the check that stopped it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, islice
from math import log2

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.types import FloatType, IntType, PointerType
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.study.inputs.guessing.conditions import WhatIf
from layoutviz.study.inputs.guessing.deciders import Deciders, Input
from layoutviz.study.inputs.guessing.defaults import Defaults

Change = Mapping[str, float]  # new values, by the names of the inputs
_MOST_VALUES = 200  # behind a branch, of which only the nearest are looked at
_MOST_INPUTS = 8
_MOST_COMBINED = 10
_MOST_PROPOSALS = 8
_LEAST_SIDE = 8  # a smaller number is hardly the side of a matrix
_LARGEST = 1 << 30


class Repairs:
    """The proposals for one run that stopped at `place`: a branch, or an instruction that failed."""

    def __init__(self, place: Instruction, deciders: Deciders, defaults: Defaults) -> None:
        self._place, self._deciders, self._defaults = place, deciders, defaults
        self._values = deciders.values[:_MOST_VALUES]
        self._as_it_was = WhatIf(deciders, {})
        guesses: dict[str, tuple[Value, Input]] = {}
        for holder, found in deciders.inputs.items():
            if found.is_guessed and isinstance(holder.type, IntType | PointerType):
                guesses.setdefault(found.name, (holder, found))
        self._guesses = dict(islice(guesses.items(), _MOST_INPUTS))

    def kernels(self, kernel: Kernel, *, has_failed: bool) -> Iterator[Kernel]:
        """Yields the kernel with each proposal, the likeliest first."""
        changes = self._turning_changes()
        positions = {found.name: found.position for found in self._deciders.inputs.values()}
        block = self._place.block
        if has_failed and self._place.opcode == "br":
            is_in_loop = block in reachable(block.successors, lambda later: later.successors)
            sure = 0 if is_in_loop or self._outcome(self._as_it_was) is None else _MOST_PROPOSALS // 2
            changes = changes[:sure] + self._longer_lengths() + changes[sure:]
        for change in [*changes[:_MOST_PROPOSALS], *self._fractions()]:
            arguments, fields = dict(kernel.arguments), dict(kernel.guessed_fields)
            for name, value in change.items():
                position = positions[name]
                if position is None:
                    fields[name] = value
                else:
                    arguments[position] = value
            yield replace(kernel, arguments=arguments, guessed_fields=fields)

    def _fractions(self) -> list[Change]:
        """Returns a half for each floating-point guess, since code often has a short cut for a factor of 1."""
        floats = (found for holder, found in self._deciders.inputs.items() if isinstance(holder.type, FloatType))
        return [{found.name: 0.5} for found in floats if found.is_guessed and found.value == 1]

    def _outcome(self, what_if: WhatIf) -> Hashable:
        """Returns the block that the branch leads to, or whether a division fails. None stands for unknown."""
        place = self._place
        if place.opcode == "br" and place.operands:
            taken = what_if.bits(place.operands[0])
            return None if taken is None else place.targets[0 if taken else 1]
        if place.opcode == "switch":
            return self._case_taken(place, what_if)
        if place.opcode in ("sdiv", "udiv", "srem", "urem"):
            divisor = what_if.bits(place.operands[1])
            return None if divisor is None else divisor == 0
        return None

    @staticmethod
    def _case_taken(switch: Instruction, what_if: WhatIf) -> Hashable:
        selector, *cases = map(what_if.bits, switch.operands)
        if selector is None:
            return None
        return switch.targets[1 + cases.index(selector) if selector in cases else 0]

    def _comparisons(self, what_if: WhatIf) -> tuple[int | None, ...]:
        tests = (value for value in self._values if isinstance(value, Instruction) and value.opcode == "icmp")
        return tuple(map(what_if.bits, tests))

    def _turning_changes(self) -> list[Change]:
        """Returns changes that turn the branch, alone or together, and then those that only turn a test behind it."""
        outcome, comparisons = self._outcome(self._as_it_was), self._comparisons(self._as_it_was)
        turning: list[Change] = []
        helping: list[Change] = []
        effects = set()
        for name, value in sorted(self._single_changes(), key=lambda change: self._unlikeliness(*change)):
            what_if = WhatIf(self._deciders, {name: value})
            effect = name, self._outcome(what_if), self._comparisons(what_if)
            if effect in effects:
                continue
            effects.add(effect)
            if effect[1] not in (outcome, None):
                turning.append({name: value})
            elif effect[2] != comparisons:
                helping.append({name: value})
        if outcome is not None and not turning:
            for count in (2, 3, 4):
                for parts in combinations(helping[:_MOST_COMBINED], count):
                    change = {name: value for part in parts for name, value in part.items()}
                    if len(change) == count and self._outcome(WhatIf(self._deciders, change)) not in (outcome, None):
                        turning.append(change)
        return turning + helping

    def _single_changes(self) -> Iterator[tuple[str, int]]:
        """Yields the values worth trying for each guess: those that it might be compared with, and their neighbours."""
        met = {self._as_it_was.number(value) for value in [*self._values, *self._place.operands]}
        numbers = {abs(number) for number in met if number is not None} | {0}
        factors = {value.value for value in self._values if isinstance(value, ConstantInt) and 1 < value.value <= 16}
        size = self._deciders.kernel.default_size
        nearby = {number + step for number in numbers for step in (-1, 0, 1)}
        nearby |= {number * factor for number in numbers for factor in factors} | {size, size // 2, 2 * size}
        for name, (holder, found) in self._guesses.items():
            if found.value is None:
                values = [0]
            elif isinstance(holder.type, IntType):
                largest = min((1 << holder.type.bits - 1) - 1, _LARGEST) or 1
                least = 1 if self._defaults.bounds_a_loop(holder) else 0
                values = self._defaults.choices_of(holder) or [value for value in nearby if least <= value <= largest]
            else:
                values = []
            yield from ((name, value) for value in sorted(values) if value != found.value)

    def _unlikeliness(self, name: str, value: int) -> tuple[bool, bool, float]:
        """Ranks a change. A size should stay large, is the last thing to change, and should change little."""
        holder, found = self._guesses[name]
        role = self._defaults.role_of(holder)
        is_size = found.value is not None and role in ("size", "length", "pitch")
        old = abs(found.value or 0)
        return is_size and value < min(old, 8), is_size and role == "size", abs(log2((abs(value) + 1) / (old + 1)))

    def _longer_lengths(self) -> list[Change]:
        """Returns ever longer values for the lengths in a failed check, which may be `index < length`.

        If no guess is known to be a length, the one that is nearest to the check is taken for it.
        """
        numbers = {name: int(found.value) for name, (_, found) in self._guesses.items() if found.value}
        lengths = [name for name in numbers if self._defaults.role_of(self._guesses[name][0]) == "length"]
        if not numbers:
            return []
        lengths = lengths or list(numbers)[:1]
        shortest = min(numbers[name] for name in lengths)
        size = self._deciders.kernel.default_size
        others = (found for found in self._deciders.inputs.values() if found.name not in lengths)
        sides = {int(found.value) for found in others if found.value and found.value >= _LEAST_SIDE} or {size}
        areas = sorted(first * second for first, second in combinations_with_replacement(sides, 2))
        proposals = {max(sides), *areas[-2:], 4 * areas[-1], max(sides) * areas[-1], 64 * shortest * size}
        if self._deciders.reads_made_up_data:
            proposals.add(4 * size)  # made-up indices stay below that
        values = (value for value in sorted(proposals) if shortest < value <= _LARGEST)
        return [{name: max(numbers[name], value) for name in lengths} for value in values]
