"""A function's address operations, and which of them the target's addressing modes absorb."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from layoutviz.analysis.accesses import references
from layoutviz.analysis.address_terms import AddressTerm, AddressTerms, is_integral, slice_of
from layoutviz.analysis.loops import ControlFlow, Loop, control_flow
from layoutviz.analysis.spaces import access_kind
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import CALLS, Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import IntType, PointerType
from layoutviz.ir.values import Constant, GlobalRef, Value
from layoutviz.targets.instruction_set import AccessKind, Address, InstructionSet

_DEEPEST = 5  # as in LLVM's matcher
_ITERATIONS_GUESS = 16


class AddressMode(NamedTuple):
    """An address as an instruction would encode it: symbol + the sum of scale × register + offset."""

    registers: tuple[tuple[AddressTerm, int], ...] = ()  # each with its scale
    offset: int = 0
    symbol: AddressTerm | None = None
    absorbed: tuple[AddressTerm, ...] = ()  # the operations that the mode does for free

    @property
    def address(self) -> Address | None:
        """The mode's shape, for the target to price. It is None unless there is at most one base and one index."""
        index_scales = [scale for _, scale in self.registers]
        has_base = 1 in index_scales
        if has_base:
            index_scales.remove(1)
        if len(index_scales) > 1:
            return None
        return Address(has_base, index_scales[0] if index_scales else 0, self.offset, self.symbol is not None)


def _in_a_register(term: AddressTerm) -> AddressMode:
    return AddressMode(((term, 1),))


class _ModeMatcher:
    """Matches addresses against the target's addressing modes, as instruction selection does.

    `worth` says what it would save to absorb a term.
    """

    def __init__(self, machine: InstructionSet, worth: Callable[[AddressTerm], int]) -> None:
        self._machine, self._worth = machine, cache(worth)
        self._modes = cache(self._find_modes)

    def best(self, pointer: AddressTerm, access: AccessKind) -> AddressMode:
        """Returns the legal mode that absorbs the most work, and of several such the cheapest."""
        best, highest = _in_a_register(pointer), (0, 0)
        scored = [(sum(map(self._worth, mode.absorbed)), mode) for mode in self._modes(pointer, _DEEPEST)]
        for score, mode in sorted(scored, key=lambda pair: -pair[0]):
            if score < highest[0]:
                break
            cost = self._machine.mode_cost(address, access) if (address := mode.address) else None
            if cost is not None and (score, -cost) > highest:
                best, highest = mode, (score, -cost)
        return best

    def _find_modes(self, term: AddressTerm, depth: int) -> list[AddressMode]:
        """Returns the ways to write the term as a mode, looking at most `depth` operations deep."""
        modes = [_in_a_register(term)]
        if term.opcode in ("constant", "symbol"):
            modes.append(AddressMode((), term.number, term if term.opcode == "symbol" else None))
        elif depth and term.shape == "scalar" and term.opcode in ("add", "sub", "shl", "mul"):
            modes += (mode for mode in self._taken_apart(term, depth - 1) if mode.address)
        return modes

    def _taken_apart(self, term: AddressTerm, depth: int) -> Iterator[AddressMode]:
        left, right = term.operands
        if term.opcode == "add":
            for first, second in product(self._modes(left, depth), self._modes(right, depth)):
                if len(first.registers) + len(second.registers) <= 2 and not (first.symbol and second.symbol):
                    registers, absorbed = first.registers + second.registers, (*first.absorbed, *second.absorbed, term)
                    yield AddressMode(registers, first.offset + second.offset, first.symbol or second.symbol, absorbed)
        elif right.opcode == "constant":
            scale = {"sub": 1, "shl": 1 << right.number % term.bits, "mul": right.number}[term.opcode]
            for mode in self._modes(left, depth):
                if term.opcode == "sub":
                    yield mode._replace(offset=mode.offset - right.number, absorbed=(*mode.absorbed, term))
                elif len(mode.registers) == 1 and not mode.symbol and scale:
                    index, inner = mode.registers[0]
                    yield AddressMode(((index, inner * scale),), mode.offset * scale, None, (*mode.absorbed, term))


