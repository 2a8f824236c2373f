"""What each arithmetic operation does, to one value and to an array of them.

Values are bit patterns, zero-extended. Where LLVM gives poison, any result is right.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from operator import add, eq, le, lt, mul, sub
from struct import Struct
from typing import Any

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, Words

# Python source for one value. a, b and c are the operands; W is the width, M its mask, H its sign bit, R the
# result's mask. Flipping the sign bit turns signed order into unsigned order.
EXPRESSIONS = {
    "add": "({a} + {b}) & {M}",
    "sub": "({a} - {b}) & {M}",
    "mul": "({a} * {b}) & {M}",
    "and": "{a} & {b}",
    "or": "{a} | {b}",
    "xor": "{a} ^ {b}",
    "shl": "({a} << {b} % {W}) & {M}",
    "lshr": "{a} >> {b} % {W}",
    "ashr": "(({a} ^ {H}) - {H} >> {b} % {W}) & {M}",
    "udiv": "{a} // {b}",
    "urem": "{a} % {b}",
    "sdiv": "quotient(({a} ^ {H}) - {H}, ({b} ^ {H}) - {H}) & {M}",
    "srem": "({a} - {b} * quotient(({a} ^ {H}) - {H}, ({b} ^ {H}) - {H})) & {M}",
    "eq": "1 if {a} == {b} else 0",
    "ne": "1 if {a} != {b} else 0",
    "ult": "1 if {a} < {b} else 0",
    "ule": "1 if {a} <= {b} else 0",
    "slt": "1 if {a} ^ {H} < {b} ^ {H} else 0",
    "sle": "1 if {a} ^ {H} <= {b} ^ {H} else 0",
    "select": "{b} if {a} else {c}",
    "resize": "{a} & {R}",
    "sext": "(({a} ^ {H}) - {H}) & {R}",
    "ctpop": "({a}).bit_count()",
    "ctlz": "{W} - ({a}).bit_length()",
}
COMPARISONS = frozenset(("eq", "ne", "ult", "ule", "slt", "sle"))
DIVISIONS = frozenset(("udiv", "urem", "sdiv", "srem"))

_FLOATS = {16: (np.float16, np.uint16), 32: (np.float32, np.uint32), 64: (np.float64, np.uint64)}
FLOAT_WIDTHS = frozenset(_FLOATS)
# On floating-point values, by the names of LLVM's instructions, its intrinsics and the C library.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "fadd": np.add, "fsub": np.subtract, "fmul": np.multiply, "fdiv": np.divide, "frem": np.fmod, "fmod": np.fmod,
    "fneg": np.negative, "fabs": np.abs, "sqrt": np.sqrt, "cbrt": np.cbrt, "pow": np.power, "hypot": np.hypot,
    "floor": np.floor, "ceil": np.ceil, "trunc": np.trunc, "rint": np.rint, "nearbyint": np.rint, "roundeven": np.rint,
    "round": lambda x: np.trunc(x) + np.trunc(2 * (x - np.trunc(x))), "copysign": np.copysign,
    "fmin": np.fmin, "fmax": np.fmax, "minnum": np.fmin, "maxnum": np.fmax, "minimumnum": np.fmin,
    "maximumnum": np.fmax, "minimum": np.minimum, "maximum": np.maximum,
    "fmuladd": lambda x, y, z: x * y + z, "fma": lambda x, y, z: np.longdouble(1) * x * y + z,
    "exp": np.exp, "exp2": np.exp2, "expm1": np.expm1, "log": np.log, "log2": np.log2, "log10": np.log10,
    "log1p": np.log1p, "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos,
    "atan": np.arctan, "atan2": np.arctan2, "sinh": np.sinh, "cosh": np.cosh, "tanh": np.tanh, "fpcast": np.positive,
    "rsqrt": lambda x: 1 / np.sqrt(x), "powr": np.power, "exp10": lambda x: np.power(10, x),
    "asinh": np.arcsinh, "acosh": np.arccosh, "atanh": np.arctanh, "fdim": lambda x, y: np.maximum(x - y, 0),
    "ldexp": lambda x, exponent: np.ldexp(x, np.clip(exponent, -4096, 4096).astype(np.int32)),
    "erf": np.vectorize(math.erf, otypes=[float]), "erfc": np.vectorize(math.erfc, otypes=[float]),
}  # fmt: skip
_FLOAT_TESTS: dict[str, Callable[..., Any]] = {"feq": np.equal, "flt": np.less, "fle": np.less_equal}
_WITHOUT_NUMPY = {"fadd": add, "fsub": sub, "fmul": mul, "feq": eq, "flt": lt, "fle": le}
_PACKERS = {32: Struct("<f"), 64: Struct("<d")}
_LARGEST_FLOAT = 3e38
PURE_KINDS = frozenset((*EXPRESSIONS, *FUNCTIONS, *_FLOAT_TESTS, "fptosi", "fptoui", "sitofp", "uitofp"))


def quotient(dividend: int, divisor: int) -> int:
    """Divides as C does, rounding towards zero."""
    magnitude = abs(dividend) // abs(divisor)
    return magnitude if (dividend < 0) == (divisor < 0) else -magnitude


def expression(kind: str, operands: list[str], bits: int, result_bits: int) -> str:
    """Returns Python source for one operation, given the source of each operand. It may call `HELPERS`."""
    if kind not in EXPRESSIONS:
        return f"on_floats({kind!r}, {bits}, {result_bits}, {', '.join(operands)})"
    named = dict(zip("abc", operands, strict=False))
    return EXPRESSIONS[kind].format(**named, W=bits, M=(1 << bits) - 1, H=1 << bits - 1, R=(1 << result_bits) - 1)


def on_floats(kind: str, bits: int, result_bits: int, *operands: int) -> int:
    """Does one operation on floats. For the commonest, Python's own give the same results ten times faster."""
    if kind == "fmuladd":
        return on_floats("fadd", bits, bits, on_floats("fmul", bits, bits, *operands[:2]), operands[2])
    if kind in _WITHOUT_NUMPY and bits in _PACKERS:
        packer, size = _PACKERS[bits], bits // 8
        (left,), (right,) = (packer.unpack(operand.to_bytes(size, "little")) for operand in operands)
        result = _WITHOUT_NUMPY[kind](left, right)
        if kind in _FLOAT_TESTS:
            return int(result)
        if abs(result) < _LARGEST_FLOAT:
            return int.from_bytes(packer.pack(result), "little")
    with np.errstate(all="ignore"):
        return int(_floating(kind, [np.array([value], np.uint64) for value in operands], bits, result_bits)[0])


