"""Finds the type that code takes an object's elements for, and converts given data to it unless a value would change.

The type comes from the debug info (`declared_type`), or else from the loads and stores (`type_from_accesses`).
"""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.numpy_helpers import Array
from layoutviz.engine.trace.trace import Trace
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.debuginfo import DebugRecords
from layoutviz.ir.records import Record

DType = np.dtype[Any]
_MOST_SCALARS = 1 << 14  # in one struct
_AS_BYTES = "give its bytes as they are with .view('V1')"

_KINDS = {
    "DW_ATE_signed": "i", "DW_ATE_signed_char": "i", "DW_ATE_unsigned": "u", "DW_ATE_unsigned_char": "u",
    "DW_ATE_UTF": "u", "DW_ATE_address": "u", "DW_ATE_boolean": "b", "DW_ATE_float": "f", "DW_ATE_complex_float": "c",
}  # fmt: skip
_SIZES = {"i": (1, 2, 4, 8), "u": (1, 2, 4, 8), "b": (1,), "f": (2, 4, 8), "c": (8, 16)}
_FLOATS: dict[t.Type, str] = {t.F16: "f2", t.F32: "f4", t.F64: "f8"}
_LARGEST_ELEMENT = 1 << 30  # NumPy's types can be no larger


@dataclass(frozen=True)
class ElementType:
    """What the code takes an object's elements for."""

    name: str  # as the user would say it
    dtype: DType  # void for what NumPy cannot describe, such as a union
    has_signs: bool = True  # LLVM's own types do not say whether an integer is signed


class _Scalar(NamedTuple):
    """One number in an element. Those of the wanted type are called slots."""

    path: str  # such as `.position[2]`
    offset: int
    dtype: DType


def is_bytes(dtype: DType) -> bool:
    """Tells whether the array holds no numbers, so that only its bytes can count."""
    return dtype.kind in "VSU" and dtype.names is None


def converted(array: Array, wanted: ElementType, name: str) -> Array:
    """Returns an array of the same shape whose bytes suit the code, or `array` itself if its own do.

    Plain numbers are converted one by one, and also fill a struct whose fields all have one type. A structured array is
    converted field by field. Raises `InputError`, with both types, where a value would change.
    """
    if is_bytes(array.dtype):
        return array
    slots = _scalars(wanted.dtype, splits_complex=False)
    has_complex = any(slot.dtype.kind == "c" for slot in slots)
    given = _scalars(array.dtype, splits_complex=not has_complex)
    if _fits_as_it_is(array.dtype, given, wanted, slots):
        return array
    mismatch = f"the data for {name} is {array.dtype}, but the code takes it as {wanted.name}"
    result_dtype, pairs = _paired(given, wanted.dtype, slots)
    if not pairs:
        raise InputError(f"{mismatch}; give a structured array with the same fields, or {_AS_BYTES}")
    result = np.zeros(array.shape, result_dtype)
    for source, slot in pairs:
        values = array.getfield(source.dtype, source.offset)
        cast = _cast(values, slot.dtype, wanted.has_signs, mismatch)
        result.setfield(cast, slot.dtype, slot.offset)
    return result


def numbers_in(dtype: DType) -> set[DType]:
    """Returns the types of the real numbers in one element, in this machine's byte order."""
    return {_native(scalar.dtype) for scalar in _scalars(dtype, splits_complex=True)}


