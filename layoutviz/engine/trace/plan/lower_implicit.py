"""Lowers the intrinsics whose accesses their operands do not spell out: variable arguments, and relative tables.

A caller puts its variable arguments side by side on the stack, and passes that area as one more argument. `va_start`
then says that no register holds any, so that the compiler's code for `va_arg` takes each from the area.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from layoutviz.analysis.accesses import Reference
from layoutviz.engine.trace.plan.emitter import Emitter, Registers, Untraceable
from layoutviz.engine.trace.plan.lower_instructions import Lookup
from layoutviz.engine.trace.plan.plan import Register
from layoutviz.ir import types as t
from layoutviz.ir.attributes import call_text
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module
from layoutviz.ir.values import ConstantAggregate, ConstantExpr, GlobalRef

_WORD = 8
_AREA = -1  # tells the area from the copies that `byval` makes at the same call
_REFERENCES = {
    "llvm.load.relative": [Reference(False, 1)],
    "llvm.va_start": [Reference(True, 1)],
    "llvm.va_copy": [Reference(False, 2), Reference(True, 1)],
}


def implicit_references(instruction: Instruction) -> list[Reference]:
    """Returns the reads and writes of one of these intrinsics, and none for any other instruction."""
    callee = instruction.callee
    return _REFERENCES.get(callee.rpartition(".")[0], []) if callee else []


def lower_implicit(emit: Emitter, value: Lookup, module: Module, sites: list[int], modelled: bool) -> Registers:
    """Emits `emit.origin`, and returns the registers of its result. It writes memory only if that is `modelled`."""
    call, always = emit.origin, emit.constant(1, 1)
    if call.type == t.PTR:
        return _relative_load(emit, value, sites[0], module)
    area = emit.fresh(64)
    words = _va_list(emit, module.triple, area)
    size = emit.constant(_WORD * len(words), 64)
    target, *source = (value(pointer)[0] for pointer in call.operands[1:])
    for site, address in zip(sites, [*source, target], strict=True):
        emit.effect("access", (address, size, always), detail=site)
    if modelled and source:
        emit.effect("copy", (target, *source, size))
    elif modelled:
        (parameter,) = emit.routine.parameters.setdefault(len(emit.routine.function.arguments), (area,))
        _write_words(emit, target, _va_list(emit, module.triple, parameter))
    return ()


def _va_list(emit: Emitter, triple: str, area: Register) -> list[Register]:
    """Returns the words of a new `va_list`, in the form that the target's calling convention gives it."""
    if re.match(r"x86_64-(?!.*windows)", triple):  # two offsets past all registers; the area; the saved registers
        return [emit.constant(176 << 32 | 48, 64), area, area]
    if re.match(r"aarch64-(?!.*(windows|apple))", triple):  # the area; two sets of saved registers; two offsets of 0
        return [area, area, area, emit.constant(0, 64)]
    if re.match(r"x86_64|aarch64|arm64|riscv64", triple):
        return [area]
    raise Untraceable(f"variable arguments are not modelled for {triple or 'this target'}")


def _write_words(emit: Emitter, address: Register, words: Sequence[Register]) -> None:
    for position, word in enumerate(words):
        emit.effect("write", (emit.with_number("add", address, _WORD * position), word, emit.constant(1, 1)), bits=64)


def fixed_parameters(call: Instruction) -> int | None:
    """Returns how many arguments of a call are not variable, or None if the callee is not variadic."""
    parameters = re.search(r"\(([^()]*)\.\.\.\) $", call_text(call).head)
    return parameters[1].count(",") if parameters else None


def lower_area(emit: Emitter, arguments: Sequence[Registers]) -> Registers:
    """Emits the area with a call's variable arguments, and returns its address. As with registers, it is no access."""
    is_copied = "byval(" in (emit.origin.syntax or "")
    if is_copied or any(len(registers) != 1 or emit.width(registers[0]) > 64 for registers in arguments):
        raise Untraceable("variable arguments of more than 64 bits are not modelled")
    area = emit.fresh(64)
    emit.effect("alloca", (emit.constant(_WORD * max(len(arguments), 1), 64),), (area,), detail=_AREA)
    _write_words(emit, area, [emit.resize(register, 64) for (register,) in arguments])
    return (area,)


def _relative_load(emit: Emitter, value: Lookup, site: int, module: Module) -> Registers:
    """Emits a look-up in a table of distances, which compilers make of a `switch` that gives pointers.

    It becomes a choice among the table's targets, since the distances in a survey do not fit the entries.
    """
    _, table, offset = emit.origin.operands
    variable = module.globals.get(table.name) if isinstance(table, GlobalRef) else None
    if not variable or not isinstance(variable.initialiser, ConstantAggregate):
        raise Untraceable("a relative table that is not a constant of this module")
    distance = emit.resize(value(offset)[0], 64, signed=True)
    address = emit.op("add", emit.resize(value(table)[0], 64), distance)
    emit.effect("access", (address, emit.constant(4, 64), emit.constant(1, 1)), detail=site)
    result = emit.constant(0, emit.layout.bits(t.PTR))
    for number, target in enumerate(variable.initialiser.elements):
        while isinstance(target, ConstantExpr) and target.type != t.PTR:  # `trunc (sub (ptrtoint target, …))`
            target = target.operands[0]
        result = emit.op("select", emit.with_number("eq", distance, 4 * number), value(target)[0], result)
    return (result,)
