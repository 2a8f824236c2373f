"""Finds the type that code takes an object's elements for, so that given data can be converted to it."""

from __future__ import annotations

from collections.abc import Set

import numpy as np

from layoutviz.analysis.accesses import references
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir import types as t
from layoutviz.ir.debug_records import DebugRecords
from layoutviz.ir.records import Record
from layoutviz.study.inputs.conversion import DType, ElementType, numbers_in

_KINDS = {
    "DW_ATE_signed": "i", "DW_ATE_signed_char": "i", "DW_ATE_unsigned": "u", "DW_ATE_unsigned_char": "u",
    "DW_ATE_UTF": "u", "DW_ATE_address": "u", "DW_ATE_boolean": "b", "DW_ATE_float": "f", "DW_ATE_complex_float": "c",
}  # fmt: skip
_SIZES = {"i": (1, 2, 4, 8), "u": (1, 2, 4, 8), "b": (1,), "f": (2, 4, 8), "c": (8, 16)}
_FLOATS: dict[t.Type, str] = {t.F16: "f2", t.F32: "f4", t.F64: "f8"}
_LARGEST_ELEMENT = 1 << 30  # NumPy's types can be no larger


def declared_type(kernel: Kernel, name: str) -> ElementType | None:
    """Returns the type in the source code, or None without debug info and for `void *`."""
    debug = DebugRecords(kernel.module)
    record = debug.element(debug.object_type(kernel.debug_types, name))
    if not 0 < record.size <= _LARGEST_ELEMENT:
        return None
    dtype = _dtype_of_record(record)
    if dtype.subdtype:  # a vector, which NumPy would take for a further axis
        dtype = np.dtype([("lanes", dtype)])
    is_number = dtype.kind != "V"
    return ElementType(f"{record.name} ({dtype})" if is_number else record.name, dtype)


def _dtype_of_record(record: Record) -> DType:
    if record.members:
        names = [member.name or f"+{member.offset}" for member in record.members]
        if len(set(names)) < len(names):  # base classes may have members of one name
            names = [f"+{member.offset}" for member in record.members]
        formats = [_dtype_of_record(member.record) for member in record.members]
        offsets = [member.offset for member in record.members]
        return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": record.size})
    if record.element:
        innermost = _dtype_of_record(record.element).base
        return np.dtype((innermost, (record.size // max(innermost.itemsize, 1),)))
    kind = _KINDS.get(record.encoding)
    is_bfloat = record.name == "__bf16"
    if kind is None or record.size not in _SIZES[kind] or is_bfloat:
        return np.dtype(f"V{record.size}")
    return np.dtype(f"{kind}{record.size}")


def accessed_types(trace: Trace, name: str) -> set[t.Type]:
    """Returns the scalar types of the loads and stores that reach an object. Copies of blocks have none."""
    found = set()
    for site, names in trace.site_objects.items():
        if name in names and (type_ := references(trace.sites[site].instruction)[0].type):
            found |= _scalars_in(type_)
    return found


def _scalars_in(type_: t.Type) -> set[t.Type]:
    if isinstance(type_, t.StructType):
        return {scalar for field in type_.fields for scalar in _scalars_in(field)}
    if isinstance(type_, t.ArrayType | t.VectorType):
        return _scalars_in(type_.element)
    return {type_}


def type_from_accesses(types: Set[t.Type], given: DType, pointer_bytes: int) -> ElementType | None:
    """Returns what the accesses say of the elements, or None if they say nothing against the `given` type.

    Where the accesses have several types, the layout is unknown and nothing can be converted. The given type then
    stands if it is one of them, and a structured one if it has them all.
    """
    if not types:
        return None
    accessed = {_dtype_of_scalar(type_, pointer_bytes) for type_ in types}
    names = " and ".join(sorted(map(str, types)))
    numbers = {np.dtype(f"i{number.itemsize}") if number.kind in "bu" else number for number in numbers_in(given)}
    if len(accessed) == 1 and (given.names is None or len(numbers) == 1):
        dtype = accessed.pop()
        return ElementType(names if dtype.kind == "V" else f"{names} ({dtype})", dtype, has_signs=False)
    if given.names is None:
        fits = numbers <= accessed
    else:  # an optimiser may move several fields as one integer
        smallest = min((number.itemsize for number in numbers), default=0)
        fits = all(dtype in numbers or (dtype.kind != "f" and dtype.itemsize > smallest) for dtype in accessed)
    return None if fits else ElementType(names, np.dtype("V1"))


def _dtype_of_scalar(type_: t.Type, pointer_bytes: int) -> DType:
    if isinstance(type_, t.PointerType):
        return np.dtype(f"i{pointer_bytes}")
    size = -(-type_.bits // 8) if isinstance(type_, t.IntType | t.FloatType) else 1
    if isinstance(type_, t.IntType) and size in _SIZES["i"]:
        return np.dtype(f"i{size}")
    return np.dtype(_FLOATS.get(type_, f"V{size}"))
