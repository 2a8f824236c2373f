"""LLVM's types. `str()` gives their IR spelling."""

from __future__ import annotations

from dataclasses import dataclass, field

from layoutviz.ir.names import quote

FLOAT_BITS = {
    "half": 16,
    "bfloat": 16,
    "float": 32,
    "double": 64,
    "x86_fp80": 80,
    "fp128": 128,
    "ppc_fp128": 128,
}  # by name


class Type:
    """The base of all types. They are immutable, and compare by value."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class IntType(Type):
    """An integer of so many bits. It has no sign; the operations have."""

    bits: int

    def __str__(self) -> str:
        return f"i{self.bits}"


@dataclass(frozen=True, slots=True)
class FloatType(Type):
    """A floating-point type, by its name in `FLOAT_BITS`."""

    name: str

    @property
    def bits(self) -> int:
        """How many bits a value has."""
        return FLOAT_BITS[self.name]

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class PointerType(Type):
    """An opaque pointer into the address space with this number."""

    space: int = 0

    def __str__(self) -> str:
        return f"ptr addrspace({self.space})" if self.space else "ptr"


@dataclass(frozen=True, slots=True)
class ArrayType(Type):
    """An array of a fixed length."""

    count: int
    element: Type

    def __str__(self) -> str:
        return f"[{self.count} x {self.element}]"


@dataclass(frozen=True, slots=True)
class VectorType(Type):
    """A vector of `count` lanes, or of `vscale` times as many if it is scalable."""

    count: int
    element: Type
    scalable: bool = False

    def __str__(self) -> str:
        count = f"vscale x {self.count}" if self.scalable else self.count
        return f"<{count} x {self.element}>"


@dataclass(frozen=True, slots=True)
class StructType(Type):
    """A struct, with a name or without. A packed one has no padding."""

    fields: tuple[Type, ...]
    packed: bool = False
    name: str | None = None
    field_names: tuple[str, ...] = field(default=(), compare=False)  # only an array spec names its fields

    def __hash__(self) -> int:
        return hash(self.name or self.fields)  # named structs can nest deeply

    @property
    def body(self) -> str:
        """The list of fields in braces, also for a struct that has a name."""
        inner = f"{{ {', '.join(map(str, self.fields))} }}" if self.fields else "{}"
        return f"<{inner}>" if self.packed else inner

    def __str__(self) -> str:
        return self.body if self.name is None else f"%{quote(self.name)}"


@dataclass(frozen=True, slots=True)
class OpaqueType(Type):
    """A type without a size: void, label, metadata, token, an opaque struct, a target's own type."""

    text: str

    def __str__(self) -> str:
        return self.text


VOID = OpaqueType("void")  # the type of an instruction that gives no value
I1, I8, I32, I64 = (IntType(bits) for bits in (1, 8, 32, 64))  # integer types, by their bits
F16, F32, F64 = FloatType("half"), FloatType("float"), FloatType("double")  # floating-point types, by their bits
PTR = PointerType()  # a pointer into address space 0


def lane_type(type_: Type) -> Type:
    """Returns the element type of a vector, and any other type unchanged."""
    return type_.element if isinstance(type_, VectorType) else type_


def member_type(aggregate: Type, index: int) -> Type:
    """Returns the type of a struct's field number `index`, or of the elements of an array or a vector."""
    if isinstance(aggregate, StructType):
        return aggregate.fields[index]
    assert isinstance(aggregate, ArrayType | VectorType)
    return aggregate.element


def nested_array(element: Type, extents: tuple[int, ...]) -> Type:
    """Returns `[a x [b x element]]` for the extents (a, b)."""
    for count in reversed(extents):
        element = ArrayType(count, element)
    return element


def array_extents(type_: Type) -> tuple[Type, tuple[int, ...]]:
    """Returns the innermost element type of nested arrays, and their extents. It undoes `nested_array`."""
    extents = []
    while isinstance(type_, ArrayType):
        extents.append(type_.count)
        type_ = type_.element
    return type_, tuple(extents)
