"""Lowers the instructions that only compute."""

from __future__ import annotations

from collections.abc import Sequence

from layoutviz.engine.trace.plan.emitter import Emitter, Registers, Untraceable, float_width, leaves
from layoutviz.engine.trace.plan.plan import Register
from layoutviz.ir import types as t
from layoutviz.ir.instructions import CASTS, INTEGER_OPERATIONS, Instruction
from layoutviz.ir.values import ConstantExpr


def lanes(operands: Sequence[Registers]) -> list[Registers]:
    """The operands of each lane; a scalar serves every lane."""
    count = max(map(len, operands))
    return list(zip(*(operand * count if len(operand) == 1 else operand for operand in operands), strict=True))


def lower_arithmetic(emit: Emitter, value: Instruction | ConstantExpr, operands: list[Registers]) -> Registers:
    opcode = value.opcode
    if opcode in INTEGER_OPERATIONS:
        # A disjoint `or` is an addition, and loops that step by one are easier to predict.
        kind = "add" if "disjoint" in value.flags else opcode
        return tuple(emit.op(kind, *lane) for lane in lanes(operands))
    if opcode == "getelementptr":
        return _getelementptr(emit, value, operands)
    if opcode == "bitcast":
        return emit.repack(operands[0], [emit.layout.bits(leaf) for _, leaf in leaves(value.type, emit.layout)])
    if opcode in CASTS:
        source, target = t.lane_type(value.operands[0].type), t.lane_type(value.type)
        return tuple(cast(emit, opcode, lane, source, target) for lane in operands[0])
    assert isinstance(value, Instruction)
    if opcode == "icmp":
        return tuple(emit.compare(value.predicate, *lane) for lane in lanes(operands))
    if opcode == "select":
        return tuple(emit.op("select", *lane) for lane in lanes(operands))
    if opcode == "freeze":
        return operands[0]
    if opcode.startswith("f"):
        float_width(t.lane_type(value.operands[0].type))
        if opcode == "fcmp":
            return tuple(_float_comparison(emit, value.predicate, *lane) for lane in lanes(operands))
        return tuple(emit.op(opcode, *lane) for lane in lanes(operands))
    return _rearrange(emit, value, operands)


def cast(emit: Emitter, opcode: str, register: Register, source: t.Type, target: t.Type) -> Register:
    if "fp" not in opcode:
        return emit.resize(register, emit.layout.bits(target), signed=opcode == "sext")
    widths = [
        float_width(type_) if isinstance(type_, t.FloatType) else emit.layout.bits(type_) for type_ in (source, target)
    ]
    if max(widths) > 64:
        raise Untraceable(f"a conversion from {source} to {target} is not modelled")
    return emit.op("fpcast" if opcode in ("fpext", "fptrunc") else opcode, register, to=widths[1])


def _getelementptr(emit: Emitter, gep: Instruction | ConstantExpr, operands: list[Registers]) -> Registers:
    assert gep.element_type
    terms = list(emit.layout.gep_terms(gep.element_type, gep.operands[1:]))
    index_bits = emit.layout.index_type(t.lane_type(gep.type)).bits
    results = []
    for address, *indices in lanes(operands):
        bits, fixed = emit.width(address), emit.constant(0, emit.width(address))
        for (index, scale), register in zip(terms, indices, strict=True):
            if index is None:
                fixed = emit.with_number("add", fixed, scale)
                continue
            steps = emit.resize(emit.resize(register, index_bits, signed=True), bits, signed=True)
            term = emit.with_number("mul", steps, scale)
            if term in emit.routine.constants:
                fixed = emit.op("add", fixed, term)
            else:
                address = emit.op("add", address, term)
        results.append(emit.op("add", address, fixed))
    return tuple(results)


def _float_comparison(emit: Emitter, predicate: str, left: Register, right: Register) -> Register:
    if predicate in ("true", "false"):
        return emit.constant(predicate == "true", 1)
    if predicate[0] == "u":  # true for NaN: the negation of the opposite ordered test
        opposite = {"eq": "one", "ne": "oeq", "lt": "oge", "le": "ogt", "gt": "ole", "ge": "olt", "no": "ord"}
        return emit.with_number("xor", _float_comparison(emit, opposite[predicate[1:]], left, right), 1)
    if predicate in ("one", "ord"):
        second = "olt" if predicate == "one" else "ole"
        return emit.op("or", _float_comparison(emit, "ogt", left, right), _float_comparison(emit, second, left, right))
    if predicate[1] == "g":
        left, right = right, left
    return emit.op("f" + predicate[1:].replace("g", "l"), left, right, to=1)


def _rearrange(emit: Emitter, instruction: Instruction, operands: list[Registers]) -> Registers:
    opcode, whole = instruction.opcode, operands[0]
    if opcode == "shufflevector":
        both = whole + operands[1]
        return tuple(both[emit.routine.constants[choice]] for choice in operands[2])
    if opcode in ("extractvalue", "insertvalue"):
        start, type_ = 0, instruction.operands[0].type
        for index in instruction.indices:
            start += sum(len(leaves(t.member_type(type_, before), emit.layout)) for before in range(index))
            type_ = t.member_type(type_, index)
        end = start + len(leaves(type_, emit.layout))
        return whole[start:end] if opcode == "extractvalue" else whole[:start] + operands[1] + whole[end:]

    def if_lane(lane: int, chosen: Register, otherwise: Register) -> Register:
        hit = emit.with_number("eq", operands[-1][0], lane)
        known = emit.routine.constants.get(hit)
        return emit.op("select", hit, chosen, otherwise) if known is None else chosen if known else otherwise

    if opcode == "insertelement":
        return tuple(if_lane(lane, operands[1][0], old) for lane, old in enumerate(whole))
    result = whole[0]
    for lane, element in enumerate(whole[1:], 1):
        result = if_lane(lane, element, result)
    return (result,)
