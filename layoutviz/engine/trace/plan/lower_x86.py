"""Lowers the x86 intrinsics that vector code most often decides its addresses and branches with."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial, reduce

from layoutviz.engine.trace.plan.emitter import Emitter, Registers, Untraceable
from layoutviz.engine.trace.plan.plan import Register
from layoutviz.ir.types import lane_type

_CRC32C = 0x82F63B78  # the polynomial, with its bits reversed
_HALF_BITS = 128  # wider instructions shuffle and pack each such part by itself


def lower_x86(emit: Emitter, name: str, operands: list[Registers]) -> Registers:
    """Emits `emit.origin`, whose callee is `llvm.` and then `name`, and returns the registers of its result."""
    operation = re.sub(r"^x86\.\w+\.|\.(128|256)$", "", name)
    for pattern, lower in _LOWERINGS.items():
        if not name.startswith("x86.avx512") and re.fullmatch(pattern, operation):
            return lower(emit, *operands)
    raise Untraceable(f"an address or branch depends on {emit.origin.callee}, which is not modelled")


def _result_bits(emit: Emitter) -> int:
    return emit.layout.bits(lane_type(emit.origin.type))


def _sum(emit: Emitter, terms: list[Register]) -> Register:
    return reduce(partial(emit.op, "add"), terms)


def _groups(lanes: Registers, size: int) -> list[Registers]:
    return [lanes[start : start + size] for start in range(0, len(lanes), size)]


def _is_negative(emit: Emitter, lane: Register) -> Register:
    return emit.with_number("slt", lane, 0)


def _minimum(emit: Emitter, left: Registers, right: Registers) -> Registers:
    """Gives the right operand where either is NaN, as `_maximum` does."""
    return tuple(emit.op("select", emit.op("flt", a, b, to=1), a, b) for a, b in zip(left, right, strict=True))


def _maximum(emit: Emitter, left: Registers, right: Registers) -> Registers:
    return tuple(emit.op("select", emit.op("flt", b, a, to=1), a, b) for a, b in zip(left, right, strict=True))


def _sign_mask(emit: Emitter, lanes: Registers) -> Registers:
    signs = (emit.resize(_is_negative(emit, lane), 32) for lane in lanes)
    return (_sum(emit, [emit.with_number("shl", sign, position) for position, sign in enumerate(signs)]),)


def _blend(emit: Emitter, unchosen: Registers, chosen: Registers, mask: Registers) -> Registers:
    lanes = zip(mask, chosen, unchosen, strict=True)
    return tuple(emit.op("select", _is_negative(emit, choice), one, other) for choice, one, other in lanes)


def _shares_no_bit(emit: Emitter, left: Registers, right: Registers) -> Registers:
    shared = reduce(partial(emit.op, "or"), [emit.op("and", *pair) for pair in zip(left, right, strict=True)])
    return (emit.resize(emit.with_number("eq", shared, 0), 32),)


def _shuffle_bytes(emit: Emitter, table: Registers, indices: Registers) -> Registers:
    results = []
    for part, choices in zip(_groups(table, 16), _groups(indices, 16), strict=True):
        low, high = emit.repack(part, [64, 64])
        for choice in choices:
            word = emit.op("select", emit.with_number("eq", emit.with_number("and", choice, 8), 0), low, high)
            shift = emit.with_number("shl", emit.resize(emit.with_number("and", choice, 7), 64), 3)
            byte = emit.resize(emit.op("lshr", word, shift), 8)
            results.append(emit.op("select", _is_negative(emit, choice), emit.constant(0, 8), byte))
    return tuple(results)


def _to_integer(rounding: str, emit: Emitter, lane: Register) -> Register:
    """Gives the most negative integer for NaN, and for what does not fit."""
    bits, whole = _result_bits(emit), emit.op(rounding, lane)
    lowest = emit.constant(1 << bits - 1, bits)
    limit = emit.op("uitofp", lowest, to=emit.width(lane))
    return emit.op("select", emit.op("flt", whole, limit, to=1), emit.op("fptosi", whole, to=bits), lowest)


def _convert_all(rounding: str, emit: Emitter, lanes: Registers) -> Registers:
    converted = tuple(_to_integer(rounding, emit, lane) for lane in lanes)
    return converted + (emit.constant(0, 32),) * max(4 - len(lanes), 0)


def _convert_first(rounding: str, emit: Emitter, lanes: Registers) -> Registers:
    return (_to_integer(rounding, emit, lanes[0]),)


def _pack(emit: Emitter, left: Registers, right: Registers, *, signed: bool) -> Registers:
    """Narrows the lanes of both operands to half their width, with saturation."""
    wide, narrow = emit.width(left[0]), _result_bits(emit)
    least = -(1 << narrow - 1) if signed else 0
    low, high = emit.constant(least, wide), emit.constant(least + (1 << narrow) - 1, wide)
    results = []
    for first, second in zip(_groups(left, _HALF_BITS // wide), _groups(right, _HALF_BITS // wide), strict=True):
        for lane in first + second:
            raised = emit.op("select", emit.op("slt", lane, low), low, lane)
            results.append(emit.resize(emit.op("select", emit.op("slt", high, raised), high, raised), narrow))
    return tuple(results)


def _multiply_and_add_pairs(emit: Emitter, left: Registers, right: Registers) -> Registers:
    widened = ([emit.resize(lane, 32, signed=True) for lane in pair] for pair in zip(left, right, strict=True))
    return tuple(emit.op("add", *pair) for pair in _groups(tuple(emit.op("mul", *pair) for pair in widened), 2))


def _sum_of_differences(emit: Emitter, left: Registers, right: Registers) -> Registers:
    differences = tuple(
        emit.resize(emit.op("select", emit.op("ult", a, b), emit.op("sub", b, a), emit.op("sub", a, b)), 64)
        for a, b in zip(left, right, strict=True)
    )
    return tuple(_sum(emit, list(group)) for group in _groups(differences, 8))


def _crc32(emit: Emitter, previous: Registers, data: Registers) -> Registers:
    state = emit.op("xor", emit.resize(emit.resize(previous[0], 32), 64), emit.resize(data[0], 64))
    for _ in range(emit.width(data[0])):
        feedback = emit.with_number("mul", emit.with_number("and", state, 1), _CRC32C)
        state = emit.op("xor", emit.with_number("lshr", state, 1), feedback)
    return (emit.resize(state, _result_bits(emit)),)


# By a pattern for the name, without the instruction set and the vector's width.
_LOWERINGS: dict[str, Callable[..., Registers]] = {
    r"min\.p[sd]": _minimum,
    r"max\.p[sd]": _maximum,
    r"movmsk\.p[sd]|pmovmskb": _sign_mask,
    r"blendv\.?p[sd]|pblendvb": _blend,
    r"ptestz": _shares_no_bit,
    r"pshuf\.b": _shuffle_bytes,
    r"cvt\.?p[sd]2dq": partial(_convert_all, "rint"),
    r"cvtt\.?p[sd]2dq": partial(_convert_all, "trunc"),
    r"cvts[sd]2si(64)?": partial(_convert_first, "rint"),
    r"cvtts[sd]2si(64)?": partial(_convert_first, "trunc"),
    r"packss(wb|dw)": partial(_pack, signed=True),
    r"packus(wb|dw)": partial(_pack, signed=False),
    r"pmadd\.wd": _multiply_and_add_pairs,
    r"psad\.bw": _sum_of_differences,
    r"crc32\.\d+\.\d+": _crc32,
}
