"""Spells the plan's pure operations in LLVM IR, with just the results that `plan/operations.py` gives."""

from __future__ import annotations

from layoutviz.engine.trace.plan.operations import COMPARISONS, DIVISIONS
from layoutviz.engine.trace.plan.plan import Op

_FLOAT_TYPES = {32: "float", 64: "double"}
_PLAIN = frozenset(("add", "sub", "mul", "and", "or", "xor"))
_FLOAT_INSTRUCTIONS = {"fadd": "fadd", "fsub": "fsub", "fmul": "fmul", "fdiv": "fdiv", "fneg": "fneg"}
_FLOAT_TESTS = {"feq": "oeq", "flt": "olt", "fle": "ole"}
# Those whose results are exactly defined. Python works out the others, since libraries round them differently.
_FLOAT_INTRINSICS = {name: name for name in ("fabs", "sqrt", "floor", "ceil", "trunc", "rint", "round", "copysign")}
_FLOAT_INTRINSICS |= {"nearbyint": "rint", "roundeven": "rint", "minimum": "minimum", "maximum": "maximum"}
_FLOAT_INTRINSICS |= dict.fromkeys(("fmin", "minnum", "minimumnum"), "minnum")
_FLOAT_INTRINSICS |= dict.fromkeys(("fmax", "maxnum", "maximumnum"), "maxnum")


def spelt(op: Op, result: str, operands: list[str]) -> list[str] | None:
    """Returns instructions that set `result`, or None if Python must do the operation. A divisor must not be 0."""
    kind, type_, result_type = op.kind, f"i{op.bits}", f"i{op.result_bits}"
    first, last = operands[0], operands[-1]
    if kind in _PLAIN:
        return [f"{result} = {kind} {type_} {first}, {last}"]
    if kind in COMPARISONS:
        return [f"{result} = icmp {kind} {type_} {first}, {last}"]
    if kind in ("shl", "lshr", "ashr"):
        amount = f"urem {type_} {last}, {op.bits}" if op.bits > 1 else "and i1 0, 0"
        return [f"{result}.by = {amount}", f"{result} = {kind} {type_} {first}, {result}.by"]
    if kind == "select":
        return [f"{result} = select i1 {first}, {result_type} {operands[1]}, {result_type} {last}"]
    if kind in ("resize", "sext"):
        widening = "sext" if kind == "sext" else "zext"
        cast = "trunc" if op.result_bits < op.bits else widening if op.result_bits > op.bits else "bitcast"
        return [f"{result} = {cast} {type_} {first} to {result_type}"]
    if kind in ("ctpop", "ctlz"):
        zero_is_poison = ", i1 false" if kind == "ctlz" else ""
        return [f"{result} = call {type_} @llvm.{kind}.{type_}({type_} {first}{zero_is_poison})"]
    if not op.fits_a_word:
        return None
    if kind in DIVISIONS:
        return _division(kind, type_, result, first, last)
    return _on_floats(op, result, operands)


def _division(kind: str, type_: str, result: str, dividend: str, divisor: str) -> list[str]:
    if kind in ("udiv", "urem"):
        return [f"{result} = {kind} {type_} {dividend}, {divisor}"]
    # The processor traps when the lowest number is divided by -1.
    by_minus_one = f"sub {type_} 0, {dividend}" if kind == "sdiv" else f"and {type_} 0, 0"
    return [
        f"{result}.negates = icmp eq {type_} {divisor}, -1",
        f"{result}.by = select i1 {result}.negates, {type_} 1, {type_} {divisor}",
        f"{result}.usual = {kind} {type_} {dividend}, {result}.by",
        f"{result}.negated = {by_minus_one}",
        f"{result} = select i1 {result}.negates, {type_} {result}.negated, {type_} {result}.usual",
    ]


def _on_floats(op: Op, result: str, operands: list[str]) -> list[str] | None:
    kind, type_, result_type = op.kind, _FLOAT_TYPES.get(op.bits), _FLOAT_TYPES.get(op.result_bits)
    as_bits = f"{result} = bitcast {result_type} {result}.number to i{op.result_bits}"
    if kind in ("sitofp", "uitofp"):
        return [f"{result}.number = {kind} i{op.bits} {operands[0]} to {result_type}", as_bits] if result_type else None
    if type_ is None:
        return None
    numbers = [f"{result}.{position}" for position in range(len(operands))]
    lines = [f"{number} = bitcast i{op.bits} {bits} to {type_}" for number, bits in zip(numbers, operands, strict=True)]
    if kind in _FLOAT_TESTS:
        return [*lines, f"{result} = fcmp {_FLOAT_TESTS[kind]} {type_} {', '.join(numbers)}"]
    if kind in ("fptosi", "fptoui"):
        whole = f"i{op.result_bits}"
        return [*lines, f"{result} = call {whole} @llvm.{kind}.sat.{whole}.f{op.bits}({type_} {numbers[0]})"]
    if kind in _FLOAT_INSTRUCTIONS:
        lines.append(f"{result}.number = {_FLOAT_INSTRUCTIONS[kind]} {type_} {', '.join(numbers)}")
    elif kind in _FLOAT_INTRINSICS:
        arguments = ", ".join(f"{type_} {number}" for number in numbers)
        lines.append(f"{result}.number = call {type_} @llvm.{_FLOAT_INTRINSICS[kind]}.f{op.bits}({arguments})")
    elif kind == "fmuladd":
        lines.append(f"{result}.product = fmul {type_} {numbers[0]}, {numbers[1]}")
        lines.append(f"{result}.number = fadd {type_} {result}.product, {numbers[2]}")
    elif kind == "fpcast" and result_type and result_type != type_:
        cast = "fpext" if op.result_bits > op.bits else "fptrunc"
        lines.append(f"{result}.number = {cast} {type_} {numbers[0]} to {result_type}")
    else:
        return None
    return [*lines, as_bits]
