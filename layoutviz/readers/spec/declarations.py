"""Reads a spec's tables of parameters, structs and arrays, and the arithmetic on parameters that they may hold.

Python's parser reads that arithmetic, but nothing is ever executed.
"""

from __future__ import annotations

import ast
import keyword
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping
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
from layoutviz.readers.spec.parallel_loops import MEANINGS, THREADS
from layoutviz.schema import convert

Number = int | float
_MAX_TEXT_LENGTH = 1 << 20
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.LShift: operator.lshift,
    ast.RShift: operator.rshift, ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "abs": abs, "sqrt": math.sqrt, "int": int}

MAX_RANK = 12
MAX_ARRAY_BYTES = 1 << 40
_LARGEST_NUMPY_TYPE = 1 << 30
Space = Literal["global", "local", "private", "constant", "region"]


class NotConstant(InputError):
    """The expression needs more than parameters."""


def parse_python(text: str, mode: str) -> Any:
    """Returns the syntax tree of an expression, for the `mode` "eval", or the list of statements, for "exec"."""
    if len(text) > _MAX_TEXT_LENGTH:
        raise InputError(f"the code is longer than the limit of {_MAX_TEXT_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode=mode).body  # type: ignore[attr-defined]
    except SyntaxError as error:
        raise InputError(f"syntax error: {error.msg}", line=error.lineno) from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError("an expression is too large or nested too deeply") from None


def evaluate(node: ast.expr, parameters: Mapping[str, Number]) -> Number:
    """Returns the value of an expression. Raises `NotConstant` if it needs more than numbers and parameters."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return _in_range(node.value + 0, node)  # adding 0 turns True into 1
    if isinstance(node, ast.Name):
        if node.id not in parameters:
            raise NotConstant(unknown("parameter", node.id, parameters))
        return parameters[node.id]
    if isinstance(node, ast.BinOp | ast.UnaryOp) and type(node.op) in _OPERATORS:
        function = _OPERATORS[type(node.op)]
        parts = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
    elif (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Name)
        and node.func.id in _FUNCTIONS
        and not node.keywords
    ):
        function, parts = _FUNCTIONS[node.func.id], node.args
    else:
        raise NotConstant(f"`{ast.unparse(node)}` is not arithmetic on parameters")
    values = [evaluate(part, parameters) for part in parts]
    if (
        function in (operator.pow, operator.lshift)
        and values[1] > 64
        and all(isinstance(value, int) for value in values)
    ):
        # A huge exponent would take for ever. A small one gives the same result, or overflows just the same.
        values[1] = 65 if abs(values[0]) > 1 or function is operator.lshift else 64 + values[1] % 2
    try:
        return _in_range(function(*values), node)
    except (ArithmeticError, TypeError, ValueError) as error:
        raise InputError(f"cannot compute `{ast.unparse(node)}`: {error}") from None


def _in_range(value: Any, node: ast.expr) -> Number:
    if isinstance(value, float) or (isinstance(value, int) and -(1 << 63) <= value < 1 << 63):
        return value
    raise InputError(f"`{ast.unparse(node)[:60]}` does not fit a 64-bit number")


@dataclass(frozen=True)
class SpecType:
    """The type of an array's elements or of a field: a number, or a struct with `fields`."""

    type: t.Type
    dtype: str | None = None  # NumPy's name; None for a struct
    fields: Mapping[str, SpecField] | None = None

    @property
    def is_unsigned(self) -> bool:
        return (self.dtype or "").startswith("u")


@dataclass(frozen=True)
class SpecField:
    """A struct's field, which is an array if it has a shape. `number` is its position in the struct."""

    number: int
    element: SpecType
    shape: tuple[int, ...]


@dataclass(frozen=True)
class SpecArray:
    """An array that a spec declares."""

    element: SpecType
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
        """The distance between neighbours along each axis, in elements."""
        if self.strides:
            return self.strides
        axes = range(len(self.shape))
        return tuple(prod(self.shape[:axis] if self.column_major else self.shape[axis + 1 :]) for axis in axes)

    @property
    def first_element(self) -> int:
        """How many elements lie below index 0, which negative strides reach."""
        return sum(
            (1 - extent) * stride for extent, stride in zip(self.shape, self.strides or (), strict=False) if stride < 0
        )

    @property
    def type(self) -> t.Type:
        """The IR type of the array's memory: nested arrays, or one flat array if it has strides."""
        if self.strides:
            span = 1 + sum((extent - 1) * abs(stride) for extent, stride in zip(self.shape, self.strides, strict=True))
            return t.ArrayType(max(span, self.least_elements), self.element.type)
        return t.nested_array(self.element.type, self.shape[::-1] if self.column_major else self.shape)


def _scalars() -> dict[str, SpecType]:
    """Returns the number types under each of their names in NumPy, C, Rust and Fortran."""
    types = {}
    for bits, c_name in ((8, "char"), (16, "short"), (32, "int"), (64, "long")):
        for prefix, sign in (("", "signed"), ("u", "unsigned")):
            names = [
                f"{prefix or 'i'}{bits}",
                f"{prefix}int{bits}",
                f"{prefix}int{bits}_t",
                f"{prefix}{c_name}",
                f"{sign} {c_name}",
            ]
            types.update(dict.fromkeys(names, SpecType(t.IntType(bits), f"{prefix}int{bits}")))
    for type_, name in ((t.F16, "half"), (t.F32, "float"), (t.F64, "double")):
        types.update(
            dict.fromkeys((f"f{type_.bits}", f"float{type_.bits}", name), SpecType(type_, f"float{type_.bits}"))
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
        types.update(dict.fromkeys(names, SpecType(t.StructType((part, part)), f"complex{bits}")))
    synonyms = {
        "u8": "bool|bool_|_bool|ubyte", "i8": "byte", "i16": "short int", "i32": "intc|signed|signed int|integer",
        "u32": "unsigned|uintc",
        "i64": "long long|longlong|long int|long long int|ssize_t|ptrdiff_t|intp|int_|intptr_t|isize",
        "u64": "unsigned long long|ulonglong|unsigned long int|size_t|uintp|uintptr_t|usize", "f16": "_float16|__fp16",
        "f32": "single|f4|real", "f64": "f8|double precision", "c64": "csingle", "c128": "cdouble|complex",
    }  # fmt: skip
    return types | {synonym: types[name] for name, listed in synonyms.items() for synonym in listed.split("|")}


def _plain_spelling(spelling: str) -> str:
    """Returns a type's name as `_SCALARS` has it: `np.Float64` gives `float64`, and `<f8` and `real*8` give `f64`."""
    plain = re.sub(r"^(const )?(np\.|numpy\.|torch\.|std::)?", "", " ".join(spelling.lower().split()))
    if code := re.fullmatch(r"[<=|]([fiuc])(\d\d?)", plain):
        return f"{code[1]}{8 * int(code[2])}"
    if fortran := re.fullmatch(r"(real|integer|complex) ?(?:\*|(\()(?:kind=)?)(\d\d?)\)?", plain):
        parts = 2 if fortran[1] == "complex" and fortran[2] else 1  # a kind is that of one part
        return f"{fortran[1][0].replace('r', 'f')}{8 * parts * int(fortran[3])}"
    return plain


_SCALARS = _scalars()
Size = int | str


class _FieldTable(msgspec.Struct):
    """A field of a `[structs.NAME]` table, as written."""

    type: str
    shape: Annotated[list[Size], msgspec.Meta(max_length=MAX_RANK)] | Size = []


class _ArrayTable(msgspec.Struct):
    """An entry of the `[arrays]` table, as written."""

    type: str
    shape: Annotated[list[Size], msgspec.Meta(min_length=1, max_length=MAX_RANK)] | Size
    order: Literal["C", "F", "c", "f"] = "C"
    align: Size | None = None
    space: Space = "global"
    strides: list[Size] | None = None
    within: str | None = None
    offset: Size = 0


class Declarations:
    """A spec's parameters, structs and arrays, checked and evaluated. `given` overrides parameters.

    Only a spec with a `prange` loop has `threads`.
    """

    def __init__(self, file: TomlFile, given: Mapping[str, Number], layout: DataLayout, threads: int | None) -> None:
        self.file, self.layout = file, layout
        self.threads = threads
        self.parameters: dict[str, Number] = {}
        self.structs: dict[str, SpecType] = {}
        for name, value in file.table.get("params", {}).items():
            self._check_name(name, "params")
            self.parameters[name] = given[name] if name in given else self._number(value, "params", name)
        for name, fields in file.table.get("structs", {}).items():
            self.structs[name] = self._struct(name, fields)
        self.arrays = {name: self._array(name, table) for name, table in file.table["arrays"].items()}
        for name in self.arrays:
            self._make_room_for(name)

    @property
    def constants(self) -> Mapping[str, Number]:
        """The numbers that arithmetic may name: the parameters, and how many threads there are."""
        return {THREADS: self.threads, **self.parameters} if self.threads else self.parameters

    def _check_name(self, name: str, *table: str) -> None:
        if self.threads and name in MEANINGS and table in (("params",), ("arrays",)):
            raise self.file.error(
                f"in a spec with prange, {name} is {MEANINGS[name]}; choose another name", *table, name
            )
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
            return evaluate(parse_python(str(value).strip(), "eval"), self.constants)
        except InputError as error:
            raise self.file.error(f"{path[-1]}: {error.cause}", *path) from None
        except RecursionError:
            raise self.file.error(f"{path[-1]}: an expression is nested too deeply", *path) from None

    def _whole(self, value: Size, what: str, *path: str, least: int | None = 1) -> int:
        number = self._number(value, *path)
        if not float(number).is_integer() or (least is not None and number < least):
            spelt = f"{value} = {number}" if isinstance(value, str) else number
            wanted = "a whole number above 0" if least else "a whole number"
            raise self.file.error(f"{path[-1]}: {what} must be {wanted}, not {spelt}", *path)
        return int(number)

    def _shape(self, shape: list[Size] | Size, *path: str) -> tuple[int, ...]:
        sizes = shape if isinstance(shape, list) else [shape]
        return tuple(self._whole(size, "an extent", *path) for size in sizes)

    def launch_extents(self, stated: list[Size] | Size | None, key: str) -> Triple | None:
        if stated is None:
            return None
        x, y, z = (*self._shape(stated, "launch", key), 1, 1)[:3]
        return x, y, z

    def _element(self, spelling: str, *path: str) -> SpecType:
        plain = _plain_spelling(spelling)
        element = self.structs.get(spelling.removeprefix("struct ").strip()) or _SCALARS.get(plain)
        if element is None:
            short = [name for name in _SCALARS if re.fullmatch(r"[iufc]\d+", name)]
            raise self.file.error(
                f"{path[-1]}: " + unknown("type", spelling, [*self.structs, *short, *_SCALARS]), *path
            )
        return element

    def _struct(self, name: str, table: Any) -> SpecType:
        if not isinstance(table, dict) or not table:
            raise self.file.error(f'the struct {name} needs fields, such as x = "f32"', "structs", name)
        fields = {}
        for number, (key, entry) in enumerate(table.items()):
            self._check_name(key, "structs", name)
            path = ("structs", name, key)
            member = _FieldTable(entry) if isinstance(entry, str) else convert(self.file, entry, _FieldTable, *path)
            fields[key] = SpecField(number, self._element(member.type, *path), self._shape(member.shape, *path))
        types = tuple(t.nested_array(field.element.type, field.shape) for field in fields.values())
        return SpecType(t.StructType(types, name=name, field_names=tuple(fields)), fields=fields)

    def _array(self, name: str, table: Any) -> SpecArray:
        self._check_name(name, "arrays")
        path = ("arrays", name)
        stated = convert(self.file, table, _ArrayTable, *path)
        element, shape = self._element(stated.type, *path), self._shape(stated.shape, *path)
        size, least = self.layout.stride(element.type), self.layout.alignment(element.type)
        align = None if stated.align is None else self._whole(stated.align, "align", *path)
        if align and (align & (align - 1) or not least <= align <= 1 << 30):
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
        if offset < 0 or offset % least:
            raise self.file.error(
                f"{name}: its offset must be a multiple of {least} bytes from 0 up, not {offset}", *path
            )
        column_major = stated.order.upper() == "F"
        array = SpecArray(element, shape, column_major, align, stated.space, strides, stated.within, offset)
        if (total := offset + size * prod(t.array_extents(array.type)[1])) > MAX_ARRAY_BYTES:
            raise self.file.error(f"{name} would take {total:,} bytes; the limit is 1 TiB", *path)
        return array

    def _make_room_for(self, name: str) -> None:
        """If the array lies within another, makes that one's memory reach far enough to hold it."""
        array = self.arrays[name]
        if array.within is None:
            return
        hosts = [other for other, candidate in self.arrays.items() if candidate.within is None]
        if array.within not in hosts:
            cause = unknown("array with memory of its own", array.within, hosts)
            raise self.file.error(f"{name}: {cause}", "arrays", name)
        host = self.arrays[array.within]
        self.arrays[name] = replace(array, strides=array.element_strides)
        end = array.offset + self.layout.stride(self.arrays[name].type)
        elements = max(host.least_elements, -(-end // self.layout.stride(host.element.type)))
        self.arrays[array.within] = replace(host, strides=host.element_strides, least_elements=elements)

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

    def _numpy_type(self, element: SpecType) -> np.dtype[Any]:
        if element.fields is None:
            return np.dtype(element.dtype)
        size, fields = self.layout.stride(element.type), element.fields.values()
        if size > _LARGEST_NUMPY_TYPE:  # no data can be that large either
            return np.dtype("V1")
        formats = [np.dtype((self._numpy_type(field.element), field.shape)) for field in fields]
        offsets = [self.layout.member_offset(element.type, field.number) for field in fields]
        return np.dtype({"names": list(element.fields), "formats": formats, "offsets": offsets, "itemsize": size})
