"""A function's address operations, and which of them the target's addressing modes absorb."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from layoutviz.analysis.accesses import references
from layoutviz.analysis.address_modes import Matcher, Mode, in_a_register
from layoutviz.analysis.loops import Loop, control_flow
from layoutviz.analysis.operations import Term, Terms, is_integral, slice_of
from layoutviz.analysis.registers import live_registers
from layoutviz.analysis.spaces import access_kind
from layoutviz.ir.instructions import CALLS, Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import PointerType
from layoutviz.targets.instruction_set import InstructionSet

_ITERATIONS_GUESS = 16


@dataclass(frozen=True)
class Counter:
    """A phi that moves by the same amount in each iteration."""

    loop: Loop[Block]
    starts: tuple[Term, ...]
    steps: tuple[tuple[int, Term], ...]  # each with its sign
    increments: tuple[Term, ...]


class Addressing:
    """`operations` are those behind addresses, those that step counters, and those that only feed loops' exit tests.

    Without the last two, moving work into a counter or a test would look like a saving.
    """

    def __init__(self, module: Module, function: Function, machine: InstructionSet) -> None:
        self._module, self._machine, self.flow = module, machine, control_flow(function)
        self.terms = Terms(self.flow, module.data_layout, machine)
        self.counters = {
            self.terms.of(phi): counter
            for loop in self.flow.loops
            for phi in loop.header.phis
            if is_integral(phi.type) and (counter := self._counter(phi, loop))
        }
        self.modes: dict[tuple[Instruction, int], Mode] = {}  # by access and operand
        addresses, tests, others = self._uses()
        only_tested = slice_of(tests).keys() - slice_of(others).keys()
        counted = slice_of([*addresses, *self.counters]) | dict.fromkeys(only_tested)
        self.operations = [term for term in counted if term.kind]
        registers = [term for mode in self.modes.values() for term, _ in mode.registers]
        needed = slice_of([*registers, *self.counters, *tests, *others])
        self.folded = {term for term in self.operations if term not in needed}  # every user absorbs them

    def weight(self, operation: Term) -> int:
        if operation.kind is None:
            return 0
        is_cast = operation.opcode in ("sext", "zext", "trunc")  # it writes one register, however wide the result
        return self._machine.weight(operation.kind, 1 if is_cast else operation.bits)

    def loop_of(self, term: Term) -> Loop[Block] | None:
        return self.flow.innermost_loop.get(term.block) if term.block else None

    @cached_property
    def live_registers(self) -> dict[Block, int]:
        """By loop header."""
        return live_registers(self.flow, self._module.data_layout, self._machine)

    def _uses(self) -> tuple[list[Term], list[Term], list[Term]]:
        """Addresses, the conditions of loops' exits, and all that must be in a register for another reason."""
        addresses, tests, others = list[Term](), list[Term](), list[Term]()
        matcher = Matcher(self._machine, self._worth)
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
                        else in_a_register(term)
                    )
                else:
                    (tests if is_exit else others).append(term)
                    addresses += [term] * (hands_over and is_pointer)  # another function will access it
        return addresses, tests, others

    def _worth(self, term: Term) -> int:
        loop = self.loop_of(term)
        worth: int = self.weight(term) * _ITERATIONS_GUESS ** (loop.depth if loop else 0)
        return 0 if term in self._increments else worth

    @cached_property
    def _increments(self) -> set[Term]:
        return {term for counter in self.counters.values() for term in counter.increments}

    def _counter(self, phi: Instruction, loop: Loop[Block]) -> Counter | None:
        following = {self.terms.of(phi.incoming(latch)) for latch in loop.latches}
        term, steps, increments = following.pop(), list[tuple[int, Term]](), list[Term]()
        while not following and term is not self.terms.of(phi):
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
        return Counter(loop, tuple(starts), tuple(steps), tuple(increments)) if steps else None


def is_invariant(term: Term, loop: Loop[Block]) -> bool:
    def is_computed_inside(part: Term) -> bool:
        return part.block in loop.blocks and part.opcode not in ("phi", "input")

    return all(
        part.block not in loop.blocks or is_computed_inside(part) for part in slice_of([term], is_computed_inside)
    )
