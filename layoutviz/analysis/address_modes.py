"""Matches addresses against the target's addressing modes, as instruction selection does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from layoutviz.analysis.operations import Term
from layoutviz.targets.instruction_set import AccessKind, Address, InstructionSet

_DEEPEST = 5  # as in LLVM's matcher


class Mode(NamedTuple):
    """symbol + the sum of scale × register + offset."""

    registers: tuple[tuple[Term, int], ...] = ()
    offset: int = 0
    symbol: Term | None = None
    absorbed: tuple[Term, ...] = ()

    @property
    def address(self) -> Address | None:
        """None unless it has at most one base and one index."""
        scales = sorted((scale for _, scale in self.registers), key=lambda scale: scale != 1)
        has_base = scales[:1] == [1]
        if len(scales) > 1 + has_base:
            return None
        return Address(has_base, scales[-1] if len(scales) > has_base else 0, self.offset, self.symbol is not None)


def in_a_register(term: Term) -> Mode:
    return Mode(((term, 1),))


class Matcher:
    """`worth` says what it would save to absorb a term."""

    def __init__(self, machine: InstructionSet, worth: Callable[[Term], int]) -> None:
        self._machine, self._worth = machine, cache(worth)
        self._known: dict[tuple[Term, int], list[Mode]] = {}

    def best(self, pointer: Term, access: AccessKind) -> Mode:
        best, highest = in_a_register(pointer), (0, 0)
        scored = [(sum(map(self._worth, mode.absorbed)), mode) for mode in self._modes(pointer, _DEEPEST)]
        for score, mode in sorted(scored, key=lambda pair: -pair[0]):
            if score < highest[0]:
                break
            cost = self._machine.mode_cost(address, access) if (address := mode.address) else None
            if cost is not None and (score, -cost) > highest:
                best, highest = mode, (score, -cost)
        return best

    def _modes(self, term: Term, depth: int) -> list[Mode]:
        if (term, depth) not in self._known:
            found = [in_a_register(term)]
            if term.opcode in ("constant", "symbol"):
                found.append(Mode((), term.number, term if term.opcode == "symbol" else None))
            elif depth and term.shape == "scalar":
                found += (mode for mode in self._taken_apart(term, depth - 1) if mode.address)
            self._known[term, depth] = found
        return self._known[term, depth]

    def _taken_apart(self, term: Term, depth: int) -> Iterator[Mode]:
        if term.opcode not in ("add", "sub", "shl", "mul"):
            return
        left, right = term.operands
        if term.opcode == "add":
            for first, second in product(self._modes(left, depth), self._modes(right, depth)):
                if len(first.registers) + len(second.registers) <= 2 and not (first.symbol and second.symbol):
                    registers, absorbed = first.registers + second.registers, (*first.absorbed, *second.absorbed, term)
                    yield Mode(registers, first.offset + second.offset, first.symbol or second.symbol, absorbed)
        elif right.opcode == "constant":
            scale = {"sub": 1, "shl": 1 << right.number % term.bits, "mul": right.number}[term.opcode]
            for mode in self._modes(left, depth):
                if term.opcode == "sub":
                    yield mode._replace(offset=mode.offset - right.number, absorbed=(*mode.absorbed, term))
                elif len(mode.registers) == 1 and not mode.symbol and scale:
                    index, inner = mode.registers[0]
                    yield Mode(((index, inner * scale),), mode.offset * scale, None, (*mode.absorbed, term))