HELPERS = {"quotient": quotient, "on_floats": on_floats, "__builtins__": {}}


@cache
def on_scalars(kind: str, bits: int, result_bits: int) -> Callable[..., int]:
    """Returns a function that does the operation on Python integers."""
    if kind not in EXPRESSIONS:
        return lambda *values: on_floats(kind, bits, result_bits, *values)
    source = expression(kind, ["a", "b", "c"], bits, result_bits)
    function: Callable[..., int] = eval(f"lambda a, b=0, c=0: {source}", HELPERS)
    return function


def float_bits(value: float, bits: int) -> int:
    """Returns the bit pattern of `value` as a float of that width."""
    number, word = _FLOATS[bits]
    with np.errstate(over="ignore"):
        return int(np.array(value, number).view(word))


def as_signed(values: Words, bits: int) -> Ints:
    """Reads `bits`-wide patterns as two's complement numbers."""
    spare = 64 - bits
    return (values << np.uint64(spare)).view(np.int64) >> spare if spare else values.view(np.int64)


def wrapped(values: Any, bits: int) -> Words:
    """Returns 64-bit integers as unsigned, cut to their low `bits`."""
    words: Words = values.view(np.uint64)
    return words if bits == 64 else words & np.uint64((1 << bits) - 1)


_WRAPPING = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "shl": np.left_shift}
_UNSIGNED = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor, "lshr": np.right_shift}
_UNSIGNED |= {"udiv": np.floor_divide, "urem": np.remainder}
_TESTS = {"eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal}


def on_arrays(kind: str, operands: list[Words], bits: int, result_bits: int) -> Words:
    """Does the operation on arrays of at most 64 bits. Operands may be zero-dimensional, but not all of them."""
    first = operands[0]
    if kind in ("shl", "lshr", "ashr"):
        operands = [first, operands[1] % np.uint64(bits)]
    if kind in _WRAPPING:
        return wrapped(_WRAPPING[kind](*operands), bits)
    if kind in _UNSIGNED:
        return wrapped(_UNSIGNED[kind](*operands), 64)
    if kind in COMPARISONS:
        compared = [as_signed(operand, bits) for operand in operands] if kind[0] == "s" else operands
        return np.asarray(_TESTS[kind[-2:]](*compared), np.uint64)
    if kind == "select":
        return np.where(first, operands[1], operands[2])
    if kind == "resize":
        return first if result_bits >= bits else wrapped(first, result_bits)
    if kind == "sext":
        return wrapped(as_signed(first, bits), result_bits)
    if kind in ("ashr", "sdiv", "srem"):
        left = as_signed(first, bits)
        if kind == "ashr":
            return wrapped(left >> operands[1].view(np.int64), bits)
        right = as_signed(operands[1], bits)
        rest = np.fmod(left, right)
        return wrapped(rest if kind == "srem" else (left - rest) // right, bits)
    if kind == "ctlz":
        for shift in (1, 2, 4, 8, 16, 32):
            first = first | first >> np.uint64(shift)
        return np.uint64(bits) - np.bitwise_count(first)
    if kind == "ctpop":
        return np.bitwise_count(first).astype(np.uint64)
    return _floating(kind, operands, bits, result_bits)


def _floating(kind: str, operands: list[Words], bits: int, result_bits: int) -> Words:
    result: Any
    if kind in ("sitofp", "uitofp"):
        result = as_signed(operands[0], bits) if kind == "sitofp" else operands[0]
    else:
        number, word = _FLOATS[bits]
        values = [operand.astype(word).view(number) for operand in operands]
        if kind in _FLOAT_TESTS:
            return np.asarray(_FLOAT_TESTS[kind](*values), np.uint64)
        if kind in ("fptosi", "fptoui"):  # out of range is poison; saturating suits the `.sat` intrinsics too
            low = -(1 << result_bits - 1) if kind == "fptosi" else 0
            high = low + (1 << result_bits) - 1
            whole = np.nan_to_num(values[0].astype(np.float64))
            dtype = np.int64 if low else np.uint64
            return wrapped(np.where(whole >= high, dtype(high), np.maximum(whole, low).astype(dtype)), result_bits)
        result = FUNCTIONS[kind](*values)
    number, word = _FLOATS[result_bits]
    return np.asarray(result.astype(number).view(word), np.uint64)
