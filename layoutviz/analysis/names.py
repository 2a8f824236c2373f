"""Finds the names that the source gave to values, and the values that hold its loop variables."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import Loop
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import CASTS, Block, DebugRecord, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import IntType
from layoutviz.ir.values import Argument, ConstantInt, GlobalRef, Value

_VARIABLE = re.compile(r"#dbg_value\((?:!DIArgList\([^)]*\)|[^,]*), (!\d+),")
_PLAIN_VALUE = re.compile(r"#dbg_value\([^,]* \{0\}, !\d+, !DIExpression\(\)")
_COUNTER_NAME = re.compile(r'\bname: "(\w+|\.omp\.iv)"')  # clang's own counter is all that a parallel loop keeps
_COMPILERS_NAMES = ("%", "indvars.", ".")  # how the names start that tell nothing of the source
_OPENMP_BOUNDS = {".omp.lb": "first", ".omp.ub": "last", "omp.lower": "first", "omp.upper": "last"}
_SPEC_TEST = re.compile(r"(\w+)\.more")


def value_names(module: Module, function: Function) -> Callable[[Value], str]:
    """Returns a function that names a value as the source does. Without debug info, it keeps its name in the IR."""
    variables = cache(lambda: DebugInfo(module).variables(function))

    def name_of(value: Value) -> str:
        if variable := variables().get(value):
            return variable.name
        if isinstance(value, Argument) and value.name.isdigit():
            return f"arg{function.arguments.index(value)}"
        if isinstance(value, Argument | Instruction | GlobalRef):
            return f"%{value.name}" if not value.name or value.name.isdigit() else value.name
        return str(value)

    return name_of


def source_names(module: Module, function: Function) -> Callable[[Value], str]:
    """Works as `value_names`, but also names loaded bounds, quotients, and counters that the optimiser has replaced."""
    plain, debug_info = value_names(module, function), DebugInfo(module)
    pointees = cache(lambda: debug_info.pointees(function))
    variables = cache(lambda: debug_info.variables(function))
    parallel_counters = cache(lambda: debug_info.parallel_counters(function))

    def loaded_from(pointer: Value) -> str | None:
        """Returns a global's name, or a field's as in `image->width`."""
        if isinstance(pointer, GlobalRef):
            return pointer.name
        offset = 0
        while isinstance(pointer, Instruction) and pointer.opcode == "getelementptr" and pointer.element_type:
            if not all(isinstance(index, ConstantInt) for index in pointer.operands[1:]):
                return None
            terms = module.data_layout.gep_terms(pointer.element_type, pointer.operands[1:])
            offset += sum(scale * (index.value if isinstance(index, ConstantInt) else 1) for index, scale in terms)
            pointer = pointer.operands[0]
        for struct in pointees().get(pointer, ()):
            if member := debug_info.member_at(struct, offset):
                holder = variables().get(pointer)
                if member.name == "[0]" and holder and debug_info.is_reference(holder.type):
                    return holder.name  # as a parallel region has the variables that it shares
                return plain(pointer) + ("->" + member.name[1:] if member.name[0] == "." else member.name)
        return None

    def in_parallel_loop(value: Instruction, name: str) -> str:
        """Returns the counter's name for a value that OpenMP has made, or one such as `i_last` for a bound."""
        counters = parallel_counters()
        bound = _OPENMP_BOUNDS.get(plain(value.pointer) if value.opcode == "load" else name) or _OPENMP_BOUNDS.get(name)
        if bound and value.opcode != "phi":  # that would be the loop over its chunks
            return "_".join([*(counter.name for counter in list(counters.values())[:1]), bound])
        steps = [value, *value.operands] if _counts_by_one(value) and not is_divided(function, value) else []
        return next((counters[step].name for step in steps if step in counters), name)

    def dividend(value: Value) -> str:
        """Returns a name, or a sum such as `(n - 1)` for one that the source has not named."""
        name, step = name_of(value), _made_by(value, "add")
        if step and name.startswith(_COMPILERS_NAMES) and isinstance(added := step.operands[1], ConstantInt):
            return f"({name_of(step.operands[0])} {'-' if added.value < 0 else '+'} {abs(added.value)})"
        return name

    def name_of(value: Value) -> str:
        name = plain(value)
        if isinstance(value, Instruction) and name.startswith(_COMPILERS_NAMES):
            name = in_parallel_loop(value, name)
        if not isinstance(value, Instruction) or not name.startswith(_COMPILERS_NAMES):
            return name
        if value.opcode == "load":
            return loaded_from(value.pointer) or name
        if value.opcode in ("sdiv", "udiv") and isinstance(value.operands[1], ConstantInt):
            return f"({dividend(value.operands[0])} / {value.operands[1]})"
        if value.opcode != "phi":
            return name
        increments = (step for step in value.operands if isinstance(step, Instruction) and value in step.operands)
        return next((other for other in map(plain, increments) if not other.startswith(_COMPILERS_NAMES)), name)

    return name_of


