"""Lowers the instructions, intrinsics and C library functions that only compute."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial, reduce

from layoutviz.engine.trace.plan.emitter import Emitter, Registers, Untraceable, float_width, leaves
from layoutviz.engine.trace.plan.operations import FUNCTIONS
from layoutviz.engine.trace.plan.plan import Register
from layoutviz.ir import types as t
from layoutviz.ir.device_maths import plain_name
from layoutviz.ir.instructions import CASTS, INTEGER_OPERATIONS, Instruction
from layoutviz.ir.values import ConstantExpr

_OVERLOAD_SUFFIX = re.compile(r"(\.(nx)?(v\d+)?(i\d+|b?f\d+|p\d+))+$")
_PASS_THROUGH = frozenset((
    "expect", "expect.with.probability", "threadlocal.address", "ssa.copy", "launder.invariant.group",
    "strip.invariant.group", "annotation", "ptr.annotation", "arithmetic.fence", "canonicalize",
))  # fmt: skip
_CONSTANT_RESULTS = {"is.constant": 0, "objectsize": -1, "stacksave": 0, "allow.runtime.check": 1}


def _lanes(operands: Sequence[Registers]) -> list[Registers]:
    """Returns the operands of each lane of a vector operation. A scalar serves every lane."""
    count = max(map(len, operands))
    return list(zip(*(operand * count if len(operand) == 1 else operand for operand in operands), strict=True))


def lower_arithmetic(emit: Emitter, value: Instruction | ConstantExpr, operands: list[Registers]) -> Registers:
    """Emits a pure instruction or constant expression, and returns the registers of its result."""
    opcode = value.opcode
    compares_pointers = opcode == "icmp" and isinstance(t.lane_type(value.operands[0].type), t.PointerType)
    emit.routine.inspects_addresses |= compares_pointers or opcode in ("ptrtoint", "ptrtoaddr", "inttoptr")
    if opcode in INTEGER_OPERATIONS:
        # A disjoint `or` is an addition, and loops that step by one are easier to predict.
        kind = "add" if "disjoint" in value.flags else opcode
        return tuple(emit.op(kind, *lane) for lane in _lanes(operands))
    if opcode == "getelementptr":
        return _getelementptr(emit, value, operands)
    if opcode == "bitcast":
        return emit.repack(operands[0], [emit.layout.bits(leaf) for _, leaf in leaves(value.type, emit.layout)])
    if opcode in CASTS:
        source, target = t.lane_type(value.operands[0].type), t.lane_type(value.type)
        return tuple(_cast(emit, opcode, lane, source, target) for lane in operands[0])
    assert isinstance(value, Instruction)
    if opcode == "icmp":
        return tuple(emit.compare(value.predicate, *lane) for lane in _lanes(operands))
    if opcode == "select":
        return tuple(emit.op("select", *lane) for lane in _lanes(operands))
    if opcode == "freeze":
        return operands[0]
    if opcode.startswith("f"):
        float_width(t.lane_type(value.operands[0].type))
        if opcode == "fcmp":
            return tuple(_float_comparison(emit, value.predicate, *lane) for lane in _lanes(operands))
        return tuple(emit.op(opcode, *lane) for lane in _lanes(operands))
    return _rearrange(emit, value, operands)


def _cast(emit: Emitter, opcode: str, register: Register, source: t.Type, target: t.Type) -> Register:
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
    for address, *indices in _lanes(operands):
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
    """Lowers the instructions that take vectors and aggregates apart, or put them together."""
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
        if hit in emit.routine.constants:
            return chosen if emit.routine.constants[hit] else otherwise
        return emit.op("select", hit, chosen, otherwise)

    if opcode == "insertelement":
        return tuple(if_lane(lane, operands[1][0], old) for lane, old in enumerate(whole))
    result = whole[0]
    for lane, element in enumerate(whole[1:], 1):
        result = if_lane(lane, element, result)
    return (result,)


def lower_intrinsic(emit: Emitter, call: Instruction, operands: list[Registers]) -> Registers:
    """Emits a call that only computes, and returns the registers of its result."""
    name = _OVERLOAD_SUFFIX.sub("", plain_name(call.callee or "").removeprefix("llvm."))
    source = t.lane_type(call.operands[1].type) if operands else call.type
    emit.routine.inspects_addresses |= name == "ptrmask"
    if name in _PASS_THROUGH:
        return operands[0]
    if name in _CONSTANT_RESULTS:
        return (emit.constant(_CONSTANT_RESULTS[name], emit.layout.bits(call.type)),)
    if name.startswith("vector.reduce."):
        kind = name.rpartition(".")[2]
        elements = [register for operand in operands for register in operand]
        combine = partial(_INTEGER[kind], emit) if kind in _INTEGER else partial(emit.op, kind)
        return (reduce(combine, elements),)
    if name == "vector.reverse":
        return operands[0][::-1]
    if name.endswith(".with.overflow"):
        pairs = [_with_overflow(emit, name[0] == "s", name[1:4], *lane) for lane in _lanes(operands)]
        return tuple(value for value, _ in pairs) + tuple(flag for _, flag in pairs)
    if name == "get.active.lane.mask" and isinstance(call.type, t.VectorType):
        first, count = operands[0][0], operands[1][0]
        return tuple(emit.op("ult", emit.with_number("add", first, lane), count) for lane in range(call.type.count))
    if isinstance(source, t.FloatType):
        return _on_floats(emit, call, name, operands)
    if name in ("scmp", "ucmp"):
        bits = emit.layout.bits(t.lane_type(call.type))
        signs = [
            [emit.resize(emit.op(name[0] + "lt", *pair), bits) for pair in (lane[::-1], lane)]
            for lane in _lanes(operands)
        ]
        return tuple(emit.op("sub", *pair) for pair in signs)
    if opencl := re.fullmatch(r"_Z3(min|max)(.).", name):
        name = ("s" if opencl[2] in "il" else "u") + opencl[1]
    if (name := re.sub("^l+abs$", "abs", name)) in _INTEGER:
        return tuple(_INTEGER[name](emit, *lane) for lane in _lanes(operands))
    raise Untraceable(f"an address or branch depends on {call.callee}, which is not modelled")


def _on_floats(emit: Emitter, call: Instruction, name: str, operands: list[Registers]) -> Registers:
    source, target = t.lane_type(call.operands[1].type), t.lane_type(call.type)
    float_width(source)
    if name in ("fptosi.sat", "fptoui.sat"):
        return tuple(_cast(emit, name[:6], lane, source, target) for lane in operands[0])
    if rounding := re.fullmatch(r"ll?(round|rint)f?", name):
        return tuple(_cast(emit, "fptosi", emit.op(rounding[1], lane), source, target) for lane in operands[0])
    kind = name if name in FUNCTIONS else name.removesuffix("f")
    if kind not in FUNCTIONS:
        raise Untraceable(f"an address or branch depends on {call.callee}, which is not modelled")
    return tuple(emit.op(kind, *lane) for lane in _lanes(operands))


def _with_overflow(
    emit: Emitter, signed: bool, kind: str, left: Register, right: Register
) -> tuple[Register, Register]:
    """Returns the result of an `add`, `sub` or `mul`, and the flag that says whether it overflowed."""
    bits = emit.width(left)
    result = emit.op(kind, left, right)
    if kind == "mul":
        wide = emit.op(kind, *(emit.resize(operand, 2 * bits, signed=signed) for operand in (left, right)))
        return result, emit.op("ne", wide, emit.resize(result, 2 * bits, signed=signed))
    if not signed:
        return result, emit.op("ult", result, left) if kind == "add" else emit.op("ult", left, right)
    moved_down = emit.op("slt", result, left) if kind == "add" else emit.op("slt", left, result)
    return result, emit.op("xor", moved_down, emit.with_number("slt", right, 0))


def _saturating(name: str) -> Callable[..., Register]:
    def lower(emit: Emitter, left: Register, right: Register) -> Register:
        bits = emit.width(left)
        result, overflowed = _with_overflow(emit, name[0] == "s", name[1:], left, right)
        limit = emit.constant(-1 if name == "uadd" else 0, bits)
        if name[0] == "s":
            limit = emit.with_number("xor", emit.with_number("ashr", result, bits - 1), 1 << bits - 1)
        return emit.op("select", overflowed, limit, result)

    return lower


def _chooser(predicate: str) -> Callable[..., Register]:
    """Returns the lowering of a minimum or maximum: it gives its left operand if the predicate holds."""
    return lambda emit, left, right: emit.op("select", emit.compare(predicate, left, right), left, right)


def _absolute(emit: Emitter, value: Register, *_: Register) -> Register:
    return _chooser("sgt")(emit, value, emit.with_number("mul", value, -1))


def _trailing_zeros(emit: Emitter, value: Register, _: Register) -> Register:
    return emit.op("ctpop", emit.op("and", emit.with_number("add", value, -1), emit.with_number("xor", value, -1)))


def _reversed_in_pieces(piece_bits: int) -> Callable[..., Register]:
    def lower(emit: Emitter, value: Register) -> Register:
        bits = emit.width(value)
        return emit.repack(emit.repack((value,), [piece_bits] * (bits // piece_bits))[::-1], [bits])[0]

    return lower


def _funnel(leftwards: bool) -> Callable[..., Register]:
    def lower(emit: Emitter, high: Register, low: Register, amount: Register) -> Register:
        bits = emit.width(high)
        shift = emit.with_number("urem", amount, bits)
        rest = emit.op("sub", emit.constant(bits, bits), shift)
        up, down = (shift, rest) if leftwards else (rest, shift)
        mixed = emit.op("or", emit.op("shl", high, up), emit.op("lshr", low, down))
        return emit.op("select", emit.with_number("eq", shift, 0), high if leftwards else low, mixed)

    return lower


_INTEGER: dict[str, Callable[..., Register]] = {
    **{f"{sign}{name}": _chooser(sign + test) for sign in "su" for name, test in (("min", "lt"), ("max", "gt"))},
    **{f"{name}.sat": _saturating(name) for name in ("uadd", "usub", "sadd", "ssub")},
    "abs": _absolute,
    "ctpop": lambda emit, value: emit.op("ctpop", value),
    "ctlz": lambda emit, value, _: emit.op("ctlz", value),
    "cttz": _trailing_zeros,
    "bswap": _reversed_in_pieces(8),
    "bitreverse": _reversed_in_pieces(1),
    "fshl": _funnel(leftwards=True),
    "fshr": _funnel(leftwards=False),
    "ptrmask": lambda emit, pointer, mask: emit.op("and", pointer, emit.resize(mask, emit.width(pointer), signed=True)),
}
