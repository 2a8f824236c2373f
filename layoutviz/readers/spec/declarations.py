"""A spec's tables: parameters, structs and arrays."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import prod
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from layoutviz.errors import InputError, unknown
from layoutviz.files import TomlFile
from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.readers.program import DeclaredArray, Triple
from layoutviz.readers.spec.constants import Number, evaluate, parse_python
from layoutviz.schema import convert

MAX_RANK = 12
MAX_ARRAY_BYTES = 1 << 40
_LARGEST_NUMPY_TYPE = 1 << 30
Space = Literal["global", "local", "private", "constant", "region"]


@dataclass(frozen=True)
class Element:
    type: t.Type
    dtype: str | None = None  # NumPy's name; None for a struct
    fields: Mapping[str, Field] | None = None

    @property
    def is_unsigned(self) -> bool:
        return (self.dtype or "").startswith("u")


@dataclass(frozen=True)
class Field:
    number: int
    element: Element
    shape: tuple[int, ...]


@dataclass(frozen=True)
class SpecArray:
    element: Element
    shape: tuple[int, ...]
    column_major: bool
    align: int | None
    space: Space
    strides: tuple[int, ...] | None  # in elements
    within: str | None = None  # the array in whose memory it lies; both then have strides
    offset: int = 0  # bytes from that one's lowest to its own
    least_elements: int = 0  # that its memory has, for the arrays within it

    @property
    def element_strides(self) -> tuple[int, ...]:
        if self.strides:
            return self.strides
        axes = range(len(self.shape))
        return tuple(prod(self.shape[:axis] if self.column_major else self.shape[axis + 1 :]) for axis in axes)

    @property
    def first_element(self) -> int:
        """Where index 0 lies; negative strides reach below it."""
        return sum(
            (1 - extent) * stride for extent, stride in zip(self.shape, self.strides or (), strict=False) if stride < 0
        )

    @property
    def type(self) -> t.Type:
        if self.strides:
            span = 1 + sum((extent - 1) * abs(stride) for extent, stride in zip(self.shape, self.strides, strict=True))
            return t.ArrayType(max(span, self.least_elements), self.element.type)
        return t.nested_array(self.element.type, self.shape[::-1] if self.column_major else self.shape)


def _scalars() -> dict[str, Element]:
    found = {}
    for bits, c_name in ((8, "char"), (16, "short"), (32, "int"), (64, "long")):
        for u, sign in (("", "signed"), ("u", "unsigned")):
            names = [f"{u or 'i'}{bits}", f"{u}int{bits}", f"{u}int{bits}_t", f"{u}{c_name}", f"{sign} {c_name}"]
            found.update(dict.fromkeys(names, Element(t.IntType(bits), f"{u}int{bits}")))
    for type_, name in ((t.F16, "half"), (t.F32, "float"), (t.F64, "double")):
        found.update(
            dict.fromkeys((f"f{type_.bits}", f"float{type_.bits}", name), Element(type_, f"float{type_.bits}"))
        )
    for part in (t.F32, t.F64):
        bits = 2 * part.bits
        names = [
            f"c{bits}",
            f"complex{bits}",
            f"{part} complex",
            f"{part} _complex",
            f"complex {part}",
            f"complex<{part}>",
        ]
        found.update(dict.fromkeys(names, Element(t.StructType((part, part)), f"complex{bits}")))
    synonyms = {
        "u8": "bool|bool_|_bool|ubyte", "i8": "byte", "i16": "short int", "i32": "intc|signed|signed int|integer",
        "u32": "unsigned|uintc",
        "i64": "long long|longlong|long int|long long int|ssize_t|ptrdiff_t|intp|int_|intptr_t|isize",
        "u64": "unsigned long long|ulonglong|unsigned long int|size_t|uintp|uintptr_t|usize", "f16": "_float16|__fp16",
        "f32": "single|f4|real", "f64": "f8|double precision", "c64": "csingle", "c128": "cdouble|complex",
    }  # fmt: skip
    return found | {synonym: found[name] for name, listed in synonyms.items() for synonym in listed.split("|")}


def _plain_spelling(spelling: str) -> str:
    """Also of those that count bytes: NumPy's `<f8`, and Fortran's `real*8` and `real(8)`."""
    plain = re.sub(r"^(const )?(np\.|numpy\.|torch\.|std::)?", "", " ".join(spelling.lower().split()))
    if code := re.fullmatch(r"[<=|]([fiuc])(\d\d?)", plain):
        return f"{code[1]}{8 * int(code[2])}"
    if fortran := re.fullmatch(r"(real|integer|complex) ?(?:\*|(\()(?:kind=)?)(\d\d?)\)?", plain):
        parts = 2 if fortran[1] == "complex" and fortran[2] else 1  # a kind is that of one part
        return f"{fortran[1][0].replace('r', 'f')}{8 * parts * int(fortran[3])}"
    return plain


SCALARS = _scalars()
Size = int | str


class _Member(msgspec.Struct):
    type: str
    shape: Annotated[list[Size], msgspec.Meta(max_length=MAX_RANK)] | Size = []


class _Array(msgspec.Struct):
    type: str
    shape: Annotated[list[Size], msgspec.Meta(min_length=1, max_length=MAX_RANK)] | Size
    order: Literal["C", "F", "c", "f"] = "C"
    align: Size | None = None
    space: Space = "global"
    strides: list[Size] | None = None
    within: str | None = None
    offset: Size = 0


class Declarations:
    def __init__(self, file: TomlFile, given: Mapping[str, Number], layout: DataLayout) -> None:
        self.file, self.layout = file, layout
        self.parameters: dict[str, Number] = {}
        self.structs: dict[str, Element] = {}
        for name, value in file.table.get("params", {}).items():
            self._check_name(name, "params")
            self.parameters[name] = given[name] if name in given else self._number(value, "params", name)
        for name, fields in file.table.get("structs", {}).items():
            self.structs[name] = self._struct(name, fields)
        self.arrays = {name: self._array(name, table) for name, table in file.table["arrays"].items()}
        for name in self.arrays:
            self._make_room_for(name)

    def _check_name(self, name: str, *table: str) -> None:
        if not name.isidentifier() or keyword.iskeyword(name):
            raise self.file.error(f"'{name}' cannot be a name: use letters, digits and underscores", *table, name)
        if table == ("arrays",) and name in self.parameters:
            raise self.file.error(f"{name} is both a parameter and an array", *table, name)

    def _number(self, value: Any, *path: str) -> Number:
        if isinstance(value, bool) or not isinstance(value, int | float | str):
            raise self.file.error(f"{path[-1]} must be a number, or arithmetic in quotes", *path)
        try:
            if isinstance(value, float):
                return value
            return evaluate(parse_python(str(value).strip(), "eval"), self.parameters)
        except InputError as error:
            raise self.file.error(f"{path[-1]}: {error.cause}", *path) from None
        except RecursionError:
            raise self.file.error(f"{path[-1]}: an expression is nested too deeply", *path) from None

    def _whole(self, value: Size, what: str, *path: str, least: int | None = 1) -> int:
        number = self._number(value, *path)
        if not float(number).is_integer() or (least is not None and number < least):
            spelt = f"{value} = {number}" if isinstance(value, str) else number
            raise self.file.error(
                f"{path[-1]}: {what} must be a whole number{' above 0' * bool(least)}, not {spelt}", *path
            )
        return int(number)

    def _shape(self, shape: list[Size] | Size, *path: str) -> tuple[int, ...]:
        return tuple(self._whole(size, "an extent", *path) for size in (shape if isinstance(shape, list) else [shape]))

    def launch_extents(self, stated: list[Size] | Size | None, key: str) -> Triple | None:
        if stated is None:
            return None
        x, y, z = (*self._shape(stated, "launch", key), 1, 1)[:3]
        return x, y, z

    def _element(self, spelling: str, *path: str) -> Element:
        plain = _plain_spelling(spelling)
        found = self.structs.get(spelling.removeprefix("struct ").strip()) or SCALARS.get(plain)
        if found is None:
            short = [name for name in SCALARS if re.fullmatch(r"[iufc]\d+", name)]
            raise self.file.error(f"{path[-1]}: " + unknown("type", spelling, [*self.structs, *short, *SCALARS]), *path)
        return found

    def _struct(self, name: str, table: Any) -> Element:
        if not isinstance(table, dict) or not table:
            raise self.file.error(f'the struct {name} needs fields, such as x = "f32"', "structs", name)
        fields = {}
        for number, (key, entry) in enumerate(table.items()):
            self._check_name(key, "structs", name)
            path = ("structs", name, key)
            member = _Member(entry) if isinstance(entry, str) else convert(self.file, entry, _Member, *path)
            fields[key] = Field(number, self._element(member.type, *path), self._shape(member.shape, *path))
        types = tuple(t.nested_array(field.element.type, field.shape) for field in fields.values())
        return Element(t.StructType(types, name=name, field_names=tuple(fields)), fields=fields)

    def _array(self, name: str, table: Any) -> SpecArray:
        self._check_name(name, "arrays")
        path = ("arrays", name)
        stated = convert(self.file, table, _Array, *path)
        element, shape = self._element(stated.type, *path), self._shape(stated.shape, *path)
        size = self.layout.stride(element.type)
        align = None if stated.align is None else self._whole(stated.align, "align", *path)
        if align and (align & (align - 1) or not self.layout.alignment(element.type) <= align <= 1 << 30):
            least = self.layout.alignment(element.type)
            raise self.file.error(f"{name}: align must be a power of two from {least} to 2**30, not {align}", *path)
        strides = None
        if stated.strides is not None:
            in_bytes = [self._whole(stride, "a stride", *path, least=None) for stride in stated.strides]
            if len(in_bytes) != len(shape) or any(stride % size for stride in in_bytes):
                raise self.file.error(f"{name}: give one stride per axis, each a multiple of {size} bytes", *path)
            strides = tuple(stride // size for stride in in_bytes)
        offset = self._whole(stated.offset, "offset", *path, least=None)
        if offset and stated.within is None:
            raise self.file.error(f"{name}: an offset goes with 'within', which names another array", *path)
        if offset < 0 or offset % self.layout.alignment(element.type):
            unit = self.layout.alignment(element.type)
            raise self.file.error(
                f"{name}: its offset must be a multiple of {unit} bytes from 0 up, not {offset}", *path
            )
        column_major = stated.order.upper() == "F"
        array = SpecArray(element, shape, column_major, align, stated.space, strides, stated.within, offset)
        if (total := offset + size * prod(t.array_extents(array.type)[1])) > MAX_ARRAY_BYTES:
            raise self.file.error(f"{name} would take {total:,} bytes; the limit is 1 TiB", *path)
        return array

    def _make_room_for(self, name: str) -> None:
        """An array within another has no memory of its own, so the other's must reach far enough."""
        array = self.arrays[name]
        if array.within is None:
            return
        hosts = [other for other, found in self.arrays.items() if found.within is None]
        if array.within not in hosts:
            cause = unknown("array with memory of its own", array.within, hosts)
            raise self.file.error(f"{name}: {cause}", "arrays", name)
        host = self.arrays[array.within]
        self.arrays[name] = array = replace(array, strides=array.element_strides)
        end = array.offset + self.layout.stride(array.type)
        elements = max(host.least_elements, -(-end // self.layout.stride(host.element.type)))
        self.arrays[array.within or name] = replace(host, strides=host.element_strides, least_elements=elements)

    def described(self, name: str) -> DeclaredArray:
        array = self.arrays[name]
        size = self.layout.stride(array.element.type)
        return DeclaredArray(
            self._numpy_type(array.element),
            array.shape,
            tuple(stride * size for stride in array.element_strides),
            array.within or name,
            array.offset,
            column_major=array.column_major and not array.strides,
            align=array.align,
            is_strided=bool(array.strides),
        )

    def _numpy_type(self, element: Element) -> np.dtype[Any]:
        if element.fields is None:
            return np.dtype(element.dtype)
        size, fields = self.layout.stride(element.type), element.fields.values()
        if size > _LARGEST_NUMPY_TYPE:  # no data can be that large either
            return np.dtype("V1")
        formats = [np.dtype((self._numpy_type(field.element), field.shape)) for field in fields]
        offsets = [self.layout.member_offset(element.type, field.number) for field in fields]
        return np.dtype({"names": list(element.fields), "formats": formats, "offsets": offsets, "itemsize": size})