@dataclass(frozen=True)
class InductionVariable:
    """A phi that moves by the same amount in each iteration."""

    loop: Loop[Block]
    starts: tuple[AddressTerm, ...]
    steps: tuple[tuple[int, AddressTerm], ...]  # each with its sign
    increments: tuple[AddressTerm, ...]


class Addressing:
    """Finds a function's address operations, and the addressing mode of each access.

    `operations` are those behind addresses, those that step counters, and those that only feed loops' exit tests.
    Without the last two, moving work into a counter or a test would look like a saving.
    """

    def __init__(self, module: Module, function: Function, machine: InstructionSet) -> None:
        self._module, self._machine = module, machine
        self.flow = control_flow(function)
        self.terms = AddressTerms(self.flow, module.data_layout, machine)
        self.counters = {
            self.terms.of(phi): counter
            for loop in self.flow.loops
            for phi in loop.header.phis
            if is_integral(phi.type) and (counter := self._counter(phi, loop))
        }
        self._increments = {term for counter in self.counters.values() for term in counter.increments}
        self.modes: dict[tuple[Instruction, int], AddressMode] = {}  # by access and operand
        addresses, tests, others = self._uses()
        only_tested = slice_of(tests) - slice_of(others)
        counted = slice_of([*addresses, *self.counters]) | only_tested
        self.operations = {term for term in counted if term.kind}
        registers = [term for mode in self.modes.values() for term, _ in mode.registers]
        needed = slice_of([*registers, *self.counters, *tests, *others])
        self.folded = self.operations - needed  # every user absorbs them

    def weight(self, operation: AddressTerm) -> int:
        """Returns what one execution of the operation costs on the target."""
        if operation.kind is None:
            return 0
        is_cast = operation.opcode in ("sext", "zext", "trunc")  # it writes one register, however wide the result
        return self._machine.weight(operation.kind, 1 if is_cast else operation.bits)

    def loop_of(self, term: AddressTerm) -> Loop[Block] | None:
        """Returns the innermost loop in which the term is computed."""
        return self.flow.innermost_loop.get(term.block) if term.block else None

    def can_be_hoisted(self, term: AddressTerm) -> bool:
        """Whether the term is computed in a loop in which it never changes."""
        loop = self.loop_of(term)
        return loop is not None and is_invariant(term, loop)

    @cached_property
    def live_registers(self) -> dict[Block, int]:
        """The most registers that each loop keeps busy, by its header."""
        return live_registers(self.flow, self._module.data_layout, self._machine)

    def _uses(self) -> tuple[list[AddressTerm], list[AddressTerm], list[AddressTerm]]:
        """Returns the addresses, the conditions of loops' exits, and all else that must be in a register.

        It also fills in `modes`.
        """
        addresses: list[AddressTerm] = []
        tests: list[AddressTerm] = []
        others: list[AddressTerm] = []
        matcher = _ModeMatcher(self._machine, self._worth)
        for user in self.terms.consumers:
            accessed = {reference.pointer: reference.type for reference in references(user)}
            loop = self.flow.innermost_loop.get(user.block)
            is_exit = loop and user.opcode in ("br", "switch") and not loop.blocks.issuperset(user.targets)
            hands_over = user.opcode == "ret" or (user.opcode in CALLS and not (user.callee or "").startswith("llvm."))
            for slot, operand in enumerate(user.operands):
                if not is_integral(operand.type):
                    continue
                term, is_pointer = self.terms.of(operand), isinstance(operand.type, PointerType)
                if slot in accessed:
                    addresses.append(term)
                    self.modes[user, slot] = (
                        matcher.best(term, access_kind(self._module, operand, accessed[slot]))
                        if accessed[slot] and is_pointer
                        else _in_a_register(term)
                    )
                else:
                    (tests if is_exit else others).append(term)
                    if hands_over and is_pointer:  # another function will access it
                        addresses.append(term)
        return addresses, tests, others

    def _worth(self, term: AddressTerm) -> int:
        """Returns a guess at what absorbing the term saves over a run. A counter's increment is needed anyway."""
        loop = self.loop_of(term)
        worth: int = self.weight(term) * _ITERATIONS_GUESS ** (loop.depth if loop else 0)
        return 0 if term in self._increments else worth

    def _counter(self, phi: Instruction, loop: Loop[Block]) -> InductionVariable | None:
        """Follows the phi's next value back to the phi, through casts and additions of invariants, or returns None."""
        following = {self.terms.of(phi.incoming(latch)) for latch in loop.latches}
        if len(following) > 1:
            return None
        term = following.pop()
        steps, increments = list[tuple[int, AddressTerm]](), list[AddressTerm]()
        while term is not self.terms.of(phi):
            increments.append(term)
            if term.opcode in ("sext", "zext", "trunc"):
                term = term.operands[0]
            elif term.opcode in ("add", "sub") and is_invariant(term.operands[1], loop):
                steps.append((1 if term.opcode == "add" else -1, term.operands[1]))
                term = term.operands[0]
            elif term.opcode == "add" and is_invariant(term.operands[0], loop):
                steps.append((1, term.operands[0]))
                term = term.operands[1]
            else:
                return None
        entries = (block for block in phi.targets if block in self.flow.rank and block not in loop.blocks)
        starts = dict.fromkeys(self.terms.of(phi.incoming(block)) for block in entries)
        return InductionVariable(loop, tuple(starts), tuple(steps), tuple(increments)) if steps else None


