"""An index of what a module does with its pointers, so that following one of them need not read the module again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.offsets import Congruence, position_in_object
from layoutviz.analysis.origins import origins
from layoutviz.ir.instructions import CALLS, Block, Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.types import PointerType, lane_type
from layoutviz.ir.values import Argument, ConstantAggregate, ConstantExpr, ConstantWord, GlobalRef, Value
from layoutviz.transform.layouts.exact import ExactExpander
from layoutviz.transform.layouts.outside import is_whole_program

# These only make a new pointer from an old one, or compare two. What happens to the new one is indexed.
_DERIVING = frozenset(("getelementptr", "bitcast", "addrspacecast", "phi", "select", "freeze", "icmp"))


class Use(NamedTuple):
    """One operand of one instruction."""

    function: Function
    instruction: Instruction
    slot: int

    @property
    def value(self) -> Value:
        return self.instruction.operands[self.slot]


def objects_behind(pointer: Value) -> set[Value]:
    """The origins of a pointer, less the null and undefined values through which nothing is accessed."""
    return {origin for origin in origins(pointer) if not isinstance(origin, ConstantWord)}


def symbols_in(constant: Value) -> Iterator[GlobalRef]:
    """The globals and functions whose addresses a constant holds."""
    if isinstance(constant, GlobalRef):
        yield constant
    elif isinstance(constant, ConstantAggregate | ConstantExpr):
        for part in constant.elements if isinstance(constant, ConstantAggregate) else constant.operands:
            yield from symbols_in(part)


class PointerIndex:
    """It describes the module as it was when the index was made."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.uses: dict[Value, list[Use]] = defaultdict(list)  # by each origin of the operand
        self.calls: dict[Function, list[Use]] = defaultdict(list)  # the direct calls of each defined function
        self.initialisers: dict[Value, list[GlobalVariable]] = defaultdict(list)  # the globals that hold an address
        self._indirect_calls: list[Instruction] = []
        self._homes: dict[Block | Argument, Function] = {}
        self._numbers: dict[Instruction, int] = {}
        self.evolution = cache(lambda function: Evolution(function, module.data_layout))
        self.expander = cache(lambda function, type_: ExactExpander(function, module.data_layout, type_))
        self.users = cache(Function.users)
        for function in module.functions.values():
            self._homes.update(dict.fromkeys((*function.arguments, *function.blocks), function))
            for instruction in function.instructions():
                self._numbers[instruction] = len(self._numbers)
                self._add(function, instruction)
        for variable in module.globals.values():
            for symbol in set(symbols_in(variable.initialiser)) if variable.initialiser else ():
                self.initialisers[symbol].append(variable)

    def _add(self, function: Function, instruction: Instruction) -> None:
        for slot, operand in enumerate(instruction.operands):
            use = Use(function, instruction, slot)
            if slot == 0 and instruction.opcode in CALLS:
                if callee := self.module.definition(instruction.callee):
                    self.calls[callee].append(use)
                elif isinstance(operand, Instruction | Argument):
                    self._indirect_calls.append(instruction)
            elif not isinstance(lane_type(operand.type), PointerType) or isinstance(operand, ConstantAggregate):
                for symbol in set(symbols_in(operand)):
                    self.uses[symbol].append(use)
            elif instruction.opcode not in _DERIVING:
                for origin in objects_behind(operand):
                    self.uses[origin].append(use)

    def function_of(self, value: Value) -> Function | None:
        """The function that an argument or an instruction belongs to."""
        if isinstance(value, Instruction):
            return self._homes[value.block]
        return self._homes[value] if isinstance(value, Argument) else None

    def order(self, use: Use) -> tuple[int, int]:
        """A key that sorts uses as they stand in the module."""
        return self._numbers[use.instruction], use.slot

    def position(self, use: Use) -> Congruence:
        """How far into its object a pointer operand points."""
        return position_in_object(self.evolution(use.function), use.value)

    @cached_property
    def is_whole_program(self) -> bool:
        return is_whole_program(self.module)

    def _mentions(self, function: Function) -> list[Value]:
        """The forms in which the function's address is used, other than to call it."""
        return [symbol for symbol in self._symbols if symbol.name == function.name]

    @cached_property
    def _symbols(self) -> list[GlobalRef]:
        used = {*(origin for origin, uses in self.uses.items() if uses), *self.initialisers}
        return [symbol for symbol in used if isinstance(symbol, GlobalRef) and symbol.name in self.module.functions]

    def has_outside_callers(self, function: Function) -> bool:
        """Whether code outside the module may call the function. One that the module never calls is there for that."""
        is_internal = function.prefix.startswith(("internal", "private"))
        if function.name == "main" or self._mentions(function):
            return True
        return not is_internal and not (self.is_whole_program and self.calls[function])

    def has_hidden_callers(self, function: Function) -> bool:
        """Whether the module itself may call the function through a pointer, or have a library do so."""
        mentions = self._mentions(function)
        types = [argument.type for argument in function.arguments]
        is_handed_on = any(use.instruction.opcode in CALLS for symbol in mentions for use in self.uses[symbol])
        has_like_call = any([value.type for value in call.operands[1:]] == types for call in self._indirect_calls)
        return is_handed_on or (bool(mentions) and has_like_call)
