"""Relates the values in an OpenMP region's function to those of the function that runs the region."""

from __future__ import annotations

import re
from collections.abc import Callable

from layoutviz.analysis.threads import FIRST_CAPTURED, FORKED_FUNCTION, forked_function
from layoutviz.ir.attributes import call_text
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import I32, I64, PTR
from layoutviz.ir.values import Argument, ConstantInt, GlobalRef, Value
from layoutviz.transform.layouts.pointer_flow import PointerFlow
from layoutviz.transform.layouts.pointer_index import PointerIndex, handed_as
from layoutviz.transform.layouts.thread_starts import ThreadStart

_CAPTURED_COUNT = 2  # the operand of `__kmpc_fork_call` that says how many variables follow


def separate_regions(module: Module, kernel: Function) -> bool:
    """Copies the kernel's regions that are run from several places, one for each. Returns whether there were any.

    clang inlines a function with a region into its callers, and leaves them all the one region.
    """
    functions = [kernel, *(function for function in module.functions.values() if function is not kernel)]
    own = {forked_function(module, call) for call in kernel.instructions()}
    taken, count = set[Function](), len(module.functions)
    for call in [instruction for function in functions for instruction in function.instructions()]:
        region = forked_function(module, call)
        if region and region in taken:
            copy = _without_debug_info(region.copy())
            while copy.name in module.functions:
                copy.name += "_"
            module.functions[copy.name] = copy
            call.operands[FORKED_FUNCTION] = GlobalRef(PTR, copy.name)
        elif region and region in own:
            taken.add(region)
    return len(module.functions) > count


def _without_debug_info(function: Function) -> Function:
    """Two functions must not share theirs."""
    function.suffix = re.sub(r" ?!dbg !\d+", "", function.suffix)
    for instruction in function.instructions():
        instruction.debug_records = []
        instruction.metadata = {kind: node for kind, node in instruction.metadata.items() if kind == "tbaa"}
    return function


def sole_fork(index: PointerIndex, function: Function) -> ThreadStart | None:
    """Returns the one call that runs a region. Returns None for any other function, or if there are several ways in."""
    starts = index.starts_of(function)
    if len(starts) != 1 or index.calls[function] or index.has_outside_callers(function):
        return None
    return starts[0] if forked_function(index.module, starts[0].instruction) else None


def outside_regions(index: PointerIndex, function: Function, instruction: Instruction) -> tuple[Function, Instruction]:
    """Returns the call that runs the instruction's region, and its function. Outside one, it stands for itself."""
    fork = sole_fork(index, function)
    return (fork.function, fork.instruction) if fork else (function, instruction)


def captured_value(index: PointerIndex, value: object) -> object:
    """Returns the value outside a region that this one always equals, or else the value itself.

    clang keeps a variable that a region reads in a stack slot, and loads it both inside the region and after it.
    """
    if isinstance(value, Argument) and (fork := sole_fork(index, index.function_of(value))):
        passed = handed_as(fork, value)
        return captured_value(index, passed.value) if passed and passed.value.type == value.type else value
    if not isinstance(value, Instruction) or value.opcode != "load" or value.flags:
        return value
    slot = captured_value(index, value.pointer)
    if not isinstance(slot, Instruction) or slot.opcode != "alloca" or slot.element_type != value.type:
        return value
    flow = PointerFlow(index, [slot])
    writes = [use.instruction for use, reference in flow.accesses if reference.is_store]
    if flow.escapes or len(writes) != 1 or writes[0].opcode != "store" or writes[0].pointer is not slot:
        return value
    stored = writes[0].operands[0]
    return stored if stored.type == value.type else value


def hand_to_region(fork: ThreadStart, name: str, compute: Callable[[Function], Value]) -> Argument:
    """Gives a region one more parameter, of 64 bits. `compute` makes its value in the function that runs the region."""
    call, parameter = fork.instruction, Argument(I64, name)
    assert call.syntax
    text, last = call_text(call), len(call.operands)
    call.syntax = f"{text.head}{{0}}({', '.join([*text.arguments, f'i64 {{{last}}}'])}){text.tail}"
    call.operands.append(compute(fork.function))
    call.operands[_CAPTURED_COUNT] = ConstantInt(I32, len(call.operands) - FIRST_CAPTURED)
    fork.started.arguments.append(parameter)
    return parameter
