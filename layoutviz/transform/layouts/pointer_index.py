"""An index of what a module does with its pointers, so that following one of them need not read the module again."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from layoutviz.analysis.accesses import Reference
from layoutviz.analysis.addresses import Congruence, position_in_object
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import CALLS, Block, Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.types import PointerType, lane_type
from layoutviz.ir.values import Argument, ConstantAggregate, ConstantExpr, ConstantInt, ConstantWord, GlobalRef, Value
from layoutviz.transform.layouts.index_arithmetic import ExactExpander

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


def objects_behind(pointer: Value) -> set[Value]:
    """Returns a pointer's origins, less the null and undefined values through which nothing is accessed."""
    return {origin for origin in origins(pointer) if not isinstance(origin, ConstantWord)}


def symbols_in(constant: Value) -> Iterator[GlobalRef]:
    """Yields the globals and functions whose addresses a constant holds."""
    if isinstance(constant, GlobalRef):
        yield constant
    elif isinstance(constant, ConstantAggregate | ConstantExpr):
        parts = constant.elements if isinstance(constant, ConstantAggregate) else constant.operands
        for part in parts:
            yield from symbols_in(part)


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
        for function in module.functions.values():
            self._homes.update(dict.fromkeys((*function.arguments, *function.blocks), function))
            for instruction in function.instructions():
                self._numbers[instruction] = len(self._numbers)
                self._add(function, instruction)
        for variable in module.globals.values():
            if variable.initialiser:
                for symbol in set(symbols_in(variable.initialiser)):
                    self.initialisers[symbol].append(variable)

    def _add(self, function: Function, instruction: Instruction) -> None:
        for slot, operand in enumerate(instruction.operands):
            use = PointerUse(function, instruction, slot)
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
        return not is_internal and not (self.is_whole_program and self.calls[function])

    def has_hidden_callers(self, function: Function) -> bool:
        """Returns whether the module may call the function through a pointer, or have a library do so."""
        mentions = self._mentions(function)
        types = [argument.type for argument in function.arguments]
        is_handed_on = any(use.instruction.opcode in CALLS for symbol in mentions for use in self.uses[symbol])
        has_like_call = any([value.type for value in call.operands[1:]] == types for call in self._indirect_calls)
        return is_handed_on or (bool(mentions) and has_like_call)


# The standard library, which no user can change to suit a new layout.
_C_FUNCTIONS = (
    r"v?(f|s|sn|d|as)?printf|v?[fs]?scanf|f?(puts|putc|getc|gets)|(put|get)char|ungetc|getline|perror"
    r"|f(re|d)?open(64)?|f(close|flush|read|write|seeko?|tello?|eof|error|ileno|stat|sync)|rewind|setv?buf|tmpfile"
    r"|remove|rename|unlink|stat|open(64)?|close|lseek(64)?|p?(read|write)v?(64)?|(send|recv)(to|from|msg)?"
    r"|(m|c|re|v|aligned_)alloc|(posix_)?memalign|free|m(un)?map(64)?|m(advise|lock|protect)"
    r"|mem(set|cpy|move|cmp|r?chr)|b(cmp|zero|copy)|qsort|bsearch|to(lower|upper)|ato(f|i|ll?)"
    r"|str(n?(len|cpy|cat|cmp|casecmp|dup)|r?chr|str|c?spn|pbrk|tok(_r)?|error|ftime|to(d|f|ld|u?ll?))"
    r"|s?rand(om|_r)?|[sdlm]rand48|_?exit|abort|atexit|getenv|getopt(_long)?|getrusage|getpid|sysconf"
    r"|clock(_gettime)?|(diff|local|gm|mk|c)?time|gettimeofday|(u|nano)?sleep|l?l?(abs|div)"
    r"|(a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p|b)?|pow|sqrt|cbrt|hypot|erfc?|[tl]gamma|fabs|fmod"
    r"|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|fmin|fmax|fma|copysign|ldexp|frexp|modf|remainder)[fl]?"
    r"|std(in|out|err)|opt(arg|ind|err|opt)"
)
# Names that begin with two underscores are the implementation's, and so is C++'s namespace `std`.
_RESERVED = r"llvm\..*|__.*|_Z(n[wa]|d[la]).*|_Z(T[VIS])?N?K?(S[tasiod]|9__gnu_cxx|10__cxxabiv1).*"
_STANDARD = re.compile(f"{_C_FUNCTIONS}|{_RESERVED}")


def is_standard(name: str) -> bool:
    """Returns whether an undefined symbol is the C or C++ library's. Rare ones are not recognised."""
    return bool(_STANDARD.fullmatch(name))
