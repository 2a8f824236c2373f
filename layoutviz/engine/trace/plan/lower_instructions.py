"""Lowers single instructions to operations: arithmetic, intrinsics that only compute, and accesses to memory."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import chain

from layoutviz.analysis.accesses import Reference
from layoutviz.engine.trace.plan.emitter import Emitter, Registers, Untraceable, float_width, leaves
from layoutviz.engine.trace.plan.library_models import model_references
from layoutviz.engine.trace.plan.lower_x86 import lower_x86
from layoutviz.engine.trace.plan.operations import FUNCTIONS, float_bits
from layoutviz.engine.trace.plan.plan import Register
from layoutviz.ir import types as t
from layoutviz.ir.instructions import CASTS, INTEGER_OPERATIONS, Instruction
from layoutviz.ir.names import plain_name
from layoutviz.ir.values import ConstantExpr, Value

_OVERLOAD_SUFFIX = re.compile(r"(\.(nx)?(v\d+)?(i\d+|b?f\d+|p\d+))+$")
_PASS_THROUGH = frozenset((
    "expect", "expect.with.probability", "threadlocal.address", "ssa.copy", "launder.invariant.group",
    "strip.invariant.group", "annotation", "ptr.annotation", "arithmetic.fence", "canonicalize",
))  # fmt: skip
_CONSTANT_RESULTS = {"is.constant": 0, "objectsize": -1, "stacksave": 0, "allow.runtime.check": 1}
Lookup = Callable[[Value], Registers]
_CHOOSING_UPDATES = {"max": "sgt", "min": "slt", "umax": "ugt", "umin": "ult"}


def _lanes(operands: Sequence[Registers]) -> list[Registers]:
    """Returns the operands of each lane of a vector operation. A scalar serves every lane."""
    count = max(map(len, operands))
    return list(zip(*(operand * count if len(operand) == 1 else operand for operand in operands), strict=True))


def lower_arithmetic(emit: Emitter, value: Instruction | ConstantExpr, operands: list[Registers]) -> Registers:
    """Emits a pure instruction or constant expression, and returns the registers of its result."""
    opcode = value.opcode
    compares_pointers = opcode == "icmp" and isinstance(t.lane_type(value.operands[0].type), t.PointerType)
    emit.routine.inspects_addresses |= compares_pointers or opcode in ("ptrtoint", "ptrtoaddr", "inttoptr")
    if opcode in INTEGER_OPERATIONS or opcode == "select":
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
    if name.startswith("x86."):
        return lower_x86(emit, name, operands)
    if name in _PASS_THROUGH:
        return operands[0]
    if name in _CONSTANT_RESULTS:
        return (emit.constant(_CONSTANT_RESULTS[name], emit.layout.bits(call.type)),)
    if name.startswith("vector.reduce."):
        kind = name.rpartition(".")[2]
        combine = partial(_INTEGER[kind], emit) if kind in _INTEGER else partial(emit.op, kind)
        return (reduce(combine, chain(*operands)),)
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
    if name == "is.fpclass":
        classes = emit.routine.constants[operands[1][0]]
        return tuple(_is_in_float_classes(emit, lane, classes) for lane in operands[0])
    if name in ("ldexp", "ldexpf", "powi"):
        kind = "pow" if name == "powi" else "ldexp"
        exponents = tuple(emit.op("sitofp", lane, to=float_width(source)) for lane in operands[1])
        return tuple(emit.op(kind, *lane) for lane in _lanes([operands[0], exponents]))
    kind = name if name in FUNCTIONS else name.removesuffix("f")
    if kind not in FUNCTIONS:
        raise Untraceable(f"an address or branch depends on {call.callee}, which is not modelled")
    return tuple(emit.op(kind, *lane) for lane in _lanes(operands))


def _is_in_float_classes(emit: Emitter, value: Register, classes: int) -> Register:
    """Emits `llvm.is.fpclass`, whose bits stand for two kinds of NaN, and then for the ranges from −∞ to +∞."""
    bits = emit.width(value)
    sign, infinity = 1 << bits - 1, float_bits(math.inf, bits)
    least_normal = infinity & -infinity
    quiet = infinity + least_normal // 2
    positive = [(0, 1), (1, least_normal), (least_normal, infinity), (infinity, infinity + 1)]
    negative = [(low + sign, end + sign) for low, end in reversed(positive)]
    magnitude, result = emit.with_number("and", value, sign - 1), emit.constant(0, 1)
    for bit, (low, end) in enumerate([(infinity + 1, quiet), (quiet, sign), *negative, *positive]):
        if classes >> bit & 1:
            distance = emit.with_number("sub", magnitude if bit < 2 else value, low)
            result = emit.op("or", result, emit.with_number("ult", distance, end - low))
    return result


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


def _saturating(name: str, emit: Emitter, left: Register, right: Register) -> Register:
    bits = emit.width(left)
    result, overflowed = _with_overflow(emit, name[0] == "s", name[1:], left, right)
    limit = emit.constant(-1 if name == "uadd" else 0, bits)
    if name[0] == "s":
        limit = emit.with_number("xor", emit.with_number("ashr", result, bits - 1), 1 << bits - 1)
    return emit.op("select", overflowed, limit, result)


def _choose(predicate: str, emit: Emitter, left: Register, right: Register) -> Register:
    """Emits a minimum or maximum, which gives the left operand if the predicate holds."""
    return emit.op("select", emit.compare(predicate, left, right), left, right)


def _absolute(emit: Emitter, value: Register, *_: Register) -> Register:
    return _choose("sgt", emit, value, emit.with_number("mul", value, -1))


def _trailing_zeros(emit: Emitter, value: Register, _: Register) -> Register:
    return emit.op("ctpop", emit.op("and", emit.with_number("add", value, -1), emit.with_number("xor", value, -1)))


def _reversed_in_pieces(emit: Emitter, value: Register, *, piece_bits: int) -> Register:
    bits = emit.width(value)
    return emit.repack(emit.repack((value,), [piece_bits] * (bits // piece_bits))[::-1], [bits])[0]


def _funnel(emit: Emitter, high: Register, low: Register, amount: Register, *, leftwards: bool) -> Register:
    bits = emit.width(high)
    shift = emit.with_number("urem", amount, bits)
    rest = emit.op("sub", emit.constant(bits, bits), shift)
    up, down = (shift, rest) if leftwards else (rest, shift)
    mixed = emit.op("or", emit.op("shl", high, up), emit.op("lshr", low, down))
    return emit.op("select", emit.with_number("eq", shift, 0), high if leftwards else low, mixed)


_INTEGER: dict[str, Callable[..., Register]] = {
    "smin": partial(_choose, "slt"),
    "smax": partial(_choose, "sgt"),
    "umin": partial(_choose, "ult"),
    "umax": partial(_choose, "ugt"),
    **{f"{name}.sat": partial(_saturating, name) for name in ("uadd", "usub", "sadd", "ssub")},
    "abs": _absolute,
    "ctpop": lambda emit, value: emit.op("ctpop", value),
    "ctlz": lambda emit, value, _: emit.op("ctlz", value),
    "cttz": _trailing_zeros,
    "bswap": partial(_reversed_in_pieces, piece_bits=8),
    "bitreverse": partial(_reversed_in_pieces, piece_bits=1),
    "fshl": partial(_funnel, leftwards=True),
    "fshr": partial(_funnel, leftwards=False),
    "ptrmask": lambda emit, pointer, mask: emit.op("and", pointer, emit.resize(mask, emit.width(pointer), signed=True)),
}


def lower_memory(emit: Emitter, value: Lookup, sites: list[int], needed: bool, modelled: bool) -> Registers:
    """Emits the accesses of `emit.origin`, and returns the registers of its result.

    It reads modelled memory only if the result is `needed`, and writes it only if the store is `modelled`. `value`
    gives the registers of an operand.
    """
    instruction, accesses = emit.origin, model_references(emit.origin)
    if accesses[0].type is None:
        return _bulk(emit, value, accesses, sites, modelled)
    if accesses[0].mask is not None:
        return _masked(emit, value, accesses[0], sites[0], needed, modelled)
    always = emit.constant(1, 1)
    address = emit.resize(value(instruction.pointer)[0], 64)
    size = emit.constant(emit.layout.store_size(accesses[0].type), 64)
    result: Registers = ()
    for site, reference in zip(sites, accesses, strict=True):
        emit.effect("access", (address, size, emit.with_number("ne", size, 0)), detail=site)
        if reference.is_store and modelled:
            stored = _updated(emit, value, result) if result else value(instruction.operands[0])
            for (at, leaf), register in zip(_scalars(emit, address, accesses[0].type), stored, strict=True):
                emit.effect("write", (at, register, always), bits=emit.layout.bits(leaf))
        elif not reference.is_store and (needed or modelled):
            result = tuple(lower_read(emit, at, leaf, always) for at, leaf in _scalars(emit, address, accesses[0].type))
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


def lower_read(emit: Emitter, address: Register, type_: t.Type, active: Register) -> Register:
    """Emits a read of modelled memory, which by itself is no access."""
    outs = emit.fresh_for(type_)
    emit.effect("read", (address, active), outs, emit.layout.bits(type_), type_)
    return outs[0]


def _updated(emit: Emitter, value: Lookup, old: Registers) -> Registers:
    """Returns the value that an atomic update leaves in memory."""
    kind, operands = emit.origin.predicate, [value(operand)[0] for operand in emit.origin.operands[1:]]
    if emit.origin.opcode == "cmpxchg":
        return (emit.op("select", emit.op("eq", old[0], operands[0]), operands[1], old[0]),)
    if kind in _CHOOSING_UPDATES:
        return (_choose(_CHOOSING_UPDATES[kind], emit, old[0], operands[0]),)
    if kind == "xchg":
        return (operands[0],)
    if len(old) > 1 or kind not in ("add", "sub", "and", "or", "xor", "fadd", "fsub", "fmax", "fmin"):
        raise Untraceable(f"an address or branch depends on an atomic `{kind}`, which is not modelled")
    return (emit.op(kind, old[0], operands[0]),)


def _bulk(emit: Emitter, value: Lookup, accesses: list[Reference], sites: list[int], modelled: bool) -> Registers:
    """Lowers `memcpy`, `memmove`, `memset`, or a model's load of a stretch of text."""

    def operand(position: int) -> Register:
        return emit.resize(value(emit.origin.operands[position])[0], 64)

    assert accesses[0].length
    size = operand(accesses[0].length)
    for site, reference in zip(sites, accesses, strict=True):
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
            results.append(
                emit.op("select", active, lower_read(emit, address, element, active), value(operands[3])[lane])
            )
        if modelled:
            emit.effect("write", (address, value(operands[1])[lane], active), bits=emit.layout.bits(element))
        if len(pointers) == 1:
            steps = emit.resize(active, 64) if reference.compressed else emit.constant(1, 64)
            address = emit.op("add", address, emit.with_number("mul", steps, size))
    return tuple(results)
