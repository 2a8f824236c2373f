"""Seeded contents for objects, sensible for the types that the code reads from them."""

from __future__ import annotations

import zlib
from collections import defaultdict

import numpy as np

from layoutviz.analysis.accesses import references
from layoutviz.engine.numpy_helpers import Array
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir import types as t

_WIDE_EXPONENTS = {"x86_fp80": 4, "fp128": 7}  # which 16-bit word holds it
DTYPES: dict[t.Type, str] = {t.F16: "f2", t.F32: "f4", t.F64: "f8", t.PTR: "u8"}
DTYPES |= {t.IntType(8 * size): f"i{size}" for size in (1, 2, 4, 8)}


def scalars_in(type_: t.Type | None) -> set[t.Type]:
    if isinstance(type_, t.StructType):
        return {scalar for field in type_.fields for scalar in scalars_in(field)}
    if isinstance(type_, t.ArrayType | t.VectorType):
        return scalars_in(type_.element)
    return {type_} if type_ and type_ != t.VOID else set()


def accessed_types(trace: Trace) -> defaultdict[str, set[t.Type]]:
    found = defaultdict[str, set[t.Type]](set)
    for site, names in trace.site_objects.items():
        scalars = scalars_in(references(trace.sites[site].instruction)[0].type)
        for name in names:
            found[name] |= scalars
    return found


def seeded(name: str, types: set[t.Type], low: int, high: int) -> Array:
    """The bytes at the offsets `low` to `high`. Numbers are positive, so roots, logarithms and divisions work."""
    random = np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
    size, floats = (high - low) // 16 * 16 + 32, {type_.name for type_ in types if isinstance(type_, t.FloatType)}
    widths = [type_.bits for type_ in types if isinstance(type_, t.IntType)]
    values: Array
    if wide := floats & _WIDE_EXPONENTS.keys():
        values = random.integers(0x3FE0, 0x4000, (size // 16, 8), np.uint16)
        values[:, _WIDE_EXPONENTS[min(wide)]] = 0x3FFF
        values[:, 3] |= np.uint16(0x8000 * ("x86_fp80" in wide))  # its leading one is stored
    elif len(types) == len(floats) == 1 and (dtype := DTYPES.get(next(iter(types)))):
        values = (0.5 + random.random(size // int(dtype[1]))).astype(dtype)
    elif types and len(widths) == len(types):
        width = next((width for width in (1, 2, 4) if min(widths) <= 8 * width), 8)
        values = random.integers(1, 128 if width == 1 else 1 << 15, size // width).astype(f"u{width}")
    elif floats & {"half", "bfloat"}:
        values = random.integers(0x3F00, 0x4000, size // 2, np.uint16)
    else:  # each word lies from 0.5 to 2, both as a float and as the upper half of a double
        values = random.integers(0x3FE0_0000, 0x4000_0000, size // 4, np.uint32)
    return values.reshape(-1).view(np.uint8)[low % 16 :][: high - low]


def holds_nan_or_infinity(data: Array, types: set[t.Type]) -> bool:
    """`data` starts at an element."""
    if not any(isinstance(type_, t.FloatType) for type_ in types):
        return False
    if len(types) == 1 and (dtype := DTYPES.get(next(iter(types)))):
        return not np.isfinite(data[: len(data) - len(data) % int(dtype[1])].view(dtype)).all()
    words = data[: len(data) // 4 * 4].view(np.uint32) & 0x7FFF_FFFF  # among other fields: those that operations give
    return bool(np.isin(words, (0x7FC0_0000, 0x7F80_0000, 0x7FF8_0000, 0x7FF0_0000)).any())
