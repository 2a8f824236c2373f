"""An index of what a module does with its pointers, so that following one of them need not read the module again."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from layoutviz.analysis.accesses import Reference
from layoutviz.analysis.addresses import Congruence, position_in_object
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.analysis.standard_library import is_standard
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import CALLS, Block, Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.types import PointerType, lane_type
from layoutviz.ir.values import (
    Argument,
    ConstantAggregate,
    ConstantInt,
    ConstantWord,
    GlobalRef,
    Value,
    symbols_in,
)
from layoutviz.transform.layouts.index_arithmetic import ExactExpander
from layoutviz.transform.layouts.thread_starts import ThreadStart, ThreadStarts

# These only make a new pointer from an old one, or compare two. What happens to the new one is indexed.
_DERIVING = frozenset(("getelementptr", "bitcast", "addrspacecast", "phi", "select", "freeze", "icmp"))


class PointerUse(NamedTuple):
    """One operand of one instruction."""

    function: Function
    instruction: Instruction
    slot: int

    @property
    def value(self) -> Value:
        return self.instruction.operands[self.slot]


def handed_as(start: ThreadStart, argument: Argument) -> PointerUse | None:
    """Returns the operand that a thread's function gets as this argument, unless the library itself gives that."""
    slots = (slot for slot, given in start.arguments.items() if given is argument)
    return next((PointerUse(start.function, start.instruction, slot) for slot in slots), None)


def objects_behind(pointer: Value) -> set[Value]:
    """Returns a pointer's origins, less the null and undefined values through which nothing is accessed."""
    return {origin for origin in origins(pointer) if not isinstance(origin, ConstantWord)}


def access_bytes(layout: DataLayout, instruction: Instruction, reference: Reference) -> int | None:
    """Returns how many bytes an access covers; None for a length that is known only at run time."""
    if reference.type:
        return layout.store_size(reference.type)
    length = instruction.operands[reference.length or 0]
    return length.value if isinstance(length, ConstantInt) else None


class PointerIndex:
    """Lists the uses of each object's address, and the calls of each function, as they are when it is made."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.uses: dict[Value, list[PointerUse]] = defaultdict(list)  # by each origin of the operand
        self.calls: dict[Function, list[PointerUse]] = defaultdict(list)  # the direct calls of each defined function
        self.initialisers: dict[Value, list[GlobalVariable]] = defaultdict(list)  # the globals that hold an address
        self.used_by_left_out_code = module.used_by_left_out_code()
        self._indirect_calls: list[Instruction] = []
        self._homes: dict[Block | Argument, Function] = {}
        self._numbers: dict[Instruction, int] = {}
        self.evolution = cache(lambda function: Evolution(function, module.data_layout))
        self.expander = cache(lambda function, type_: ExactExpander(function, module.data_layout, type_))
        self.users = cache(Function.users)
        self._threads = ThreadStarts(module, self.evolution)
        self.thread_starts: dict[Instruction, list[ThreadStart]] = {}  # what each instruction starts
        for start in self._threads.all:
            self.thread_starts.setdefault(start.instruction, []).append(start)
        for function in module.functions.values():
            self._homes.update(dict.fromkeys((*function.arguments, *function.blocks), function))
            for instruction in function.instructions():
                self._numbers[instruction] = len(self._numbers)
                self._add(function, instruction)
        for variable in module.globals.values():
            if variable.initialiser and variable.name not in self._threads.state_tables:
                for symbol in set(symbols_in(variable.initialiser)):
                    self.initialisers[symbol].append(variable)

    def _add(self, function: Function, instruction: Instruction) -> None:
        for slot, operand in enumerate(instruction.operands):
            use = PointerUse(function, instruction, slot)
            if (instruction, slot) in self._threads.namings:
                continue
            if slot == 0 and instruction.opcode in CALLS:
                if callee := self.module.definition(instruction.callee):
                    self.calls[callee].append(use)
                elif isinstance(operand, Instruction | Argument) and instruction not in self.thread_starts:
                    self._indirect_calls.append(instruction)
            elif not isinstance(lane_type(operand.type), PointerType) or isinstance(operand, ConstantAggregate):
                for symbol in set(symbols_in(operand)):
                    self.uses[symbol].append(use)
            elif instruction.opcode not in _DERIVING:
                for origin in objects_behind(operand):
                    self.uses[origin].append(use)

    def starts_of(self, function: Function) -> list[ThreadStart]:
        return [start for start in self._threads.all if start.started is function]

    def function_of(self, value: Instruction | Argument) -> Function:
        return self._homes[value.block if isinstance(value, Instruction) else value]

    def order(self, use: PointerUse) -> tuple[int, int]:
        """Returns a key that sorts uses as they stand in the module."""
        return self._numbers[use.instruction], use.slot

    def position(self, use: PointerUse) -> Congruence:
        """Returns how many bytes into its object a pointer operand points."""
        return position_in_object(self.evolution(use.function), use.value)

    @cached_property
    def is_whole_program(self) -> bool:
        """Whether the module has `main` and needs only the standard library, so that no other file takes part."""
        if self.module.is_cut_down:
            return False
        missing = [name for name, function in self.module.functions.items() if not function.blocks]
        missing += [name for name, variable in self.module.globals.items() if variable.initialiser is None]
        return self.module.definition("main") is not None and all(map(is_standard, missing))

    def _mentions(self, function: Function) -> list[Value]:
        """Returns the forms in which the function's address is used, other than to call it."""
        return [symbol for symbol in self._symbols if symbol.name == function.name]

    @cached_property
    def _symbols(self) -> list[GlobalRef]:
        used = {*(origin for origin, uses in self.uses.items() if uses), *self.initialisers}
        return [symbol for symbol in used if isinstance(symbol, GlobalRef) and symbol.name in self.module.functions]

    def has_outside_callers(self, function: Function) -> bool:
        """Returns whether other modules may call it. One that the module never calls is there for that."""
        is_internal = function.prefix.startswith(("internal", "private"))
        if function.name == "main" or function.name in self.used_by_left_out_code or self._mentions(function):
            return True
        return not is_internal and not (self.is_whole_program and (self.calls[function] or self.starts_of(function)))

    def has_hidden_callers(self, function: Function) -> bool:
        """Returns whether the module may call the function through a pointer, or have a library do so."""
        mentions = self._mentions(function)
        types = [argument.type for argument in function.arguments]
        is_handed_on = any(use.instruction.opcode in CALLS for symbol in mentions for use in self.uses[symbol])
        has_like_call = any([value.type for value in call.operands[1:]] == types for call in self._indirect_calls)
        return is_handed_on or (bool(mentions) and has_like_call)
