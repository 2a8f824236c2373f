"""Lowers the instructions that touch memory."""

from __future__ import annotations

from collections.abc import Callable

from layoutviz.analysis.accesses import Reference, references
from layoutviz.engine.trace.plan.emitter import Emitter, Registers, Untraceable, leaves
from layoutviz.engine.trace.plan.plan import Register
from layoutviz.ir import types as t
from layoutviz.ir.values import Value

Lookup = Callable[[Value], Registers]
_CHOOSING_UPDATES = {"max": "sgt", "min": "slt", "umax": "ugt", "umin": "ult"}


def lower_memory(emit: Emitter, value: Lookup, first_site: int, needed: bool, modelled: bool) -> Registers:
    """Emits the accesses of `emit.origin`, and returns the registers of its result.

    It reads modelled memory only if the result is `needed`, and writes it only if the store is `modelled`. `value`
    gives the registers of an operand.
    """
    instruction, accesses = emit.origin, references(emit.origin)
    if accesses[0].type is None:
        return _bulk(emit, value, accesses, first_site, modelled)
    if accesses[0].mask is not None:
        return _masked(emit, value, accesses[0], first_site, needed, modelled)
    always = emit.constant(1, 1)
    address = emit.resize(value(instruction.pointer)[0], 64)
    size = emit.constant(emit.layout.store_size(accesses[0].type), 64)
    result: Registers = ()
    for site, reference in enumerate(accesses, first_site):
        emit.effect("access", (address, size, emit.with_number("ne", size, 0)), detail=site)
        if reference.is_store and modelled:
            stored = _updated(emit, value, result) if result else value(instruction.operands[0])
            for (at, leaf), register in zip(_scalars(emit, address, accesses[0].type), stored, strict=True):
                emit.effect("write", (at, register, always), bits=emit.layout.bits(leaf))
        elif not reference.is_store and (needed or modelled):
            result = tuple(_read(emit, at, leaf, always) for at, leaf in _scalars(emit, address, accesses[0].type))
            if len(instruction.merged_from) == len(result):  # each lane keeps its own kind of synthetic data
                for read, access_id in zip(emit.node.ops[-len(result) :], instruction.merged_from, strict=True):
                    read.read_for = access_id
    if instruction.opcode == "cmpxchg" and needed:
        return (*result, emit.op("eq", result[0], value(instruction.operands[1])[0]))
    return result


def _scalars(emit: Emitter, address: Register, type_: t.Type) -> list[tuple[Register, t.Type]]:
    """Returns the address and type of each scalar in a value at `address`."""
    if isinstance(type_, t.VectorType) and emit.layout.bits(type_.element) % 8:
        raise Untraceable(f"an address or branch depends on a {type_} in memory, whose lanes are not whole bytes")
    return [(emit.with_number("add", address, offset), leaf) for offset, leaf in leaves(type_, emit.layout)]


def _read(emit: Emitter, address: Register, type_: t.Type, active: Register) -> Register:
    outs = emit.fresh_for(type_)
    emit.effect("read", (address, active), outs, emit.layout.bits(type_), type_)
    return outs[0]


def _updated(emit: Emitter, value: Lookup, old: Registers) -> Registers:
    """Returns the value that an atomic update leaves in memory."""
    kind, operands = emit.origin.predicate, [value(operand)[0] for operand in emit.origin.operands[1:]]
    if emit.origin.opcode == "cmpxchg":
        return (emit.op("select", emit.op("eq", old[0], operands[0]), operands[1], old[0]),)
    if kind in _CHOOSING_UPDATES:
        return (emit.op("select", emit.compare(_CHOOSING_UPDATES[kind], old[0], operands[0]), old[0], operands[0]),)
    if kind == "xchg":
        return (operands[0],)
    if len(old) > 1 or kind not in ("add", "sub", "and", "or", "xor", "fadd", "fsub", "fmax", "fmin"):
        raise Untraceable(f"an address or branch depends on an atomic `{kind}`, which is not modelled")
    return (emit.op(kind, old[0], operands[0]),)


def _bulk(emit: Emitter, value: Lookup, accesses: list[Reference], first_site: int, modelled: bool) -> Registers:
    """Lowers `memcpy`, `memmove` or `memset`."""

    def operand(position: int) -> Register:
        return emit.resize(value(emit.origin.operands[position])[0], 64)

    size = operand(3)
    for site, reference in enumerate(accesses, first_site):
        emit.effect("access", (operand(reference.pointer), size, emit.with_number("ne", size, 0)), detail=site)
    if modelled:
        emit.effect("fill" if len(accesses) == 1 else "copy", (operand(1), operand(2), size))
    return value(emit.origin.operands[1])  # the C library's functions return their target


def _masked(emit: Emitter, value: Lookup, reference: Reference, site: int, needed: bool, modelled: bool) -> Registers:
    """Lowers a masked load or store, a gather or a scatter, as one access for each active lane."""
    assert reference.type and reference.mask
    operands, element = emit.origin.operands, t.lane_type(reference.type)
    size = emit.layout.store_size(element)
    pointers = [emit.resize(pointer, 64) for pointer in value(operands[reference.pointer])]
    address, results = pointers[0], []
    for lane, active in enumerate(value(operands[reference.mask])):
        if len(pointers) > 1:
            address = pointers[lane]
        emit.effect("access", (address, emit.constant(size, 64), active), detail=site)
        if needed:
            results.append(emit.op("select", active, _read(emit, address, element, active), value(operands[3])[lane]))
        if modelled:
            emit.effect("write", (address, value(operands[1])[lane], active), bits=emit.layout.bits(element))
        if len(pointers) == 1:
            steps = emit.resize(active, 64) if reference.compressed else emit.constant(1, 64)
            address = emit.op("add", address, emit.with_number("mul", steps, size))
    return tuple(results)
