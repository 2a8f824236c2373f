"""Lowers intrinsics and C library functions that only compute."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import reduce

from layoutviz.engine.trace.plan.emitter import Emitter, Registers, Untraceable, float_width
from layoutviz.engine.trace.plan.lower_arithmetic import cast, lanes
from layoutviz.engine.trace.plan.operations import FUNCTIONS
from layoutviz.engine.trace.plan.plan import Register
from layoutviz.ir import types as t
from layoutviz.ir.device_maths import plain_name
from layoutviz.ir.instructions import Instruction

_OVERLOAD_SUFFIX = re.compile(r"(\.(nx)?(v\d+)?(i\d+|b?f\d+|p\d+))+$")
_PASS_THROUGH = frozenset((
    "expect", "expect.with.probability", "threadlocal.address", "ssa.copy", "launder.invariant.group",
    "strip.invariant.group", "annotation", "ptr.annotation", "arithmetic.fence", "canonicalize",
))  # fmt: skip
_CONSTANT_RESULTS = {"is.constant": 0, "objectsize": -1, "stacksave": 0, "allow.runtime.check": 1}


def lower_intrinsic(emit: Emitter, call: Instruction, operands: list[Registers]) -> Registers:
    name = _OVERLOAD_SUFFIX.sub("", plain_name(call.callee or "").removeprefix("llvm."))
    source = t.lane_type(call.operands[1].type) if operands else call.type
    if name in _PASS_THROUGH:
        return operands[0]
    if name in _CONSTANT_RESULTS:
        return (emit.constant(_CONSTANT_RESULTS[name], emit.layout.bits(call.type)),)
    if name.startswith("vector.reduce."):
        kind = name.rpartition(".")[2]
        elements = [register for operand in operands for register in operand]
        return (reduce(lambda a, b: _INTEGER[kind](emit, a, b) if kind in _INTEGER else emit.op(kind, a, b), elements),)
    if name == "vector.reverse":
        return operands[0][::-1]
    if name.endswith(".with.overflow"):
        pairs = [_with_overflow(emit, name[0] == "s", name[1:4], *lane) for lane in lanes(operands)]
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
            for lane in lanes(operands)
        ]
        return tuple(emit.op("sub", *pair) for pair in signs)
    if opencl := re.fullmatch(r"_Z3(min|max)(.).", name):
        name = ("s" if opencl[2] in "il" else "u") + opencl[1]
    if (name := re.sub("^l+abs$", "abs", name)) in _INTEGER:
        return tuple(_INTEGER[name](emit, *lane) for lane in lanes(operands))
    raise Untraceable(f"an address or branch depends on {call.callee}, which is not modelled")


def _on_floats(emit: Emitter, call: Instruction, name: str, operands: list[Registers]) -> Registers:
    source, target = t.lane_type(call.operands[1].type), t.lane_type(call.type)
    float_width(source)
    if name in ("fptosi.sat", "fptoui.sat"):
        return tuple(cast(emit, name[:6], lane, source, target) for lane in operands[0])
    if rounding := re.fullmatch(r"ll?(round|rint)f?", name):
        return tuple(cast(emit, "fptosi", emit.op(rounding[1], lane), source, target) for lane in operands[0])
    kind = name if name in FUNCTIONS else name.removesuffix("f")
    if kind not in FUNCTIONS:
        raise Untraceable(f"an address or branch depends on {call.callee}, which is not modelled")
    return tuple(emit.op(kind, *lane) for lane in lanes(operands))


def _with_overflow(
    emit: Emitter, signed: bool, kind: str, left: Register, right: Register
) -> tuple[Register, Register]:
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
        limit = emit.constant(-(name == "uadd"), bits)
        if name[0] == "s":
            limit = emit.with_number("xor", emit.with_number("ashr", result, bits - 1), 1 << bits - 1)
        return emit.op("select", overflowed, limit, result)

    return lower


def _chooser(predicate: str) -> Callable[..., Register]:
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