def _counts_by_one(value: Instruction) -> bool:
    if value.opcode != "phi" or not isinstance(value.type, IntType):
        return False
    steps = (_made_by(operand, "add") for operand in value.operands)
    return any(step and step.operands == [value, ConstantInt(value.type, 1)] for step in steps)


def is_divided(function: Function, counter: Value) -> bool:
    """Tells whether the code divides the counter, as it does to get those of loops that `collapse` has made one."""
    copies = {counter}
    for instruction in function.instructions():
        if instruction.opcode in CASTS and instruction.operands[0] in copies:
            copies.add(instruction)
        elif instruction.opcode in ("sdiv", "udiv", "lshr", "ashr") and instruction.operands[0] in copies:
            return True
    return False


def _variable(record: DebugRecord) -> str | None:
    """Returns the metadata node of the source variable whose value the record gives."""
    match = _VARIABLE.match(record.syntax)
    return match[1] if match else None


def _made_by(value: Value, opcode: str) -> Instruction | None:
    return value if isinstance(value, Instruction) and value.opcode == opcode else None


def _spec_index(loop: Loop[Block]) -> tuple[str, Value] | None:
    """Returns the name and the value of a spec's loop variable.

    A spec has no debug info, but it names each loop's test and counter after the variable.
    """
    branch = loop.header.terminator
    test = _made_by(branch.operands[0], "icmp") if branch.operands else None
    named = _SPEC_TEST.match(test.name) if test else None
    counter = _made_by(test.operands[0], "phi") if test else None
    if not (test and named and counter and counter.name == named[1]):
        return None
    negated = _made_by(test.operands[1], "mul")
    floored = _made_by(negated.operands[0], "sub") if negated else None
    if not (floored and _made_by(floored.operands[0], "sdiv")):
        return named[1], counter
    # With a step that is no constant, it counts trips, and the loop's own line makes the index from them.
    scaling = [step for step in branch.targets[0].instructions[:-1] if step.location == counter.location]
    is_clear = counter.location and [step.opcode for step in scaling] in (["mul"], ["mul", "add"])
    return (named[1], scaling[-1]) if is_clear else None


class SourceLoopVariables:
    """Finds the values that hold the source's loop variables at each of a function's instructions."""

    def __init__(self, module: Module, function: Function) -> None:
        self._metadata, self._evolution = module.metadata, Evolution(function, module.data_layout, assume_no_wrap=True)
        self._flow = self._evolution.flow
        self._described_in: dict[str | None, set[Block]] = defaultdict(set)
        for instruction in function.instructions():
            for record in instruction.debug_records:
                self._described_in[_variable(record)].add(instruction.block)
        self._counters = {loop: self._counting(loop) for loop in self._flow.loops}

    def _counting(self, loop: Loop[Block]) -> dict[str, str]:
        """Returns the name of each variable that steps steadily or decides the exit, and changes on no side path."""
        tests = (condition for block, _ in self._flow.exits(loop) for condition in block.terminator.operands[:1])
        tested = {operand for test in tests if isinstance(test, Instruction) for operand in test.operands}
        counters = [
            phi
            for phi in loop.header.phis
            if isinstance(phi.type, IntType) and (self._evolution.recurrence(phi) or {phi, *phi.operands} & tested)
        ]
        names = {}
        for record in (record for instruction in loop.header.instructions for record in instruction.debug_records):
            if _PLAIN_VALUE.match(record.syntax) and record.operands[0] in counters and (key := _variable(record)):
                blocks, name = self._described_in[key] & loop.blocks, _COUNTER_NAME.search(self._metadata.get(key, ""))
                if name and all(self._flow.dominates(block, latch) for block in blocks for latch in loop.latches):
                    names[key] = name[1]
        return names

    def _latest(self, variable: str, instruction: Instruction, loop: Loop[Block]) -> Value | None:
        """Returns the value that a debugger would show. Each copy of an unrolled body has a value of its own."""
        block = instruction.block
        earlier = block.instructions[: block.instructions.index(instruction) + 1]
        while block in loop.blocks:
            for record in (record for user in reversed(earlier) for record in reversed(user.debug_records)):
                if _variable(record) == variable:
                    value = record.operands[0] if _PLAIN_VALUE.match(record.syntax) else None
                    return value if isinstance(value, Instruction | Argument | ConstantInt) else None
            block = self._flow.immediate_dominator[block]
            earlier = block.instructions
        return None

    def at(self, instruction: Instruction) -> list[tuple[str, Value]]:
        """Returns each variable's name and value, the outermost first.

        One that the code no longer holds is left out.
        """
        variables: dict[str, tuple[str, Value | None]] = {}
        loop = self._flow.innermost_loop.get(instruction.block)
        while loop:
            for variable, name in reversed(self._counters[loop].items()):
                variables.setdefault(variable, (name, self._latest(variable, instruction, loop)))
            if index := _spec_index(loop):
                variables.setdefault(index[0], index)
            loop = loop.parent
        return [
            (name, value) for name, value in reversed(variables.values()) if value and isinstance(value.type, IntType)
        ]
