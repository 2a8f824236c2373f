"""Tells whether a kernel may be timed again on the memory that its last call left.

Putting the data back between calls pushes them out of the caches, which can make a call three times as slow as it is
in a program that repeats it. So that is done only where a call might otherwise take another course.
"""

from __future__ import annotations

import re
from collections import defaultdict

from layoutviz.analysis.accesses import is_marker, references
from layoutviz.analysis.effects import effects, is_bulk_access
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.instructions import CALLS, Instruction
from layoutviz.ir.module import Module, reachable
from layoutviz.ir.types import VectorType
from layoutviz.ir.values import ConstantText, Value
from layoutviz.llvm.watched_heap import parameters_of

_DECIDED_BY_ALL_OPERANDS = ("br", "switch", "indirectbr", "alloca", "sdiv", "udiv", "srem", "urem", "frem")
_RUNS_IN_A_LIBRARY = re.compile(r"llvm\.(a?(sin|cos|tan)|exp|log|pow).*")
_EMPTY_ASSEMBLY = re.compile(r'asm [a-z ]*"",.*')


def is_repeatable(trace: Trace) -> bool:
    """Tells whether no branch or address depends on what an earlier call of the kernel has written."""
    kernel, module = trace.kernel, trace.kernel.module
    if kernel.uses_threads or trace.is_cut_short:
        return False
    deciding: list[Value] = []
    for function in module.reachable_from(kernel.function):
        for instruction in function.instructions():
            if instruction.opcode in CALLS and not _is_understood(instruction, module):
                return False
            if instruction.opcode == "ret" and function is not kernel.function:
                deciding += instruction.operands
            deciding += _deciding_operands(instruction)
    stores: dict[str, list[Value]] = defaultdict(list)
    for number, names in trace.site_objects.items():
        if trace.sites[number].is_store:
            for name in names:
                stores[name].append(trace.sites[number].instruction)
    # A temporary starts anew in each call, so only what is stored in it counts.
    temporaries = set() if kernel.captured else _made_by_the_call(trace)
    followed = set[str]()
    while written := (_objects_read_for(deciding, trace) & set(stores)) - followed:
        if not written <= temporaries:
            return False
        followed |= written
        deciding += [store for name in written for store in stores[name]]
    return True


def _made_by_the_call(trace: Trace) -> set[str]:
    return {placed.name for placed in trace.objects if placed.extent.kind in ("heap", "stack")}


def _objects_read_for(values: list[Value], trace: Trace) -> set[str]:
    """Returns the names of the objects from which the values are worked out."""
    sources = reachable(values, lambda value: value.operands if isinstance(value, Instruction) else ())
    consulted = set[str]()
    for number, names in trace.site_objects.items():
        site = trace.sites[number]
        if not site.is_store and site.instruction in sources:
            consulted.update(names)
    return consulted


def _is_understood(call: Instruction, module: Module) -> bool:
    """Tells whether the call reads no memory beyond what its own code or its operands show."""
    if call.callee is None:
        target = call.operands[0]
        return isinstance(target, ConstantText) and bool(_EMPTY_ASSEMBLY.fullmatch(target.text))
    if module.definition(call.callee) or parameters_of(call.callee) or is_marker(call) or is_bulk_access(call, module):
        return True
    return all(effect.reach == "errno" for effect in effects(call, module))


def _deciding_operands(instruction: Instruction) -> list[Value]:
    """Returns the operands that decide where the instruction goes, what it reaches, or how long it takes."""
    operands = instruction.operands
    if accesses := references(instruction):
        positions = [position for access in accesses for position in (access.pointer, access.length, access.mask)]
        return [operands[position] for position in positions if position is not None]
    if instruction.opcode == "select":  # a back end may make a branch of it
        return [] if isinstance(operands[0].type, VectorType) else operands[:1]
    if instruction.opcode in CALLS:
        callee = instruction.callee or ""
        is_instruction = callee.startswith("llvm.") and not _RUNS_IN_A_LIBRARY.fullmatch(callee)
        return [] if is_instruction else operands
    return operands if instruction.opcode in _DECIDED_BY_ALL_OPERANDS else []