def is_invariant(term: AddressTerm, loop: Loop[Block]) -> bool:
    """Whether the term has the same value in every iteration, even if it is computed inside the loop."""
    parts = slice_of([term], enters=lambda part: part.block in loop.blocks)
    return not any(part.block in loop.blocks and part.opcode in ("phi", "input") for part in parts)


def operations_in_loops(module: Module, function: Function, machine: InstructionSet) -> Counter[Block]:
    """Counts, for each loop's header, the address operations that can be neither hoisted out of it nor folded."""
    addressing = Addressing(module, function, machine)
    needed = (term for term in addressing.operations - addressing.folded if not addressing.can_be_hoisted(term))
    return Counter(loop.header for term in needed if (loop := addressing.loop_of(term)))


def live_registers(flow: ControlFlow[Block], layout: DataLayout, machine: InstructionSet) -> dict[Block, int]:
    """Returns, for each loop's header, the most registers that the loop's integers and pointers hold at once.

    Values that only pass through the loop are left out, since a compiler can park them in memory at no cost to it.
    """
    folds_symbols = machine.mode_cost(Address(has_symbol=True), AccessKind(1)) is not None

    def registers(value: Value) -> int:
        if not isinstance(value.type, IntType | PointerType):
            return 0
        if isinstance(value, Constant) and (folds_symbols or not isinstance(value, GlobalRef)):
            return 0
        is_free = layout.bits(value.type) == 1 or (isinstance(value, Instruction) and value.opcode == "alloca")
        return 0 if is_free else -(-layout.bits(value.type) // machine.register_bits)

    return {loop.header: _register_pressure(flow, loop, registers) for loop in flow.loops}


def _register_pressure(flow: ControlFlow[Block], loop: Loop[Block], registers: Callable[[Value], int]) -> int:
    """Runs a backward liveness analysis over the loop until it settles, and returns the highest total that it met."""
    live_in: dict[Block, set[Value]] = {block: set() for block in loop.blocks}
    most, changed = 0, True
    while changed:
        changed = False
        for block in reversed(flow.blocks_in(loop)):
            live: set[Value] = set()
            for successor in loop.blocks.intersection(block.successors):
                live |= live_in[successor] | {phi.incoming(block) for phi in successor.phis}
            held = sum(map(registers, live))
            for instruction in reversed(block.instructions[len(block.phis) :]):
                most = max(most, held)
                read = set(instruction.operands[1:] if instruction.callee else instruction.operands) - live
                held += sum(map(registers, read))
                if instruction in live:
                    held -= registers(instruction)
                live = (live | read) - {instruction}
            most, live = max(most, held), live.difference(block.phis)
            changed |= live != live_in[block]
            live_in[block] = live
    return most