def _scalars(dtype: DType, *, splits_complex: bool) -> list[_Scalar]:
    """Returns the numbers in one element, in order. A struct with too many counts as one piece of bytes."""

    def walk(part: DType, path: str, offset: int) -> Iterator[_Scalar]:
        if part.subdtype:
            for index in range(part.itemsize // max(part.base.itemsize, 1)):
                yield from walk(part.base, f"{path}[{index}]", offset + index * part.base.itemsize)
        elif part.fields is not None:
            for field in part.names or ():
                yield from walk(part.fields[field][0], f"{path}.{field}", offset + part.fields[field][1])
        elif part.kind == "c" and splits_complex:
            half = np.dtype(f"{part.byteorder}f{part.itemsize // 2}")
            yield _Scalar(f"{path}.real", offset, half)
            yield _Scalar(f"{path}.imag", offset + half.itemsize, half)
        elif part.kind in "mM":  # a date or a duration is a count
            yield _Scalar(path, offset, np.dtype(f"{part.byteorder}i8"))
        else:
            yield _Scalar(path, offset, part)

    scalars = list(islice(walk(dtype, "", 0), _MOST_SCALARS + 1))
    return scalars if len(scalars) <= _MOST_SCALARS else [_Scalar("", 0, np.dtype(f"V{dtype.itemsize}"))]


def _fits_as_it_is(dtype: DType, given: list[_Scalar], wanted: ElementType, slots: list[_Scalar]) -> bool:
    """Tells whether the bytes of an array of `dtype` already are what the code expects."""
    numbers = [slot for slot in slots if not is_bytes(slot.dtype)]
    if dtype.names is None:
        if _is_uniform(wanted.dtype, slots):
            return _native(given[0].dtype) == slots[0].dtype
        # Numbers of one type cannot stand for fields of several, so here small ones can only be meant as bytes.
        if dtype == np.uint8:
            return True
        # A union or a `long double` takes whatever has its size. A float16 has the size of a bfloat, but not its bits.
        return not numbers and dtype.itemsize == wanted.dtype.itemsize and dtype != np.float16
    if dtype.itemsize != wanted.dtype.itemsize:
        return False
    if _have_same_paths(given, slots):
        return {(path, at, _native(type_)) for path, at, type_ in given} >= set(numbers)
    types = {scalar.offset: _native(scalar.dtype) for scalar in given}
    return all(slot.offset in types and types[slot.offset] == slot.dtype for slot in numbers)


def _native(dtype: DType) -> DType:
    return dtype.newbyteorder("=")


def _have_same_paths(given: list[_Scalar], slots: list[_Scalar]) -> bool:
    return {scalar.path for scalar in given} == {slot.path for slot in slots}


def _is_uniform(dtype: DType, slots: list[_Scalar]) -> bool:
    """Tells whether an element is a number, or numbers of one type with nothing between them."""
    if len({slot.dtype for slot in slots}) != 1 or is_bytes(slots[0].dtype):
        return False
    return len(slots) * slots[0].dtype.itemsize == dtype.itemsize


def _paired(given: list[_Scalar], wanted: DType, slots: list[_Scalar]) -> tuple[DType, list[tuple[_Scalar, _Scalar]]]:
    """Returns the type of the result, and where in it each given number goes. There are no pairs if none can."""
    if any(is_bytes(scalar.dtype) for scalar in (*given, *slots)):
        return wanted, []
    if _have_same_paths(given, slots):
        by_path = {slot.path: slot for slot in slots}
        return wanted, [(scalar, by_path[scalar.path]) for scalar in given]
    if len(given) == len(slots):
        return wanted, list(zip(given, slots, strict=True))
    if not _is_uniform(wanted, slots):
        return wanted, []
    number = slots[0].dtype
    packed = number if len(given) == 1 else np.dtype([("numbers", number, len(given))])
    return packed, list(zip(given, _scalars(packed, splits_complex=False), strict=True))


def _cast(values: Array, dtype: DType, has_signs: bool, mismatch: str) -> Array:
    """Returns the values as `dtype`, or raises `InputError`. Without `has_signs`, an unsigned value fits too."""
    cast, is_kept = _tried(values, dtype)
    if dtype.kind == "i" and not has_signs and not is_kept.all():
        unsigned, fits_unsigned = _tried(values, np.dtype(f"u{dtype.itemsize}"))
        cast, is_kept = np.where(is_kept, cast, unsigned.view(dtype)), is_kept | fits_unsigned
    if not is_kept.all():
        lost = values[~is_kept].flat[0]
        remedy = f"convert it yourself with .astype('{dtype}'), or {_AS_BYTES}"
        raise InputError(f"{mismatch}, which cannot hold the value {lost}; {remedy}")
    return cast


def _tried(values: Array, dtype: DType) -> tuple[Array, Array]:
    """Returns the values in another type, and which of them are still the same."""
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # NumPy warns when it drops imaginary parts, which the comparison shows too
        cast = values.astype(dtype)
        # Comparing an integer with a float rounds it, so the way back must be tested too.
        is_kept = (cast == values) & (cast.astype(values.dtype) == values)
    if dtype.kind in "fc" and values.dtype.kind in "fc":
        is_kept |= np.isnan(values) & np.isnan(cast)
    return cast, is_kept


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


def accessed_types(trace: Trace) -> defaultdict[str, set[t.Type]]:
    """Returns the scalar types of the loads and stores that reach each object. Copies of blocks have none."""
    types = defaultdict[str, set[t.Type]](set)
    for site, names in trace.site_objects.items():
        scalars = scalars_in(trace.sites[site].reference.type)
        for name in names:
            types[name] |= scalars
    return types


def scalars_in(type_: t.Type | None) -> set[t.Type]:
    """Returns the types of the numbers and pointers that a type is made of."""
    if isinstance(type_, t.StructType):
        return {scalar for field in type_.fields for scalar in scalars_in(field)}
    if isinstance(type_, t.ArrayType | t.VectorType):
        return scalars_in(type_.element)
    return {type_} if type_ and type_ != t.VOID else set()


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
